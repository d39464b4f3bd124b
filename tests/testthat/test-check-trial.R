normal <- std_normal(1)

expect_said <- function(check, verdict, words) {
  testthat::expect_identical(check$verdict, verdict)
  testthat::expect_match(paste(check$diagnosis, collapse = " "), words)
}

# Pseudo-marginal Metropolis on the density to a `power`.
estimate <- function(x, power) rnorm(1, -1 / 2) - power * x^2 / 2
noisy_step <- function(x, now, power = 1) {
  proposal <- x + 2 * rnorm(1)
  new <- estimate(proposal, power)
  if (log(runif(1)) < new - now) c(proposal, new) else c(x, now)
}

test_that("hidden state that starts out of balance is not called wrong", {
  set.seed(1)
  in_attribute <- function(x) {
    state <- noisy_step(c(x), attr(x, "now") %||% estimate(c(x), 1))
    structure(state[1], now = state[2])
  }
  in_closure <- local({
    last <- c(NA, NA)
    function(x) {
      now <- if (identical(x, last[1])) last[2] else estimate(x, 1)
      last <<- noisy_step(x, now)
      last[1]
    }
  })
  for (kernel in list(in_attribute, in_closure)) {
    expect_said(check_kernel(kernel, normal), "inconclusive", "new_kernel")
  }
  badly_started <- new_kernel(
    function(s) noisy_step(s[1], s[2]), function(x) c(x, estimate(x, 1)),
    function(s) s[1]
  )
  expect_said(check_kernel(badly_started, normal), "inconclusive", "`start`")

  alpha <- c(2, 1.5, 3)
  gammas <- function(x, steps) {
    for (i in rep(1:3, steps)) {
      new <- x[i] * exp(rnorm(1))
      if (log(runif(1)) < alpha[i] * log(new / x[i]) - new + x[i]) x[i] <- new
    }
    x / sum(x)
  }
  check <- check_kernel(gammas, prior_dirichlet(alpha))
  expect_said(check, "inconclusive", "hidden state")
})

test_that("an error that lasts fails, with or without hidden state", {
  set.seed(2)
  tempered <- function(x) {
    state <- noisy_step(c(x), attr(x, "now") %||% estimate(c(x), 0.4), 0.4)
    structure(state[1], now = state[2])
  }
  expect_said(check_kernel(tempered, normal), "fail", "lasts in chains of")
  # A cache that changes nothing costs no long chains.
  cached <- function(x) structure(rnorm(1, sd = 1.5), unused = 1)
  expect_lt(check_kernel(cached, normal)$transitions, 4000)
})

test_that("a seed that the user's code sets is named", {
  set.seed(3)
  step <- function(x, ...) 0.5 * x + sqrt(0.75) * rnorm(1)
  reseeding <- function(x, ...) {
    set.seed(1)
    step(x)
  }
  expect_said(check_kernel(reseeding, normal), "inconclusive", "sets the seed")
  check <- check_joint(normal, function(theta) 0, reseeding)
  expect_said(check, "inconclusive", "sets the seed")
  own_generator <- function(x) withr::with_seed(1, step(x))
  expect_said(check_kernel(own_generator, normal), "fail", "seed of its own")
  expect_error(check_joint(normal, reseeding, step), "sets the seed")
  expect_error(check_joint(\() reseeding(0), identity, step), "sets the seed")

  statistic <- function(theta, data) reseeding(theta)
  expect_passes(check_joint(
    normal, function(theta) 0, step,
    statistics = statistic, budget = 5000
  ))
})

test_that("rounding at the edge of a simplex is no error", {
  set.seed(4)
  remainder <- function(shape) {
    function(x) (function(share) c(share, 1 - share))(rbeta(1, shape, shape))
  }
  target <- prior_dirichlet(c(0.1, 0.1))
  expect_passes(check_kernel(remainder(0.1), target, budget = 4e4))
  expect_identical(check_kernel(remainder(0.13), target)$verdict, "fail")
})

test_that("dependence between any two of many coordinates is found", {
  set.seed(5)
  altered <- function(dimension, f) {
    check_kernel(function(x) f(rnorm(dimension)), std_normal(dimension))
  }
  check <- altered(50, \(y) replace(y, 7, 0.5 * y[30] + sqrt(0.75) * y[7]))
  expect_said(check, "fail", "x7 and x30")
  check <- altered(20, \(y) replace(y, 7, abs(y[13]) * sign(y[7])))
  expect_identical(check$verdict, "fail")
  expect_said(altered(3, sort), "fail", "label switching")
})

