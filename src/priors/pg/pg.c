/* The Polya-Gamma law: its place in the table of laws, and the choice of a
 * sampler. pg.h has the definition. The law depends on z only through |z|. */
#include "priors/pg/pg.h"

#include "priors/pg/cumulants.h"

/* Draws are approximate only where h > EXACT_H and h e^-|z| > EXACT_LOAD. There
 * the series behind the exact sampler is long and cancels. */
#define EXACT_H 64
#define EXACT_LOAD 4

SIMD_INLINE bool is_large(double h, double z) {
  return (h > EXACT_H ? h : 0) * pg_decay(z, h) > EXACT_LOAD;
}

static SIMD_LOOPS(void, support,
                  (int n, const law_parameters *par, double *lower,
                   double *upper),
                  (n, par, lower, upper)) {
  const double *h = par->value[0], *z = par->value[1];
  FOR_LANES (i, n) {
    const double size = fabs(z[i]);
    const double start = h[i] < INFINITY ? 0 : NAN;
    lower[i] = h[i] >= 0 ? (size >= 0 ? start : NAN) : NAN;
    upper[i] = h[i] > 0 ? (size < INFINITY ? INFINITY : 0) : 0;
  }
}

SIMD_INLINE void magnitudes(int n, const law_parameters *par, double *z) {
  const double *signed_z = par->value[1];
  FOR_LANES (i, n) {
    z[i] = fabs(signed_z[i]);
  }
}

static void moments(const double *theta, double *out) {
  const double h = theta[0], z = fabs(theta[1]), scale = fmax(z, 1);
  const cumulants k = pg_scaled_cumulants(z);
  const double root = sqrt(h) * sqrt(scale);
  out[0] = h / scale * k.first;
  out[1] = h / scale / scale / scale * k.second;
  out[2] = k.third / (k.second * sqrt(k.second)) / root;
  out[3] = k.fourth / (k.second * k.second) / root / root;
}

static tail_point tail_at(const void *context, double x) {
  const double *theta = context;
  return pg_at(x, theta[0], fabs(theta[1])).value;
}

/* `theta` must outlive the result. */
static invertible_law invertible(const double *theta) {
  const double h = theta[0], z = fabs(theta[1]), scale = fmax(z, 1);
  const cumulants k = pg_scaled_cumulants(z);
  /* Near the mean for a large h, and Levy's median for a small one. */
  const double median = h / (scale / k.first + 1.8 / h);
  const double spread = sqrt(k.second) / (k.first * sqrt(h) * sqrt(scale));
  return (invertible_law){tail_at, theta, median, spread};
}

typedef union {
  pg_curve draws;
  pg_table densities;
  tail_table tails;
  quantile_table quantiles;
} pg_state;

static bool prepare(const double *theta, law_operation operation, double count,
                    void *memory) {
  if (count <= QUANTILE_TABLE_COST)
    return false;
  pg_state *state = memory;
  const invertible_law which = invertible(theta);
  if (operation == LAW_DRAW)
    return count > PG_CURVE_COST && is_large(theta[0], fabs(theta[1])) &&
           pg_curve_build(&which, &state->draws);
  /* Where the series serves nearly every point, a table saves less. */
  const bool light = theta[0] * exp(-fmax(fabs(theta[1]), 2)) < 1;
  if (operation == LAW_QUANTILE)
    quantile_table_build(&which, &state->quantiles);
  else if (operation == LAW_CDF && count > TAIL_TABLE_COST * (light ? 10 : 1))
    tail_table_build(&which, &state->tails);
  else if (operation == LAW_DENSITY && !light)
    pg_table_build(theta, which.centre, which.spread, &state->densities);
  else
    return false;
  return true;
}

static void log_density(int n, const double *x, const law_parameters *par,
                        double *out, double *slope) {
  const double *h = par->value[0];
  double z[BLOCK];
  assume_lanes(n);
  magnitudes(n, par, z);
  if (par->state)
    pg_table_log_densities(par->state, n, x, h[0], z[0], out, slope);
  else
    pg_log_densities(n, x, h, z, out, slope);
}

