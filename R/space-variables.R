# A space says what the points of a distribution or a model are. It holds
# - like: a point as the user's functions get it: a vector, an array, or a named
#   list of these and of further lists;
# - variables: the same as a named list;
# - size: the number of columns of a point when it is packed into a row;
# - names: those columns' names, or NULL if the user gave none;
# - domains: where the columns lie, in order (see space-domains.R).

# The space of points shaped as `point`. Integer, logical and factor storage
# mark a discrete variable. A bare vector takes `name`, if one is given.
space_like <- function(point, arg = "like", name = NULL) {
  if (is.null(name) && is_bare_reals(point)) {
    return(list(
      like = point, variables = list(x = point), size = length(point),
      names = NULL, domains = list(leaf_domain(point))
    ))
  }
  space_of_leaves(point, arg, name)
}

# The commonest point, whose space is worth a short cut.
is_bare_reals <- function(x) {
  is.double(x) && is.null(attributes(x)) && length(x) > 0
}

space_of_leaves <- function(point, arg, name) {
  listed <- is.list(point)
  own_names <- has_distinct_names(point) && !is_varying_length(point)
  variables <- if (listed || own_names) {
    as.list(point)
  } else {
    stats::setNames(list(point), name %||% "x")
  }
  leaves <- leaves_of(variables)
  assert_leaves(leaves, point, arg)
  leaves <- leaves[lengths(leaves) > 0]
  names <- if (listed || own_names || !is.null(name)) {
    make.unique(unlist(Map(element_names, leaves, names(leaves)), FALSE, FALSE))
  }
  list(
    like = point, variables = variables, size = sum(lengths(leaves)),
    names = names,
    domains = unname(lapply(if (listed) leaves else list(point), leaf_domain))
  )
}

assert_leaves <- function(leaves, point, arg) {
  unnamed <- is.list(point) && !has_distinct_names(point)
  if (unnamed || sum(lengths(leaves)) == 0) abort_point(describe(point), arg)
  odd <- Filter(\(x) !(is_numbers(x) || is.factor(x) || is.null(x)), leaves)
  if (length(odd) > 0) {
    whose <- paste("a list whose", quote_names(names(odd)[1]), "is ")
    abort_point(paste0(if (is.list(point)) whose, describe(odd[[1]])), arg)
  }
}

abort_point <- function(got, arg) {
  abort_argument(arg, "a numeric vector or a named list of numeric arrays", got)
}

# The arrays in a nested list, named by their paths: "mu", "top.sd", "mode[2]".
leaves_of <- function(x, path = NULL) {
  if (!is.list(x)) {
    return(stats::setNames(list(x), path))
  }
  paths <- if (has_distinct_names(x)) {
    paste0(path, if (!is.null(path)) ".", names(x))
  } else {
    sprintf("%s[%d]", path %||% "", seq_along(x))
  }
  x <- stats::setNames(lapply(x, identity), paths)
  if (!any(vapply(x, is.list, NA))) {
    return(x)
  }
  do.call(c, unname(Map(leaves_of, x, paths)))
}

leaf_domain <- function(x) {
  if (is.factor(x)) {
    new_domain("integer", length(x), 1, nlevels(x))
  } else if (is.logical(x)) {
    new_domain("integer", length(x), 0, 1)
  } else {
    new_domain(if (is.integer(x)) "integer" else "real", length(x))
  }
}

# As Stan and JAGS write them: "sigma", "beta[2]", "Sigma[1,2]".
element_names <- function(x, name) {
  if (is_varying_length(x)) {
    return(summary_names(x, name))
  }
  if (length(x) == 1) {
    return(name)
  }
  index <- arrayInd(seq_along(x), if (is.array(x)) dim(x) else length(x))
  sprintf("%s[%s]", name, do.call(paste, c(asplit(index, 2), sep = ",")))
}

# Names for messages and plots, also where the user gave none.
column_labels <- function(space) {
  space$names %||% paste0("x", seq_len(space$size))
}

# The variable to which each column belongs.
column_variables <- function(space) {
  leaves <- leaves_of(space$variables)
  rep(sub("\\[[0-9,]+\\]$", "", names(leaves)), lengths(leaves))
}

# The labels of each column's values, for a factor or a logical; else NULL.
column_levels <- function(space) {
  leaves <- leaves_of(space$variables)
  rep(unname(lapply(leaves, function(x) {
    if (is.factor(x)) {
      stats::setNames(seq_len(nlevels(x)), levels(x))
    } else if (is.logical(x)) {
      c(`FALSE` = 0, `TRUE` = 1)
    }
  })), lengths(leaves))
}

# The numbers of the columns that `which` gives by number, by name or by their
# variable's name.
find_columns <- function(which, space, arg = deparse(substitute(which))) {
  force(arg)
  if (!is.character(which)) {
    which <- as_numbers(which, min = 1, max = space$size, arg = arg)
    as_count(which[[which.max(which %% 1)]], arg = arg)
    return(as.integer(which))
  }
  labels <- column_labels(space)
  groups <- c(
    stats::setNames(as.list(seq_along(labels)), labels),
    split(seq_along(labels), column_variables(space))
  )
  found <- match(which, names(groups))
  if (anyNA(found)) {
    abort_argument(
      arg, paste("among", quote_names(labels)),
      quote_names(which[is.na(found)])
    )
  }
  as.integer(unlist(groups[found], use.names = FALSE))
}
