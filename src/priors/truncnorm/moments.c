/* Moments of the truncated normal. Closed forms for the central ones cancel in
 * far and narrow intervals. Gauss-Legendre quadrature about the mean does not,
 * and is exact to rounding. */
#include "numeric/lanes.h"
#include "numeric/legendre.h"
#include "numeric/mills.h"
#include "priors/truncnorm/truncnorm.h"

enum { PANELS = 3 };

/* Adds the integrals of (s - centre)^k, k = 0, ..., 4, over one side of the
 * mode, with s in multiples of `span` units. */
static void add_powers(double tilt, double width, double span, double centre,
                       double *sums) {
  const double length = width / span / PANELS;
  for (int panel = 0; panel < PANELS; panel++)
    for (int j = 0; j < LEGENDRE_NODES; j++) {
      const double s = length * (panel + LEGENDRE_NODE[j]);
      const double distance = fabs(s) * span;
      double term = fabs(length) * LEGENDRE_WEIGHT[j] *
                    exp(-distance * (tilt + 0.5 * distance));
      for (int k = 0; k <= 4; k++, term *= s - centre)
        sums[k] += term;
    }
}

void truncnorm_moments(const double *theta, double *out) {
  const law_parameters par = single_parameters(4, theta);
  const truncnorm_frame f = truncnorm_frame_at(&par, 0);
  /* Where the density has fallen by exp(-60). */
  const double reach = 120 / (f.tilt + hypot(f.tilt, sqrt(120)));
  const double left = lesser(f.left, reach), right = lesser(f.right, reach);
  const double span = greater(left, right);
  double raw[5] = {0}, central[5] = {0};
  add_powers(f.tilt, -left, span, 0, raw);
  add_powers(f.tilt, right, span, 0, raw);
  const double centre = raw[1] / raw[0];
  add_powers(f.tilt, -left, span, centre, central);
  add_powers(f.tilt, right, span, centre, central);

  double shift = centre * span;
  if (f.tilt == 0) { /* The two sides may cancel; this closed form does not. */
    const double near = lesser(f.left, f.right), far = greater(f.left, f.right);
    const double fall = near == far ? 0 : 0.5 * (far - near) * (far + near);
    shift = (f.left < f.right ? -1 : 1) * exp(-0.5 * near * near) *
            expm1(-fall) / (raw[0] * span);
  }
  const double variance = central[2] / central[0];
  const double sd = sqrt(variance) * span * f.unit;
  const bool uncut = left == reach && right == reach;
  out[0] = f.mode + shift * f.unit;
  out[1] = uncut ? f.unit * f.unit : sd * sd;
  out[2] = left == right ? 0 : central[3] / central[0] / pow(variance, 1.5);
  out[3] = uncut ? 0 : central[4] / central[0] / (variance * variance) - 3;
}

/* The density is an ordinary double this far out, and negligible. */
#define REACH 37.0

SIMD_LOOPS(void, truncnorm_plain_moments,
           (int n, const law_parameters *par, bool variance, double *out),
           (n, par, variance, out)) {
  const double *a = par->value[0], *b = par->value[1], *mean = par->value[2],
               *sd = par->value[3];
  const double power = variance ? 2 : 1; /* A bool would not vectorise. */
  FOR_LANES (i, n) {
    /* Mirrored, if need be, so that `near` is the end nearer to the mean. */
    const double low = (a[i] - mean[i]) / sd[i],
                 high = (b[i] - mean[i]) / sd[i];
    const double side = -low > high ? -1 : 1, start = greater(low, -high);
    const double near = copysign(size_at_most(start, REACH), start);
    const double far = size_at_most(greater(high, -low), REACH);
    const double height = INVERSE_ROOT_TWO_PI * exp(-0.5 * near * near);
    const double fall = -height * expm1(-0.5 * (far - near) * (far + near));
    const double tail = height * mills_ratio(fabs(near));
    const double mass =
        (near < 0 ? 1 - tail : tail) - (height - fall) * mills_ratio(far);
    const double shift = fall / mass;
    const double spread =
        1 + (near * height - far * (height - fall)) / mass - shift * shift;
    const double value =
        power > 1 ? sd[i] * spread * sd[i] : mean[i] + side * sd[i] * shift;
    const bool plain = (start < 4) & (high - low > 0.5) & (sd[i] > 0) &
                       (fabs(mean[i]) < 1e300) & (sd[i] < 1e300);
    out[i] = plain ? value : NAN;
  }
}
