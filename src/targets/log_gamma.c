/* The logarithm of a gamma variable of unit scale. */
#include "targets/log_gamma.h"

#include "numeric/gamma.h"

enum { SHAPE, LOG_FACTORIAL };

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
    /* Below e^-40 the CDF is x^shape / shape! to the last bit. */
    const double small = (log(u[i]) + fixed->log_factorial) / fixed->shape;
    const double direct = log(y[i]);
    y[i] = small < -40 ? small : direct;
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
