textbook_log_density <- function(x, alpha) {
  lgamma(rowSums(alpha)) + rowSums((alpha - 1) * log(x) - lgamma(alpha))
}

# The largest gap between a component's empirical and Beta CDFs, over the bound
# of Dvoretzky, Kiefer and Wolfowitz at level 1e-6. Each point is judged by the
# smaller of the component and the rest, whose logarithm keeps its digits.
marginal_ratio <- function(log_x, alpha, j) {
  beta_cdf <- function(log_q, a, b) {
    ifelse(log_q < -600, exp(a * log_q - log(a) - lbeta(a, b)),
           pbeta(exp(pmax(log_q, -600)), a, b))
  }
  others <- log_x[, -j, drop = FALSE]
  top <- others[cbind(seq_len(nrow(others)), max.col(others, "first"))]
  log_rest <- top + log(rowSums(exp(others - top)))
  p <- sort(ifelse(
    log_x[, j] < log_rest, beta_cdf(log_x[, j], alpha[j], sum(alpha[-j])),
    1 - beta_cdf(log_rest, sum(alpha[-j]), alpha[j])
  ))
  n <- length(p)
  max(1:n / n - p, p - (1:n - 1) / n) / sqrt(log(2 / 1e-6) / (2 * n))
}

expect_marginals <- function(log_x, alpha, which = seq_along(alpha)) {
  ratios <- vapply(which, marginal_ratio, 0, log_x = log_x, alpha = alpha)
  testthat::expect_lt(max(ratios), 1, label = toString(utils::head(alpha)))
}

# A log density may be near 0 by chance, and then has no relative accuracy.
expect_textbook <- function(got, x, alpha) {
  want <- textbook_log_density(x, alpha)
  testthat::expect_lt(mean(abs(got - want)) / max(1, mean(abs(want))), 1e-12)
}

test_that("the density is the textbook's, for every shape of input", {
  set.seed(1)
  for (size in c(2, 3, 40, 700)) {
    for (n in c(1, 5, 300)) {
      alpha <- matrix(10^runif(n * size, -1, 1.5), n)
      x <- rdirichlet(n, alpha)
      first <- alpha[rep(1, n), , drop = FALSE]
      expect_textbook(ddirichlet(x, alpha, log = TRUE), x, alpha)
      expect_textbook(ddirichlet(x, alpha[1, ], log = TRUE), x, first)
    }
  }
})

test_that("two components give dbeta(), at any size of alpha", {
  sizes <- c(1e-310, 1e-20, 0.3, 1, 7.9, 8.1, 1e4, 1e15, 1e200)
  grid <- expand.grid(x = c(2^-40, 0.25, 0.5, 1 - 2^-30), a = sizes, b = sizes)
  got <- ddirichlet(cbind(grid$x, 1 - grid$x), grid[-1], log = TRUE)
  # dbeta() keeps its digits only with the smaller shape first.
  want <- with(grid, {
    dbeta(ifelse(a < b, x, 1 - x), pmin(a, b), pmax(a, b), log = TRUE)
  })
  expect_rows(scaled_error(got, want) < 1e-10, grid, "density")
  expect_equal(ddirichlet(c(0.5, 0.5), c(1e15, 1e15)), 35682482.32,
               tolerance = 1e-10)
  expect_equal(ddirichlet(c(0.5, 0.5), c(1e308, 1e308)), 2 * sqrt(1e308 / pi))
  expect_equal(ddirichlet(c(1e-320, 1), c(3, 0.7), log = TRUE),
               2 * log(1e-320) - lbeta(3, 0.7), tolerance = 1e-14)
})

