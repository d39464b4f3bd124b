#' Log density and gradient
#'
#' `log_density()` and `log_density_gradient()` evaluate many points at once.
#' `log_density_fn()` and `gradient_fn()` make a function of one point, with the
#' least overhead that R allows, to hand to a sampler.
#'
#' Densities are normalised, except that of a [target_custom()]; that of a large
#' [target_logistic_model()] is normalised by an estimate. A point that
#' holds `NA` gives `NA`. A point that is infinite, outside the support, or so
#' far out that the computation overflows gives `-Inf` and a gradient of zero,
#' so that a diverging sampler can reject it. A slope that overflow leaves
#' undefined is zero too, never `NaN`. Large jobs run on several threads: see
#' [mcmclab-package].
#'
#' @param dist A [distribution].
#' @param x Points: a matrix or data frame with one point a row, or a vector. A
#'   vector is one point or, in dimension 1, one point an element. With [named
#'   variables][variable_names], one point may be a named list.
#' @param gradient Whether to attach the gradient, from the same pass, as the
#'   attribute `"gradient"`.
#' @return `log_density()` gives one number a point. `log_density_gradient()`
#'   gives a vector, matrix or list shaped like `x`. The other two give a
#'   `function(x, ...)` that ignores its dots, and can be saved or sent to
#'   parallel workers.
#' @inherit distribution references
#' @examples
#' funnel <- std_normal(3) |> transform_funnel()
#' log_density(funnel, rbind(c(0, 0, 0), c(-2, 0.1, 0.3)))
#' log_density_gradient(funnel, c(-2, 0.1, 0.3))
#'
#' f <- log_density_fn(funnel)
#' optim(c(1, 1, 1), f, gradient_fn(funnel), control = list(fnscale = -1))$par
#' @export
log_density <- function(dist, x, gradient = FALSE) {
  if (!missing(gradient) && as_flag(gradient)) {
    .Call(C_target_both, dist, x)
  } else {
    .Call(C_target_density, dist, x)
  }
}

#' @rdname log_density
#' @export
log_density_gradient <- function(dist, x) {
  .Call(C_target_gradient, dist, x)
}

#' @rdname log_density
#' @export
log_density_fn <- function(dist, gradient = FALSE) {
  gradient <- as_flag(gradient)
  assert_distribution(dist, c("density", if (gradient) "gradient"))
  point_functions(dist)[[if (gradient) "both" else "density"]]
}

#' @rdname log_density
#' @export
gradient_fn <- function(dist) {
  assert_distribution(dist, "gradient")
  point_functions(dist)$gradient
}

# Every call searches the enclosure, so it holds the handle and nothing else.
point_functions <- function(dist) {
  handle <- .Call(C_distribution_handle, dist)
  rm(dist)
  list(
    density = function(x, ...) .Call(C_target_density, handle, x),
    both = function(x, ...) .Call(C_target_both, handle, x),
    gradient = function(x, ...) .Call(C_target_gradient, handle, x)
  )
}

# The log density or, where there is none, what the bounds say of it.
known_density <- function(dist, x) {
  if (can(dist, "density")) {
    return(log_density(dist, unname(x)))
  }
  ifelse(colSums(is_outside(space_of(dist), t(x))) == 0, 0, -Inf)
}

# C calls this with a distribution or its handle, points that are not plain
# numbers in the right order, and the number of what it wants.
evaluate_for_c <- function(request) {
  dist <- request[[1]]
  x <- request[[2]]
  space <- space_of(dist)
  points <- points_of(x, space)
  dimnames(points) <- NULL
  if (request[[3]] == 1) {
    return(.Call(C_target_density, dist, points))
  }
  value <- .Call(C_target_both, dist, points)
  slopes <- shaped_like(attr(value, "gradient"), x, space)
  if (request[[3]] == 3) slopes else `attr<-`(value, "gradient", slopes)
}

# A matrix of `slopes` in the form and order of the points `x`.
shaped_like <- function(slopes, x, space) {
  if (is.list(x) && !is.data.frame(x)) {
    slopes <- unpack_point(space, slopes, space$variables)
    return(slopes[order(match(names(slopes), names(x)))])
  }
  labels <- point_labels(x, space$size)
  places <- named_places(labels, space$names, "x")
  if (!is.null(places)) {
    slopes <- slopes[, order(places), drop = FALSE]
    labels <- labels[sort(places)]
  }
  if (length(labels) == space$size) colnames(slopes) <- labels
  if (length(dim(x)) == 2) slopes else drop(slopes)
}
