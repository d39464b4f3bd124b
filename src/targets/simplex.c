/* The Dirichlet law of K components, and the law of its K - 1 log ratios
 * y_j = log(x_j / x_K). Both take K gamma variables from K cube coordinates. */
#include "numeric/gamma.h"
#include "numeric/lanes.h"
#include "priors/dirichlet.h"
#include "targets/log_gamma.h"

enum { ALPHA, LOG_FACTORIALS };

typedef struct {
  int size;
  const double *alpha;
  double total, log_normaliser;
  log_gamma_law *gammas; /* Only for the cube. */
} simplex;

static simplex *set_up_simplex(node *self, const purpose *goal, int size) {
  if (size < 2 || self->part_count != 0 ||
      !has_parameters(self, 2, (ptrdiff_t[]){size, size}))
    return NULL;
  const double *alpha = self->parameters[ALPHA].values;
  simplex *s = goal->allocate(goal->owner, sizeof *s);
  *s = (simplex){size, alpha, 0, dirichlet_log_normaliser(size, alpha), NULL};
  if (goal->use == FOR_CUBE)
    s->gammas = goal->allocate(goal->owner, sizeof *s->gammas * size);
  for (int j = 0; j < size; j++) {
    s->total += alpha[j];
    if (s->gammas)
      fix_log_gamma(s->gammas + j, alpha[j],
                    self->parameters[LOG_FACTORIALS].values[j], self, goal);
  }
  self->state = s;
  self->cube_dimension = size;
  self->work = size;
  self->cost += 30.0 * size;
  return s;
}

static void log_gammas(int n, const simplex *s, noise from, double *out) {
  for (ptrdiff_t j = 0; j < s->size; j++)
    if (from.cube)
      log_gamma_quantiles(s->gammas + j, n, from.cube + j * n, out + j * n);
    else
      rng_log_gammas(from.generator, n, s->alpha + j, true, out + j * n);
}

SIMD_INLINE void column_maxima(int n, int size, const double *x, double *peak) {
  memcpy(peak, x, sizeof *x * n);
  for (ptrdiff_t j = 1; j < size; j++)
    FOR_LANES (i, n) {
      peak[i] = greater(x[j * n + i], peak[i]);
    }
}

static SIMD_LOOPS(void, softmax, (int n, int size, double *x), (n, size, x)) {
  double peak[BLOCK], total[BLOCK] = {0};
  column_maxima(n, size, x, peak);
  for (ptrdiff_t j = 0; j < size; j++)
    FOR_LANES (i, n) {
      /* The cube's faces give infinite terms, which share equally. */
      const double gap = x[j * n + i] - peak[i];
      x[j * n + i] = exp(x[j * n + i] == peak[i] ? 0 : gap);
      total[i] += x[j * n + i];
    }
  for (ptrdiff_t j = 0; j < size; j++)
    FOR_LANES (i, n) {
      x[j * n + i] /= total[i];
    }
}

static bool set_up_dirichlet(node *self, const purpose *goal) {
  return set_up_simplex(self, goal, self->dimension) != NULL;
}

static void evaluate_dirichlet(int n, const node *self, const double *x,
                               double *log_density, double *gradient,
                               double *work) {
  const simplex *s = self->state;
  dirichlet_log_density(n, s->size, x, s->alpha, s->log_normaliser, work,
                        gradient);
  FOR_LANES (i, n) {
    log_density[i] += work[i];
  }
}

static void generate_dirichlet(int n, const node *self, noise from, double *x,
                               double *work) {
  (void)work;
  const simplex *s = self->state;
  if (from.cube) {
    log_gammas(n, s, from, x);
    softmax(n, s->size, x);
  } else {
    dirichlet_draw(n, s->size, from.generator, s->alpha, true, false, x);
  }
}

const node_kind node_dirichlet = {"dirichlet", set_up_dirichlet,
                                  evaluate_dirichlet, generate_dirichlet, NULL};

/* The log ratios' density is measured from its mode, the log ratios of alpha,
 * so that large alphas do not cancel. */
typedef struct {
  const simplex *dirichlet;
  double log_density_at_mode, mode[];
} log_ratios;

static bool set_up_log_ratio(node *self, const purpose *goal) {
  const simplex *s = set_up_simplex(self, goal, self->dimension + 1);
  if (!s)
    return false;
  log_ratios *r =
      goal->allocate(goal->owner, sizeof *r + sizeof(double) * s->size);
  r->dirichlet = s;
  r->log_density_at_mode = s->log_normaliser;
  for (int j = 0; j < s->size; j++) {
    r->mode[j] = log(s->alpha[j]) - log(s->alpha[s->size - 1]);
    r->log_density_at_mode += log(s->alpha[j]) - log(s->total);
  }
  self->state = r;
  return true;
}

/* With t = y - mode, less its largest entry, and p = alpha / total, the log
 * density falls from the mode by total * log(sum(p e^t)) - sum(alpha t). */
static SIMD_LOOPS(void, evaluate_log_ratio,
                  (int n, const node *self, const double *y,
                   double *log_density, double *gradient, double *t),
                  (n, self, y, log_density, gradient, t)) {
  const log_ratios *r = self->state;
  const simplex *s = r->dirichlet;
  const ptrdiff_t last = s->size - 1;
  double peak[BLOCK], sum[BLOCK], deficit[BLOCK], linear[BLOCK];
  for (ptrdiff_t j = 0; j < last; j++)
    FOR_LANES (i, n) {
      t[j * n + i] = y[j * n + i] - r->mode[j];
    }
  FOR_LANES (i, n) {
    t[last * n + i] = sum[i] = deficit[i] = linear[i] = 0;
  }
  column_maxima(n, s->size, t, peak);
  for (ptrdiff_t j = 0; j <= last; j++) {
    const double alpha = s->alpha[j], p = alpha / s->total;
    FOR_LANES (i, n) {
      const double gap = t[j * n + i] - peak[i],
                   bounded = -size_at_most(gap, 708);
      linear[i] += alpha * gap;
      deficit[i] += p * expm1(bounded);
      t[j * n + i] = p * exp(bounded);
      sum[i] += t[j * n + i];
    }
  }
  FOR_LANES (i, n) {
    const double near = log1p(greater(deficit[i], -0.5)), far = log(sum[i]);
    log_density[i] += r->log_density_at_mode + linear[i] -
                      s->total * (deficit[i] > -0.5 ? near : far);
  }
  for (ptrdiff_t j = 0; gradient && j < last; j++)
    FOR_LANES (i, n) {
      gradient[j * n + i] = s->alpha[j] - s->total * (t[j * n + i] / sum[i]);
    }
}

static void generate_log_ratio(int n, const node *self, noise from, double *y,
                               double *work) {
  const log_ratios *r = self->state;
  const ptrdiff_t last = self->dimension;
  log_gammas(n, r->dirichlet, from, work);
  for (ptrdiff_t j = 0; j < last; j++)
    FOR_LANES (i, n) {
      y[j * n + i] = work[j * n + i] - work[last * n + i];
    }
}

const node_kind node_log_ratio = {"log_ratio", set_up_log_ratio,
                                  evaluate_log_ratio, generate_log_ratio, NULL};
