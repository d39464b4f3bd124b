/* A cache hides behind a distribution's first field, its format number, as an
 * ALTREP integer. R compares, prints and saves that as the plain number, and
 * frees the cache with it. The cache points back to its owner, so R changes the
 * object only by copying it, and a copy is seen not to be the owner. */
#include "bridge/cache.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t hiding_place;
static SEXP handle_tag;

static R_xlen_t number_length(SEXP x) {
  return XLENGTH(R_altrep_data2(x));
}

static void *number_memory(SEXP x, Rboolean writeable) {
  (void)writeable;
  return INTEGER(R_altrep_data2(x));
}

void register_caches(DllInfo *dll) {
  hiding_place = R_make_altinteger_class("format_number", "mcmclab", dll);
  R_set_altrep_Length_method(hiding_place, number_length);
  R_set_altvec_Dataptr_method(hiding_place, number_memory);
  handle_tag = Rf_install("mcmclab_tree");
}

bool is_handle(SEXP x) {
  return TYPEOF(x) == EXTPTRSXP && R_ExternalPtrTag(x) == handle_tag;
}

SEXP new_handle(SEXP dist) {
  return R_MakeExternalPtr(NULL, handle_tag, dist);
}

/* Changes `dist` in place, but not its value. */
static SEXP attach_cache(SEXP dist, SEXP description, SEXP node) {
  SEXP cache = PROTECT(Rf_allocVector(VECSXP, CACHE_SIZE));
  SET_VECTOR_ELT(cache, CACHE_OWNER, dist);
  SET_VECTOR_ELT(cache, CACHE_DESCRIPTION, description);
  SET_VECTOR_ELT(cache, CACHE_NODE, node);
  /* Until they are worked out, the cache itself stands for any names. */
  if (list_element(node, "layout") != R_NilValue)
    SET_VECTOR_ELT(cache, CACHE_NAMES, cache);
  SEXP number = PROTECT(Rf_ScalarInteger(Rf_asInteger(VECTOR_ELT(dist, 0))));
  SET_VECTOR_ELT(dist, 0, R_new_altrep(hiding_place, cache, number));
  MARK_NOT_MUTABLE(VECTOR_ELT(dist, 0));
  MARK_NOT_MUTABLE(dist);
  UNPROTECT(2);
  return cache;
}

SEXP cache_of(SEXP dist) {
  if (is_handle(dist))
    dist = R_ExternalPtrProtected(dist);
  if (TYPEOF(dist) == VECSXP && XLENGTH(dist) > 0 &&
      R_altrep_inherits(VECTOR_ELT(dist, 0), hiding_place)) {
    SEXP cache = R_altrep_data1(VECTOR_ELT(dist, 0));
    if (VECTOR_ELT(cache, CACHE_OWNER) == dist)
      return cache;
  }
  SEXP fresh = PROTECT(call_package_function("reopen", dist));
  SEXP cache =
      attach_cache(dist, fresh, VECTOR_ELT(cache_of(fresh), CACHE_NODE));
  UNPROTECT(1);
  return cache;
}

static SEXP space_in(SEXP cache) {
  if (VECTOR_ELT(cache, CACHE_SPACE) == R_NilValue) {
    SEXP space = PROTECT(
        call_package_function("node_space", VECTOR_ELT(cache, CACHE_NODE)));
    SET_VECTOR_ELT(cache, CACHE_NAMES, list_element(space, "names"));
    SET_VECTOR_ELT(cache, CACHE_SPACE, space);
    UNPROTECT(1);
  }
  return VECTOR_ELT(cache, CACHE_SPACE);
}

SEXP column_names(SEXP cache) {
  if (VECTOR_ELT(cache, CACHE_NAMES) == cache)
    space_in(cache);
  return VECTOR_ELT(cache, CACHE_NAMES);
}

/* A copy of `dist` that holds `node`. */
static SEXP with_node(SEXP dist, SEXP node) {
  SEXP copy = PROTECT(Rf_shallow_duplicate(dist));
  attach_cache(copy, copy, node);
  UNPROTECT(1);
  return copy;
}

static SEXP cached_description(SEXP dist) {
  return VECTOR_ELT(cache_of(dist), CACHE_DESCRIPTION);
}

static SEXP cached_node(SEXP dist) {
  return VECTOR_ELT(cache_of(dist), CACHE_NODE);
}

static SEXP cached_dimension(SEXP dist) {
  return list_element(cached_node(dist), "dimension");
}

static SEXP cached_space(SEXP dist) {
  return space_in(cache_of(dist));
}

static SEXP cached_text(SEXP dist) {
  SEXP cache = cache_of(dist);
  if (VECTOR_ELT(cache, CACHE_TEXT) == R_NilValue)
    SET_VECTOR_ELT(
        cache, CACHE_TEXT,
        call_package_function("pipeline_text", cached_description(dist)));
  return VECTOR_ELT(cache, CACHE_TEXT);
}

const R_CallMethodDef cache_routines[] = {ROUTINE(cached_text, 1),
                                          ROUTINE(with_node, 2),
                                          ROUTINE(cached_description, 1),
                                          ROUTINE(cached_node, 1),
                                          ROUTINE(cached_dimension, 1),
                                          ROUTINE(cached_space, 1),
                                          END_OF_ROUTINES};
