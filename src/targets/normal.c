/* Independent standard normals. */
#include "numeric/special.h"
#include "targets/node.h"

static bool set_up(node *self, const purpose *goal) {
  (void)goal;
  return self->part_count == 0 && self->parameter_count == 0;
}

SIMD_INLINE void evaluate(int n, ptrdiff_t d, const double *x,
                          double *log_density, double *gradient) {
  double sum[BLOCK];
  FOR_LANES (i, n) {
    sum[i] = (double)d * HALF_LOG_TWO_PI + (d % 2 ? 0.5 * x[i] * x[i] : 0);
  }
  /* Two coordinates a step halve the chain of sums that one point waits on. */
  for (ptrdiff_t j = d % 2; j < d; j += 2)
    FOR_LANES (i, n) {
      const double a = x[j * n + i], b = x[(j + 1) * n + i];
      sum[i] += 0.5 * a * a + 0.5 * b * b;
    }
  FOR_LANES (i, n) {
    log_density[i] -= sum[i];
  }
  for (ptrdiff_t j = 0; gradient && j < d; j++)
    FOR_LANES (i, n) {
      gradient[j * n + i] = -x[j * n + i];
    }
}

static SIMD_LOOPS(void, normal_log_density,
                  (int n, const node *self, const double *x,
                   double *log_density, double *gradient, double *work),
                  (n, self, x, log_density, gradient, work)) {
  (void)work;
  WITH_LANES(evaluate, n, self->dimension, x, log_density, gradient);
}

static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  (void)work;
  take_normals(n, self->dimension, from, x);
}

const node_kind node_normal = {"normal", set_up, normal_log_density, generate,
                               NULL};
