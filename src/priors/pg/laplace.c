/* The Laplace transform (cosh(z / 2) / cosh(u / 2))^h, with u^2 = z^2 + 2 t.
 * The ratio's logarithm keeps its digits for small t, since h multiplies it. */
#include "priors/pg/pg.h"

/* cosh(z / 2 + gap) / cosh(z / 2) - 1, given expm1(gap) and tanh(z / 2). */
SIMD_INLINE double cosh_excess(double grown, double slope) {
  return grown / (1 + grown) * (0.5 * grown + slope * (1 + 0.5 * grown));
}

/* log(cosh(u / 2) / cosh(z / 2)) for any t but NaN; -Inf from the first zero of
 * the numerator on. */
static double log_cosh_growth(double t, double z) {
  if (t == 0 || t == INFINITY)
    return t;
  const double reach = sqrt(2.0) * sqrt(fabs(t));
  if (t < 0 && reach >= z) {
    const double angle = sqrt(reach - z) * sqrt(reach + z);
    if (angle >= PG_PI)
      return -INFINITY;
    const double sine = sin(angle / 4);
    return log1p(-2 * sine * sine) - pg_log_cosh_half(z);
  }
  const double u = t < 0 ? sqrt(z - reach) * sqrt(z + reach) : hypot(z, reach);
  const double gap = 0.5 * t / (0.5 * u + 0.5 * z);
  return fabs(gap) > 1 ? gap + log((1 + exp(-u)) / (1 + exp(-z)))
                       : log1p(cosh_excess(expm1(gap), tanh(z / 2)));
}

SIMD_LOOPS(void, pg_laplace,
           (int n, const double *t, const double *h, const double *z,
            bool shared, double *out),
           (n, t, h, z, shared, out)) {
  double slope[BLOCK], gap[BLOCK], unusual[BLOCK];
  if (shared) {
    fill_lanes(n, tanh(0.5 * z[0]), slope);
  } else {
    FOR_LANES (i, n) {
      slope[i] = tanh(0.5 * z[i]);
    }
  }
  FOR_LANES (i, n) {
    const double square = z[i] * z[i] + 2 * t[i];
    const double half_gap = t[i] / (sqrt(square) + z[i]);
    /* Nothing overflows or cancels within these limits, which NaN is not. */
    const double in_range = fabs(half_gap - 149.5) < 150.5 ? square : 0;
    unusual[i] = in_range > 1e-290 ? (in_range < 1e290 ? 0 : 1) : 1;
    gap[i] = half_gap;
  }
  FOR_LANES (i, n) {
    out[i] = cosh_excess(expm1(gap[i]), slope[i]);
  }
  FOR_LANES (i, n) {
    out[i] = -h[i] * log1p(out[i]);
  }
  int lanes[BLOCK];
  const int count = flagged_lanes(n, unusual, lanes);
  for (int k = 0; k < count; k++)
    out[lanes[k]] = -h[lanes[k]] * log_cosh_growth(t[lanes[k]], z[lanes[k]]);
  FOR_LANES (i, n) {
    out[i] = exp(out[i]);
  }
}
