# mu ~ N(0, 1) and four observations N(mu, 1).
calibrate <- function(fit, ...) {
  check_calibration(
    function() c(mu = rnorm(1)), function(theta) rnorm(4, theta), fit, ...
  )
}

normal_fit <- function(shift = 0, scale = 1, noise = function() rnorm(100)) {
  function(y) sum(y) / 5 + (shift + scale * noise()) / sqrt(5)
}

test_that("the diagnosis gives the direction and size of the error", {
  set.seed(1)
  right <- calibrate(normal_fit())
  expect_passes(right)
  expect_match(right$diagnosis, "rules out a shift above")
  expect_true(nrow(right$ranks) %in% c(200, 600, 2000))

  cases <- list(
    "too narrow" = list(normal_fit(scale = 0.6), -0.4),
    "too wide" = list(normal_fit(scale = 1.7), 0.7),
    "shifted.*too low" = list(normal_fit(shift = -0.6), -0.6)
  )
  for (words in names(cases)) {
    check <- calibrate(cases[[words]][[1]])
    expect_equal(check$verdict, "fail")
    expect_match(check$diagnosis, words)
    row <- leading_error(as.data.frame(check))
    # Twice the 95% interval.
    expect_lt(row$error - 2 * (row$error - row$lower), cases[[words]][[2]])
    expect_gt(row$error + 2 * (row$upper - row$error), cases[[words]][[2]])
  }
  for (type in c("histogram", "ecdf", "errors")) {
    expect_gt(nrow(ggplot2::layer_data(plot(check, type), 2)), 0)
  }
})

test_that("every faulty parameter is named", {
  set.seed(8)
  check <- check_calibration(
    function() c(a = rnorm(1), b = rnorm(1)), function(theta) NULL,
    function(data) cbind(b = rnorm(50, sd = 3), a = rnorm(50, 2)), 100
  )
  expect_match(check$diagnosis[1], "is shifted.* in a")
  expect_match(check$diagnosis[2], "Also, .*too wide.* in b")
})

test_that("a fit that ignores the data fails", {
  set.seed(2)
  check <- calibrate(function(y) rnorm(100), n_sims = 100)
  expect_equal(check$verdict, "fail")
  expect_match(check$diagnosis, "does not follow the data")
})

test_that("slow chains are thinned, and too little is inconclusive", {
  set.seed(3)
  slow <- function(rho, n) {
    normal_fit(noise = function() autoregression(n, 1, rho))
  }
  check <- calibrate(slow(0.8, 1000), n_sims = 100)
  expect_passes(check)
  expect_lt(median(check$n_draws), 100)
  expect_equal(calibrate(slow(0.99, 100), n_sims = 100)$verdict, "inconclusive")
  expect_equal(calibrate(normal_fit(), n_sims = 10)$verdict, "inconclusive")
})

test_that("lists of arrays, discrete parameters and quantities work", {
  set.seed(4)
  prior <- function() list(beta = rnorm(2), flag = rbinom(1, 1, 0.3))
  simulate <- function(theta) list(y = rnorm(1, sum(theta$beta), 0.5))
  covariance <- solve(diag(2) + 4)
  fit_with <- function(covariance_used) {
    function(data) {
      noise <- matrix(rnorm(120), 60) %*% chol(covariance_used)
      list(flag = rbinom(60, 1, 0.3), beta = noise + 4 / 9 * data$y)
    }
  }
  misfit <- list(misfit = function(theta, data) (data$y - sum(theta$beta))^2)
  check <- check_calibration(
    prior, simulate, fit_with(covariance), 100,
    statistics = misfit
  )
  expect_passes(check)
  expect_gt(ks.test(check$ranks[, "flag"], punif)$p.value, 1e-4)
  expect_true("misfit" %in% check$statistics$quantity)
  mean_field <- fit_with(diag(diag(covariance)))
  expect_match(
    check_calibration(prior, simulate, mean_field, 100)$diagnosis[1],
    "correlation of beta\\[1\\] and beta\\[2\\] is .* too high"
  )
})

test_that("a fit that breaks is reported with its case", {
  set.seed(5)
  check <- calibrate(function(y) if (y[1] > 0) stop("{y}") else 0, 40)
  expect_equal(check$verdict, "fail")
  expect_match(check$diagnosis[1], "threw an error: {y}", fixed = TRUE)
  expect_gt(check$data[1], 0)
  expect_equal(calibrate(function(y) c(1, NaN), n_sims = 2)$verdict, "fail")
  expect_error(calibrate(function(y) "a"), class = "mcmclab_error_argument")
  expect_error(
    calibrate(normal_fit(), statistics = function(theta, data) NA_real_),
    "NA or NaN"
  )
})

test_that("workers change no result", {
  run <- function() {
    withr::with_seed(6, calibrate(function(y) rnorm(50, sum(y) / 5), 20))
  }
  alone <- run()
  local_workers()
  expect_identical(run(), alone)
})

test_that("saddlepoint tails and ECDF bands agree with simulation", {
  set.seed(7)
  means <- colMeans(matrix(shape_values(rnorm(2e6), "spread"), 20))
  for (level in c(0.002, 0.998)) {
    tail <- saddlepoint_tail(quantile(means, level), "spread", 20)
    expect_equal(tail / 0.002, 1, tolerance = 0.2)
  }
  band <- ecdf_band(200, 50, 0.9)
  counts <- apply(rmultinom(5000, 200, rep(1, 50)), 2, cumsum)
  inside <- colSums(counts < band[, 1] | counts > band[, 2]) == 0
  expect_equal(mean(inside), 0.9, tolerance = 0.02)
})

test_that("the order of the draws cannot fail a right fit", {
  set.seed(20)
  sorted <- normal_fit(noise = function() sort(rnorm(100)))
  expect_equal(calibrate(sorted, n_sims = 60)$verdict, "inconclusive")
})
