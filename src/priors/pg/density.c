/* The Polya-Gamma density and tails. The alternating series serves a whole
 * block at once; the points at which it cancels are redone one by one. */
#include "numeric/mills.h"
#include "numeric/tails.h"
#include "priors/pg/pg.h"
#include "priors/pg/series.h"

/* A sum is kept if it is at least 1 / MOST_CANCELLATION of its terms' size. */
#define MOST_CANCELLATION 400
#define LAST_DIGIT 1e-17

/* Below this h, the density and the upper tail are proportional to h. */
#define TINY_H 1e-200

enum { MOST_TERMS = 32 };

/* The size of terms at which a series is given up: at once in the far tail. */
SIMD_INLINE double hope(double x, double h) {
  return x < 1.25 + 0.25 * h ? MOST_CANCELLATION : 0;
}

SIMD_INLINE double leading_slope(double x, double h, double z) {
  return (0.5 * (0.5 * h / x - z) * (0.5 * h + z * x) - 1.5) / x;
}

/* Where R = 1, the law is (1 + e^-z)^h times an inverse Gaussian. */
static pg_point by_leading_term(double x, double h, double z) {
  const double root = sqrt(x), score = (0.5 * h - z * x) / root;
  const double log_height = -0.5 * score * score - HALF_LOG_TWO_PI;
  const double log_mass = h * log1p(scalar_exp(-z));
  pg_point point = {{log_height, score > 0, pg_log_leading(x, h, z)},
                    leading_slope(x, h, z)};
  if (isinf(log_height))
    return point;

  double upper; /* Of the inverse Gaussian. */
  if (score >= 0) {
    point.value.log_tail +=
        log_mass +
        scalar_log(mills_ratio(score) + mills_ratio(score + 2 * z * root));
    point.value.lower = point.value.log_tail < -0.5;
    if (point.value.lower)
      return point;
    upper = erf(score / sqrt(2.0)) +
            scalar_exp(log_height) * mills_drop(score, 2 * z * root);
  } else {
    const hazard_span hazard = normal_hazard_span(-score, h / root);
    point.value.log_tail += scalar_log(hazard.rise) - scalar_log(hazard.start) -
                            scalar_log(hazard.end);
    /* By here the later terms have taken back the mass in excess of 1. */
    if (z * x > 0.5 * h + 1)
      return point;
    upper = scalar_exp(point.value.log_tail);
  }
  if (log_mass > 0)
    point.value.log_tail =
        scalar_log(scalar_exp(log_mass) * upper - expm1(log_mass));
  else if (score >= 0)
    point.value.log_tail = scalar_log(upper);
  return point;
}

pg_point pg_at(double x, double h, double z) {
  const double shape = fmax(h, TINY_H);
  const bool one_term = 0.5 * (1 + h) / x > 50 + scalar_log(1 + h);
  pg_point point =
      one_term ? by_leading_term(x, shape, z) : pg_by_contour(x, shape, z);
  if (h < TINY_H) {
    point.value.log_density += scalar_log(h / TINY_H);
    point.value.log_tail += scalar_log(h / TINY_H);
  }
  return point;
}

SIMD_INLINE void log_densities(int n, const double *x, const double *h,
                               const double *z, double *out, double *slope) {
  pg_series series;
  double unsettled[BLOCK];
  pg_series_start(n, x, h, &series);
  for (int64_t k = 1, open = n; open > 0 && k < MOST_TERMS; k += PG_STRIDE) {
    open = 0;
    FOR_LANES_REDUCE(i, n, + : open) {
      const double gap = pg_series_extend(&series, i, (double)k, h[i], true);
      const double rest = gap < LAST_DIGIT * series.size[i] ? 0 : 1;
      unsettled[i] = rest;
      open += rest * hope(x[i], h[i]) > series.size[i];
    }
  }
  FOR_LANES (i, n) {
    const double sum = series.sum[i];
    const bool kept = series.size[i] < MOST_CANCELLATION * sum;
    unsettled[i] = kept ? unsettled[i] : 1;
    out[i] = pg_log_leading(x[i], h[i], z[i]) + log(kept ? sum : 1);
  }
  if (slope) {
    FOR_LANES (i, n) {
      slope[i] = leading_slope(x[i], h[i], z[i]) +
                 pg_series_slope(&series, i, x[i], h[i]);
    }
  }
  for (int i = 0; i < n; i++) {
    if (x[i] > 0 && unsettled[i] == 0)
      continue;
    const pg_point point =
        x[i] > 0 ? pg_at(x[i], h[i], z[i])
                 : (pg_point){.value.log_density = -INFINITY, .slope = 0};
    out[i] = point.value.log_density;
    if (slope)
      slope[i] = point.slope;
  }
}

SIMD_LOOPS(void, pg_log_densities,
           (int n, const double *x, const double *h, const double *z,
            double *out, double *slope),
           (n, x, h, z, out, slope)) {
  WITH_LANES(log_densities, n, x, h, z, out, slope);
}

