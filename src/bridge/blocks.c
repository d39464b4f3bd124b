#include "bridge/blocks.h"

typedef struct {
  const block_job *job;
  int lanes;
} blocked;

/* As many rows as keep a block in the L2 cache, but enough to fill the vectors,
 * unless rows are so large or slow that memory or interrupts would suffer. An
 * odd multiple of 8 spreads a block's columns over the cache's sets. */
static int lanes_for(double values_a_row, double cost) {
  const double cached = fmin(fmax(24576 / values_a_row, 24), BLOCK - 8);
  const double most = fmin(0x1p22 / values_a_row, 1e8 / cost);
  const int lanes = (int)fmax(fmin(cached, most), 1);
  return lanes < 8 ? lanes : (lanes - 8) / 16 * 16 + 8;
}

static void copy_columns(int count, int n, const double *from,
                         ptrdiff_t from_rows, double *to, ptrdiff_t to_rows) {
  for (ptrdiff_t j = 0; j < count; j++)
    memcpy(to + j * to_rows, from + j * from_rows, sizeof *to * n);
}

/* A single column, or a block that holds every row, is already laid out. */
static void run_block(const block_job *job, R_xlen_t first, int n,
                      double *scratch, rng *generator) {
  block rows = {.first = first, .n = n, .generator = generator};
  const bool whole = n == job->rows;
  if (job->in_columns > 1 && !whole) {
    copy_columns(job->in_columns, n, job->in + first, job->rows, scratch, n);
    rows.in = scratch;
    scratch += (ptrdiff_t)job->in_columns * n;
  } else if (job->in_columns > 0) {
    rows.in = job->in + first;
  }
  for (int k = 0; k < 2; k++)
    if (job->out[k].columns > 1 && !whole) {
      rows.out[k] = scratch;
      scratch += (ptrdiff_t)job->out[k].columns * n;
    } else if (job->out[k].columns > 0) {
      rows.out[k] = job->out[k].values + first;
    }
  rows.work = scratch;

  job->run(job->data, &rows);

  for (int k = 0; k < 2; k++)
    if (job->out[k].columns > 1 && !whole)
      copy_columns(job->out[k].columns, n, rows.out[k], n,
                   job->out[k].values + first, job->rows);
}

static void run_chunk(void *data, chunk part) {
  const blocked *plan = data;
  rng generator;
  rng_seed(&generator, plan->job->key, part.index);
  for (int done = 0; done < part.count; done += plan->lanes) {
    const int left = part.count - done;
    run_block(plan->job, part.first + done,
              left < plan->lanes ? left : plan->lanes, part.scratch,
              &generator);
  }
}

void run_blocks(const block_job *job) {
  const size_t values =
      job->work + job->in_columns + job->out[0].columns + job->out[1].columns;
  blocked plan = {job, lanes_for((double)values, job->cost)};
  const int blocks = (int)fmin(fmax(4e4 / (job->cost * plan.lanes), 1), 16);
  const size_t lanes = job->rows < plan.lanes ? job->rows : plan.lanes;
  run_chunks(&(chunked_job){.run = run_chunk,
                            .data = &plan,
                            .items = job->rows,
                            .chunk_size = blocks * plan.lanes,
                            .scratch_bytes = sizeof(double) * values * lanes,
                            .main_thread_only = job->main_thread_only});
}

bool are_plain_points(SEXP x, int dimension) {
  if ((TYPEOF(x) != REALSXP && TYPEOF(x) != INTSXP) || Rf_isObject(x))
    return false;
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  return dim == R_NilValue
             ? dimension == 1 || XLENGTH(x) == dimension
             : XLENGTH(dim) == 2 && INTEGER_ELT(dim, 1) == dimension;
}

SEXP as_points(SEXP x, int dimension, const char *argument) {
  if (are_plain_points(x, dimension))
    return Rf_coerceVector(x, REALSXP);
  SEXP request = PROTECT(Rf_allocVector(VECSXP, 3));
  SET_VECTOR_ELT(request, 0, x);
  SET_VECTOR_ELT(request, 1, Rf_ScalarInteger(dimension));
  SET_VECTOR_ELT(request, 2, Rf_mkString(argument));
  SEXP points = call_package_function("points_for_c", request);
  UNPROTECT(1);
  return points;
}
