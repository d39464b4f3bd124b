/* Chooses the instruction set. MCMCLAB_INSTRUCTIONS can hold it down, to test
 * the other copies of the loops or to repeat an older processor's results. */
#include "numeric/simd.h"

#ifdef SIMD_CHOICE
#include <stdlib.h>

simd_level simd_chosen = SIMD_BASELINE;

#define HAS(feature) __builtin_cpu_supports(feature)

__attribute__((constructor)) static void choose_instructions(void) {
  const char *most = getenv("MCMCLAB_INSTRUCTIONS");
  __builtin_cpu_init();
  if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2")) ||
      (most && strcmp(most, "baseline") == 0))
    return;
  simd_chosen = SIMD_AVX2;
  if (!(HAS("avx512f") && HAS("avx512dq") && HAS("avx512vl") &&
        HAS("avx512bw")) ||
      (most && strcmp(most, "avx2") == 0))
    return;
  simd_chosen = SIMD_AVX512;
}
#endif
