/* Many exact GIG draws at one set of parameters. The hat over t is a staircase
 * of cells of equal area (Ahrens 1995), which ends in an exponential tail along
 * a tangent on each side. One uniform picks a cell and a height in it; below
 * the cell's lowest density, the same height serves as the position. */
#include "priors/gig/gig.h"

/* Adds cells of one `area` from the peak outwards, and ends with a tail of that
 * area as soon as one covers the density. False if the cells run out. */
static bool add_steps(gig_steps *steps, double area, double direction) {
  double t = 0, height = 1, slope = 0;
  while (steps->n_cells < GIG_MOST_CELLS) {
    gig_cell *cell = steps->cell + steps->n_cells++;
    if (height <= area * slope) {
      *cell = (gig_cell){t, direction / slope, area * slope, 0, 0};
      return true;
    }
    const double width = direction * area / height;
    const gig_point end = gig_point_at(within_reach(t + width));
    const double next_height = exp(-gig_drop_at(steps->core, end, true));
    const double sure = next_height / height;
    *cell = (gig_cell){t, width, height, sure, width / greater(sure, 1e-100)};
    t += width;
    height = next_height;
    slope = lesser(fabs(gig_slope_at(steps->core, end, true)), 1e200);
  }
  return false;
}

bool gig_steps_build(const double *theta, double count, gig_steps *steps) {
  const gig_core core = gig_plain_core(theta[0], theta[1], theta[2]);
  if (count < 400 || isnan(core.mode))
    return false;
  /* This many cells balance the time to build them against the time to draw. */
  const double area =
      gig_hat_area(core) / lesser(3 * sqrt(count), 0.9 * GIG_MOST_CELLS);
  steps->core = core;
  steps->n_cells = 0;
  if (!add_steps(steps, area, -1))
    return false;
  steps->first_tail = steps->n_cells - 1;
  return add_steps(steps, area, 1);
}

/* Finishes a draw whose uniform u may fall outside the sure part of its cell.
 */
static double finish_step(rng *generator, const gig_steps *steps, double u) {
  for (;; u = rng_uniform(generator)) {
    const double spot = u * steps->n_cells;
    const int k = (int)spot;
    const gig_cell *cell = steps->cell + k;
    const double level = spot - k;
    if (level < cell->sure)
      return cell->start + level * cell->stretch;
    const bool tail = k == steps->first_tail || k == steps->n_cells - 1;
    const double v = rng_uniform(generator);
    const double t =
        within_reach(cell->start + cell->width * (tail ? -log(v) : v));
    const double bar = level * cell->height * (tail ? v : 1);
    if (bar < exp(-gig_drop_at(steps->core, gig_point_at(t), true)))
      return t;
  }
}

SIMD_LOOPS(void, gig_draw_steps,
           (int n, rng *generator, const gig_steps *steps, double *out),
           (n, generator, steps, out)) {
  double u[BLOCK];
  int unsure[BLOCK], count = 0;
  rng_uniforms(generator, n, u);
  const double cells = steps->n_cells;
  for (int i = 0; i < n; i++) {
    const double spot = u[i] * cells, whole = (int)spot;
    const gig_cell *cell = steps->cell + (int)spot;
    out[i] = cell->start + (spot - whole) * cell->stretch;
    unsure[count] = i;
    count += spot - whole >= cell->sure;
  }
  for (int j = 0; j < count; j++)
    out[unsure[j]] = finish_step(generator, steps, u[unsure[j]]);
  const double sign = steps->core.sign, mode = steps->core.mode;
  FOR_LANES (i, n) {
    out[i] = mode * exp(sign * out[i]);
  }
}
