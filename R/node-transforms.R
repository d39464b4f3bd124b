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
#'   precision once its rows and columns are scaled.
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

#' @rdname transforms
#' @export
transform_shift <- function(dist, b) {
  assert_transformable(dist)
  b <- as_numbers(b, c(1, dist$dimension))
  shifted(dist, b, call_text("transform_shift", b))
}

#' @rdname transforms
#' @export
transform_elongate <- function(dist, k, center = 0) {
  assert_transformable(dist)
  k <- as_number(k, above = -0.5, max = 1e6)
  centered_transform("elongate", dist, list(k = k), center)
}

#' @rdname transforms
#' @export
transform_funnel <- function(dist, center = 0) {
  assert_transformable(dist)
  centered_transform("funnel", dist, list(), center)
}

#' @rdname transforms
#' @export
transform_banana <- function(dist, curvature, center = 0) {
  assert_transformable(dist)
  if (dist$dimension < 2) {
    abort_argument("dist", "of dimension 2 or more", "of dimension 1")
  }
  curvature <- as_number(curvature)
  centered_transform("banana", dist, list(curvature = curvature), center)
}

# A step with no text is not printed: it is part of another.
new_transform <- function(kind, dist, params, text = "") {
  new_distribution(kind, dist$dimension, params, list(dist), c("", text))
}

shifted <- function(dist, b, text = "") {
  new_transform("shift", dist, list(b = rep_len(b, dist$dimension)), text)
}

centered_transform <- function(kind, dist, params, center) {
  center <- as_numbers(center, c(1, dist$dimension))
  moved <- any(center != 0)
  text <- do.call(call_text, c(
    paste0("transform_", kind), unname(params),
    list(center = if (moved) center)
  ))
  if (!moved) {
    return(new_transform(kind, dist, params, text))
  }
  shifted(new_transform(kind, shifted(dist, -center), params), center, text)
}

# Through a distribution's outermost transform, or back.
push_points <- function(dist, x) .Call(C_target_map, dist, x, FALSE)
pull_points <- function(dist, y) .Call(C_target_map, dist, y, TRUE)

push_through <- function(steps, x) {
  for (step in steps) x <- push_points(step, x)
  x
}

pull_through <- function(steps, y) {
  for (step in rev(steps)) y <- pull_points(step, y)
  y
}

assert_transformable <- function(dist) {
  assert_distribution(dist)
  if (any(simplex_sizes(dist) > 0)) {
    abort_argument(
      "dist", sprintf("a distribution with a density on R^%d", dist$dimension),
      "one with a Dirichlet's simplex: apply `transform_unconstrain()` first"
    )
  }
}
