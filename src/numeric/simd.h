/* Numerics are plain loops over the lanes of a block. The features that
 * configure finds turn the same loops into vector code; none is required. */
#ifndef MCMCLAB_SIMD_H
#define MCMCLAB_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The most values that a loop takes at once: a few such arrays fit in L1. */
enum { BLOCK = 256 };

#define PRAGMA(text) _Pragma(#text)

/* A loop whose iterations are independent. Its body must be free of calls,
 * other than SIMD_INLINE functions and the libm functions below, and should
 * choose with ?: between values already computed. FOR_LANES_REDUCE takes an
 * OpenMP reduction too, such as `+ : total`. Clang keeps to its own
 * vectoriser, since it warns of every such loop that it leaves scalar. */
#if (defined(_OPENMP) || defined(MCMCLAB_SIMD_PRAGMAS)) && !defined(__clang__)
#define FOR_LANES(i, n) PRAGMA(omp simd) for (int i = 0; i < (n); i++)
#define FOR_LANES_REDUCE(i, n, ...)                                            \
  PRAGMA(omp simd reduction(__VA_ARGS__)) for (int i = 0; i < (n); i++)
#else
#define FOR_LANES(i, n) for (int i = 0; i < (n); i++)
#define FOR_LANES_REDUCE(i, n, ...) for (int i = 0; i < (n); i++)
#endif

/* Marks the definition (not the prototype) of a function that is compiled for
 * AVX-512, AVX2 and the baseline. The loader picks one. */
#ifdef MCMCLAB_CLONES
#define SIMD_LOOPS                                                             \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define SIMD_LOOPS
#endif

/* A helper that takes on the instruction set of the loop that calls it. */
#define SIMD_INLINE static inline __attribute__((always_inline))

/* Calls an inline `body(n, ...)` so that a block of one gets its own copy of
 * the code, with the lane loops compiled away. */
#define WITH_LANES(body, n, ...)                                               \
  ((n) == 1 ? body(1, __VA_ARGS__) : body(n, __VA_ARGS__))

/* glibc declares these itself only under -ffast-math. They are good to 4 ulp,
 * and drop to scalar code for lanes that overflow, underflow or are not finite.
 * The compiler fuses sin and cos of one angle into a scalar call. */
#ifdef MCMCLAB_LIBMVEC
#define VECTOR_MATH PRAGMA(omp declare simd notinbranch) double
// NOLINTBEGIN(readability-redundant-declaration)
VECTOR_MATH exp(double);
VECTOR_MATH expm1(double);
VECTOR_MATH log(double);
VECTOR_MATH log1p(double);
VECTOR_MATH pow(double, double);
VECTOR_MATH erf(double);
VECTOR_MATH erfc(double);
VECTOR_MATH sin(double);
VECTOR_MATH cos(double);
VECTOR_MATH tan(double);
VECTOR_MATH atan(double);
VECTOR_MATH atan2(double, double);
VECTOR_MATH tanh(double);
// NOLINTEND(readability-redundant-declaration)
#endif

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
