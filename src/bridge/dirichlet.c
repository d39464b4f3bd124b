/* ddirichlet() and rdirichlet(): rows of matrices, recycled against each other.
 */
#include "priors/dirichlet.h"

#include <limits.h>

#include "bridge/recycle.h"
#include "numeric/tails.h"

/* A matrix, or a vector as its one row. */
typedef struct {
  recycled values;
  int rows, columns;
} row_table;

/* Data frames and arrays become matrices, or errors, in R. Protect the result.
 */
static SEXP as_matrix_or_vector(SEXP x, const char *name) {
  if (Rf_isNumeric(x) && XLENGTH(x) <= INT_MAX && !Rf_isArray(x))
    return x;
  if (Rf_isNumeric(x) && Rf_isMatrix(x))
    return x;
  SEXP report = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(report, 0, x);
  SET_VECTOR_ELT(report, 1, Rf_mkString(name));
  SEXP result = call_package_function("as_simplex_rows", report);
  UNPROTECT(1);
  return result;
}

static row_table as_rows(SEXP x, const char *name) {
  const recycled values = as_recycled(x, name);
  return Rf_isMatrix(x) ? (row_table){values, Rf_nrows(x), Rf_ncols(x)}
                        : (row_table){values, 1, (int)values.length};
}

/* Rows first, ..., first + n - 1, recycled, in the layout of the loops. */
static const double *read_rows(const row_table *table, R_xlen_t first, int n,
                               double *room) {
  if (table->values.doubles && table->rows == n && first % n == 0)
    return table->values.doubles;
  recycled column = table->values;
  column.length = table->rows;
  for (int j = 0; j < table->columns; j++) {
    double *place = room + (size_t)j * n;
    const double *values = recycled_block(&column, first, n, place);
    if (values != place)
      memcpy(place, values, n * sizeof *place);
    if (column.doubles)
      column.doubles += table->rows;
    else
      column.integers += table->rows;
  }
  return room;
}

typedef struct {
  row_table x, alpha;
  const double *shared_alpha; /* NULL if each row has its own. */
  double log_normaliser;
  bool log;
  uint64_t key;
  R_xlen_t rows;
  double *out;
  bool made_nan;
} dirichlet_job;

static void share_alpha(dirichlet_job *job) {
  const row_table *alpha = &job->alpha;
  if (alpha->rows != 1)
    return;
  double *room = alpha->values.doubles
                     ? NULL
                     : (double *)R_alloc(alpha->columns, sizeof(double));
  job->shared_alpha = read_rows(alpha, 0, 1, room);
}

static void note_nan(dirichlet_job *job) {
  __atomic_store_n(&job->made_nan, true, __ATOMIC_RELAXED);
}

/* Chunks of many components take few rows, so that they stay in cache. Each has
 * room for its points and its alphas. */
static void run_rows(dirichlet_job *job, void (*run)(void *, chunk)) {
  const int size = job->alpha.columns;
  int rows = BLOCK;
  while (rows > 1 && (size_t)rows * size > (rows > 8 ? 1 << 14 : 1 << 21))
    rows /= 2;
  const size_t values = (size_t)(job->rows < rows ? job->rows : rows) * size;
  run_chunks(&(chunked_job){.run = run,
                            .data = job,
                            .items = job->rows,
                            .chunk_size = rows,
                            .scratch_bytes = 2 * values * sizeof(double)});
}

static SIMD_LOOPS(void, exp_keeping_na, (int n, double *x), (n, x)) {
  FOR_LANES (i, n) {
    const double value = exp(x[i]);
    x[i] = isnan(x[i]) ? x[i] : value;
  }
}

static void density_chunk(void *data, chunk part) {
  dirichlet_job *job = data;
  const int n = part.count, size = job->alpha.columns;
  double *room = part.scratch, *out = job->out + part.first;
  const double *x = read_rows(&job->x, part.first, n, room);
  if (!isnan(job->log_normaliser)) {
    dirichlet_log_density(n, size, x, job->shared_alpha, job->log_normaliser,
                          out, NULL);
  } else {
    const double *alpha =
        read_rows(&job->alpha, part.first, n, room + (size_t)n * size);
    if (!dirichlet_log_density_each(n, size, x, alpha, out))
      note_nan(job);
  }
  if (!job->log)
    exp_keeping_na(n, out);
}

