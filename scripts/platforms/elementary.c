/* Tests elementary.h and angles.h against libm's long doubles, in a lane loop
 * and one value at a time. */
#include <stdio.h>

#include "numeric/angles.h"
#include "numeric/rng.h"

enum { ROUNDS = 400, MOST_ULPS = 4 };

/* MinGW's long doubles are no reference near the zeros of sin and cos. */
#ifdef _WIN32
#define LARGEST_ANGLE 1.5
#else
#define LARGEST_ANGLE 1e8
#endif

static const double EDGES[] = {0,
                               0x1p-1074,
                               0x1p-1050,
                               DBL_MIN,
                               0x1p-54,
                               0x1p-53,
                               0.5,
                               1,
                               1 - 0x1p-53,
                               2,
                               1 + 0x1p-52,
                               40,
                               708.4,
                               709.7,
                               709.782712893384,
                               709.7827128933841,
                               710,
                               745.13,
                               745.14,
                               746,
                               1500,
                               1e10,
                               0x1p1023,
                               DBL_MAX,
                               INFINITY,
                               NAN};
enum { EDGE_COUNT = sizeof EDGES / sizeof *EDGES };

typedef struct {
  const char *name;
  void (*block)(int n, const double *x, double *out);
  double (*one)(double x);
  long double (*exact)(long double x);
  double reach; /* Arguments beyond this size are outside the domain. */
} function;

#define TESTED(name, ours, libm, reach)                                        \
  static SIMD_LOOPS(void, block_##name,                                        \
                    (int n, const double *in, double *out), (n, in, out)) {    \
    FOR_LANES (i, n) {                                                         \
      const double x = in[i];                                                  \
      out[i] = ours;                                                           \
    }                                                                          \
  }                                                                            \
  static double one_##name(double x) {                                         \
    return ours;                                                               \
  }                                                                            \
  static long double exact_##name(long double x) {                             \
    return libm;                                                               \
  }                                                                            \
  static const function tested_##name = {#name, block_##name, one_##name,      \
                                         exact_##name, reach}

TESTED(exp, exp(x), expl(x), INFINITY);
TESTED(expm1, expm1(x), expm1l(x), INFINITY);
TESTED(log, log(x), logl(x), INFINITY);
TESTED(log1p, log1p(x), log1pl(x), INFINITY);
TESTED(tanh, tanh(x), tanhl(x), INFINITY);
TESTED(cos, turn(x).re, cosl(x), LARGEST_ANGLE);
TESTED(sin, turn(x).im, sinl(x), LARGEST_ANGLE);
TESTED(right, angle_of((pair){0.7, x}), atan2l(x, (double)0.7), 1e307);
TESTED(left, angle_of((pair){-0.7, x}), atan2l(x, (double)-0.7), 1e307);

/* Infinities and NaN must match exactly. */
static double ulps(double got, long double exact) {
  const double want = (double)exact;
  if (!isfinite(want) || !isfinite(got))
    return got == want || (isnan(got) && isnan(want)) ? 0 : INFINITY;
  const double size = fabs(want);
  return (double)(fabsl(got - exact) /
                  fmax(size - nextafter(size, 0), 0x1p-1074));
}

/* The edges, then in turn: any bits, subnormals, and ranges about 0 and +-1. */
static void fill_arguments(int round, rng *generator, double *x) {
  static const double widths[] = {1e-9, 0.01, 0.5, 2, 20, 750, 1e8};
  for (int i = 0; i < BLOCK; i++) {
    const uint64_t word = rng_word(generator);
    const double size =
        round == 0       ? EDGES[i / 2 % EDGE_COUNT]
        : round % 9 == 7 ? bits_to_double(word)
        : round % 9 == 8
            ? bits_to_double(word >> (12 + word % 52))
            : i / 2 % 2 + widths[round % 9] * (2 * word_to_uniform(word) - 1);
    x[i] = i % 2 ? -size : size;
  }
}

static double worst_error(const function *f) {
  rng generator;
  rng_seed(&generator, 1, 0);
  double worst = 0, x[BLOCK], out[BLOCK];
  for (int round = 0; round < ROUNDS; round++) {
    fill_arguments(round, &generator, x);
    f->block(BLOCK, x, out);
    for (int i = 0; i < BLOCK; i++) {
      if (fabs(x[i]) > f->reach)
        continue;
      const long double exact = f->exact(x[i]);
      const double error = fmax(ulps(out[i], exact), ulps(f->one(x[i]), exact));
      if (error > MOST_ULPS && error > worst)
        printf("%s(%a) gave %a, for %a\n", f->name, x[i], out[i],
               (double)exact);
      worst = fmax(worst, error);
    }
  }
  return worst;
}

int main(void) {
  const function *all[] = {&tested_exp,   &tested_expm1, &tested_log,
                           &tested_log1p, &tested_tanh,  &tested_cos,
                           &tested_sin,   &tested_right, &tested_left};
  bool failed = false;
  printf("  ulps:");
  for (size_t k = 0; k < sizeof all / sizeof all[0]; k++) {
    const double worst = worst_error(all[k]);
    printf(" %s %.1f", all[k]->name, worst);
    failed |= worst > MOST_ULPS;
  }
  printf("\n");
  return failed;
}
