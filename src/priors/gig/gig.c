/* The generalised inverse Gaussian: x^(lambda - 1) exp(-(chi / x + psi x) / 2).
 * gig.h describes the coordinate t in which it is computed. */
#include "priors/gig/gig.h"

#include "numeric/tails.h"

static gig_law gig_law_of(double lambda, double chi, double psi) {
  gig_law gig = {.shape = gig_shape_of(lambda, chi, psi)};
  gig.log_mass = gig_log_mass(&gig.shape);
  return gig;
}

/* Brings `gig` from the parameters of value i - 1 to those of value i. */
static void advance(const law_parameters *par, int i, gig_law *gig) {
  const double *const *theta = par->value;
  const gig_state *state = par->state;
  if (i > 0 && theta[0][i] == theta[0][i - 1] &&
      theta[1][i] == theta[1][i - 1] && theta[2][i] == theta[2][i - 1])
    return;
  *gig = state ? state->fixed.law
               : gig_law_of(theta[0][i], theta[1][i], theta[2][i]);
}

/* Infinite parameters push all the mass to 0 or to Inf, if they agree. */
SIMD_INLINE void support_lanes(int n, const law_parameters *par, double *lower,
                               double *upper) {
  const double *lambda = par->value[0], *chi = par->value[1],
               *psi = par->value[2];
  FOR_LANES (i, n) {
    const bool at_zero = (lambda[i] == -INFINITY) | (psi[i] == INFINITY);
    const bool at_infinity = (lambda[i] == INFINITY) | (chi[i] == INFINITY);
    const bool valid =
        gig_is_valid(lambda[i], chi[i], psi[i]) & !(at_zero & at_infinity);
    const double start = at_infinity ? INFINITY : 0;
    lower[i] = valid ? start : NAN;
    upper[i] = at_zero ? 0 : INFINITY;
  }
}

static SIMD_LOOPS(void, support,
                  (int n, const law_parameters *par, double *lower,
                   double *upper),
                  (n, par, lower, upper)) {
  WITH_LANES(support_lanes, n, par, lower, upper);
}

static double log_density_at(const gig_law *gig, double x) {
  const gig_shape *shape = &gig->shape;
  if (x > 0)
    return -gig_drop(shape, gig_position(shape, x)) - gig->log_mass - log(x);
  const bool is_gamma = shape->core.sign > 0 && shape->log_bend == -INFINITY;
  if (!is_gamma || shape->core.order > 1)
    return -INFINITY;
  return shape->core.order < 1 ? INFINITY : -shape->log_mode;
}

/* The log density above its level at the mode, or NaN if the ratio of x to the
 * mode is too extreme. */
SIMD_INLINE double relative_log_density(const gig_core *core, double ratio,
                                        bool mirrored, bool careful) {
  const double r = lesser(greater(ratio, 1e-300), 1e300);
  const gig_point at = {log(r), r, 1 / r};
  const double drop =
      gig_drop_at(*core, mirrored ? gig_mirror(at) : at, careful);
  return r == ratio ? -at.t - drop : NAN;
}

SIMD_INLINE bool log_density_lanes(int n, const double *x, const gig_law *gig,
                                   bool mirrored, bool careful, double *out) {
  const gig_core core = gig->shape.core;
  const double level = -gig->log_mass - gig->shape.log_mode,
               unit = 1 / core.mode;
  int64_t missed = 0;
  FOR_LANES_REDUCE(i, n, + : missed) {
    const double ratio = careful ? x[i] / core.mode : x[i] * unit;
    out[i] = level + relative_log_density(&core, ratio, mirrored, careful);
    missed += out[i] != out[i];
  }
  return missed == 0;
}

/* Returns false if it left a NaN for log_density_at(). */
static SIMD_LOOPS(bool, shared_log_density,
                  (int n, const double *x, const gig_law *gig, double *out),
                  (n, x, gig, out)) {
  const bool mirrored = gig->shape.core.sign < 0;
  if (gig_width(gig->shape.core) < 0.2)
    return mirrored ? log_density_lanes(n, x, gig, true, true, out)
                    : log_density_lanes(n, x, gig, false, true, out);
  return mirrored ? log_density_lanes(n, x, gig, true, false, out)
                  : log_density_lanes(n, x, gig, false, false, out);
}

