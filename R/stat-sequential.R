# The sequential test behind check_kernel() and check_joint(). It runs rounds of
# chains, bets on their outcomes, and plans each round from the earlier ones
# alone, which keeps the game fair.
#
# An experiment is a list of
# - features: the table of R/features.R, and whether each `mean` is `exact`;
# - pilot: their values at some exact draws;
# - lengths: the chain lengths to use, rising;
# - run(n, steps): list(start, end), the features at both ends of n independent
#   chains, with any `stray` of run_chains(); or list(fault);
# - uses: the user's functions, for with_replicates().

# Plays until the evidence reaches 1 / alpha, a chain breaks or the budget ends.
run_sequential <- function(experiment, alpha, budget, spent = 0) {
  with_replicates(budget, experiment$uses, function(run) {
    game <- new_game(experiment, spent)
    while (is.null(game$fault) && game$evidence < -log(alpha)) {
      size <- round_size(game, alpha)
      chunks <- plan_round(game, min(size, budget - game$transitions))
      if (length(chunks) == 0) break
      player <- chunk_player(experiment$run, game$centre, plan_bets(game))
      work <- mean(vapply(chunks, function(x) x$chains * x$steps, 0))
      game <- settle_round(game, chunks, run(chunks, player, work))
      # The size of an error says more than one wild point does.
      if (game$evidence < -log(alpha)) game$fault <- game$fault %||% game$stray
    }
    game
  })
}

# Tallies and weights have a last row for the learned combination.
new_game <- function(experiment, spent) {
  features <- experiment$features
  pilot <- experiment$pilot
  weight <- c((1 - combination_weight) * features$weight, combination_weight)
  list(
    features = features, pilot = pilot, lengths = experiment$lengths,
    centre = ifelse(features$exact, features$mean, colMeans(pilot)),
    tallies = lapply(experiment$lengths, function(steps) {
      empty_tally(nrow(features) + 1)
    }),
    length_evidence = numeric(length(experiment$lengths)),
    weight = weight, evidence = 0, transitions = spent,
    looks = rbind(c(0, 0)), history = cbind(log(weight))
  )
}

# The features' rows of one length's tally, or of all together.
feature_tally <- function(game, which = seq_along(game$lengths)) {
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
  evidence <- max(game$looks[nrow(game$looks), 2], 0)
  growth <- (-log(alpha) - evidence) / (evidence + 4) / 2
  max(first_round, min(max(growth, 0.08), 0.6) * game$transitions)
}

# Short chains learn most from each transition, but cost most to score, and some
# bugs show only in long ones. Every length keeps a share, and one that has been
# winning gets more.
length_shares <- function(game) {
  lengths <- game$lengths
  forgotten <- vapply(seq_along(lengths), function(i) {
    sum(game$features$weight * forgetting(feature_tally(game, i)))
  }, 0)
  scoring_cost <- nrow(game$features) / 200
  merit <- 3 * log((forgotten + 1e-9 * lengths) / (lengths + scoring_cost)) +
    pmax(game$length_evidence, 0)
  least <- c(0.02, 0.1, 0.04, 0.03)[seq_along(lengths)]
  least + (1 - sum(least)) * proportions(exp(merit - max(merit)))
}

# Chunks of about `size` transitions in all. They depend on nothing but the
# game, so that any plan gives the same result.
plan_round <- function(game, size) {
  lengths <- game$lengths
  chains <- floor(size * length_shares(game) / lengths)
  chains[1] <- (floor(size) - sum(chains[-1] * lengths[-1])) %/% lengths[1]
  cells <- 2^18
  most <- pmin(max(1000, size / 12) / lengths, cells / nrow(game$features))
  pieces <- ceiling(chains / pmax(most, 16))
  unlist(recursive = FALSE, lapply(which(chains > 0), function(i) {
    counts <- diff(round(seq(0, chains[i], length.out = pieces[i] + 1)))
    lapply(counts, function(n) list(chains = n, steps = lengths[i], rung = i))
  }))
}

plan_bets <- function(game) {
  features <- game$features
  pooled <- feature_tally(game)
  # Where the mean is known, subtract only the part of the start that the end
  # remembers. Rounding can spoil a mean, which the starts themselves betray.
  exact <- features$exact & pooled[, "start"]^2 < 6 * pooled[, "start2"]
  carry <- lapply(seq_along(game$lengths), function(i) {
    1 - exact * forgetting(feature_tally(game, i))
  })
  family <- paste(features$kind, features$aspect)
  combination <- learn_combination(pooled, family) / features$bound
  spread <- stats::sd(game$pilot %*% combination)
  list(
    carry = carry, bound = features$bound,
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
    list(stray = ends$stray, tally = rbind(
      tally_chains(ends$start, ends$end, centre, carry, bets$bound), combined,
      deparse.level = 0
    ))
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
      game$stray <- game$stray %||% results[[i]]$stray
    } else {
      if (is.null(game$fault)) game$fault <- fault
      game$transitions <- game$transitions + fault$transitions
    }
  }
  weigh_evidence(game)
}

# Each feature is played on all chains together, and on each length apart, where
# a bug that needs long chains is not diluted by short ones.
weigh_evidence <- function(game) {
  rungs <- length(game$lengths)
  tallies <- c(game$tallies, list(Reduce(`+`, game$tallies)))
  apart <- rep(single_length_weight / rungs, rungs)
  shares <- c(apart, 1 - sum(apart))
  wealth <- vapply(tallies, log_wealth, game$weight)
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
