/* What mixtures with constant and with directional weights share. */
#ifndef MCMCLAB_TARGETS_MIXTURE_H
#define MCMCLAB_TARGETS_MIXTURE_H

#include "targets/node.h"

/* Checks the components, and adds the cube coordinate that picks one. Reserves
 * MIXTURE_OWN_ROWS rows of work that the functions below leave to the caller.
 */
bool mixture_set_up(node *self);

enum { MIXTURE_OWN_ROWS = 2 };

/* Adds component k's log weight to `log_density`, and its gradient to
 * `gradient` unless that is NULL. */
typedef void weighting(int n, const node *self, int k, const double *x,
                       double *log_density, double *gradient);

void weighted_log_density(weighting *weigh, int n, const node *self,
                          const double *x, double *log_density,
                          double *gradient, double *work);

/* The responsibility of each component of a mixture with constant weights, as
 * n by part_count values. */
void mixture_shares(int n, const node *self, const double *x, double *shares,
                    double *work);

/* One uniform a point: the cube's last coordinate, or fresh ones. */
void mixture_uniforms(int n, const node *self, noise from, double *u);

/* Makes point i from component choice[i]. */
void generate_chosen(int n, const node *self, const double *choice, noise from,
                     double *x, double *work);

#endif
