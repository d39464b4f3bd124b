# The one reader of draws, in whatever container they arrive. This file finds
# the chains and rows; space-columns.R decides which columns are variables.

# A list of `x`, a double matrix with the chains one after another; their
# `lengths`; the number of `gaps`, empty rows within a chain; whether the rows
# are known to be `permuted`; and `notes`, sentences on anything that was
# assumed. The names of the `space` select columns; without one, all are kept.
# Unless `strict`, columns go by position if the names that match are in place.
read_draws <- function(draws, space, arg = "draws", strict = FALSE) {
  wanted <- list(
    dimension = space$size, variables = space$names, space = space, arg = arg,
    strict = strict
  )
  chains <- as_chains(draws, wanted)
  notes <- attr(chains, "notes")
  chains <- lapply(chains, read_table, wanted)
  field <- function(name) unlist(lapply(chains, `[[`, name), use.names = FALSE)
  x <- bind_chains(lapply(chains, `[[`, "x"), wanted)
  if (nrow(x) == 0) refuse_draws(wanted, "at least one draw", "none")
  empty <- sum(field("empty"))
  run <- list(
    x = x, lengths = field("lengths"), gaps = sum(field("gaps")),
    permuted = is_permuted(draws),
    notes = c(notes, order_note(colnames(x)), if (empty > 0) sentence(
      count_of(empty, "empty row"), if (empty == 1) "was" else "were", "ignored"
    ))
  )
  log_weight <- field("log_weight")
  if (is.null(log_weight)) run else resample_run(run, log_weight, wanted)
}

# A list of matrices or data frames. One may still hold several chains, marked
# by a column.
as_chains <- function(draws, wanted) {
  draws <- unwrap_draws(draws)
  if (is.data.frame(draws)) {
    list(draws)
  } else if (is.list(draws)) {
    list_chains(draws, wanted)
  } else if (!is_numbers(draws) || length(dim(draws)) > 3) {
    refuse_draws(
      wanted, "a numeric vector, matrix, data frame, array or list of chains",
      describe(draws)
    )
  } else if (length(dim(draws)) == 3) {
    array_chains(unclass(draws), wanted)
  } else if (is.matrix(draws)) {
    list(unclass(draws))
  } else if (isTRUE(length(draws) == wanted$dimension)) {
    list(t(c(unclass(draws))))
  } else {
    list(matrix(draws))
  }
}

list_chains <- function(draws, wanted) {
  draws <- unclass(draws)
  # What mcmc::metrop, adaptMCMC::MCMC and rmcmc::sample_chain return.
  field <- intersect(c("batch", "samples", "traces"), names(draws))
  if (length(field) == 1 && !field %in% wanted$variables) {
    if (isTRUE(draws[["blen"]] > 1)) {
      refuse_draws(wanted, "single draws", "batch means (`blen` is above 1)")
    }
    return(as_chains(draws[[field]], wanted))
  }
  if (length(draws) == 0) refuse_draws(wanted, "at least one draw", "none")
  points <- pack_listed_points(draws, wanted)
  if (!is.null(points)) {
    return(list(points))
  }
  draws <- with_draw_first(draws, wanted$space$variables)
  if (holds_variables(draws, wanted)) {
    return(list(bind_variables(in_own_order(draws, wanted$space$like))))
  }
  vectors <- vapply(draws, is.vector, NA, "numeric")
  if (all(vectors, lengths(draws) == (wanted$dimension %||% 0))) {
    return(list(do.call(rbind, draws)))
  }
  unlist(lapply(draws, as_chains, wanted), recursive = FALSE)
}

# Generators of matrices, such as rWishart(), put the draw last.
with_draw_first <- function(draws, variables) {
  for (name in intersect(names(draws), names(variables))) {
    shape <- dim(variables[[name]])
    given <- dim(draws[[name]])
    last <- identical(given[-3], shape) & !identical(given[-1], shape)
    if (last && length(given) == 3) {
      draws[[name]] <- aperm(draws[[name]], c(3, 1, 2))
    }
  }
  draws
}

# The columns of each variable, in the order of its elements' names in `like`.
in_own_order <- function(draws, like) {
  for (name in intersect(names(draws), if (is.list(like)) names(like))) {
    labels <- colnames(draws[[name]])
    if (has_distinct_names(like[[name]]) && is.matrix(draws[[name]]) &&
          identical(sort(labels), sort(names(like[[name]])))) {
      draws[[name]] <- draws[[name]][, names(like[[name]]), drop = FALSE]
    }
  }
  draws
}

