/* The half-normal law. */
#include "numeric/lanes.h"
#include "numeric/mills.h"
#include "numeric/normal.h"
#include "priors/half.h"

#define LOG_PEAK (-0.225791352644727432363) /* log sqrt(2 / pi) */

SIMD_LOOPS(void, half_support,
           (int n, const law_parameters *par, double *lower, double *upper),
           (n, par, lower, upper)) {
  const double *sigma = par->value[0];
  FOR_LANES (i, n) {
    lower[i] = half_lower_end(sigma[i]);
    upper[i] = half_upper_end(sigma[i]);
  }
}

static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  const double *sigma = par->value[0];
  FOR_LANES (i, n) {
    const double t = x[i] / sigma[i];
    out[i] = -0.5 * t * t;
  }
  add_log_parameter(n, par, 0, LOG_PEAK, -1, out);
  if (slope) {
    FOR_LANES (i, n) {
      slope[i] = -x[i] / sigma[i] / sigma[i];
    }
  }
}

static SIMD_LOOPS(void, cdf,
                  (int n, const double *x, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, x, par, scale, out)) {
  const double *sigma = par->value[0];
  double factor[BLOCK], exponent[BLOCK], side[BLOCK];
  assume_lanes(n);
  FOR_LANES (i, n) {
    const double t = x[i] / sigma[i];
    const double core = normal_core_ratio(t), tail = mills_ratio(t);
    factor[i] = 2 * INVERSE_ROOT_TWO_PI * (t < NORMAL_CORE ? core : tail);
    exponent[i] = -0.5 * t * t;
    side[i] = t < NORMAL_CORE ? -1 : 1;
  }
  write_tails(n, factor, exponent, side, scale, out);
  if (scale.lower && any_below(n, out, LOG_UNDERFLOW))
    for (int i = 0; i < n; i++)
      if (out[i] < LOG_UNDERFLOW)
        out[i] = LOG_PEAK + log(x[i]) - log(sigma[i]);
}

/* For a tail that only the log scale can hold. */
static double remote_quantile(double log_tail, tail_scale scale, double sigma) {
  if (scale.lower)
    return exp(log_tail - LOG_PEAK + log(sigma));
  const double theta[] = {0, INFINITY, 0, 1};
  const law_call truncated = law_shared(&law_truncnorm, theta);
  double t;
  law_quantile(&truncated, 1, &log_tail, scale, &t);
  return sigma * t;
}

static SIMD_LOOPS(void, quantile,
                  (int n, const double *p, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, p, par, scale, out)) {
  const double *sigma = par->value[0];
  double lower[BLOCK], upper[BLOCK];
  read_tails(n, p, scale, lower, upper);
  FOR_LANES (i, n) {
    upper[i] = greater(0.5 * upper[i], 0x1p-1074);
  }
  normal_quantiles(n, upper, upper);
  FOR_LANES (i, n) {
    /* Near 0, the upper tail has lost the digits of the lower. */
    const double centre = normal_quantile_centre(0.5 * lower[i]),
                 far = -upper[i];
    out[i] = sigma[i] * (lower[i] < 0.5 ? centre : far);
  }
  if (any_below(n, p, LOG_UNDERFLOW))
    for (int i = 0; i < n; i++)
      if (p[i] < LOG_UNDERFLOW)
        out[i] = remote_quantile(p[i], scale, sigma[i]);
}

static SIMD_LOOPS(void, draw,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  const double *sigma = par->value[0];
  rng_normals(generator, n, out);
  FOR_LANES (i, n) {
    out[i] = lesser(sigma[i] * fabs(out[i]), DBL_MAX);
  }
}

static void moments(const double *theta, double *out) {
  half_t_moments(INFINITY, theta[0], out);
}

const law law_hnorm = {.name = "hnorm",
                       .n_parameters = 1,
                       .parameter_names = {"sigma"},
                       .support = half_support,
                       .log_density = log_density,
                       .cdf = cdf,
                       .quantile = quantile,
                       .draw = draw,
                       .moments = moments};
