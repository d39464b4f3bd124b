#' The inverse Gaussian distribution
#'
#' Density, distribution function, quantile function and random draws for the
#' inverse Gaussian distribution with mean \eqn{\mu} and shape \eqn{\lambda},
#' whose density is
#' \deqn{\sqrt{\lambda / (2 \pi x^3)} \exp(-\lambda (x - \mu)^2 / (2 \mu^2 x)).}
#' They keep their accuracy for any ratio of mean to shape. The leading
#' arguments are those of the 'statmod' package.
#'
#' Limiting cases are valid. `mean = Inf` gives the Levy distribution,
#' `shape = Inf` a point mass at the mean, and a mean or shape of 0 a point mass
#' at 0.
#'
#' Draws are exact, by the method of Michael, Schucany and Haas in a form that
#' does not subtract.
#'
#' @param mean Mean, which may be `Inf`.
#' @param shape Shape. The variance is `mean^3 / shape`.
#' @param dispersion The reciprocal of the shape, used if `shape` is `NULL`.
#' @param maxit,tol,trace Ignored. They steer the search of 'statmod', whereas
#'   this one always runs to full precision.
#' @inheritParams dtruncnorm
#' @inherit dtruncnorm return
#' @family distribution functions
#' @references Michael, J. R., Schucany, W. R. and Haas, R. W. (1976).
#'   Generating random variates using transformations with multiple roots.
#'   *The American Statistician*, 30(2), 88-90.
#' @examples
#' pinvgauss(2, mean = 1.65, shape = 590)
#' qinvgauss(1e-300, lower.tail = FALSE)
#'
#' # The Bayesian lasso's update, where a zero coefficient makes the mean Inf
#' beta <- c(1.5, -0.01, 0)
#' rinvgauss(3, mean = 2 / abs(beta), shape = 4)
#' @export
dinvgauss <- function(x, mean = 1, shape = NULL, dispersion = 1, log = FALSE) {
  .Call(C_law_density, "invgauss", x, log, mean, shape, dispersion, NULL)
}

#' @rdname dinvgauss
#' @export
pinvgauss <- function(q, mean = 1, shape = NULL, dispersion = 1,
                      lower.tail = TRUE, log.p = FALSE) {
  .Call(
    C_law_cdf, "invgauss", q, lower.tail, log.p,
    mean, shape, dispersion, NULL
  )
}

#' @rdname dinvgauss
#' @export
qinvgauss <- function(p, mean = 1, shape = NULL, dispersion = 1,
                      lower.tail = TRUE, log.p = FALSE,
                      maxit = 200L, tol = 1e-14, trace = FALSE) {
  .Call(
    C_law_quantile, "invgauss", p, lower.tail, log.p,
    mean, shape, dispersion, NULL
  )
}

#' @rdname dinvgauss
#' @export
rinvgauss <- function(n, mean = 1, shape = NULL, dispersion = 1) {
  .Call(C_law_draw, "invgauss", n, mean, shape, dispersion, NULL)
}
