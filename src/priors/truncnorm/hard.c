/* The truncated normal where the normal's own CDF would underflow or cancel:
 * far out, in a narrow interval, or close to a bound. Every mass is measured
 * from the mode and relative to the density there, and none is a difference. */
#include "numeric/lanes.h"
#include "numeric/mills.h"
#include "priors/truncnorm/truncnorm.h"

/* Past this many units from the mode, the density is below exp(-800). */
#define REACH 40.0

/* The integrals of exp(-s (tilt + s / 2)) over 0 <= s <= width. In terms of
 * Mills' ratio R and the fall E of the log density, that is the sum of
 * R(tilt) - R(tilt + width) and (1 - exp(-E)) R(tilt + width). */
static SIMD_LOOPS(void, tilted_masses,
                  (int n, const double *tilt, const double *width, double *out),
                  (n, tilt, width, out)) {
  if (!any_below(n, width, REACH)) {
    FOR_LANES (i, n) {
      out[i] = mills_ratio(tilt[i]);
    }
    return;
  }
  FOR_LANES (i, n) {
    const double w = lesser(width[i], REACH);
    out[i] = expm1(-size_at_most(w * (tilt[i] + 0.5 * w), 40));
  }
  FOR_LANES (i, n) {
    const hazard_span hazard =
        normal_hazard_span(tilt[i], lesser(width[i], REACH));
    out[i] = (hazard.rise / hazard.start - out[i]) / hazard.end;
  }
}

static SIMD_LOOPS(void, side_masses,
                  (int n, const law_parameters *par, double *left,
                   double *right),
                  (n, par, left, right)) {
  const int sets = par->shared ? 1 : n;
  double tilt[BLOCK], shorter[BLOCK], longer[BLOCK], lean[BLOCK];
  assume_lanes(n);
  /* Sorted sides let half-lines of either direction share the quick path. */
  FOR_LANES (i, sets) {
    const truncnorm_frame f = truncnorm_frame_at(par, i);
    tilt[i] = f.tilt;
    shorter[i] = lesser(f.left, f.right);
    longer[i] = greater(f.left, f.right);
    lean[i] = f.left < f.right ? 1 : -1;
  }
  /* Far from the mean the mode is a bound, with nothing beyond it. */
  int64_t two_sided = 0;
  FOR_LANES_REDUCE(i, sets, + : two_sided) {
    two_sided += shorter[i] > 0;
    left[i] = 0;
  }
  if (two_sided > 0)
    tilted_masses(sets, tilt, shorter, left);
  tilted_masses(sets, tilt, longer, right);
  FOR_LANES (i, sets) {
    const double less = left[i], more = right[i];
    left[i] = lean[i] > 0 ? less : more;
    right[i] = lean[i] > 0 ? more : less;
  }
  if (par->shared) {
    fill_lanes(n, left[0], left);
    fill_lanes(n, right[0], right);
  }
}

SIMD_LOOPS(void, truncnorm_hard_log_density,
           (int n, const double *x, const law_parameters *par, tail_scale scale,
            double *out),
           (n, x, par, scale, out)) {
  (void)scale;
  double left[BLOCK], right[BLOCK];
  side_masses(n, par, left, right);
  FOR_LANES (i, n) {
    const truncnorm_frame f = truncnorm_frame_at(par, i);
    out[i] = -log_fall(f, x[i]);
    left[i] += right[i];
    right[i] = f.unit;
  }
  FOR_LANES (i, n) {
    out[i] = out[i] - log(left[i]) - log(right[i]);
  }
}

/* A point splits the mass into the part beyond it and the part that holds the
 * mode. The smaller is the one to write. */
SIMD_LOOPS(void, truncnorm_hard_cdf,
           (int n, const double *x, const law_parameters *par, tail_scale scale,
            double *out),
           (n, x, par, scale, out)) {
  VECTOR_ALIGNED double left[BLOCK], right[BLOCK], tilt[BLOCK],
      travelled[BLOCK];
  VECTOR_ALIGNED double tilt_there[BLOCK], remaining[BLOCK], side[BLOCK],
      exponent[BLOCK];
  VECTOR_ALIGNED double inner[BLOCK], factor[BLOCK];
  assume_lanes(n);
  side_masses(n, par, left, right);
  FOR_LANES (i, n) {
    const truncnorm_frame f = truncnorm_frame_at(par, i);
    side[i] = x[i] < f.mode ? -1 : 1;
    tilt[i] = f.tilt;
    travelled[i] = fabs(units_between(f, f.mode, x[i]));
    tilt_there[i] = lesser(f.tilt + travelled[i], 1e308);
    remaining[i] = fabs(units_between(f, x[i], x[i] < f.mode ? f.a : f.b));
    exponent[i] = -log_fall(f, x[i]);
  }
  tilted_masses(n, tilt, travelled, inner);
  tilted_masses(n, tilt_there, remaining, factor);
  FOR_LANES (i, n) {
    const double on_left = left[i], on_right = right[i], beyond = factor[i];
    const double total = on_left + on_right, fall = exponent[i], way = side[i];
    const double behind = inner[i] + (way > 0 ? on_left : on_right);
    const bool outer = behind > 0.5 * total;
    factor[i] = (outer ? beyond : behind) / total;
    exponent[i] = outer ? fall : 0;
    side[i] = outer ? way : -way;
  }
  write_tails(n, factor, exponent, side, scale, out);
}

