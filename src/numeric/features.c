#include "numeric/features.h"

#include "numeric/simd.h"

SIMD_INLINE double shape_at(const feature_shape *shape, double score) {
  const double *c = shape->coefficient;
  const double z = greater(lesser(score, shape->limit), -shape->limit);
  const double value = c[0] + z * (c[1] + z * (c[2] + z * (c[3] + z * c[4])));
  const double from_lower = score > shape->lower ? value : 0;
  return score <= shape->upper ? from_lower : 0;
}

/* Fills `values` from row `start` on, and returns their sum of squares. */
static SIMD_LOOPS(double, evaluate,
                  (const feature_factor *factors, int start, int n,
                   double *restrict values),
                  (factors, start, n, values)) {
  const feature_shape shape = *factors[0].shape;
  const double *scores = factors[0].scores + start;
  FOR_LANES (i, n) {
    values[i] = shape_at(&shape, scores[i]);
  }
  for (int k = 1; k < MOST_FACTORS && factors[k].scores; k++) {
    const feature_shape other_shape = *factors[k].shape;
    const double *other_scores = factors[k].scores + start;
    FOR_LANES (i, n) {
      values[i] *= shape_at(&other_shape, other_scores[i]);
    }
  }
  double squares = 0;
  FOR_LANES_REDUCE(i, n, + : squares) {
    squares += values[i] * values[i];
  }
  return squares;
}

SIMD_INLINE double sum_of(const double *values, int n) {
  double sum = 0;
  FOR_LANES_REDUCE(i, n, + : sum) {
    sum += values[i];
  }
  return sum;
}

SIMD_LOOPS(double, feature_batch_sums,
           (const feature_factor *factors, int rows, int batches, double *sums),
           (factors, rows, batches, sums)) {
  double values[BLOCK], squares = 0, sum = 0;
  int batch = 0;
  int64_t batch_end = rows / batches;
  for (int start = 0, n = 0; start < rows; start += n) {
    n = rows - start < BLOCK ? rows - start : BLOCK;
    if (batches == rows) {
      squares += evaluate(factors, start, n, sums + start);
      continue;
    }
    squares += evaluate(factors, start, n, values);
    for (int done = 0, stop = 0; done < n; done = stop) {
      stop = batch_end - start < n ? (int)(batch_end - start) : n;
      sum += sum_of(values + done, stop - done);
      if (start + stop == batch_end) {
        sums[batch++] = sum;
        sum = 0;
        batch_end = ((int64_t)batch + 1) * rows / batches;
      }
    }
  }
  return squares;
}
