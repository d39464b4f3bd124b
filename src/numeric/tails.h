/* Probabilities on either scale and from either tail, without losing a small
 * one. Block functions take n <= BLOCK values, and no output overlaps an input.
 */
#ifndef MCMCLAB_TAILS_H
#define MCMCLAB_TAILS_H

#include "numeric/simd.h"

/* How a probability is written: R's lower.tail and log.p. */
typedef struct {
  bool lower;
  bool log;
} tail_scale;

/* log(1 - exp(x)) for x <= 0, after Maechler (2012). It branches, so it is for
 * scalar code; lane loops have the block functions below. */
SIMD_INLINE double log_complement(double x) {
  return x > -0.693 ? log(-expm1(x)) : log1p(-exp(x));
}

/* Writes probabilities on `scale`, given one tail of each point as
 * factor * exp(exponent): the upper tail where side > 0, the lower where
 * side < 0. Give the smaller tail, or at least none much above 0.9. `exponent`
 * is NULL for all 0. */
void write_tails(int n, const double *factor, const double *exponent,
                 const double *side, tail_scale scale, double *out);

/* Both tails of probabilities written on `scale`. */
void read_tails(int n, const double *p, tail_scale scale, double *lower,
                double *upper);

/* The same as logarithms, for probabilities strictly between 0 and 1. */
void read_log_tails(int n, const double *p, tail_scale scale, double *log_lower,
                    double *log_upper);

#endif
