#include "multivariate/wishart.h"

#include "linalg/product.h"
#include "numeric/gamma.h"
#include "numeric/lanes.h"
#include "numeric/special.h"

#define LOG_PI 1.14472988584940017414

static SIMD_LOOPS(void, draw_bartlett,
                  (int n, const multi_parameters *par, rng *generator,
                   double *triangles),
                  (n, par, generator, triangles)) {
  const ptrdiff_t p = par->size;
  const bool shared = par->shared[WISHART_DF];
  double shape[BLOCK];
  for (ptrdiff_t j = 0; j < p; j++) {
    double *pivot = triangles + (j * p + j) * n;
    FOR_LANES (i, shared ? 1 : n) {
      shape[i] = 0.5 * bartlett_df(par->value[WISHART_DF][i], p, j, true);
    }
    memset(pivot - j * n, 0, sizeof *pivot * j * n);
    rng_gammas(generator, n, shape, shared, pivot);
    FOR_LANES (i, n) {
      pivot[i] = greater(sqrt(2 * pivot[i]), LEAST_PIVOT);
    }
    fill_normals(generator, (p - j - 1) * n, pivot + n);
  }
}

/* The part of a triangle from row and column j on. */
static triangle corner_of(const double *at, int n, ptrdiff_t p, ptrdiff_t j,
                          bool shared) {
  return (triangle){at + (j * p + j) * (shared ? 1 : n), p - j, p, shared};
}

void roots_from_bartlett(int n, const multi_parameters *par, bool inverse,
                         const double *triangles, double *roots) {
  const ptrdiff_t p = par->size;
  const double *scale = par->value[WISHART_ROOT];
  const bool shared = par->shared[WISHART_ROOT];
  if (inverse) {
    spread_sets(n, p * p, scale, shared, roots);
    divide_triangles(n, p, triangles, roots, par->host);
    return;
  }
  for (ptrdiff_t j = 0; j < p; j++)
    times_triangle(n, corner_of(scale, n, p, 0, shared), false,
                   triangles + j * p * n, roots + j * p * n);
}

void bartlett_from_roots(int n, const multi_parameters *par, bool inverse,
                         const double *roots, double *triangles) {
  const ptrdiff_t p = par->size;
  const double *scale = par->value[WISHART_ROOT];
  const bool shared = par->shared[WISHART_ROOT];
  spread_sets(n, p * p, inverse ? scale : roots, inverse && shared, triangles);
  for (ptrdiff_t j = 0; j < p; j++)
    solve_triangle(
        n, corner_of(inverse ? roots : scale, n, p, j, !inverse && shared),
        false, triangles + (j * p + j) * n, NULL);
}

/* The terms of each diagonal entry are those of a gamma density, measured from
 * its mean as in Loader (2000), so that a large df does not cancel. */
SIMD_LOOPS(void, wishart_log_density,
           (int n, const multi_parameters *par, bool inverse,
            const double *log_pivots, const double *triangles, double *out),
           (n, par, inverse, log_pivots, triangles, out)) {
  const ptrdiff_t p = par->size;
  const int dfs = par->shared[WISHART_DF] ? 1 : n;
  const int scales = par->shared[WISHART_ROOT] ? 1 : n;
  const double order = (double)p, sign = inverse ? -1 : 1;
  double shape[BLOCK], log_shape[BLOCK], level[BLOCK], log_scale[BLOCK];
  fill_lanes(n, -0.25 * order * (order - 1) * LOG_PI, out);
  for (ptrdiff_t j = 0; j < p; j++) {
    FOR_LANES (i, dfs) {
      shape[i] = 0.5 * bartlett_df(par->value[WISHART_DF][i], p, j, inverse);
      log_shape[i] = log(shape[i]);
      level[i] =
          0.5 * log_shape[i] - HALF_LOG_TWO_PI - stirling_error(shape[i]);
    }
    FOR_LANES (i, scales) {
      log_scale[i] = log(par->value[WISHART_ROOT][(j * p + j) * scales + i]);
    }
    if (dfs < n) {
      fill_lanes(n, *shape, shape);
      fill_lanes(n, *log_shape, log_shape);
      fill_lanes(n, *level, level);
    }
    if (scales < n)
      fill_lanes(n, *log_scale, log_scale);
    const double *pivot = triangles + (j * p + j) * n;
    const double lacking = -0.5 * bartlett_df(0, p, j, inverse);
    FOR_LANES (i, n) {
      const double log_pivot = log_pivots[j * n + i];
      const double log_gamma = 2 * sign * (log_pivot - log_scale[i]) - LOG_TWO;
      const double gamma = 0.5 * pivot[i] * pivot[i],
                   t = log_gamma - log_shape[i];
      const double near = log(lesser(greater(gamma / shape[i], 0.5), 2));
      const double drop = fabs(t) < EXP_EXCESS_RADIUS
                              ? shape[i] * exp_excess_series(near)
                              : gamma - shape[i] * (1 + t);
      out[i] += level[i] - drop + lacking * log_gamma - (order + 1) * log_pivot;
    }
    for (ptrdiff_t m = 1; m < p - j; m++)
      FOR_LANES (i, n) {
        out[i] -= 0.5 * pivot[m * n + i] * pivot[m * n + i];
      }
  }
}

