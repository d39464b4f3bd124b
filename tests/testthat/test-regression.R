# The posterior, from the pivoted QR factors of the data stacked on the prior:
# its mean, and a function that makes the columns of a matrix standard normal.
posterior_by_hand <- function(X, y, weights = 1, prior_precision = 0,
                              prior_mean = 0) {
  p <- ncol(X)
  root <- if (is.matrix(prior_precision)) {
    parts <- eigen(prior_precision, TRUE)
    sqrt(pmax(parts$values, 0)) * t(parts$vectors)
  } else {
    diag(sqrt(prior_precision), p)
  }
  rows <- rbind(sqrt(weights) * X, root)
  response <- c(sqrt(weights) * y, root %*% rep_len(prior_mean, p))
  order <- order(-rowSums(rows^2))
  factors <- qr(rows[order, , drop = FALSE], LAPACK = TRUE)
  list(
    mean = qr.coef(factors, response[order]),
    whiten = function(gap) {
      qr.R(factors) %*% as.matrix(gap)[factors$pivot, , drop = FALSE]
    }
  )
}

expect_posterior <- function(X, ..., draws = 1000) {
  y <- rnorm(nrow(X))
  want <- posterior_by_hand(X, y, ...)
  # With one seed, draws differ as their means do.
  shift <- on_threads(1, rregression(X, y, ...)) -
    on_threads(1, rregression(X, 0 * y, ...))
  error <- shift - want$mean + posterior_by_hand(X, 0 * y, ...)$mean
  testthat::expect_lt(max(abs(want$whiten(error))), 1e-3)
  if (draws > 0) {
    draw <- function() rregression(X, y, ...)
    beta <- replicate(draws, draw())
    expect_standard_normal(t(want$whiten(matrix(beta, ncol(X)) - want$mean)))
  }
}

random_design <- function(n, p) matrix(rnorm(n * p), n, p)

test_that("draws follow the posterior, with more rows or more columns", {
  set.seed(1)
  for (size in list(c(9, 1), c(30, 5), c(6, 6), c(5, 12), c(1, 3), c(0, 2))) {
    X <- random_design(size[1], size[2])
    p <- size[2]
    expect_posterior(X, rexp(size[1]), rexp(p), rnorm(p))
    expect_posterior(X, 3, matrix(random_precisions(1, p), p), 2)
  }
  expect_posterior(random_design(30, 5))
  expect_posterior(random_design(3, 6), 1, crossprod(diff(diag(6))))
})

test_that("means are right across the tiles and runs of the products", {
  set.seed(2)
  sizes <- list(
    c(2051, 2), c(3e4, 11), c(1025, 64), c(7e4, 25), c(1100, 67), c(270, 260),
    c(70, 131), c(131, 200)
  )
  for (size in sizes) {
    X <- random_design(size[1], size[2])
    expect_posterior(X, rexp(size[1]), 2, 1, draws = 0)
    draw <- function() rregression(X, X[, 1], 2, 1)
    expect_identical(on_threads(2, draw()), on_threads(1, draw()))
  }
})

test_that("prior precisions may run from 1e-20 to 1e20, or be flat", {
  set.seed(3)
  for (size in list(c(40, 12), c(8, 30))) {
    p <- size[2]
    X <- cbind(1, scale(random_design(size[1], p - 1)))
    X[, 2] <- rep(0:1, size[1] / 2)
    spread <- sample(10^seq(-20, 20, length.out = p))
    expect_posterior(X, 1, spread)
    expect_posterior(X, 1, c(1, 1e-20, rep(1, p - 2)))
    expect_posterior(X, 1, c(0, 0, spread[-(1:2)]))
    expect_posterior(X, 1, c(0, 0, rexp(p - 2)))
    expect_posterior(X[, -(1:2)], 1, 1e-20)
  }
})

