/* A normal linear model whose effects have normal priors, in the reduced form
 * of R/node-linear-reduction.R. One block of effects, the lead, is rotated so
 * that each of its coordinates meets the data in one row. The other effects are
 * the rest. Arrays hold lanes, as in node.h. */
#ifndef MCMCLAB_TARGETS_LINEAR_MODEL_H
#define MCMCLAB_TARGETS_LINEAR_MODEL_H

#include "targets/node.h"

enum { LINEAR_MAX_SCALES = 3 };

typedef struct {
  ptrdiff_t effects, lead, lead_at, rest;
  /* Unknown scales. The first is sigma, if `has_sigma`. */
  int scales;
  bool has_sigma, variances, centered;
  double observations, constant;
  /* An effect's prior precision is `precision` over the square of the scale
   * that `scale_of` counts from 0, or over 1 if that is -1. */
  const double *scale_of, *precision;
  const double *singular, *rotation; /* NULL if there is nothing to rotate. */
  /* Rows of rest + 1 values, the last from the response: one for each lead
   * coordinate, and an upper triangle that the lead does not touch. */
  const double *lead_rows, *rest_rows;
} linear_model;

/* False if the parameters have the wrong shapes. */
bool read_linear_model(const parameter *parameters, linear_model *model);

static inline ptrdiff_t rest_at(const linear_model *m, ptrdiff_t j) {
  return j < m->lead_at ? j : j + m->lead;
}

/* Rows of standard deviations from rows of the scales' variables. The row of
 * ones before them stands for any that is known. */
void standard_deviations(int n, const linear_model *m, const double *scales,
                         double *sd);

SIMD_INLINE const double *prior_sd(int n, const linear_model *m,
                                   const double *sd, ptrdiff_t effect) {
  return sd + (1 + (ptrdiff_t)m->scale_of[effect]) * n;
}

SIMD_INLINE const double *noise_sd(int n, const linear_model *m,
                                   const double *sd) {
  return m->has_sigma ? sd + n : sd;
}

/* Rotates the lead effects in place, to the model's own axes or `back`. */
void rotate_lead(int n, const linear_model *m, bool back, double *effects,
                 double *work);

/* The normal law of the effects given the scales. The rest has the precision
 * U' diag(pivot) U, for a unit upper triangle U whose rows are in `triangle`
 * without their diagonal, each ending in the response's column. */
typedef struct {
  double *sd, *lead_precision, *pivot, *triangle;
} conditional;

/* Values a lane that condition_on() takes, and its rough operations. */
size_t conditional_size(const linear_model *m);
double conditional_cost(const linear_model *m);

conditional condition_on(int n, const linear_model *m, const double *scales,
                         double *work);

/* The log density of the data given the scales. */
void log_marginal(int n, const linear_model *m, const conditional *given,
                  double *out);

/* Replaces standard normals by effects, with the lead still rotated. With a
 * `mean_share` of 0, by the effects' distances from their means. */
void colour_effects(int n, const linear_model *m, const conditional *given,
                    double mean_share, double *effects);

#endif
