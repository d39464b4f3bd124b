# Whether `u` is uniform, by the bound of Dvoretzky, Kiefer and Wolfowitz at
# level 1e-7.
expect_uniform <- function(u) {
  n <- length(u)
  gap <- max(abs(sort(u, na.last = TRUE) - (seq_len(n) - 0.5) / n))
  testthat::expect_lt(gap, sqrt(log(2 / 1e-7) / (2 * n)) + 0.5 / n)
}

# Whether the rows of `z` are standard normal: their entries, their lengths, and
# their means and covariances one by one.
expect_standard_normal <- function(z) {
  expect_uniform(pnorm(z))
  expect_uniform(pchisq(rowSums(z^2), ncol(z)))
  moments <- crossprod(cbind(1, z)) / nrow(z) - diag(ncol(z) + 1)
  diag(moments) <- diag(moments) / sqrt(2)
  testthat::expect_lt(max(abs(moments)) * sqrt(nrow(z)), 7)
}

expect_argument_error <- function(code, text) {
  testthat::expect_error(
    code, text,
    fixed = TRUE, class = "mcmclab_error_argument"
  )
}

# An array of `n` positive definite matrices of order `p`.
random_precisions <- function(n, p) rWishart(n, p + 3, diag(p))

on_threads <- function(threads, code) {
  withr::local_options(mcmclab.threads = threads)
  withr::with_seed(1, code)
}
