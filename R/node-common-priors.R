#' The usual priors of one variable
#'
#' Each gives a [distribution], which can be evaluated, drawn from, mixed,
#' joined and transformed. Each parameter is a single number.
#'
#' | Function | Density proportional to |
#' |---|---|
#' | `prior_normal()` | `dnorm(x, mean, sd)` |
#' | `prior_student_t()` | `dt((x - mean) / sigma, nu)` |
#' | `prior_uniform()` | `dunif(x, a, b)` |
#' | `prior_gamma()` | `dgamma(x, shape, rate)` |
#' | `prior_inverse_gamma()` | `dinv_gamma(x, shape, scale)` |
#' | `prior_beta()` | `dbeta(x, a, b)` |
#'
#' @param mean The centre.
#' @param sd,sigma,scale The standard deviation of the normal, and the scales of
#'   the t and the inverse gamma.
#' @param nu The degrees of freedom, which may be `Inf`.
#' @param a,b For the uniform, its bounds. For the beta, its shapes, from 1e-20
#'   to 1e20.
#' @param shape,rate The shape of the gamma or inverse gamma, and the rate of
#'   the gamma.
#' @return A [distribution].
#' @seealso [priors], [prior_categorical()] and [prior_wishart()] for more.
#' @examples
#' prior <- independent(mu = prior_normal(0, 9), v = prior_inverse_gamma(3, 2))
#' sample_random(prior, 3)
#' quantile(prior_student_t(3, 0, 2.5), c(0.025, 0.975))
#' exact_moments(prior_beta(2, 5))
#' @export
prior_normal <- function(mean = 0, sd = 1) {
  mean <- as_number(mean)
  sd <- as_number(sd, min = 1e-300)
  new_distribution(
    "prior_normal", list(mean = mean, sd = sd),
    rescaled(node_of(std_normal(1)), sd, mean)
  )
}

#' @rdname prior_normal
#' @export
prior_student_t <- function(nu, mean = 0, sigma = 1) {
  law_prior(
    "prior_student_t", "student_t", list(nu = nu, mean = mean, sigma = sigma),
    rules = c("positive", "finite", "positive and finite")
  )
}

#' @rdname prior_normal
#' @export
prior_uniform <- function(a = 0, b = 1) {
  a <- as_number(a, min = -1e307)
  bounds <- list(a = a, b = as_number(b, above = a, max = 1e307))
  new_distribution(
    "prior_uniform", bounds,
    law_node("truncnorm", c(bounds, mean = a, sd = Inf))
  )
}

#' @rdname prior_normal
#' @export
prior_gamma <- function(shape, rate = 1) {
  shape <- as_number(shape, above = 0)
  rate <- as_number(rate, above = 0, max = 1e307)
  new_distribution(
    "prior_gamma", list(shape = shape, rate = rate), gamma_node(shape, rate)
  )
}

gamma_node <- function(shape, rate) {
  law_node("gig", list(lambda = shape, chi = 0, psi = 2 * rate))
}

#' @rdname prior_normal
#' @export
prior_inverse_gamma <- function(shape, scale = 1) {
  law_prior(
    "prior_inverse_gamma", "inv_gamma", list(shape = shape, scale = scale)
  )
}

#' @export
unconstrained.inv_gamma_node <- function(node) {
  if (node$params$shape >= 100) {
    return(NextMethod())
  }
  rescaled(log_gamma_node(node$params$shape), -1, log(node$params$scale))
}

#' @rdname prior_normal
#' @export
prior_beta <- function(a, b) {
  law_prior("prior_beta", "beta", list(
    a = as_number(a, min = 1e-20, max = 1e20),
    b = as_number(b, min = 1e-20, max = 1e20)
  ))
}

#' @export
unconstrained.beta_node <- function(node) {
  log_ratio_node(c(node$params$a, node$params$b))
}

#' @export
stan_law.student_t_node <- function(node, x) {
  do.call(stan_student, c(list(x), node$params))
}

stan_student <- function(x, nu, mean, sigma) {
  if (nu == Inf) {
    stan_code("normal_lpdf(%s | %s, %s)", x, mean, sigma)
  } else {
    stan_code("student_t_lpdf(%s | %s, %s, %s)", x, nu, mean, sigma)
  }
}

#' @export
stan_law.inv_gamma_node <- function(node, x) {
  params <- node$params
  stan_code("inv_gamma_lpdf(%s | %s, %s)", x, params$shape, params$scale)
}

#' @export
stan_law.beta_node <- function(node, x) {
  stan_code("beta_lpdf(%s | %s, %s)", x, node$params$a, node$params$b)
}
