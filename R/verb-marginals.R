#' Marginal distribution functions and quantiles
#'
#' Exact marginals of each coordinate. They exist for every distribution of
#' dimension 1 without a directional weight, for linear maps of normals, for a
#' Dirichlet (they are Betas), and for shifts, scalings, mixtures and products
#' of these, and for coordinates that a transform leaves alone. Otherwise the
#' error, of class `mcmclab_error_no_closed_form`, points to [expectation()].
#'
#' Posteriors, such as [target_tabulated()] gives, have none in any dimension.
#'
#' @param dist,x A [distribution].
#' @param q Points, one a row, each coordinate of which goes to its own
#'   marginal. A vector as long as `coordinates` is one point; any other vector
#'   holds values at which to evaluate every marginal.
#' @param probs Probabilities.
#' @param coordinates The coordinates wanted, by number or by name. By default,
#'   all.
#' @param ... Unused.
#' @return A vector for one coordinate or one point. Otherwise a matrix with a
#'   column for each coordinate.
#' @inherit distribution references
#' @examples
#' shares <- prior_dirichlet(c(2, 3, 5))
#' marginal_cdf(shares, c(0.1, 0.2), coordinates = 1)
#' pbeta(c(0.1, 0.2), 2, 8)
#' quantile(shares, c(0.05, 0.95))
#' quantile(std_normal(1) |> transform_elongate(1), 0.975)
#' @export
marginal_cdf <- function(dist, q, coordinates = seq_len(dimension(dist))) {
  marginals <- marginal_laws(dist, coordinates)
  count <- length(marginals)
  if (is.vector(q, "list")) {
    space <- space_of(dist)
    q <- points_of(q, space)[, find_columns(coordinates, space)]
  }
  is_vector <- length(dim(q)) < 2
  named <- any(names(q) %in% names(marginals))
  shared <- is_vector && length(q) != count && !named
  wanted <- list(size = count, names = names(marginals))
  q <- if (shared) as_points(q, 1) else points_of(q, wanted)
  p <- by_marginal(marginals, nrow(q), function(k) {
    values <- unname(q[, if (shared) 1 else k])
    known <- !is.na(values)
    replace(values, known, marginals[[k]]$cdf(values[known], TRUE))
  })
  if (is_vector && !shared) drop(p) else p
}

#' @rdname marginal_cdf
#' @importFrom stats quantile
#' @export
quantile.mcmclab_distribution <- function(x, probs = seq(0, 1, 0.25),
                                          coordinates = seq_len(dimension(x)),
                                          ...) {
  marginals <- marginal_laws(x, coordinates)
  probs <- c(as_points(probs, 1))
  known <- which(!is.na(probs))
  as_numbers(
    c(replace(probs, is.na(probs), 0), 0),
    min = 0, max = 1, arg = "probs"
  )
  by_marginal(marginals, length(probs), function(k) {
    replace(probs, known, marginals[[k]]$quantile(probs[known], TRUE))
  })
}

by_marginal <- function(marginals, rows, column) {
  values <- vapply(seq_along(marginals), column, numeric(rows))
  if (length(marginals) == 1) {
    return(c(values))
  }
  values <- matrix(values, rows, length(marginals))
  colnames(values) <- names(marginals)
  values
}

marginal_laws <- function(dist, coordinates) {
  node <- node_of(dist)
  space <- space_of(dist)
  if (length(coordinates) == 0) as_numbers(coordinates)
  coordinates <- find_columns(coordinates, space)
  laws <- marginals_of(node, coordinates) %||% abort_no_closed_form("marginals")
  stats::setNames(laws, space$names[coordinates])
}

abort_no_closed_form <- function(what) {
  abort_mcmclab(
    sprintf(
      "This distribution has no closed form for its %s. %s",
      what, "Use `expectation()` for an estimate with a standard error."
    ),
    "no_closed_form"
  )
}
