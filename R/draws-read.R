# The one reader of draws, in whatever container they arrive. This file finds
# the chains and rows; read-columns.R decides which columns are variables.

# A list of `x`, a double matrix with the chains one after another; their
# `lengths`; and `notes`, sentences on anything that was assumed. The names of
# the `space` select columns where they match.
read_draws <- function(draws, space, arg = "draws") {
  wanted <- list(
    dimension = space$size, variables = space$names, space = space, arg = arg
  )
  chains <- as_chains(draws, wanted)
  notes <- attr(chains, "notes")
  chains <- lapply(chains, read_table, wanted)
  field <- function(name) unlist(lapply(chains, `[[`, name), use.names = FALSE)
  x <- bind_chains(lapply(chains, `[[`, "x"), wanted)
  if (nrow(x) == 0) refuse_draws(wanted, "at least one draw", "none")
  empty <- sum(field("empty"))
  run <- list(
    x = x, lengths = field("lengths"),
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
  if (inherits(draws, "mcmclab_record")) draws <- draws$draws
  if (is.data.frame(draws)) {
    list(draws)
  } else if (inherits(draws, c("draws", "rvar")) || is_model_fit(draws)) {
    rlang::check_installed("posterior", "to read these draws.")
    list(posterior::as_draws_df(draws))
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
  } else if (length(draws) == wanted$dimension) {
    list(t(c(unclass(draws))))
  } else {
    list(matrix(draws))
  }
}

is_model_fit <- function(x) {
  inherits(x, c("stanfit", "stanreg", "brmsfit", "CmdStanFit"))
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
  if (holds_variables(draws, wanted)) {
    return(list(bind_variables(draws)))
  }
  vectors <- vapply(draws, is.vector, NA, "numeric")
  if (all(vectors, lengths(draws) == wanted$dimension)) {
    return(list(do.call(rbind, draws)))
  }
  unlist(lapply(draws, as_chains, wanted), recursive = FALSE)
}

# A list of draws that are each a named list, as a matrix; else NULL.
pack_listed_points <- function(draws, wanted) {
  first <- draws[[1]]
  space <- wanted$space
  if (is_varying_length(space$like)) {
    return(pack_points(space, draws))
  }
  if (!is.vector(first, "list") || !has_distinct_names(first)) {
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
  if (!all(vapply(draws, is_numbers, NA)) || any(rows != rows[1]) ||
        (is.null(names(draws)) && inherits(draws[[1]], "mcmc"))) {
    return(FALSE)
  }
  named <- any(names(draws) %in% sub("\\[.*", "", wanted$variables))
  kept <- !is_bookkeeping(rlang::names2(draws))
  widths <- lengths(draws)[kept] / max(rows[1], 1)
  named || (length(draws) > 1 && sum(widths) == wanted$dimension)
}

# posterior and Stan index iterations, chains, variables; coda swaps the last
# two.
array_chains <- function(draws, wanted) {
  size <- dim(draws)
  fits <- vapply(2:3, function(axis) {
    labels <- dimnames(draws)[[axis]]
    size[axis] - sum(is_bookkeeping(labels)) == wanted$dimension ||
      any(wanted$variables %in% labels)
  }, NA)
  labelled <- !vapply(2:3, function(axis) is.null(dimnames(draws)[[axis]]), NA)
  by_coda <- fits[1] && (!fits[2] || identical(labelled, c(TRUE, FALSE)) ||
    identical(names(dimnames(draws))[3], "chain"))
  if (by_coda) draws <- aperm(draws, c(1, 3, 2))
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
  chains <- lapply(seq_len(size[2]), function(chain) {
    matrix(
      draws[, chain, ], size[1], size[3],
      dimnames = list(NULL, dimnames(draws)[[3]])
    )
  })
  guessed <- all(fits) && !any(labelled) && size[2] > 1
  structure(chains, notes = if (guessed) {
    "The array was read as iterations by chains by variables."
  })
}

# One matrix or data frame, without its empty rows, sorted into chains.
read_table <- function(table, wanted) {
  columns <- table_columns(table)
  x <- variable_matrix(columns, wanted)
  empty <- empty_rows(x, trailing_only = !is.data.frame(table))
  others <- setdiff(names(columns), colnames(x))
  marker <- function(role) {
    found <- intersect(marker_names[[role]], others)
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
  list(
    x = x[rows[sorted], , drop = FALSE],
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
  list(
    x = run$x[rows, , drop = FALSE], lengths = lengths[lengths > 0],
    notes = c(run$notes, "The draws were resampled by their weights.")
  )
}
