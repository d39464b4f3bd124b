#include "linalg/triangle.h"

#include "linalg/product.h"
#include "numeric/lanes.h"

enum { FEW_COLUMNS = 6, SMALL_ORDER = 12 };

/* y += sign * L[i, j] * x, in each lane. */
SIMD_INLINE void add_entry_times(int n, triangle lower, ptrdiff_t i,
                                 ptrdiff_t j, double sign, const double *x,
                                 double *y) {
  const ptrdiff_t at = j * lower.stride + i;
  if (lower.shared) {
    const double entry = sign * lower.at[at];
    FOR_LANES (k, n) {
      y[k] += entry * x[k];
    }
  } else {
    const double *entry = lower.at + at * n;
    FOR_LANES (k, n) {
      y[k] += sign * entry[k] * x[k];
    }
  }
}

/* Entries `first` to `end`, which all others have already reduced. */
static SIMD_LOOPS(void, solve_lanes,
                  (int n, triangle lower, bool transposed, ptrdiff_t first,
                   ptrdiff_t end, double *x),
                  (n, lower, transposed, first, end, x)) {
  for (ptrdiff_t step = 0; step < end - first; step++) {
    const ptrdiff_t j = transposed ? end - 1 - step : first + step;
    const ptrdiff_t at = j * lower.stride + j;
    double *entry = x + j * n;
    for (ptrdiff_t m = j + 1; transposed && m < end; m++)
      add_entry_times(n, lower, m, j, -1, x + m * n, entry);
    for (ptrdiff_t m = first; !transposed && m < j; m++)
      add_entry_times(n, lower, j, m, -1, x + m * n, entry);
    if (lower.shared) {
      const double unit = 1 / lower.at[at];
      FOR_LANES (k, n) {
        entry[k] *= unit;
      }
    } else {
      FOR_LANES (k, n) {
        entry[k] /= lower.at[at * n + k];
      }
    }
  }
}

static void solve_halves(int n, triangle lower, bool transposed,
                         ptrdiff_t first, ptrdiff_t end, double *x,
                         runner *host) {
  if (end - first <= SMALL_ORDER) {
    solve_lanes(n, lower, transposed, first, end, x);
    return;
  }
  const ptrdiff_t middle =
      first + ((end - first - 1) / FEW_COLUMNS + 1) / 2 * FEW_COLUMNS;
  const ptrdiff_t starts[] = {first, middle}, ends[] = {middle, end};
  const int early = transposed, late = !transposed;
  const double *corner = lower.at + first * lower.stride + middle;
  solve_halves(n, lower, transposed, starts[early], ends[early], x, host);
  add_product(&(product){.rows = n,
                         .columns = ends[late] - starts[late],
                         .depth = ends[early] - starts[early],
                         .a = {x + starts[early] * n, 1, n},
                         .b = {corner, transposed ? lower.stride : 1,
                               transposed ? 1 : lower.stride},
                         .sign = -1,
                         .c = x + starts[late] * n,
                         .c_stride = n},
              host);
  solve_halves(n, lower, transposed, starts[late], ends[late], x, host);
}

void solve_triangle(int n, triangle lower, bool transposed, double *x,
                    runner *host) {
  const ptrdiff_t p = lower.order;
  if (n > 1 && lower.shared) {
    solve_halves(n, lower, transposed, 0, p, x, host);
  } else if (n > 1) {
    solve_lanes(n, lower, transposed, 0, p, x);
  } else if (transposed) {
    for (ptrdiff_t j = p - 1; j >= 0; j--) {
      const double *pivot = lower.at + j * lower.stride + j;
      x[j] = (x[j] - dot_product(p - j - 1, pivot + 1, x + j + 1)) / *pivot;
    }
  } else {
    for (ptrdiff_t j = 0; j < p; j++) {
      const double *pivot = lower.at + j * lower.stride + j;
      x[j] /= *pivot;
      add_multiple(p - j - 1, -x[j], pivot + 1, x + j + 1);
    }
  }
}

SIMD_LOOPS(void, times_triangle,
           (int n, triangle lower, bool transposed, const double *x, double *y),
           (n, lower, transposed, x, y)) {
  const ptrdiff_t p = lower.order;
  memset(y, 0, sizeof *y * p * n);
  if (n > 1 && lower.shared && p > SMALL_ORDER) {
    const matrix_view b = {lower.at, transposed ? lower.stride : 1,
                           transposed ? 1 : lower.stride};
    add_product(&(product){n, p, p, {x, 1, n}, b, NULL, 1, y, n, false}, NULL);
    return;
  }
  for (ptrdiff_t j = 0; j < p; j++) {
    if (n == 1 && transposed)
      y[j] = dot_product(p - j, lower.at + j * lower.stride + j, x + j);
    else if (n == 1)
      add_multiple(p - j, x[j], lower.at + j * lower.stride + j, y + j);
    for (ptrdiff_t i = j; n > 1 && i < p; i++)
      add_entry_times(n, lower, i, j, 1, x + (transposed ? i : j) * n,
                      y + (transposed ? j : i) * n);
  }
}

SIMD_LOOPS(void, divide_triangles,
           (int n, ptrdiff_t p, const double *g, double *t, runner *host),
           (n, p, g, t, host)) {
  const triangle divisor = {g, p, p, n == 1};
  if (n == 1) {
    solve_triangle((int)p, divisor, true, t, host);
    return;
  }
  for (ptrdiff_t j = p - 1; j >= 0; j--)
    for (ptrdiff_t i = j; i < p; i++) {
      double *entry = t + (j * p + i) * n;
      for (ptrdiff_t m = j + 1; m <= i; m++)
        add_entry_times(n, divisor, m, j, -1, t + (m * p + i) * n, entry);
      FOR_LANES (k, n) {
        entry[k] /= g[(j * p + j) * n + k];
      }
    }
}

SIMD_LOOPS(void, square_triangles,
           (int n, ptrdiff_t p, const double *t, double *out, runner *host),
           (n, p, t, out, host)) {
  const bool large = n == 1 && p > SMALL_ORDER;
  memset(out, 0, sizeof *out * p * p * n);
  if (large)
    add_product(
        &(product){p, p, p, {t, 1, p}, {t, 1, p}, NULL, 1, out, p, true}, host);
  for (ptrdiff_t j = 0; j < p; j++)
    for (ptrdiff_t i = j; i < p; i++) {
      double *below = out + (j * p + i) * n, *above = out + (i * p + j) * n;
      for (ptrdiff_t m = 0; !large && m <= j; m++)
        add_entry_times(n, (triangle){t, p, p, false}, j, m, 1,
                        t + (m * p + i) * n, below);
      FOR_LANES (k, n) {
        above[k] = below[k];
      }
    }
}

SIMD_LOOPS(void, add_log_determinants,
           (int n, triangle lower, double factor, double *out),
           (n, lower, factor, out)) {
  if (lower.shared || n == 1) {
    double sum = 0;
    FOR_LANES_REDUCE(j, (int)lower.order, + : sum) {
      sum += log(lower.at[j * (lower.stride + 1)]);
    }
    FOR_LANES (k, n) {
      out[k] += factor * sum;
    }
    return;
  }
  for (ptrdiff_t j = 0; j < lower.order; j++) {
    const double *pivot = lower.at + j * (lower.stride + 1) * n;
    FOR_LANES (k, n) {
      out[k] += factor * log(pivot[k]);
    }
  }
}
