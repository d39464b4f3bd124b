#' Exact draws
#'
#' `sample_random()` gives independent draws. `sample_sobol()` gives
#' quasi-random ones, whose averages converge much faster; use a power of two
#' for `n`. `from_hypercube()` is the map behind the latter, from uniform points
#' to exact draws.
#'
#' Unscrambled draws come from the first `n` [sobol_points()], each moved from
#' the corner to the centre of its cell, on the coarsest grid of \eqn{2^m \ge n}
#' cells an axis. So no point is infinite or dropped, and \eqn{2^m} draws keep
#' the balance of the sequence. They need a [hypercube_dimension()] of at most
#' 21,201.
#'
#' A mixture picks its component by the last coordinate of the cube. A draw past
#' the range of doubles comes back as the largest double, with a warning.
#'
#' @param dist A [distribution].
#' @param n The number of draws.
#' @param scramble Whether to draw a fresh Owen scramble from R's generator,
#'   which makes averages unbiased. Otherwise the result is deterministic.
#' @param u Points of the unit cube, with [hypercube_dimension()] columns. A row
#'   that holds `NA` gives a row of `NA`. An exact 0 or 1 stands for the end of
#'   a support, which may be infinite. A coordinate that has no limit there
#'   takes its value from \eqn{2^{-53}} inside the cube.
#' @return An `n` by `dimension(dist)` matrix, whose columns have any
#'   [variable_names()].
#' @inherit distribution references
#' @seealso [expectation()] for averages with a standard error.
#' @examples
#' target <- std_normal(2) |> transform_banana(0.5)
#' colMeans(sample_random(target, 1024))
#' colMeans(sample_sobol(target, 1024))
#' from_hypercube(target, c(0.5, 0.975))
#' @export
sample_random <- function(dist, n) {
  .Call(C_target_random, dist, n)
}

rows_for_c <- function(n) as_count(n)

#' @rdname sample_random
#' @export
sample_sobol <- function(dist, n, scramble = FALSE) {
  .Call(C_target_sobol, dist, as_count(n), 0, as_flag(scramble), sobol_table)
}

#' @rdname sample_random
#' @export
from_hypercube <- function(dist, u) {
  x <- .Call(C_target_from_cube, dist, u)
  if (anyNA(x)) settle_gaps(x, dist, u) else x
}

# Points that are missing, outside the cube or on its faces leave gaps in `x`.
settle_gaps <- function(x, dist, u) {
  u <- as_points(u, hypercube_dimension(dist))
  if (anyNA(u)) {
    known <- stats::complete.cases(u)
    x <- matrix(NA_real_, nrow(u), ncol(x), dimnames = dimnames(x))
    x[known, ] <- from_hypercube(dist, u[known, , drop = FALSE])
    return(x)
  }
  if (min(u) < 0 || max(u) > 1) {
    abort_argument("u", "between 0 and 1", describe(u[u < 0 | u > 1][[1]]))
  }
  settle_faces(x, dist, u)
}

# On a face of the cube, infinities of the source can meet and leave a
# coordinate undefined. It then takes its value from just inside.
settle_faces <- function(x, dist, u) {
  rows <- which(!stats::complete.cases(x))
  inside <- pmin(pmax(u[rows, , drop = FALSE], 2^-53), 1 - 2^-53)
  nearby <- .Call(C_target_from_cube, dist, inside)
  x[is.na(x)] <- nearby[is.na(x[rows, ])]
  if (anyNA(x)) warn_overflow()
  replace(x, is.na(x), .Machine$double.xmax)
}

warn_overflow <- function(unused) {
  rlang::warn(
    "Some draws are past the range of doubles, and are set to the largest one.",
    class = "mcmclab_warning_overflow"
  )
}
