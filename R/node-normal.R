#' Independent standard normals
#'
#' The usual starting point of a target: pipe it through [transforms] and
#' combine the results with [mix()].
#'
#' @param dimension The number of coordinates.
#' @return A [distribution].
#' @inherit distribution references
#' @examples
#' std_normal(2) |> transform_elongate(0.3) |> transform_shift(c(1, 0))
#' @export
std_normal <- function(dimension) {
  dimension <- as_count(dimension, min = 1, max = max_dimension)
  new_distribution(
    "std_normal", list(dimension), new_node("normal_node", "normal", dimension)
  )
}

#' @export
support_box.normal_node <- function(node) whole_space(node$dimension)

#' @export
moments_of.normal_node <- function(node, spread) {
  d <- node$dimension
  list(mean = numeric(d), variance = rep(1, d), shape = c(0, 0))
}

#' @export
marginals_of.normal_node <- function(node, coordinates) {
  rep(list(normal_marginal(0, 1)), length(coordinates))
}

#' @export
projection_of.normal_node <- function(node, direction, offset = 0) {
  list(mean = offset, sd = euclidean_norm(direction), weight = 1)
}

#' @export
source_size.normal_node <- function(node) node$dimension

#' @export
to_source.normal_node <- function(node, x, u) x

#' @export
stan_terms.normal_node <- function(node, x, stan) {
  sprintf("normal_lpdf(%s | 0, 1)", stan_operand(x))
}
