#' The multivariate normal distribution, from its precision
#'
#' Density and exact random draws for the normal distribution with precision `Q`
#' and mean `solve(Q, b)`, whose density is proportional to
#' \eqn{\exp(b'x - x'Qx / 2)}. This is the form in which a Gibbs sampler meets
#' it. Neither the mean nor the covariance is ever formed.
#'
#' One call can draw from many laws, such as the effects of each group of a
#' multilevel model. Laws and points are recycled, if the number of results is a
#' multiple of theirs. A `b` that is missing or infinite spoils its own result
#' alone.
#'
#' @section Matrices:
#' A matrix parameter that is not finite, symmetric and positive definite is an
#' error, which says which one of an array it is. The test does not depend on
#' the scales of the variables, so a diagonal may run from 1e-20 to 1e20.
#' Entries `[i, j]` and `[j, i]` may differ by 1e-7 of the root of the product
#' of `[i, i]` and `[j, j]`, as after [solve()], and their mean is used.
#'
#' @inheritParams ddirichlet
#' @param b The precision times the mean: a vector of length `p`, or a matrix
#'   with one in each row. A matrix of one column counts as a vector.
#' @param Q The precision: a `p` by `p` matrix, a sparse one from the 'Matrix'
#'   package, or a `p` by `p` by `n` array with one for each row of `b`.
#' @param log If `TRUE`, give the logarithm of the density.
#' @return `dmvn_canonical()` gives a vector with a density for each row.
#'   `rmvn_canonical()` gives a matrix with a draw in each row, and the names of
#'   `b`, or else of `Q`, as column names.
#' @references Rue, H. (2001). Fast sampling of Gaussian Markov random fields.
#'   *Journal of the Royal Statistical Society B*, 63(2), 325--338.
#' @seealso [rregression()], which also forms `Q` and `b` from data.
#' @family distribution functions
#' @examples
#' Q <- rbind(c(2, -1), c(-1, 2))
#' x <- rmvn_canonical(3, b = c(1, 0), Q)
#' dmvn_canonical(x, c(1, 0), Q, log = TRUE)
#'
#' # Two laws at once
#' b <- rbind(c(1, 0), c(0, 100))
#' rmvn_canonical(2, b, array(c(Q, 100 * Q), c(2, 2, 2)))
#' @export
dmvn_canonical <- function(x, b, Q, log = FALSE) {
  if (isS4(Q) && is_large_sparse(Q)) {
    return(sparse_density(x, b, Q, as_flag(log)))
  }
  .Call(C_multi_density, "mvn_canonical", x, log, FALSE, b, Q)
}

#' @rdname dmvn_canonical
#' @export
rmvn_canonical <- function(n, b, Q) {
  if (isS4(Q) && is_large_sparse(Q)) {
    return(sparse_draws(n, b, Q))
  }
  .Call(C_multi_draw, "mvn_canonical", n, FALSE, b, Q)
}
