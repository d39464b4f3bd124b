/* The logarithm of a gamma variable of unit scale. */
#include "targets/log_gamma.h"

#include <Rmath.h>

#include "numeric/gamma.h"

enum { SHAPE, LOG_FACTORIAL };

/* Below this log x, the CDF is x^shape / shape! to the last bit. */
static const double POWER_LAW_BELOW = -40;

double log_gamma_cdf(double y, double shape, bool lower) {
  if (!(y < POWER_LAW_BELOW))
    return Rf_pgamma(exp(y), shape, 1, lower, 0);
  const double log_power = shape * y - Rf_lgamma1p(shape);
  return lower ? exp(log_power) : -expm1(log_power);
}

void fix_log_gamma(log_gamma_law *fixed, double shape, double log_factorial,
                   node *self, const purpose *goal) {
  *fixed = (log_gamma_law){shape, log_factorial, {.theta = {shape, 0, 2}}};
  if (goal->use == FOR_CUBE)
    fix_law(&fixed->gamma, &law_gig, self, goal);
}

SIMD_LOOPS(void, log_gamma_quantiles,
           (const log_gamma_law *fixed, int n, const double *u, double *y),
           (fixed, n, u, y)) {
  fixed_quantiles(&fixed->gamma, n, u, y);
  FOR_LANES (i, n) {
    const double small = (log(u[i]) + fixed->log_factorial) / fixed->shape;
    const double direct = log(y[i]);
    y[i] = small < POWER_LAW_BELOW ? small : direct;
  }
}

static bool set_up(node *self, const purpose *goal) {
  if (self->dimension != 1 || self->part_count != 0 ||
      !has_parameters(self, 2, (ptrdiff_t[]){1, 1}))
    return false;
  log_gamma_law *fixed = goal->allocate(goal->owner, sizeof *fixed);
  fix_log_gamma(fixed, *self->parameters[SHAPE].values,
                *self->parameters[LOG_FACTORIAL].values, self, goal);
  self->state = fixed;
  return true;
}

static SIMD_LOOPS(void, log_gamma_log_density,
                  (int n, const node *self, const double *y,
                   double *log_density, double *gradient, double *work),
                  (n, self, y, log_density, gradient, work)) {
  (void)work;
  const log_gamma_law *fixed = self->state;
  const double shape = fixed->shape;
  const double constant = log(shape) - fixed->log_factorial;
  double x[BLOCK];
  FOR_LANES (i, n) {
    x[i] = exp(y[i]);
    log_density[i] += shape * y[i] - x[i] + constant;
  }
  if (gradient)
    FOR_LANES (i, n) {
      gradient[i] = shape - x[i];
    }
}

static void generate(int n, const node *self, noise from, double *y,
                     double *work) {
  (void)work;
  const log_gamma_law *fixed = self->state;
  if (from.cube)
    log_gamma_quantiles(fixed, n, from.cube, y);
  else
    rng_log_gammas(from.generator, n, &fixed->shape, true, y);
}

const node_kind node_log_gamma = {"log_gamma", set_up, log_gamma_log_density,
                                  generate, NULL};
