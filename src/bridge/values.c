/* What entries take from R: memory for results, and seeds. */
#ifdef __linux__
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include <sys/mman.h>
#endif

#include <stdlib.h>
#include <string.h>

#include <R_ext/Random.h>

#include "bridge/bridge.h"

#ifdef MADV_POPULATE_WRITE
/* glibc returns to the system whatever R's collector frees, only to fault it in
 * again, until the process first frees a block of nearly 32 MB. From then on it
 * keeps up to twice that (mallopt(3), M_MMAP_THRESHOLD). The block is never
 * touched, and a user's own settings of malloc take precedence. */
static void keep_freed_pages(void) {
  static bool done = false;
  if (!done) {
    void *volatile block = malloc((size_t)511 << 16);
    free(block);
  }
  done = true;
}
#endif

/* Faulting in fresh memory 4 kB at a time costs more than most loops do. So a
 * large result asks for huge pages, and a middling one for all its pages at
 * once. Both are hints, which an older Linux ignores. */
static SEXP with_pages(SEXP x) {
#ifdef MADV_POPULATE_WRITE
  const size_t bytes = XLENGTH(x) * sizeof(double);
  if (bytes < (size_t)1 << 16)
    return x;
  const bool large = bytes >= (size_t)1 << 22;
  const size_t page = (size_t)1 << (large ? 21 : 12);
  const size_t lead = -(uintptr_t)REAL(x) % page, pages = (bytes - lead) / page;
  char *start = (char *)REAL(x) + lead;
  unsigned char reused = 0;
  if (!large)
    (void)mincore(start + pages / 2 * page, 1, &reused);
  if (reused & 1)
    return x;
  keep_freed_pages();
  (void)madvise(start, pages * page,
                large ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
#endif
  return x;
}

SEXP new_doubles(R_xlen_t length) {
  return with_pages(Rf_allocVector(REALSXP, length));
}

SEXP new_matrix(int rows, int columns) {
  return with_pages(Rf_allocMatrix(REALSXP, rows, columns));
}

SEXP list_element(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t k = 0; k < Rf_xlength(names); k++)
    if (strcmp(CHAR(STRING_ELT(names, k)), name) == 0)
      return VECTOR_ELT(list, k);
  return R_NilValue;
}

uint64_t seed_from_r(void) {
  GetRNGstate();
  return seed_from_working_state();
}

uint64_t seed_from_working_state(void) {
  /* Every generator of R's gives at least 30 good bits a call; take 22. */
  uint64_t key = 0;
  for (int i = 0; i < 3; i++)
    key = (key << 22) ^ (uint64_t)(unif_rand() * 0x1p22);
  PutRNGstate();
  return key;
}
