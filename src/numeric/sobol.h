/* The Sobol sequence in Gray-code order (Antonov and Saleev 1979), with the
 * direction numbers of Joe and Kuo (2008, SIAM J. Sci. Comput. 30:2635). */
#ifndef MCMCLAB_SOBOL_H
#define MCMCLAB_SOBOL_H

#include <stddef.h>

#include "numeric/rng.h"

enum { SOBOL_MAX_DIMENSION = 21201 };

enum { SOBOL_BITS = 32, SOBOL_KEYS = 5 };

typedef struct {
  uint32_t direction[SOBOL_BITS];
  uint32_t key[SOBOL_KEYS];
} sobol_axis;

typedef struct {
  const sobol_axis *axes;
  int dimension;
  bool scrambled;
  double offset; /* Added to every coordinate of an unscrambled point. */
} sobol_sequence;

/* Builds the axes for points below `end`, scrambled unless `scrambler` is NULL.
 * For each axis but the first, `table` has a primitive polynomial, as bits, and
 * as many initial numbers as its degree. */
sobol_sequence sobol_set_up(sobol_axis *axes, int dimension, const int *table,
                            uint64_t end, rng *scrambler);

/* Points first, ..., first + n - 1, with axis j of point i at u[j * stride +
 * i]. */
void sobol_block(const sobol_sequence *sequence, uint32_t first, int n,
                 double *u, ptrdiff_t stride);

#endif
