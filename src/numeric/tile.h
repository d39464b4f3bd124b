/* Steps on a few lanes that stay in registers across an outer loop. `lanes`
 * must be a constant. gcc vectorises such short loops and then unrolls them.
 * Clang 14 leaves their sums scalar, at eight times the cost, so it is handed
 * vectors, which it splits to fit any registers. */
#ifndef MCMCLAB_TILE_H
#define MCMCLAB_TILE_H

#include "numeric/simd.h"

/* `vectors` is the most registers that the lanes fill. */
#ifdef __clang__
#define FOR_TILE(i, lanes, vectors) FOR_LANES (i, lanes)
typedef double four_lanes
    __attribute__((vector_size(32), aligned(8), may_alias));
typedef double eight_lanes
    __attribute__((vector_size(64), aligned(8), may_alias));
#else
#define FOR_TILE(i, lanes, vectors)                                            \
  PRAGMA(GCC unroll vectors) for (int i = 0; i < (lanes); i++)
#endif

/* sum += a * b, for 4 or 8 lanes. */
SIMD_INLINE void add_products(int lanes, const double *a, const double *b,
                              double *sum) {
#ifdef __clang__
  if (lanes == 8)
    *(eight_lanes *)sum += *(const eight_lanes *)a * *(const eight_lanes *)b;
  else
    *(four_lanes *)sum += *(const four_lanes *)a * *(const four_lanes *)b;
#else
  FOR_TILE (i, lanes, 2) {
    sum[i] += a[i] * b[i];
  }
#endif
}

/* sum += factor * x, for 1, 8 or 16 lanes. */
SIMD_INLINE void add_scaled(int lanes, double factor, const double *x,
                            double *sum) {
#ifdef __clang__
  if (lanes == 1)
    *sum += factor * *x;
  if (lanes >= 8)
    *(eight_lanes *)sum += factor * *(const eight_lanes *)x;
  if (lanes == 16)
    *(eight_lanes *)(sum + 8) += factor * *(const eight_lanes *)(x + 8);
#else
  FOR_TILE (i, lanes, 4) {
    sum[i] += factor * x[i];
  }
#endif
}

#endif
