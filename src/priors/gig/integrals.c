/* The GIG's normaliser, tails and moments, as integrals of exp(-drop(t)). The
 * integrand is positive and peaks at 1, so no order or argument of the Bessel
 * function that they stand for can overflow. */
#include "numeric/legendre.h"
#include "priors/gig/gig.h"

/* A drop that leaves nothing of the integrand in double precision. */
#define FULL_DROP 38.0

/* One panel of a tail. At distance s from its start, the drop has grown by
 * slope s + rising (e^s - 1 - s) + falling (e^-s - 1 + s). */
typedef struct {
  double slope, rising, falling;
} panel;

SIMD_INLINE double panel_drop(panel p, double s) {
  const double r = exp(s);
  return p.slope * s + p.rising * exp_excess(s, r) +
         p.falling * exp_excess(-s, 1 / r);
}

/* Roughly where scale (e^s - 1 - s) reaches `drop`. */
static double exp_reach(double scale, double drop) {
  const double p = sqrt(2 * drop / scale);
  return p < 1e-3 ? p : log(1 + p * (1 + 0.5 * p));
}

/* As wide as the rule can integrate in full. Where both exponentials are small
 * the panels grow, so that even a plateau of 1,400 takes a few dozen. */
static double panel_width(panel p) {
  const double half_curvature = 0.5 * p.rising + 0.5 * p.falling;
  const double smooth =
      half_curvature > 1e-4 ? 4.5 : lesser(-0.5 * log(half_curvature), 300);
  const double rate = greater(fabs(p.slope) / (FULL_DROP + 4),
                              sqrt(half_curvature / (2 * FULL_DROP)));
  return lesser(lesser(smooth, 1 / rate), exp_reach(p.rising, FULL_DROP + 12));
}

static SIMD_LOOPS(double, panel_mass, (panel p, double width), (p, width)) {
  double sum = 0;
  FOR_LANES_REDUCE(i, LEGENDRE_NODES, + : sum) {
    sum += LEGENDRE_WEIGHT[i] * exp(-panel_drop(p, width * LEGENDRE_NODE[i]));
  }
  return width * sum;
}

/* a e^y y^-a times the lower incomplete gamma function (DLMF 8.7.1). */
static double gamma_series(double a, double y) {
  double sum = 1, term = 1;
  for (int k = 1; term > 1e-17; k++)
    sum += term *= y / (a + k);
  return sum;
}

double gig_log_mass_beyond(const gig_shape *shape, double t, double direction) {
  const double start_drop = gig_drop(shape, t), order = shape->core.order;
  if (start_drop == INFINITY)
    return -INFINITY;
  const bool power_tail = direction < 0 && shape->log_bend == -INFINITY;
  double sum = 0, height = 1;
  for (;;) {
    const double up = scalar_exp(shape->log_rise + t),
                 down = scalar_exp(shape->log_bend - t);
    if (power_tail && up < 2 + 0.5 * order)
      return scalar_log(sum * order + height * gamma_series(order, up)) -
             scalar_log(order) - start_drop;
    const panel p = {direction * gig_slope(shape, t),
                     lesser(direction > 0 ? up : down, 1e308),
                     lesser(direction > 0 ? down : up, 1e308)};
    if (p.slope > 1e9 * (1 + sqrt(p.rising) + sqrt(p.falling)))
      return scalar_log(sum + height / lesser(p.slope, 1e308)) - start_drop;
    const double width = panel_width(p);
    sum += height * panel_mass(p, width);
    height *= scalar_exp(-panel_drop(p, width));
    t += direction * width;
    /* By convexity, what is left is at most height / slope. */
    const double slope = greater(p.slope, direction * gig_slope(shape, t));
    if (!(height > 1e-16 * sum * slope))
      return scalar_log(sum) - start_drop;
  }
}

/* Equally spaced nodes, on which the trapezoidal rule converges geometrically
 * (Trefethen and Weideman 2014). */
typedef struct {
  double first, step;
  int count; /* 0 if a block is too few. */
} grid;

/* At least the t at which 2 (cosh t - 1) = p^2. */
static double cosh_reach(double p) {
  return p < 0.5 ? p : log(1 + p * (1 + p));
}

/* Covers all t whose drop is under `drop`, with an error near e^-drop. */
static grid grid_for(gig_core core, double drop) {
  const double width = gig_width(core), q = drop / core.order;
  const double step =
      6.283185307179586 * width / sqrt(2.1 * drop + 729 * width * width);
  const double right = cosh_reach(sqrt(2 * drop) * width);
  const double left = lesser(cosh_reach(sqrt(drop) / sqrt(core.bend)),
                             0.5 * (q + sqrt(q * (q + 8))));
  const double count = (left + right) / step + 2;
  /* A multiple of 8 leaves no lanes to scalar code. */
  return (grid){-left, step, count < BLOCK ? ((int)count + 7) / 8 * 8 : 0};
}

