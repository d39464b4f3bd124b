/* The table of kinds, and what holds for every node. */
#include "targets/node.h"

#include "numeric/normal.h"
#include "priors/law.h"

extern const node_kind node_banana, node_tabulated, node_binary_model,
    node_bounds, node_directional, node_dirichlet, node_elongate, node_funnel,
    node_independent, node_linear, node_linear_model, node_table,
    node_log_gamma, node_log_ratio, node_mixture, node_normal, node_prior,
    node_scale, node_shift, node_categorical, node_lkj, node_log_cholesky,
    node_wishart;

static const node_kind *const KINDS[] = {
    &node_normal,       &node_shift,        &node_scale,        &node_linear,
    &node_tabulated,    &node_binary_model, &node_linear_model, &node_table,
    &node_elongate,     &node_funnel,       &node_banana,       &node_bounds,
    &node_mixture,      &node_directional,  &node_independent,  &node_dirichlet,
    &node_log_ratio,    &node_log_gamma,    &node_categorical,  &node_wishart,
    &node_log_cholesky, &node_lkj};

const node_kind *node_kind_named(const char *name) {
  for (size_t k = 0; k < sizeof KINDS / sizeof KINDS[0]; k++)
    if (strcmp(KINDS[k]->name, name) == 0)
      return KINDS[k];
  return law_named(name) ? &node_prior : NULL;
}

bool node_set_up(node *self, const purpose *goal) {
  self->cube_dimension = self->part_count > 0 ? 0 : self->dimension;
  self->cost = self->dimension;
  for (int k = 0; k < self->part_count; k++) {
    const node *part = self->parts + k;
    if (part->cube_dimension > self->cube_dimension)
      self->cube_dimension = part->cube_dimension;
    if (part->work > self->work)
      self->work = part->work;
    self->cost += part->cost;
    self->main_thread_only |= part->main_thread_only;
  }
  return self->kind->set_up(self, goal);
}

bool has_parameters(const node *self, int count, const ptrdiff_t *lengths) {
  bool fits = self->parameter_count == count;
  for (int k = 0; fits && k < count; k++)
    fits = self->parameters[k].length == lengths[k];
  return fits;
}

void take_uniforms(int n, int rows, noise from, double *u) {
  for (ptrdiff_t at = 0; at < (ptrdiff_t)rows * n; at += n)
    if (from.cube)
      memcpy(u + at, from.cube + at, sizeof *u * n);
    else
      rng_uniforms(from.generator, n, u + at);
}

void take_normals(int n, int rows, noise from, double *z) {
  const int total = rows * n;
  for (int at = 0; at < total; at += BLOCK) {
    const int count = total - at < BLOCK ? total - at : BLOCK;
    if (from.cube)
      normal_quantiles(count, from.cube + at, z + at);
    else
      rng_normals(from.generator, count, z + at);
  }
}

/* Far out, a gradient can overflow before the density does, and its infinities
 * can then meet. A sampler cannot reject the NaN position that would follow. */
SIMD_INLINE void zero_undefined(int n, ptrdiff_t d, double *gradient) {
  for (ptrdiff_t j = 0; j < d; j++)
    FOR_LANES (i, n) {
      gradient[j * n + i] =
          isnan(gradient[j * n + i]) ? 0 : gradient[j * n + i];
    }
}

SIMD_INLINE void evaluate(int n, const node *root, const double *x,
                          double *log_density, double *gradient, double *work) {
  FOR_LANES (i, n) {
    log_density[i] = 0;
  }
  root->kind->log_density(n, root, x, log_density, gradient, work);
  if (gradient)
    zero_undefined(n, root->dimension, gradient);

  const ptrdiff_t end = (ptrdiff_t)root->dimension * n;
  for (int i = 0; i < n; i++) {
    if (log_density[i] > -INFINITY)
      continue;
    double missing = 0;
    for (ptrdiff_t at = i; at < end && !isnan(missing); at += n)
      missing = isnan(x[at]) ? x[at] : 0;
    log_density[i] = isnan(missing) ? missing : -INFINITY;
    for (ptrdiff_t at = i; gradient && at < end; at += n)
      gradient[at] = missing;
  }
}

SIMD_LOOPS(void, target_log_density,
           (int n, const node *root, const double *x, double *log_density,
            double *gradient, double *work),
           (n, root, x, log_density, gradient, work)) {
  WITH_LANES(evaluate, n, root, x, log_density, gradient, work);
}
