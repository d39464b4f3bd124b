/* Entries that build posteriors: sums over cells, and over a linear model's
 * scales. */
#include "bridge/blocks.h"
#include "linalg/product.h"
#include "numeric/cells.h"
#include "numeric/lanes.h"
#include "targets/linear_model.h"

/* A row for each point of an axis: itself, its weight, and its part in each
 * coefficient. */
static SEXP cell_rule_table(void) {
  cell_rule rule;
  make_cell_rule(&rule);
  SEXP result = new_matrix(CELL_ORDER, CELL_ORDER + 2);
  memcpy(REAL(result), &rule, sizeof rule);
  return result;
}

/* A column of summaries for each column of `log_values`. */
static SEXP cell_summaries(SEXP log_values, SEXP r_axes) {
  const int axes = Rf_asInteger(r_axes), cells = Rf_ncols(log_values);
  const ptrdiff_t size = cell_size(axes);
  cell_rule rule;
  make_cell_rule(&rule);
  double *work = (double *)R_alloc((1 + axes) * size, sizeof *work);
  SEXP result = new_matrix(1 + 3 * axes, cells);
  for (ptrdiff_t k = 0; k < cells; k++)
    summarise_cell(&rule, axes, REAL_RO(log_values) + k * size,
                   REAL(result) + k * (1 + 3 * axes), work);
  return result;
}

static linear_model linear_model_of(SEXP params) {
  parameter parameters[NODE_MAX_PARAMETERS] = {{NULL, 0, NULL}};
  for (int k = 0; k < LENGTH(params) && k < NODE_MAX_PARAMETERS; k++) {
    SEXP value = VECTOR_ELT(params, k);
    parameters[k] = (parameter){REAL_RO(value), XLENGTH(value), NULL};
  }
  linear_model model;
  if (!read_linear_model(parameters, &model))
    raise_error("internal", "C cannot read a linear model.");
  return model;
}

static void marginal_block(void *data, const block *rows) {
  const conditional given = condition_on(rows->n, data, rows->in, rows->work);
  log_marginal(rows->n, data, &given, rows->out[0]);
}

/* The log density of the data given each row of `scales`. */
static SEXP linear_marginal(SEXP params, SEXP scales) {
  linear_model model = linear_model_of(params);
  SEXP result = PROTECT(new_doubles(Rf_nrows(scales)));
  run_blocks(&(block_job){.run = marginal_block,
                          .data = &model,
                          .rows = Rf_nrows(scales),
                          .in = REAL_RO(scales),
                          .in_columns = model.scales,
                          .out = {{REAL(result), 1}},
                          .work = conditional_size(&model),
                          .cost = conditional_cost(&model)});
  UNPROTECT(1);
  return result;
}

/* The effects that each row of standard `normals` gives at that of `scales`. */
static SEXP linear_effects(SEXP params, SEXP scales, SEXP normals) {
  const linear_model model = linear_model_of(params);
  const int n = Rf_nrows(scales);
  if (n > BLOCK)
    raise_error("internal", "C takes one block of effects.");
  SEXP result = PROTECT(Rf_duplicate(normals));
  double *work = (double *)R_alloc(n * conditional_size(&model), sizeof *work);
  const conditional given = condition_on(n, &model, REAL_RO(scales), work);
  colour_effects(n, &model, &given, 1, REAL(result));
  rotate_lead(n, &model, true, REAL(result), work);
  UNPROTECT(1);
  return result;
}

typedef struct {
  linear_model model;
  const double *weights, *origin;
  double *first, *second;
} moment_sums;

/* Adds the weighted squares of `size` coordinates to the lower triangle. */
static void add_squares(const moment_sums *sums, const block *rows,
                        ptrdiff_t size, const double *x) {
  const matrix_view points = {x, rows->n, 1};
  add_product(&(product){size, size, rows->n, points, points,
                         sums->weights + rows->first, 1, sums->second,
                         sums->model.effects + sums->model.scales, true},
              NULL);
}

/* Each standard normal behind the effects adds its square. One of the lead
 * moves only its own coordinate, so all of those are taken at once. */
static void add_conditional_variance(const moment_sums *sums, const block *rows,
                                     const conditional *given, double *x) {
  const linear_model *m = &sums->model;
  const int n = rows->n;
  for (ptrdiff_t j = 0; j < m->rest; j++) {
    memset(x, 0, sizeof *x * m->effects * n);
    fill_lanes(n, 1, x + rest_at(m, j) * n);
    colour_effects(n, m, given, 0, x);
    add_squares(sums, rows, m->effects, x);
  }
  memset(x, 0, sizeof *x * m->effects * n);
  fill_lanes((int)m->lead * n, 1, x + m->lead_at * n);
  colour_effects(n, m, given, 0, x);
  for (ptrdiff_t j = m->lead_at; j < m->lead_at + m->lead; j++)
    for (int i = 0; i < n; i++)
      sums->second[j * (m->effects + m->scales + 1)] +=
          sums->weights[rows->first + i] * x[j * n + i] * x[j * n + i];
}

static void moment_block(void *data, const block *rows) {
  const moment_sums *sums = data;
  const linear_model *m = &sums->model;
  const int n = rows->n;
  const ptrdiff_t size = m->effects + m->scales;
  double *work = rows->work, *x = take_rows(&work, size, n);
  const conditional given = condition_on(n, m, rows->in, work);
  memset(x, 0, sizeof *x * m->effects * n);
  colour_effects(n, m, &given, 1, x);
  for (ptrdiff_t at = 0; at < (ptrdiff_t)m->scales * n; at++)
    x[m->effects * n + at] = rows->in[at];
  for (ptrdiff_t j = 0; j < size; j++) {
    for (int i = 0; i < n; i++)
      x[j * n + i] -= sums->origin[j];
    sums->first[j] += dot_product(n, sums->weights + rows->first, x + j * n);
  }
  if (sums->second) {
    add_squares(sums, rows, size, x);
    add_conditional_variance(sums, rows, &given, x);
  }
}

/* Weighted sums over the rows of `scales` of the conditional moments about
 * `origin`, with the lead still rotated: a column of first moments, then with
 * `spread` the lower triangle of second ones. */
static SEXP linear_moments(SEXP params, SEXP scales, SEXP weights, SEXP origin,
                           SEXP spread) {
  moment_sums sums = {linear_model_of(params), REAL_RO(weights),
                      REAL_RO(origin), NULL, NULL};
  const int size = LENGTH(origin), both = Rf_asLogical(spread);
  SEXP result = PROTECT(new_matrix(size, both ? size + 1 : 1));
  memset(REAL(result), 0, sizeof(double) * XLENGTH(result));
  sums.first = REAL(result);
  sums.second = both ? sums.first + size : NULL;
  const double squares = (double)size * size * (double)(sums.model.rest + 1);
  run_blocks(
      &(block_job){.run = moment_block,
                   .data = &sums,
                   .rows = Rf_nrows(scales),
                   .in = REAL_RO(scales),
                   .in_columns = sums.model.scales,
                   .work = size + conditional_size(&sums.model),
                   .cost = conditional_cost(&sums.model) + both * squares,
                   .main_thread_only = true});
  UNPROTECT(1);
  return result;
}

const R_CallMethodDef posterior_routines[] = {
    ROUTINE(cell_rule_table, 0), ROUTINE(cell_summaries, 2),
    ROUTINE(linear_marginal, 2), ROUTINE(linear_effects, 3),
    ROUTINE(linear_moments, 5),  END_OF_ROUTINES};
