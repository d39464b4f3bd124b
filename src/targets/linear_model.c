/* The posterior of a linear model. A point is the effects, then the unknown
 * scales. The parts are the scales' priors, then the table of their posterior.
 */
#include "targets/linear_model.h"

#include "numeric/lanes.h"
#include "numeric/matrix.h"

enum { FACTS, SCALE_OF, PRECISION, SINGULAR, ROTATION, LEAD_ROWS, REST_ROWS };
/* The elements of FACTS. */
enum { LEAD_AT, SCALES, HAS_SIGMA, VARIANCES, CENTERED, ROWS, CONSTANT, COUNT };

bool read_linear_model(const parameter *p, linear_model *m) {
  if (p[FACTS].length != COUNT)
    return false;
  const double *facts = p[FACTS].values;
  *m = (linear_model){.effects = p[SCALE_OF].length,
                      .lead = p[SINGULAR].length,
                      .lead_at = (ptrdiff_t)facts[LEAD_AT],
                      .rest = p[SCALE_OF].length - p[SINGULAR].length,
                      .scales = (int)facts[SCALES],
                      .has_sigma = facts[HAS_SIGMA] != 0,
                      .variances = facts[VARIANCES] != 0,
                      .centered = facts[CENTERED] != 0,
                      .observations = facts[ROWS],
                      .constant = facts[CONSTANT],
                      .scale_of = p[SCALE_OF].values,
                      .precision = p[PRECISION].values,
                      .singular = p[SINGULAR].values,
                      .rotation =
                          p[ROTATION].length > 0 ? p[ROTATION].values : NULL,
                      .lead_rows = p[LEAD_ROWS].values,
                      .rest_rows = p[REST_ROWS].values};
  return m->scales <= LINEAR_MAX_SCALES && p[PRECISION].length == m->effects &&
         (!m->rotation || p[ROTATION].length == m->lead * m->lead) &&
         p[LEAD_ROWS].length == m->lead * (m->rest + 1) &&
         p[REST_ROWS].length == (m->rest + 1) * (m->rest + 1);
}

static bool set_up(node *self, const purpose *goal) {
  linear_model *m = goal->allocate(goal->owner, sizeof *m);
  if (!read_linear_model(self->parameters, m))
    return false;
  self->state = m;
  self->cube_dimension = self->dimension;
  self->work += 2 * m->effects + 1 + m->scales;
  self->cost += 4.0 * (double)(m->effects * (m->rest + 1)) +
                4.0 * (double)self->parameters[ROTATION].length;
  if (goal->use != FOR_DENSITY) {
    self->work += conditional_size(m);
    self->cost += conditional_cost(m);
  }
  return self->dimension == m->effects + m->scales &&
         self->part_count == m->scales + (m->scales > 0);
}

SIMD_LOOPS(void, standard_deviations,
           (int n, const linear_model *m, const double *scales, double *sd),
           (n, m, scales, sd)) {
  fill_lanes(n, 1, sd);
  const double squared = m->variances;
  FOR_LANES (i, m->scales * n) {
    const double root = sqrt(scales[i]);
    sd[n + i] = squared > 0 ? root : scales[i];
  }
}

void rotate_lead(int n, const linear_model *m, bool back, double *effects,
                 double *work) {
  if (!m->rotation)
    return;
  double *lead = effects + m->lead_at * n;
  matrix_times_block((square_matrix){m->rotation, m->lead, DENSE, !back}, n,
                     lead, work);
  memcpy(lead, work, sizeof *lead * m->lead * n);
}

/* Takes a row's fit by the rest, from column `first` on, off its `residual`.
 * Adds the square to `squares`, and half its descent to `score`, if any. */
SIMD_INLINE void fit_row(int n, const linear_model *m, const double *row,
                         ptrdiff_t first, const double *effects,
                         double *residual, double *squares, double *score) {
  for (ptrdiff_t k = first; k < m->rest; k++)
    FOR_LANES (i, n) {
      residual[i] -= row[k] * effects[rest_at(m, k) * n + i];
    }
  FOR_LANES (i, n) {
    squares[i] += residual[i] * residual[i];
  }
  for (ptrdiff_t k = first; score && k < m->rest; k++)
    FOR_LANES (i, n) {
      score[rest_at(m, k) * n + i] += row[k] * residual[i];
    }
}

/* The sum of squared residuals, and in `score` the design times them. */
SIMD_INLINE void fit(int n, const linear_model *m, double *effects,
                     double *squares, double *score, double *work) {
  const ptrdiff_t width = m->rest + 1;
  double residual[BLOCK];
  fill_lanes(n, 0, squares);
  if (score)
    memset(score, 0, sizeof *score * m->effects * n);
  rotate_lead(n, m, false, effects, work);
  for (ptrdiff_t j = 0; j < m->lead; j++) {
    const double *row = m->lead_rows + j * width;
    const ptrdiff_t at = (m->lead_at + j) * n;
    FOR_LANES (i, n) {
      residual[i] = row[m->rest] - m->singular[j] * effects[at + i];
    }
    fit_row(n, m, row, 0, effects, residual, squares, score);
    if (score)
      FOR_LANES (i, n) {
        score[at + i] = m->singular[j] * residual[i];
      }
  }
  for (ptrdiff_t j = 0; j < width; j++) {
    const double *row = m->rest_rows + j * width;
    fill_lanes(n, row[m->rest], residual);
    fit_row(n, m, row, j, effects, residual, squares, score);
  }
  if (score)
    rotate_lead(n, m, true, score, work);
}

