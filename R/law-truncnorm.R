#' The truncated normal distribution
#'
#' Density, distribution function, quantile function and random draws for the
#' normal distribution with mean `mean` and standard deviation `sd`, restricted
#' to the interval from `a` to `b`. They keep their accuracy however far out or
#' narrow the interval is. The leading arguments are those of the 'truncnorm'
#' package. As there, and unlike base R, `rtruncnorm()` gives more than `n`
#' draws if a parameter is longer: `rtruncnorm(1, mean = v)` has `length(v)`.
#'
#' Limiting cases are valid. `sd = 0`, `a = b` or an infinite `mean` gives a
#' point mass at the point of the interval nearest to `mean`, and `sd = Inf` the
#' uniform law on a finite interval. `a > b` and a negative `sd` are invalid.
#'
#' Draws are exact. They come from a table of strips that cover the normal
#' density, after Chopin, or, if the interval is narrow or far from the mean, by
#' rejection from a uniform or an exponential.
#'
#' @param x,q Vector of points.
#' @param p Vector of probabilities.
#' @param n Number of draws. If `length(n) != 1`, the length is the number.
#' @param a,b Lower and upper bounds, which may be infinite.
#' @param mean,sd Mean and standard deviation before truncation.
#' @param log,log.p If `TRUE`, densities and probabilities are logarithms.
#' @param lower.tail If `TRUE`, probabilities are \eqn{P(X \le x)}, otherwise
#'   \eqn{P(X > x)}.
#' @return A numeric vector: densities from the `d` function, probabilities from
#'   `p`, quantiles from `q` and draws from `r`.
#'
#'   As in base R, arguments are recycled to the length of the longest, which
#'   also gives the result its attributes; for draws they are recycled to the
#'   number of draws. Missing values pass through. Invalid parameters give `NaN`
#'   and a warning. [set.seed()] fixes the draws, whatever the number of
#'   threads.
#' @seealso [etruncnorm()] for the mean and variance.
#' @references Chopin, N. (2011). Fast simulation of truncated Gaussian
#'   distributions. *Statistics and Computing*, 21(2), 275-288.
#' @family distribution functions
#' @examples
#' # Forty standard deviations out
#' qtruncnorm(0.5, b = -40)
#' ptruncnorm(41, a = 40, lower.tail = FALSE, log.p = TRUE)
#'
#' # The latent variables of a probit model, each with its own mean and side
#' y <- c(1, 0, 0, 1)
#' eta <- c(0.3, -1, 12, -50)
#' rtruncnorm(4, ifelse(y == 1, 0, -Inf), ifelse(y == 1, Inf, 0), eta)
#' @export
dtruncnorm <- function(x, a = -Inf, b = Inf, mean = 0, sd = 1, log = FALSE) {
  .Call(C_law_density, "truncnorm", x, log, a, b, mean, sd)
}

#' @rdname dtruncnorm
#' @export
ptruncnorm <- function(q, a = -Inf, b = Inf, mean = 0, sd = 1,
                       lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_cdf, "truncnorm", q, lower.tail, log.p, a, b, mean, sd)
}

#' @rdname dtruncnorm
#' @export
qtruncnorm <- function(p, a = -Inf, b = Inf, mean = 0, sd = 1,
                       lower.tail = TRUE, log.p = FALSE) {
  .Call(C_law_quantile, "truncnorm", p, lower.tail, log.p, a, b, mean, sd)
}

#' @rdname dtruncnorm
#' @export
rtruncnorm <- function(n, a = -Inf, b = Inf, mean = 0, sd = 1) {
  .Call(C_law_draw, "truncnorm", n, a, b, mean, sd)
}

#' Mean and variance of the truncated normal distribution
#'
#' They have the arguments of the 'truncnorm' package, and the limits of
#' [dtruncnorm()]. They stay accurate however far out or narrow the interval is.
#'
#' @inheritParams dtruncnorm
#' @return A plain numeric vector as long as the longest argument. Missing
#'   values pass through, and invalid parameters give `NaN` and a warning.
#' @examples
#' etruncnorm(a = c(0, 7, 40))
#' vtruncnorm(1, 1 + 1e-6)
#' @export
etruncnorm <- function(a = -Inf, b = Inf, mean = 0, sd = 1) {
  .Call(C_truncnorm_moment, FALSE, a, b, mean, sd)
}

#' @rdname etruncnorm
#' @export
vtruncnorm <- function(a = -Inf, b = Inf, mean = 0, sd = 1) {
  .Call(C_truncnorm_moment, TRUE, a, b, mean, sd)
}
