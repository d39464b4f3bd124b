#' Priors for covariance and correlation matrices
#'
#' Distributions of a \eqn{p} by \eqn{p} matrix \eqn{X}, with a coordinate for
#' each of its \eqn{p^2} entries, by columns.
#'
#' | Function | Density proportional to | Mean |
#' |---|---|---|
#' | `prior_wishart()` | that of [rWishart()] | `df * S` |
#' | `prior_inverse_wishart()` | [dinv_wishart()] | `S / (df - p - 1)` |
#' | `prior_lkj()` | `det(X)^(eta - 1)` | The identity |
#'
#' Each density is that of the entries below the diagonal and, but for the LKJ,
#' on it. It is 0 at a matrix that is not symmetric and positive definite, or,
#' for the LKJ, whose diagonal is not 1. In the gradient, entries `[i, j]` and
#' `[j, i]` each get half the slope of the two together. Apply
#' [transform_unconstrain()] for a target on which a sampler can move freely.
#'
#' Marginals are known for every entry of the LKJ, and for the diagonal of the
#' others.
#'
#' @param df The degrees of freedom, above `p - 1`.
#' @param S The scale, a symmetric positive definite matrix.
#' @param dimension The order \eqn{p}, from 2 to 250.
#' @param eta The concentration about the identity. At 1, every correlation
#'   matrix is equally likely.
#' @return A [distribution] of dimension \eqn{p^2}.
#' @references Lewandowski, D., Kurowicka, D. and Joe, H. (2009). Generating
#'   random correlation matrices based on vines and extended onion method.
#'   *Journal of Multivariate Analysis*, 100(9), 1989--2001.
#' @examples
#' prior <- independent(Sigma = prior_inverse_wishart(6, diag(2)))
#' sample_random(prior, 3)
#' mean(prior)
#' prior_lkj(3, eta = 2) |> transform_unconstrain() |> dimension()
#' @export
prior_wishart <- function(df, S) {
  wishart_prior("prior_wishart", df, S, inverse = FALSE)
}

#' @rdname prior_wishart
#' @export
prior_inverse_wishart <- function(df, S) {
  wishart_prior("prior_inverse_wishart", df, S, inverse = TRUE)
}

wishart_prior <- function(constructor, df, S, inverse) {
  df <- as_number(df, max = 1e300)
  if (!is.numeric(S) || !length(dim(S)) %in% c(0, 2)) {
    S <- as_plain_array(list(S, "S"))
  }
  assert_within(length(S), max_dimension, "dimensions")
  dinv_wishart(S, df, S) # C alone knows which parameters are valid.
  p <- NROW(S)
  S <- matrix(as.double(S), p)
  root <- c(.Call(C_row_roots, matrix(S, 1)))
  new_distribution(constructor, list(df = df, S = S), new_node(
    "wishart_node", "wishart", p^2,
    list(df = df, root = root, inverse = as.double(inverse)),
    lacks = "volume", layout = list(like = diag(p)),
    order = p, scale = S / 2 + t(S) / 2, inverse = inverse
  ))
}

#' @export
domains_of.wishart_node <- function(node) {
  list(new_domain("positive_definite", node$dimension))
}

# The law of entry [j, j].
wishart_diagonal <- function(node, j) {
  half <- node$scale[j, j] / 2
  if (node$inverse) {
    shape <- (node$params$df - (node$order - 1)) / 2
    law_node("inv_gamma", list(shape = shape, scale = half))
  } else {
    gamma_node(node$params$df / 2, 1 / 4 / half)
  }
}

# The inverse law's are in Press (1982), Applied Multivariate Analysis, 5.2.
#' @export
moments_of.wishart_node <- function(node, spread) {
  if (node$order == 1) {
    return(moments_of(wishart_diagonal(node, 1), spread))
  }
  S <- node$scale
  spare <- node$params$df - node$order - 1
  mean <- if (!node$inverse) {
    node$params$df * S
  } else if (spare > 0) {
    S / spare
  } else {
    ifelse(row(S) == col(S), Inf, NaN)
  }
  list(mean = c(mean), variance = if (spread) wishart_variance(node, spare))
}

wishart_variance <- function(node, spare) {
  S <- node$scale
  if (node$inverse && spare <= 2) {
    return(ifelse(diag(length(S)) == 1, Inf, NaN))
  }
  i <- c(row(S))
  j <- c(col(S))
  pairs <- S[i, i] * S[j, j] + S[i, j] * S[j, i]
  if (!node$inverse) {
    return(node$params$df * pairs)
  }
  (pairs + 2 * tcrossprod(c(S)) / spare) / spare / (spare + 1) / (spare - 2)
}

#' @export
marginals_of.wishart_node <- function(node, coordinates) {
  diagonal <- match(coordinates, which(entry_sides(node$dimension) == 0))
  if (!anyNA(diagonal)) {
    lapply(diagonal, \(j) marginals_of(wishart_diagonal(node, j), 1)[[1]])
  }
}

# With less than one degree of freedom to spare, rounding the entries of a draw
# too often loses its smallest eigenvalue.
#' @export
source_size.wishart_node <- function(node) {
  resolved <- node$params$df >= node$order
  if (resolved) log_cholesky_node(node)$dimension else NA_integer_
}

#' @export
to_source.wishart_node <- function(node, x, u) {
  sides <- entry_sides(node$dimension)
  roots <- .Call(C_row_roots, x)
  roots[, sides == 0] <- log(roots[, sides == 0])
  to_source(log_cholesky_node(node), roots[, sides >= 0, drop = FALSE], u)
}

#' @export
unconstrained.wishart_node <- function(node) {
  # Over 1e-6 of the inverse law's roots would overflow.
  if (node$inverse && node$params$df < node$order - 0.95) abort_unresolved()
  log_cholesky_node(node)
}

#' @export
stan_terms.wishart_node <- function(node, x, stan) {
  if (node$order == 1) {
    return(stan_terms(wishart_diagonal(node, 1), x, stan))
  }
  stan_wishart(node, stan_matrix(x), stan)
}

stan_wishart <- function(node, matrix, stan) {
  scale <- tcrossprod(array(node$params$root, rep(node$order, 2)))
  stan_code(
    "%swishart_lpdf(%s | %s, %s)", if (node$inverse) "inv_" else "", matrix,
    node$params$df, stan_data(stan, "S", scale)
  )
}
