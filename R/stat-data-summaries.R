# Numbers that summarise simulated data of any ordinary shape. Any fixed
# function of the data keeps check_joint() exact; good ones give it power.

sample_summaries <- c(
  count = "the number of values in", mean = "the mean of",
  sd = "the standard deviation of", least = "the minimum of",
  greatest = "the maximum of", log_size = "the mean log magnitude of",
  zeros = "the share of zeros in", memory = "the lag-1 autocorrelation of"
)

# A function from a list of data sets to a matrix with a row for each, for data
# like the list `pilot`. It includes up to `most_elements` single observations.
# Its columns are named in words, such as "the mean of y"; the first is zero.
data_summariser <- function(pilot, most_elements) {
  readers <- utils::head(variable_readers(pilot), most_variables)
  variables <- lapply(readers, function(read) read(pilot))
  varies <- vapply(variables, function(variable) {
    first <- variable$values[seq_len(variable$sizes[[1]])]
    !identical(variable$values, rep(first, length(pilot)))
  }, NA)
  sizes <- vapply(variables, function(variable) min(variable$sizes), 0) * varies
  elements <- pmin(sizes, ceiling(most_elements * proportions(sizes + 1e-9)))
  pairs <- pairs_of(seq_along(readers), most_paired)
  pairs <- pairs[varies[pairs[, 1]] | varies[pairs[, 2]], , drop = FALSE]
  labels <- summary_labels(names(readers), elements, pairs)
  summarise_with(unname(readers), elements, pairs, labels)
}

summary_labels <- function(names, elements, pairs) {
  first <- names[pairs[, 1]]
  second <- names[pairs[, 2]]
  make.unique(sep = " ", c(
    "a constant", outer(sample_summaries, as.character(names), paste),
    rbind(
      sprintf("the correlation of %s and %s", first, second),
      sprintf("the slope of %s on %s", second, first),
      sprintf("the slope of %s on %s", first, second)
    ),
    sprintf("value %d of %s", sequence(elements), rep(names, elements))
  ))
}

summarise_with <- function(readers, elements, pairs, labels) {
  force(readers)
  force(elements)
  force(pairs)
  force(labels)
  function(datasets) {
    variables <- lapply(readers, function(read) read(datasets))
    singly <- lapply(variables, summarise_variable)
    jointly <- lapply(seq_len(nrow(pairs)), function(i) {
      summarise_pair(variables[pairs[i, ]], singly[pairs[i, ]])
    })
    leading <- Map(leading_elements, variables, elements)
    columns <- c(list(numeric(length(datasets))), singly, jointly, leading)
    `colnames<-`(do.call(cbind, columns), labels)
  }
}

# A variable is a part of the data, such as a column, across many data sets:
# its `values` end to end, and the `sizes` that each data set contributes.
# Returns a named list of functions that read each from a list of data sets.
variable_readers <- function(pilot, select = identity, name = "the data") {
  parts <- Filter(Negate(is.null), select(pilot))
  lists <- all(vapply(parts, is.list, NA))
  width <- unique(if (lists) lengths(parts) else vapply(parts, NCOL, 0))
  divides <- length(width) == 1 && width <= most_parts && (lists || width > 1)
  if (!divides) {
    return(whole_reader(parts, select, name))
  }
  pick <- if (lists) list_part else matrix_column
  names <- part_names(parts[[1]], name)
  unlist(lapply(seq_len(width), function(j) {
    variable_readers(pilot, selector(select, pick, j), names[[j]])
  }))
}

# For the elements of a list, or the columns of a matrix, that is called `name`.
part_names <- function(x, name) {
  own <- if (is.list(x)) rlang::names2(x) else colnames(x)[seq_len(NCOL(x))]
  own <- own %||% character(NCOL(x))
  noun <- if (is.list(x)) "part" else "column"
  ifelse(
    is.na(own) | own == "", paste(noun, seq_along(own), "of", name),
    if (name == "the data") own else paste(own, "in", name)
  )
}

# None, if the pilot's `parts` hold no values.
whole_reader <- function(parts, select, name) {
  if (any(vapply(parts, is.list, NA))) select <- selector(select, flat_values)
  example <- flat_values(parts)
  if (is.atomic(example) && length(example) > 0) {
    labelled <- is.character(example) || is.factor(example)
    labels <- if (labelled) unique(as.character(example))
    stats::setNames(list(reader(select, labels)), name)
  }
}

selector <- function(select, pick, ...) {
  force(select)
  force(pick)
  list(...)
  function(datasets) lapply(select(datasets), pick, ...)
}

list_part <- function(x, j) if (length(x) >= j) .subset2(x, j)

matrix_column <- function(x, j) {
  rows <- NROW(x)
  x[(j - 1) * rows + seq_len(rows)]
}

reader <- function(select, labels) {
  force(select)
  force(labels)
  function(datasets) {
    parts <- select(datasets)
    values <- flat_values(parts)
    if (!is.null(labels)) values <- match(as.character(values), labels)
    if (is.complex(values)) values <- Re(values)
    list(values = as.double(values), sizes = unname(lengths(parts)))
  }
}

summarise_variable <- function(variable) {
  summaries <- t(.Call(C_summarise_samples, variable$values, variable$sizes))
  colnames(summaries) <- names(sample_summaries)
  summaries
}

# The correlation of two variables and the slope of each on the other. It is
# zero for a data set in which their sizes differ.
summarise_pair <- function(variables, summaries) {
  matched <- variables[[1]]$sizes == variables[[2]]$sizes
  values <- lapply(variables, function(x) {
    if (all(matched)) x$values else x$values[rep(matched, x$sizes)]
  })
  product <- summarise_variable(list(
    values = values[[1]] * values[[2]], sizes = variables[[1]]$sizes * matched
  ))
  x <- summaries[[1]]
  y <- summaries[[2]]
  covariance <- matched * (product[, "mean"] - x[, "mean"] * y[, "mean"])
  ratios <- covariance / cbind(x[, "sd"] * y[, "sd"], x[, "sd"]^2, y[, "sd"]^2)
  replace(ratios, !is.finite(ratios), 0)
}

leading_elements <- function(variable, n) {
  sizes <- variable$sizes
  index <- outer(cumsum(as.double(sizes)) - sizes, seq_len(n), `+`)
  index[col(index) > sizes] <- NA
  array(variable$values[as.vector(index)], dim(index))
}
