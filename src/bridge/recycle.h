/* Reads R's numeric arguments a block at a time, recycled as base R does. */
#ifndef MCMCLAB_RECYCLE_H
#define MCMCLAB_RECYCLE_H

#include "bridge/bridge.h"

/* A double, integer or logical vector, which any thread may read. */
typedef struct {
  const double *doubles;
  const int *integers;
  R_xlen_t length;
} recycled;

/* Raises the error "`name` must be <required>, not <x>". */
__attribute__((noreturn, format(printf, 3, 4))) void
refuse(SEXP x, const char *name, const char *required, ...);

/* Raises an error that says what is wrong with matrix `index` of `x`, from 0.
 */
void refuse_matrix(SEXP x, const char *name, R_xlen_t index,
                   const char *required);

/* Each raises an error that names the argument `name`. */
recycled other_recycled(SEXP x, const char *name); /* Not doubles. */
bool as_switch(SEXP x, const char *name);
/* A double vector, or array of at most that rank, from one of any numeric type,
 * a data frame or an object of the Matrix package. Protect it. */
SEXP as_double_array(SEXP x, const char *name, int most_rank);
/* The number of draws that the first argument of an r function asks for. */
R_xlen_t as_draw_count(SEXP n, const char *name);

/* The usual cases below are inline, since they count in a call on one value. */
static inline recycled as_recycled(SEXP x, const char *name) {
  return TYPEOF(x) == REALSXP ? (recycled){REAL_RO(x), NULL, XLENGTH(x)}
                              : other_recycled(x, name);
}

static inline R_xlen_t longest_length(const recycled *x, int count,
                                      R_xlen_t at_least) {
  for (int k = 0; k < count; k++)
    at_least = x[k].length > at_least ? x[k].length : at_least;
  return at_least;
}

/* Elements first, ..., first + n - 1 of a vector that is not empty: in place if
 * they lie there as doubles, else copied to `room`. */
const double *gathered_block(const recycled *x, R_xlen_t first, int n,
                             double *room);

static inline const double *recycled_block(const recycled *x, R_xlen_t first,
                                           int n, double *room) {
  return x->doubles && first + n <= x->length
             ? x->doubles + first
             : gathered_block(x, first, n, room);
}

#endif
