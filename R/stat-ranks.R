# One simulation of check_calibration(): from a true theta to its ranks.

# A list of the truth's place among the `thinned` draws and against a `single`
# one, and `summaries` of the data; or of a `problem`, with its theta and data.
rank_simulation <- function(model) {
  case <- draw_case(model)
  draws <- call_fit(model, case$data)
  if (inherits(draws, "error")) {
    problem <- paste("threw an error:", conditionMessage(draws))
    return(c(case, problem = problem, threw = TRUE))
  }
  draws <- read_fit(draws, model$returns)
  if (!all(is.finite(draws$x))) {
    row <- draws$x[which.min(is.finite(rowSums(draws$x * 0))), ]
    problem <- paste("returned", describe_not_finite(model$returns, row))
    return(c(case, problem = problem, threw = FALSE))
  }
  continuous <- model$ranked[model$continuous]
  rounding <- find_rounding(draws$x[, continuous, drop = FALSE])
  values <- ranked_values(model, case, draws, rounding)
  draws <- values[-1, , drop = FALSE]
  smooth <- draws[, model$continuous, drop = FALSE]
  steps <- rounding_steps(smooth, rounding)
  lag <- max(independent_lag(draws), repeat_lag(smooth, steps))
  thinned <- if (lag < nrow(draws)) thin_rows(draws, lag) else random_row(draws)
  list(
    thinned = place_truth(model, rbind(values[1, ], thinned)),
    single = place_truth(model, rbind(values[1, ], random_row(draws))),
    summaries = model$summarise(list(case$data)), steps = steps
  )
}

# The parameters and the user's statistics: at the truth, and then at the draws.
# The truth gets the `rounding` of the draws, so that it is one of their kind.
ranked_values <- function(model, case, draws, rounding) {
  n <- nrow(draws$x)
  rows <- thin_rows(matrix(seq_len(n)), n / most_ranked_draws)
  truth <- pack_sample(model$space, list(case$theta), "prior()")
  continuous <- model$ranked[model$continuous]
  truth[, continuous] <-
    round_columns(truth[, continuous, drop = FALSE], rounding)
  x <- rbind(truth[, model$returns$names], draws$x[rows, , drop = FALSE])
  values <- x[, model$ranked, drop = FALSE]
  if (length(model$statistics) > 0) {
    thetas <- if (is.null(draws$thetas)) {
      unpack_points(model$returns, x)
    } else {
      lapply(
        c(list(case$theta), draws$thetas[rows]), restrict_theta,
        model$space, model$returns
      )
    }
    values <- cbind(values, statistic_values(model, thetas, case$data))
  }
  without_rounding(values)
}

# The first row of `pool` is the truth. Under a right fit the rows are
# exchangeable, so its `ranks` are independent of all that treats them alike:
# each column's `centre`, `width`, `tail_power` and share of `ties`.
place_truth <- function(model, pool) {
  parameters <- pool[, seq_along(model$ranked), drop = FALSE]
  hits <- value_indicators(model$values, parameters)
  statistics <- pool[, seq_len(ncol(pool)) > ncol(parameters), drop = FALSE]
  own <- cbind(parameters, hits, statistics)
  sorted <- bound_values(own, 1e100)
  sorted[] <- sorted[order(col(sorted), sorted)]
  list(
    ranks = rank_first_row(cbind(own, joint_quantities(parameters))),
    sorted_ranks = rank_first_row(sort_within(parameters, model$switchable)),
    hits = hits[1, ], kept = nrow(pool) - 1, centre = colMeans(sorted),
    width = sqrt(column_variances(sorted)), tail_power = tail_power(sorted),
    ties = colMeans(diff(sorted) == 0), truth = bound_values(own[1, ], 1e100)
  )
}

# The power of a normal whose tails are as long as each `sorted` column's.
tail_power <- function(sorted) {
  n <- nrow(sorted)
  depth <- pmax(round(c(0.025, 0.25) * (n + 1)), 1)
  spans <- sorted[n + 1 - depth, , drop = FALSE] - sorted[depth, , drop = FALSE]
  normal <- stats::qnorm(depth / (n + 1))
  log(abs(spans[1, ] / spans[2, ])) / log(normal[1] / normal[2])
}

# Sorts each row within each group of columns.
sort_within <- function(x, groups) {
  for (group in groups) {
    part <- x[, group]
    x[, group] <- matrix(part[order(row(part), part)], nrow(x), byrow = TRUE)
  }
  x
}

# Every `lag`th row, counting back from the last, which is furthest from the
# chain's start.
thin_rows <- function(x, lag) {
  x[rev(seq.int(nrow(x), 1, by = -ceiling(lag))), , drop = FALSE]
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

# The step to which each column is rounded, in its standard deviations.
rounding_steps <- function(draws, rounding) {
  if (!is_rounded(rounding)) {
    return(numeric(ncol(draws)))
  }
  cells <- colMeans(cell_widths(draws, rounding))
  ifelse(cells > 0, cells / apply(draws, 2, stats::sd), 0)
}

# Repeats of a continuous draw show dependence even where the order of the rows
# hides it, as after shuffling or resampling. Those that rounding to these
# `steps` would cause in normal draws do not count.
repeat_lag <- function(draws, steps) {
  if (ncol(draws) == 0) {
    return(1)
  }
  key <- row_keys(draws)
  by_chance <- (length(key) - 1) * prod(pmin(steps / sqrt(4 * pi), 1))
  2 * (sum(tabulate(match(key, key))^2) / length(key) - by_chance) - 1
}

# No repeated draw and no visible autocorrelation.
looks_independent <- function(series) {
  n <- nrow(series)
  series <- centre_columns(series)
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
  if (size < 2) {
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

statistic_values <- function(model, thetas, data) {
  values <- with_own_stream(user_statistics(model, thetas, list(data)))
  if (anyNA(values)) abort_argument("statistics()", "numbers", "NA or NaN")
  colnames(values) <- model$statistic_names
  values
}

# Simulations as matrices with a row for each. Among slow chains, those that
# seem fast are those that happen to be narrow, so thinning each by its own
# speed would fail a right fit.
stack_simulations <- function(simulations) {
  thinned <- lapply(simulations, `[[`, "thinned")
  slow <- stats::median(gathered(thinned, "kept")) < least_ranked_draws
  places <- if (slow) lapply(simulations, `[[`, "single") else thinned
  stack <- function(field, from) do.call(rbind, lapply(from, `[[`, field))
  run <- lapply(stats::setNames(nm = names(places[[1]])), stack, places)
  run$kept <- drop(run$kept)
  colnames(run$ranks) <- make.unique(colnames(run$ranks))
  c(run, list(
    summaries = stack("summaries", simulations), slow = slow,
    steps = apply(stack("steps", simulations), 2, stats::median)
  ))
}
