#include "numeric/normal.h"

#include "numeric/lanes.h"

/* Every lane takes the central piece. The 15% in the tails are packed together,
 * so that only they pay for a logarithm and a root. */
SIMD_LOOPS(void, normal_quantiles, (int n, const double *p, double *z),
           (n, p, z)) {
  int lane[BLOCK];
  double beyond[BLOCK], tail_p[BLOCK], r[BLOCK], size[BLOCK];
  FOR_LANES (i, n) {
    beyond[i] = fabs(p[i] - 0.5) - NORMAL_CENTRE_HALF_WIDTH;
  }
  const int tails = flagged_lanes(n, beyond, lane);
  gather_lanes(tails, lane, p, tail_p);

  FOR_LANES (i, n) {
    z[i] = normal_quantile_centre(p[i] - 0.5);
  }
  FOR_LANES (k, tails) {
    r[k] = log(lesser(tail_p[k], 1 - tail_p[k]));
  }
  FOR_LANES (k, tails) {
    r[k] = sqrt(-r[k]);
    size[k] = normal_quantile_near_tail(r[k]);
  }
  for (int k = 0; k < tails; k++) {
    if (r[k] > 5)
      size[k] = isinf(r[k]) ? INFINITY : normal_quantile_far_tail(r[k]);
    z[lane[k]] = copysign(size[k], tail_p[k] - 0.5);
  }
}
