# A race draws a category as the winner among several uniforms or exponentials,
# as in `which.max(log_p - log(-log(runif(k))))`. Each value gives a standard
# exponential time. If the least time over its category's rate wins, the chances
# are in proportion to the rates (Yellott, 1977).

# NULL, or the race's `labels` and whether its values are laid out `by_row`.
as_race <- function(world, tape, line) {
  if (!line_law(world, line)$name %in% c("uniform", "exponential")) {
    return(NULL)
  }
  sites <- line_sites(tape, line)
  for (variable in unique(world$variable[world$discrete & world$read])) {
    rows <- which(world$variable == variable)
    k <- length(sites) / length(rows)
    if (any(
      !k %in% 2:most_thresholds, tape$size[site_calls(tape, sites)] %% k != 0
    )) {
      next
    }
    for (by_row in c(TRUE, FALSE)) {
      race <- list(line = line, labels = seq_len(k), by_row = by_row)
      race$labels <- attempt(race_labels(world, tape, race, sites, rows))
      if (!is.null(race$labels)) {
        return(race)
      }
    }
  }
  NULL
}

race_labels <- function(world, tape, race, sites, rows) {
  tape <- with_gates(world, tape, "shut")
  labels <- vapply(seq_along(race$labels), function(k) {
    y <- run(world, with_winners(world, tape, race, sites, k))$y[rows]
    if (anyNA(y) || is_varying(y)) give_up(reasons$folded)
    y[1]
  }, 0)
  if (!anyDuplicated(labels)) labels
}

# The race that these sites are, if they are all of one.
race_of <- function(world, tape, sites) {
  lines <- unique(site_lines(tape, sites))
  race <- Find(function(race) race$line %in% lines, world$races)
  if (!is.null(race) && length(lines) > 1) give_up(reasons$thresholds)
  race
}

# The sites, with a row for each draw and a column for each category.
race_grid <- function(tape, race, sites) {
  k <- length(race$labels)
  calls <- unique(site_calls(tape, sites))
  sizes <- tape$size[calls]
  if (any(length(sites) != sum(sizes), sizes %% k > 0)) give_up(reasons$folded)
  do.call(rbind, lapply(calls[order(tape$rank[calls])], function(call) {
    matrix(call_sites(tape, call), ncol = k, byrow = race$by_row)
  }))
}

with_times <- function(world, tape, race, grid, times) {
  tape$w[c(grid)] <- site_quantiles(
    world, tape, c(grid), -c(times),
    lower.tail = line_law(world, race$line)$name == "uniform", log.p = TRUE
  )
  tape
}

with_winners <- function(world, tape, race, sites, winners) {
  grid <- race_grid(tape, race, sites)
  with_times(world, tape, race, grid, ifelse(col(grid) == winners, 0, 1))
}

# The first category wins every race among the sites, or else the last.
with_race_ends <- function(world, tape, sites, first) {
  for (race in world$races) {
    own <- sites[site_lines(tape, sites) == race$line]
    if (length(own) == 0) next
    winner <- if (first) 1 else length(race$labels)
    tape <- with_winners(world, tape, race, own, winner)
  }
  tape
}

# The chances, with a row for each draw. Each category's rate is found from the
# time at which it ties with the likeliest, and is 0 if below 2e-9 of that.
race_chances <- function(world, tape, race, sites, rows) {
  grid <- race_grid(tape, race, sites)
  if (nrow(grid) != length(rows)) give_up(reasons$folded)
  winners <- function(times) {
    y <- run(world, with_times(world, tape, race, grid, times))$y[rows]
    if (!all(y %in% race$labels)) give_up(reasons$folded)
    match(y, race$labels)
  }
  leads <- col(grid) == winners(1 + col(grid) * 1e-12)
  rates <- vapply(seq_len(ncol(grid)), function(k) {
    times <- ifelse(leads, 500, 700)
    low <- rep(least <- log(2e-9), nrow(grid))
    for (width in -least / 2^(1:37)) {
      times[, k] <- 500 * exp(low + width)
      low <- low + width * (winners(times) == k)
    }
    exp(low) * (low > least)
  }, numeric(nrow(grid)))
  rates <- replace(matrix(rates, nrow(grid)), leads, 1)
  assert_race(rates, winners)
  rates / rowSums(rates)
}

# The rates must foretell near ties between any categories, at ordinary times.
assert_race <- function(rates, winners) {
  for (i in seq_len(12 + 2 * ncol(rates))) {
    times <- matrix(stats::rexp(length(rates)) + 1e-3, nrow(rates))
    ends <- times / rates
    close <- cbind(
      seq_len(nrow(rates)), draw_categories(0, list(prob = (rates > 1e-4) + 0))
    )
    margin <- sample(c(-1, 1), nrow(rates), TRUE) * exact_tolerance / 2
    times[close] <- apply(ends, 1, min) * rates[close] * (1 + margin)
    if (any(winners(times) != max.col(-times / rates, "first"))) {
      give_up(reasons$folded)
    }
  }
}

log_race <- function(world, tape, race, sites, rows, memo) {
  memo$chances <- memo$chances %||% race_chances(world, tape, race, sites, rows)
  won <- cbind(seq_along(rows), match(tape$y[rows], race$labels))
  list(value = sum(log(memo$chances[won])), slack = 1e-9 * length(rows))
}

steer_race <- function(world, tape, race, sites, rows, wanted) {
  winners <- match(wanted[rows], race$labels)
  if (anyNA(winners) || length(sites) != length(rows) * length(race$labels)) {
    give_up(reasons$unsteerable)
  }
  tape <- run(world, with_winners(world, tape, race, sites, winners))
  if (any(differs(tape$y, wanted)[rows])) give_up(reasons$unsteerable)
  tape
}

# The residuals with each category winning wherever it is likely enough. Where
# it is not, it must be as rare under the target.
race_residuals <- function(world, step, residual, tape) {
  sites <- block_sites(world, tape, step)
  race <- race_of(world, tape, sites)
  if (is.null(race)) {
    return(list())
  }
  chances <- memo_of(residual)$chances
  likely <- chances > least_probed_chance
  leaders <- max.col(chances, "first")
  won_by <- function(winners) {
    other <- run(world, with_winners(world, tape, race, sites, winners))
    settle(world, other, step)
  }
  level <- function(winners) {
    log_marginal(world, won_by(winners), step, new_memos(step))$value
  }
  top <- level(leaders)
  for (cell in some_of(which(!likely), most_edges)) {
    rare <- level(replace(leaders, row(likely)[cell], col(likely)[cell]))
    if (!isTRUE(rare - top < log(least_missed_mass))) {
      give_up(reasons$rare_branch)
    }
  }
  lapply(seq_along(race$labels), function(k) {
    residual(won_by(ifelse(likely[, k], k, leaders)))
  })
}

# The chances may depend on the old values, which no single race need show.
doubt_race <- function(world, step, tape, race, sites) {
  chances <- function(tape) {
    race_chances(world, tape, race, sites, own_rows(world, step))
  }
  here <- chances(tape)
  for (k in some_of(seq_along(race$labels), 4)) {
    end <- run(world, with_winners(world, tape, race, sites, k))
    there <- arrive(world, tape, step$before, state_after(world, end, step))
    if (!all(there$present[step$calls]) ||
          any(differs(here, chances(there), exact_tolerance))) {
      give_up(reasons$irreversible)
    }
  }
}
