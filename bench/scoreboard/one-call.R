# Adapters for the samplers that fit one model in one call. Each reads its data
# and priors from the target, and returns columns in the target's order.

# nolint start: object_usage_linter. scoreboard.R sources all of these files.

precision_of <- function(model) diag(1 / model$beta_sd^2, ncol(model$X))

# `fit` is one of MCMCpack's regressions, and `...` its further priors.
mcmcpack_fit <- function(fit, model, n, ...) {
  draws <- fit(
    y ~ X - 1, model[c("y", "X")],
    mcmc = n, B0 = precision_of(model), seed = new_seed(), ...
  )
  unname(as.matrix(draws))
}

bayesm_fit <- function(fit, data, prior, n) {
  warmup <- 1000
  draws <- fit(data, prior, list(R = warmup + n, nprint = 0))
  parts <- c("betadraw", "sigmasqdraw", "alphadraw", "dstardraw")
  columns <- lapply(draws[intersect(parts, names(draws))], unclass)
  unname(do.call(cbind, columns)[-seq_len(warmup), ])
}

mcmc_regress <- function(target, n) {
  mcmcpack_fit(
    MCMCpack::MCMCregress, target$arguments, n,
    c0 = 2 * variance_prior$shape, d0 = 2 * variance_prior$scale
  )
}

mcmc_logit <- function(target, n) {
  mcmcpack_fit(MCMCpack::MCMClogit, binary_model(target), n)
}

mcmc_probit <- function(target, n) {
  mcmcpack_fit(MCMCpack::MCMCprobit, binary_model(target), n)
}

mcmc_poisson <- function(target, n) {
  mcmcpack_fit(MCMCpack::MCMCpoisson, poisson_model, n)
}

unireg_gibbs <- function(target, n) {
  model <- target$arguments
  prior <- list(
    A = precision_of(model), nu = 2 * variance_prior$shape,
    ssq = variance_prior$scale / variance_prior$shape
  )
  bayesm_fit(bayesm::runiregGibbs, model[c("y", "X")], prior, n)
}

bprobit_gibbs <- function(target, n) {
  model <- binary_model(target)
  prior <- list(A = precision_of(model))
  bayesm_fit(bayesm::rbprobitGibbs, model[c("y", "X")], prior, n)
}

# A logit is a choice between a row of `X` and a row of zeros.
mnl_metrop <- function(target, n) {
  model <- binary_model(target)
  data <- list(p = 2, y = 2 - model$y, X = kronecker(model$X, c(1, 0)))
  bayesm_fit(bayesm::rmnlIndepMetrop, data, list(A = precision_of(model)), n)
}

negbin_with <- function(a) {
  function(target, n) {
    # It reads a global `alpha` while checking its input, and stops without one.
    fit <- bayesm::rnegbinRw
    environment(fit) <- list2env(list(alpha = 1), parent = environment(fit))
    prior <- list(A = precision_of(count_model), a = a, b = count_model$b)
    bayesm_fit(fit, count_model[c("y", "X")], prior, n)
  }
}

ordprobit_with <- function(ad, fit = bayesm::rordprobitGibbs) {
  function(target, n) {
    prior <- list(A = precision_of(ordered_model), Ad = matrix(ad))
    bayesm_fit(fit, c(ordered_model[c("y", "X")], k = 3), prior, n)
  }
}

one_call_samplers <- list(
  sampler("MCMCpack", "MCMCregress", mcmc_regress, 20000, "conjugate"),
  sampler("MCMCpack", "MCMClogit", mcmc_logit, 50000, logit_targets),
  sampler("MCMCpack", "MCMCprobit", mcmc_probit, 20000, probit_targets),
  sampler("MCMCpack", "MCMCpoisson", mcmc_poisson, 50000, "poisson"),
  sampler("bayesm", "runiregGibbs", unireg_gibbs, 20000, "conjugate"),
  sampler("bayesm", "rbprobitGibbs", bprobit_gibbs, 20000, probit_targets),
  sampler("bayesm", "rmnlIndepMetrop", mnl_metrop, 20000, logit_targets),
  sampler(
    "bayesm", "rnegbinRw", negbin_with(count_model$a), 50000,
    "negative_binomial"
  ),
  sampler(
    "bayesm", "rordprobitGibbs", ordprobit_with(ordered_model$ad), 200000,
    "ordered_probit"
  )
)

# nolint end
