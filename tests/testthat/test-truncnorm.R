test_that("far and narrow intervals give the right values", {
  expect_equal(dtruncnorm(9.1, 9, Inf), 3.684779107, tolerance = 1e-9)
  expect_equal(ptruncnorm(9.1, 9, Inf), 0.5998017109, tolerance = 1e-9)
  expect_equal(qtruncnorm(0.5, -Inf, -40), -40.01731413, tolerance = 1e-9)
  expect_equal(qtruncnorm(0.5, 0, 1e-10) / 5e-11, 1, tolerance = 1e-14)
  # So far out, the law is exponential.
  p <- c(1e-100, 0.3, 0.999)
  expect_equal(qtruncnorm(p, 0, Inf, -1e200) / qexp(p, 1e200), rep(1, 3))
  expect_equal(dtruncnorm(2e-200, 0, Inf, -1e200), dexp(2e-200, 1e200))
})

test_that("moments survive far and narrow intervals", {
  moments <- function(a, b) law_moments("truncnorm", c(a, b, 0, 1))
  expect_equal(moments(7, 100)[1], 7.137545613, tolerance = 1e-9)
  expect_equal(moments(7, 100)[2], 0.0182619117, tolerance = 1e-8)
  expect_equal(moments(40, Inf)[2], 6.226683786e-4, tolerance = 1e-9)
  expect_equal(moments(1, 1 + 1e-6)[2] * 12e12, 1, tolerance = 1e-9)
  expect_equal(moments(-10, Inf)[1] / dnorm(10), 1, tolerance = 1e-13)
  expect_identical(moments(-Inf, Inf), c(0, 1, 0, 0))
  expect_equal(moments(1e150, Inf)[3:4], c(2, 6))
})

test_that("draws stay inside the interval", {
  set.seed(1)
  for (ends in list(c(100, 101), c(8, 8.1), c(1e200, Inf), c(1, 1 + 2^-52))) {
    x <- rtruncnorm(1000, ends[1], ends[2])
    expect_true(all(x >= ends[1] & x <= ends[2] & is.finite(x)))
  }
})

test_that("limits are values", {
  expect_identical(rtruncnorm(1, 0, Inf, 0, 0), 0)
  expect_identical(rtruncnorm(3, 1, 2, c(-5, 1.5, Inf), c(0, 0, 1)), 2:4 / 2)
  expect_identical(dtruncnorm(1:2, 1, 1), c(Inf, 0))
  expect_identical(ptruncnorm(0:2, 1, 1), c(0, 1, 1))
  expect_equal(ptruncnorm(1:3, 0, 4, 7, Inf), punif(1:3, 0, 4))
  expect_equal(qtruncnorm(0.25, 0, 4, 7, Inf), 1)
  expect_warning(x <- dtruncnorm(0, c(1, 0, 0), c(0, 1, Inf), 0, c(1, -1, Inf)))
  expect_identical(x, rep(NaN, 3))
})

test_that("without bounds it is the normal", {
  x <- c(-1e5, -38, -3, 0, 1e-5, 2, 50)
  expect_equal(dtruncnorm(x, log = TRUE), dnorm(x, log = TRUE))
  log_p <- pnorm(x, log.p = TRUE)
  expect_lt(max(scaled_error(ptruncnorm(x, log.p = TRUE), log_p, 0)), 1e-14)
  back <- qtruncnorm(log_p, log.p = TRUE)
  expect_lt(max(scaled_error(back, x)[log_p < 0]), 1e-14)
})

test_that("quantiles invert both tails on random intervals", {
  set.seed(2)
  n <- 5000
  mean <- rnorm(n) * 10^runif(n, -2, 3)
  b <- ifelse(runif(n) < 0.3, Inf, 10^runif(n, -8, 2))
  log_p <- -10^runif(n, -3, 2.5)
  # A bound of 0 lets the doubles resolve the smallest tails.
  x <- qtruncnorm(log_p, 0, b, mean, log.p = TRUE)
  back <- ptruncnorm(x, 0, b, mean, log.p = TRUE)
  expect_lt(max(scaled_error(back, log_p)), 1e-11)
  mirrored <- qtruncnorm(log_p, -b, 0, -mean, lower.tail = FALSE, log.p = TRUE)
  expect_lt(max(scaled_error(mirrored, -x, 0)), 1e-12)
})

