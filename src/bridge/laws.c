/* The one driver behind every univariate d, p, q and r function. It follows
 * base R in recycling, attributes and warnings. Entries take the law's name
 * first and four parameters last, of which those unused are NULL. */
#include "bridge/recycle.h"
#include "priors/law.h"

/* A chunk of draws has its own stream, so its size is part of what a seed
 * gives. Tails and quantiles can be slow, and take single blocks. */
enum { QUICK_CHUNK = 8 * BLOCK, STACK_STATE = 4096 };

typedef struct {
  law_operation operation;
  tail_scale scale;
  uint64_t key;
  law_call call; /* Complete but for the parameters that vary. */
  recycled x, parameters[LAW_MAX_PARAMETERS];
  double *out;
  bool made_nan;
} law_job;

/* Zeroing the whole job would take as long as computing a value. */
SIMD_INLINE void start_job(law_job *job, const law *which,
                           law_operation operation) {
  job->operation = operation;
  job->call = (law_call){.law = which};
  job->made_nan = false;
}

static const law *as_law(SEXP name) {
  const law *which = law_named(CHAR(Rf_asChar(name)));
  if (!which)
    raise_error("argument", "There is no law of that name.");
  return which;
}

SIMD_INLINE bool run_call(const law_job *job, const law_call *call,
                          R_xlen_t first, int n, rng *generator) {
  double room[BLOCK], *out = job->out + first;
  if (job->operation == LAW_DRAW)
    return law_draw(call, n, generator, out);

  const double *x = recycled_block(&job->x, first, n, room);
  switch (job->operation) {
  case LAW_DENSITY:
    return job->scale.log ? law_log_density(call, n, x, out, NULL)
                          : law_density(call, n, x, out);
  case LAW_CDF:
    return law_cdf(call, n, x, job->scale, out);
  case LAW_QUANTILE:
    return law_quantile(call, n, x, job->scale, out);
  default:
    return law_laplace(call, n, x, out);
  }
}

static bool run_block(const law_job *job, R_xlen_t first, int n,
                      rng *generator) {
  double room[LAW_MAX_PARAMETERS][BLOCK];
  law_call call = job->call;
  for (int k = 0; k < call.law->n_parameters; k++)
    if (call.varies[k])
      call.value[k] = recycled_block(job->parameters + k, first, n, room[k]);
  return run_call(job, &call, first, n, generator);
}

static void run_chunk(void *data, chunk part) {
  law_job *job = data;
  rng generator;
  if (job->operation == LAW_DRAW)
    rng_seed(&generator, job->key, (uint64_t)part.index);
  for (int done = 0; done < part.count; done += BLOCK) {
    const int n = part.count - done < BLOCK ? part.count - done : BLOCK;
    if (!run_block(job, part.first + done, n, &generator))
      __atomic_store_n(&job->made_nan, true, __ATOMIC_RELAXED);
  }
}

static void run_many(law_job *job, R_xlen_t count) {
  const law *which = job->call.law;
  double small_state[STACK_STATE];
  bool shared = true;
  for (int k = 0; k < which->n_parameters; k++) {
    job->call.varies[k] = job->parameters[k].length > 1;
    shared &= !job->call.varies[k];
  }
  if (shared)
    law_prepare(&job->call, job->operation, (double)count,
                which->state_size <= sizeof small_state
                    ? (void *)small_state
                    : R_alloc(which->state_size, 1));
  const bool quick =
      job->operation == LAW_DRAW || job->operation == LAW_DENSITY;
  run_chunks(&(chunked_job){.run = run_chunk,
                            .data = job,
                            .items = count,
                            .chunk_size = quick ? QUICK_CHUNK : BLOCK,
                            .main_thread_only =
                                which->main_thread_only[job->operation]});
}

/* Fills job->out with `count` values. No argument is empty. A single value
 * needs no set-up and no chunks. */
