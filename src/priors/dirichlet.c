/* The Dirichlet's density, measured from its mean as in Loader (2000). With
 * r = x / mean for each component, it is
 *
 *   log f(x) = log f(mean) - sum(alpha (r - 1 - log r) + log r),
 *
 * and log f(mean) comes from Stirling's errors. No term is much larger than the
 * result, however large the alphas. */
#include "priors/dirichlet.h"

#include "numeric/special.h"
#include "priors/dirichlet_slabs.h"

/* Brings any sum of finite alphas within range. */
#define SMALL_UNIT 0x1p-64

static double total_in_small_units(int size, const double *alpha, int stride) {
  double total = 0;
  for (int j = 0; j < size; j++)
    total += alpha[(size_t)j * stride] * SMALL_UNIT;
  return total;
}

/* For n sets of alphas and their checked totals. */
SIMD_INLINE void log_normalisers(int n, int size, const double *alpha,
                                 const double *total, double *out) {
  double log_total[BLOCK], log_totals[BLOCK], term[BLOCK];
  FOR_LANES (i, n) {
    log_total[i] = log(total[i]);
  }
  for (int i = 0; i < n; i++)
    if (total[i] == INFINITY)
      log_total[i] =
          log(total_in_small_units(size, alpha + i, n)) - log(SMALL_UNIT);
  FOR_LANES (i, n) {
    const double value = stirling_error(lesser(total[i], 1e300)) +
                         HALF_LOG_TWO_PI - 0.5 * log_total[i];
    out[i] = total[i] > 0 ? value : NAN;
  }
  spread_points(n, slab_at(n, size, 0), log_total, log_totals);
  FOR_SLABS(s, n, size) {
    const double *a = alpha + s.offset;
    FOR_LANES (k, s.length) {
      const double positive = a[k] + (a[k] > 0 ? 0 : 1);
      const double value = log_totals[k] - 0.5 * log(positive) -
                           HALF_LOG_TWO_PI - stirling_error(positive);
      term[k] = (a[k] > 0 ? 1 : 0) * value;
    }
    add_slab(n, s, term, out);
  }
}

SIMD_LOOPS(double, dirichlet_log_normaliser, (int size, const double *alpha),
           (size, alpha)) {
  double total, log_normaliser;
  checked_totals(1, size, alpha, &total);
  log_normalisers(1, size, alpha, &total, &log_normaliser);
  return log_normaliser;
}

/* The sum above for one point on the simplex, with zeros and with ratios beyond
 * the doubles. Where one factor of the density is 0, so is the density. */
static double careful_sum(int size, const double *x, int x_stride,
                          const double *alpha, int alpha_stride, double total) {
  const double unit = total < INFINITY ? 1 : SMALL_UNIT;
  if (unit < 1)
    total = total_in_small_units(size, alpha, alpha_stride);
  const double log_total = log(total) - log(unit);
  double sum = 0;
  for (int j = 0; j < size; j++) {
    const double a = alpha[(size_t)j * alpha_stride];
    const double value = x[(size_t)j * x_stride];
    if (a == 0 ? value > 0 : value == 0 && a > 1)
      return INFINITY;
    if (value == 0) {
      sum += a == 0 ? 0 : a == 1 ? -1 : -INFINITY;
      continue;
    }
    const double mean = a * unit / total, r = value / mean;
    if (isnormal(mean) && isnormal(r)) {
      sum += a * exp_excess(log(r), r) + log(r);
    } else {
      const double t = log(value) - log(a) + log_total;
      sum += value * total / unit - a * (1 + t) + t;
    }
  }
  return isnan(sum) ? INFINITY : sum;
}

/* The first NaN among one point's values, or else 0. */
static double first_nan(int size, const double *value, int stride) {
  for (int j = 0; j < size; j++)
    if (isnan(value[(size_t)j * stride]))
      return value[(size_t)j * stride];
  return 0;
}

