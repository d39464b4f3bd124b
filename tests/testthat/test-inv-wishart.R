inv_wishart_by_hand <- function(x, df, S) {
  p <- NROW(S)
  log_det <- function(m) c(determinant(as.matrix(m))$modulus)
  df / 2 * log_det(S / 2) - (df + p + 1) / 2 * log_det(x) -
    sum(solve(x) * S) / 2 - p * (p - 1) / 4 * log(pi) -
    sum(lgamma((df + 1 - seq_len(p)) / 2))
}

# With S = R'R, the Cholesky root of R solve(X) R' is Bartlett's triangle.
expect_inv_wishart <- function(x, df, S) {
  p <- nrow(S)
  root <- chol(S)
  entries <- matrix(apply(x, 3, \(m) chol(root %*% solve(m, t(root)))), p^2)
  pivot <- c(diag(p) == 1)
  entries[pivot, ] <- qnorm(pchisq(entries[pivot, ]^2, df + 1 - seq_len(p)))
  kept <- which(upper.tri(S, TRUE))
  expect_standard_normal(t(entries[head(kept, 28), , drop = FALSE]))
  expect_uniform(pnorm(entries[kept, ]))
}

test_that("densities are right at every order and layout", {
  set.seed(1)
  for (p in c(1:3, 14, 45)) {
    n <- if (p < 10) 259 else 3
    x <- random_precisions(n, p)
    for (laws in list(c(1, 1), c(n, 1), c(1, n), c(n, n))) {
      df <- p - 1 + 10^runif(laws[1], -2, 2)
      S <- random_precisions(laws[2], p)
      want <- vapply(seq_len(n), function(i) {
        inv_wishart_by_hand(
          x[, , i], df[min(i, laws[1])], S[, , min(i, laws[2])]
        )
      }, 0)
      expect_equal(dinv_wishart(x, df, S, log = TRUE), want, tolerance = 1e-10)
    }
  }
  expect_equal(
    dinv_wishart(1 + 1e-8, 2e15, 2e15), dinv_gamma(1 + 1e-8, 1e15, 1e15)
  )
  expect_equal(
    dinv_wishart(diag(2) * 1e300, 3, diag(2) * 1e-300, log = TRUE),
    inv_wishart_by_hand(diag(2) * 1e300, 3, diag(2) * 1e-300)
  )
})

test_that("draws follow the law, and are exactly symmetric", {
  set.seed(2)
  for (p in c(1, 3, 14)) {
    S <- random_precisions(2, p)
    first <- matrix(S[, , 1], p)
    x <- rinv_wishart(2000, p + 1.5, first)
    expect_identical(x, aperm(x, c(2, 1, 3)))
    expect_inv_wishart(x, p + 1.5, first)
    mixed <- rinv_wishart(2000, p + c(1.5, 30), S)
    expect_inv_wishart(
      mixed[, , c(FALSE, TRUE), drop = FALSE], p + 30, matrix(S[, , 2], p)
    )
    single <- replicate(1000, rinv_wishart(1, p + 2, first))
    expect_inv_wishart(array(single, c(p, p, 1000)), p + 2, first)
  }
  S <- diag(c(1e-20, 1, 1e20))
  expect_true(all(is.finite(dinv_wishart(rinv_wishart(99, 5, S), 5, S, TRUE))))
  x <- rinv_wishart(999, 2.001, diag(3))
  expect_true(all(is.finite(rmvn_canonical(999, 1:3, x))))
  draw <- function() rinv_wishart(3e4, 4, diag(3))
  expect_identical(on_threads(2, draw()), on_threads(1, draw()))
})

test_that("points off the support have density 0, and bad laws are errors", {
  x <- array(c(1, 2, 2, 1, 1, 0.5, 0, 1, Inf, 0, 0, 1, 1, NA, 0, 1), c(2, 2, 4))
  expect_identical(dinv_wishart(x, 3, diag(2)), c(0, 0, 0, NA))
  expect_argument_error(rinv_wishart(4, 3, x), "`S[, , 1]` must be positive")
  expect_argument_error(rinv_wishart(1, 1, diag(2)), "`df` must be finite and")
  expect_argument_error(dinv_wishart(diag(3), 3, diag(2)), "`x` must be 2 by 2")
  named <- cov(cars)
  expect_identical(dimnames(rinv_wishart(2, 3, named)[, , 1]), dimnames(named))
})
