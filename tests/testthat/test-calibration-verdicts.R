normal_prior <- function() c(mu = rnorm(1))
four_draws <- function(theta) rnorm(4, theta)
exact_fit <- function(y, n = 100) rnorm(n, sum(y) / 5, sqrt(1 / 5))
words <- function(check) paste(check$diagnosis, collapse = " ")

expect_fails_with <- function(check, pattern) {
  testthat::expect_identical(check$verdict, "fail")
  testthat::expect_match(words(check), pattern)
}

test_that("a seed set in a user's function cannot fail a right fit", {
  set.seed(1)
  seeded <- function(f) {
    function(...) {
      set.seed(1)
      f(...)
    }
  }
  expect_passes(check_calibration(
    normal_prior, four_draws, seeded(function(y) exact_fit(y, 500)), 400
  ))
  afterwards <- function(f) {
    function(...) {
      on.exit(set.seed(1))
      f(...)
    }
  }
  expect_passes(check_calibration(
    afterwards(normal_prior), afterwards(four_draws), exact_fit, 100, 1e-4,
    statistics = seeded(function(theta, y) theta * y[1])
  ))
  for (check in list(
    check_calibration(seeded(normal_prior), four_draws, exact_fit),
    check_calibration(normal_prior, seeded(four_draws), exact_fit)
  )) {
    expect_identical(check$verdict, "inconclusive")
    expect_match(words(check), "sets the seed")
  }
})

test_that("uniform ranks do not pass a fit that misuses the data", {
  set.seed(2)
  x <- rep(c(-0.05, 0.05), 50)
  expect_fails_with(check_calibration(
    normal_prior, function(theta) x * theta + rnorm(100),
    function(y) rnorm(100, 4 * sum(x * y), 2), 100
  ), "moves too far")
  expect_fails_with(check_calibration(
    function() c(rho = runif(1, -0.9, 0.9)),
    function(theta) c(stats::filter(rnorm(100), theta, "recursive")),
    function(y) runif(100, -0.9, 0.9), 60
  ), "lag-1 autocorrelation")
  expect_fails_with(check_calibration(
    function() c(mu = rnorm(1, 0, 10)), function(theta) rnorm(100, theta),
    function(y) rnorm(100, y[1] / 1.01, sqrt(1 / 1.01)), 100
  ), "the mean of the data")
  # Half of the counts are ignored.
  expect_fails_with(check_calibration(
    function() c(rate = rgamma(1, 2, 0.2)), function(theta) rpois(20, theta),
    function(y) rgamma(100, 2 + sum(y[1:10]), 10.2), 150
  ), "does not follow the data")
})

test_that("a few fits that throw are reported beside the rest", {
  set.seed(3)
  check <- function(fit) {
    check_calibration(normal_prior, four_draws, function(y) {
      if (y[1] > 2.4) stop("no convergence") else fit(y)
    }, 250, 1e-4)
  }
  narrow <- check(function(y) rnorm(50, sum(y) / 5, 0.2))
  expect_fails_with(narrow, "narrow.*no convergence")
  right <- check(exact_fit)
  expect_identical(right$verdict, "inconclusive")
  expect_match(words(right), "no convergence.*In the rest")
  expect_gt(right$data[1], 2.4)
})

test_that("`variables` chooses what is ranked and what `fit` must return", {
  set.seed(4)
  check <- function(...) {
    check_calibration(
      function() (function(mu) list(mu = mu, z = rnorm(3, mu)))(rnorm(1)),
      function(theta) rnorm(3, theta$z),
      function(y) cbind(mu = rnorm(100, sum(y) / 5, sqrt(0.4))), 100, 1e-4, ...
    )
  }
  expect_passes(check(variables = "mu"))
  alone <- check(
    variables = character(), statistics = list(twice = \(theta, y) 2 * theta$mu)
  )
  expect_passes(alone)
  expect_identical(colnames(alone$ranks), "twice")
  for (variables in list("z", "nu", character(), 1)) {
    expect_error(check(variables = variables), class = "mcmclab_error_argument")
  }
})

