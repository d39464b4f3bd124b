#' Distribution objects
#'
#' Targets and priors are one kind of object, of class `mcmclab_distribution`,
#' and every verb works on each of them. A distribution prints as the pipeline
#' that built it.
#'
#' A distribution is ordinary R data: it survives [saveRDS()] and travels to
#' parallel workers, as do the functions that [log_density_fn()] makes from it.
#' It records its format version and a checksum, so an object altered by hand,
#' or saved by a newer version in a newer format, gives an error.
#'
#' @section Points are rows:
#' A matrix or data frame holds one point a row. A plain vector is one point or,
#' for a distribution of dimension 1, one point an element. Columns are matched
#' by position. Draws are always an `n` by `dimension` matrix.
#'
#' @section Limits:
#' A distribution has at most 1,000,000 dimensions and 100,000 parts, counting
#' a reused part each time. It nests at most 500 levels deep, and at most 50 of
#' these are [mix()] or [independent()], which take any number of parts in one
#' level. A transform with a `center` makes three levels. The constructors
#' refuse anything larger at once.
#'
#' @param dist,x A distribution.
#' @param ... Unused.
#' @return `dimension()` gives the number of coordinates of a point.
#'   `hypercube_dimension()` gives the number of uniforms from which
#'   [from_hypercube()] makes a draw: one a coordinate, and one more for each
#'   level of mixing. `format()` gives the pipeline as one string.
#' @references Papp, T. K. (2025). A flexible distribution family for testing
#'   MCMC implementations. IHS Working Paper 60.
#' @examples
#' target <- mix(std_normal(2), std_normal(2) |> transform_shift(c(4, 0)))
#' target
#' dimension(target)
#' hypercube_dimension(target)
#' @name distribution
NULL

max_dimension <- 1e6
max_depth <- 500
max_branch_depth <- 50 # R recurses over these, and loops over transforms.
max_parts <- 1e5

# `kind` names the C node, which reads `params` by position. `label` is the
# whole printed text, or the two texts that go around those of the parts.
new_distribution <- function(kind, dimension, params = list(), parts = list(),
                             label = c("", "")) {
  extents <- vapply(parts, function(part) part$extent, numeric(3))
  extent <- c(
    parts = 1 + sum(extents[1, ]), depth = 1 + max(0, extents[2, ]),
    branch_depth = (kind %in% branching_kinds) + max(0, extents[3, ])
  )
  assert_within(dimension, max_dimension, "dimensions")
  assert_within(extent[[1]], max_parts, "parts, counting each reuse")
  assert_within(extent[[2]], max_depth, "levels of nesting")
  assert_within(extent[[3]], max_branch_depth, "nested mixtures or products")
  dist <- list(
    format = 1L, kind = kind, dimension = as.integer(dimension),
    params = params, parts = parts, label = label, extent = extent, seal = 0
  )
  class(dist) <- "mcmclab_distribution"
  dist$seal <- .Call(C_distribution_seal, dist)
  dist
}

branching_kinds <- c("mixture", "directional", "independent")
affine_kinds <- c("shift", "scale", "linear")

is_transform <- function(dist) {
  length(dist$parts) == 1 && !dist$kind %in% branching_kinds
}

# The unbroken chain of transforms at the top of a distribution, as `steps` from
# the innermost out, and the `base` under them. `kinds` limits which count.
split_chain <- function(dist, kinds = NULL) {
  steps <- list()
  while (is_transform(dist) && (is.null(kinds) || dist$kind %in% kinds)) {
    steps[[length(steps) + 1]] <- dist
    dist <- dist$parts[[1]]
  }
  list(base = dist, steps = rev(steps))
}

relabel <- function(dist, label) {
  new_distribution(dist$kind, dist$dimension, dist$params, dist$parts, label)
}

is_distribution <- function(x) {
  inherits(x, "mcmclab_distribution")
}

assert_distribution <- function(dist, arg = deparse(substitute(dist))) {
  if (!is_distribution(dist)) abort_not_distribution(dist, arg)
  .Call(C_distribution_handle, dist)
  invisible(dist)
}

abort_not_distribution <- function(dist, arg = "dist") {
  abort_argument(arg, "a distribution, such as `std_normal(2)`", describe(dist))
}

#' @rdname distribution
#' @export
dimension <- function(dist) {
  .Call(C_distribution_dimensions, dist)[[1]]
}

#' @rdname distribution
#' @export
hypercube_dimension <- function(dist) {
  .Call(C_distribution_dimensions, dist)[[2]]
}

# A copy whose evaluations are counted, by verbs, closures and the C interface,
# and also as a part of other distributions.
with_counter <- function(dist) {
  attr(dist, "counter") <- .Call(C_counter_new)
  dist
}

evaluation_counts <- function(dist) {
  counts <- .Call(C_counter_read, dist)
  c(density = counts[[1]], gradient = counts[[2]])
}
