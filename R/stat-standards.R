# What a run is set beside. Each way of knowing the target gives a comparison:
# the `run` as tested, the `map` of its features, its `scores` and `moments`,
# and a `standard` (stat-run-test.R) with some of its points `x` and `scores`.
# It may add a `doubt`, which bars a pass, the `limit` of a pass, and a `remedy`
# for a lack of precision, if a longer run is none.

# Fresh exact draws, enough of them to add little to the error. Even means known
# in theory are sampled, since rounding can bend them: a sparse Dirichlet has
# coordinates that are exactly zero.
exact_comparison <- function(run, target) {
  map <- target_features(target, run$names)
  scores <- point_scores(map, run$x, density = run$density)
  map <- with_suspects(map, scores, if (!has_source(target)) {
    point_scores(map, sample_random(target, pilot_size))
  })
  moments <- run_moments(scores, map, run$lengths)
  size <- min(max(4096, 4 * stats::median(moments$ess)), max(moments$n, 2^17))
  chunks <- ceiling(size * length(map$columns) / 2^21)
  rows <- ceiling(size / chunks)
  sums <- squares <- 0
  for (chunk in seq_len(chunks)) {
    x <- rounded_like(sample_random(target, rows), run$rounding, target)
    exact <- point_scores(map, x)
    totals <- sum_features(exact, map$features, 1L)
    sums <- sums + drop(totals$sums)
    squares <- squares + totals$squares
  }
  size <- rows * chunks
  variance <- pmax(squares / size - (sums / size)^2, 0)
  share <- map$features$kind == "mixture"
  standard <- list(
    mean = ifelse(share, map$features$mean, sums / size), variance = variance,
    squared_error = ifelse(share, 0, variance / size), x = x, scores = exact
  )
  list(
    run = run, map = map, scores = scores, moments = moments,
    standard = standard
  )
}

# A `trusted` run, whose error is reckoned as the run's own is.
reference_comparison <- function(run, trusted, target) {
  own <- seq_len(nrow(run$x))
  run$x <- rounded_like(run$x, trusted$rounding, target)
  x <- rbind(run$x, rounded_like(trusted$x, run$rounding, target))
  x <- with_constants_exact(x)
  run$x <- x[own, , drop = FALSE]
  closeness <- pooled_closeness(x, own)
  pilot <- length(own) + spaced_rows(nrow(trusted$x), 4 * pilot_size)
  map <- target_scorer(
    target, run$names, x[pilot, , drop = FALSE], closeness[pilot],
    holds_whole_numbers(x)
  )
  if (length(map$columns) == 0) {
    return(list(doubt = "Too slow to tell: the reference never moves."))
  }
  map$quantities$name[map$columns == ncol(x) + 1] <- "the overall radius"
  map <- with_features(map)
  scores <- point_scores(map, run$x, density = closeness[own])
  x <- x[-own, , drop = FALSE]
  exact <- point_scores(map, x, density = closeness[-own])
  map <- with_suspects(map, scores, exact)
  moments <- run_moments(scores, map, run$lengths)
  other <- run_moments(exact, map, trusted$lengths)
  fixed <- setdiff(seq_len(ncol(x)), map$columns)
  differ <- Filter(function(j) any(run$x[, j] != x[1, j]), fixed)
  list(
    run = run, map = map, scores = scores, moments = moments,
    standard = list(
      mean = other$mean, variance = other$variance, df = other$df,
      squared_error = squared_errors(
        other, moments$variance, map$features, trusted$most_ess
      ),
      x = x, scores = exact, ess = min(other$least_ess, trusted$most_ess)
    ),
    doubt = if (other$least_ess < least_effective_draws) {
      sentence("too short to tell: the reference has", describe_ess(other))
    } else if (length(differ) > 0) {
      sentence("the reference never moves in", name_some(run$names[differ]))
    },
    limit = "An error that the reference shares cannot be seen.",
    remedy = if (trusted$most_ess < min(moments$least_ess, other$least_ess)) {
      "The reference is shuffled or resampled: give it in sampling order."
    } else if (other$least_ess < moments$least_ess) {
      "A longer reference would help most."
    }
  )
}

# A column such as a sum of shares varies by rounding alone.
with_constants_exact <- function(x) {
  for (j in seq_len(ncol(x))) {
    near <- function(v) all(abs(v - x[1, j]) < 1e-14 * abs(x[1, j]))
    if (near(x[nrow(x), j]) && near(x[, j])) x[, j] <- x[1, j]
  }
  x
}

describe_ess <- function(moments) {
  # Too few must not round to enough.
  ess <- min(signif(moments$least_ess, 2), least_effective_draws - 1)
  paste0(
    "about ", count_of(ess, "effective draw"), " of ",
    moments$slowest, ", and a pass needs ", least_effective_draws
  )
}

# In place of a log density, minus the squared Mahalanobis distance of normal
# scores. The rows `own` and the others teach it in proportion to their
# effective draws, so that it is no more overfitted to one than to the other.
pooled_closeness <- function(x, own) {
  scores_from <- function(rows) {
    pilot <- x[rows, , drop = FALSE]
    colnames(pilot) <- seq_len(ncol(x))
    bound_values(point_scores(sample_scorer(pilot), x), score_limit)
  }
  parts <- list(own, seq_len(nrow(x))[-own])
  z <- scores_from(spaced_rows(nrow(x), pilot_size))
  series <- feature_table("", "", "", "", seq_len(ncol(x)), "location")
  ess <- vapply(parts, function(rows) {
    moments <- feature_moments(z[rows, , drop = FALSE], series)
    share <- moments$variance / (moments$long_run + least_variance)
    length(rows) * min(stats::median(share), 1)
  }, 0) + 1
  sizes <- ceiling(ess * min(lengths(parts) / ess, 4 * pilot_size / sum(ess)))
  rows <- unlist(Map(\(own, n) own[spaced_rows(length(own), n)], parts, sizes))
  z <- scores_from(rows)
  if (ncol(x) > min(sum(ess) / 20, 200)) {
    return(-rowSums(z^2))
  }
  gram <- crossprod(z[rows, , drop = FALSE]) / length(rows)
  -stats::mahalanobis(z, FALSE, gram + diag(1e-6, ncol(x)))
}
