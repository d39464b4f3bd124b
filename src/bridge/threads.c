/* Splits a job into chunks, shares them among threads and polls for interrupts.
 * The clock decides whether threads pay, so no loop has to state its cost. */
#ifdef _OPENMP
#include <omp.h>
#endif
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <R_ext/Utils.h>

#include "bridge/bridge.h"

enum { CACHE_LINE = 64, STACK_SCRATCH = 8192, MOST_THREADS = 1024 };

/* OpenMP's threads do not survive a fork, so only this process may use them. */
static pid_t thread_owner = -1;
static int thread_cap = 1;

/* Whether this process may have inherited a pool of threads that are gone, from
 * a parent that used OpenMP through another package. */
static bool may_be_forked(void) {
#if defined(__linux__)
  /* The ninth field has the flag PF_FORKNOEXEC; see proc(5). */
  enum { FORKED_WITHOUT_EXEC = 0x40 };
  char status[256] = "";
  FILE *file = fopen("/proc/self/stat", "r");
  if (file) {
    status[fread(status, 1, sizeof status - 1, file)] = '\0';
    fclose(file);
  }
  const char *rest = strrchr(status, ')');
  unsigned flags = FORKED_WITHOUT_EXEC;
  if (rest)
    sscanf(rest, ") %*c %*d %*d %*d %*d %*d %u", &flags);
  return flags & FORKED_WITHOUT_EXEC;
#elif defined(_WIN32) || defined(KMP_VERSION_MAJOR)
  return false; /* Windows has no fork, and LLVM's OpenMP starts afresh. */
#else
  return true;
#endif
}

static SEXP claim_threads(SEXP cap) {
  thread_owner = may_be_forked() ? -1 : getpid();
  thread_cap = Rf_asInteger(cap);
  return R_NilValue;
}

static void *align_to_line(char *memory) {
  return memory + -(uintptr_t)memory % CACHE_LINE;
}

static void run_one(const chunked_job *job, R_xlen_t index, void *scratch) {
  const R_xlen_t first = index * job->chunk_size, left = job->items - first;
  const int count = left < job->chunk_size ? (int)left : job->chunk_size;
  job->run(job->data, (chunk){index, first, count, scratch});
}

/* The option, or 0 if unset. A build without threads checks it all the same. */
static double requested_threads(void) {
  SEXP option = Rf_GetOption1(Rf_install("mcmclab.threads"));
  if (option == R_NilValue)
    return 0;
  const double count =
      Rf_isNumeric(option) && XLENGTH(option) == 1 ? Rf_asReal(option) : 0;
  if (!(count >= 1 && count == floor(count)))
    call_package_function("abort_thread_option", option);
  return count;
}

#ifdef _OPENMP
static const double SECONDS_TO_REPAY_THREADS = 2e-4, SECONDS_A_ROUND = 0.05,
                    SECONDS_A_CLAIM = 5e-5;

static int thread_count(double requested) {
  if (getpid() != thread_owner)
    return 1;
  return (int)fmin(
      fmin(requested > 0 ? requested : omp_get_max_threads(), MOST_THREADS),
      fmin(thread_cap, omp_get_thread_limit()));
}

/* The chunks that one thread starts on. Threads that took turns along a fresh
 * result would each have the kernel clear the same huge page. */
typedef struct {
  R_xlen_t next, end;
  char padding[CACHE_LINE - 2 * sizeof(R_xlen_t)];
} share;

/* Runs up to `claim` chunks of a share. False if it had none left. */
static bool run_claim(const chunked_job *job, share *from, R_xlen_t claim,
                      void *scratch) {
  const R_xlen_t first =
      __atomic_fetch_add(&from->next, claim, __ATOMIC_RELAXED);
  for (R_xlen_t k = first; k < first + claim && k < from->end; k++)
    run_one(job, k, scratch);
  return first < from->end;
}

/* Each thread works through its own share and then helps with the others, until
 * a round's time is up. Between rounds the main thread is alone, and R may jump
 * away. */
static void run_rounds(const chunked_job *job, R_xlen_t done, R_xlen_t chunks,
                       int threads, R_xlen_t claim) {
  const size_t stride = (job->scratch_bytes / CACHE_LINE + 1) * CACHE_LINE;
  char *scratch = align_to_line(R_alloc(threads * stride + CACHE_LINE, 1));
  share *shares = align_to_line(R_alloc(threads + 1, sizeof *shares));
  for (int t = 0; t < threads; t++) {
    shares[t].next = done + (chunks - done) * t / threads;
    shares[t].end = done + (chunks - done) * (t + 1) / threads;
  }
  for (bool finished = false; !finished;) {
    const double deadline = omp_get_wtime() + SECONDS_A_ROUND;
#pragma omp parallel num_threads(threads) reduction(|| : finished)
    {
      const int own = omp_get_thread_num();
      int emptied = 0;
      do {
        emptied += !run_claim(job, shares + (own + emptied) % threads, claim,
                              scratch + own * stride);
        finished = emptied == threads;
      } while (!finished && omp_get_wtime() < deadline);
    }
    R_CheckUserInterrupt();
  }
}

/* Times chunks on the main thread until it is clear whether threads repay their
 * start. Returns the number of chunks done. */
static R_xlen_t run_threaded(const chunked_job *job, R_xlen_t chunks,
                             void *scratch) {
  const int allowed = thread_count(requested_threads());
  if (allowed < 2)
    return 0;
  const double start = omp_get_wtime();
  double elapsed = 0;
  R_xlen_t done = 0;
  while (done < chunks && elapsed < SECONDS_TO_REPAY_THREADS / 10) {
    run_one(job, done++, scratch);
    elapsed = omp_get_wtime() - start;
  }
  const double each = elapsed / (double)done, left = (double)(chunks - done);
  if (left < 2 || each * left < SECONDS_TO_REPAY_THREADS)
    return done;
  /* A thread is worth starting only if it has enough work of its own. */
  const double useful = fmin(left, 2 * each * left / SECONDS_TO_REPAY_THREADS);
  const int threads = (int)fmin(allowed, useful);
  if (threads < 2)
    return done;
  /* Claims stay short, since later chunks may be far slower than these. */
  run_rounds(job, done, chunks, threads,
             (R_xlen_t)fmin(ceil(SECONDS_A_CLAIM / each), 8));
  return chunks;
}
#endif

void run_chunks(const chunked_job *job) {
  const R_xlen_t chunks = (job->items + job->chunk_size - 1) / job->chunk_size;
  char small[STACK_SCRATCH + CACHE_LINE];
  void *scratch =
      align_to_line(job->scratch_bytes <= STACK_SCRATCH
                        ? small
                        : R_alloc(job->scratch_bytes + CACHE_LINE, 1));
  R_xlen_t done = 0;
  if (chunks > 2 && !job->main_thread_only) {
#ifdef _OPENMP
    done = run_threaded(job, chunks, scratch);
#else
    requested_threads();
#endif
  }
  for (; done < chunks; done++) {
    if (done > 0)
      R_CheckUserInterrupt();
    run_one(job, done, scratch);
  }
}

const R_CallMethodDef thread_routines[] = {ROUTINE(claim_threads, 1),
                                           END_OF_ROUTINES};
