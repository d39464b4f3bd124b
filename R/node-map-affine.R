#' @rdname transforms
#' @export
transform_linear <- function(dist, A) {
  assert_transformable(dist)
  map <- as_linear_map(A, dist$dimension)
  text <- call_text("transform_linear", map)
  if (!is.matrix(map)) {
    return(scaled(dist, map, text))
  }
  has_upper <- any(map[upper.tri(map)] != 0)
  has_lower <- any(map[lower.tri(map)] != 0)
  if (!has_upper && !has_lower) {
    return(scaled(dist, diag(map), text))
  }
  shape <- as.double(has_lower - has_upper)
  params <- c(list(A = map), invert(map, shape), list(shape = shape))
  new_transform("linear", dist, params, text)
}

as_linear_map <- function(map, dimension) {
  if (length(dim(map)) != 2) {
    return(as_numbers(map, c(1, dimension), arg = "A"))
  }
  entries <- as.matrix(map)
  if (!is.numeric(entries) || any(dim(entries) != dimension)) {
    abort_argument(
      "A", sprintf("a %d by %d numeric matrix", dimension, dimension),
      describe(map)
    )
  }
  matrix(as_numbers(c(entries), arg = "A"), dimension)
}

scaled <- function(dist, diagonal, text = "") {
  diagonal <- rep_len(diagonal, dist$dimension)
  if (!all(is.finite(1 / diagonal))) abort_singular()
  params <- list(
    A = diagonal, inverse = 1 / diagonal, log_det = sum(log(abs(diagonal)))
  )
  new_transform("scale", dist, params, text)
}

# Rows and columns are first scaled by powers of two, which is exact, so that
# coordinates on very different scales do not look singular. Solving with the
# transpose gives the inverse a small left residual, which is what multiplying
# by it needs.
invert <- function(map, shape) {
  power_of_two <- function(x, margin) 2^round(log2(apply(abs(x), margin, max)))
  rows <- power_of_two(map, 1)
  columns <- power_of_two(map / rows, 2)
  balanced <- t(map / rows) / columns
  if (!all(is.finite(balanced)) || rcond(balanced) < 8 * .Machine$double.eps) {
    abort_singular()
  }
  if (shape == 0) {
    inverse <- solve(balanced)
    log_det <- c(determinant(balanced)$modulus) + sum(log(c(rows, columns)))
  } else {
    inverse <- backsolve(balanced, diag(nrow(map)), upper.tri = shape > 0)
    log_det <- sum(log(abs(diag(map))))
  }
  inverse <- t(inverse / rows) / columns
  if (!all(is.finite(inverse))) abort_singular()
  list(inverse = inverse, log_det = log_det)
}

abort_singular <- function() {
  abort_argument("A", "invertible", "singular to working precision")
}
