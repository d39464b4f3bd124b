/* The inverse Gaussian law. With root = sqrt(shape / x) and
 * u, v = root (x / mean -+ 1), the CDF is Phi(u) + phi(u) R(v), where R is
 * Mills' ratio. That form has no exp(2 shape / mean) to overflow, and an
 * infinite mean (Levy's law) needs no case of its own. */
#include "priors/invgauss.h"

#include <float.h>

#include "numeric/lanes.h"
#include "numeric/mills.h"
#include "numeric/special.h"
#include "priors/law.h"

#define SMALLEST_DOUBLE 0x1p-1074

/* A zero mean or shape puts all mass at 0, an infinite shape at the mean. */
SIMD_INLINE void find_support(int n, const law_parameters *par, double *lower,
                              double *upper) {
  const double *means = par->value[0], *shapes = par->value[1];
  FOR_LANES (i, n) {
    const double mean = means[i], shape = shapes[i];
    const double start = shape == INFINITY ? mean : 0;
    const double end = shape == INFINITY ? mean : INFINITY;
    lower[i] = ((mean >= 0) & (shape >= 0)) ? start : NAN;
    upper[i] = lesser(mean, shape) > 0 ? end : 0;
  }
}

static SIMD_LOOPS(void, support,
                  (int n, const law_parameters *par, double *lower,
                   double *upper),
                  (n, par, lower, upper)) {
  WITH_LANES(find_support, n, par, lower, upper);
}

typedef struct {
  double root, excess, u, v; /* excess = x / mean - 1 */
} standard_point;

SIMD_INLINE standard_point standardise(double x, double mean, double shape) {
  standard_point s;
  s.root = lesser(sqrt(shape) / sqrt(x), DBL_MAX);
  const double excess = lesser((x - mean) / mean, DBL_MAX);
  s.excess = mean < INFINITY ? excess : -1;
  s.u = s.root * s.excess;
  s.v = lesser(s.root * (s.excess + 2), DBL_MAX);
  return s;
}

static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  const double *mean = par->value[0], *shape = par->value[1];
  FOR_LANES (i, n) {
    const double u = standardise(x[i], mean[i], shape[i]).u;
    const double inside = -0.5 * u * u - 1.5 * log(x[i]);
    out[i] = x[i] > 0 ? inside : -INFINITY;
  }
  add_log_parameter(n, par, 1, -HALF_LOG_TWO_PI, 0.5, out);
  if (!slope)
    return;
  FOR_LANES (i, n) {
    const standard_point s = standardise(x[i], mean[i], shape[i]);
    const double inside = -0.5 * (3 + s.u * s.v) / x[i];
    slope[i] = x[i] > 0 ? inside : 0;
  }
}

/* One tail is phi(u) * ratio: the upper if side > 0. `rate` is the slope of its
 * logarithm in log x. */
typedef struct {
  double ratio, side, rate;
} tail_ratio;

/* Left of the mean the lower tail is phi(u) (R(|u|) + R(v)). The upper is
 * phi(u) (R(|u|) - R(v)), plus the normal mass within |u| if left of the mean.
 */
SIMD_INLINE tail_ratio tail_at(standard_point s) {
  const double size = lesser(fabs(s.u), 1e160);
  const double width = lesser(2 * s.root * lesser(s.excess + 1, 1), 1e300);
  const hazard_span hazard = normal_hazard_span(size, width);
  const double near = 1 / hazard.start, far = 1 / hazard.end;
  const double core = 2 * normal_core_ratio(greater(-s.u, 0));
  const double upper = hazard.rise * far * near + core;
  const bool left = s.u < -NORMAL_CORE;
  tail_ratio tail;
  tail.side = left ? -1 : 1;
  tail.ratio = left ? near + far : greater(upper, SMALLEST_DOUBLE);
  /* Far to the right the ratio may underflow, though the rate does not. */
  const double remote = s.root / hazard.rise * hazard.end * hazard.start;
  tail.rate = -tail.side * (s.u > 1 ? remote : s.root / tail.ratio);
  return tail;
}

static SIMD_LOOPS(void, cdf,
                  (int n, const double *x, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, x, par, scale, out)) {
  const double *mean = par->value[0], *shape = par->value[1];
  double factor[BLOCK], exponent[BLOCK], side[BLOCK];
  assume_lanes(n);
  FOR_LANES (i, n) {
    const standard_point s = standardise(x[i], mean[i], shape[i]);
    const tail_ratio tail = tail_at(s);
    factor[i] = greater(INVERSE_ROOT_TWO_PI * tail.ratio, SMALLEST_DOUBLE);
    exponent[i] = -0.5 * s.u * s.u;
    side[i] = tail.side;
  }
  write_tails(n, factor, exponent, side, scale, out);
}

