#' @rdname transforms
#' @export
transform_banana <- function(dist, curvature, center = 0) {
  dimension <- source_node(dist)$dimension
  if (dimension < 2) {
    abort_argument("dist", "of dimension 2 or more", "of dimension 1")
  }
  params <- list(as_number(curvature))
  map <- new_map(c("banana_map", "onto_map"), "banana", dimension, params)
  add_map(dist, "transform_banana", params, map, center)
}

#' @export
coordinate_map.banana_map <- function(map, j) if (j != 2) shift_map(0, 1)

# The square splits into a term linear in x1 and one uncorrelated with all.
#' @export
image_moments.banana_map <- function(map, source, spread) {
  normal <- normal_source(source, spread)
  if (is.null(normal)) {
    return(NULL)
  }
  curvature <- map$params[[1]]
  mean <- normal$mean
  variance <- normal$variance
  first <- normal$with_first[[1]]
  slope <- 2 * curvature * mean[[1]]
  mean[[2]] <- mean[[2]] + curvature * (mean[[1]]^2 + (first - 1))
  if (spread) {
    variance[2, ] <- variance[2, ] + slope * variance[1, ]
    variance[, 2] <- variance[, 2] + slope * variance[, 1]
    variance[2, 2] <- variance[2, 2] + 2 * (curvature * first)^2
  }
  list(mean = mean, variance = variance)
}

#' @export
stan_pull.banana_map <- function(map, y, stan) {
  stan_function(
    stan, "undo_banana", "vector undo_banana(vector y, real curvature) {",
    "  vector[rows(y)] x = y;",
    "  x[2] = y[2] - curvature * (square(y[1]) - 1);", "  return x;", "}"
  )
  list(x = stan_code("undo_banana(%s, %s)", stan_vector(y), map$params[[1]]))
}
