#include "numeric/matrix.h"

#include "numeric/tile.h"

/* Sums that fill the vector registers of AVX2, leaving room for operands. */
enum { TILE_ROWS = 5, TILE_LANES = 8 };

typedef struct {
  ptrdiff_t first, end;
} span;

/* The columns in which `count` rows, from `row`, can be nonzero. */
SIMD_INLINE span nonzero(int shape, ptrdiff_t order, ptrdiff_t row, int count) {
  return (span){shape == UPPER_TRIANGLE ? row : 0,
                shape == LOWER_TRIANGLE ? row + count : order};
}

/* `rows` and `lanes` are constants, so that the sums stay in registers. */
SIMD_INLINE void tile(square_matrix m, ptrdiff_t row, int rows, int lanes,
                      int n, const double *x, double *y) {
  const ptrdiff_t down = m.transposed ? m.order : 1;
  const ptrdiff_t across = m.transposed ? 1 : m.order;
  const span columns =
      nonzero(m.transposed ? -m.shape : m.shape, m.order, row, rows);
  double sum[TILE_ROWS][TILE_LANES];
  PRAGMA(GCC unroll 5)
  for (int r = 0; r < rows; r++) {
    FOR_TILE (i, lanes, 4)
      sum[r][i] = 0;
  }
  for (ptrdiff_t c = columns.first; c < columns.end; c++) {
    PRAGMA(GCC unroll 5)
    for (int r = 0; r < rows; r++) {
      const double entry = m.entries[(row + r) * down + c * across];
      add_scaled(lanes, entry, x + c * n, sum[r]);
    }
  }
  PRAGMA(GCC unroll 5)
  for (int r = 0; r < rows; r++) {
    FOR_TILE (i, lanes, 4)
      y[(row + r) * n + i] = sum[r][i];
  }
}

SIMD_INLINE void strip(square_matrix m, ptrdiff_t row, int rows, int n,
                       const double *x, double *y) {
  int i = 0;
  for (; i + TILE_LANES <= n; i += TILE_LANES)
    tile(m, row, rows, TILE_LANES, n, x + i, y + i);
  for (; i < n; i++)
    tile(m, row, rows, 1, n, x + i, y + i);
}

/* One point has no lanes, so the vectors run down the stored columns. */
SIMD_INLINE void times_point(square_matrix m, const double *x, double *y) {
  memset(y, 0, sizeof *y * m.order);
  for (ptrdiff_t c = 0; c < m.order; c++) {
    const span rows = nonzero(-m.shape, m.order, c, 1);
    const int count = (int)(rows.end - rows.first);
    const double *column = m.entries + c * m.order + rows.first;
    if (m.transposed) {
      double sum = 0;
      FOR_LANES_REDUCE(r, count, + : sum) {
        sum += column[r] * x[rows.first + r];
      }
      y[c] = sum;
    } else {
      const double weight = x[c];
      FOR_LANES (r, count) {
        y[rows.first + r] += weight * column[r];
      }
    }
  }
}

SIMD_LOOPS(void, matrix_times_block,
           (square_matrix m, int n, const double *x, double *y), (m, n, x, y)) {
  if (n == 1 && m.order > 2 * (ptrdiff_t)TILE_ROWS) {
    times_point(m, x, y);
    return;
  }
  ptrdiff_t row = 0;
  for (; row + TILE_ROWS <= m.order; row += TILE_ROWS)
    strip(m, row, TILE_ROWS, n, x, y);
  for (; row < m.order; row++)
    strip(m, row, 1, n, x, y);
}
