#include "numeric/summary.h"

#include <float.h>

#include "numeric/simd.h"

SIMD_INLINE bool is_usable(double x) {
  return fabs(x) <= DBL_MAX;
}

SIMD_INLINE double deviation(double x, double mean) {
  return is_usable(x) ? x - mean : 0;
}

SIMD_LOOPS(void, summarise_sample,
           (int n, const double *x, double summary[SUMMARY_SIZE]),
           (n, x, summary)) {
  double count = 0, sum = 0, logs = 0, zeros = 0;
  FOR_LANES_REDUCE(i, n, + : count, sum, logs, zeros) {
    const double value = deviation(x[i], 0);
    count += is_usable(x[i]) ? 1 : 0;
    sum += value;
    logs += log(value == 0 ? 1 : fabs(value));
    zeros += x[i] == 0 ? 1 : 0;
  }
  if (count == 0) {
    memset(summary, 0, SUMMARY_SIZE * sizeof(double));
    return;
  }

  const double mean = sum / count;
  double squares = 0, lagged = 0, previous = 0, low = mean, high = mean;
  for (int i = 0; i < n; i++) {
    const double current = deviation(x[i], mean);
    const double value = is_usable(x[i]) ? x[i] : mean;
    squares += current * current;
    lagged += current * previous;
    low = lesser(value, low);
    high = greater(value, high);
    previous = current;
  }
  const double sd = sqrt(squares / count);
  const double memory = squares > 0 ? lagged / squares : 0;
  const double result[SUMMARY_SIZE] = {
      count, mean, sd, low, high, logs / count, zeros / count, memory};
  memcpy(summary, result, sizeof result);
}