SIMD_LOOPS(void, roots_of_points,
           (int n, ptrdiff_t p, const double *x, double *roots,
            double *log_pivots, double *margin, runner *host),
           (n, p, x, roots, log_pivots, margin, host)) {
  symmetric_roots(n, p, x, roots, margin, log_pivots, host);
  for (int i = 0; i < n; i++)
    for (ptrdiff_t j = 0; margin[i] == 0 && j < p * p; j++)
      roots[j * n + i] = j % (p + 1) == 0;
  for (ptrdiff_t j = 0; j < p; j++)
    FOR_LANES (i, n) {
      log_pivots[j * n + i] = log(roots[(j * p + j) * n + i]);
    }
}

SIMD_LOOPS(void, square_roots,
           (int n, ptrdiff_t p, const double *roots, double *x, runner *host),
           (n, p, roots, x, host)) {
  square_triangles(n, p, roots, x, host);
  const double growth = 1 + definite_slack(p);
  for (ptrdiff_t j = 0; j < p; j++)
    FOR_LANES (i, n) {
      x[(j * p + j) * n + i] *= growth;
    }
}

/* With G for the gradient, 2 G R is the slopes plus power R'^-1. */
void gradient_from_roots(int n, ptrdiff_t p, const double *roots, double power,
                         double *slopes, double *gradient) {
  const triangle lower = {roots, p, p, false};
  memset(gradient, 0, sizeof *gradient * p * p * n);
  for (ptrdiff_t j = 0; j < p; j++) {
    fill_lanes(n, power, gradient + (j * p + j) * n);
    solve_triangle(n, lower, true, gradient + j * p * n, NULL);
  }
  add_multiple(p * p * n, 1, gradient, slopes);
  for (ptrdiff_t j = 0; j < p; j++) {
    for (ptrdiff_t m = 0; m < p; m++)
      FOR_LANES (i, n) {
        gradient[(j * p + m) * n + i] = 0.5 * slopes[(m * p + j) * n + i];
      }
    solve_triangle(n, lower, true, gradient + j * p * n, NULL);
  }
  for (ptrdiff_t j = 0; j < p; j++)
    for (ptrdiff_t m = 0; m < j; m++)
      memcpy(gradient + (j * p + m) * n, gradient + (m * p + j) * n,
             sizeof *gradient * n);
}

static bool has_valid_df(int n, const multi_parameters *par) {
  for (int i = 0; i < (par->shared[WISHART_DF] ? 1 : n); i++) {
    const double df = par->value[WISHART_DF][i];
    if (!(df > par->size - 1 && df < INFINITY))
      return false;
  }
  return true;
}

static bool draw(int n, const multi_parameters *par, rng *generator,
                 double *out, double *work) {
  const ptrdiff_t p = par->size;
  if (!has_valid_df(n, par)) {
    for (ptrdiff_t k = 0; k < p * p * n; k++)
      out[k] = NAN;
    return false;
  }
  draw_bartlett(n, par, generator, out);
  roots_from_bartlett(n, par, true, out, work);
  square_roots(n, p, work, out, par->host);
  return true;
}

static bool log_density(int n, const multi_parameters *par, const double *x,
                        double *out, double *work) {
  const ptrdiff_t p = par->size;
  double margin[BLOCK], *roots = work, *triangles = roots + p * p * n;
  double *log_pivots = triangles + p * p * n;
  roots_of_points(n, p, x, roots, log_pivots, margin, par->host);
  bartlett_from_roots(n, par, true, roots, triangles);
  wishart_log_density(n, par, true, log_pivots, triangles, out);
  for (int i = 0; i < n; i++)
    if (margin[i] == 0 || isnan(out[i])) {
      const double missing = first_missing(n, p * p, x, i);
      out[i] = isnan(missing) ? missing : -INFINITY;
    }
  return true;
}

const multi_law law_inv_wishart = {.name = "inv_wishart",
                                   .n_parameters = 2,
                                   .parameter_names = {"df", "S"},
                                   .shapes = {AS_NUMBER, AS_MATRIX},
                                   .point_shape = AS_MATRIX,
                                   .work = 2,
                                   .draw = draw,
                                   .log_density = log_density};
