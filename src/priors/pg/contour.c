/* The Polya-Gamma density and tails by inverting the Laplace transform
 * L(t) = (cosh(z / 2) / cosh(u / 2))^h, where u^2 = z^2 + 2 t.
 *
 * In v = sqrt(u^2 + pi^2) every singularity lies on the imaginary axis, and
 * along a vertical line e^(t x) falls like a normal density. So the midpoint
 * rule on the line through the saddle point converges geometrically, with no
 * cancellation. In t that line is a parabola, as in Weideman and Trefethen
 * (2007, Math. Comp. 76:1341). */
#include "numeric/angles.h"
#include "numeric/mills.h"
#include "priors/pg/cumulants.h"
#include "priors/pg/pg.h"

enum { NODES = 20 };

/* The nodes' spacing in Im(v) sqrt(x). They reach to where e^(t x) is e^-38. */
#define SPACING 0.436

/* Below this h, L is nearly constant. Its value at the crossing is then taken
 * out of the integrand, to which a constant adds only rounding error. */
#define SMALL_H 0.25

/* Above this h, the saddle-point approximation is as accurate as x itself. */
#define HUGE_H 1e16

/* A real point v, at which u and tanh(u / 2) are both real or both imaginary.
 */
typedef struct {
  double v_squared, u_squared;
  pair u, tanh;
} crossing;

static crossing crossing_at(double v_squared) {
  const double u_squared = v_squared - PG_PI_SQUARED;
  const double u = sqrt(fabs(u_squared));
  if (u_squared >= 0)
    return (crossing){v_squared, u_squared, {u, 0}, {tanh(u / 2), 0}};
  /* Near the pole at u = pi, only v knows the distance to it. */
  const pair half = turn(u < 2 ? u / 2 : v_squared / (2 * (PG_PI + u)));
  const double tangent = u < 2 ? half.im / half.re : half.re / half.im;
  return (crossing){v_squared, u_squared, {0, u}, {0, tangent}};
}

/* The mean and variance of PG(1, u). */
static cumulants tilted_cumulants(const crossing *c) {
  if (fabs(c->u_squared) < 1)
    return pg_cumulants_near_zero(c->u_squared);
  const double mean = (c->tanh.re + c->tanh.im) / (2 * (c->u.re + c->u.im));
  const double flat = 1 - c->tanh.re * c->tanh.re + c->tanh.im * c->tanh.im;
  return (cumulants){.first = mean, .second = (mean - flat / 4) / c->u_squared};
}

/* The v^2 at which PG(h, u) has mean x, to a tenth of the integrand's width.
 * The mean's reciprocal is concave in v^2, so Newton's method converges. */
static double saddle(double x, double h) {
  const double y = h / x, rough = y * y / 4 - 4;
  double v_squared = y < 4 ? y * (2 + 0.11685 * y)
                           : rough + 4 + PG_PI_SQUARED -
                                 4 / (1 + rough / 12 * (1 + rough / 30));
  /* That is within 2%, which is enough unless the integrand is narrow. */
  for (double error = 0.02; error * error * h > 0.04 && error > 1e-16;) {
    const crossing c = crossing_at(v_squared);
    const cumulants k = tilted_cumulants(&c);
    v_squared += 2 * k.first * (y * k.first - 1) / k.second;
    error *= error;
  }
  return v_squared;
}

