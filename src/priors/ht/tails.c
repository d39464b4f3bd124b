/* Tails and quantiles of the half-t law. With odds = t^2 / nu, the tails are
 * incomplete beta functions of odds / (1 + odds). R computes the body; the
 * ends, where its routine underflows or warns, have short series. */
#include <Rmath.h>

#include "numeric/lanes.h"
#include "priors/half.h"
#include "priors/inversion.h"

/* factor * exp(exponent) is the upper tail if side > 0, else the lower. */
typedef struct {
  double factor, exponent, side;
  double series; /* Of far_tail(), or 0 if that was not used. */
} t_tail;

static double log_falloff(double nu, double t, double odds) {
  return -0.5 * (odds < 1e-17 ? t * t + odds : (nu + 1) * log1p(odds));
}

/* log c, where the upper tail tends to c (1 + odds)^(-nu / 2). The series keeps
 * its relative accuracy as nu vanishes. */
static double log_tail_constant(double nu, double log_peak) {
  return nu < 1e-5 ? nu * (-M_LN2 + nu * (M_PI * M_PI / 24 - nu * 0.3005142258))
                   : log_peak - 0.5 * log(nu);
}

/* Once the odds pass this, the tail is a pure power. */
#define POWER_ODDS 1e17

static t_tail power_tail(double nu, double log_peak, double log_odds) {
  const double log_tail = log_tail_constant(nu, log_peak) - 0.5 * nu * log_odds;
  return log_tail < -M_LN2 ? (t_tail){1, log_tail, 1, 1}
                           : (t_tail){-expm1(log_tail), 0, -1, 0};
}

/* The tail is density * (1 + odds) / t * 2F1(1/2, 1; nu/2 + 1; -1 / odds)
 * (DLMF 8.17.9). The series alternates and brackets its sum; for t > 10 or
 * odds > 8 it reaches rounding error in about twenty terms. */
static t_tail far_tail(double nu, double log_peak, double t, double odds) {
  double term = 1, sum = 1;
  for (int k = 0; k < 30 && fabs(term) > 1e-17; k++) {
    term *= -(2 * k + 1) / (t * t + (2 * k + 2) * odds);
    sum += term;
  }
  return (t_tail){sum * (1 + odds) / t, log_peak + log_falloff(nu, t, odds), 1,
                  sum};
}

/* The lower tail is density * t * 2F1((nu + 1) / 2, 1; 3/2; odds / (1 + odds))
 * (DLMF 8.17.8), a series of positive terms. It is short for t < 1.5 and
 * odds < 1/2. */
static t_tail near_tail(double nu, double log_peak, double t, double odds) {
  const double share = odds / (1 + odds), first = t * t / (1 + odds) + share;
  double term = 1, sum = 1;
  for (int k = 0; k < 50 && term > 1e-16; k++) {
    term *= (first + 2 * k * share) / (2 * k + 3);
    sum += term;
  }
  return (t_tail){sum * t, log_peak + log_falloff(nu, t, odds), -1, 0};
}

static t_tail body_tail(double nu, double t) {
  const double freedom = fmin(nu, 1e20), odds = t / freedom * t;
  const double x = fmin(odds, 1) / (1 + odds), a = 0.5 * freedom;
  for (bool lower = nu < 1;; lower = false) {
    const double tail = odds < 1 ? pbeta(x, 0.5, a, lower, false)
                                 : pbeta(x, a, 0.5, !lower, false);
    if (!(lower && tail > 0.9))
      return (t_tail){tail, 0, lower ? -1 : 1, 0};
  }
}

/* `nu` is finite. */
static t_tail tail_at(double x, double nu, double sigma, double log_peak) {
  const double t = x / sigma, odds = t / nu * t;
  if (t < DBL_MIN)
    return (t_tail){1, log_peak + scalar_log(x) - scalar_log(sigma), -1, 0};
  if (t < 1.5 && odds < 0.5)
    return near_tail(nu, log_peak, t, odds);
  if (odds > POWER_ODDS)
    return power_tail(nu, log_peak, half_t_log_odds(x, nu, sigma));
  if (nu < 1e-18)
    return (t_tail){asinh(sqrt(odds)), scalar_log(nu), -1, 0};
  /* For a smaller nu this tail can be too close to 1. */
  if (nu >= 0.05 && (t > 10 || odds > 8))
    return far_tail(nu, log_peak, t, odds);
  return body_tail(nu, t);
}

static tail_point evaluate(const void *context, double x) {
  const t_law *t = context;
  const t_tail tail = tail_at(x, t->nu, t->sigma, t->log_peak);
  double falloff;
  half_t_log_falloff(1, &x, &t->nu, &t->sigma, &falloff, NULL);
  return (tail_point){scalar_log(tail.factor) + tail.exponent, tail.side < 0,
                      falloff + t->log_peak - scalar_log(t->sigma)};
}

static invertible_law as_invertible(const t_law *t) {
  return (invertible_law){evaluate, t, t->sigma, 1};
}

