test_that("distinct errors are each named once", {
  set.seed(1)
  clauses <- function(x, target = std_normal(ncol(x))) {
    describe_failures(check_draws(x, target, 1e-6)$statistics, 1e-6)
  }
  x <- matrix(rnorm(6e4), ncol = 6)
  three <- cbind(
    x[, 1] + 0.4, x[, 2], 0.7 * x[, 3], x[, 4:5], 0.6 * x[, 5] + 0.8 * x[, 6]
  )
  for (words in c("location .* x1", "too small .* x3", "x5 and x6")) {
    expect_match(clauses(three), words, all = FALSE)
  }
  expect_length(clauses(1.2 * x), 1)
  expect_length(clauses(cbind(x[, 1] + 2, x[, -1])), 1)
  expect_match(clauses(x + 0.3), "location .* likewise in .* 2 others")
})

test_that("one wild coordinate is a stray, with or without a source", {
  set.seed(2)
  targets <- list(
    std_normal(400),
    mix(
      transform_shift(std_normal(200), 0.1), std_normal(200),
      weights = directional_weight(rep(0.1, 200))
    ),
    target_custom(\(x) -sum(x^2) / 2, numeric(9), sample = \() rnorm(9))
  )
  for (target in targets) {
    x <- replace(sample_random(target, 200), cbind(c(5, 90), 7), c(16, -1e6))
    density <- log_density(target, x)
    expect_equal(stray_rows(target, x, density, median(density)), c(5, 90))
  }
})

test_that("the chance of lying so far out is a valid bound", {
  set.seed(3)
  cauchy <- target_custom(\(x) sum(dcauchy(x, log = TRUE)), c(0, 0))
  x <- matrix(rcauchy(2e4), ncol = 2)
  chance <- chance_beyond(cauchy, x, 1:1e4, log_density(cauchy, x))
  expect_lt(mean(chance < 0.01), 0.015)
  x <- matrix(rnorm(2e5), ncol = 20)
  expect_lt(mean(normal_chance(x) < 0.01), 0.015)
})
