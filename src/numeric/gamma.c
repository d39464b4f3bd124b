/* Marsaglia and Tsang (2000): for a shape of d + 1/3 >= 1, propose d (1 + w)^3
 * with w normal of variance 1/(9d). A smaller shape a is drawn at a + 1 and
 * multiplied by U^(1/a).
 *
 * Their acceptance probability equals exp(-3d R(w)), where R(w) is the integral
 * of t^3 / (1 + t) from 0 to w. Unlike the printed form, this does not cancel
 * for large d, and it gives a tight squeeze: R(w) <= w^4 / (4 min(1, 1 + w)).
 * The lanes that fail the squeeze are packed for the full test, and the few
 * that fail that are drawn again one at a time. */
#include "numeric/gamma.h"

#include "numeric/lanes.h"
#include "numeric/tails.h"

SIMD_INLINE double cube_scale(double shape) {
  return shape < 1 ? shape + 2.0 / 3 : shape - 1.0 / 3;
}

SIMD_INLINE double root_spread(double d) {
  return (1.0 / 3) / sqrt(d);
}

/* Written so that a tiny w is not rounded away before it is tripled. */
SIMD_INLINE double proposal(double d, double w) {
  const double root = 1 + w;
  return fabs(w) < 0x1p-10 ? d + d * (w * (3 + w * (3 + w)))
                           : d * (root * root * root);
}

/* Positive unless the uniform u is sure to accept w. */
SIMD_INLINE double doubt_of(double d, double w, double u) {
  return 0.75 * (d * (w * w)) * (w * w) - u * (w < 0 ? 1 + w : 1);
}

/* Positive if u rejects w. */
SIMD_INLINE double rejection_of(double d, double w, double u) {
  const double series =
      (w * w) * (w * w) *
      (1.0 / 4 - w * (1.0 / 5 - w * (1.0 / 6 - w * (1.0 / 7))));
  const double direct = w * (1 - w * (1.0 / 2 - w * (1.0 / 3))) - log(1 + w);
  const double chance = exp(-3 * (d * (fabs(w) < 0x1p-10 ? series : direct)));
  return ((w > -1) & (1 - u < chance)) ? 0 : 1;
}

static double draw_one(rng *generator, double d) {
  const double spread = root_spread(d);
  for (;;) {
    const double w = spread * rng_normal(generator);
    const double u = rng_uniform(generator);
    if (doubt_of(d, w, u) <= 0 || rejection_of(d, w, u) == 0)
      return proposal(d, w);
  }
}

/* Draws at each shape, raised by one where it is below one. */
static SIMD_LOOPS(void, draw_raised,
                  (rng * generator, int n, const double *shape, bool shared,
                   double *out),
                  (generator, n, shape, shared, out)) {
  double w[BLOCK], u[BLOCK], doubt[BLOCK];
  rng_normals(generator, n, w);
  rng_uniforms(generator, n, u);
  if (shared) {
    const double d = cube_scale(shape[0]), spread = root_spread(d);
    FOR_LANES (i, n) {
      w[i] *= spread;
      doubt[i] = doubt_of(d, w[i], u[i]);
      out[i] = proposal(d, w[i]);
    }
  } else {
    FOR_LANES (i, n) {
      const double d = cube_scale(shape[i]);
      w[i] *= root_spread(d);
      doubt[i] = doubt_of(d, w[i], u[i]);
      out[i] = proposal(d, w[i]);
    }
  }
  int lanes[BLOCK];
  const int count = flagged_lanes(n, doubt, lanes);
  if (count == 0)
    return;
  /* A part of a vector would be tested by scalar code, so the last is filled.
   */
  const int padded = (count + 7) / 8 * 8;
  double d[BLOCK];
  for (int k = 0; k < padded; k++) {
    const int i = lanes[k < count ? k : count - 1];
    d[k] = cube_scale(shape[shared ? 0 : i]);
    w[k] = w[i];
    u[k] = u[i];
  }
  FOR_LANES (k, padded) {
    doubt[k] = rejection_of(d[k], w[k], u[k]);
  }
  for (int k = 0; k < count; k++)
    if (doubt[k] > 0)
      out[lanes[k]] = draw_one(generator, d[k]);
}

/* Sets log U^(1/a) where the shape a is below one and 0 elsewhere, or returns
 * false if no shape is. */
static SIMD_LOOPS(bool, draw_log_factors,
                  (rng * generator, int n, const double *shape, bool shared,
                   double *out),
                  (generator, n, shape, shared, out)) {
  if (!any_below(shared ? 1 : n, shape, 1))
    return false;
  rng_exponentials(generator, n, out);
  if (shared) {
    const double a = fabs(shape[0]);
    FOR_LANES (i, n) {
      out[i] /= -a;
    }
  } else {
    FOR_LANES (i, n) {
      out[i] = shape[i] < 1 ? out[i] / -fabs(shape[i]) : 0;
    }
  }
  return true;
}

static SIMD_LOOPS(void, half_squared_normals,
                  (rng * generator, int n, double *out), (generator, n, out)) {
  rng_normals(generator, n, out);
  FOR_LANES (i, n) {
    out[i] *= 0.5 * out[i];
  }
}

/* Returns false, as draw_log_factors() does, if `out` needs no factor. */
static bool draw_parts(rng *generator, int n, const double *shape, bool shared,
                       double *out, double *log_factor) {
  if (shared && shape[0] == 1) {
    rng_exponentials(generator, n, out);
  } else if (shared && shape[0] == 0.5) {
    half_squared_normals(generator, n, out);
    return false;
  } else {
    draw_raised(generator, n, shape, shared, out);
  }
  return draw_log_factors(generator, n, shape, shared, log_factor);
}

static SIMD_LOOPS(void, apply_factors,
                  (int n, const double *log_factor, double *out),
                  (n, log_factor, out)) {
  FOR_LANES (i, n) {
    out[i] *= exp(log_factor[i]);
  }
}

static SIMD_LOOPS(void, take_logs,
                  (int n, const double *log_factor, double *out),
                  (n, log_factor, out)) {
  FOR_LANES (i, n) {
    out[i] = log(out[i]);
  }
  if (log_factor) {
    FOR_LANES (i, n) {
      out[i] += log_factor[i];
    }
  }
}

/* As draw_parts(), for one value. */
SIMD_INLINE bool draw_single(rng *generator, double shape, double *out,
                             double *log_factor) {
  *out = draw_one(generator, cube_scale(shape));
  if (shape >= 1)
    return false;
  *log_factor = rng_exponential(generator) / -fabs(shape);
  return true;
}

void rng_gammas(rng *generator, int n, const double *shape, bool shared,
                double *out) {
  double log_factor[BLOCK];
  if (n == 1) {
    if (draw_single(generator, *shape, out, log_factor))
      *out *= exp(*log_factor);
  } else if (draw_parts(generator, n, shape, shared, out, log_factor)) {
    apply_factors(n, log_factor, out);
  }
}

void rng_log_gammas(rng *generator, int n, const double *shape, bool shared,
                    double *out) {
  double log_factor[BLOCK];
  const bool has_factors =
      n == 1 ? draw_single(generator, *shape, out, log_factor)
             : draw_parts(generator, n, shape, shared, out, log_factor);
  take_logs(n, has_factors ? log_factor : NULL, out);
}
