/* What the files of the generalised inverse Gaussian share.
 *
 * All work in t = sign(lambda) log(x / mode), where `mode` is the x at which
 * the density of log X peaks. The density of t is proportional to
 * exp(-drop(t)),
 *
 *   drop(t) = order (e^t - 1 - t) + bend (e^t - 2 + e^-t),
 *
 * with order = |lambda| and bend (bend + order) = chi psi / 4. Both terms are
 * convex and never negative, so nothing cancels, and bend = 0 gives the gamma
 * and inverse gamma limits. */
#ifndef MCMCLAB_PRIORS_GIG_H
#define MCMCLAB_PRIORS_GIG_H

#include "numeric/lanes.h"
#include "numeric/special.h"
#include "priors/inversion.h"
#include "priors/law.h"

/* Within this distance of 0, e^t and e^-t are ordinary doubles. */
#define GIG_REACH 700.0

/* A plain core has no mass further out. */
SIMD_INLINE double within_reach(double t) {
  return copysign(size_at_most(t, GIG_REACH), t);
}

typedef struct {
  double sign, order, bend, mode;
} gig_core;

/* The logs hold where the values underflow or overflow. */
typedef struct {
  gig_core core;
  double log_mode;
  double log_rise, log_bend; /* Of the coefficients of e^t and e^-t. */
} gig_shape;

/* `first ? a : b` on the bits. The compiler cannot turn it into branches, which
 * scalar code would mispredict and a lane loop could not absorb. */
SIMD_INLINE double blend(bool first, double a, double b) {
  const uint64_t mask = -(uint64_t)first;
  return bits_to_double((double_to_bits(a) & mask) |
                        (double_to_bits(b) & ~mask));
}

SIMD_INLINE bool gig_is_valid(double lambda, double chi, double psi) {
  return (fabs(lambda) >= 0) & (chi >= 0) & (psi >= 0) &
         ((chi > 0) | (lambda > 0)) & ((psi > 0) | (lambda < 0));
}

/* The core by direct arithmetic, with a `mode` of NaN if that leaves the range
 * of doubles. Above an order of 0.1, a bend that underflows moves no mass. */
SIMD_INLINE gig_core gig_plain_core(double lambda, double chi, double psi) {
  const double order = fabs(lambda), product = chi * psi;
  const double twice_rise = order + sqrt(order * order + product);
  const double mode =
      blend(lambda < 0, chi, twice_rise) / blend(lambda < 0, twice_rise, psi);
  const bool plain = (twice_rise > 1e-100) & (twice_rise < 1e100) &
                     ((product > 1e-280) | (order > 0.1)) & (mode > 1e-300) &
                     (mode < 1e300);
  return (gig_core){blend(lambda < 0, -1, 1), order, 0.5 * product / twice_rise,
                    blend(plain, mode, NAN)};
}

/* A value of t, with e^t and e^-t. */
typedef struct {
  double t, up, down;
} gig_point;

SIMD_INLINE gig_point gig_point_at(double t) {
  const double up = exp(t);
  return (gig_point){t, up, 1 / up};
}

SIMD_INLINE gig_point gig_mirror(gig_point at) {
  return (gig_point){-at.t, at.down, at.up};
}

/* drop(t) and its slope. Unless `careful`, they skip the series for small t and
 * err by a rounding of order + 2 bend, the curvature at the peak. */
SIMD_INLINE double gig_drop_at(gig_core core, gig_point at, bool careful) {
  if (!careful)
    return core.order * (at.up - 1 - at.t) + core.bend * (at.up - 2 + at.down);
  const double excess = exp_excess(at.t, at.up);
  const double growth =
      fabs(at.t) < EXP_EXCESS_RADIUS ? excess + at.t : at.up - 1;
  return core.order * excess + core.bend * (growth * (growth * at.down));
}

SIMD_INLINE double gig_slope_at(gig_core core, gig_point at, bool careful) {
  const double growth = careful && fabs(at.t) < EXP_EXCESS_RADIUS
                            ? exp_excess_series(at.t) + at.t
                            : at.up - 1;
  return core.order * growth + core.bend * (growth + growth * at.down);
}

/* The standard deviation of the normal that matches the peak. */
static inline double gig_width(gig_core core) {
  const double quarter = 0.25 * core.order + 0.5 * core.bend;
  return 0.5 / sqrt(greater(quarter, 1e-300));
}

/* shape.c: for any valid, finite parameters and any finite t or x > 0. */
gig_shape gig_shape_of(double lambda, double chi, double psi);
double gig_drop(const gig_shape *shape, double t);
double gig_slope(const gig_shape *shape, double t);
double gig_position(const gig_shape *shape, double x);
double gig_value(const gig_shape *shape, double t);

/* integrals.c */

/* The log of the integral of exp(-drop) over the line, */
double gig_log_mass(const gig_shape *shape);
/* and from t onwards in `direction` (1 or -1). */
double gig_log_mass_beyond(const gig_shape *shape, double t, double direction);
void gig_moments(const double *theta, double *out);

/* draw.c */

/* NaN unless the parameters are valid and finite. */
double gig_draw_one(rng *generator, const double *theta);
void gig_draw_hats(int n, rng *generator, const law_parameters *par,
                   double *out);
/* An upper bound on the integral of exp(-drop), for a plain core. */
double gig_hat_area(gig_core core);

/* steps.c */

enum { GIG_MOST_CELLS = 640 };

/* A cell of the stepped hat: t from `start` to `start + width`. */
typedef struct {
  double start, width;
  double height;  /* For a tail, the height at `start`; `width` is its scale. */
  double sure;    /* The share of the cell under the density; 0 for a tail. */
  double stretch; /* width / sure */
} gig_cell;

typedef struct {
  gig_core core;
  int n_cells, first_tail; /* The other tail comes last. */
  gig_cell cell[GIG_MOST_CELLS];
} gig_steps;

/* False if steps would not pay for `count` draws. */
bool gig_steps_build(const double *theta, double count, gig_steps *steps);
void gig_draw_steps(int n, rng *generator, const gig_steps *steps, double *out);

/* gig.c: what its prepare() builds. */

typedef struct {
  gig_shape shape;
  double log_mass;
} gig_law;

typedef union {
  struct {
    gig_law law;
    bool has_table;
    union {
      quantile_table quantiles;
      tail_table tails;
    } table;
  } fixed;
  gig_steps steps; /* For draws. */
} gig_state;

#endif
