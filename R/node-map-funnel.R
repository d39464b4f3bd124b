#' @rdname transforms
#' @export
transform_funnel <- function(dist, center = 0) {
  dimension <- source_node(dist)$dimension
  map <- new_map(c("funnel_map", "onto_map"), "funnel", dimension)
  add_map(dist, "transform_funnel", list(), map, center)
}

# The first coordinate is left alone.

#' @export
as_affine.funnel_map <- function(map) {
  if (map$dimension == 1) list(a = 1, b = 0)
}

#' @export
coordinate_map.funnel_map <- function(map, j) if (j == 1) shift_map(0, 1)

#' @export
is_rising.funnel_map <- function(map) TRUE

# Weighting a normal by exp(t x1) moves its mean by t times `with_first`.
#' @export
image_moments.funnel_map <- function(map, source, spread) {
  normal <- normal_source(source, spread)
  if (is.null(normal)) {
    return(NULL)
  }
  with_first <- normal$with_first
  first <- with_first[[1]]
  log_growth <- normal$mean[[1]] + first / 2
  once <- normal$mean + with_first
  moments <- list(mean = c(normal$mean[[1]], times_exp(once, log_growth)[-1]))
  if (spread) {
    # Arranged so that a narrow funnel far from the axis does not cancel.
    cross <- tcrossprod(once, with_first)
    inner <- normal$variance + cross + t(cross) + tcrossprod(with_first) -
      expm1(-first) * tcrossprod(once)
    variance <- times_exp(inner, 2 * (normal$mean[[1]] + first))
    variance[1, ] <- times_exp(with_first + first * once, log_growth)
    variance[, 1] <- variance[1, ]
    variance[1, 1] <- first
    moments$variance <- variance
  }
  moments
}

# x exp(t), where exp(t) alone may overflow.
times_exp <- function(x, t) {
  replace(x * exp(t / 2) * exp(t / 2), which(x == 0), 0)
}

#' @export
stan_pull.funnel_map <- function(map, y, stan) {
  if (map$dimension == 1) {
    return(list(x = stan_vector(y)))
  }
  first <- stan_scalars(y[1, ])
  rest <- stan_vector(y[-1, ])
  list(
    x = sprintf("append_row(%s, %s * exp(-%s))", first, rest, first),
    terms = sprintf("-%d * %s", map$dimension - 1L, first)
  )
}
