/* From R's nodes (R/node-contract.R) to the tree of C's that computes them. */
#ifndef MCMCLAB_BRIDGE_TREE_H
#define MCMCLAB_BRIDGE_TREE_H

#include "bridge/cache.h"
#include "targets/node.h"

typedef struct {
  node root;
  bool calls_r;
  /* The cache of a distribution whose columns have names, or NULL. */
  SEXP named;
  /* Evaluations of the density and of the gradient, or NULL if not counted. */
  size_t *counts;
} tree;

/* The count for which a tree that will be used again and again is set up. */
#define MANY_EVALUATIONS 1e6

/* Scratch values that one point may take from the stack. */
enum { STACK_WORK = 1024 };

static inline void count_evaluations(const tree *whole, size_t densities,
                                     size_t gradients) {
  if (whole->counts) {
    __atomic_fetch_add(whole->counts, densities, __ATOMIC_RELAXED);
    __atomic_fetch_add(whole->counts + 1, gradients, __ATOMIC_RELAXED);
  }
}

/* The tree for the densities of a distribution or a handle, which keeps it
 * alive. */
const tree *density_tree(SEXP dist);

/* An external pointer to a tree that serves `count` points of one use. The last
 * is kept, since loops ask for it again. Protect the result. */
SEXP hold_tree(SEXP r_node, int use, double count);

static inline const node *root_of(SEXP pointer) {
  return &((const tree *)R_ExternalPtrAddr(pointer))->root;
}

/* A map alone, on a source that is never used. It lasts until the .Call ends.
 */
const node *read_map(SEXP map);

/* The nodes of transform_custom() and target_custom(), whose functions are R's.
 */
extern const node_kind node_custom_map, node_custom_target;

#endif
