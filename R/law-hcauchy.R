#' The half-Cauchy distribution
#'
#' Density, distribution function, quantile function and random draws for the
#' absolute value of a centred Cauchy variable with scale `sigma`, which is also
#' the median. Both tails keep their relative accuracy. The arguments are those
#' of the 'extraDistr' package.
#'
#' @param sigma Scale. A scale of 0 or `Inf` gives a point mass there.
#' @inheritParams dtruncnorm
#' @inherit dtruncnorm return
#' @family distribution functions
#' @references Gelman, A. (2006). Prior distributions for variance parameters
#'   in hierarchical models. *Bayesian Analysis*, 1(3), 515-534.
#' @examples
#' dhcauchy(1e200, log = TRUE)
#' qhcauchy(c(0.5, 0.99, 1), sigma = 1.2)
#' rhcauchy(3)
#' @export
dhcauchy <- function(x, sigma = 1, log = FALSE) {
  .Call(C_law_density, "hcauchy", x, log, sigma, NULL, NULL, NULL)
}

#' @rdname dhcauchy
#' @export
phcauchy <- function(q, sigma = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_cdf, "hcauchy", q, lower.tail, log.p, sigma, NULL, NULL, NULL)
}

#' @rdname dhcauchy
#' @export
qhcauchy <- function(p, sigma = 1, lower.tail = TRUE, log.p = FALSE) {
  .Call(
    C_law_quantile, "hcauchy", p, lower.tail, log.p, sigma, NULL, NULL, NULL
  )
}

#' @rdname dhcauchy
#' @export
rhcauchy <- function(n, sigma = 1) {
  .Call(C_law_draw, "hcauchy", n, sigma, NULL, NULL, NULL)
}
