/* Points as users shape them, and as rows of doubles. A template is a vector or
 * array, or a list of templates. */
#ifndef MCMCLAB_BRIDGE_POINTS_H
#define MCMCLAB_BRIDGE_POINTS_H

#include "bridge/bridge.h"

/* Writes the numbers of `point` to out[0], out[stride], ..., in the order of
 * `like`. False if it lacks a part of `like`, or has one of another size. */
bool pack_point(SEXP like, SEXP point, double *out, R_xlen_t stride);

/* A point shaped as `like`, from x[0], x[stride], ... */
SEXP unpack_point(SEXP like, const double *x, R_xlen_t stride);

/* A kernel's new `point`, with the names of the vector `before` it if
 * arithmetic has lost or spoilt them. */
SEXP with_names_of(SEXP point, SEXP before);

/* Whether two vectors of names hold the same strings in the same order. */
bool same_names(SEXP a, SEXP b);

#endif
