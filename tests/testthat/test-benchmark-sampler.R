test_that("a benchmark counts evaluations, and survives a sampler's error", {
  set.seed(1)
  targets <- list(one = std_normal(1), two = std_normal(2))
  samplers <- list(
    exact = function(target) {
      x <- sample_random(target, 2e4)
      log_density(target, x)
      gradient_fn(target)(x[1, ])
      x
    },
    fragile = function(target) {
      if (dimension(target) == 2) stop("no {luck}")
      sample_random(target, 2000) + 0.5
    }
  )
  table <- benchmark_sampler(samplers, targets)
  expect_equal(table$target, c("one", "two", "one", "two"))
  expect_equal(table$verdict, c("pass", "pass", "fail", "error"))
  expect_equal(table$density_evaluations, c(2e4, 2e4, 0, NA))
  expect_equal(table$gradient_evaluations, c(1, 1, 0, NA))
  expect_equal(table$ess_per_evaluation, c(1, 1, NA, NA), tolerance = 0.2)
  expect_equal(table$location_error[3], 0.5, tolerance = 0.15)
  expect_output(print(table), "Error on two: no {luck}", fixed = TRUE)
  expect_equal(nrow(ggplot2::layer_data(plot(table))), 16)
  expect_error(benchmark_sampler(1, targets), "`sampler`")
  expect_error(benchmark_sampler(samplers, list(1)), "`targets`")
})

test_that("workers change only the times", {
  run <- function() {
    table <- withr::with_seed(2, benchmark_sampler(
      function(target) run_chain(kernel_rwm(target, 2), 0, 500),
      list(std_normal(1), transform_shift(std_normal(1), 1))
    ))
    table[!grepl("second", names(table))]
  }
  alone <- run()
  local_workers()
  expect_identical(run(), alone)
})

test_that("a benchmark with nothing left to plot says so", {
  results <- benchmark_sampler(function(target) rnorm(30), std_normal(1))
  expect_error(plot(results[0, ]), class = "mcmclab_error_argument")
  expect_error(plot(results[, 1:3]), class = "mcmclab_error_argument")
})

test_that("it finds errors in scale, and the gradients to a small error", {
  set.seed(1)
  spending <- function(draws) {
    function(target) {
      log_density_gradient(target, numeric(3 * length(unlist(draws))))
      draws
    }
  }
  # After ten zeros, the mean square of n draws is 1 - 10 / n. Its error over
  # the variance of 2 is 50 / n^2, which is under 0.01 from 71 on.
  late <- function(zeros) matrix(c(numeric(zeros), rep(c(-1, 1), 100))[1:200])
  table <- benchmark_sampler(list(
    late = spending(late(10)), wide = spending(rnorm(1e4, sd = 1.5)),
    chains = spending(list(late(2), late(10), late(100)))
  ), std_normal(1))
  expect_equal(table$draws_to_accuracy, c(71, NA, 71))
  expect_equal(table$gradients_to_accuracy, c(213, NA, 213))
  expect_equal(table$second_moment_error[[1]], 50 / 200^2, tolerance = 0.01)
  expect_equal(table$scale_error[[2]], 0.5, tolerance = 0.3)
  expect_output(print(table), "scale grads")
  exact <- function(target) sample_random(target, 500)
  table <- benchmark_sampler(exact, list(prior_half_cauchy(), eight_schools()))
  expect_identical(is.na(table$second_moment_error), c(TRUE, FALSE))
})
