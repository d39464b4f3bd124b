/* The scores and features behind the checks. */
#include "bridge/bridge.h"
#include "numeric/features.h"
#include "numeric/scores.h"

enum {
  SHAPE_LENGTH = sizeof(feature_shape) / sizeof(double),
  /* A term is a column of scores and a shape, for each factor. All count from
   * 1, and a later factor that is absent has column 0. */
  TERM_LENGTH = 2 * MOST_FACTORS,
  CELLS_PER_CHUNK = 1 << 16
};

typedef struct {
  const double *scores;
  const feature_shape *shapes;
  const int *terms;
  int rows, batches;
  double *sums, *squares;
} feature_job;

static feature_factor factor_at(const feature_job *job, const int *index) {
  if (index[0] == 0)
    return (feature_factor){NULL, NULL};
  return (feature_factor){job->scores + (R_xlen_t)(index[0] - 1) * job->rows,
                          job->shapes + (index[1] - 1)};
}

static void sum_features(void *data, chunk part) {
  const feature_job *job = data;
  for (R_xlen_t f = part.first; f < part.first + part.count; f++) {
    const int *term = job->terms + f * TERM_LENGTH;
    const feature_factor factors[MOST_FACTORS] = {factor_at(job, term),
                                                  factor_at(job, term + 2),
                                                  factor_at(job, term + 4)};
    job->squares[f] = feature_batch_sums(factors, job->rows, job->batches,
                                         job->sums + f * job->batches);
  }
}

static bool terms_are_valid(SEXP terms, int columns, int shapes) {
  const int *index = INTEGER_RO(terms);
  for (R_xlen_t i = 0; i < XLENGTH(terms); i += 2) {
    const bool absent = i % TERM_LENGTH != 0 && index[i] == 0;
    const bool present = index[i] >= 1 && index[i] <= columns &&
                         index[i + 1] >= 1 && index[i + 1] <= shapes;
    if (!absent && !present)
      return false;
  }
  return true;
}

/* A list of the batches by features matrix of sums, and the sums of squares. */
static SEXP feature_sums(SEXP scores, SEXP shapes, SEXP terms, SEXP batches) {
  const int rows = Rf_nrows(scores), features = Rf_ncols(terms),
            batch_count = Rf_asInteger(batches);
  if (Rf_nrows(shapes) != SHAPE_LENGTH || Rf_nrows(terms) != TERM_LENGTH ||
      batch_count < 1 || batch_count > rows ||
      !terms_are_valid(terms, Rf_ncols(scores), Rf_ncols(shapes)))
    raise_error("internal", "The features do not fit the scores.");

  SEXP result = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(result, 0, new_matrix(batch_count, features));
  SET_VECTOR_ELT(result, 1, new_doubles(features));
  feature_job job = {.scores = REAL_RO(scores),
                     .shapes = (const feature_shape *)REAL_RO(shapes),
                     .terms = INTEGER_RO(terms),
                     .rows = rows,
                     .batches = batch_count,
                     .sums = REAL(VECTOR_ELT(result, 0)),
                     .squares = REAL(VECTOR_ELT(result, 1))};
  run_chunks(&(chunked_job){.run = sum_features,
                            .data = &job,
                            .items = features,
                            .chunk_size = 1 + CELLS_PER_CHUNK / rows});
  UNPROTECT(1);
  return result;
}

/* From NULL, or a list of the values and their scores. */
static score_knots as_knots(SEXP knots) {
  if (Rf_isNull(knots))
    return (score_knots){NULL, NULL, 0};
  SEXP at = VECTOR_ELT(knots, 0), score = VECTOR_ELT(knots, 1);
  if (LENGTH(at) != LENGTH(score))
    raise_error("internal", "The knots do not fit their scores.");
  return (score_knots){REAL_RO(at), REAL_RO(score), LENGTH(at)};
}

/* The scores of some `columns` of the matrix `x`, each by its own `knots`. */
static SEXP normal_scores(SEXP x, SEXP columns, SEXP knots) {
  const int rows = Rf_nrows(x), count = LENGTH(columns);
  SEXP scores = PROTECT(new_matrix(rows, count));
  for (int j = 0; j < count; j++) {
    const int column = INTEGER_RO(columns)[j];
    if (column < 1 || column > Rf_ncols(x) || j >= LENGTH(knots))
      raise_error("internal", "The scores do not fit the quantities.");
    map_to_scores(as_knots(VECTOR_ELT(knots, j)), rows,
                  REAL_RO(x) + (R_xlen_t)(column - 1) * rows,
                  REAL(scores) + (R_xlen_t)j * rows);
    R_CheckUserInterrupt();
  }
  UNPROTECT(1);
  return scores;
}

const R_CallMethodDef statistics_routines[] = {
    ROUTINE(feature_sums, 4), ROUTINE(normal_scores, 3), END_OF_ROUTINES};
