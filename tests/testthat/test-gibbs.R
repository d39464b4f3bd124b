# The samplers and identities that vignette("augmentation") shows.

gibbs <- new.env()
for (file in c("identities.R", "kernels.R", "models.R")) {
  sys.source(system.file("gibbs", file, package = "mcmclab"), gibbs)
}

# Means within `tolerance` standard errors, and spreads within that share.
expect_near_fit <- function(draws, estimate, std_error, tolerance) {
  testthat::expect_lt(
    max(abs(colMeans(draws) - estimate) / std_error), tolerance
  )
  testthat::expect_lt(max(abs(apply(draws, 2, sd) / std_error - 1)), tolerance)
}

test_that("a scale mixture of normals gives the Laplace density", {
  beta <- seq(-20, 20) / 5
  for (lambda in c(0.5, 1.5)) {
    exact <- dexp(abs(beta), lambda) / 2
    error <- abs(gibbs$laplace_by_mixture(beta, lambda, 2^16) - exact)
    # At zero the integrand is unbounded, and the error falls as 1 / sqrt(n).
    expect_lt(error[beta == 0], lambda / sqrt(2^16) / 2)
    expect_lt(max(error[beta != 0]), 1e-6)
  }
})

test_that("a Polya-Gamma mixture gives the logistic likelihood", {
  psi <- seq(-6, 6, by = 0.25)
  error <- gibbs$logistic_by_mixture(psi, 2^16) - plogis(psi)
  expect_lt(max(abs(error)), 2e-3 / 50)
  expect_equal(
    gibbs$logistic_by_mixture(psi, 2^16, a = 1, b = 2.7),
    exp(psi) / (1 + exp(psi))^2.7,
    tolerance = 2e-3 / 50
  )
})

for (name in names(gibbs$models)) {
  test_that(paste("the", name, "sampler preserves its joint law"), {
    set.seed(1)
    model <- gibbs$models[[name]]
    slow <- name %in% c("horseshoe", "mixture", "slopes")
    budget <- if (slow) 2e4 else 4e4
    expect_passes(
      check_joint(model$prior, model$simulate, model$kernel, budget = budget)
    )
  })
}

test_that("each small model exposes a sampler with the wrong prior", {
  set.seed(1)
  wrong <- with(gibbs, list(
    probit = probit_kernel(design, prior_sd = 1.5^2),
    logistic = logistic_kernel(design, prior_sd = 1.5^2),
    negbin = negbin_kernel(design, prior_sd = 0.7, size_rate = 1 / 0.5),
    lasso = lasso_kernel(design, lambda = 1.5^2, shape = 3, rate = 2)
  ))
  for (name in names(wrong)) {
    model <- gibbs$models[[name]]
    check <- check_joint(model$prior, model$simulate, wrong[[name]])
    expect_identical(check$verdict, "fail", label = name)
  }
})

test_that("the binary regressions agree with glm()", {
  set.seed(1)
  kernels <- list(probit = gibbs$probit_kernel, logit = gibbs$logistic_kernel)
  for (link in names(kernels)) {
    fit <- glm(case ~ spontaneous + induced, binomial(link), datasets::infert)
    kernel <- kernels[[link]](model.matrix(fit), prior_sd = 10)
    draws <- gibbs$run_gibbs(kernel, fit$y, numeric(3))
    expect_near_fit(draws, coef(fit), sqrt(diag(vcov(fit))), 0.2)
  }
})

test_that("the probit posterior is MCMCpack's under a tight prior", {
  skip_if_not_installed("MCMCpack")
  set.seed(1)
  formula <- case ~ spontaneous + induced
  data <- datasets::infert
  peer <- MCMCpack::MCMCprobit(formula, data, b0 = 0, B0 = 1 / 0.2^2)
  kernel <- gibbs$probit_kernel(model.matrix(formula, data), prior_sd = 0.2)
  draws <- gibbs$run_gibbs(kernel, data$case, numeric(3))
  expect_near_fit(draws, colMeans(peer), apply(peer, 2, sd), 0.1)
})

test_that("the negative-binomial regression agrees with glm.nb()", {
  skip_if_not_installed("MASS")
  set.seed(1)
  fit <- MASS::glm.nb(breaks ~ wool + tension, datasets::warpbreaks)
  kernel <- gibbs$negbin_kernel(model.matrix(fit), 10, size_rate = 0.1)
  expect_near_fit(
    gibbs$run_gibbs(kernel, fit$y, c(0, 0, 0, 0, 1)),
    c(coef(fit), fit$theta), c(sqrt(diag(vcov(fit))), fit$SE.theta), 0.2
  )
})

test_that("the LASSO posterior of one coefficient matches quadrature", {
  set.seed(1)
  x <- scale(datasets::mtcars$qsec)
  y <- drop(scale(datasets::mtcars$mpg))
  grid <- expand.grid(beta = seq(-1, 1.5, 0.01), sigma = seq(0.4, 2.5, 0.02))
  density <- mapply(function(beta, sigma) {
    prod(dnorm(y, x * beta, sigma)) * dexp(abs(beta), 8 / sigma) *
      dgamma(sigma^-2, 3, 2) / sigma^3
  }, grid$beta, grid$sigma)
  exact <- cov.wt(grid, density / sum(density), method = "ML")
  kernel <- gibbs$lasso_kernel(x, lambda = 8, shape = 3, rate = 2)
  draws <- gibbs$run_gibbs(kernel, y, c(0, 1))
  expect_near_fit(draws, exact$center, sqrt(diag(exact$cov)), 0.1)
})
