# From a trial (check-chains.R) and its experiment to the result of a check:
# play the game, and before blaming the kernel, see that it was fairly tried.

# `experiment_for(trial, limits)` gives the experiment of the trial's kernel, or
# of some of its updates.
judge_trial <- function(subject, trial, experiment_for, alpha, limits) {
  judge <- function(trial, alpha, limits, left_out = NULL) {
    experiment <- with_own_stream(experiment_for(trial, limits))
    experiment$call_cost <- call_cost(trial, limits)
    if (!is.null(left_out)) experiment <- left_out(experiment)
    judge_experiment(subject, trial, experiment, alpha, limits)
  }
  if (is.null(trial$kernel$updates)) {
    judge(trial, alpha, limits)
  } else {
    judge_sweep(trial, judge, experiment_for, alpha, limits)
  }
}

# What a call costs beyond its steps, in transitions. It is measured only under
# a limit on time, since otherwise the seed alone must fix the result.
call_cost <- function(trial, limits) {
  if (is.infinite(limits$end) || !trial$kernel$counts) {
    return(0)
  }
  drawn <- with_own_stream(trial$draw(1))
  seconds <- vapply(c(1, 1, 5), function(steps) {
    before <- time_left(limits)
    with_own_stream(ends_from(trial, drawn, 1, steps))
    before - time_left(limits)
  }, 0)
  step <- max(seconds[3] - seconds[2], 1e-4) / 4
  if (seconds[2] > 1e-3) seconds[2] / step else 0
}

