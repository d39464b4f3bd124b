#' Mix or join distributions
#'
#' `mix()` gives a mixture of distributions of one dimension. `independent()`
#' gives the joint distribution of independent parts, with their coordinates
#' side by side.
#'
#' @param ... Distributions, or one list of them.
#' @param weights One non-negative weight a component, normalised to sum to 1,
#'   or for two components a [directional_weight()]. By default they are equal.
#' @return A [distribution].
#' @inherit distribution references
#' @examples
#' far <- std_normal(2) |> transform_shift(c(6, 0))
#' modes <- mix(std_normal(2), far, weights = c(3, 1))
#' mean(modes)
#'
#' joint <- independent(std_normal(2), prior_half_cauchy(1))
#' sample_random(joint, 3)
#' @export
mix <- function(..., weights = NULL) {
  parts <- as_parts(list(...))
  assert_comparable(parts)
  if (is.list(weights) && inherits(weights, "mcmclab_directional_weight")) {
    return(directional_mixture(parts, weights))
  }
  text <- ""
  if (is.null(weights)) {
    weights <- rep(1, length(parts))
  } else {
    weights <- as_numbers(weights, length(parts), min = 0)
    if (all(weights == 0)) {
      abort_argument("weights", "positive for some component", "all zero")
    }
    text <- paste("weights =", value_text(weights))
  }
  new_mixture(parts, weights, c("mix", text))
}

new_mixture <- function(parts, weights, label) {
  weights <- proportions(weights / max(weights))
  cumulative <- cumsum(weights)
  cumulative[max(which(weights > 0)):length(weights)] <- Inf
  params <- list(
    weights = weights, log_weights = log(weights), cumulative = cumulative
  )
  new_distribution("mixture", parts[[1]]$dimension, params, parts, label)
}

#' @rdname mix
#' @export
independent <- function(...) {
  parts <- as_parts(list(...))
  new_distribution(
    "independent", sum(as.double(part_dimensions(parts))),
    parts = parts, label = c("independent", "")
  )
}

as_parts <- function(parts) {
  listed <- length(parts) == 1 && is.list(parts[[1]])
  if (listed && !is_distribution(parts[[1]])) parts <- c(unclass(parts[[1]]))
  if (length(parts) == 0) {
    abort_argument("...", "one or more distributions", "empty")
  }
  total <- 0
  for (k in seq_along(parts)) {
    assert_distribution(parts[[k]], paste0("..", k))
    total <- total + parts[[k]]$extent[[1]]
    assert_within(total, max_parts, "parts, counting each reuse")
  }
  parts
}

part_dimensions <- function(parts) {
  vapply(parts, function(part) part$dimension, 0L, USE.NAMES = FALSE)
}

# The columns that each part of an independent() owns.
part_columns <- function(dist) {
  sizes <- part_dimensions(dist$parts)
  unname(split(seq_len(dist$dimension), rep(seq_along(sizes), sizes)))
}

# The components of a mixture that can occur, and their weights.
live_components <- function(dist) {
  live <- dist$params$weights > 0
  list(parts = dist$parts[live], weights = dist$params$weights[live])
}

# Densities can be added only if they are with respect to one measure.
assert_comparable <- function(parts) {
  sizes <- part_dimensions(parts)
  if (any(sizes != sizes[[1]])) {
    abort_argument(
      "...", "distributions of one dimension",
      paste("of dimensions", toString(unique(sizes), width = 60))
    )
  }
  if (length(unique(lapply(parts, simplex_sizes))) > 1) {
    abort_argument(
      "...", "distributions that all lie on the same simplex, or on none",
      "a Dirichlet beside one of another support"
    )
  }
}
