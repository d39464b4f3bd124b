#ifndef MCMCLAB_MULTIVARIATE_CATEGORICAL_H
#define MCMCLAB_MULTIVARIATE_CATEGORICAL_H

/* For each of n shares in (0, 1], the first of `size` classes, from 1, whose
 * cumulative weight reaches that share of the total. A class of weight 0 is
 * never the first. */
void classes_at(int n, int size, const double *cumulative, const double *share,
                double *out);

#endif
