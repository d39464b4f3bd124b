test_that("labels drawn by Gumbel-max are checked", {
  y <- faithful$eruptions[1:8]
  level <- function(s) sum(dnorm(y, s$mu[s$z], log = TRUE)) - sum(s$mu^2) / 2
  sweep <- function(sd = 1, sign = -1) {
    function(s) {
      log_p <- outer(y, s$mu, dnorm, sd = sd, log = TRUE)
      s$z <- apply(log_p + sign * log(-log(runif(24))), 1, which.max)
      n <- tabulate(s$z, 3) + 1
      s$mu <- rnorm(3, colSums(y * outer(s$z, 1:3, "==")) / n, 1 / sqrt(n))
      s
    }
  }
  init <- list(z = rep(1:2, 4), mu = c(2, 3, 4))
  set.seed(1)
  expect_passes(check_updates(sweep(), level, init))
  wrong <- check_updates(sweep(sd = 1.01), level, init)
  expect_equal(wrong$updates$verdict, c("wrong", "right"))
  expect_false(check_updates(sweep(sign = 1), level, init)$verdict == "pass")
})

test_that("a race that is no Gibbs draw is not accused", {
  p <- c(0.2, 0.3, 0.5)
  verdict <- function(sweep) {
    check_updates(sweep, function(z) log(p[z]), 1)$verdict
  }
  set.seed(2)
  expect_equal(verdict(function(z) which.min(rexp(3) / p)), "pass")
  expect_equal(verdict(function(z) which.min(rexp(3) / p^2)), "fail")
  lazy <- function(z) which.min(rexp(3) / (9 * p + (1:3 == z)))
  expect_false(verdict(lazy) == "fail")
  proposed <- function(z) {
    y <- which.max(-log(-log(runif(3))))
    if (runif(1) < p[y] / p[z]) y else z
  }
  expect_false(verdict(proposed) == "fail")
})
