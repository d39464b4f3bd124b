#' The Dirichlet distribution
#'
#' Density and exact random draws for the Dirichlet distribution, whose density
#' on the simplex is proportional to \eqn{\prod_j x_j^{\alpha_j - 1}}.
#'
#' Rows of `x` and of `alpha` are recycled against each other, and rows of
#' `alpha` to `n`. It is an error if rows would be left over, or if those of a
#' [table()] would be recycled: for one law over all the cells, use `c(alpha)`.
#' A matrix of one column, such as a product gives, counts as a vector.
#' Components are matched by position.
#'
#' A point is on the simplex if no component is negative and they sum to 1
#' within 1.5e-8, the tolerance of [all.equal()]. Elsewhere the density is 0. A
#' component of 0 gives the limit of the density: `Inf` if its `alpha` is below
#' 1, and 0 if it is above, which wins where both occur.
#'
#' An `alpha` of 0 fixes its component at 0, and the density is that of the
#' other components. A set of `alpha` that is all 0, or has a negative or
#' infinite entry, gives `NaN` with a warning.
#'
#' When `alpha` is below about 0.01, components are often smaller than any
#' double and come out as 0, though each row still sums to 1. With `log = TRUE`
#' their logarithms stay finite, and `ddirichlet(log_x = TRUE)` takes them.
#'
#' @param x One point as a vector, or a matrix or data frame with a point in
#'   each row.
#' @param alpha The concentrations: a vector, or a matrix or data frame with a
#'   set in each row.
#' @param n The number of draws. If `length(n) != 1`, that length is the number.
#' @param log If `TRUE`, give the logarithm of the density or of the draws.
#' @param log_x If `TRUE`, `x` holds the logarithms of the components. The
#'   density is still that of the components.
#' @return `ddirichlet()` gives a vector with a density for each row.
#'   `rdirichlet()` gives a matrix with a draw in each row, and the names of
#'   `alpha` as column names.
#' @references Marsaglia, G. and Tsang, W. W. (2000). A simple method for
#'   generating gamma variables. *ACM Transactions on Mathematical Software*,
#'   26(3), 363--372.
#'
#'   Loader, C. (2000). Fast and accurate computation of binomial
#'   probabilities. Technical report.
#' @family distribution functions
#' @examples
#' x <- rdirichlet(4, c(a = 2, b = 3, c = 5))
#' ddirichlet(x, c(2, 3, 5))
#'
#' # A Gibbs step for a transition matrix: each row has its own counts.
#' counts <- rbind(c(12, 3, 0), c(1, 20, 4), c(0, 2, 9))
#' rdirichlet(3, counts + 0.5)
#'
#' # Sparse draws keep their smallest components on the log scale.
#' logs <- rdirichlet(2, rep(0.001, 5), log = TRUE)
#' ddirichlet(logs, rep(0.001, 5), log = TRUE, log_x = TRUE)
#' @export
ddirichlet <- function(x, alpha, log = FALSE, log_x = FALSE) {
  .Call(C_multi_density, "dirichlet", x, log, log_x, alpha, NULL)
}

#' @rdname ddirichlet
#' @export
rdirichlet <- function(n, alpha, log = FALSE) {
  .Call(C_multi_draw, "dirichlet", n, log, alpha, NULL)
}
