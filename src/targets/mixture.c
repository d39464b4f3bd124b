/* A mixture with constant weights (Papp 2025, section 3.3). */
#include "targets/mixture.h"

#include <float.h>

#include "numeric/lanes.h"

enum { WEIGHTS, LOG_WEIGHTS, CUMULATIVE_WEIGHTS };

bool mixture_set_up(node *self) {
  self->work +=
      (size_t)self->dimension + self->cube_dimension + 3 + MIXTURE_OWN_ROWS;
  self->cube_dimension++;
  self->cost += 20.0 * self->part_count;
  bool fits = self->part_count > 0;
  for (int k = 0; fits && k < self->part_count; k++)
    fits = self->parts[k].dimension == self->dimension;
  return fits;
}

/* A running log-sum-exp: the density so far is total * exp(peak), and the
 * gradient so far is gradient / total. Memory does not grow with the number of
 * components. */
typedef struct {
  double *peak, *total, *gradient;
} running_sum;

static running_sum empty_sum(int n, double **work, double *gradient) {
  double *peak = take_rows(work, 1, n), *total = take_rows(work, 1, n);
  for (int i = 0; i < n; i++) {
    peak[i] = -INFINITY;
    total[i] = 0;
  }
  return (running_sum){peak, total, gradient};
}

SIMD_INLINE void accumulate(int n, ptrdiff_t d, running_sum sum,
                            const double *term, const double *term_gradient) {
  double kept[BLOCK], added[BLOCK];
  FOR_LANES (i, n) {
    /* A NaN term, from a point out of the component's reach, adds nothing. */
    const double gap = fabs(term[i] - sum.peak[i]);
    const double odds = exp(-size_at_most(gap, 700)),
                 lighter = gap < 700 ? odds : 0;
    const bool rises = term[i] > sum.peak[i];
    kept[i] = rises ? lighter : 1;
    added[i] = rises ? 1 : lighter;
    sum.total[i] = kept[i] * sum.total[i] + added[i];
    sum.peak[i] = greater(term[i], sum.peak[i]);
  }
  for (ptrdiff_t j = 0; sum.gradient && term_gradient && j < d; j++)
    FOR_LANES (i, n) {
      /* A share of zero must also silence an infinite gradient. */
      const double old = kept[i] * sum.gradient[j * n + i];
      const double fresh = added[i] * term_gradient[j * n + i];
      sum.gradient[j * n + i] =
          (kept[i] > 0 ? old : 0) + (added[i] > 0 ? fresh : 0);
    }
}

SIMD_INLINE void finish(int n, ptrdiff_t d, running_sum sum,
                        double *log_density) {
  FOR_LANES (i, n) {
    log_density[i] += sum.peak[i] + log(sum.total[i]);
    sum.total[i] = 1 / sum.total[i];
  }
  for (ptrdiff_t j = 0; sum.gradient && j < d; j++)
    FOR_LANES (i, n) {
      sum.gradient[j * n + i] *= sum.total[i];
    }
}

/* Functions of their own, so that their arrays are off the stack while the
 * components recurse. */
static SIMD_LOOPS(void, add_term,
                  (int n, ptrdiff_t d, const running_sum *sum,
                   const double *term, const double *term_gradient),
                  (n, d, sum, term, term_gradient)) {
  WITH_LANES(accumulate, n, d, *sum, term, term_gradient);
}

static SIMD_LOOPS(void, finish_sum,
                  (int n, ptrdiff_t d, const running_sum *sum,
                   double *log_density),
                  (n, d, sum, log_density)) {
  WITH_LANES(finish, n, d, *sum, log_density);
}

void weighted_log_density(weighting *weigh, int n, const node *self,
                          const double *x, double *log_density,
                          double *gradient, double *work) {
  const ptrdiff_t d = self->dimension;
  const running_sum sum = empty_sum(n, &work, gradient);
  double *term = take_rows(&work, 1, n);
  double *term_gradient = gradient ? take_rows(&work, d, n) : NULL;
  if (gradient)
    memset(gradient, 0, sizeof *gradient * d * n);

  for (int k = 0; k < self->part_count; k++) {
    const node *part = self->parts + k;
    memset(term, 0, sizeof *term * n);
    part->kind->log_density(n, part, x, term, term_gradient, work);
    weigh(n, self, k, x, term, term_gradient);
    add_term(n, d, &sum, term, term_gradient);
  }
  finish_sum(n, d, &sum, log_density);
}

