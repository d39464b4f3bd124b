/* Entries that evaluate a distribution at given points. */
#include "bridge/blocks.h"
#include "bridge/points.h"
#include "bridge/tree.h"
#include "targets/log_gamma.h"
#include "targets/mixture.h"

static void density_block(void *data, const block *rows) {
  target_log_density(rows->n, data, rows->in, rows->out[0], rows->out[1],
                     rows->work);
}

static block_job job_on_points(const node *root, SEXP x) {
  return (block_job){.data = (void *)root,
                     .rows = XLENGTH(x) / root->dimension,
                     .in = REAL_RO(x),
                     .in_columns = root->dimension,
                     .work = root->work,
                     .cost = root->cost,
                     .main_thread_only = root->main_thread_only};
}

static SEXP shaped_like(SEXP x) {
  SEXP result = PROTECT(new_doubles(XLENGTH(x)));
  SHALLOW_DUPLICATE_ATTRIB(result, x);
  UNPROTECT(1);
  return result;
}

static void evaluate_rows(const node *root, SEXP x, double *density,
                          double *gradient) {
  block_job job = job_on_points(root, x);
  job.run = density_block;
  job.out[0] = (columns){density, 1};
  job.out[1] = (columns){gradient, gradient ? root->dimension : 0};
  run_blocks(&job);
}

typedef enum { WANT_DENSITY, WANT_BOTH, WANT_GRADIENT } wanted;

SIMD_INLINE SEXP evaluate(const tree *whole, SEXP x, R_xlen_t rows,
                          wanted want) {
  const node *root = &whole->root;
  count_evaluations(whole, want == WANT_GRADIENT ? 0 : rows,
                    want == WANT_DENSITY ? 0 : rows);
  SEXP gradient = want == WANT_DENSITY ? NULL : PROTECT(shaped_like(x));
  double *slopes = gradient ? REAL(gradient) : NULL;
  SEXP density = R_NilValue;
  if (rows == 1 && root->work <= STACK_WORK) {
    double work[STACK_WORK], value;
    target_log_density(1, root, REAL_RO(x), &value, slopes, work);
    if (want != WANT_GRADIENT)
      density = Rf_ScalarReal(value);
  } else {
    density = PROTECT(new_doubles(rows));
    evaluate_rows(root, x, REAL(density), slopes);
    UNPROTECT(1);
  }
  if (want == WANT_BOTH) {
    PROTECT(density);
    Rf_setAttrib(density, Rf_install("gradient"), gradient);
    UNPROTECT(1);
  }
  if (gradient)
    UNPROTECT(1);
  return want == WANT_GRADIENT ? gradient : density;
}

/* Whether the names on points `x`, if any, leave its columns in order. */
static bool is_in_order(SEXP cache, SEXP x) {
  SEXP labels = Rf_getAttrib(x, R_NamesSymbol);
  if (labels == R_NilValue) {
    labels = Rf_getAttrib(x, R_DimNamesSymbol);
    if (labels == R_NilValue)
      return true;
    labels = Rf_GetColNames(labels);
  }
  SEXP names = VECTOR_ELT(cache, CACHE_NAMES);
  if (Rf_xlength(labels) != XLENGTH(names) || same_names(labels, names) ||
      same_names(labels, VECTOR_ELT(cache, CACHE_LABELS)))
    return true;
  SEXP request = Rf_list2(labels, names);
  const bool ordered =
      Rf_asLogical(call_package_function("in_order_for_c", request));
  if (ordered)
    SET_VECTOR_ELT(cache, CACHE_LABELS, labels);
  return ordered;
}

/* R reads points of any other form, and calls again. */
static SEXP evaluate_in_r(SEXP dist, SEXP x, wanted want) {
  SEXP request = Rf_list3(dist, x, PROTECT(Rf_ScalarInteger(want + 1)));
  UNPROTECT(1);
  return call_package_function("evaluate_for_c", request);
}

/* One point as a named list of arrays, which is how Gibbs samplers hold it. */
static SEXP evaluate_list(SEXP dist, const tree *whole, SEXP x, wanted want) {
  SEXP like = list_element(VECTOR_ELT(whole->named, CACHE_SPACE), "variables");
  SEXP packed = PROTECT(new_doubles(whole->root.dimension));
  SEXP names = Rf_getAttrib(x, R_NamesSymbol);
  /* A gradient comes in the order of the point. */
  const bool plain = !Rf_isObject(x) && !Rf_isArray(x) && names != R_NilValue &&
                     (want == WANT_DENSITY ||
                      same_names(names, Rf_getAttrib(like, R_NamesSymbol)));
  if (!plain || !pack_point(like, x, REAL(packed), 1)) {
    UNPROTECT(1);
    return evaluate_in_r(dist, x, want);
  }
  SEXP result = PROTECT(evaluate(whole, packed, 1, want));
  if (want == WANT_GRADIENT) {
    result = unpack_point(like, REAL_RO(result), 1);
  } else if (want == WANT_BOTH) {
    SEXP name = Rf_install("gradient");
    const double *slopes = REAL_RO(Rf_getAttrib(result, name));
    Rf_setAttrib(result, name, PROTECT(unpack_point(like, slopes, 1)));
    UNPROTECT(1);
  }
  UNPROTECT(2);
  return result;
}

