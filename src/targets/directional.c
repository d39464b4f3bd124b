/* The density (w p1 + (1 - w) p2) / Z with w(x) = plogis(direction . x). Draws
 * are exact: pick a component evenly, and keep its point with its weight. */
#include "numeric/lanes.h"
#include "targets/mixture.h"

enum { DIRECTION, NORMALISER };

static bool set_up(node *self, const purpose *goal) {
  if (self->part_count != 2 || !mixture_set_up(self) ||
      !has_parameters(self, 2, (ptrdiff_t[]){self->dimension, 1}))
    return false;
  self->work += self->dimension;
  const double tries = 2 / *self->parameters[NORMALISER].values;
  if (goal->use != FOR_DENSITY)
    self->cost *= 10 * tries;
  return tries > 0;
}

/* The log odds of component k's weight. */
SIMD_INLINE void log_odds(int n, const node *self, double sign, const double *x,
                          double *out) {
  memset(out, 0, sizeof *out * n);
  for (ptrdiff_t j = 0; j < self->dimension; j++) {
    const double step = sign * self->parameters[DIRECTION].values[j];
    FOR_LANES (i, n) {
      out[i] += step * x[j * n + i];
    }
  }
}

SIMD_INLINE void weigh(int n, const node *self, int k, const double *x,
                       double *log_density, double *gradient) {
  const double sign = k == 0 ? 1 : -1;
  const double log_normaliser =
      scalar_log(*self->parameters[NORMALISER].values);
  double t[BLOCK], rest[BLOCK];
  log_odds(n, self, sign, x, t);
  FOR_LANES (i, n) {
    const double odds = exp(-size_at_most(t[i], 700));
    log_density[i] += lesser(t[i], 0) - log1p(odds) - log_normaliser;
    rest[i] = (t[i] > 0 ? odds : 1) / (1 + odds);
  }
  for (ptrdiff_t j = 0; gradient && j < self->dimension; j++) {
    const double step = sign * self->parameters[DIRECTION].values[j];
    FOR_LANES (i, n) {
      gradient[j * n + i] += step * rest[i];
    }
  }
}

static SIMD_LOOPS(void, directional_weight,
                  (int n, const node *self, int k, const double *x,
                   double *log_density, double *gradient),
                  (n, self, k, x, log_density, gradient)) {
  WITH_LANES(weigh, n, self, k, x, log_density, gradient);
}

static void directional_log_density(int n, const node *self, const double *x,
                                    double *log_density, double *gradient,
                                    double *work) {
  weighted_log_density(directional_weight, n, self, x, log_density, gradient,
                       work);
}

/* One try a point; u[i] comes back negative if the point is rejected. The
 * uniform's first bit picks the component, and the others decide on keeping. */
static void propose(int n, const node *self, noise from, double *u, double *x,
                    double *work) {
  double *choice = take_rows(&work, 1, n);
  mixture_uniforms(n, self, from, u);
  for (int i = 0; i < n; i++)
    choice[i] = u[i] >= 0.5;
  generate_chosen(n, self, choice, from, x, work);
  log_odds(n, self, 1, x, choice);
  for (int i = 0; i < n; i++) {
    const bool second = u[i] >= 0.5;
    const double odds_against = exp(second ? choice[i] : -choice[i]);
    u[i] = (2 * u[i] - second) * (1 + odds_against) > 1 ? -1 : 1;
  }
}

/* A cube point has no further coordinates for more tries, so those come from a
 * generator seeded by the point itself: the map stays a function of the point.
 */
static void seed_from_point(rng *r, int n, int coordinates, const double *u) {
  uint64_t key = 0;
  for (ptrdiff_t j = 0; j < coordinates; j++)
    key = hash_word(key ^ double_to_bits(u[j * n]));
  rng_seed(r, key, coordinates);
}

static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  double *kept = take_rows(&work, 1, n);
  double *point = take_rows(&work, self->dimension, n);
  propose(n, self, from, kept, x, work);
  for (int i = 0; i < n; i++) {
    if (kept[i] > 0)
      continue;
    rng own;
    if (from.cube)
      seed_from_point(&own, n, self->cube_dimension, from.cube + i);
    const noise fresh = {NULL, from.cube ? &own : from.generator};
    while (kept[i] < 0)
      propose(1, self, fresh, kept + i, point, work);
    for (ptrdiff_t j = 0; j < self->dimension; j++)
      x[j * n + i] = point[j];
  }
}

const node_kind node_directional = {"directional", set_up,
                                    directional_log_density, generate, NULL};
