# The reasons for which right code can fail the test of detailed balance.

rule_out_balance_doubts <- function(world, step, test) {
  rule_out_doubts(world, step, test)
  doubt_hidden_moves(world, test$tapes, step$after)
  if (test$error == Inf) {
    return()
  }
  moves <- lapply(test$flows, function(routes) routes[[1]]$tape)
  if (!is.null(step$gate)) {
    doubt_memory(world, step, moves)
    doubt_second_try(world, step, test$move$moved)
    for (move in moves) doubt_second_gate(world, step, move)
    doubt_carried(world, step, test)
  }
  route <- test$flows$forth[[1]]
  if (!isTRUE(test$unique)) give_up(reasons$ways_back)
  doubt_kept(world, step, test)
  if (!sums_all_moves(world, test)) doubt_atoms(world, step, test, route$rows)
  doubt_joint_choice(world, step, route$tape)
  if (is.null(step$gate)) doubt_irreversible(world, step, test)
  x <- lapply(test$tapes, function(tape) tape$y[route$rows])
  if (is.null(test$carried) && differs(sum(x[[1]]), sum(x[[2]]), 1e-9)) {
    give_up(reasons$tied)
  }
  doubt_rounding(world, step, test, route$memo, function(jitter) {
    again <- balance_test(world, lapply(test$tapes, jitter), step)
    if (again$holds) 0 else again$error
  })
}

sums_all_moves <- function(world, test) {
  test$account$summed && sum(world$role == "gate") == 1
}

# Uniforms that make one choice between them, as in a race, have no thresholds
# of their own.
doubt_joint_choice <- function(world, step, tape) {
  sites <- block_sites(world, tape, step)
  lines <- site_lines(tape, sites[site_kinds(world, tape, sites) == "step"])
  if (any(table(lines) > length(own_rows(world, step)))) {
    give_up(reasons$thresholds)
  }
}

# The current log density may be kept outside the state. Whether a move is
# accepted then depends on which was made last.
doubt_memory <- function(world, step, moves) {
  for (move in moves) {
    nearly_shut <- gate_value(world, move, step$gate, -exact_tolerance)
    runs <- lapply(moves, function(last) {
      run(world, last)
      run_with(world, move, step$gate, nearly_shut)
    })
    if (has_effect(runs[[1]], runs[[2]])) give_up(reasons$memory)
  }
}

# A step that is made only when an earlier one rejects, as in delayed rejection,
# allows for the chance of that in its ratio.
doubt_second_try <- function(world, step, tape) {
  earlier <- which(
    tape$present & line_roles(world, tape$line) == "gate" &
      tape$rank < tape$rank[site_calls(tape, step$gate)]
  )
  for (call in utils::tail(earlier, 3)) {
    sites <- call_sites(tape, call)
    runs <- attempt({
      first <- with_gate(world, tape, sites[1], "open")
      list(first, with_gate(world, first, step$gate, "shut"))
    })
    if (is.null(runs) || log_target(world, runs[[1]]$result) == -Inf) next
    if (!any(differs(runs[[1]]$y, runs[[2]]$y)[world$read])) {
      give_up(reasons$branch)
    }
  }
}

# Another uniform may reject the move as well, as in delayed acceptance.
doubt_second_gate <- function(world, step, tape) {
  lines <- intersect(world$steps, which(world$role == "silent"))
  tape$free <- which(tape$present)
  shut <- with_gate(world, tape, step$gate, "shut")
  for (line in lines) {
    for (other in redraws(world, tape, line_sites(tape, line))) {
      if (!any(differs(other$y, shut$y)[world$read])) give_up(reasons$branch)
    }
  }
}