/* Samplers spend their time in closures, a point a call, so that case pays for
 * no block and asks R as little as it can. Their point may be a column. */
SIMD_INLINE SEXP evaluate_any(SEXP dist, SEXP x, wanted want) {
  const tree *whole = density_tree(dist);
  const int dimension = whole->root.dimension;
  if (whole->named && TYPEOF(x) == VECSXP)
    return evaluate_list(dist, whole, x, want);
  if (whole->named && !is_in_order(whole->named, x))
    return evaluate_in_r(dist, x, want);
  if (TYPEOF(dist) == EXTPTRSXP && TYPEOF(x) == REALSXP && !Rf_isObject(x) &&
      XLENGTH(x) == dimension)
    return evaluate(whole, x, 1, want);
  if (!are_plain_points(x, dimension))
    return evaluate_in_r(dist, x, want);
  x = PROTECT(Rf_coerceVector(x, REALSXP));
  SEXP result = evaluate(whole, x, XLENGTH(x) / dimension, want);
  UNPROTECT(1);
  return result;
}

static SEXP target_density(SEXP dist, SEXP x) {
  return evaluate_any(dist, x, WANT_DENSITY);
}

static SEXP target_both(SEXP dist, SEXP x) {
  return evaluate_any(dist, x, WANT_BOTH);
}

static SEXP target_gradient(SEXP dist, SEXP x) {
  return evaluate_any(dist, x, WANT_GRADIENT);
}

static void forward_block(void *data, const block *rows) {
  const node *root = data;
  root->kind->map->forward(rows->n, root, rows->in, rows->out[0]);
}

static void inverse_block(void *data, const block *rows) {
  const node *root = data;
  double log_density[BLOCK] = {0};
  const passage p = {rows->in, rows->out[0], rows->work};
  root->kind->map->inverse(rows->n, root, &p, log_density);
}

/* Takes points through a map, or back. */
static SEXP map_points(SEXP map, SEXP x, SEXP inverse) {
  const node *root = read_map(map);
  x = PROTECT(as_points(x, root->dimension, "x"));
  SEXP result = PROTECT(shaped_like(x));
  block_job job = job_on_points(root, x);
  job.run = Rf_asLogical(inverse) ? inverse_block : forward_block;
  job.out[0] = (columns){REAL(result), root->dimension};
  job.work = PASSAGE_SAVED_ROWS;
  run_blocks(&job);
  UNPROTECT(2);
  return result;
}

static void shares_block(void *data, const block *rows) {
  mixture_shares(rows->n, data, rows->in, rows->out[0], rows->work);
}

/* The responsibility of each component of a mixture, for each point. */
static SEXP responsibilities(SEXP mixture, SEXP x) {
  const node *root =
      root_of(PROTECT(hold_tree(mixture, FOR_DENSITY, MANY_EVALUATIONS)));
  x = PROTECT(as_points(x, root->dimension, "x"));
  block_job job = job_on_points(root, x);
  SEXP result = PROTECT(new_matrix((int)job.rows, root->part_count));
  job.run = shares_block;
  job.out[0] = (columns){REAL(result), root->part_count};
  run_blocks(&job);
  UNPROTECT(3);
  return result;
}

static SEXP log_gamma_tail(SEXP y, SEXP shape, SEXP lower) {
  y = PROTECT(Rf_coerceVector(y, REALSXP));
  SEXP result = PROTECT(shaped_like(y));
  const double *values = REAL_RO(y);
  double *out = REAL(result);
  const double alpha = Rf_asReal(shape);
  const bool lower_tail = Rf_asLogical(lower);
  for (R_xlen_t i = 0; i < XLENGTH(y); i++)
    out[i] = log_gamma_cdf(values[i], alpha, lower_tail);
  UNPROTECT(2);
  return result;
}

const R_CallMethodDef density_routines[] = {ROUTINE(target_density, 2),
                                            ROUTINE(target_both, 2),
                                            ROUTINE(target_gradient, 2),
                                            ROUTINE(map_points, 3),
                                            ROUTINE(responsibilities, 2),
                                            ROUTINE(log_gamma_tail, 3),
                                            END_OF_ROUTINES};
