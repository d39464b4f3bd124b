/* The table behind inst/include/mcmclab.h. It calls the loops that R does. */
#include <limits.h>
#include <stdlib.h>

#include <R_ext/Random.h>
#include <mcmclab.h>

#include "bridge/runner.h"
#include "bridge/tree.h"
#include "multivariate/law.h"
#include "multivariate/regression.h"
#include "priors/law.h"

/* Fails to compile if a generator outgrows the room that clients give it. */
typedef char
    generator_fits[sizeof(rng) <= sizeof((mcmclab_rng *)NULL)->state ? 1 : -1];

static const law *const LAWS[] = {[MCMCLAB_TRUNCNORM] = &law_truncnorm,
                                  [MCMCLAB_HNORM] = &law_hnorm,
                                  [MCMCLAB_HCAUCHY] = &law_hcauchy,
                                  [MCMCLAB_HT] = &law_ht,
                                  [MCMCLAB_INVGAUSS] = &law_invgauss,
                                  [MCMCLAB_GIG] = &law_gig,
                                  [MCMCLAB_PG] = &law_pg,
                                  [MCMCLAB_INV_GAMMA] = &law_inv_gamma};

static const multi_law *const MULTI_LAWS[] = {
    [MCMCLAB_MVN_CANONICAL] = &law_mvn_canonical,
    [MCMCLAB_CAT_LOG] = &law_cat_log,
    [MCMCLAB_INV_WISHART] = &law_inv_wishart};

static const void *get_target(SEXP dist, int *dimension) {
  const tree *whole = density_tree(dist);
  if (whole->calls_r)
    raise_error("argument", "The C interface needs a distribution that C can "
                            "evaluate, not one that calls R functions.");
  *dimension = whole->root.dimension;
  return whole;
}

static double point_log_density(const void *target, const double *x,
                                double *gradient) {
  const tree *whole = target;
  double small[STACK_WORK], value = NAN;
  const bool fits = whole->root.work <= STACK_WORK;
  double *work = fits ? small : malloc(sizeof *work * whole->root.work);
  if (work)
    target_log_density(1, &whole->root, x, &value, gradient, work);
  if (!fits)
    free(work);
  count_evaluations(whole, 1, gradient != NULL);
  return value;
}

static SEXP saved_seed(void) {
  SEXP seed = Rf_eval(R_SeedsSymbol, R_GlobalEnv);
  MARK_NOT_MUTABLE(seed); /* Or PutRNGstate() may write over it. */
  return seed;
}

static bool same_seeds(SEXP a, SEXP b) {
  return TYPEOF(a) == INTSXP && XLENGTH(a) == XLENGTH(b) &&
         memcmp(INTEGER_RO(a), INTEGER_RO(b), sizeof(int) * XLENGTH(a)) == 0;
}

/* R's generator has a state in .Random.seed and a working copy. Between a
 * client's GetRNGstate() and PutRNGstate(), as in any Rcpp function, the copy
 * is the one that counts; elsewhere it may be stale. Nothing tells which holds,
 * so each moves on by one key from where it stands, and neither is overwritten.
 */
static uint64_t seed_for_client(void) {
  if (!R_existsVarInFrame(R_GlobalEnv, R_SeedsSymbol))
    return seed_from_r();
  SEXP saved = PROTECT(saved_seed());
  PutRNGstate();
  SEXP working = PROTECT(saved_seed());
  uint64_t key;
  if (same_seeds(saved, working)) {
    key = seed_from_working_state();
  } else {
    Rf_defineVar(R_SeedsSymbol, saved, R_GlobalEnv);
    key = seed_from_r();
    SEXP moved = PROTECT(saved_seed());
    Rf_defineVar(R_SeedsSymbol, working, R_GlobalEnv);
    (void)seed_from_r();
    Rf_defineVar(R_SeedsSymbol, moved, R_GlobalEnv);
    UNPROTECT(1);
  }
  UNPROTECT(2);
  return key;
}

static void seed(void *state, void *parent) {
  const uint64_t key = parent ? rng_word(parent) : seed_for_client();
  rng_seed(state, key, parent ? rng_word(parent) : 0);
}

static double draw(void *state, int which, const double *theta) {
  switch (which) {
  case MCMCLAB_UNIFORM:
    return rng_uniform(state);
  case MCMCLAB_NORMAL:
    return rng_normal(state);
  default:
    return law_draw_one(LAWS[which], theta, state);
  }
}