SIMD_INLINE void run_job(law_job *job, R_xlen_t count) {
  double theta[LAW_MAX_PARAMETERS];
  for (int k = 0; k < job->call.law->n_parameters; k++)
    job->call.value[k] = recycled_block(job->parameters + k, 0, 1, theta + k);
  if (count > 1) {
    run_many(job, count);
    return;
  }
  rng generator;
  if (job->operation == LAW_DRAW)
    rng_seed(&generator, job->key, 0);
  job->made_nan = !run_call(job, &job->call, 0, 1, &generator);
}

/* The shapes of an inverse Gaussian that was given by its dispersion. */
static recycled shapes_from(SEXP dispersion) {
  const recycled given = as_recycled(dispersion, "dispersion");
  double *shapes = (double *)R_alloc(given.length, sizeof *shapes);
  for (R_xlen_t i = 0; i < given.length; i++) {
    const double value = *recycled_block(&given, i, 1, shapes + i);
    shapes[i] = value >= 0 ? 1 / fabs(value) : value;
  }
  return (recycled){.doubles = shapes, .length = given.length};
}

/* Returns false if a parameter is empty. The inverse Gaussian has a dispersion
 * in its third slot, which takes the place of a NULL shape. */
SIMD_INLINE bool read_parameters(law_job *job, SEXP *parameters) {
  const law *which = job->call.law;
  bool filled = true;
  for (int k = 0; k < which->n_parameters; k++) {
    if (which == &law_invgauss && k == 1 && parameters[k] == R_NilValue) {
      parameters[k] = parameters[k + 1];
      job->parameters[k] = shapes_from(parameters[k]);
    } else {
      job->parameters[k] =
          as_recycled(parameters[k], which->parameter_names[k]);
    }
    filled &= job->parameters[k].length > 0;
  }
  return filled;
}

static SEXP map_points(const law *which, law_operation operation,
                       tail_scale scale, SEXP x, SEXP *parameters) {
  static const char *const point_names[LAW_OPERATIONS] = {[LAW_DENSITY] = "x",
                                                          [LAW_CDF] = "q",
                                                          [LAW_QUANTILE] = "p",
                                                          [LAW_LAPLACE] = "t"};
  law_job job;
  start_job(&job, which, operation);
  job.scale = scale;
  job.x = as_recycled(x, point_names[operation]);
  const bool filled = read_parameters(&job, parameters) && job.x.length > 0;
  SEXP longest = x;
  R_xlen_t count = filled ? job.x.length : 0;
  for (int k = 0; filled && k < which->n_parameters; k++)
    if (job.parameters[k].length > count) {
      count = job.parameters[k].length;
      longest = parameters[k];
    }

  SEXP result = PROTECT(new_doubles(count));
  job.out = REAL(result);
  if (filled) {
    run_job(&job, count);
    if (TYPEOF(longest) != S4SXP)
      SHALLOW_DUPLICATE_ATTRIB(result, longest);
  }
  if (job.made_nan)
    Rf_warning("NaNs produced");
  UNPROTECT(1);
  return result;
}

static tail_scale as_tail_scale(SEXP lower_tail, SEXP log_p) {
  const bool lower = as_switch(lower_tail, "lower.tail");
  return (tail_scale){.lower = lower, .log = as_switch(log_p, "log.p")};
}

static SEXP density_entry(SEXP name, SEXP x, SEXP log_scale, SEXP p1, SEXP p2,
                          SEXP p3, SEXP p4) {
  return map_points(as_law(name), LAW_DENSITY,
                    (tail_scale){.log = as_switch(log_scale, "log")}, x,
                    (SEXP[]){p1, p2, p3, p4});
}

static SEXP cdf_entry(SEXP name, SEXP q, SEXP lower_tail, SEXP log_p, SEXP p1,
                      SEXP p2, SEXP p3, SEXP p4) {
  return map_points(as_law(name), LAW_CDF, as_tail_scale(lower_tail, log_p), q,
                    (SEXP[]){p1, p2, p3, p4});
}

static SEXP quantile_entry(SEXP name, SEXP p, SEXP lower_tail, SEXP log_p,
                           SEXP p1, SEXP p2, SEXP p3, SEXP p4) {
  return map_points(as_law(name), LAW_QUANTILE,
                    as_tail_scale(lower_tail, log_p), p,
                    (SEXP[]){p1, p2, p3, p4});
}

