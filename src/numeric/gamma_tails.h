/* Tails and quantiles of the gamma law with unit scale, for 1 <= n <= BLOCK
 * values that each have their own shape. They serve ordinary input alone, and
 * give NaN for the rest. */
#ifndef MCMCLAB_NUMERIC_GAMMA_TAILS_H
#define MCMCLAB_NUMERIC_GAMMA_TAILS_H

/* The log of the upper tail where `side` is 1, and of the lower where it is -1.
 */
void gamma_log_tails(int n, const double *shape, const double *y,
                     double *log_tail, double *side);

/* The points with these two log tails. */
void gamma_quantiles(int n, const double *shape, const double *log_lower,
                     const double *log_upper, double *y);

#endif
