expect_verdict <- function(draws, target, verdict, words) {
  check <- check_draws(draws, target)
  testthat::expect_equal(check$verdict, verdict)
  testthat::expect_match(paste(check$diagnosis, collapse = " "), words)
  invisible(check)
}

two_modes <- function(distance, weights = NULL) {
  mix(
    std_normal(2), transform_shift(std_normal(2), c(distance, 0)),
    weights = weights
  )
}

test_that("exact draws pass, on any kind of target", {
  set.seed(1)
  targets <- list(
    std_normal(1), transform_funnel(std_normal(5)),
    transform_elongate(std_normal(40), 2), two_modes(5, c(0.9, 0.1)),
    transform_linear(std_normal(2), c(5e8, 5e-8))
  )
  for (target in targets) {
    expect_verdict(sample_random(target, 3000), target, "pass", "rules out")
    expect_passes(check_draws(sample_sobol(target, 2048), target))
  }
})

test_that("priors, simplexes and products are checked", {
  set.seed(11)
  targets <- list(
    prior_half_cauchy(1), prior_polya_gamma(1, 2), prior_dirichlet(c(1, 1, 1)),
    prior_dirichlet(rep(1e-3, 3)),
    independent(prior_dirichlet(c(2, 3)), prior_gig(0.5, 2, 1.5)),
    mix(std_normal(1), transform_shift(std_normal(1), 3),
      weights = directional_weight(1)
    )
  )
  for (target in targets) {
    expect_passes(check_draws(sample_random(target, 2000), target))
  }
  target <- prior_dirichlet(c(2, 3, 5))
  x <- sample_random(target, 2000)
  expect_verdict(signif(x, 6), target, "pass", "rules out")
  expect_verdict(x * 1.01, target, "fail", "2,000 draws are outside")
  expect_verdict(rdirichlet(2000, c(3, 4, 6)), target, "fail", "Wrong")
  expect_verdict(c(1, -2), prior_half_normal(1), "fail", "draw 2, at \\(-2\\)")
})

test_that("each kind of error fails, and is named", {
  set.seed(2)
  target <- std_normal(3)
  x <- sample_random(target, 1e4)
  wrong <- function(draws, words) expect_verdict(draws, target, "fail", words)
  wrong(x / sqrt(0.9), "spread is .* too large .* the log density")
  wrong(cbind(x[, 1:2], c = x[, 3] - 0.1), "location is .* too low .* x3")
  wrong(cbind(a = x[, 1], b = 0.85 * x[, 2], c = x[, 3]), "too small .* in b")
  wrong(cbind(x[, 1:2], 0.1 * x[, 1] + 0.995 * x[, 3]), "x1 and x3 is .* high")
  wrong(cbind(x[, 1:2], rt(1e4, 6) / sqrt(1.5)), "tails are too heavy.* x3")
  wrong(x + 10, "location is .*too high")
  wrong(cbind(x[, 1:2], (rgamma(1e4, 25) - 25) / 5), "skewness .* high .* x3")
  wrong(cbind(x[, 1:2], sign(x[, 3]) * x[, 2]), "x2 and the square of x3")

  wide <- sample_random(std_normal(60), 2000)
  wide[, 50] <- 0.3 * wide[, 20] + sqrt(0.91) * wide[, 50]
  expect_verdict(wide, std_normal(60), "fail", "x20 and x50")
})

test_that("the interval covers the true error", {
  set.seed(3)
  check <- check_draws(1.1 * autoregression(4e4, 3, 0.5), std_normal(3))
  row <- check$statistics[1, ]
  expect_equal(row$aspect, "overall spread")
  expect_true(row$lower < 0.1 && row$upper > 0.1 && row$upper < 0.12)
})

test_that("wrong weights and missed modes fail; trapped chains are slow", {
  set.seed(4)
  target <- two_modes(20)
  expect_verdict(
    sample_random(two_modes(20, c(0.55, 0.45)), 1e4), target, "fail", "share of"
  )
  near <- autoregression(5000, 2, 0.8)
  expect_verdict(near, target, "fail", "mode is missed")
  far <- autoregression(5000, 2, 0.8) + rep(c(20, 0), each = 5000)
  expect_verdict(list(near, far), target, "inconclusive", "Too slow")
  expect_verdict(
    near[seq(1, 5000, 8), ], two_modes(20, c(0.99, 0.01)), "inconclusive",
    "misses"
  )
})

test_that("frozen, short and slow runs are inconclusive", {
  set.seed(5)
  target <- std_normal(2)
  doubtful <- function(x, why) expect_verdict(x, target, "inconclusive", why)
  doubtful(matrix(0.3, 5000, 2), "frozen")
  doubtful(cbind(rnorm(5000), 0.1), "never moves in x2")
  doubtful(c(0, 0), "Too short")
  for (n in c(19, 20, 100)) doubtful(sample_random(target, n), "Too short")
  for (n in c(50, 500, 5000)) doubtful(autoregression(n, 2, 0.99), "Too s")
  doubtful(run_chain(kernel_rwm(target, 0.1), c(1e3, 0), 2000), "Too slow")
})

test_that("warm-up that was left in is not called wrong", {
  set.seed(6)
  transient <- 9 * 0.7^(1:100)
  chains <- lapply(1:200, function(i) autoregression(100, 2, 0) + transient)
  expect_verdict(chains, std_normal(2), "inconclusive", "warm-up")
})