/* The normal point with that log upper tail, within 0.003 (Abramowitz and
 * Stegun, 26.2.22). */
SIMD_INLINE double rough_normal_point(double log_tail) {
  const double t = sqrt(-2 * greater(log_tail, -8e307));
  return t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t));
}

/* A point just outside the quantile. The lower tail is at most 2 Phi(u); the
 * upper is at most Phi(-u), and at most Levy's. */
SIMD_INLINE double outer_bound(double mean, double shape, double log_lower,
                               double log_upper) {
  const bool left = log_lower < log_upper;
  const double u = rough_normal_point(left ? log_lower - 0.693 : log_upper);
  const double smaller = invgauss_variate(mean, shape, u, 1);
  const double levy = exp(lesser(log(shape) - 2 * log_upper - 0.45, 710));
  const double x = left ? smaller : lesser(mean * (mean / smaller), levy);
  return lesser(greater(x, SMALLEST_DOUBLE), DBL_MAX);
}

enum { MOST_STEPS = 50 };

/* Halley's method in log x, where both log tails are concave. */
static SIMD_LOOPS(void, quantile,
                  (int n, const double *p, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, p, par, scale, out)) {
  const double *mean = par->value[0], *shape = par->value[1];
  double log_lower[BLOCK], log_upper[BLOCK], moving[BLOCK];
  double packed[BLOCK];
  int lanes[BLOCK], count = n;
  read_log_tails(n, p, scale, log_lower, log_upper);
  FOR_LANES (i, n) {
    packed[i] = outer_bound(mean[i], shape[i], log_lower[i], log_upper[i]);
  }
  double means[BLOCK], shapes[BLOCK];
  for (int i = 0; i < n; i++) {
    lanes[i] = i;
    means[i] = mean[i];
    shapes[i] = shape[i];
  }
  for (int round = 0; round < MOST_STEPS && count > 0; round++) {
    FOR_LANES (k, count) {
      const double x = packed[k], lower = log_lower[k], upper = log_upper[k];
      const standard_point s = standardise(x, means[k], shapes[k]);
      const tail_ratio tail = tail_at(s);
      const double log_tail = greater(-0.5 * s.u * s.u, -DBL_MAX) +
                              log(tail.ratio) - HALF_LOG_TWO_PI;
      const double newton =
          ((tail.side > 0 ? upper : lower) - log_tail) / tail.rate;
      /* The difference is all rounding in a very remote tail. */
      const double exact_bend = -0.5 * (1 + s.u * s.v) - tail.rate;
      const double bend =
          ((log_tail > -1e8) & (fabs(exact_bend) < INFINITY)) ? exact_bend : 0;
      const double step = newton / greater(1 + 0.5 * newton * bend, 0.5);
      const double next = x + x * expm1(lesser(greater(step, -2), 2));
      packed[k] = next;
      moving[k] = ((fabs(step) * (1 + fabs(bend)) > 1e-5) & (next != x) &
                   (next > 0) & (next < INFINITY))
                      ? 1
                      : 0;
    }
    int left = 0;
    for (int k = 0; k < count; k++) {
      out[lanes[k]] = packed[left] = packed[k];
      lanes[left] = lanes[k];
      means[left] = means[k];
      shapes[left] = shapes[k];
      log_lower[left] = log_lower[k];
      log_upper[left] = log_upper[k];
      left += moving[k] > 0;
    }
    count = left;
  }
}

SIMD_INLINE void draw_lanes(int n, rng *generator, const law_parameters *par,
                            double *out) {
  const double *mean = par->value[0], *shape = par->value[1];
  double uniform[BLOCK];
  rng_normals(generator, n, out);
  rng_uniforms(generator, n, uniform);
  FOR_LANES (i, n) {
    const double x = invgauss_variate(mean[i], shape[i], out[i], uniform[i]);
    out[i] = lesser(greater(x, SMALLEST_DOUBLE), DBL_MAX);
  }
}

static SIMD_LOOPS(void, draw,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  WITH_LANES(draw_lanes, n, generator, par, out);
}

static void moments(const double *theta, double *out) {
  const double mean = theta[0], spread = sqrt(mean) / sqrt(theta[1]);
  out[0] = mean;
  out[1] = (mean * spread) * (mean * spread);
  out[2] = mean < INFINITY ? 3 * spread : NAN;
  out[3] = mean < INFINITY ? 15 * (mean / theta[1]) : NAN;
}

const law law_invgauss = {.name = "invgauss",
                          .n_parameters = 2,
                          .parameter_names = {"mean", "shape"},
                          .support = support,
                          .log_density = log_density,
                          .cdf = cdf,
                          .quantile = quantile,
                          .draw = draw,
                          .moments = moments};
