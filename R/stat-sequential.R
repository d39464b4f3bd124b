# The sequential test behind check_kernel() and check_joint(). It runs rounds of
# chains, bets on their outcomes, and plans each round from the earlier ones
# alone, which keeps the game fair.
#
# An experiment is a list of
# - features: the table of stat-features.R, and whether each `mean` is `exact`;
# - pilot: their values at some exact draws;
# - lengths: the chain lengths to use, rising;
# - run(n, steps): list(start, end), the features at both ends of n independent
#   chains, with any `stray` of run_chains(), any `sighting`, and moved(),
#   which tells the columns that changed; or list(fault);
# - uses: the user's functions, for with_replicates();
# - spent: the transitions that building it took;
# - call_cost, optionally: the cost of starting a chain, in transitions;
# - must_move, optionally: the named columns that no feature follows;
# - revise(sightings), optionally: the experiment for later rounds, which may
#   have further features.

# Plays until the evidence reaches 1 / alpha, a chain breaks, or the `limits`
# end it. `shortfall(game)` is the factor by which it has too few transitions to
# pass.
run_sequential <- function(experiment, alpha, limits, shortfall) {
  with_replicates(limits$budget, experiment$uses, function(run) {
    game <- new_game(experiment)
    pace <- 0
    while (is.null(game$fault) && game$evidence < -log(alpha)) {
      size <- min(
        round_size(game, alpha), allowance(game, limits, shortfall),
        timely_size(game, limits, pace)
      )
      chunks <- plan_round(game, max(size, 0))
      if (length(chunks) == 0) break
      before <- c(game$transitions, time_left(limits))
      player <- chunk_player(game$experiment$run, game$centre, plan_bets(game))
      work <- mean(vapply(chunks, function(x) x$chains * x$steps, 0))
      game <- settle_round(game, chunks, run(chunks, player, work))
      pace <- (game$transitions - before[1]) / (before[2] - time_left(limits))
      # The size of an error says more than one wild point does.
      if (game$evidence < -log(alpha)) game$fault <- game$fault %||% game$stray
    }
    game
  })
}

# The transitions that are left. Past its budget a game goes on while it is
# ahead, or if a pass is within reach. Ville's inequality holds at any stop.
allowance <- function(game, limits, shortfall) {
  used <- game$transitions
  if (used + max(game$experiment$lengths[1] - 1, 0) < limits$budget) {
    return(limits$budget - used)
  }
  if (used >= limits$most || latest_evidence(game) > 0) {
    return(limits$most - used)
  }
  factor <- shortfall(game)
  if (factor > 1 && factor * used < limits$most) limits$most - used else 0
}

# A round that ends in time at the last one's `pace`, and is at first one chain.
timely_size <- function(game, limits, pace) {
  if (is.infinite(limits$end)) {
    return(Inf)
  }
  timely <- min(pace * time_left(limits), 8 * game$transitions)
  if (pace == 0) game$experiment$lengths[[1]] else timely
}

latest_evidence <- function(game) game$looks[nrow(game$looks), 2]

# Tallies and weights have a last row for the learned combination.
new_game <- function(experiment) {
  rungs <- length(experiment$lengths)
  game <- list(
    tallies = rep(list(empty_tally(1)), rungs),
    length_evidence = numeric(rungs),
    call_cost = experiment$call_cost %||% 0, moved = FALSE,
    weight = combination_weight, evidence = 0, transitions = experiment$spent,
    looks = rbind(c(0, 0)), history = cbind(log(combination_weight))
  )
  with_experiment(game, experiment)
}