test_that("collinear columns need only a proper prior", {
  set.seed(4)
  X <- cbind(diag(3)[rep(1:3, 10), ], 1)
  expect_posterior(X, 1, c(1e-20, 1e-20, 1e-20, 0))
  expect_posterior(X, 1, (diag(4) + 1) * 1e-14)
  expect_posterior(outer(1990:2020, 0:3, "^"))
  for (design in list(X, X[1:3, ], cbind(X, 0)[, -1])) {
    expect_argument_error(rregression(design, design[, 1]), "improper")
  }
  expect_argument_error(rregression(X[, -1], X[, 1], weights = 0), "improper")
  expect_argument_error(
    rregression(matrix(1, 2, 3), 1:2, 1, c(0, 0, 1)), "improper"
  )
})

test_that("an infinite precision fixes its coefficient", {
  set.seed(5)
  for (n in c(2, 9)) {
    X <- random_design(n, 3)
    beta <- rregression(X, X %*% c(5, 7, 0), 1e12, c(0, Inf, Inf), c(0, 7, 0))
    expect_identical(beta[2:3], c(7, 0))
    expect_equal(beta[1], 5, tolerance = 1e-3)
  }
})

test_that("a row of weight 0 may have no response", {
  draw <- function(y) on_threads(1, rregression(diag(3), y, c(1, 0, 2), 1))
  expect_identical(draw(c(1, NaN, 2)), draw(c(1, 5, 2)))
})

test_that("data are read as users hold them", {
  frame <- data.frame(a = 1L, b = c(2, 3, 7), c = c(TRUE, FALSE, FALSE))
  want <- on_threads(1, rregression(as.matrix(frame), c(1, 2, 3), 1, rep(2, 3)))
  expect_named(want, names(frame))
  expect_identical(on_threads(1, rregression(frame, cbind(1:3), 1L, 2)), want)
  expect_identical(on_threads(1, rregression(frame, 1:3, 1, diag(2, 3))), want)
  expect_length(rregression(1:3, 1:3), 1)
  expect_length(rregression(matrix(0, 3, 0), 1:3), 0)
})

test_that("errors name the argument and the element at fault", {
  for (X in list(cbind(1, 1:3), cbind(1, 1:3, 0, 2))) {
    refused <- function(text, design = X, y = 1:3, prior_precision = 1, ...) {
      expect_argument_error(
        rregression(design, y, prior_precision = prior_precision, ...), text
      )
    }
    p <- ncol(X)
    refused("`X` must be finite, not NA at [2, 2]", replace(X, 5, NA))
    refused("`X` must be finite", replace(X, 5, Inf), prior_precision = Inf)
    refused("`y` must be finite, not Inf at position 3", y = c(1, 2, Inf))
    refused("`y` must be a vector of length 3", y = 1:2)
    refused("`weights` must be at least 0, not -1", weights = c(1, -1, 1))
    refused("`weights` must be one number, or 3", weights = diag(3))
    refused("`prior_mean` must be finite", prior_mean = NA)
    refused("`prior_precision` must be at least 0", prior_precision = NaN)
    refused("symmetric", prior_precision = diag(p) + upper.tri(diag(p)))
    refused("semi-definite", prior_precision = (2 - diag(p)) / 1e3)
    refused("semi-definite", prior_precision = -diag(p))
    refused("overflow", X * 1e200)
  }
})

test_that("a prior with the names of the columns is matched by them", {
  X <- model.matrix(~ wt + hp, mtcars)
  draw <- function(...) withr::with_seed(1, rregression(X, mtcars$mpg, 1, ...))
  values <- c(`(Intercept)` = 1, wt = 20, hp = 300)
  turn <- c(2, 3, 1)
  expect_identical(draw(values[turn], values[turn]), draw(values, values))
  expect_identical(draw(1, cbind(values[turn])), draw(1, unname(values)))
  precision <- crossprod(X)
  expect_identical(draw(precision[turn, turn]), draw(unname(precision)))
  expect_identical(draw(c(a = 1, b = 20, c = 300)), draw(values))
})
