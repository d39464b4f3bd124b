/* Runs a loop over the rows of R's matrices, a cache-sized block at a time.
 */
#ifndef MCMCLAB_BRIDGE_BLOCKS_H
#define MCMCLAB_BRIDGE_BLOCKS_H

#include "bridge/bridge.h"
#include "numeric/rng.h"

/* A column-major matrix with the job's number of rows, or none if 0 columns. */
typedef struct {
  double *values;
  int columns;
} columns;

/* Rows first, ..., first + n - 1, with column j of row i at [j * n + i]. An
 * absent output is NULL. */
typedef struct {
  R_xlen_t first;
  int n;
  const double *in;
  double *out[2], *work;
  rng *generator;
} block;

typedef struct {
  void (*run)(void *data, const block *rows);
  void *data;
  R_xlen_t rows;
  const double *in;
  int in_columns;
  columns out[2];
  size_t work; /* Scratch values a row. */
  double cost; /* Rough arithmetic operations a row. */
  bool main_thread_only;
  uint64_t key; /* Seeds the generators. */
} block_job;

void run_blocks(const block_job *job);

/* Whether `x` is numbers with `dimension` columns, or a vector that is one
 * point or a point an element. */
bool are_plain_points(SEXP x, int dimension);

/* `x` as such doubles, by R if need be. Protect the result. */
SEXP as_points(SEXP x, int dimension, const char *argument);

#endif
