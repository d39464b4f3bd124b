/* Entries that build the posterior of a binary regression. */
#include <R_ext/Utils.h>

#include "bridge/blocks.h"
#include "targets/binary_model.h"

enum { MOST = BINARY_MAX_COEFFICIENTS };

static binary_model model_of(SEXP design, SEXP probit) {
  if (Rf_ncols(design) > MOST)
    raise_error("internal", "C cannot read a binary model.");
  return (binary_model){REAL_RO(design), Rf_nrows(design), Rf_ncols(design),
                        Rf_asLogical(probit)};
}

static void tangent_block(void *data, const block *rows) {
  const binary_model *model = data;
  const ptrdiff_t n = rows->n;
  double beta[MOST] = {0}, slope[MOST];
  for (ptrdiff_t i = 0; i < n; i++) {
    for (ptrdiff_t j = 0; j < model->coefficients; j++)
      beta[j] = rows->in[j * n + i];
    rows->out[0][i] = binary_log_likelihood(model, beta, slope);
    for (ptrdiff_t j = 0; j < model->coefficients; j++)
      rows->out[0][(j + 1) * n + i] = slope[j];
  }
}

/* For each row of `beta`, the log likelihood and then its gradient. */
static SEXP binary_tangents(SEXP design, SEXP probit, SEXP beta) {
  binary_model model = model_of(design, probit);
  SEXP result = PROTECT(new_matrix(Rf_nrows(beta), model.coefficients + 1));
  run_blocks(&(block_job){.run = tangent_block,
                          .data = &model,
                          .rows = Rf_nrows(beta),
                          .in = REAL_RO(beta),
                          .in_columns = model.coefficients,
                          .out = {{REAL(result), model.coefficients + 1}},
                          .cost = binary_cost(&model)});
  UNPROTECT(1);
  return result;
}

/* A walk over the points of a grid at which the log posterior, less its peak,
 * is above `floor`. They fill a convex set, so each line and slice is left once
 * its best is under the floor and falling. */
typedef struct {
  binary_model model;
  const double *prior_sd, *steps;
  double peak, floor, total, points, most;
} grid_walk;

static double visit(grid_walk *walk, const double *beta) {
  double height = binary_log_likelihood(&walk->model, beta, NULL) - walk->peak;
  for (int j = 0; j < walk->model.coefficients; j++) {
    const double z = beta[j] / walk->prior_sd[j];
    height -= 0.5 * z * z;
  }
  walk->total += exp(height);
  if ((int64_t)++walk->points % 1024 == 0)
    R_CheckUserInterrupt();
  return height;
}

/* Sums the slice through `beta` that the first `axes` steps span. Returns its
 * greatest height, and moves `beta` there, for the next slice to start from. */
static double walk_slice(grid_walk *walk, int axes, double *beta) {
  if (axes == 0)
    return visit(walk, beta);
  const int size = walk->model.coefficients;
  const double *step = walk->steps + (ptrdiff_t)(axes - 1) * size;
  const double first = walk_slice(walk, axes - 1, beta);
  double best = first, start[MOST], at[MOST];
  memcpy(start, beta, sizeof start);
  for (int way = -1; way <= 1; way += 2) {
    memcpy(at, start, sizeof at);
    for (double last = first; walk->points < walk->most;) {
      for (int j = 0; j < size; j++)
        at[j] += way * step[j];
      const double height = walk_slice(walk, axes - 1, at);
      if (height > best) {
        best = height;
        memcpy(beta, at, sizeof at);
      }
      if (!(height > walk->floor || height > last))
        break;
      last = height;
    }
  }
  return best;
}

/* The sum of the posterior over its peak, on the grid through `start` with the
 * columns of `steps`, and the points visited. `limits` holds the log of the
 * peak, the floor and the most points. */
static SEXP binary_grid_sum(SEXP design, SEXP probit, SEXP prior_sd, SEXP start,
                            SEXP steps, SEXP limits) {
  const double *limit = REAL_RO(limits);
  grid_walk walk = {.model = model_of(design, probit),
                    .prior_sd = REAL_RO(prior_sd),
                    .steps = REAL_RO(steps),
                    .peak = limit[0],
                    .floor = limit[1],
                    .most = limit[2]};
  double beta[MOST] = {0};
  memcpy(beta, REAL_RO(start), sizeof *beta * walk.model.coefficients);
  walk_slice(&walk, walk.model.coefficients, beta);
  SEXP result = new_doubles(2);
  REAL(result)[0] = walk.total;
  REAL(result)[1] = walk.points;
  return result;
}

const R_CallMethodDef binary_routines[] = {
    ROUTINE(binary_tangents, 3), ROUTINE(binary_grid_sum, 6), END_OF_ROUTINES};
