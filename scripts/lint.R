# Lints all R code in the project, vignettes included.

# What the linted code calls must be visible.
library(testthat)
library(mcmclab, warn.conflicts = FALSE)
source("bench/harness.R")
source("bench/by-hand.R")
invisible(testthat::source_test_helpers("tests/testthat", globalenv()))

lints <- lintr::lint_dir(".", pattern = "[.]R(md)?$")
print(lints)
quit(status = as.integer(length(lints) > 0))
