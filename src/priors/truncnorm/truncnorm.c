/* The truncated normal. Most values come from the normal's own CDF and
 * quantile. Lanes where that would lose more than a digit or two are flagged as
 * hard, and done again by hard.c. */
#include "priors/truncnorm/truncnorm.h"

#include "numeric/lanes.h"
#include "numeric/mills.h"
#include "numeric/normal.h"

SIMD_INLINE void find_support(int n, const law_parameters *par, double *lower,
                              double *upper) {
  const double *as = par->value[0], *bs = par->value[1];
  const double *means = par->value[2], *sds = par->value[3];
  FOR_LANES (i, n) {
    const double a = as[i], b = bs[i], mean = means[i], sd = sds[i];
    const double mode = lesser(greater(mean, a), b);
    const double farthest = greater(greater(fabs(a), fabs(b)), fabs(mean));
    /* An infinite sd leaves a uniform law, if all else is finite. */
    const bool valid = (a <= b) & (sd >= 0) & (fabs(mean) >= 0) &
                       (lesser(sd, farthest) < INFINITY);
    /* Otherwise the spread is below the smallest normal double. */
    const bool spread =
        (sd >= DBL_MIN) & (fabs(0.5 * mode - 0.5 * mean) < 1e307 * sd);
    const double start = spread ? a : mode;
    lower[i] = valid ? start : NAN;
    upper[i] = spread ? b : mode;
  }
}

static SIMD_LOOPS(void, support,
                  (int n, const law_parameters *par, double *lower,
                   double *upper),
                  (n, par, lower, upper)) {
  WITH_LANES(find_support, n, par, lower, upper);
}

/* The normal's tail is 6e-300 here, and counts as 0 beyond. */
#define LAST_TAIL 37.0
/* The rounding of a standardised t costs its tail t^2 ulps. */
#define LAST_EASY_POINT 6.0
/* A difference of tails is easy if it keeps this share of them. */
#define EASY_SHARE 0.0625

/* The normal's mass beyond |t|. Short loops keep more lanes in flight. */
SIMD_INLINE void normal_tails(int n, const double *t, double *out) {
  FOR_LANES (i, n) {
    out[i] = exp(-0.5 * size_at_most(t[i] * t[i], 1400));
  }
  FOR_LANES (i, n) {
    const double peak = fabs(t[i]) < LAST_TAIL ? INVERSE_ROOT_TWO_PI : 0;
    out[i] *= peak * mills_ratio(fabs(t[i]));
  }
}

/* The standardised interval, mirrored (flip = -1) if need be so that
 * high >= |low|. Half-lines of either direction then need one tail alone. */
typedef struct {
  double flip[BLOCK], stretch[BLOCK], low[BLOCK], high[BLOCK];
  double low_tail[BLOCK], high_tail[BLOCK], mass[BLOCK];
} normal_window;

/* Gives up, with false, if every interval starts past `reach`. */
SIMD_INLINE bool fill_window(int n, const law_parameters *par, double reach,
                             normal_window *w) {
  const double *a = par->value[0], *b = par->value[1];
  const double *mean = par->value[2], *sd = par->value[3];
  FOR_LANES (i, n) {
    const double stretch = 2 / sd[i];
    const double from = standardise(a[i], mean[i], stretch);
    const double to = standardise(b[i], mean[i], stretch);
    w->flip[i] = to < -from ? -1 : 1;
    w->stretch[i] = w->flip[i] * stretch;
    w->low[i] = greater(from, -to);
    w->high[i] = greater(to, -from);
  }
  if (!any_below(n, w->low, reach))
    return false;
  normal_tails(n, w->low, w->low_tail);
  if (any_below(n, w->high, LAST_TAIL))
    normal_tails(n, w->high, w->high_tail);
  else
    fill_lanes(n, 0, w->high_tail);
  FOR_LANES (i, n) {
    const double tail = w->low_tail[i];
    w->mass[i] = (w->low[i] < 0 ? 1 - tail : tail) - w->high_tail[i];
  }
  return true;
}

