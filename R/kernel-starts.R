# Where the chains of a run start.

# A list of the start of each chain.
chain_starts <- function(init, chains, walkers) {
  starts <- if (is.function(init)) {
    if (any(vapply(formals(init), rlang::is_missing, NA) &
              names(formals(init)) != "...")) {
      abort_argument("init", "a `function()`", "one that needs arguments")
    }
    lapply(seq_len(chains), function(chain) init())
  } else if (is.vector(init, "list") && is.null(names(init))) {
    init
  } else if (walkers == 1 && holds_starts(init, chains)) {
    lapply(seq_len(nrow(init)), function(row) {
      if (is.matrix(init)) init[row, ] else lapply(init, `[[`, row)
    })
  } else {
    rep(list(init), chains)
  }
  if (length(starts) != chains) {
    abort_argument(
      "init", paste("one start, or one for each of", count_of(chains, "chain")),
      count_of(length(starts), "start")
    )
  }
  if (walkers == 1) {
    return(starts)
  }
  lapply(starts, \(start) if (is.data.frame(start)) as.matrix(start) else start)
}

# For one chain, a matrix is one point.
holds_starts <- function(init, chains) {
  chains > 1 && length(dim(init)) == 2 && nrow(init) > 1
}

assert_start <- function(start, space, walkers) {
  if (walkers > 1) start <- init_space(start, walkers)$like
  as_packed(start, space, "init")
}

init_space <- function(init, points) {
  if (points == 1) {
    space <- space_like(init, "init")
    as_packed(init, space, "init")
    return(space)
  }
  if (!is.matrix(init) || nrow(init) != points) {
    required <- paste("a matrix of", count_of(points, "row"))
    abort_argument("init", required, describe(init))
  }
  as_numbers(c(init), arg = "init")
  space_like(init[1, ], "init")
}
