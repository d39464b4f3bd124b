#' Does a finished run follow the target?
#'
#' Compares the draws of an MCMC run with exact draws of the target, allowing
#' for autocorrelation. It tells a run that is wrong (`"fail"`) from one that is
#' too slow or too short to judge (`"inconclusive"`). To test a sampler however
#' slowly it mixes, use [check_kernel()].
#'
#' @section What is tested:
#' The quantities are the coordinates, the log density and, where the target
#' was built from normals or can be mapped to them, those underlying normals and
#' their log density. Each is mapped to normal scores, and tested for location,
#' spread, skew, tails and the mass of some ranges of quantiles. Pairs are
#' tested for dependence, and mixture components and the values of discrete
#' variables for their share. Every statistic is bounded, so the target needs no
#' moments. See [mcmclab_check] for the units of the errors.
#'
#' @section Standard errors:
#' The variance of each mean is estimated from the run's slowest cosine
#' components. Their number is set by the statistic that mixes worst, and is the
#' degrees of freedom of a Student test, so a short run needs stronger evidence.
#' Variance that the target has and the run has not shown is taken to mix at
#' that worst rate, and a run that is still pushing into a heavy tail is allowed
#' the mass at its frontier. The error of the exact draws is added, and a
#' weighted Bonferroni correction holds the chance of any false alarm near or
#' below `alpha`.
#'
#' @section Verdicts:
#' A pass needs about 200 effective draws of the slowest statistic. A draw that
#' is not finite or lies outside the support fails, as does one that leaves the
#' bulk for a place that exact draws reach with probability below 1e-20. A run
#' that mixes well but never finds part of the target, such as a second mode,
#' also fails: its draws are wrong, even if its kernel is right. Remove warm-up
#' first; a failure that warm-up alone explains is reported as inconclusive. A
#' chain that is a copy of another counts once.
#'
#' @param draws A vector, a matrix or data frame with one draw a row, an array
#'   of iterations by chains by variables, a list of chains of any lengths, any
#'   coda or posterior object, or the result of `mcmc::metrop()`,
#'   `adaptMCMC::MCMC()` or `rmcmc::sample_chain()`. Columns are matched to
#'   the target's [variables by name][variable_names], or else by position.
#'   Bookkeeping columns (`lp__`, `.chain`,
#'   row numbers) and a data frame's empty rows are ignored, and draws with a
#'   `.log_weight` are resampled.
#' @param target The distribution that they should follow.
#' @param alpha The chance of failing a right sampler.
#' @return A [check result][mcmclab_check] with the further fields `n_draws`,
#'   `n_chains` and `effective_draws` (of the slowest statistic).
#' @references
#' Lazarus, E., Lewis, D. J., Stock, J. H. and Watson, M. W. (2018). HAR
#' inference: recommendations for practice. *Journal of Business and Economic
#' Statistics* 36, 541-559.
#' @examples
#' set.seed(1)
#' target <- std_normal(2) |> transform_elongate(0.3)
#' draws <- run_chain(kernel_rwm(target, 2), init = c(0, 0), n = 20000)
#' check_draws(draws, target)
#' check_draws(1.2 * draws, target)
#' check_draws(draws[1:300, ], target)
#' @export
check_draws <- function(draws, target, alpha = 1e-3) {
  assert_distribution(target, "draws")
  alpha <- as_number(alpha, above = 0, below = 1)
  judge_run(read_run(draws, target, "draws"), target, alpha)
}

read_run <- function(draws, target, arg) {
  run <- read_draws(draws, space_of(target), arg)
  with_exact_sums(without_copies(run), target)
}

# Chains that were given the same seed hold no more than one of them does.
without_copies <- function(run) {
  ends <- run$x[cumsum(run$lengths), , drop = FALSE]
  if (!anyDuplicated(ends)) {
    return(run)
  }
  chain <- rep(seq_along(run$lengths), run$lengths)
  copy <- duplicated(split(run$x, chain)) & run$lengths >= least_draws
  if (any(copy)) {
    run$x <- run$x[!copy[chain], , drop = FALSE]
    run$lengths <- run$lengths[!copy]
    run$notes <- c(run$notes, sentence(
      "ignored", count_of(sum(copy), "chain"), "identical to an earlier one:",
      "give each chain its own seed"
    ))
  }
  run
}

