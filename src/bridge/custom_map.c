/* A user's bijection, whose four functions are R's. */
#include "bridge/tree.h"
#include "targets/transform.h"

enum { FORWARD, INVERSE, LOG_JACOBIAN, PULLBACK };

static bool set_up(node *self, const purpose *goal) {
  (void)goal;
  self->main_thread_only = true;
  bool fits = transform_set_up(self, 4, (ptrdiff_t[]){0, 0, 0, 0});
  for (int k = 0; fits && k < self->parameter_count; k++)
    fits = self->parameters[k].function != NULL;
  return fits;
}

static SEXP matrix_of_block(int n, int dimension, const double *x) {
  SEXP matrix = Rf_allocMatrix(REALSXP, n, dimension);
  memcpy(REAL(matrix), x, sizeof *x * n * dimension);
  return matrix;
}

/* R's side checks the shape of what the user's function returns. */
static void call(int n, const node *self, int which, const double *x,
                 const double *v, double *out) {
  static const char *const NAMES[] = {"forward", "inverse", "log_jacobian",
                                      "pullback"};
  SEXP request = PROTECT(Rf_allocVector(VECSXP, v ? 4 : 3));
  SET_VECTOR_ELT(request, 0, self->parameters[which].function);
  SET_VECTOR_ELT(request, 1, Rf_mkString(NAMES[which]));
  SET_VECTOR_ELT(request, 2, matrix_of_block(n, self->dimension, x));
  if (v)
    SET_VECTOR_ELT(request, 3, matrix_of_block(n, self->dimension, v));
  SEXP result = PROTECT(call_package_function("custom_for_c", request));
  memcpy(out, REAL_RO(result),
         sizeof *out * n * (which == LOG_JACOBIAN ? 1 : self->dimension));
  UNPROTECT(2);
}

static void forward(int n, const node *self, const double *x, double *y) {
  call(n, self, FORWARD, x, NULL, y);
}

static void inverse(int n, const node *self, const passage *p,
                    double *log_density) {
  call(n, self, INVERSE, p->y, NULL, p->x);
  call(n, self, LOG_JACOBIAN, p->x, NULL, p->saved);
  for (int i = 0; i < n; i++)
    log_density[i] -= p->saved[i];
}

static void pullback(int n, const node *self, const passage *p, const double *v,
                     double *gradient) {
  call(n, self, PULLBACK, p->x, v, gradient);
}

static const bijection custom_map = {forward, inverse, pullback};

const node_kind node_custom_map = {"custom_map", set_up, transform_log_density,
                                   transform_generate, &custom_map};
