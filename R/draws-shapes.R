# Arrays whose axes, and tables whose rows, are not in the usual arrangement.

# posterior and Stan index iterations, chains, variables; coda swaps the last
# two, and mcmcensemble and ArviZ the first two.
array_chains <- function(draws, wanted) {
  fits <- vapply(2:3, function(axis) {
    labels <- dimnames(draws)[[axis]]
    any(dim(draws)[axis] - sum(is_bookkeeping(labels)) == wanted$dimension) ||
      any(wanted$variables %in% labels)
  }, NA)
  labelled <- !vapply(2:3, function(axis) is.null(dimnames(draws)[[axis]]), NA)
  by_coda <- fits[1] && (!fits[2] || identical(labelled, c(TRUE, FALSE)) ||
    identical(names(dimnames(draws))[3], "chain"))
  if (by_coda) draws <- aperm(draws, c(1, 3, 2))
  swapped <- has_chains_first(draws)
  if (swapped) draws <- aperm(draws, c(2, 1, 3))
  guessed <- all(fits, !labelled, dim(draws)[2] > 1)
  structure(split_array(draws, wanted), notes = if (swapped) {
    "The array was read as chains by iterations by variables."
  } else if (guessed) {
    "The array was read as iterations by chains by variables."
  })
}

split_array <- function(draws, wanted) {
  size <- dim(draws)
  if (size[1] < size[2] && size[1] <= 16) {
    refuse_draws(
      wanted, "an array of iterations by chains by variables",
      paste0(
        describe(draws), ", which looks transposed: reorder it with `aperm()`,",
        " or pass many short chains as a list"
      )
    )
  }
  lapply(seq_len(size[2]), function(chain) {
    matrix(
      draws[, chain, ], size[1], size[3],
      dimnames = list(NULL, dimnames(draws)[[3]])
    )
  })
}

# By the labels of the first axis, or else because neighbours are alike along
# the second axis and not along the first.
has_chains_first <- function(draws) {
  labels <- tolower(c(names(dimnames(draws))[1], dimnames(draws)[[1]][1]))
  if (any(grepl("^(walker|chain|iter|draw)", labels))) {
    return(any(grepl("^(walker|chain)", labels)))
  }
  size <- dim(draws)
  if (size[1] < 2 || size[2] < 50 || size[3] == 0) {
    return(FALSE)
  }
  z <- matrix(rank(draws[, , 1]), size[1])
  spread <- stats::var(c(z))
  isTRUE(
    mean(diff(z)^2) > 1.5 * spread &&
      mean(diff(t(z))^2) < min(0.7 * mean(diff(z)^2), 1.4 * spread)
  )
}

# Columns in long form, as ggmcmc, tidybayes, tidyr and reshape2 stack them,
# with a column for each variable instead. Others are returned as they are.
in_wide_form <- function(columns, wanted) {
  names <- sub("^\\.", "", tolower(names(columns)))
  value <- match(TRUE, names %in% c("value", "values", "freq"))
  label <- match(TRUE, names %in% long_labels)
  if (is.na(value) || is.na(label) ||
        any(names(columns)[c(value, label)] %in% wanted$variables)) {
    return(columns)
  }
  labels <- as.character(columns[[label]])
  rows <- split(seq_along(labels), factor(labels, unique(labels)))
  markers <- columns[names(columns) %in% c(unlist(marker_names), ".draw")]
  if (length(markers) > 0) {
    rows <- lapply(rows, function(own) {
      own[do.call(order, unname(lapply(markers, `[`, own)))]
    })
  }
  ids <- lapply(rows, function(own) c(length(own), lapply(markers, `[`, own)))
  if (length(unique(ids)) != 1 || anyDuplicated(list2DF(ids[[1]][-1])) > 0) {
    refuse_long_form(wanted)
  }
  c(ids[[1]][-1], lapply(rows, function(own) columns[[value]][own]))
}

long_labels <- c("parameter", "variable", "name", "key", "ind", "term")

# Other long tables show by a column that counts through a grid, in the place of
# a continuous variable.
assert_not_indexed <- function(x, wanted) {
  named <- length(wanted$variables) > 0 &&
    identical(colnames(x), wanted$variables)
  if (any(named, nrow(x) < 20, ncol(x) < 2, is.null(wanted$space))) {
    return()
  }
  counts <- function(j) {
    steps <- diff(x[, j])
    isTRUE(any(steps == 1) && all(steps %in% 0:1 | x[-1, j] == x[1, j]))
  }
  for (j in which(x[1, ] %in% 0:1 & !is_discrete(wanted$space))) {
    if (max(x[, j], 0, na.rm = TRUE) > 1 && counts(j)) refuse_long_form(wanted)
  }
}

refuse_long_form <- function(wanted) {
  refuse_draws(
    wanted, "a table with a column for each variable",
    "one in long form, with columns of indices. Reshape it to wide form"
  )
}
