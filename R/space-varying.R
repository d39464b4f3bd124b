# Variables whose length varies, as in reversible jump. Each is packed as its
# length and some summaries of its values, and cannot be unpacked.

# Those after the count in src/numeric/summary.h.
varying_summaries <- c("mean", "sd", "min", "max")

is_varying_length <- function(x) inherits(x, "mcmclab_varying")

has_varying_length <- function(space) {
  any(vapply(leaves_of(space$variables), is_varying_length, NA))
}

# What a pass leaves open, or NULL.
describe_summarised <- function(space) {
  varying <- Filter(is_varying_length, leaves_of(space$variables))
  if (length(varying) > 0) {
    sentence(
      "that covers only the length, mean, spread and extremes of",
      paste0(name_some(names(varying)), ","), "and not which value is where.",
      "For that, give the log likelihood in `statistics`"
    )
  }
}

# What stands for such `values` in a template. Components that are alike, such
# as rows of a mean and a scale, have each element summarised apart: pooled, the
# largest would hide an error in the rest. They lie along an array's `margin`.
varying_template <- function(values) {
  values <- values[lengths(values) > 0]
  shapes <- lapply(values, dim)
  rank <- max(lengths(shapes))
  shapes <- matrix(as.double(unlist(shapes[lengths(shapes) == rank])), rank)
  margin <- if (rank > 1) which(apply(shapes, 1, is_varying))
  part <- NULL
  if (length(margin) == 1 || all(rank == 0, vapply(values, is.list, NA))) {
    parts <- lapply(values, components_of, margin, rank)
    part <- common_template(unlist(parts, FALSE, FALSE))
  }
  size <- sum(lengths(leaves_of(list(part))))
  structure(
    numeric(1 + length(varying_summaries) * max(size, 1)),
    component = if (size > 1) {
      list(like = part, size = size, margin = margin, rank = rank)
    },
    class = "mcmclab_varying"
  )
}

# A lone component may have lost its array's last dimension to `drop`.
components_of <- function(value, margin, rank) {
  if (is.null(margin) || length(value) == 0) {
    as.list(value)
  } else if (length(dim(value)) < rank) {
    list(value)
  } else {
    asplit(value, margin)
  }
}

# From a template and a value: a matrix with a row for each component, or NULL
# if the value is not made of numbers.
varying_values_for_c <- function(request) {
  component <- attr(request[[1]], "component")
  value <- request[[2]]
  if (!is.null(component)) {
    parts <- components_of(value, component$margin, component$rank)
    like <- component$like
    return(.Call(C_pack_points, like, like, component$size, parts))
  }
  x <- flat_values(value)
  if (is.null(x) || is.factor(x) || is_numbers(x)) cbind(as.double(x))
}

summary_names <- function(template, name) {
  like <- attr(template, "component")$like %||% 0
  if (!is_varying_length(like) && has_distinct_names(like)) {
    like <- as.list(like)
  }
  leaves <- leaves_of(like, name)
  elements <- flat_values(Map(element_names, leaves, names(leaves)))
  c(
    sprintf("length(%s)", name),
    outer(varying_summaries, elements, sprintf, fmt = "%s(%s)")
  )
}
