# Adapters for LaplacesDemon, whose algorithms share one entry point.

# nolint start: object_usage_linter. scoreboard.R sources all of these files.

# Specifications, from the examples on the package's help page where these do
# not depend on the model. `guess` is a pilot(), and `warmup` ends adaptation.
demon_specs <- function(algorithm, guess, warmup) {
  switch(algorithm,
    AFSS = list(A = warmup, B = NULL, m = 100, n = 0, w = 1),
    AM = list(Adaptive = 500, Periodicity = 100),
    AMWG = list(B = NULL, n = 0, Periodicity = 50),
    ESS = ,
    MWG = list(B = NULL),
    HMC = list(epsilon = 0.3 * narrowest(guess), L = 5, m = NULL),
    IM = list(mu = guess$mean),
    # With gamma = 1, a first rejection shrinks the proposal to nothing.
    MALA = list(
      A = 1e7, alpha.star = 0.574, gamma = 0.5, delta = 1,
      epsilon = c(1e-6, 1e-7)
    ),
    MTM = list(K = 4, CPUs = 1, Packages = NULL, Dyn.libs = NULL),
    NUTS = list(A = warmup, delta = 0.6, epsilon = NULL, Lmax = 25),
    pCN = list(beta = 0.5),
    Refractive = list(Adaptive = Inf, m = 2, w = narrowest(guess), r = 1.3),
    UESS = list(A = warmup, B = NULL, m = 100, n = 0)
  )
}

narrowest <- function(guess) sqrt(min(eigen(guess$cov)$values))

# `edits` are applied to a copy of the algorithm's function by edit_text().
# With `likelihood`, the model gives its density relative to N(0, Covar).
demon_with <- function(algorithm, edits = NULL, likelihood = FALSE) {
  function(target, n) {
    log_p <- log_density_fn(target)
    guess <- pilot(target)
    covariance <- 2 * guess$cov
    precision <- solve(covariance)
    model <- function(parm, data) {
      lp <- log_p(as.vector(parm))
      if (likelihood) lp <- lp + sum(parm * precision %*% parm) / 2
      list(LP = lp, Dev = -2 * lp, Monitor = lp, yhat = 0, parm = parm)
    }
    data <- list(
      N = 1, mon.names = "LP", parm.names = paste0("V", seq_along(guess$mean))
    )
    warmup <- n / 5
    fit <- edited_demon(algorithm, edits)(
      model, data, exact_start(target),
      Covar = covariance, Iterations = warmup + n, Status = warmup + n,
      Thinning = 1, Algorithm = algorithm,
      Specs = demon_specs(algorithm, guess, warmup)
    )
    unname(utils::tail(fit$Posterior1, n))
  }
}

# The installed package is left as it is: a copy of its entry point finds the
# edited copy first.
edited_demon <- function(algorithm, edits) {
  demon <- LaplacesDemon::LaplacesDemon
  name <- paste0(".mcmc", tolower(algorithm))
  copies <- new.env(parent = environment(demon))
  text <- edit_text(deparse(get(name, copies), width.cutoff = 500), edits)
  copies[[name]] <- eval(str2lang(text), copies)
  environment(demon) <- copies
  demon
}

demon_draws <- c(
  AFSS = 2500, AM = 10000, AMWG = 8000, ESS = 5000, HMC = 4000,
  IM = 5000, MALA = 15000, MTM = 2500, MWG = 8000, NUTS = 4000, pCN = 10000,
  Refractive = 4000, RWM = 10000, UESS = 6000
)

demon_samplers <- lapply(names(demon_draws), function(algorithm) {
  sampler(
    "LaplacesDemon", algorithm, demon_with(algorithm),
    demon_draws[[algorithm]], densities = core_targets
  )
})

# DRM's error is small, so its time goes to one long run.
demon_samplers <- c(demon_samplers, list(
  sampler("LaplacesDemon", "DRM", demon_with("DRM"), 150000, "normal")
))

# nolint end
