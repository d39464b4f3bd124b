/* The runners that the bridge lends to long computations. */
#ifndef MCMCLAB_BRIDGE_RUNNER_H
#define MCMCLAB_BRIDGE_RUNNER_H

#include "linalg/runner.h"

/* A small job takes its memory from `room`, and so from the stack. */
typedef struct {
  runner base;
  void **blocks; /* From the heap, each pointing to the one before. */
  size_t used;
  double room[1024];
} local_runner;

/* For a .Call: R's memory, threads and interrupts. */
runner *start_r_runner(local_runner *host);

/* For any thread: it does without R, and must be ended. */
runner *start_heap_runner(local_runner *host);
void end_heap_runner(local_runner *host);

#endif
