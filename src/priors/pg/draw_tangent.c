/* Exact Polya-Gamma draws by rejection from an inverse Gaussian.
 *
 * log R is concave, so its tangent at any point bounds it. An exponential
 * factor only changes the drift of a first-passage law, so the envelope is an
 * inverse Gaussian. With the tangent near the mean, four proposals in five or
 * more are accepted, whatever h and z. The alternating series settles nearly
 * all of them (Devroye 1986, section IV.5), and the density the rest. */
#include "priors/pg/pg.h"
#include "priors/pg/rejection.h"
#include "priors/pg/series.h"

/* A tangent is computed to this relative accuracy, then raised by the margin.
 */
#define TANGENT_ACCURACY 1e-5
#define TANGENT_MARGIN 1.001

/* Bounds the rounding error of the series, as a share of its size. */
#define SERIES_ROUNDING 0x1p-48

/* Beyond this many terms the density is the quicker judge. */
enum { MOST_TERMS = 100 };

/* For each value, R(x) <= height exp(-fall (x - touch)), and the inverse
 * Gaussian that results. Only the first is filled if they are `shared`. */
typedef struct {
  bool shared;
  const double *h, *z;
  double touch[BLOCK], height[BLOCK], fall[BLOCK];
  double mean[BLOCK], sharpness[BLOCK];
} envelopes;

SIMD_INLINE void find_tangents(int n, envelopes *e) {
  const double *h = e->h, *z = e->z;
  FOR_LANES (i, n) {
    /* Near z / tanh(z / 2). The offset in h spares a small h a heavy tail. */
    const double square = lesser(z[i] * z[i], 1e8);
    const double drift =
        sqrt(square + 4 / (1 + square * (1.0 / 12 + square * (1.0 / 300))));
    e->touch[i] = (h[i] + 0.3) / (2 * drift);
  }
  pg_series series;
  pg_series_start(n, e->touch, h, &series);
  for (int64_t k = 1, rough = n; rough > 0; k += PG_STRIDE) {
    rough = 0;
    FOR_LANES_REDUCE(i, n, + : rough) {
      const double gap = pg_series_extend(&series, i, (double)k, h[i], true);
      rough += gap > TANGENT_ACCURACY * fabs(series.sum[i]);
    }
  }
  FOR_LANES (i, n) {
    const double fall = -pg_series_slope(&series, i, e->touch[i], h[i]);
    const double drift = z[i] < 1e100 ? sqrt(z[i] * z[i] + 2 * fall) : z[i];
    e->height[i] = TANGENT_MARGIN * series.sum[i];
    e->fall[i] = fall;
    e->mean[i] = 0.5 * h[i] / drift;
    e->sharpness[i] = lesser(0.5 * h[i] * drift, PG_SHARPEST);
  }
}

/* Adds terms from k on. Returns R - level roughly, or 0 if its sign is open. */
SIMD_INLINE double compare(pg_series *series, int i, int k, double h,
                           double level) {
  const double gap = pg_series_extend(series, i, k, h, false);
  const double ahead = series->sum[i] - level;
  return fabs(ahead) > gap + SERIES_ROUNDING * series->size[i] ? ahead : 0;
}

/* Gives `lead` the sign of R(x) - level. */
SIMD_INLINE void judge(int n, const double *x, const double *h,
                       const double *level, double *lead) {
  pg_series series;
  pg_series_start(n, x, h, &series);
  int k = 1;
  int64_t open = n;
  for (; open > n / 16 && k < MOST_TERMS; k += PG_STRIDE) {
    open = 0;
    FOR_LANES_REDUCE(i, n, + : open) {
      lead[i] = compare(&series, i, k, h[i], level[i]);
      open += lead[i] == 0;
    }
  }
  for (int i = 0; open > 0; i++) {
    if (lead[i] != 0)
      continue;
    open--;
    for (int j = k; lead[i] == 0 && j < MOST_TERMS; j += PG_STRIDE)
      lead[i] = compare(&series, i, j, h[i], level[i]);
    if (lead[i] == 0)
      lead[i] = pg_exact_factor(x[i], h[i]) - level[i];
  }
}

/* Proposes from envelope i, or from envelope 0 if `shared`. */
SIMD_INLINE void propose_from(int n, const envelopes *e, bool shared,
                              rng *generator, double *x, double *lead) {
  double level[BLOCK], exponent[BLOCK];
  rng_normals(generator, n, x);
  rng_uniforms(generator, n, level);
  FOR_LANES (i, n) {
    const int at = shared ? 0 : i;
    const passage_draw draw = pg_passage(e->sharpness[at], x[i], level[i]);
    x[i] = e->mean[at] * (e->sharpness[at] * draw.over_shape);
    level[i] = draw.spare * e->height[at];
    exponent[i] = e->fall[at] * (e->touch[at] - x[i]);
  }
  FOR_LANES (i, n) {
    level[i] *= exp(exponent[i]);
  }
  judge(n, x, e->h, level, lead);
}

static SIMD_LOOPS(void, propose,
                  (int n, const int *index, const void *context, rng *generator,
                   double *x, double *lead),
                  (n, index, context, generator, x, lead)) {
  const envelopes *e = context;
  envelopes picked;
  double h[BLOCK];
  if (index) {
    picked.h = h;
    for (int i = 0; i < n; i++) {
      const int from = e->shared ? 0 : index[i];
      h[i] = e->h[from];
      picked.touch[i] = e->touch[from];
      picked.height[i] = e->height[from];
      picked.fall[i] = e->fall[from];
      picked.mean[i] = e->mean[from];
      picked.sharpness[i] = e->sharpness[from];
    }
    propose_from(n, &picked, false, generator, x, lead);
  } else if (e->shared) {
    WITH_LANES(propose_from, n, e, true, generator, x, lead);
  } else {
    propose_from(n, e, false, generator, x, lead);
  }
}

SIMD_LOOPS(void, pg_draw_tangent,
           (int n, rng *generator, const double *h, const double *z,
            bool shared, double *out),
           (n, generator, h, z, shared, out)) {
  envelopes e;
  e.shared = shared || n == 1;
  e.h = h;
  e.z = z;
  WITH_LANES(find_tangents, e.shared ? 1 : n, &e);
  pg_accept_all(n, propose, &e, generator, out);
}
