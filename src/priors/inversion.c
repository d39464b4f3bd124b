/* Both the search and the table relate log x to the log odds of P(X <= x),
 * which treats the tails alike and keeps every digit of a small one. */
#include "priors/inversion.h"

#include <float.h>
#include <math.h>

#include "numeric/tails.h"

#define SMALLEST 0x1p-1074

/* Striding and bisection alone find any double in about 100 steps. */
#define NEWTON_STEPS 40
#define MAX_STEPS 150

/* The slope is a difference of logs, which is noise for log odds beyond this.
 */
#define RELIABLE_ODDS 1e13

static double log_odds(double p, tail_scale scale) {
  const double odds = scale.log ? p - log_complement(p) : log(p / (1 - p));
  return scale.lower ? odds : -odds;
}

/* The log odds at x, with their derivative in log x. */
typedef struct {
  double x, odds, slope;
} probe;

static probe probe_at(const invertible_law *which, double x) {
  const tail_point point = which->evaluate(which->context, x);
  const double log_tail = point.log_tail < 0 ? point.log_tail : -0.0;
  const double log_rest = log_complement(log_tail);
  const double odds = log_tail - log_rest;
  return (probe){
      x, point.lower ? odds : -odds,
      scalar_exp(point.log_density - log_tail - log_rest + scalar_log(x))};
}

/* Newton's step in log x for asinh(odds / 4), which is nearly straight both in
 * the body and in tails that fall exponentially in x or 1/x. */
static double newton_step(probe at, double target) {
  const double gap = target - at.odds;
  if (fabs(gap) < 1e-4 * (4 + fabs(target)))
    return gap / at.slope;
  return (asinh(target / 4) - asinh(at.odds / 4)) * hypot(4, at.odds) /
         at.slope;
}

/* The same without a slope, from the last two probes. */
static double secant_step(probe before, probe at, double target) {
  return scalar_log(target / at.odds) * scalar_log(at.x / before.x) /
         scalar_log(at.odds / before.odds);
}

static double within_doubles(double x) {
  return fmin(fmax(x, SMALLEST), DBL_MAX);
}

/* x e^step, though e^step alone may overflow. */
static double moved(double x, double step) {
  const double half = scalar_exp(step / 2);
  return fabs(step) < 1 ? x + x * expm1(step) : x * half * half;
}

/* Halves a bracket, or strides towards an end that is still open. */
static double fallback(double low, double high, double *stride) {
  if (low > 0 && high < INFINITY)
    return high < 2 * low ? low + (high - low) / 2 : sqrt(low) * sqrt(high);
  const double end = low > 0 ? low : high;
  double next = end;
  while (next == end) { /* Subnormals are far apart. */
    *stride *= 4;
    next = moved(end, low > 0 ? *stride : -*stride);
  }
  return within_doubles(next);
}

/* Newton's method inside a bracket. `last` receives the final probe. */
static double solve(const invertible_law *which, double target, double start,
                    probe *last) {
  double low = 0, high = INFINITY, x = within_doubles(start);
  double stride = fmin(fmax(which->spread, DBL_EPSILON), 1);
  double previous = INFINITY, before_previous = INFINITY;
  probe before = {NAN, NAN, NAN};
  for (int count = 0; count < MAX_STEPS; count++) {
    const probe at = *last = probe_at(which, x);
    const double miss = fabs(at.odds - target) / (1 + fabs(target));
    if (miss < DBL_EPSILON)
      return x;
    *(at.odds < target ? &low : &high) = x;
    if (low == DBL_MAX || high == SMALLEST)
      return low > 0 ? INFINITY : 0;

    const double step = fabs(at.odds) < RELIABLE_ODDS
                            ? newton_step(at, target)
                            : secant_step(before, at, target);
    double next = moved(x, step);
    /* The error left is about the square of these. */
    if (miss < 2e-8 && fabs(step) < 2e-8 && fabs(target) < 1e6)
      return next;
    /* A step too small to move x proves nothing if the law is narrower still.
     */
    const bool stuck = next == x && step != 0;
    next = within_doubles(stuck ? nextafter(x, x == low ? high : low) : next);
    const bool converging =
        count < NEWTON_STEPS && (stuck || fabs(step) < before_previous / 2);
    if (!(converging && low < next && next < high))
      next = fallback(low, high, &stride);
    if (!(low < next && next < high))
      return x; /* The bracket's ends are neighbours. */
    before_previous = previous;
    previous = fabs(scalar_log(next / x));
    before = at;
    x = next;
  }
  return x;
}

static double solve_cold(const invertible_law *which, double target,
                         probe *last) {
  /* Near the normal quantile in the body, and cautious in the tails. */
  const double shift = fmin(which->spread, 1) * 2 * asinh(target * 0.3);
  return solve(which, target, moved(within_doubles(which->centre), shift),
               last);
}

double invert_tail(const invertible_law *which, double p, tail_scale scale) {
  probe last;
  return solve_cold(which, log_odds(p, scale), &last);
}

/* Piece k covers positions k to k + 1. Pieces widen towards the tails, where
 * the quantile is smoother, and the bend at zero falls between two of them. */
SIMD_INLINE double position_of(double odds) {
  return 0.5 * TABLE_PIECES + copysign(4 * sqrt(fabs(odds) + 4) - 8, odds);
}

static double odds_at(double position) {
  const double offset = position - 0.5 * TABLE_PIECES;
  return offset * (1 + fabs(offset) / 16);
}

