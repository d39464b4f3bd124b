/* The R side of every multivariate d and r function: shapes, names and faults.
 * Entries take the law's name first and two parameters last. */
#include <limits.h>

#include "bridge/recycle.h"
#include "bridge/runner.h"
#include "multivariate/law.h"

static const multi_law *const LAWS[] = {&law_dirichlet, &law_cat_log,
                                        &law_mvn_canonical, &law_inv_wishart};

static const multi_law *as_law(SEXP name) {
  for (size_t k = 0; k < sizeof LAWS / sizeof LAWS[0]; k++)
    if (strcmp(LAWS[k]->name, CHAR(Rf_asChar(name))) == 0)
      return LAWS[k];
  raise_error("argument", "There is no law of that name.");
}

/* An argument as sets of one shape. `names` are those of a set's entries. */
typedef struct {
  multi_sets sets;
  int size;
  SEXP value, names;
} argument;

static SEXP dimension_names(SEXP x, int k) {
  SEXP names = Rf_getAttrib(x, R_DimNamesSymbol);
  return names == R_NilValue ? names : VECTOR_ELT(names, k);
}

/* A matrix holds a vector in each row. But a product such as X %*% beta is one
 * vector, so a single column is too, unless vectors have a single entry. */
static argument as_vectors(SEXP x, bool single_entries) {
  const bool matrix = Rf_isMatrix(x), column = matrix && Rf_ncols(x) == 1;
  if (matrix && (!column || single_entries))
    return (argument){
        {REAL_RO(x), Rf_nrows(x)}, Rf_ncols(x), x, dimension_names(x, 1)};
  return (argument){{REAL_RO(x), 1},
                    Rf_length(x),
                    x,
                    column ? dimension_names(x, 0)
                           : Rf_getAttrib(x, R_NamesSymbol)};
}

static argument as_matrices(SEXP x, const char *name) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  const int rank = Rf_length(dim);
  if (rank == 0 && XLENGTH(x) == 1)
    return (argument){{REAL_RO(x), 1}, 1, x, R_NilValue};
  if (rank < 2 || INTEGER(dim)[0] != INTEGER(dim)[1] || INTEGER(dim)[0] == 0)
    refuse(x, name, "a square matrix, or an array of them");
  return (argument){{REAL_RO(x), rank == 3 ? INTEGER(dim)[2] : 1},
                    INTEGER(dim)[0],
                    x,
                    dimension_names(x, 1)};
}

/* Protects one value. */
static argument as_argument(SEXP x, const char *name, multi_shape shape,
                            bool single_entries) {
  x = PROTECT(as_double_array(x, name, shape == AS_MATRIX ? 3 : 2));
  if (shape == AS_NUMBER)
    return (argument){{REAL_RO(x), XLENGTH(x)}, 0, x, R_NilValue};
  return shape == AS_MATRIX ? as_matrices(x, name)
                            : as_vectors(x, single_entries);
}

static void assert_size(const multi_call *call, argument *given,
                        const char *name, multi_shape shape) {
  const multi_law *law = call->law;
  const char *other = law->parameter_names[law->n_parameters - 1];
  /* Beside a matrix of order 1, a plain vector holds many sets. */
  if (call->size == 1 && law->n_parameters > 1 && !Rf_isArray(given->value) &&
      shape == AS_VECTOR && given->size != 1)
    *given = (argument){
        {given->sets.values, given->size}, 1, given->value, R_NilValue};
  if (shape == AS_VECTOR && given->size != call->size)
    raise_error("argument",
                "`%s` must have %d components, as `%s` does, not %d. Each row "
                "of a matrix is one vector.",
                name, call->size, other, given->size);
  if (shape == AS_MATRIX && given->size != call->size)
    raise_error("argument", "`%s` must be %d by %d, as `%s` is, not %d by %d.",
                name, call->size, call->size, other, given->size, given->size);
}

static void assert_wishart_df(multi_sets df, int size) {
  for (ptrdiff_t i = 0; i < df.count; i++)
    if (!(df.values[i] > size - 1 && df.values[i] < INFINITY))
      refuse(PROTECT(Rf_ScalarReal(df.values[i])), "df",
             "finite and above %d, the order of `S` less 1", size - 1);
}

/* The last parameter gives the size. Protects one value a parameter, and
 * returns the names of a point's entries. */
static SEXP read_parameters(multi_call *call, const SEXP *values,
                            argument *given) {
  const multi_law *law = call->law;
  SEXP names = R_NilValue;
  for (int last = law->n_parameters - 1, k = last; k >= 0; k--) {
    /* A column with a row for each draw is a mixture of one class. */
    const bool single_entries =
        k < last ? call->size == 1
                 : law == &law_cat_log && Rf_isMatrix(values[k]) &&
                       Rf_nrows(values[k]) == call->count;
    given[k] = as_argument(values[k], law->parameter_names[k], law->shapes[k],
                           single_entries);
    if (k == last)
      call->size = given[k].size;
    assert_size(call, given + k, law->parameter_names[k], law->shapes[k]);
    call->parameters[k] = given[k].sets;
    if (given[k].names != R_NilValue)
      names = given[k].names;
  }
  if (law == &law_inv_wishart)
    assert_wishart_df(call->parameters[0], call->size);
  return names;
}

/* The Dirichlet recycles its rows freely, as in extraDistr. But MCMCpack reads
 * a whole matrix as one law, which is what a caller means who leaves rows over,
 * or who asks many draws of a contingency table. */
