# Which columns of a table of draws are variables, and which are bookkeeping.

marker_names <- list(
  chain = c(
    ".chain", "chain__", "chain", "Chain", "CHAIN", "chain_id",
    ".CHAIN"
  ),
  iteration = c(
    ".iteration", "iter__", "iteration", "Iteration", "iter", "ITER",
    "ITERATION", ".ITERATION"
  ),
  log_weight = ".log_weight"
)

# Names that could be a variable's, so they go only when columns are too many.
likely_bookkeeping <- c(
  marker_names$chain, marker_names$iteration, "draw", "lp", "lprior",
  "deviance", "log_density", "target_log_density", "log_posterior"
)

# The names that posterior and Stan reserve.
is_bookkeeping <- function(names) {
  tolower(names) %in% c(".chain", ".iteration", ".draw", ".log_weight") |
    grepl("__$", names)
}

# What read.csv, readr, data.table and pandas call a column with no header.
unnamed_pattern <- "^(X(\\.[0-9]+)?|V1|\\.\\.\\.[0-9]+|Unnamed.*|)$"

# A named list of vectors.
table_columns <- function(table) {
  if (is.matrix(table)) {
    columns <- lapply(seq_len(ncol(table)), function(j) table[, j])
    return(stats::setNames(columns, colnames(table)))
  }
  parts <- Map(function(column, name) {
    if (length(dim(column)) < 2) {
      stats::setNames(list(column), name)
    } else {
      table_columns(bind_variables(stats::setNames(list(column), name)))
    }
  }, as.list(table), names(table))
  as.list(unlist(unname(parts), recursive = FALSE))
}

variable_matrix <- function(columns, wanted) {
  names(columns) <- rlang::names2(columns)
  chosen <- match_variables(
    names(columns), wanted$variables %||% stan_columns(names(columns), wanted)
  )
  columns <- if (length(chosen) > 0 && !anyNA(chosen)) {
    columns[chosen]
  } else {
    drop_bookkeeping(columns, wanted)
  }
  names <- names(columns)
  place <- match_variables(names, wanted$variables)
  missing <- isTRUE(wanted$strict) && !all(is.na(chosen)) &&
    any(nzchar(names[is.na(place)]))
  if (missing || any(place != seq_along(place), na.rm = TRUE)) {
    refuse_draws(
      wanted, paste("draws of", quote_names(wanted$variables)),
      paste0(
        "of ", quote_names(names), ", which lack ",
        quote_names(wanted$variables[is.na(place)]),
        ". Rename the columns, or remove all names to go by position"
      )
    )
  }
  x <- unlist(Map(column_numbers, columns, names, list(wanted)), FALSE, FALSE)
  dim(x) <- c(length(columns[[1]]), length(columns))
  if (all(nzchar(names)) && !anyDuplicated(names)) colnames(x) <- names
  x
}

# as_stan() calls an unnamed point `x`, and may join it from pieces.
stan_columns <- function(names, wanted) {
  if (any(startsWith(names, "x_piece_"))) {
    sprintf("x[%d]", seq_len(wanted$dimension))
  }
}

# The column of each variable. read.csv turns "beta[1]" into "beta.1.", and
# CmdStan writes "beta.1", and nimble "S[1, 2]". An array of one element may be
# "beta[1]" or "beta". Capitals and outer spaces are ignored where that leaves
# no doubt.
match_variables <- function(names, variables) {
  plain <- function(x) gsub("\\.+$|(\\.)\\.+", "\\1", make.names(x))
  exact <- match(variables, names)
  if (!anyNA(exact) || !any(nzchar(names))) {
    return(exact)
  }
  loose <- match(plain(variables), plain(names))
  indexed <- function(i) match(sprintf("%s[%d]", variables, i), names)
  single <- ifelse(is.na(indexed(2)), indexed(1), NA)
  found <- ifelse(is.na(exact), ifelse(is.na(loose), single, loose), exact)
  if (anyNA(found)) {
    folded <- function(x) {
      x <- tolower(plain(trimws(x)))
      replace(x, x %in% x[duplicated(x)], NA)
    }
    alike <- match(folded(variables), folded(names), incomparables = NA)
    found[is.na(found)] <- alike[is.na(found)]
    joined <- match(unlisted_names(variables), names)
    if (!anyNA(joined) && !anyDuplicated(joined)) found <- joined
  }
  found
}

# c(beta = 1:2) calls "beta[1]" "beta1".
unlisted_names <- function(variables) {
  gsub("]", "", gsub("[", "", variables, fixed = TRUE), fixed = TRUE)
}

