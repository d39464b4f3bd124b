# Limits on the effort of a sequential check: its `budget` of transitions, the
# `most` that it may go on to when in doubt, and the time at which it must
# `end`.

as_limits_on_effort <- function(budget, default, seconds, least = 1) {
  seconds <- as_number(seconds, above = 0, finite = FALSE)
  if (!is.null(budget)) budget <- as_count(budget, min = least, max = 1e15)
  list(
    budget = budget %||% default, most = budget %||% (most_extension * default),
    end = as.double(Sys.time()) + seconds
  )
}

time_left <- function(limits) limits$end - as.double(Sys.time())

share_of_time <- function(limits, share) {
  if (is.finite(limits$end)) {
    limits$end <- limits$end - (1 - share) * max(time_left(limits), 0)
  }
  limits
}

# The list of f(n), for counts n that add up to `total`. Under a limit on time
# they start at 1 and double, for as long as there seems time for the next.
in_batches <- function(total, limits, f) {
  total <- max(floor(total), 1)
  results <- list()
  n <- if (is.finite(limits$end)) 1 else total
  while (total > 0) {
    before <- time_left(limits)
    results <- c(results, list(f(min(n, total))))
    total <- total - n
    n <- 2 * n
    if (isTRUE(time_left(limits) < 2 * (before - time_left(limits)))) break
  }
  results
}

# Chain lengths from `first`, each four times the last, and then `most`.
chain_lengths <- function(first, most) {
  lengths <- first * 4^(0:16)
  c(lengths[lengths < most], most)
}
