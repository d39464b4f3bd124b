/* Every function of the header, for the tests and benchmarks. */
#include <R_ext/Random.h>

#include <mcmclab.h>

/* Points are columns here. Each result holds a log density, then a gradient. */
SEXP densities(SEXP dist, SEXP points, SEXP threads) {
  const mcmclab_target target = mcmclab_get_target(dist);
  const R_xlen_t d = target.dimension, n = XLENGTH(points) / d;
  SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)d + 1, (int)n));
  const double *x = REAL(points);
  double *out = REAL(result);
  const int team = Rf_asInteger(threads);
  (void)team;
#ifdef _OPENMP
#pragma omp parallel for num_threads(team)
#endif
  for (R_xlen_t i = 0; i < n; i++)
    out[i * (d + 1)] =
        mcmclab_log_density(&target, x + i * d, out + i * (d + 1) + 1);
  UNPROTECT(1);
  return result;
}

/* The same calls with one gradient reused, as a sampler would make them. */
SEXP density_total(SEXP dist, SEXP points) {
  const mcmclab_target target = mcmclab_get_target(dist);
  double *gradient = (double *)R_alloc(target.dimension, sizeof *gradient);
  const double *x = REAL(points), *end = x + XLENGTH(points);
  double total = 0;
  for (; end - x >= target.dimension; x += target.dimension)
    total += mcmclab_log_density(&target, x, gradient) + gradient[0];
  return Rf_ScalarReal(total);
}

/* Laws are numbered in the order of the header. */
static double draw(mcmclab_rng *rng, int law, const double *p) {
  switch (law) {
  case 1:
    return mcmclab_rtruncnorm(rng, p[0], p[1], p[2], p[3]);
  case 2:
    return mcmclab_rhnorm(rng, p[0]);
  case 3:
    return mcmclab_rhcauchy(rng, p[0]);
  case 4:
    return mcmclab_rht(rng, p[0], p[1]);
  case 5:
    return mcmclab_rinvgauss(rng, p[0], p[1]);
  case 6:
    return mcmclab_rgig(rng, p[0], p[1], p[2]);
  case 7:
    return mcmclab_rpg(rng, p[0], p[1]);
  default:
    return mcmclab_rinv_gamma(rng, p[0], p[1]);
  }
}

/* One draw for each column of `parameters`, from a split generator if asked. */
SEXP single_draws(SEXP law, SEXP parameters, SEXP split) {
  const int n = Rf_ncols(parameters), which = Rf_asInteger(law);
  const R_xlen_t count = Rf_nrows(parameters);
  mcmclab_rng parent, child, *rng = &parent;
  mcmclab_seed(&parent);
  if (Rf_asLogical(split))
    mcmclab_split(&parent, rng = &child);
  SEXP result = PROTECT(Rf_allocVector(REALSXP, n));
  const double *p = REAL(parameters);
  double *out = REAL(result);
  for (int i = 0; i < n; i++)
    out[i] = draw(rng, which, p + i * count);
  UNPROTECT(1);
  return result;
}

static int fill(mcmclab_rng *rng, int law, size_t n, const double **p,
                const size_t *m, double *out) {
  switch (law) {
  case 1:
    return mcmclab_fill_truncnorm(rng, n, p[0], m[0], p[1], m[1], p[2], m[2],
                                  p[3], m[3], out);
  case 2:
    return mcmclab_fill_hnorm(rng, n, p[0], m[0], out);
  case 3:
    return mcmclab_fill_hcauchy(rng, n, p[0], m[0], out);
  case 4:
    return mcmclab_fill_ht(rng, n, p[0], m[0], p[1], m[1], out);
  case 5:
    return mcmclab_fill_invgauss(rng, n, p[0], m[0], p[1], m[1], out);
  case 6:
    return mcmclab_fill_gig(rng, n, p[0], m[0], p[1], m[1], p[2], m[2], out);
  case 7:
    return mcmclab_fill_pg(rng, n, p[0], m[0], p[1], m[1], out);
  default:
    return mcmclab_fill_inv_gamma(rng, n, p[0], m[0], p[1], m[1], out);
  }
}

static SEXP with_status(SEXP draws, int status) {
  SEXP value = PROTECT(Rf_ScalarInteger(status));
  Rf_setAttrib(draws, Rf_install("status"), value);
  UNPROTECT(1);
  return draws;
}

/* `parameters` is a list of vectors. */
SEXP filled_draws(SEXP law, SEXP n, SEXP parameters) {
  const double *p[4] = {NULL};
  size_t lengths[4] = {0};
  for (int k = 0; k < Rf_length(parameters) && k < 4; k++) {
    p[k] = REAL(VECTOR_ELT(parameters, k));
    lengths[k] = XLENGTH(VECTOR_ELT(parameters, k));
  }
  mcmclab_rng rng;
  mcmclab_seed(&rng);
  SEXP result = PROTECT(Rf_allocVector(REALSXP, Rf_asInteger(n)));
  with_status(result, fill(&rng, Rf_asInteger(law), XLENGTH(result), p, lengths,
                           REAL(result)));
  UNPROTECT(1);
  return result;
}

