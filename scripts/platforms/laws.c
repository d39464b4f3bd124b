/* Tests the laws without R, at the tolerances of tests/testthat/helper-laws.R.
 * The argument is the folder that holds laws.csv and moments.csv. */
#include <stdio.h>
#include <stdlib.h>

#include "numeric/lanes.h"
#include "priors/law.h"

static const law *const LAWS[] = {&law_truncnorm, &law_hnorm,    &law_hcauchy,
                                  &law_ht,        &law_invgauss, &law_gig,
                                  &law_pg};

/* Enough to fill the widest vectors twice, and leave some over. */
enum { COPIES = 19, DRAWS = 16 * BLOCK };

typedef struct {
  char line[512];
  const law *law;
  bool ordinary;
  double theta[LAW_MAX_PARAMETERS], value[5];
} row;

static int checks, failures;

static void expect(bool ok, const char *what, const row *r) {
  checks++;
  failures += !ok;
  if (!ok)
    printf("wrong %s: %s", what, r->line);
}

static bool read_row(FILE *file, row *r) {
  if (!fgets(r->line, sizeof r->line, file))
    return false;
  const size_t length = strcspn(r->line, ",");
  r->law = NULL;
  for (size_t k = 0; k < sizeof LAWS / sizeof LAWS[0]; k++)
    if (strlen(LAWS[k]->name) == length &&
        strncmp(LAWS[k]->name, r->line, length) == 0)
      r->law = LAWS[k];
  const char *field = r->line + length + 1;
  r->ordinary = *field == 'o';
  for (int k = 0; k < 9 && (field = strchr(field, ',')); k++)
    *(k < 4 ? r->theta + k : r->value + k - 4) = strtod(++field, NULL);
  return true;
}

static bool near(double got, double want, double floor, double tolerance) {
  return got == want || (isnan(got) && isnan(want)) ||
         (isfinite(want) &&
          fabs(got - want) <= tolerance * fmax(floor, fabs(want)));
}

/* A call that gives the row's parameters once, or once for each value. */
static law_call call_of(const row *r, bool varies, double (*room)[BLOCK]) {
  law_call call = law_shared(r->law, r->theta);
  for (int k = 0; varies && k < r->law->n_parameters; k++) {
    fill_lanes(BLOCK, r->theta[k], room[k]);
    call.value[k] = room[k];
    call.varies[k] = true;
  }
  return call;
}

static void check_values(const row *r, int n, bool varies) {
  double room[LAW_MAX_PARAMETERS][BLOCK], x[BLOCK], p[BLOCK];
  double density[BLOCK], slope[BLOCK], below[BLOCK], above[BLOCK];
  double quantile[BLOCK], back[BLOCK];
  const law_call call = call_of(r, varies, room);
  const double *want = r->value, tolerance = r->ordinary ? 1e-12 : 1e-9;
  const tail_scale smaller = {.lower = want[3] < want[4], .log = true};
  fill_lanes(BLOCK, want[0], x);
  fill_lanes(BLOCK, fmin(want[3], want[4]), p);
  law_log_density(&call, n, x, density, slope);
  law_cdf(&call, n, x, (tail_scale){.lower = true, .log = true}, below);
  law_cdf(&call, n, x, (tail_scale){.lower = false, .log = true}, above);
  law_quantile(&call, n, p, smaller, quantile);
  law_cdf(&call, n, quantile, smaller, back);
  for (int i = 0; i < n; i += COPIES - 1) {
    expect(near(density[i], want[1], 1, tolerance), "density", r);
    expect(near(slope[i], want[2], 1, tolerance), "slope", r);
    expect(near(below[i], want[3], 1, tolerance), "lower tail", r);
    expect(near(above[i], want[4], 1, tolerance), "upper tail", r);
    expect(near(quantile[i], want[0], 0, 1e-8) ||
               near(back[i], p[i], 1, tolerance),
           "quantile", r);
  }
}

/* The share of draws below the row's point. By Hoeffding's inequality, a right
 * sampler strays further than this with a chance of 1e-9. */
static void check_draws(const row *r, bool varies, rng *generator) {
  double room[LAW_MAX_PARAMETERS][BLOCK], x[BLOCK], below = 0;
  law_call call = call_of(r, varies, room);
  void *state = malloc(r->law->state_size + 1);
  law_prepare(&call, LAW_DRAW, DRAWS, state);
  for (int done = 0; done < DRAWS; done += BLOCK) {
    law_draw(&call, BLOCK, generator, x);
    for (int i = 0; i < BLOCK; i++)
      below += isnan(x[i]) ? x[i] : (double)(x[i] <= r->value[0]);
  }
  free(state);
  expect(fabs(below / DRAWS - exp(r->value[3])) < sqrt(log(2e9) / (2 * DRAWS)),
         "draws", r);
}

static void check_point(const row *r, rng *generator) {
  check_values(r, 1, false);
  for (int varies = 0; varies < 2; varies++) {
    check_values(r, COPIES, varies);
    check_draws(r, varies, generator);
  }
}

static void check_moments(const row *r, rng *generator) {
  (void)generator;
  double got[4];
  law_moments(r->law, r->theta, got);
  for (int k = 0; k < 4; k++)
    expect(near(got[k], r->value[k], k >= 2, r->ordinary ? 1e-10 : 1e-7),
           "moment", r);
}

static void check_file(const char *folder, const char *name,
                       void (*check)(const row *, rng *)) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "r");
  if (!file) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  rng generator;
  rng_seed(&generator, 1, 0);
  row r;
  while (read_row(file, &r))
    if (r.law)
      check(&r, &generator);
  fclose(file);
}

int main(int count, char **arguments) {
  const char *folder = count > 1 ? arguments[1] : ".";
  rng_build_tables();
  check_file(folder, "laws.csv", check_point);
  check_file(folder, "moments.csv", check_moments);
  printf("  laws: %d of %d checks failed\n", failures, checks);
  return failures > 0 || checks == 0;
}
