/* X'WX and X'Wy. Runs of rows are added to a fixed number of partial sums, so
 * that threads change no result. */
#include "linalg/product.h"
#include "numeric/lanes.h"

/* A design of few columns would mostly pad the tiles of add_product(), and
 * takes its sums down the rows instead. */
enum { FEW_COLUMNS = 24, PANEL_ROWS = 1024 };

/* Past this many columns, a product has enough tasks of its own. */
enum { MANY_COLUMNS = 256, MOST_SUMS = 8, TASK_WORK = 1 << 23 };

/* Each sum is the lower triangle of a matrix with X'Wy as a further column. */
typedef struct {
  const weighted_design *data;
  ptrdiff_t first, task_rows;
  double *sums;
  runner *host;
} gram_job;

/* The twelve sums fill the registers of every instruction set. */
SIMD_INLINE void dot_tile(int n, const double *const *a,
                          double (*b)[PANEL_ROWS], double (*out)[3]) {
  const double *a0 = a[0], *a1 = a[1], *a2 = a[2], *a3 = a[3];
  double s0 = 0, s1 = 0, s2 = 0, t0 = 0, t1 = 0, t2 = 0;
  double u0 = 0, u1 = 0, u2 = 0, v0 = 0, v1 = 0, v2 = 0;
  FOR_LANES_REDUCE(i, n, + : s0, s1, s2, t0, t1, t2, u0, u1, u2, v0, v1, v2) {
    const double b0 = b[0][i], b1 = b[1][i], b2 = b[2][i];
    s0 += a0[i] * b0, s1 += a0[i] * b1, s2 += a0[i] * b2;
    t0 += a1[i] * b0, t1 += a1[i] * b1, t2 += a1[i] * b2;
    u0 += a2[i] * b0, u1 += a2[i] * b1, u2 += a2[i] * b2;
    v0 += a3[i] * b0, v1 += a3[i] * b1, v2 += a3[i] * b2;
  }
  const double sums[4][3] = {
      {s0, s1, s2}, {t0, t1, t2}, {u0, u1, u2}, {v0, v1, v2}};
  memcpy(out, sums, sizeof sums);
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
  double weighted[3][PANEL_ROWS], tile[4][3];
  for (ptrdiff_t j = 0; j < p; j += 3) {
    for (int k = 0; k < 3; k++)
      weigh(n, weights, column_of(data, j + k) + first, weighted[k]);
    for (ptrdiff_t i = j; i <= p; i += 4) {
      const double *columns[4];
      for (int k = 0; k < 4; k++)
        columns[k] = column_of(data, i + k) + first;
      dot_tile(n, columns, weighted, tile);
      for (ptrdiff_t r = i; r < i + 4 && r <= p; r++)
        for (ptrdiff_t c = j; c < j + 3 && c < p; c++)
          sum[r < p ? r + c * p : c + p * p] += tile[r - i][c - j];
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
