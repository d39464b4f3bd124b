# A run against a density alone. A right kernel leaves the target as it is, so
# draws that follow the target do not drift when Metropolis steps move them.

# A comparison (stat-standards.R) of some of the run's draws with the same after
# probing. A feature that forgets a share of its start drifts by that share of
# its error.
probe_comparison <- function(run, target, past_deadline) {
  rows <- spaced_rows(nrow(run$x), most_probed)
  lengths <- tabulate(chain_of(run, rows))
  run[c("x", "density", "lengths")] <- list(
    run$x[rows, , drop = FALSE], run$density[rows], lengths[lengths > 0]
  )
  start <- unrounded(run, target)
  if (start$blurred > most_blurred) {
    return(list(doubt = sentence(
      "too coarse to tell: the density of", format_percent(start$blurred),
      "of the draws depends on digits that they lack. Save more digits or, if",
      "a variable is discrete, give it as an integer in `like`"
    )))
  }
  probe <- run_probe(start$x, start$density, target, past_deadline)
  x <- rounded_like(probe$x, run$rounding, target)
  density <- probe$density
  if (!identical(x, probe$x)) density <- log_density(target, x)
  map <- target_scorer(target, run$names, x, density)
  slow <- which(probe$forgotten < least_forgotten)
  doubt <- if (length(slow) > 0) {
    sentence(
      "too hard to tell: in", count_of(probe$steps, "Metropolis step"),
      "on the density, the draws moved too little in",
      paste0(name_some(run$names[slow]), "."), "Write the density in",
      "variables that depend on each other less, or use a `target_reference()`"
    )
  }
  if (length(map$columns) == 0) {
    return(list(doubt = doubt %||% "The target has only one point."))
  }
  map <- with_features(map)
  scores <- point_scores(map, run$x, density = run$density)
  ends <- point_scores(map, x, density = density)
  map <- with_suspects(map, scores, ends)
  moments <- run_moments(scores, map, run$lengths)
  standard <- drift_standard(scores, ends, map$features, moments)
  list(
    run = run, map = map, scores = scores, moments = moments, doubt = doubt,
    standard = c(standard, list(x = x, scores = ends)),
    limit = paste(
      "A density alone cannot show a mode that the run never finds, nor the",
      "weights of modes far apart."
    )
  )
}

drift_standard <- function(scores, ends, features, moments) {
  n <- nrow(scores)
  groups <- split(seq_len(nrow(features)), seq_len(nrow(features)) %/% 256)
  parts <- do.call(rbind, lapply(groups, function(rows) {
    end <- sum_features(ends, features[rows, ], n)$sums
    change <- end - sum_features(scores, features[rows, ], n)$sums
    drift <- colMeans(change)
    batches <- min(n, 4 * most_cosines)
    sums <- rowsum(change, ceiling(seq_len(n) * batches / n))
    slowest <- cosine_coefficients(sums, drift, n)[seq_len(moments$df), ]
    data.frame(
      drift, noise = colMeans(change^2) - drift^2,
      long_run = colMeans(matrix(slowest^2, moments$df)),
      variance = pmax(colMeans(end^2) - colMeans(end)^2, 0)
    )
  }))
  both <- parts$variance + moments$variance
  forgotten <- ifelse(both > least_variance, parts$noise / both, 1)
  forgotten <- pmin(pmax(forgotten, 1 / n), 1)
  # The run's own error is counted apart from this, which is the probe's.
  noise <- pmax(
    parts$long_run / forgotten^2 - moments$long_run,
    parts$noise / forgotten^2 - moments$variance, 0
  )
  list(
    mean = moments$mean + parts$drift / forgotten, variance = parts$variance,
    squared_error = noise / n + (features$bound / (n * forgotten))^2
  )
}

# Moves every row of `x` until each variable has `forgotten` most of its start,
# or the effort is spent. Each kind of move is tried once, and then chosen by
# what it did for the slowest variable.
run_probe <- function(x, density, target, past_deadline) {
  space <- space_of(target)
  bounds <- column_bounds(space)
  chart <- open_chart(space)
  u <- start <- chart$to(x)
  moves <- probe_moves(u, space)
  watched <- intersect(informative_columns(space), which(diff(bounds) > 0))
  place <- bounded_place(start, watched)
  first <- now <- place(u)
  gains <- matrix(0, length(moves), length(watched))
  most <- min(most_probe_steps, probe_budget %/% nrow(x))
  showing <- isTRUE(getOption("progressr.enable", interactive()))
  if (showing) cli::cli_progress_bar("Probing the density", total = most)
  for (step in seq_len(most)) {
    trying <- step <= length(moves)
    k <- if (trying) step else sample.int(length(moves), 1, prob = appeal)
    proposal <- moves[[k]](u)
    points <- chart$from(proposal$u)
    proposed <- suppressWarnings(with_own_stream(log_density(target, points)))
    log_ratio <- proposed - density + proposal$log_ratio +
      chart$log_volume(proposal$u) - chart$log_volume(u)
    taken <- which(log(stats::runif(nrow(x))) < log_ratio & proposed < Inf)
    u[taken, ] <- proposal$u[taken, ]
    x[taken, ] <- points[taken, ]
    density[taken] <- proposed[taken]
    before <- now
    now <- place(u)
    gains[k, ] <- colMeans((now - before)^2)
    forgotten <- colMeans((now - first)^2) /
      (column_variances(now) + column_variances(first) + least_variance)
    appeal <- (gains[, which.min(forgotten)] + 1e-9)^2
    if (showing) cli::cli_progress_update()
    if (past_deadline() || (!trying && all(forgotten > enough_forgotten))) break
  }
  list(
    x = x, density = density, steps = step,
    forgotten = replace(rep(1, ncol(x)), watched, forgotten)
  )
}

# A function that maps these `columns` into (-1, 1), around the bulk of `start`.
bounded_place <- function(start, columns) {
  start <- bound_values(start[, columns, drop = FALSE], 1e100)
  centre <- rep(apply(start, 2, stats::median), each = nrow(start))
  scale <- apply(start, 2, stats::IQR)
  scale <- rep(ifelse(scale > 0, scale, 1), each = nrow(start))
  function(u) tanh((u[, columns, drop = FALSE] - centre) / scale)
}

# Maps `to` and `from` coordinates in which continuous variables have no bounds,
# by logs and logits, and the `log_volume` of the way back.
open_chart <- function(space) {
  bounds <- column_bounds(space)
  free <- measure_of(space$domains) == "length"
  ends <- colSums(is.finite(bounds)) * free
  edge <- ifelse(is.finite(bounds[1, ]), bounds[1, ], bounds[2, ])
  span <- ifelse(ends == 2, diff(bounds), 2 * is.finite(bounds[1, ]) - 1)
  list(
    to = function(x) {
      for (j in which(ends > 0)) {
        open <- if (ends[j] == 2) stats::qlogis else log
        x[, j] <- open((x[, j] - edge[j]) / span[j])
      }
      x
    },
    from = function(u) {
      for (j in which(ends > 0)) {
        close <- if (ends[j] == 2) stats::plogis else exp
        u[, j] <- edge[j] + span[j] * close(u[, j])
      }
      u
    },
    log_volume = function(u) {
      logits <- u[, ends == 2, drop = FALSE]
      logits[] <- stats::dlogis(logits, log = TRUE)
      rowSums(u[, ends == 1, drop = FALSE]) + rowSums(logits)
    }
  )
}
