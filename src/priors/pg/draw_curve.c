/* Approximate Polya-Gamma draws in bulk for one large h and one z: a polynomial
 * in a normal draw, through exact quantiles. It is used only if it fits. */
#include "priors/pg/pg.h"

/* The polynomial covers normal scores up to this size, beyond which lies a
 * probability of 1e-15. */
#define REACH 8.0

/* The error allowed, in standard deviations: ten times closer than the sampler
 * of draw_large.c. */
#define CURVE_ACCURACY 5e-11

bool pg_curve_build(const invertible_law *which, pg_curve *curve) {
  double offset[CHEBYSHEV_NODES];
  curve->centre = which->centre;
  for (int i = 0; i < CHEBYSHEV_NODES; i++) {
    const double score = REACH * chebyshev_node(i);
    const double tail = 0.5 * erfc(fabs(score) / sqrt(2.0));
    offset[i] = invert_tail(which, tail, (tail_scale){.lower = score < 0}) -
                which->centre;
  }
  /* The second term is the rounding of the quantiles. */
  const double error =
      chebyshev_fit(offset, curve->power) + 1e-15 * which->centre;
  return error < CURVE_ACCURACY * which->centre * which->spread;
}

SIMD_LOOPS(void, pg_draw_curve,
           (int n, rng *generator, const pg_curve *curve, double *out),
           (n, generator, curve, out)) {
  const pg_curve local = *curve; /* Cannot alias `out`. */
  rng_normals(generator, n, out);
  FOR_LANES (i, n) {
    const double t = copysign(lesser(fabs(out[i]) * (1 / REACH), 1), out[i]);
    out[i] = local.centre + chebyshev_value(local.power, t);
  }
}
