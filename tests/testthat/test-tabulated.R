known <- function(log_evidence, mean, variance) {
  list(log_evidence = log_evidence, mean = mean, variance = as.matrix(variance))
}

log_sum <- function(a, b) max(a, b) + log1p(exp(-abs(a - b)))

test_that("one number has its closed forms, whatever its scale and shape", {
  cases <- list(
    list(\(x) -(x - 1e3)^2 / 2e-6, 0, known(log(2e-6 * pi) / 2, 1e3, 1e-6)),
    list(\(x) -abs(x - 0.3) / 1e12, 3, known(log(2e12), 0.3, 2e24)),
    list(\(x) dt(x, 2.5, log = TRUE), 3, known(0, 0, 5)),
    list(\(x) dexp(x, log = TRUE), 3, known(0, 1, 1)),
    list(\(x) -0.95 * log(x) - x, 1, known(lgamma(0.05), 0.05, 0.05), 0),
    list(\(x) x, -2, known(-1, -2, 1), -Inf, -1),
    list(\(x) 0, 2, known(log(3), 3.5, 0.75), 2, 5),
    list(
      \(x) log_sum(-x^2 / 2, dnorm(x, 50, 0.01, TRUE) + log(2 * pi) / 2), 0,
      known(log(8 * pi) / 2, 25, 625.50005)
    )
  )
  for (case in cases) {
    expect_truth(do.call(target_tabulated, case[-3]), case[[3]])
  }
})

test_that("the cube's map is the quantile function", {
  target <- target_tabulated(\(x) 2 * log(x) + 4 * log1p(-x), 0.5, 0, 1)
  p <- c(0, 1e-9, 1e-4, 1:9 / 10, 1 - 1e-7, 1)
  expect_lt(max(abs(pbeta(from_hypercube(target, p), 3, 5) - p)), 1e-9)
  expect_equal(log_density(target, 0.3), dbeta(0.3, 3, 5, log = TRUE))
  expect_error(gradient_fn(target)(0.3), class = "mcmclab_error_lacking")
})

test_that("two named numbers on a narrow ridge have every verb", {
  target <- target_tabulated(
    \(x) -x$a^2 / 2 - (log(x$b) - x$a / 2)^2 / 2e-4 - log(x$b),
    like = list(a = 1, b = 1), lower = c(b = 0),
    gradient = function(x) {
      pull <- (log(x$b) - x$a / 2) / 1e-4
      list(a = pull / 2 - x$a, b = -(pull + 1) / x$b)
    }
  )
  b <- exp(0.2501 / 2)
  truth <- known(
    log(2 * pi * 0.01), c(0, b), cbind(c(1, b / 2), c(b / 2, b^4 - b^2))
  )
  expect_truth(target, truth)
  set.seed(1)
  x <- sample_random(target, 1e5)
  expect_identical(colnames(x), c("a", "b"))
  expect_moments(x, truth)
  expect_gt(ks.test(log(x[, 2]) - x[, 1] / 2, pnorm, 0, 0.01)$p.value, 1e-5)
  open <- transform_unconstrain(target)
  expect_lt(stein_z(open, sample_sobol(open, 4096)), 5.5)
  expect_identical(log_evidence(open), log_evidence(target))
  expect_passes(check_draws(x[1:4000, ], target, alpha = 1e-5))
})

# Tables of functions that take all their points at once, which is quicker.
test_that("a far mode, a funnel's neck and a third axis are all found", {
  solved <- function(log_f, size) {
    chart <- new_chart(
      log_f, whole_space(size), rep(1, size), mesh = tabulated_mesh[[size]]
    )
    solve_table(log_f, chart, abort_table)
  }
  funnel <- solved(function(x) {
    dnorm(x[, 1], 0, 3, TRUE) + dnorm(x[, 2], 0, exp(x[, 1] / 2), TRUE)
  }, 2)
  expect_lt(abs(funnel$log_evidence), 1e-8)
  modes <- solved(function(x) {
    near <- -rowSums(x^2) / 2
    far <- log(8) - 2 * colSums((t(x) - c(30, -70, 5))^2)
    pmax(near, far)
  }, 3)
  expect_lt(abs(modes$log_evidence - log(2) - 1.5 * log(2 * pi)), 1e-8)
  x <- sobol_draws(modes$sampler, 2^14, 0, 1L)
  far <- x[, 1] > 15
  expect_lt(abs(mean(far) - 0.5), 1e-3)
  z <- rbind(x[!far, ], 2 * sweep(x[far, ], 2, c(30, -70, 5)))
  expect_moments(z, known(0, numeric(3), diag(3)))
})

test_that("discrete states of every kind are enumerated", {
  target <- target_tabulated(
    \(x) log(dbinom(x$n + 2, 5, 0.2 + 0.4 * x$on) * as.integer(x$f)),
    like = list(n = 0L, on = TRUE, f = factor("a", c("a", "b"))),
    lower = c(n = -3), upper = c(n = 4.5)
  )
  states <- as.matrix(expand.grid(n = -2:3, on = 0:1, f = 1:2))
  truth <- summed_moments(states, log(
    dbinom(states[, 1] + 2, 5, 0.2 + 0.4 * states[, 2]) * states[, 3]
  ))
  expect_truth(target, truth)
  expect_equal(sum(exp(log_density(target, states))), 1)
  set.seed(1)
  x <- sample_random(target, 1e4)
  expect_moments(x[, c(1, 3)], known(0, truth$mean[-2], truth$variance[-2, -2]))
  expect_lt(max(abs(colMeans(sample_sobol(target, 2^14)) - truth$mean)), 2e-3)
  expect_passes(check_draws(x, target, alpha = 1e-5))
  loaded <- unserialize(serialize(target, NULL))
  expect_identical(fixed_draws(loaded, 8), fixed_draws(target, 8))
})

test_that("what cannot be tabulated is an error", {
  refused <- function(class, pattern, ...) {
    expect_error(
      target_tabulated(...), pattern, class = paste0("mcmclab_error_", class)
    )
  }
  set.seed(1)
  stream <- .Random.seed
  refused("inexact", "random", \(x) runif(1) / 100, 0.5, 0, 1)
  expect_identical(.Random.seed, stream)
  refused("inexact", "improper", \(x) -log(x), 1, lower = 0)
  refused("inexact", "improper", \(x) x, 1)
  refused("inexact", "infinite", \(x) log(exp(x)), 1)
  refused("inexact", "near a bound", \(x) -0.9 * log(1 - x), 0.5, 0, 1)
  refused("limit", "at most 3", \(x) -sum(x^2), numeric(4))
  refused("limit", "1,048,576", \(x) 0, logical(21))
  refused("argument", "finite for an integer", \(x) -x, 1L, lower = 0)
  refused("argument", "some of each", \(x) 0, list(a = 1, b = TRUE))
  cauchy <- target_tabulated(\(x) -log1p(x^2), 0)
  expect_lt(abs(log_evidence(cauchy) - log(pi)), 1e-8)
  expect_error(mean(cauchy), "heavy", class = "mcmclab_error_inexact")
})
