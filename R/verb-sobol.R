#' The Sobol sequence
#'
#' Points of the Sobol sequence with the direction numbers of Joe and Kuo, in
#' Gray-code order, starting from the origin.
#'
#' The scramble is Owen's nested one, with the flips of the first 32 digits
#' taken from a randomly keyed hash (Burley 2020) instead of being stored. It
#' keeps the balance of the sequence, makes each point uniform, and never gives
#' 0 or 1. After the same [set.seed()], it is the same whatever `n` and `skip`.
#'
#' @param n The number of points.
#' @param dimension The number of coordinates, at most 21,201.
#' @param skip How many points to pass over, at no cost. `skip + n` is at most
#'   \eqn{2^{32}}.
#' @inheritParams sample_random
#' @return An `n` by `dimension` matrix.
#' @references Joe, S. and Kuo, F. Y. (2008). Constructing Sobol sequences with
#'   better two-dimensional projections. *SIAM Journal on Scientific Computing*,
#'   30, 2635-2654.
#'
#'   Burley, B. (2020). Practical hash-based Owen scrambling. *Journal of
#'   Computer Graphics Techniques*, 9(4), 1-20.
#' @examples
#' sobol_points(8, 2)
#' sobol_points(4, 2, skip = 4)
#' plot(sobol_points(256, 2, scramble = TRUE), asp = 1)
#' @export
sobol_points <- function(n, dimension, skip = 0, scramble = FALSE) {
  n <- as_count(n)
  dimension <- as_count(dimension, min = 1, max = max_sobol_dimension)
  skip <- as_count(skip, max = 2^32 - max(n, 1))
  .Call(C_sobol_points, dimension, n, skip, as_flag(scramble), sobol_table)
}
