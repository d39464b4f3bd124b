#include "numeric/rng.h"

#include "numeric/tile.h"

static const uint64_t GOLDEN_GAP = UINT64_C(0x9e3779b97f4a7c15);

void rng_seed(rng *r, uint64_t key, uint64_t stream) {
  /* The first word determines the key, and then any other the stream, so no two
   * (key, stream) pairs share a state. */
  r->scalar[0] = hash_word(key + GOLDEN_GAP);
  uint64_t counter = hash_word(r->scalar[0] ^ stream);
  for (int k = 1; k < 4; k++)
    r->scalar[k] = hash_word(counter += GOLDEN_GAP);
  r->lanes_seeded = false;
}

static void seed_lanes(rng *r) {
  for (int k = 0; k < 4; k++)
    for (int lane = 0; lane < RNG_LANES; lane++)
      r->lanes[k][lane] = hash_word(rng_word(r));
  r->lanes_seeded = true;
}

/* Advances the eight streams `rounds` times. A local copy of the state stays in
 * registers. */
static SIMD_LOOPS(void, lane_words, (rng * r, int rounds, uint64_t *out),
                  (r, rounds, out)) {
  uint64_t s[4][RNG_LANES];
  memcpy(s, r->lanes, sizeof s);
  for (int round = 0; round < rounds; round++, out += RNG_LANES) {
    FOR_TILE (lane, RNG_LANES, 4)
      out[lane] =
          xoshiro_step(s[0] + lane, s[1] + lane, s[2] + lane, s[3] + lane);
  }
  memcpy(r->lanes, s, sizeof s);
}

void rng_words(rng *r, int n, uint64_t *out) {
  const int rounds = n / RNG_LANES;
  if (rounds > 0) {
    if (!r->lanes_seeded)
      seed_lanes(r);
    lane_words(r, rounds, out);
  }
  for (int i = rounds * RNG_LANES; i < n; i++)
    out[i] = rng_word(r);
}

static SIMD_LOOPS(void, uniform_block, (rng * r, int n, double *out),
                  (r, n, out)) {
  uint64_t words[BLOCK];
  rng_words(r, n, words);
  FOR_LANES (i, n) {
    out[i] = word_to_uniform(words[i]);
  }
}

void rng_uniforms(rng *r, int n, double *out) {
  if (n == 1)
    *out = rng_uniform(r);
  else
    uniform_block(r, n, out);
}
