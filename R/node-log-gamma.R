# The logarithm of a gamma variable of unit scale, which never underflows.

log_gamma_node <- function(shape) {
  new_node(
    c("log_gamma_node", "scalar_node"), "log_gamma", 1,
    list(shape = shape, log_factorial = lgamma(shape + 1))
  )
}

#' @export
support_box.log_gamma_node <- function(node) whole_space(1)

# Its cumulants are polygammas.
#' @export
moments_of.log_gamma_node <- function(node, spread) {
  from_cumulants(psigamma(node$params$shape, 0:3))
}

#' @export
marginals_of.log_gamma_node <- function(node, coordinates) {
  cdf <- function(y, lower) log_gamma_cdf(y, node$params$shape, lower)
  rep(list(bisected_marginal(cdf)), length(coordinates))
}

#' @export
stan_terms.log_gamma_node <- function(node, x, stan) {
  x <- stan_scalars(x)
  shape <- node$params$shape
  stan_code("%s * %s - exp(%s) - lgamma(%s)", shape, x, x, shape)
}
