/* Entries that make points. R has checked the arguments of the Sobol ones. */
#include <float.h>
#include <limits.h>

#include "bridge/blocks.h"
#include "bridge/tree.h"
#include "numeric/lanes.h"
#include "numeric/sobol.h"

typedef struct {
  const node *root;
  sobol_sequence sequence; /* Of dimension 0 for random draws. */
  uint32_t skip;
  bool overflowed;
} sampling;

/* Brings values past the range of doubles to its edge; true if there were any.
 */
static SIMD_LOOPS(bool, saturate, (int count, double *x), (count, x)) {
  uint64_t carried =
      0; /* Only an exponent of all ones carries into the sign. */
  FOR_LANES_REDUCE(i, count, | : carried) {
    carried |= double_to_bits(fabs(x[i])) + (UINT64_C(1) << 52);
  }
  for (int i = 0; carried >> 63 && i < count; i++)
    x[i] = greater(lesser(x[i], DBL_MAX), -DBL_MAX);
  return carried >> 63;
}

static void draw_block(void *data, const block *rows) {
  sampling *task = data;
  const node *root = task->root;
  double *work = rows->work, *cube = NULL;
  if (task->sequence.dimension > 0) {
    cube = take_rows(&work, task->sequence.dimension, rows->n);
    sobol_block(&task->sequence, task->skip + (uint32_t)rows->first, rows->n,
                cube, rows->n);
  }
  root->kind->generate(rows->n, root, (noise){cube, rows->generator},
                       rows->out[0], work);
  if (saturate(rows->n * root->dimension, rows->out[0]))
    __atomic_store_n(&task->overflowed, true, __ATOMIC_RELAXED);
}

static block_job job_making(const node *root, SEXP result) {
  return (block_job){.rows = Rf_nrows(result),
                     .out = {{REAL(result), root->dimension}},
                     .work = root->work,
                     .cost = root->cost,
                     .main_thread_only = root->main_thread_only};
}

static SEXP draw(sampling task, int n, uint64_t key) {
  SEXP result = PROTECT(new_matrix(n, task.root->dimension));
  block_job job = job_making(task.root, result);
  job.run = draw_block;
  job.data = &task;
  job.work += task.sequence.dimension;
  job.key = key;
  run_blocks(&job);
  if (task.overflowed)
    call_package_function("warn_overflow", R_NilValue);
  UNPROTECT(1);
  return result;
}

/* R judges any count that is not plainly right. */
static int as_rows(SEXP n) {
  const bool plain = (TYPEOF(n) == REALSXP || TYPEOF(n) == INTSXP) &&
                     XLENGTH(n) == 1 && !Rf_isObject(n);
  const double rows = plain ? Rf_asReal(n) : -1;
  return rows >= 0 && rows <= INT_MAX && rows == (int)rows
             ? (int)rows
             : Rf_asInteger(call_package_function("rows_for_c", n));
}

/* A distribution's tree for making points. Protect the result. */
static SEXP tree_for(SEXP cache, int use, double count) {
  return hold_tree(VECTOR_ELT(cache, CACHE_NODE), use, count);
}

