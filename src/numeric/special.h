/* The log-gamma function and remainders of exp and log, without cancellation.
 * Unlike libm's lgamma(), these write no global, and they vectorise. */
#ifndef MCMCLAB_NUMERIC_SPECIAL_H
#define MCMCLAB_NUMERIC_SPECIAL_H

#include <math.h>

#include "numeric/simd.h"

#define LOG_TWO 0.693147180559945309417
#define HALF_LOG_TWO_PI 0.91893853320467274178

/* e^t - 1 - t by Taylor's series, for |t| <= EXP_EXCESS_RADIUS. Further out,
 * subtracting loses under two digits. */
#define EXP_EXCESS_RADIUS 0.25
SIMD_INLINE double exp_excess_series(double t) {
  const double t2 = t * t, t4 = t2 * t2;
  const double low =
      1.0 / 2 + t * (1.0 / 6) + t2 * (1.0 / 24 + t * (1.0 / 120));
  const double middle =
      1.0 / 720 + t * (1.0 / 5040) + t2 * (1.0 / 40320 + t * (1.0 / 362880));
  const double high =
      1.0 / 3628800 + t * (1.0 / 39916800) + t2 * (1.0 / 479001600);
  return t2 * (low + t4 * (middle + t4 * high));
}

/* e^t - 1 - t, given both t and e^t. With t = log r, it is r - 1 - log r. */
SIMD_INLINE double exp_excess(double t, double exp_t) {
  return fabs(t) < EXP_EXCESS_RADIUS ? exp_excess_series(t) : exp_t - 1 - t;
}

/* Stirling's series reaches double precision from here on. */
#define STIRLING_START 8.0

SIMD_INLINE double stirling_series(double a) {
  const double r = 1 / a, s = r * r, s2 = s * s;
  const double low =
      1.0 / 12 - s * (1.0 / 360) + s2 * (1.0 / 1260 - s * (1.0 / 1680));
  const double high = 1.0 / 1188 - s * (691.0 / 360360) +
                      s2 * (1.0 / 156 - s * (3617.0 / 122400));
  return r * (low + s2 * s2 * high);
}

/* log Gamma(a) for finite a > 0, within 1e-14 of max(1, |result|). */
SIMD_INLINE double log_gamma(double a) {
  const double pair = a * (a + 7); /* a (a + 1) ... (a + 7), from both ends. */
  const double rising = pair * (pair + 6) * ((pair + 10) * (pair + 12));
  const double z = a < STIRLING_START ? a + STIRLING_START : a;
  return (z - 0.5) * log(z) - z + HALF_LOG_TWO_PI + stirling_series(z) -
         log(a < STIRLING_START ? rising : 1);
}

/* log Gamma(a) - (a - 1/2) log a + a - log(2 pi) / 2 for a > 0, which is also
 * the error of Stirling's formula for log a! (Loader 2000). */
SIMD_INLINE double stirling_error(double a) {
  const double direct = log_gamma(a) - (a - 0.5) * log(a) + a - HALF_LOG_TWO_PI;
  return a < STIRLING_START ? direct : stirling_series(a);
}

#endif
