/* rregression(). R words whatever goes wrong. */
#include "multivariate/regression.h"

#include "bridge/recycle.h"
#include "bridge/runner.h"

enum { X, Y, WEIGHTS, PRECISION, MEAN, ARGUMENTS };

static bool is_vector_of(SEXP x, R_xlen_t length, bool or_one) {
  const bool flat = !Rf_isMatrix(x) || Rf_nrows(x) == 1 || Rf_ncols(x) == 1;
  return flat && (XLENGTH(x) == length || (or_one && XLENGTH(x) == 1));
}

static SEXP regression_draw(SEXP x, SEXP y, SEXP weights, SEXP precision,
                            SEXP mean) {
  static const char *const NAMES[] = {"X", "y", "weights", "prior_precision",
                                      "prior_mean"};
  SEXP given[] = {x, y, weights, precision, mean};
  for (int k = 0; k < ARGUMENTS; k++)
    given[k] = PROTECT(as_double_array(given[k], NAMES[k], 2));
  const int n = Rf_nrows(given[X]), p = Rf_ncols(given[X]);
  const bool square = Rf_isMatrix(given[PRECISION]) &&
                      Rf_nrows(given[PRECISION]) == p &&
                      Rf_ncols(given[PRECISION]) == p;
  if (!is_vector_of(given[Y], n, false))
    refuse(y, "y", "a vector of length %d, for the rows of `X`", n);
  if (!is_vector_of(given[WEIGHTS], n, true))
    refuse(weights, "weights", "one number, or %d for the rows of `X`", n);
  if (!square && !is_vector_of(given[PRECISION], p, true))
    refuse(precision, "prior_precision",
           "one number, %d for the columns of `X`, or a %d by %d matrix", p, p,
           p);
  if (!is_vector_of(given[MEAN], p, true))
    refuse(mean, "prior_mean", "one number, or %d for the columns of `X`", p);

  const regression model = {{n, p, REAL_RO(given[X]), REAL_RO(given[Y]),
                             REAL_RO(given[WEIGHTS]),
                             XLENGTH(given[WEIGHTS]) == 1},
                            REAL_RO(given[PRECISION]),
                            REAL_RO(given[MEAN]),
                            XLENGTH(given[PRECISION]),
                            XLENGTH(given[MEAN])};
  SEXP beta = PROTECT(new_doubles(p));
  rng generator;
  rng_seed(&generator, seed_from_r(), 0);
  local_runner host;
  const regression_status status =
      draw_regression(&model, &generator, REAL(beta), start_r_runner(&host));
  if (status == REGRESSION_BAD_PRECISION && square)
    refuse_matrix(given[PRECISION], NAMES[PRECISION], 0,
                  "positive semi-definite");
  if (status != REGRESSION_DONE) {
    SEXP report = PROTECT(Rf_allocVector(VECSXP, ARGUMENTS + 1));
    for (int k = 0; k < ARGUMENTS; k++)
      SET_VECTOR_ELT(report, k, given[k]);
    SET_VECTOR_ELT(report, ARGUMENTS,
                   Rf_ScalarLogical(status == REGRESSION_SINGULAR));
    call_package_function("abort_regression", report);
    UNPROTECT(1);
  }
  if (Rf_isMatrix(given[X]))
    Rf_setAttrib(beta, R_NamesSymbol,
                 Rf_GetColNames(Rf_getAttrib(given[X], R_DimNamesSymbol)));
  UNPROTECT(ARGUMENTS + 1);
  return beta;
}

const R_CallMethodDef regression_routines[] = {ROUTINE(regression_draw, 5),
                                               END_OF_ROUTINES};
