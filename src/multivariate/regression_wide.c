/* Bhattacharya, Chakraborty and Mallick (2016, Biometrika 103:985). With prior
 * variances D and A = W^1/2 X D^1/2, the response has covariance M = A A' + I.
 * Coefficients with a flat prior are left out of A. They are drawn first, from
 * a regression whose errors have that covariance. */
#define USE_FC_LEN_T
#include <R_ext/Lapack.h>
#include <R_ext/Utils.h>

#include "multivariate/law.h"
#include "multivariate/regression.h"

/* Below this trace, rounding in M moves a draw by about 1e-6 of a standard
 * deviation at most. */
#define MOST_TRACE 1e10

typedef struct {
  const weighted_design *data;
  double *variance;    /* D, with 0 for a flat prior. */
  double *root_weight; /* W^1/2 */
  double *root;        /* Of M, with its rows in the order of `row`, from 1. */
  int *row;
  /* Only after reflect(): the QR factors of rbind(A', I), whose row k came from
   * row source[k]. */
  double *reflectors, *tau, *spare;
  int *source, spare_length;
} wide_model;

/* Returns the trace of M, which bounds its condition number. */
static double form_covariance(const wide_model *model, runner *host) {
  const ptrdiff_t n = model->data->rows;
  const matrix_view x = {model->data->x, 1, n};
  const double *scale = model->root_weight;
  double trace = 0, *m = model->root;
  memset(m, 0, sizeof *m * n * n);
  add_product(&(product){n, n, model->data->columns, x, x, model->variance, 1,
                         m, n, true},
              host);
  for (ptrdiff_t j = 0; j < n; j++) {
    for (ptrdiff_t i = j; i < n; i++)
      m[j * n + i] *= scale[i] * scale[j];
    trace += m[j * n + j] += 1;
  }
  return trace;
}

static double stacked_entry(const wide_model *model, ptrdiff_t k, ptrdiff_t i) {
  const ptrdiff_t n = model->data->rows, p = model->data->columns;
  return k >= p ? k - p == i
                : sqrt(model->variance[k]) * model->data->x[k * n + i] *
                      model->root_weight[i];
}

/* With rows sorted and columns pivoted, Householder's method is accurate for
 * each row, however their sizes differ (Cox and Higham 1998). */
static bool reflect(wide_model *model, runner *host) {
  const int n = (int)model->data->rows, m = n + (int)model->data->columns;
  model->spare_length = 36 * (n + 1);
  double *size = runner_doubles(host, m), *a;
  a = model->reflectors =
      runner_doubles(host, (size_t)(m + 1) * n + model->spare_length);
  model->source = host->allocate(host, sizeof(int) * m);
  if (!size || !a || !model->source)
    return false;
  model->tau = a + (ptrdiff_t)m * n;
  model->spare = model->tau + n;
  for (int k = 0; k < m; k++) {
    model->source[k] = k;
    size[k] = 0;
    for (int i = 0; i < n; i++)
      size[k] = greater(fabs(stacked_entry(model, k, i)), size[k]);
  }
  revsort(size, model->source, m);
  for (ptrdiff_t k = 0; k < m; k++)
    for (ptrdiff_t i = 0; i < n; i++)
      a[i * m + k] = stacked_entry(model, model->source[k], i);
  int info;
  memset(model->row, 0, sizeof(int) * n);
  F77_CALL(dgeqp3)
  (&m, &n, a, &m, model->row, model->tau, model->spare, &model->spare_length,
   &info);
  for (ptrdiff_t j = 0; j < n; j++)
    for (ptrdiff_t i = j; i < n; i++)
      model->root[j * n + i] = a[i * m + j];
  return true;
}

static triangle root_of(const wide_model *model) {
  return (triangle){model->root, model->data->rows, model->data->rows, true};
}

/* Takes a vector like y to one whose errors are standard normal. */
static void whiten(const wide_model *model, const double *y, double *out) {
  for (ptrdiff_t i = 0; i < model->data->rows; i++)
    out[i] = model->root_weight[model->row[i] - 1] * y[model->row[i] - 1];
  solve_triangle(1, root_of(model), false, out, NULL);
}

