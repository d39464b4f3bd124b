test_that("a prior is its law, through every verb", {
  set.seed(1)
  p <- c(0.001, 0.3, 0.9)
  for (prior in one_of_each_prior()) {
    law <- function(prefix, x, ...) {
      name <- paste0(prefix, node_of(prior)$routine)
      do.call(name, c(list(x, ...), prior$arguments))
    }
    x <- law("q", p)
    expect_equal(c(from_hypercube(prior, p)), x)
    expect_equal(quantile(prior, p), x)
    expect_equal(marginal_cdf(prior, x), p)
    expect_equal(log_density(prior, x), law("d", x, log = TRUE))
    expect_equal(
      log_density_gradient(prior, x), c(numeric_gradient(prior, matrix(x))),
      tolerance = 1e-6
    )
    expect_identical(log_density(prior, c(-2, NA, Inf)), c(-Inf, NA, -Inf))
    u <- marginal_cdf(prior, sample_random(prior, 5000))
    expect_gt(ks.test(u, "punif")$p.value, 1e-4)
  }
})

test_that("priors match the reference slopes and moments", {
  errors <- function(file, fields, value, relative = FALSE) {
    rows <- read.csv(test_path("fixtures", file))
    vapply(split(rows, seq_len(nrow(rows))), function(row) {
      theta <- unname(unlist(row[paste0("p", 1:4)]))
      prior <- do.call(law_priors[[row$law]], as.list(theta[!is.na(theta)]))
      got <- unname(unlist(value(prior, row$x)))
      want <- unname(unlist(row[fields]))
      known <- is.finite(want)
      scale <- pmax(abs(want), !relative | want == 0)
      error <- max(0, (abs(got - want) / scale)[known])
      if (!identical(got[!known], want[!known])) error <- Inf
      error / if (row$regime == "ordinary") 1 else 1e3
    }, 0)
  }
  both <- function(prior, x) {
    c(log_density(prior, x), log_density_gradient(prior, x))
  }
  expect_lt(
    max(errors("laws.csv", c("log_density", "dlog_density"), both)), 1e-12
  )
  expect_lt(max(errors(
    "moments.csv", c("mean", "variance", "skewness", "excess_kurtosis"),
    function(prior, x) exact_moments(prior), c(TRUE, TRUE, FALSE, FALSE)
  )), 1e-10)
})

test_that("a Dirichlet has its density, covariance and Beta marginals", {
  set.seed(2)
  alpha <- c(2, 3, 5)
  prior <- prior_dirichlet(alpha)
  x <- c(0.2, 0.3, 0.5)
  expect_equal(
    log_density(prior, x),
    lgamma(10) - sum(lgamma(alpha)) + sum((alpha - 1) * log(x))
  )
  expect_identical(log_density(prior, c(0.5, 0.5, 0.5)), -Inf)
  expect_equal(marginal_cdf(prior, x), pbeta(x, alpha, 10 - alpha))
  expect_equal(quantile(prior, 1:2 / 4)[, 1], qbeta(1:2 / 4, 2, 8))
  for (draws in list(sample_sobol(prior, 2^14), sample_random(prior, 1e5))) {
    expect_equal(rowSums(draws), rep(1, nrow(draws)))
    expect_equal(cov(draws), exact_moments(prior)$variance, tolerance = 0.01)
    expect_lt(largest_z(draws, mean(prior)), 4)
  }
  sparse <- sample_sobol(prior_dirichlet(rep(1e-4, 3)), 1024)
  expect_equal(colMeans(sparse), rep(1 / 3, 3), tolerance = 0.02)
})