/* The integral of the normal hazard over [t, t + width]. */
SIMD_INLINE double cumulative_hazard(double t, double width,
                                     hazard_span hazard) {
  return width * (t + 0.5 * width) + log1p(hazard.rise / hazard.start);
}

enum { MOST_STEPS = 8 };

/* The distances from `origin`, outwards (way = 1) or inwards (-1), over which
 * the normal hazard adds up to `goal`. The integral is close to a quadratic,
 * which starts Halley's method within 12%. */
static SIMD_LOOPS(void, solve_hazard,
                  (int n, const double *origin, const double *way,
                   const double *goal, double *distance),
                  (n, origin, way, goal, distance)) {
  FOR_LANES (i, n) {
    const double hazard = normal_hazard(origin[i]), linear = goal[i] / hazard;
    const double rise = 1 - 0.3 / (1 + origin[i]);
    const double bend = 2 * way[i] * rise * (linear / hazard);
    distance[i] = 2 * linear / (1 + sqrt(greater(1 + bend, 0)));
  }
  int64_t moving = 1;
  for (int round = 0; round < MOST_STEPS && moving > 0; round++) {
    moving = 0;
    FOR_LANES_REDUCE(i, n, + : moving) {
      const double d = distance[i], t = greater(origin[i] + way[i] * d, 0);
      const double start = lesser(t, origin[i]);
      const hazard_span span = normal_hazard_span(start, d);
      const double hazard = way[i] > 0 ? span.end : span.start;
      const double rise = t < 1e4 ? hazard * (hazard - t) : 1;
      const double newton =
          (goal[i] - cumulative_hazard(start, d, span)) / hazard;
      const double step =
          newton / (1 + 0.5 * way[i] * newton * (rise / hazard));
      distance[i] = d + step;
      moving += fabs(step) > 1e-5 * d + DBL_MIN;
    }
  }
}

SIMD_LOOPS(void, truncnorm_hard_quantile,
           (int n, const double *p, const law_parameters *par, tail_scale scale,
            double *out),
           (n, p, par, scale, out)) {
  double lower[BLOCK], upper[BLOCK], log_lower[BLOCK], log_upper[BLOCK];
  double left[BLOCK], right[BLOCK], side[BLOCK];
  double origin[BLOCK], way[BLOCK], goal[BLOCK];
  assume_lanes(n);
  read_tails(n, p, scale, lower, upper);
  read_log_tails(n, p, scale, log_lower, log_upper);
  side_masses(n, par, left, right);
  FOR_LANES (i, n) {
    const truncnorm_frame f = truncnorm_frame_at(par, i);
    const double before = lower[i], after = upper[i];
    const double log_before = log_lower[i], log_after = log_upper[i];
    const double on_left = left[i], on_right = right[i];
    const double total = on_left + on_right;
    const double by_lower = before * total >= on_left ? 1 : -1;
    const double by_upper = after * total < on_right ? 1 : -1;
    side[i] = before < after ? by_lower : by_upper;
    const bool rightwards = side[i] > 0;

    /* Masses are now shares of the normal's tail beyond the mode. */
    const double width = lesser(rightwards ? f.right : f.left, 1e160);
    const hazard_span span = normal_hazard_span(f.tilt, width);
    const double share = total * span.start;
    /* From the smaller tail, since a side may hold less than its rounding. */
    const double passed =
        side[i] * (before < after ? before * share - on_left * span.start
                                  : on_right * span.start - after * share);
    const double log_ahead = (rightwards ? log_after : log_before) + log(share);
    const double log_cut = -cumulative_hazard(f.tilt, width, span);
    const double lead = log_ahead - log_cut;
    const double blend = log1p(exp(-fabs(lead)));
    const double from_bound = greater(lead, 0) + blend;
    const double early = -log1p(-lesser(greater(passed, 0), 0.5));
    const double late = -greater(log_ahead, log_cut) - blend;
    const double from_mode = passed < 0.5 ? early : late;
    way[i] = from_bound < from_mode ? -1 : 1;
    origin[i] = from_bound < from_mode ? f.tilt + width : f.tilt;
    goal[i] = lesser(lesser(from_bound, from_mode), 5e307);
  }
  solve_hazard(n, origin, way, goal, out);
  FOR_LANES (i, n) {
    const truncnorm_frame f = truncnorm_frame_at(par, i);
    const double bound = side[i] > 0 ? f.b : f.a;
    const double x =
        (way[i] > 0 ? f.mode : bound) + side[i] * way[i] * out[i] * f.unit;
    out[i] = lesser(greater(x, f.a), f.b);
  }
}
