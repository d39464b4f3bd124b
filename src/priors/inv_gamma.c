/* The inverse gamma law: x^(-shape - 1) exp(-scale / x). It is the GIG law with
 * lambda = -shape, chi = 2 scale and psi = 0, which gives its tables
 * and its extreme tails. */
#include <float.h>

#include "numeric/gamma.h"
#include "numeric/gamma_tails.h"
#include "priors/gig/gig.h"

/* Above this shape, a gamma variable underflows with a chance below 1e-30. */
#define SMALL_SHAPE 0.1

/* A parameter of 0 or Inf pushes all the mass to one end, if the two agree. */
static SIMD_LOOPS(void, support,
                  (int n, const law_parameters *par, double *lower,
                   double *upper),
                  (n, par, lower, upper)) {
  const double *shape = par->value[0], *scale = par->value[1];
  FOR_LANES (i, n) {
    const bool at_zero = (shape[i] == INFINITY) | (scale[i] == 0);
    const bool at_infinity = (shape[i] == 0) | (scale[i] == INFINITY);
    const bool valid =
        (shape[i] >= 0) & (scale[i] >= 0) & !(at_zero & at_infinity);
    const double start = at_infinity ? INFINITY : 0;
    lower[i] = valid ? start : NAN;
    upper[i] = at_zero ? 0 : INFINITY;
  }
}

SIMD_INLINE double level_at_mode(double shape, double log_shape) {
  return 0.5 * log_shape - HALF_LOG_TWO_PI - stirling_error(shape);
}

/* The density of log X is measured from its mode, as in Loader (2000). */
static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  const double *shape = par->value[0], *scale = par->value[1];
  double level[BLOCK];
  if (par->shared) {
    fill_lanes(n, level_at_mode(*shape, log(*shape)), level);
  } else {
    FOR_LANES (i, n) {
      level[i] = level_at_mode(shape[i], log(shape[i]));
    }
  }
  int64_t extreme = 0;
  FOR_LANES_REDUCE(i, n, + : extreme) {
    const double gamma = scale[i] / x[i], ratio = gamma / shape[i];
    const double r = lesser(greater(ratio, 1e-300), 1e300);
    const double value =
        level[i] - shape[i] * exp_excess(log(r), r) - log(x[i]);
    out[i] = ((r == ratio) & (gamma > 1e-300)) ? value : NAN;
    extreme += out[i] != out[i];
  }
  for (int i = 0; extreme > 0 && i < n; i++)
    if (isnan(out[i])) {
      const double t = log(scale[i]) - log(x[i]) - log(shape[i]);
      const double value =
          level[i] - scale[i] / x[i] + shape[i] * (1 + t) - log(x[i]);
      out[i] = value < INFINITY ? value : -INFINITY;
    }
  if (slope) {
    FOR_LANES (i, n) {
      slope[i] = x[i] > 0 ? (scale[i] / x[i] - shape[i] - 1) / x[i] : 0;
    }
  }
}

/* The GIG's tail or quantile at one value, as the law of X / unit. The unit is
 * 2 where chi would otherwise overflow. */
static double by_gig(law_operation operation, double x, double shape,
                     double scale, tail_scale tail) {
  const double unit = scale > DBL_MAX / 2 ? 2 : 1;
  const double theta[] = {-shape, scale * (2 / unit), 0};
  const law_parameters gig = single_parameters(3, theta);
  double out;
  if (operation == LAW_QUANTILE) {
    law_gig.quantile(1, &x, &gig, tail, &out);
    return out * unit;
  }
  law_gig.cdf(1, &(double){x > 1e-300 ? x / unit : x}, &gig, tail, &out);
  return out;
}

/* With a state, the GIG's loops read their table and no parameter. */
static void cdf(int n, const double *x, const law_parameters *par,
                tail_scale tail, double *out) {
  if (par->state) {
    law_gig.cdf(n, x, par, tail, out);
    return;
  }
  const double *shape = par->value[0], *scale = par->value[1];
  double y[BLOCK], log_tail[BLOCK], side[BLOCK];
  assume_lanes(n);
  FOR_LANES (i, n) {
    y[i] = scale[i] / x[i];
  }
  gamma_log_tails(n, shape, y, log_tail, side);
  fill_lanes(n, 1, y);
  tail.lower = !tail.lower;
  write_tails(n, y, log_tail, side, tail, out);
  tail.lower = !tail.lower;
  for (int i = 0; i < n; i++)
    if (isnan(log_tail[i]))
      out[i] = by_gig(LAW_CDF, x[i], shape[i], scale[i], tail);
}

static void quantile(int n, const double *p, const law_parameters *par,
                     tail_scale tail, double *out) {
  if (par->state) {
    law_gig.quantile(n, p, par, tail, out);
    return;
  }
  const double *shape = par->value[0], *scale = par->value[1];
  double log_lower[BLOCK], log_upper[BLOCK];
  read_log_tails(n, p, tail, log_lower, log_upper);
  gamma_quantiles(n, shape, log_upper, log_lower, out);
  for (int i = 0; i < n; i++)
    out[i] = isnan(out[i])
                 ? by_gig(LAW_QUANTILE, p[i], shape[i], scale[i], tail)
                 : scale[i] / out[i];
}

static bool prepare(const double *theta, law_operation operation, double count,
                    void *state) {
  return (operation == LAW_CDF || operation == LAW_QUANTILE) &&
         count > 2 * TAIL_TABLE_COST && theta[1] <= DBL_MAX / 2 &&
         law_gig.prepare((double[]){-theta[0], 2 * theta[1], 0}, operation,
                         count, state);
}

static SIMD_LOOPS(void, draw,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  const double *shape = par->value[0], *scale = par->value[1];
  if (!any_below(par->shared ? 1 : n, shape, SMALL_SHAPE)) {
    rng_gammas(generator, n, shape, par->shared, out);
    FOR_LANES (i, n) {
      out[i] = scale[i] / out[i];
    }
    return;
  }
  double log_gamma[BLOCK];
  rng_log_gammas(generator, n, shape, par->shared, log_gamma);
  FOR_LANES (i, n) {
    out[i] = exp(log(scale[i]) - log_gamma[i]);
  }
}

static void moments(const double *theta, double *out) {
  const double a = theta[0], mean = theta[1] / (a - 1);
  const double missing = a > 2 ? INFINITY : NAN;
  out[0] = a > 1 ? mean : INFINITY;
  out[1] = a > 2 ? mean / (a - 2) * mean : INFINITY;
  out[2] = a > 3 ? 4 * sqrt(a - 2) / (a - 3) : missing;
  out[3] = a > 4 ? (30 + 24 / (a - 3)) / (a - 4) : missing;
}

const law law_inv_gamma = {.name = "inv_gamma",
                           .n_parameters = 2,
                           .parameter_names = {"shape", "scale"},
                           .support = support,
                           .state_size = sizeof(gig_state),
                           .prepare = prepare,
                           .log_density = log_density,
                           .cdf = cdf,
                           .quantile = quantile,
                           .draw = draw,
                           .moments = moments};
