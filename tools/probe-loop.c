/* Half of configure's probe: a loop that another file calls. */
#include "numeric/simd.h"

#if defined(MCMCLAB_CLONES) && !defined(SIMD_CHOICE)
#error "This processor has one instruction set."
#endif

SIMD_LOOPS(void, probe_loop, (int n, double *x), (n, x)) {
  FOR_LANES (i, n) {
    x[i] = exp(x[i]);
  }
}
