#include <R_ext/Arith.h>

#include "multivariate/law.h"
#include "numeric/lanes.h"

/* Past this order, vectors run better down one matrix than across several. */
enum { LARGE_ORDER = 40 };

typedef struct {
  const multi_call *call;
  multi_parameters par; /* Complete but for the parameters that vary. */
  int lanes;
  multi_outcome outcome;
} multi_job;

SIMD_LOOPS(void, spread_sets,
           (int n, ptrdiff_t width, const double *value, bool shared,
            double *out),
           (n, width, value, shared, out)) {
  if (!shared || n == 1)
    memcpy(out, value, sizeof *out * width * n);
  else
    for (ptrdiff_t j = 0; j < width; j++)
      fill_lanes(n, value[j], out + j * n);
}

void fill_normals(rng *generator, ptrdiff_t count, double *out) {
  for (; count > 0; count -= BLOCK, out += BLOCK)
    rng_normals(generator, count < BLOCK ? (int)count : BLOCK, out);
}

double first_missing(int n, ptrdiff_t width, const double *x, int i) {
  for (ptrdiff_t j = 0; j < width; j++)
    if (isnan(x[j * n + i]))
      return x[j * n + i];
  return 0;
}

/* Sets first, ..., first + n - 1, recycled, in the layout of the loops: in
 * place if they lie so, else copied to `room`. */
static const double *read_sets(multi_sets sets, multi_shape shape, int size,
                               ptrdiff_t first, int n, double *room) {
  const ptrdiff_t width = multi_width(shape, size);
  ptrdiff_t set = first % sets.count;
  if (shape == AS_MATRIX ? n == 1 : set == 0 && sets.count == n)
    return sets.values + set * width;
  for (ptrdiff_t done = 0, run; done < n; done += run, set = 0) {
    run = sets.count - set < n - done ? sets.count - set : n - done;
    for (ptrdiff_t j = 0; j < width; j++) {
      double *to = room + j * n + done;
      if (shape == AS_MATRIX)
        for (ptrdiff_t i = 0; i < run; i++)
          to[i] = sets.values[(set + i) * width + j];
      else
        memcpy(to, sets.values + j * sets.count + set, sizeof *to * run);
    }
  }
  return room;
}

static SIMD_LOOPS(void, write_points,
                  (const multi_call *call, ptrdiff_t first, int n,
                   const double *points),
                  (call, first, n, points)) {
  const multi_shape shape = call->law->point_shape;
  const ptrdiff_t width = multi_width(shape, call->size);
  double *out = call->out;
  if (shape == AS_CLASS) {
    int *classes = (int *)call->out + first;
    const double missing = NA_INTEGER;
    FOR_LANES (i, n) {
      classes[i] = (int)greater(points[i], missing);
    }
  } else if (shape == AS_MATRIX) {
    for (ptrdiff_t i = 0; i < n; i++)
      for (ptrdiff_t j = 0; j < width; j++)
        out[(first + i) * width + j] = points[j * n + i];
  } else {
    for (ptrdiff_t j = 0; j < width; j++)
      memcpy(out + j * call->count + first, points + j * n, sizeof *out * n);
  }
}

static SIMD_LOOPS(void, exp_keeping_na, (int n, double *x), (n, x)) {
  FOR_LANES (i, n) {
    const double value = exp(x[i]);
    x[i] = isnan(x[i]) ? x[i] : value;
  }
}

