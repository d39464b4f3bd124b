# `sweep(FALSE)` is right, and `sweep(TRUE)` has a bug in one variable's update.
expect_pinned <- function(sweep, level, init, variable) {
  right <- check_updates(sweep(FALSE), level, init)
  testthat::expect_identical(right$verdict, "pass")
  wrong <- check_updates(sweep(TRUE), level, init)$updates
  testthat::expect_identical(
    unique(wrong$variables[wrong$verdict == "wrong"]), variable
  )
}

test_that("choices that ifelse() discards are left out", {
  set.seed(1)
  y <- c(0, 3, 0, 1, 0, 2)
  level <- function(s) sum(dpois(y, 2 * s$r, TRUE), dbinom(s$r, 1, 0.6, TRUE))
  sweep <- function(bug) {
    chance <- 0.6 * exp(-2) / (0.6 * exp(-2) + 0.4 + 0.1 * bug)
    function(s) list(r = ifelse(y > 0, 1, rbinom(6, 1, chance)))
  }
  expect_pinned(sweep, level, list(r = rep(1, 6)), "r")
})

test_that("labels may be indicators, and a random order may come first", {
  set.seed(2)
  y <- c(-1, 0.2, 0.9, 2)
  like <- outer(y, 1:3 - 2, dnorm)
  level <- function(s) sum(log(like) * s$z, (colSums(s$z) + 1) * log(s$w))
  sweep <- function(bug) {
    function(s) {
      s$z <- t(apply(like, 1, function(p) rmultinom(1, 1, p * s$w)))
      g <- rgamma(3, 2 - bug + colSums(s$z))
      replace(s, "w", list(g / sum(g)))
    }
  }
  expect_pinned(sweep, level, list(z = diag(3)[c(1:3, 3), ], w = 1:3 / 6), "w")

  level <- function(s) sum(log(like[cbind(1:4, s$z)]), -s$m^2 / 2)
  shuffled <- function(bug) {
    function(s) {
      for (i in sample(4)) s$z[i] <- sample(3, 1, prob = like[i, ]^(1 + bug))
      replace(s, "m", rnorm(1))
    }
  }
  expect_pinned(shuffled, level, list(z = c(1:3, 3), m = 0), "z")
})

test_that("every line of a loop is judged, and after unlikely labels too", {
  set.seed(3)
  level <- function(x) -sum(x^2, sum(x)^2) / 2
  loop <- function(x) {
    for (i in 1:400) {
      centre <- (x[i] - sum(x)) / 2
      x[i] <- if (i == 77) rnorm(1, centre) else rnorm(1, centre, sqrt(1 / 2))
    }
    x
  }
  check <- check_updates(loop, level, numeric(400))
  expect_identical(check$verdict, "fail")

  level <- function(s) sum(log(c(1, 1e-5)[s$z]), -(s$m - sum(s$z))^2 / 2)
  rare <- function(bug) {
    function(s) {
      for (i in 1:8) {
        rest <- s$m - sum(s$z[-i])
        s$z[i] <- sample(2, 1, prob = c(1, 1e-5) * dnorm(rest, 1:2))
      }
      replace(s, "m", rnorm(1, if (bug) 8 else sum(s$z)))
    }
  }
  expect_pinned(rare, level, list(z = rep(1, 8), m = 8), "m")
})

test_that("a truncation that is left out shows, though few draws pass it", {
  set.seed(4)
  level <- function(x) if (any(abs(x) > 2.6)) -Inf else -sum(x^2) / 2
  sweep <- function(bug) {
    function(x) if (bug) rnorm(2) else rtruncnorm(2, -2.6, 2.6)
  }
  expect_identical(check_updates(sweep(FALSE), level, 1:2 / 2)$verdict, "pass")
  check <- check_updates(sweep(TRUE), level, 1:2 / 2)
  expect_identical(check$verdict, "fail")
})

test_that("at a wall a draw may keep its old value, but not be clamped", {
  set.seed(5)
  level <- function(p) if (p > 0.5) -Inf else dbeta(p, 4, 6, log = TRUE)
  verdict <- function(at_wall) {
    sweep <- function(p) at_wall(rbeta(1, 4, 6), p)
    check_updates(sweep, level, 0.3)$verdict
  }
  expect_identical(verdict(\(new, old) if (new <= 0.5) new else old), "pass")
  expect_identical(verdict(\(new, old) min(new, 0.5)), "fail")
  expect_false(verdict(\(new, old) if (new <= 0.4) new else old) == "pass")
})

test_that("a failure of the check's arithmetic is a reason, and no error", {
  expect_match(value_or_reason(chol(-1))$message, "own arithmetic")
})
