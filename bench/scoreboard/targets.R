# The board's targets: entries of the two catalogues, and four posteriors in the
# forms that the one-call samplers require.

plane_targets <- c(
  "normal", "linear", "elongated", "funnel", "banana", "near_modes",
  "unconstrained_simplex"
)
schools_targets <- c("eight_schools", "eight_schools_noncentered")
logit_targets <- c("pima_logistic", "near_separation")
probit_targets <- "infertility_probit"
# Where LaplacesDemon's slower samplers run.
core_targets <- c(
  "normal", "banana", "near_modes", schools_targets[2], "cars", logit_targets[2]
)
# Both catalogues up to 10 dimensions, but for discrete targets and for modes so
# far apart that a right sampler misses one.
density_targets <- setdiff(
  names(Filter(
    function(target) dimension(target) <= 10,
    c(unclass(target_catalog()), unclass(posterior_catalog()))
  )),
  c("far_modes", "unequal_modes", "geyser_mixture", "change_point", "simplex")
)

# The data and priors of a binary regression in the catalogue.
binary_model <- function(target) {
  defaults <- formals(target_logistic_model)[c("beta_sd", "link")]
  model <- utils::modifyList(defaults, target$arguments)
  model$y <- as.integer(factor(model$y)) - 1
  model
}

variance_prior <- list(shape = 2, scale = 10)

# Cars' carburettors on their power.
poisson_model <- list(
  y = datasets::mtcars$carb, X = cbind(1, scale(datasets::mtcars$hp)),
  beta_sd = 2
)

# Insects left by one spray. Their dispersion has a Gamma(a, b) prior.
count_model <- list(
  y = with(datasets::InsectSprays, count[spray == "C"]), X = matrix(1, 12),
  beta_sd = 2, a = 2, b = 0.5
)

# Cars' gears. The log of the free cut point has prior precision `ad`.
ordered_model <- list(
  y = datasets::mtcars$gear - 2, X = matrix(1, 32), beta_sd = 2, ad = 4
)

log_prior <- function(beta, model) {
  sum(stats::dnorm(beta, 0, model$beta_sd, log = TRUE))
}

own_posteriors <- list(
  conjugate = function() {
    target_linear_model(
      datasets::stack.loss, cbind(1, scale(datasets::stack.x)),
      beta_sd = 10, sigma = do.call(prior_inverse_gamma, variance_prior),
      variances = TRUE
    )
  },
  poisson = function(model = poisson_model) {
    target_tabulated(function(x) {
      sum(stats::dpois(model$y, exp(model$X %*% x$beta), log = TRUE)) +
        log_prior(x$beta, model)
    }, like = list(beta = c(1, 0)))
  },
  negative_binomial = function(model = count_model) {
    target_tabulated(function(x) {
      mu <- exp(model$X %*% x$beta)
      sum(stats::dnbinom(model$y, x$alpha, mu = mu, log = TRUE)) +
        log_prior(x$beta, model) +
        stats::dgamma(x$alpha, model$a, model$b, log = TRUE)
    }, like = list(beta = 1, alpha = 1), lower = c(alpha = 0))
  },
  ordered_probit = function(model = ordered_model) {
    target_tabulated(function(x) {
      below <- stats::pnorm(c(-Inf, 0, exp(x$dstar), Inf) - x$beta)
      sum(log(diff(below))[model$y]) + log_prior(x$beta, model) -
        model$ad * x$dstar^2 / 2
    }, like = list(beta = 0, dstar = 0))
  }
)

all_targets <- c(
  names(target_catalog()), names(posterior_catalog()), names(own_posteriors)
)

board_target <- remembered(function(name) {
  if (name %in% names(own_posteriors)) return(own_posteriors[[name]]())
  targets <- target_catalog()
  if (name %in% names(targets)) targets[[name]] else posterior_catalog()[[name]]
})
