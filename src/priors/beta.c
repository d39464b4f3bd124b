/* The beta law: the first part of a Dirichlet of two. Tails and quantiles work
 * on the odds x / (1 - x), which keep their digits at both ends. */
#include <Rmath.h>

#include "numeric/lanes.h"
#include "priors/dirichlet.h"
#include "priors/inversion.h"

typedef struct {
  double alpha[2], log_normaliser;
} beta_law;

typedef struct {
  beta_law law;
  bool has_table;
  quantile_table quantiles;
} beta_state;

static void support(int n, const law_parameters *par, double *lower,
                    double *upper) {
  const double *a = par->value[0], *b = par->value[1];
  FOR_LANES (i, n) {
    lower[i] = ((a[i] > 0) & (b[i] > 0) & (a[i] + b[i] < INFINITY)) ? 0 : NAN;
    upper[i] = 1;
  }
}

static beta_law law_of(double a, double b) {
  return (beta_law){{a, b}, dirichlet_log_normaliser(2, (double[]){a, b})};
}

static beta_law law_at(const law_parameters *par, int i) {
  const beta_state *state = par->state;
  return state ? state->law : law_of(par->value[0][i], par->value[1][i]);
}

static void stack_shapes(int n, const law_parameters *par, double *alpha) {
  memcpy(alpha, par->value[0], sizeof *alpha * n);
  memcpy(alpha + n, par->value[1], sizeof *alpha * n);
}

static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  const double *a = par->value[0], *b = par->value[1];
  double parts[2 * BLOCK], alpha[2 * BLOCK];
  assume_lanes(n);
  FOR_LANES (i, n) {
    parts[i] = x[i];
    parts[n + i] = 1 - x[i];
  }
  if (par->shared) {
    const beta_law shared = law_at(par, 0);
    dirichlet_log_density(n, 2, parts, shared.alpha, shared.log_normaliser, out,
                          NULL);
  } else {
    stack_shapes(n, par, alpha);
    dirichlet_log_density_each(n, 2, parts, alpha, out);
  }
  if (slope)
    FOR_LANES (i, n) {
      const double rise = (a[i] - 1) / x[i], fall = (b[i] - 1) / (1 - x[i]);
      slope[i] = (a[i] == 1 ? 0 : rise) - (b[i] == 1 ? 0 : fall);
    }
}

/* The lower tail times a / (x (1 - x) density), by the continued fraction of
 * DLMF 8.17.22. It is short where the tail is too small for a double. */
static double far_fraction(double x, double a, double b) {
  double value = 1;
  for (int m = 40; m >= 0; m--) {
    const double base = a + 2 * m;
    const double even = (m + 1) / (base + 1) * ((b - m - 1) / (base + 2)) * x;
    const double odd = -(a + m) / base * ((a + b + m) / (base + 1)) * x;
    value = 1 + odd / (1 + even / value);
  }
  return 1 / value;
}

/* At the point (x, y) of the simplex, with the density of the odds x / y. */
static tail_point inner_tail(const beta_law *law, double x, double y) {
  const double a = law->alpha[0], b = law->alpha[1];
  double log_density;
  dirichlet_log_density(1, 2, (double[]){x, y}, law->alpha, law->log_normaliser,
                        &log_density, NULL);
  for (bool lower = x * b < y * a, last = false;; lower = !lower, last = true) {
    const double tail =
        x < y ? pbeta(x, a, b, lower, false) : pbeta(y, b, a, !lower, false);
    if (tail > 0.9 && !last)
      continue;
    const double own = lower ? a : b;
    const double log_tail =
        tail > 1e-250
            ? log(tail)
            : log_density + log(x) + log(y) - log(own) +
                  log(far_fraction(lower ? x : y, own, lower ? b : a));
    return (tail_point){log_tail < 0      ? log_tail
                        : isnan(log_tail) ? -INFINITY
                                          : 0,
                        lower, log_density + 2 * log(y)};
  }
}

/* Nearer an end than this, R's function can warn, and the tail is a pure power
 * for any shape up to 1e180. */
