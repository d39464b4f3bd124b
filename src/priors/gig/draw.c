/* Exact GIG draws that need no tables, by rejection in t, where the density is
 * log-concave. The hat is Devroye's (2014): flat over the peak, with an
 * exponential tail along a tangent on each side. Any tangent gives a valid hat,
 * so they are placed by rules that cost little; three trials in four or more
 * succeed. An order of 1/2 is an inverse Gaussian and needs no rejection. */
#include "numeric/gamma.h"
#include "priors/gig/gig.h"
#include "priors/invgauss.h"

/* Past this square of the curvature, rounding in the drop would pass 1e-13. */
#define NARROW 1e6

/* The hat on one side: flat up to a distance `edge` from the peak, then falling
 * by e in each `scale`. */
typedef struct {
  double edge, scale;
} hat_side;

typedef struct {
  hat_side left, right;
} hat;

SIMD_INLINE hat_side tangent(double distance, double drop, double slope) {
  const double scale = 1 / fabs(slope);
  return (hat_side){distance - drop * scale, scale};
}

SIMD_INLINE double side_area(hat_side side) {
  return side.edge + side.scale;
}

SIMD_INLINE hat_side smaller_side(hat_side a, hat_side b) {
  const bool first = side_area(a) < side_area(b);
  return (hat_side){first ? a.edge : b.edge, first ? a.scale : b.scale};
}

SIMD_INLINE hat_side tangent_at(gig_core core, gig_point at, bool careful) {
  return tangent(fabs(at.t), gig_drop_at(core, at, careful),
                 gig_slope_at(core, at, careful));
}

/* About where c (cosh t - 1) = 1, from the square of c. The bits of a double
 * are nearly its logarithm, so a shift takes a rough fourth root. */
SIMD_INLINE gig_point unit_drop(double square) {
  const double p = bits_to_double(UINT64_C(0x4ff10f0000000000) -
                                  (double_to_bits(square) >> 2));
  const double growth = p * (1 + 0.7 * p), up = 1 + growth, t = log(up);
  return (gig_point){growth < 1e-8 ? growth : t, up, 1 / up};
}

/* Tangents at equal distances from the peak. */
SIMD_INLINE hat even_hat(gig_core core, double square, bool careful) {
  const gig_point at = unit_drop(square);
  return (hat){tangent_at(core, gig_mirror(at), careful),
               tangent_at(core, at, careful)};
}

/* A small order leaves a long plateau on the left, up to the cliff where the
 * bend takes over. A tangent there may be the better one. It touches where e^t
 * is a power of two, whose logarithm is in its bits. */
SIMD_INLINE hat_side with_cliff(gig_core core, hat_side left) {
  const double near = blend(core.bend < 0.25, core.bend + 1e-290, 0.25);
  const uint64_t field = double_to_bits(near) >> 52;
  const double power =
      bits_to_double(field | double_to_bits(0x1p52)) - (0x1p52 + 1023);
  const gig_point at = {power * log(2.0), bits_to_double(field << 52),
                        bits_to_double((2046 - field) << 52)};
  return smaller_side(tangent_at(core, at, false), left);
}

SIMD_INLINE hat full_hat(gig_core core, double square, bool careful) {
  const hat even = even_hat(core, square, careful);
  return (hat){with_cliff(core, even.left), even.right};
}

static hat hat_of(gig_core core) {
  const double curvature = core.order + 2 * core.bend;
  return full_hat(core, curvature * curvature, true);
}

double gig_hat_area(gig_core core) {
  const hat h = hat_of(core);
  return side_area(h.left) + side_area(h.right);
}

/* A point from the hat, by a uniform u and an exponential e, and how far the
 * log of the hat has dropped there. */
typedef struct {
  double t, drop;
} proposal;

SIMD_INLINE proposal propose(hat h, double u, double e) {
  const double flat = h.left.edge + h.right.edge;
  const double w = u * (flat + h.left.scale + h.right.scale);
  const double tail =
      blend(w < flat + h.right.scale, h.right.edge + e * h.right.scale,
            -h.left.edge - e * h.left.scale);
  return (proposal){blend(w < flat, w - h.left.edge, tail),
                    blend(w < flat, 0, e)};
}

/* The draw, or NaN if the exponential `allowance` rejects it. */
SIMD_INLINE double trial(const gig_core *core, const hat *h, double u, double e,
                         double allowance, bool careful) {
  const proposal p = propose(*h, u, e);
  const gig_point at = gig_point_at(within_reach(p.t));
  const double x = core->mode * (core->sign > 0 ? at.up : at.down);
  return gig_drop_at(*core, at, careful) <= p.drop + allowance ? x : NAN;
}

