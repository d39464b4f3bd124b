/* Approximate Polya-Gamma draws for large h, in constant time.
 *
 * The first gamma variables of the defining sum are drawn exactly. The rest is
 * replaced by a shifted inverse Gaussian with the same three cumulants, a law
 * to which it tends as z grows. Where pg.c chooses this sampler, the Kolmogorov
 * distance to PG(h, z) is below 3e-10 (bench/pg-exactness.R). */
#include "numeric/gamma.h"
#include "priors/pg/cumulants.h"
#include "priors/pg/pg.h"

enum { EXACT_TERMS = 3 };

/* For h = 1: the gammas' scales, and the law that stands for the rest. */
typedef struct {
  double scale[EXACT_TERMS][BLOCK];
  double shift[BLOCK], mean[BLOCK], sharpness[BLOCK];
} expansion;

SIMD_INLINE void expand(int n, const double *z, expansion *e) {
  FOR_LANES (i, n) {
    const cumulants whole = pg_scaled_cumulants(z[i]);
    const double unit = 1 / greater(z[i], 1), square = unit * unit;
    double first = whole.first * unit, second = whole.second * unit * square;
    double third = whole.third * unit * square * square;
    PRAGMA(GCC unroll 3)
    for (int k = 0; k < EXACT_TERMS; k++) {
      const double scale =
          2 / (PG_PI_SQUARED * (2 * k + 1) * (2 * k + 1) + z[i] * z[i]);
      e->scale[k][i] = scale;
      first -= scale;
      second -= scale * scale;
      third -= 2 * scale * scale * scale;
    }
    const double rate = 3 * second / third;
    e->mean[i] = rate * second;
    e->sharpness[i] = rate * e->mean[i];
    e->shift[i] = first - e->mean[i];
  }
}

SIMD_INLINE void draw(int n, rng *generator, const double *h, const double *z,
                      bool shared, double *out) {
  expansion e;
  double normal[BLOCK], uniform[BLOCK], gamma[EXACT_TERMS * BLOCK];
  expand(shared ? 1 : n, z, &e);
  rng_normals(generator, n, normal);
  rng_uniforms(generator, n, uniform);
  if (n == 1) {
    rng_gammas(generator, EXACT_TERMS, h, true, gamma);
  } else {
    int64_t others = 0;
    FOR_LANES_REDUCE(i, n, + : others) {
      others += h[i] != h[0];
    }
    for (int k = 0; k < EXACT_TERMS; k++)
      rng_gammas(generator, n, h, others == 0, gamma + (ptrdiff_t)k * n);
  }
  FOR_LANES (i, n) {
    const int at = shared ? 0 : i;
    const double sharpness = lesser(h[i] * e.sharpness[at], PG_SHARPEST);
    const double rest =
        sharpness * pg_passage(sharpness, normal[i], uniform[i]).over_shape;
    double total = h[i] * (e.shift[at] + e.mean[at] * rest);
    PRAGMA(GCC unroll 3)
    for (int k = 0; k < EXACT_TERMS; k++)
      total += gamma[k * n + i] * e.scale[k][at];
    out[i] = total;
  }
}

SIMD_LOOPS(void, pg_draw_large,
           (int n, rng *generator, const double *h, const double *z,
            bool shared, double *out),
           (n, generator, h, z, shared, out)) {
  if (n == 1)
    draw(1, generator, h, z, true, out);
  else if (shared)
    draw(n, generator, h, z, true, out);
  else
    draw(n, generator, h, z, false, out);
}
