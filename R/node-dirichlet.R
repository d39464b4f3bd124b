#' @rdname priors
#' @export
prior_dirichlet <- function(alpha) {
  alpha <- as_numbers(alpha, min = 1e-300, max = 1e300)
  if (length(alpha) < 2) {
    abort_argument("alpha", "two or more numbers", describe(alpha))
  }
  new_distribution("prior_dirichlet", list(alpha), new_node(
    "dirichlet_node", "dirichlet", length(alpha), dirichlet_params(alpha),
    lacks = "volume"
  ))
}

dirichlet_params <- function(alpha) {
  list(alpha = alpha, log_factorials = lgamma(alpha + 1))
}

#' @export
domains_of.dirichlet_node <- function(node) {
  list(new_domain("simplex", node$dimension))
}

#' @export
moments_of.dirichlet_node <- function(node, spread) {
  total <- sum(node$params$alpha)
  mean <- node$params$alpha / total
  if (!spread) {
    return(list(mean = mean))
  }
  # Summing the others keeps a dominant component from cancelling.
  before <- c(0, utils::head(cumsum(mean), -1))
  after <- c(rev(cumsum(rev(mean)))[-1], 0)
  variance <- -tcrossprod(mean)
  diag(variance) <- mean * (before + after)
  list(mean = mean, variance = variance / (total + 1))
}

#' @export
marginals_of.dirichlet_node <- function(node, coordinates) {
  alpha <- node$params$alpha
  lapply(coordinates, function(j) beta_marginal(alpha[[j]], sum(alpha[-j])))
}

#' @export
source_size.dirichlet_node <- function(node) node$dimension - 1L

#' @export
to_source.dirichlet_node <- function(node, x, u) {
  sticks_to_normal(node$params$alpha, log(pmax(x, 0)))
}

# Stick-breaking: each component's share of what is left is an independent Beta.
# `log_x` need not be normalised.
sticks_to_normal <- function(alpha, log_x) {
  size <- length(alpha)
  normal <- matrix(0, nrow(log_x), size - 1)
  log_rest <- log_x[, size]
  alpha_rest <- alpha[[size]]
  for (j in rev(seq_len(size - 1))) {
    log_odds <- log_x[, j] - log_rest
    normal[, j] <- normal_score(
      logit_beta_cdf(log_odds, alpha[[j]], alpha_rest),
      logit_beta_cdf(-log_odds, alpha_rest, alpha[[j]])
    )
    log_rest <- pmax(log_x[, j], log_rest) + log1p(exp(-abs(log_odds)))
    alpha_rest <- alpha_rest + alpha[[j]]
  }
  normal
}

#' @export
unconstrained.dirichlet_node <- function(node) {
  log_ratio_node(node$params$alpha)
}

#' @export
stan_terms.dirichlet_node <- function(node, x, stan) {
  alpha <- stan_data(stan, "alpha", node$params$alpha)
  sprintf("dirichlet_lpdf(%s | %s)", stan_vector(x), alpha)
}
