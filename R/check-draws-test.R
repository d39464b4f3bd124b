# The tests of a comparison (stat-standards.R): of the whole run, of what
# warm-up and lost order might excuse, and of single chains.

judge_comparison <- function(comparison, alpha, flaw) {
  if (is.null(comparison$map)) {
    return(doubt_outcome(comparison$doubt))
  }
  run <- comparison$run
  moments <- comparison$moments
  comparison$doubt <- flaw %||% comparison$doubt
  comparison$moments$frozen_chains <- frozen_chains(run)
  warm_up <- warm_up_rows(comparison$scores, run$lengths, comparison$map)
  test <- with_excuses(comparison, warm_up, alpha) |>
    with_odd_chains(comparison, warm_up, alpha)
  verdict <- draws_verdict(comparison, test, alpha)
  slow <- moments$least_ess < least_effective_draws
  list(
    verdict = verdict$verdict,
    diagnosis = c(verdict$diagnosis, describe_dependence(comparison)),
    p_value = test$p_value, statistics = test$statistics,
    ess = moments$least_ess,
    pictures = run_pictures(
      comparison$scores, comparison$standard$scores, run$lengths,
      comparison$map, c(if (slow) moments$slowest, test$statistics$quantity)
    )
  )
}

# The test of the `moments` of some rows, or of all.
test_rows <- function(comparison, moments, share, most_ess = Inf) {
  features <- comparison$map$features
  compare_moments(moments, comparison$standard, features, share, most_ess)
}

moments_of_chains <- function(comparison, chains, warm_up) {
  chain <- rep(seq_along(comparison$run$lengths), comparison$run$lengths)
  rows <- setdiff(which(chain %in% chains), warm_up)
  lengths <- tabulate(chain[rows])
  scores <- comparison$scores[rows, , drop = FALSE]
  run_moments(scores, comparison$map, lengths[lengths > 0])
}

with_excuses <- function(comparison, warm_up, alpha) {
  share <- 1 - chain_share - stray_share
  moments <- comparison$moments
  test <- test_rows(comparison, moments, share)
  test$statistics <- test_statistics(test, comparison$map$features, alpha)
  test$warm_up <- length(warm_up)
  excused <- function(test, retest, words) {
    if (retest$p_value >= alpha) test$excuse <- words
    test$p_value <- max(test$p_value, retest$p_value)
    test
  }
  if (test$p_value < alpha && length(warm_up) > 0) {
    chains <- seq_along(comparison$run$lengths)
    moments <- moments_of_chains(comparison, chains, warm_up)
    test <- excused(
      test, test_rows(comparison, moments, share),
      "Too early to tell: the draws differ from the target only by their start."
    )
  }
  if (test$p_value < alpha && is.finite(comparison$run$most_ess)) {
    test <- excused(
      test, test_rows(comparison, moments, share, comparison$run$most_ess),
      sentence(
        "the order of the draws is lost. If distinct ones are independent,",
        describe_failure(test$statistics)
      )
    )
  }
  test
}

# One bad chain makes the whole run look slow. It is wrong if it fails by
# itself, while the chains that are not odd agree with the target.
with_odd_chains <- function(test, comparison, warm_up, alpha) {
  standard <- comparison$standard
  chains <- seq_along(comparison$run$lengths)
  odd <- odd_chains(
    comparison$moments$spectra, standard$mean, standard$squared_error
  )
  test$odd_chains <- odd
  if (length(odd) == 0 || is.finite(comparison$run$most_ess)) {
    return(test)
  }
  own <- moments_of_chains(comparison, odd[1], warm_up)
  own <- test_rows(comparison, own, chain_share / length(chains))
  if (own$p_value >= alpha) {
    return(test)
  }
  rest <- moments_of_chains(comparison, chains[-odd], warm_up)
  if (rest$least_ess >= least_effective_draws &&
        test_rows(comparison, rest, 1)$p_value >= alpha) {
    test$p_value <- min(test$p_value, own$p_value)
    test$statistics <- test_statistics(own, comparison$map$features, alpha)
    test$bad_chain <- c(
      sentence(
        "wrong: in chain", paste0(odd[1], ","),
        describe_failure(test$statistics)
      ),
      if (length(odd) > 1) {
        sentence("also odd:", name_some(paste("chain", odd[-1])))
      },
      "The rest of the run agrees with the target."
    )
  }
  test
}

describe_dependence <- function(comparison) {
  run <- comparison$run
  c(
    if (isTRUE(run$permuted)) {
      paste(
        "rstan::extract() shuffles its draws, which hides their",
        "autocorrelation: pass the fit itself."
      )
    } else if (is.finite(run$most_ess)) {
      paste(
        "Values recur out of order, as after resampling or shuffling. Repeats",
        "were allowed for; a pass takes distinct draws to be independent."
      )
    },
    if (comparison$moments$coherent) {
      "The chains move together, which was allowed for."
    }
  )
}

# Long chains that never move, which faster ones beside them can hide.
frozen_chains <- function(run) {
  last <- cumsum(run$lengths)
  Filter(function(chain) {
    rows <- last[chain] + 1 - seq_len(run$lengths[chain])
    varies <- function(j) is_varying(run$x[rows, j])
    is.na(Position(varies, seq_len(ncol(run$x))))
  }, which(run$lengths >= least_effective_draws))
}
