/* Everything that is not the ordinary case, for every law. A block is tested
 * with one lane loop; only if that finds something are the special lanes
 * settled here and the rest packed together for the loop. */
#include <R_ext/Arith.h>

#include "numeric/lanes.h"
#include "priors/law.h"

/* A block's parameters as loops want them, and their supports. Shared
 * parameters have only their first support filled in. */
typedef struct {
  law_parameters par;
  double lower[BLOCK], upper[BLOCK];
  double repeated[LAW_MAX_PARAMETERS][BLOCK];
} law_block;

/* What is asked of the points of a block. */
typedef struct {
  law_operation operation;
  rng *generator;
  tail_scale scale;
} law_request;

SIMD_INLINE bool is_shared(const law_call *call) {
  bool varies = false;
  for (int k = 0; k < LAW_MAX_PARAMETERS; k++)
    varies |= call->varies[k];
  return !varies;
}

SIMD_INLINE void open_block(int n, const law_call *call, law_block *block) {
  block->par.shared = n == 1 || is_shared(call);
  block->par.state = call->state;
  for (int k = 0; k < LAW_MAX_PARAMETERS; k++) {
    /* One at a time: a wide load of pointers just written would stall. */
    block->par.value[k] = *(const double *const volatile *)(call->value + k);
    if (n > 1 && call->value[k] && !call->varies[k]) {
      fill_lanes(n, *call->value[k], block->repeated[k]);
      block->par.value[k] = block->repeated[k];
    }
  }
  call->law->support(block->par.shared ? 1 : n, &block->par, block->lower,
                     block->upper);
}

law_parameters pack_parameters(const law_parameters *par, int count,
                               const int *lanes, double (*room)[BLOCK]) {
  law_parameters packed = *par;
  for (int k = 0; k < LAW_MAX_PARAMETERS && !par->shared; k++)
    if (par->value[k]) {
      gather_lanes(count, lanes, par->value[k], room[k]);
      packed.value[k] = room[k];
    }
  return packed;
}

SIMD_LOOPS(void, add_log_parameter,
           (int n, const law_parameters *par, int k, double offset,
            double weight, double *out),
           (n, par, k, offset, weight, out)) {
  const double *value = par->value[k];
  if (par->shared) {
    const double term = offset + weight * log(value[0]);
    FOR_LANES (i, n) {
      out[i] += term;
    }
  } else {
    FOR_LANES (i, n) {
      out[i] += offset + weight * log(value[i]);
    }
  }
}

SIMD_INLINE void run_loop(int n, const law *which, law_request request,
                          const double *x, const law_parameters *par,
                          double *out, double *slope) {
  switch (request.operation) {
  case LAW_DENSITY:
    which->log_density(n, x, par, out, slope);
    break;
  case LAW_CDF:
    which->cdf(n, x, par, request.scale, out);
    break;
  case LAW_QUANTILE:
    which->quantile(n, x, par, request.scale, out);
    break;
  case LAW_LAPLACE:
    which->laplace(n, x, par, out);
    break;
  default:
    which->draw(n, request.generator, par, out);
  }
}

SIMD_INLINE double impossible(tail_scale scale) {
  return scale.log ? -INFINITY : 0;
}

SIMD_INLINE double certain(tail_scale scale) {
  return scale.log ? 0 : 1;
}

/* 1 if the loop is to take this lane, else 0. Draws have no x. */
SIMD_INLINE double is_ordinary(law_operation operation, double none, double all,
                               double x, double lower, double upper) {
  const double proper = lower < upper ? 1 : 0;
  switch (operation) {
  case LAW_DENSITY:
    return ((x >= lower) & (x <= upper) & (fabs(x) < INFINITY)) ? proper : 0;
  case LAW_CDF:
    return ((x > lower) & (x < upper)) ? 1 : 0;
  case LAW_QUANTILE:
    return ((x > none) & (x < all)) ? proper : 0;
  case LAW_LAPLACE:
    return x >= -INFINITY ? proper : 0;
  default:
    return proper;
  }
}

SIMD_INLINE void mark_lanes(int n, law_operation operation, tail_scale scale,
                            const double *x, const double *lower,
                            const double *upper, double *ordinary) {
  const double none = impossible(scale), all = certain(scale);
  FOR_LANES (i, n) {
    ordinary[i] = is_ordinary(operation, none, all, x[i], lower[i], upper[i]);
  }
}

SIMD_INLINE bool all_ordinary(int n, law_request request, const double *x,
                              const law_block *block) {
  const law_operation operation = request.operation;
  const double none = impossible(request.scale), all = certain(request.scale);
  const double lower = block->lower[0], upper = block->upper[0];
  if (n == 1 || (block->par.shared && operation == LAW_DRAW))
    return is_ordinary(operation, none, all, x[0], lower, upper) > 0;
  double ordinary[BLOCK];
  if (block->par.shared) {
    FOR_LANES (i, n) {
      ordinary[i] = is_ordinary(operation, none, all, x[i], lower, upper);
    }
  } else {
    mark_lanes(n, operation, request.scale, x, block->lower, block->upper,
               ordinary);
  }
  return !any_below(n, ordinary, 1);
}

