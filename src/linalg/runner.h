/* What a caller lends to a long computation that knows nothing of R: memory,
 * and a loop that may use threads or be interrupted. */
#ifndef MCMCLAB_LINALG_RUNNER_H
#define MCMCLAB_LINALG_RUNNER_H

#include <stdbool.h>
#include <stddef.h>

/* Tasks may run in any order, or at once. Each gets `scratch` doubles. */
typedef struct {
  void (*run)(void *data, ptrdiff_t index, double *scratch);
  void *data;
  ptrdiff_t count;
  size_t scratch;
} task_list;

typedef struct runner runner;

struct runner {
  /* Memory that lasts as long as the runner, or NULL if there is none. */
  void *(*allocate)(runner *self, size_t bytes);
  /* May jump out, never to return. If NULL, tasks run in turn. */
  void (*run)(const task_list *tasks);
};

static inline double *runner_doubles(runner *host, size_t count) {
  return host->allocate(host, (count + 1) * sizeof(double));
}

/* `host` may be NULL if the tasks need no scratch. False if memory ran out. */
static inline bool run_tasks(runner *host, const task_list *tasks) {
  if (host && host->run && tasks->count > 1) {
    host->run(tasks);
    return true;
  }
  double none, *scratch = host && tasks->scratch > 0
                              ? runner_doubles(host, tasks->scratch)
                              : &none;
  if (!scratch)
    return false;
  for (ptrdiff_t k = 0; k < tasks->count; k++)
    tasks->run(tasks->data, k, scratch);
  return true;
}

#endif