#define POWER_START 1e-200

static tail_point tail_at(const beta_law *law, double x, double y) {
  if (fmin(x, y) >= POWER_START)
    return inner_tail(law, x, y);
  const bool lower = x < y;
  const tail_point start =
      inner_tail(law, lower ? POWER_START : 1, lower ? 1 : POWER_START);
  const double shape = law->alpha[!lower], gap = log(fmin(x, y) / POWER_START);
  const double log_tail =
      start.lower == lower ? start.log_tail : log_complement(start.log_tail);
  const double log_near = log_tail + shape * gap;
  const bool small = log_near < -0.1;
  return (tail_point){small ? log_near : log_complement(log_near),
                      small == lower,
                      start.log_density + (shape + (lower ? -1 : 1)) * gap};
}

static tail_point tail_at_odds(const void *context, double odds) {
  return tail_at(context, odds / (1 + odds), 1 / (1 + odds));
}

static invertible_law odds_of(const beta_law *law) {
  const double a = law->alpha[0], b = law->alpha[1];
  return (invertible_law){tail_at_odds, law, fmin(fmax(a / b, 1e-300), 1e300),
                          sqrt(1 / a + 1 / b)};
}

static void cdf(int n, const double *x, const law_parameters *par,
                tail_scale scale, double *out) {
  double one[BLOCK], log_tail[BLOCK], side[BLOCK];
  assume_lanes(n);
  for (int i = 0; i < n; i++) {
    const beta_law law = law_at(par, i);
    const tail_point point = tail_at(&law, x[i], 1 - x[i]);
    one[i] = 1;
    log_tail[i] = point.log_tail;
    side[i] = point.lower ? -1 : 1;
  }
  write_tails(n, one, log_tail, side, scale, out);
}

static void quantile(int n, const double *p, const law_parameters *par,
                     tail_scale scale, double *out) {
  const beta_state *state = par->state;
  const quantile_table *table =
      state && state->has_table ? &state->quantiles : NULL;
  const int step = par->shared ? n : 1;
  for (int i = 0; i < n; i += step) {
    const beta_law law = law_at(par, i);
    const invertible_law odds = odds_of(&law);
    invert_tails(&odds, table, step, p + i, scale, out + i);
  }
  FOR_LANES (i, n) {
    out[i] = out[i] < 1e300 ? out[i] / (1 + out[i]) : 1;
  }
}

static void draw(int n, rng *generator, const law_parameters *par,
                 double *out) {
  double parts[2 * BLOCK], alpha[2 * BLOCK];
  stack_shapes(par->shared ? 1 : n, par, alpha);
  dirichlet_draw(n, 2, generator, alpha, par->shared, false, parts);
  memcpy(out, parts, sizeof *out * n);
}

static bool prepare(const double *theta, law_operation operation, double count,
                    void *memory) {
  beta_state *state = memory;
  state->law = law_of(theta[0], theta[1]);
  state->has_table = operation == LAW_QUANTILE && count > QUANTILE_TABLE_COST;
  if (state->has_table) {
    const invertible_law odds = odds_of(&state->law);
    quantile_table_build(&odds, &state->quantiles);
  }
  return true;
}

static void moments(const double *theta, double *out) {
  const double total = theta[0] + theta[1];
  const double p = theta[0] / total, q = theta[1] / total;
  const double lean = (q - p) / (sqrt(p) * sqrt(q));
  out[0] = p;
  out[1] = p * q / (total + 1);
  out[2] = 2 * lean * sqrt(total + 1) / (total + 2);
  out[3] = 6 * (lean * lean * ((total + 1) / (total + 2)) - 1) / (total + 3);
}

const law law_beta = {
    .name = "beta",
    .n_parameters = 2,
    .parameter_names = {"a", "b"},
    .support = support,
    .state_size = sizeof(beta_state),
    .prepare = prepare,
    .log_density = log_density,
    .cdf = cdf,
    .quantile = quantile,
    .draw = draw,
    .moments = moments,
    .main_thread_only = {[LAW_CDF] = true, [LAW_QUANTILE] = true}};
