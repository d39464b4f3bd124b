# Random walks go wrong at the edge of the support, where they are clamped or
# reflected, and a few sweeps seldom get there. So a walk is led to it, and a
# proposal down each of its branches.

# `found`, unless the step does worse at an edge or in another branch.
judge_edges <- function(world, base, plan, gate, found) {
  if (found$verdict != "right") {
    return(found)
  }
  discrete <- any(world$discrete[found$rows])
  branches <- attempt(branch_runs(world, base, gate))
  edges <- if (world$calls < few_calls) {
    c(
      attempt(window_runs(world, base, gate)),
      edge_runs(world, base, gate, discrete),
      attempt(end_runs(world, base, found$rows))
    )
  }
  doubts <- c(
    reasons$ways_back, reasons$no_return, reasons$branch,
    if (discrete || length(branches) > 0) reasons$way_back
  )
  for (tape in c(branches, edges)) {
    there <- judge_gate_at(world, tape, plan, gate, 1, "as it is")
    if (there$verdict == "wrong" || any(there$reason %in% doubts)) {
      return(there)
    }
  }
  found
}

# A run for each set of lines by which the proposal can be made, if there are
# several. A rare branch is otherwise seldom met.
branch_runs <- function(world, base, gate) {
  unit <- list(calls = site_calls(base, gate), gate = gate, sites = integer())
  step <- new_step(unit, NULL, NULL)
  pattern <- function(tape) tape$line[lead_up(world, tape, step)]
  open <- with_gate(world, base, gate, "open")
  sites <- route_sites(world, open, step)
  choices <- sites[!is_smooth(world, open, sites)]
  others <- if (length(choices) > 0) {
    c(redraws(world, open, choices), list(run(world, open, choices, "widely")))
  }
  if (length(unique(lapply(c(list(open), others), pattern))) == 1) {
    return(NULL)
  }
  runs <- Filter(
    function(tape) any(differs(tape$y, base$y)[world$read]),
    every_choice(world, open, step)
  )
  runs <- runs[!duplicated(lapply(runs, pattern))]
  if (length(runs) > 1) {
    lapply(runs, function(tape) with_gate(world, tape, gate, "shut"))
  }
}

# Proposals from each end of a uniform window, whose way back may be out of
# reach. Near a reflecting bound it is not, so each is also made after two steps
# the other way.
window_runs <- function(world, base, gate) {
  lines <- setdiff(which(world$role == "silent"), world$steps)
  lines <- Filter(\(line) line_law(world, line)$name == "uniform", lines)
  sites <- line_sites(base, lines)
  at <- function(tape, p) {
    run_with(world, tape, sites, site_quantiles(world, tape, sites, p))
  }
  step <- function(tape, p) {
    moved <- with_gate(world, at(tape, p), gate, "open")$result
    if (log_target(world, moved) == -Inf) give_up(reasons$outside)
    run(world, from_state(world, tape, moved))
  }
  runs <- lapply(if (length(sites) > 0) c(0.005, 0.995), function(p) {
    list(at(base, p), attempt(at(step(step(base, 1 - p), 1 - p), p)))
  })
  Filter(Negate(is.null), unlist(runs, recursive = FALSE))
}

# Runs from each end of a whole number's range. A proposal that is no walk, such
# as a Poisson count, cannot be led there.
end_runs <- function(world, base, rows) {
  if (length(rows) != 1 || !world$discrete[rows] || world$has_caches) {
    return(NULL)
  }
  at <- function(by) {
    values <- replace(base$x, rows, base$x[rows] + by)
    with_values(world$layout, base$state, values)
  }
  lowest <- log_target(world, base$state) + log(least_missed_mass)
  ends <- lapply(c(-1, 1), function(side) {
    by <- Find(
      \(by) log_target(world, at(by + side)) < lowest, side * 0:most_tries
    )
    if (isTRUE(by != 0) && is_ruled_out(world, at(by + side))) {
      run(world, from_state(world, base, at(by)))
    }
  })
  Filter(Negate(is.null), ends)
}

# Each proposal is walked both ways, and the first at its longest. Two choices
# may give one move at an edge, and only one be out of balance.
edge_runs <- function(world, base, gate, discrete) {
  silent <- function(tape) line_sites(tape, which(world$role == "silent"))
  runs <- lapply(seq_len(edge_walks), function(i) {
    attempt({
      shut <- run(world, base, silent(base))
      shut$free <- which(shut$present)
      sites <- silent(shut)
      w <- if (i == 1) longest_draws(world, shut, sites) else shut$w[sites]
      offsets <- if (any(w != shut$w[sites]) && !discrete) 0:2 / 3 else 0
      shut$w[sites] <- w
      walk_both_ways(world, shut, gate, sites, discrete, offsets)
    })
  })
  runs <- unlist(runs, recursive = FALSE)
  others <- lapply(if (discrete) runs, function(tape) {
    redraws(world, tape, silent(tape))
  })
  c(runs, unlist(others, recursive = FALSE))
}

# A uniform step's density is flat, so only a way back that is out of its reach
# shows a wrong reflection, and only at some distances from the edge.
longest_draws <- function(world, tape, sites) {
  over_sites(world, tape, sites, function(law, w, a) {
    if (law$name == "uniform") a$min + (a$max - a$min) / 200 else w
  })
}

# NULL if the step is no random walk. A short step tells, since it is unlikely
# to meet an edge. Walks start `offsets` of a step further back.
walk_both_ways <- function(world, shut, gate, sites, discrete, offsets) {
  w <- shut$w[sites]
  centre <- (w + mirrored(world, shut, sites)) / 2
  scaled <- function(tape, share) {
    run_with(world, tape, sites, centre + share * (w - centre))
  }
  walk <- function(way, offset) {
    attempt({
      if (offset > 0) {
        back <- with_gate(world, scaled(shut, -way * offset), gate, "open")
        shut <- from_state(world, shut, back$result)
      }
      walk_to_edge(world, scaled(shut, way), gate)
    })
  }
  if (discrete || is.null(walk_to_edge(world, scaled(shut, 1e-3), gate, 2))) {
    ways <- c(1, if (any(centre != w)) -1)
    unlist(Map(walk, rep(ways, each = length(offsets)), offsets), FALSE)
  }
}

# Repeats one proposal until it gives another displacement or leaves the
# support. Gives the runs that may meet the edge, with their gates shut, or NULL
# if the target's mass runs out first.
walk_to_edge <- function(world, shut, gate, steps = most_tries) {
  lowest <- log_target(world, shut$result) + log(least_missed_mass)
  start <- shut
  for (i in seq_len(steps)) {
    open <- with_gate(world, shut, gate, "open")
    if (i == 1) rows <- which(differs(open$y, shut$y) & world$read)
    shift <- (open$y - shut$y)[rows]
    if (i == 1) first <- shift
    level <- log_target(world, open$result)
    if (any(level == -Inf, differs(shift, first, 1e-7))) {
      runs <- list(start, shut)[c(i == 2, TRUE)]
      return(lapply(runs, function(tape) replace(tape, "free", list(NULL))))
    }
    if (any(length(rows) == 0, level < lowest)) break
    shut <- run(world, from_state(world, shut, open$result))
  }
  NULL
}