/* The same method where the mode, the bend or e^t is beyond the doubles. */
static double draw_wide(rng *generator, const gig_shape *shape) {
  const gig_core core = shape->core;
  if (gig_width(core) < 1e-20)
    return gig_value(shape, 0);
  if (shape->log_bend == -INFINITY) {
    double log_gamma_draw;
    rng_log_gammas(generator, 1, &core.order, true, &log_gamma_draw);
    return gig_value(shape, log_gamma_draw - shape->log_rise);
  }
  const double curvature = core.order + 2 * core.bend;
  const double right = curvature > 1e-100 ? unit_drop(curvature * curvature).t
                                          : -shape->log_rise;
  const double distance[] = {right, -right, lesser(shape->log_bend, -1)};
  hat_side side[3];
  for (int k = 0; k < 3; k++)
    side[k] = tangent(fabs(distance[k]), gig_drop(shape, distance[k]),
                      gig_slope(shape, distance[k]));
  const hat h = {side_area(side[1]) < INFINITY ? smaller_side(side[2], side[1])
                                               : side[2],
                 side[0]};
  for (;;) {
    const double e = rng_exponential(generator);
    const proposal p = propose(h, rng_uniform(generator), e);
    if (gig_drop(shape, p.t) <= p.drop + rng_exponential(generator))
      return gig_value(shape, p.t);
  }
}

/* For lambda = 1/2 or -1/2, or NaN if an intermediate could leave the doubles.
 */
SIMD_INLINE double half_variate(double lambda, double chi, double psi,
                                double normal, double uniform) {
  const double near = blend(lambda < 0, chi, psi),
               far = blend(lambda < 0, psi, chi);
  const double x =
      invgauss_variate(sqrt(near / fabs(far)), near, normal, uniform);
  const bool plain =
      (near > 1e-100) & (near < 1e100) & (far < 1e100) & (far >= 0);
  return blend(plain, blend(lambda < 0, x, 1 / x), NAN);
}

SIMD_INLINE double draw_plain(rng *generator, gig_core core, double square,
                              bool careful) {
  hat h = even_hat(core, square, careful);
  if (core.order < 0.25 && core.bend < 0.05)
    h.left = with_cliff(core, h.left);
  for (;;) {
    const double e = rng_exponential(generator);
    const double allowance = rng_exponential(generator);
    /* As trial(), but branches make for a shorter chain than selections. */
    const proposal p = propose(h, rng_uniform(generator), e);
    if (fabs(p.t) > GIG_REACH)
      continue;
    const gig_point at = gig_point_at(p.t);
    if (gig_drop_at(core, at, careful) <= p.drop + allowance)
      return core.mode * (core.sign > 0 ? at.up : at.down);
  }
}

SIMD_LOOPS(double, gig_draw_one, (rng * generator, const double *theta),
           (generator, theta)) {
  /* One at a time: a wide load of values just written would stall. */
  const volatile double *given = theta;
  const double lambda = given[0], chi = given[1], psi = given[2];
  const double square = lambda * lambda + chi * psi;
  const bool usual = chi > 0 && psi > 0 && square < INFINITY;
  if (!usual && (!gig_is_valid(lambda, chi, psi) || isinf(lambda) ||
                 isinf(chi) || isinf(psi)))
    return NAN;
  if (fabs(lambda) == 0.5) {
    const double normal = rng_normal(generator);
    const double x =
        half_variate(lambda, chi, psi, normal, rng_uniform(generator));
    if (!isnan(x))
      return x;
  }
  const gig_core core = gig_plain_core(lambda, chi, psi);
  if (!isnan(core.mode))
    return square > NARROW ? draw_plain(generator, core, square, true)
                           : draw_plain(generator, core, square, false);
  const gig_shape shape = gig_shape_of(lambda, chi, psi);
  return draw_wide(generator, &shape);
}

/* Structures declared in a lane loop's own body would stop it vectorising. */
SIMD_INLINE double fresh_trial(double lambda, double chi, double psi, double u,
                               double e, double allowance, bool careful) {
  const gig_core core = gig_plain_core(lambda, chi, psi);
  const hat h = full_hat(core, lambda * lambda + chi * psi, careful);
  return trial(&core, &h, u, e, allowance, careful);
}

