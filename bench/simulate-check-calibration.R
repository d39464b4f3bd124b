# False alarms and power of check_calibration(), for docs/check-calibration.md.
#   Rscript bench/simulate-check-calibration.R [SCENARIO_REGEX] [RUN_FACTOR]
source("bench/simulation.R")

# d normal means with N(0, 1) priors and one observation each. `noise()` gives
# posterior draws in units of the exact posterior, whose mean is y / 2.
means <- function(noise, d = 1, n_sims = 200, shrink = 1 / 2) {
  fit <- function(y) {
    z <- as.matrix(noise())
    z / sqrt(2) + rep(shrink * y, each = nrow(z))
  }
  repeated(function() rnorm(d), function(theta) rnorm(d, theta), fit, n_sims)
}

repeated <- function(...) {
  function(runs) {
    lapply(seq_len(runs), function(i) {
      check_calibration(...)[c("verdict", "p_value")]
    })
  }
}

ar <- function(n, rho, d = 1) function() autoregression(n, d, rho)

heading("Right fit")
scenario("100 independent draws", 150, means(function() rnorm(100)))
scenario(
  "100 independent draws, 50 simulations", 400,
  means(function() rnorm(100), n_sims = 50)
)
scenario(
  "5 parameters, 100 independent draws", 50,
  means(ar(100, 0, 5), d = 5)
)
scenario("AR(1) 0.9, 1,000 draws", 60, means(ar(1000, 0.9)))
scenario("AR(1) 0.9, 750 draws", 100, means(ar(750, 0.9)))
scenario("AR(1) 0.9, 300 draws", 60, means(ar(300, 0.9)))
scenario("AR(1) 0.99, 200 draws", 50, means(ar(200, 0.99)))
scenario("A binary parameter, 100 draws", 100, repeated(
  function() rbinom(1, 1, 0.5), function(theta) rnorm(1, theta),
  function(y) rbinom(100, 1, plogis(y - 0.5))
))
scenario("A fixed seed, 100 draws, 1,000 simulations", 40, function(runs) {
  lapply(seq_len(runs), function(run) {
    noise <- rnorm(100)
    means(function() noise, n_sims = 1000)(1)[[1]]
  })
})
scenario("A fixed seed, 500 draws", 100, function(runs) {
  lapply(seq_len(runs), function(run) {
    noise <- rnorm(500)
    means(function() noise)(1)[[1]]
  })
})
scenario("Shuffled AR(1) 0.8, 1,000 draws", 60, means(function() {
  sample(autoregression(1000, 1, 0.8))
}))
scenario("A factor of 4 levels, one rare", 60, repeated(
  function() factor(sample(4, 1, prob = c(10, 5, 4, 1)), 1:4),
  function(theta) rnorm(1, as.integer(theta)),
  function(y) sample(4, 100, TRUE, c(10, 5, 4, 1) * dnorm(y, 1:4))
))
scenario("Throws on the largest 3% of data", 60, repeated(
  function() rnorm(1), function(theta) rnorm(1, theta),
  function(y) if (y > 2.66) stop("no") else rnorm(100, y / 2, sqrt(1 / 2))
))
scenario("At alpha = 0.05, 50 simulations", 400, repeated(
  function() rnorm(1), function(theta) rnorm(1, theta),
  function(y) rnorm(100, y / 2, sqrt(1 / 2)), 50, 0.05
))

heading("Wrong fit")
scenario("Shifted by 0.35 sd", 40, means(function() rnorm(100, 0.35)))
scenario("25% too narrow", 40, means(function() rnorm(100, sd = 0.75)))
scenario("40% too wide", 40, means(function() rnorm(100, sd = 1.4)))
scenario(
  "5 parameters, 15% too narrow", 20,
  means(function() 0.85 * ar(100, 0, 5)(), d = 5)
)
scenario(
  "Shrinks to 0.3 y, for 0.5 y", 40,
  means(function() rnorm(100), shrink = 0.3)
)
scenario(
  "Returns the prior", 20,
  means(function() rnorm(100, sd = sqrt(2)), shrink = 0)
)

# Each run checks a right fit, and then plants an error of the size that its
# pass ruled out. `model(error)` gives the arguments of a check.
audit <- function(pattern, model) {
  function(runs) {
    lapply(seq_len(runs), function(run) {
      repeat {
        right <- do.call(check_calibration, model(0))
        if (right$verdict == "pass") break
      }
      size <- as.double(sub(pattern, "\\1", right$diagnosis))
      do.call(check_calibration, model(size))[c("verdict", "p_value")]
    })
  }
}

# The data say nothing, so the posterior is the `law`, and `change` alters the
# draws of its first parameter.
altered <- function(law, change, d = 1) {
  function(error) {
    list(function() law(d), function(theta) rnorm(1), function(y) {
      x <- matrix(law(100 * d), 100)
      replace(x, 1:100, change(x[, 1], error))
    })
  }
}

shift <- ".*shift above ([0-9.]+) .*"
scale <- ".*scale error above ([0-9.]+)%.*"
share <- ".*above ([0-9.]+) percentage.*"
wide <- function(x, percent) x * (1 + percent / 100)
skewed <- function(n) rexp(n) - 1

heading("Error of the size ruled out")
scenario("Audit: normal, shifted", 20, audit(
  shift, altered(rnorm, `+`)
))
scenario("Audit: normal, too wide", 20, audit(
  scale, altered(rnorm, wide)
))
scenario("Audit: normal, too narrow", 20, audit(
  scale, altered(rnorm, \(x, e) wide(x, -e))
))
scenario("Audit: one of 3, too wide", 20, audit(
  scale, altered(rnorm, wide, 3)
))
scenario("Audit: exponential, shifted", 20, audit(
  shift, altered(skewed, `+`)
))
scenario("Audit: t with 3 df, too wide", 20, audit(
  scale, altered(\(n) rt(n, 3), wide)
))
scenario("Audit: a probability", 20, audit(share, function(points) {
  list(
    function() rbinom(1, 1, 0.3), function(theta) rnorm(1),
    function(y) rbinom(100, 1, 0.3 + points / 100)
  )
}))
