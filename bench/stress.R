# A million hostile argument combinations, from the sweeps that the tests run
# briefly. Arguments: a seed, and a factor on the counts.
library(mcmclab)
# The helpers see the package's own functions, as they do in the tests.
helpers <- new.env(parent = asNamespace("mcmclab"))
sys.source("tests/testthat/helper-laws.R", helpers)
sys.source("tests/testthat/helper-stress.R", helpers)
invisible(list2env(as.list(helpers), globalenv()))

arguments <- as.double(commandArgs(trailingOnly = TRUE))
set.seed(if (length(arguments) > 0) arguments[[1]] else 1)
scale <- if (length(arguments) > 1) arguments[[2]] else 1

# Prints one row of a Markdown table, then any faults. Returns their number.
report <- function(name, items, count, sweep) {
  count <- ceiling(count * scale)
  seconds <- system.time(faults <- unlist(lapply(items, sweep, count)))[[1]]
  cat(sprintf(
    "| %s | %.0f | %d | %.0f |\n",
    name, count * length(items), length(faults), seconds
  ))
  writeLines(utils::head(unique(as.character(faults)), 50))
  length(faults)
}

exports <- sort(getNamespaceExports("mcmclab"))
slow <- grepl("^(check|benchmark|expect)_|_catalog$", exports)
cat("| Sweep | Combinations | Faults | CPU seconds |\n|---|--:|--:|--:|\n")
faults <- c(
  report("Laws", names(law_priors), 140000, sweep_law),
  report("Calls of checks", exports[slow], 300, sweep_calls),
  report("Other calls", exports[!slow], 500, sweep_calls),
  report("Nestings", 1, 3000, function(item, count) sweep_targets(count))
)
quit(status = sum(faults) > 0)
