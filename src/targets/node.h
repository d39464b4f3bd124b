/* The contract of a target. A distribution is a tree of nodes, and a node works
 * on a block of n points with coordinate j of point i at x[j * n + i]. */
#ifndef MCMCLAB_TARGETS_NODE_H
#define MCMCLAB_TARGETS_NODE_H

#include <stddef.h>

#include "numeric/rng.h"

enum { NODE_MAX_PARAMETERS = 8 };

typedef struct node node;

/* Numbers, or (with length 0) a function that only the bridge can call. */
typedef struct {
  const double *values;
  ptrdiff_t length;
  void *function;
} parameter;

/* What a tree is built for, so that nodes set up no more than pays. */
typedef struct {
  enum { FOR_DENSITY, FOR_CUBE, FOR_DRAWS } use;
  double count;
  /* Memory that lives as long as the tree. */
  void *(*allocate)(void *owner, size_t bytes);
  void *owner;
} purpose;

/* Where points come from: a block of the unit cube, or if that is NULL, the
 * generator. */
typedef struct {
  const double *cube;
  rng *generator;
} noise;

/* A block on its way back through a bijection y = g(x). */
typedef struct {
  const double *y;
  double *x;
  double *saved; /* What the inverse leaves for the pullback. */
} passage;

enum { PASSAGE_SAVED_ROWS = 3 };

typedef struct {
  void (*forward)(int n, const node *self, const double *x, double *y);
  /* Fills p->x, and subtracts c = log |det dg/dx| from `log_density`. */
  void (*inverse)(int n, const node *self, const passage *p,
                  double *log_density);
  /* gradient = (dx/dy)' v - dc/dy. */
  void (*pullback)(int n, const node *self, const passage *p, const double *v,
                   double *gradient);
} bijection;

/* No output overlaps an input, and `work` has room for n * self->work values.
 */
typedef struct {
  const char *name;
  /* Returns false if the parts or parameters have the wrong shape. The derived
   * fields arrive holding the totals of the parts. */
  bool (*set_up)(node *self, const purpose *goal);
  /* Adds to `log_density`, and fills `gradient` unless it is NULL. A point that
   * is missing or out of reach may give NaN or -Inf: the root tells which. */
  void (*log_density)(int n, const node *self, const double *x,
                      double *log_density, double *gradient, double *work);
  void (*generate)(int n, const node *self, noise from, double *x,
                   double *work);
  const bijection *map; /* For transforms alone. */
} node_kind;

struct node {
  const node_kind *kind;
  const char *name;
  int dimension, part_count, parameter_count;
  node *parts;
  parameter parameters[NODE_MAX_PARAMETERS];
  const void *state;

  /* Derived by node_set_up(). */
  int cube_dimension;
  size_t work; /* Scratch values a point. */
  double cost; /* Rough arithmetic operations a point. */
  bool main_thread_only;
};

/* NULL if no kind has that name. */
const node_kind *node_kind_named(const char *name);

/* Completes a node whose parts are complete. */
bool node_set_up(node *self, const purpose *goal);

/* The log density as callers see it: a point that holds NA or NaN gives that,
 * and any other point out of reach gives -Inf with a gradient of zero. */
void target_log_density(int n, const node *root, const double *x,
                        double *log_density, double *gradient, double *work);

/* For set_up(): whether there are `count` parameters, of these lengths. */
bool has_parameters(const node *self, int count, const ptrdiff_t *lengths);

/* For generate(): the first `rows` coordinates of the noise, as uniforms or as
 * standard normals. */
void take_uniforms(int n, int rows, noise from, double *u);
void take_normals(int n, int rows, noise from, double *z);

static inline double *take_rows(double **work, ptrdiff_t rows, int n) {
  double *start = *work;
  *work += rows * n;
  return start;
}

#endif
