/* Tails of the logarithm of a gamma variable. With a small shape the
 * variable itself underflows much of the time; its logarithm does not. */
#ifndef MCMCLAB_TARGETS_LOG_GAMMA_H
#define MCMCLAB_TARGETS_LOG_GAMMA_H

#include "targets/prior.h"

typedef struct {
  double shape, log_factorial; /* log Gamma(shape + 1) */
  fixed_law gamma;             /* Set up only for the cube. */
} log_gamma_law;

void fix_log_gamma(log_gamma_law *fixed, double shape, double log_factorial,
                   node *self, const purpose *goal);

void log_gamma_quantiles(const log_gamma_law *fixed, int n, const double *u,
                         double *y);

/* It calls a part of Rmath that can warn. */
double log_gamma_cdf(double y, double shape, bool lower);

#endif
