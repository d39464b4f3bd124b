# The space of a `prior` that is a function, which only its draws can show.

# The space that holds all of a list of points. A factor has every level seen,
# and a variable whose length varies is followed by that length and by summaries
# of its values.
space_of_sample <- function(points, arg, name = "theta") {
  if (is.list(points[[1]]) && !has_distinct_names(points[[1]])) {
    abort_point(describe(points[[1]]), arg)
  }
  space_like(common_template(points, top = TRUE), arg, name)
}

common_template <- function(values, top = FALSE) {
  first <- Find(Negate(is.null), values)
  same_length <- all(lengths(values) == length(first))
  if (is.list(first) && (top || has_distinct_names(first))) {
    values <- values[vapply(values, is.list, NA)]
    names <- unique(unlist(lapply(values, names)))
    lapply(stats::setNames(nm = names), function(name) {
      common_template(lapply(values, .subset2, name))
    })
  } else if (!same_length) {
    varying_template(values)
  } else if (is.list(first)) {
    lapply(seq_along(first), function(k) {
      common_template(lapply(values, `[[`, k))
    })
  } else if (is.factor(first)) {
    factor(first, unique(unlist(lapply(values, levels))))
  } else if (!is.double(first) && any(vapply(values, is.double, NA))) {
    first + 0
  } else {
    first
  }
}

# A row for each of the points that the function `arg` gave.
pack_sample <- function(space, points, arg) {
  x <- pack_points(space, points)
  if (!all(is.finite(x))) {
    as_packed(points[[which.min(is.finite(rowSums(x * 0)))]], space, arg)
  }
  colnames(x) <- space$names
  x
}
