/* The law of correlation matrices whose density is a power of the determinant
 * (Lewandowski, Kurowicka and Joe 2009). The partial correlations r of i and j
 * given the variables before j, for i > j, are independent. Each r over the
 * root of 1 - r^2 is a t variable of 2 eta + p - 2 - j degrees of freedom over
 * the root of that number, for j from 0. They come from the cube by columns. */
#include "multivariate/wishart.h"
#include "numeric/lanes.h"
#include "targets/prior.h"

enum { ORDER, ETA };

/* How far from 1 the diagonal of a point may be: all.equal()'s tolerance. */
#define DIAGONAL_TOLERANCE 1.5e-8

typedef struct {
  ptrdiff_t order;
  double eta, log_peak; /* The log density at the identity. */
  fixed_law *columns;   /* The law of the scaled t in each. */
} lkj;

static bool set_up(node *self, const purpose *goal) {
  if (self->part_count != 0 || !has_parameters(self, 2, (ptrdiff_t[]){1, 1}))
    return false;
  const double order = *self->parameters[ORDER].values;
  const double eta = *self->parameters[ETA].values;
  if (!(order >= 2 && order == floor(order) && eta > 0) ||
      self->dimension != order * order)
    return false;
  const ptrdiff_t p = (ptrdiff_t)order;
  lkj *law = goal->allocate(goal->owner, sizeof *law);
  *law = (lkj){p, eta, 0, goal->allocate(goal->owner, sizeof(fixed_law) * p)};
  for (ptrdiff_t j = 0; j < p - 1; j++) {
    const double nu = 2 * eta + (double)(p - 2 - j), zero = 0;
    fixed_law *column = law->columns + j;
    *column = (fixed_law){.theta = {nu, 0, 1 / sqrt(nu)}};
    fix_law(column, &law_student_t, self, goal);
    double log_peak;
    const law_call call = law_shared(&law_student_t, column->theta);
    law_log_density(&call, 1, &zero, &log_peak, NULL);
    law->log_peak += (double)(p - 1 - j) * log_peak;
  }
  self->state = law;
  self->cube_dimension = (int)(p * (p - 1) / 2);
  self->work = p * (2 * p + 1);
  self->cost += order * order * (order + 50);
  return true;
}

/* The next scaled t variable, in column j. */
static void next_t(int n, const lkj *law, ptrdiff_t j, noise *from,
                   double *out) {
  if (from->cube) {
    fixed_quantiles(law->columns + j, n, from->cube, out);
    from->cube += n;
  } else {
    law_draw(law->columns[j].calls + LAW_DRAW, n, from->generator, out);
  }
}

/* Each entry of the root takes its partial correlation's share of what is left
 * of its row's unit length, which waits on the diagonal. */
static SIMD_LOOPS(void, generate,
                  (int n, const node *self, noise from, double *x,
                   double *roots),
                  (n, self, from, x, roots)) {
  const lkj *law = self->state;
  const ptrdiff_t p = law->order;
  for (ptrdiff_t k = 0; k < p * p; k++)
    fill_lanes(n, k % (p + 1) == 0, roots + k * n);
  for (ptrdiff_t j = 0; j < p; j++)
    for (ptrdiff_t m = j + 1; m < p; m++) {
      double *entry = roots + (j * p + m) * n, *left = roots + (m * p + m) * n;
      next_t(n, law, j, &from, entry);
      FOR_LANES (i, n) {
        const double s = greater(lesser(entry[i], 1e100), -1e100);
        left[i] /= sqrt(1 + s * s);
        entry[i] = s * left[i];
      }
    }
  square_triangles(n, p, roots, x, NULL);
  const double shrink = 1 - definite_slack(p);
  for (ptrdiff_t k = 0; k < p * p; k++)
    FOR_LANES (i, n) {
      x[k * n + i] = k % (p + 1) == 0 ? 1 : shrink * x[k * n + i];
    }
}

static void evaluate(int n, const node *self, const double *x,
                     double *log_density, double *gradient, double *work) {
  const lkj *law = self->state;
  const ptrdiff_t p = law->order;
  const double power = 2 * (law->eta - 1);
  double *roots = take_rows(&work, p * p, n), *logs = take_rows(&work, p, n);
  double margin[BLOCK];
  roots_of_points(n, p, x, roots, logs, margin, NULL);
  FOR_LANES (i, n) {
    log_density[i] += margin[i] > 0 ? law->log_peak : -INFINITY;
  }
  for (ptrdiff_t j = 0; j < p; j++)
    FOR_LANES (i, n) {
      const double excess = x[(j * p + j) * n + i] - 1;
      log_density[i] += fabs(excess) <= DIAGONAL_TOLERANCE
                            ? power * logs[j * n + i]
                            : -INFINITY;
    }
  if (!gradient)
    return;
  memset(work, 0, sizeof *work * p * p * n);
  gradient_from_roots(n, p, roots, power, work, gradient);
  for (ptrdiff_t j = 0; j < p; j++)
    fill_lanes(n, 0, gradient + (j * p + j) * n);
}

const node_kind node_lkj = {"lkj", set_up, evaluate, generate, NULL};
