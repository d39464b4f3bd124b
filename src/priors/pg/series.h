/* The factor R of the Polya-Gamma density, for a block of points:
 *
 *   R(x) = sum over k >= 0 of (-1)^k (2 k + h) b_k,
 *   b_k = choose(k + h - 1, k) exp(-k (k + h) / (2 x)) / h.
 *
 * The terms rise, then fall (their ratio decreases in k), and 0 <= R <= 1. So R
 * lies between any two successive partial sums. The sum cancels in the right
 * tail and for large h; `size` tells by how much. */
#ifndef MCMCLAB_PRIORS_PG_SERIES_H
#define MCMCLAB_PRIORS_PG_SERIES_H

#include "priors/pg/pg.h"

/* Terms are added this many at a time, from k = 1. */
enum { PG_STRIDE = 4 };

typedef struct {
  double weight[BLOCK]; /* b_k for the first k that is not yet in the sums. */
  double ratio[BLOCK];  /* The exponential factor of b_k / b_(k - 1). */
  double step[BLOCK];   /* exp(-1 / x), by which that factor falls. */
  double sum[BLOCK];    /* The partial sum of R. */
  double size[BLOCK];   /* The same without signs. */
  double moment[BLOCK]; /* That of 2 x^2 R'(x) / (1 + h), if asked for. */
} pg_series;

SIMD_INLINE void pg_series_start(int n, const double *x, const double *h,
                                 pg_series *s) {
  FOR_LANES (i, n) {
    const double rate = 1 / x[i];
    s->ratio[i] = 0.5 * (1 + h[i]) * rate;
    s->step[i] = rate;
    s->sum[i] = s->size[i] = 1;
    s->moment[i] = 0;
  }
  FOR_LANES (i, n) {
    s->weight[i] = s->ratio[i] = pg_decay(s->ratio[i], h[i]);
    s->step[i] = exp(-size_at_most(s->step[i], 50));
  }
}

/* Adds a stride of terms from k = `first` on to point i. Returns the size of
 * the next term, which bounds the error of the sum. */
SIMD_INLINE double pg_series_extend(pg_series *s, int i, double first, double h,
                                    bool with_moment) {
  const double step = s->step[i], shrink = 1 / (1 + h);
  double weight = s->weight[i], ratio = s->ratio[i];
  double odd = 0, even = 0, moment = 0;
  PRAGMA(GCC unroll 4)
  for (int j = 0; j < PG_STRIDE; j++) {
    const double k = first + j, term = (2 * k + h) * weight;
    odd = j == 0 ? term : j == 2 ? odd + term : odd;
    even = j == 1 ? term : j == 3 ? even + term : even;
    moment += (j % 2 ? k : -k) * ((k + h) * shrink) * term;
    ratio *= step;
    weight *= (k + h) * (1 / (k + 1)) * ratio;
  }
  s->weight[i] = pg_flushed(weight, h);
  s->ratio[i] = pg_flushed(ratio, h);
  s->sum[i] += even - odd;
  s->size[i] += even + odd;
  if (with_moment)
    s->moment[i] += moment;
  return (2 * (first + PG_STRIDE) + h) * weight;
}

/* R'(x) / R(x). */
SIMD_INLINE double pg_series_slope(const pg_series *s, int i, double x,
                                   double h) {
  return s->moment[i] * (1 + h) / (2 * s->sum[i] * x) / x;
}

#endif
