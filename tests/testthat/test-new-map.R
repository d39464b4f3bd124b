# The contract of R/node-map.R: a decreasing transform, added in this one file.

transform_decay <- function(dist, class) {
  functions <- list(
    forward = function(x) exp(-x), inverse = function(y) -log(pmax(y, 0)),
    log_jacobian = function(x) -x, pullback = function(x, v) -(v + 1) * exp(x)
  )
  map <- new_map(class, "custom_map", 1, functions)
  add_map(dist, "transform_decay", list(), map)
}

test_that("a map that says nothing of itself is evaluated, and never guessed", {
  target <- transform_decay(transform_shift(std_normal(1), 1), "silent_map")
  expect_equal(log_density(target, 1:3), dlnorm(1:3, -1, log = TRUE))
  expect_match(format(target), "|> transform_decay()", fixed = TRUE)
  unknown <- "mcmclab_error_no_closed_form"
  expect_error(marginal_cdf(target, 1), class = unknown)
  expect_error(quantile(target, 0.1), class = unknown)
  expect_error(mean(target), class = unknown)
  expect_error(transform_unconstrain(target), "unknown")
  set.seed(1)
  expect_passes(check_draws(rlnorm(3000, -1), target, alpha = 1e-5))
})

test_that("one method gives a decreasing map its tails and its support", {
  registerS3method(
    "is_rising", "decay_map", function(map) FALSE, asNamespace("mcmclab")
  )
  target <- transform_decay(transform_shift(std_normal(1), 1), "decay_map")
  expect_equal(marginal_cdf(target, c(-1, 0.1, 3)), plnorm(c(-1, 0.1, 3), -1))
  expect_equal(quantile(target, c(0, 0.1, 1)), qlnorm(c(0, 0.1, 1), -1))
  expect_equal(
    log_density(transform_unconstrain(target), 2), dnorm(2, -1, log = TRUE)
  )
})