/* One trial for each lane. Lanes that are rejected or not plain get NaN. */
static SIMD_LOOPS(void, try_lanes,
                  (int n, rng *generator, const law_parameters *par,
                   double *out),
                  (n, generator, par, out)) {
  const double *lambda = par->value[0], *chi = par->value[1],
               *psi = par->value[2];
  double u[BLOCK], e[BLOCK], allowance[BLOCK];
  int64_t halves = 0, narrow = 0;
  FOR_LANES_REDUCE(i, n, + : halves, narrow) {
    halves += fabs(lambda[i]) == 0.5;
    narrow += lambda[i] * lambda[i] + chi[i] * psi[i] > NARROW;
  }
  rng_uniforms(generator, n, u);
  if (halves == n) {
    double normal[BLOCK];
    rng_normals(generator, n, normal);
    FOR_LANES (i, n) {
      out[i] = half_variate(lambda[i], chi[i], psi[i], normal[i], u[i]);
    }
    return;
  }
  rng_exponentials(generator, n, e);
  rng_exponentials(generator, n, allowance);
  if (narrow > 0) {
    FOR_LANES (i, n) {
      out[i] = fresh_trial(lambda[i], chi[i], psi[i], u[i], e[i], allowance[i],
                           true);
    }
  } else {
    FOR_LANES (i, n) {
      out[i] = fresh_trial(lambda[i], chi[i], psi[i], u[i], e[i], allowance[i],
                           false);
    }
  }
}

/* With one hat, any accepted trial serves any lane. So this makes a few more
 * trials than it needs, and seldom takes a second round. */
static SIMD_LOOPS(void, draw_shared,
                  (int n, rng *generator, gig_core core, double *out),
                  (n, generator, core, out)) {
  const hat h = hat_of(core);
  const bool narrow = core.order + 2 * core.bend > sqrt(NARROW);
  for (int done = 0; done < n;) {
    const int wanted = ((n - done) * 6 / 5 + 8) / 8 * 8;
    const int tried = wanted < BLOCK ? wanted : BLOCK;
    double u[BLOCK], e[BLOCK], allowance[BLOCK], x[BLOCK];
    rng_uniforms(generator, tried, u);
    rng_exponentials(generator, tried, e);
    rng_exponentials(generator, tried, allowance);
    if (narrow) {
      FOR_LANES (i, tried) {
        x[i] = trial(&core, &h, u[i], e[i], allowance[i], true);
      }
    } else {
      FOR_LANES (i, tried) {
        x[i] = trial(&core, &h, u[i], e[i], allowance[i], false);
      }
    }
    for (int i = 0; i < tried && done < n; i++) {
      out[done] = x[i];
      done += !isnan(x[i]);
    }
  }
}

static double draw_lane(rng *generator, const law_parameters *par, int i) {
  const double theta[] = {par->value[0][i], par->value[1][i], par->value[2][i]};
  return gig_draw_one(generator, theta);
}

/* Each round settles about six lanes in seven. */
enum { VECTOR_ROUNDS = 3, FEWEST_LANES = 4 };

void gig_draw_hats(int n, rng *generator, const law_parameters *par,
                   double *out) {
  const double *const *theta = par->value;
  if (n < FEWEST_LANES) {
    for (int i = 0; i < n; i++)
      out[i] = draw_lane(generator, par, i);
    return;
  }
  if (par->shared && fabs(*theta[0]) != 0.5) {
    const gig_core core = gig_plain_core(*theta[0], *theta[1], *theta[2]);
    if (!isnan(core.mode)) {
      draw_shared(n, generator, core, out);
      return;
    }
  }
  try_lanes(n, generator, par, out);
  int waiting[BLOCK], count = 0;
  for (int i = 0; i < n; i++) {
    waiting[count] = i;
    count += isnan(out[i]) != 0;
  }
  for (int round = 1; round < VECTOR_ROUNDS && count >= FEWEST_LANES; round++) {
    double room[LAW_MAX_PARAMETERS][BLOCK], x[BLOCK];
    const int tried = count;
    const law_parameters packed = pack_parameters(par, tried, waiting, room);
    try_lanes(tried, generator, &packed, x);
    count = 0;
    for (int j = 0; j < tried; j++) {
      out[waiting[j]] = x[j];
      waiting[count] = waiting[j];
      count += isnan(x[j]) != 0;
    }
  }
  for (int j = 0; j < count; j++) {
    const int i = waiting[j];
    out[i] = draw_lane(generator, par, i);
  }
}
