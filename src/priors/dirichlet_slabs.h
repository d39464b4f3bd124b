/* A few points with many components would leave vector lanes empty. So the
 * Dirichlet's loops take as many whole components at a time as fill a block:
 * a slab, which is contiguous in the layout of dirichlet.h. */
#ifndef MCMCLAB_PRIORS_DIRICHLET_SLABS_H
#define MCMCLAB_PRIORS_DIRICHLET_SLABS_H

#include <stddef.h>

#include "numeric/lanes.h"

typedef struct {
  int first, components; /* `components` is 0 past the last slab. */
  int length;            /* Its number of values, */
  size_t offset;         /* and where they start. */
} slab;

SIMD_INLINE slab slab_at(int n, int size, int first) {
  const int room = BLOCK / n, left = size - first;
  const int components = left < room ? left : room;
  return (slab){first, components, components * n, (size_t)first * n};
}

#define FOR_SLABS(s, n, size)                                                  \
  for (slab s = slab_at(n, size, 0); (s).components > 0;                       \
       (s) = slab_at(n, size, (s).first + (s).components))

/* Lays a value for each point over a slab. */
SIMD_INLINE void spread_points(int n, slab s, const double *value,
                               double *out) {
  for (int j = 0; j < s.components; j++, out += n) {
    FOR_LANES (i, n) {
      out[i] = value[i];
    }
  }
}

/* Lays a value for each of the slab's components over it. */
SIMD_INLINE void spread_components(int n, slab s, const double *value,
                                   double *out) {
  for (int j = 0; j < s.components; j++, out += n) {
    fill_lanes(n, value[j], out);
  }
}

/* Adds each point's values in a slab to its total. */
SIMD_INLINE void add_slab(int n, slab s, const double *value, double *total) {
  if (n == 1) {
    double sum = 0;
    FOR_LANES_REDUCE(j, s.components, + : sum) {
      sum += value[j];
    }
    *total += sum;
    return;
  }
  for (int j = 0; j < s.components; j++, value += n) {
    FOR_LANES (i, n) {
      total[i] += value[i];
    }
  }
}

/* Each point's sum, or NaN if one of its values is negative or not finite. */
SIMD_INLINE void checked_totals(int n, int size, const double *value,
                                double *total) {
  fill_lanes(n, 0, total);
  FOR_SLABS(s, n, size) {
    const double *v = value + s.offset;
    double checked[BLOCK];
    FOR_LANES (k, s.length) {
      checked[k] = ((v[k] >= 0) & (v[k] < INFINITY)) ? v[k] : NAN;
    }
    add_slab(n, s, checked, total);
  }
}

#endif
