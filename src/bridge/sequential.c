/* The inner loops of check_kernel() and check_joint(). */
#include <math.h>

#include "bridge/points.h"
#include "numeric/summary.h"
#include "numeric/tally.h"

static bool is_double_matrix(SEXP x, int rows, int columns) {
  return Rf_isReal(x) && Rf_isMatrix(x) && Rf_nrows(x) == rows &&
         Rf_ncols(x) == columns;
}

/* `start` and `end` are chains by features, and `rules` has a column of centre,
 * carry and scale for each feature. Returns a column of sums for each. */
static SEXP tally_features(SEXP start, SEXP end, SEXP rules) {
  const int n = Rf_nrows(start), features = Rf_ncols(start);
  if (!is_double_matrix(start, n, features) ||
      !is_double_matrix(end, n, features) ||
      !is_double_matrix(rules, 3, features))
    raise_error("internal", "The features of the chains do not match.");

  SEXP sums = PROTECT(new_matrix(TALLY_SIZE, features));
  for (R_xlen_t j = 0; j < features; j++) {
    const double *rule = REAL_RO(rules) + 3 * j;
    tally_feature(n, REAL_RO(start) + n * j, REAL_RO(end) + n * j,
                  (outcome_rule){rule[0], rule[1], rule[2]},
                  REAL(sums) + TALLY_SIZE * j);
  }
  UNPROTECT(1);
  return sums;
}

/* `values` holds samples of the given lengths end to end. Returns a column of
 * summaries for each. */
static SEXP summarise_samples(SEXP values, SEXP lengths) {
  const int samples = Rf_length(lengths);
  const double *next = REAL_RO(values);
  R_xlen_t left = XLENGTH(values);
  SEXP summaries = PROTECT(new_matrix(SUMMARY_SIZE, samples));
  for (R_xlen_t i = 0; i < samples; i++) {
    const int n = INTEGER_RO(lengths)[i];
    if (n < 0 || n > left)
      raise_error("internal", "The lengths do not fit the values.");
    summarise_sample(n, next, REAL(summaries) + SUMMARY_SIZE * i);
    next += n;
    left -= n;
  }
  UNPROTECT(1);
  return summaries;
}

/* A kernel fed such a state might never return. */
static bool is_plainly_broken(SEXP state, R_xlen_t size) {
  if (TYPEOF(state) != VECSXP && Rf_xlength(state) < size)
    return true;
  if (TYPEOF(state) != REALSXP)
    return false;
  const double *values = REAL_RO(state);
  for (R_xlen_t i = 0; i < size; i++)
    if (!isfinite(values[i]))
      return true;
  return false;
}

/* Evaluates `call` in `frame`, `calls` times from each of `starts`, and returns
 * the list of ends, or NULL at a broken state, which is left as `result`. The
 * frame always holds the `state` and `data` of the latest call and the number
 * `made`, so they outlive an error. */
static SEXP advance_chains(SEXP call, SEXP frame, SEXP starts, SEXP data,
                           SEXP calls, SEXP size) {
  SEXP state_name = Rf_install("state"), data_name = Rf_install("data");
  SEXP made = PROTECT(Rf_ScalarReal(0));
  Rf_defineVar(Rf_install("made"), made, frame);
  SEXP ends = PROTECT(Rf_allocVector(VECSXP, XLENGTH(starts)));
  const int count = Rf_asInteger(calls), least = Rf_asInteger(size);
  for (R_xlen_t i = 0; i < XLENGTH(starts); i++) {
    SEXP state = VECTOR_ELT(starts, i);
    if (data != R_NilValue)
      Rf_defineVar(data_name, VECTOR_ELT(data, i), frame);
    for (int k = 0; k < count; k++) {
      Rf_defineVar(state_name, state, frame);
      REAL(made)[0]++;
      SEXP next = PROTECT(Rf_eval(call, frame));
      state = SET_VECTOR_ELT(ends, i,
                             least > 0 ? with_names_of(next, state) : next);
      UNPROTECT(1);
      if (is_plainly_broken(state, least)) {
        Rf_defineVar(Rf_install("result"), state, frame);
        UNPROTECT(2);
        return R_NilValue;
      }
    }
  }
  UNPROTECT(2);
  return ends;
}

const R_CallMethodDef sequential_routines[] = {
    ROUTINE(tally_features, 3), ROUTINE(summarise_samples, 2),
    ROUTINE(advance_chains, 6), END_OF_ROUTINES};