static SEXP dirichlet_density(SEXP x, SEXP alpha, SEXP log) {
  x = PROTECT(as_matrix_or_vector(x, "x"));
  alpha = PROTECT(as_matrix_or_vector(alpha, "alpha"));
  dirichlet_job job = {.x = as_rows(x, "x"),
                       .alpha = as_rows(alpha, "alpha"),
                       .log_normaliser = NAN,
                       .log = as_switch(log, "log")};
  if (XLENGTH(x) > 0 && XLENGTH(alpha) > 0) {
    if (job.x.columns != job.alpha.columns)
      raise_error("argument",
                  "`x` must have %d components, as `alpha` does, not %d. Each "
                  "row of a matrix is one point.",
                  job.alpha.columns, job.x.columns);
    job.rows = job.x.rows > job.alpha.rows ? job.x.rows : job.alpha.rows;
    share_alpha(&job);
    if (job.shared_alpha)
      job.log_normaliser =
          dirichlet_log_normaliser(job.alpha.columns, job.shared_alpha);
  }
  SEXP out = PROTECT(new_doubles(job.rows));
  job.out = REAL(out);
  run_rows(&job, density_chunk);
  if (job.made_nan)
    Rf_warning("NaNs produced");
  UNPROTECT(3);
  return out;
}

static void draw_chunk(void *data, chunk part) {
  dirichlet_job *job = data;
  const int n = part.count, size = job->alpha.columns;
  double *room = part.scratch;
  const double *alpha =
      job->shared_alpha
          ? job->shared_alpha
          : read_rows(&job->alpha, part.first, n, room + (size_t)n * size);
  double *draws = n == job->rows ? job->out : room;
  rng generator;
  rng_seed(&generator, job->key, part.index);
  if (!dirichlet_draw(n, size, &generator, alpha, job->shared_alpha != NULL,
                      job->log, draws))
    note_nan(job);
  for (int j = 0; j < size && draws == room; j++)
    memcpy(job->out + j * job->rows + part.first, room + (size_t)j * n,
           n * sizeof *room);
}

static void name_columns(SEXP out, SEXP alpha) {
  SEXP names = Rf_isMatrix(alpha)
                   ? Rf_GetColNames(Rf_getAttrib(alpha, R_DimNamesSymbol))
                   : Rf_getAttrib(alpha, R_NamesSymbol);
  if (names == R_NilValue)
    return;
  PROTECT(names);
  SEXP dimnames = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(dimnames, 1, names);
  Rf_setAttrib(out, R_DimNamesSymbol, dimnames);
  UNPROTECT(2);
}

static SEXP dirichlet_draws(SEXP n, SEXP alpha, SEXP log) {
  alpha = PROTECT(as_matrix_or_vector(alpha, "alpha"));
  dirichlet_job job = {.alpha = as_rows(alpha, "alpha"),
                       .log = as_switch(log, "log"),
                       .rows = as_draw_count(n, "n")};
  if (job.rows > INT_MAX)
    raise_error("argument",
                "`n` must be at most %d, the most rows of a matrix, not %.0f.",
                INT_MAX, (double)job.rows);
  if (job.alpha.columns == 0)
    raise_error("argument", "`alpha` must have at least 1 component, not 0.");
  SEXP out = PROTECT(new_matrix((int)job.rows, job.alpha.columns));
  name_columns(out, alpha);
  job.out = REAL(out);
  if (job.rows > 0 && job.alpha.rows > 0) {
    share_alpha(&job);
    job.key = seed_from_r();
    run_rows(&job, draw_chunk);
  } else {
    job.made_nan = job.rows > 0;
    for (R_xlen_t i = 0; i < XLENGTH(out); i++)
      job.out[i] = NA_REAL;
  }
  if (job.made_nan)
    Rf_warning("NAs produced");
  UNPROTECT(2);
  return out;
}

const R_CallMethodDef dirichlet_routines[] = {ROUTINE(dirichlet_density, 3),
                                              ROUTINE(dirichlet_draws, 3),
                                              END_OF_ROUTINES};
