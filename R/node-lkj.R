#' @rdname prior_wishart
#' @export
prior_lkj <- function(dimension, eta = 1) {
  p <- as_count(dimension, min = 2, max = 250)
  eta <- as_number(eta, min = 1e-300, max = 1e300)
  new_distribution("prior_lkj", list(p, eta = eta), new_node(
    "lkj_node", "lkj", p^2, list(order = as.double(p), eta = eta),
    lacks = "volume", layout = list(like = diag(p))
  ))
}

# The partial correlation of i and j given the variables before j is a symmetric
# beta variable on (-1, 1). These are the shapes, for j from 1 to p - 1.
lkj_shapes <- function(node) {
  node$params$eta + seq(node$params$order - 2, 0) / 2
}

#' @export
domains_of.lkj_node <- function(node) {
  list(new_domain("correlation", node$dimension))
}

# Distinct entries are uncorrelated, since turning a variable's sign keeps the
# law.
#' @export
moments_of.lkj_node <- function(node, spread) {
  identity <- diag(node$params$order)
  variance <- if (spread) {
    own <- diag(c(1 - identity))
    mirrored <- c(t(matrix(seq_along(identity), nrow(identity))))
    (own + own[, mirrored]) / (2 * lkj_shapes(node)[[1]] + 1)
  }
  list(mean = c(identity), variance = variance)
}

#' @export
marginals_of.lkj_node <- function(node, coordinates) {
  shape <- lkj_shapes(node)[[1]]
  entry <- mapped_marginal(
    beta_marginal(shape, shape), list(scale_map(2, 1), shift_map(-1, 1))
  )
  one <- list(
    cdf = function(x, lower) as.double((x >= 1) == lower),
    quantile = function(p, lower) rep(1, length(p))
  )
  list(entry, one)[1 + (entry_sides(node$dimension)[coordinates] == 0)]
}

# At a smaller eta, rounding the entries of a draw too often loses its smallest
# eigenvalue.
#' @export
source_size.lkj_node <- function(node) {
  if (node$params$eta < 0.5) {
    return(NA_integer_)
  }
  as.integer(choose(node$params$order, 2))
}

# An entry of the root, over the length of the rest of its row, is a scaled t
# variable.
#' @export
to_source.lkj_node <- function(node, x, u) {
  p <- node$params$order
  df <- 2 * lkj_shapes(node)
  roots <- .Call(C_row_roots, x)
  rest <- roots[, (p - 1) * p + seq_len(p), drop = FALSE]^2
  for (j in rev(seq_len(p - 1))) {
    own <- (j - 1) * p + seq_len(p)
    t <- roots[, own, drop = FALSE] * sqrt(df[[j]] / rest)
    rest <- rest + roots[, own, drop = FALSE]^2
    roots[, own] <- -sign(t) * stats::qnorm(stats::pt(-abs(t), df[[j]]))
  }
  roots[, entry_sides(node$dimension) > 0, drop = FALSE]
}

# The inverse hyperbolic tangent of such a variable is half a log odds.
#' @export
unconstrained.lkj_node <- function(node) {
  shapes <- lkj_shapes(node)
  columns <- lapply(shapes, function(shape) log_ratio_node(c(shape, shape)))
  parts <- rep(columns, rev(seq_along(shapes)))
  rescaled(product_node(parts, character(length(parts))), 0.5, 0)
}

# The normaliser is the product of those of the partial correlations.
#' @export
stan_terms.lkj_node <- function(node, x, stan) {
  shapes <- lkj_shapes(node)
  log_volume <- sum(rev(seq_along(shapes)) * lbeta(shapes, 1 / 2))
  stan_code(
    "%s * log_determinant(%s) - %s", node$params$eta - 1, stan_matrix(x),
    log_volume
  )
}