/* Returns the anchor, or NaN if the fit is not accurate. */
static double fit_quantiles(const double *x, double *power) {
  const double anchor = x[CHEBYSHEV_NODES / 2];
  double value[CHEBYSHEV_NODES];
  for (int i = 0; i < CHEBYSHEV_NODES; i++)
    value[i] = isnormal(x[i]) && isnormal(anchor) ? log(x[i] / anchor) : 0;
  const double error = chebyshev_fit(value, power);
  const bool in_range = isnormal(x[0]) && isnormal(x[CHEBYSHEV_NODES - 1]);
  return in_range && error < 1e-12 * fabs(power[1]) + 4 * DBL_EPSILON ? anchor
                                                                      : NAN;
}

/* The quantile at a position, starting from the last probe of the one before.
 */
static double solve_next(const invertible_law *which, double position,
                         probe *last) {
  const double target = odds_at(position);
  const double start = moved(last->x, (target - last->odds) / last->slope);
  return isnormal(start) ? solve(which, target, start, last)
                         : solve_cold(which, target, last);
}

void quantile_table_build(const invertible_law *which, quantile_table *table) {
  probe last = {NAN, NAN, NAN};
  for (int piece = 0; piece < TABLE_PIECES; piece++) {
    double x[CHEBYSHEV_NODES];
    for (int i = 0; i < CHEBYSHEV_NODES; i++)
      x[i] = solve_next(which, piece + (1 + chebyshev_node(i)) / 2, &last);
    table->anchor[piece] = fit_quantiles(x, table->coefficient[piece]);
  }
}

/* Leaves NaN where the table has no answer. */
static SIMD_LOOPS(void, look_up_quantiles,
                  (const quantile_table *table, int n, const double *p,
                   tail_scale scale, double *out),
                  (table, n, p, scale, out)) {
  double position[BLOCK], anchor[BLOCK];
  const double side = scale.lower ? 1 : -1;
  if (scale.log) {
    FOR_LANES (i, n) {
      position[i] = position_of(side * (p[i] - log(-expm1(p[i]))));
    }
  } else {
    FOR_LANES (i, n) {
      position[i] = position_of(side * log(p[i] / (1 - p[i])));
    }
  }
  for (int i = 0; i < n; i++) {
    const bool covered = position[i] >= 0 && position[i] < TABLE_PIECES;
    const int piece = covered ? (int)position[i] : 0;
    const double t = covered ? 2 * (position[i] - piece) - 1 : 0;
    anchor[i] = covered ? table->anchor[piece] : NAN;
    out[i] = chebyshev_value(table->coefficient[piece], t);
  }
  FOR_LANES (i, n) {
    out[i] = anchor[i] * exp(out[i]);
  }
}

void invert_tails(const invertible_law *which, const quantile_table *table,
                  int n, const double *p, tail_scale scale, double *out) {
  if (table)
    look_up_quantiles(table, n, p, scale, out);
  for (int i = 0; i < n; i++)
    if (!table || isnan(out[i]))
      out[i] = invert_tail(which, p[i], scale);
}

void tail_table_build(const invertible_law *which, tail_table *table) {
  probe last = {NAN, NAN, NAN};
  for (int k = 0; k <= TABLE_PIECES; k++)
    table->edge[k] = solve_next(which, k, &last);
  for (int piece = 0; piece < TABLE_PIECES; piece++) {
    const double start = table->edge[piece];
    const double span = log(table->edge[piece + 1] / start);
    const bool in_range = isnormal(start) && isnormal(span);
    double odds[CHEBYSHEV_NODES] = {0};
    for (int i = 0; i < CHEBYSHEV_NODES && in_range; i++) {
      const double step = span * (1 + chebyshev_node(i)) / 2;
      odds[i] = probe_at(which, moved(start, step)).odds;
    }
    const double error = chebyshev_fit(odds, table->coefficient[piece]);
    const bool accurate = in_range && error < 5e-14 * (2 + fabs(odds[0]));
    table->rate[piece] = accurate ? 2 / span : NAN;
  }
}

/* Gives log odds, or NaN where the table has no answer. */
static SIMD_LOOPS(void, look_up_odds,
                  (const tail_table *table, int n, const double *x,
                   double *odds),
                  (table, n, x, odds)) {
  int piece[BLOCK];
  for (int i = 0; i < n; i++) {
    int k = 0;
    PRAGMA(GCC unroll 6)
    for (int left = TABLE_PIECES; left > 1; left -= left / 2)
      k += (x[i] >= table->edge[k + left / 2]) * (left / 2);
    piece[i] = k;
    odds[i] = x[i] / table->edge[k];
  }
  FOR_LANES (i, n) {
    odds[i] = log(odds[i]);
  }
  for (int i = 0; i < n; i++) {
    const double t = odds[i] * table->rate[piece[i]] - 1;
    odds[i] =
        fabs(t) <= 1 ? chebyshev_value(table->coefficient[piece[i]], t) : NAN;
  }
}

SIMD_LOOPS(void, tabulated_tails,
           (const invertible_law *which, const tail_table *table, int n,
            const double *x, tail_scale scale, double *out),
           (which, table, n, x, scale, out)) {
  double odds[BLOCK], factor[BLOCK], exponent[BLOCK], side[BLOCK];
  look_up_odds(table, n, x, odds);
  for (int i = 0; i < n; i++)
    if (isnan(odds[i]))
      odds[i] = probe_at(which, x[i]).odds;
  FOR_LANES (i, n) {
    exponent[i] = -fabs(odds[i]);
    factor[i] = 1 / (1 + exp(exponent[i]));
    side[i] = odds[i] > 0 ? 1 : -1;
  }
  write_tails(n, factor, exponent, side, scale, out);
}
