/* Operations on doubles that take an instruction or none. */
#ifndef MCMCLAB_BITS_H
#define MCMCLAB_BITS_H

#include <math.h>
#include <stdint.h>

/* MinGW's own versions take a double apart, and do not vectorise. */
#ifdef __MINGW32__
#undef isnan
#undef isinf
#undef isfinite
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define copysign(x, y) __builtin_copysign(x, y)
#endif

/* A helper that takes on the instruction set of the loop that calls it. */
#define SIMD_INLINE static inline __attribute__((always_inline))

/* Unlike fmin and fmax these vectorise. They give `b` if either is NaN. */
SIMD_INLINE double lesser(double a, double b) {
  return a < b ? a : b;
}

SIMD_INLINE double greater(double a, double b) {
  return a > b ? a : b;
}

SIMD_INLINE double bits_to_double(uint64_t bits) {
  const union {
    uint64_t bits;
    double value;
  } pun = {.bits = bits};
  return pun.value;
}

SIMD_INLINE uint64_t double_to_bits(double value) {
  const union {
    double value;
    uint64_t bits;
  } pun = {.value = value};
  return pun.bits;
}

#endif
