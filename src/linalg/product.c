/* After Goto and van de Geijn (2008, ACM TOMS 34:12): a block of the left
 * factor is packed into cache, and a tile of sums stays in registers. */
#include "linalg/product.h"

#include "numeric/tile.h"

/* A tile is two vectors high, and its twelve sums fill the registers of AVX2. A
 * packed block fills the smallest L1. */
enum { TILE_COLUMNS = 6, MOST_TILE_ROWS = 16, PACK_ROWS = 64, PACK_DEPTH = 64 };

/* A task takes a few milliseconds at most. */
enum { TASK_WORK = 1 << 20 };

SIMD_INLINE ptrdiff_t at_most(ptrdiff_t count, ptrdiff_t limit) {
  return count < limit ? count : limit;
}

/* Rows past the last are packed as 0. */
SIMD_INLINE void pack_strip(const product *job, int height, ptrdiff_t row,
                            ptrdiff_t start, int depth, double *strip) {
  const ptrdiff_t down = job->a.down, rows = job->rows - row;
  const double *a = job->a.at + row * down + start * job->a.across;
  for (int k = 0; k < depth; k++, a += job->a.across, strip += height) {
    const double factor = job->sign * (job->scale ? job->scale[start + k] : 1);
    if (rows >= height && down == 1) {
      FOR_LANES (i, height) {
        strip[i] = factor * a[i];
      }
    } else if (rows >= height) {
      FOR_LANES (i, height) {
        strip[i] = factor * a[i * down];
      }
    } else {
      for (int i = 0; i < height; i++)
        strip[i] = i < rows ? factor * a[i * down] : 0;
    }
  }
}

SIMD_INLINE void add_tile(const product *job, int height, ptrdiff_t row,
                          ptrdiff_t column, ptrdiff_t start, int depth,
                          const double *strip) {
  const int rows = (int)at_most(job->rows - row, height);
  const int columns = (int)at_most(job->columns - column, TILE_COLUMNS);
  const ptrdiff_t across = job->b.across;
  const double *b[TILE_COLUMNS];
  double sum[TILE_COLUMNS][MOST_TILE_ROWS];
  PRAGMA(GCC unroll 6)
  for (int j = 0; j < TILE_COLUMNS; j++) {
    b[j] = job->b.at + (column + (j < columns ? j : 0)) * job->b.down +
           start * across;
    FOR_TILE (i, height, 4)
      sum[j][i] = 0;
  }
  for (int k = 0; k < depth; k++, strip += height) {
    PRAGMA(GCC unroll 6)
    for (int j = 0; j < TILE_COLUMNS; j++) {
      const double entry = b[j][k * across];
      add_scaled(height, entry, strip, sum[j]);
    }
  }
  for (int j = 0; j < columns; j++) {
    double *c = job->c + row + (column + j) * job->c_stride;
    if (rows == height) {
      FOR_LANES (i, height) {
        c[i] += sum[j][i];
      }
    } else {
      for (int i = 0; i < rows; i++)
        c[i] += sum[j][i];
    }
  }
}

SIMD_INLINE void add_tiles(const product *job, int height, ptrdiff_t first) {
  const ptrdiff_t end = at_most(job->rows, first + PACK_ROWS);
  const ptrdiff_t columns =
      job->lower ? at_most(job->columns, end) : job->columns;
  double room[PACK_ROWS * PACK_DEPTH + 8];
  double *packed = at_cache_line(room);
  for (ptrdiff_t start = 0; start < job->depth; start += PACK_DEPTH) {
    const int depth = (int)at_most(job->depth - start, PACK_DEPTH);
    for (ptrdiff_t row = first; row < end; row += height)
      pack_strip(job, height, row, start, depth,
                 packed + (row - first) * depth);
    for (ptrdiff_t column = 0; column < columns; column += TILE_COLUMNS)
      for (ptrdiff_t row = first; row < end; row += height)
        if (!job->lower || column < row + height)
          add_tile(job, height, row, column, start, depth,
                   packed + (row - first) * depth);
  }
}

/* One block of rows, the last first, since in a triangle it is the longest. */
static SIMD_LOOPS(void, add_rows,
                  (void *data, ptrdiff_t index, double *scratch),
                  (data, index, scratch)) {
  (void)scratch;
  const product job = *(const product *)data;
  const ptrdiff_t first = ((job.rows - 1) / PACK_ROWS - index) * PACK_ROWS;
  if (has_wide_vectors() && job.rows - first > MOST_TILE_ROWS / 2)
    add_tiles(&job, MOST_TILE_ROWS, first);
  else
    add_tiles(&job, MOST_TILE_ROWS / 2, first);
}

void add_product(const product *job, runner *host) {
  if (job->rows == 0 || job->columns == 0)
    return;
  const ptrdiff_t step =
      (TASK_WORK / PACK_DEPTH / job->columns + 1) * PACK_DEPTH;
  const bool small = job->columns * job->depth < 1024;
  for (ptrdiff_t start = 0; start < job->depth; start += step) {
    product part = *job;
    part.depth = at_most(job->depth - start, step);
    part.a.at += start * job->a.across;
    part.b.at += start * job->b.across;
    part.scale = job->scale ? job->scale + start : NULL;
    run_tasks(
        small ? NULL : host,
        &(task_list){add_rows, &part, (job->rows - 1) / PACK_ROWS + 1, 0});
  }
}

SIMD_LOOPS(void, add_multiple,
           (ptrdiff_t length, double factor, const double *x, double *y),
           (length, factor, x, y)) {
  FOR_LANES (i, (int)length) {
    y[i] += factor * x[i];
  }
}

SIMD_LOOPS(double, dot_product,
           (ptrdiff_t length, const double *x, const double *y),
           (length, x, y)) {
  double sum = 0;
  FOR_LANES_REDUCE(i, (int)length, + : sum) {
    sum += x[i] * y[i];
  }
  return sum;
}
