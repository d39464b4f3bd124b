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
    if (late <= 0.99) {
      paste("ruled out only above", format_percent(round_up(late)))
    } else {
      "not ruled out"
    }
  )
}
