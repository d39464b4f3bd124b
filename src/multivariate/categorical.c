/* Classes from log weights, by inversion. The largest weight is made 1. A set
 * that is all -Inf, or holds NaN or Inf, then has a total of NaN. */
#include "multivariate/categorical.h"

#include "multivariate/law.h"
#include "numeric/lanes.h"

/* Up to here, counting in vectors beats a search. */
enum { FEW_CLASSES = 48 };

SIMD_INLINE void cumulate(int n, int size, const double *log_weights,
                          double *out) {
  double peak[BLOCK];
  fill_lanes(n, -INFINITY, peak);
  for (ptrdiff_t j = 0; j < size; j++)
    FOR_LANES (i, n) {
      peak[i] = greater(log_weights[j * n + i], peak[i]);
    }
  for (ptrdiff_t j = 0; j < size; j++)
    FOR_LANES (i, n) {
      out[j * n + i] = log_weights[j * n + i] - peak[i];
    }
  FOR_LANES (k, n * size) {
    out[k] = exp(out[k]);
  }
  for (ptrdiff_t j = 1; j < size; j++)
    FOR_LANES (i, n) {
      out[j * n + i] += out[(j - 1) * n + i];
    }
}

static SIMD_LOOPS(void, prepare,
                  (const multi_parameters *par, bool for_draws, double *state),
                  (par, for_draws, state)) {
  (void)for_draws;
  cumulate(1, par->size, par->value[0], state);
}

SIMD_LOOPS(void, classes_at,
           (int n, int size, const double *cumulative, const double *share,
            double *out),
           (n, size, cumulative, share, out)) {
  const double total = cumulative[size - 1];
  if (size <= FEW_CLASSES) {
    fill_lanes(n, 1, out);
    for (int j = 0; j < size - 1; j++)
      FOR_LANES (i, n) {
        out[i] += cumulative[j] < share[i] * total ? 1 : 0;
      }
    return;
  }
  /* All lanes halve their ranges together, so that their loads overlap. */
  int start[BLOCK];
  memset(start, 0, sizeof *start * n);
  for (int length = size; length > 1; length -= length / 2)
    for (int i = 0, half = length / 2; i < n; i++)
      start[i] += half * (cumulative[start[i] + half - 1] < share[i] * total);
  FOR_LANES (i, n) {
    out[i] = start[i] + 1;
  }
}

static SIMD_LOOPS(bool, draw,
                  (int n, const multi_parameters *par, rng *generator,
                   double *out, double *work),
                  (n, par, generator, out, work)) {
  const ptrdiff_t last = par->size - 1;
  double share[BLOCK];
  rng_uniforms(generator, n, share);
  if (par->state) {
    const bool valid = !isnan(par->state[last]);
    if (valid)
      classes_at(n, par->size, par->state, share, out);
    else
      fill_lanes(n, NAN, out);
    return valid;
  }
  cumulate(n, par->size, par->value[0], work);
  int64_t invalid = 0;
  FOR_LANES_REDUCE(i, n, + : invalid) {
    share[i] *= work[last * n + i];
    out[i] = share[i] > 0 ? 1 : NAN;
    invalid += !(share[i] > 0);
  }
  for (ptrdiff_t j = 0; j < last; j++)
    FOR_LANES (i, n) {
      out[i] += work[j * n + i] < share[i] ? 1 : 0;
    }
  return invalid == 0;
}

const multi_law law_cat_log = {.name = "cat_log",
                               .n_parameters = 1,
                               .parameter_names = {"log_weights"},
                               .shapes = {AS_VECTOR},
                               .point_shape = AS_CLASS,
                               .work = 1,
                               .prepare = prepare,
                               .draw = draw};