/* The answer for lanes that are not ordinary, if nothing in them is NaN. */
SIMD_INLINE void settle(int n, law_request request, const double *x,
                        const double *lower, const double *upper, double *out) {
  const double none = impossible(request.scale), all = certain(request.scale);
  const double below = request.scale.lower ? none : all;
  const double above = request.scale.lower ? all : none;
  switch (request.operation) {
  case LAW_DENSITY:
    FOR_LANES (i, n) {
      out[i] =
          ((x[i] == lower[i]) & (x[i] == upper[i]) & (fabs(x[i]) < INFINITY))
              ? INFINITY
              : -INFINITY;
    }
    break;
  case LAW_CDF:
    FOR_LANES (i, n) {
      out[i] = x[i] >= upper[i] ? above : below;
    }
    break;
  case LAW_QUANTILE:
    FOR_LANES (i, n) {
      const double end = x[i] == below ? lower[i] : upper[i];
      out[i] = ((x[i] >= none) & (x[i] <= all)) ? end : NAN;
    }
    break;
  case LAW_LAPLACE:
    for (int i = 0; i < n; i++)
      out[i] = x[i] == 0 || lower[i] == 0 ? 1 : exp(-x[i] * lower[i]);
    break;
  default:
    memcpy(out, lower, n * sizeof *out);
  }
}

/* As in base R: NA if an input is NA, else NaN, which is news only if no input
 * was NaN already. Returns false for news. */
static bool settle_nan(double x, const law_parameters *par, int lane,
                       double *out) {
  bool inherited = isnan(x), missing = R_IsNA(x);
  for (int k = 0; k < LAW_MAX_PARAMETERS && par->value[k]; k++) {
    inherited |= isnan(par->value[k][lane]) != 0;
    missing |= R_IsNA(par->value[k][lane]) != 0;
  }
  *out = missing ? NA_REAL : R_NaN;
  return inherited;
}

/* Lanes that the loop took can hold anything on entry. */
static bool settle_nans(int n, law_operation operation, const double *x,
                        const law_block *block, const double *ordinary,
                        double *out) {
  bool clean = true;
  for (int i = 0; i < n; i++) {
    if (!(isnan(x[i]) || isnan(block->lower[i]) || isnan(out[i])) ||
        ordinary[i] > 0)
      continue;
    if (operation == LAW_DRAW) {
      out[i] = R_NaN;
      clean = false;
    } else {
      clean &= settle_nan(x[i], &block->par, i, out + i);
    }
  }
  return clean;
}

/* Points outside the support are common, and get loops of their own. */
SIMD_INLINE void mark_ordinary(int n, law_request request, const double *x,
                               const double *lower, const double *upper,
                               double *ordinary) {
  if (request.operation == LAW_DENSITY)
    mark_lanes(n, LAW_DENSITY, request.scale, x, lower, upper, ordinary);
  else if (request.operation == LAW_CDF)
    mark_lanes(n, LAW_CDF, request.scale, x, lower, upper, ordinary);
  else
    for (int i = 0; i < n; i++)
      ordinary[i] =
          is_ordinary(request.operation, impossible(request.scale),
                      certain(request.scale), x[i], lower[i], upper[i]);
}

static SIMD_LOOPS(bool, run_mixed,
                  (int n, const law *which, law_request request,
                   const double *x, law_block *block, double *out,
                   double *slope),
                  (n, which, request, x, block, out, slope)) {
  double *lower = block->lower, *upper = block->upper, ordinary[BLOCK];
  if (block->par.shared) {
    fill_lanes(n, lower[0], lower);
    fill_lanes(n, upper[0], upper);
  }
  int lanes[BLOCK];
  mark_ordinary(n, request, x, lower, upper, ordinary);
  const int count = flagged_lanes(n, ordinary, lanes);
  settle(n, request, x, lower, upper, out);
  int64_t nans = 0;
  FOR_LANES_REDUCE(i, n, + : nans) {
    nans += (isnan(x[i]) != 0) | (isnan(lower[i]) != 0) | (isnan(out[i]) != 0);
  }
  const bool clean =
      nans == 0 || settle_nans(n, request.operation, x, block, ordinary, out);
  if (slope) {
    FOR_LANES (i, n) {
      slope[i] = isnan(out[i]) ? out[i] : 0;
    }
  }
  if (count == 0)
    return clean;

  double room[LAW_MAX_PARAMETERS][BLOCK];
  double points[BLOCK], results[BLOCK], slopes[BLOCK];
  const law_parameters par = pack_parameters(&block->par, count, lanes, room);
  gather_lanes(count, lanes, x, points);
  run_loop(count, which, request, points, &par, results, slope ? slopes : NULL);
  scatter_lanes(count, lanes, results, out);
  if (slope)
    scatter_lanes(count, lanes, slopes, slope);
  return clean;
}