# A list of draws that are each a named list, as a matrix; else NULL.
pack_listed_points <- function(draws, wanted) {
  first <- draws[[1]]
  space <- wanted$space
  if (is_varying_length(space$like)) {
    return(pack_points(space, draws))
  }
  if (is.null(space) || !is.vector(first, "list") ||
        !has_distinct_names(first)) {
    return(NULL)
  }
  if (!is.null(describe_misfit(space, first))) {
    fits <- all(vapply(first, is_numbers, NA)) &&
      sum(lengths(first)) == space$size
    space <- if (fits) space_like(first)
  }
  if (!is.null(space)) `colnames<-`(pack_points(space, draws), space$names)
}

# Whether the elements of a list are variables of one chain, and not chains.
holds_variables <- function(draws, wanted) {
  rows <- vapply(draws, NROW, 0)
  of_coda <- is.null(names(draws)) && inherits(draws[[1]], "mcmc")
  if (!all(vapply(draws, is_numbers, NA), rows == rows[1], !of_coda)) {
    return(FALSE)
  }
  if (is.null(wanted$space)) {
    return(has_distinct_names(draws) && !any(grepl("^chain", names(draws))))
  }
  named <- any(names(draws) %in% sub("\\[.*", "", wanted$variables))
  kept <- !is_bookkeeping(rlang::names2(draws))
  widths <- lengths(draws)[kept] / max(rows[1], 1)
  named || (length(draws) > 1 && sum(widths) == wanted$dimension)
}

# One matrix or data frame, without its empty rows, sorted into chains.
read_table <- function(table, wanted) {
  columns <- in_wide_form(table_columns(table), wanted)
  x <- variable_matrix(columns, wanted)
  assert_not_indexed(x, wanted)
  empty <- empty_rows(x, trailing_only = !is.data.frame(table))
  others <- setdiff(names(columns), colnames(x))
  # read.csv turns the spaces around a name into "X." and ".".
  unpadded <- gsub("^X\\.+|\\.+$", "", trimws(others))
  marker <- function(role) {
    found <- others[stats::na.omit(match(marker_names[[role]], unpadded))]
    if (length(found) > 0) columns[[found[1]]][!empty]
  }
  rows <- which(!empty)
  chain <- marker("chain")
  if (is.null(chain)) chain <- integer(length(rows))
  chain <- match(chain, unique(chain))
  iteration <- marker("iteration")
  # Iterations that restart are those of unmarked chains, already in order.
  ordered <- is.numeric(iteration) &&
    !anyDuplicated(complex(real = chain, imaginary = iteration))
  sorted <- if (ordered) order(chain, iteration) else order(chain)
  if (length(rows) < nrow(x) || is.unsorted(sorted)) {
    x <- x[rows[sorted], , drop = FALSE]
  }
  list(
    x = x, gaps = sum((diff(rows) - 1)[diff(chain) == 0]),
    lengths = tabulate(chain, max(chain, 0)),
    log_weight = marker("log_weight")[sorted], empty = sum(empty)
  )
}

# A spreadsheet leaves blank rows anywhere. A matrix is padded only at its end:
# a gap before that is a value that the sampler lost. So is NaN.
empty_rows <- function(x, trailing_only) {
  if (!anyNA(x)) {
    return(logical(nrow(x)))
  }
  empty <- rowSums(is.na(x) & !is.nan(x)) == ncol(x)
  if (trailing_only) seq_along(empty) > max(which(!empty), 0) else empty
}

bind_chains <- function(chains, wanted) {
  names <- colnames(chains[[1]])
  aligned <- lapply(chains, function(x) {
    own <- colnames(x)
    if (is.null(own) || identical(own, names) || !any(own %in% names)) {
      return(x)
    }
    if (!setequal(own, names)) {
      refuse_draws(
        wanted, "chains of the same variables",
        paste("chains of", quote_names(names), "and of", quote_names(own))
      )
    }
    x[, names, drop = FALSE]
  })
  if (length(aligned) == 1) aligned[[1]] else do.call(rbind, aligned)
}

# Systematic resampling keeps the draws in order, so the repeats that uneven
# weights cause count as autocorrelation.
resample_run <- function(run, log_weight, wanted) {
  n <- nrow(run$x)
  if (!is.numeric(log_weight) || length(log_weight) != n ||
    !is.finite(max(log_weight))) {
    refuse_draws(
      wanted, "weighted by a `.log_weight` below Inf for every draw",
      "by missing or infinite weights"
    )
  }
  total <- cumsum(exp(log_weight - max(log_weight)))
  rows <- findInterval((seq_len(n) - 0.5) / n * total[n], total) + 1
  lengths <- tabulate(rep(seq_along(run$lengths), run$lengths)[rows])
  run$x <- run$x[rows, , drop = FALSE]
  run$lengths <- lengths[lengths > 0]
  run$notes <- c(run$notes, "The draws were resampled by their weights.")
  run
}
