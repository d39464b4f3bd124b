#' The half-normal distribution
#'
#' Density, distribution function, quantile function and random draws for the
#' absolute value of a centred normal variable with standard deviation `sigma`.
#' Both tails keep their relative accuracy. The arguments are those of the
#' 'extraDistr' package.
#'
#' @param sigma Scale. A scale of 0 or `Inf` gives a point mass there.
#' @inheritParams dtruncnorm
#' @inherit dtruncnorm return
#' @family distribution functions
#' @references Gelman, A. (2006). Prior distributions for variance parameters
#'   in hierarchical models. *Bayesian Analysis*, 1(3), 515-534.
#' @examples
#' phnorm(10, lower.tail = FALSE)
#' qhnorm(c(1e-20, 0.5, 0.99), sigma = 1.5)
#' rhnorm(3, sigma = c(1, 10, 100))
#' @export
dhnorm <- function(x, sigma = 1, log = FALSE) {
  .Call(C_law_density, "hnorm", x, log, sigma, NULL, NULL, NULL)
}

#' @rdname dhnorm
#' @export
phnorm <- function(q, sigma = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_cdf, "hnorm", q, lower.tail, log.p, sigma, NULL, NULL, NULL)
}

#' @rdname dhnorm
#' @export
qhnorm <- function(p, sigma = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_quantile, "hnorm", p, lower.tail, log.p, sigma, NULL, NULL, NULL)
}

#' @rdname dhnorm
#' @export
rhnorm <- function(n, sigma = 1) {
  .Call(C_law_draw, "hnorm", n, sigma, NULL, NULL, NULL)
}