static SEXP laplace_entry(SEXP name, SEXP t, SEXP p1, SEXP p2, SEXP p3,
                          SEXP p4) {
  const law *which = as_law(name);
  if (!which->laplace)
    raise_error("argument", "That law has no Laplace transform here.");
  return map_points(which, LAW_LAPLACE, (tail_scale){0}, t,
                    (SEXP[]){p1, p2, p3, p4});
}

SIMD_INLINE SEXP draws_of(law_job *job, R_xlen_t count, bool filled) {
  SEXP result = PROTECT(new_doubles(count));
  job->out = REAL(result);
  if (!filled) {
    for (R_xlen_t i = 0; i < count; i++)
      job->out[i] = NA_REAL;
    job->made_nan = count > 0;
  } else if (count > 0) {
    job->key = seed_from_r();
    run_job(job, count);
  }
  if (job->made_nan)
    Rf_warning("NAs produced");
  UNPROTECT(1);
  return result;
}

static SEXP draw_entry(SEXP name, SEXP n, SEXP p1, SEXP p2, SEXP p3, SEXP p4) {
  law_job job;
  start_job(&job, as_law(name), LAW_DRAW);
  R_xlen_t count = as_draw_count(n, job.call.law == &law_pg ? "num" : "n");
  const bool filled = read_parameters(&job, (SEXP[]){p1, p2, p3, p4});
  /* The truncnorm package drops no parameter, and programs rely on that. */
  if (job.call.law == &law_truncnorm && count > 0)
    count = longest_length(job.parameters, LAW_MAX_PARAMETERS, count);

  return draws_of(&job, count, filled);
}

/* Refuses, as the pgdraw package does, shapes that are negative or that would
 * have to be recycled. */
static SEXP pgdraw_entry(SEXP b, SEXP c) {
  law_job job;
  start_job(&job, &law_pg, LAW_DRAW);
  const recycled *shapes = job.parameters;
  job.parameters[0] = as_recycled(b, "b");
  job.parameters[1] = as_recycled(c, "c");
  const R_xlen_t count = job.parameters[1].length;
  if (shapes->length != 1 && shapes->length != count)
    raise_error("argument",
                "`b` must have length 1 or that of `c`, %.0f, not %.0f.",
                (double)count, (double)shapes->length);
  for (R_xlen_t i = 0; i < shapes->length; i++) {
    double room;
    const double shape = *recycled_block(shapes, i, 1, &room);
    if (shape < 0)
      raise_error("argument",
                  "`b` must be numbers of at least 0, not %g at position %.0f.",
                  shape, (double)i + 1);
  }
  return draws_of(&job, count, true);
}

/* The ends of the support, then four moments. */
static SEXP summary_entry(SEXP name, SEXP theta) {
  const law *which = as_law(name);
  if (TYPEOF(theta) != REALSXP || XLENGTH(theta) != which->n_parameters)
    raise_error("argument", "The law `%s` needs %d doubles as parameters.",
                which->name, which->n_parameters);
  SEXP result = PROTECT(new_doubles(6));
  double *out = REAL(result);
  law_support(which, REAL_RO(theta), out, out + 1);
  law_moments(which, REAL_RO(theta), out + 2);
  UNPROTECT(1);
  return result;
}

/* The plain names belong to the functions of priors/law.h. */
#define LAW_ROUTINE(what, arity)                                               \
  { "law_" #what, (DL_FUNC)(void (*)(void))(what##_entry), arity }

const R_CallMethodDef law_routines[] = {
    LAW_ROUTINE(density, 7), LAW_ROUTINE(cdf, 8),  LAW_ROUTINE(quantile, 8),
    LAW_ROUTINE(laplace, 6), LAW_ROUTINE(draw, 6), LAW_ROUTINE(summary, 2),
    LAW_ROUTINE(pgdraw, 2),  END_OF_ROUTINES};