static SEXP with_names(SEXP points, SEXP cache) {
  PROTECT(points);
  if (column_names(cache) != R_NilValue) {
    SEXP dimnames = PROTECT(Rf_allocVector(VECSXP, 2));
    SET_VECTOR_ELT(dimnames, 1, column_names(cache));
    Rf_setAttrib(points, R_DimNamesSymbol, dimnames);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return points;
}

static SEXP target_random(SEXP dist, SEXP n) {
  const int rows = as_rows(n);
  SEXP cache = cache_of(dist);
  const node *root = root_of(PROTECT(tree_for(cache, FOR_DRAWS, rows)));
  SEXP result = draw((sampling){.root = root}, rows, seed_from_r());
  UNPROTECT(1);
  return with_names(result, cache);
}

/* `scramble` is FALSE, TRUE for a key from R's stream, or a key itself. */
static sobol_sequence read_sequence(int dimension, SEXP table, double end,
                                    SEXP scramble) {
  const bool scrambled = Rf_asLogical(scramble);
  rng scrambler;
  if (scrambled)
    rng_seed(&scrambler,
             Rf_isLogical(scramble) ? seed_from_r()
                                    : (uint64_t)Rf_asInteger(scramble),
             0);
  sobol_axis *axes = (sobol_axis *)R_alloc(dimension, sizeof *axes);
  return sobol_set_up(axes, dimension, INTEGER_RO(table), (uint64_t)end,
                      scrambled ? &scrambler : NULL);
}

static SEXP sobol_draws(SEXP r_node, SEXP n, SEXP skip, SEXP scramble,
                        SEXP table) {
  const node *root =
      root_of(PROTECT(hold_tree(r_node, FOR_CUBE, Rf_asReal(n))));
  if (root->cube_dimension > SOBOL_MAX_DIMENSION)
    call_package_function("abort_sobol_limit",
                          Rf_ScalarInteger(root->cube_dimension));
  const double end = Rf_asReal(skip) + Rf_asReal(n);
  sampling task = {root,
                   read_sequence(root->cube_dimension, table, end, scramble),
                   (uint32_t)Rf_asReal(skip), false};
  /* Points move from the corners of their cells, where a quantile can be
   * infinite, to the centres. */
  task.sequence.offset = 0.5 / exp2(ceil(log2(end)));
  SEXP result = draw(task, Rf_asInteger(n), 0);
  UNPROTECT(1);
  return result;
}

static SEXP target_sobol(SEXP dist, SEXP n, SEXP skip, SEXP scramble,
                         SEXP table) {
  SEXP cache = cache_of(dist);
  return with_names(
      sobol_draws(VECTOR_ELT(cache, CACHE_NODE), n, skip, scramble, table),
      cache);
}

typedef struct {
  sobol_sequence sequence;
  uint32_t skip;
  int rows;
  double *out;
} listing;

static void list_chunk(void *data, chunk part) {
  const listing *task = data;
  for (int done = 0; done < part.count; done += BLOCK) {
    const R_xlen_t first = part.first + done;
    sobol_block(&task->sequence, task->skip + (uint32_t)first,
                part.count - done < BLOCK ? part.count - done : BLOCK,
                task->out + first, task->rows);
  }
}

static SEXP sobol_points(SEXP dimension, SEXP n, SEXP skip, SEXP scramble,
                         SEXP table) {
  const int d = Rf_asInteger(dimension), rows = Rf_asInteger(n);
  SEXP result = PROTECT(new_matrix(rows, d));
  listing task = {read_sequence(d, table, Rf_asReal(skip) + rows, scramble),
                  (uint32_t)Rf_asReal(skip), rows, REAL(result)};
  run_chunks(&(chunked_job){.run = list_chunk,
                            .data = &task,
                            .items = rows,
                            .chunk_size = BLOCK * (1 + 32 / d)});
  UNPROTECT(1);
  return result;
}

static SIMD_LOOPS(bool, in_cube, (int count, const double *u), (count, u)) {
  int64_t inside = 0;
  FOR_LANES_REDUCE(i, count, + : inside) {
    inside += (u[i] >= 0) & (u[i] <= 1);
  }
  return inside == count;
}

static void cube_block(void *data, const block *rows) {
  const node *root = data;
  if (in_cube(rows->n * root->cube_dimension, rows->in))
    root->kind->generate(rows->n, root, (noise){rows->in, NULL}, rows->out[0],
                         rows->work);
  else
    fill_lanes(rows->n * root->dimension, NAN, rows->out[0]);
}

/* A point that is missing or outside the cube leaves NaNs for R to look into.
 */
static SEXP target_from_cube(SEXP dist, SEXP u) {
  const int columns = density_tree(dist)->root.cube_dimension;
  SEXP cache = cache_of(dist);
  u = PROTECT(as_points(u, columns, "u"));
  const R_xlen_t rows = XLENGTH(u) / columns;
  if (rows > INT_MAX)
    raise_error("limit", "`u` must hold fewer than 2^31 points.");
  const node *root = root_of(PROTECT(tree_for(cache, FOR_CUBE, (double)rows)));
  SEXP result = PROTECT(new_matrix((int)rows, root->dimension));
  block_job job = job_making(root, result);
  job.run = cube_block;
  job.data = (void *)root;
  job.in = REAL_RO(u);
  job.in_columns = columns;
  run_blocks(&job);
  UNPROTECT(3);
  return with_names(result, cache);
}

/* For each uniform, the first of the stream that it seeds. */
static SEXP rehash_uniforms(SEXP u, SEXP stream) {
  SEXP result = PROTECT(new_doubles(XLENGTH(u)));
  const double *seeds = REAL_RO(u);
  double *out = REAL(result);
  const uint64_t number = (uint64_t)Rf_asInteger(stream);
  for (R_xlen_t i = 0; i < XLENGTH(u); i++) {
    rng generator;
    rng_seed(&generator, double_to_bits(seeds[i]), number);
    out[i] = rng_uniform(&generator);
  }
  UNPROTECT(1);
  return result;
}

const R_CallMethodDef sample_routines[] = {ROUTINE(target_random, 2),
                                           ROUTINE(sobol_draws, 5),
                                           ROUTINE(target_sobol, 5),
                                           ROUTINE(sobol_points, 5),
                                           ROUTINE(target_from_cube, 2),
                                           ROUTINE(rehash_uniforms, 2),
                                           END_OF_ROUTINES};
