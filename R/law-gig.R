#' The generalised inverse Gaussian distribution
#'
#' Density, distribution function, quantile function and exact random draws for
#' the generalised inverse Gaussian (GIG) distribution, whose density on
#' \eqn{x > 0} is proportional to
#' \deqn{x^{\lambda - 1} \exp(-(\chi / x + \psi x) / 2).}{
#'   x^(lambda - 1) exp(-(chi / x + psi x) / 2).}
#'
#' Every parameter is recycled, so each draw can have its own. The limits are
#' part of the family:
#'
#' | Parameters | Distribution |
#' |---|---|
#' | `chi = 0`, `lambda > 0` | gamma with shape `lambda` and rate `psi / 2` |
#' | `psi = 0`, `lambda < 0` | inverse gamma: shape `-lambda`, scale `chi / 2` |
#' | `lambda = -1/2` | inverse Gaussian: mean `sqrt(chi / psi)`, shape `chi` |
#' | `psi = Inf` or `lambda = -Inf` | all mass at 0 |
#' | `chi = Inf` or `lambda = Inf` | all mass at `Inf` |
#'
#' A negative `chi` or `psi`, a zero with any other `lambda`, and infinite
#' parameters that disagree give `NaN` with a warning.
#'
#' The normalising Bessel function and the smaller tail are integrated directly,
#' on the log scale, so they neither overflow nor cancel. A draw or quantile
#' that lies beyond the range of doubles is 0 or `Inf`, as for [rgamma()] with a
#' tiny shape.
#'
#' @inheritParams dtruncnorm
#' @param lambda The index, any real number. Other texts call it \eqn{p}.
#' @param chi The coefficient of \eqn{1/x}, at least 0. Also called \eqn{b}.
#' @param psi The coefficient of \eqn{x}, at least 0. Also called \eqn{a}.
#' @inherit dtruncnorm return
#' @references Devroye, L. (2014). Random variate generation for the generalized
#'   inverse Gaussian distribution. *Statistics and Computing*, 24(2), 239--246.
#'
#'   Ahrens, J. H. (1995). A one-table method for sampling from continuous and
#'   discrete distributions. *Computing*, 54(2), 127--146.
#' @family distribution functions
#' @examples
#' dgig(1:3, lambda = 0.5, chi = 2, psi = 1.5)
#' qgig(c(0.025, 0.5, 0.975), 0.5, 2, 1.5)
#' pgig(1000, 0.5, 2, 1.5, lower.tail = FALSE, log.p = TRUE)
#'
#' # The Bayesian lasso: a variance for each coefficient, even one that is 0.
#' beta <- c(-2, 0, 1e-8, 0.3)
#' rgig(4, lambda = 0.5, chi = beta^2, psi = 1)
#' @export
dgig <- function(x, lambda, chi, psi, log = FALSE) {
  .Call(C_law_density, "gig", x, log, lambda, chi, psi, NULL)
}

#' @rdname dgig
#' @export
pgig <- function(q, lambda, chi, psi, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_cdf, "gig", q, lower.tail, log.p, lambda, chi, psi, NULL)
}

#' @rdname dgig
#' @export
qgig <- function(p, lambda, chi, psi, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_quantile, "gig", p, lower.tail, log.p, lambda, chi, psi, NULL)
}

#' @rdname dgig
#' @export
rgig <- function(n = 1, lambda, chi, psi) {
  .Call(C_law_draw, "gig", n, lambda, chi, psi, NULL)
}
