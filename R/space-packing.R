# Between points as the user shapes them and rows of doubles. A list's parts are
# found by name and further ones ignored; so are a vector's, if all are named.

# A row for each of a list of points, which is all NA if it does not fit.
pack_points <- function(space, points) {
  .Call(C_pack_points, space$like, space$variables, space$size, points)
}

pack_point <- function(space, point) c(pack_points(space, list(point)))

# A list of points, from the rows of `x`.
unpack_points <- function(space, x, like = space$like) {
  .Call(C_unpack_points, like, space$size, x)
}

unpack_point <- function(space, x, like = space$like) {
  unpack_points(space, x, like)[[1]]
}

# A list of variables as the vector with these column names that it stands for.
# One that holds anything more or less stays as it is.
flattened_for_c <- function(request) {
  point <- request[[1]]
  names <- request[[2]]
  leaves <- if (is_listed_point(point)) leaves_of(point)
  if (sum(lengths(leaves)) != length(names) ||
        !all(vapply(leaves, is_numbers, NA))) {
    return(point)
  }
  places <- match(names, flat_values(Map(element_names, leaves, names(leaves))))
  if (anyNA(places) || anyDuplicated(places)) {
    return(point)
  }
  stats::setNames(as.double(flat_values(leaves))[places], names)
}

# A vector with other names gets these: in order, unless c() or unlist() made
# its names from the variables'.
renamed_for_c <- function(request) {
  point <- request[[1]]
  names <- request[[2]]
  places <- match(unlisted_names(names), names(point))
  if (!anyNA(places) && !anyDuplicated(places)) point <- point[places]
  `names<-`(c(point), names)
}

# What stops `point` from being packed, to follow "not" or "returned"; or NULL.
describe_misfit <- function(space, point) {
  misfit <- .Call(C_find_misfit, space$like, space$variables, point)
  if (is.null(misfit)) {
    return(NULL)
  }
  wanted <- paste("in place of", describe_shape(space$like))
  if (!is.list(point) || is.null(names(point))) {
    return(paste(describe_shape(point), wanted))
  }
  leaf <- leaves_of(space$variables)[misfit[[1]]]
  name <- quote_names(names(leaf))
  if (is.null(misfit[[2]])) {
    paste("a list without", name, wanted)
  } else {
    paste(
      "a list whose", name, "is", describe_shape(misfit[[2]]), "in place of",
      describe_shape(leaf[[1]])
    )
  }
}

describe_shape <- function(point) {
  if (is.list(point) && rlang::is_named(point)) {
    parts <- paste0(names(point), " (", lengths(point), ")")
    paste("a list of", toString(parts, width = 100))
  } else if (is_varying_length(point)) {
    "numbers"
  } else if (is.numeric(point) && min(NROW(point), NCOL(point)) <= 1) {
    count_of(length(point), "number")
  } else {
    describe(point)
  }
}

# The first value of a packed point that is not finite, as "NaN for `tau`".
describe_not_finite <- function(space, x) {
  column <- which.min(is.finite(x))
  paste(format(x[[column]]), "for", quote_names(column_labels(space)[column]))
}

# One point, packed, or an error about the argument `arg`.
as_packed <- function(point, space, arg, finite = TRUE) {
  x <- pack_point(space, point)
  if (!all(is.finite(x))) {
    misfit <- describe_misfit(space, point)
    if (!is.null(misfit)) abort_argument(arg, "a whole point", misfit)
    if (finite) abort_argument(arg, "finite", describe_not_finite(space, x))
  }
  x
}