void mixture_uniforms(int n, const node *self, noise from, double *u) {
  if (from.cube)
    memcpy(u, from.cube + (ptrdiff_t)(self->cube_dimension - 1) * n,
           sizeof *u * n);
  else
    rng_uniforms(from.generator, n, u);
}

void generate_chosen(int n, const node *self, const double *choice, noise from,
                     double *x, double *work) {
  double *points = take_rows(&work, self->dimension, n);
  double *cube = take_rows(&work, self->cube_dimension - 1, n);
  bool done[BLOCK] = {false};
  uint8_t lanes[BLOCK];
  for (int first = 0; first < n; first++) {
    if (done[first])
      continue;
    int count = 0;
    for (int i = first; i < n; i++) {
      lanes[count] = (uint8_t)i;
      count += choice[i] == choice[first];
    }
    const node *part = self->parts + (ptrdiff_t)choice[first];
    for (ptrdiff_t j = 0; from.cube && j < part->cube_dimension; j++)
      for (int k = 0; k < count; k++)
        cube[j * count + k] = from.cube[j * n + lanes[k]];
    part->kind->generate(count, part,
                         (noise){from.cube ? cube : NULL, from.generator},
                         points, work);
    for (ptrdiff_t j = 0; j < self->dimension; j++)
      for (int k = 0; k < count; k++)
        x[j * n + lanes[k]] = points[j * count + k];
    for (int k = 0; k < count; k++)
      done[lanes[k]] = true;
  }
}

static bool set_up(node *self, const purpose *goal) {
  (void)goal;
  const ptrdiff_t parts = self->part_count;
  return mixture_set_up(self) &&
         has_parameters(self, 3, (ptrdiff_t[]){parts, parts, parts});
}

static void constant_weight(int n, const node *self, int k, const double *x,
                            double *log_density, double *gradient) {
  (void)x;
  (void)gradient;
  const double log_weight = self->parameters[LOG_WEIGHTS].values[k];
  FOR_LANES (i, n) {
    log_density[i] += log_weight;
  }
}

static void mixture_log_density(int n, const node *self, const double *x,
                                double *log_density, double *gradient,
                                double *work) {
  weighted_log_density(constant_weight, n, self, x, log_density, gradient,
                       work);
}

void mixture_shares(int n, const node *self, const double *x, double *shares,
                    double *work) {
  const running_sum sum = empty_sum(n, &work, NULL);
  memset(shares, 0, sizeof *shares * n * self->part_count);
  for (ptrdiff_t k = 0; k < self->part_count; k++) {
    const node *part = self->parts + k;
    double *term = shares + k * n;
    part->kind->log_density(n, part, x, term, NULL, work);
    for (int i = 0; i < n; i++) /* Components that have a pole share it. */
      term[i] = isnan(term[i]) ? -INFINITY : fmin(term[i], DBL_MAX);
    constant_weight(n, self, (int)k, x, term, NULL);
    add_term(n, 0, &sum, term, NULL);
  }
  for (ptrdiff_t k = 0; k < self->part_count; k++)
    FOR_LANES (i, n) {
      shares[k * n + i] = exp(shares[k * n + i] - sum.peak[i]) / sum.total[i];
    }
}

/* The first component whose cumulative weight passes u, by a bisection with no
 * unpredictable branch. The last component of positive weight has Inf there. */
static int component_at(const double *cumulative, int count, double u) {
  int first = 0;
  for (; count > 1; count -= count / 2)
    first += cumulative[first + count / 2 - 1] <= u ? count / 2 : 0;
  return first;
}

static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  double *choice = take_rows(&work, 1, n);
  mixture_uniforms(n, self, from, choice);
  for (int i = 0; i < n; i++)
    choice[i] = component_at(self->parameters[CUMULATIVE_WEIGHTS].values,
                             self->part_count, choice[i]);
  generate_chosen(n, self, choice, from, x, work);
}

const node_kind node_mixture = {"mixture", set_up, mixture_log_density,
                                generate, NULL};
