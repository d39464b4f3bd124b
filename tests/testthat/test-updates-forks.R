test_that("a point mass needs no indicator", {
  x <- scale(as.matrix(mtcars[c("wt", "hp", "qsec")]))
  y <- drop(scale(mtcars$mpg))
  level <- function(b) {
    sum(dnorm(b[b != 0], log = TRUE)) - sum((y - x %*% b)^2) / 2
  }
  sweep <- function(odds = 1, spread = 1) {
    function(b) {
      for (j in 1:3) {
        m <- sum(x[, j] * (y - x[, -j] %*% b[-j])) / 32
        p <- plogis(log(odds / sqrt(32)) + 16 * m^2)
        b[j] <- if (runif(1) < p) rnorm(1, m, spread / sqrt(32)) else 0
      }
      b
    }
  }
  set.seed(1)
  expect_passes(check_updates(sweep(), level, numeric(3)))
  for (wrong in list(sweep(odds = 1.01), sweep(spread = 1.01))) {
    expect_equal(check_updates(wrong, level, numeric(3))$verdict, "fail")
  }
})

test_that("a point mass of fixed chance is no random scan", {
  level <- function(b) if (b == 0) log(0.7) else log(0.3 * dnorm(b))
  verdict <- function(p, slab = function() rnorm(1)) {
    sweep <- function(b) if (runif(1) < p) slab() else 0
    check_updates(sweep, level, 0.5)$verdict
  }
  set.seed(2)
  expect_equal(verdict(0.3), "pass")
  expect_equal(verdict(0.4), "fail")
  expect_false(verdict(1 - 1e-12) == "pass")
  expect_false(verdict(0.6, function() rnorm(1) * rbinom(1, 1, 0.5)) == "fail")
})

test_that("a slab that can land on the point mass is not accused", {
  level <- function(b) {
    if (b == 0) log(0.7) else if (b > 0) log(0.6 * dnorm(b)) else -Inf
  }
  clamped <- function(b) if (runif(1) < 0.6) max(0, rnorm(1)) else 0
  folded <- function(b) if (runif(1) < 0.3) abs(rnorm(1)) else 0
  set.seed(3)
  for (sweep in list(clamped, folded)) {
    expect_false(check_updates(sweep, level, 0.5)$verdict == "fail")
  }
})
