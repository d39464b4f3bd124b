# Whether an error lasts. A kernel with state beyond its point starts that state
# out of balance, and can be wrong for its first steps though its long run is
# right. So the statistic that showed the error is followed in longer and longer
# chains, until its drift is seen to keep its size or to fade.

# For a game that has failed: the `outcome` ("lasts", "fades" or "unknown"), the
# `steps` of the chains that showed it, and the `transitions` now used in all.
follow_error <- function(game, limits) {
  with_replicates(limits$most, game$experiment$uses, function(run) {
    lead <- measure_peak(telling_statistic(game), game, limits, run)
    found <- list(
      outcome = "unknown", transitions = game$transitions + sum(lead$spent)
    )
    judged <- function(drift) judge_drift(drift, lead) != "unknown"
    for (steps in long_lengths(game, lead, limits)) {
      sticky_cost <- 1.5 * least_long_chains * steps
      left <- limits$most - found$transitions - sticky_cost
      if (left < least_long_chains * steps || time_left(limits) <= 0) break
      drift <- drift_in(game$experiment, lead, steps, left, limits, run, judged)
      found$transitions <- found$transitions + drift$chains * steps
      outcome <- judge_drift(drift, lead, final = TRUE)
      if (outcome == "lasts") {
        found$transitions <- found$transitions + sticky_cost
        if (is_sticky(game$experiment, steps, run)) next
      }
      if (outcome != "unknown") {
        found[c("outcome", "steps")] <- list(outcome, steps)
      }
      if (!needs_longer_chains(drift, outcome)) break
      if (outcome == "fades") {
        lead$faded <- TRUE
        lead[c("peak", "least_peak")] <- drift$size - 1:2 * drift$error
      }
    }
    found
  })
}

# The game stops as soon as it can, so it knows the size of the drift only
# roughly. Short chains are cheap, and fresh ones owe nothing to that luck.
measure_peak <- function(lead, game, limits, run) {
  left <- (limits$most - game$transitions) / 4
  short <- 4 * lead$steps <= max(game$experiment$lengths)
  chains <- if (isTRUE(short)) 2 * least_long_chains else chains_to_see(lead)
  if (is.null(lead) || left < chains * lead$steps) {
    return(lead)
  }
  drift <- drift_in(
    game$experiment, lead, lead$steps, left, limits, run,
    function(drift) drift$size > 8 * drift$error
  )
  lead$spent <- drift$chains * lead$steps
  if (is.finite(drift$size) && drift$size > 4 * drift$error) {
    lead[c("peak", "least_peak")] <- drift$size - 1:2 * drift$error
  }
  lead
}

# Whether many chains stand still for their whole second half, as when a noisy
# estimate traps them. Their hidden state is then still far from its balance.
is_sticky <- function(experiment, steps, run) {
  player <- halves_player(experiment$run, steps)
  halves <- run(rep(1, least_long_chains), player, steps)
  # A kernel that drew no more numbers in the longer chain did not try to move.
  stuck <- function(half, whole) {
    identical(half$end, whole$end) && !identical(half$stream, whole$stream)
  }
  same <- function(others) {
    mean(mapply(function(a, b) stuck(a[[1]], b[[2]]), halves, others))
  }
  same(halves) - same(rev(halves)) > most_stuck
}

# One chain's ends half way and in full, on the same random numbers.
halves_player <- function(run, steps) {
  list(run, steps)
  function(chains) {
    lapply(ceiling(steps / 2:1), function(steps) {
      with_stream_kept(
        list(end = run(chains, steps)$end, stream = current_stream())
      )
    })
  }
}

# A chain that remembers its start may not yet have shed its error, and what is
# left of a fading error may last.
needs_longer_chains <- function(drift, outcome) {
  switch(outcome,
    lasts = drift$memory > 0.1 + 2 / sqrt(drift$chains),
    fades = drift$size > 3 * drift$error,
    FALSE
  )
}

