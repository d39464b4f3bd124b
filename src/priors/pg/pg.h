/* The Polya-Gamma law PG(h, z) of Polson, Scott and Windle (2013, JASA
 * 108:1339): the sum over k >= 1 of Gamma(h) variables with rates
 * 2 pi^2 (k - 1/2)^2 + z^2 / 2.
 *
 * Its density is (1 + e^-z)^h g(x) R(x). Here g is the density of the time at
 * which Brownian motion with drift z first reaches h / 2, an inverse Gaussian,
 * and the factor R, which is free of z, falls from 1 to 0 (series.h).
 *
 * Everything declared here takes finite h > 0 and finite z >= 0. */
#ifndef MCMCLAB_PRIORS_PG_H
#define MCMCLAB_PRIORS_PG_H

#include "numeric/chebyshev.h"
#include "numeric/lanes.h"
#include "numeric/special.h"
#include "priors/inversion.h"
#include "priors/law.h"

#define PG_PI 3.14159265358979323846
#define PG_PI_SQUARED 9.86960440108935861883

/* The law at one point. */
typedef struct {
  tail_point value;
  double slope; /* Of the log density. */
} pg_point;

/* Both take finite x > 0. The first serves anywhere, the second for h >= 1e-200
 * where R is not 1 to working precision. */
pg_point pg_at(double x, double h, double z);
pg_point pg_by_contour(double x, double h, double z);

/* Blocks of 1 <= n <= BLOCK values, as in the law contract. */
void pg_log_densities(int n, const double *x, const double *h, const double *z,
                      double *out, double *slope);
void pg_tails(int n, const double *x, const double *h, const double *z,
              tail_scale scale, double *out);
void pg_laplace(int n, const double *t, const double *h, const double *z,
                bool shared, double *out);

/* The log density and its slope for one h and z, within PG_PIECES / 2 spreads
 * of a centre in log x. Points that it does not cover are computed directly. */
enum { PG_PIECES = 16 };

typedef struct {
  double centre, rate;
  double value[PG_PIECES][CHEBYSHEV_NODES], slope[PG_PIECES][CHEBYSHEV_NODES];
  bool accurate[PG_PIECES];
} pg_table;

void pg_table_build(const double *theta, double centre, double spread,
                    pg_table *table);
void pg_table_log_densities(const pg_table *table, int n, const double *x,
                            double h, double z, double *out, double *slope);

/* The samplers. If `shared`, all n values of h and of z are equal. */
void pg_draw_unit(int n, rng *generator, const double *z, double *out);
void pg_draw_tangent(int n, rng *generator, const double *h, const double *z,
                     bool shared, double *out);
void pg_draw_large(int n, rng *generator, const double *h, const double *z,
                   bool shared, double *out);

/* A quantile as a polynomial in its normal score. Building it costs as much as
 * PG_CURVE_COST draws save, and returns false if it is not accurate. */
typedef struct {
  double centre, power[CHEBYSHEV_NODES];
} pg_curve;

#define PG_CURVE_COST 5000

bool pg_curve_build(const invertible_law *which, pg_curve *curve);
void pg_draw_curve(int n, rng *generator, const pg_curve *curve, double *out);

/* Zero for what is too small to matter even times h: underflow is slow. */
SIMD_INLINE double pg_flushed(double value, double h) {
  return value * (1 + h) < 1e-25 ? 0 : value;
}

/* e^-z, as far as it matters beside 1 / h. */
SIMD_INLINE double pg_decay(double z, double h) {
  return pg_flushed(exp(-size_at_most(z, h < 1e270 ? 700 : 800)), h);
}

/* The log of (1 + e^-z)^h g(x), the density but for R. */
SIMD_INLINE double pg_log_leading(double x, double h, double z) {
  const double score = (0.5 * h - z * x) / sqrt(x);
  return h * log1p(pg_decay(z, h)) - 0.5 * score * score + log(h) -
         1.5 * log(x) - (HALF_LOG_TWO_PI + 0.69314718055994530942);
}

/* R(x), also where its series cancels. */
static inline double pg_exact_factor(double x, double h) {
  const double z = lesser(0.5 * h / x, 1e3); /* Any will do; this centres x. */
  return exp(pg_at(x, h, z).value.log_density - pg_log_leading(x, h, z));
}

/* log cosh(u / 2) for u >= 0. */
static inline double pg_log_cosh_half(double u) {
  if (u > 1)
    return u / 2 + log(0.5 + 0.5 * exp(-u));
  const double sine = sinh(u / 4);
  return log1p(2 * sine * sine);
}

/* The inverse Gaussian draw of Michael, Schucany and Haas (1976) from a normal
 * and a uniform, for shape / mean = `sharpness`. Unlike invgauss_variate() it
 * takes one division, and returns the draw over the shape, which may be beyond
 * the doubles. `spare` is what is left of the uniform: another one, independent
 * of the draw. */
typedef struct {
  double over_shape, spare;
} passage_draw;

SIMD_INLINE passage_draw pg_passage(double sharpness, double normal,
                                    double uniform) {
  const double half = 0.5 * fabs(normal);
  const double root = half + sqrt(half * half + sharpness), w = root * root;
  const double point = uniform * w + uniform * sharpness;
  const bool early = point < w;
  const double inverse = 1 / (early ? w : sharpness);
  return (passage_draw){inverse * (early ? 1 : w * inverse),
                        inverse * (early ? point : point - w)};
}

/* Past this sharpness, every draw rounds to the mean. */
#define PG_SHARPEST 1e100

#endif