test_that("p-values are valid under autocorrelation", {
  set.seed(7)
  target <- std_normal(1)
  p <- vapply(rep(c(-0.5, 0.9), 40), function(rho) {
    check_draws(autoregression(4000, 1, rho), target)$p_value
  }, 0)
  expect_lt(mean(p < 0.1), 0.2)
})

test_that("a walk into a heavy tail has a frontier, and a cut tail little", {
  set.seed(12)
  walk <- run_chain(kernel_rwm(prior_half_cauchy(1), 3), 1, 1e4)
  expect_gt(frontier_mass(qnorm(phcauchy(walk)), 1), 0.005)
  # Chance leaves a few draws' worth, far below the mass that was cut.
  expect_lt(frontier_mass(cbind(rtruncnorm(1e4, -2, 2)), 1), pnorm(-2) / 10)
})

test_that("the long-run variance of AR(1) series is recovered", {
  set.seed(8)
  features <- data.frame(
    column = 1:100, shape = "unclamped", partner = 0, partner_shape = NA
  )
  moments <- feature_moments(autoregression(5003, 100, 0.9), features)
  expect_equal(mean(moments$long_run), 1.9 / 0.1, tolerance = 0.08)
})

test_that("draws that are not finite are named", {
  x <- sample_sobol(std_normal(2), 100)
  broken <- replace(x, 107, NaN)
  expect_verdict(
    list(x, broken), std_normal(2), "fail", "draw 7 of chain 2, where x2 is NaN"
  )
})

test_that("runs of mcmc and MCMCpack are judged", {
  skip_if_not_installed("mcmc")
  skip_if_not_installed("MCMCpack")
  set.seed(9)
  target <- std_normal(2) |>
    transform_elongate(0.3) |>
    transform_shift(c(1, 0))
  log_p <- log_density_fn(target)
  run <- mcmc::metrop(log_p, c(1, 0), nbatch = 5e4, scale = 2)
  expect_passes(check_draws(run$batch, target))
  expect_passes(check_draws(run, target))
  hot <- mcmc::metrop(function(x) 0.8 * log_p(x), c(1, 0), 5e4, scale = 2)
  expect_verdict(hot$batch, target, "fail", "too large")
  capture.output(
    draws <- MCMCpack::MCMCmetrop1R(log_p, c(1, 0), mcmc = 5e4, V = diag(4, 2))
  )
  expect_passes(check_draws(draws, target))
})

test_that("results print, plot, convert and refuse newer formats", {
  set.seed(10)
  target <- two_modes(3)
  right <- check_draws(sample_random(target, 2000), target)
  wrong <- check_draws(sample_random(target, 2000) + 1, target)
  short <- check_draws(c(0, 0), target)
  expect_output(print(right), "Draws: PASS")
  expect_named(as.data.frame(short), names(as.data.frame(right)))
  expect_success(expect_passes(right))
  expect_failure(expect_passes(wrong), "too high")
  expect_failure(expect_passes(short), "INCONCLUSIVE")
  for (type in c("scores", "trace", "errors")) {
    expect_gt(nrow(ggplot2::layer_data(plot(wrong, type))), 0)
  }
  expect_s3_class(plot(short), "ggplot")
  expect_error(plot(right, "pie"), class = "mcmclab_error_argument")
  right$format <- 2L
  expect_error(print(right), class = "mcmclab_error_format")
  expect_error(expect_passes(TRUE), class = "mcmclab_error_argument")
  expect_error(check_draws(1, target, 1), class = "mcmclab_error_argument")
})

test_that("a few wild draws fail, but a far start and rounding do not", {
  set.seed(20)
  target <- std_normal(3)
  x <- sample_random(target, 5000)
  wild <- replace(x, cbind(c(700, 900), 2), 1e6)
  expect_verdict(wild, target, "fail", "2 draws are further out.*draw 700,")
  expect_verdict(list(x, rbind(30, x[-1, ])[, 3:1]), target, "pass", "No error")

  # The mode of a funnel is far from its bulk, and has the greatest density.
  funnel <- transform_funnel(std_normal(30))
  climb <- cbind(seq(-29, -10, length.out = 500), matrix(0, 500, 29))
  expect_verdict(climb, funnel, "inconclusive", "Too slow")

  ridge <- transform_banana(std_normal(2), 1e7)
  saved <- signif(sample_random(ridge, 1000), 6)
  expect_length(stray_rows(ridge, saved, log_density(ridge, saved), -3), 0)
})

test_that("a frozen chain is not hidden by a fast one", {
  set.seed(21)
  expect_verdict(
    list(rnorm(2e4), rep(0.3, 200)), std_normal(1), "inconclusive",
    "frozen in chain 2"
  )
})

test_that("chains from one seed count once", {
  set.seed(22)
  check <- expect_verdict(
    rep(list(rnorm(60)), 16), std_normal(1), "inconclusive",
    "15 chains identical"
  )
  expect_equal(check$n_draws, 60)
})

test_that("a gross error of scale is called one", {
  set.seed(23)
  expect_verdict(rnorm(5000, sd = 1e-3), std_normal(1), "fail", "spread.*small")
})
