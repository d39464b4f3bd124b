# Points as users hold them, as a matrix of doubles with one point a row.
as_points <- function(x, dimension, arg = deparse(substitute(x))) {
  force(arg)
  if (is.data.frame(x) || (is.matrix(x) && length(colnames(x)) > dimension)) {
    x <- table_points(x, dimension, arg)
  }
  if (!(is.numeric(x) || all_missing(x)) || length(dim(x)) > 2) {
    abort_argument(arg, "a numeric vector, matrix or data frame", describe(x))
  }
  assert_point_shape(x, dimension, arg)
  bare_matrix(x, dimension)
}

bare_matrix <- function(x, columns) {
  if (!is.matrix(x)) {
    matrix(as.double(x), ncol = columns)
  } else if (is.double(x) && !is.object(x)) {
    x
  } else {
    matrix(as.double(x), ncol = columns, dimnames = dimnames(x))
  }
}

assert_point_shape <- function(x, dimension, arg) {
  if (!is.matrix(x)) {
    if (dimension > 1 && length(x) != dimension) {
      required <- "one point of length %d, or a matrix of such rows"
      abort_argument(arg, sprintf(required, dimension), describe(x))
    }
  } else if (ncol(x) != dimension) {
    hint <- if (nrow(x) == dimension) {
      ": points are rows, so transpose it"
    } else if (!is.null(colnames(x))) {
      sprintf(" (%s)", quote_names(colnames(x)))
    }
    abort_argument(
      arg, paste("points with", count_of(dimension, "column")),
      paste0(describe(x), hint)
    )
  }
}

# The same for a space: columns are found by name where both have names, and one
# point may be a named list of arrays.
points_of <- function(x, space, arg = deparse(substitute(x))) {
  force(arg)
  if (is_listed_point(x)) {
    return(rbind(as_packed(x, space, arg, finite = FALSE), deparse.level = 0))
  }
  if (is.data.frame(x)) x <- encode_labels(x, space)
  if (is.matrix(x) && identical(dim(x), dim(space$like))) x <- c(x)
  places <- named_places(point_labels(x, space$size), space$names, arg)
  if (!is.null(places)) {
    x <- if (length(dim(x)) == 2) x[, places, drop = FALSE] else x[places]
  }
  as_points(x, space$size, arg)
}

is_listed_point <- function(x) {
  is.list(x) && !is.object(x) && !is.array(x) && rlang::is_named(x)
}

# In one dimension a longer vector is many points, and its names are theirs.
point_labels <- function(x, size) {
  if (length(dim(x)) == 2) colnames(x) else if (size > 1) names(x)
}

# Where each of `names` is among `labels`, or NULL to go by position.
named_places <- function(labels, names, arg) {
  if (is.null(labels) || is.null(names)) {
    return(NULL)
  }
  places <- match_variables(labels, names)
  in_order <- length(labels) == length(names) &&
    all(ifelse(is.na(places), labels == "", places == seq_along(places)))
  if (all(is.na(places)) || in_order) {
    return(NULL)
  }
  if (anyNA(places)) {
    abort_argument(
      arg, paste("values of", quote_names(names)),
      paste("values without", quote_names(names[is.na(places)]))
    )
  }
  places
}

in_order_for_c <- function(request) {
  is.null(named_places(request[[1]], request[[2]], "x"))
}

points_for_c <- function(request) {
  x <- request[[1]]
  points <- as_points(x, request[[2]], request[[3]])
  if (length(dim(x)) == 2) points else c(points)
}

# Points picked by hand can look like row numbers. So, unlike with draws,
# columns go only if there are too many, and never for their numbers alone.
table_points <- function(table, dimension, arg) {
  columns <- table_columns(table)
  if (length(columns) > dimension) {
    names <- rlang::names2(columns)
    surplus <- is_bookkeeping(names) | vapply(columns, is_text, NA)
    surplus[[1]] <- surplus[[1]] || (is_row_label(columns[[1]]) &&
      names[[1]] %in% c("", "X", "...1", "Unnamed: 0"))
    if (sum(!surplus) == dimension) columns <- columns[!surplus]
  }
  numbers <- Map(column_numbers, columns, names(columns), list(list(arg = arg)))
  matrix(
    as.double(unlist(numbers, use.names = FALSE)), nrow(table), length(columns),
    dimnames = list(NULL, names(columns))
  )
}

# Replaces the labels of the space's factors by their codes.
encode_labels <- function(points, space) {
  encode <- function(values, name) {
    column <- match(TRUE, space$names == name | column_variables(space) == name)
    codes <- column_levels(space)[[column]]
    if (is.null(codes)) {
      return(values)
    }
    `dim<-`(unname(codes[as.character(values)]), dim(values))
  }
  is_labels <- function(x) is.factor(x) || is.character(x)
  if (is_labels(points)) {
    return(encode(points, space$names[[1]]))
  }
  if (is.list(points) && rlang::is_named(points)) {
    for (name in names(Filter(is_labels, unclass(points)))) {
      points[[name]] <- encode(points[[name]], name)
    }
  }
  points
}
