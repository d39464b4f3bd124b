# One simulation of check_calibration(): from a true theta to its ranks.

# A list of the `ranks` (as quantiles in (0, 1)), the number of draws `kept`,
# `rough_ranks` against one draw alone, and `summaries` of the data; or of
# a `problem`, with its theta and data.
rank_simulation <- function(model, theta) {
  data <- model$simulate(theta)
  report <- function(text) list(problem = text, theta = theta, data = data)
  draws <- tryCatch(model$fit(data), error = identity)
  if (inherits(draws, "error")) {
    return(report(paste("threw an error:", conditionMessage(draws))))
  }
  variables <- model$space$names
  x <- read_draws(draws, model$space, "fit(data)")$x
  if (!all(is.finite(x))) {
    return(report("returned draws that are not finite"))
  }
  x <- rbind(
    pack_point(model$space, theta), thin_rows(x, nrow(x) / most_ranked_draws)
  )
  colnames(x) <- variables
  values <- cbind(x, statistic_values(model, x, data))
  draws <- values[-1, , drop = FALSE]
  rank_among <- function(draws) {
    pool <- rbind(values[1, ], draws)
    joint <- joint_quantities(pool[, seq_along(variables), drop = FALSE])
    rank_first_row(cbind(pool, joint))
  }
  lag <- independent_lag(draws)
  thinned <- if (lag < nrow(draws)) thin_rows(draws, lag) else random_row(draws)
  list(
    ranks = rank_among(thinned), kept = nrow(thinned),
    rough_ranks = rank_among(random_row(draws)),
    summaries = model$summarise(list(data))
  )
}

# Every `lag`th row, counting back from the last, which is furthest from the
# chain's start.
thin_rows <- function(x, lag) {
  x[rev(seq(nrow(x), 1, by = -ceiling(lag))), , drop = FALSE]
}

# Draws may come in any order, even sorted, so no fixed one stands for the rest.
random_row <- function(x) {
  x[sample.int(nrow(x), 1), , drop = FALSE]
}

# The lag at which draws are nearly independent: twice the autocorrelation time
# of the slowest location or spread. A single draw has a valid rank however slow
# the chain, so that is what a chain of unknown speed keeps.
independent_lag <- function(draws) {
  n <- nrow(draws)
  if (n < least_reliable_ess) {
    return(n)
  }
  scores <- rank_scores(draws)
  if (looks_independent(cbind(scores, abs(scores)))) {
    return(1)
  }
  moments <- feature_moments(scores, data.frame(
    column = seq_len(ncol(draws)),
    shape = rep(c("location", "spread"), each = ncol(draws)),
    partner = 0L, partner_shape = NA
  ))
  varies <- moments$variance > least_variance
  time <- max(1, moments$long_run[varies] / moments$variance[varies])
  if (n / time < least_reliable_ess) n else 2 * time - 1
}

# No repeated draw and no visible autocorrelation.
looks_independent <- function(series) {
  n <- nrow(series)
  series <- series - rep(colMeans(series), each = n)
  this <- series[-1, , drop = FALSE]
  last <- series[-n, , drop = FALSE]
  noise <- stats::qnorm(0.02 / ncol(series), lower.tail = FALSE) / sqrt(n)
  all(rowSums(this != last) > 0) &&
    all(colSums(this * last) <= min(noise, 0.4) * colSums(series^2))
}

rank_scores <- function(x) {
  x[] <- stats::qnorm((apply(x, 2, rank) - 0.5) / nrow(x))
  x
}

# The first row's rank in each column, ties broken at random, and spread over
# its cell: exactly uniform if the rows are exchangeable, however many they are.
rank_first_row <- function(pool) {
  first <- rep(pool[1, ], each = nrow(pool))
  ties <- colSums(pool == first)
  (colSums(pool < first) + ties * stats::runif(ncol(pool))) / nrow(pool)
}

# Quantities that see what the margins do not: the Mahalanobis distance, and
# products of pairs. They treat all rows alike, which keeps them exchangeable.
joint_quantities <- function(pool) {
  size <- ncol(pool)
  if (size == 1) {
    return(NULL)
  }
  z <- rank_scores(pool)
  distance <- if (nrow(z) > 3 * size) {
    stats::mahalanobis(z, FALSE, crossprod(z) / nrow(z) + diag(0.01, size))
  } else {
    rowSums(z^2)
  }
  pairs <- pairs_of(seq_len(size), fine_detail_limit)
  products <- z[, pairs[, 1], drop = FALSE] * z[, pairs[, 2], drop = FALSE]
  names <- colnames(pool)
  colnames(products) <- paste(names[pairs[, 1]], "and", names[pairs[, 2]])
  cbind(`the joint posterior` = distance, products)
}

# The user's statistics at each row of `x`, which holds flattened thetas.
statistic_values <- function(model, x, data) {
  if (length(model$statistics) == 0) {
    return(NULL)
  }
  thetas <- unpack_points(model$space, x)
  values <- user_statistics(model, thetas, list(data))
  if (anyNA(values)) abort_argument("statistics()", "numbers", "NA or NaN")
  colnames(values) <- model$statistic_names
  values
}
