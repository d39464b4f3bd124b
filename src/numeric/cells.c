#include "numeric/cells.h"

#include "numeric/lanes.h"

enum { LAST = CELL_ORDER - 1 };

/* The mean of T_k over [-1, 1]. */
SIMD_INLINE double mean_of_term(int k) {
  return k % 2 ? 0 : 1.0 / (1 - k * k);
}

void make_cell_rule(cell_rule *rule) {
  for (int i = 0; i <= LAST; i++) {
    const double angle = 3.14159265358979323846 * (LAST - i) / LAST;
    rule->point[i] = cos(angle);
    rule->weight[i] = 0;
    for (int k = 0; k <= LAST; k++) {
      const double halves = (i % LAST ? 1 : 0.5) * (k % LAST ? 1 : 0.5);
      rule->series[k][i] = halves * (2.0 / LAST) * cos(k * angle);
      rule->weight[i] += mean_of_term(k) * rule->series[k][i];
    }
  }
}

/* Under this log density, differences are lost in rounding. */
#define UNREADABLE_DEPTH (-1e13)

/* Minus the second divided difference of a line about point c. */
static double bend(const double *t, const double *v, int c) {
  const double left = (v[c] - v[c - 1]) / (t[c] - t[c - 1]);
  const double right = (v[c + 1] - v[c]) / (t[c + 1] - t[c]);
  return (left - right) / (t[c + 1] - t[c - 1]);
}

/* How far the log density may rise beside point i, a local maximum of the line
 * `v`: to the top of a parabola, and more the less it is like one. At an end
 * the parabola is believed only if it fits, or any steep wall would promise a
 * peak.
 */
static double hidden_rise(const double *t, const double *v, int i) {
  const int c = i == 0 ? 1 : i == LAST ? LAST - 1 : i;
  const int other = i == LAST ? i - 1 : i + 1;
  const double own = bend(t, v, c), gap = t[other] - t[i];
  const double misfit = fmax(c > 1 ? fabs(bend(t, v, c - 1) - own) : 0,
                             c < LAST - 1 ? fabs(bend(t, v, c + 1) - own) : 0);
  const double slope = (v[other] - v[i]) / gap + own * gap;
  const double doubt = misfit * fabs(gap);
  if (i != c && !(misfit < 3 * own && slope * gap + doubt * fabs(gap) > 0))
    return 0;
  const double rise = slope * slope / (4 * own) + 4 * doubt * fabs(gap);
  return rise > 2 && rise < INFINITY ? rise : 0;
}

/* A narrow mode or ridge between the points leaves no trace in the density, but
 * does in its log. Each line's rises are kept at their points. */
static void note_rises(const double *t, const double *line, ptrdiff_t stride,
                       double *rises) {
  double v[CELL_ORDER];
  for (int i = 0; i <= LAST; i++)
    v[i] = line[i * stride];
  for (int i = 0; i <= LAST; i++) {
    const bool top = (i == 0 || v[i] > v[i - 1]) &&
                     (i == LAST || v[i] >= v[i + 1]) && v[i] > UNREADABLE_DEPTH;
    rises[i * stride] = top ? hidden_rise(t, v, i) : 0;
  }
}

/* A point may miss a mode on every axis, so its rises add. The peak counts as
 * an error of the axis with the largest. */
static void add_hidden_peaks(int axes, int size, const double *log_values,
                             const double *rises, double *errors) {
  for (int i = 0; i < size; i++) {
    double total = 0;
    ptrdiff_t worst = 0;
    for (ptrdiff_t a = 0; a < axes; a++) {
      total += rises[a * size + i];
      worst = rises[a * size + i] > rises[worst * size + i] ? a : worst;
    }
    if (total > 0)
      errors[worst] = fmax(errors[worst], log_values[i] + total);
  }
}

SIMD_LOOPS(void, summarise_cell,
           (const cell_rule *rule, int axes, const double *log_values,
            double *summary, double *work),
           (rule, axes, log_values, summary, work)) {
  const int size = (int)cell_size(axes);
  double top = -DBL_MAX, *rises = work + size;
  for (int i = 0; i < size; i++)
    top = greater(log_values[i], top);
  FOR_LANES (i, size) {
    work[i] = exp(log_values[i] - top);
  }
  for (ptrdiff_t a = 0, stride = 1; a < axes; a++, stride *= CELL_ORDER) {
    double mean = 0, error = 0, low = 0, high = 0;
    for (ptrdiff_t line = 0; line < size / CELL_ORDER; line++) {
      const ptrdiff_t at = line % stride + line / stride * stride * CELL_ORDER;
      const double weight = (axes > 1 ? rule->weight[line % CELL_ORDER] : 1) *
                            (axes > 2 ? rule->weight[line / CELL_ORDER] : 1);
      double last = 0, before = 0;
      for (int i = 0; i <= LAST; i++) {
        const double value = weight * work[at + i * stride];
        mean += rule->weight[i] * value;
        last += rule->series[LAST][i] * value;
        before += rule->series[LAST - 1][i] * value;
      }
      error += fabs(last) + fabs(before);
      low += weight * work[at];
      high += weight * work[at + LAST * stride];
      note_rises(rule->point, log_values + at, stride, rises + a * size + at);
    }
    summary[0] = top + log(mean);
    summary[1 + a] = top + log(error);
    summary[1 + axes + 2 * a] = top + log(low);
    summary[2 + axes + 2 * a] = top + log(high);
  }
  add_hidden_peaks(axes, size, log_values, rises, summary + 1);
}

