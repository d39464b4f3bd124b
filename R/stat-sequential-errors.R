# The errors that a game shows, and the evidence for each.

# The log evidence of each feature at each look, with twins credited to their
# originals and idle ones left out. The last row is the learned combination.
feature_history <- function(game) {
  features <- game$experiment$features
  history <- game$history
  for (i in which(!is.na(features$twin_of))) {
    both <- c(i, features$twin_of[i])
    history[both[2], ] <- log_weighted_sums(t(history[both, ]), c(1, 1))
  }
  rownames(history) <- c(features$statistic, "a learned sum of statistics")
  history[c(reported_rows(features), nrow(history)), , drop = FALSE]
}

# With nothing moving, all are reported, so that it can be said.
reported_rows <- function(features) {
  which(is.na(features$twin_of) & (!features$idle | all(features$idle)))
}

# The table of a result, and the `std_error` of each feature's shift.
sequential_statistics <- function(game, rungs, alpha) {
  features <- game$experiment$features
  shifts <- feature_shifts(features, feature_tally(game, rungs))
  if (game$evidence < -log(alpha) && length(rungs) > 1) {
    shifts <- with_slow_parts(shifts, game)
  }
  history <- feature_history(game)
  rows <- reported_rows(features)
  evidence <- history[cbind(seq_len(nrow(history)), max.col(history, "first"))]
  table <- error_table(
    features[rows, ], shifts$shift[rows], shifts$std_error[rows],
    pmin(1, exp(-evidence[seq_along(rows)])),
    critical_z(alpha, game$weight[rows])
  )
  shifts <- shifts[match(table$statistic, features$statistic), ]
  table[c("z", "std_error")] <- shifts[c("z", "std_error")]
  # Stopping on a lucky run overstates an error, and a first-order estimate can
  # understate it, each by about a tenth.
  slack <- ifelse(is.finite(table$error), abs(table$error) / 10, 0)
  table$lower <- table$lower - slack
  table$upper <- table$upper + slack
  relative <- table$aspect %in% c("region", "spread", "overall spread")
  table$lower[relative] <- pmax(table$lower[relative], -1)
  # Chains may drift without end if they are not seen to be drawn back, or if
  # the error is too large for a first-order estimate to reach.
  gross <- abs(table$error) > ifelse(endsWith(table$aspect, "spread"), 0.25, 1)
  unbounded <- table$kind != "move" &
    (!shifts$measured | (gross & shifts$forgotten < 0.75))
  table$upper[unbounded & table$lower > 0] <- Inf
  table$lower[unbounded & table$upper < 0] <- -Inf
  table
}

feature_shifts <- function(features, tally) {
  shifts <- stationary_shifts(tally)
  # A move has no long-run law to extrapolate to, so its change stands as seen.
  move <- features$kind == "move" & has_moved(tally)
  unit <- (2 * features$bound / tally[, "chains"])[move]
  shifts$shift[move] <- unit * tally[move, "outcome"]
  shifts$std_error[move] <- unit * sqrt(tally[move, "outcome2"])

  # A twin sizes a small error better than its original, but not a gross one.
  for (i in which(!is.na(features$twin_of))) {
    twin <- shifts[i, ]
    twin[1:2] <- twin[1:2] / (1 + features$bend[i]^2)
    original <- features$twin_of[i]
    if (abs(shifts$shift[original]) < 0.5) shifts[original, ] <- twin
  }
  shifts
}

# The log evidence at each look, in all and for the strongest statistics.
evidence_paths <- function(game, most = 40) {
  history <- feature_history(game)
  strongest <- utils::head(order(-history[, ncol(history)]), most)
  names <- rownames(history)
  looks <- game$looks
  data.frame(
    statistic = rep(c("all together", names[strongest]), each = nrow(looks)),
    transitions = looks[, 1],
    log_evidence = c(looks[, 2], t(history[strongest, , drop = FALSE]))
  )
}
