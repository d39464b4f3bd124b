# The lower triangle of the Cholesky root of a Wishart matrix or its inverse,
# by columns, with logs on the diagonal. src/multivariate/wishart.h says how it
# comes from Bartlett's triangle of independent entries.

log_cholesky_node <- function(wishart) {
  p <- wishart$order
  new_node(
    "log_cholesky_node", "log_cholesky", p * (p + 1) / 2, wishart$params,
    order = p, inverse = wishart$inverse
  )
}

#' @export
support_box.log_cholesky_node <- function(node) whole_space(node$dimension)

# The coordinates that hold the diagonal.
log_pivot_columns <- function(node) {
  sides <- entry_sides(node$order^2)
  which(sides[sides >= 0] == 0)
}

# The law of the log of entry [j, j].
log_pivot_node <- function(node, j) {
  p <- node$order
  sign <- if (node$inverse) -1 else 1
  df <- node$params$df - if (node$inverse) p - j else j - 1
  scale <- node$params$root[[(j - 1) * p + j]]
  rescaled(log_gamma_node(df / 2), sign / 2, log(scale) + sign * log(2) / 2)
}

#' @export
marginals_of.log_cholesky_node <- function(node, coordinates) {
  diagonal <- match(coordinates, log_pivot_columns(node))
  if (!anyNA(diagonal)) {
    lapply(diagonal, \(j) marginals_of(log_pivot_node(node, j), 1)[[1]])
  }
}

#' @export
source_size.log_cholesky_node <- function(node) node$dimension

#' @export
to_source.log_cholesky_node <- function(node, x, u) {
  sides <- entry_sides(node$order^2)
  pivots <- log_pivot_columns(node)
  roots <- matrix(0, nrow(x), length(sides))
  roots[, sides >= 0] <- x
  roots[, sides == 0] <- exp(x[, pivots])
  normal <- .Call(C_row_bartlett, roots, node$params$root, node$inverse)
  normal <- normal[, sides >= 0, drop = FALSE]
  for (j in seq_along(pivots)) {
    own <- x[, pivots[[j]], drop = FALSE]
    normal[, pivots[[j]]] <- to_source(log_pivot_node(node, j), own, u)
  }
  normal
}

#' @export
stan_terms.log_cholesky_node <- function(node, x, stan) {
  p <- node$order
  stan_function(
    stan, "from_log_cholesky", "matrix from_log_cholesky(vector x, int p) {",
    "  matrix[p, p] root = rep_matrix(0, p, p);", "  int k = 1;",
    "  for (j in 1:p) {", "    for (i in j:p) {",
    "      root[i, j] = i == j ? exp(x[k]) : x[k];", "      k += 1;", "    }",
    "  }", "  return multiply_lower_tri_self_transpose(root);", "}"
  )
  matrix <- sprintf("from_log_cholesky(%s, %d)", stan_vector(x), p)
  pivots <- stan_scalars(x)[log_pivot_columns(node)]
  c(
    stan_wishart(node, matrix, stan),
    stan_sum(sprintf("%d * %s", c(seq(p + 1, 2), p), c(pivots, "log(2.0)")))
  )
}
