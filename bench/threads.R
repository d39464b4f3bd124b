# Says where a second thread's gain goes. Run it on an otherwise idle machine
# with at least two cores, and not on Windows.
#
#   Rscript bench/threads.R
#
# `speed_up` is the wall time on one thread over that on two. `ceiling` is what
# two processes, each on one thread, gain over one: the machine's own limit.

library(mcmclab)
set.seed(1)

chain <- std_normal(10) |>
  transform_linear(diag(10) + 0.1) |>
  transform_elongate(0.3) |>
  transform_shift(1:10)
points <- sample_random(chain, 2e5)
x <- runif(1e7)
some <- x[1:1e6]
few <- x[1:1e5]

jobs <- alist(
  `chain with gradient, 2e5` = log_density(chain, points, gradient = TRUE),
  `chain, 2e5` = log_density(chain, points),
  `dinvgauss, 1e5` = dinvgauss(few, 1.5, 2),
  `dinvgauss, 1e6` = dinvgauss(some, 1.5, 2),
  `dinvgauss, 1e7` = dinvgauss(x, 1.5, 2),
  `dpg, 1e6` = dpg(some, 3, some)
)

# Mean wall seconds of a call, which includes its share of garbage collection.
seconds <- function(job, threads, budget = 0.25) {
  options(mcmclab.threads = threads)
  eval(job)
  start <- bench::hires_time()
  calls <- 0
  while ((spent <- bench::hires_time() - start) < budget) {
    eval(job)
    calls <- calls + 1
  }
  as.numeric(spent) / calls
}

# A child's first calls copy its parent's pages, so they are not counted.
in_children <- function(job, count) {
  children <- lapply(seq_len(count), function(i) {
    parallel::mcparallel(c(seconds(job, 1), seconds(job, 1))[2])
  })
  mean(unlist(parallel::mccollect(children)))
}

rows <- lapply(jobs, function(job) {
  laps <- replicate(5, c(
    seconds(job, 1), seconds(job, 2), in_children(job, 1), in_children(job, 2)
  ))
  least <- apply(laps, 1, min)
  c(
    ms = 1e3 * least[1], speed_up = least[1] / least[2],
    ceiling = 2 * least[3] / least[4]
  )
})
print(do.call(rbind, rows), digits = 3)