static SIMD_LOOPS(bool, open_block,
                  (int n, const law_parameters *par, double reach,
                   normal_window *w),
                  (n, par, reach, w)) {
  if (!par->shared)
    return fill_window(n, par, reach, w);
  if (!fill_window(1, par, reach, w))
    return false;
  double *const fields[] = {w->flip,     w->stretch,   w->low, w->high,
                            w->low_tail, w->high_tail, w->mass};
  for (size_t k = 0; k < sizeof fields / sizeof fields[0]; k++)
    fill_lanes(n, fields[k][0], fields[k]);
  return true;
}

SIMD_INLINE bool open_window(int n, const law_parameters *par, double reach,
                             normal_window *w) {
  return n == 1 ? fill_window(1, par, reach, w) : open_block(n, par, reach, w);
}

SIMD_INLINE void redo_hard_lanes(int n, const double *hard, hard_loop *loop,
                                 const double *x, const law_parameters *par,
                                 tail_scale scale, double *out) {
  int lanes[BLOCK];
  const int count = flagged_lanes(n, hard, lanes);
  if (count == n)
    loop(n, x, par, scale, out);
  if (count <= 0 || count == n)
    return;
  double room[LAW_MAX_PARAMETERS][BLOCK], points[BLOCK], results[BLOCK];
  const law_parameters packed = pack_parameters(par, count, lanes, room);
  gather_lanes(count, lanes, x, points);
  loop(count, points, &packed, scale, results);
  scatter_lanes(count, lanes, results, out);
}

/* The state is the log density at the mode. */
static bool prepare(const double *theta, law_operation operation, double count,
                    void *state) {
  (void)count;
  if (operation != LAW_DENSITY)
    return false;
  const law_parameters par = single_parameters(4, theta);
  const double mode = truncnorm_frame_at(&par, 0).mode;
  truncnorm_hard_log_density(1, &mode, &par, (tail_scale){0}, state);
  return true;
}

SIMD_INLINE void fresh_log_density(int n, const double *x,
                                   const law_parameters *par, double *out) {
  const double *mean = par->value[2];
  double hard[BLOCK];
  normal_window w;
  if (!open_window(n, par, LAST_EASY_POINT, &w)) {
    truncnorm_hard_log_density(n, x, par, (tail_scale){0}, out);
    return;
  }
  FOR_LANES (i, n) {
    const double t = standardise(x[i], mean[i], w.stretch[i]);
    const double peak =
        0.5 * INVERSE_ROOT_TWO_PI * fabs(w.stretch[i]) / w.mass[i];
    const bool easy = (w.low[i] < LAST_EASY_POINT) &
                      (w.mass[i] > EASY_SHARE * w.low_tail[i]) &
                      (peak < INFINITY);
    hard[i] = easy ? 0 : 1;
    out[i] = log(size_at_most(peak, DBL_MAX)) - 0.5 * t * t;
  }
  redo_hard_lanes(n, hard, truncnorm_hard_log_density, x, par, (tail_scale){0},
                  out);
}

static SIMD_LOOPS(void, log_density,
                  (int n, const double *x, const law_parameters *par,
                   double *out, double *slope),
                  (n, x, par, out, slope)) {
  assume_lanes(n);
  if (par->state) {
    const double log_peak = *(const double *)par->state;
    const truncnorm_frame f = truncnorm_frame_at(par, 0);
    FOR_LANES (i, n) {
      out[i] = log_peak - log_fall(f, x[i]);
    }
  } else {
    WITH_LANES(fresh_log_density, n, x, par, out);
  }
  if (!slope)
    return;
  const double *mean = par->value[2], *sd = par->value[3];
  FOR_LANES (i, n) {
    slope[i] = -standardise(x[i], mean[i], 2 / sd[i]) / sd[i];
  }
}