static void assert_row_laws(const multi_call *call, const argument *alpha) {
  const ptrdiff_t rows = alpha->sets.count;
  if (rows > call->count ||
      (rows > 1 && rows < call->count && Rf_inherits(alpha->value, "table")))
    raise_error(
        "argument",
        "`alpha` must have one row, or `n` = %.0f, not %.0f, since each "
        "row is one law. For one law over all its entries, use "
        "`c(alpha)`.",
        (double)call->count, (double)rows);
}

/* Other laws recycle only whole, and two parameters that vary go in pairs. */
static void assert_recycles(const multi_call *call, ptrdiff_t count,
                            const char *name) {
  if (count == 1 || call->law == &law_dirichlet)
    return;
  if (count == 0 || call->count % count != 0)
    raise_error("argument",
                "`%s` must hold one set of values, or one for each of the %.0f "
                "results, not %.0f.",
                name, (double)call->count, (double)count);
  const ptrdiff_t first = call->parameters[0].count;
  if (first > 1 && first != count && strcmp(name, "x") != 0)
    raise_error("argument",
                "`%s` must hold one set of values, or %.0f as `%s` does, not "
                "%.0f.",
                name, (double)first, call->law->parameter_names[0],
                (double)count);
}

static void run(const multi_call *call, const argument *given) {
  const multi_law *law = call->law;
  const int last = law->n_parameters - 1;
  for (int k = 0; k <= last; k++)
    assert_recycles(call, call->parameters[k].count, law->parameter_names[k]);
  local_runner host;
  const multi_outcome outcome = multi_run(call, start_r_runner(&host));
  if (outcome.bad_matrix >= 0)
    refuse_matrix(given[last].value, law->parameter_names[last],
                  outcome.bad_matrix, "positive definite");
  if (outcome.made_nan)
    Rf_warning(call->x.values ? "NaNs produced" : "NAs produced");
}

static SEXP multi_density(SEXP name, SEXP x, SEXP log, SEXP log_x, SEXP p1,
                          SEXP p2) {
  multi_call call = {.law = as_law(name),
                     .log = as_switch(log, "log"),
                     .log_points = as_switch(log_x, "log_x")};
  const multi_law *law = call.law;
  if (!law->log_density)
    raise_error("argument", "That law has no density here.");
  argument given[MULTI_MAX_PARAMETERS];
  read_parameters(&call, (SEXP[]){p1, p2}, given);
  argument points = as_argument(x, "x", law->point_shape, call.size == 1);
  bool filled = XLENGTH(points.value) > 0;
  for (int k = 0; k < law->n_parameters; k++) {
    filled &= XLENGTH(given[k].value) > 0;
    if (given[k].sets.count > call.count)
      call.count = given[k].sets.count;
  }
  if (filled)
    assert_size(&call, &points, "x", law->point_shape);
  call.x = points.sets;
  call.count = !filled                     ? 0
               : call.x.count > call.count ? call.x.count
                                           : call.count;
  SEXP out = PROTECT(new_doubles(call.count));
  call.out = REAL(out);
  if (filled) {
    assert_recycles(&call, call.x.count, "x");
    run(&call, given);
  }
  UNPROTECT(law->n_parameters + 2);
  return out;
}

static SEXP new_points(const multi_call *call, SEXP names) {
  const multi_shape shape = call->law->point_shape;
  if (shape == AS_CLASS)
    return Rf_allocVector(INTSXP, call->count);
  if (call->count > INT_MAX)
    raise_error(
        "argument",
        "`n` must be at most %d, the longest side of an array, not %.0f.",
        INT_MAX, (double)call->count);
  const int count = (int)call->count, size = call->size;
  SEXP out =
      PROTECT(shape == AS_MATRIX ? Rf_alloc3DArray(REALSXP, size, size, count)
                                 : new_matrix(count, size));
  if (names != R_NilValue) {
    SEXP dimnames = PROTECT(Rf_allocVector(VECSXP, shape == AS_MATRIX ? 3 : 2));
    SET_VECTOR_ELT(dimnames, 0, shape == AS_MATRIX ? names : R_NilValue);
    SET_VECTOR_ELT(dimnames, 1, names);
    Rf_setAttrib(out, R_DimNamesSymbol, dimnames);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return out;
}

static SEXP multi_draw(SEXP name, SEXP n, SEXP log, SEXP p1, SEXP p2) {
  multi_call call = {.law = as_law(name),
                     .count = as_draw_count(n, "n"),
                     .log_points = as_switch(log, "log")};
  argument given[MULTI_MAX_PARAMETERS];
  SEXP names = PROTECT(read_parameters(&call, (SEXP[]){p1, p2}, given));
  if (call.size == 0)
    raise_error("argument", "`%s` must have at least 1 component, not 0.",
                call.law->parameter_names[0]);
  SEXP out = PROTECT(new_points(&call, names));
  call.out = TYPEOF(out) == INTSXP ? (void *)INTEGER(out) : (void *)REAL(out);
  if (call.count > 0 && call.law == &law_dirichlet && given->sets.count == 0) {
    for (R_xlen_t i = 0; i < XLENGTH(out); i++)
      REAL(out)[i] = NA_REAL;
    Rf_warning("NAs produced");
  } else if (call.count > 0) {
    if (call.law == &law_dirichlet)
      assert_row_laws(&call, given);
    call.key = seed_from_r();
    run(&call, given);
  }
  UNPROTECT(call.law->n_parameters + 2);
  return out;
}

const R_CallMethodDef multivariate_routines[] = {
    ROUTINE(multi_density, 6), ROUTINE(multi_draw, 5), END_OF_ROUTINES};