SIMD_INLINE pair times(pair a, pair b) {
  return (pair){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* log(cosh(u / 2) / cosh(u0 / 2)) for u^2 = u0^2 + 2 shift, Im(shift) >= 0. It
 * is accurate however small the shift, as it must be: h multiplies it. Short
 * loops let the processor overlap their long chains of dependence. */
SIMD_INLINE void log_cosh_ratios(int n, const crossing *c,
                                 const double *shift_re, const double *shift_im,
                                 double *re, double *im) {
  double u_im[NODES];
  /* First d = (u - u0) / 4. */
  FOR_LANES (j, n) {
    const pair square = {c->u_squared + 2 * shift_re[j], 2 * shift_im[j]};
    const double modulus = sqrt(square.re * square.re + square.im * square.im);
    const double major = sqrt(0.5 * (modulus + fabs(square.re))) + 1e-100;
    const double minor = square.im / (2 * major);
    re[j] = square.re < 0 ? minor : major;
    u_im[j] = square.re < 0 ? major : minor;
  }
  FOR_LANES (j, n) {
    const pair total = {re[j] + c->u.re, u_im[j] + c->u.im};
    const double scale = 0.5 / (total.re * total.re + total.im * total.im);
    const pair d =
        times((pair){shift_re[j], shift_im[j]}, (pair){total.re, -total.im});
    re[j] = d.re * scale;
    im[j] = d.im * scale;
  }
  FOR_LANES (j, n) {
    re[j] = expm1(re[j]);
  }
  /* The ratio less 1 is 2 sinh d (sinh d + tanh(u0 / 2) cosh d). */
  FOR_LANES (j, n) {
    const double sinh_re = 0.5 * (re[j] + re[j] / (1 + re[j]));
    const double cosh_re = 1 + re[j] - sinh_re;
    const pair angle = turn(im[j]);
    const pair sinh_d = {sinh_re * angle.re, cosh_re * angle.im};
    const pair tilt =
        times(c->tanh, (pair){cosh_re * angle.re, sinh_re * angle.im});
    const pair half =
        times(sinh_d, (pair){sinh_d.re + tilt.re, sinh_d.im + tilt.im});
    re[j] = 2 * half.re;
    im[j] = 2 * half.im;
  }
  FOR_LANES (j, n) {
    const double principal = angle_of((pair){1 + re[j], im[j]});
    re[j] = 0.5 * log1p(re[j] * (2 + re[j]) + im[j] * im[j]);
    /* The continuous argument lies within pi / 2 of Im(u) / 2. */
    const int turns = (int)((0.5 * u_im[j] - principal) * (0.5 / PG_PI) + 0.5);
    im[j] = principal + 2 * PG_PI * turns;
  }
}

/* log L(t) / h at the crossing, whose t is given. */
static double log_transform(const crossing *c, double z, double t) {
  if (fabs(t) < 0.5 * (z + c->u.re + 1) && z - c->u.re < 2) {
    const pair shift = {-t, 0};
    pair ratio;
    log_cosh_ratios(1, c, &shift.re, &shift.im, &ratio.re, &ratio.im);
    return ratio.re;
  }
  return pg_log_cosh_half(z) + (c->u_squared < 0
                                    ? 0.5 * log1p(c->tanh.im * c->tanh.im)
                                    : -pg_log_cosh_half(c->u.re));
}

/* Sums over the nodes of the integrand, relative to its value at the crossing:
 * as it is, times the change in t, and divided by t. */
typedef struct {
  double density, slope, tail;
} node_sums;

static SIMD_LOOPS(node_sums, sum_nodes,
                  (const crossing *at, double x, double h, double t,
                   double spacing),
                  (at, x, h, t, spacing)) {
  const crossing c = *at;
  const double v = sqrt(c.v_squared);
  double shift_re[NODES], shift_im[NODES], re[NODES], im[NODES];
  FOR_LANES (j, NODES) {
    const double y = (j + 0.5) * spacing;
    shift_re[j] = -0.5 * y * y;
    shift_im[j] = v * y;
  }
  log_cosh_ratios(NODES, &c, shift_re, shift_im, re, im);
  if (h < SMALL_H) {
    FOR_LANES (j, NODES) {
      const pair half = turn(-0.5 * h * im[j]);
      const double grown = expm1(-h * re[j]), twice = 2 * (1 + grown) * half.im;
      const pair value = times((pair){grown - twice * half.im, twice * half.re},
                               turn(x * shift_im[j]));
      const double size = exp(x * shift_re[j]);
      re[j] = size * value.re;
      im[j] = size * value.im;
    }
  } else {
    FOR_LANES (j, NODES) {
      re[j] = exp(x * shift_re[j] - h * re[j]);
    }
    FOR_LANES (j, NODES) {
      const pair angle = turn(x * shift_im[j] - h * im[j]);
      im[j] = re[j] * angle.im;
      re[j] *= angle.re;
    }
  }
  double density = 0, slope = 0, tail = 0;
  FOR_LANES_REDUCE(j, NODES, + : density, slope, tail) {
    const pair value =
        times((pair){re[j], im[j]}, (pair){v, (j + 0.5) * spacing});
    const pair pole = {t + shift_re[j], shift_im[j]};
    density += value.re;
    slope += value.re * shift_re[j] - value.im * shift_im[j];
    tail += (value.re * pole.re + value.im * pole.im) /
            (pole.re * pole.re + pole.im * pole.im);
  }
  const double weight = spacing / PG_PI;
  return (node_sums){weight * density, weight * slope, weight * tail};
}

/* Daniels (1954), and the normal tail of the signed root of the exponent. */
static pg_point by_saddle_point(const crossing *c, double h, double t,
                                double exponent) {
  const double depth = fmax(-exponent, 0), root = sqrt(2.0) * sqrt(depth);
  const double log_variance = log(h) + log(tilted_cumulants(c).second);
  const double height = -depth - HALF_LOG_TWO_PI;
  return (pg_point){
      {height + log(mills_ratio(root)), t > 0, height - log_variance / 2}, t};
}

pg_point pg_by_contour(double x, double h, double z) {
  if (x / (1 + h) > 1e25 || z > 1e25) {
    /* The slowest gamma variable's exponential factor swamps all else. */
    const double rate = z * (z / 2) + PG_PI_SQUARED / 2;
    const double log_value = -(z * x * (z / 2) + x * (PG_PI_SQUARED / 2));
    return (pg_point){{log_value, false, log_value}, -rate};
  }

  /* A small h puts the saddle too near a singularity: keep a distance. */
  const crossing c = crossing_at(saddle(x, h) + 6 / x);
  const double t = (c.u_squared - z * z) / 2;
  const double log_unit = log_transform(&c, z, t);
  const double exponent = h * (t * (x / h) + log_unit);
  if (h > HUGE_H)
    return by_saddle_point(&c, h, t, exponent);

  const double spacing = SPACING / sqrt(x), frequency = 2 * PG_PI / spacing;
  const node_sums sums = sum_nodes(&c, x, h, t, spacing);
  const double mean = h * (z < 1e-8 ? 0.25 : tanh(z / 2) / (2 * z));
  const bool lower = h >= SMALL_H && x < mean;
  const double side = lower ? 1 : -1, pole = sqrt(z * z + PG_PI_SQUARED);

  /* The tail's integrand has a pole at t = 0. Where that is near enough to
   * disturb the rule, its effect is known exactly (Matta and Reichel 1971,
   * Math. Comp. 25:339). */
  double log_tail;
  if (fabs(x - mean) * pole < frequency) {
    const double distance = 2 * t / (sqrt(c.v_squared) + pole);
    const double residue = h < SMALL_H ? -expm1(h * log_unit) : 1;
    log_tail = log(side * sums.tail * exp(exponent) +
                   residue / (1 + exp(side * frequency * distance)));
  } else {
    log_tail = exponent + log(side * sums.tail);
  }
  return (pg_point){{log_tail, lower, exponent + log(sums.density)},
                    t + sums.slope / sums.density};
}
