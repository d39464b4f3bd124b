# Each as_*() returns its argument in the one type that later code expects, bare
# of attributes, or raises an error that names it.

# Bounds are inclusive, apart from `above` and `below`.
as_number <- function(x, min = -Inf, max = Inf, above = NULL, below = NULL,
                      finite = TRUE, arg = deparse(substitute(x))) {
  ok <- is.numeric(x) && length(x) == 1 &&
    within_bounds(x, min, max, above, below, finite)
  if (!ok) {
    noun <- if (finite) "a finite number" else "a number"
    abort_argument(arg, bounded(noun, min, max, above, below), describe(x))
  }
  as.double(x)
}

# A vector of at least one number; `lengths`, if given, are the sizes allowed.
as_numbers <- function(x, lengths = NULL, min = -Inf, max = Inf, above = NULL,
                       below = NULL, finite = TRUE,
                       arg = deparse(substitute(x))) {
  force(arg)
  if (is.data.frame(x) && min(dim(x)) == 1) x <- drop(as.matrix(x))
  sized <- if (is.null(lengths)) length(x) > 0 else length(x) %in% lengths
  if (!is.numeric(x) || !sized || sum(dim(x) > 1) > 1) {
    sizes <- paste(" of length", paste(unique(lengths), collapse = " or "))
    abort_argument(
      arg, paste0("a numeric vector", if (!is.null(lengths)) sizes), describe(x)
    )
  }
  ok <- within_bounds(x, min, max, above, below, finite)
  if (!all(ok)) {
    first <- which.min(ok)
    noun <- if (finite) "finite numbers" else "numbers"
    abort_argument(
      arg, bounded(noun, min, max, above, below),
      sprintf("%s at position %d", describe(x[[first]]), first)
    )
  }
  as.double(x)
}

# An integer, or a double if `max` is past the integers.
as_count <- function(x, min = 0, max = .Machine$integer.max,
                     arg = deparse(substitute(x))) {
  ok <- is.numeric(x) && length(x) == 1 && is.finite(x) &&
    all(x >= min, x <= max, x == trunc(x))
  if (!ok) {
    abort_argument(arg, bounded("a whole number", min, max), describe(x))
  }
  if (max > .Machine$integer.max) as.double(x) else as.integer(x)
}

as_flag <- function(x, arg = deparse(substitute(x))) {
  if (!is.logical(x) || length(x) != 1 || is.na(x)) {
    abort_argument(arg, "TRUE or FALSE", describe(x))
  }
  x[[1]]
}

assert_function <- function(x, arg = deparse(substitute(x))) {
  if (!is.function(x)) abort_argument(arg, "a function", describe(x))
  invisible(x)
}

within_bounds <- function(x, min, max, above, below, finite) {
  ok <- (if (finite) is.finite(x) else !is.na(x)) & x >= min & x <= max
  if (!is.null(above)) ok <- ok & x > above
  if (!is.null(below)) ok <- ok & x < below
  ok
}

bounded <- function(noun, min, max, above = NULL, below = NULL) {
  limit <- function(words, value) {
    if (isTRUE(is.finite(value))) {
      paste(words, format(value, digits = 15, scientific = 4))
    }
  }
  limits <- c(
    limit("of at least", min), limit("above", above),
    limit("up to", max), limit("below", below)
  )
  trimws(paste(noun, paste(limits, collapse = " and ")))
}

as_choice <- function(x, choices, arg = deparse(substitute(x))) {
  if (!rlang::is_string(x) || !x %in% choices) {
    options <- toString(encodeString(choices, quote = "\""))
    abort_argument(arg, paste("one of", options), describe(x))
  }
  x
}

assert_unused <- function(x, kind, arg = deparse(substitute(x))) {
  if (!is.null(x)) abort_argument(arg, paste("NULL for", kind), describe(x))
}

assert_no_dots <- function(...) {
  if (...length() > 0) {
    given <- sub("^list[(](.*)[)]$", "\\1", deparse1(substitute(list(...))))
    abort_argument("...", "empty", sprintf("`%s`", strtrim(given, 60)))
  }
}

# One `noun` or a list of them, as a list with distinct names.
as_named_list <- function(x, is_element, noun, default_name,
                          arg = deparse(substitute(x))) {
  elements <- if (is_element(x)) list(x) else x
  if (!is.list(elements) || length(elements) == 0 ||
        !all(vapply(elements, is_element, NA))) {
    abort_argument(arg, sprintf("a %s or a list of them", noun), describe(x))
  }
  names <- rlang::names2(elements)
  names[names == ""] <- vapply(elements[names == ""], default_name, "")
  stats::setNames(lapply(elements, identity), make.unique(names, " "))
}

assert_within <- function(size, limit, what) {
  if (size > limit) {
    sizes <- format(c(limit, size), big.mark = ",", scientific = 9, trim = TRUE)
    abort_mcmclab(
      sprintf(
        "A distribution must have at most %s %s, not %s.",
        sizes[[1]], what, sizes[[2]]
      ),
      "limit"
    )
  }
}

# A limit in seconds from now, as a function that tells whether it has passed.
as_deadline <- function(seconds) {
  end <- unclass(Sys.time()) + as_number(seconds, above = 0, finite = FALSE)
  function() unclass(Sys.time()) > end
}