test_that("edges and points off the simplex get their limits", {
  edge <- c(0, 0.5, 0.5)
  alpha <- cbind(c(1, 0.5, 2, 0), 1, 1)
  expect_equal(ddirichlet(edge, alpha), c(2, Inf, 0, 1))
  expect_equal(ddirichlet(edge, c(1, 2, 3)), 60 * 0.5^3)
  expect_equal(ddirichlet(c(0, 0, 1), c(0.5, 2, 1)), 0)
  expect_equal(ddirichlet(c(0.2, 0.3, 0.5), c(0, 1, 1)), 0)
  off <- rbind(rep(0.5, 3), c(-0.1, 0.6, 0.5), c(Inf, -Inf, 1), rep(0.333, 3))
  expect_equal(ddirichlet(off, c(2, 2, 2)), rep(0, 4))
  expect_equal(ddirichlet(rep(0.333333333, 3), c(1, 1, 1)), 2)
})

test_that("missing values pass and invalid alphas warn", {
  half <- c(0.5, 0.5)
  expect_silent(got <- ddirichlet(rbind(c(NA, 1), c(NaN, 1), half), c(1, 1)))
  expect_equal(is.na(got) + is.nan(got), c(1, 2, 0))
  expect_identical(expect_silent(ddirichlet(half, c(NA, 1))), NA_real_)
  alpha <- rbind(c(-1, 2), c(0, 0), c(Inf, 1), c(1, 1))
  expect_warning(got <- ddirichlet(half, alpha), "NaNs produced")
  expect_equal(got, c(NaN, NaN, NaN, 1))
  for (log in c(FALSE, TRUE)) {
    expect_warning(x <- rdirichlet(5, rbind(alpha, NA), log), "NAs produced")
    expect_equal(rowSums(is.nan(x)), c(2, 2, 2, 0, 2))
  }
  expect_warning(x <- rdirichlet(2, c(1, -1)), "NAs produced")
  expect_true(all(is.nan(x)))
  expect_warning(x <- rdirichlet(2, alpha[0, ]), "NAs produced")
  expect_identical(x, matrix(NA_real_, 2, 2))
})

test_that("data frames, integers, tables and empty input are understood", {
  set.seed(2)
  x <- rdirichlet(600, c(a = 2, b = 3, c = 5))
  want <- ddirichlet(x, c(2, 3, 5))
  expect_equal(colnames(x), c("a", "b", "c"))
  expect_equal(ddirichlet(as.data.frame(x), c(2L, 3L, 5L)), want)
  expect_equal(ddirichlet(x, rbind(c(2L, 3L, 5L), c(2L, 3L, 5L))), want)
  counts <- table(rep(c("a", "b", "c"), c(2, 3, 5)))
  set.seed(2)
  expect_identical(rdirichlet(600, counts), x)
  expect_identical(ddirichlet(x[0, ], 1:3), numeric())
  expect_identical(ddirichlet(as.data.frame(x)[0, ], 1:3), numeric())
  expect_equal(dim(rdirichlet(0, 1:3)), c(0, 3))
  expect_equal(rdirichlet(c(7, 7), 4), matrix(1, 2, 1))
})

test_that("bad arguments are named", {
  expect_refused <- function(call, pattern) {
    expect_error(call, pattern, class = "mcmclab_error_argument")
  }
  expect_refused(ddirichlet(c(0.5, 0.5), 1:3), "`x` must have 3 components")
  expect_refused(ddirichlet("a", 1), "`x` must be a numeric vector")
  expect_refused(ddirichlet(data.frame(p = 1, id = "a"), 1:2), "column `id`")
  expect_refused(rdirichlet(1, NULL), "`alpha`")
  expect_refused(rdirichlet(1, factor(1:2)), "`alpha`")
  expect_refused(rdirichlet(1, array(1, c(2, 2, 2))), "`alpha`")
  expect_refused(rdirichlet(1, numeric()), "`alpha`")
  expect_refused(rdirichlet(-1, 1:2), "`n`")
  expect_refused(rdirichlet(2^31, 1:2), "`n`")
  expect_refused(rdirichlet(1, 1:2, log = NA), "`log`")
})