drop_bookkeeping <- function(columns, wanted) {
  test <- function(columns, f) vapply(columns, f, NA)
  columns <- columns[!is_bookkeeping(names(columns))]
  # With no names at all, a blank name marks nothing.
  unnamed <- grepl(unnamed_pattern, names(columns)) &
    any(nzchar(names(columns)))
  unnamed[unnamed] <- test(columns[unnamed], is_row_label)
  # Whole numbers under such a name must not stand in for a missing variable.
  marker <- names(columns) %in% setdiff(unlist(marker_names), wanted$variables)
  marker[marker] <- test(columns[marker], function(x) {
    is.numeric(x) && all(x == round(x), na.rm = TRUE)
  })
  columns <- columns[!unnamed & !marker]
  surplus_tests <- list(
    function(columns) test(columns, function(x) all(is_blank(x))),
    function(columns) names(columns) %in% likely_bookkeeping,
    function(columns) test(columns, is_counter),
    function(columns) test(columns, is_text)
  )
  if (is.null(wanted$dimension)) {
    surplus <- Reduce(`|`, lapply(surplus_tests, function(f) f(columns)))
    wanted$dimension <- max(sum(!surplus), 1)
  }
  for (is_surplus in surplus_tests) {
    if (length(columns) <= wanted$dimension) break
    kept <- columns[!is_surplus(columns)]
    if (length(kept) >= wanted$dimension) columns <- kept
  }
  if (length(columns) != wanted$dimension) refuse_columns(columns, wanted)
  columns
}

is_blank <- function(x) {
  if (is.numeric(x)) is.na(x) & !is.nan(x) else is.na(x) | trimws(x) == ""
}

# Whole numbers that only rise.
is_counter <- function(x) {
  x <- x[!is.na(x)]
  is.numeric(x) && length(x) > 1 && !is.unsorted(x, strictly = TRUE) &&
    all(x == round(x))
}

is_text <- function(x) {
  !is.numeric(x) && all(is.na(parse_numbers(x)))
}

# Row names, which stay distinct however the rows were sorted.
is_row_label <- function(x) {
  x <- x[!is_blank(x)]
  if (length(x) == 0 || is_text(x)) {
    return(length(x) > 0)
  }
  if (!is.numeric(x)) x <- parse_numbers(x)
  length(x) > 1 && isTRUE(all(x == round(x) & x >= 0)) && !anyDuplicated(x)
}

parse_numbers <- function(x) {
  suppressWarnings(as.double(as.character(x)))
}

column_numbers <- function(column, name, wanted) {
  if (is.numeric(column) || is.logical(column)) {
    return(as.double(column))
  }
  numbers <- parse_numbers(column)
  unread <- which(is_blank(numbers) & !is_blank(column))
  if (length(unread) > 0) {
    refuse_draws(wanted, "numbers", sprintf(
      "%s in row %d of column %s",
      describe(as.character(column[[unread[1]]])), unread[1], quote_names(name)
    ))
  }
  numbers
}

refuse_columns <- function(columns, wanted) {
  rows <- max(lengths(columns), 0)
  if (rows == 0) refuse_draws(wanted, "at least one draw", "none")
  # A stray row of text hides the row numbers; if there is one, it is the cause.
  numbers <- !vapply(columns, is_text, NA)
  Map(column_numbers, columns[numbers], names(columns)[numbers], list(wanted))
  got <- count_of(length(columns), "column")
  if (any(nzchar(names(columns)))) {
    got <- sprintf("%s (%s)", got, quote_names(names(columns)))
  }
  absent <- is.na(match_variables(names(columns), wanted$variables))
  advice <- if (any(absent) && !all(absent)) {
    paste(", which lack", quote_names(wanted$variables[absent]))
  } else if (rows == wanted$dimension) {
    paste0(
      " and ", count_of(rows, "row"),
      ". It looks transposed: points are rows, so use `t()`"
    )
  } else if (length(columns) > wanted$dimension) {
    ". Keep only the variables, and pass several chains as a list"
  } else if (length(columns) == 1 && is_text(columns[[1]])) {
    " of text. If it was read from a file, check the separator"
  }
  refuse_draws(
    wanted,
    paste0(
      "draws of ", count_of(wanted$dimension, "variable"),
      if (!is.null(wanted$variables)) {
        sprintf(" (%s)", quote_names(wanted$variables))
      },
      ", one a column"
    ),
    paste0(got, advice)
  )
}

# Columns such as x1, x10, x2 may have been sorted by name, or be meant so.
order_note <- function(names) {
  pattern <- "^(.*?)([0-9]+)([].]?)$"
  part <- function(group) sub(pattern, group, names, perl = TRUE)
  numbered <- all(grepl(pattern, names)) && length(unique(part("\\1"))) == 1
  if (numbered && is.unsorted(as.double(part("\\2")))) {
    sentence(
      "the columns were taken in the order given, not that of their numbers:",
      quote_names(names)
    )
  }
}

# For a verdict other than a pass, where no column had a variable's name.
position_note <- function(found, variables) {
  if (length(found) > 1 && length(found) == length(variables) &&
        all(is.na(match_variables(found, variables)))) {
    sentence(
      "the columns", quote_names(found), "were taken, by position, as",
      quote_names(variables)
    )
  }
}

# A list of arrays whose first index is the draw, as one matrix.
bind_variables <- function(variables) {
  columns <- Map(function(values, name) {
    size <- dim(values)[-1]
    if (nzchar(name) && prod(size) > 1) {
      index <- arrayInd(seq_len(prod(size)), size)
      name <- paste0(name, "[", apply(index, 1, paste, collapse = ","), "]")
    }
    matrix(
      values, NROW(values), prod(size),
      dimnames = list(NULL, rep_len(name, prod(size)))
    )
  }, variables, rlang::names2(variables))
  do.call(cbind, unname(columns))
}

refuse_draws <- function(wanted, required, got) {
  abort_argument(wanted$arg, required, got)
}
