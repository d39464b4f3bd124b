#' Priors and augmentation laws as distributions
#'
#' The eight laws as full members of the target family: every verb works on
#' them, and they can be mixed, joined and transformed. Their parameters are
#' those of the d/p/q/r functions, but single numbers, and must leave the law a
#' density. A Dirichlet has a density only on its simplex, so apply
#' [transform_unconstrain()] before any other transform.
#'
#' @param a,b The bounds of the truncated normal, with `a < b`.
#' @param mean,sd The mean and standard deviation before truncation. For the
#'   inverse Gaussian, its mean, which may be `Inf`.
#' @param sigma The scale.
#' @param nu The degrees of freedom.
#' @param shape The shape of the inverse Gaussian.
#' @param lambda,chi,psi The density is proportional to
#'   \eqn{x^{\lambda - 1} \exp(-(\chi / x + \psi x) / 2)}. `chi` may be 0 if
#'   `lambda > 0`, and `psi` if `lambda < 0`.
#' @param h,z The shape and tilt of the Polya-Gamma.
#' @param alpha Two or more positive concentrations.
#' @return A [distribution].
#' @seealso [dtruncnorm()], [dhnorm()], [dhcauchy()], [dht()], [dinvgauss()],
#'   [dgig()], [dpg()] and [ddirichlet()] for the definitions and methods.
#' @references Gelman, A. (2006). Prior distributions for variance parameters in
#'   hierarchical models. *Bayesian Analysis*, 1, 515-534.
#'
#'   Polson, N. G., Scott, J. G. and Windle, J. (2013). Bayesian inference for
#'   logistic models using Polya-Gamma latent variables. *Journal of the
#'   American Statistical Association*, 108, 1339-1349.
#' @examples
#' exact_moments(prior_gig(lambda = 0.5, chi = 2, psi = 1.5))
#' quantile(prior_half_t(nu = 3, sigma = 1), c(0.5, 0.99))
#' sample_sobol(prior_dirichlet(c(2, 3, 5)), 4)
#' prior_half_cauchy(1) |> transform_unconstrain()
#' @name priors
NULL

new_prior <- function(kind, name, ...) {
  new_distribution(kind, 1, list(...), label = call_text(name, ...))
}

is_law <- function(dist) {
  length(dist$parts) == 0 &&
    !dist$kind %in% c("normal", "dirichlet", "log_ratio", "log_gamma")
}

# The ends of a law's support, then its four moments.
law_summary <- function(dist) {
  .Call(C_law_summary, dist$kind, unlist(dist$params, use.names = FALSE))
}

# `prefix` is "p" or "q".
law_function <- function(dist, prefix) {
  f <- get(paste0(prefix, dist$kind), mode = "function")
  function(x, lower = TRUE, log = FALSE) {
    do.call(f, c(list(x, lower.tail = lower, log.p = log), dist$params))
  }
}

#' @rdname priors
#' @export
prior_truncated_normal <- function(a = -Inf, b = Inf, mean = 0, sd = 1) {
  a <- as_number(a, finite = FALSE, below = Inf)
  new_prior(
    "truncnorm", "prior_truncated_normal",
    a = a, b = as_number(b, finite = FALSE, above = a),
    mean = as_number(mean), sd = as_number(sd, above = 0)
  )
}

#' @rdname priors
#' @export
prior_half_normal <- function(sigma = 1) {
  new_prior("hnorm", "prior_half_normal", sigma = as_number(sigma, above = 0))
}

#' @rdname priors
#' @export
prior_half_cauchy <- function(sigma = 1) {
  new_prior("hcauchy", "prior_half_cauchy", sigma = as_number(sigma, above = 0))
}

#' @rdname priors
#' @export
prior_half_t <- function(nu, sigma = 1) {
  new_prior(
    "ht", "prior_half_t",
    nu = as_number(nu, above = 0, finite = FALSE),
    sigma = as_number(sigma, above = 0)
  )
}

#' @rdname priors
#' @export
prior_inverse_gaussian <- function(mean = 1, shape = 1) {
  new_prior(
    "invgauss", "prior_inverse_gaussian",
    mean = as_number(mean, above = 0, finite = FALSE),
    shape = as_number(shape, above = 0)
  )
}

#' @rdname priors
#' @export
prior_gig <- function(lambda, chi, psi) {
  lambda <- as_number(lambda)
  rate <- function(x, may_vanish, arg) {
    least <- if (may_vanish) 0 else -Inf
    as_number(x, least, above = if (!may_vanish) 0, arg = arg)
  }
  new_prior(
    "gig", "prior_gig",
    lambda = lambda,
    chi = rate(chi, lambda > 0, "chi"), psi = rate(psi, lambda < 0, "psi")
  )
}

#' @rdname priors
#' @export
prior_polya_gamma <- function(h = 1, z = 0) {
  new_prior(
    "pg", "prior_polya_gamma",
    h = as_number(h, above = 0), z = as_number(z)
  )
}

#' @rdname priors
#' @export
prior_dirichlet <- function(alpha) {
  alpha <- as_numbers(alpha, min = 1e-300, max = 1e300)
  if (length(alpha) < 2) {
    abort_argument("alpha", "two or more numbers", describe(alpha))
  }
  new_distribution(
    "dirichlet", length(alpha),
    list(alpha = alpha, log_factorials = lgamma(alpha + 1)),
    label = call_text("prior_dirichlet", alpha)
  )
}
