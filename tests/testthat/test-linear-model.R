# A small model with every kind of block. Its priors have light tails, so that a
# coarse trapezoid rule is exact.
small_model <- function(groups, ...) {
  rows <- 1:12
  list(
    y = sin(rows^2) + rows %% 3, X = cbind(1, cos(rows)),
    groups = list(
      a = factor(rows %% 3, 0:3), b = outer(rows, 1:5, \(i, j) sin(i * j + j)),
      c = factor(rows %% 2), wide = outer(rows, 1:14, \(i, j) cos(i * j^2))
    )[groups],
    ...
  ) |> utils::modifyList(x = list(
    beta_sd = 2, sigma = prior_gig(2, 20, 20), tau = prior_gig(-1, 15, 30),
    variances = FALSE, centered = TRUE
  ))
}

# The model in full, for one set of scales.
dense_model <- function(model, scales) {
  known <- is.numeric(model$sigma)
  sd <- if (model$variances) sqrt(scales) else scales
  blocks <- lapply(model$groups, function(z) {
    if (is.factor(z)) outer(z, levels(z), `==`) else z
  })
  tau <- rep(utils::tail(sd, length(blocks)), vapply(blocks, ncol, 0))
  priors <- c(if (!known) list(model$sigma), lapply(blocks, \(z) model$tau))
  list(
    design = do.call(cbind, c(list(model$X), blocks)),
    noise = rep_len(if (known) model$sigma else sd[[1]], length(model$y)),
    prior = c(rep_len(model$beta_sd, ncol(model$X)), tau),
    unit = c(rep(1, ncol(model$X)), if (model$centered) tau^0 else tau),
    log_prior = sum(unlist(Map(log_density, priors, scales)))
  )
}

log_joint <- function(model, x, effects) {
  m <- dense_model(model, x[-seq_len(effects)])
  theta <- x[seq_len(effects)] * m$unit
  m$log_prior + sum(log(m$unit)) +
    sum(dnorm(model$y, m$design %*% theta, m$noise, log = TRUE)) +
    sum(dnorm(theta, 0, m$prior, log = TRUE)[is.finite(m$prior)])
}

# The trapezoid rule over the log scales, with the normal equations at each.
linear_truth <- function(model, logs) {
  count <- length(model$groups) + !is.numeric(model$sigma)
  grid <- as.matrix(expand.grid(rep(list(exp(logs)), count)))
  each <- lapply(seq_len(max(nrow(grid), 1)), function(i) {
    scales <- if (count > 0) grid[i, ] else numeric()
    m <- dense_model(model, scales)
    root <- chol(crossprod(m$design / m$noise) + diag(1 / m$prior^2))
    variance <- chol2inv(root)
    mean <- variance %*% crossprod(m$design, model$y / m$noise^2)
    x <- c(mean / m$unit, scales)
    list(
      x = x, variance = variance / tcrossprod(m$unit),
      log = log_joint(model, c(x, if (count == 0) 0), length(mean)) -
        sum(log(m$unit * diag(root) / sqrt(2 * pi))) +
        sum(log(scales * diff(logs)[1]))
    )
  })
  x <- do.call(rbind, lapply(each, `[[`, "x"))
  summed_moments(x, gathered(each, "log"), function(weights) {
    within <- matrix(0, ncol(x), ncol(x))
    own <- seq_len(ncol(x) - count)
    within[own, own] <- Reduce(`+`, Map(\(e, w) w * e$variance, each, weights))
    within
  })
}

small_models <- list(
  small_model(character(), beta_sd = Inf),
  small_model(character(), sigma = 1:12 / 6, beta_sd = c(1, Inf)),
  small_model("a", sigma = 1:12 / 6, centered = FALSE),
  small_model("a", beta_sd = Inf, variances = TRUE),
  small_model("wide", centered = FALSE, variances = TRUE),
  small_model(c("a", "b"), sigma = 0.7, beta_sd = c(Inf, 3))
)

