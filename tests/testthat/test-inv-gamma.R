test_that("densities, tails and quantiles are those of a gamma's reciprocal", {
  set.seed(1)
  n <- 2100
  for (laws in c(1, 1, n)) {
    shape <- 10^runif(laws, -1, 4)
    scale <- 10^runif(laws, -50, 50)
    log_p <- -10^runif(n, -8, 1.3)
    gamma <- qgamma(log_p, shape, log.p = TRUE)
    x <- scale / gamma
    expect_close <- function(got, want, floor = 1) {
      expect_lt(max(scaled_error(got, want, floor)), 1e-10)
    }
    expect_close(
      dinv_gamma(x, shape, scale, log = TRUE),
      dgamma(gamma, shape, log = TRUE) + log(gamma) - log(x)
    )
    for (lower in c(TRUE, FALSE)) {
      tail <- pgamma(gamma, shape, lower.tail = !lower, log.p = TRUE)
      expect_close(pinv_gamma(x, shape, scale, lower, TRUE), tail, 0)
      expect_close(qinv_gamma(tail, shape, scale, lower, TRUE), x, 0)
    }
  }
  expect_equal(dinv_gamma(1e300, 2, 1e-300, log = TRUE), -1500 * log(10))
  expect_equal(pinv_gamma(1e308, 2, 1.5e308), pinv_gamma(1, 2, 1.5))
  expect_equal(qinv_gamma(0.1, 2, 1.5e308), 1e308 * qinv_gamma(0.1, 2, 1.5))
})

test_that("draws follow the law", {
  set.seed(2)
  cases <- data.frame(
    shape = c(0.02, 0.3, 0.5, 1, 3, 1e6), scale = c(1e-200, 1, 2, 3, 1e100, 1)
  )
  expect_law_draws("inv_gamma", cases)
  expect_law_draws("inv_gamma", cases[-1, ])
  expect_law_single_draws("inv_gamma", cases[c(1, 5), ])
})

test_that("limits are values, and absurd parameters do no harm", {
  expect_identical(
    rinv_gamma(4, c(0, 1, 1, Inf), c(1, Inf, 0, 1)), c(Inf, Inf, 0, 0)
  )
  expect_warning(expect_identical(rinv_gamma(2, 0:-1, 0), c(NaN, NaN)), "NAs")
  expect_identical(dinv_gamma(c(-1, 0, Inf, NA), 2), c(0, 0, 0, NA))
  expect_law_survives(
    "inv_gamma", expand.grid(shape = absurd_sizes, scale = absurd_sizes)
  )
})
