/* The half-Cauchy law. It is symmetric under x -> sigma^2 / x, so either tail
 * is an arctangent of at most 1. */
#include "numeric/lanes.h"
#include "priors/half.h"

#define LOG_PEAK (-0.451582705289454864726) /* log(2 / pi) */

static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  double nu[BLOCK];
  fill_lanes(n, 1, nu);
  half_t_log_falloff(n, x, nu, par->value[0], out, slope);
  add_log_parameter(n, par, 0, LOG_PEAK, -1, out);
}

static SIMD_LOOPS(void, cdf,
                  (int n, const double *x, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, x, par, scale, out)) {
  const double *sigma = par->value[0];
  double tail[BLOCK], side[BLOCK];
  assume_lanes(n);
  FOR_LANES (i, n) {
    const double ratio = lesser(x[i], sigma[i]) / greater(x[i], sigma[i]);
    tail[i] = octant_angle(ratio, 1) * (1 / HALF_PI);
    side[i] = x[i] < sigma[i] ? -1 : 1;
  }
  write_tails(n, tail, NULL, side, scale, out);
  if (any_below(n, out, LOG_UNDERFLOW))
    for (int i = 0; i < n; i++)
      if (out[i] < LOG_UNDERFLOW)
        out[i] = LOG_PEAK - fabs(log(x[i]) - log(sigma[i]));
}

/* sigma tan(pi lower / 2), from the smaller tail. Lambert's continued fraction,
 * cut after nine terms, has relative error 1e-18 up to pi / 4. Unlike tan(), it
 * gives the reciprocal at no further cost. */
SIMD_INLINE double point_with_tails(double lower, double upper, double sigma) {
  const double angle = HALF_PI * lesser(lower, upper), s = angle * angle;
  const double k = 1.0 / 34459425;
  const double top =
      angle *
      (1 + s * (-4729725 * k + s * (135135 * k + s * (-990 * k + s * k))));
  const double bottom =
      1 +
      s * (-16216200 * k + s * (945945 * k + s * (-13860 * k + s * (45 * k))));
  const double over = lower < upper ? top : bottom;
  const double under = lower < upper ? bottom : top;
  const double x = sigma * over / under;
  return lower == upper ? sigma : x;
}

static SIMD_LOOPS(void, quantile,
                  (int n, const double *p, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, p, par, scale, out)) {
  const double *sigma = par->value[0];
  double lower[BLOCK], upper[BLOCK];
  read_tails(n, p, scale, lower, upper);
  FOR_LANES (i, n) {
    out[i] = point_with_tails(lower[i], upper[i], sigma[i]);
  }
  if (any_below(n, p, LOG_UNDERFLOW))
    for (int i = 0; i < n; i++)
      if (p[i] < LOG_UNDERFLOW)
        out[i] =
            exp(log(sigma[i]) + (scale.lower ? 1 : -1) * (p[i] - LOG_PEAK));
}

static SIMD_LOOPS(void, draw,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  const double *sigma = par->value[0];
  rng_uniforms(generator, n, out);
  FOR_LANES (i, n) {
    out[i] = lesser(point_with_tails(out[i], 1 - out[i], sigma[i]), DBL_MAX);
  }
}

static void moments(const double *theta, double *out) {
  half_t_moments(1, theta[0], out);
}

const law law_hcauchy = {.name = "hcauchy",
                         .n_parameters = 1,
                         .parameter_names = {"sigma"},
                         .support = half_support,
                         .log_density = log_density,
                         .cdf = cdf,
                         .quantile = quantile,
                         .draw = draw,
                         .moments = moments};
