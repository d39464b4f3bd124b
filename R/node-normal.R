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
    "normal", dimension,
    label = call_text("std_normal", dimension)
  )
}
