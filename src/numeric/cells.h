/* A density on a box of up to three dimensions, as the polynomial through its
 * values at the Chebyshev-Lobatto points of each axis (Trefethen 2013,
 * Approximation Theory and Approximation Practice). The first axis varies
 * fastest, and every axis is scaled to [-1, 1]. */
#ifndef MCMCLAB_NUMERIC_CELLS_H
#define MCMCLAB_NUMERIC_CELLS_H

#include <stddef.h>

enum { CELL_ORDER = 20, CELL_MAX_AXES = 3 };

/* The points, the Clenshaw-Curtis weights of their mean, and the matrix from
 * values to coefficients: that of T_k is the sum of series[k][i] * value[i]. */
typedef struct {
  double point[CELL_ORDER], weight[CELL_ORDER], series[CELL_ORDER][CELL_ORDER];
} cell_rule;

void make_cell_rule(cell_rule *rule);

static inline ptrdiff_t cell_size(int axes) {
  ptrdiff_t size = 1;
  for (int a = 0; a < axes; a++)
    size *= CELL_ORDER;
  return size;
}

/* Logs of means over the cell: of the density, then for each axis of its error,
 * of the density on the lower face, and on the upper. `work` holds 1 + axes
 * cells. */
void summarise_cell(const cell_rule *rule, int axes, const double *log_values,
                    double *summary, double *work);

/* Replaces the uniforms u[a * n + i] by the point of cell `series[i]` that has
 * them as its conditional distribution functions, from the last axis down.
 * `work` holds 2 * CELL_ORDER + cell_size(axes - 1) values a lane. */
void invert_cells(int n, int axes, const double *const *series, double *u,
                  double *work);

#endif
