/* The Wishart law and its inverse, with a coordinate for each entry of X = R
 * R', and the laws of their log-Cholesky coordinates: the lower triangle of R
 * by columns, with logs on the diagonal. All take Bartlett's triangle T from
 * the cube, in that same order. */
#include "multivariate/wishart.h"

#include "numeric/gamma.h"
#include "numeric/lanes.h"
#include "numeric/normal.h"
#include "numeric/special.h"
#include "targets/log_gamma.h"

/* The parameters are df, the root L of S, and 1 for the inverse law or else 0.
 */
enum { INVERSE = WISHART_ROOT + 1 };

typedef struct {
  multi_parameters par;
  bool inverse;
  log_gamma_law *pivots; /* Half the squares of the diagonal of T. */
} wishart;

static bool set_up(node *self, const purpose *goal, bool opened) {
  if (self->part_count != 0 || self->parameter_count != 3)
    return false;
  const parameter *given = self->parameters;
  const ptrdiff_t p = (ptrdiff_t)sqrt((double)given[WISHART_ROOT].length);
  if (p < 1 || !has_parameters(self, 3, (ptrdiff_t[]){1, p * p, 1}) ||
      self->dimension != (opened ? p * (p + 1) / 2 : p * p) ||
      !(*given[WISHART_DF].values > (double)(p - 1)))
    return false;
  wishart *law = goal->allocate(goal->owner, sizeof *law);
  *law = (wishart){
      {.size = (int)p,
       .value = {given[WISHART_DF].values, given[WISHART_ROOT].values},
       .shared = {true, true}},
      *given[INVERSE].values > 0,
      goal->allocate(goal->owner, sizeof *law->pivots * p)};
  for (ptrdiff_t j = 0; j < p; j++) {
    const double shape =
        0.5 * bartlett_df(*given[WISHART_DF].values, p, j, law->inverse);
    fix_log_gamma(law->pivots + j, shape, log_gamma(shape + 1), self, goal);
  }
  self->state = law;
  self->cube_dimension = (int)(p * (p + 1) / 2);
  self->work = p * (3 * p + 1);
  self->cost += 3.0 * (double)(p * p * (p + 10));
  return true;
}

static bool set_up_matrix(node *self, const purpose *goal) {
  return set_up(self, goal, false);
}

static bool set_up_opened(node *self, const purpose *goal) {
  return set_up(self, goal, true);
}

/* Fills R, and the logs of its diagonal. */
static void generate_roots(int n, const wishart *law, noise from, double *roots,
                           double *log_pivots, double *triangles) {
  const ptrdiff_t p = law->par.size;
  memset(triangles, 0, sizeof *triangles * p * p * n);
  for (ptrdiff_t j = 0; j < p; j++) {
    double *pivot = triangles + (j * p + j) * n, *logs = log_pivots + j * n;
    if (from.cube) {
      log_gamma_quantiles(law->pivots + j, n, from.cube, logs);
      for (ptrdiff_t m = 1; m < p - j; m++)
        normal_quantiles(n, from.cube + m * n, pivot + m * n);
      from.cube += (p - j) * n;
    } else {
      rng_log_gammas(from.generator, n, &law->pivots[j].shape, true, logs);
      fill_normals(from.generator, (p - j - 1) * n, pivot + n);
    }
    const double log_scale = log(law->par.value[WISHART_ROOT][j * p + j]);
    FOR_LANES (i, n) {
      const double log_pivot = 0.5 * (logs[i] + LOG_TWO);
      pivot[i] = lesser(greater(exp(log_pivot), LEAST_PIVOT), 1 / LEAST_PIVOT);
      logs[i] = log_scale + (law->inverse ? -log_pivot : log_pivot);
    }
    /* The cube's faces give infinite normals. */
    for (ptrdiff_t k = n; from.cube && k < (p - j) * n; k++)
      pivot[k] = greater(lesser(pivot[k], 40), -40);
  }
  roots_from_bartlett(n, &law->par, law->inverse, triangles, roots);
}

static void generate_matrix(int n, const node *self, noise from, double *x,
                            double *work) {
  const wishart *law = self->state;
  const ptrdiff_t p = law->par.size;
  double *roots = take_rows(&work, p * p, n);
  generate_roots(n, law, from, roots, work, x);
  square_roots(n, p, roots, x, NULL);
}