test_that("draws follow the law in every regime", {
  set.seed(3)
  cases <- data.frame(
    a = c(-1, 0, -Inf, 3.9, 4.1, -Inf, 100, 1, -0.02, 0, -Inf, -6),
    b = c(2, Inf, 0, Inf, Inf, -40, 100.01, 1.06, 0.03, Inf, Inf, -4.5),
    mean = c(0.5, 1, 2, 0, 0, 0, 0, 0, 0, -1e6, 3, 0),
    sd = c(1, 2, 1, 1, 1, 1, 1, 1, 1, 3, 1e-3, 1)
  )
  expect_law_draws("truncnorm", cases)
  # On each side of every switch between proposals.
  edges <- expand.grid(
    a = c(-0.06, 0, 1.7, 1.8, 2.95, 3.05), b = c(0.1, 0.12, 0.13, 1.5)
  )
  edges <- transform(edges, b = a + b, mean = 0, sd = 1)
  expect_law_draws("truncnorm", edges, n = 5e4)
  expect_law_single_draws("truncnorm", cases[c(1, 3, 5, 9), ])
})

test_that("half-lines of both directions, near and far, share a call", {
  set.seed(4)
  n <- 2e5
  up <- runif(n) < 0.5
  sd <- exp(rnorm(n))
  for (start in list(rnorm(n, sd = 4), 3 + rexp(n), 10^runif(n, 1, 100))) {
    mean <- ifelse(up, -1, 1) * start * sd
    a <- ifelse(up, 0, -Inf)
    b <- ifelse(up, Inf, 0)
    u <- ptruncnorm(rtruncnorm(n, a, b, mean, sd), a, b, mean, sd)
    expect_gt(ks.test(ifelse(up, u, 1 - u), "punif")$p.value, 1e-6)
  }
})

test_that("draws are right in the tail that the last strip stands for", {
  set.seed(5)
  x <- rtruncnorm(2e6, c(2.7, 2.7))
  far <- x[x > 3.6]
  share <- pnorm(-3.6) / pnorm(-2.7)
  expect_gt(binom.test(length(far), 2e6, share)$p.value, 1e-6)
  expect_lt(dkw_ratio(far, "truncnorm", list(3.6, Inf)), 1)
})

test_that("absurd parameters are survived", {
  set.seed(4)
  ends <- c(
    -Inf, -1.7e308, -1e20, -1, 0, 5e-324, 1e-200, 50, 1e160, 1.7e308, Inf
  )
  cases <- expand.grid(
    a = ends, b = ends, mean = c(-1.7e308, -1e155, -3, 0, 1e10),
    sd = c(5e-324, 1e-300, 1e-10, 1, 1e200, 1.7e308)
  )
  expect_law_survives(
    "truncnorm", cases[cases$a < cases$b, ], c(-absurd_sizes, 0, absurd_sizes)
  )
})

test_that("ordinary values agree with the truncnorm package", {
  skip_if_not_installed("truncnorm")
  x <- seq(-1.5, 3.5, by = 0.25)
  p <- 1:19 / 20
  expect_equal(
    dtruncnorm(x, -1, 3, 1, 2), truncnorm::dtruncnorm(x, -1, 3, 1, 2)
  )
  expect_equal(
    ptruncnorm(x, -1, 3, 1, 2), truncnorm::ptruncnorm(x, -1, 3, 1, 2)
  )
  expect_equal(
    qtruncnorm(p, -1, 3, 1, 2), truncnorm::qtruncnorm(p, -1, 3, 1, 2),
    tolerance = 1e-6
  )
})
