/* The half-t law: support, density, draws and moments. An infinite nu is the
 * half-normal, and is computed as the largest finite one. */
#include "numeric/lanes.h"
#include "priors/half.h"

static SIMD_LOOPS(void, support,
                  (int n, const law_parameters *par, double *lower,
                   double *upper),
                  (n, par, lower, upper)) {
  const double *nu = par->value[0], *sigma = par->value[1];
  FOR_LANES (i, n) {
    const double end = half_lower_end(sigma[i]);
    lower[i] = nu[i] > 0 ? end : NAN;
    upper[i] = half_upper_end(sigma[i]);
  }
}

/* The peak is sqrt(2 / pi) Gamma(a + 1/2) / (Gamma(a) sqrt(a)), a = nu / 2. A
 * difference of log gammas would cancel for large nu, so this takes ten steps
 * of the recurrence and then the asymptotic series of the ratio itself. */
SIMD_INLINE double log_peak(double nu) {
  const double a = 0.5 * lesser(nu, 1e18), z = a + 10, r = 1 / z, s = r * r;
  double top = 1, bottom = a + 0.5;
  PRAGMA(GCC unroll 9)
  for (int k = 1; k < 10; k++) {
    top *= a + k;
    bottom *= a + (k + 0.5);
  }
  const double high =
      17.0 / 14336 +
      s * (-31.0 / 18432 + s * (691.0 / 180224 - s * (5461.0 / 425984)));
  const double series =
      r * (-1.0 / 8 + s * (1.0 / 192 + s * (-1.0 / 640 + s * high)));
  const double steps = top / bottom * sqrt(lesser(nu, 1e18));
  return log(steps * sqrt(z * (1 / (2 * HALF_PI)))) + series;
}

SIMD_LOOPS(void, half_t_log_peaks,
           (int n, const law_parameters *par, double *out), (n, par, out)) {
  const double *nu = par->value[0];
  if (par->shared) {
    fill_lanes(n, log_peak(nu[0]), out);
    return;
  }
  FOR_LANES (i, n) {
    out[i] = log_peak(nu[i]);
  }
}

SIMD_LOOPS(void, half_t_log_falloff,
           (int n, const double *x, const double *nu, const double *sigma,
            double *out, double *slope),
           (n, x, nu, sigma, out, slope)) {
  double odds[BLOCK]; /* t^2 / nu */
  int64_t overflows = 0;
  FOR_LANES_REDUCE(i, n, + : overflows) {
    const double freedom = lesser(nu[i], DBL_MAX), t = x[i] / sigma[i];
    odds[i] = t / freedom * t;
    const double curved = (freedom + 1) * log1p(greater(odds[i], 1e-17));
    out[i] = -0.5 * (odds[i] < 1e-17 ? t * t + odds[i] : curved);
    overflows += odds[i] == INFINITY;
  }
  for (int i = 0; overflows > 0 && i < n; i++)
    if (odds[i] == INFINITY)
      out[i] = -0.5 * (nu[i] + 1) *
               half_t_log_odds(x[i], lesser(nu[i], DBL_MAX), sigma[i]);
  if (!slope)
    return;
  FOR_LANES (i, n) {
    const double freedom = lesser(nu[i], DBL_MAX), t = x[i] / sigma[i];
    const double near = (t + t / freedom) / (1 + odds[i]) / sigma[i];
    const double far = (freedom + 1) / (1 + 1 / odds[i]) / x[i];
    slope[i] = -(odds[i] < 1 ? near : far);
  }
}

static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  double peaks[BLOCK];
  half_t_log_peaks(n, par, peaks);
  half_t_log_falloff(n, x, par->value[0], par->value[1], out, slope);
  FOR_LANES (i, n) {
    out[i] += peaks[i];
  }
  add_log_parameter(n, par, 1, 0, -1, out);
}

/* Bailey's (1994) polar form, without its rejection step: the radius of a
 * bivariate t is sqrt(nu (exp(2 E / nu) - 1)) for an exponential E. */
SIMD_INLINE void draw_lanes(int n, rng *generator, const law_parameters *par,
                            double *out) {
  const double *nu = par->value[0], *sigma = par->value[1];
  double angle[BLOCK], growth[BLOCK];
  rng_uniforms(generator, n, angle);
  rng_exponentials(generator, n, growth);
  int64_t overflows = 0;
  FOR_LANES_REDUCE(i, n, + : overflows) {
    const double freedom = lesser(nu[i], 1e30);
    angle[i] = turn(HALF_PI * angle[i]).im;
    growth[i] /= freedom;
    const double radius =
        sqrt(freedom * expm1(size_at_most(2 * growth[i], 600)));
    out[i] = lesser(sigma[i] * (angle[i] * radius), DBL_MAX);
    overflows += growth[i] > 300;
  }
  for (int i = 0; overflows > 0 && i < n; i++)
    if (growth[i] > 300)
      out[i] =
          lesser(exp(growth[i] + log(sigma[i]) + log(angle[i] * sqrt(nu[i]))),
                 DBL_MAX);
}

static SIMD_LOOPS(void, draw,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  WITH_LANES(draw_lanes, n, generator, par, out);
}

void half_t_moments(double nu, double sigma, double *out) {
  /* Raw moments at unit scale, in a form that an infinite nu survives. */
  const double m1 = exp(log_peak(nu)) * (1 + 1 / (nu - 1));
  const double m2 = 1 + 2 / (nu - 2), m3 = 2 * m1 * (1 + 3 / (nu - 3));
  const double m4 = 3 * m2 * (1 + 4 / (nu - 4)), variance = m2 - m1 * m1;
  const double third = m3 - m1 * (3 * m2 - 2 * m1 * m1);
  const double fourth = m4 - m1 * (4 * m3 - m1 * (6 * m2 - 3 * m1 * m1));
  const double missing = nu > 2 ? INFINITY : NAN;
  out[0] = nu > 1 ? sigma * m1 : INFINITY;
  out[1] = nu > 2 ? sigma * variance * sigma : INFINITY;
  out[2] = nu > 3 ? third / pow(variance, 1.5) : missing;
  out[3] = nu > 4 ? fourth / (variance * variance) - 3 : missing;
}

static void moments(const double *theta, double *out) {
  half_t_moments(theta[0], theta[1], out);
}

const law law_ht = {
    .name = "ht",
    .n_parameters = 2,
    .parameter_names = {"nu", "sigma"},
    .support = support,
    .state_size = sizeof(half_t_state),
    .prepare = half_t_prepare,
    .log_density = log_density,
    .cdf = half_t_cdf,
    .quantile = half_t_quantile,
    .draw = draw,
    .moments = moments,
    .main_thread_only = {[LAW_CDF] = true, [LAW_QUANTILE] = true}};
