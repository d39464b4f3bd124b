tally_of <- function(outcomes) {
  outcomes <- as.matrix(outcomes)
  ones <- rep(1, ncol(outcomes))
  tally_chains(-outcomes, outcomes, 0 * ones, ones, ones)
}

test_that("tallies match their definitions", {
  set.seed(1)
  for (n in c(1, 7, 300)) {
    start <- matrix(runif(2 * n), n)
    end <- matrix(runif(2 * n), n)
    tally <- tally_chains(start, end, c(0, 0.4), c(1, 0.3), c(1, 2))
    s <- start[, 2] - 0.4
    e <- end[, 2] - 0.4
    outcome <- (e - 0.3 * s) / (1.3 * 2)
    expect_equal(unname(tally[2, 1:9]), c(
      colSums(outer(outcome, 1:4, `^`)), sum(s), sum(s^2),
      sum(s * (s - e)), sum((s * (s - e))^2), sum((s - e)^2)
    ))
  }
})

test_that("the wealth is a close lower bound on that of the real bets", {
  set.seed(2)
  real <- function(outcomes) {
    gains <- log1p(outer(outcomes, stakes$taylor[1, ]))
    log(sum(stakes$share * exp(colSums(gains))))
  }
  for (i in 1:100) {
    outcomes <- 2 * rbeta(sample(200, 1), rexp(1), rexp(1)) - 1
    expect_lte(log_wealth(tally_of(outcomes)), real(outcomes) + 1e-12)
  }
  subtle <- pmin(pmax(rnorm(1e4, 0.015, 0.25), -1), 1)
  expect_equal(log_wealth(tally_of(subtle)), real(subtle), tolerance = 0.01)
})

test_that("the game is at best fair, however skewed the outcomes", {
  for (rare in c(0.5, 0.1, 0.001)) {
    values <- c(-1, rare / (1 - rare))
    wealth <- vapply(0:60, function(k) {
      exp(log_wealth(tally_of(rep(values, c(k, 60 - k)))))
    }, 0)
    expect_lte(sum(dbinom(0:60, 60, rare) * wealth), 1)
  }
})

experiment_on <- function(kernel, target) {
  trial <- kernel_trial(as_kernel(kernel), target)
  kernel_experiment(trial, kernel_map(target), 1)
}

test_that("every outcome of an experiment lies within its bound", {
  set.seed(3)
  target <- std_normal(3) |> transform_banana(1)
  experiment <- experiment_on(function(x) x * rcauchy(3) * 10, target)
  ends <- experiment$run(2000, 1)
  reach <- apply(abs(rbind(ends$start, ends$end)), 2, max)
  expect_true(all(reach <= experiment$features$bound * (1 + 1e-12)))
})

test_that("the means that are taken as exact are so", {
  set.seed(4)
  target <- mix(std_normal(2), transform_funnel(std_normal(2)))
  experiment <- experiment_on(identity, target)
  values <- experiment$run(2e4, 1)$start
  z <- (colMeans(values) - experiment$features$mean) / apply(values, 2, sd)
  expect_gt(sum(!is.na(z)), 10)
  expect_lt(max(abs(z), na.rm = TRUE) * sqrt(2e4), 4)
})
