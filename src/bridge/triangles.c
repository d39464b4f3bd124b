/* The triangles behind the matrix priors, for the checks. Each row of an
 * argument or result holds one square matrix. */
#include "bridge/recycle.h"
#include "multivariate/wishart.h"

typedef struct {
  multi_parameters par;
  bool inverse;
  R_xlen_t rows;
  const double *x;
  double *out;
} triangle_job;

/* Without a scale, takes points to their roots; with one, roots to Bartlett's
 * triangles. */
static void run_chunk(void *data, chunk part) {
  const triangle_job *job = data;
  const ptrdiff_t p = job->par.size;
  const int n = part.count;
  double *x = part.scratch, *out = x + p * p * n, margin[BLOCK];
  for (ptrdiff_t j = 0; j < p * p; j++)
    memcpy(x + j * n, job->x + j * job->rows + part.first, sizeof *x * n);
  if (job->par.value[WISHART_ROOT])
    bartlett_from_roots(n, &job->par, job->inverse, x, out);
  else
    symmetric_roots(n, p, x, out, margin, out + p * p * n, NULL);
  for (ptrdiff_t j = 0; j < p * p; j++)
    memcpy(job->out + j * job->rows + part.first, out + j * n, sizeof *x * n);
}

static SEXP map_rows(triangle_job job, SEXP x, SEXP scale_root) {
  const int width = Rf_ncols(x), p = (int)sqrt(width);
  const bool scaled = scale_root != R_NilValue;
  if (!Rf_isReal(x) || p * p != width ||
      (scaled && !(Rf_isReal(scale_root) && XLENGTH(scale_root) == width)))
    raise_error("internal", "The rows must be square matrices of one order.");
  SEXP out = PROTECT(new_matrix(Rf_nrows(x), width));
  job.par = (multi_parameters){
      .size = p,
      .value = {[WISHART_ROOT] = scaled ? REAL_RO(scale_root) : NULL},
      .shared = {true, true}};
  job.rows = Rf_nrows(x);
  job.x = REAL_RO(x);
  job.out = REAL(out);
  const int lanes = p < 40 ? 64 : 1;
  run_chunks(
      &(chunked_job){.run = run_chunk,
                     .data = &job,
                     .items = job.rows,
                     .chunk_size = lanes,
                     .scratch_bytes = sizeof(double) * 3 * width * lanes});
  UNPROTECT(1);
  return out;
}

static SEXP row_roots(SEXP x) {
  return map_rows((triangle_job){.inverse = false}, x, R_NilValue);
}

static SEXP row_bartlett(SEXP roots, SEXP scale_root, SEXP inverse) {
  return map_rows((triangle_job){.inverse = as_switch(inverse, "inverse")},
                  roots, scale_root);
}

const R_CallMethodDef triangle_routines[] = {
    ROUTINE(row_roots, 1), ROUTINE(row_bartlett, 3), END_OF_ROUTINES};
