/* Normal and exponential draws by the ziggurat of Marsaglia and Tsang (2000,
 * JSS 5:8). The layer and the position within it come from separate bits, as
 * Doornik (2005) asks, and 1,024 layers keep 99.3% of draws on the fast path.
 */
#include "numeric/rng.h"

enum { LAYERS = 1024 };

/* Layer k spans [0, edge[k]] by [height[k], height[k + 1]]; all have one area.
 * Layer 0 stands for the base strip together with the tail past edge[1]. */
typedef struct {
  double edge[LAYERS + 1], height[LAYERS + 1];
} ziggurat;

typedef enum { NORMAL, EXPONENTIAL } curve;

/* Written once, when the library loads. */
static ziggurat tables[2];

SIMD_INLINE double curve_height(curve shape, double x) {
  return scalar_exp(shape == NORMAL ? -0.5 * x * x : -x);
}

/* `tail` and `area` solve the equation that closes the top layer at height 1.
 */
static void build_table(curve shape, double tail, double area) {
  ziggurat *z = tables + shape;
  z->edge[1] = tail;
  z->height[1] = curve_height(shape, tail);
  z->edge[0] = area / z->height[1];
  for (int k = 2; k < LAYERS; k++) {
    z->height[k] = z->height[k - 1] + area / z->edge[k - 1];
    const double depth = -log(z->height[k]);
    z->edge[k] = shape == NORMAL ? sqrt(2 * depth) : depth;
  }
  z->height[LAYERS] = 1;
}

void rng_build_tables(void) {
  build_table(NORMAL, 4.038849846109504523, 1.226324646353088073e-3);
  build_table(EXPONENTIAL, 9.256164544265543687, 9.796789906620209169e-4);
}

/* Uniform on (-1, 1) for the normal, on (0, 1) for the exponential. */
SIMD_INLINE double position(curve shape, uint64_t word) {
  const double u = word_to_uniform(word);
  return shape == NORMAL ? 2 * u - 1 : u;
}

/* Marsaglia (1964): exponential proposals for the normal past `start`. */
static double normal_tail(rng *r, double start) {
  for (;;) {
    const double excess = -scalar_log(rng_uniform(r)) / start;
    if (-2 * scalar_log(rng_uniform(r)) > excess * excess)
      return start + excess;
  }
}

/* Carries on from a word whose point may lie outside the curve. */
static double finish_draw(rng *r, curve shape, uint64_t word) {
  const ziggurat *z = tables + shape;
  for (;; word = rng_word(r)) {
    const uint64_t k = word % LAYERS;
    const double x = position(shape, word) * z->edge[k];
    if (fabs(x) < z->edge[k + 1])
      return x;
    if (k == 0)
      return shape == NORMAL ? copysign(normal_tail(r, z->edge[1]), x)
                             : z->edge[1] - scalar_log(rng_uniform(r));
    const double rise = rng_uniform(r) * (z->height[k + 1] - z->height[k]);
    if (z->height[k] + rise < curve_height(shape, x))
      return x;
  }
}

/* `at` is the word's position. */
SIMD_INLINE double draw(rng *r, curve shape, uint64_t word, double at) {
  const double *edge = tables[shape].edge + word % LAYERS;
  const double x = at * edge[0];
  if (__builtin_expect((shape == NORMAL ? fabs(x) : x) < edge[1], 1))
    return x;
  return finish_draw(r, shape, word);
}

SIMD_INLINE void fill(rng *r, curve shape, int n, double *out) {
  uint64_t words[BLOCK];
  rng_words(r, n, words);
  FOR_LANES (i, n) {
    out[i] = position(shape, words[i]);
  }
  /* Scalar look-ups beat gather instructions here. */
  PRAGMA(GCC unroll 4)
  for (int i = 0; i < n; i++)
    out[i] = draw(r, shape, words[i], out[i]);
}

static SIMD_LOOPS(void, normal_block, (rng * r, int n, double *out),
                  (r, n, out)) {
  fill(r, NORMAL, n, out);
}

static SIMD_LOOPS(void, exponential_block, (rng * r, int n, double *out),
                  (r, n, out)) {
  fill(r, EXPONENTIAL, n, out);
}

double rng_normal(rng *r) {
  const uint64_t word = rng_word(r);
  return draw(r, NORMAL, word, position(NORMAL, word));
}

double rng_exponential(rng *r) {
  const uint64_t word = rng_word(r);
  return draw(r, EXPONENTIAL, word, position(EXPONENTIAL, word));
}

void rng_normals(rng *r, int n, double *out) {
  if (n == 1)
    *out = rng_normal(r);
  else
    normal_block(r, n, out);
}

void rng_exponentials(rng *r, int n, double *out) {
  if (n == 1)
    *out = rng_exponential(r);
  else
    exponential_block(r, n, out);
}
