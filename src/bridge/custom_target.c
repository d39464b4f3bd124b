/* A user's target, whose functions are R's and take one point, shaped as the
 * user holds it. They are called only inside the support. */
#include "bridge/points.h"
#include "bridge/tree.h"

enum { LOWER, UPPER, IS_WHOLE, USER };
/* The elements of the list USER. */
enum { LIKE, VARIABLES, LOG_DENSITY, GRADIENT, SAMPLE, REFUSE };

static bool set_up(node *self, const purpose *goal) {
  (void)goal;
  const ptrdiff_t d = self->dimension;
  self->main_thread_only = true;
  return has_parameters(self, 4, (ptrdiff_t[]){d, d, d, 0});
}

static SEXP user_part(const node *self, int which) {
  return VECTOR_ELT(self->parameters[USER].function, which);
}

static bool in_support(const node *self, const double *x, ptrdiff_t stride) {
  const double *lower = self->parameters[LOWER].values,
               *upper = self->parameters[UPPER].values,
               *whole = self->parameters[IS_WHOLE].values;
  for (ptrdiff_t j = 0; j < self->dimension; j++) {
    const double value = x[j * stride];
    if (!isfinite(value) || value < lower[j] || value > upper[j] ||
        (whole[j] != 0 && value != floor(value)))
      return false;
  }
  return true;
}

/* Calls a function by its name, so that the user's errors read well. */
static SEXP call(const node *self, int which, const char *name, SEXP point) {
  SEXP frame = PROTECT(R_NewEnv(R_BaseEnv, FALSE, 0));
  SEXP function = Rf_install(name), argument = Rf_install("x");
  Rf_defineVar(function, user_part(self, which), frame);
  if (point)
    Rf_defineVar(argument, point, frame);
  SEXP code =
      PROTECT(point ? Rf_lang2(function, argument) : Rf_lang1(function));
  SEXP result = Rf_eval(code, frame);
  UNPROTECT(2);
  return result;
}

/* R words the error. */
static void refuse(const node *self, const char *name, SEXP result) {
  SEXP report = PROTECT(Rf_list2(PROTECT(Rf_mkString(name)), result));
  call(self, REFUSE, "refuse", report);
  UNPROTECT(2);
}

static bool read_point(const node *self, SEXP point, double *out, int stride) {
  return pack_point(user_part(self, TYPEOF(point) == VECSXP ? VARIABLES : LIKE),
                    point, out, stride);
}

static double density_at(const node *self, SEXP point) {
  SEXP value = PROTECT(call(self, LOG_DENSITY, "log_density", point));
  if (!Rf_isNumeric(value) || XLENGTH(value) != 1)
    refuse(self, "log_density", value);
  UNPROTECT(1);
  return Rf_asReal(value);
}

static void custom_log_density(int n, const node *self, const double *x,
                               double *log_density, double *gradient,
                               double *work) {
  (void)work;
  if (Rf_isNull(user_part(self, LOG_DENSITY)))
    call_package_function("abort_lacking", Rf_mkString("density"));
  if (gradient && Rf_isNull(user_part(self, GRADIENT)))
    call_package_function("abort_lacking", Rf_mkString("gradient"));
  if (gradient)
    memset(gradient, 0, sizeof *gradient * n * self->dimension);
  for (int i = 0; i < n; i++) {
    if (!in_support(self, x + i, n)) {
      log_density[i] = -INFINITY;
      continue;
    }
    SEXP point = PROTECT(unpack_point(user_part(self, LIKE), x + i, n));
    log_density[i] += density_at(self, point);
    if (gradient && log_density[i] > -INFINITY) {
      SEXP slopes = PROTECT(call(self, GRADIENT, "gradient", point));
      if (!read_point(self, slopes, gradient + i, n))
        refuse(self, "gradient", slopes);
      UNPROTECT(1);
    }
    UNPROTECT(1);
  }
}

static void generate(int n, const node *self, noise from, double *x,
                     double *work) {
  (void)work;
  if (from.cube || Rf_isNull(user_part(self, SAMPLE)))
    call_package_function("abort_lacking",
                          Rf_mkString(from.cube ? "cube" : "draws"));
  for (int i = 0; i < n; i++) {
    SEXP point = PROTECT(call(self, SAMPLE, "sample", NULL));
    if (!read_point(self, point, x + i, n) || !in_support(self, x + i, n))
      refuse(self, "sample", point);
    UNPROTECT(1);
  }
}

const node_kind node_custom_target = {"custom_target", set_up,
                                      custom_log_density, generate, NULL};
