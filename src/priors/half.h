/* What the half-normal, half-Cauchy and half-t laws share. */
#ifndef MCMCLAB_PRIORS_HALF_H
#define MCMCLAB_PRIORS_HALF_H

#include <float.h>

#include "numeric/angles.h"
#include "priors/inversion.h"
#include "priors/law.h"

/* Below this, a log probability may have come from a denormal or from 0. */
#define LOG_UNDERFLOW (-700.0)

/* A scale of 0 or Inf leaves a point mass there. */
SIMD_INLINE double half_lower_end(double sigma) {
  const double end = sigma < INFINITY ? 0 : INFINITY;
  return sigma >= 0 ? end : NAN;
}

SIMD_INLINE double half_upper_end(double sigma) {
  return sigma > 0 ? INFINITY : 0;
}

/* log(t^2 / nu) for t = x / sigma, even where t overflows. */
SIMD_INLINE double half_t_log_odds(double x, double nu, double sigma) {
  return 2 * (log(x) - log(sigma)) - log(nu);
}

/* support() for the laws whose one parameter is sigma. */
void half_support(int n, const law_parameters *par, double *lower,
                  double *upper);

/* The log density of a half-t law, less its value at 0. `slope` may be NULL. */
void half_t_log_falloff(int n, const double *x, const double *nu,
                        const double *sigma, double *out, double *slope);

/* Mean, variance, skewness and excess kurtosis of a half-t law. */
void half_t_moments(double nu, double sigma, double *out);

/* The log density at 0 of the half-t law of unit scale. */
void half_t_log_peaks(int n, const law_parameters *par, double *out);

typedef struct {
  double nu, sigma, log_peak;
} t_law;

/* For many tails or quantiles at shared parameters. */
typedef struct {
  t_law law;
  union {
    tail_table tails;
    quantile_table quantiles;
  } table;
} half_t_state;

bool half_t_prepare(const double *theta, law_operation operation, double count,
                    void *state);
void half_t_cdf(int n, const double *x, const law_parameters *par,
                tail_scale scale, double *out);
void half_t_quantile(int n, const double *p, const law_parameters *par,
                     tail_scale scale, double *out);

#endif
