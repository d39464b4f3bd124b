#' The Polya-Gamma distribution
#'
#' Density, distribution function, quantile function, random draws and Laplace
#' transform of PG(`h`, `z`), for any real `h`. This is the law of the latent
#' variables that make logistic and negative-binomial regression conditionally
#' normal.
#'
#' PG(\eqn{h}, \eqn{z}) is the law of
#' \deqn{\sum_{k = 1}^\infty \frac{G_k}{2 \pi^2 (k - 1/2)^2 + z^2/2},}{
#'   sum over k >= 1 of G_k / (2 pi^2 (k - 1/2)^2 + z^2 / 2),}
#' where the \eqn{G_k} are independent gamma variables with shape \eqn{h} and
#' scale 1. Its mean is \eqn{h \tanh(z/2) / (2z)}, or \eqn{h/4} at \eqn{z = 0},
#' and its Laplace transform is
#' \deqn{E e^{-tX} = \left(\frac{\cosh(z/2)}{\cosh\sqrt{t/2 + z^2/4}}\right)^h.
#' }{E exp(-t X) = (cosh(z / 2) / cosh(sqrt(t / 2 + z^2 / 4)))^h.}
#'
#' With `h = 0` (a binomial with no trials) or an infinite `z`, all the mass is
#' at 0. A negative or infinite `h` is invalid.
#'
#' The density and the tails come from an alternating series, and from inverting
#' the Laplace transform where that series cancels. Small tails are computed
#' directly, so use `log = TRUE` or `log.p = TRUE` for values that underflow.
#'
#' @section Exactness of the draws:
#' `rpg()` is exact, by rejection from an inverse Gaussian, if `h <= 64` or
#' `abs(z) >= log(h / 4)`.
#'
#' Otherwise it is an approximation: the first three terms of the sum are drawn
#' exactly, and the rest is replaced by a shifted inverse Gaussian with the same
#' mean, variance and skewness. (Thousands of draws at one `h` and `z` may come
#' from a polynomial fit to the quantile function instead, which is closer
#' still.) The distribution function of these draws is within 3e-10 of the true
#' one everywhere. For exact draws there too, add up independent draws with the
#' same `z` whose `h` are at most 64 and sum to yours.
#'
#' @inheritParams dtruncnorm
#' @param num The number of draws. If `length(num) != 1`, that length.
#' @param t Arguments of the Laplace transform. It is infinite for
#'   `t <= -(pi^2 + z^2) / 2`.
#' @param h Shapes, zero or more; often written \eqn{b}.
#' @param z Tilts, of either sign; often written \eqn{c}.
#' @return A numeric vector: densities from `dpg()`, probabilities from `ppg()`,
#'   quantiles from `qpg()`, draws from `rpg()` and \eqn{E e^{-tX}}{E exp(-t X)}
#'   from `laplace_pg()`. Arguments are recycled as in base R, and invalid
#'   parameters give `NaN` with a warning.
#' @references
#' Polson, N. G., Scott, J. G. and Windle, J. (2013). Bayesian inference for
#' logistic models using Polya-Gamma latent variables. *Journal of the American
#' Statistical Association*, 108, 1339-1349.
#'
#' Devroye, L. (1986). *Non-Uniform Random Variate Generation*, section IV.5.
#' Springer.
#' @examples
#' # The latent variables of a negative-binomial regression
#' counts <- c(0, 3, 12, 250)
#' rpg(4, h = counts + 2.5, z = c(-1, 0.2, 1.5, 4.6))
#'
#' curve(dpg(x, h = 1, z = 2), 0, 1, n = 400)
#' qpg(c(0.025, 0.5, 0.975), h = 2.7)
#' ppg(100, h = 2.7, lower.tail = FALSE, log.p = TRUE)
#'
#' # The logistic function is a Polya-Gamma mixture of normal kernels
#' psi <- 1.3
#' exp(psi / 2) / 2 * laplace_pg(psi^2 / 2)
#' plogis(psi)
#' @family distribution functions
#' @export
dpg <- function(x, h = 1, z = 0, log = FALSE) {
  .Call(C_law_density, "pg", x, log, h, z, NULL, NULL)
}

#' @rdname dpg
#' @export
ppg <- function(q, h = 1, z = 0, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_cdf, "pg", q, lower.tail, log.p, h, z, NULL, NULL)
}

#' @rdname dpg
#' @export
qpg <- function(p, h = 1, z = 0, lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_quantile, "pg", p, lower.tail, log.p, h, z, NULL, NULL)
}

#' @rdname dpg
#' @export
rpg <- function(num = 1, h = 1, z = 0) {
  .Call(C_law_draw, "pg", num, h, z, NULL, NULL)
}

#' @rdname dpg
#' @export
laplace_pg <- function(t, h = 1, z = 0) {
  .Call(C_law_laplace, "pg", t, h, z, NULL, NULL)
}

#' Polya-Gamma draws, with the arguments of the 'pgdraw' package
#'
#' `pgdraw(b, c)` is `rpg(length(c), b, c)`. Unlike in 'pgdraw', `b` may be 0 or
#' a fraction.
#'
#' @param b Shapes, zero or more: one, or one for each element of `c`.
#' @param c Tilts.
#' @return A numeric vector with a draw for each element of `c`.
#' @inheritSection dpg Exactness of the draws
#' @seealso [rpg()]
#' @examples
#' pgdraw(1, c(-2, 0, 2))
#' @export
pgdraw <- function(b, c) {
  .Call(C_law_pgdraw, b, c)
}