static void cdf(int n, const double *x, const law_parameters *par,
                tail_scale scale, double *out) {
  const double *h = par->value[0];
  double z[BLOCK];
  assume_lanes(n);
  magnitudes(n, par, z);
  if (par->state) {
    const double theta[2] = {h[0], z[0]};
    const invertible_law which = invertible(theta);
    tabulated_tails(&which, par->state, n, x, scale, out);
  } else {
    pg_tails(n, x, h, z, scale, out);
  }
}

static void quantile(int n, const double *p, const law_parameters *par,
                     tail_scale scale, double *out) {
  const int run = par->shared ? n : 1;
  for (int i = 0; i < n; i += run) {
    const double theta[2] = {par->value[0][i], par->value[1][i]};
    const invertible_law which = invertible(theta);
    invert_tails(&which, par->state, run, p + i, scale, out + i);
  }
}

static void laplace(int n, const double *t, const law_parameters *par,
                    double *out) {
  double z[BLOCK];
  assume_lanes(n);
  magnitudes(n, par, z);
  pg_laplace(n, t, par->value[0], z, par->shared, out);
}

typedef enum { UNIT, TANGENT, LARGE } sampler;

static void draw_with(sampler method, int n, rng *generator, const double *h,
                      const double *z, bool shared, double *out) {
  if (method == UNIT)
    pg_draw_unit(n, generator, z, out);
  else if (method == TANGENT)
    pg_draw_tangent(n, generator, h, z, shared, out);
  else
    pg_draw_large(n, generator, h, z, shared, out);
}

/* Draws for the values of a block whose flag is positive. */
SIMD_INLINE void draw_flagged(sampler method, int n, const double *flag,
                              rng *generator, const double *h, const double *z,
                              double *out) {
  double some_h[BLOCK], some_z[BLOCK], draws[BLOCK];
  int lanes[BLOCK];
  const int count = flagged_lanes(n, flag, lanes);
  if (count == n) {
    draw_with(method, n, generator, h, z, false, out);
  } else if (count > 0) {
    gather_lanes(count, lanes, h, some_h);
    gather_lanes(count, lanes, z, some_z);
    draw_with(method, count, generator, some_h, some_z, false, draws);
    scatter_lanes(count, lanes, draws, out);
  }
}

SIMD_INLINE void draw_mixed(int n, rng *generator, const double *h,
                            const double *z, double *out) {
  double large[BLOCK], exact[BLOCK];
  double count = 0;
  FOR_LANES_REDUCE(i, n, + : count) {
    large[i] = is_large(h[i], z[i]) ? 1 : 0;
    count += large[i];
    exact[i] = 1 - large[i];
  }
  /* Overwriting a few draws costs less than packing the many. */
  if (4 * count > 3 * n)
    pg_draw_large(n, generator, h, z, false, out);
  else
    draw_flagged(LARGE, n, large, generator, h, z, out);
  draw_flagged(TANGENT, n, exact, generator, h, z, out);
}

static SIMD_LOOPS(void, draw,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  if (par->state) {
    pg_draw_curve(n, generator, par->state, out);
    return;
  }
  const double *h = par->value[0];
  double z[BLOCK];
  assume_lanes(n);
  WITH_LANES(magnitudes, n, par, z);
  if (par->shared || n == 1) {
    const bool large = h[0] > EXACT_H && is_large(h[0], z[0]);
    const sampler method = large ? LARGE : h[0] == 1 ? UNIT : TANGENT;
    draw_with(method, n, generator, h, z, true, out);
    return;
  }
  int64_t not_unit = 0, big = 0;
  FOR_LANES_REDUCE(i, n, + : not_unit, big) {
    not_unit += h[i] != 1;
    big += h[i] > EXACT_H;
  }
  if (big > 0)
    draw_mixed(n, generator, h, z, out);
  else
    draw_with(not_unit > 0 ? TANGENT : UNIT, n, generator, h, z, false, out);
}

const law law_pg = {.name = "pg",
                    .n_parameters = 2,
                    .parameter_names = {"h", "z"},
                    .support = support,
                    .state_size = sizeof(pg_state),
                    .prepare = prepare,
                    .log_density = log_density,
                    .cdf = cdf,
                    .quantile = quantile,
                    .draw = draw,
                    .laplace = laplace,
                    .moments = moments};
