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
