/* Registration. Each file of the bridge lists its own routines. */
#include <R_ext/Visibility.h>

#include "bridge/bridge.h"
#include "numeric/rng.h"

#define EACH_TABLE(APPLY)                                                      \
  APPLY(binary)                                                                \
  APPLY(cache)                                                                 \
  APPLY(density)                                                               \
  APPLY(law)                                                                   \
  APPLY(multivariate)                                                          \
  APPLY(point)                                                                 \
  APPLY(posterior)                                                             \
  APPLY(regression)                                                            \
  APPLY(sample)                                                                \
  APPLY(sequential)                                                            \
  APPLY(statistics)                                                            \
  APPLY(thread)                                                                \
  APPLY(tree)                                                                  \
  APPLY(triangle)                                                              \
  APPLY(truncnorm)
#define DECLARE(name) extern const R_CallMethodDef name##_routines[];
#define LIST(name) name##_routines,

EACH_TABLE(DECLARE)
static const R_CallMethodDef *const TABLES[] = {EACH_TABLE(LIST)};

enum { TABLE_COUNT = sizeof TABLES / sizeof TABLES[0] };

static void register_routines(DllInfo *dll) {
  size_t count = 0;
  for (int t = 0; t < TABLE_COUNT; t++)
    for (const R_CallMethodDef *row = TABLES[t]; row->name; row++)
      count++;
  R_CallMethodDef *all = (R_CallMethodDef *)R_alloc(count + 1, sizeof *all);
  R_CallMethodDef *next = all;
  for (int t = 0; t < TABLE_COUNT; t++)
    for (const R_CallMethodDef *row = TABLES[t]; row->name; row++)
      *next++ = *row;
  *next = (R_CallMethodDef)END_OF_ROUTINES;
  R_registerRoutines(dll, NULL, all, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
}

attribute_visible void R_init_mcmclab(DllInfo *dll);

void R_init_mcmclab(DllInfo *dll) {
  rng_build_tables();
  register_routines(dll);
  register_caches(dll);
  register_callables();
}
