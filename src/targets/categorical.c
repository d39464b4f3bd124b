/* A class from 1 to K, with given probabilities. Its gradient is 0. */
#include "multivariate/categorical.h"

#include <float.h>

#include "targets/node.h"

typedef struct {
  int size;
  const double *log_prob, *cumulative;
} classes;

static bool set_up(node *self, const purpose *goal) {
  const parameter prob = self->parameters[0];
  if (self->dimension != 1 || self->part_count != 0 ||
      self->parameter_count != 1 || prob.length < 1 || prob.length > INT32_MAX)
    return false;
  classes *law = goal->allocate(goal->owner, sizeof *law);
  double *logs = goal->allocate(goal->owner, 2 * sizeof *logs * prob.length);
  double *cumulative = logs + prob.length, total = 0;
  for (ptrdiff_t k = 0; k < prob.length; k++) {
    logs[k] = log(prob.values[k]);
    cumulative[k] = total += prob.values[k];
  }
  *law = (classes){(int)prob.length, logs, cumulative};
  self->state = law;
  return true;
}

static void evaluate(int n, const node *self, const double *x,
                     double *log_density, double *gradient, double *work) {
  (void)work;
  const classes *law = self->state;
  for (int i = 0; i < n; i++) {
    const bool inside = x[i] >= 1 && x[i] <= law->size && x[i] == (int)x[i];
    log_density[i] += inside ? law->log_prob[(int)x[i] - 1] : -INFINITY;
  }
  if (gradient)
    memset(gradient, 0, sizeof *gradient * n);
}

static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  (void)work;
  const classes *law = self->state;
  double share[BLOCK];
  if (from.cube)
    for (int i = 0; i < n; i++)
      share[i] = greater(from.cube[i], DBL_MIN);
  else
    rng_uniforms(from.generator, n, share);
  classes_at(n, law->size, law->cumulative, share, x);
}

const node_kind node_categorical = {"categorical", set_up, evaluate, generate,
                                    NULL};