judge_experiment <- function(subject, trial, experiment, alpha, limits) {
  if (!is.null(experiment$fault)) {
    return(fault_check(subject, experiment$fault, alpha, experiment$spent))
  }
  game <- run_sequential(experiment, alpha, limits, function(game) {
    shortfall(game, alpha)
  })
  if (!is.null(game$fault)) {
    return(fault_check(subject, game$fault, alpha, game$transitions))
  }
  outcome <- sequential_outcome(game, alpha, limits)
  if (outcome$verdict != "pass" && time_left(limits) > 0) {
    outcome <- second_look(outcome, trial, game, limits)
  }
  kernel_check(
    subject, trial, outcome$transitions %||% game$transitions,
    outcome$verdict, outcome$diagnosis,
    p_value = exp(-game$evidence), alpha = alpha,
    statistics = outcome$statistics, evidence = evidence_paths(game),
    class = "mcmclab_sequential_check"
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

untimely_check <- function(subject, trial, alpha) {
  kernel_check(
    subject, trial, 0, "inconclusive",
    "Exact draws are too slow to make enough in time. Raise `seconds`.",
    alpha = alpha
  )
}

second_look <- function(outcome, trial, game, limits) {
  drawn <- with_own_stream(trial$draw(8))
  if (sets_seed(function() ends_from(trial, drawn, 1, 1))) {
    outcome$verdict <- "inconclusive"
    outcome$diagnosis <- c(
      paste(
        "The kernel sets the seed itself, so every call uses the same random",
        "numbers, and it was not tested."
      ),
      "Remove its `set.seed()`, or give it a fresh seed at every call."
    )
  } else if (outcome$verdict == "fail") {
    not_random <- describe_no_randomness(trial, drawn)
    outcome$diagnosis <- c(
      not_random, outcome$diagnosis, describe_sorting(trial, drawn),
      describe_other_causes(trial, outcome$statistics)
    )
    hidden <- has_hidden_state(trial, drawn)
    if (hidden && is.null(not_random)) {
      outcome <- allow_for_state(outcome, follow_error(game, limits), trial)
    } else if (hidden) {
      # Its generator runs on within a call, so its long run may be right.
      outcome[c("verdict", "diagnosis")] <- list("inconclusive", not_random)
    }
  }
  outcome
}

describe_other_causes <- function(trial, statistics) {
  space <- trial$space
  variables <- column_variables(space)
  arrays <- variables[is_discrete(space) & duplicated(variables)]
  lead <- match(bare_names(leading_error(statistics)$quantity), space$names)
  c(
    if (variables[lead] %in% arrays) {
      sentence(
        "if the values of", variables[lead], "are arbitrary labels, the kernel",
        "and the exact draws must number them in the same way"
      )
    },
    if (!trial$with_data && !can(trial$target, "constant")) {
      "This takes it that the target's `sample` is right."
    }
  )
}

# The packed ends of chains of `steps` from some of the points `drawn`.
ends_from <- function(trial, drawn, which, steps) {
  rows <- rep(seq_along(drawn$points), each = trial$kernel$points) %in% which
  data <- drawn$data[which]
  x <- drawn$x[rows, , drop = FALSE]
  states <- start_states(trial, drawn$points[which], x, data)
  run_chains(trial, states, steps, data)$end
}

describe_no_randomness <- function(trial, drawn) {
  ends <- replicate(
    2, with_own_stream(ends_from(trial, drawn, 1:8, 4)),
    simplify = FALSE
  )
  # Only a move to a fraction cannot be repeated by chance.
  moved <- sum(ends[[1]] != drawn$x & ends[[1]] %% 1 != 0)
  if (identical(ends[[1]], ends[[2]]) && moved > 0) {
    paste(
      "The kernel is not random: a point always gives the same result. If it",
      "has a seed of its own, as MCMCpack's samplers do, give it a fresh one",
      "at every call, such as `seed = sample.int(1e9, 1)`."
    )
  }
}

describe_sorting <- function(trial, drawn) {
  starts <- rbind(drawn$x)
  ends <- with_own_stream(ends_from(trial, drawn, 1:8, 1))
  is_sorted <- function(x) {
    steps <- diff(t(x))
    all(steps >= 0) || all(steps <= 0)
  }
  groups <- split(seq_len(ncol(starts)), column_variables(trial$space))
  sorted <- Filter(function(own) {
    length(own) > 1 && !is.null(ends) && !is_sorted(starts[, own]) &&
      is_sorted(ends[, own]) && is_sorted(with_own_stream({
      ends_from(trial, trial$draw(24), 1:24, 1)[, own]
    }))
  }, groups)
  if (length(sorted) > 0) {
    sentence(
      "the kernel returns", name_some(names(sorted)), "in sorted order, unlike",
      "the exact draws. If that is to stop label switching, sort the target's",
      "or the prior's draws in the same way"
    )
  }
}

# Whether a chain goes elsewhere, on the same random numbers, if it is started
# afresh from its bare point at every step, with a call for another chain
# between. If not, its next point depends on its last alone.
has_hidden_state <- function(trial, drawn, steps = 16) {
  if (!is.null(trial$kernel$start)) {
    return(TRUE)
  }
  afresh <- function(i) {
    points <- drawn$points[i]
    for (step in seq_len(steps)) {
      with_own_stream(ends_from(trial, drawn, 8, 1), other)
      chains <- run_chains(trial, points, 1, drawn$data[i])
      if (!is.null(chains$fault)) break
      points <- bare_points(trial, chains)
    }
    chains$end
  }
  other <- random_streams(1)[[1]]
  differs <- function(i, stream) {
    !isTRUE(all.equal(
      with_own_stream(ends_from(trial, drawn, i, steps), stream),
      with_own_stream(afresh(i), stream)
    ))
  }
  !is.na(Position(\(i) differs(i, random_streams(1)[[1]]), 1:4))
}

# The ends of chains, without whatever else their states carry.
bare_points <- function(trial, chains) {
  space <- trial$space
  if (!has_varying_length(space)) {
    starting_points(trial$kernel, space, chains$end)
  } else if (is.list(space$like)) {
    lapply(chains$ends, function(end) end[names(end) %in% names(space$like)])
  } else {
    lapply(chains$ends, c)
  }
}

allow_for_state <- function(outcome, followed, trial) {
  outcome$transitions <- followed$transitions
  long <- paste("chains of", count_of(followed$steps %||% 0, "step"))
  if (followed$outcome == "lasts") {
    outcome$diagnosis <- c(outcome$diagnosis, sentence("it lasts in", long))
    return(outcome)
  }
  outcome$verdict <- "inconclusive"
  outcome$diagnosis <- c(
    if (followed$outcome == "fades") {
      sentence(
        "the kernel has hidden state, which starts out of balance: its first",
        "steps from an exact draw are off, but the error fades in", long
      )
    } else {
      paste(
        "The kernel's first steps from an exact draw are off. It may have",
        "hidden state that starts out of balance, and there were too few",
        "transitions left to see whether the error lasts."
      )
    },
    if (is.null(trial$kernel$start)) {
      paste(
        "Write it with `new_kernel()`, whose `start` draws the hidden state",
        "from its law given the point."
      )
    } else {
      paste(
        "See `?new_kernel`: `start` must draw the hidden state from its law",
        "given the point."
      )
    }
  )
  outcome
}
