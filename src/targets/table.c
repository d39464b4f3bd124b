/* Draws from a table of cells (R/node-table.R). It has no density: the node
 * that holds it does. */
#include "numeric/cells.h"
#include "numeric/lanes.h"
#include "targets/node.h"

enum { LOWER, UPPER, EDGES, CENTRE, STRETCH, TREE, BOXES, SERIES };
/* A column of TREE. A fork's children are at NEXT and after it. A leaf has an
 * axis of -1, and NEXT is its cell. */
enum { AXIS, NEXT, LEFT_SHARE, TREE_FIELDS };

extern const node_kind node_bounds;

static bool set_up(node *self, const purpose *goal) {
  (void)goal;
  const ptrdiff_t d = self->dimension, size = cell_size(self->dimension);
  const ptrdiff_t cells = self->parameters[SERIES].length / size;
  self->work = 2 * (d + CELL_ORDER) + size / CELL_ORDER;
  self->cost += 500.0 * (double)d + 2.0 * (double)size;
  return d <= CELL_MAX_AXES &&
         has_parameters(self, 8,
                        (ptrdiff_t[]){d, d, 2 * d, d, d * d,
                                      self->parameters[TREE].length,
                                      2 * d * cells, size * cells});
}

/* Each fork takes a side by the uniform of its own axis, and stretches what is
 * left of that back over [0, 1], so near points of the cube stay near
 * (Clarberg, Jarosz, Akenine-Moller and Jensen 2005, ACM TOG 24:1166). */
static ptrdiff_t descend(const double *tree, double *u, ptrdiff_t stride) {
  const double *fork = tree;
  while (fork[AXIS] >= 0) {
    double *own = u + (ptrdiff_t)fork[AXIS] * stride;
    const double share = fork[LEFT_SHARE];
    const bool right = (*own >= share) & (share < 1);
    *own = (*own - right * share) / (right ? 1 - share : share);
    fork = tree + ((ptrdiff_t)fork[NEXT] + right) * TREE_FIELDS;
  }
  return (ptrdiff_t)fork[NEXT];
}

/* z = centre + stretch sinh(t), kept within the edges. */
static SIMD_LOOPS(void, leave_chart,
                  (int n, const node *self, double *t, double *z),
                  (n, self, t, z)) {
  const ptrdiff_t d = self->dimension;
  const parameter *p = self->parameters;
  FOR_LANES (i, n * (int)d) {
    t[i] = 0.5 * (expm1(t[i]) - expm1(-t[i]));
  }
  for (ptrdiff_t j = 0; j < d; j++, z += n) {
    const double *edge = p[EDGES].values + 2 * j;
    fill_lanes(n, p[CENTRE].values[j], z);
    for (ptrdiff_t k = 0; k < d; k++)
      FOR_LANES (i, n) {
        z[i] += p[STRETCH].values[k * d + j] * t[k * n + i];
      }
    FOR_LANES (i, n) {
      z[i] = lesser(greater(z[i], edge[0]), edge[1]);
    }
  }
}

static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  const int d = self->dimension;
  const parameter *p = self->parameters;
  double *t = take_rows(&work, d, n), *z = take_rows(&work, d, n);
  take_uniforms(n, d, from, t);
  const double *series[BLOCK], *box[BLOCK];
  for (int i = 0; i < n; i++) {
    const ptrdiff_t cell = descend(p[TREE].values, t + i, n);
    series[i] = p[SERIES].values + cell * cell_size(d);
    box[i] = p[BOXES].values + cell * 2 * d;
  }
  invert_cells(n, d, series, t, work);
  for (ptrdiff_t j = 0; j < d; j++)
    for (int i = 0; i < n; i++)
      t[j * n + i] = box[i][j] + box[i][d + j] * t[j * n + i];
  leave_chart(n, self, t, z);
  /* The first two parameters are those of the map that opened the bounds. */
  fill_lanes(n, 0, work);
  node_bounds.map->inverse(n, self, &(passage){z, x, NULL}, work);
}

const node_kind node_table = {"table", set_up, NULL, generate, NULL};
