/* etruncnorm() and vtruncnorm(). */
#include "priors/truncnorm/truncnorm.h"

#include "bridge/recycle.h"

enum { PARAMETERS = 4 };

typedef struct {
  recycled parameters[PARAMETERS];
  bool variance, made_nan;
  double *out;
} moment_job;

static double careful_moment(moment_job *job, const law_parameters *par,
                             int i) {
  double theta[PARAMETERS], moments[4];
  for (int k = 0; k < PARAMETERS; k++) {
    theta[k] = par->value[k][i];
    if (isnan(theta[k]))
      return theta[k];
  }
  if (!law_moments(&law_truncnorm, theta, moments))
    __atomic_store_n(&job->made_nan, true, __ATOMIC_RELAXED);
  return moments[job->variance];
}

static void run_chunk(void *data, chunk part) {
  moment_job *job = data;
  double room[PARAMETERS][BLOCK], *out = job->out + part.first;
  law_parameters par = {.shared = false};
  for (int k = 0; k < PARAMETERS; k++)
    par.value[k] =
        recycled_block(job->parameters + k, part.first, part.count, room[k]);
  truncnorm_plain_moments(part.count, &par, job->variance, out);
  for (int i = 0; i < part.count; i++)
    if (isnan(out[i]))
      out[i] = careful_moment(job, &par, i);
}

static SEXP truncnorm_moment(SEXP variance, SEXP a, SEXP b, SEXP mean,
                             SEXP sd) {
  const SEXP given[PARAMETERS] = {a, b, mean, sd};
  moment_job job = {.variance = as_switch(variance, "variance")};
  bool filled = true;
  for (int k = 0; k < PARAMETERS; k++) {
    job.parameters[k] = as_recycled(given[k], law_truncnorm.parameter_names[k]);
    filled &= job.parameters[k].length > 0;
  }
  SEXP result = PROTECT(
      new_doubles(filled ? longest_length(job.parameters, PARAMETERS, 0) : 0));
  job.out = REAL(result);
  run_chunks(&(chunked_job){.run = run_chunk,
                            .data = &job,
                            .items = XLENGTH(result),
                            .chunk_size = BLOCK});
  if (job.made_nan)
    Rf_warning("NaNs produced");
  UNPROTECT(1);
  return result;
}

const R_CallMethodDef truncnorm_routines[] = {ROUTINE(truncnorm_moment, 5),
                                              END_OF_ROUTINES};