judge_run <- function(run, target, alpha) {
  n <- nrow(run$x)
  space <- space_of(target)
  names <- space$names %||% colnames(run$x) %||% column_labels(space)
  density <- known_density(target, run$x)
  invalid <- describe_invalid(run, density, target, names)
  outcome <- if (!is.null(invalid)) {
    list(verdict = "fail", diagnosis = invalid, p_value = 0)
  } else if (n < least_draws) {
    list(verdict = "inconclusive", p_value = NA, diagnosis = sentence(
      "too short to tell: a verdict needs hundreds of draws, not", n
    ))
  } else {
    map <- target_features(target, names)
    judge_scores(point_scores(map, run$x, density = density), run, map, alpha)
  }
  strays <- if (outcome$verdict != "fail") describe_strays(run, density, target)
  if (!is.null(strays)) {
    outcome[c("verdict", "diagnosis", "p_value")] <- list("fail", strays, 0)
  }
  ess <- if (is.null(outcome$ess)) NA_real_ else outcome$ess
  effort <- paste(
    count_of(n, "draw"), "in", count_of(length(run$lengths), "chain")
  )
  if (!is.na(ess)) {
    effort <- paste0(effort, ", at worst ", format_number(ess), " effective")
  }
  new_check(
    "Draws", outcome$verdict, c(outcome$diagnosis, run$notes), outcome$p_value,
    alpha, outcome$statistics, effort,
    n_draws = n, n_chains = length(run$lengths), effective_draws = ess,
    pictures = outcome$pictures, class = "mcmclab_check_draws"
  )
}

# Draws that were saved to six digits, as Stan saves them, miss a simplex by
# more than the density allows.
with_exact_sums <- function(run, target) {
  largest <- 0
  for (columns in domain_columns(space_of(target), "simplex")) {
    total <- rowSums(run$x[, columns, drop = FALSE])
    near <- which(abs(total - 1) < 1e-4)
    run$x[near, columns] <- run$x[near, columns] / total[near]
    largest <- max(largest, abs(total[near] - 1))
  }
  if (largest > 1e-8) {
    run$notes <- c(run$notes, sentence(
      "sums that missed 1 by up to", format(largest, digits = 2),
      "were put down to rounding"
    ))
  }
  run
}

