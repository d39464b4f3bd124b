/* Times each law's loops without R, for bench/platforms.R. Each line of
 * output names a job, and gives its least nanoseconds a value over many short
 * laps, which a busy machine barely moves. */
#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

#include "linalg/product.h"
#include "numeric/matrix.h"
#include "priors/law.h"

enum { POOL = 32 * BLOCK };
static const double SECONDS_A_JOB = 0.01;

/* Each parameter is uniform between two ends. */
typedef struct {
  const char *name;
  const law *law;
  double ends[LAW_MAX_PARAMETERS][2];
} regime;

static const regime REGIMES[] = {
    {"truncnorm",
     &law_truncnorm,
     {{0, 0}, {INFINITY, INFINITY}, {-1, 3}, {1, 1}}},
    {"truncnorm far", &law_truncnorm, {{4, 30}, {31, 40}, {0, 0}, {1, 1}}},
    {"hnorm", &law_hnorm, {{0.1, 10}}},
    {"hcauchy", &law_hcauchy, {{0.1, 10}}},
    {"ht", &law_ht, {{1, 30}, {0.1, 10}}},
    {"invgauss", &law_invgauss, {{0.1, 10}, {0.1, 10}}},
    {"inv_gamma", &law_inv_gamma, {{0.5, 10}, {0.1, 10}}},
    {"gig", &law_gig, {{-3, 4}, {0.1, 4}, {0.1, 10}}},
    {"pg h = 1", &law_pg, {{1, 1}, {-4, 5}}},
    {"pg", &law_pg, {{0.5, 30}, {-4, 5}}},
    {"pg large h", &law_pg, {{100, 1000}, {-4, 5}}}};

static double theta[LAW_MAX_PARAMETERS][POOL], x[POOL], p[POOL], out[POOL];
static rng generator;

static double now(void) {
#ifdef _WIN32
  LARGE_INTEGER ticks, rate;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&rate);
  return (double)ticks.QuadPart / (double)rate.QuadPart;
#else
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
#endif
}

/* The first `count` values of the pool, in blocks of `n`. */
static void run(law_call call, law_operation operation, int count, int n,
                double *to) {
  const tail_scale scale = {.lower = true};
  for (int at = 0; at < count; at += n) {
    for (int k = 0; k < call.law->n_parameters; k++)
      call.value[k] = theta[k] + (call.varies[k] ? at : 0);
    if (operation == LAW_DENSITY)
      law_density(&call, n, x + at, to + at);
    else if (operation == LAW_CDF)
      law_cdf(&call, n, x + at, scale, to + at);
    else if (operation == LAW_QUANTILE)
      law_quantile(&call, n, p + at, scale, to + at);
    else
      law_draw(&call, n, &generator, to + at);
  }
}

static double least_time(law_call call, law_operation operation, int n) {
  double start = now(), least = INFINITY;
  run(call, operation, BLOCK, n, out);
  const int count = now() - start > 5e-5 ? BLOCK : POOL;
  for (const double end = now() + SECONDS_A_JOB; start < end;) {
    start = now();
    run(call, operation, count, n, out);
    least = fmin(least, (now() - start) / count);
  }
  return least;
}

static void time_regime(const regime *r, const char *mode, bool varies, int n) {
  law_call call = {.law = r->law};
  for (int k = 0; k < r->law->n_parameters; k++) {
    const double from = r->ends[k][0], to = r->ends[k][1];
    for (int i = 0; i < POOL; i++)
      theta[k][i] =
          from == to ? from
                     : from + (to - from) * (i ? rng_uniform(&generator) : 0.6);
    call.value[k] = theta[k];
    call.varies[k] = varies;
  }
  run(call, LAW_DRAW, POOL, BLOCK, x);
  void *state = malloc(r->law->state_size + 1);
  for (law_operation operation = 0; operation <= LAW_DRAW; operation++) {
    law_prepare(&call, operation, 1e5, state);
    /* These would time the stand-in for R's pbeta(). */
    if (call.state || !r->law->main_thread_only[operation])
      printf("%s,%c,%s,%.4g\n", r->name, "dpqr"[operation], mode,
             1e9 * least_time(call, operation, n));
  }
  free(state);
}

static void *lend_memory(runner *self, size_t bytes) {
  static double room[1 << 16];
  (void)self;
  return bytes <= sizeof room ? room : NULL;
}

/* X'WX, for each entry of X. */
static void time_gram(int columns) {
  static double gram[POOL];
  const int rows = POOL / columns;
  const weighted_design design = {rows, columns, p, p, p, false};
  double start = now(), least = INFINITY;
  for (const double end = start + SECONDS_A_JOB; start < end;) {
    start = now();
    weighted_gram(&design, gram, out, &(runner){lend_memory, NULL});
    least = fmin(least, (now() - start) / (rows * columns));
  }
  printf("gram,%d columns,fixed,%.4g\n", columns, 1e9 * least);
}

/* A dense linear map of a block of points, for each coordinate. */
static void time_linear_map(int order) {
  const square_matrix map = {.entries = p, .order = order};
  const int n = 72;
  double start = now(), least = INFINITY;
  for (const double end = start + SECONDS_A_JOB; start < end;) {
    start = now();
    matrix_times_block(map, n, p, out);
    least = fmin(least, (now() - start) / (n * order));
  }
  printf("linear map,%d columns,fixed,%.4g\n", order, 1e9 * least);
}

int main(void) {
  rng_build_tables();
  rng_seed(&generator, 1, 0);
  for (int i = 0; i < POOL; i++)
    p[i] = rng_uniform(&generator);
  for (size_t k = 0; k < sizeof REGIMES / sizeof *REGIMES; k++) {
    time_regime(REGIMES + k, "fixed", false, BLOCK);
    time_regime(REGIMES + k, "varying", true, BLOCK);
    time_regime(REGIMES + k, "single", true, 1);
  }
  time_gram(10);
  time_gram(80);
  time_linear_map(40);
  return 0;
}
