/* Exact draws from the truncated normal. Most come from a table of strips. In
 * an interval that is far out or narrow the law is nearly an exponential or a
 * uniform, which is then the proposal and is accepted at least 80% of the time
 * (Devroye 1986, Non-Uniform Random Variate Generation, section IX.1). */
#include "numeric/lanes.h"
#include "numeric/strips.h"
#include "priors/truncnorm/truncnorm.h"

/* Rounding can cross a bound, and a huge sd can overflow. */
SIMD_INLINE double kept_inside(double x, double a, double b) {
  return lesser(greater(x, greater(a, -DBL_MAX)), lesser(b, DBL_MAX));
}

/* Proposals are distances from the bound nearer to the mode. The exponential
 * falls by exp(-fall) across the interval, and has mean `scale`. */
typedef struct {
  double fall, per_fall, scale;
} envelope;

/* Under this fall, the proposal is uniform. */
#define FLAT 0.25

SIMD_INLINE envelope envelope_of(truncnorm_frame f) {
  const double fall = lesser(f.tilt * (f.left + f.right), 1e3);
  return (envelope){fall, 1 / fall, 1 / f.tilt};
}

/* The chance of acceptance is exp(-penalty). */
typedef struct {
  double x, penalty;
} proposal;

SIMD_INLINE proposal propose(truncnorm_frame f, envelope e, double exponential,
                             double uniform) {
  /* Having no memory, an exponential wraps round into a truncated one. */
  const double wrapped = exponential - e.fall * floor(exponential * e.per_fall);
  const double s =
      e.fall < FLAT ? uniform * (f.left + f.right) : wrapped * e.scale;
  const double from_mode = s - lesser(f.left, f.right);
  const double x = f.left < f.right ? f.a + s * f.unit : f.b - s * f.unit;
  return (proposal){kept_inside(x, f.a, f.b),
                    from_mode *
                        (0.5 * from_mode + (e.fall < FLAT ? f.tilt : 0))};
}

/* Rounds up, so that no lane of a block is left to scalar code. */
SIMD_INLINE int whole_vectors(int n) {
  return n < BLOCK ? (n + RNG_LANES - 1) / RNG_LANES * RNG_LANES : BLOCK;
}

/* With shared parameters, each accepted proposal goes to the next free lane. */
SIMD_INLINE void reject_shared(int count, rng *generator,
                               const law_parameters *par, double *out) {
  const truncnorm_frame f = truncnorm_frame_at(par, 0);
  const envelope e = envelope_of(f);
  double x[BLOCK], slack[BLOCK];
  for (int done = 0; done < count;) {
    const int n = count == 1 ? 1 : whole_vectors((count - done) * 9 / 8);
    (e.fall < FLAT ? rng_uniforms : rng_exponentials)(generator, n, x);
    rng_exponentials(generator, n, slack);
    FOR_LANES (i, n) {
      const proposal next = propose(f, e, x[i], x[i]);
      x[i] = next.x;
      slack[i] -= next.penalty;
    }
    for (int i = 0; i < n && done < count; i++) {
      out[done] = x[i];
      done += slack[i] > 0;
    }
  }
}

/* Fills the listed lanes. Each round packs those still without a draw. */
SIMD_INLINE void reject_varying(int count, int *lanes, rng *generator,
                                const law_parameters *par, double *out) {
  double room[LAW_MAX_PARAMETERS][BLOCK], x[BLOCK], uniform[BLOCK],
      slack[BLOCK];
  while (count > 0) {
    const int n = count == 1 ? 1 : whole_vectors(count);
    for (int i = count; i < n; i++)
      lanes[i] = lanes[0];
    const law_parameters packed = pack_parameters(par, n, lanes, room);
    rng_exponentials(generator, n, x);
    rng_uniforms(generator, n, uniform);
    rng_exponentials(generator, n, slack);
    FOR_LANES (i, n) {
      const truncnorm_frame f = truncnorm_frame_at(&packed, i);
      const proposal next = propose(f, envelope_of(f), x[i], uniform[i]);
      x[i] = next.x;
      slack[i] -= next.penalty;
    }
    int left = 0;
    for (int i = 0; i < count; i++) {
      out[lanes[i]] = x[i];
      lanes[left] = lanes[i];
      left += slack[i] <= 0;
    }
    count = left;
  }
}

SIMD_INLINE void draw(int n, rng *generator, const law_parameters *par,
                      double *out) {
  const double *a = par->value[0], *b = par->value[1];
  const double *mean = par->value[2], *sd = par->value[3];
  const bool shared = n == 1 || par->shared;
  double low[BLOCK], high[BLOCK], scale[BLOCK];
  int lanes[BLOCK];
  FOR_LANES (i, shared ? 1 : n) {
    const double from = standardise(a[i], mean[i], 2 / sd[i]);
    const double to = standardise(b[i], mean[i], 2 / sd[i]);
    low[i] = greater(from, -to);
    high[i] = greater(to, -from);
    scale[i] = to < -from ? -sd[i] : sd[i];
  }
  const int count =
      normals_between(n, generator, low, high, shared, out, lanes);
  if (shared && count > 0) {
    reject_shared(n, generator, par, out);
    return;
  }
  if (shared)
    fill_lanes(n, scale[0], scale);
  FOR_LANES (i, n) {
    out[i] = kept_inside(mean[i] + scale[i] * out[i], a[i], b[i]);
  }
  reject_varying(count, lanes, generator, par, out);
}

SIMD_LOOPS(void, truncnorm_draw,
           (int n, rng *generator, const law_parameters *par, double *out),
           (n, generator, par, out)) {
  assume_lanes(n);
  WITH_LANES(draw, n, generator, par, out);
}
