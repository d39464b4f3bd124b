/* One matrix is halved until its columns are few, so that nearly all the work
 * is in products (Gustavson 1997, IBM J. Res. Dev. 41:737). A pivot that is not
 * positive gives NaN, which spreads to the margin. */
#include "linalg/product.h"
#include "linalg/triangle.h"
#include "numeric/lanes.h"

enum { FEW_COLUMNS = 6, SMALL_ORDER = 16 };

static SIMD_LOOPS(void, factor_few,
                  (ptrdiff_t p, ptrdiff_t first, ptrdiff_t end, double *a),
                  (p, first, end, a)) {
  for (ptrdiff_t j = first; j < end; j++) {
    double *column = a + j * p + j;
    const int length = (int)(p - j);
    for (ptrdiff_t k = first; k < j; k++) {
      const double *earlier = a + k * p + j, factor = *earlier;
      FOR_LANES (i, length) {
        column[i] -= factor * earlier[i];
      }
    }
    const double unit = 1 / sqrt(*column);
    FOR_LANES (i, length) {
      column[i] *= unit;
    }
  }
}

/* Columns `first` to `end`, which all earlier ones have already reduced. */
static void factor_columns(ptrdiff_t p, ptrdiff_t first, ptrdiff_t end,
                           double *a, runner *host) {
  if (end - first <= FEW_COLUMNS || p <= SMALL_ORDER) {
    factor_few(p, first, end, a);
    return;
  }
  const ptrdiff_t middle =
      first + ((end - first - 1) / FEW_COLUMNS + 1) / 2 * FEW_COLUMNS;
  factor_columns(p, first, middle, a, host);
  const matrix_view done = {a + first * p + middle, 1, p};
  add_product(&(product){p - middle, end - middle, middle - first, done, done,
                         NULL, -1, a + middle * p + middle, p, true},
              host);
  factor_columns(p, middle, end, a, host);
}

SIMD_INLINE void factor_lanes(int n, ptrdiff_t p, double *a) {
  double unit[BLOCK];
  for (ptrdiff_t j = 0; j < p; j++)
    for (ptrdiff_t i = j; i < p; i++) {
      double *entry = a + (j * p + i) * n;
      for (ptrdiff_t m = 0; m < j; m++) {
        const double *left = a + (m * p + i) * n, *right = a + (m * p + j) * n;
        FOR_LANES (k, n) {
          entry[k] -= left[k] * right[k];
        }
      }
      if (i == j) {
        FOR_LANES (k, n) {
          unit[k] = 1 / sqrt(entry[k]);
        }
      }
      FOR_LANES (k, n) {
        entry[k] *= unit[k];
      }
    }
}

SIMD_INLINE void factor(int n, ptrdiff_t p, double *a, double *margin,
                        double *diagonal, runner *host) {
  for (ptrdiff_t j = 0; j < p; j++)
    memcpy(diagonal + j * n, a + (j * p + j) * n, sizeof *a * n);
  if (n == 1)
    factor_columns(p, 0, p, a, host);
  else
    factor_lanes(n, p, a);
  fill_lanes(n, 1, margin);
  for (ptrdiff_t j = 0; j < p; j++) {
    const double *pivot = a + (j * p + j) * n;
    FOR_LANES (k, n) {
      const double share = pivot[k] / diagonal[j * n + k] * pivot[k];
      margin[k] = lesser(greater(share, 0), margin[k]);
    }
    memset(a + j * p * n, 0, sizeof *a * j * n);
  }
}

SIMD_LOOPS(void, cholesky,
           (int n, ptrdiff_t p, double *a, double *margin, double *work,
            runner *host),
           (n, p, a, margin, work, host)) {
  WITH_LANES(factor, n, p, a, margin, work, host);
}

SIMD_INLINE double mean_if_close(double below, double above, double size) {
  return fabs(below - above) <= SYMMETRY_TOLERANCE * size
             ? below + 0.5 * (above - below)
             : NAN;
}

SIMD_LOOPS(void, symmetric_roots,
           (int n, ptrdiff_t p, const double *a, double *root, double *margin,
            double *work, runner *host),
           (n, p, a, root, margin, work, host)) {
  double *size = work;
  for (ptrdiff_t j = 0; j < p; j++)
    FOR_LANES (k, n) {
      size[j * n + k] = sqrt(a[(j * p + j) * n + k]);
    }
  for (ptrdiff_t j = 0; j < p && n == 1; j++) {
    const double *below = a + j * p + j, *own = size + j;
    double *out = root + j * p + j;
    FOR_LANES (i, (int)(p - j)) {
      out[i] = mean_if_close(below[i], below[i * p], own[0] * own[i]);
    }
  }
  for (ptrdiff_t j = 0; j < p && n > 1; j++)
    for (ptrdiff_t i = j; i < p; i++) {
      const ptrdiff_t below = (j * p + i) * n, above = (i * p + j) * n;
      FOR_LANES (k, n) {
        root[below + k] = mean_if_close(a[below + k], a[above + k],
                                        size[i * n + k] * size[j * n + k]);
      }
    }
  cholesky(n, p, root, margin, work, host);
}
