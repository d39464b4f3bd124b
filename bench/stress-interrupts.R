# Sends this process SIGINT during each kind of long call, on one and on two
# threads. Prints how long the call took to stop, and how much resident memory
# further interrupts left behind. Needs Linux.
library(mcmclab)

bent <- std_normal(1) |> transform_elongate(1)
many <- mix(rep(list(bent), 2e4))
deep <- Reduce(function(dist, i) transform_elongate(dist, 1e-4), 1:400, bent)
at <- function(b) std_normal(1) |> transform_shift(b)
picky <- mix(at(-9), at(9), weights = directional_weight(1))
dense <- std_normal(1000) |> transform_linear(diag(1000) + 1e-3)
heavy <- std_normal(10) |> transform_elongate(1)
u <- runif(1e7)
h <- 20 * u

calls <- expression(
  log_density(many, u), log_density_gradient(many, u),
  sample_random(deep, 1e7), sample_random(picky, 1e7),
  sample_sobol(deep, 1e7), sample_sobol(picky, 1e7), sample_sobol(dense, 5e4),
  sample_sobol(prior_dirichlet(1:21201), 4096), from_hypercube(deep, u),
  sobol_points(2^26, 8, scramble = TRUE), quantile(many, u[1:100]),
  dpg(u, h), ppg(u, h), qpg(u, h), qgig(u, h, 1, 1), qht(u, h), rpg(1e8, h),
  rgig(2e8, h, 1, 1), rdirichlet(1e8, c(0.1, 1, 2)),
  rinv_wishart(1e5, 50, diag(40)), rmvn_canonical(2e4, 1:3000, diag(3000)),
  mix(heavy, heavy, weights = directional_weight(rep(1, 10))),
  transform_linear(std_normal(1500), diag(1500) + 1e-3),
  transform_custom(
    std_normal(1000), exp, log, rowSums, function(x, v) (v - 1) * exp(-x)
  )
)

# Seconds from the signal to the return, or NA if the call had ended by then.
stopping_time <- function(call, delay = 0.15) {
  stamp <- tempfile()
  system(wait = FALSE, sprintf(
    "(sleep %g; date +%%s.%%N > %s; kill -INT %d)", delay, stamp, Sys.getpid()
  ))
  ended <- Inf
  stopped <- tryCatch(
    {
      eval(call)
      ended <- as.double(Sys.time())
      Sys.sleep(60)
    },
    interrupt = function(condition) as.double(Sys.time())
  )
  sent <- scan(stamp, quiet = TRUE)
  if (ended < sent) NA else stopped - sent
}

resident_megabytes <- function() {
  gc()
  line <- grep("^VmRSS", readLines("/proc/self/status"), value = TRUE)
  as.double(gsub("\\D", "", line)) / 1024
}

cat("| Call | Threads | Worst seconds | Megabytes kept |\n|---|--:|--:|--:|\n")
# An argument is a regular expression that selects calls.
selected <- c(commandArgs(trailingOnly = TRUE), "")[[1]]
for (call in calls[grepl(selected, calls)]) {
  for (threads in 1:2) {
    options(mcmclab.threads = threads)
    seconds <- stopping_time(call)
    before <- resident_megabytes()
    seconds <- max(seconds, replicate(2, stopping_time(call)))
    cat(sprintf(
      "| `%s` | %d | %.2f | %.1f |\n",
      strtrim(deparse1(call), 60), threads, seconds,
      resident_megabytes() - before
    ))
  }
}
