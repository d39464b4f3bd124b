# Targets that have no exact draws.

test_that("a run is judged by a density alone", {
  set.seed(1)
  target <- target_custom(function(x) -sum(x^2) / 2, numeric(10))
  x <- normal_rows(5000, 10)
  expect_draws(x, target, "pass", "cannot show a mode")
  expect_draws(x / sqrt(0.9), target, "fail", "too large")
})

test_that("the probe copes with bounds, counts, simplexes and scales", {
  set.seed(2)
  target <- target_custom(
    function(x) {
      dexp(x$rate, 1e6, log = TRUE) + dpois(x$n, 1e6 * x$rate, log = TRUE) +
        dbeta(x$p, 2, 3, log = TRUE)
    },
    like = list(rate = 1e-6, n = 0L, p = 0.5), lower = 0, upper = c(p = 1)
  )
  rate <- rexp(1500, 1e6)
  x <- data.frame(rate, n = rpois(1500, 1e6 * rate), p = rbeta(1500, 2, 3))
  expect_draws(x, target, "pass")
  expect_draws(transform(x, n = 2 * (n %/% 2)), target, "fail", "n = ")
  expect_draws(transform(x, n = 1), target, c("fail", "inconclusive"))
  simplex <- target_custom(\(w) sum(log(w)), rep(1, 3) / 3, domains = "simplex")
  expect_draws(rdirichlet(600, c(2, 2, 2)), simplex, not_fail)
})

test_that("a run is judged by a trusted one, allowing for both errors", {
  set.seed(3)
  named <- function(x) `colnames<-`(x, c("a", "b[1]", "b[2]"))
  trusted <- target_reference(named(autoregression(8000, 3, 0.5)))
  x <- named(normal_rows(4000, 3))
  expect_draws(x[, 3:1], trusted, "pass", "reference shares")
  expect_draws(1.2 * x, trusted, "fail", "too large")
  short <- target_reference(named(autoregression(300, 3, 0.9)))
  expect_draws(x, short, "inconclusive", "the reference has")
  expect_equal(variable_names(target_reference(x, "b")), c("b[1]", "b[2]"))
  expect_draws(x, unserialize(serialize(trusted, NULL)), "pass")
  expect_error(sample_random(trusted, 1), class = "mcmclab_error_lacking")
  counts <- target_reference(data.frame(k = rpois(3000, 2), z = rnorm(3000)))
  expect_draws(cbind(k = rpois(3000, 2), z = rnorm(3000)), counts, "pass")
  expect_draws(cbind(k = rbinom(3000, 4, 0.5), z = rnorm(3000)), counts, "fail")
})

test_that("rounding does not make right draws drift under a density", {
  set.seed(1)
  gamma <- function(shape) {
    target_custom(function(x) dgamma(x, shape, log = TRUE), 1, lower = 0)
  }
  expect_draws(round(rgamma(2000, 0.1), 4), gamma(0.1), not_fail, "Too coarse")
  expect_draws(round(rexp(5000), 2), gamma(1), not_fail)
  expect_draws(round(rgamma(2000, 1.5), 2), gamma(1), "fail")
  counts <- target_custom(function(x) dpois(x, 4, log = TRUE), 1, lower = 0)
  expect_draws(rpois(1000, 4), counts, "inconclusive", "integer in `like`")
})

test_that("a reference is named when it is what falls short", {
  set.seed(1)
  slow <- run_chain(kernel_rwm(std_normal(1), 0.1), 0, 5000)
  shuffled <- target_reference(slow[sample(5000)])
  expect_draws(rnorm(5000), shuffled, "inconclusive", "reference is shuffled")
  expect_error(log_density(shuffled, 0), "target_reference")
})

test_that("a support of lower dimension is not held against a run", {
  set.seed(2)
  spike <- target_custom(\(b) if (b == 0) 0 else dnorm(b, log = TRUE), 1)
  x <- rnorm(1000) * rbinom(1000, 1, 0.5)
  expect_draws(x, spike, "inconclusive", "point mass")
  shares <- target_custom(\(x) sum(log(x)), 1:3 / 6, lower = 0, upper = 1)
  expect_draws(rdirichlet(500, c(2, 2, 2)), shares, "inconclusive", "sum to 1")
})

test_that("a reference's rounding is no error of the run's", {
  set.seed(3)
  coarse <- target_reference(round(rnorm(4000), 1))
  expect_draws(rnorm(4000), coarse, not_fail)
  shares <- function() {
    x <- rdirichlet(1000, 1:3)
    cbind(x[, 1:2], x[, 1] + x[, 2] + x[, 3])
  }
  expect_draws(shares(), target_reference(shares()), not_fail)
})

test_that("rounding may tie values that the density keeps in order", {
  set.seed(30)
  ordered <- target_custom(
    function(x) if (x[1] < x[2]) -sum(x^2) / 2 else -Inf, c(a = -1, b = 1)
  )
  x <- t(replicate(2000, sort(rnorm(2))))
  expect_false(check_draws(round(x, 2), ordered, 1e-6)$verdict == "fail")
  x[1:3, ] <- rep(c(1, 0), each = 3)
  expect_identical(check_draws(round(x, 2), ordered)$verdict, "fail")
})

test_that("labels under their own names are no long table", {
  z <- cbind(`z[1]` = 1, `z[2]` = rep(c(1, 2, 2, 1), 100))
  expect_equal(read_draws(z, space_of(target_reference(z)))$x, z)
})
