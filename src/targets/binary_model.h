/* The likelihood of a binary regression. Each row of the column-major design is
 * negated where the response is 0, so that all count as successes. */
#ifndef MCMCLAB_TARGETS_BINARY_MODEL_H
#define MCMCLAB_TARGETS_BINARY_MODEL_H

#include <stdbool.h>
#include <stddef.h>

enum { BINARY_MAX_COEFFICIENTS = 10 };

typedef struct {
  const double *design;
  ptrdiff_t rows;
  int coefficients;
  bool probit;
} binary_model;

/* At one point. `gradient` may be NULL. */
double binary_log_likelihood(const binary_model *model, const double *beta,
                             double *gradient);

static inline double binary_cost(const binary_model *model) {
  return (double)model->rows * (model->coefficients + 30.0);
}

#endif
