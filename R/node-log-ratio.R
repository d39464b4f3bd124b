# The logarithms of a Dirichlet's components over its last.

log_ratio_node <- function(alpha) {
  new_node(
    "log_ratio_node", "log_ratio", length(alpha) - 1, dirichlet_params(alpha)
  )
}

#' @export
support_box.log_ratio_node <- function(node) whole_space(node$dimension)

# Each is a difference of log gammas, whose cumulants are polygammas.
#' @export
moments_of.log_ratio_node <- function(node, spread) {
  last <- node$params$alpha[[node$dimension + 1]]
  alpha <- utils::head(node$params$alpha, -1)
  if (length(alpha) == 1) {
    cumulants <- psigamma(alpha, 0:3) + c(-1, 1) * psigamma(last, 0:3)
    return(from_cumulants(cumulants))
  }
  list(
    mean = digamma(alpha) - digamma(last),
    variance = if (spread) diag(trigamma(alpha)) + trigamma(last)
  )
}

#' @export
marginals_of.log_ratio_node <- function(node, coordinates) {
  alpha <- node$params$alpha
  lapply(alpha[coordinates], logit_beta_marginal, alpha[[length(alpha)]])
}

#' @export
source_size.log_ratio_node <- function(node) node$dimension

#' @export
to_source.log_ratio_node <- function(node, x, u) {
  sticks_to_normal(node$params$alpha, cbind(x, 0))
}

#' @export
stan_terms.log_ratio_node <- function(node, x, stan) {
  alpha <- node$params$alpha
  stan_code(
    "dot_product(%s, log_softmax(append_row(%s, 0))) + %s",
    stan_data(stan, "alpha", alpha), stan_vector(x),
    lgamma(sum(alpha)) - sum(lgamma(alpha))
  )
}
