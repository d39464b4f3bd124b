/* The contract of a multivariate law, and the driver through which R and the C
 * interface use one.
 *
 * A law supplies loops over blocks of 1 <= n <= BLOCK points, with entry j of
 * point i at [j * n + i]. The driver recycles sets of parameters, lays them out
 * in that way, and replaces each matrix parameter by its Cholesky root. */
#ifndef MCMCLAB_MULTIVARIATE_LAW_H
#define MCMCLAB_MULTIVARIATE_LAW_H

#include "linalg/triangle.h"
#include "numeric/rng.h"

enum { MULTI_MAX_PARAMETERS = 2 };

/* As callers hold them, vectors are the rows of a column-major matrix, and
 * matrices are the slices of an array. A class is a number from 1, held as an
 * int, or R's NA. */
typedef enum { AS_NUMBER, AS_CLASS, AS_VECTOR, AS_MATRIX } multi_shape;

/* The parameters as a loop sees them: one set if shared, else n. */
typedef struct {
  int size; /* The length of a vector and the order of a matrix, at least 1. */
  const double *value[MULTI_MAX_PARAMETERS];
  bool shared[MULTI_MAX_PARAMETERS];
  const double *state; /* What prepare() made of them, or NULL. */
  bool log_points;     /* Points hold logarithms, if the law offers that. */
  runner *host;        /* May be NULL. */
} multi_parameters;

/* Loops return false if they made a NaN out of invalid parameters; for draws,
 * missing ones too. No output overlaps an input. */
typedef struct {
  const char *name;
  int n_parameters;
  const char *parameter_names[MULTI_MAX_PARAMETERS];
  multi_shape shapes[MULTI_MAX_PARAMETERS], point_shape;
  /* `work` holds this many vectors a point, or matrices if points are such. */
  int work;
  /* Optional: fills `size` values, when every parameter is shared. */
  void (*prepare)(const multi_parameters *par, bool for_draws, double *state);
  bool (*draw)(int n, const multi_parameters *par, rng *generator, double *out,
               double *work);
  /* Optional. A point that holds a NaN gives that NaN. */
  bool (*log_density)(int n, const multi_parameters *par, const double *x,
                      double *out, double *work);
} multi_law;

extern const multi_law law_dirichlet;     /* alpha */
extern const multi_law law_cat_log;       /* log_weights */
extern const multi_law law_mvn_canonical; /* b, Q */
extern const multi_law law_inv_wishart;   /* df, S */

/* At least one set of values, each of one shape. */
typedef struct {
  const double *values;
  ptrdiff_t count;
} multi_sets;

typedef struct {
  const multi_law *law;
  int size;
  ptrdiff_t count;
  multi_sets parameters[MULTI_MAX_PARAMETERS];
  bool log_points;
  void *out;

  /* For densities. */
  multi_sets x;
  bool log;

  /* For draws: a generator to use in turn, if the runner has no loop of its
   * own, or else NULL and a key from which each block seeds one. */
  rng *generator;
  uint64_t key;
} multi_call;

typedef struct {
  bool made_nan, out_of_memory;
  /* The first matrix parameter that is not finite, symmetric and positive
   * definite, from 0; or -1. If there is one, the result is incomplete. */
  ptrdiff_t bad_matrix;
} multi_outcome;

/* Gives densities if there is an `x`, and otherwise draws. */
multi_outcome multi_run(const multi_call *call, runner *host);

static inline ptrdiff_t multi_width(multi_shape shape, ptrdiff_t size) {
  return shape == AS_MATRIX ? size * size : shape == AS_VECTOR ? size : 1;
}

/* For loops: `width` values a point, copied from one set or from n. */
void spread_sets(int n, ptrdiff_t width, const double *value, bool shared,
                 double *out);

/* For loops: any number of standard normals. */
void fill_normals(rng *generator, ptrdiff_t count, double *out);

/* For loops: the first NaN among the values of point i, or else 0. */
double first_missing(int n, ptrdiff_t width, const double *x, int i);

#endif