/* Solves F(t) = u F(1) in each lane, where F integrates from -1 the series with
 * coefficients c[k * n + i]: Newton's method, kept within a bracket. */
SIMD_INLINE void invert_series(int n, const double *c, double *u,
                               double *integral) {
  double t[BLOCK], low[BLOCK], high[BLOCK], total[BLOCK], goal[BLOCK];
  fill_lanes(n, 0, total);
  fill_lanes(n, 0, goal);
  /* Row k - 1 holds the coefficient of T_k. */
  for (ptrdiff_t k = 1; k <= CELL_ORDER; k++) {
    const double *below = c + (k - 1) * n;
    const double *above = k < LAST ? c + (k + 1) * n : below;
    const double first = (k == 1 ? 1.0 : 0.5) / (double)k;
    const double second = k < LAST ? 0.5 / (double)k : 0, odd = (double)(k % 2);
    FOR_LANES (i, n) {
      const double term = first * below[i] - second * above[i];
      integral[(k - 1) * n + i] = term;
      total[i] += 2 * odd * term;
      goal[i] += (1 - 2 * odd) * term;
    }
  }
  FOR_LANES (i, n) {
    goal[i] += u[i] * total[i];
    t[i] = 2 * u[i] - 1;
    low[i] = -1;
    high[i] = 1;
  }
  for (int round = 0, open = n; open > 0 && round < 60; round++) {
    open = 0;
    FOR_LANES_REDUCE(i, n, + : open) {
      double before = 1, term = t[i], density = c[i], excess = -goal[i];
      PRAGMA(GCC unroll 32)
      for (int k = 1; k <= LAST; k++) {
        density += c[k * n + i] * term;
        excess += integral[(k - 1) * n + i] * term;
        const double next = 2 * t[i] * term - before;
        before = term;
        term = next;
      }
      excess += integral[LAST * n + i] * term;
      const bool done = fabs(excess) <= 1e-14 * fabs(total[i]);
      low[i] = excess < 0 ? t[i] : low[i];
      high[i] = excess < 0 ? high[i] : t[i];
      const double newton = t[i] - excess / density;
      const double middle = 0.5 * (low[i] + high[i]);
      const bool inside = (newton > low[i]) & (newton < high[i]);
      const double moved = inside ? newton : middle;
      t[i] = done ? t[i] : moved;
      open += !done;
    }
  }
  memcpy(u, t, sizeof *t * n);
}

/* Fixes the last axis of a series at t, which leaves `size` coefficients. */
SIMD_INLINE void fix_axis(int size, const double *series, double t,
                          double *slice) {
  double before = 1, term = t;
  FOR_LANES (j, size) {
    slice[j] = series[j];
  }
  for (ptrdiff_t k = 1; k <= LAST; k++) {
    FOR_LANES (j, size) {
      slice[j] += term * series[k * size + j];
    }
    const double next = 2 * t * term - before;
    before = term;
    term = next;
  }
}

/* The mean of a series of at most two axes. */
SIMD_INLINE double series_mean(int size, const double *series) {
  const int terms = size > 1 ? CELL_ORDER : 1;
  double mean = 0;
  for (int k = 0; k * CELL_ORDER < size; k += 2) {
    double line = 0;
    PRAGMA(GCC unroll 16)
    for (int j = 0; j < terms; j += 2)
      line += mean_of_term(j) * series[k * CELL_ORDER + j];
    mean += mean_of_term(k) * line;
  }
  return mean;
}

/* Draws one axis, given the `later` ones, with `size` values to each of its
 * coefficients. Slices overwrite the series that they come from. */
SIMD_INLINE void invert_axis(int n, int size, bool later, const double **series,
                             double *u, double *work, ptrdiff_t room) {
  double *marginal = work, *slices = work + (ptrdiff_t)2 * CELL_ORDER * n;
  for (int i = 0; i < n; i++) {
    if (later) {
      fix_axis(size * CELL_ORDER, series[i], u[n + i], slices + i * room);
      series[i] = slices + i * room;
    }
    for (ptrdiff_t k = 0; k <= LAST; k++)
      marginal[k * n + i] = series_mean(size, series[i] + k * size);
  }
  invert_series(n, marginal, u, work + (ptrdiff_t)CELL_ORDER * n);
}

SIMD_LOOPS(void, invert_cells,
           (int n, int axes, const double *const *series, double *u,
            double *work),
           (n, axes, series, u, work)) {
  const double *left[BLOCK];
  memcpy(left, series, sizeof *left * n);
  const ptrdiff_t room = cell_size(axes - 1);
  if (axes > 2)
    invert_axis(n, CELL_ORDER * CELL_ORDER, false, left, u + (ptrdiff_t)2 * n,
                work, room);
  if (axes > 1)
    invert_axis(n, CELL_ORDER, axes > 2, left, u + n, work, room);
  invert_axis(n, 1, axes > 1, left, u, work, room);
}
