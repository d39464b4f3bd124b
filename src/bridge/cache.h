/* What is derived from a distribution, kept as long as the object and never
 * saved with it. */
#ifndef MCMCLAB_BRIDGE_CACHE_H
#define MCMCLAB_BRIDGE_CACHE_H

#include "bridge/bridge.h"

/* The elements of a cache. Those after the node are NULL until first needed. */
enum {
  CACHE_OWNER,       /* The very object that it serves. */
  CACHE_DESCRIPTION, /* The owner, checked and in today's format. */
  CACHE_NODE,        /* See R/node-contract.R. */
  CACHE_SPACE,       /* See R/space-variables.R. */
  CACHE_NAMES,       /* The space's names of columns. */
  CACHE_LABELS,      /* The last other names found to need no reordering. */
  CACHE_TEXT,        /* The pipeline as one string. */
  CACHE_TREE,        /* An external pointer to a tree for densities. */
  CACHE_SIZE
};

/* Takes a distribution or a handle, which keeps the result alive. An object
 * that was loaded or altered is first built again from what it says. */
SEXP cache_of(SEXP dist);

/* The names of a distribution's columns, or NULL. */
SEXP column_names(SEXP cache);

/* A handle is an external pointer that protects a distribution. It is what a
 * closure holds, and its address, lost in saving, is the tree's. */
bool is_handle(SEXP x);
SEXP new_handle(SEXP dist);

#endif
