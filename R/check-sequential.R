# From a finished game to a verdict and its diagnosis.

# The `verdict`, `diagnosis` and `statistics`.
sequential_outcome <- function(game, alpha, limits) {
  failed <- game$evidence >= -log(alpha)
  # Size an error on the chains that show it.
  rungs <- seq_along(game$tallies)
  if (failed && game$best_view %in% rungs) rungs <- game$best_view
  statistics <- sequential_statistics(game, rungs, alpha)
  doubt <- if (!failed) describe_weakness(game, statistics, alpha, limits)
  outcome <- if (failed) {
    list("fail", describe_drift(game, statistics, alpha))
  } else if (is.null(doubt)) {
    list("pass", describe_pass(game, statistics, alpha))
  } else {
    list("inconclusive", doubt)
  }
  statistics$std_error <- NULL
  stats::setNames(
    c(outcome, list(statistics)), c("verdict", "diagnosis", "statistics")
  )
}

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

describe_drift <- function(game, statistics, alpha) {
  latest <- game$history[, ncol(game$history)]
  lengths <- game$experiment$lengths
  steps <- lengths[game$best_view]
  c(
    describe_lead(statistics, alpha),
    if (statistics$p_value[[1]] > 1000 * exp(-latest[[length(latest)]])) {
      "The evidence comes from many statistics that drift together."
    },
    if (isTRUE(steps > lengths[[1]])) {
      sentence(
        "it shows best in chains of", steps, "steps, which suggests state",
        "that is carried from one step to the next"
      )
    }
  )
}

# A chain that jumps too high at once has a last move that is too low beside its
# first, so moves speak only where nothing else does.
describe_lead <- function(statistics, alpha) {
  direct <- statistics[statistics$kind != "move", ]
  if (!any(direct$p_value < 0.01)) {
    lead <- leading_error(statistics)
    if (lead$kind == "move") {
      return(sentence(
        "at the end of a chain beside its start,", describe_failure(lead)
      ))
    }
  }
  errors <- describe_failures(direct, alpha)
  c(
    sentence("in a long run,", errors[[1]]),
    if (length(errors) > 1) {
      sentence("also,", paste(errors[-1], collapse = "; and "))
    }
  )
}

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

# The variables that chains forget more slowly as they go on, as between modes.
# In a joint check the data are never forgotten, so nothing can be told.
trapped_variables <- function(game) {
  features <- game$experiment$features
  rungs <- utils::tail(seq_along(game$tallies), 2)
  tallies <- lapply(rungs, feature_tally, game = game)
  if (length(rungs) < 2 || any(features$kind == "move")) {
    return(character())
  }
  lengths <- game$experiment$lengths[rungs]
  memory <- lapply(tallies, function(tally) 1 - forgetting(tally))
  excess <- memory[[2]] - memory[[1]]^(lengths[2] / lengths[1])
  chains <- tallies[[2]][, "chains"]
  features$quantity[which(
    features$kind %in% variable_kinds & features$aspect == "location" &
      !features$idle & excess > 0.1 + 3 / sqrt(chains)
  )]
}

# The factor by which a game has too few transitions to rule out `widest_pass`.
shortfall <- function(game, alpha) {
  statistics <- sequential_statistics(game, seq_along(game$tallies), alpha)
  bound <- max(variable_bounds(game, statistics), asked_late_bound(game, alpha))
  (log1p(bound) / log1p(widest_pass))^2
}

# Why the absence of evidence is not a pass, or NULL.
describe_weakness <- function(game, statistics, alpha, limits) {
  experiment <- game$experiment
  features <- experiment$features
  position <- features$kind %in% variable_kinds &
    features$aspect == "location" & (!features$idle | all(features$idle))
  still <- position & !has_moved(feature_tally(game))
  bounds <- sort(variable_bounds(game, statistics), decreasing = TRUE)
  unmoved <- !game$moved[experiment$must_move] %in% TRUE
  unmoved <- c(features$quantity[still], names(experiment$must_move)[unmoved])
  more <- if (time_left(limits) < 1) "Raise `seconds`." else "Raise `budget`."
  widest <- paste("an error of", format_percent(widest_pass))
  if (game$transitions < first_round) {
    c("There were too few transitions to tell.", more)
  } else if (latest_evidence(game) > log(suspicious_wealth)) {
    c(sentence(
      "the evidence is suspicious, though short of `alpha`: it suggests that",
      describe_failure(leading_error(statistics))
    ), more)
  } else if (all(still[position])) {
    "The kernel never moved, so it was not tested."
  } else if (length(unmoved) > 0) {
    sentence("the kernel never moved", name_some(unmoved))
  } else if (any(bounds > widest_pass)) {
    c(sentence(
      "no error showed, but", name_some(names(bounds)[bounds > widest_pass]),
      "moved too little, in this many transitions, to rule out", widest
    ), more)
  } else if (asked_late_bound(game, alpha) > widest_pass) {
    c(sentence(
      "no error showed, but there were too few chains of `max_steps` to rule",
      "out", widest
    ), more)
  }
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

describe_pass <- function(game, statistics, alpha) {
  moves <- statistics$kind == "move" & statistics$aspect == "spread"
  move_bound <- max(0, statistics$ruled_out[moves])
  stuck <- statistics$kind == "mixture" & statistics$std_error > 1 / 4
  trapped <- trapped_variables(game)
  untested <- statistics$quantity %in% rare_values(game) |
    (statistics$kind == "mixture" & any(stuck))
  c(
    describe_bounds(statistics[!untested, ], game$experiment$note, trapped),
    if (any(stuck)) {
      "Chains seldom changed mixture component, so the shares are not tested."
    } else if (length(trapped) > 0) {
      sentence(
        "chains seldom crossed between some regions of",
        paste0(name_some(trapped), ","),
        "such as modes, so the shares of those are not tested"
      )
    },
    if (any(moves) && move_bound <= widest_pass) {
      sentence(
        "steps at the end of a chain are as wide as at its start, to within",
        format_percent(round_up(move_bound))
      )
    },
    describe_longest(game, alpha)
  )
}

describe_bounds <- function(statistics, note, trapped) {
  # Where only its steps bound a variable, they alone are stated.
  loose <- statistics$kind == "coordinate" & statistics$aspect == "spread" &
    statistics$ruled_out > widest_pass
  if (any(loose)) {
    return(sentence(
      "no error showed. The data say far more of",
      name_some(statistics$quantity[loose]), "than any summary predicts, so",
      "only the steps bound an error: give the log likelihood as `statistics`"
    ))
  }
  # Without the shares of its values, a discrete variable has only its shift.
  shifts <- statistics$kind == "discrete" & statistics$aspect == "location"
  if (!any(statistics$kind == "value")) statistics$kind[shifts] <- "coordinate"
  c(sentence(
    "no error showed.",
    if (length(trapped) > 0) "Within a region, this" else "This",
    "rules out", describe_ruled_out(statistics)
  ), note)
}

describe_longest <- function(game, alpha) {
  chains <- vapply(game$tallies, function(tally) tally[1, "chains"], 0)
  longest <- max(which(chains > 0))
  late <- late_bound(game, alpha)
  sentence(
    "the longest chains had",
    paste0(count_of(game$experiment$lengths[[longest]], "step"), ","),
    "and an error that begins only late in them is",
    if (late <= 1) {
      paste("ruled out only above", format_percent(round_up(late)))
    } else {
      "not ruled out"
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