bool half_t_prepare(const double *theta, law_operation operation, double count,
                    void *state) {
  /* For a small nu, most of the law is a pure power and needs no table, and
   * the central pieces of a table of tails are too wide to be accurate. */
  const double least_nu = operation == LAW_CDF ? 0.6 : 0.25;
  const bool pays = theta[0] >= least_nu && count > 2 * TAIL_TABLE_COST &&
                    (operation == LAW_CDF || operation == LAW_QUANTILE);
  if (!pays)
    return false;
  half_t_state *tables = state;
  t_law *t = &tables->law;
  *t = (t_law){fmin(theta[0], DBL_MAX), theta[1], 0};
  const law_parameters par = single_parameters(2, theta);
  half_t_log_peaks(1, &par, &t->log_peak);
  const invertible_law which = as_invertible(t);
  if (operation == LAW_CDF)
    tail_table_build(&which, &tables->table.tails);
  else
    quantile_table_build(&which, &tables->table.quantiles);
  return true;
}

void half_t_cdf(int n, const double *x, const law_parameters *par,
                tail_scale scale, double *out) {
  const half_t_state *tables = par->state;
  if (tables) {
    const invertible_law which = as_invertible(&tables->law);
    tabulated_tails(&which, &tables->table.tails, n, x, scale, out);
    return;
  }
  double log_peak[BLOCK], factor[BLOCK], exponent[BLOCK], side[BLOCK];
  half_t_log_peaks(n, par, log_peak);
  for (int i = 0; i < n; i++) {
    const t_tail tail = tail_at(x[i], fmin(par->value[0][i], DBL_MAX),
                                par->value[1][i], log_peak[i]);
    factor[i] = tail.factor;
    exponent[i] = tail.exponent;
    side[i] = tail.side;
  }
  write_tails(n, factor, exponent, side, scale, out);
}

enum { MOST_STEPS = 40 };

/* Halley's method in log t, where both log tails are concave. */
static double refine(double t, double nu, double log_peak, double log_lower,
                     double log_upper) {
  for (int round = 0; round < MOST_STEPS; round++) {
    const t_tail tail = tail_at(t, nu, 1, log_peak);
    const double odds = t / nu * t, share = odds / (1 + odds);
    const double log_tail = scalar_log(tail.factor) + tail.exponent;
    const double rate = /* Of the log tail in log t. */
        tail.series > 0 ? -nu * share / tail.series
                        : -tail.side * t / tail.factor *
                              scalar_exp(log_peak + log_falloff(nu, t, odds) -
                                         tail.exponent);
    /* The difference is all rounding in a tail so remote. */
    const double bend = log_tail < -1e8 ? 0 : 1 - (nu + 1) * share - rate;
    const double newton =
        ((tail.side > 0 ? log_upper : log_lower) - log_tail) / rate;
    const double step = newton / fmax(1 + 0.5 * newton * bend, 0.5);
    if (!isfinite(step))
      break;
    t *= scalar_exp(fmax(fmin(step, 2), -2));
    if (fabs(step) * (1 + fabs(bend)) < 3e-5)
      break;
  }
  return t;
}

/* `normal` is the half-normal's quantile at the same probability. */
static double quantile_at(double nu, double sigma, double log_peak,
                          double log_lower, double log_upper, double normal) {
  const double log_linear = log_lower - log_peak;
  if (log_linear < -20 && 2 * log_linear < scalar_log(nu) - 40)
    return scalar_exp(log_linear + scalar_log(sigma));
  /* The limit of log(1 + odds) as the tail becomes a power. */
  const double growth =
      2 * ((log_tail_constant(nu, log_peak) - log_upper) / nu);
  if (growth > scalar_log(POWER_ODDS))
    return scalar_exp(0.5 * (growth + scalar_log(nu)) + scalar_log(sigma));

  double start;
  if (growth > M_LN2) {
    start = sqrt(nu) * sqrt(scalar_exp(growth) - (nu + 1) / (nu + 2));
  } else if (nu < 1) {
    start = sqrt(nu) * sinh(scalar_exp(log_linear) / sqrt(nu));
  } else { /* The first terms of Hill (1970), Algorithm 396. */
    const double a = nu - 0.5;
    const double z = normal * (1 + (normal / a * normal + 3 / a) / a / 48);
    start = nu > 1e20 && growth < 1e-17 ? z : sqrt(nu) * sqrt(expm1(z / a * z));
  }
  return sigma * refine(start, nu, log_peak, log_lower, log_upper);
}

void half_t_quantile(int n, const double *p, const law_parameters *par,
                     tail_scale scale, double *out) {
  const half_t_state *tables = par->state;
  if (tables) {
    const invertible_law which = as_invertible(&tables->law);
    invert_tails(&which, &tables->table.quantiles, n, p, scale, out);
    return;
  }
  double log_peak[BLOCK], log_lower[BLOCK], log_upper[BLOCK], ones[BLOCK];
  half_t_log_peaks(n, par, log_peak);
  read_log_tails(n, p, scale, log_lower, log_upper);
  fill_lanes(n, 1, ones);
  law_hnorm.quantile(n, p, &(law_parameters){{ones}, true, NULL}, scale, out);
  for (int i = 0; i < n; i++)
    out[i] = quantile_at(fmin(par->value[0][i], DBL_MAX), par->value[1][i],
                         log_peak[i], log_lower[i], log_upper[i], out[i]);
}
