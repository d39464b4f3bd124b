# The verdict of check_calibration(), in words.

# A list of the `verdict`, its `diagnosis`, and whether `more` simulations might
# change it. `statistics` are the tests of a `run` of the `model`.
calibration_verdict <- function(statistics, run, model, alpha) {
  outcome <- function(verdict, diagnosis, more = FALSE) {
    list(verdict = verdict, diagnosis = diagnosis, more = more)
  }
  p_value <- min(statistics$p_value)
  if (p_value < alpha) {
    return(outcome("fail", c(
      describe_miscalibration(statistics, alpha),
      suggest_label_switching(statistics, run, model, alpha),
      position_note(model$found, model$returns$names)
    )))
  }
  promising <- p_value < promising_calibration
  flaw <- describe_unrankable(statistics, run, model)
  doubt <- flaw %||% calibration_doubt(statistics, run, model)
  if (is.null(doubt)) {
    found <- c(
      describe_calibration(statistics, model), describe_summarised(model$space)
    )
    return(outcome("pass", found, promising))
  }
  enough <- is.null(flaw) && nrow(run$ranks) >= least_simulations
  outcome("inconclusive", doubt, promising || enough)
}

# Why no number of simulations would give a pass; or NULL.
describe_unrankable <- function(statistics, run, model) {
  coarse <- model$ranked[model$continuous][which(run$steps > coarsest_step)]
  if (length(coarse) > 0) {
    sentence(
      "too coarse to tell: the draws of", name_some(coarse), "are rounded to",
      "steps wider than their standard deviation. Keep more digits"
    )
  } else if (run$slow) {
    sentence(
      "too slow to tell: `fit` returns too few effective draws to rank the",
      "truth among, and should aim for 100 or more"
    )
  } else if (nrow(bounded_rows(statistics, c("spread", "share"))) == 0) {
    sentence(
      "too little to tell: all that is ranked ties so often that no error is",
      "ruled out. Rank a parameter, or a statistic that is continuous in one"
    )
  }
}

# Why a run that rejects nothing is still no pass; or NULL.
calibration_doubt <- function(statistics, run, model) {
  widest <- max(0, bounded_rows(statistics, c("spread", "share"))$ruled_out)
  wild <- wild_parameters(run, model)
  if (min(statistics$p_value) < suspicious_calibration) {
    c(
      "The evidence is suspicious, but short of a fail: raise `n_sims`.",
      sentence("it may be that", calibration_faults(statistics, 1)[1])
    )
  } else if (nrow(run$ranks) < least_simulations) {
    sentence("too few simulations to tell: a pass needs", least_simulations)
  } else if (length(wild) > 0) {
    sentence(
      "a few draws of", name_some(wild), "are so far out that its standard",
      "deviation is many times its error. They are wild, or its tails are too",
      "heavy for ranks to test: look at them"
    )
  } else if (widest > widest_pass) {
    sentence(
      "too little to tell: an error of", format_percent(widest_pass),
      "is not ruled out.", if (model$seeded) {
        "Every `fit` uses the same seed, so remove it, or return more draws"
      } else {
        "Raise `n_sims`"
      }
    )
  }
}

# Ranks hardly notice one wild draw in a hundred, but a posterior's sd does.
wild_parameters <- function(run, model) {
  errors <- (run$truth - run$centre) / run$width
  squares <- colMeans(errors[, model$continuous, drop = FALSE]^2, na.rm = TRUE)
  model$ranked[model$continuous][which(squares < least_squared_error)]
}

# The rows on which a pass states a bound.
bounded_rows <- function(statistics, aspect) {
  scaled <- statistics$kind %in% c("coordinate", "quantity")
  statistics[
    statistics$aspect %in% aspect & (scaled | statistics$aspect == "share"),
  ]
}