test_that("eight schools has its published means and evidence", {
  for (centered in c(TRUE, FALSE)) {
    schools <- eight_schools(centered = centered)
    expect_identical(
      variable_names(schools),
      c("beta", sprintf("school[%d]", 1:8), "tau_school")
    )
    means <- mean(schools)[c("beta", "tau_school")]
    expect_lt(max(abs(means - c(4.3968207, 3.5977055))), 5e-8)
    expect_lt(abs(log_evidence(schools) + 31.31134735), 1e-8)
    expect_identical(
      log_evidence(transform_unconstrain(schools)), log_evidence(schools)
    )
  }
})

test_that("the table draws a scale at its quantiles", {
  y <- c(28, 8, -3, 7, -1, 1, 18, 12)
  sd <- c(15, 10, 16, 11, 9, 11, 10, 18)
  density <- Vectorize(function(tau) {
    covariance <- diag(sd^2 + tau^2) + 25
    exp(-sum(y * solve(covariance, y)) / 2) / sqrt(det(covariance)) /
      (25 + tau^2)
  })
  mass <- \(to) integrate(density, 0, to, rel.tol = 1e-12, abs.tol = 0)$value
  p <- c(1e-6, 0.01, 0.3, 0.5, 0.9, 0.9999)
  tau <- from_hypercube(eight_schools(), cbind(p, matrix(0.5, 6, 9)))[, 10]
  expect_lt(max(abs(vapply(tau, mass, 0) / mass(Inf) - p)), 1e-9)
})

test_that("evidence, moments, density and draws match a dense quadrature", {
  set.seed(1)
  for (model in small_models) {
    target <- do.call(target_linear_model, model)
    truth <- linear_truth(model, seq(-2.2, 1.8, length.out = 33))
    expect_truth(target, truth)
    expect_moments(sample_random(target, 2e4), truth)
    expect_moments(sample_sobol(target, 2^14), truth)
    x <- unname(sample_random(target, 5))
    effects <- sum(!grepl("sigma|tau", variable_names(target)))
    joint <- apply(cbind(x, if (effects == ncol(x)) 0), 1, \(point) {
      log_joint(model, point, effects)
    })
    errors <- log_density(target, x) + truth$log_evidence - joint
    expect_lt(max(abs(errors)), 1e-8)
    gradient <- unname(log_density_gradient(target, x))
    expect_equal(gradient, numeric_gradient(target, x), tolerance = 1e-7)
    expect_equal(c(unname(log_density_gradient(target, x[1, ]))), gradient[1, ])
  }
})

test_that("three scales match a dense quadrature", {
  tight <- prior_gig(0, 100, 100)
  model <- small_model(c("a", "c"), sigma = tight, tau = tight)
  target <- do.call(target_linear_model, model)
  truth <- linear_truth(model, seq(-0.7, 0.7, length.out = 17))
  expect_truth(target, truth)
  set.seed(1)
  expect_moments(sample_random(target, 2e4), truth)
  open <- transform_unconstrain(target)
  expect_lt(stein_z(open, sample_random(open, 2e4)), 5.5)
})

test_that("an ill-conditioned regression has its conjugate answers", {
  fit <- lm(Employed ~ ., longley)
  target <- target_linear_model(
    longley$Employed, model.matrix(fit),
    sigma = prior_inverse_gamma(2, 3), variances = TRUE
  )
  shape <- 2 + 9 / 2
  rate <- 3 + deviance(fit) / 2
  sigma2 <- rate / (shape - 1)
  variance <- diag(sigma2^2 / (shape - 2), 8)
  variance[1:7, 1:7] <- sigma2 * summary(fit)$cov.unscaled
  expect_truth(target, list(
    log_evidence = 2 * log(3) + lgamma(shape) - shape * log(rate) -
      4.5 * log(2 * pi) - sum(log(abs(diag(qr.R(fit$qr))))),
    mean = c(coef(fit), sigma2), variance = variance
  ))
})

