#include "bridge/points.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include <R_ext/Utils.h>

#include "numeric/summary.h"

typedef struct {
  double *out;
  R_xlen_t stride;
  /* Where packing stopped: the number of leaves before it, and what was there.
   */
  int leaves;
  SEXP found;
} packing;

static void put(packing *to, double value) {
  *to->out = value;
  to->out += to->stride;
}

static SEXP names_of(SEXP x) {
  return Rf_getAttrib(x, R_NamesSymbol);
}

bool same_names(SEXP a, SEXP b) {
  if (a == b)
    return true;
  if (TYPEOF(a) != STRSXP || TYPEOF(b) != STRSXP || XLENGTH(a) != XLENGTH(b))
    return false;
  return memcmp(STRING_PTR_RO(a), STRING_PTR_RO(b),
                sizeof(SEXP) * XLENGTH(a)) == 0;
}

/* For each name of `like`, its place in `x` from 1, or 0. NULL if `x` is to be
 * taken in order. */
static SEXP places_in(SEXP x, SEXP like) {
  SEXP wanted = names_of(like), given = names_of(x);
  return wanted == R_NilValue || same_names(wanted, given)
             ? R_NilValue
             : Rf_match(given, wanted, 0);
}

/* The same for a vector, whose names count only if each is there once. */
static SEXP reordering(SEXP x, SEXP like) {
  SEXP places =
      PROTECT(names_of(x) == R_NilValue ? R_NilValue : places_in(x, like));
  const bool repeats = places != R_NilValue && Rf_any_duplicated(places, FALSE);
  UNPROTECT(1);
  if (repeats)
    return R_NilValue;
  for (R_xlen_t i = 0; i < Rf_xlength(places); i++)
    if (INTEGER_ELT(places, i) == 0)
      return R_NilValue;
  return places;
}

static bool holds_numbers(SEXP x) {
  return TYPEOF(x) == REALSXP || TYPEOF(x) == LGLSXP ||
         (TYPEOF(x) == INTSXP && !Rf_isFactor(x));
}

/* A variable whose length varies is followed by that length, and by summaries
 * of each column of its values: see R/space-varying.R. */
static bool pack_summaries(SEXP like, SEXP value, packing *to) {
  SEXP x = PROTECT(
      call_package_function("varying_values_for_c", Rf_list2(like, value)));
  const bool fits = x != R_NilValue;
  if (fits) {
    const int rows = Rf_nrows(x), columns = Rf_ncols(x);
    put(to, rows);
    for (R_xlen_t j = 0; j < columns; j++) {
      double summary[SUMMARY_SIZE];
      summarise_sample(rows, REAL_RO(x) + j * rows, summary);
      /* The count is of finite values, and any other must show. */
      for (int k = 1; k <= (LENGTH(like) - 1) / columns; k++)
        put(to, summary[0] == rows ? summary[k] : NAN);
    }
  }
  UNPROTECT(1);
  return fits;
}

/* Levels are matched by their labels. */
static SEXP level_codes(SEXP like, SEXP value) {
  SEXP labels =
      PROTECT(Rf_isFactor(value) ? Rf_asCharacterFactor(value) : value);
  SEXP codes = Rf_match(Rf_getAttrib(like, R_LevelsSymbol), labels, NA_INTEGER);
  UNPROTECT(1);
  return codes;
}

static void put_numbers(SEXP value, const int *places, packing *to) {
  const R_xlen_t length = XLENGTH(value);
  const double *reals = TYPEOF(value) == REALSXP ? REAL_RO(value) : NULL;
  const int *integers = reals ? NULL : INTEGER_RO(value);
  for (R_xlen_t i = 0; i < length; i++) {
    const R_xlen_t at = places ? places[i] - 1 : i;
    put(to, reals                        ? reals[at]
            : integers[at] == NA_INTEGER ? NA_REAL
                                         : integers[at]);
  }
}

