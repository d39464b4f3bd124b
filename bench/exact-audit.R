# The "rules out" sentence of check_kernel() and check_joint(). For each case,
# a right kernel passes and states its bounds. Errors of just those sizes are
# then planted, in several forms, to see how often they still pass.
# Usage: Rscript bench/exact-audit.R [RUNS]
library(mcmclab)
runs <- as.integer(c(commandArgs(TRUE), 10)[[1]])

stated <- function(check, words) {
  text <- regmatches(
    check$diagnosis[1], regexec(paste(words, "([0-9.]+)"), check$diagnosis[1])
  )
  as.double(text[[1]][2])
}

# The kernel whose long-run law is that of `kernel`, with coordinates `j`
# stretched about `centre` and then shifted.
planted <- function(kernel, j, centre, scale, shift) {
  function(x, ...) {
    at <- centre(...)
    x[j] <- at + (x[j] - shift - at) / scale
    x <- kernel(x, ...)
    replace(x, j, at + (x[j] - at) * scale + shift)
  }
}

audit <- function(name, check, kernel, j, sd = 1, centre = function(...) 0) {
  right <- check(kernel)
  shift <- stated(right, "shift above")
  scale <- stated(right, "a scale error above") / 100
  overall <- stated(right, "overall scale error above") / 100
  forms <- list(
    shift = list(j, 1, shift * sd), wider = list(j, 1 + scale, 0),
    narrower = list(j, 1 - scale, 0), overall = list(TRUE, 1 + overall, 0)
  )
  passed <- vapply(forms, function(form) {
    if (anyNA(unlist(form))) {
      return(NA_real_)
    }
    wrong <- planted(kernel, form[[1]], centre, form[[2]], form[[3]])
    sum(replicate(runs, check(wrong)$verdict == "pass"))
  }, 0)
  cells <- c(name, shift, paste0(100 * scale, "%"), passed)
  cat("|", paste(cells, collapse = " | "), "|\n")
}

on_target <- function(name, target, scale, j, sd) {
  log_p <- log_density_fn(target)
  size <- dimension(target)
  walk <- function(x) {
    y <- x + scale * rnorm(size)
    if (log(runif(1)) < log_p(y) - log_p(x)) y else x
  }
  audit(name, function(kernel) check_kernel(kernel, target), walk, j, sd)
}

set.seed(2024)
cat("| Case | Shift | Scale | Shifted | Wider | Narrower | All wider |\n")
on_target("Normal, 2-D", std_normal(2), 1.7, 2, 1)
on_target("Normal, 10-D", std_normal(10), 0.75, 7, 1)
on_target("Funnel", transform_funnel(std_normal(2)), 1.5, 2, exp(1))
# With no variance, a standard deviation is that of a normal as wide in the
# middle.
on_target("Cauchy", target_catalog()$cauchy_tails, 3, 2, 1 / qnorm(0.75))
audit(
  "Joint, normal mean",
  function(kernel) check_joint(std_normal(1), \(mu) rnorm(9, mu), kernel),
  function(mu, y) 0.8 * mu + 0.2 * sum(y) / 10 + 0.6 * rnorm(1) / sqrt(10),
  1, 1 / sqrt(10), function(y) sum(y) / 10
)
