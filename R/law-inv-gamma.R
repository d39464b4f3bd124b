#' The inverse gamma distribution
#'
#' Density, distribution function, quantile function and exact random draws for
#' the inverse gamma distribution, whose density on \eqn{x > 0} is proportional
#' to \eqn{x^{-shape - 1} \exp(-scale / x)}. It is the law of
#' `1 / rgamma(n, shape, rate = scale)`, and its mean is `scale / (shape - 1)`.
#'
#' Limiting cases are valid: `scale = 0` or `shape = Inf` puts all the mass at
#' 0, and `shape = 0` or `scale = Inf` puts it at `Inf`. With a shape below
#' about 0.02 the law has visible mass beyond the largest double, and such draws
#' are `Inf`.
#'
#' @inheritParams dtruncnorm
#' @param shape,scale The shape and the scale, each at least 0.
#' @inherit dtruncnorm return
#' @references Marsaglia, G. and Tsang, W. W. (2000). A simple method for
#'   generating gamma variables. *ACM Transactions on Mathematical Software*,
#'   26(3), 363--372.
#' @family distribution functions
#' @examples
#' qinv_gamma(c(0.025, 0.5, 0.975), shape = 3, scale = 2)
#'
#' # A variance, given residuals and an inverse gamma (3, 2) prior
#' residuals <- rnorm(50)
#' rinv_gamma(1, 3 + 50 / 2, 2 + sum(residuals^2) / 2)
#' @export
dinv_gamma <- function(x, shape, scale = 1, log = FALSE) {
  .Call(C_law_density, "inv_gamma", x, log, shape, scale, NULL, NULL)
}

#' @rdname dinv_gamma
#' @export
pinv_gamma <- function(q, shape, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_cdf, "inv_gamma", q, lower.tail, log.p, shape, scale, NULL, NULL)
}

#' @rdname dinv_gamma
#' @export
qinv_gamma <- function(p, shape, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(
    C_law_quantile, "inv_gamma", p, lower.tail, log.p, shape, scale, NULL, NULL
  )
}

#' @rdname dinv_gamma
#' @export
rinv_gamma <- function(n, shape, scale = 1) {
  .Call(C_law_draw, "inv_gamma", n, shape, scale, NULL, NULL)
}
