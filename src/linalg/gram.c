/* X'WX and X'Wy. Runs of rows are added to a fixed number of partial sums, so
 * that threads change no result. */
#include "linalg/product.h"
#include "numeric/lanes.h"
#include "numeric/tile.h"

/* A design of few columns would mostly pad the tiles of add_product(), and
 * takes its sums down the rows instead. */
enum { FEW_COLUMNS = 64, PANEL_ROWS = 512 };

/* Past this many columns, a product has enough tasks of its own. */
enum { MANY_COLUMNS = 256, MOST_SUMS = 8, TASK_WORK = 1 << 23 };

/* Each sum is the lower triangle of a matrix with X'Wy as a further column. */
typedef struct {
  const weighted_design *data;
  ptrdiff_t first, task_rows;
  double *sums;
  runner *host;
} gram_job;

/* Twelve vectors of sums, of a constant number of lanes: four columns of `a`,
 * which is aligned since it is read the most, by three of `b`. */
SIMD_INLINE void dot_tile(int lanes, int n, double (*a)[PANEL_ROWS],
                          const double *const *b, double (*out)[3]) {
  double sum[12][8];
  PRAGMA(GCC unroll 12)
  for (int t = 0; t < 12; t++) {
    FOR_TILE (i, lanes, 2)
      sum[t][i] = 0;
  }
  const int whole = n - n % lanes;
  for (int row = 0; row < whole; row += lanes) {
    PRAGMA(GCC unroll 4)
    for (ptrdiff_t r = 0; r < 4; r++) {
      add_products(lanes, b[0] + row, a[r] + row, sum[3 * r]);
      add_products(lanes, b[1] + row, a[r] + row, sum[3 * r + 1]);
      add_products(lanes, b[2] + row, a[r] + row, sum[3 * r + 2]);
    }
  }
  for (int t = 0; t < 12; t++) {
    double total = 0;
    for (int i = 0; i < lanes; i++)
      total += sum[t][i];
    for (int row = whole; row < n; row++)
      total += a[t / 3][row] * b[t % 3][row];
    out[t / 3][t % 3] = total;
  }
}

/* The response stands for every column past the design's last. */
SIMD_INLINE const double *column_of(const weighted_design *data, ptrdiff_t j) {
  return j < data->columns ? data->x + j * data->rows : data->y;
}

SIMD_INLINE void weigh(int n, const double *weights, const double *x,
                       double *out) {
  FOR_LANES (i, n) {
    out[i] = weights[i] * x[i];
  }
}

SIMD_INLINE void add_narrow(const weighted_design *data, ptrdiff_t first, int n,
                            const double *weights, double *sum) {
  const ptrdiff_t p = data->columns;
  double room[4 * PANEL_ROWS + 8], tile[4][3];
  double(*weighted)[PANEL_ROWS] = (double(*)[PANEL_ROWS])at_cache_line(room);
  for (ptrdiff_t j = 0; j < p; j += 4) {
    for (int k = 0; k < 4; k++)
      weigh(n, weights, column_of(data, j + k) + first, weighted[k]);
    for (ptrdiff_t i = j; i <= p; i += 3) {
      const double *columns[3];
      for (int k = 0; k < 3; k++)
        columns[k] = column_of(data, i + k) + first;
      if (has_wide_vectors())
        dot_tile(8, n, weighted, columns, tile);
      else
        dot_tile(4, n, weighted, columns, tile);
      for (ptrdiff_t r = i; r < i + 3 && r <= p; r++)
        for (ptrdiff_t c = j; c < j + 4 && c < p; c++)
          sum[r < p ? r + c * p : c + p * p] += tile[c - j][r - i];
    }
  }
}

SIMD_INLINE void add_wide(const gram_job *job, ptrdiff_t first, int n,
                          const double *weights, double *sum) {
  const weighted_design *data = job->data;
  const ptrdiff_t p = data->columns;
  const matrix_view x = {data->x + first, data->rows, 1};
  add_product(&(product){p, p, n, x, x, weights, 1, sum, p, true}, job->host);
  double weighted[PANEL_ROWS];
  weigh(n, weights, data->y + first, weighted);
  for (ptrdiff_t j = 0; j < p; j++)
    sum[j + p * p] += dot_product(n, column_of(data, j) + first, weighted);
}

static SIMD_LOOPS(void, add_rows,
                  (void *context, ptrdiff_t index, double *scratch),
                  (context, index, scratch)) {
  (void)scratch;
  const gram_job *job = context;
  const weighted_design *data = job->data;
  double *sum = job->sums + index * data->columns * (data->columns + 1);
  double repeated[PANEL_ROWS];
  ptrdiff_t first = job->first + index * job->task_rows;
  for (const ptrdiff_t end = first + job->task_rows;
       first < end && first < data->rows; first += PANEL_ROWS) {
    const ptrdiff_t left = data->rows - first;
    const int n = left < PANEL_ROWS ? (int)left : PANEL_ROWS;
    if (data->shared_weight)
      fill_lanes(n, *data->weights, repeated);
    const double *weights =
        data->shared_weight ? repeated : data->weights + first;
    if (data->columns <= FEW_COLUMNS)
      add_narrow(data, first, n, weights, sum);
    else
      add_wide(job, first, n, weights, sum);
  }
}

bool weighted_gram(const weighted_design *data, double *gram, double *score,
                   runner *host) {
  const ptrdiff_t p = data->columns, size = p * (p + 1);
  const ptrdiff_t task_rows =
      (TASK_WORK / PANEL_ROWS / ((p + 8) * (p + 8)) + 1) * PANEL_ROWS;
  const ptrdiff_t tasks = data->rows / task_rows + 1;
  const ptrdiff_t count = p > MANY_COLUMNS    ? 1
                          : tasks < MOST_SUMS ? tasks
                                              : MOST_SUMS;
  gram_job job = {data, 0, task_rows, runner_doubles(host, count * size),
                  count == 1 ? host : NULL};
  if (!job.sums)
    return false;
  memset(job.sums, 0, sizeof *job.sums * count * size);
  for (; job.first < data->rows; job.first += count * task_rows)
    run_tasks(host, &(task_list){add_rows, &job, count, 0});
  for (ptrdiff_t k = 1; k < count; k++)
    add_multiple(size, 1, job.sums + k * size, job.sums);
  memcpy(gram, job.sums, sizeof *gram * p * p);
  memcpy(score, job.sums + p * p, sizeof *score * p);
  return true;
}
