#' The inverse Wishart distribution
#'
#' Density and exact random draws for the inverse Wishart distribution, whose
#' density on the positive definite matrices of order \eqn{p} is proportional to
#' \deqn{|X|^{-(df + p + 1)/2} \exp(-\mathrm{tr}(S X^{-1}) / 2).}{
#'   det(X)^(-(df + p + 1) / 2) exp(-trace(S X^-1) / 2).}
#' Its mean is `S / (df - p - 1)`, and its inverse is Wishart with scale
#' `solve(S)`.
#'
#' The density is that of the \eqn{p (p + 1) / 2} entries of one triangle. It is
#' 0 at a matrix that is not symmetric and positive definite.
#'
#' The diagonal of each draw is raised by the fraction
#' `8 * p * .Machine$double.eps`, so that even a
#' nearly singular one has a Cholesky root. With `df` within 0.05 of
#' \eqn{p - 1}, a draw can pass `1e290 * S`, and is then held near that size.
#'
#' @inheritSection dmvn_canonical Matrices
#' @inheritParams ddirichlet
#' @param x A `p` by `p` matrix, or an array with one in each `x[, , i]`.
#' @param df The degrees of freedom, above `p - 1`: one number, or one for each
#'   result.
#' @param S The scale: a symmetric positive definite `p` by `p` matrix, or an
#'   array with one for each result.
#' @param log If `TRUE`, give the logarithm of the density.
#' @return `dinv_wishart()` gives a vector with a density for each matrix.
#'   `rinv_wishart()` gives a `p` by `p` by `n` array, as [rWishart()] does.
#' @references Odell, P. L. and Feiveson, A. H. (1966). A numerical procedure to
#'   generate a sample covariance matrix. *Journal of the American Statistical
#'   Association*, 61(313), 199--203.
#' @family distribution functions
#' @examples
#' # A covariance, given centred rows and an inverse Wishart (4, I) prior
#' effects <- matrix(rnorm(60), 30, 2)
#' covariance <- rinv_wishart(1, 4 + 30, diag(2) + crossprod(effects))[, , 1]
#' dinv_wishart(covariance, 4, diag(2), log = TRUE)
#' @export
dinv_wishart <- function(x, df, S, log = FALSE) {
  .Call(C_multi_density, "inv_wishart", x, log, FALSE, df, S)
}

#' @rdname dinv_wishart
#' @export
rinv_wishart <- function(n, df, S) {
  .Call(C_multi_draw, "inv_wishart", n, FALSE, df, S)
}