# Features that are new to the game start with their weight and no tally.
with_experiment <- function(game, experiment) {
  features <- experiment$features
  old <- length(game$centre)
  new <- setdiff(seq_len(nrow(features)), seq_len(old))
  game$experiment <- experiment
  if (length(new) == 0) {
    return(game)
  }
  rows <- c(seq_len(old), old + 1 + seq_along(new), old + 1)
  grown <- function(x, added) rbind(x, added)[rows, , drop = FALSE]
  weight <- (1 - combination_weight) * features$weight[new]
  centre <- ifelse(features$exact, features$mean, colMeans(experiment$pilot))
  game$centre <- c(game$centre, centre[new])
  game$weight <- c(game$weight, weight)[rows]
  game$tallies <- lapply(game$tallies, grown, empty_tally(length(new)))
  game$history <- grown(
    game$history, matrix(log(weight), length(new), ncol(game$history))
  )
  game
}

# The features' rows of one length's tally, or of all together.
feature_tally <- function(game, which = seq_along(game$tallies)) {
  tally <- Reduce(`+`, game$tallies[which])
  tally[-nrow(tally), , drop = FALSE]
}

# One minus the correlation of each feature between the ends of a chain.
forgetting <- function(tally) {
  share <- pmin(tally[, "jump2"] / (2 * tally[, "start2"]), 1)
  replace(share, is.na(share), 0)
}

# Log evidence against a bug grows in proportion to the transitions, from about
# -4. Going half the way that remains wastes few of them, and few rounds.
round_size <- function(game, alpha) {
  evidence <- max(latest_evidence(game), 0)
  growth <- (-log(alpha) - evidence) / (evidence + 4) / 2
  max(first_round, min(max(growth, 0.08), 0.6) * game$transitions)
}

# Short chains learn most from each transition, but cost most to score, and some
# bugs show only in long ones. Every length keeps a share, and one that has been
# winning gets more.
length_shares <- function(game) {
  lengths <- game$experiment$lengths
  features <- game$experiment$features
  forgotten <- vapply(seq_along(lengths), function(i) {
    sum(features$weight * forgetting(feature_tally(game, i)))
  }, 0)
  overhead <- nrow(features) / 200 + game$call_cost
  merit <- 3 * log((forgotten + 1e-9 * lengths) / (lengths + overhead)) +
    pmax(game$length_evidence, 0)
  least <- c(least_shares, rep(0.01, 16))[seq_along(lengths)]
  if (max(lengths) > usual_steps) least[length(lengths)] <- long_share
  # Short chains must not take all the time of a kernel that is dear to call.
  least <- least * (1 + game$call_cost / max(lengths)) /
    (1 + game$call_cost / lengths)
  least + (1 - sum(least)) * proportions(exp(merit - max(merit)))
}

# Chunks of about `size` transitions in all. They depend on nothing but the
# game, so that any plan gives the same result.
plan_round <- function(game, size) {
  lengths <- game$experiment$lengths
  chains <- floor(size * length_shares(game) / lengths)
  chains[1] <- (floor(size) - sum(chains[-1] * lengths[-1])) %/% lengths[1]
  unlist(recursive = FALSE, lapply(which(chains > 0), function(i) {
    counts <- chunk_sizes(chains[i], lengths[i], length(game$centre), size)
    lapply(counts, function(n) list(chains = n, steps = lengths[i], rung = i))
  }))
}

# Chains in each chunk of a round of `size` transitions: enough chunks for a few
# workers, none so small that sending it costs more, and all within the cache.
chunk_sizes <- function(chains, steps, features, size) {
  most <- max(min(max(1000, size / 12) / steps, 2^18 / features), 16)
  diff(round(seq(0, chains, length.out = ceiling(chains / most) + 1)))
}

learned_weights <- function(game) {
  features <- game$experiment$features
  family <- paste(features$kind, features$aspect)
  learn_combination(feature_tally(game), family) / features$bound
}

