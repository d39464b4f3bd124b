/* The series of DLMF 8.7.1 below shape + 2, and the even part of the continued
 * fraction 8.9.2 above. Both run backwards from a fixed depth, in every lane.
 */
#include "numeric/gamma_tails.h"

#include "numeric/lanes.h"
#include "numeric/normal.h"
#include "numeric/special.h"

/* Below, the series' complement cancels; above, it is long. */
#define LEAST_SHAPE 0.1
#define MOST_SHAPE 400.0

enum { MOST_STEPS = 6 };

SIMD_INLINE bool is_ordinary(double shape) {
  return (shape >= LEAST_SHAPE) & (shape <= MOST_SHAPE);
}

/* `rate` is the size of the log tail's slope in log y. */
static SIMD_LOOPS(void, evaluate,
                  (int n, const double *shape, const double *y,
                   double *log_tail, double *side, double *rate),
                  (n, shape, y, log_tail, side, rate)) {
  double series[BLOCK], fraction[BLOCK], largest = 0;
  for (int i = 0; i < n; i++) {
    largest = greater(is_ordinary(shape[i]) ? shape[i] : 0, largest);
    series[i] = 1;
    fraction[i] = INFINITY;
  }
  for (int k = 45 + (int)(7.5 * sqrt(largest)); k > 0; k--)
    FOR_LANES (i, n) {
      series[i] = 1 + series[i] * y[i] / (shape[i] + k);
      fraction[i] =
          y[i] - shape[i] + (2 * k - 1) - k * (k - shape[i]) / fraction[i];
    }
  FOR_LANES (i, n) {
    const double a = shape[i], r = y[i] / a;
    const double log_height = 0.5 * log(a) - HALF_LOG_TWO_PI -
                              stirling_error(a) - a * exp_excess(log(r), r);
    const bool plain = is_ordinary(a) & (y[i] > 1e-300) & (y[i] < 1e300);
    side[i] = y[i] < a + 2 ? -1 : 1;
    rate[i] = y[i] < a + 2 ? a / series[i] : fraction[i];
    log_tail[i] = plain ? log_height - log(rate[i]) : NAN;
  }
}

void gamma_log_tails(int n, const double *shape, const double *y,
                     double *log_tail, double *side) {
  double rate[BLOCK];
  evaluate(n, shape, y, log_tail, side, rate);
}

/* Halley's method in log y. It starts from Wilson and Hilferty's (1931) cube,
 * or from the power law at 0 where that is higher. */
SIMD_LOOPS(void, gamma_quantiles,
           (int n, const double *shape, const double *log_lower,
            const double *log_upper, double *y),
           (n, shape, log_lower, log_upper, y)) {
  double z[BLOCK], log_tail[BLOCK], side[BLOCK], rate[BLOCK], step[BLOCK];
  assume_lanes(n);
  FOR_LANES (i, n) {
    z[i] = exp(lesser(log_lower[i], log_upper[i]));
  }
  normal_quantiles(n, z, z);
  FOR_LANES (i, n) {
    const double a = shape[i],
                 normal = log_lower[i] < log_upper[i] ? z[i] : -z[i];
    const double root = 1 - 1 / (9 * a) + normal / (3 * sqrt(a));
    y[i] = greater(a * root * root * root,
                   exp((log_lower[i] + log_gamma(a + 1)) / a));
  }
  int64_t moving = 1;
  for (int round = 0; round < MOST_STEPS && moving > 0; round++) {
    evaluate(n, shape, y, log_tail, side, rate);
    moving = 0;
    FOR_LANES_REDUCE(i, n, + : moving) {
      const double slope = -side[i] * rate[i], bend = shape[i] - y[i] - slope;
      const double wanted = side[i] > 0 ? log_upper[i] : log_lower[i];
      const double newton = (wanted - log_tail[i]) / slope;
      y[i] *= exp(newton / greater(1 + 0.5 * newton * bend, 0.5));
      step[i] = fabs(newton) * (1 + fabs(bend));
      moving += step[i] > 1e-5;
    }
  }
  FOR_LANES (i, n) {
    y[i] = step[i] <= 1e-5 ? y[i] : NAN;
  }
}