SIMD_INLINE double height_at(const gig_core *core, double t, double exp_t,
                             bool careful) {
  const gig_point at = {t, exp_t, 1 / exp_t};
  return exp(-size_at_most(gig_drop_at(*core, at, careful), GIG_REACH));
}

SIMD_INLINE double fill_heights(const gig_core *core, grid nodes, bool careful,
                                double *height) {
  FOR_LANES (i, nodes.count) {
    height[i] = exp(nodes.first + i * nodes.step);
  }
  double sum = 0;
  FOR_LANES_REDUCE(i, nodes.count, + : sum) {
    const double t = nodes.first + i * nodes.step;
    height[i] = height_at(core, t, height[i], careful);
    sum += height[i];
  }
  return sum;
}

static SIMD_LOOPS(double, grid_heights,
                  (gig_core core, grid nodes, double *height),
                  (core, nodes, height)) {
  return gig_width(core) < 0.25 ? fill_heights(&core, nodes, true, height)
                                : fill_heights(&core, nodes, false, height);
}

double gig_log_mass(const gig_shape *shape) {
  const gig_core core = shape->core;
  if (core.order == 0.5) { /* The Bessel function is elementary. */
    const double roots = sqrt(0.5 + core.bend) + sqrt(core.bend);
    return 0.25 / (roots * roots) + HALF_LOG_TWO_PI -
           0.5 * (log(2.0) + shape->log_rise);
  }
  /* The gamma limit, where the bend moves under 1e-19 of the mass. */
  if (lesser(core.order, 1) * shape->log_bend < -45 ||
      shape->log_bend == -INFINITY)
    return stirling_error(core.order) + HALF_LOG_TWO_PI - 0.5 * log(core.order);
  const grid nodes = grid_for(core, FULL_DROP);
  if (nodes.count > 0) {
    double height[BLOCK];
    return log(nodes.step * grid_heights(core, nodes, height));
  }
  return log(exp(gig_log_mass_beyond(shape, 0, -1)) +
             exp(gig_log_mass_beyond(shape, 0, 1)));
}

/* Raw moments of a narrow law would cancel, so this sums central ones. */
static void narrow_moments(const gig_shape *shape, double *out) {
  const double width = gig_width(shape->core);
  const grid nodes = grid_for(shape->core, 2 * FULL_DROP);
  double height[BLOCK], z[BLOCK], mean = 0, m2 = 0, m3 = 0, m4 = 0;
  const double total = grid_heights(shape->core, nodes, height);
  for (int i = 0; i < nodes.count; i++) {
    z[i] = expm1(shape->core.sign * (nodes.first + i * nodes.step)) / width;
    mean += height[i] / total * z[i];
  }
  for (int i = 0; i < nodes.count; i++) {
    const double d = z[i] - mean, term = height[i] / total * d * d;
    m2 += term;
    m3 += term * d;
    m4 += term * d * d;
  }
  const double sd = isnormal(shape->core.mode)
                        ? shape->core.mode * (width * sqrt(m2))
                        : exp(shape->log_mode + log(width * sqrt(m2)));
  out[0] = shape->core.mode * (1 + width * mean);
  out[1] = sd * sd;
  out[2] = m3 / (m2 * sqrt(m2));
  out[3] = m4 / (m2 * m2) - 3;
}

/* log E (X / mode)^k. Weighting by x^k gives the GIG of lambda + k. */
static double log_raw_moment(const double *theta, const gig_shape *shape,
                             int k) {
  if (theta[2] == 0 && theta[0] + k >= 0)
    return INFINITY;
  const gig_shape tilted = gig_shape_of(theta[0] + k, theta[1], theta[2]);
  const double shift = tilted.log_mode - shape->log_mode;
  return k * shift - gig_drop(shape, shape->core.sign * shift) +
         gig_log_mass(&tilted) - gig_log_mass(shape);
}

void gig_moments(const double *theta, double *out) {
  const gig_shape shape = gig_shape_of(theta[0], theta[1], theta[2]);
  if (gig_width(shape.core) < 0.25) {
    narrow_moments(&shape, out);
    return;
  }
  double log_raw[5];
  for (int k = 1; k <= 4; k++)
    log_raw[k] = log_raw_moment(theta, &shape, k);
  out[0] = exp(shape.log_mode + log_raw[1]);
  if (log_raw[2] == INFINITY) {
    out[1] = INFINITY;
    out[2] = out[3] = NAN;
    return;
  }
  /* In units that make the second raw moment 1. */
  const double m1 = exp(log_raw[1] - 0.5 * log_raw[2]), variance = 1 - m1 * m1;
  const double m3 = exp(log_raw[3] - 1.5 * log_raw[2]);
  const double m4 = exp(log_raw[4] - 2 * log_raw[2]);
  const double rest = m1 * (4 * m3 - m1 * (6 - 3 * m1 * m1));
  out[1] = exp(2 * shape.log_mode + log_raw[2] + log(variance));
  out[2] = (m3 - m1 * (3 - 2 * m1 * m1)) / (variance * sqrt(variance));
  out[3] = m4 == INFINITY ? m4 : (m4 - rest) / (variance * variance) - 3;
}