SIMD_INLINE void find_tails(int n, const double *x, const law_parameters *par,
                            tail_scale scale, double *out) {
  const double *mean = par->value[2];
  double t[BLOCK], tail[BLOCK], side[BLOCK], hard[BLOCK];
  normal_window w;
  assume_lanes(n);
  if (!open_window(n, par, LAST_EASY_POINT, &w)) {
    truncnorm_hard_cdf(n, x, par, scale, out);
    return;
  }
  FOR_LANES (i, n) {
    t[i] = standardise(x[i], mean[i], w.stretch[i]);
  }
  normal_tails(n, t, tail);
  FOR_LANES (i, n) {
    const double here = tail[i], start = w.low_tail[i], flip = w.flip[i];
    const double rising = (t[i] < 0 ? here : 1 - here) - start;
    const double before = w.low[i] < 0 ? rising : start - here;
    const double after = (t[i] < 0 ? 1 - here : here) - w.high_tail[i];
    const double smaller = lesser(before, after);
    const bool easy =
        (fabs(t[i]) < LAST_EASY_POINT) & (smaller > EASY_SHARE * here);
    const double share = smaller / w.mass[i];
    hard[i] = easy ? 0 : 1;
    tail[i] = size_at_most(share, 0.75);
    side[i] = before < after ? -flip : flip;
  }
  write_tails(n, tail, NULL, side, scale, out);
  redo_hard_lanes(n, hard, truncnorm_hard_cdf, x, par, scale, out);
}

static SIMD_LOOPS(void, cdf,
                  (int n, const double *x, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, x, par, scale, out)) {
  WITH_LANES(find_tails, n, x, par, scale, out);
}

static SIMD_LOOPS(void, quantile,
                  (int n, const double *p, const law_parameters *par,
                   tail_scale scale, double *out),
                  (n, p, par, scale, out)) {
  const double *a = par->value[0], *b = par->value[1];
  const double *mean = par->value[2], *sd = par->value[3];
  double lower[BLOCK], upper[BLOCK], t[BLOCK], way[BLOCK], hard[BLOCK];
  normal_window w;
  assume_lanes(n);
  if (!open_window(n, par, LAST_TAIL, &w)) {
    truncnorm_hard_quantile(n, p, par, scale, out);
    return;
  }
  read_tails(n, p, scale, lower, upper);
  FOR_LANES (i, n) {
    const double left = lower[i], right = upper[i], start = w.low_tail[i];
    const double before = (w.low[i] < 0 ? start : 1 - start) +
                          w.mass[i] * (w.flip[i] > 0 ? left : right);
    const double after =
        w.high_tail[i] + w.mass[i] * (w.flip[i] > 0 ? right : left);
    t[i] = greater(lesser(before, after), DBL_MIN);
    way[i] = before < after ? 1 : -1;
  }
  normal_quantiles(n, t, t);
  FOR_LANES (i, n) {
    /* z is good to a few ulps of `size`, which must resolve the margin. */
    const double z = way[i] * t[i], size = greater(fabs(z), 1);
    const double margin = lesser(z - w.low[i], w.high[i] - z);
    hard[i] = ((256 * margin > size) & (size < LAST_TAIL - 2)) ? 0 : 1;
    out[i] = lesser(greater(mean[i] + w.flip[i] * sd[i] * z, a[i]), b[i]);
  }
  redo_hard_lanes(n, hard, truncnorm_hard_quantile, p, par, scale, out);
}

const law law_truncnorm = {.name = "truncnorm",
                           .n_parameters = 4,
                           .parameter_names = {"a", "b", "mean", "sd"},
                           .support = support,
                           .state_size = sizeof(double),
                           .prepare = prepare,
                           .log_density = log_density,
                           .cdf = cdf,
                           .quantile = quantile,
                           .draw = truncnorm_draw,
                           .moments = truncnorm_moments};
