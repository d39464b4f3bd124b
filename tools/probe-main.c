/* The other half of configure's probe. */
#ifdef _OPENMP
#include <omp.h>
#endif

void probe_loop(int n, double *x);

int main(void) {
  double x[16] = {0};
  probe_loop(16, x);
#ifdef _OPENMP
  if (omp_get_max_threads() < 1)
    return 1;
#endif
  return x[15] != 1;
}
