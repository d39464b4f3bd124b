# A normal mean with a standard normal prior. `observed` reads the observations.
conjugate <- function(observed = identity, width = 1, prior_weight = 1) {
  function(theta, data) {
    y <- observed(data)
    precision <- prior_weight + length(y)
    rnorm(1, sum(y) / precision, width / sqrt(precision))
  }
}

test_that("data of any shape are used", {
  draw <- function(theta) rnorm(4, theta)
  shapes <- list(
    list(draw, identity),
    list(function(x) matrix(draw(x), 2), c),
    list(function(x) rnorm(rpois(1, 3), x), identity),
    list(function(x) as.list(rnorm(rpois(1, 3), x)), unlist),
    list(
      function(x) list(n = 4L, f = sum, none = NULL, a = list(y = draw(x))),
      function(data) data$a$y
    ),
    list(
      function(x) list2DF(list(id = letters[1:4], y = draw(x))),
      function(data) data$y
    ),
    list(function(x) c(draw(x), NA), function(y) y[1:4])
  )
  set.seed(1)
  for (shape in shapes) {
    check <- function(kernel) {
      check_joint(std_normal(1), shape[[1]], kernel, budget = 3000)
    }
    expect_passes(check(conjugate(shape[[2]])))
    expect_identical(check(function(theta, data) rnorm(1))$verdict, "fail")
  }
})

test_that("discrete data and parameters work", {
  set.seed(2)
  for (as_data in list(identity, as.integer, as.character, factor)) {
    check <- function(kernel) {
      simulate <- function(p) as_data(runif(5) < p)
      check_joint(function() runif(1), simulate, kernel, budget = 2000)
    }
    expect_passes(check(function(p, y) {
      hits <- sum(as.character(y) %in% c("TRUE", "1"))
      rbeta(1, 1 + hits, 6 - hits)
    }))
    expect_identical(check(function(p, y) runif(1))$verdict, "fail")
  }
  expect_passes(check_joint(
    function() list(z = runif(1) < 0.5, fixed = 3),
    function(theta) rnorm(1, theta$z),
    function(theta, y) list(fixed = 3, z = runif(1) < plogis(y - 0.5), n = 1),
    budget = 3000
  ))
})

test_that("a wrong width is sized, and a forgotten prior is found", {
  set.seed(3)
  simulate <- function(theta) rnorm(10, theta)
  check <- check_joint(std_normal(1), simulate, conjugate(width = 1.1))
  expect_match(check$diagnosis[1], "too large.*theta given the data")
  expect_lt(abs(check$statistics$error[1] - 0.1), 0.04)
  check <- check_joint(std_normal(1), simulate, conjugate(prior_weight = 0))
  expect_identical(check$verdict, "fail")
})

test_that("moves test a posterior that no summary predicts", {
  hidden <- function(theta) {
    structure(0, y = rnorm(1, theta, 1e-4))
  }
  kernel <- function(width) {
    function(theta, data) {
      rnorm(1, attr(data, "y") / (1 + 1e-8), width / sqrt(1 + 1e8))
    }
  }
  set.seed(4)
  expect_passes(check_joint(std_normal(1), hidden, kernel(1), budget = 2e4))
  check <- check_joint(std_normal(1), hidden, kernel(1.3))
  expect_match(check$diagnosis[1], "too large.*one-step change in theta")

  check <- check_joint(
    std_normal(1), hidden, function(theta, data) rnorm(1),
    statistics = list(miss = function(theta, data) theta - attr(data, "y"))
  )
  expect_match(check$diagnosis[1], "miss")
})

test_that("frozen and broken kernels are reported by name", {
  set.seed(5)
  prior <- function() list(mu = rnorm(1), b = matrix(rnorm(2), 1))
  check <- function(kernel) {
    simulate <- function(theta) rnorm(2, theta$mu)
    check_joint(prior, simulate, kernel, budget = 2000)
  }
  frozen <- check(function(theta, data, steps) {
    replace(theta, "mu", conjugate()(theta$mu, data))
  })
  expect_identical(frozen$verdict, "inconclusive")
  expect_match(frozen$diagnosis, "b[1,1] and b[1,2]", fixed = TRUE)

  kernel <- function(theta, data) if (data[1] > 2) stop("too big") else theta
  broken <- check(kernel)
  expect_identical(broken$verdict, "fail")
  expect_error(kernel(broken$start, broken$data), "too big")
  expect_match(check(function(theta, data) theta[1])$diagnosis[1], "in place")
})

test_that("summaries match base R", {
  set.seed(6)
  x <- c(rnorm(20), 0)
  variable <- list(values = c(x, NA, Inf), sizes = c(21L, 0L, 2L))
  got <- summarise_variable(variable)
  expect_equal(unname(got[1, ]), c(
    21, mean(x), sd(x) * sqrt(20 / 21), range(x), sum(log(abs(x[-21]))) / 21,
    1 / 21, acf(x, plot = FALSE)$acf[2]
  ))
  expect_true(all(got[2:3, ] == 0))
})

test_that("bad models are refused", {
  keep <- function(theta, data) theta
  bad <- "mcmclab_error_argument"
  expect_error(check_joint(1, identity, keep), "prior", class = bad)
  expect_error(check_joint(function() 1, identity, keep), "random", class = bad)
  for (statistics in list(1, function(theta, data) "a")) {
    expect_error(
      check_joint(std_normal(1), identity, keep, statistics = statistics),
      "statistics",
      class = bad
    )
  }
})

test_that("a posterior that is far too high is not called low", {
  set.seed(20)
  check <- check_joint(
    function() c(rate = rgamma(1, 2, 2)), function(theta) rpois(3, theta),
    function(theta, y) rgamma(1, 2 + sum(y), scale = 5)
  )
  expect_match(check$diagnosis[1], "too (high|large)")
})

test_that("a kernel is not blamed for a broken model or swapped arguments", {
  set.seed(21)
  prior <- function() rnorm(1)
  expect_error(
    check_joint(prior, function(theta) list(y = NaN), conjugate(unlist)) |>
      suppressWarnings(),
    "`simulate(theta)` must be data without NaN",
    fixed = TRUE, class = "mcmclab_error_argument"
  )
  expect_error(
    check_joint(prior, identity, function(data, theta) theta), "`data` first"
  )
})
