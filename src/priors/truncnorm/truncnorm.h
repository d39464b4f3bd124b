/* What the files of the truncated normal share. */
#ifndef MCMCLAB_PRIORS_TRUNCNORM_H
#define MCMCLAB_PRIORS_TRUNCNORM_H

#include <float.h>

#include "priors/law.h"

/* (x - mean) / sd, where stretch = 2 / sd. Halves keep the difference finite.
 */
SIMD_INLINE double standardise(double x, double mean, double stretch) {
  return (0.5 * x - 0.5 * mean) * stretch;
}

/* The law as seen from its mode, which keeps far and narrow intervals accurate.
 * At s units from the mode the density is proportional to
 * exp(-s (tilt + s / 2)), out to `left` and `right` units. */
typedef struct {
  double a, b, mode, unit, tilt, left, right;
  double shrink, stretch; /* See units_between(). */
} truncnorm_frame;

/* (to - from) / unit. A large unit halves first, lest the difference overflow.
 */
SIMD_INLINE double units_between(truncnorm_frame f, double from, double to) {
  return (f.shrink * to - f.shrink * from) * f.stretch;
}

SIMD_INLINE truncnorm_frame truncnorm_frame_at(const law_parameters *par,
                                               int i) {
  const double mean = par->value[2][i], sd = par->value[3][i];
  truncnorm_frame f;
  f.a = par->value[0][i];
  f.b = par->value[1][i];
  f.mode = lesser(greater(mean, f.a), f.b);
  /* The unit is sd, until the interval is so narrow that its curvature is
   * invisible. Stopping there keeps widths from underflowing. */
  f.unit = lesser(lesser(sd, DBL_MAX), 1e20 * (f.b - f.a));
  f.shrink = f.unit > 1 ? 0.5 : 1;
  f.stretch = 1 / (f.shrink * f.unit);
  const double per_sd = 1 / sd;
  f.tilt = fabs(0.5 * f.mode - 0.5 * mean) * per_sd * (2 * (f.unit * per_sd));
  f.left = units_between(f, f.a, f.mode);
  f.right = units_between(f, f.mode, f.b);
  return f;
}

/* How far the log density at x is below its peak. */
SIMD_INLINE double log_fall(truncnorm_frame f, double x) {
  const double s = fabs(units_between(f, f.mode, x));
  return s * (f.tilt + 0.5 * s);
}

/* Loops that are accurate everywhere, at about three times the usual cost. */
typedef void hard_loop(int n, const double *x, const law_parameters *par,
                       tail_scale scale, double *out);
hard_loop truncnorm_hard_log_density, truncnorm_hard_cdf,
    truncnorm_hard_quantile;

void truncnorm_draw(int n, rng *generator, const law_parameters *par,
                    double *out);
void truncnorm_moments(const double *theta, double *out);
/* Means or variances in closed form, at any parameters. NaN where those are
 * invalid, or where the form would lose more than four digits. */
void truncnorm_plain_moments(int n, const law_parameters *par, bool variance,
                             double *out);

#endif
