/* Bounded features of normal scores, from which every check builds its tests.
 */
#ifndef MCMCLAB_FEATURES_H
#define MCMCLAB_FEATURES_H

/* A function of one score z: zero outside (lower, upper], and inside it a
 * quartic in z clamped to [-limit, limit]. Only doubles, so that a column of
 * an R matrix is one shape. */
typedef struct {
  double coefficient[5];
  double limit, lower, upper;
} feature_shape;

/* A shape applied to a column of scores. */
typedef struct {
  const double *scores;
  const feature_shape *shape;
} feature_factor;

enum { MOST_FACTORS = 3 };

/* Cuts `rows` rows into `batches` runs, run b ending before row
 * floor((b + 1) rows / batches), and writes the sum of the feature over each.
 * The feature is the product of those of its MOST_FACTORS `factors` that have
 * scores, as the first must. Returns the sum of its squares. Needs 1 <= batches
 * <= rows. */
double feature_batch_sums(const feature_factor *factors, int rows, int batches,
                          double *sums);

#endif
