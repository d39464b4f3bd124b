# How much a game that has not failed rules out.

# Each variable that has moved, and the least error of scale that is ruled out
# for it, by its own spread or by that of its steps. A discrete one has no
# scale, and is held to half its shift in standard deviations, and to twice the
# error in the share of each common value.
variable_bounds <- function(game, statistics) {
  bound <- function(kind, aspect) {
    rows <- statistics$kind == kind & statistics$aspect == aspect
    stats::setNames(statistics$ruled_out[rows], statistics$quantity[rows])
  }
  scales <- bound("coordinate", "location") / 2
  scales <- pmax(scales, bound("coordinate", "spread")[names(scales)])
  # A posterior far narrower than its prediction is known only by its steps. If
  # it is s times too wide, they grow by at most sqrt(2 s^2 / (1 + s^2)).
  settled <- game$experiment$features$quantity[has_settled(game)]
  variables <- sub(" given the data$", "", names(scales))
  steps <- paste("the one-step change in", variables)
  growth <- pmin((1 + bound("move", "spread")[steps])^2, 2)
  by_steps <- sqrt(growth / (2 - growth)) - 1
  by_steps[!names(scales) %in% settled] <- NA
  shares <- bound("value", "share")
  c(
    pmin(scales, by_steps, na.rm = TRUE), bound("discrete", "location") / 2,
    2 * shares[!names(shares) %in% rare_values(game)]
  )
}

rare_values <- function(game) {
  features <- game$experiment$features
  features$quantity[features$kind == "value" & features$mean < common_share]
}

# The error of scale that the longest chains rule out by themselves.
late_bound <- function(game, alpha) {
  statistics <- sequential_statistics(game, length(game$tallies), alpha)
  max(variable_bounds(game, statistics), 0)
}

# It bars a pass only if the user asked for long chains.
asked_late_bound <- function(game, alpha) {
  if (max(game$experiment$lengths) > usual_steps) late_bound(game, alpha) else 0
}

# Whether chains forget each feature more slowly as they go on, as between
# modes. In a joint check the data are never forgotten, so nothing can be told.
has_plateau <- function(game) {
  features <- game$experiment$features
  rungs <- utils::tail(seq_along(game$tallies), 2)
  tallies <- lapply(rungs, feature_tally, game = game)
  if (length(rungs) < 2 || any(features$kind == "move")) {
    return(rep(NA, nrow(features)))
  }
  lengths <- game$experiment$lengths[rungs]
  memory <- lapply(tallies, function(tally) 1 - forgetting(tally))
  excess <- memory[[2]] - memory[[1]]^(lengths[2] / lengths[1])
  excess > 0.1 + 3 / sqrt(tallies[[2]][, "chains"])
}

trapped_variables <- function(game) {
  features <- game$experiment$features
  unique(features$quantity[which(
    features$kind %in% variable_kinds & !features$idle &
      features$aspect %in% c("location", "spread") & has_plateau(game)
  )])
}

# A feature may be the sum of a fast part and a slow one. The fast part makes it
# seem to forget its start, but an error in the slow one drifts only at the rate
# that the two longest chain lengths show between them.
with_slow_parts <- function(shifts, game) {
  features <- game$experiment$features
  plateau <- has_plateau(game)
  lengths <- game$experiment$lengths
  tallies <- lapply(seq_along(lengths), feature_tally, game = game)
  last <- length(lengths) - 1:0
  chains <- tallies[[last[2]]][1, "chains"]
  if (anyNA(plateau) || chains < least_long_chains) {
    return(shifts)
  }
  seen <- do.call(cbind, lapply(tallies, forgetting))
  logs <- -log1p(-pmin(seen[, last, drop = FALSE], 0.99))
  # Noise alone must not make a part seem slow.
  logs[, 2] <- logs[, 2] * (1 + 3 / sqrt(chains))
  rate <- pmax(logs[, 2] - logs[, 1], 0) / diff(lengths[last])
  slow <- -expm1(-outer(rate, lengths))
  # The log density has a part as slow as the slowest variable.
  own <- features$kind %in% variable_kinds
  overall <- features$kind == "overall"
  basic <- which(own & features$aspect == "location" & !features$idle)
  slowest <- c(basic[which.min(seen[basic, last[2]])], 1)[1]
  slow[overall, ] <- rep(seen[slowest, ], each = sum(overall))
  share <- pmin(slow / pmax(seen, 1e-300), 1)
  information <- do.call(cbind, lapply(tallies, function(tally) {
    stationary_shifts(tally)$std_error^-2
  }))
  factor <- sqrt(rowSums(information) / rowSums(information * share^2))
  mostly_slow <- own & !plateau & seen[, last[1]] < 0.15
  rows <- which((overall | mostly_slow) & factor > 2)
  shifts[rows, c("shift", "std_error")] <-
    shifts[rows, c("shift", "std_error")] * pmin(factor[rows], 1e6)
  shifts
}

# The factor by which a game has too few transitions to rule out `widest_pass`.
shortfall <- function(game, alpha) {
  statistics <- sequential_statistics(game, seq_along(game$tallies), alpha)
  bound <- max(variable_bounds(game, statistics), asked_late_bound(game, alpha))
  (log1p(bound) / log1p(widest_pass))^2
}

# A posterior can be far narrower than any prediction from the data. Chains in
# it look slow, but unlike slow ones they go no further for running longer.
has_settled <- function(game) {
  reach <- vapply(seq_along(game$tallies), function(i) {
    tally <- feature_tally(game, i)
    ifelse(tally[, "chains"] >= 100, tally[, "jump2"] / tally[, "chains"], NA)
  }, game$centre)
  growth <- reach[, -1, drop = FALSE] / reach[, -ncol(reach), drop = FALSE]
  game$experiment$features$aspect == "location" &
    rowSums(growth > 1 / 2 & growth < 2, na.rm = TRUE) > 0 &
    forgetting(feature_tally(game)) < 1 / 4
}
