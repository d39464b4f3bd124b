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

/* A helper that takes on the instruction set of the loop that calls it. */
#define SIMD_INLINE static inline __attribute__((always_inline))

/* Begins the definition of a function that is compiled for each instruction
 * set, of which a call takes the best that the processor has:
 *
 *   static SIMD_LOOPS(void, halve, (int n, double *x), (n, x)) { ... }
 *
 * The target_clones attribute would do this, but only on glibc. `__extension__`
 * allows a void function to return a call. */
#define SIMD_LOOPS(type, name, parameters, arguments)                          \
  type name parameters;                                                        \
  SIMD_INLINE type name##_body parameters;                                     \
  SIMD_DISPATCH(type, name, parameters, arguments)                             \
  SIMD_INLINE type name##_body parameters

#ifdef MCMCLAB_CLONES
typedef enum { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512 } simd_level;

/* Set once, when the library loads. */
extern simd_level simd_chosen;

#define AVX2_FEATURES "avx2,fma,bmi,bmi2"
#define AVX512_FEATURES AVX2_FEATURES ",avx512f,avx512dq,avx512vl,avx512bw"
#define SIMD_COPY(features, type, copy, parameters, call)                      \
  __extension__ static __attribute__((features)) type copy parameters {        \
    return call;                                                               \
  }
#define SIMD_DISPATCH(type, name, parameters, arguments)                       \
  SIMD_COPY(target(AVX512_FEATURES), type, name##_avx512, parameters,          \
            name##_body arguments)                                             \
  SIMD_COPY(target(AVX2_FEATURES), type, name##_avx2, parameters,              \
            name##_body arguments)                                             \
  SIMD_COPY(noinline, type, name##_baseline, parameters,                       \
            name##_body arguments)                                             \
  __extension__ type name parameters {                                         \
    return simd_chosen == SIMD_AVX512 ? name##_avx512 arguments                \
           : simd_chosen == SIMD_AVX2 ? name##_avx2 arguments                  \
                                      : name##_baseline arguments;             \
  }
#else
#define SIMD_DISPATCH(type, name, parameters, arguments)                       \
  __extension__ type name parameters {                                         \
    return name##_body arguments;                                              \
  }
#endif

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
