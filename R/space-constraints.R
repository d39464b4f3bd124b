# Constraints that a user states for the variables of a space.

with_bounds <- function(space, lower, upper) {
  own <- column_bounds(space)
  lower <- pmax(own[1, ], bound_by_column(lower, space, -Inf, "lower"))
  upper <- pmin(own[2, ], bound_by_column(upper, space, Inf, "upper"))
  discrete <- is_discrete(space)
  empty <- which(lower > upper | (lower == upper & !discrete))
  if (length(empty) > 0) {
    j <- empty[[1]]
    abort_argument("upper", "above `lower`", sprintf(
      "%s against %s for %s", describe(upper[[j]]), describe(lower[[j]]),
      quote_names(column_labels(space)[j])
    ))
  }
  space$domains <- Map(function(domain, own) {
    type <- if (domain$type == "integer") "integer" else "interval"
    new_domain(type, domain$size, lower[own], upper[own])
  }, space$domains, columns_by_size(gathered(space$domains, "size")))
  space
}

bound_by_column <- function(bound, space, default, arg) {
  if (!rlang::is_named(bound)) {
    bound <- as_numbers(bound, c(1, space$size), finite = FALSE, arg = arg)
    return(rep_len(bound, space$size))
  }
  values <- rep(default, space$size)
  bound <- leaves_of(as.list(bound))
  for (k in seq_along(bound)) {
    own <- find_columns(names(bound)[k], space, sprintf("names(%s)", arg))
    sizes <- c(1, length(own))
    values[own] <- as_numbers(c(bound[[k]]), sizes, finite = FALSE, arg = arg)
  }
  values
}

# `domains` names one of `tied_domains` for some variables, or for the only one.
with_ties <- function(space, domains) {
  if (!is.null(domains) && !is.vector(domains)) {
    abort_argument("domains", "a character vector", describe(domains))
  }
  columns <- columns_by_size(gathered(space$domains, "size"))
  for (k in seq_along(domains)) {
    type <- as_choice(domains[[k]], tied_domains, "domains")
    name <- names(domains)[k] %||% column_variables(space)[1]
    own <- find_columns(name, space, "names(domains)")
    at <- match(list(own), columns)
    square <- type == "simplex" || sqrt(length(own)) %% 1 == 0
    if (is.na(at) || !square || any(is_discrete(space)[own])) {
      abort_argument(
        "domains", "for whole arrays of doubles that have the shape needed",
        sprintf("\"%s\" for %s", type, quote_names(name))
      )
    }
    space$domains[[at]] <- new_domain(type, length(own))
  }
  space
}

# The columns of the first domain whose ties the packed point `x` breaks.
broken_tie <- function(space, x) {
  tied <- Filter(function(domain) domain$type %in% tied_domains, space$domains)
  columns <- domain_columns(space, tied_domains)
  kept <- vapply(seq_along(tied), function(k) {
    keeps_ties(tied[[k]], x[columns[[k]]])
  }, NA)
  if (!all(kept)) columns[[which.min(kept)]]
}

# Whether each value of packed points, here columns, is out of bounds or wrongly
# a fraction.
is_outside <- function(space, x) {
  bounds <- column_bounds(space)
  x < bounds[1, ] | x > bounds[2, ] | (is_discrete(space) & x != floor(x))
}

# How a finite packed point lies outside a space, to follow "not"; or NULL.
describe_outside <- function(space, x) {
  j <- match(TRUE, is_outside(space, x))
  if (!is.na(j)) {
    return(sprintf(
      "one whose %s is %s, outside its domain",
      quote_names(column_labels(space)[j]), describe(x[[j]])
    ))
  }
  tie <- broken_tie(space, x)
  if (!is.null(tie)) {
    name <- quote_names(column_variables(space)[tie[[1]]])
    paste("one whose", name, "is outside its domain")
  }
}
