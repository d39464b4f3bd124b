/* One draw of the coefficients of a normal regression with a normal prior. */
#ifndef MCMCLAB_MULTIVARIATE_REGRESSION_H
#define MCMCLAB_MULTIVARIATE_REGRESSION_H

#include "linalg/product.h"
#include "linalg/triangle.h"
#include "numeric/rng.h"

/* With n rows and p columns, there is 1 weight or n; 1 prior mean or p; and 1
 * prior precision, p for a diagonal, or p * p. */
typedef struct {
  weighted_design data;
  const double *precision, *mean;
  ptrdiff_t precision_length, mean_length;
} regression;

typedef enum {
  REGRESSION_DONE,
  REGRESSION_BAD_WEIGHTS,
  REGRESSION_BAD_PRECISION,
  REGRESSION_NOT_FINITE, /* The data, the prior mean, or a sum of squares. */
  REGRESSION_SINGULAR,
  REGRESSION_NO_MEMORY
} regression_status;

regression_status draw_regression(const regression *model, rng *generator,
                                  double *beta, runner *host);

/* For the two methods: a prior with mean 0, and a precision that is either a
 * finite diagonal or a matrix. */
typedef struct {
  const double *diagonal, *matrix;
} centred_prior;

/* regression_tall.c: in the space of the coefficients, at a cost of n p^2. */
regression_status draw_tall(const weighted_design *data, centred_prior prior,
                            rng *generator, double *beta, runner *host);

/* regression_wide.c: in the space of the rows, at a cost of n^2 p. */
regression_status draw_wide(const weighted_design *data,
                            const double *precision, rng *generator,
                            double *beta, runner *host);

static inline double root_weight(const weighted_design *data, ptrdiff_t row) {
  return sqrt(data->weights[data->shared_weight ? 0 : row]);
}

/* Whether each value is at least `least`, and finite. */
bool all_within(ptrdiff_t count, const double *x, double least);

#endif
