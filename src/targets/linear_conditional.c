/* The effects of a linear model, given its scales. */
#include "numeric/lanes.h"
#include "numeric/special.h"
#include "targets/linear_model.h"

static ptrdiff_t triangle_size(const linear_model *m) {
  return m->rest * (m->rest + 1) / 2;
}

size_t conditional_size(const linear_model *m) {
  return (1 + m->scales) + m->lead + 2 * (m->rest + 1) + triangle_size(m);
}

double conditional_cost(const linear_model *m) {
  const double lead = (double)m->lead, width = (double)m->rest + 3;
  return (1.5 * lead + 0.5 * width) * width * width;
}

/* Kahan's summation. Over thousands of effects, plain rounding would be more
 * than a table can bear. */
SIMD_INLINE void add_compensated(double term, double *sum, double *lost) {
  const double owed = term + *lost, grown = *sum + owed;
  *lost = owed - (grown - *sum);
  *sum = grown;
}

/* Rotates in a row that is zero before column `first`, by the Givens rotations
 * without square roots of Gentleman (1973, J. Inst. Maths Applics 12:329).
 * Normal equations would square the condition number, and the weights here
 * differ by any factor. */
SIMD_INLINE void add_row(int n, ptrdiff_t rest, const double *values,
                         ptrdiff_t first, double *weight, conditional c,
                         double *row, double *lost) {
  double kept[BLOCK], added[BLOCK];
  for (ptrdiff_t k = first; k <= rest; k++)
    fill_lanes(n, values[k], row + k * n);
  double *above = c.triangle + first * (2 * rest - first + 1) / 2 * n;
  for (ptrdiff_t j = first; j < rest; j++) {
    double *pivot = c.pivot + j * n;
    const double *x = row + j * n;
    FOR_LANES (i, n) {
      const double grown = pivot[i] + weight[i] * x[i] * x[i];
      const double inverse = 1 / grown, share = pivot[i] * inverse;
      const double pull = weight[i] * x[i] * inverse;
      kept[i] = grown > DBL_MIN ? share : 1;
      added[i] = grown > DBL_MIN ? pull : 0;
      pivot[i] = grown;
      weight[i] *= kept[i];
    }
    for (ptrdiff_t k = j + 1; k <= rest; k++, above += n)
      FOR_LANES (i, n) {
        const double value = row[k * n + i];
        row[k * n + i] = value - x[i] * above[i];
        above[i] = kept[i] * above[i] + added[i] * value;
      }
  }
  FOR_LANES (i, n) {
    add_compensated(weight[i] * row[rest * n + i] * row[rest * n + i],
                    c.pivot + rest * n + i, lost + i);
  }
}

static SIMD_LOOPS(void, eliminate,
                  (int n, const linear_model *m, conditional c, double *row),
                  (n, m, c, row)) {
  const ptrdiff_t rest = m->rest;
  const double *sigma = noise_sd(n, m, c.sd);
  double weight[BLOCK], noise[BLOCK], prior[BLOCK], lost[BLOCK];
  fill_lanes(n, 0, lost);
  memset(c.triangle, 0, sizeof *row * triangle_size(m) * n);
  fill_lanes(n, 0, c.pivot + rest * n);
  for (ptrdiff_t j = 0; j < rest; j++) {
    const double *sd = prior_sd(n, m, c.sd, rest_at(m, j));
    const double precision = m->precision[rest_at(m, j)];
    FOR_LANES (i, n) {
      c.pivot[j * n + i] = precision / (sd[i] * sd[i]);
    }
  }
  FOR_LANES (i, n) {
    noise[i] = 1 / (sigma[i] * sigma[i]);
  }
  for (ptrdiff_t j = 0; j <= rest; j++) {
    memcpy(weight, noise, sizeof *weight * n);
    add_row(n, rest, m->rest_rows + j * (rest + 1), j, weight, c, row, lost);
  }
  if (m->lead == 0)
    return;
  const double *sd = prior_sd(n, m, c.sd, m->lead_at);
  FOR_LANES (i, n) {
    prior[i] = m->precision[m->lead_at] / (sd[i] * sd[i]);
  }
  /* Integrating out a lead effect lightens its row, and cancels nothing. */
  for (ptrdiff_t j = 0; j < m->lead; j++) {
    const double square = m->singular[j] * m->singular[j];
    FOR_LANES (i, n) {
      const double precision = square * noise[i] + prior[i];
      c.lead_precision[j * n + i] = precision;
      weight[i] = noise[i] * (prior[i] / precision);
    }
    add_row(n, rest, m->lead_rows + j * (rest + 1), 0, weight, c, row, lost);
  }
}

