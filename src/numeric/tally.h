/* What a sequential check needs to know of one feature at the two ends of many
 * chains. Every entry is a sum over chains, so tallies add. */
#ifndef MCMCLAB_TALLY_H
#define MCMCLAB_TALLY_H

/* With s and e the feature at the start and the end, less `centre`, a chain's
 * outcome is scale (e - carry s). */
typedef struct {
  double centre, carry, scale;
} outcome_rule;

/* In the order of `tally_columns` in R/stat-betting.R. */
enum {
  TALLY_OUTCOME, /* the outcome, then its second, third and fourth powers */
  TALLY_OUTCOME2,
  TALLY_OUTCOME3,
  TALLY_OUTCOME4,
  TALLY_START, /* s */
  TALLY_START2,
  TALLY_PULL, /* s (s - e) */
  TALLY_PULL2,
  TALLY_JUMP2, /* (s - e)^2 */
  TALLY_DRIFT, /* e - s */
  TALLY_SIZE
};

void tally_feature(int n, const double *start, const double *end,
                   outcome_rule rule, double sums[TALLY_SIZE]);

#endif
