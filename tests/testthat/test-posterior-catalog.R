skip_if_not_installed("MASS")
skip_if_not_installed("boot")

posteriors <- posterior_catalog()

test_that("every entry builds as listed, and its exact draws pass", {
  set.seed(1)
  table <- as.data.frame(posteriors)
  expect_gte(nrow(table), 12)
  expect_lte(max(nchar(capture.output(posteriors))), 80)
  expect_equal(unname(vapply(posteriors, dimension, 0)), table$dimension)
  for (name in names(posteriors)) {
    target <- posteriors[[name]]
    check <- check_draws(sample_random(target, 1000), target, alpha = 1e-6)
    expect_true(check$verdict != "fail", label = name)
  }
})

test_that("a model written in R keeps its data through dput()", {
  for (name in c("geyser_mixture", "change_point", "variable_selection")) {
    given <- posteriors[[name]]$arguments
    again <- eval(str2lang(deparse1(given$log_density, "\n")), baseenv())
    expect_equal(again(given$like), given$log_density(given$like))
  }
})

test_that("the hand-written models are what they say", {
  geyser <- posteriors$geyser_mixture
  x <- sample_sobol(geyser, 256, FALSE)
  expect_equal(mean(x[, 1] < x[, 2]), 0.5, tolerance = 0.02)
  waits <- faithful$waiting
  expect_equal(
    log_density(geyser, c(50, 82)) + log_evidence(geyser),
    sum(log(dnorm(waits, 50, 6) / 2 + dnorm(waits, 82, 6) / 2)) +
      sum(dnorm(c(50, 82), 70, 20, log = TRUE))
  )
  expect_equal(
    unname(log_density_gradient(geyser, x[1:4, ])),
    numeric_gradient(geyser, x[1:4, ]), tolerance = 1e-6
  )

  counts <- c(table(factor(floor(boot::coal$date), 1851:1962)))
  rates <- seq(0.01, 8, 0.01)
  part <- function(y) {
    sum(vapply(rates, \(rate) prod(dpois(y, rate)), 0) * dexp(rates)) * 0.01
  }
  coal <- posteriors$change_point
  expect_equal(
    log_density(coal, 1890) + log_evidence(coal),
    log(part(counts[1:40]) * part(counts[-(1:40)]) / 111)
  )

  crime <- posteriors$variable_selection
  fit <- summary(lm(log(y) ~ So + log(Ineq), MASS::UScrime))
  chosen <- variable_names(crime) %in% c("So", "Ineq")
  expect_equal(
    diff(log_density(crime, rbind(0, chosen, deparse.level = 0))),
    22 * log(48) - 23 * log1p(47 * (1 - fit$r.squared))
  )
})
