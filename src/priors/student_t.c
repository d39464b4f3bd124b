/* Student's t law with a location and a scale: a half-t with a random sign. */
#include "numeric/lanes.h"
#include "numeric/special.h"
#include "priors/half.h"

enum { NU, MEAN, SIGMA };

static void support(int n, const law_parameters *par, double *lower,
                    double *upper) {
  const double *nu = par->value[NU], *mean = par->value[MEAN],
               *sigma = par->value[SIGMA];
  FOR_LANES (i, n) {
    const bool valid = (nu[i] > 0) & (fabs(mean[i]) < INFINITY) &
                       (sigma[i] > 0) & (sigma[i] < INFINITY);
    lower[i] = valid ? -INFINITY : NAN;
    upper[i] = INFINITY;
  }
}

static law_call half_of(const law_parameters *par) {
  return (law_call){&law_ht,
                    {par->value[NU], par->value[SIGMA]},
                    {!par->shared, !par->shared},
                    par->state};
}

SIMD_INLINE void fold(int n, const double *x, const double *mean,
                      double *distance, double *side) {
  assume_lanes(n);
  FOR_LANES (i, n) {
    distance[i] = fabs(x[i] - mean[i]);
    side[i] = x[i] < mean[i] ? -1 : 1;
  }
}

static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  const law_call half = half_of(par);
  double distance[BLOCK], side[BLOCK];
  fold(n, x, par->value[MEAN], distance, side);
  law_log_density(&half, n, distance, out, slope);
  FOR_LANES (i, n) {
    out[i] -= LOG_TWO;
  }
  if (slope)
    FOR_LANES (i, n) {
      slope[i] *= side[i];
    }
}

static void cdf(int n, const double *x, const law_parameters *par,
                tail_scale scale, double *out) {
  const law_call half = half_of(par);
  double distance[BLOCK], side[BLOCK], log_tail[BLOCK], factor[BLOCK];
  fold(n, x, par->value[MEAN], distance, side);
  law_cdf(&half, n, distance, (tail_scale){.log = true}, log_tail);
  fill_lanes(n, 0.5, factor);
  write_tails(n, factor, log_tail, side, scale, out);
}

static void quantile(int n, const double *p, const law_parameters *par,
                     tail_scale scale, double *out) {
  const law_call half = half_of(par);
  double lower[BLOCK], upper[BLOCK], beyond[BLOCK];
  assume_lanes(n);
  read_log_tails(n, p, scale, lower, upper);
  FOR_LANES (i, n) {
    const double folded = lesser(lesser(lower[i], upper[i]) + LOG_TWO, 0);
    beyond[i] = lower[i] == upper[i] ? 0 : folded;
  }
  law_quantile(&half, n, beyond, (tail_scale){.log = true}, out);
  FOR_LANES (i, n) {
    out[i] = par->value[MEAN][i] + (lower[i] < upper[i] ? -out[i] : out[i]);
  }
}

static SIMD_LOOPS(void, draw,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  const law_call half = half_of(par);
  const double *mean = par->value[MEAN];
  double u[BLOCK];
  law_draw(&half, n, generator, out);
  rng_uniforms(generator, n, u);
  FOR_LANES (i, n) {
    out[i] = mean[i] + copysign(out[i], u[i] - 0.5);
  }
}

static bool prepare(const double *theta, law_operation operation, double count,
                    void *state) {
  return law_ht.prepare((double[]){theta[NU], theta[SIGMA]}, operation, count,
                        state);
}

static void moments(const double *theta, double *out) {
  const double nu = theta[NU], sigma = theta[SIGMA];
  out[0] = nu > 1 ? theta[MEAN] : NAN;
  out[1] = nu > 2 ? sigma * (1 + 2 / (nu - 2)) * sigma : INFINITY;
  out[2] = nu > 3 ? 0 : NAN;
  out[3] = nu > 4 ? 6 / (nu - 4) : nu > 2 ? INFINITY : NAN;
}

const law law_student_t = {
    .name = "student_t",
    .n_parameters = 3,
    .parameter_names = {"nu", "mean", "sigma"},
    .support = support,
    .state_size = sizeof(half_t_state),
    .prepare = prepare,
    .log_density = log_density,
    .cdf = cdf,
    .quantile = quantile,
    .draw = draw,
    .moments = moments,
    .main_thread_only = {[LAW_CDF] = true, [LAW_QUANTILE] = true}};
