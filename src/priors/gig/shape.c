/* The GIG in the coordinate of gig.h, over the whole range of doubles. */
#include "priors/gig/gig.h"

gig_shape gig_shape_of(double lambda, double chi, double psi) {
  /* Under t, `near` multiplies e^t and `far` multiplies e^-t. */
  const double near = lambda < 0 ? chi : psi, far = lambda < 0 ? psi : chi;
  gig_core core = gig_plain_core(lambda, chi, psi);
  if (!isnan(core.mode) && chi * psi > 1e-280 && core.bend > 1e-300)
    return (gig_shape){core, log(core.mode), log(core.order + core.bend),
                       log(core.bend)};

  /* Scaling by a power of two is exact, and keeps hypot() within range. */
  const bool tiny = core.order < 1e-200 && sqrt(chi) * sqrt(psi) < 1e-200;
  const double root_unit = tiny ? 0x1p200 : 0.25, unit = root_unit * root_unit;
  const double order = core.order * unit;
  const double omega = (sqrt(chi) * root_unit) * (sqrt(psi) * root_unit);
  const double twice_rise = order + hypot(order, omega);
  const double log_twice_rise = log(twice_rise) - log(unit);
  const double log_ratio = log_twice_rise - log(near), log_two = log(2.0);
  core.bend = omega * (0.5 * omega / twice_rise) / unit;
  const double scaled = lambda < 0 ? near / twice_rise : twice_rise / near;
  core.mode = !isnormal(scaled) ? exp(core.sign * log_ratio)
              : lambda < 0      ? scaled * unit
                                : scaled / unit;
  return (gig_shape){core, core.sign * log_ratio, log_twice_rise - log_two,
                     log(far) - log_ratio - log_two};
}

double gig_drop(const gig_shape *shape, double t) {
  if (t > GIG_REACH)
    return exp(shape->log_rise + t);
  if (t < -GIG_REACH)
    return exp(shape->log_bend - t) + shape->core.order * (-t - 1);
  return gig_drop_at(shape->core, gig_point_at(t), true);
}

double gig_slope(const gig_shape *shape, double t) {
  if (t > GIG_REACH)
    return exp(shape->log_rise + t);
  if (t < -GIG_REACH)
    return -exp(shape->log_bend - t) - shape->core.order;
  return gig_slope_at(shape->core, gig_point_at(t), true);
}

double gig_position(const gig_shape *shape, double x) {
  const double ratio = x / shape->core.mode;
  const bool direct = isnormal(shape->core.mode) && isnormal(ratio);
  return shape->core.sign * (direct ? log(ratio) : log(x) - shape->log_mode);
}

double gig_value(const gig_shape *shape, double t) {
  const double shift = shape->core.sign * t;
  return isnormal(shape->core.mode) && fabs(t) < GIG_REACH
             ? shape->core.mode * exp(shift)
             : exp(shape->log_mode + shift);
}
