# Small calls of every .Call entry under gctorture(TRUE), which must give what
# they give without it. With the argument "plain" there is no torture, to suit
#   R -d valgrind -f bench/stress-memory.R --args plain
library(mcmclab)
source("tests/testthat/helper-targets.R")
torture <- !"plain" %in% commandArgs(trailingOnly = TRUE)
invisible(compiler::enableJIT(0))

# Records each call that reaches C during ordinary use.
package <- asNamespace("mcmclab")
recorded <- list()
recorder <- function(routine, ...) {
  # A few small calls of each are enough, and torture makes large ones slow.
  if (length(recorded[[routine$name]]) < 20) {
    saved <- serialize(list(...), NULL)
    recorded[[routine$name]] <<- c(recorded[[routine$name]], list(saved))
  }
  .Call(routine, ...)
}
for (name in names(package)) {
  f <- package[[name]]
  if (is.function(f) && ".Call" %in% all.names(body(f))) {
    body(f) <- do.call(substitute, list(body(f), list(.Call = recorder)))
    unlockBinding(name, package)
    assign(name, f, package)
  }
}

# The help pages' examples reach nearly every entry.
set.seed(1)
grDevices::pdf(NULL)
for (page in tools::Rd_db("mcmclab")) {
  code <- utils::capture.output(tools::Rd2ex(page))
  utils::capture.output(eval(parse(text = code), new.env(parent = package)))
}
local(envir = new.env(parent = package), {
  for (dist in list(every_kind(), transform_cubic(std_normal(2)))) {
    x <- sample_random(dist, 3)
    log_density(dist, x[1, ], gradient = TRUE)
    log_density_gradient(dist, as.data.frame(x))
    from_hypercube(dist, sobol_points(2, hypercube_dimension(dist), 1))
  }
  pair <- mix(std_normal(2), std_normal(2) |> transform_shift(1))
  check_kernel(kernel_rwm(pair, 1), pair, budget = 500)
  quantile(transform_unconstrain(prior_gig(0.5, 0, 1)), 0.5)
  describe_misfit(space_like(list(a = 0)), list(b = 0))
  format.mcmclab_distribution(pair)
  .onLoad()
  wishart <- prior_wishart(4, diag(2))
  source_of(wishart, sample_random(wishart, 2))
  invisible()
})

routines <- getDLLRegisteredRoutines("mcmclab")$.Call
missed <- setdiff(names(routines), names(recorded))
if (length(missed) > 0) stop("No call reached ", toString(missed))

replay <- function(name, arguments, torture) {
  # A fresh copy makes C read a distribution again, and not use its cache.
  arguments <- c(list(routines[[name]]), unserialize(arguments))
  set.seed(1)
  on.exit(gctorture(FALSE))
  gctorture(torture)
  do.call(.Call, arguments, quote = TRUE)
}

for (name in names(routines)) {
  calls <- recorded[[name]]
  # This entry runs R code for every chain, which torture makes very slow.
  if (name == "advance_chains") {
    chains <- vapply(calls, function(call) length(unserialize(call)[[3]]), 0)
    calls <- calls[which.min(abs(chains - 2))]
  }
  for (arguments in calls[unique(c(1, min(2, length(calls)), length(calls)))]) {
    stopifnot(identical(
      serialize(replay(name, arguments, FALSE), NULL),
      serialize(replay(name, arguments, torture), NULL)
    ))
  }
  cat(name, "agrees\n")
}
