# Random walks go wrong at the edge of the support, where they are clamped or
# reflected, and a few sweeps seldom get there. So a walk is led to it.

# `found`, unless the step does worse at an edge. Only short sweeps are tried.
judge_edges <- function(world, base, plan, gate, found) {
  if (found$verdict != "right" || world$calls >= few_calls) {
    return(found)
  }
  discrete <- any(world$discrete[found$rows])
  doubts <- c(reasons$ways_back, if (discrete) reasons$way_back)
  for (tape in edge_runs(world, base, gate, discrete)) {
    there <- judge_gate_at(world, tape, plan, gate, 1, "as it is")
    if (there$verdict == "wrong" || any(there$reason %in% doubts)) {
      return(there)
    }
  }
  found
}

# Two choices may give one move at an edge, and only one be out of balance.
edge_runs <- function(world, base, gate, discrete) {
  runs <- lapply(seq_len(edge_walks), function(i) {
    attempt(walk_to_edge(world, base, gate))
  })
  runs <- Filter(Negate(is.null), runs)
  others <- lapply(if (discrete) runs, function(tape) {
    redraws(world, tape, line_sites(tape, which(world$role == "silent")))
  })
  c(runs, unlist(others, recursive = FALSE))
}

# Repeats one proposal until it gives another displacement or leaves the
# support, and gives that run with its gate shut. NULL if the step is no random
# walk, or the target's mass runs out first.
walk_to_edge <- function(world, base, gate) {
  shut <- run(world, base, line_sites(base, which(world$role == "silent")))
  shut$free <- which(shut$present)
  lowest <- log_target(world, shut$result) + log(least_missed_mass)
  for (i in seq_len(most_tries)) {
    open <- with_gate(world, shut, gate, "open")
    if (i == 1) rows <- which(differs(open$y, shut$y) & world$read)
    shift <- (open$y - shut$y)[rows]
    if (i == 1) first <- shift
    level <- log_target(world, open$result)
    if (any(level == -Inf, differs(shift, first, 1e-7))) {
      shut$free <- NULL
      return(if (any(i > 2, world$discrete[rows])) shut)
    }
    if (any(length(rows) == 0, level < lowest)) break
    shut <- run(world, from_state(world, shut, open$result))
  }
  NULL
}