static void generate_opened(int n, const node *self, noise from, double *y,
                            double *work) {
  const wishart *law = self->state;
  const ptrdiff_t p = law->par.size;
  double *roots = take_rows(&work, p * p, n), *logs = take_rows(&work, p, n);
  generate_roots(n, law, from, roots, logs, work);
  for (ptrdiff_t j = 0; j < p; y += (p - j++) * n) {
    memcpy(y, roots + (j * p + j) * n, sizeof *y * (p - j) * n);
    memcpy(y, logs + j * n, sizeof *y * n);
  }
}

/* The power of the determinant of R in the density of X. */
static double root_power(const wishart *law) {
  const double df = *law->par.value[WISHART_DF];
  return (law->inverse ? -df : df) - law->par.size - 1;
}

/* Adds the log density of X, and leaves T in `triangles`. */
static void add_log_density(int n, const wishart *law, const double *roots,
                            const double *log_pivots, double *triangles,
                            double *log_density) {
  double own[BLOCK];
  bartlett_from_roots(n, &law->par, law->inverse, roots, triangles);
  wishart_log_density(n, &law->par, law->inverse, log_pivots, triangles, own);
  FOR_LANES (i, n) {
    log_density[i] += own[i];
  }
}

/* The derivatives of -|T|^2 / 2 with respect to a whole matrix R: R'^-1 T T'
 * for the inverse law, and -L'^-1 T for the other. */
static void root_slopes(int n, const wishart *law, const double *roots,
                        const double *triangles, double *out) {
  const ptrdiff_t p = law->par.size;
  if (law->inverse)
    square_triangles(n, p, triangles, out, NULL);
  else
    for (ptrdiff_t k = 0; k < p * p * n; k++)
      out[k] = -triangles[k];
  const triangle lower = {law->inverse ? roots : law->par.value[WISHART_ROOT],
                          p, p, !law->inverse};
  for (ptrdiff_t j = 0; j < p; j++)
    solve_triangle(n, lower, true, out + j * p * n, NULL);
}

static void evaluate_matrix(int n, const node *self, const double *x,
                            double *log_density, double *gradient,
                            double *work) {
  const wishart *law = self->state;
  const ptrdiff_t p = law->par.size;
  double *roots = take_rows(&work, p * p, n), *logs = take_rows(&work, p, n);
  double *triangles = take_rows(&work, p * p, n), margin[BLOCK];
  roots_of_points(n, p, x, roots, logs, margin, NULL);
  add_log_density(n, law, roots, logs, triangles, log_density);
  FOR_LANES (i, n) {
    log_density[i] += margin[i] > 0 ? 0 : -INFINITY;
  }
  if (gradient) {
    root_slopes(n, law, roots, triangles, work);
    gradient_from_roots(n, p, roots, root_power(law), work, gradient);
  }
}

/* The Jacobian is 2^p times the product of R[j, j]^(p + 1 - j), for j from 0.
 */
static void evaluate_opened(int n, const node *self, const double *y,
                            double *log_density, double *gradient,
                            double *work) {
  const wishart *law = self->state;
  const ptrdiff_t p = law->par.size;
  double *roots = take_rows(&work, p * p, n), *logs = take_rows(&work, p, n);
  double *triangles = take_rows(&work, p * p, n);
  memset(roots, 0, sizeof *roots * p * p * n);
  for (ptrdiff_t j = 0; j < p; y += (p - j++) * n) {
    double *pivot = roots + (j * p + j) * n;
    memcpy(pivot, y, sizeof *y * (p - j) * n);
    FOR_LANES (i, n) {
      logs[j * n + i] = y[i];
      pivot[i] = exp(y[i]);
      log_density[i] += LOG_TWO + (double)(p + 1 - j) * y[i];
    }
  }
  add_log_density(n, law, roots, logs, triangles, log_density);
  if (!gradient)
    return;
  root_slopes(n, law, roots, triangles, work);
  for (ptrdiff_t j = 0; j < p; gradient += (p - j++) * n) {
    const double power = root_power(law) + (double)(p + 1 - j);
    const ptrdiff_t pivot = (j * p + j) * n;
    memcpy(gradient, work + pivot, sizeof *work * (p - j) * n);
    FOR_LANES (i, n) {
      gradient[i] = gradient[i] * roots[pivot + i] + power;
    }
  }
}

const node_kind node_wishart = {"wishart", set_up_matrix, evaluate_matrix,
                                generate_matrix, NULL};
const node_kind node_log_cholesky = {"log_cholesky", set_up_opened,
                                     evaluate_opened, generate_opened, NULL};
