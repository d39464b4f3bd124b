# What a continuous draw does at a wall of the target. It is right if it cannot
# get there, or keeps its old value beyond. It is wrong if it goes through, as
# when a truncation is left out, or is clamped onto the wall.

# NULL, or a fault as in support_fault(), with a `wall` of "passed", "clamped"
# or "unclear".
wall_fault <- function(world, tape, step, sites, test) {
  # The turns of a loop share the search.
  turns <- sum(tape$line %in% tape$line[step$calls]) / length(step$calls)
  wide <- lapply(seq_len(if (turns > 4) 2 else 4 * world$probes), function(i) {
    attempt(run(world, tape, sites, "widely"))
  })
  wide <- Filter(Negate(is.null), wide)
  is_refused <- function(tape) {
    is_ruled_out(world, as_state(world, tape, values_after(tape, step)))
  }
  for (far in Filter(is_refused, wide)) {
    edge <- likely_edge(world, tape, far, step, is_refused)
    if (!is.null(edge)) {
      rows <- own_rows(world, step)
      row <- rows[which.max(abs(edge$y - tape$y)[rows] / world$spread[rows])]
      return(list(row = row, value = edge$y[row], wall = "passed"))
    }
  }
  for (flat in flat_results(tape, wide, own_rows(world, step))) {
    fault <- flat_fault(world, tape, step, flat$far, flat$row)
    if (!is.null(fault)) {
      return(fault)
    }
  }
  NULL
}

# Some runs, `far`, in which a `row` keeps its old value or has one that another
# run gives too.
flat_results <- function(tape, runs, rows) {
  y <- vapply(runs, function(run) run$y[rows], tape$y[rows])
  y <- matrix(y, length(rows))
  values <- unlist(lapply(asplit(y, 2), unique))
  flat <- y != tape$y[rows] &
    (y == tape$x[rows] | y %in% values[duplicated(values)])
  at <- utils::head(which(flat, arr.ind = TRUE), 3)
  Map(\(i, j) list(row = rows[i], far = runs[[j]]), at[, 1], at[, 2])
}

flat_fault <- function(world, tape, step, far, row) {
  value <- far$y[row]
  edge <- likely_edge(world, tape, far, step, \(run) run$y[row] == value)
  if (is.null(edge)) {
    return(NULL)
  }
  rows <- own_rows(world, step)
  change <- function(values) log_ratio_at(world, edge, step, rows, values)
  leaps <- abs(edge$y[row] - value) > 1e-3 * abs(tape$y[row] - value)
  wall <- if (leaps && value == tape$x[row]) {
    past <- edge$y[rows] + 1e-3 * (edge$y - tape$y)[rows]
    if (change(past) > -Inf) "unclear"
  } else {
    # A jump in the log density may be the mass of a point.
    jump <- change(replace(edge$y, row, value)[rows])
    if (abs(jump) < 0.01) "clamped" else "unclear"
  }
  if (!is.null(wall)) list(row = row, value = value, wall = wall)
}

# The last run on the line from `tape` to `far` that is not `beyond`, if the
# draw gets there often enough. Rounding builds walls too, but only hard by a
# leaf's own bound, or where the target underflows.
likely_edge <- function(world, tape, far, step, beyond) {
  sites <- block_sites(world, tape, step)
  w <- tape$w[sites]
  at <- function(share) {
    run_with(world, tape, sites, w + share * (far$w[sites] - w))
  }
  ends <- c(0, 1)
  for (i in 1:20) ends[1 + isTRUE(beyond(at(mean(ends))))] <- mean(ends)
  edge <- at(ends[1])
  level <- log_extended(world, edge, step)
  fall <- sum(site_log_p(world, tape, sites) - site_log_p(world, edge, sites))
  room <- pmin(
    edge$w[sites] - site_bounds(world, edge, sites, "lower"),
    site_bounds(world, edge, sites, "upper") - edge$w[sites]
  )
  if (isTRUE(all(
    fall < -log(least_wall_density), ends[2] < 0.9, room > least_wall_room,
    level > -Inf, !may_underflow(level)
  ))) {
    edge
  }
}
