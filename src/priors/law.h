/* The contract of a univariate law, and the functions through which R, the
 * targets and the C interface use one.
 *
 * A law supplies loops for the ordinary case alone. The law_*() functions
 * settle missing values, invalid parameters, point masses, points outside the
 * support and probabilities of 0 and 1, and pass on what is left. */
#ifndef MCMCLAB_PRIORS_LAW_H
#define MCMCLAB_PRIORS_LAW_H

#include <stdbool.h>
#include <stddef.h>

#include "numeric/rng.h"
#include "numeric/tails.h"

#define LAW_MAX_PARAMETERS 4

typedef enum {
  LAW_DENSITY,
  LAW_CDF,
  LAW_QUANTILE,
  LAW_DRAW,
  LAW_LAPLACE,
  LAW_OPERATIONS
} law_operation;

/* The parameters as a loop sees them. value[k][i] is parameter k of value i,
 * for every i of the block, whether or not the parameters are shared. Slots
 * past the law's last parameter are NULL. */
typedef struct {
  const double *value[LAW_MAX_PARAMETERS];
  bool shared;       /* Every value of the block has the same parameters. */
  const void *state; /* What prepare() built for them, or NULL. */
} law_parameters;

/* Loops take 1 <= n <= BLOCK values, and no output overlaps an input. All but
 * support() may assume valid parameters whose support is more than a point. */
typedef struct {
  const char *name;
  int n_parameters;
  const char *parameter_names[LAW_MAX_PARAMETERS];

  /* The ends of the support: equal for a point mass, and `lower` NaN where the
   * parameters are invalid. A NaN parameter must count as invalid. This runs on
   * every block, so it should be one loop without branches. */
  void (*support)(int n, const law_parameters *par, double *lower,
                  double *upper);

  /* Optional set-up for `count` values of `operation` at the shared parameters
   * `theta`. It fills `state` (state_size bytes, aligned for doubles, holding
   * no pointer into itself), or returns false where that would not pay. Loops
   * must also work without a state, and threads share it read-only. */
  size_t state_size;
  bool (*prepare)(const double *theta, law_operation operation, double count,
                  void *state);

  /* For finite x with lower <= x <= upper. `slope` is d/dx, and may be NULL. */
  void (*log_density)(int n, const double *x, const law_parameters *par,
                      double *out, double *slope);
  /* For lower < x < upper. */
  void (*cdf)(int n, const double *x, const law_parameters *par,
              tail_scale scale, double *out);
  /* For probabilities strictly between 0 and 1. */
  void (*quantile)(int n, const double *p, const law_parameters *par,
                   tail_scale scale, double *out);
  /* Exact draws, inside the support. */
  void (*draw)(int n, rng *generator, const law_parameters *par, double *out);
  /* Optional short cut for one draw at any `theta`, valid or not. It returns
   * NaN for what it leaves to draw(), and then must not have used the
   * generator. */
  double (*draw_one)(rng *generator, const double *theta);
  /* Optional: E exp(-t X), for any t but NaN. */
  void (*laplace)(int n, const double *t, const law_parameters *par,
                  double *out);
  /* Mean, variance, skewness and excess kurtosis; Inf or NaN where none. */
  void (*moments)(const double *theta, double *out);

  /* Operations whose loop or set-up calls a part of Rmath that can warn.
   * Densities and draws never may. */
  bool main_thread_only[LAW_OPERATIONS];
} law;

/* The table of laws. Parameters come in the order of the constructors. */
extern const law law_truncnorm; /* a, b, mean, sd */
extern const law law_hnorm;     /* sigma */
extern const law law_hcauchy;   /* sigma */
extern const law law_ht;        /* nu, sigma */
extern const law law_invgauss;  /* mean, shape */
extern const law law_gig;       /* lambda, chi, psi */
extern const law law_pg;        /* h, z */
extern const law law_inv_gamma; /* shape, scale */
extern const law law_student_t; /* nu, mean, sigma */
extern const law law_beta;      /* a, b */

/* NULL if no law has that name. */
const law *law_named(const char *name);

/* The parameters of a block of one value. */
static inline law_parameters single_parameters(int n_parameters,
                                               const double *theta) {
  return (law_parameters){{theta, n_parameters > 1 ? theta + 1 : NULL,
                           n_parameters > 2 ? theta + 2 : NULL,
                           n_parameters > 3 ? theta + 3 : NULL},
                          true,
                          NULL};
}

/* For loops: the parameters of the listed lanes alone, copied to `room`. */
law_parameters pack_parameters(const law_parameters *par, int count,
                               const int *lanes, double (*room)[BLOCK]);

/* For loops: adds offset + weight * log(parameter k) to each of `out`. */
void add_log_parameter(int n, const law_parameters *par, int k, double offset,
                       double weight, double *out);

/* A law with the parameters of one block, as a caller gives them. value[k]
 * points at n values if varies[k], else at one. Unused slots are NULL. */
typedef struct {
  const law *law;
  const double *value[LAW_MAX_PARAMETERS];
  bool varies[LAW_MAX_PARAMETERS];
  const void *state;
} law_call;

/* A call whose values all share `theta`, which must outlive it. */
static inline law_call law_shared(const law *which, const double *theta) {
  const law_parameters par = single_parameters(which->n_parameters, theta);
  return (law_call){which,
                    {par.value[0], par.value[1], par.value[2], par.value[3]},
                    {false},
                    NULL};
}

/* Optional: sets up once for `count` values of one operation, after which the
 * call serves that operation alone. `state` has law->state_size bytes and must
 * outlive the call. Does nothing if a parameter varies or it would not pay. */
void law_prepare(law_call *call, law_operation operation, double count,
                 void *state);

/* Each takes 1 <= n <= BLOCK values of any kind, with no output overlapping an
 * input. Missing values pass through. Each returns false if it made a NaN out
 * of an invalid parameter or probability; for draws, a missing one too. */

/* `slope` may be NULL. It is 0 outside the support. */
bool law_log_density(const law_call *call, int n, const double *x, double *out,
                     double *slope);
bool law_density(const law_call *call, int n, const double *x, double *out);
bool law_cdf(const law_call *call, int n, const double *x, tail_scale scale,
             double *out);
bool law_quantile(const law_call *call, int n, const double *p,
                  tail_scale scale, double *out);
bool law_laplace(const law_call *call, int n, const double *t, double *out);
bool law_draw(const law_call *call, int n, rng *generator, double *out);

/* One draw at fresh parameters, as cheaply as can be. NaN if they are invalid.
 */
double law_draw_one(const law *which, const double *theta, rng *generator);

/* For one set of parameters. Both give NaN and false if it is invalid. */
bool law_support(const law *which, const double *theta, double *lower,
                 double *upper);
bool law_moments(const law *which, const double *theta, double *out);

#endif
