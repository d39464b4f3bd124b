# What the simulations of check_draws() and check_calibration() share.
library(mcmclab)
source("tests/testthat/helper-chains.R")

# Arguments: a regular expression that selects scenarios, and a factor on the
# number of runs.
arguments <- commandArgs(trailingOnly = TRUE)
selected <- if (length(arguments) > 0) arguments[[1]] else ""
run_factor <- if (length(arguments) > 1) as.double(arguments[[2]]) else 1

# Prints one row of a Markdown table. `checks(runs)` gives a list of results.
scenario <- function(name, runs, checks) {
  if (!grepl(selected, name, perl = TRUE)) {
    return(invisible())
  }
  set.seed(sum(utf8ToInt(name)))
  results <- checks(ceiling(runs * run_factor))
  verdicts <- vapply(results, `[[`, "", "verdict")
  p <- vapply(results, `[[`, 0, "p_value")
  counts <- c(
    length(results), table(factor(verdicts, c("pass", "inconclusive", "fail"))),
    sum(p < 0.05, na.rm = TRUE)
  )
  cat("|", paste(c(name, counts), collapse = " | "), "|\n")
}

heading <- function(title) {
  cat("\n|", title, "| Runs | Pass | Inconclusive | Fail | p < 0.05 |\n")
  cat("|---|--:|--:|--:|--:|--:|\n")
}
