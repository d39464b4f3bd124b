/* Exact draws from the truncated normal. Most come from a table of strips. In
 * an interval that is far out or narrow the law is nearly an exponential, which
 * is then the proposal and is accepted at least 90% of the time (Devroye 1986,
 * Non-Uniform Random Variate Generation, section IX.1). */
#include "numeric/lanes.h"
#include "numeric/strips.h"
#include "priors/truncnorm/truncnorm.h"

/* Rounding can cross a bound, and a huge sd can overflow. */
SIMD_INLINE double kept_inside(double x, double a, double b) {
  return lesser(greater(x, greater(a, -DBL_MAX)), lesser(b, DBL_MAX));
}

/* Proposals are distances from the bound nearer to the mode. The exponential
 * has mean `scale`, and falls by exp(-fall) across the interval. The density
 * over it is a normal curve about `centre`, and within the interval is highest
 * at `touch`. */
typedef struct {
  double fall, per_fall, scale, centre, touch;
} envelope;

/* Wrapping an exponential round a smaller fall would cost it more bits. */
#define LEAST_FALL 0.0625

SIMD_INLINE envelope envelope_of(truncnorm_frame f) {
  const double width = f.left + f.right;
  /* Nearly the best rate (Robert 1995, Statistics and Computing 5:121). */
  const double extra =
      greater(lesser(1 / f.tilt, 0.5 * width), LEAST_FALL / width - f.tilt);
  const double rate = f.tilt + extra, fall = lesser(rate * width, 1e3);
  const double centre = lesser(f.left, f.right) + extra;
  return (envelope){fall, 1 / fall, 1 / rate, centre, lesser(centre, width)};
}

/* A draw from two exponentials, or NaN if it is rejected. */
SIMD_INLINE double trial(truncnorm_frame f, envelope e, double exponential,
                         double allowance) {
  /* Having no memory, an exponential wraps round into a truncated one. */
  const double laps = (int)(exponential * e.per_fall);
  const double s = (exponential - e.fall * laps) * e.scale;
  const double penalty = (e.touch - s) * (e.centre - 0.5 * (e.touch + s));
  const double x = f.left < f.right ? f.a + s * f.unit : f.b - s * f.unit;
  return kept_inside(x, f.a, f.b) + (penalty > allowance ? NAN : 0);
}

SIMD_INLINE double reject_one(rng *generator, truncnorm_frame f) {
  const envelope e = envelope_of(f);
  for (;;) {
    const double exponential = rng_exponential(generator);
    const double x = trial(f, e, exponential, rng_exponential(generator));
    if (!isnan(x))
      return x;
  }
}

/* Rounds up, so that no lane of a block is left to scalar code. */
SIMD_INLINE int whole_vectors(int n) {
  return n < BLOCK ? (n + RNG_LANES - 1) / RNG_LANES * RNG_LANES : BLOCK;
}

/* The same trial for a half-line, at a third of the cost. It is given by its
 * standardised start, its bound, and the sd with the sign of its direction. */
SIMD_INLINE double half_line_trial(const law_parameters *line, int i,
                                   double exponential, double allowance) {
  const double start = line->value[0][i], extra = 1 / start;
  const double s = exponential / (start + extra);
  const double x = line->value[1][i] + s * line->value[2][i];
  return kept_inside(x, -INFINITY, INFINITY) +
         ((extra - s) * (extra - s) > 2 * allowance ? NAN : 0);
}

/* One trial for each lane. */
SIMD_INLINE void try_lanes(int n, rng *generator, const law_parameters *par,
                           bool half_lines, double *x) {
  double allowance[BLOCK];
  rng_exponentials(generator, n, x);
  rng_exponentials(generator, n, allowance);
  if (half_lines) {
    FOR_LANES (i, n) {
      x[i] = half_line_trial(par, i, x[i], allowance[i]);
    }
  } else if (par->shared) {
    const truncnorm_frame f = truncnorm_frame_at(par, 0);
    const envelope e = envelope_of(f);
    FOR_LANES (i, n) {
      x[i] = trial(f, e, x[i], allowance[i]);
    }
  } else {
    FOR_LANES (i, n) {
      const truncnorm_frame f = truncnorm_frame_at(par, i);
      x[i] = trial(f, envelope_of(f), x[i], allowance[i]);
    }
  }
}

/* Fills the listed lanes of a block of `size`. Each round packs those that are
 * still without a draw. */
static SIMD_LOOPS(void, reject,
                  (int size, int count, int *lanes, rng *generator,
                   const law_parameters *par, bool half_lines, double *out),
                  (size, count, lanes, generator, par, half_lines, out)) {
  double room[LAW_MAX_PARAMETERS][BLOCK], x[BLOCK], rejected[BLOCK];
  int again[BLOCK];
  while (count > 0) {
    const bool whole = count == size;
    const int n = whole ? count : whole_vectors(count);
    for (int i = count; i < n; i++)
      lanes[i] = lanes[0];
    const law_parameters packed =
        whole ? *par : pack_parameters(par, n, lanes, room);
    double *tried = whole ? out : x;
    try_lanes(n, generator, &packed, half_lines, tried);
    if (!whole)
      scatter_lanes(count, lanes, x, out);
    FOR_LANES (i, n) {
      rejected[i] = isnan(tried[i]) ? 1 : 0;
    }
    count = flagged_lanes(count, rejected, again);
    for (int k = 0; k < count; k++)
      lanes[k] = lanes[again[k]];
  }
}

SIMD_INLINE void draw(int n, rng *generator, const law_parameters *par,
                      double *out) {
  const double *a = par->value[0], *b = par->value[1];
  const double *mean = par->value[2], *sd = par->value[3];
  const bool shared = n == 1 || par->shared;
  double low[BLOCK], high[BLOCK], scale[BLOCK], bound[BLOCK];
  int lanes[BLOCK];
  const int sets = shared ? 1 : n;
  FOR_LANES (i, sets) {
    const double from = standardise(a[i], mean[i], 2 / sd[i]);
    const double to = standardise(b[i], mean[i], 2 / sd[i]);
    low[i] = greater(from, -to);
    high[i] = greater(to, -from);
    scale[i] = to < -from ? -sd[i] : sd[i];
  }
  const int count =
      normals_between(n, generator, low, high, shared, out, lanes);
  if (count < n) {
    if (shared)
      fill_lanes(n, scale[0], scale);
    FOR_LANES (i, n) {
      out[i] = kept_inside(mean[i] + scale[i] * out[i], a[i], b[i]);
    }
  }
  if (count == 0)
    return;
  if (n == 1) {
    *out = reject_one(generator, truncnorm_frame_at(par, 0));
  } else if (shared || any_below(n, high, INFINITY)) {
    reject(n, count, lanes, generator, par, false, out);
  } else {
    FOR_LANES (i, n) {
      const double from = a[i], to = b[i];
      bound[i] = scale[i] > 0 ? from : to;
    }
    const law_parameters lines = {.value = {low, bound, scale}};
    reject(n, count, lanes, generator, &lines, true, out);
  }
}

SIMD_LOOPS(void, truncnorm_draw,
           (int n, rng *generator, const law_parameters *par, double *out),
           (n, generator, par, out)) {
  assume_lanes(n);
  WITH_LANES(draw, n, generator, par, out);
}