static SIMD_LOOPS(void, slopes,
                  (int n, const double *x, const law_parameters *par,
                   double *slope),
                  (n, x, par, slope)) {
  const double *lambda = par->value[0], *chi = par->value[1],
               *psi = par->value[2];
  FOR_LANES (i, n) {
    const double pull = lambda[i] - 1 + 0.5 * chi[i] / x[i];
    const double inside = pull / x[i] - 0.5 * psi[i];
    const double at_zero =
        ((lambda[i] == 1) & (chi[i] == 0)) ? -0.5 * psi[i] : 0;
    slope[i] = x[i] > 0 ? inside : at_zero;
  }
}

static void log_density(int n, const double *x, const law_parameters *par,
                        double *out, double *slope) {
  gig_law gig;
  advance(par, 0, &gig);
  if (slope)
    slopes(n, x, par, slope);
  const bool in_lanes = par->shared && fabs(gig.shape.log_mode) < GIG_REACH;
  if (in_lanes && shared_log_density(n, x, &gig, out))
    return;
  for (int i = 0; i < n; i++) {
    if (i > 0)
      advance(par, i, &gig);
    if (!in_lanes || isnan(out[i]))
      out[i] = log_density_at(&gig, x[i]);
  }
}

/* Integrates away from the mode, and also across it if that tail is large. */
static tail_point tail_at(const void *context, double x) {
  const gig_law *gig = context;
  const gig_shape *shape = &gig->shape;
  const double t = gig_position(shape, x);
  double direction = t < 0 ? -1 : 1;
  double log_tail = gig_log_mass_beyond(shape, t, direction) - gig->log_mass;
  if (log_tail > -0.2) {
    direction = -direction;
    log_tail = gig_log_mass_beyond(shape, t, direction) - gig->log_mass;
  }
  return (tail_point){log_tail, direction * shape->core.sign < 0,
                      -gig_drop(shape, t) - gig->log_mass - log(x)};
}

static invertible_law invertible(const gig_law *gig) {
  return (invertible_law){tail_at, gig, gig->shape.core.mode,
                          gig_width(gig->shape.core)};
}

static void cdf(int n, const double *x, const law_parameters *par,
                tail_scale scale, double *out) {
  const gig_state *state = par->state;
  if (state && state->fixed.has_table) {
    const invertible_law which = invertible(&state->fixed.law);
    tabulated_tails(&which, &state->fixed.table.tails, n, x, scale, out);
    return;
  }
  double one[BLOCK], log_tail[BLOCK], side[BLOCK];
  gig_law gig;
  int i = 0;
  do {
    advance(par, i, &gig);
    const tail_point point = tail_at(&gig, x[i]);
    one[i] = 1;
    log_tail[i] = point.log_tail;
    side[i] = point.lower ? -1 : 1;
  } while (++i < n);
  write_tails(n, one, log_tail, side, scale, out);
}

static void quantile(int n, const double *p, const law_parameters *par,
                     tail_scale scale, double *out) {
  const gig_state *state = par->state;
  if (state && state->fixed.has_table) {
    const invertible_law which = invertible(&state->fixed.law);
    invert_tails(&which, &state->fixed.table.quantiles, n, p, scale, out);
    return;
  }
  gig_law gig;
  for (int i = 0; i < n; i++) {
    advance(par, i, &gig);
    const invertible_law which = invertible(&gig);
    out[i] = invert_tail(&which, p[i], scale);
  }
}

static void draw(int n, rng *generator, const law_parameters *par,
                 double *out) {
  const gig_state *state = par->state;
  if (state)
    gig_draw_steps(n, generator, &state->steps, out);
  else
    gig_draw_hats(n, generator, par, out);
}

static bool prepare(const double *theta, law_operation operation, double count,
                    void *memory) {
  gig_state *state = memory;
  if (operation == LAW_DRAW)
    return gig_steps_build(theta, count, &state->steps);
  state->fixed.law = gig_law_of(theta[0], theta[1], theta[2]);
  const invertible_law which = invertible(&state->fixed.law);
  state->fixed.has_table = true;
  if (operation == LAW_QUANTILE && count > QUANTILE_TABLE_COST)
    quantile_table_build(&which, &state->fixed.table.quantiles);
  else if (operation == LAW_CDF && count > TAIL_TABLE_COST)
    tail_table_build(&which, &state->fixed.table.tails);
  else
    state->fixed.has_table = false;
  return true;
}

const law law_gig = {
    .name = "gig",
    .n_parameters = 3,
    .parameter_names = {"lambda", "chi", "psi"},
    .support = support,
    .state_size = sizeof(gig_state),
    .prepare = prepare,
    .log_density = log_density,
    .cdf = cdf,
    .quantile = quantile,
    .draw = draw,
    .draw_one = gig_draw_one,
    .moments = gig_moments,
};