test_that("a discrete variable is tested by the masses of its values", {
  set.seed(5)
  labels <- c("low", "mid", "high")
  check <- function(weights) {
    check_calibration(
      \() list(k = factor(sample(labels, 1), labels), on = runif(1) < 0.3),
      function(theta) rnorm(1, as.integer(theta$k)),
      function(y) {
        k <- sample(labels, 100, TRUE, weights * dnorm(y, 1:3))
        data.frame(on = runif(100) < 0.3, k = factor(k))
      }, 100, 1e-4,
      statistics = function(theta, y) {
        stopifnot(identical(levels(theta$k), labels), is.logical(theta$on))
        dnorm(y, as.integer(theta$k))
      }
    )
  }
  expect_match(words(check(1)), "No error found.*probability of any")
  expect_fails_with(check(c(1, 20, 1)), "probability of k = mid is .* too high")
})

test_that("a few wild draws bar a pass", {
  set.seed(7)
  check <- check_calibration(
    normal_prior, function(theta) rnorm(1, theta),
    function(y) c(rnorm(99, y / 2, sqrt(1 / 2)), 1e3), max_sims = 200
  )
  expect_false(check$verdict == "pass")
})

test_that("statistics get whole thetas, however they are shaped", {
  set.seed(6)
  prior <- function() {
    list(
      top = list(sd = rexp(1), R = cov2cor(rWishart(1, 4, diag(2))[, , 1])),
      atoms = rnorm(1 + rpois(1, 1))
    )
  }
  seen <- NULL
  check <- check_calibration(
    prior, function(theta) NULL, \(y) replicate(30, prior(), FALSE), 30, 1e-4,
    statistics = function(theta, y) {
      seen <<- c(seen, length(theta$atoms))
      det(theta$top$R) * theta$top$sd + sum(theta$atoms)
    }
  )
  expect_false(check$verdict == "fail")
  expect_true(all(1:3 %in% seen))
  expect_identical(
    grep("^top.R[^ ]*$", colnames(check$ranks), value = TRUE), "top.R[2,1]"
  )
})

test_that("label switching is suggested where sorting explains a fail", {
  set.seed(7)
  check <- function(change) {
    check_calibration(
      function() list(mu = rnorm(2)), function(theta) NULL,
      function(y) change(matrix(rnorm(100), 50)), 400,
      max_sims = 400
    )
  }
  sorted <- check(function(x) cbind(pmin(x[, 1], x[, 2]), pmax(x[, 1], x[, 2])))
  expect_fails_with(sorted, "label switching")
  expect_no_match(words(check(function(x) x + 1)), "label")
})

test_that("too little is inconclusive, and more is run where it may help", {
  set.seed(8)
  check <- function(...) check_calibration(normal_prior, four_draws, ...)
  few <- check(function(y) exact_fit(y, 25), 50, 1e-6, max_sims = 50)
  expect_identical(few$verdict, "inconclusive")
  expect_gt(nrow(check(exact_fit, 50, 1e-6)$ranks), 50)
  expect_match(words(check(exact_fit, 1e7, seconds = 0.2)), "time allowed")
})

test_that("neither rounding nor a fixed sum is taken for repeats", {
  set.seed(1)
  expect_passes(check_calibration(
    normal_prior, four_draws, function(y) round(exact_fit(y), 1),
    alpha = 1e-5
  ))
  expect_passes(check_calibration(
    prior_dirichlet(1:3), function(theta) c(rmultinom(1, 10, theta)),
    function(y) rdirichlet(100, 1:3 + y),
    alpha = 1e-5
  ))
  narrow <- function(y) round(rnorm(100, sum(y) / 5, 0.2), 1)
  expect_fails_with(
    check_calibration(normal_prior, four_draws, narrow), "too narrow"
  )
})

test_that("a check that can rule out nothing does not pass", {
  set.seed(1)
  check <- function(fit, ...) {
    check_calibration(normal_prior, four_draws, fit, 60, 1e-5, ...)
  }
  expect_match(words(check(function(y) round(exact_fit(y)))), "Too coarse")
  blind <- check(
    function(y) rnorm(100, 5),
    variables = character(), statistics = function(theta, y) mean(y)
  )
  expect_identical(blind$verdict, "inconclusive")
  expect_match(words(blind), "no error is ruled out")
})

test_that("a spike of zeros of either sign gives no warning", {
  sorted <- matrix(c(-1, -1, rep(0, 20), rep(-0, 20), 1, 1))
  expect_no_warning(tail_power(sorted))
})
