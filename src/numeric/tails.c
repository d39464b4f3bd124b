#include "numeric/tails.h"

#include "numeric/lanes.h"

/* log(1 - p), given its rounded argument's logarithm: the rounding error of
 * 1 - p is known exactly, and a first-order term restores it. */
SIMD_INLINE double restore_complement(double log_rounded, double p) {
  const double rounded = 1 - p;
  return log_rounded + ((1 - rounded) - p) / rounded;
}

SIMD_LOOPS(void, write_tails,
           (int n, const double *factor, const double *exponent,
            const double *side, tail_scale scale, double *out),
           (n, factor, exponent, side, scale, out)) {
  static const double zeros[BLOCK];
  const double wanted = scale.lower ? -1 : 1;
  const double *tail = factor;
  if (exponent) {
    FOR_LANES (i, n) {
      out[i] = factor[i] * exp(exponent[i]);
    }
    tail = out;
  } else {
    exponent = zeros;
  }
  if (!scale.log) {
    FOR_LANES (i, n) {
      const double p = tail[i];
      out[i] = side[i] * wanted > 0 ? p : 1 - p;
    }
    return;
  }
  FOR_LANES (i, n) {
    const double given = factor[i], p = tail[i], match = side[i] * wanted;
    const double logarithm = log(match > 0 ? given : 1 - p);
    const double same = logarithm + exponent[i];
    out[i] = match > 0 ? same : restore_complement(logarithm, p);
  }
}

SIMD_LOOPS(void, read_tails,
           (int n, const double *p, tail_scale scale, double *lower,
            double *upper),
           (n, p, scale, lower, upper)) {
  double *same = scale.lower ? lower : upper;
  double *other = scale.lower ? upper : lower;
  if (scale.log) {
    FOR_LANES (i, n) {
      same[i] = exp(p[i]);
      other[i] = -expm1(-size_at_most(p[i], 40));
    }
  } else {
    FOR_LANES (i, n) {
      same[i] = p[i];
      other[i] = 1 - p[i];
    }
  }
}

SIMD_LOOPS(void, read_log_tails,
           (int n, const double *p, tail_scale scale, double *log_lower,
            double *log_upper),
           (n, p, scale, log_lower, log_upper)) {
  double *same = scale.lower ? log_lower : log_upper;
  double *other = scale.lower ? log_upper : log_lower;
  if (!scale.log) {
    FOR_LANES (i, n) {
      same[i] = log(p[i]);
      other[i] = restore_complement(log(1 - p[i]), p[i]);
    }
    return;
  }
  read_tails(n, p, scale, log_lower, log_upper);
  FOR_LANES (i, n) {
    const double tail = same[i], rest = other[i];
    const double logarithm = log(tail < 0.5 ? 1 - tail : rest);
    other[i] = tail < 0.5 ? restore_complement(logarithm, tail) : logarithm;
    same[i] = p[i];
  }
}