describe_calibration <- function(statistics, model) {
  bound <- function(rows, format) format(round_up(max(rows$ruled_out)))
  shifts <- bounded_rows(statistics, "location")
  shares <- bounded_rows(statistics, "share")
  nouns <- c(coordinate = "parameter", quantity = "statistic")
  clauses <- c(
    if (nrow(shifts) > 0) {
      paste(
        "a shift above", bound(shifts, format_number),
        "standard deviations or a scale error above",
        bound(bounded_rows(statistics, "spread"), format_percent), "in any",
        paste(collapse = " ", c(
          if (any(statistics$kind %in% c("discrete", "value"))) "continuous",
          paste(nouns[names(nouns) %in% shifts$kind], collapse = " or ")
        ))
      )
    },
    if (nrow(shares) > 0) {
      paste(
        "an error above", bound(shares, format_points),
        "in the probability of any common value"
      )
    }
  )
  paste(
    sentence("no error found: this rules out", list_words(clauses)),
    "That is for errors common to all data sets. Ignoring part of the data",
    "shows only if a summary of the data or one of `statistics`, such as the",
    "log likelihood, depends on that part."
  )
}

describe_miscalibration <- function(statistics, alpha, most = 3) {
  faults <- calibration_faults(statistics[statistics$p_value < alpha, ], most)
  vapply(seq_along(faults), function(k) {
    sentence(paste0(if (k > 1) "also, ", faults[[k]]))
  }, "")
}

# Clauses on the `most` clearest distinct errors among `rows`. One that several
# quantities share is named once.
calibration_faults <- function(rows, most) {
  if (most == 1) rows <- rows[1, ]
  rows <- distinct_faults(rows)
  faults <- vapply(seq_len(nrow(rows)), function(i) name_fault(rows[i, ]), "")
  group <- paste(faults, rows$kind, rows$aspect, rows$error > 0)
  vapply(utils::head(unique(group), most), function(one) {
    alike <- which(group == one)
    paste0(
      "the posterior ", faults[[alike[1]]], ": ",
      detail_fault(rows[alike[1], ]),
      if (length(alike) > 1) {
        paste(", and likewise in", name_some(rows$quantity[alike[-1]]))
      }
    )
  }, "", USE.NAMES = FALSE)
}

# An error moves many statistics. This keeps each variable's clearest in its
# margin and in how it follows the data, and then whatever those do not explain.
# A shift in the log likelihood is no shift of the posterior, so it comes last.
distinct_faults <- function(rows) {
  variable <- function(rows) sub(" = .*", "", rows$quantity)
  clearest <- function(kinds) {
    own <- rows[rows$kind %in% kinds, ]
    parts <- split(own, factor(variable(own), unique(variable(own))))
    do.call(rbind, c(list(own[0, ]), lapply(parts, leading_error)))
  }
  # One fault in following the data shows in several ways. These say the most.
  plain <- rows$kind %in% dependence_kinds & rows$aspect == "correlation"
  rows$z <- rows$z * (1 + plain * ifelse(rows$kind == "own", 1.5, 0.75))
  margins <- clearest(c("coordinate", "discrete", "value"))
  # A shift feigns a narrow posterior, but no error of scale feigns a shift.
  shifted <- rows[
    rows$kind == "coordinate" & rows$aspect == "location" & abs(rows$z) > 4 &
      rows$quantity %in% margins$quantity[margins$aspect == "spread"],
  ]
  margins <- rbind(margins, shifted)
  follows <- clearest(dependence_kinds)
  follows <- follows[
    follows$aspect == "correlation" | !variable(follows) %in% variable(margins),
  ]
  first <- rbind(margins, follows)
  pairs <- clearest("pair")
  explained <- vapply(strsplit(pairs$quantity, " and "), function(names) {
    any(names %in% variable(first))
  }, NA)
  first <- rbind(first, pairs[!explained, ])
  indirect <- first$quantity %in% rows$quantity[rows$kind == "quantity"]
  first <- first[!indirect, ]
  rbind(
    first[order(first$p_value, -abs(first$z)), ],
    if (nrow(first) == 0) clearest("overall"), clearest("quantity")
  )
}

