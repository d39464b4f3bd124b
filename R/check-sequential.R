# From a finished game to a verdict and its diagnosis.

sequential_check <- function(subject, game, trial, alpha) {
  if (!is.null(game$fault)) {
    return(fault_check(subject, game$fault, alpha, game$transitions))
  }
  failed <- game$evidence >= -log(alpha)
  # Size an error on the chains that show it.
  one_length <- failed && game$best_view <= length(game$lengths)
  rungs <- if (one_length) game$best_view else seq_along(game$lengths)
  shifts <- feature_shifts(game$features, feature_tally(game, rungs))
  statistics <- sequential_statistics(game, shifts, alpha)

  weakness <- if (!failed) describe_weakness(game, shifts, statistics)
  verdict <- if (failed) "fail" else "pass"
  if (!is.null(weakness)) verdict <- "inconclusive"
  diagnosis <- switch(verdict,
    fail = describe_drift(game, statistics),
    pass = describe_pass(game, shifts, statistics),
    inconclusive = weakness
  )
  kernel_check(
    subject, trial, game$transitions, verdict, diagnosis,
    p_value = exp(-game$evidence), alpha = alpha, statistics = statistics,
    evidence = evidence_paths(game), class = "mcmclab_sequential_check"
  )
}

# A result that says how the kernel was called.
kernel_check <- function(subject, trial, transitions, ...) {
  calls <- describe_calls(trial$kernel, trial$with_data)
  effort <- paste(
    count_of(transitions, "transition"), "by", name_some(calls, most = 4)
  )
  new_check(
    subject, ...,
    effort = effort, transitions = transitions, kernel_call = unname(calls)
  )
}

# The log evidence of each feature at each look, with twins credited to their
# originals. The last row is the learned combination.
feature_history <- function(game) {
  history <- game$history
  twins <- which(!is.na(game$features$twin_of))
  for (i in twins) {
    both <- c(i, game$features$twin_of[i])
    history[both[2], ] <- log_weighted_sums(t(history[both, ]), c(1, 1))
  }
  rownames(history) <- c(game$features$statistic, "a learned sum of statistics")
  history[setdiff(seq_len(nrow(history)), twins), , drop = FALSE]
}

sequential_statistics <- function(game, shifts, alpha) {
  history <- feature_history(game)
  rows <- seq_len(nrow(history) - 1)
  evidence <- history[cbind(rows, max.col(history, "first")[rows])]
  table <- error_table(
    game$features[rows, ], shifts$shift[rows], shifts$std_error[rows],
    pmin(1, exp(-evidence)), critical_z(alpha, game$weight[rows])
  )
  shifts <- shifts[match(table$statistic, game$features$statistic), ]
  table$z <- shifts$z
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

describe_drift <- function(game, statistics) {
  latest <- game$history[, ncol(game$history)]
  steps <- game$lengths[game$best_view]
  c(
    describe_lead(statistics),
    if (statistics$p_value[[1]] > 1000 * exp(-latest[[length(latest)]])) {
      "The evidence comes from many statistics that drift together."
    },
    if (isTRUE(steps > game$lengths[[1]])) {
      sentence(
        "it shows best in chains of", steps, "steps, which suggests state",
        "that is carried from one step to the next"
      )
    }
  )
}

# A chain that jumps too high at once has a last move that is too low beside its
# first, so moves speak only where nothing else does.
describe_lead <- function(statistics) {
  direct <- statistics[statistics$kind != "move", ]
  lead <- leading_error(if (any(direct$p_value < 0.01)) direct else statistics)
  if (lead$kind == "move") {
    sentence("beside the first move,", describe_failure(lead))
  } else if (lead$kind == "size" && lead$aspect == "location") {
    direction <- if (lead$error > 0) "large" else "small"
    unit <- " standard deviations"
    size <- describe_size(lead, unit, direction, format_number)
    sentence(lead$quantity, "is", size)
  } else {
    sentence("in a long run,", describe_failure(lead))
  }
}

# Why the absence of evidence is not a pass, or NULL.
describe_weakness <- function(game, shifts, statistics) {
  features <- game$features
  position <- features$kind %in% variable_kinds & features$aspect == "location"
  still <- position & !has_moved(feature_tally(game))
  settled <- position & has_settled(game)
  slow <- position & !settled & shifts$std_error > 1
  of_scale <- statistics$aspect == "overall spread" |
    (statistics$aspect == "spread" & !statistics$kind %in% c("overall", "move"))
  sharp <- any(statistics$ruled_out[of_scale] <= widest_pass) ||
    !any(features$kind == "coordinate")
  more <- "Raise `budget`, or let the kernel move further."

  if (game$transitions < first_round) {
    c("The budget is too small to tell.", "Raise `budget`.")
  } else if (all(still[position])) {
    "The kernel never moved, so it was not tested."
  } else if (any(still)) {
    sentence("the kernel never moved", name_some(features$quantity[still]))
  } else if (any(slow)) {
    moved <- name_some(features$quantity[slow])
    c(sentence("no error showed, but", moved, "moved too little to tell"), more)
  } else if (!any(settled) && !sharp) {
    c(sentence(
      "no error showed, but the chains changed too little to rule out a scale",
      "error of", format_percent(widest_pass)
    ), more)
  }
}

# A posterior can be far narrower than any prediction from the data. Chains in
# it look slow, but unlike slow ones they go no further for running longer.
has_settled <- function(game) {
  reach <- vapply(seq_along(game$lengths), function(i) {
    tally <- feature_tally(game, i)
    ifelse(tally[, "chains"] >= 100, tally[, "jump2"] / tally[, "chains"], NA)
  }, game$centre)
  growth <- reach[, -1, drop = FALSE] / reach[, -ncol(reach), drop = FALSE]
  any(game$features$kind == "move") &
    rowSums(growth > 1 / 2 & growth < 2, na.rm = TRUE) > 0
}

describe_pass <- function(game, shifts, statistics) {
  features <- game$features
  moves <- statistics$kind == "move" & statistics$aspect == "spread"
  move_bound <- max(0, statistics$ruled_out[moves])
  stuck <- features$kind == "mixture" & shifts$std_error > 1 / 4
  if (any(stuck)) statistics <- statistics[statistics$kind != "mixture", ]
  c(
    sentence("no error showed. This rules out", describe_ruled_out(statistics)),
    if (any(moves) && is.finite(move_bound)) {
      sentence(
        "the last move of a chain is as wide as the first, to within",
        format_percent(round_up(move_bound))
      )
    },
    if (any(stuck)) {
      "Chains seldom changed mixture component, so the shares are not tested."
    }
  )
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