/* Draws the coefficients with a flat prior, and takes their fit from `y`. */
static regression_status draw_flat(const wide_model *model,
                                   const double *precision, rng *generator,
                                   double *y, double *beta, runner *host) {
  const ptrdiff_t n = model->data->rows, p = model->data->columns;
  ptrdiff_t count = 0;
  for (ptrdiff_t j = 0; j < p; j++)
    count += precision[j] == 0;
  if (count == 0 || count > n)
    return count == 0 ? REGRESSION_DONE : REGRESSION_SINGULAR;
  double *x = runner_doubles(host, (n + 2) * count + n);
  if (!x)
    return REGRESSION_NO_MEMORY;
  double *response = x + n * count, *zeros = response + n,
         *flat = zeros + count;
  memset(zeros, 0, sizeof *zeros * count);
  whiten(model, y, response);
  for (ptrdiff_t j = 0, k = 0; j < p; j++)
    if (precision[j] == 0)
      whiten(model, model->data->x + j * n, x + n * k++);
  const regression_status status =
      draw_tall(&(weighted_design){n, count, x, response, &(double){1}, true},
                (centred_prior){zeros, NULL}, generator, flat, host);
  for (ptrdiff_t j = 0; status == REGRESSION_DONE && j < p; j++)
    if (precision[j] == 0) {
      beta[j] = *flat++;
      add_multiple(n, -beta[j], model->data->x + j * n, y);
    }
  return status;
}

/* A draw u from the prior, moved by D X' W^1/2 M^-1 times its misfit. */
static void draw_by_correction(const wide_model *model, rng *generator,
                               double *y, double *beta, double *work) {
  const ptrdiff_t n = model->data->rows, p = model->data->columns;
  const double *x = model->data->x;
  double *misfit = work + p;
  fill_normals(generator, p + n, work);
  for (ptrdiff_t j = 0; j < p; j++) {
    work[j] *= sqrt(model->variance[j]);
    add_multiple(n, -work[j], x + j * n, y);
  }
  for (ptrdiff_t i = 0; i < n; i++)
    misfit[i] += model->root_weight[i] * y[i];
  solve_triangle(1, root_of(model), false, misfit, NULL);
  solve_triangle(1, root_of(model), true, misfit, NULL);
  for (ptrdiff_t i = 0; i < n; i++)
    misfit[i] *= model->root_weight[i];
  for (ptrdiff_t j = 0; j < p; j++)
    beta[j] += work[j] + model->variance[j] * dot_product(n, x + j * n, misfit);
}

/* The standardised coefficients and errors are p + n standard normals. The data
 * fix their first n coordinates in the basis Q, and leave the others free. */
static void draw_by_rotation(const wide_model *model, rng *generator,
                             const double *y, double *beta, double *work) {
  const int n = (int)model->data->rows, p = (int)model->data->columns;
  const int m = n + p, one = 1;
  int info;
  whiten(model, y, work);
  fill_normals(generator, p, work + n);
  F77_CALL(dormqr)
  ("L", "N", &m, &one, &n, model->reflectors, &m, model->tau, work, &m,
   model->spare, &one, &info FCONE FCONE);
  for (int k = 0; k < m; k++)
    if (model->source[k] < p)
      beta[model->source[k]] +=
          sqrt(model->variance[model->source[k]]) * work[k];
}

regression_status draw_wide(const weighted_design *data,
                            const double *precision, rng *generator,
                            double *beta, runner *host) {
  const ptrdiff_t n = data->rows, p = data->columns;
  double *work = runner_doubles(host, 2 * p + n * (n + 3));
  int *row = host->allocate(host, sizeof *row * (n + 1));
  if (!work || !row)
    return REGRESSION_NO_MEMORY;
  double *y = work + p + n;
  wide_model model = {.data = data,
                      .root_weight = y + n,
                      .variance = y + 2 * n,
                      .root = y + 2 * n + p,
                      .row = row};
  for (ptrdiff_t i = 0; i < n; i++) {
    y[i] = data->y[i];
    model.root_weight[i] = root_weight(data, i);
    row[i] = (int)i + 1;
  }
  for (ptrdiff_t j = 0; j < p; j++) {
    model.variance[j] = precision[j] > 0 ? 1 / precision[j] : 0;
    beta[j] = 0;
  }
  double margin;
  const double trace = form_covariance(&model, host);
  if (!isfinite(trace))
    return REGRESSION_NOT_FINITE;
  if (trace < MOST_TRACE)
    cholesky(1, n, model.root, &margin, work, host);
  else if (!reflect(&model, host))
    return REGRESSION_NO_MEMORY;

  const regression_status status =
      draw_flat(&model, precision, generator, y, beta, host);
  if (status == REGRESSION_DONE && model.reflectors)
    draw_by_rotation(&model, generator, y, beta, work);
  else if (status == REGRESSION_DONE)
    draw_by_correction(&model, generator, y, beta, work);
  return status;
}
