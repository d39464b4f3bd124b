#include "numeric/tally.h"

#include "numeric/simd.h"

SIMD_LOOPS(void, tally_feature,
           (int n, const double *start, const double *end, outcome_rule rule,
            double sums[TALLY_SIZE]),
           (n, start, end, rule, sums)) {
  double d1 = 0, d2 = 0, d3 = 0, d4 = 0, s1 = 0, s2 = 0, p1 = 0, p2 = 0, j2 = 0,
         j1 = 0;
  FOR_LANES_REDUCE(i, n, + : d1, d2, d3, d4, s1, s2, p1, p2, j2, j1) {
    const double s = start[i] - rule.centre;
    const double jump = start[i] - end[i];
    /* Exactly zero for a paired chain that did not move. */
    const double outcome = rule.scale * ((1 - rule.carry) * s - jump);
    const double square = outcome * outcome;
    const double pull = s * jump;
    d1 += outcome;
    d2 += square;
    d3 += square * outcome;
    d4 += square * square;
    s1 += s;
    s2 += s * s;
    p1 += pull;
    p2 += pull * pull;
    j2 += jump * jump;
    j1 += jump;
  }
  const double totals[TALLY_SIZE] = {d1, d2, d3, d4, s1, s2, p1, p2, j2, -j1};
  memcpy(sums, totals, sizeof totals);
}
