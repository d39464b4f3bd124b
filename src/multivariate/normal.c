/* The normal law with precision Q = L L' and mean Q^-1 b. A point x has the
 * standard normal coordinates L' x - L^-1 b (Rue 2001, JRSS B 63:325). */
#include "multivariate/law.h"
#include "numeric/lanes.h"
#include "numeric/special.h"

enum { SHIFT, ROOT };

static triangle root_of(const multi_parameters *par) {
  return (triangle){par->value[ROOT], par->size, par->size, par->shared[ROOT]};
}

/* L^-1 b for each point. */
static void whitened_means(int n, const multi_parameters *par, double *out) {
  if (par->state) {
    spread_sets(n, par->size, par->state, true, out);
    return;
  }
  spread_sets(n, par->size, par->value[SHIFT], par->shared[SHIFT], out);
  solve_triangle(n, root_of(par), false, out, par->host);
}

static void prepare(const multi_parameters *par, bool for_draws,
                    double *state) {
  (void)for_draws;
  whitened_means(1, par, state);
}

SIMD_INLINE bool all_finite(int count, const double *x) {
  int64_t others = 0;
  FOR_LANES_REDUCE(k, count, + : others) {
    others += !(fabs(x[k]) < INFINITY);
  }
  return others == 0;
}

static bool is_finite_point(int n, ptrdiff_t size, const double *x, int i) {
  for (ptrdiff_t j = 0; j < size; j++)
    if (!isfinite(x[j * n + i]))
      return false;
  return true;
}

static SIMD_LOOPS(bool, draw,
                  (int n, const multi_parameters *par, rng *generator,
                   double *out, double *work),
                  (n, par, generator, out, work)) {
  const int count = n * par->size;
  whitened_means(n, par, work);
  fill_normals(generator, count, out);
  FOR_LANES (k, count) {
    out[k] += work[k];
  }
  solve_triangle(n, root_of(par), true, out, par->host);
  if (all_finite(count, out))
    return true;
  for (int i = 0; i < n; i++)
    if (!is_finite_point(n, par->size, out, i))
      for (int k = i; k < count; k += n)
        out[k] = NAN;
  return false;
}

SIMD_INLINE void subtract_squares(int n, ptrdiff_t p, const double *z,
                                  const double *mean, double *out) {
  for (ptrdiff_t j = 0; j < p; j++)
    FOR_LANES (i, n) {
      const double gap = z[j * n + i] - mean[j * n + i];
      out[i] -= 0.5 * gap * gap;
    }
}

static SIMD_LOOPS(bool, log_density,
                  (int n, const multi_parameters *par, const double *x,
                   double *out, double *work),
                  (n, par, x, out, work)) {
  const ptrdiff_t p = par->size;
  double *mean = work, *z = work + p * n;
  whitened_means(n, par, mean);
  times_triangle(n, root_of(par), true, x, z);
  fill_lanes(n, -HALF_LOG_TWO_PI * (double)p, out);
  add_log_determinants(n, root_of(par), 1, out);
  WITH_LANES(subtract_squares, n, p, z, mean, out);
  if (all_finite(n, out))
    return true;
  bool clean = true;
  const bool shared = par->shared[SHIFT];
  for (int i = 0; i < n; i++) {
    if (isfinite(out[i]))
      continue;
    double missing = first_missing(n, p, x, i);
    if (!isnan(missing))
      missing =
          first_missing(shared ? 1 : n, p, par->value[SHIFT], shared ? 0 : i);
    const bool valid = is_finite_point(n, p, mean, i);
    out[i] = isnan(missing) ? missing : valid ? -INFINITY : NAN;
    clean &= valid || isnan(missing);
  }
  return clean;
}

const multi_law law_mvn_canonical = {.name = "mvn_canonical",
                                     .n_parameters = 2,
                                     .parameter_names = {"b", "Q"},
                                     .shapes = {AS_VECTOR, AS_MATRIX},
                                     .point_shape = AS_VECTOR,
                                     .work = 2,
                                     .prepare = prepare,
                                     .draw = draw,
                                     .log_density = log_density};
