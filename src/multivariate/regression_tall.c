/* The draw is N(Q^-1 b, Q^-1), with Q = X'WX + P and b = X'Wy. */
#include <R_ext/Lapack.h>

#include "multivariate/law.h"
#include "multivariate/regression.h"

/* Cholesky's method squares the condition number. Below this margin it keeps
 * fewer than half the digits, and the slower QR factors take over. */
#define WELL_CONDITIONED 1e-8

/* The share of a column's length that must be its own. With a flat prior, less
 * is taken for collinearity; with a proper one, the limit is only rounding. */
#define LEAST_FLAT_SHARE 1e-11
#define LEAST_PROPER_SHARE 1e-14

/* Rows of W^1/2 X above rows of the prior's root, and a last column of W^1/2 y.
 * Columns with a flat prior come first, so that they answer for their own rank.
 */
static void stack_rows(const weighted_design *data, centred_prior prior,
                       const double *prior_root, ptrdiff_t *order, double *a) {
  const ptrdiff_t n = data->rows, p = data->columns;
  ptrdiff_t next = 0;
  for (int flat = 1; flat >= 0; flat--)
    for (ptrdiff_t j = 0; j < p; j++)
      if (flat == (prior.diagonal && prior.diagonal[j] == 0))
        order[next++] = j;
  for (ptrdiff_t k = 0; k <= p; k++, a += n + p) {
    const double *column = k < p ? data->x + order[k] * n : data->y;
    for (ptrdiff_t i = 0; i < n; i++)
      a[i] = root_weight(data, i) * column[i];
    for (ptrdiff_t i = 0; i < p; i++)
      a[n + i] = prior_root && k < p ? prior_root[i * p + k] : 0;
    if (prior.diagonal && k < p)
      a[n + k] = sqrt(prior.diagonal[order[k]]);
  }
}

/* By the QR factors of those rows. `root` has room for p * (p + 1) values. */
static regression_status draw_by_reflections(const weighted_design *data,
                                             centred_prior prior,
                                             const double *prior_root,
                                             rng *generator, double *root,
                                             double *beta, runner *host) {
  const ptrdiff_t p = data->columns, m = data->rows + p;
  const int rows = (int)m, columns = (int)p + 1, spare = 32 * columns;
  double *a = runner_doubles(host, (m + 1) * columns + spare);
  ptrdiff_t *order = host->allocate(host, sizeof *order * p);
  if (!a || !order)
    return REGRESSION_NO_MEMORY;
  stack_rows(data, prior, prior_root, order, a);
  int info;
  double *tau = a + m * columns, *draw = root + p * p;
  F77_CALL(dgeqrf)
  (&rows, &columns, a, &rows, tau, tau + columns, &spare, &info);

  fill_normals(generator, p, draw);
  for (ptrdiff_t k = 0; k < p; k++) {
    const double *column = a + k * m;
    const bool flat = prior.diagonal && prior.diagonal[order[k]] == 0;
    if (!(fabs(column[k]) > (flat ? LEAST_FLAT_SHARE : LEAST_PROPER_SHARE) *
                                sqrt(dot_product(k + 1, column, column))))
      return REGRESSION_SINGULAR;
    for (ptrdiff_t i = 0; i <= k; i++)
      root[i * p + k] = column[i];
    draw[k] += a[p * m + k];
  }
  solve_triangle(1, (triangle){root, p, p, true}, true, draw, host);
  for (ptrdiff_t k = 0; k < p; k++)
    beta[order[k]] = draw[k];
  return REGRESSION_DONE;
}

regression_status draw_tall(const weighted_design *data, centred_prior prior,
                            rng *generator, double *beta, runner *host) {
  const ptrdiff_t p = data->columns;
  double margin, *root = runner_doubles(host, p * (p + 1));
  if (!root || !weighted_gram(data, root, beta, host))
    return REGRESSION_NO_MEMORY;
  double *work = root + p * p;
  for (ptrdiff_t j = 0; j < p; j++) {
    double *pivot = root + j * p + j;
    if (prior.diagonal)
      *pivot += prior.diagonal[j];
    else
      add_multiple(p - j, 1, prior.matrix + j * p + j, pivot);
    if (!isfinite(*pivot) || !isfinite(beta[j]))
      return REGRESSION_NOT_FINITE;
  }
  cholesky(1, p, root, &margin, work, host);

  if (margin < WELL_CONDITIONED) {
    double prior_margin = 1, *prior_root = NULL;
    if (prior.matrix) {
      if (!(prior_root = runner_doubles(host, p * p)))
        return REGRESSION_NO_MEMORY;
      symmetric_roots(1, p, prior.matrix, prior_root, &prior_margin, work,
                      host);
    }
    if (is_positive_definite(p, prior_margin))
      return draw_by_reflections(data, prior, prior_root, generator, root, beta,
                                 host);
    /* A singular prior has no such root, so four digits must do. */
    if (margin < 1e4 * DBL_EPSILON)
      return REGRESSION_SINGULAR;
  }
  const triangle lower = {root, p, p, true};
  solve_triangle(1, lower, false, beta, host);
  fill_normals(generator, p, work);
  add_multiple(p, 1, work, beta);
  solve_triangle(1, lower, true, beta, host);
  return REGRESSION_DONE;
}
