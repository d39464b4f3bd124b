/* Numerics are plain loops over the lanes of a block. The features that
 * configure finds turn the same loops into vector code; none is required. */
#ifndef MCMCLAB_SIMD_H
#define MCMCLAB_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "numeric/elementary.h"

/* The most values that a loop takes at once: a few such arrays fit in L1. */
enum { BLOCK = 256 };

/* Compilers align local arrays for their vectors, except gcc on Windows. That
 * matters only to a loop that fills many arrays at once. */
#define VECTOR_ALIGNED __attribute__((aligned(64)))

#define PRAGMA(text) _Pragma(#text)

/* A loop whose iterations are independent. Its body should choose with ?:
 * between values already computed, and must call nothing but SIMD_INLINE
 * functions, sqrt(), fabs(), copysign() and those of elementary.h. Clang warns
 * if it leaves such a loop scalar. FOR_LANES_REDUCE takes an OpenMP reduction
 * too, such as `+ : total`. */
#if defined(_OPENMP) || defined(MCMCLAB_SIMD_PRAGMAS)
#define FOR_LANES(i, n) PRAGMA(omp simd) for (int i = 0; i < (n); i++)
#define FOR_LANES_REDUCE(i, n, ...)                                            \
  PRAGMA(omp simd reduction(__VA_ARGS__)) for (int i = 0; i < (n); i++)
#else
#define FOR_LANES(i, n) for (int i = 0; i < (n); i++)
#define FOR_LANES_REDUCE(i, n, ...) for (int i = 0; i < (n); i++)
#endif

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

#if defined(MCMCLAB_CLONES) && defined(__x86_64__)
#define SIMD_CHOICE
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

/* Windows keeps the stack aligned to 16 bytes, yet gcc spills wider vectors as
 * if it were aligned for them (gcc bug 54412). So the assembler is told to make
 * every aligned move an unaligned one, which is as fast. */
#if defined(_WIN32) && !defined(__clang__)
#define RENAME_MOVE(from, to)                                                  \
  ".macro " #from " operands:vararg\n" #to " \\operands\n.endm\n"
__asm__(RENAME_MOVE(vmovapd, vmovupd) RENAME_MOVE(vmovaps, vmovups)
            RENAME_MOVE(vmovdqa, vmovdqu) RENAME_MOVE(vmovdqa32, vmovdqu32)
                RENAME_MOVE(vmovdqa64, vmovdqu64));
#endif
#else
#define SIMD_DISPATCH(type, name, parameters, arguments)                       \
  __extension__ type name parameters {                                         \
    return name##_body arguments;                                              \
  }
#endif

/* For the few loops that size a tile to the registers: whether a vector holds
 * eight doubles. */
SIMD_INLINE bool has_wide_vectors(void) {
#ifdef SIMD_CHOICE
  return simd_chosen == SIMD_AVX512;
#else
  return false;
#endif
}

/* Calls an inline `body(n, ...)` so that a block of one gets its own copy of
 * the code, with the lane loops compiled away. */
#define WITH_LANES(body, n, ...)                                               \
  ((n) == 1 ? body(1, __VA_ARGS__) : body(n, __VA_ARGS__))

#endif
