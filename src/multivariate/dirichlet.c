/* The loops of priors/dirichlet.h as a multivariate law. */
#include "priors/dirichlet.h"

#include "multivariate/law.h"
#include "numeric/lanes.h"

/* A share this small is an ordinary double, and lost in any sum. */
#define LOG_NEGLIGIBLE (-600.0)

static bool draw(int n, const multi_parameters *par, rng *generator,
                 double *out, double *work) {
  (void)work;
  return dirichlet_draw(n, par->size, generator, par->value[0], par->shared[0],
                        par->log_points, out);
}

static bool density_of_shares(int n, const multi_parameters *par,
                              const double *x, double *out, double *work) {
  const double *alpha = par->value[0];
  if (par->shared[0]) {
    if (!isnan(*par->state)) {
      dirichlet_log_density(n, par->size, x, alpha, *par->state, out, NULL);
      return true;
    }
    spread_sets(n, par->size, alpha, true, work);
    alpha = work;
  }
  return dirichlet_log_density_each(n, par->size, x, alpha, out);
}

/* The density is a power of each share. So negligible shares are raised for the
 * usual loop, and the rest of their powers is added afterwards. */
static SIMD_LOOPS(bool, density_of_logs,
                  (int n, const multi_parameters *par, const double *logs,
                   double *out, double *work),
                  (n, par, logs, out, work)) {
  const int count = n * par->size;
  double *x = work + count;
  FOR_LANES (k, count) {
    const double share = exp(greater(logs[k], LOG_NEGLIGIBLE));
    x[k] = logs[k] > -INFINITY ? share : isnan(logs[k]) ? logs[k] : 0;
  }
  const bool clean = density_of_shares(n, par, x, out, work);
  if (!any_below(count, logs, LOG_NEGLIGIBLE))
    return clean;
  for (int k = 0; k < count; k++)
    if (logs[k] < LOG_NEGLIGIBLE && isfinite(logs[k]) && isfinite(out[k % n]))
      out[k % n] += (par->value[0][par->shared[0] ? k / n : k] - 1) *
                    (logs[k] - LOG_NEGLIGIBLE);
  return clean;
}

static bool log_density(int n, const multi_parameters *par, const double *x,
                        double *out, double *work) {
  return par->log_points ? density_of_logs(n, par, x, out, work)
                         : density_of_shares(n, par, x, out, work);
}

static void prepare(const multi_parameters *par, bool for_draws,
                    double *state) {
  if (!for_draws)
    *state = dirichlet_log_normaliser(par->size, par->value[0]);
}

const multi_law law_dirichlet = {.name = "dirichlet",
                                 .n_parameters = 1,
                                 .parameter_names = {"alpha"},
                                 .shapes = {AS_VECTOR},
                                 .point_shape = AS_VECTOR,
                                 .work = 2,
                                 .prepare = prepare,
                                 .draw = draw,
                                 .log_density = log_density};
