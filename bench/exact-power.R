# The smallest size of each wrong_kernel() bug that is caught 9 times in 10, by
# check_kernel() and by mcunit's method, and the transitions that it then takes.
# The budget is fixed. Sizes are 1 and its divisions by sqrt(2).
# Usage: Rscript bench/exact-power.R [DIMENSION]
library(mcmclab)
two_sample_test <- source("bench/two-sample-test.R")$value
dimension <- as.integer(c(commandArgs(TRUE), 2)[[1]])
alpha <- 1e-5

checkers <- list(
  ours = function(case) {
    check <- check_kernel(case$kernel, case$target, alpha, budget = 2e5)
    c(caught = check$verdict == "fail", transitions = check$transitions)
  },
  tuned = function(case) {
    two_sample_test(
      case$kernel, case$target, alpha,
      statistics = function(x) cbind(x, log_density(case$target, x)),
      n = 10000, thinning = 10
    )
  }
)

# The geometric mean of the transitions in `runs` runs, or NA once more than a
# tenth of them have missed.
cost_at <- function(checker, bug, rung, runs) {
  case <- wrong_kernel(bug, dimension, 2^(-rung / 2))
  results <- NULL
  for (run in seq_len(runs)) {
    results <- rbind(results, checker(case))
    if (sum(!results[, 1]) > runs %/% 10) {
      return(NA)
    }
  }
  exp(mean(log(results[, 2])))
}

# Single runs go down to the first miss, and ten at a time come back up.
smallest_caught <- function(checker, bug) {
  rung <- 0
  while (rung < 40 && !is.na(cost_at(checker, bug, rung, 1))) rung <- rung + 2
  for (rung in rev(seq_len(rung) - 1)) {
    cost <- cost_at(checker, bug, rung, 10)
    if (!is.na(cost)) {
      return(c(signif(2^(-rung / 2), 2), signif(cost, 2)))
    }
  }
  c("none", "")
}

set.seed(2024)
for (name in names(checkers)) {
  cat("\n|", name, "| Size | Transitions |\n")
  for (bug in with(wrong_kernels(), bug[!invariant])) {
    cells <- c(bug, smallest_caught(checkers[[name]], bug))
    cat("|", paste(cells, collapse = " | "), "|\n")
  }
}