static int give_nan(size_t count, double *out) {
  for (size_t i = 0; i < count; i++)
    out[i] = NAN;
  return 1;
}

static int fill(void *state, int which, size_t n, const double *const *theta,
                const size_t *lengths, double *out) {
  law_call call = {.law = LAWS[which]};
  const int count = call.law->n_parameters;
  bool shared = true;
  for (int k = 0; k < count; k++) {
    if (lengths[k] != 1 && lengths[k] != n)
      return give_nan(n, out);
    call.value[k] = theta[k];
    call.varies[k] = lengths[k] != 1;
    shared &= !call.varies[k];
  }
  void *prepared = shared && n > 1 ? malloc(call.law->state_size + 1) : NULL;
  if (prepared)
    law_prepare(&call, LAW_DRAW, (double)n, prepared);

  bool valid = true;
  for (size_t done = 0; done < n; done += BLOCK) {
    for (int k = 0; k < count; k++)
      call.value[k] = theta[k] + (call.varies[k] ? done : 0);
    valid &= law_draw(&call, n - done < BLOCK ? (int)(n - done) : BLOCK, state,
                      out + done);
  }
  free(prepared);
  return !valid;
}

static int fill_sets(const multi_call *call) {
  const multi_law *law = call->law;
  bool fits = call->size > 0;
  for (int k = 0; k < law->n_parameters; k++)
    fits &= call->parameters[k].count == 1 ||
            call->parameters[k].count == call->count;
  if (fits) {
    local_runner host;
    const multi_outcome outcome = multi_run(call, start_heap_runner(&host));
    end_heap_runner(&host);
    if (!outcome.out_of_memory && outcome.bad_matrix < 0)
      return outcome.made_nan;
  }
  for (ptrdiff_t i = 0; law->point_shape == AS_CLASS && i < call->count; i++)
    ((int *)call->out)[i] = NA_INTEGER;
  if (law->point_shape != AS_CLASS && call->size > 0)
    give_nan(call->count * multi_width(law->point_shape, call->size),
             call->out);
  return 1;
}

static int fill_dirichlet(void *state, size_t n, int size, const double *alpha,
                          int log_scale, double *out) {
  return fill_sets(&(multi_call){.law = &law_dirichlet,
                                 .size = size,
                                 .count = (ptrdiff_t)n,
                                 .parameters = {{alpha, 1}},
                                 .log_points = log_scale,
                                 .out = out,
                                 .generator = state});
}

static int fill_multivariate(void *state, int which, size_t n, int size,
                             const double *const *theta, const size_t *counts,
                             void *out) {
  multi_call call = {.law = MULTI_LAWS[which],
                     .size = size,
                     .count = (ptrdiff_t)n,
                     .out = out,
                     .generator = state};
  for (int k = 0; k < call.law->n_parameters; k++)
    call.parameters[k] = (multi_sets){theta[k], (ptrdiff_t)counts[k]};
  return fill_sets(&call);
}

static int fill_regression(void *state, size_t n, int p,
                           const double *const *theta, const size_t *lengths,
                           double *out) {
  if (p < 0)
    return 1;
  const size_t size = p, weights = lengths[0], precisions = lengths[1];
  if (n > INT_MAX - size || (weights != 1 && weights != n) ||
      (precisions != 1 && precisions != size && precisions != size * size) ||
      (lengths[2] != 1 && lengths[2] != size))
    return give_nan(size, out);
  const regression model = {
      {(ptrdiff_t)n, p, theta[0], theta[1], theta[2], weights == 1},
      theta[3],
      theta[4],
      (ptrdiff_t)precisions,
      (ptrdiff_t)lengths[2]};
  local_runner host;
  const regression_status status =
      draw_regression(&model, state, out, start_heap_runner(&host));
  end_heap_runner(&host);
  return status == REGRESSION_DONE ? 0 : give_nan(size, out);
}

static const mcmclab_api *api(int version) {
  static const mcmclab_api table = {
      get_target,     point_log_density, seed,           draw, fill,
      fill_dirichlet, fill_multivariate, fill_regression};
  if (version > MCMCLAB_API_VERSION)
    raise_error("format",
                "This code was compiled for version %d of mcmclab's C "
                "interface, and the installed mcmclab has version %d. Upgrade "
                "mcmclab.",
                version, MCMCLAB_API_VERSION);
  return &table;
}

void register_callables(void) {
  R_RegisterCCallable("mcmclab", "api", (DL_FUNC)(void (*)(void))api);
}
