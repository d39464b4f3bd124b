/* The table of univariate laws. */
#include <string.h>

#include "priors/law.h"

static const law *const laws[] = {
    &law_truncnorm, &law_hnorm, &law_hcauchy,   &law_ht,        &law_invgauss,
    &law_gig,       &law_pg,    &law_inv_gamma, &law_student_t, &law_beta};

const law *law_named(const char *name) {
  for (size_t i = 0; i < sizeof laws / sizeof laws[0]; i++)
    if (laws[i]->name[0] == name[0] && strcmp(laws[i]->name, name) == 0)
      return laws[i];
  return NULL;
}