SIMD_INLINE bool run_block(int n, const law_call *call, law_request request,
                           const double *x, double *out, double *slope) {
  law_block block;
  open_block(n, call, &block);
  if (!all_ordinary(n, request, x, &block))
    return run_mixed(n, call->law, request, x, &block, out, slope);
  run_loop(n, call->law, request, x, &block.par, out, slope);
  return true;
}

SIMD_LOOPS(bool, law_log_density,
           (const law_call *call, int n, const double *x, double *out,
            double *slope),
           (call, n, x, out, slope)) {
  const law_request request = {.operation = LAW_DENSITY};
  return WITH_LANES(run_block, n, call, request, x, out, slope);
}

SIMD_INLINE void exponentiate(int n, double *out) {
  FOR_LANES (i, n) {
    const double density = exp(out[i]);
    out[i] = isnan(out[i]) ? out[i] : density; /* exp() may turn NA to NaN. */
  }
}

SIMD_LOOPS(bool, law_density,
           (const law_call *call, int n, const double *x, double *out),
           (call, n, x, out)) {
  const bool clean = law_log_density(call, n, x, out, NULL);
  WITH_LANES(exponentiate, n, out);
  return clean;
}

SIMD_LOOPS(bool, law_cdf,
           (const law_call *call, int n, const double *x, tail_scale scale,
            double *out),
           (call, n, x, scale, out)) {
  const law_request request = {.operation = LAW_CDF, .scale = scale};
  return WITH_LANES(run_block, n, call, request, x, out, NULL);
}

SIMD_LOOPS(bool, law_quantile,
           (const law_call *call, int n, const double *p, tail_scale scale,
            double *out),
           (call, n, p, scale, out)) {
  const law_request request = {.operation = LAW_QUANTILE, .scale = scale};
  return WITH_LANES(run_block, n, call, request, p, out, NULL);
}

SIMD_LOOPS(bool, law_laplace,
           (const law_call *call, int n, const double *t, double *out),
           (call, n, t, out)) {
  const law_request request = {.operation = LAW_LAPLACE};
  return run_block(n, call, request, t, out, NULL);
}

SIMD_LOOPS(bool, law_draw,
           (const law_call *call, int n, rng *generator, double *out),
           (call, n, generator, out)) {
  static const double no_points[BLOCK];
  const law_request request = {.operation = LAW_DRAW, .generator = generator};
  if (n > 1 || call->state)
    return run_block(n, call, request, no_points, out, NULL);
  double theta[LAW_MAX_PARAMETERS] = {0};
  for (int k = 0; k < LAW_MAX_PARAMETERS && call->value[k]; k++)
    theta[k] = *call->value[k];
  *out = law_draw_one(call->law, theta, generator);
  return !isnan(*out);
}

double law_draw_one(const law *which, const double *theta, rng *generator) {
  if (which->draw_one) {
    const double quick = which->draw_one(generator, theta);
    if (!isnan(quick))
      return quick;
  }
  const law_parameters par = single_parameters(which->n_parameters, theta);
  double lower, upper, out;
  which->support(1, &par, &lower, &upper);
  if (!(lower < upper))
    return isnan(lower) ? R_NaN : lower;
  which->draw(1, generator, &par, &out);
  return out;
}

void law_prepare(law_call *call, law_operation operation, double count,
                 void *state) {
  const law *which = call->law;
  call->state = NULL;
  if (!which->prepare || !is_shared(call))
    return;
  double theta[LAW_MAX_PARAMETERS], lower, upper;
  for (int k = 0; k < which->n_parameters; k++)
    theta[k] = *call->value[k];
  if (law_support(which, theta, &lower, &upper) && lower < upper &&
      which->prepare(theta, operation, count, state))
    call->state = state;
}

bool law_support(const law *which, const double *theta, double *lower,
                 double *upper) {
  const law_parameters par = single_parameters(which->n_parameters, theta);
  which->support(1, &par, lower, upper);
  if (isnan(*lower))
    *lower = *upper = R_NaN;
  return !isnan(*lower);
}

bool law_moments(const law *which, const double *theta, double *out) {
  double lower, upper;
  const bool valid = law_support(which, theta, &lower, &upper);
  if (lower < upper) {
    which->moments(theta, out);
  } else {
    out[0] = lower;
    out[1] = valid ? 0 : R_NaN;
    out[2] = out[3] = R_NaN;
  }
  return valid;
}
