#' Named variables
#'
#' The names of the arguments of [independent()], and those in the `like` of
#' [target_custom()], name a distribution's variables. Its draws then have
#' columns such as `mu`, `beta[1]` and `Sigma[1,2]`, as Stan and JAGS write
#' them. The names pass through transforms and mixtures, and appear in moments,
#' quantiles, plots and diagnoses.
#'
#' Points and draws that carry those names are matched by name, in any order.
#' Other columns are ignored, and a missing variable is an error. The spellings
#' `beta.1` of Stan's CSV files and `beta.1.` of [read.csv()] count as
#' `beta[1]`. With none of the names, columns are matched by position. One point
#' may also be a named list of arrays, whose own elements are matched by name
#' if all have one. Arguments with a number for each
#' coordinate, such as a shift or a step size, are matched in the same way.
#'
#' Variables within a named part are joined to its name by a dot. Beside named
#' parts, the `k`th is called `xk` if it has no name, and a repeated name gains
#' a suffix such as `_1`.
#'
#' @param dist A [distribution].
#' @param x One point.
#' @return `variable_names()` gives the name of each column, or `NULL` for a
#'   distribution without names. `split_point()` gives a named list of arrays; a
#'   distribution without names has the one variable `x`.
#' @examples
#' prior <- independent(mu = std_normal(1), w = prior_dirichlet(c(2, 3, 5)))
#' variable_names(prior)
#' point <- split_point(prior, sample_random(prior, 1))
#' point
#' log_density(prior, point)
#' @export
variable_names <- function(dist) {
  if (!is.null(.Call(C_cached_node, dist)$layout)) space_of(dist)$names
}

#' @rdname variable_names
#' @export
split_point <- function(dist, x) {
  space <- space_of(dist)
  values <- pack_point(space, x)
  # Kernels call this at every step, so the usual forms take the short way.
  usual <- is.null(dim(x)) && (is.null(names(x)) || is.list(x) ||
    identical(names(x), space$names))
  if (!usual || anyNA(values)) values <- points_of(x, space)
  if (length(values) != space$size) {
    abort_argument("x", "one point", describe(x))
  }
  unpack_point(space, values, space$variables)
}
