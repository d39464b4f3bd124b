/* What every .Call entry shares. Only code in this folder sees SEXP. */
#ifndef MCMCLAB_BRIDGE_H
#define MCMCLAB_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

/* A row of a routine table; R calls it as C_name. The cast goes through the one
 * function type that compilers accept as generic. */
#define ROUTINE(name, arity)                                                   \
  { #name, (DL_FUNC)(void (*)(void))(name), arity }
#define END_OF_ROUTINES                                                        \
  { NULL, NULL, 0 }

/* cache.c */

void register_caches(DllInfo *dll);

/* callable.c */

void register_callables(void);

/* errors.c */

/* Raises an R error of classes mcmclab_error_<kind> and mcmclab_error. */
__attribute__((noreturn, format(printf, 2, 3))) void
raise_error(const char *kind, const char *format, ...);

/* Calls the package's R function `name` on one argument. */
SEXP call_package_function(const char *name, SEXP argument);

/* values.c */

/* Uninitialised results. */
SEXP new_doubles(R_xlen_t length);
SEXP new_matrix(int rows, int columns);

/* The element of a named list, or NULL. */
SEXP list_element(SEXP list, const char *name);

/* A 64-bit key for rng_seed(), from R's stream. Costs over a microsecond. */
uint64_t seed_from_r(void);
/* The same, where GetRNGstate() would change nothing. */
uint64_t seed_from_working_state(void);

/* threads.c */

/* Items first, ..., first + count - 1 of a job, which make chunk `index`. Seed
 * a chunk's generator with its index, and threads change no result. `scratch`
 * belongs to the thread, and is aligned to a cache line. */
typedef struct {
  R_xlen_t index, first;
  int count;
  void *scratch;
} chunk;

typedef struct {
  /* Calls no R API unless `main_thread_only`. */
  void (*run)(void *data, chunk part);
  void *data;
  R_xlen_t items;
  /* A chunk should take from a microsecond to a tenth of a second. */
  int chunk_size;
  size_t scratch_bytes;
  bool main_thread_only;
} chunked_job;

/* Runs every chunk, on threads if the job turns out long enough to repay them.
 * An interrupt jumps out, so callers hold only R's memory. */
void run_chunks(const chunked_job *job);

#endif
