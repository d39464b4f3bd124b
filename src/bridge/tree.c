#include "bridge/tree.h"

#include <R_ext/Utils.h>

/* The leading fields of R's nodes. Its maps have the first three. */
enum { ROUTINE_NAME, DIMENSION, PARAMS, PARTS, MAPS, COUNTS };

static const node_kind *kind_named(const char *name, tree *whole) {
  const node_kind *const calling_r[] = {&node_custom_map, &node_custom_target};
  for (size_t k = 0; k < sizeof calling_r / sizeof calling_r[0]; k++)
    if (strcmp(name, calling_r[k]->name) == 0) {
      whole->calls_r = true;
      return calling_r[k];
    }
  return node_kind_named(name);
}

/* Completes a node from its routine and parameters, once its parts are. */
static void set_up(SEXP r_node, node *parts, int part_count,
                   const purpose *goal, tree *whole, node *self) {
  SEXP params = VECTOR_ELT(r_node, PARAMS);
  *self = (node){.name = CHAR(STRING_ELT(VECTOR_ELT(r_node, ROUTINE_NAME), 0)),
                 .dimension = Rf_asInteger(VECTOR_ELT(r_node, DIMENSION)),
                 .parts = parts,
                 .part_count = part_count,
                 .parameter_count = LENGTH(params)};
  self->kind = kind_named(self->name, whole);
  const bool known = self->kind && self->parameter_count <= NODE_MAX_PARAMETERS;
  for (int k = 0; known && k < self->parameter_count; k++) {
    SEXP value = VECTOR_ELT(params, k);
    self->parameters[k] =
        TYPEOF(value) == REALSXP
            ? (parameter){REAL_RO(value), XLENGTH(value), NULL}
            : (parameter){NULL, 0, value};
  }
  if (!known || !node_set_up(self, goal))
    raise_error("internal", "C cannot set up the node \"%s\".", self->name);
  if (self->cost > 1e3)
    R_CheckUserInterrupt();
}

/* R's node with maps becomes a chain, with its one part innermost. The limits
 * that the constructors enforce bound this recursion. */
static void read_node(SEXP r_node, const purpose *goal, tree *whole,
                      node *self) {
  R_CheckStack();
  SEXP r_parts = VECTOR_ELT(r_node, PARTS), maps = VECTOR_ELT(r_node, MAPS);
  const int part_count = LENGTH(r_parts), map_count = Rf_length(maps);
  node *parts = goal->allocate(
      goal->owner, sizeof(node) * (map_count > 0 ? map_count : part_count));
  for (int k = 0; k < part_count; k++)
    read_node(VECTOR_ELT(r_parts, k), goal, whole, parts + k);
  if (map_count == 0)
    set_up(r_node, parts, part_count, goal, whole, self);
  for (int k = 0; k < map_count; k++)
    set_up(VECTOR_ELT(maps, k), parts + k, 1, goal, whole,
           k + 1 < map_count ? parts + k + 1 : self);
}

/* `owner` heads a pairlist of the blocks handed out. One node may build
 * thousands of tables, and allocates for each. */
static void *allocate_in_list(void *owner, size_t bytes) {
  if (bytes == 0)
    return NULL;
  R_CheckUserInterrupt();
  SEXP block = Rf_allocVector(RAWSXP, (R_xlen_t)bytes);
  SETCDR(owner, Rf_cons(block, CDR(owner)));
  return RAW(block);
}

/* An external pointer to the tree, which protects its node and its memory. */
static SEXP build_tree(SEXP r_node, int use, double count) {
  if (use == FOR_CUBE && list_element(r_node, "lacks") != R_NilValue)
    call_package_function("assert_cube", r_node);
  SEXP memory = PROTECT(Rf_cons(r_node, R_NilValue));
  const purpose goal = {use, count, allocate_in_list, memory};
  tree *whole = allocate_in_list(memory, sizeof *whole);
  SEXP counts = VECTOR_ELT(r_node, COUNTS);
  *whole = (tree){.counts = Rf_isNull(counts) ? NULL : (size_t *)RAW(counts)};
  read_node(r_node, &goal, whole, &whole->root);
  SEXP pointer = R_MakeExternalPtr(whole, R_NilValue, memory);
  UNPROTECT(1);
  return pointer;
}

static tree *cached_tree(SEXP cache) {
  SEXP pointer = VECTOR_ELT(cache, CACHE_TREE);
  if (pointer == R_NilValue) {
    const bool named = column_names(cache) != R_NilValue;
    pointer = build_tree(VECTOR_ELT(cache, CACHE_NODE), FOR_DENSITY,
                         MANY_EVALUATIONS);
    ((tree *)R_ExternalPtrAddr(pointer))->named = named ? cache : NULL;
    SET_VECTOR_ELT(cache, CACHE_TREE, pointer);
  }
  return R_ExternalPtrAddr(pointer);
}

/* A cell whose CAR lasts from one call to the next. */
static SEXP lasting_cell(SEXP *cell) {
  if (!*cell) {
    *cell = Rf_cons(R_NilValue, R_NilValue);
    R_PreserveObject(*cell);
  }
  return *cell;
}

const tree *density_tree(SEXP dist) {
  /* Samplers evaluate one target over and over, so the last is kept at hand. */
  static SEXP cell, last;
  static const tree *last_tree;
  if (dist == last)
    return last_tree;
  if (is_handle(dist)) {
    tree *whole = R_ExternalPtrAddr(dist);
    if (!whole)
      R_SetExternalPtrAddr(dist, whole = cached_tree(cache_of(dist)));
    return whole;
  }
  const tree *whole = cached_tree(cache_of(dist));
  SETCAR(lasting_cell(&cell), dist);
  last = dist;
  return last_tree = whole;
}

SEXP hold_tree(SEXP r_node, int use, double count) {
  static SEXP cell;
  static int last_use;
  static double last_count;
  SEXP last = lasting_cell(&cell);
  if (CAR(last) == R_NilValue || last_use != use || last_count != count ||
      CAR(R_ExternalPtrProtected(CAR(last))) != r_node) {
    SETCAR(last, build_tree(r_node, use, count));
    last_use = use;
    last_count = count;
  }
  return CAR(last);
}

const node *read_map(SEXP map) {
  node *pair = (node *)R_alloc(2, sizeof *pair);
  pair[0] = (node){.dimension = Rf_asInteger(VECTOR_ELT(map, DIMENSION))};
  set_up(map, pair, 1, &(purpose){.use = FOR_DENSITY}, &(tree){.counts = NULL},
         pair + 1);
  return pair + 1;
}

static SEXP distribution_handle(SEXP dist) {
  return new_handle(VECTOR_ELT(cache_of(dist), CACHE_DESCRIPTION));
}

static SEXP cube_dimension(SEXP dist) {
  return Rf_ScalarInteger(density_tree(dist)->root.cube_dimension);
}

/* Counts of evaluations are raw memory, which trees change in place. */
static SEXP new_counts(void) {
  SEXP counts = Rf_allocVector(RAWSXP, 2 * sizeof(size_t));
  memset(RAW(counts), 0, XLENGTH(counts));
  return counts;
}

static SEXP read_counts(SEXP counts) {
  SEXP result = Rf_allocVector(REALSXP, 2);
  for (int k = 0; k < 2; k++)
    REAL(result)[k] = (double)((const size_t *)RAW(counts))[k];
  return result;
}

const R_CallMethodDef tree_routines[] = {
    ROUTINE(distribution_handle, 1), ROUTINE(cube_dimension, 1),
    ROUTINE(new_counts, 0), ROUTINE(read_counts, 1), END_OF_ROUTINES};
