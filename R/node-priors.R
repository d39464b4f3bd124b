#' Priors and augmentation laws as distributions
#'
#' Each gives its law as a [distribution], which can be evaluated, drawn from,
#' mixed, joined and transformed like any target. The parameters are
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
#'   [dgig()], [dpg()] and [ddirichlet()] for the definitions and methods;
#'   [prior_normal()], [prior_categorical()] and [prior_wishart()] for more.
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

#' @rdname priors
#' @export
prior_truncated_normal <- function(a = -Inf, b = Inf, mean = 0, sd = 1) {
  law_prior(
    "prior_truncated_normal", "truncnorm",
    list(a = a, b = b, mean = mean, sd = sd),
    rules = c("below Inf", "above `a`", "finite", "positive and finite"),
    valid = c(-Inf, Inf, 0, 1)
  )
}

#' @rdname priors
#' @export
prior_half_normal <- function(sigma = 1) {
  law_prior("prior_half_normal", "hnorm", list(sigma = sigma))
}

#' @rdname priors
#' @export
prior_half_cauchy <- function(sigma = 1) {
  law_prior("prior_half_cauchy", "hcauchy", list(sigma = sigma))
}

#' @rdname priors
#' @export
prior_half_t <- function(nu, sigma = 1) {
  law_prior(
    "prior_half_t", "ht", list(nu = nu, sigma = sigma),
    rules = c("positive", "positive and finite")
  )
}

#' @rdname priors
#' @export
prior_inverse_gaussian <- function(mean = 1, shape = 1) {
  law_prior(
    "prior_inverse_gaussian", "invgauss", list(mean = mean, shape = shape),
    rules = c("positive", "positive and finite")
  )
}

#' @rdname priors
#' @export
prior_gig <- function(lambda, chi, psi) {
  law_prior(
    "prior_gig", "gig", list(lambda = lambda, chi = chi, psi = psi),
    rules = c(
      "finite", "positive and finite (or 0 if `lambda` is positive)",
      "positive and finite (or 0 if `lambda` is negative)"
    )
  )
}

#' @rdname priors
#' @export
prior_polya_gamma <- function(h = 1, z = 0) {
  law_prior(
    "prior_polya_gamma", "pg", list(h = h, z = z),
    rules = c("positive and finite", "finite")
  )
}

# Laws that need more care than others when they are unconstrained.

# Distances to a bound are exact only if it is zero. Shifts change none of them.
#' @export
unconstrained.truncnorm_node <- function(node) {
  params <- node$params
  ends <- c(params$a, params$b)
  if (all(is.infinite(ends))) {
    return(node)
  }
  origin <- ends[[which.min(abs(ends - params$mean))]]
  if (!all(is.finite(c(ends[is.finite(ends)], params$mean) - origin))) {
    abort_unresolved()
  }
  params[1:3] <- lapply(params[1:3], `-`, origin)
  unconstrained.default(node_of(do.call(prior_truncated_normal, params)))
}

# A diffuse gamma or inverse gamma is 2 g / psi, or chi / (2 g), for a gamma
# variable g.
#' @export
unconstrained.gig_node <- function(node) {
  params <- node$params
  if (min(params$chi, params$psi) > 0 || abs(params$lambda) >= 100) {
    return(NextMethod())
  }
  direction <- sign(params$lambda)
  log_gamma_node(abs(params$lambda)) |>
    rescaled(direction, direction * (log(2) - log(params$chi + params$psi)))
}

# x^2 is sigma^2 nu times the ratio of gammas with shapes 1/2 and nu / 2.
#' @export
unconstrained.ht_node <- function(node) {
  params <- node$params
  if (params$nu >= 1) {
    return(NextMethod())
  }
  if (params$nu < 2e-300) abort_unresolved()
  log_ratio_node(c(1, params$nu) / 2) |>
    rescaled(0.5, log(params$sigma) + log(params$nu) / 2)
}

# The laws in Stan.

#' @export
stan_law.truncnorm_node <- function(node, x) {
  params <- node$params
  if (params$sd == Inf) {
    return(stan_code("uniform_lpdf(%s | %s, %s)", x, params$a, params$b))
  }
  # Measured from the mode, since a far tail would cancel against its mass.
  mode <- min(max(params$mean, params$a), params$b)
  peak <- do.call(dtruncnorm, c(list(mode), params, log = TRUE))
  z <- stan_code("(%s - %s) / %s", x, mode, params$sd)
  slope <- (params$mean - mode) / params$sd
  c(
    stan_number(peak), sprintf("-0.5 * square(%s)", z),
    if (slope != 0) stan_code("%s * %s", slope, z)
  )
}

#' @export
stan_law.hnorm_node <- function(node, x) {
  c(stan_student(x, Inf, 0, node$params$sigma), "log(2.0)")
}

#' @export
stan_law.hcauchy_node <- function(node, x) {
  c(stan_code("cauchy_lpdf(%s | 0, %s)", x, node$params$sigma), "log(2.0)")
}

#' @export
stan_law.ht_node <- function(node, x) {
  c(stan_student(x, node$params$nu, 0, node$params$sigma), "log(2.0)")
}

#' @export
stan_law.invgauss_node <- function(node, x) {
  shape <- node$params$shape
  stan_code(
    "%s - 1.5 * log(%s) - %s * square(%s * %s - 1) / %s",
    log(shape / (2 * pi)) / 2, x, shape / 2, 1 / node$params$mean, x, x
  )
}

#' @export
stan_law.gig_node <- function(node, x) {
  lambda <- node$params$lambda
  chi <- node$params$chi
  psi <- node$params$psi
  if (chi == 0) {
    stan_code("gamma_lpdf(%s | %s, %s)", x, lambda, psi / 2)
  } else if (psi == 0) {
    stan_code("inv_gamma_lpdf(%s | %s, %s)", x, -lambda, chi / 2)
  } else {
    at <- qgig(0.5, lambda, chi, psi)
    constant <- dgig(at, lambda, chi, psi, log = TRUE) -
      (lambda - 1) * log(at) + (chi / at + psi * at) / 2
    stan_code(
      "%s + %s * log(%s) - 0.5 * (%s / %s + %s * %s)",
      constant, lambda - 1, x, chi, x, psi, x
    )
  }
}
