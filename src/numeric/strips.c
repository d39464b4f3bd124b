#include "numeric/strips.h"

#include "numeric/lanes.h"

/* Strip k >= 0 spans edge[k] to edge[k + 1], and is as tall as exp(-z^2 / 2) at
 * edge[k]; strip ~k is its mirror image. The last stands for an exponential
 * over the whole tail, of rate 3.59 from z = 3.69: AREA is chosen so that the
 * rate is below z, which makes that an envelope. */
enum { TAIL_STRIP = 4095, CELLS_A_UNIT = 512, CELLS = 8 * CELLS_A_UNIT };
static const double AREA = 3.06237e-4, GRID_END = 4;

static double edge[TAIL_STRIP + 3];
/* The strip that holds the left end of each cell of an even grid. */
static int16_t first_strip[CELLS + 1];

__attribute__((constructor)) static void build_strips(void) {
  for (int k = 0; k < TAIL_STRIP + 2; k++)
    edge[k + 1] = edge[k] + AREA * exp(0.5 * edge[k] * edge[k]);
  for (int cell = 0, k = 0; cell <= CELLS / 2; cell++) {
    while (k < TAIL_STRIP && edge[k + 1] * CELLS_A_UNIT <= cell)
      k++;
    first_strip[CELLS / 2 - cell] = (int16_t)~k;
    first_strip[CELLS / 2 + cell] = (int16_t)k;
  }
}

SIMD_INLINE int cell_of(double z) {
  return (int)lesser(greater(CELLS_A_UNIT * (GRID_END + z), 0), CELLS);
}

/* Strips grow wide and wasteful in the tails. They give way sooner for a shared
 * interval, whose other sampler is cheaper. */
static const double SHARED_REACH = 1.75, VARYING_REACH = 3;

SIMD_INLINE bool strips_suit(double low, double high, double reach) {
  return (high - low > 0.125) & (low < reach);
}

/* A strip, and a share of its height. */
typedef struct {
  int strip;
  double level;
} strip_pick;

/* Picks among the strips from `first` to the mirror image of `last`. */
SIMD_INLINE strip_pick pick_strip(int first, int last, double uniform) {
  const double position = uniform * (-last - first);
  const int offset = (int)position;
  return (strip_pick){first + offset, position - offset};
}

SIMD_INLINE int unmirrored(int strip) {
  return strip ^ -(strip < 0);
}

/* Below the next strip's height a point is sure to be under the curve, and its
 * level is again uniform. Heights go as 1 / width, so scaling the level by the
 * next width both tests that and places the point. NaN if it is not sure. */
SIMD_INLINE double sure_point(strip_pick pick, double start, double end,
                              double next_end) {
  const double size = start + pick.level * (next_end - end);
  const double side = pick.strip + 0.5, z = copysign(size, side);
  return ((size < end) & (fabs(side) < TAIL_STRIP)) ? z : NAN;
}

/* For a pick that was not sure. NaN if it is rejected. */
static double tested_point(strip_pick pick, rng *generator) {
  const int k = unmirrored(pick.strip);
  const double width = edge[k + 1] - edge[k], u = rng_uniform(generator);
  const double excess = width * (k < TAIL_STRIP ? u : -log(u));
  const double level = k < TAIL_STRIP ? pick.level : pick.level * u;
  const double size = edge[k] + excess;
  const double drop = excess * (edge[k] + 0.5 * excess);
  /* Bounds on exp(-drop) from either side nearly always settle it. */
  if (level > 1 - drop && (level * (1 + drop) > 1 || level > exp(-drop)))
    return NAN;
  return pick.strip < 0 ? -size : size;
}

/* Carries on from a first uniform that gave no sure point inside. */
SIMD_INLINE double finish_lane(rng *generator, double low, double high,
                               double uniform) {
  const int first = first_strip[cell_of(low)],
            last = first_strip[cell_of(-high)];
  for (;; uniform = rng_uniform(generator)) {
    const strip_pick pick = pick_strip(first, last, uniform);
    const double *ends = edge + unmirrored(pick.strip);
    double z = sure_point(pick, ends[0], ends[1], ends[2]);
    if (isnan(z))
      z = tested_point(pick, generator);
    if (z > low && z < high)
      return z;
  }
}

/* The strips that hold the points side * z. Look-ups have loops of their own,
 * so that the arithmetic vectorises. */
SIMD_INLINE void find_strips(int n, double side, const double *z, int *strip) {
  FOR_LANES (i, n) {
    strip[i] = cell_of(side * z[i]);
  }
  PRAGMA(GCC unroll 4)
  for (int i = 0; i < n; i++)
    strip[i] = first_strip[strip[i]];
}

SIMD_INLINE int fill_between(int n, bool varies, rng *generator,
                             const double *low, const double *high, double *z,
                             int *lanes) {
  double uniform[BLOCK], level[BLOCK], unsure[BLOCK];
  double ends[BLOCK][2], next_end[BLOCK];
  int first[BLOCK], last[BLOCK], strip[BLOCK], index[BLOCK];
  const int runs = varies ? n : 1;
  rng_uniforms(generator, n, uniform);
  find_strips(runs, 1, low, first);
  if (any_below(runs, high, GRID_END)) {
    find_strips(runs, -1, high, last);
  } else {
    FOR_LANES (i, runs) {
      last[i] = ~TAIL_STRIP;
    }
  }
  FOR_LANES (i, n) {
    const strip_pick pick =
        pick_strip(first[varies ? i : 0], last[varies ? i : 0], uniform[i]);
    strip[i] = pick.strip;
    level[i] = pick.level;
    index[i] = unmirrored(pick.strip);
  }
  PRAGMA(GCC unroll 4)
  for (int i = 0; i < n; i++) {
    const double *found = edge + index[i];
    memcpy(ends[i], found, sizeof ends[i]);
    next_end[i] = found[2];
  }
  const double first_low = *low, first_high = *high;
  FOR_LANES (i, n) {
    z[i] = sure_point((strip_pick){strip[i], level[i]}, ends[i][0], ends[i][1],
                      next_end[i]);
    const double from = varies ? low[i] : first_low,
                 to = varies ? high[i] : first_high;
    const bool inside = (z[i] > from) & (z[i] < to);
    unsure[i] =
        (inside & (!varies | strips_suit(from, to, VARYING_REACH))) ? 0 : 1;
  }
  const int count = flagged_lanes(n, unsure, lanes);
  int unsuited = 0, open = 0;
  for (int k = 0; k < count; k++) { /* A branch here would be a coin toss. */
    const int i = lanes[k];
    const bool suits = !varies || strips_suit(low[i], high[i], VARYING_REACH);
    index[open] = lanes[unsuited] = i;
    open += suits;
    unsuited += !suits;
  }
  for (int k = 0; k < open; k++) {
    const int i = index[k], at = varies ? i : 0;
    z[i] = finish_lane(generator, low[at], high[at], uniform[i]);
  }
  return unsuited;
}

SIMD_LOOPS(int, normals_between,
           (int n, rng *generator, const double *low, const double *high,
            bool shared, double *z, int *unsuited),
           (n, generator, low, high, shared, z, unsuited)) {
  if (shared ? !strips_suit(*low, *high, SHARED_REACH)
             : !any_below(n, low, VARYING_REACH)) {
    FOR_LANES (i, n) {
      unsuited[i] = i;
    }
    return n;
  }
  if (n == 1) {
    *z = finish_lane(generator, *low, *high, rng_uniform(generator));
    return 0;
  }
  return shared ? fill_between(n, false, generator, low, high, z, unsuited)
                : fill_between(n, true, generator, low, high, z, unsuited);
}