SEXP dirichlet_draws(SEXP n, SEXP alpha, SEXP log_scale) {
  const int rows = Rf_asInteger(n), size = Rf_length(alpha);
  const int logs = Rf_asLogical(log_scale);
  mcmclab_rng rng;
  mcmclab_seed(&rng);
  SEXP result = PROTECT(Rf_allocMatrix(REALSXP, rows, size));
  double *out = REAL(result);
  with_status(result,
              rows == 1 ? mcmclab_rdirichlet(&rng, size, REAL(alpha), logs, out)
                        : mcmclab_fill_dirichlet(&rng, rows, size, REAL(alpha),
                                                 logs, out));
  UNPROTECT(1);
  return result;
}

SEXP normal_draws(SEXP n, SEXP b, SEXP Q) {
  const int count = Rf_asInteger(n), p = Rf_nrows(Q);
  mcmclab_rng rng;
  mcmclab_seed(&rng);
  SEXP result = PROTECT(Rf_allocMatrix(REALSXP, count, p));
  double *out = REAL(result);
  with_status(result,
              count == 1
                  ? mcmclab_rmvn_canonical(&rng, p, REAL(b), REAL(Q), out)
                  : mcmclab_fill_mvn_canonical(&rng, count, p, REAL(b),
                                               XLENGTH(b) / p, REAL(Q),
                                               XLENGTH(Q) / p / p, out));
  UNPROTECT(1);
  return result;
}

SEXP wishart_draws(SEXP n, SEXP nu, SEXP S) {
  const int count = Rf_asInteger(n), p = Rf_nrows(S);
  mcmclab_rng rng;
  mcmclab_seed(&rng);
  SEXP result = PROTECT(Rf_alloc3DArray(REALSXP, p, p, count));
  double *out = REAL(result);
  with_status(result,
              count == 1
                  ? mcmclab_rinv_wishart(&rng, p, *REAL(nu), REAL(S), out)
                  : mcmclab_fill_inv_wishart(&rng, count, p, REAL(nu),
                                             XLENGTH(nu), REAL(S),
                                             XLENGTH(S) / p / p, out));
  UNPROTECT(1);
  return result;
}

SEXP class_draws(SEXP n, SEXP log_weights) {
  const int count = Rf_asInteger(n), classes = Rf_ncols(log_weights);
  mcmclab_rng rng;
  mcmclab_seed(&rng);
  if (count == 1)
    return Rf_ScalarInteger(mcmclab_rcat_log(&rng, classes, REAL(log_weights)));
  SEXP result = PROTECT(Rf_allocVector(INTSXP, count));
  with_status(result,
              mcmclab_fill_cat_log(&rng, count, classes, REAL(log_weights),
                                   Rf_nrows(log_weights), INTEGER(result)));
  UNPROTECT(1);
  return result;
}

SEXP regression_draw(SEXP X, SEXP y, SEXP weights, SEXP precision, SEXP mean) {
  mcmclab_rng rng;
  mcmclab_seed(&rng);
  SEXP result = PROTECT(Rf_allocVector(REALSXP, Rf_ncols(X)));
  with_status(result,
              mcmclab_rregression(&rng, Rf_nrows(X), Rf_ncols(X), REAL(X),
                                  REAL(y), REAL(weights), XLENGTH(weights),
                                  REAL(precision), XLENGTH(precision),
                                  REAL(mean), XLENGTH(mean), REAL(result)));
  UNPROTECT(1);
  return result;
}

/* Columns of one uniform from mcmclab and `count` from R, in turn, all inside
 * one GetRNGstate() and PutRNGstate(). */
SEXP mixed_uniforms(SEXP rounds, SEXP count) {
  const int rows = Rf_asInteger(count) + 1;
  SEXP result = PROTECT(Rf_allocMatrix(REALSXP, rows, Rf_asInteger(rounds)));
  GetRNGstate();
  for (R_xlen_t i = 0; i < XLENGTH(result); i++) {
    mcmclab_rng rng;
    if (i % rows == 0)
      mcmclab_seed(&rng);
    REAL(result)[i] = i % rows == 0 ? mcmclab_runif(&rng) : unif_rand();
  }
  PutRNGstate();
  UNPROTECT(1);
  return result;
}

/* The peers' own C routines, one call a draw, as in single_draws(). */
SEXP peer_draws(SEXP law, SEXP parameters) {
  typedef void (*any_function)(void);
  const int n = Rf_ncols(parameters), gig = Rf_asInteger(law) == 6;
  const any_function peer =
      (any_function)(gig ? R_GetCCallable("GIGrvg", "do_rgig")
                         : R_GetCCallable("BayesLogit", "rpg_hybrid"));
  SEXP result = PROTECT(Rf_allocVector(REALSXP, n));
  const double *p = REAL(parameters);
  double *out = REAL(result);
  GetRNGstate();
  for (int i = 0; i < n; i++, p += gig ? 3 : 2)
    out[i] = gig ? *REAL(((SEXP(*)(int, double, double, double))peer)(
                       1, p[0], p[1], p[2]))
                 : ((double (*)(double, double))peer)(p[0], p[1]);
  PutRNGstate();
  UNPROTECT(1);
  return result;
}
