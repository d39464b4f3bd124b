# `sweep(FALSE)` is right, and `sweep(TRUE)` has a bug.
expect_told_apart <- function(sweep, level, init, wrong = "fail") {
  testthat::expect_identical(
    check_updates(sweep(FALSE), level, init)$verdict, "pass"
  )
  testthat::expect_true(
    check_updates(sweep(TRUE), level, init)$verdict %in% wrong
  )
}

test_that("a proposal may draw in one direction only", {
  set.seed(1)
  level <- function(k) dpois(k, 1.5, log = TRUE)
  walk <- function(bug) {
    function(k) {
      j <- if (k == 0) 1 else k + sample(c(-1, 1), 1)
      hastings <- if (bug) 1 else if (k == 0) 1 / 2 else if (j == 0) 2 else 1
      if (runif(1) < hastings * exp(level(j) - level(k))) j else k
    }
  }
  expect_told_apart(walk, level, 2, c("fail", "inconclusive"))
})

test_that("a move to a point mass is weighed against the way back", {
  set.seed(2)
  level <- function(b) {
    dnorm(0.4, b, log = TRUE) + log(if (b == 0) 0.6 else 0.4 * dnorm(b))
  }
  jump <- function(bug) {
    q <- function(b) if (b == 0) 0.3 + 0.2 * bug else 0.7 * dnorm(b, 0, 0.8)
    function(b) {
      new <- if (runif(1) < 0.3) 0 else rnorm(1, 0, 0.8)
      if (runif(1) < exp(level(new) - level(b)) * q(b) / q(new)) new else b
    }
  }
  expect_told_apart(jump, level, 0.3)
})

test_that("a second acceptance step counts in the balance", {
  set.seed(3)
  screened <- function(bug) {
    function(x) {
      y <- rnorm(1, x)
      cheap <- abs(x) - abs(y)
      if (log(runif(1)) > cheap) {
        return(x)
      }
      if (log(runif(1)) < (x^2 - y^2) / 2 - cheap * !bug) y else x
    }
  }
  level <- function(x) -x^2 / 2
  expect_false(check_updates(screened(FALSE), level, 1)$verdict == "fail")
  expect_false(check_updates(screened(TRUE), level, 1)$verdict == "pass")
})

test_that("an uphill flip may skip its uniform", {
  set.seed(4)
  ising <- function(bug) {
    function(x) {
      for (i in 1:4) {
        rise <- (2 - bug) * x[i] * (x[i %% 4 + 1] + x[(i - 2) %% 4 + 1])
        if (rise <= 0 || runif(1) < exp(-0.4 * rise)) x[i] <- -x[i]
      }
      x
    }
  }
  expect_told_apart(ising, \(x) 0.4 * sum(x * x[c(2:4, 1)]), c(1, 1, 1, -1))
})

test_that("a uniform that is compared with a log ratio never passes", {
  set.seed(5)
  walk <- function(x) {
    y <- x + rnorm(1)
    if (runif(1) < (x^2 - y^2) / 2) y else x
  }
  check <- check_updates(walk, function(x) -x^2 / 2, 3)
  expect_false(check$verdict == "pass")
})

test_that("a mixture of proposals balances only as a whole", {
  set.seed(6)
  mixed <- function(bug) {
    wide <- function(x) plogis(x)
    q <- function(y, x) {
      wide(x) * dnorm(y, x, 2) + (1 - wide(x)) * dnorm(y, x, 0.5)
    }
    function(x) {
      y <- rnorm(1, x, if (runif(1) < wide(x)) 2 else 0.5)
      hastings <- if (bug) 1 else q(x, y) / q(y, x)
      if (runif(1) < hastings * exp((x^2 - y^2) / 2)) y else x
    }
  }
  expect_told_apart(mixed, function(x) -x^2 / 2, 1)
})

test_that("a move whose way back is out of reach bars a pass", {
  set.seed(7)
  lopsided <- function(x) {
    y <- runif(1, x / 3, 2 * x)
    if (runif(1) < exp(x - y) * x / y) y else x
  }
  level <- function(x) dexp(x, log = TRUE)
  expect_false(check_updates(lopsided, level, 1)$verdict == "pass")
})

test_that("the way back is found where a transformation is flat", {
  set.seed(20)
  level <- function(p) dbeta(p, 0.4, 0.4, log = TRUE)
  walk <- function(bug) {
    function(p) {
      new <- plogis(rnorm(1, qlogis(p), 1))
      f <- function(p) level(p) + log(p) + if (bug) 0 else log1p(-p)
      if (log(runif(1)) < f(new) - f(p)) new else p
    }
  }
  expect_told_apart(walk, level, 0.3)
})

test_that("a count's proposal is summed, and tried at the end of its range", {
  set.seed(21)
  level <- function(k) if (k < 2) -Inf else dpois(k, 7, log = TRUE)
  jump <- function(bug) {
    function(k) {
      j <- rpois(1, k + 1)
      ratio <- level(j) + dpois(k, j + 1, TRUE) - level(k) -
        dpois(j, k + 1, TRUE)
      if (log(runif(1)) < ratio && j >= 2 + bug) j else k
    }
  }
  expect_told_apart(jump, level, 6, c("fail", "inconclusive"))
})