plan_bets <- function(game) {
  features <- game$experiment$features
  pooled <- feature_tally(game)
  # Where the mean is known, subtract only the part of the start that the end
  # remembers. Rounding can spoil a mean, which the starts themselves betray.
  exact <- features$exact & pooled[, "start"]^2 < 6 * pooled[, "start2"]
  carry <- lapply(seq_along(game$tallies), function(i) {
    1 - exact * forgetting(feature_tally(game, i))
  })
  combination <- learned_weights(game) * !features$idle
  spread <- stats::sd(game$experiment$pilot %*% combination)
  list(
    carry = carry, bound = features$bound,
    watches = !all(game$moved[game$experiment$must_move] %in% TRUE),
    combination = if (spread > 0) combination / (score_limit * spread)
  )
}

# The function that workers run, enclosing no more than it needs.
chunk_player <- function(run, centre, bets) {
  force(run)
  force(centre)
  force(bets)
  function(chunk) {
    ends <- run(chunk$chains, chunk$steps)
    if (!is.null(ends$fault)) {
      return(ends)
    }
    combined <- 0
    if (!is.null(bets$combination)) {
      sums <- lapply(ends[c("start", "end")], function(values) {
        sum <- values %*% bets$combination - sum(centre * bets$combination)
        pmin(pmax(sum, -1), 1)
      })
      combined <- tally_chains(sums$start, sums$end, 0, 1, 1)
    }
    carry <- bets$carry[[chunk$rung]]
    moved <- if (bets$watches) ends$moved() else FALSE
    seen <- list(stray = ends$stray, sighting = ends$sighting, moved = moved)
    c(seen, list(tally = rbind(
      tally_chains(ends$start, ends$end, centre, carry, bets$bound), combined,
      deparse.level = 0
    )))
  }
}

settle_round <- function(game, chunks, results) {
  for (i in seq_along(chunks)) {
    chunk <- chunks[[i]]
    fault <- results[[i]]$fault
    if (is.null(fault)) {
      game$tallies[[chunk$rung]] <- game$tallies[[chunk$rung]] +
        results[[i]]$tally
      game$transitions <- game$transitions + chunk$chains * chunk$steps
      game$moved <- game$moved | results[[i]]$moved
      game$stray <- game$stray %||% results[[i]]$stray
    } else {
      if (is.null(game$fault)) game$fault <- fault
      game$transitions <- game$transitions + fault$transitions
    }
  }
  game <- weigh_evidence(game)
  sightings <- Filter(Negate(is.null), lapply(results, `[[`, "sighting"))
  if (length(sightings) == 0 || is.null(game$experiment$revise)) {
    return(game)
  }
  with_experiment(game, game$experiment$revise(sightings))
}

# Each feature is played on all chains together, and on each length apart, where
# a bug that needs long chains is not diluted by short ones.
weigh_evidence <- function(game) {
  rungs <- length(game$experiment$lengths)
  tallies <- c(game$tallies, list(Reduce(`+`, game$tallies)))
  apart <- rep(single_length_weight / rungs, rungs)
  shares <- c(apart, 1 - sum(apart))
  wealth <- vapply(tallies, log_wealth, game$weight)
  # A gross error would outgrow any weight, however small.
  wealth[which(game$experiment$features$idle), ] <- 0
  by_view <- log_weighted_sums(t(wealth), game$weight)
  by_feature <- log_weighted_sums(wealth, shares) + log(game$weight)
  total <- log_weighted_sums(t(by_view), shares)

  game$length_evidence <- by_view[seq_len(rungs)]
  game$best_view <- which.max(by_view + log(shares))
  game$evidence <- max(game$evidence, total)
  game$looks <- rbind(game$looks, c(game$transitions, total))
  game$history <- cbind(game$history, by_feature, deparse.level = 0)
  game
}

# The experiment without the features that are `idle`, whose wealth goes to the
# rest.
leave_out <- function(experiment, idle) {
  features <- experiment$features
  features$idle <- rep_len(idle, nrow(features))
  features$weight <- proportions(ifelse(features$idle, 1e-300, features$weight))
  if (all(features$idle)) features$weight[] <- 1e-300
  experiment$features <- features
  experiment[c("revise", "must_move")] <- NULL
  experiment
}