/* A matrix that has as many entries, but was transposed. */
static bool is_transposed(SEXP value, SEXP like) {
  return Rf_isMatrix(value) && Rf_isMatrix(like) &&
         Rf_nrows(value) != Rf_nrows(like) && Rf_nrows(value) > 1 &&
         Rf_nrows(like) > 1 && Rf_nrows(value) == Rf_ncols(like);
}

static bool pack_leaf(SEXP like, SEXP value, packing *to) {
  if (Rf_inherits(like, "mcmclab_varying"))
    return pack_summaries(like, value, to);
  if (Rf_xlength(value) != Rf_xlength(like) || is_transposed(value, like))
    return false;
  if (Rf_isFactor(like) && (Rf_isFactor(value) || Rf_isString(value))) {
    put_numbers(PROTECT(level_codes(like, value)), NULL, to);
    UNPROTECT(1);
    return true;
  }
  if (!holds_numbers(value))
    return Rf_xlength(value) == 0;
  SEXP places = PROTECT(reordering(value, like));
  put_numbers(value, places == R_NilValue ? NULL : INTEGER_RO(places), to);
  UNPROTECT(1);
  return true;
}

/* The parts of a list are found by name, and further ones are ignored. */
static bool pack(SEXP like, SEXP value, packing *to) {
  to->found = value;
  if (TYPEOF(like) != VECSXP) {
    const bool fits = pack_leaf(like, value, to);
    to->leaves += fits;
    return fits;
  }
  R_CheckStack();
  if (TYPEOF(value) != VECSXP) {
    to->found = R_NilValue;
    return false;
  }
  SEXP places = PROTECT(places_in(value, like));
  bool fits = true;
  for (R_xlen_t k = 0; fits && k < XLENGTH(like); k++) {
    const R_xlen_t at = places == R_NilValue ? k : INTEGER_ELT(places, k) - 1;
    const bool there = at >= 0 && at < XLENGTH(value);
    fits = pack(VECTOR_ELT(like, k), there ? VECTOR_ELT(value, at) : R_NilValue,
                to);
  }
  UNPROTECT(1);
  return fits;
}

bool pack_point(SEXP like, SEXP point, double *out, R_xlen_t stride) {
  return pack(like, point, &(packing){.out = out, .stride = stride});
}

static bool is_wholly_named(SEXP x) {
  SEXP names = names_of(x);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
    if (STRING_ELT(names, i) == R_BlankString)
      return false;
  return names != R_NilValue;
}

static bool has_index(SEXP names) {
  for (R_xlen_t i = 0; i < XLENGTH(names); i++)
    if (strchr(CHAR(STRING_ELT(names, i)), '['))
      return true;
  return false;
}

SEXP with_names_of(SEXP point, SEXP before) {
  SEXP names = holds_numbers(before) ? names_of(before) : R_NilValue;
  if (names != R_NilValue && TYPEOF(point) == VECSXP)
    return call_package_function("flattened_for_c", Rf_list2(point, names));
  if (names == R_NilValue || !holds_numbers(point) ||
      XLENGTH(point) != XLENGTH(names) || same_names(names_of(point), names) ||
      reordering(point, before) != R_NilValue)
    return point;
  /* Only indexed names have another spelling, for which R is worth asking. */
  if (has_index(names) && is_wholly_named(point))
    return call_package_function("renamed_for_c", Rf_list2(point, names));
  point = PROTECT(Rf_shallow_duplicate(point));
  Rf_setAttrib(point, R_DimSymbol, R_NilValue);
  Rf_setAttrib(point, R_NamesSymbol, names);
  UNPROTECT(1);
  return point;
}

/* Whether integers or logicals of this type can hold the values exactly. */
static bool can_store(int type, R_xlen_t length, const double *x,
                      R_xlen_t stride) {
  const double low = type == LGLSXP ? 0 : -INT_MAX,
               high = type == LGLSXP ? 1 : INT_MAX;
  bool exact = type != REALSXP;
  for (R_xlen_t i = 0; exact && i < length; i++) {
    const double value = x[i * stride];
    exact = value >= low && value <= high && value == floor(value);
  }
  return exact;
}

