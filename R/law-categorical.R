#' Categorical draws from log weights
#'
#' Draws classes with probabilities proportional to `exp(log_weights)`, as the
#' labels of a mixture need. The weights may be on any scale: only their
#' differences matter.
#'
#' A log weight of `-Inf` rules its class out. A set that is all `-Inf`, or that
#' holds `NA` or `Inf`, gives `NA` with a warning.
#'
#' @inheritParams ddirichlet
#' @param log_weights A vector with an entry for each class, or a matrix or data
#'   frame with a row for each draw. Rows are recycled if `n` is a multiple of
#'   their number. A matrix of one column counts as a vector, unless it has `n`
#'   rows.
#' @return An integer vector of `n` classes, counted from 1.
#' @family distribution functions
#' @examples
#' rcat_log(10, c(-1000, -1001, -Inf))
#'
#' # The labels of a normal mixture
#' y <- c(-2.1, 0.2, 1.9, 2.4)
#' rcat_log(4, outer(y, c(-2, 2), dnorm, log = TRUE))
#' @export
rcat_log <- function(n, log_weights) {
  .Call(C_multi_draw, "cat_log", n, FALSE, log_weights, NULL)
}
