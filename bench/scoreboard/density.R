# Adapters for the samplers that take any log density on R^n. Each makes about
# `n` draws after a warm-up, with the package's defaults where it has them.

# nolint start: object_usage_linter. scoreboard.R sources all of these files.

exact_start <- function(target) unname(sample_random(target, 1)[1, ])

# What a user would learn from a pilot run, for samplers that do not adapt.
pilot <- function(target) {
  x <- unname(sample_random(target, 500))
  list(mean = colMeans(x), sd = apply(x, 2, stats::sd), cov = stats::cov(x))
}

walk_covariance <- function(target) {
  pilot(target)$cov * 2.4^2 / dimension(target)
}

metrop <- function(target, n) {
  mcmc::metrop(
    log_density_fn(target), exact_start(target), n,
    scale = t(chol(walk_covariance(target)))
  )
}

morph_metrop <- function(target, n) {
  centre <- pilot(target)$mean
  mcmc::morph.metrop(
    log_density_fn(target), exact_start(target), n,
    scale = t(chol(walk_covariance(target))),
    morph = mcmc::morph(r = 3 * max(pilot(target)$sd), center = centre)
  )
}

mcmcpack_metrop <- function(target, n) {
  MCMCpack::MCMCmetrop1R(
    log_density_fn(target), exact_start(target),
    burnin = 0, mcmc = n, V = walk_covariance(target), seed = new_seed()
  )
}

adapt_mcmc <- function(target, n) {
  warmup <- n / 5
  run <- adaptMCMC::MCMC(
    log_density_fn(target), warmup + n, exact_start(target),
    scale = pilot(target)$sd^2, adapt = warmup, acc.rate = 0.234,
    showProgressBar = FALSE
  )
  run$samples[-seq_len(warmup), ]
}

# `proposal()` makes a new proposal, since rmcmc's are changed by adaptation.
rmcmc_with <- function(proposal) {
  function(target, n) {
    density <- list(
      log_density = log_density_fn(target),
      gradient_log_density = gradient_fn(target)
    )
    rmcmc::sample_chain(
      density, exact_start(target), n / 4, n,
      proposal = proposal(), show_progress_bar = FALSE
    )
  }
}

# `kernel()` gets the covariance of a well-tuned random walk.
fmcmc_with <- function(kernel) {
  function(target, n) {
    log_p <- log_density_fn(target)
    run <- fmcmc::MCMC(
      exact_start(target), function(x) log_p(x), n + n / 5,
      burnin = n / 5, kernel = kernel(walk_covariance(target))
    )
    unname(as.matrix(run))
  }
}

ensemble_with <- function(method, walkers = 100) {
  function(target, n) {
    run <- mcmcensemble::MCMCEnsemble(
      log_density_fn(target), unname(sample_random(target, walkers)),
      max.iter = n, n.walkers = walkers, method = method
    )
    unname(aperm(run$samples, c(2, 1, 3)))
  }
}

# `update(x, log_target, mean, sd)` moves one coordinate.
qslice_with <- function(update) {
  function(target, n) {
    log_p <- log_density_fn(target)
    guess <- pilot(target)
    sweep <- function(x) {
      for (j in seq_along(x)) {
        conditional <- function(value) log_p(replace(x, j, value))
        x[j] <- update(x[j], conditional, guess$mean[j], guess$sd[j])$x
      }
      x
    }
    run_chain(sweep, exact_start(target), n)
  }
}

qslice_elliptical <- function(target, n) {
  log_p <- log_density_fn(target)
  guess <- pilot(target)
  root <- t(chol(guess$cov))
  step <- function(x) {
    qslice::slice_genelliptical_mv(x, log_p, guess$mean, root, 5, TRUE)$x
  }
  run_chain(step, exact_start(target), n)
}

density_samplers <- list(
  sampler("mcmc", "metrop", metrop, 40000),
  sampler("mcmc", "morph.metrop", morph_metrop, 10000),
  sampler("MCMCpack", "MCMCmetrop1R", mcmcpack_metrop, 40000),
  sampler("adaptMCMC", "MCMC", adapt_mcmc, 10000),
  sampler("rmcmc", "Barker", rmcmc_with(\() rmcmc::barker_proposal()), 4000),
  sampler(
    "rmcmc", "Langevin", rmcmc_with(\() rmcmc::langevin_proposal()), 4000
  ),
  sampler(
    "fmcmc", "normal",
    fmcmc_with(\(v) fmcmc::kernel_normal(scale = sqrt(diag(v)))), 10000
  ),
  sampler(
    "fmcmc", "RAM", fmcmc_with(\(v) fmcmc::kernel_ram(until = 1000)), 10000
  ),
  sampler("mcmcensemble", "stretch", ensemble_with("stretch"), 10000),
  sampler(
    "mcmcensemble", "differential evolution",
    ensemble_with("differential.evolution"), 10000
  ),
  sampler("qslice", "stepping out", qslice_with(function(x, log_p, mean, sd) {
    qslice::slice_stepping_out(x, log_p, w = 2 * sd)
  }), 3000),
  sampler("qslice", "elliptical", qslice_elliptical, 3000)
)

# nolint end