# The sum of features that has done best, as its `weights`, signed so that it
# drifts upwards; its `peak` drift and `least_peak`, in chains of `steps`; and
# its `mean` and `spread` at so many exact `starts`. NULL if no chain length
# shows it. A last move differs from a first one for good, so moves cannot tell.
telling_statistic <- function(game) {
  features <- game$experiment$features
  pooled <- feature_tally(game)
  usable <- features$kind != "move"
  evidence <- game$history[, ncol(game$history)]
  best <- which.max(replace(evidence, !c(usable, TRUE), -Inf))
  weights <- if (best > nrow(features)) {
    usable * learned_weights(game)
  } else {
    as.double(seq_along(usable) == best)
  }
  rungs <- vapply(seq_along(game$tallies), function(i) {
    tally <- feature_tally(game, i)
    drift <- sum(weights * tally[, "drift"])
    drift / c(tally[1, "chains"], sqrt(sum(weights^2 * tally[, "jump2"])))
  }, numeric(2))
  direction <- sign(rungs[2, which.max(abs(rungs[2, ]))])
  weights <- direction * weights
  rungs <- direction * rungs
  clear <- which(rungs[2, ] > 2)
  if (length(clear) == 0) {
    return(NULL)
  }
  pilot <- game$experiment$pilot %*% weights
  chains <- pooled[1, "chains"]
  total <- sum(pilot) +
    sum(weights * (chains * game$centre + pooled[, "start"]))
  # Less some standard errors, since the greatest is partly luck.
  less <- function(errors) rungs[1, clear] * (1 - errors / rungs[2, clear])
  list(
    weights = weights, faded = FALSE, spread = stats::sd(pilot),
    starts = chains + length(pilot), mean = total / (chains + length(pilot)),
    peak = max(less(1)), least_peak = max(less(2)),
    steps = game$experiment$lengths[clear][which.max(less(2))]
  )
}

chains_to_see <- function(lead) {
  max((5 * lead$spread / lead$peak)^2, 2 * least_long_chains)
}

# Multiples of the game's longest chains, from the greatest that is cheap. A
# gross error takes few chains to see, and can take long to fade.
long_lengths <- function(game, lead, limits) {
  if (is.null(lead)) {
    return(NULL)
  }
  ladder <- max(game$experiment$lengths) * c(1, 4, 16)
  cheap <- min(2 * limits$budget, (limits$most - game$transitions) / 2)
  first <- max(ladder[1], ladder[ladder * chains_to_see(lead) <= cheap])
  c(ladder[ladder >= first], 4 * max(ladder))
}

# Runs more and more chains of `steps`, until their drift is known `enough`.
drift_in <- function(experiment, lead, steps, left, limits, run, enough) {
  ends <- NULL
  player <- statistic_player(experiment$run, lead$weights, steps)
  repeat {
    wanted <- max(2 * least_long_chains, NROW(ends) / 2)
    chains <- floor(min(wanted, left / steps - NROW(ends)))
    sizes <- chunk_sizes(chains, steps, length(lead$weights), chains * steps)
    ends <- rbind(ends, do.call(rbind, run(sizes, player, steps * mean(sizes))))
    drift <- estimate_drift(ends, lead)
    spent <- (nrow(ends) + 1) * steps > left || time_left(limits) <= 0
    if (spent || enough(drift)) {
      return(drift)
    }
  }
}

statistic_player <- function(run, weights, steps) {
  list(run, weights, steps)
  function(chains) {
    ends <- run(chains, steps)
    if (!is.null(ends$fault)) {
      return(matrix(NA, chains, 2))
    }
    cbind(ends$start %*% weights, ends$end %*% weights)
  }
}

# The drift's `size` and standard `error`, with the starts as a control variate,
# and the `memory` that ends have of them. Chains that break do not fade.
estimate_drift <- function(ends, lead) {
  if (anyNA(ends)) {
    return(list(size = Inf, error = 0, memory = 0, chains = nrow(ends)))
  }
  n <- nrow(ends)
  starts <- lead$starts + n
  ends <- ends - (lead$starts * lead$mean + sum(ends[, 1])) / starts
  memory <- stats::cov(ends)[1, 2] / max(stats::var(ends[, 1]), 1e-300)
  memory <- min(max(memory, 0), 1)
  moved <- ends[, 2] - memory * ends[, 1]
  variance <- stats::var(moved) / n + ((1 - memory) * lead$spread)^2 / starts
  list(size = mean(moved), error = sqrt(variance), memory = memory, chains = n)
}

# A drift that has faded once must level off to count as lasting. In the `final`
# word, a clear drift that has hardly shrunk is enough.
judge_drift <- function(drift, lead, final = FALSE) {
  range <- (drift$size + c(-2.5, 2.5) * drift$error) / lead$peak
  steady <- drift$size > max(0.85 * lead$peak, 3.5 * drift$error)
  lasts <- range[1] > (if (lead$faded) 0.85 else 0.75) || final && steady
  shrunk <- range[2] < 0.95 * lead$least_peak / lead$peak
  # A drift that is known well, and is neither, is settled by longer chains.
  unsettled <- !lasts && range[1] > 0.5 && range[2] < 1
  if (shrunk || unsettled) "fades" else if (lasts) "lasts" else "unknown"
}
