#' Exact moments
#'
#' Moments in closed form. They exist for the normal and the priors, for the
#' funnel and the banana of a normal, for an unconstrained Dirichlet, and for
#' linear maps, shifts, mixtures and products of these. Otherwise the error, of
#' class `mcmclab_error_no_closed_form`, points to [expectation()].
#'
#' [target_linear_model()] and [target_tabulated()] have means and variances by
#' quadrature, good to 1e-8. Their skewness and kurtosis are `NA`.
#'
#' @param dist,x A [distribution].
#' @param ... Unused.
#' @return `exact_moments()` gives a list with `mean` and `variance`. Above one
#'   dimension `variance` is the covariance matrix; in one, the list also has
#'   `skewness` and `excess_kurtosis`. A moment that does not exist is `Inf` or
#'   `NaN`. `mean()` gives the mean alone, also past the 30,000 dimensions at
#'   which `exact_moments()` refuses to build a matrix.
#' @inherit distribution references
#' @examples
#' exact_moments(prior_half_t(nu = 3))
#' exact_moments(prior_dirichlet(c(2, 3, 5)))
#' mean(std_normal(2) |> transform_banana(1) |> transform_shift(c(1, 2)))
#' @export
exact_moments <- function(dist) {
  node <- node_of(dist)
  assert_within(node$dimension, 3e4, "dimensions for a covariance matrix")
  moments <- moments_of(node, TRUE) %||% abort_no_closed_form("moments")
  names <- variable_names(dist)
  mean <- stats::setNames(moments$mean, names)
  if (node$dimension > 1) {
    variance <- as_covariance(moments$variance)
    if (!is.null(names)) dimnames(variance) <- list(names, names)
    return(list(mean = mean, variance = variance))
  }
  list(
    mean = mean, variance = c(moments$variance),
    skewness = moments$shape[[1]], excess_kurtosis = moments$shape[[2]]
  )
}

#' @rdname exact_moments
#' @export
mean.mcmclab_distribution <- function(x, ...) {
  moments <- moments_of(node_of(x), FALSE) %||% abort_no_closed_form("moments")
  stats::setNames(moments$mean, variable_names(x))
}