test_that("draws have Beta marginals, with shared and varying alphas", {
  set.seed(3)
  n <- 2e4
  alphas <- rbind(
    c(2, 3, 5), c(0.5, 1, 1.01), c(0.1, 0.3, 0.99), c(1e-4, 1e-4, 3e-4),
    c(1e-300, 2e-300, 1e-299), c(1e-3, 5, 1e6), c(1e12, 2e12, 1e14)
  )
  mixed <- rdirichlet(n * nrow(alphas), alphas, log = TRUE)
  for (i in seq_len(nrow(alphas))) {
    expect_marginals(rdirichlet(n, alphas[i, ], log = TRUE), alphas[i, ])
    expect_marginals(mixed[seq(i, nrow(mixed), nrow(alphas)), ], alphas[i, ])
  }
  mixed <- rdirichlet(4 * n, alphas[1:4, ])
  for (i in 1:3) {
    expect_marginals(log(rdirichlet(n, alphas[i, ])), alphas[i, ])
    expect_marginals(log(mixed[seq(i, 4 * n, 4), ]), alphas[i, ])
  }
})

test_that("single draws and long ones have Beta marginals", {
  set.seed(4)
  for (alpha in list(c(0.2, 1, 4), rep_len(c(0.3, 2, 9), 300))) {
    x <- t(replicate(3000, rdirichlet(1, alpha)[1, ]))
    expect_marginals(log(x), alpha, c(1:2, length(alpha)))
  }
})

test_that("extreme alphas still give points of the simplex", {
  set.seed(5)
  alpha <- as.matrix(expand.grid(c(0, absurd_sizes), absurd_sizes, c(0, 1e-4)))
  for (x in list(rdirichlet(5000, alpha), exp(rdirichlet(5000, alpha, TRUE)))) {
    expect_equal(rowSums(x), rep(1, 5000), tolerance = 1e-15)
    expect_false(anyNA(ddirichlet(x, alpha)))
  }
  expect_equal(rowSums(rdirichlet(1e4, rep(1e-4, 3))), rep(1, 1e4))
  expect_true(all(rdirichlet(1e3, c(5, 9, 0, 8))[, 3] == 0))
  expect_true(all(is.finite(rdirichlet(1e3, rep(0.001, 100), log = TRUE))))
  expect_equal(colMeans(rdirichlet(1e4, c(1, 0, 3) * 2^-1074)),
               c(0.25, 0, 0.75), tolerance = 0.05)
  expect_equal(rdirichlet(1, c(0.5e308, 1.5e308)), cbind(0.25, 0.75))
})

test_that("threads change no Dirichlet draw", {
  draws <- function(threads) {
    withr::local_options(mcmclab.threads = threads)
    withr::with_seed(6, rdirichlet(1e5, c(0.3, 2, 5)))
  }
  expect_identical(draws(2), draws(1))
})

test_that("the Dirichlet density agrees with extraDistr", {
  skip_if_not_installed("extraDistr")
  set.seed(7)
  alpha <- matrix(runif(28, 0.5, 9), 7)
  x <- rdirichlet(50, alpha)
  expect_equal(ddirichlet(x, alpha), extraDistr::ddirichlet(x, alpha))
})

test_that("log shares keep a density where the shares underflow", {
  set.seed(8)
  alpha <- c(30, 70, 0.002)
  logs <- rdirichlet(600, alpha, log = TRUE)
  want <- drop(logs %*% (alpha - 1)) + lgamma(sum(alpha)) - sum(lgamma(alpha))
  expect_true(any(logs < -750))
  expect_equal(ddirichlet(logs, alpha, log = TRUE, log_x = TRUE), want)
  expect_equal(ddirichlet(logs, rbind(alpha, alpha), TRUE, TRUE), want)
  x <- rbind(c(0, 0.5, 0.5), c(0.5, 0.5, 0.5), c(NA, 0, 1), c(Inf, 0, 0))
  expect_equal(ddirichlet(log(x), 1:3, log_x = TRUE), ddirichlet(x, 1:3))
  expect_identical(ddirichlet(c(0, -1e4), c(1, 0), log_x = TRUE), 0)
})
