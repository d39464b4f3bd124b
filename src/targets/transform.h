/* What all transforms share. A new one supplies a bijection and a set-up. */
#ifndef MCMCLAB_TARGETS_TRANSFORM_H
#define MCMCLAB_TARGETS_TRANSFORM_H

#include "targets/node.h"

/* Checks for one source and for parameters of these lengths. */
bool transform_set_up(node *self, int count, const ptrdiff_t *lengths);

void transform_log_density(int n, const node *self, const double *y,
                           double *log_density, double *gradient, double *work);
void transform_generate(int n, const node *self, noise from, double *y,
                        double *work);

SIMD_INLINE void subtract_constant(int n, double c, double *log_density) {
  FOR_LANES (i, n) {
    log_density[i] -= c;
  }
}

/* Defines node_<name> from a file's set_up() and its inline forward(),
 * inverse() and pullback(), each compiled for every instruction set, and for
 * blocks and single points. */
#define DEFINE_TRANSFORM(name)                                                 \
  static SIMD_LOOPS(void, name##_forward,                                      \
                    (int n, const node *self, const double *x, double *y),     \
                    (n, self, x, y)) {                                         \
    WITH_LANES(forward, n, self, x, y);                                        \
  }                                                                            \
  static SIMD_LOOPS(                                                           \
      void, name##_inverse,                                                    \
      (int n, const node *self, const passage *p, double *log_density),        \
      (n, self, p, log_density)) {                                             \
    WITH_LANES(inverse, n, self, *p, log_density);                             \
  }                                                                            \
  static SIMD_LOOPS(void, name##_pullback,                                     \
                    (int n, const node *self, const passage *p,                \
                     const double *v, double *gradient),                       \
                    (n, self, p, v, gradient)) {                               \
    WITH_LANES(pullback, n, self, *p, v, gradient);                            \
  }                                                                            \
  static const bijection name##_map = {name##_forward, name##_inverse,         \
                                       name##_pullback};                       \
  const node_kind node_##name = {#name, set_up, transform_log_density,         \
                                 transform_generate, &name##_map}

#endif
