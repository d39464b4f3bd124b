#include "numeric/sobol.h"

SIMD_INLINE uint32_t swap_bits(uint32_t x, int width, uint32_t mask) {
  return ((x >> width) & mask) | ((x & mask) << width);
}

SIMD_INLINE uint32_t reverse_bits(uint32_t x) {
  x = swap_bits(x, 1, 0x55555555);
  x = swap_bits(x, 2, 0x33333333);
  x = swap_bits(x, 4, 0x0f0f0f0f);
  x = swap_bits(x, 8, 0x00ff00ff);
  return swap_bits(x, 16, 0x0000ffff);
}

/* The recurrence of Bratley and Fox (1988). Returns the rest of the table. */
static const int *read_axis(const int *table, int bits, uint32_t *v) {
  const uint32_t polynomial = (uint32_t)*table++;
  const int degree = SOBOL_BITS - 1 - __builtin_clz(polynomial);
  for (int b = 0; b < degree && b < bits; b++)
    v[b] = (uint32_t)table[b] << (SOBOL_BITS - 1 - b);
  for (int b = degree; b < bits; b++) {
    v[b] = v[b - degree] >> degree;
    for (int lag = 1; lag <= degree; lag++)
      v[b] ^= ((polynomial >> (degree - lag)) & 1) * v[b - lag];
  }
  return table + degree;
}

sobol_sequence sobol_set_up(sobol_axis *axes, int dimension, const int *table,
                            uint64_t end, rng *scrambler) {
  int bits = 0;
  while (UINT64_C(1) << bits < end)
    bits++;
  for (int b = 0; b < bits; b++)
    axes[0].direction[b] = UINT32_C(1) << (SOBOL_BITS - 1 - b);
  for (int j = 1; j < dimension; j++)
    table = read_axis(table, bits, axes[j].direction);

  /* A scrambled axis is kept with its leading digit in the lowest bit. */
  for (int j = 0; scrambler && j < dimension; j++) {
    for (int b = 0; b < bits; b++)
      axes[j].direction[b] = reverse_bits(axes[j].direction[b]);
    for (int k = 0; k < SOBOL_KEYS; k++)
      axes[j].key[k] = (uint32_t)(rng_word(scrambler) >> 32);
  }
  return (sobol_sequence){axes, dimension, scrambler != NULL, 0};
}

/* Owen's (1995) nested scramble with its flips drawn from a hash (Laine and
 * Karras 2011; Burley 2020, JCGT 9:4). Sums and products carry only upward, so
 * each digit's flip depends on just the digits before it. The last key makes
 * every point exactly uniform. */
SIMD_INLINE uint32_t scramble(uint32_t x, const uint32_t *key) {
  x ^= x * UINT32_C(0x6c50b47c);
  x = (x + key[0]) * (key[1] | 1);
  x ^= x * (key[2] << 1);
  x += key[3];
  x ^= x * UINT32_C(0xb82f1e52);
  x ^= x * UINT32_C(0xc7afe636);
  return x ^ key[4];
}

/* Converts through a signed integer, which vector units can do. */
SIMD_INLINE double fraction(uint32_t digits) {
  return (int32_t)(digits ^ UINT32_C(0x80000000)) * 0x1p-32 + 0.5;
}

SIMD_LOOPS(void, sobol_block,
           (const sobol_sequence *sequence, uint32_t first, int n, double *u,
            ptrdiff_t stride),
           (sequence, first, n, u, stride)) {
  /* Each point differs from the one before by a single direction number. */
  uint8_t flipped[BLOCK];
  for (int i = 1; i < n; i++)
    flipped[i] = (uint8_t)__builtin_ctz(first + i);

  for (int j = 0; j < sequence->dimension; j++, u += stride) {
    const sobol_axis *axis = sequence->axes + j;
    uint32_t digits[BLOCK], x = 0;
    for (uint32_t gray = first ^ (first >> 1); gray; gray &= gray - 1)
      x ^= axis->direction[__builtin_ctz(gray)];
    digits[0] = x;
    PRAGMA(GCC unroll 4)
    for (int i = 1; i < n; i++)
      digits[i] = x ^= axis->direction[flipped[i]];

    const double offset = sequence->offset;
    if (sequence->scrambled)
      FOR_LANES (i, n) {
        /* Twenty more hashed digits, and a final 1 that keeps off the edges. */
        const uint32_t y = scramble(digits[i], axis->key);
        const uint32_t more = ((y ^ axis->key[0]) * UINT32_C(0x9e3779b9)) >> 11;
        u[i] = fraction(reverse_bits(y)) + (int32_t)(more | 1) * 0x1p-53;
      }
    else
      FOR_LANES (i, n) {
        u[i] = fraction(digits[i]) + offset;
      }
  }
}
