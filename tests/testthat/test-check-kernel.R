normal <- std_normal(2)

# Leaves N(mean, sd^2) invariant, with autocorrelation `rho`.
autoregression <- function(rho, mean = 0, sd = 1) {
  function(x) mean + rho * (x - mean) + sd * sqrt(1 - rho^2) * rnorm(length(x))
}

test_that("right kernels pass, and say what they rule out", {
  set.seed(1)
  heavy <- transform_elongate(normal, 1)
  apart <- mix(normal, transform_shift(normal, c(30, 0)))
  for (target in list(std_normal(1), heavy, apart, prior_half_cauchy(1))) {
    check <- check_kernel(kernel_rwm(target, 2), target, budget = 3e4)
    expect_passes(check)
    expect_match(check$diagnosis[1], "rules out")
    expect_equal(check$transitions, 3e4)
  }
  for (alpha in list(1:3, c(1, 1, 1), rep(0.01, 3))) {
    target <- prior_dirichlet(alpha)
    fresh <- function(x) sample_random(target, 1)
    expect_passes(check_kernel(fresh, target, budget = 3000))
  }
})

test_that("a fail sizes the long-run error, not the drift", {
  set.seed(2)
  for (rho in c(0, 0.9)) {
    errors <- replicate(5, {
      check <- check_kernel(autoregression(rho, sd = 1.09), normal)
      expect_lt(check$transitions, 1e5)
      expect_match(check$diagnosis[1], "spread .*% too large")
      check$statistics$error[check$statistics$aspect == "overall spread"]
    })
    expect_lt(abs(median(errors) - 0.09), 0.04)

    check <- check_kernel(autoregression(rho, mean = c(0, -0.2)), normal)
    expect_match(check$diagnosis[1], "too low .* in x2")
  }
  covered <- replicate(10, {
    check <- check_kernel(autoregression(0.7, mean = c(0, -0.2)), normal)
    with(check$statistics[1, ], lower < -0.2 && -0.2 < upper)
  })
  expect_gte(sum(covered), 8)

  check <- check_kernel(function(x) x + rnorm(2, sd = 0.3), normal)
  expect_match(check$diagnosis[1], "at least .* too large")
})

test_that("wrong mixture weights are named", {
  set.seed(10)
  modes <- function(...) mix(normal, transform_shift(normal, c(9, 0)), ...)
  wrong <- modes(weights = c(0.6, 0.4))
  check <- check_kernel(function(x) sample_random(wrong, 1), modes())
  expect_match(check$diagnosis[1], "share.*percentage points")
})

test_that("a small shift of many coordinates is found by their sum", {
  set.seed(3)
  check <- check_kernel(
    autoregression(0, mean = rep(c(0.03, -0.03), 100)), std_normal(200),
    budget = 1e4
  )
  expect_identical(check$verdict, "fail")
  expect_match(check$diagnosis, "drift together", all = FALSE)
})

test_that("kernels that test too little are inconclusive", {
  set.seed(4)
  diagnose <- function(kernel, budget = 3000) {
    check <- check_kernel(kernel, normal, budget = budget)
    expect_identical(check$verdict, "inconclusive")
    check$diagnosis[1]
  }
  expect_match(diagnose(identity), "never moved")
  expect_match(diagnose(function(x) c(rnorm(1), x[2])), "never moved x2")
  expect_match(diagnose(function(x) c(rnorm(1), x[2] / 3 * 3)), "never moved")
  expect_match(diagnose(kernel_rwm(normal, c(2, 1e-5))), "x2 moved too little")
  expect_match(diagnose(function(x) -x), "error of 50%")
  expect_match(diagnose(autoregression(0), budget = 1), "too few")
})

test_that("a broken call is reported with a start and seed that repeat it", {
  sometimes <- function(result) {
    function(x) if (x[1] > 1 && runif(1) < 0.1) result() else abs(rnorm(2))
  }
  target <- independent(prior_half_normal(1), prior_half_normal(1))
  faults <- list(
    "the error \"no \\{luck\\}\"" = function() stop("no {luck}"),
    "returned NaN" = function() c(1, NaN),
    "returned Inf" = function() c(1, Inf),
    "3 numbers in place of 2" = function() 1:3,
    "1 number in place of 2" = function() 1,
    "returned NULL" = function() NULL,
    "character" = function() c("1", "2"),
    "a list" = function() list(1, 2),
    "a function" = function() sum,
    "outside the support" = function() c(1, -1)
  )
  for (problem in names(faults)) {
    set.seed(5)
    kernel <- sometimes(faults[[problem]])
    check <- check_kernel(kernel, target)
    expect_identical(check$verdict, "fail")
    expect_match(check$diagnosis[1], problem)
    code <- sub(".*`(.*)`.*", "\\1", check$diagnosis[2])
    expect_identical(
      tryCatch(
        eval(parse(text = code), list(set.seed = base::set.seed)),
        error = conditionMessage
      ),
      tryCatch(faults[[problem]](), error = conditionMessage)
    )
    expect_gt(check$start[1], 1)
  }
})

