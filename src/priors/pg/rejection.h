/* The rounds of rejection that the exact Polya-Gamma samplers share. */
#ifndef MCMCLAB_PRIORS_PG_REJECTION_H
#define MCMCLAB_PRIORS_PG_REJECTION_H

#include "numeric/lanes.h"
#include "numeric/rng.h"

/* Proposes x[i] for value index[i] of a block, or for value i if `index` is
 * NULL, and makes lead[i] positive if and only if that is accepted. */
typedef void (*proposer)(int n, const int *index, const void *context,
                         rng *generator, double *x, double *lead);

/* Proposes until each of n values has been accepted. */
SIMD_INLINE void pg_accept_all(int n, proposer propose, const void *context,
                               rng *generator, double *out) {
  double x[BLOCK], lead[BLOCK];
  int index[BLOCK];
  if (n == 1) {
    do
      propose(1, NULL, context, generator, out, lead);
    while (!(lead[0] > 0));
    return;
  }
  propose(n, NULL, context, generator, out, lead);
  FOR_LANES (i, n) {
    lead[i] = lead[i] > 0 ? 0 : 1;
  }
  int wanted = flagged_lanes(n, lead, index);
  while (wanted > 0) {
    /* Whole vectors cost no more, so the spare lanes are further tries. */
    const int lanes = (wanted + RNG_LANES - 1) / RNG_LANES * RNG_LANES;
    for (int i = wanted; i < lanes; i++)
      index[i] = index[i - wanted];
    propose(lanes, index, context, generator, x, lead);
    for (int i = lanes - 1; i >= wanted; i--) {
      const int chosen = i - wanted * !(lead[i] > 0);
      x[i - wanted] = x[chosen];
      lead[i - wanted] = lead[chosen];
    }
    int left = 0;
    for (int i = 0; i < wanted; i++) {
      out[index[i]] = x[i];
      index[left] = index[i];
      left += !(lead[i] > 0);
    }
    wanted = left;
  }
}

#endif
