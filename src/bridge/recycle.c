#include "bridge/recycle.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "numeric/lanes.h"

void refuse(SEXP x, const char *name, const char *required, ...) {
  char text[256];
  va_list values;
  va_start(values, required);
  (void)vsnprintf(text, sizeof text, required, values);
  va_end(values);
  SEXP got = PROTECT(call_package_function("describe", x));
  raise_error("argument", "`%s` must be %s, not %s.", name, text,
              Rf_translateChar(Rf_asChar(got)));
}

void refuse_matrix(SEXP x, const char *name, R_xlen_t index,
                   const char *required) {
  SEXP report = PROTECT(Rf_allocVector(VECSXP, 4));
  SET_VECTOR_ELT(report, 0, x);
  SET_VECTOR_ELT(report, 1, Rf_mkString(name));
  SET_VECTOR_ELT(report, 2, Rf_ScalarReal((double)index + 1));
  SET_VECTOR_ELT(report, 3, Rf_mkString(required));
  call_package_function("abort_matrix_from_c", report);
  UNPROTECT(1);
}

SEXP as_double_array(SEXP x, const char *name, int most_rank) {
  const int rank = Rf_length(Rf_getAttrib(x, R_DimSymbol));
  const bool plain = Rf_isNumeric(x) && rank != 1 && rank <= most_rank;
  if (!plain) {
    SEXP report = PROTECT(Rf_allocVector(VECSXP, 2));
    SET_VECTOR_ELT(report, 0, x);
    SET_VECTOR_ELT(report, 1, Rf_mkString(name));
    x = call_package_function("as_plain_array", report);
    UNPROTECT(1);
  }
  PROTECT(x);
  if (!Rf_isArray(x) && XLENGTH(x) > INT_MAX)
    refuse(x, name, "a vector of at most %d numbers", INT_MAX);
  x = Rf_coerceVector(x, REALSXP);
  UNPROTECT(1);
  return x;
}

/* A product of the Matrix package, copied to memory that outlives the call. */
static recycled from_matrix_package(SEXP x, const char *name) {
  SEXP plain = PROTECT(call_package_function("matrix_package_values", x));
  if (TYPEOF(plain) != REALSXP)
    refuse(x, name, "numeric");
  const R_xlen_t length = XLENGTH(plain);
  double *copy = (double *)R_alloc(length + 1, sizeof *copy);
  for (R_xlen_t i = 0; i < length; i++)
    copy[i] = REAL_RO(plain)[i];
  UNPROTECT(1);
  return (recycled){.doubles = copy, .length = length};
}

recycled other_recycled(SEXP x, const char *name) {
  if (TYPEOF(x) == S4SXP)
    return from_matrix_package(x, name);
  if (!Rf_isNumeric(x))
    refuse(x, name, "numeric");
  return (recycled){.integers =
                        TYPEOF(x) == LGLSXP ? LOGICAL_RO(x) : INTEGER_RO(x),
                    .length = XLENGTH(x)};
}

bool as_switch(SEXP x, const char *name) {
  const bool logical = TYPEOF(x) == LGLSXP;
  int value = NA_LOGICAL;
  if ((logical || Rf_isNumeric(x)) && XLENGTH(x) == 1)
    value = logical ? LOGICAL_RO(x)[0] : Rf_asLogical(x);
  if (value == NA_LOGICAL)
    refuse(x, name, "TRUE or FALSE");
  return value;
}

R_xlen_t as_draw_count(SEXP n, const char *name) {
  const bool real = TYPEOF(n) == REALSXP;
  if ((real || Rf_isVector(n)) && XLENGTH(n) != 1)
    return XLENGTH(n);
  const double count = real              ? REAL_RO(n)[0]
                       : Rf_isNumeric(n) ? Rf_asReal(n)
                                         : -1;
  if (!(count >= 0 && count <= (double)R_XLEN_T_MAX))
    refuse(n, name, "a number of draws from 0 to 2^52");
  return (R_xlen_t)count;
}

const double *gathered_block(const recycled *x, R_xlen_t first, int n,
                             double *room) {
  R_xlen_t at = first < x->length ? first : first % x->length;
  if (x->doubles && at + n <= x->length)
    return x->doubles + at;
  if (x->doubles && x->length == 1) {
    fill_lanes(n, *x->doubles, room);
    return room;
  }
  for (int i = 0; i < n; i++) {
    if (x->doubles)
      room[i] = x->doubles[at];
    else
      room[i] = x->integers[at] == NA_INTEGER ? NA_REAL : x->integers[at];
    at = at + 1 == x->length ? 0 : at + 1;
  }
  return room;
}
