# A map is a bijection y = g(x) that C runs (`bijection` in src/targets/node.h).
# Each kind has one file, with its constructor and its methods for the generics
# below. Every default answers "unknown", which is NULL or NA.

#' Transform a distribution
#'
#' Each function gives the distribution of \eqn{y = g(x)}, where \eqn{x} follows
#' `dist`. They nest in any order, and keep exact draws, a normalised log
#' density and its gradient.
#'
#' | Function | \eqn{g(x)} |
#' |---|---|
#' | `transform_linear()` | \eqn{A x} |
#' | `transform_shift()` | \eqn{x + b} |
#' | `transform_elongate()` | \eqn{x (1 + \|x\|^2)^k}{x (1 + sum(x^2))^k} |
#' | `transform_funnel()` | \eqn{x_1}, and the others times \eqn{\exp(x_1)} |
#' | `transform_banana()` | \eqn{c (x_1^2 - 1)} is added to \eqn{x_2} |
#'
#' The cost of a point is linear in the dimension, except for a matrix `A` that
#' is not diagonal. A triangular matrix costs half as much as a dense one.
#'
#' @param dist A [distribution] with a density on \eqn{R^n}. For a Dirichlet,
#'   use [transform_unconstrain()] first.
#' @param A A square matrix, or a vector that is the diagonal of one, or one
#'   number that scales every coordinate. It must not be singular to working
#'   precision once its rows and columns are scaled. Names on these are matched
#'   to the [variables][variable_names].
#' @param b A vector of shifts, or one number that shifts every coordinate.
#' @param k The exponent, above -1/2 and at most 1e6. Tails are heavier for
#'   `k > 0` and lighter for `k < 0`.
#' @param curvature The constant \eqn{c} of the banana.
#' @param center The point about which to transform: shift by `-center`,
#'   transform, and shift back. One number serves for every coordinate.
#' @return A [distribution].
#' @references Papp, T. K. (2025). A flexible distribution family for testing
#'   MCMC implementations. IHS Working Paper 60.
#'
#'   Neal, R. M. (2003). Slice sampling. *Annals of Statistics*, 31, 705-767.
#' @seealso [transform_unconstrain()], [transform_custom()], [mix()].
#' @examples
#' target <- std_normal(2) |>
#'   transform_linear(rbind(c(0.2, 0.5), c(0.4, -0.7))) |>
#'   transform_elongate(0.5, center = c(1, 0)) |>
#'   transform_shift(c(0, 2))
#' log_density(target, c(0, 2), gradient = TRUE)
#' sample_sobol(std_normal(3) |> transform_funnel(), 4)
#' sample_sobol(std_normal(2) |> transform_banana(1), 4)
#' @name transforms
NULL

# `routine` names the C node, which reads `params` by position.
new_map <- function(class, routine, dimension, params = list(), ...) {
  map <- list(
    routine = routine, dimension = as.integer(dimension), params = params, ...
  )
  class(map) <- class
  map
}

# The node of a distribution that is about to be transformed.
source_node <- function(dist) node_of(dist, "volume")

# Adds `map`, applied about a `center`, as a step of a pipeline.
add_map <- function(dist, constructor, arguments, map, center = 0) {
  if (!identical(center, 0)) center <- as_per_coordinate(center, dist)
  maps <- list(map)
  if (any(center != 0)) {
    arguments$center <- center
    shift <- function(b) list(shift_map(b, map$dimension))
    maps <- c(shift(-center), maps, shift(center))
  }
  add_step(dist, constructor, arguments, mapped_node(source_node(dist), maps))
}

push_points <- function(map, x) .Call(C_map_points, map, x, FALSE)
pull_points <- function(map, y) .Call(C_map_points, map, y, TRUE)

push_through <- function(maps, x) {
  for (map in maps) x <- push_points(map, x)
  x
}

pull_through <- function(maps, y) {
  for (map in rev(maps)) y <- pull_points(map, y)
  y
}

## What a map may know

# The same map as an affine one (utils-affine.R), if it is.
as_affine <- function(map) UseMethod("as_affine")

#' @export
as_affine.default <- function(map) NULL

# The map of dimension 1 that gives coordinate j, if that depends on the
# source's coordinate j alone. It is asked only of larger maps.
coordinate_map <- function(map, j) UseMethod("coordinate_map")

#' @export
coordinate_map.default <- function(map, j) NULL

# In one dimension, whether the map is increasing.
is_rising <- function(map) UseMethod("is_rising")

#' @export
is_rising.default <- function(map) NA

# As push_points() in one dimension, but the ends of the source's support go to
# the limits of the map there.
push_limits <- function(map, x) UseMethod("push_limits")

#' @export
push_limits.default <- function(map, x) {
  y <- push_points(map, x)
  lost <- which(is.infinite(x) & is.na(y))
  y[lost] <- vapply(sign(x[lost]), limit_towards, 0, map = map)
  y
}

# The furthest value of a monotone map as x grows on one `side`, or infinity if
# it is still moving when the doubles end.
limit_towards <- function(side, map) {
  direction <- if (is_rising(map)) side else -side
  y <- direction * push_points(map, side * 10^(0:308))
  y <- cummax(y[!is.na(y)])
  direction * if (sum(y == max(y, -Inf)) > 1) max(y) else Inf
}

# The image of a box, if it is one.
box_image <- function(map, box) UseMethod("box_image")

#' @export
box_image.default <- function(map, box) {
  if (map$dimension == 1 && !is.na(is_rising(map))) {
    sorted_ends(push_limits(map, box))
  }
}

# The class of maps from the whole space onto itself.
#' @export
box_image.onto_map <- function(map, box) {
  if (all(is.infinite(box))) box else NextMethod()
}

sorted_ends <- function(ends) {
  rbind(pmin(ends[1, ], ends[2, ]), pmax(ends[1, ], ends[2, ]))
}

# The moments (see moments_of()) of the image of the node `source`.
image_moments <- function(map, source, spread) UseMethod("image_moments")

#' @export
image_moments.default <- function(map, source, spread) NULL

# In Stan (see stan_terms()): the source `x` of the point `y`, and `terms` whose
# sum is log |det dx/dy|. The default refuses.
stan_pull <- function(map, y, stan) UseMethod("stan_pull")

#' @export
stan_pull.default <- function(map, y, stan) {
  abort_no_stan(describe_unwritable(map))
}

# For methods: a normal source's `mean`, its covariances `with_first`
# coordinate, and with `spread` its whole covariance; or NULL if it is not one.
normal_source <- function(source, spread) {
  if (is_gaussian(source)) {
    normal <- moments_of(source, TRUE)
    variance <- normal$variance
    dense <- is.matrix(variance)
    first <- if (dense) variance[, 1] else replace(variance, -1, 0)
    list(
      mean = normal$mean, with_first = first,
      variance = if (spread) as_covariance(variance)
    )
  }
}
