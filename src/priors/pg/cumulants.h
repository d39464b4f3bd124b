/* Cumulants of PG(1, z); those of PG(h, z) are h times as large. The mean is
 * tanh(z / 2) / (2 z), and each further one is -2 d/d(z^2) of the last. */
#ifndef MCMCLAB_PRIORS_PG_CUMULANTS_H
#define MCMCLAB_PRIORS_PG_CUMULANTS_H

#include "priors/pg/pg.h"

typedef struct {
  double first, second, third, fourth;
} cumulants;

/* By the mean's Taylor series in `square` = z^2, which may be negative, for
 * |square| <= 1. The closed forms cancel there. */
SIMD_INLINE cumulants pg_cumulants_near_zero(double square) {
  enum { TERMS = 20 };
  static const double taylor[TERMS] = {0.25,
                                       -0.020833333333333333,
                                       0.0020833333333333333,
                                       -0.00021081349206349206,
                                       2.1356922398589065e-5,
                                       -2.1638758617925285e-6,
                                       2.1924609598220709e-7,
                                       -2.2214269821950047e-8,
                                       2.250776065618843e-9,
                                       -2.2805129455905197e-10,
                                       2.3106427089999796e-11,
                                       -2.3411705424378415e-12,
                                       2.372101704676295e-13,
                                       -2.4034415243772532e-14,
                                       2.4351954006503844e-15,
                                       -2.4673688039427284e-16,
                                       2.4999672769765637e-17,
                                       -2.5329964357037749e-18,
                                       2.5664619702732919e-19,
                                       -2.6003696460113623e-20};
  double value = 0, first = 0, second = 0, third = 0;
  PRAGMA(GCC unroll 20)
  for (int k = TERMS - 1; k >= 0; k--) {
    third = third * square + second;
    second = second * square + first;
    first = first * square + value;
    value = value * square + taylor[k];
  }
  return (cumulants){value, -2 * first, 8 * second, -48 * third};
}

/* Cumulant j times max(z, 1)^(2 j - 1), which keeps it within the doubles. */
SIMD_INLINE cumulants pg_scaled_cumulants(double z) {
  const double c = 0.5 * size_at_most(z, 100), decay = exp(-2 * c);
  const double share = 1 / (1 + decay), t = (1 - decay) * share;
  const double flat = 4 * c * decay * share * share; /* c / cosh(c)^2 */
  const double second = t - flat, third = 3 * second - 2 * c * flat * t;
  const double fourth = 5 * third - 2 * c * flat * (t - c * (1 - 3 * t * t));
  const cumulants near = pg_cumulants_near_zero(size_at_most(z * z, 1));
  return (cumulants){
      z < 1 ? near.first : 0.5 * t, z < 1 ? near.second : 0.5 * second,
      z < 1 ? near.third : 0.5 * third, z < 1 ? near.fourth : 0.5 * fourth};
}

#endif
