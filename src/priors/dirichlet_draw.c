/* Dirichlet draws: independent gammas over their sum. Where the sum could
 * underflow or overflow, the gammas are drawn as logarithms. */
#include "numeric/gamma.h"
#include "numeric/tails.h"
#include "priors/dirichlet.h"
#include "priors/dirichlet_slabs.h"

/* Invalid shapes, whose points end as NaN, are drawn as 1. */
SIMD_INLINE void draw_gammas(int n, int size, rng *generator,
                             const double *alpha, bool shared, bool as_logs,
                             double *out) {
  void (*draw)(rng *, int, const double *, bool, double *) =
      as_logs ? rng_log_gammas : rng_gammas;
  if (shared && (n >= 32 || n * (size_t)size < 8)) {
    for (int j = 0; j < size; j++)
      draw(generator, n, alpha + j, true, out + (size_t)j * n);
    return;
  }
  FOR_SLABS(s, n, size) {
    double shape[BLOCK];
    if (shared) {
      spread_components(n, s, alpha + s.first, shape);
    } else {
      const double *a = alpha + s.offset;
      FOR_LANES (k, s.length) {
        shape[k] = ((a[k] >= 0) & (a[k] < INFINITY)) ? a[k] : 1;
      }
    }
    draw(generator, s.length, shape, false, out + s.offset);
  }
}

SIMD_INLINE void divide_by_totals(int n, int size, double *x) {
  double total[BLOCK], totals[BLOCK];
  fill_lanes(n, 0, total);
  FOR_SLABS(s, n, size) {
    add_slab(n, s, x + s.offset, total);
  }
  spread_points(n, slab_at(n, size, 0), total, totals);
  FOR_SLABS(s, n, size) {
    double *value = x + s.offset;
    FOR_LANES (k, s.length) {
      value[k] /= totals[k];
    }
  }
}

/* With alphas under 1e-306, every log gamma of a point can be -Inf. Given that,
 * the largest is still component j with probability alpha_j / total. */
static int pick_vertex(int size, rng *generator, const double *alpha,
                       int stride, double total) {
  double left = rng_uniform(generator);
  int picked = 0;
  for (int j = 0; j < size && left > 0; j++) {
    const double share = alpha[(size_t)j * stride] / total;
    picked = share > 0 ? j : picked;
    left -= share;
  }
  return picked;
}

SIMD_INLINE void subtract_from_points(int n, int size, const double *amount,
                                      double *x) {
  double amounts[BLOCK];
  spread_points(n, slab_at(n, size, 0), amount, amounts);
  FOR_SLABS(s, n, size) {
    double *value = x + s.offset;
    FOR_LANES (k, s.length) {
      value[k] -= amounts[k];
    }
  }
}

/* Shifts each point's log gammas so that the largest is 0. */
SIMD_INLINE void shift_to_zero(int n, int size, rng *generator,
                               const double *alpha, bool shared,
                               const double *total, double *x) {
  double largest[BLOCK];
  fill_lanes(n, -INFINITY, largest);
  for (int j = 0; j < size; j++) {
    FOR_LANES (i, n) {
      largest[i] = greater(x[(size_t)j * n + i], largest[i]);
    }
  }
  for (int i = 0; i < n; i++) {
    if (largest[i] > -INFINITY)
      continue;
    const int set = shared ? 0 : i, stride = shared ? 1 : n;
    const int j = pick_vertex(size, generator, alpha + set, stride, total[set]);
    largest[i] = x[(size_t)j * n + i] = 0;
  }
  subtract_from_points(n, size, largest, x);
}

/* Sums the largest term apart, so that a log near 0 keeps its digits. */
SIMD_INLINE void normalise_logs(int n, int size, double *x) {
  double rest[BLOCK], ties[BLOCK], term[BLOCK], tie[BLOCK];
  fill_lanes(n, 0, rest);
  fill_lanes(n, -1, ties);
  FOR_SLABS(s, n, size) {
    const double *value = x + s.offset;
    FOR_LANES (k, s.length) {
      tie[k] = value[k] == 0 ? 1 : 0;
      term[k] = exp(value[k]) - tie[k];
    }
    add_slab(n, s, term, rest);
    add_slab(n, s, tie, ties);
  }
  FOR_LANES (i, n) {
    rest[i] = log1p(rest[i] + ties[i]);
  }
  subtract_from_points(n, size, rest, x);
}

SIMD_INLINE void exponentiate(int n, int size, double *x) {
  FOR_SLABS(s, n, size) {
    double *value = x + s.offset;
    FOR_LANES (k, s.length) {
      value[k] = exp(value[k]);
    }
  }
}

SIMD_INLINE bool draw_points(int n, int size, rng *generator,
                             const double *alpha, bool shared, bool log_scale,
                             double *out) {
  const int sets = shared ? 1 : n;
  double total[BLOCK];
  checked_totals(sets, size, alpha, total);
  int64_t invalid = 0, extreme = 0;
  FOR_LANES_REDUCE(i, sets, + : invalid, extreme) {
    invalid += !(total[i] > 0);
    extreme += (total[i] < 1) | (total[i] > 1e300);
  }
  const bool as_logs = log_scale || extreme > 0;
  if (invalid < sets) {
    draw_gammas(n, size, generator, alpha, shared, as_logs, out);
    if (as_logs)
      shift_to_zero(n, size, generator, alpha, shared, total, out);
    if (log_scale) {
      normalise_logs(n, size, out);
    } else {
      if (as_logs)
        exponentiate(n, size, out);
      divide_by_totals(n, size, out);
    }
  }
  for (int j = 0; invalid > 0 && j < size; j++)
    for (int i = 0; i < n; i++)
      if (!(total[shared ? 0 : i] > 0))
        out[(size_t)j * n + i] = NAN;
  return invalid == 0;
}

SIMD_LOOPS(bool, dirichlet_draw,
           (int n, int size, rng *generator, const double *alpha, bool shared,
            bool log_scale, double *out),
           (n, size, generator, alpha, shared, log_scale, out)) {
  return WITH_LANES(draw_points, n, size, generator, alpha, shared, log_scale,
                    out);
}
