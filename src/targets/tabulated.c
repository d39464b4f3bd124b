/* A user's density, normalised. The first part evaluates it. The second draws:
 * a point from a table or, if there are `SIZES`, the number of a state. */
#include "targets/node.h"

enum { LOG_EVIDENCE, LEAST, SIZES };

static bool set_up(node *self, const purpose *goal) {
  (void)goal;
  const ptrdiff_t discrete = self->parameters[SIZES].length;
  if (self->part_count != 2 || (discrete > 0 && discrete != self->dimension))
    return false;
  self->cube_dimension = self->parts[1].cube_dimension;
  return has_parameters(self, 3, (ptrdiff_t[]){1, discrete, discrete});
}

static void tabulated_log_density(int n, const node *self, const double *x,
                                  double *log_density, double *gradient,
                                  double *work) {
  self->parts->kind->log_density(n, self->parts, x, log_density, gradient,
                                 work);
  for (int i = 0; i < n; i++)
    log_density[i] -= *self->parameters[LOG_EVIDENCE].values;
}

/* States count from 1, with the first coordinate varying fastest. */
static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  const node *sampler = self->parts + 1;
  const parameter sizes = self->parameters[SIZES];
  sampler->kind->generate(n, sampler, from, x, work);
  for (int i = 0; sizes.length > 0 && i < n; i++) {
    int state = (int)x[i] - 1;
    for (ptrdiff_t j = 0; j < sizes.length; j++) {
      const int size = (int)sizes.values[j];
      x[j * n + i] = self->parameters[LEAST].values[j] + state % size;
      state /= size;
    }
  }
}

const node_kind node_tabulated = {"tabulated", set_up, tabulated_log_density,
                                  generate, NULL};