static SEXP unpack(SEXP like, const double **x, R_xlen_t stride) {
  if (like == R_NilValue)
    return like;
  const R_xlen_t length = XLENGTH(like);
  const bool list = TYPEOF(like) == VECSXP;
  const bool same = list || can_store(TYPEOF(like), length, *x, stride);
  SEXP point = PROTECT(Rf_allocVector(same ? TYPEOF(like) : REALSXP, length));
  if (list) {
    R_CheckStack();
    for (R_xlen_t k = 0; k < length; k++)
      SET_VECTOR_ELT(point, k, unpack(VECTOR_ELT(like, k), x, stride));
  } else if (same) {
    int *out = INTEGER(point);
    for (R_xlen_t i = 0; i < length; i++, *x += stride)
      out[i] = (int)**x;
  } else {
    double *out = REAL(point);
    for (R_xlen_t i = 0; i < length; i++, *x += stride)
      out[i] = **x;
  }
  if (same || !Rf_isFactor(like))
    SHALLOW_DUPLICATE_ATTRIB(point, like);
  UNPROTECT(1);
  return point;
}

SEXP unpack_point(SEXP like, const double *x, R_xlen_t stride) {
  return unpack(like, &x, stride);
}

/* A list is read as `variables`, and anything else as `like`. */
static SEXP template_for(SEXP point, SEXP like, SEXP variables) {
  const bool list =
      TYPEOF(point) == VECSXP && !Rf_inherits(like, "mcmclab_varying");
  return list ? variables : like;
}

/* A row for each of `points`, all NA for one that does not fit. */
static SEXP pack_points(SEXP like, SEXP variables, SEXP size, SEXP points) {
  const int rows = LENGTH(points), columns = Rf_asInteger(size);
  SEXP result = PROTECT(new_matrix(rows, columns));
  double *out = REAL(result);
  for (R_xlen_t i = 0; i < rows; i++) {
    SEXP point = VECTOR_ELT(points, i);
    if (!pack_point(template_for(point, like, variables), point, out + i, rows))
      for (R_xlen_t j = 0; j < columns; j++)
        out[j * rows + i] = NA_REAL;
  }
  UNPROTECT(1);
  return result;
}

/* NULL if `point` fits; else the number of the first leaf that does not, and
 * what stands in its place. */
static SEXP find_misfit(SEXP like, SEXP variables, SEXP point) {
  double ignored;
  packing to = {.out = &ignored, .stride = 0};
  if (pack(template_for(point, like, variables), point, &to))
    return R_NilValue;
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(result, 0, Rf_ScalarInteger(to.leaves + 1));
  SET_VECTOR_ELT(result, 1, to.found);
  UNPROTECT(1);
  return result;
}

/* `x` has `size` columns, or is one point. */
static SEXP unpack_points(SEXP like, SEXP size, SEXP x) {
  const R_xlen_t columns = Rf_asInteger(size), rows = XLENGTH(x) / columns;
  if (rows * columns != XLENGTH(x))
    raise_error("internal", "The points do not fit their space.");
  const double *values = REAL_RO(PROTECT(Rf_coerceVector(x, REALSXP)));
  SEXP points = PROTECT(Rf_allocVector(VECSXP, rows));
  for (R_xlen_t i = 0; i < rows; i++)
    SET_VECTOR_ELT(points, i, unpack_point(like, values + i, rows));
  UNPROTECT(2);
  return points;
}

const R_CallMethodDef point_routines[] = {
    ROUTINE(with_names_of, 2), ROUTINE(pack_points, 4), ROUTINE(find_misfit, 3),
    ROUTINE(unpack_points, 3), END_OF_ROUTINES};
