/* Summaries of simulated data, from which check_joint() predicts parameters. */
#ifndef MCMCLAB_SUMMARY_H
#define MCMCLAB_SUMMARY_H

/* In the order of `sample_summaries` in R/stat-data-summaries.R: the count,
 * mean, standard deviation, least and greatest value, mean log size, share of
 * zeros and lag-one autocorrelation. */
enum { SUMMARY_SIZE = 8 };

/* Values that are not finite are left out. An undefined summary is zero. */
void summarise_sample(int n, const double *x, double summary[SUMMARY_SIZE]);

#endif