name_fault <- function(row) {
  high <- row$error > 0
  switch(paste(row$kind, row$aspect),
    `own correlation` = paste(
      "moves too", if (high) "little" else "far", "with the data"
    ),
    `own dependence` = ,
    `prediction dependence` = ,
    `data dependence` = "has the wrong width for some data sets",
    `prediction correlation` = ,
    `data correlation` = "does not follow the data as it should",
    `pair correlation` = "has the wrong dependence",
    `value spread` = if (high) "is too unsure" else "is too sure",
    `value share` = "has the wrong probabilities",
    if (row$kind == "quantity") {
      "misjudges a quantity"
    } else if (row$aspect == "location") {
      "is shifted"
    } else if (endsWith(row$aspect, "spread")) {
      if (high) "is too wide" else "is too narrow"
    } else {
      "has the wrong shape"
    }
  )
}

detail_fault <- function(row) {
  if (row$kind %in% dependence_kinds) {
    paste0(
      "the ", row$statistic, " is ",
      format_number(bound_values(row$error, 1)), " and should be 0"
    )
  } else if (row$kind == "value" && row$aspect == "spread") {
    paste(
      "its chances of", row$quantity, "are too",
      if (row$error > 0) "far from" else "near", "0 or 1"
    )
  } else {
    describe_failure(row)
  }
}

# Where parameters fail that would not if they were sorted in every theta.
suggest_label_switching <- function(statistics, run, model, alpha) {
  rejected <- statistics$quantity[statistics$p_value < alpha]
  suspects <- Filter(function(group) {
    sum(model$ranked[group] %in% rejected) > 1
  }, model$switchable)
  if (length(suspects) == 0) {
    return(NULL)
  }
  run$ranks[, seq_along(model$ranked)] <- run$sorted_ranks
  sorted <- test_ranks(run, model, alpha)
  explained <- Filter(function(group) {
    evidence <- function(rows) {
      own <- rows$quantity %in% model$ranked[group]
      rows[own & !rows$kind %in% dependence_kinds, ]
    }
    strongest <- function(rows) max(0, abs(evidence(rows)$z))
    all(evidence(sorted)$p_value > alpha) &&
      strongest(sorted) < strongest(statistics) / 2
  }, suspects)
  if (length(explained) > 0) {
    sentence(
      "this may be label switching:", name_some(model$ranked[explained[[1]]]),
      "show no such error once they are sorted. If their order means nothing,",
      "sort them in `statistics` and leave them out of `variables`"
    )
  }
}

# Whether a fit breaks depends on its data and not on the truth, so the ranks of
# the rest are still uniform. But a fit that breaks does not pass.
with_broken_fits <- function(outcome, broken, total) {
  threw <- gathered(broken, "threw")
  first <- broken[[which.min(threw)]]
  assert_sound_data(first$data)
  report <- c(
    sentence(
      "in", sum(threw == first$threw), "of",
      paste0(count_of(total, "simulation"), ","), "`fit`",
      sub("\\.$", "", first$problem)
    ),
    "The fields `theta` and `data` hold the first such case."
  )
  rest <- outcome$diagnosis
  if (outcome$verdict == "fail") {
    outcome$diagnosis <- c(rest, report)
  } else {
    if (!is.null(outcome$statistics)) {
      rest[1] <- sub("^(.)", "In the rest, \\L\\1", rest[1], perl = TRUE)
    }
    outcome$diagnosis <- c(report, rest)
    outcome$verdict <- "inconclusive"
    if (!all(threw) || length(threw) > most_thrown * total) {
      outcome[c("verdict", "p_value", "more")] <- list("fail", 0, FALSE)
    }
  }
  c(outcome, first[c("theta", "data")])
}

# A seed set there can make the simulations unlike the model that `fit` assumes.
describe_seed_setters <- function(names) {
  sentence(
    list_words(paste0("`", names, "`")),
    if (length(names) > 1) "set" else "sets", "the seed, so the simulations",
    "may not be draws from the model. Call `set.seed()` once, before the check"
  )
}