test_that("steps are passed to kernels that ask for them, and only those", {
  seen <- NULL
  note <- function(...) {
    seen <<- union(seen, c(...))
    rnorm(2)
  }
  passed <- function(kernel) {
    seen <<- NULL
    check_kernel(kernel, normal, budget = 1500)
    sort(seen)
  }
  set.seed(6)
  expect_equal(passed(function(x, steps) note(steps))[1:3], c(1, 4, 16))
  expect_error(passed(function(x, n) note(n)), "needs `n`")
  expect_equal(passed(function(x, a = 0, steps = 1) note(steps))[1:2], c(1, 4))
  expect_equal(passed(function(x, scale = 7) note(scale)), 7)
  expect_null(passed(function(x, ...) note(...)))
})

test_that("a bug in state carried between steps is found", {
  set.seed(7)
  late <- function(x) {
    age <- max(attr(x, "age"), 0) + 1
    structure(rnorm(2, sd = if (age > 8) 1.5 else 1), age = age)
  }
  check <- check_kernel(late, normal)
  expect_identical(check$verdict, "fail")
  expect_match(check$diagnosis, "carried", all = FALSE)
})

test_that("workers change nothing", {
  kernel <- local_workspace({
    width_ <- 1.2
    noise_ <- function(n) rnorm(n, sd = width_)
    function(x) noise_(length(x))
  })
  run <- function() {
    set.seed(8)
    list(
      check_kernel(kernel, normal),
      check_joint(std_normal(1), function(x) 1, function(x, y) kernel(x))
    )
  }
  here <- run()
  local_workers()
  expect_identical(run(), here)
})

test_that("a progress bar changes nothing", {
  run <- function() {
    set.seed(11)
    check_kernel(autoregression(0.5), normal, budget = 3001)
  }
  quiet <- run()
  withr::local_options(progressr.enable = TRUE)
  withr::local_message_sink(withr::local_tempfile())
  expect_no_warning(shown <- run())
  expect_identical(shown, quiet)
})

test_that("checks plot, and refuse bad arguments", {
  set.seed(9)
  for (kernel in list(autoregression(0, sd = 2), identity, function(x) NA)) {
    check <- check_kernel(kernel, normal, budget = 1000)
    expect_silent(ggplot2::ggplot_build(plot(check)))
    expect_silent(ggplot2::ggplot_build(plot(check, "errors")))
  }
  bad <- "mcmclab_error_argument"
  expect_error(check_kernel(1, normal), "kernel", class = bad)
  expect_error(check_kernel(identity, 1), "target", class = bad)
  expect_error(check_kernel(identity, normal, alpha = 1), "alpha", class = bad)
  expect_error(check_kernel(identity, normal, budget = 0), "budg", class = bad)
})

test_that("a needed argument that is no count does not receive the steps", {
  kernel <- function(x, scale) x + scale * rnorm(2)
  expect_error(
    check_kernel(kernel, normal), "needs `scale`",
    class = "mcmclab_error_argument"
  )
  expect_error(run_chain(kernel, c(0, 0), 5), "needs `scale`")
})

test_that("a rare wild jump fails, with a call that repeats it", {
  set.seed(20)
  kernel <- function(x) if (runif(1) < 5e-4) c(1e6, 0) else rnorm(2)
  check <- check_kernel(kernel, normal)
  expect_match(check$diagnosis[1], "further out than the target")
  expect_equal(withr::with_seed(check$seed, kernel(check$start)), c(1e6, 0))

  wide <- check_kernel(function(x) rnorm(2, sd = 5), normal)
  expect_match(wide$diagnosis[1], "spread is .* too large")
})

test_that("a pass claims nothing of shares that it did not test", {
  set.seed(21)
  modes <- mix(normal, transform_shift(normal, c(30, 0)), weights = c(3, 2))
  check <- check_kernel(kernel_rwm(modes, 1.5), modes, budget = 1e4)
  expect_match(check$diagnosis[2], "shares are not tested")
  expect_no_match(check$diagnosis[1], "share")
})

test_that("nothing is visited more than 100% too rarely", {
  set.seed(22)
  table <- check_kernel(function(x) round(rnorm(2)), normal)$statistics
  lower <- table$lower[table$aspect == "region"]
  expect_equal(min(lower[is.finite(lower)]), -1)
})