conditional condition_on(int n, const linear_model *m, const double *scales,
                         double *work) {
  conditional c;
  c.sd = take_rows(&work, 1 + m->scales, n);
  c.lead_precision = take_rows(&work, m->lead, n);
  c.pivot = take_rows(&work, m->rest + 1, n);
  c.triangle = take_rows(&work, triangle_size(m), n);
  standard_deviations(n, m, scales, c.sd);
  eliminate(n, m, c, work);
  return c;
}

SIMD_LOOPS(void, log_marginal,
           (int n, const linear_model *m, const conditional *given,
            double *out),
           (n, m, given, out)) {
  const double *sigma = noise_sd(n, m, given->sd);
  double sum[BLOCK], lost[BLOCK];
  fill_lanes(n, 0, lost);
  fill_lanes(n, 0, sum);
  for (ptrdiff_t j = 0; j < m->effects; j++) {
    const bool leads = j < m->lead;
    const double *precision = leads ? given->lead_precision + j * n
                                    : given->pivot + (j - m->lead) * n;
    const double *sd =
        prior_sd(n, m, given->sd, leads ? m->lead_at : rest_at(m, j - m->lead));
    FOR_LANES (i, n) {
      add_compensated(log(precision[i] * sd[i] * sd[i]), sum + i, lost + i);
    }
  }
  const double constant = m->constant + (double)m->effects * HALF_LOG_TWO_PI;
  FOR_LANES (i, n) {
    out[i] = constant - m->observations * log(sigma[i]) -
             0.5 * (sum[i] + given->pivot[m->rest * n + i]);
  }
}

SIMD_LOOPS(void, colour_effects,
           (int n, const linear_model *m, const conditional *given,
            double mean_share, double *effects),
           (n, m, given, mean_share, effects)) {
  const ptrdiff_t rest = m->rest;
  const double *above = given->triangle + triangle_size(m) * n;
  for (ptrdiff_t j = rest - 1; j >= 0; j--) {
    double *own = effects + rest_at(m, j) * n;
    above -= (rest - j) * n;
    FOR_LANES (i, n) {
      own[i] = own[i] / sqrt(given->pivot[j * n + i]) +
               mean_share * above[(rest - j - 1) * n + i];
    }
    for (ptrdiff_t k = j + 1; k < rest; k++) {
      const double *later = effects + rest_at(m, k) * n;
      FOR_LANES (i, n) {
        own[i] -= above[(k - j - 1) * n + i] * later[i];
      }
    }
  }
  const double *sigma = noise_sd(n, m, given->sd);
  double left[BLOCK], noise[BLOCK];
  FOR_LANES (i, n) {
    noise[i] = 1 / (sigma[i] * sigma[i]);
  }
  for (ptrdiff_t j = 0; j < m->lead; j++) {
    const double *row = m->lead_rows + j * (rest + 1);
    double *own = effects + (m->lead_at + j) * n;
    fill_lanes(n, mean_share * row[rest], left);
    for (ptrdiff_t k = 0; k < rest; k++) {
      const double *other = effects + rest_at(m, k) * n;
      FOR_LANES (i, n) {
        left[i] -= row[k] * other[i];
      }
    }
    FOR_LANES (i, n) {
      const double sd = 1 / sqrt(given->lead_precision[j * n + i]);
      own[i] = sd * (own[i] + sd * m->singular[j] * noise[i] * left[i]);
    }
  }
  for (ptrdiff_t j = 0; !m->centered && j < m->effects; j++) {
    const double *sd = prior_sd(n, m, given->sd, j);
    FOR_LANES (i, n) {
      effects[j * n + i] /= sd[i];
    }
  }
}
