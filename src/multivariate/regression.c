/* Checks a regression, centres it on the prior mean, and chooses a method. */
#include "multivariate/regression.h"

/* Stands for an infinite precision, and leaves room to add the data's. */
#define MOST_PRECISION 1e300

/* A precision matrix may be singular, but no further below 0 than this share of
 * its diagonal. */
#define SEMIDEFINITE_SLACK 1e-9

SIMD_LOOPS(bool, all_within, (ptrdiff_t count, const double *x, double least),
           (count, x, least)) {
  int64_t others = 0;
  FOR_LANES_REDUCE(i, (int)count, + : others) {
    others += !((x[i] >= least) & (fabs(x[i]) < INFINITY));
  }
  return others == 0;
}

static bool is_diagonal(ptrdiff_t p, const double *matrix) {
  for (ptrdiff_t j = 0; j < p; j++)
    for (ptrdiff_t i = 0; i < p; i++)
      if (matrix[j * p + i] != 0 && i != j)
        return false;
  return true;
}

static regression_status check_semidefinite(ptrdiff_t p, const double *matrix,
                                            runner *host) {
  double margin, *raised = runner_doubles(host, p * (p + 1));
  if (!raised)
    return REGRESSION_NO_MEMORY;
  memcpy(raised, matrix, sizeof *raised * p * p);
  for (ptrdiff_t j = 0; j < p; j++)
    raised[j * p + j] += SEMIDEFINITE_SLACK * raised[j * p + j] + DBL_MIN;
  symmetric_roots(1, p, raised, raised, &margin, raised + p * p, host);
  return margin > 0 ? REGRESSION_DONE : REGRESSION_BAD_PRECISION;
}

static regression_status read_prior(const regression *model,
                                    centred_prior *prior, runner *host) {
  const ptrdiff_t p = model->data.columns, length = model->precision_length;
  if (length > p && !is_diagonal(p, model->precision)) {
    prior->matrix = model->precision;
    return check_semidefinite(p, model->precision, host);
  }
  double *diagonal = runner_doubles(host, p);
  if (!diagonal)
    return REGRESSION_NO_MEMORY;
  const ptrdiff_t step = length > p ? p + 1 : length > 1;
  for (ptrdiff_t j = 0; j < p; j++)
    diagonal[j] = lesser(MOST_PRECISION, model->precision[j * step]);
  prior->diagonal = diagonal;
  return all_within(p, diagonal, 0) ? REGRESSION_DONE
                                    : REGRESSION_BAD_PRECISION;
}

static double prior_mean(const regression *model, ptrdiff_t j) {
  return model->mean[model->mean_length > 1 ? j : 0];
}

/* y - X m, or NULL if memory runs out. A row of weight 0 may have any response,
 * such as the 0 / 0 of a binomial with no trials. */
static const double *centred_response(const regression *model, runner *host) {
  const weighted_design *data = &model->data;
  const ptrdiff_t n = data->rows;
  bool as_given = all_within(n, data->y, -INFINITY);
  for (ptrdiff_t j = 0; j < model->mean_length; j++)
    as_given &= model->mean[j] == 0;
  if (as_given)
    return data->y;
  double *y = runner_doubles(host, n);
  for (ptrdiff_t i = 0; y && i < n; i++)
    y[i] = data->weights[data->shared_weight ? 0 : i] > 0 ? data->y[i] : 0;
  for (ptrdiff_t j = 0; y && j < data->columns; j++)
    add_multiple(n, -prior_mean(model, j), data->x + j * n, y);
  return y;
}

regression_status draw_regression(const regression *model, rng *generator,
                                  double *beta, runner *host) {
  weighted_design data = model->data;
  const ptrdiff_t p = data.columns;
  if (!all_within(data.shared_weight ? 1 : data.rows, data.weights, 0))
    return REGRESSION_BAD_WEIGHTS;
  if (p == 0)
    return REGRESSION_DONE;
  centred_prior prior = {NULL, NULL};
  regression_status status = read_prior(model, &prior, host);
  if (status != REGRESSION_DONE)
    return status;
  if (data.rows > 0 && !(data.y = centred_response(model, host)))
    return REGRESSION_NO_MEMORY;
  status = prior.diagonal && p > data.rows
               ? draw_wide(&data, prior.diagonal, generator, beta, host)
               : draw_tall(&data, prior, generator, beta, host);
  if (status != REGRESSION_DONE)
    return status;
  for (ptrdiff_t j = 0; j < p; j++) {
    const bool fixed = prior.diagonal && prior.diagonal[j] == MOST_PRECISION;
    beta[j] = prior_mean(model, j) + (fixed ? 0 * beta[j] : beta[j]);
  }
  return all_within(p, beta, -INFINITY) ? REGRESSION_DONE
                                        : REGRESSION_NOT_FINITE;
}