/* Row 0 of each is for the known scales, as in standard_deviations(). */
typedef struct {
  double inverse[LINEAR_MAX_SCALES + 1][BLOCK];
  double slope[LINEAR_MAX_SCALES + 1][BLOCK];
} by_scale;

/* Adds the effects' prior, and turns the likelihood's gradient by the effects
 * into the whole gradient by `x`. */
SIMD_INLINE void add_effects_prior(int n, const linear_model *m,
                                   const double *x, const double *sd,
                                   by_scale *s, double *log_density,
                                   double *gradient) {
  double counts[LINEAR_MAX_SCALES + 1] = {0};
  for (ptrdiff_t j = 0; j < m->effects; j++, x += n) {
    const ptrdiff_t k = 1 + (ptrdiff_t)m->scale_of[j];
    const double precision = m->precision[j];
    const double *unit = s->inverse[m->centered ? k : 0];
    counts[k]++;
    FOR_LANES (i, n) {
      log_density[i] -= 0.5 * precision * (x[i] * unit[i]) * (x[i] * unit[i]);
    }
    if (gradient && m->centered)
      FOR_LANES (i, n) {
        const double pull = precision * x[i] * unit[i] * unit[i];
        gradient[j * n + i] -= pull;
        s->slope[k][i] += (pull * x[i] - 1) * unit[i];
      }
    else if (gradient)
      FOR_LANES (i, n) {
        const double score = gradient[j * n + i];
        gradient[j * n + i] = score * sd[k * n + i] - precision * x[i];
        s->slope[k][i] += score * x[i];
      }
  }
  for (ptrdiff_t k = 1 + m->has_sigma; m->centered && k <= m->scales; k++)
    FOR_LANES (i, n) {
      log_density[i] -= counts[k] * log(sd[k * n + i]);
    }
}

/* Adds all but the scales' priors, whose gradient is already in place. */
SIMD_INLINE void evaluate(int n, const linear_model *m, const double *x,
                          double *log_density, double *gradient, double *work) {
  double *sd = take_rows(&work, 1 + m->scales, n);
  double *effects = take_rows(&work, m->effects, n), squares[BLOCK];
  by_scale s;
  standard_deviations(n, m, x + m->effects * n, sd);
  for (ptrdiff_t k = 0; k <= m->scales; k++)
    FOR_LANES (i, n) {
      s.inverse[k][i] = 1 / sd[k * n + i];
      s.slope[k][i] = 0;
    }
  for (ptrdiff_t j = 0; j < m->effects; j++) {
    const double *unit = m->centered ? sd : prior_sd(n, m, sd, j);
    FOR_LANES (i, n) {
      effects[j * n + i] = x[j * n + i] * unit[i];
    }
  }
  fit(n, m, effects, squares, gradient, work);
  const double *per_sigma = s.inverse[m->has_sigma];
  const double constant = m->constant, observations = m->observations;
  double *sigma_slope = s.slope[m->has_sigma];
  FOR_LANES (i, n) {
    const double misfit = squares[i] * per_sigma[i] * per_sigma[i];
    log_density[i] +=
        constant + observations * log(per_sigma[i]) - 0.5 * misfit;
    sigma_slope[i] = (misfit - observations) * per_sigma[i];
  }
  for (ptrdiff_t j = 0; gradient && j < m->effects; j++)
    FOR_LANES (i, n) {
      gradient[j * n + i] *= per_sigma[i] * per_sigma[i];
    }
  add_effects_prior(n, m, x, sd, &s, log_density, gradient);
  for (ptrdiff_t k = 1; gradient && k <= m->scales; k++) {
    const double *chain = s.inverse[m->variances ? k : 0];
    const double half = m->variances ? 0.5 : 1;
    FOR_LANES (i, n) {
      gradient[(m->effects + k - 1) * n + i] += half * chain[i] * s.slope[k][i];
    }
  }
}

static SIMD_LOOPS(void, linear_log_density,
                  (int n, const node *self, const double *x,
                   double *log_density, double *gradient, double *work),
                  (n, self, x, log_density, gradient, work)) {
  const linear_model *m = self->state;
  for (int k = 0; k < m->scales; k++) {
    const node *prior = self->parts + k;
    const ptrdiff_t at = (m->effects + k) * n;
    prior->kind->log_density(n, prior, x + at, log_density,
                             gradient ? gradient + at : NULL, work);
  }
  WITH_LANES(evaluate, n, m, x, log_density, gradient, work);
}

/* The scales take the first coordinates of the cube, which are the most even.
 */
static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  const linear_model *m = self->state;
  double *scales = x + m->effects * n;
  if (m->scales > 0) {
    const node *table = self->parts + m->scales;
    table->kind->generate(n, table, from, scales, work);
  }
  if (from.cube)
    from.cube += (ptrdiff_t)m->scales * n;
  take_normals(n, (int)m->effects, from, x);
  const conditional given = condition_on(n, m, scales, work);
  colour_effects(n, m, &given, 1, x);
  rotate_lead(n, m, true, x, work);
}

const node_kind node_linear_model = {"linear_model", set_up, linear_log_density,
                                     generate, NULL};
