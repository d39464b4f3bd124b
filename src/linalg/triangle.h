/* Cholesky roots and triangular systems, for 1 <= n <= BLOCK matrices at once.
 * Entry (i, j) of matrix k, of order p, is at [(j * p + i) * n + k], and entry
 * j of vector k at [j * n + k]. So vectors run across many small matrices, and
 * one large matrix is column-major. `host` may always be NULL. */
#ifndef MCMCLAB_LINALG_TRIANGLE_H
#define MCMCLAB_LINALG_TRIANGLE_H

#include <float.h>

#include "linalg/runner.h"

/* How far entries (i, j) and (j, i) may differ, in units of the root of the
 * product of entries (i, i) and (j, j). It allows for a computed inverse. */
#define SYMMETRY_TOLERANCE 1e-7

/* Replaces lower triangles by their roots L, with zeros above. `margin` gets
 * the least share of a diagonal entry that elimination left, which no scaling
 * of the variables changes; it is 0 if there is no root. `work` holds p * n
 * values. */
void cholesky(int n, ptrdiff_t p, double *a, double *margin, double *work,
              runner *host);

/* The same from whole matrices, which may be `root` itself. One that is not
 * finite or not symmetric has no root. */
void symmetric_roots(int n, ptrdiff_t p, const double *a, double *root,
                     double *margin, double *work, runner *host);

/* A singular matrix can keep a margin of a few roundings. */
static inline bool is_positive_definite(ptrdiff_t p, double margin) {
  return margin > 4 * (double)p * DBL_EPSILON;
}

/* Lower triangles, or one that all vectors share. `stride` is the order of the
 * matrices in which they lie. */
typedef struct {
  const double *at;
  ptrdiff_t order, stride;
  bool shared;
} triangle;

/* Replaces each vector x by L^-1 x, or by L'^-1 x. A shared triangle takes any
 * number of vectors. */
void solve_triangle(int n, triangle lower, bool transposed, double *x,
                    runner *host);

/* Sets y to L x, or to L' x. */
void times_triangle(int n, triangle lower, bool transposed, const double *x,
                    double *y);

/* Replaces lower triangles T by T G^-1, for lower triangles G. */
void divide_triangles(int n, ptrdiff_t p, const double *g, double *t,
                      runner *host);

/* Sets whole matrices to T T', for lower triangles T with zeros above. */
void square_triangles(int n, ptrdiff_t p, const double *t, double *out,
                      runner *host);

/* Adds `factor` times the log determinant of each triangle to `out`. */
void add_log_determinants(int n, triangle lower, double factor, double *out);

#endif
