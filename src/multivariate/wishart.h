/* What the Wishart law and its inverse share. With S = L L' and a point
 * X = R R', both are laws of one triangle of independent entries (Bartlett
 * 1933): L^-1 R for the Wishart, and R^-1 L for its inverse. Below the diagonal
 * they are standard normal, and on it the roots of chi-squared variables.
 *
 * Matrices are laid out as in linalg/triangle.h, and df > p - 1. */
#ifndef MCMCLAB_MULTIVARIATE_WISHART_H
#define MCMCLAB_MULTIVARIATE_WISHART_H

#include "multivariate/law.h"

/* The parameters, with L in place of S. */
enum { WISHART_DF, WISHART_ROOT };

/* The degrees of freedom of diagonal entry j, from 0. */
static inline double bartlett_df(double df, ptrdiff_t p, ptrdiff_t j,
                                 bool inverse) {
  return df - (double)(inverse ? p - 1 - j : j);
}

/* A floor on its diagonal, which keeps the draws of a df just above p - 1
 * within the doubles. */
#define LEAST_PIVOT 1e-145

/* The roots R that such triangles stand for, and the way back. */
void roots_from_bartlett(int n, const multi_parameters *par, bool inverse,
                         const double *triangles, double *roots);
void bartlett_from_roots(int n, const multi_parameters *par, bool inverse,
                         const double *roots, double *triangles);

/* The log density of X, on the entries of one triangle. `log_pivots` holds the
 * logs of the diagonal of R, which keep their range where it underflows. */
void wishart_log_density(int n, const multi_parameters *par, bool inverse,
                         const double *log_pivots, const double *triangles,
                         double *out);

/* Roots of points, and the logs of their diagonals. A point with no root gets a
 * `margin` of 0, and the identity. */
void roots_of_points(int n, ptrdiff_t p, const double *x, double *roots,
                     double *log_pivots, double *margin, runner *host);

/* Rounding can leave R R' singular. Raising its diagonal by this share makes up
 * for that, so that every draw has a root and a density. */
static inline double definite_slack(ptrdiff_t p) {
  return 8 * (double)p * DBL_EPSILON;
}

/* The points R R', with that slack. */
void square_roots(int n, ptrdiff_t p, const double *roots, double *x,
                  runner *host);

/* The gradient in X of power * log det R + f, given the `slopes` of f in a
 * whole matrix R, which are overwritten. Entries (i, j) and (j, i) each get
 * half the slope of the two together. */
void gradient_from_roots(int n, ptrdiff_t p, const double *roots, double power,
                         double *slopes, double *gradient);

#endif
