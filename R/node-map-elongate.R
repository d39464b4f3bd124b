#' @rdname transforms
#' @export
transform_elongate <- function(dist, k, center = 0) {
  dimension <- source_node(dist)$dimension
  k <- as_number(k, above = -0.5, max = 1e6)
  map <- new_map(c("elongate_map", "onto_map"), "elongate", dimension, list(k))
  add_map(dist, "transform_elongate", list(k), map, center)
}

#' @export
is_rising.elongate_map <- function(map) TRUE
