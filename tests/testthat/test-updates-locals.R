# Albert and Chib's (1993) sampler, with latent normals drawn by inversion and
# not kept in the state.
probit <- local({
  x <- c(-1.2, -0.4, 0.1, 0.3, 0.9, 1.7)
  y <- c(0, 1, 0, 0, 1, 1)
  list(
    level = function(beta) sum(pnorm((2 * y - 1) * x * beta, log.p = TRUE)),
    sweep = function(width) {
      function(beta) {
        below <- pnorm(-x * beta)
        u <- runif(6, ifelse(y == 1, below, 0), ifelse(y == 1, 1, below))
        z <- x * beta + qnorm(u)
        rnorm(1, sum(x * z) / sum(x^2), width / sqrt(sum(x^2)))
      }
    }
  )
})

test_that("an auxiliary variable may be a function of the state too", {
  set.seed(1)
  expect_passes(check_updates(probit$sweep(1), probit$level, 0.5))
  check <- check_updates(probit$sweep(1.0001), probit$level, 0.5)
  expect_identical(check$verdict, "fail")
  expect_match(check$updates$advice, "has sd")
})

test_that("precisions that are scaled after their draw are followed", {
  set.seed(2)
  y <- c(-2.1, 0.3, 0.8, 4)
  sweep <- function(df) {
    function(mu) {
      w <- rchisq(4, df) / (4 + (y - mu)^2)
      rnorm(1, weighted.mean(y, w), 1 / sqrt(sum(w)))
    }
  }
  level <- function(mu) sum(dt(y - mu, 4, log = TRUE))
  expect_passes(check_updates(sweep(5), level, 0))
  expect_false(check_updates(sweep(4), level, 0)$verdict == "pass")
})

test_that("indicators outside the state may come from uniforms", {
  set.seed(3)
  y <- c(0, 0, 2, 0, 1)
  sweep <- function(prior) {
    function(p) {
      z <- (y == 0) * (runif(5) < p / (p + (1 - p) * exp(-1)))
      rbeta(1, prior + sum(z), 1 + sum(1 - z))
    }
  }
  level <- function(p) sum(log(p * (y == 0) + (1 - p) * dpois(y, 1)))
  expect_passes(check_updates(sweep(1), level, 0.3))
  expect_identical(check_updates(sweep(1.1), level, 0.3)$verdict, "fail")
})
