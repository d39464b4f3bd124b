/* Products of dense matrices. R's reference BLAS, which most users have, is
 * ten or more times slower than these loops. */
#ifndef MCMCLAB_LINALG_PRODUCT_H
#define MCMCLAB_LINALG_PRODUCT_H

#include <stdint.h>

#include "linalg/runner.h"

/* The first cache line in an array that has 8 values to spare. */
static inline double *at_cache_line(double *room) {
  return room + -(uintptr_t)room % 64 / sizeof *room;
}

/* Entry (i, j) is at[i * down + j * across]. */
typedef struct {
  const double *at;
  ptrdiff_t down, across;
} matrix_view;

/* c += sign * a diag(scale) b', where a is rows by depth, b is columns by depth
 * and c is column-major. */
typedef struct {
  ptrdiff_t rows, columns, depth;
  matrix_view a, b;
  const double *scale; /* NULL for ones. */
  double sign;
  double *c;
  ptrdiff_t c_stride;
  bool lower; /* Entries of c above its diagonal may be left as anything. */
} product;

/* `host` may be NULL. */
void add_product(const product *job, runner *host);

/* A column-major design, with a response and a weight for each row. */
typedef struct {
  ptrdiff_t rows, columns;
  const double *x, *y, *weights;
  bool shared_weight;
} weighted_design;

/* Sets the lower triangle of `gram` to X'WX, and `score` to X'Wy, without a
 * copy of X. False if memory ran out. */
bool weighted_gram(const weighted_design *data, double *gram, double *score,
                   runner *host);

/* y += factor * x, and x'y. */
void add_multiple(ptrdiff_t length, double factor, const double *x, double *y);
double dot_product(ptrdiff_t length, const double *x, const double *y);

#endif
