/* The posterior of a binary regression. Draws are by rejection from the
 * envelope of R/node-binary-envelope.R, whose cell the one part picks. */
#include "targets/binary_model.h"

#include "numeric/lanes.h"
#include "numeric/mills.h"
#include "numeric/special.h"
#include "priors/law.h"
#include "targets/node.h"

enum { DESIGN, PRIOR_SD, FACTS, MODE, AXES, AXIS_PRIOR, CELLS };
/* The elements of FACTS. */
enum { PROBIT, CONSTANT, TRIES, FACT_COUNT };
/* A cell has these for each axis, and then its tangent's value at the mode. */
enum { CELL_LOWER, CELL_UPPER, CELL_SLOPE, CELL_FIELDS };

/* Each sums the log probabilities of `eta`, and replaces it by their slopes.
 * Factors of at most 2 can share one logarithm. */
SIMD_INLINE double logit_terms(int n, double *eta, bool slopes) {
  double sum = 0, product = 1;
  FOR_LANES_REDUCE(i, n, + : sum) {
    sum += lesser(eta[i], 0);
  }
  FOR_LANES_REDUCE(i, n, * : product) {
    const double odds = exp(-fabs(eta[i]));
    product *= 1 + odds;
    eta[i] = slopes ? (eta[i] > 0 ? odds : 1) / (1 + odds) : 0;
  }
  return sum - log(product);
}

SIMD_INLINE double probit_terms(int n, double *eta) {
  double sum = 0;
  FOR_LANES_REDUCE(i, n, + : sum) {
    const double hazard = normal_hazard(fabs(eta[i]));
    const double log_height = -0.5 * eta[i] * eta[i] - HALF_LOG_TWO_PI;
    const double height = exp(log_height), most = 1 - height / hazard;
    const double value = log(eta[i] > 0 ? most : hazard);
    sum += eta[i] > 0 ? value : log_height - value;
    const double slope = height / most;
    eta[i] = eta[i] > 0 ? slope : hazard;
  }
  return sum;
}

SIMD_LOOPS(double, binary_log_likelihood,
           (const binary_model *model, const double *beta, double *gradient),
           (model, beta, gradient)) {
  const ptrdiff_t rows = model->rows;
  double total = 0, eta[BLOCK];
  if (gradient)
    memset(gradient, 0, sizeof *gradient * model->coefficients);
  for (ptrdiff_t first = 0; first < rows; first += BLOCK) {
    const int n = rows - first < BLOCK ? (int)(rows - first) : BLOCK;
    const double *x = model->design + first;
    fill_lanes(n, 0, eta);
    for (ptrdiff_t j = 0; j < model->coefficients; j++)
      FOR_LANES (i, n) {
        eta[i] += x[j * rows + i] * beta[j];
      }
    total += model->probit ? probit_terms(n, eta)
             : gradient    ? logit_terms(n, eta, true)
                           : logit_terms(n, eta, false);
    for (ptrdiff_t j = 0; gradient && j < model->coefficients; j++) {
      double slope = 0;
      FOR_LANES_REDUCE(i, n, + : slope) {
        slope += x[j * rows + i] * eta[i];
      }
      gradient[j] += slope;
    }
  }
  return total;
}

static bool set_up(node *self, const purpose *goal) {
  const ptrdiff_t d = self->dimension;
  const parameter *p = self->parameters;
  if (d > BINARY_MAX_COEFFICIENTS || self->part_count != 1)
    return false;
  const ptrdiff_t cells = self->parts->parameters[0].length;
  const ptrdiff_t rows = p[DESIGN].length / d;
  if (!has_parameters(self, 7,
                      (ptrdiff_t[]){rows * d, d, FACT_COUNT, d, d * d, 2 * d,
                                    cells * (CELL_FIELDS * d + 1)}))
    return false;
  binary_model *model = goal->allocate(goal->owner, sizeof *model);
  *model = (binary_model){p[DESIGN].values, rows, self->dimension,
                          p[FACTS].values[PROBIT] != 0};
  self->state = model;
  self->work += d;
  self->cost += binary_cost(model) *
                (goal->use == FOR_DENSITY ? 1 : p[FACTS].values[TRIES]);
  return true;
}

static void binary_log_density(int n, const node *self, const double *x,
                               double *log_density, double *gradient,
                               double *work) {
  (void)work;
  const double *sd = self->parameters[PRIOR_SD].values;
  double beta[BINARY_MAX_COEFFICIENTS] = {0}, slope[BINARY_MAX_COEFFICIENTS];
  for (int i = 0; i < n; i++) {
    for (ptrdiff_t j = 0; j < self->dimension; j++)
      beta[j] = x[j * n + i];
    log_density[i] +=
        self->parameters[FACTS].values[CONSTANT] +
        binary_log_likelihood(self->state, beta, gradient ? slope : NULL);
    for (ptrdiff_t j = 0; j < self->dimension; j++) {
      const double z = beta[j] / sd[j];
      log_density[i] -= 0.5 * z * z;
      if (gradient)
        gradient[j * n + i] = slope[j] - z / sd[j];
    }
  }
}

/* Fills `w` with proposals on the envelope's axes, and `bound` with their
 * tangents' values. A tangent times the prior is a normal on each axis. */
static void propose(int n, const node *self, rng *generator, double *w,
                    double *bound) {
  const ptrdiff_t d = self->dimension, width = CELL_FIELDS * d + 1;
  const double *cell[BLOCK];
  double lower[BLOCK], upper[BLOCK], mean[BLOCK];
  self->parts->kind->generate(n, self->parts, (noise){NULL, generator}, bound,
                              w);
  for (int i = 0; i < n; i++) {
    cell[i] =
        self->parameters[CELLS].values + (ptrdiff_t)(bound[i] - 1) * width;
    bound[i] = cell[i][CELL_FIELDS * d];
  }
  for (ptrdiff_t j = 0; j < d; j++, w += n) {
    const double *prior = self->parameters[AXIS_PRIOR].values + 2 * j;
    for (int i = 0; i < n; i++) {
      lower[i] = cell[i][CELL_LOWER * d + j];
      upper[i] = cell[i][CELL_UPPER * d + j];
      mean[i] = prior[0] + prior[1] * prior[1] * cell[i][CELL_SLOPE * d + j];
    }
    law_draw(&(law_call){&law_truncnorm,
                         {lower, upper, mean, prior + 1},
                         {true, true, true, false},
                         NULL},
             n, generator, w);
    for (int i = 0; i < n; i++)
      bound[i] += cell[i][CELL_SLOPE * d + j] * w[i];
  }
}

static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  const ptrdiff_t d = self->dimension;
  const double *axes = self->parameters[AXES].values;
  double bound[BLOCK], beta[BINARY_MAX_COEFFICIENTS] = {0};
  for (int done = 0; done < n;) {
    const int count = n - done;
    propose(count, self, from.generator, work, bound);
    for (int i = 0; i < count; i++) {
      for (ptrdiff_t j = 0; j < d; j++) {
        beta[j] = self->parameters[MODE].values[j];
        for (ptrdiff_t k = 0; k < d; k++)
          beta[j] += axes[k * d + j] * work[k * count + i];
      }
      if (bound[i] - binary_log_likelihood(self->state, beta, NULL) >
          rng_exponential(from.generator))
        continue;
      for (ptrdiff_t j = 0; j < d; j++)
        x[j * n + done] = beta[j];
      done++;
    }
  }
}

const node_kind node_binary_model = {"binary_model", set_up, binary_log_density,
                                     generate, NULL};