static void note_bad_matrix(multi_outcome *outcome, ptrdiff_t index) {
  ptrdiff_t known = __atomic_load_n(&outcome->bad_matrix, __ATOMIC_RELAXED);
  while ((known < 0 || index < known) &&
         !__atomic_compare_exchange_n(&outcome->bad_matrix, &known, index, true,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

/* `root` has room for a vector after each matrix. False if one has no root. */
static bool take_roots(multi_job *job, int k, ptrdiff_t first, int n,
                       double *root, multi_parameters *par) {
  const ptrdiff_t p = par->size;
  double margin[BLOCK];
  symmetric_roots(n, p, par->value[k], root, margin, root + p * p * n,
                  par->host);
  par->value[k] = root;
  for (int i = 0; i < n; i++)
    if (!is_positive_definite(p, margin[i])) {
      note_bad_matrix(&job->outcome, first + i);
      return false;
    }
  return true;
}

static ptrdiff_t room_for(multi_shape shape, ptrdiff_t size) {
  return multi_width(shape, size) + (shape == AS_MATRIX ? size : 0);
}

static void run_block(void *data, ptrdiff_t index, double *room) {
  multi_job *job = data;
  const multi_call *call = job->call;
  const multi_law *law = call->law;
  const ptrdiff_t first = index * job->lanes, left = call->count - first;
  const int n = left < job->lanes ? (int)left : job->lanes;
  multi_parameters par = job->par;
  for (int k = 0; k < law->n_parameters; k++) {
    if (par.shared[k])
      continue;
    par.value[k] = read_sets(call->parameters[k], law->shapes[k], par.size,
                             first, n, room);
    if (law->shapes[k] == AS_MATRIX &&
        !take_roots(job, k, first, n, room, &par))
      return;
    room += room_for(law->shapes[k], par.size) * n;
  }

  double *work = room + multi_width(law->point_shape, par.size) * n;
  bool clean;
  if (call->x.values) {
    double *out = (double *)call->out + first;
    const double *x =
        read_sets(call->x, law->point_shape, par.size, first, n, room);
    clean = law->log_density(n, &par, x, out, work);
    if (!call->log)
      exp_keeping_na(n, out);
  } else {
    rng own;
    if (!call->generator)
      rng_seed(&own, call->key, (uint64_t)index);
    const bool in_place = law->point_shape == AS_VECTOR && n == call->count;
    clean = law->draw(n, &par, call->generator ? call->generator : &own,
                      in_place ? call->out : room, work);
    if (!in_place)
      write_points(call, first, n, room);
  }
  if (!clean)
    __atomic_store_n(&job->outcome.made_nan, true, __ATOMIC_RELAXED);
}

/* Blocks of wide points take few, so that they stay in cache. The number is
 * part of what a seed gives. */
static int lanes_for(const multi_job *job) {
  const multi_law *law = job->call->law;
  bool matrices = law->point_shape == AS_MATRIX;
  for (int k = 0; k < law->n_parameters; k++)
    matrices |= law->shapes[k] == AS_MATRIX && !job->par.shared[k];
  if (matrices && job->par.size > LARGE_ORDER)
    return 1;
  const ptrdiff_t width =
      multi_width(matrices ? AS_MATRIX : AS_VECTOR, job->par.size);
  int lanes = BLOCK;
  while (lanes > 1 && lanes * width > (lanes > 8 ? 1 << 14 : 1 << 21))
    lanes /= 2;
  return job->call->count < lanes ? (int)job->call->count : lanes;
}

multi_outcome multi_run(const multi_call *call, runner *host) {
  const multi_law *law = call->law;
  const int size = call->size;
  const multi_outcome no_memory = {.out_of_memory = true, .bad_matrix = -1};
  multi_job job = {
      .call = call,
      .par = {.size = size, .log_points = call->log_points, .host = host},
      .outcome = {.bad_matrix = -1}};
  ptrdiff_t room =
      multi_width(law->point_shape, size) +
      law->work *
          room_for(law->point_shape == AS_MATRIX ? AS_MATRIX : AS_VECTOR, size);
  bool all_shared = true;
  for (int k = 0; k < law->n_parameters; k++) {
    job.par.value[k] = call->parameters[k].values;
    all_shared &= job.par.shared[k] = call->parameters[k].count == 1;
    if (!job.par.shared[k]) {
      room += room_for(law->shapes[k], size);
    } else if (law->shapes[k] == AS_MATRIX) {
      double *root = runner_doubles(host, room_for(AS_MATRIX, size));
      if (!root)
        return no_memory;
      if (!take_roots(&job, k, 0, 1, root, &job.par))
        return job.outcome;
    }
  }
  if (call->count == 0)
    return job.outcome;
  if (all_shared && law->prepare) {
    double *state = runner_doubles(host, size);
    if (!state)
      return no_memory;
    law->prepare(&job.par, !call->x.values, state);
    job.par.state = state;
  }
  job.lanes = lanes_for(&job);
  const task_list blocks = {run_block, &job, (call->count - 1) / job.lanes + 1,
                            room * job.lanes};
  if (blocks.count > 1)
    job.par.host = NULL;
  return run_tasks(host, &blocks) ? job.outcome : no_memory;
}