/* Term k of the series integrates to the chance that Brownian motion with
 * drift z has passed h / 2 + k by time x. That is a normal density times two
 * Mills ratios, plus 1 if the drift alone gets there. The two parts are summed
 * apart, without their common factors. */
typedef struct {
  double inverse_root[BLOCK], decay[BLOCK]; /* 1 / sqrt(x) and e^-z. */
  double binomial[BLOCK];                   /* choose(k + h - 1, k) e^(-k z). */
  double mills[BLOCK], mills_size[BLOCK], whole[BLOCK], whole_size[BLOCK];
  double unsettled[BLOCK];
} passage_sums;

/* Adds term k of point i, whose Mills ratios have the factor `weight`. */
SIMD_INLINE void add_passage(passage_sums *p, int i, double k, double sign,
                             double weight, double x, double h, double z) {
  const double level = 0.5 * h + k, travel = z * x;
  const double near = mills_ratio(fabs(level - travel) * p->inverse_root[i]);
  const double far = mills_ratio((level + travel) * p->inverse_root[i]);
  const double binomial = p->binomial[i], whole = level < travel ? binomial : 0;
  const double size = weight * (near + far);
  p->mills[i] += sign * weight * (far + (level < travel ? -near : near));
  p->mills_size[i] += size;
  p->whole[i] += sign * whole;
  p->whole_size[i] += whole;
  p->unsettled[i] =
      greater(size - LAST_DIGIT * p->mills_size[i], whole - LAST_DIGIT) < 0 ? 0
                                                                            : 1;
}

SIMD_INLINE void sum_passages(int n, const double *x, const double *h,
                              const double *z, passage_sums *p) {
  pg_series series;
  pg_series_start(n, x, h, &series);
  FOR_LANES (i, n) {
    p->inverse_root[i] = 1 / sqrt(x[i]);
    p->decay[i] = pg_decay(z[i], h[i]);
    p->binomial[i] = 1;
    p->mills[i] = p->mills_size[i] = p->whole[i] = p->whole_size[i] = 0;
    add_passage(p, i, 0, 1, 1, x[i], h[i], z[i]);
    p->binomial[i] = h[i] * p->decay[i];
  }
  int64_t open = n;
  /* A few stragglers are quicker done one by one. */
  for (int k = 1; open > n / 128 && k < MOST_TERMS; k++) {
    const double sign = k % 2 ? -1 : 1, inverse = 1.0 / (k + 1);
    open = 0;
    FOR_LANES_REDUCE(i, n, + : open) {
      add_passage(p, i, k, sign, h[i] * series.weight[i], x[i], h[i], z[i]);
      const double growth = (k + h[i]) * inverse;
      series.ratio[i] = pg_flushed(series.ratio[i] * series.step[i], h[i]);
      series.weight[i] =
          pg_flushed(series.weight[i] * (growth * series.ratio[i]), h[i]);
      p->binomial[i] = pg_flushed(p->binomial[i] * (growth * p->decay[i]), 0);
      open += p->unsettled[i] * hope(x[i], h[i]) > h[i] * series.weight[i];
    }
  }
}

SIMD_INLINE void tails(int n, const double *x, const double *h, const double *z,
                       tail_scale scale, double *out) {
  passage_sums p;
  double factor[BLOCK], exponent[BLOCK], side[BLOCK];
  sum_passages(n, x, h, z, &p);
  FOR_LANES (i, n) {
    const double score = (0.5 * h[i] - z[i] * x[i]) * p.inverse_root[i];
    const double log_mass = h[i] * log1p(p.decay[i]);
    const double log_height = log_mass - 0.5 * score * score - HALF_LOG_TWO_PI;
    const double mass = exp(lesser(log_mass, 50));
    const double height = exp(lesser(log_height, 50));
    const double upper = 1 - mass * p.whole[i] - height * p.mills[i];
    const bool lower = (score < 0 ? 0 : upper) > 0.2;
    const double upper_size = mass * p.whole_size[i] + height * p.mills_size[i];
    const double size = lower ? p.mills_size[i] : upper_size;
    factor[i] = lower ? p.mills[i] : upper;
    exponent[i] = lower ? log_height : 0;
    side[i] = lower ? -1 : 1;
    p.unsettled[i] = size < MOST_CANCELLATION * factor[i] ? p.unsettled[i] : 1;
  }
  for (int i = 0; i < n; i++) {
    if (p.unsettled[i] == 0)
      continue;
    const tail_point point = pg_at(x[i], h[i], z[i]).value;
    factor[i] = 1;
    exponent[i] = point.log_tail;
    side[i] = point.lower ? -1 : 1;
  }
  write_tails(n, factor, exponent, side, scale, out);
}

SIMD_LOOPS(void, pg_tails,
           (int n, const double *x, const double *h, const double *z,
            tail_scale scale, double *out),
           (n, x, h, z, scale, out)) {
  WITH_LANES(tails, n, x, h, z, scale, out);
}