# Entries that a round trip does not restore may tune the step, or give it a
# direction that turns on rejection (Gustafson, 1998). The way back is then
# tried with them as they were, and as a rejection leaves them.
doubt_carried <- function(world, step, test) {
  stayed <- test$move$stayed
  back <- test$flows$back[[1]]$tape
  changed <- differs(stayed$x, back$y, 1e-6)[world$carried]
  rows <- union(world$drifting, world$carried[changed])
  for (values in if (length(rows) > 0) stayed[c("x", "y")]) {
    step$held <- list(rows = rows, values = values[rows])
    if (isTRUE(attempt(balance_test(world, test$move, step))$holds)) {
      give_up(reasons$irreversible)
    }
  }
}

# A choice that was kept on the way back, and not summed over, may be allowed
# for in the acceptance ratio as a mixture. That cannot explain an imbalance if
# the proposal is symmetric whatever the choice, or if it chooses the variables.
doubt_kept <- function(world, step, test) {
  account <- test$account
  tape <- test$move$moved
  kept <- c(
    account$kept, if (!account$summed) account$choices,
    line_sites(tape, which(world$role == "selector"))
  )
  if (sums_all_moves(world, test)) {
    kept <- setdiff(kept, route_sites(world, tape, step))
  }
  if (length(kept) == 0) {
    return()
  }
  rows <- own_rows(world, step)
  others <- unlist(lapply(1:4, function(i) redraws(world, tape, kept)), FALSE)
  elsewhere <- vapply(others, function(other) {
    same <- !any(differs(other$y, tape$y)[rows])
    same || !any(differs(other$y, test$move$stayed$y)[rows])
  }, NA)
  selects <- any(world$role == "selector") && !all(elsewhere)
  if (selects || !all(elsewhere) && abs(test$hastings) > exact_tolerance) {
    give_up(reasons$ways_back)
  }
}

# A move that is always accepted can keep its target without being reversible.
# Accuse only continuous draws of one number each, which have no room to turn.
doubt_irreversible <- function(world, step, test) {
  route <- test$flows$forth[[1]]
  tape <- route$tape
  following <- tape$line[gathered(utils::head(step$after, 2), "calls")]
  unclear <- line_roles(world, following) == "looping" |
    vapply(following, function(line) is.null(line_law(world, line)$log_p), NA)
  sites <- block_sites(world, tape, step)
  apart <- length(sites) == 1 || all(
    is.null(route$memo$jacobian$matrix), length(step$calls) == 1,
    length(test$account$choices) == 0
  ) &&
    (moves_apart(world, step, tape) || is_parallel_gibbs(world, step, route))
  binary <- length(test$account$solved) > 0 ||
    length(site_choices(world, tape, sites[1])$w) == 2
  proposes <- tape$line[step$calls] %in% world$proposer
  unclear <- c(unclear, proposes, is_undone(world, step, tape))
  if (any(unclear, !apart, !binary, abs(test$gain) < exact_tolerance)) {
    give_up(reasons$irreversible)
  }
}

# Whether a gate for another variable puts back the step's old values, as when a
# rejection reverses a direction that the target reads.
is_undone <- function(world, step, tape) {
  open <- attempt(run(world, with_gates(world, tape, "open")))
  !is.null(open) && !any(differs(open$x, open$y)[own_rows(world, step)])
}

# Whether each result ignores the old values of the others.
moves_apart <- function(world, step, tape) {
  rows <- own_rows(world, step)
  values <- values_after(tape, step)
  from <- function(values) {
    arrive(world, tape, step$before, as_state(world, tape, values))$y
  }
  here <- from(values)
  !any(vapply(some_of(rows, 6), function(row) {
    there <- from(replace(values, row, tape$x[row]))
    any(differs(here, there, 1e-7)[setdiff(rows, row)])
  }, NA))
}

# Whether one result is drawn from its full conditional given the others' old
# values: variables that depend on each other are drawn at once.
is_parallel_gibbs <- function(world, step, route) {
  row <- route$memo$free[1]
  others <- list(calls = integer(), own = setdiff(step$own, row))
  single <- list(calls = step$calls, sites = route$memo$used[1], own = row)
  single <- new_step(single, step$before, c(list(others), step$after))
  isTRUE(attempt(ratio_test(world, route$tape, single))$holds)
}