test_that("a change of units changes nothing else", {
  at <- function(unit) {
    prior <- prior_half_normal(unit)
    target_linear_model(
      sleep$extra * unit, rep(1, 20), list(id = sleep$ID),
      sigma = prior, tau = prior
    )
  }
  for (unit in c(1e-12, 1e12)) {
    expect_equal(mean(at(unit)) / unit, mean(at(1)), tolerance = 1e-9)
    expect_lt(
      abs(log_evidence(at(unit)) + 19 * log(unit) - log_evidence(at(1))), 1e-8
    )
  }
})

test_that("a mixed prior mixes the evidence, however narrow its parts", {
  evidence <- function(tau) {
    log_evidence(target_linear_model(
      sleep$extra, rep(1, 20), list(id = sleep$ID), tau = tau
    ))
  }
  for (parts in list(
    list(prior_gamma(1e6, 1e8), prior_half_normal(1)),
    list(prior_uniform(0, 0.1), prior_uniform(2, 3), prior_uniform(9, 9.001))
  )) {
    each <- vapply(parts, evidence, 0)
    expect_lt(abs(evidence(mix(parts)) - log(mean(exp(each)))), 1e-8)
  }
})

test_that("data are taken as users hold them, and building is repeatable", {
  set.seed(1)
  stream <- .Random.seed
  clean <- target_linear_model(
    sleep$extra, cbind(1, 1:20), list(id = factor(rep(1:10, 2)))
  )
  expect_identical(.Random.seed, stream)
  held <- target_linear_model(
    sleep["extra"], data.frame(one = TRUE, row = 1:20),
    data.frame(id = rep(1:10, 2)), tau = list(id = prior_half_cauchy(2.5))
  )
  expect_identical(held, clean)
  loaded <- unserialize(serialize(clean, NULL))
  expect_identical(fixed_draws(loaded, 8), fixed_draws(clean, 8))
  expect_identical(log_density(clean, c(numeric(12), -1, 1)), -Inf)
  expect_passes(check_draws(sample_random(clean, 4000), clean, alpha = 1e-5))
})

test_that("what cannot be exact is an error", {
  refused <- function(class, pattern, ...) {
    expect_error(
      target_linear_model(...), pattern, class = paste0("mcmclab_error_", class)
    )
  }
  y <- c(1, 3, 2, 5, 4)
  x <- cbind(1, 1:5)
  refused("argument", "NA at position 2", replace(y, 2, NA), x)
  refused("argument", "NA in row 2, column 2", y, replace(x, 7, NA))
  refused("argument", "5 rows", y, x[-1, ])
  refused("argument", "model.matrix", y, data.frame(a = letters[1:5]))
  refused("argument", "column 3 depends", y, cbind(x, 2:6))
  refused("argument", "at position 3", y, x, list(g = c(1, 1, NA, 2, 2)))
  refused("argument", "distinct names", y, x, list(1:5))
  refused("argument", "named unlike", y, x, list(sigma = 1:5))
  refused("argument", "positive number", y, x, sigma = std_normal(1))
  refused("argument", "for each of", y, x, list(g = 1:5), tau = list())
  refused("limit", "3 unknown scales", y, x, list(a = y, b = y, c = y))
  refused("limit", "too large", 1:900, 1:900, list(a = 1:900, b = 900:1))
  refused("inexact", "improper", 1:5, x)
  refused("inexact", "improper", numeric(5), x)
  refused("inexact", "last digit", y + 1e12, x)
  heavy <- target_linear_model(y[1:3], x[1:3, ])
  expect_error(exact_moments(heavy), "heavy", class = "mcmclab_error_inexact")
  expect_equal(unname(mean(heavy)[1:2]), c(1, 0.5))
  expect_error(log_evidence(std_normal(1)), class = "mcmclab_error_argument")
})

test_that("thousands of effects do not drown the table in rounding", {
  set.seed(1)
  y <- rep(rnorm(2e4), 5) + rnorm(1e5)
  target <- target_linear_model(y, rep(1, 1e5), list(g = rep(1:2e4, 5)))
  # In a balanced design under a flat prior, whatever the scales.
  expect_lt(abs(mean(target)[["beta"]] - mean(y)), 1e-11)
})
