#include "bridge/runner.h"

#include <stdlib.h>

#include "bridge/bridge.h"

enum { CACHE_LINE = 64 };

static void *allocate(runner *self, size_t bytes) {
  local_runner *host = (local_runner *)self;
  const size_t count = bytes / sizeof(double) + 1;
  if (host->used + count <= sizeof host->room / sizeof(double)) {
    host->used += count;
    return host->room + host->used - count;
  }
  bytes += sizeof(void *) + CACHE_LINE;
  void **block = self->run ? (void *)R_alloc(bytes, 1) : malloc(bytes);
  if (!block)
    return NULL;
  *block = host->blocks;
  host->blocks = block;
  char *memory = (char *)(block + 1);
  return memory + -(uintptr_t)memory % CACHE_LINE;
}

static void run_task(void *data, chunk part) {
  const task_list *tasks = data;
  tasks->run(tasks->data, part.index, part.scratch);
}

static void run(const task_list *tasks) {
  task_list own = *tasks;
  run_chunks(&(chunked_job){.run = run_task,
                            .data = &own,
                            .items = tasks->count,
                            .chunk_size = 1,
                            .scratch_bytes = tasks->scratch * sizeof(double)});
}

runner *start_heap_runner(local_runner *host) {
  host->base = (runner){allocate, NULL};
  host->blocks = NULL;
  host->used = 0;
  return &host->base;
}

void end_heap_runner(local_runner *host) {
  while (host->blocks) {
    void **block = host->blocks;
    host->blocks = *block;
    free(block);
  }
}

runner *start_r_runner(local_runner *host) {
  start_heap_runner(host)->run = run;
  return &host->base;
}
