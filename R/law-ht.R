#' The half-t distribution
#'
#' Density, distribution function, quantile function and random draws for
#' `sigma` times the absolute value of a Student t variable. Both tails keep
#' their relative accuracy. The arguments are those of the 'extraDistr' package.
#'
#' Draws are exact, by Bailey's polar method. With `nu` below about 0.05 the law
#' has visible mass beyond the largest double. Such draws are returned as
#' `.Machine$double.xmax`, so that every draw is inside the support.
#'
#' @param nu Degrees of freedom, above 0. `Inf` gives the half-normal.
#' @param sigma Scale. A scale of 0 or `Inf` gives a point mass there.
#' @inheritParams dtruncnorm
#' @inherit dtruncnorm return
#' @family distribution functions
#' @references Bailey, R. W. (1994). Polar generation of random variates with
#'   the t-distribution. *Mathematics of Computation*, 62(206), 779-781.
#'
#'   Gelman, A. (2006). Prior distributions for variance parameters in
#'   hierarchical models. *Bayesian Analysis*, 1(3), 515-534.
#' @examples
#' qht(1e-20, nu = 3, lower.tail = FALSE)
#' dht(2, nu = c(1, 3, Inf))
#' rht(3, nu = 3, sigma = 2.5)
#' @export
dht <- function(x, nu, sigma = 1, log = FALSE) {
  .Call(C_law_density, "ht", x, log, nu, sigma, NULL, NULL)
}

#' @rdname dht
#' @export
pht <- function(q, nu, sigma = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_cdf, "ht", q, lower.tail, log.p, nu, sigma, NULL, NULL)
}

#' @rdname dht
#' @export
qht <- function(p, nu, sigma = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_quantile, "ht", p, lower.tail, log.p, nu, sigma, NULL, NULL)
}

#' @rdname dht
#' @export
rht <- function(n, nu, sigma = 1) {
  .Call(C_law_draw, "ht", n, nu, sigma, NULL, NULL)
}
