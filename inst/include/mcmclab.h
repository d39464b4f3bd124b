/* The C interface of mcmclab, for C99 and C++. See vignette("from-c").
 *
 * Put mcmclab under both LinkingTo and Imports in your DESCRIPTION, and import
 * something from it in your NAMESPACE, so that it is loaded before you call.
 *
 * mcmclab_get_target() and mcmclab_seed() call R: use them on R's main thread,
 * where they may raise an R error. Nothing else here touches R, so the rest is
 * safe on any thread. Threads may share a target, but not a generator. */
#ifndef MCMCLAB_H
#define MCMCLAB_H

#include <stddef.h>
#include <stdint.h>

/* R's short macro names, such as length(), would break later C++ headers. */
#if defined(__cplusplus) && !defined(R_NO_REMAP)
#define R_NO_REMAP
#endif
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

/* Later versions only add, so a client keeps working without a rebuild. */
#define MCMCLAB_API_VERSION 2

#ifdef __cplusplus
extern "C" {
#endif

/* Private: the table behind the functions below. */

enum mcmclab_law {
  MCMCLAB_TRUNCNORM,
  MCMCLAB_HNORM,
  MCMCLAB_HCAUCHY,
  MCMCLAB_HT,
  MCMCLAB_INVGAUSS,
  MCMCLAB_GIG,
  MCMCLAB_PG,
  MCMCLAB_UNIFORM,
  MCMCLAB_NORMAL,
  /* Version 2. */
  MCMCLAB_INV_GAMMA,
  MCMCLAB_MVN_CANONICAL,
  MCMCLAB_CAT_LOG,
  MCMCLAB_INV_WISHART
};

typedef struct {
  const void *(*target)(SEXP dist, int *dimension);
  double (*log_density)(const void *tree, const double *x, double *gradient);
  void (*seed)(void *state, void *parent);
  double (*draw)(void *state, int law, const double *theta);
  int (*fill)(void *state, int law, size_t n, const double *const *theta,
              const size_t *lengths, double *out);
  int (*dirichlet)(void *state, size_t n, int size, const double *alpha,
                   int log_scale, double *out);
  /* Version 2. */
  int (*multivariate)(void *state, int law, size_t n, int size,
                      const double *const *theta, const size_t *counts,
                      void *out);
  int (*regression)(void *state, size_t n, int p, const double *const *theta,
                    const size_t *lengths, double *out);
} mcmclab_api;

static inline const mcmclab_api *mcmclab_api_table(void) {
  typedef const mcmclab_api *(*getter)(int version);
  return ((getter)(void (*)(void))R_GetCCallable("mcmclab", "api"))(
      MCMCLAB_API_VERSION);
}

/* Targets. */

typedef struct {
  int dimension;
  const mcmclab_api *api;
  const void *tree;
} mcmclab_target;

/* Any distribution that calls no R function. The result is valid until your
 * .Call returns, while `dist` stays protected; there is nothing to free. */
static inline mcmclab_target mcmclab_get_target(SEXP dist) {
  mcmclab_target target;
  target.api = mcmclab_api_table();
  target.tree = target.api->target(dist, &target.dimension);
  return target;
}

/* The log density at one point, as log_density() gives it. `gradient` may be
 * NULL, and must not overlap `x`. NaN if memory runs out. */
static inline double mcmclab_log_density(const mcmclab_target *target,
                                         const double *x, double *gradient) {
  return target->api->log_density(target->tree, x, gradient);
}

/* Generators. */

typedef struct {
  const mcmclab_api *api;
  uint64_t state[63];
} mcmclab_rng;

/* Seeds from R's stream, so set.seed() fixes every draw. It is safe both inside
 * and outside a GetRNGstate() and PutRNGstate() of yours, or of Rcpp's. */
static inline void mcmclab_seed(mcmclab_rng *rng) {
  rng->api = mcmclab_api_table();
  rng->api->seed(rng->state, NULL);
}

/* Seeds an independent generator from another: one for each chain or thread. */
static inline void mcmclab_split(mcmclab_rng *parent, mcmclab_rng *child) {
  child->api = parent->api;
  child->api->seed(child->state, parent->state);
}

/* Single draws, with the parameters of the R functions; NaN if they are not
 * valid. The uniform is never 0 or 1. */

static inline double mcmclab_runif(mcmclab_rng *rng) {
  return rng->api->draw(rng->state, MCMCLAB_UNIFORM, NULL);
}

static inline double mcmclab_rnorm(mcmclab_rng *rng) {
  return rng->api->draw(rng->state, MCMCLAB_NORMAL, NULL);
}

static inline double mcmclab_rtruncnorm(mcmclab_rng *rng, double a, double b,
                                        double mean, double sd) {
  const double theta[] = {a, b, mean, sd};
  return rng->api->draw(rng->state, MCMCLAB_TRUNCNORM, theta);
}

static inline double mcmclab_rhnorm(mcmclab_rng *rng, double sigma) {
  return rng->api->draw(rng->state, MCMCLAB_HNORM, &sigma);
}

static inline double mcmclab_rhcauchy(mcmclab_rng *rng, double sigma) {
  return rng->api->draw(rng->state, MCMCLAB_HCAUCHY, &sigma);
}

static inline double mcmclab_rht(mcmclab_rng *rng, double nu, double sigma) {
  const double theta[] = {nu, sigma};
  return rng->api->draw(rng->state, MCMCLAB_HT, theta);
}

static inline double mcmclab_rinvgauss(mcmclab_rng *rng, double mean,
                                       double shape) {
  const double theta[] = {mean, shape};
  return rng->api->draw(rng->state, MCMCLAB_INVGAUSS, theta);
}

static inline double mcmclab_rgig(mcmclab_rng *rng, double lambda, double chi,
                                  double psi) {
  const double theta[] = {lambda, chi, psi};
  return rng->api->draw(rng->state, MCMCLAB_GIG, theta);
}

static inline double mcmclab_rpg(mcmclab_rng *rng, double h, double z) {
  const double theta[] = {h, z};
  return rng->api->draw(rng->state, MCMCLAB_PG, theta);
}

static inline double mcmclab_rinv_gamma(mcmclab_rng *rng, double shape,
                                        double scale) {
  const double theta[] = {shape, scale};
  return rng->api->draw(rng->state, MCMCLAB_INV_GAMMA, theta);
}

/* Arrays of n draws, several times faster a value. Each parameter comes with
 * its length, which is 1 or n, and must not overlap `out`. Each function
 * returns 0, or 1 if a length or parameter was not valid and gave NaN. */

static inline int mcmclab_fill_truncnorm(mcmclab_rng *rng, size_t n,
                                         const double *a, size_t n_a,
                                         const double *b, size_t n_b,
                                         const double *mean, size_t n_mean,
                                         const double *sd, size_t n_sd,
                                         double *out) {
  const double *theta[] = {a, b, mean, sd};
  const size_t lengths[] = {n_a, n_b, n_mean, n_sd};
  return rng->api->fill(rng->state, MCMCLAB_TRUNCNORM, n, theta, lengths, out);
}

static inline int mcmclab_fill_hnorm(mcmclab_rng *rng, size_t n,
                                     const double *sigma, size_t n_sigma,
                                     double *out) {
  return rng->api->fill(rng->state, MCMCLAB_HNORM, n, &sigma, &n_sigma, out);
}

static inline int mcmclab_fill_hcauchy(mcmclab_rng *rng, size_t n,
                                       const double *sigma, size_t n_sigma,
                                       double *out) {
  return rng->api->fill(rng->state, MCMCLAB_HCAUCHY, n, &sigma, &n_sigma, out);
}

static inline int mcmclab_fill_ht(mcmclab_rng *rng, size_t n, const double *nu,
                                  size_t n_nu, const double *sigma,
                                  size_t n_sigma, double *out) {
  const double *theta[] = {nu, sigma};
  const size_t lengths[] = {n_nu, n_sigma};
  return rng->api->fill(rng->state, MCMCLAB_HT, n, theta, lengths, out);
}

static inline int mcmclab_fill_invgauss(mcmclab_rng *rng, size_t n,
                                        const double *mean, size_t n_mean,
                                        const double *shape, size_t n_shape,
                                        double *out) {
  const double *theta[] = {mean, shape};
  const size_t lengths[] = {n_mean, n_shape};
  return rng->api->fill(rng->state, MCMCLAB_INVGAUSS, n, theta, lengths, out);
}

static inline int mcmclab_fill_gig(mcmclab_rng *rng, size_t n,
                                   const double *lambda, size_t n_lambda,
                                   const double *chi, size_t n_chi,
                                   const double *psi, size_t n_psi,
                                   double *out) {
  const double *theta[] = {lambda, chi, psi};
  const size_t lengths[] = {n_lambda, n_chi, n_psi};
  return rng->api->fill(rng->state, MCMCLAB_GIG, n, theta, lengths, out);
}

static inline int mcmclab_fill_pg(mcmclab_rng *rng, size_t n, const double *h,
                                  size_t n_h, const double *z, size_t n_z,
                                  double *out) {
  const double *theta[] = {h, z};
  const size_t lengths[] = {n_h, n_z};
  return rng->api->fill(rng->state, MCMCLAB_PG, n, theta, lengths, out);
}

static inline int mcmclab_fill_inv_gamma(mcmclab_rng *rng, size_t n,
                                         const double *shape, size_t n_shape,
                                         const double *scale, size_t n_scale,
                                         double *out) {
  const double *theta[] = {shape, scale};
  const size_t lengths[] = {n_shape, n_scale};
  return rng->api->fill(rng->state, MCMCLAB_INV_GAMMA, n, theta, lengths, out);
}

/* Dirichlet draws of `size` components, or their logarithms, as an n by size
 * column-major matrix. */
static inline int mcmclab_fill_dirichlet(mcmclab_rng *rng, size_t n, int size,
                                         const double *alpha, int log_scale,
                                         double *out) {
  return rng->api->dirichlet(rng->state, n, size, alpha, log_scale, out);
}

static inline int mcmclab_rdirichlet(mcmclab_rng *rng, int size,
                                     const double *alpha, int log_scale,
                                     double *out) {
  return mcmclab_fill_dirichlet(rng, 1, size, alpha, log_scale, out);
}

/* Vectors and matrices, laid out as in R: n vectors are the rows of a
 * column-major matrix, and n matrices follow one another. Each parameter comes
 * with its number of vectors or matrices, which is 1 or n. Each function
 * returns 0, or 1 if a count or parameter was not valid or memory ran out, and
 * gave NaN.
 */

static inline int mcmclab_fill_mvn_canonical(mcmclab_rng *rng, size_t n, int p,
                                             const double *b, size_t n_b,
                                             const double *Q, size_t n_Q,
                                             double *out) {
  const double *theta[] = {b, Q};
  const size_t counts[] = {n_b, n_Q};
  return rng->api->multivariate(rng->state, MCMCLAB_MVN_CANONICAL, n, p, theta,
                                counts, out);
}

static inline int mcmclab_rmvn_canonical(mcmclab_rng *rng, int p,
                                         const double *b, const double *Q,
                                         double *out) {
  return mcmclab_fill_mvn_canonical(rng, 1, p, b, 1, Q, 1, out);
}

static inline int mcmclab_fill_inv_wishart(mcmclab_rng *rng, size_t n, int p,
                                           const double *nu, size_t n_nu,
                                           const double *S, size_t n_S,
                                           double *out) {
  const double *theta[] = {nu, S};
  const size_t counts[] = {n_nu, n_S};
  return rng->api->multivariate(rng->state, MCMCLAB_INV_WISHART, n, p, theta,
                                counts, out);
}

static inline int mcmclab_rinv_wishart(mcmclab_rng *rng, int p, double nu,
                                       const double *S, double *out) {
  return mcmclab_fill_inv_wishart(rng, 1, p, &nu, 1, S, 1, out);
}

/* Classes count from 1, as in R, and NA_INTEGER takes the place of NaN. */
static inline int mcmclab_fill_cat_log(mcmclab_rng *rng, size_t n, int classes,
                                       const double *log_weights, size_t n_sets,
                                       int *out) {
  return rng->api->multivariate(rng->state, MCMCLAB_CAT_LOG, n, classes,
                                &log_weights, &n_sets, out);
}

static inline int mcmclab_rcat_log(mcmclab_rng *rng, int classes,
                                   const double *log_weights) {
  int out;
  mcmclab_fill_cat_log(rng, 1, classes, log_weights, 1, &out);
  return out;
}

/* The p coefficients of an n by p design. There is 1 weight or n; 1 prior
 * precision, p or p * p; and 1 prior mean or p. */
static inline int
mcmclab_rregression(mcmclab_rng *rng, size_t n, int p, const double *X,
                    const double *y, const double *weights, size_t n_weights,
                    const double *prior_precision, size_t n_precision,
                    const double *prior_mean, size_t n_mean, double *out) {
  const double *theta[] = {X, y, weights, prior_precision, prior_mean};
  const size_t lengths[] = {n_weights, n_precision, n_mean};
  return rng->api->regression(rng->state, n, p, theta, lengths, out);
}

#ifdef __cplusplus
}
#endif

#endif
