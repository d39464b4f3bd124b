/* exp, expm1, log, log1p and tanh without branches, tables or calls, so that a
 * loop over them vectorises on any processor. They take the place of libm's
 * everywhere, for every argument, and are good to 4 ulp. The reductions are
 * those of Cody and Waite (1980), Software Manual for the Elementary Functions,
 * and the polynomials come from data-raw/fit_elementary.py. */
#ifndef MCMCLAB_ELEMENTARY_H
#define MCMCLAB_ELEMENTARY_H

#include <float.h>
#include <math.h>

#include "numeric/bits.h"

#ifdef __FAST_MATH__
#error "mcmclab needs IEEE arithmetic: compile it without -ffast-math."
#endif

/* Adding this to a number below 2^51 rounds it to an integer, which then stands
 * in the low bits. The x87 rounds to a double only on the way to memory. */
#define ROUNDER 0x1.8p52
#if FLT_EVAL_METHOD == 2
typedef volatile double rounded_double;
#else
typedef double rounded_double;
#endif

/* The first part has 40 bits, so that its product with an exponent is exact. */
#define LOG_TWO_HIGH 0x1.62e42fefa2p-1
#define LOG_TWO_LOW 0x1.9ef35793c7673p-41

/* e^x = 2^k (1 + rest). The low bits of `exponent` hold k + bias. */
typedef struct {
  double k, rest;
  uint64_t exponent;
} exp_parts;

SIMD_INLINE exp_parts split_exp(double x, double bias) {
  const rounded_double shifted = x * 1.4426950408889634 + (ROUNDER + bias);
  const double k = shifted - (ROUNDER + bias);
  const double r = (x - k * LOG_TWO_HIGH) - k * LOG_TWO_LOW;
  const double r2 = r * r, r4 = r2 * r2;
  const double low = (0.5000000000000001 + 0.16666666666666669 * r) +
                     r2 * (0.041666666666624164 + 0.008333333333330065 * r);
  const double middle =
      (0.0013888888917197209 + 0.00019841269863040922 * r) +
      r2 * (2.4801521321606647e-05 + 2.7557268479724004e-06 * r);
  const double high = 2.7620076242527254e-07 + 2.510037611136142e-08 * r;
  return (exp_parts){k, r + r2 * (low + r4 * (middle + r4 * high)),
                     double_to_bits(shifted)};
}

/* 2^k comes as two factors, which reach both the subnormals and infinity. */
SIMD_INLINE double lane_exp(double x) {
  const exp_parts parts = split_exp(x, 2 * 1023);
  const uint64_t half = parts.exponent >> 1;
  const double first = bits_to_double(half << 52);
  const double second = bits_to_double((parts.exponent - half) << 52);
  const double value = (first + first * parts.rest) * second;
  return fabs(x) > 746 ? (x > 0 ? INFINITY : 0) : value;
}

SIMD_INLINE double lane_expm1(double x) {
  const exp_parts parts = split_exp(x, 1022);
  const double half = bits_to_double(parts.exponent << 52); /* 2^(k - 1) */
  const double value = 2 * (half * parts.rest + (half - 0.5));
  const double inside = fabs(x) < 0x1p-54 ? x : value;
  const double above = x > 710 ? INFINITY : inside;
  return x < -40 ? -1 : above;
}

/* The e for which x / 2^(e - 1023) lies between sqrt(1/2) and sqrt(2). */
SIMD_INLINE uint64_t nearest_exponent(double x) {
  const uint64_t lift = double_to_bits(1) - double_to_bits(0.7071067811865476);
  return (double_to_bits(x) + lift) >> 52;
}

/* log(2^(e - bias) (1 + f)), by the series of 2 atanh(f / (2 + f)). */
SIMD_INLINE double join_log(uint64_t e, double bias, double f) {
  const double k = bits_to_double(e | double_to_bits(0x1p52)) - (0x1p52 + bias);
  const double s = f / (2 + f), z = s * s, z2 = z * z;
  const double low = (0.666666666666667 + 0.39999999999899505 * z) +
                     z2 * (0.28571428625975487 + 0.2222221113479508 * z);
  const double high = (0.18182889125261723 + 0.15331721600556042 * z) +
                      z2 * 0.14616449685043406;
  const double rest = f - z * (low + z2 * z2 * high);
  return (k * LOG_TWO_HIGH + f) + (k * LOG_TWO_LOW - s * rest);
}

/* `value`, unless x is outside the domain on which log(x) is finite. */
SIMD_INLINE double log_or_limit(double x, double value) {
  const double above = x < INFINITY ? value : x;
  const double below = x == 0 ? -INFINITY : NAN;
  return x <= 0 ? below : above;
}

SIMD_INLINE double lane_log(double x) {
  const double normal = x * (x < DBL_MIN ? 0x1p52 : 1);
  const uint64_t e = nearest_exponent(normal);
  const double near_one =
      bits_to_double(double_to_bits(normal) + double_to_bits(1) - (e << 52));
  return log_or_limit(
      x, join_log(e, x < DBL_MIN ? 1023 + 52 : 1023, near_one - 1));
}

/* Only the power of two comes from 1 + x, which has lost the last bits of x. */
SIMD_INLINE double lane_log1p(double x) {
  const uint64_t e = nearest_exponent(1 + x);
  const double scale = 0.25 * bits_to_double((2048 - e) << 52);
  return log_or_limit(1 + x, join_log(e, 1023, x * scale - (1 - scale)));
}

SIMD_INLINE double lane_tanh(double x) {
  const double fallen = lane_expm1(-2 * fabs(x));
  return copysign(fallen / (2 + fallen), x);
}

/* For code that waits on each result, as a root finder does. There libm's
 * tables take half the time, except MinGW's. */
#ifdef _WIN32
#define scalar_exp(x) lane_exp(x)
#define scalar_log(x) lane_log(x)
#else
#define scalar_exp(x) (exp)(x)
#define scalar_log(x) (log)(x)
#endif

#define exp(x) lane_exp(x)
#define expm1(x) lane_expm1(x)
#define log(x) lane_log(x)
#define log1p(x) lane_log1p(x)
#define tanh(x) lane_tanh(x)

#endif
