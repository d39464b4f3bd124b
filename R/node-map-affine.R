#' @rdname transforms
#' @export
transform_linear <- function(dist, A) {
  dimension <- source_node(dist)$dimension
  a <- as_linear_map(A, dist)
  add_map(dist, "transform_linear", list(a), linear_map(a, dimension))
}

#' @rdname transforms
#' @export
transform_shift <- function(dist, b) {
  dimension <- source_node(dist)$dimension
  b <- as_per_coordinate(b, dist)
  add_map(dist, "transform_shift", list(b), shift_map(b, dimension))
}

as_linear_map <- function(map, dist) {
  if (length(dim(map)) != 2) {
    return(as_per_coordinate(map, dist, arg = "A"))
  }
  dimension <- dimension(dist)
  entries <- as.matrix(map)
  if (!is.numeric(entries) || any(dim(entries) != dimension)) {
    abort_argument(
      "A", sprintf("a %d by %d numeric matrix", dimension, dimension),
      describe(map)
    )
  }
  names <- if (!is.null(dimnames(entries))) space_of(dist)$names
  places <- lapply(list(rownames(entries), colnames(entries)), \(labels) {
    named_places(labels, names, "A") %||% TRUE
  })
  matrix(as_numbers(c(entries[places[[1]], places[[2]]]), arg = "A"), dimension)
}

# C has a routine for each of three forms.
affine_map <- function(routine, dimension, params, a = 1, b = 0) {
  new_map(
    c("affine_map", "onto_map"), routine, dimension, params,
    affine = list(a = a, b = b)
  )
}

shift_map <- function(b, dimension) {
  b <- rep_len(b, dimension)
  affine_map("shift", dimension, list(b = b), b = b)
}

scale_map <- function(a, dimension) {
  a <- rep_len(a, dimension)
  if (!all(is.finite(1 / a))) abort_singular()
  params <- list(a = a, inverse = 1 / a, log_det = sum(log(abs(a))))
  affine_map("scale", dimension, params, a)
}

linear_map <- function(a, dimension) {
  if (!is.matrix(a)) {
    return(scale_map(a, dimension))
  }
  has_upper <- any(a[upper.tri(a)] != 0)
  has_lower <- any(a[lower.tri(a)] != 0)
  if (!has_upper && !has_lower) {
    return(scale_map(diag(a), dimension))
  }
  shape <- as.double(has_lower - has_upper)
  params <- c(list(a = a), invert(a, shape), list(shape = shape))
  affine_map("linear", dimension, params, a)
}

# The node of a x + b, coordinate by coordinate.
rescaled <- function(node, a, b) {
  d <- node$dimension
  mapped_node(node, list(scale_map(a, d), shift_map(b, d)))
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

#' @export
as_affine.affine_map <- function(map) map$affine

#' @export
coordinate_map.affine_map <- function(map, j) {
  switch(map$routine,
    shift = shift_map(map$affine$b[[j]], 1),
    scale = scale_map(map$affine$a[[j]], 1)
  )
}

#' @export
is_rising.affine_map <- function(map) map$affine$a > 0

#' @export
box_image.affine_map <- function(map, box) {
  if (is.matrix(map$affine$a)) {
    return(NextMethod())
  }
  sorted_ends(t(affine_image(t(box), map$affine)))
}

#' @export
stan_pull.affine_map <- function(map, y, stan) {
  y <- stan_vector(y)
  params <- map$params
  x <- switch(map$routine,
    shift = paste(y, "-", stan_recycled(stan, "shift", params$b)),
    scale = paste(y, "./", stan_data(stan, "scale", params$a)),
    linear = paste(stan_data(stan, "inverse", params$inverse), "*", y)
  )
  list(x = x, terms = stan_number(-(params$log_det %||% 0)))
}
