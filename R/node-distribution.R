#' Distribution objects
#'
#' Targets and priors are one kind of object, of class `mcmclab_distribution`,
#' and the same functions evaluate, draw from and plot each of them. One that
#' needs what a distribution lacks, such as the gradient of a [target_custom()],
#' gives an error of class `mcmclab_error_lacking`. A distribution prints as the
#' pipeline that built it.
#'
#' A distribution is ordinary R data that holds only that pipeline: the
#' constructors and their arguments. It survives [saveRDS()] and [dput()], and
#' travels to parallel workers. The functions that [log_density_fn()] makes
#' from it do too, but for `dput()`. One that was loaded, or altered by hand, is
#' built again when first used. So it gives an error or the distribution that it
#' now describes. Of your own functions, `dput()` keeps only the code, and not
#' the variables that they enclose.
#'
#' @section Points are rows:
#' A matrix or data frame holds one point a row. A plain vector is one point or,
#' for a distribution of dimension 1, one point an element. Draws are always an
#' `n` by `dimension` matrix. Columns are matched by position, unless the
#' distribution has [named variables][variable_names].
#'
#' @section Limits:
#' A distribution has at most 1,000,000 dimensions and 100,000 parts, counting
#' a reused part each time. It nests at most 500 levels deep, and at most 50 of
#' these are [mix()] or [independent()], which take any number of parts in one
#' level. A transform with a `center` makes three levels. The constructors
#' refuse anything larger at once. R's parser reads the output of [dput()] only
#' up to 14 levels of `mix()` or `independent()`.
#'
#' @param dist,x A distribution.
#' @param ... Unused.
#' @return `dimension()` gives the number of coordinates of a point.
#'   `hypercube_dimension()` gives the number of uniforms from which
#'   [from_hypercube()] makes a draw: as a rule one a coordinate, and one more
#'   for each level of mixing. `format()` gives the pipeline as one string.
#' @references Papp, T. K. (2025). A flexible distribution family for testing
#'   MCMC implementations. IHS Working Paper 60.
#' @examples
#' target <- mix(std_normal(2), std_normal(2) |> transform_shift(c(4, 0)))
#' target
#' dimension(target)
#' hypercube_dimension(target)
#' @name distribution
NULL

distribution_format <- 2L

# Records a call of the function named `constructor` on the list of `parts`, if
# any, and on the checked `arguments`, tagged as they should print. The `node`
# that it comes to is cached with the object (src/bridge/cache.c).
new_distribution <- function(constructor, arguments, node, parts = list()) {
  .Call(C_with_node, new_description(constructor, arguments, parts), node)
}

new_description <- function(constructor, arguments, parts = list()) {
  dist <- list(
    format = distribution_format, constructor = constructor,
    parts = lapply(parts, description_of), arguments = arguments, steps = list()
  )
  class(dist) <- "mcmclab_distribution"
  dist
}

# The same for a constructor that takes `dist` first, as a step of its pipeline.
add_step <- function(dist, constructor, arguments, node) {
  dist <- description_of(dist)
  step <- list(constructor = constructor, arguments = arguments)
  dist$steps <- c(dist$steps, list(step))
  .Call(C_with_node, dist, node)
}

is_distribution <- function(x) {
  inherits(x, "mcmclab_distribution")
}

# The node of a distribution that must have the abilities `needs`.
node_of <- function(dist, needs = NULL, arg = deparse(substitute(dist))) {
  if (!is_distribution(dist)) abort_not_distribution(dist, arg)
  node <- .Call(C_cached_node, dist)
  if (!is.null(node$lacks)) assert_able(node, needs, arg)
  node
}

assert_distribution <- function(dist, needs = NULL,
                                arg = deparse(substitute(dist))) {
  node_of(dist, needs, arg)
  invisible(dist)
}

abort_not_distribution <- function(dist, arg = "dist") {
  abort_argument(arg, "a distribution, such as `std_normal(2)`", describe(dist))
}

can <- function(dist, ability) !ability %in% node_of(dist)$lacks

description_of <- function(dist) .Call(C_cached_description, dist)

space_of <- function(dist) .Call(C_cached_space, dist)

# One number, or one for each coordinate, found by name if both have names.
as_per_coordinate <- function(x, dist, ..., arg = deparse(substitute(x))) {
  force(arg)
  if (!is.null(names(x)) && !is.null(node_of(dist)$layout)) {
    places <- named_places(names(x), space_of(dist)$names, arg)
    if (!is.null(places)) x <- x[places]
  }
  as_numbers(x, c(1, dimension(dist)), ..., arg = arg)
}

#' @rdname distribution
#' @export
dimension <- function(dist) {
  .Call(C_cached_dimension, dist)
}

#' @rdname distribution
#' @export
hypercube_dimension <- function(dist) {
  if (!is.null(.Call(C_cached_node, dist)$lacks)) node_of(dist, "cube")
  .Call(C_cube_dimension, dist)
}

# Exact draws that are the same at every call and leave R's generator alone:
# Sobol draws from `skip` on, under one scramble, where there are any.
fixed_draws <- function(dist, n, skip = 0) {
  if (can(dist, "cube")) {
    .Call(C_target_sobol, dist, as.integer(n), skip, 1L, sobol_table)
  } else {
    with_seed(1 + skip, .Call(C_target_random, dist, n))
  }
}

# A copy whose evaluations are counted, by verbs, closures and the C interface,
# and also as a part of other distributions.
with_counter <- function(dist) {
  node <- node_of(dist)
  node$counts <- .Call(C_new_counts)
  .Call(C_with_node, description_of(dist), node)
}

evaluation_counts <- function(dist) {
  counts <- .Call(C_read_counts, node_of(dist)$counts)
  c(density = counts[[1]], gradient = counts[[2]])
}