/* The sums above for ordinary points; others get NaN. */
SIMD_INLINE void plain_sums(int n, int size, const double *x,
                            const double *alpha, bool shared,
                            const double *total, double *sum) {
  double totals[BLOCK], spread[BLOCK], ratios[BLOCK], term[BLOCK];
  spread_points(n, slab_at(n, size, 0), total, totals);
  fill_lanes(n, 0, sum);
  FOR_SLABS(s, n, size) {
    const double *a = alpha + s.offset, *value = x + s.offset;
    if (shared && n > 1) {
      spread_components(n, s, alpha + s.first, spread);
      a = spread;
      for (int j = 0; j < s.components; j++)
        fill_lanes(n, total[0] / alpha[s.first + j], ratios + (size_t)j * n);
    } else {
      FOR_LANES (k, s.length) {
        ratios[k] = totals[k] / a[k];
      }
    }
    FOR_LANES (k, s.length) {
      const double ratio = value[k] * ratios[k];
      const double r = lesser(greater(ratio, 1e-305), 1e305), t = log(r);
      const double ordinary = a[k] * exp_excess(t, r) + t;
      const double other = ((a[k] == 0) & (value[k] == 0)) ? 0 : NAN;
      term[k] = r == ratio ? ordinary : other;
    }
    add_slab(n, s, term, sum);
  }
}

/* `out` holds the log normalisers on entry. */
SIMD_INLINE bool log_densities(int n, int size, const double *x,
                               const double *alpha, bool shared,
                               const double *total, double *out) {
  double x_total[BLOCK], sum[BLOCK];
  checked_totals(n, size, x, x_total);
  plain_sums(n, size, x, alpha, shared, total, sum);
  bool clean = true;
  for (int i = 0; i < n; i++) {
    const bool inside = fabs(x_total[i] - 1) <= SIMPLEX_TOLERANCE;
    if (inside && !isnan(out[i] - sum[i])) {
      out[i] -= sum[i];
      continue;
    }
    const double *a = shared ? alpha : alpha + i;
    const int stride = shared ? 1 : n;
    double missing = first_nan(size, x + i, n);
    if (!isnan(missing) && isnan(out[i]))
      missing = first_nan(size, a, stride);
    if (isnan(missing))
      out[i] = missing;
    else if (isnan(out[i]))
      clean = false;
    else
      out[i] -=
          inside ? careful_sum(size, x + i, n, a, stride, total[i]) : INFINITY;
  }
  return clean;
}

SIMD_INLINE void shared_log_densities(int n, int size, const double *x,
                                      const double *alpha,
                                      double log_normaliser, double *out) {
  double total[BLOCK];
  checked_totals(1, size, alpha, total);
  fill_lanes(n, total[0], total);
  fill_lanes(n, log_normaliser, out);
  log_densities(n, size, x, alpha, true, total, out);
}

SIMD_LOOPS(void, dirichlet_log_density,
           (int n, int size, const double *x, const double *alpha,
            double log_normaliser, double *out, double *gradient),
           (n, size, x, alpha, log_normaliser, out, gradient)) {
  WITH_LANES(shared_log_densities, n, size, x, alpha, log_normaliser, out);
  for (int j = 0; gradient && j < size; j++, x += n, gradient += n) {
    const double power = alpha[j] > 0 ? alpha[j] - 1 : 0;
    FOR_LANES (i, n) {
      const double slope = power == 0 ? 0 : power / x[i];
      const double other = out[i] == -INFINITY ? 0 : out[i];
      gradient[i] = out[i] > -INFINITY ? slope : other;
    }
  }
}

SIMD_LOOPS(bool, dirichlet_log_density_each,
           (int n, int size, const double *x, const double *alpha, double *out),
           (n, size, x, alpha, out)) {
  double total[BLOCK];
  checked_totals(n, size, alpha, total);
  log_normalisers(n, size, alpha, total, out);
  return log_densities(n, size, x, alpha, false, total, out);
}