test_that("a bug past the default chains needs `max_steps`, as a pass says", {
  set.seed(6)
  late <- function(x, steps) rnorm(1, sd = if (steps > 100) 1.5 else 1)
  expect_said(check_kernel(late, normal, budget = 1e4), "pass", "had 64 steps")
  expect_identical(check_kernel(late, normal, max_steps = 300)$verdict, "fail")
})

test_that("a check in doubt runs on, unless it was given a budget", {
  limits <- as_limits_on_effort(NULL, 100, Inf)
  game <- list(
    experiment = list(lengths = 1), transitions = 100, looks = cbind(100, 1)
  )
  expect_equal(allowance(game, limits, function(game) 0), 900)
  expect_equal(allowance(game, as_limits_on_effort(100, 5, Inf), NULL), 0)
  game$looks[2] <- -1
  left <- function(factor) allowance(game, limits, function(game) factor)
  expect_equal(c(left(0.5), left(4), left(20)), c(0, 900, 0))

  # Stopped just short of `alpha`, the evidence is suspicious.
  set.seed(7)
  wide <- function(x) rnorm(1, sd = 1.3)
  check <- check_kernel(wide, normal, alpha = 1e-300, budget = 2000)
  expect_said(check, "inconclusive", "suspicious.*too large")
})

test_that("a pass rules out a 50% error in every variable", {
  set.seed(8)
  lazy <- function(x) c(rnorm(1), if (runif(1) < 0.005) rnorm(1) else x[2])
  check <- check_kernel(lazy, std_normal(2), budget = 4000)
  expect_said(check, "inconclusive", "x2 moved too little")
})

test_that("a limit on time ends a check", {
  set.seed(9)
  slow <- function(x, ...) {
    Sys.sleep(0.02)
    rnorm(1)
  }
  check <- check_kernel(slow, normal, seconds = 0.3)
  expect_said(check, "inconclusive", "seconds")
  expect_lt(check$transitions, 100)
  check <- check_joint(normal, slow, slow, seconds = 0.3)
  expect_said(check, "inconclusive", "seconds")
})

test_that("a pass bounds late errors and trapped chains apart", {
  set.seed(10)
  late <- function(x, steps) rnorm(1, sd = if (steps > 20) 1.8 else 1)
  expect_identical(check_kernel(late, normal)$verdict, "fail")
  check <- check_kernel(\(x) rnorm(1), normal, max_steps = 1000, budget = 2e4)
  expect_said(check, "inconclusive", "chains of `max_steps`")

  modes <- target_custom(
    function(x) -(abs(x) - 8)^2 / 2, 8,
    sample = function() rnorm(1, sample(c(-8, 8), 1))
  )
  within <- function(x) rnorm(1, 8 * sign(x))
  expect_said(check_kernel(within, modes), "pass", "Within a region")
})

test_that("a kernel may lose the names of its point", {
  set.seed(11)
  target <- independent(a = normal, b = normal)
  updates <- list(
    a = function(x) c(a = x["a"] / 2 + rnorm(1, sd = sqrt(0.75)), x[["b"]]),
    b = function(x) c(x[["a"]], rnorm(1))
  )
  expect_passes(check_kernel(updates, target, budget = 5000))
  both <- function(x) c(rnorm(1, x[["a"]] / 2, sqrt(0.75)), rnorm(1))
  expect_passes(check_kernel(both, target, budget = 5000))
  expect_false(anyNA(run_chain(both, c(a = 0, b = 0), 5)))
})

test_that("a fast part of a statistic does not vouch for a slow one", {
  set.seed(11)
  slow_and_wide <- function(x) {
    y <- x[2] + 0.02 * rnorm(1)
    c(rnorm(1), if (log(runif(1)) < (x[2]^2 - y^2) / 3) y else x[2])
  }
  check <- check_kernel(slow_and_wide, std_normal(2), budget = 5e4)
  overall <- check$statistics$aspect == "overall spread"
  expect_true(
    check$verdict == "fail" || all(check$statistics$ruled_out[overall] > 0.12)
  )
})