judge_scores <- function(scores, run, map, alpha) {
  map <- with_suspect_pairs(map, scores)
  moments <- run_moments(scores, map)
  reference <- reference_moments(map, stats::median(moments$ess), nrow(scores))
  test <- compare_moments(moments, reference, map$features, alpha)
  moments$frozen_chains <- frozen_chains(run)
  warm_up <- warm_up_rows(scores, run$lengths, map)
  if (test$p_value < alpha && length(warm_up) > 0) {
    later <- run_moments(scores[-warm_up, , drop = FALSE], map)
    retest <- compare_moments(later, reference, map$features, alpha)
    test$blames_warm_up <- retest$p_value >= alpha
    test$p_value <- max(test$p_value, retest$p_value)
  }
  c(
    draws_verdict(test, moments, map$features, length(warm_up), alpha),
    test[c("p_value", "statistics")],
    list(
      ess = moments$least_ess,
      pictures = run_pictures(
        scores, reference$scores, run$lengths, map,
        c(if (moments$least_ess < least_effective_draws) moments$slowest,
          test$statistics$quantity)
      )
    )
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

# Feature moments, with the effective draws of each and of the slowest. The
# unclamped scores join in for that, as they still move far from the target.
run_moments <- function(scores, map) {
  n <- nrow(scores)
  continuous <- which(!map$quantities$kind %in% share_kinds)
  unclamped <- feature_table(
    "", map$quantities$name[continuous], "", map$quantities$kind[continuous],
    continuous, "unclamped"
  )
  series <- rbind(map$features[names(unclamped)], unclamped)
  moments <- feature_moments(scores, series)
  constant <- moments$variance <= least_variance
  frozen <- constant & series$shape == "unclamped" & series$kind == "coordinate"
  # Negative autocorrelation earns no credit.
  long_run <- pmax(moments$long_run, moments$variance)
  ess <- ifelse(constant, n, n * moments$variance / long_run)
  ess[frozen] <- 1
  single <- series$kind != "pair"
  tested <- seq_len(nrow(map$features))
  list(
    n = n, mean = moments$mean[tested], variance = moments$variance[tested],
    long_run = long_run[tested], ess = ess[tested], least_ess = min(ess),
    frontier = frontier_mass(scores, continuous),
    df = if (any(frozen)) 1 else moments$df,
    slowest = series$quantity[single][which.min(ess[single])],
    frozen = series$quantity[frozen]
  )
}

# The same moments of exact draws, enough of them to add little to the error.
# Even means known in theory are sampled, since rounding can bend them: a sparse
# Dirichlet has coordinates that are exactly zero.
reference_moments <- function(map, ess, n) {
  size <- min(max(4096, 4 * ess), max(n, 2^17))
  chunks <- ceiling(size * length(map$columns) / 2^21)
  rows <- ceiling(size / chunks)
  sums <- squares <- 0
  for (chunk in seq_len(chunks)) {
    scores <- point_scores(map, sample_random(map$target, rows))
    totals <- sum_features(scores, map$features, 1L)
    sums <- sums + drop(totals$sums)
    squares <- squares + totals$squares
  }
  size <- rows * chunks
  mean <- sums / size
  variance <- pmax(squares / size - mean^2, 0)
  share <- map$features$kind == "mixture"
  list(
    mean = ifelse(share, map$features$mean, mean), variance = variance,
    squared_error = ifelse(share, 0, variance / size), scores = scores
  )
}

compare_moments <- function(run, reference, features, alpha) {
  # A run that has missed a rare region has too small a variance as well as a
  # wrong mean. Charge what is missing at the slowest rate, and allow for one
  # more visit to the most extreme value.
  unseen <- pmax(reference$variance - run$variance, 0)
  visit <- max(1 / run$least_ess, run$frontier)
  std_error <- sqrt(
    run$long_run / run$n + unseen / run$least_ess +
      (features$bound * visit)^2 + reference$squared_error
  )
  shift <- run$mean - reference$mean
  p_value <- 2 * stats::pt(-abs(shift) / std_error, run$df) / features$weight
  p_value <- if (run$df < least_df) rep(1, length(shift)) else pmin(p_value, 1)
  levels <- unique(features$weight)
  critical <- stats::qt(alpha * levels / 2, run$df, lower.tail = FALSE)
  list(
    p_value = min(p_value),
    statistics = error_table(
      features, shift, std_error, p_value,
      critical[match(features$weight, levels)], run$df
    )
  )
}

# Past the dimension at which all pairs are tested, adds those that look most
# correlated, and pays for the search by counting every pair as tested. The
# search reads fewer rows as the dimension grows, which bounds its cost.
with_suspect_pairs <- function(map, scores) {
  columns <- source_columns(map)
  size <- length(columns)
  if (size <= all_pairs_limit || size > 2000) {
    return(map)
  }
  rows <- seq(1, nrow(scores), by = ceiling(nrow(scores) * size^2 / 4e8))
  z <- bound_values(scores[rows, columns, drop = FALSE], score_limit)
  strength <- abs(crossprod(z)) * upper.tri(diag(size))
  top <- arrayInd(order(strength, decreasing = TRUE)[1:16], dim(strength))
  found <- pair_features(
    map$quantities$name, matrix(columns[top], ncol = 2), "location", "location"
  )
  searched <- 0.1
  found <- cbind(
    found,
    dimension = map$dimension, mean = NA, weight = searched / choose(size, 2)
  )
  map$features$weight <- map$features$weight * (1 - searched)
  map$features <- rbind(
    map$features, found[!found$statistic %in% map$features$statistic, ]
  )
  map
}

# For each chain that starts where exact draws hardly ever fall, the rows before
# it reaches typical values of the quantities that began so far out.
warm_up_rows <- function(scores, lengths, map) {
  continuous <- !map$quantities$kind %in% c("discrete", share_kinds)
  far <- stats::qnorm(1e-3 / max(sum(continuous), 1), lower.tail = FALSE)
  rows <- Map(function(before, length) {
    start <- scores[before + 1, ]
    half <- before + seq_len(length %/% 2)
    arrivals <- vapply(which(continuous & abs(start) > far), function(j) {
      match(TRUE, sign(start[j]) * scores[half, j] < 1, nomatch = 1L)
    }, 0L)
    before + seq_len(max(arrivals, 1) - 1)
  }, cumsum(lengths) - lengths, lengths)
  unlist(rows)
}
