# Detailed balance, for a step that reads its own variables: the flow of
# probability from x to y must equal that from y to x. A Metropolis step has a
# `gate`, the site that accepts or rejects. Without one, every move is accepted.

# The gate's value that accepts just the moves of a log chance above this.
gate_value <- function(world, tape, gate, log_chance) {
  side <- world$gates[[site_lines(tape, gate[1])]]
  if (is.null(side$lower)) {
    return(if (log_chance < 0) side$open else side$shut)
  }
  site_quantiles(
    world, tape, gate, log_chance,
    lower.tail = side$lower, log.p = TRUE
  )
}

with_gate <- function(world, tape, gate, side) {
  run_with(world, tape, gate, world$gates[[site_lines(tape, gate)]][[side]])
}

# The log chance of acceptance, by bisection unless a `guess` proves right.
log_acceptance <- function(world, tape, gate, guess = NULL, open = NULL) {
  if (is.null(gate)) {
    return(0)
  }
  open <- open %||% with_gate(world, tape, gate, "open")
  if (!open$present[site_calls(open, gate)]) {
    return(0)
  }
  if (site_kinds(world, open, gate) == "discrete") {
    return(site_log_p(world, open, gate))
  }
  accepts <- function(log_chance) {
    w <- gate_value(world, open, gate, log_chance)
    !any(differs(run_with(world, open, gate, w)$y, open$y)[world$read])
  }
  threshold_of(accepts, c(guess, 0))
}

threshold_of <- function(accepts, guesses) {
  margin <- exact_tolerance / 5
  for (guess in guesses) {
    below <- accepts(guess - margin)
    if (below && (guess > -margin || !accepts(guess + margin))) {
      return(guess)
    }
  }
  ends <- c(-690, 0)
  while (diff(ends) > margin / 10) ends[2 - accepts(mean(ends))] <- mean(ends)
  mean(ends)
}

# A move is two runs, with the step `stayed` and `moved`.
balance_test <- function(world, move, step) {
  # A variable looks whole for as long as it stays at a point mass.
  smooth <- world$variable[which(move$moved$y %% 1 != 0)]
  world$discrete[world$variable %in% smooth] <- FALSE
  levels <- lapply(move[c("stayed", "moved")], function(tape) {
    log_marginal(world, settle(world, tape, step), step, new_memos(step))
  })
  level <- unname(gathered(levels, "value"))
  test <- list(holds = FALSE, move = move, tapes = move[c("stayed", "moved")])
  if (level[1] == -Inf) give_up(reasons$outside)
  if (level[2] == -Inf) {
    chance <- log_acceptance(world, move$moved, step$gate)
    if (chance < log(1e-4)) give_up(reasons$passing)
    return(c(test, error = Inf))
  }
  if (abs(diff(level)) > steepest_move) give_up(reasons$passing)
  test$slack <- sum(gathered(levels, "slack"))
  if (test$slack > most_slack) give_up(reasons$rounding)
  step$dead[] <- FALSE
  state <- state_after(world, move$moved, step)
  back <- if (length(step$before) > 0 || any(world$proposer > 0)) {
    arrive(world, move$moved, step$before, state)
  } else {
    from_state(world, with_gates(world, move$moved, "shut"), state)
  }
  back <- same_proposal(world, back, move$moved, step)
  step$known <- length(move$moved$line)
  c(test[-1], best_balance(world, move, back, step, diff(level), test$slack))
}

# Tries each account of the way back, the simplest first.
best_balance <- function(world, move, back, step, gain, slack) {
  best <- NULL
  accounts <- accounts_of(world, move$moved, back, step)
  for (account in accounts) {
    if (all(isTRUE(account$spare), !is.null(best))) break
    best <- try_account(world, move, back, step, account, best, gain, slack)
    if (isTRUE(best$holds)) break
  }
  if (!is.null(best)) {
    return(best)
  }
  # Newton's method may well miss a way back in several dimensions.
  if (any(lengths(lapply(accounts, `[[`, "solved")) > 1)) {
    give_up(reasons$way_back)
  }
  rare <- log_acceptance(world, move$moved, step$gate) < log(1e-4)
  give_up(if (rare) reasons$passing else reasons$no_return)
}

# A balance that holds, or else the most telling failure with the `best` so far.
try_account <- function(world, move, back, step, account, best, gain, slack) {
  for (start in seq_len(account$starts)) {
    flows <- attempt(flows_of(world, move, back, step, account, start))
    if (is.null(flows)) next
    found <- imbalance(world, move, step, flows, gain, slack)
    if (found$holds) {
      return(found)
    }
    found$account <- account
    only <- isTRUE(attempt(has_one_way(world, move, step, flows, account)))
    # A sum that is whole displaces one that was not.
    outranks <- !isTRUE(best$account$summed >= account$summed)
    if (outranks || all(account$summed, only)) best <- found
    best$unique <- any(best$unique, only & identical(best$account, account))
    if (only) break
  }
  best
}

log_sum <- function(x) max(x) + log(sum(exp(x - max(x))))

# A gate that accepts above 1 - a, or by a choice, keeps few digits of a small
# a.
assert_measurable <- function(world, tape, gate, ratio) {
  coarse <- !is.null(gate) && !isTRUE(
    world$gates[[site_lines(tape, gate)]]$lower
  )
  if (coarse && abs(ratio) > -log(least_probed_chance)) give_up(reasons$passing)
}

imbalance <- function(world, move, step, flows, gain, slack) {
  proposed <- vapply(
    flows, function(routes) log_sum(gathered(routes, "log_p")), 0
  )
  hastings <- proposed[["back"]] - proposed[["forth"]]
  total <- function(routes, guess) {
    log_sum(vapply(routes, function(route) {
      route$log_p +
        log_acceptance(world, route$tape, step$gate, min(guess, 0), route$tape)
    }, 0))
  }
  ratio <- gain + hastings
  assert_measurable(world, move$moved, step$gate, ratio)
  error <- gain + total(flows$back, -ratio) - total(flows$forth, ratio)
  holds <- function(error) isTRUE(abs(error) < exact_tolerance + slack)
  carried <- if (!holds(error) || !may_be_tied(move, flows$forth[[1]])) {
    attempt(log_stretch(world, move, step, flows))
  }
  error <- error + sum(carried)
  list(
    holds = holds(error), error = abs(error), signed = error, gain = gain,
    hastings = hastings, carried = carried, flows = flows
  )
}

# Whether the numbers that move beyond the free ones may be mere functions of
# them: the last share of a simplex, or a second form of the same variable.
may_be_tied <- function(move, route) {
  rows <- route$rows
  length(rows) %in% (length(route$memo$free) * 1:2) ||
    !differs(sum(move$stayed$y[rows]), sum(move$moved$y[rows]), 1e-9)
}

# A move may carry more numbers along than it draws, as when a scale and all its
# effects are multiplied together. This is the log Jacobian of those numbers in
# their old values, or 0 if there are none.
log_stretch <- function(world, move, step, flows) {
  route <- flows$forth[[1]]
  free <- route$memo$free
  rows <- if (length(free) > 0) setdiff(route$rows, free)
  if (length(rows) == 0) {
    return(0)
  }
  x <- values_after(move$stayed, step)
  along <- function(step_x) {
    ends <- lapply(c(1, -1), function(sign) {
      state <- as_state(
        world, move$stayed, replace(x, rows, x[rows] + sign * step_x)
      )
      same_proposal(
        world, arrive(world, route$tape, step$before, state), route$tape, step
      )$y
    })
    if (any(differs(ends[[1]], ends[[2]], 1e-9)[free])) give_up(reasons$tied)
    (ends[[1]] - ends[[2]])[rows] / 2
  }
  steps <- difference_step * pmax(abs(x[rows]), 1e-3 * mean(abs(x[rows])))
  jacobian <- slopes_along(along, steps, NULL, length(route$tape$line))
  value <- determinant(dense_slopes(jacobian, length(rows)))$modulus[[1]]
  if (is.finite(value)) value else 0
}

# Whether the route found is the only one, from either end.
has_one_way <- function(world, move, step, flows, account) {
  length(account$solved) == 0 || all(vapply(flows, function(routes) {
    route <- routes[[1]]
    sites <- route$memo$used
    if (length(sites) == 0 || attr(routes, "partial")) {
      return(length(sites) == 0)
    }
    origin <- if (is.null(step$gate)) NA else route$tape$x[route$memo$free]
    others <- lapply(1:12, function(i) {
      attempt(run(world, route$tape, sites, if (i > 3) "widely" else "plainly"))
    })
    others <- Filter(function(tape) {
      !is.null(tape) && all(differs(tape$y[route$memo$free], origin)) &&
        any(differs(tape$y, move$stayed$y)[route$memo$free])
    }, others)
    length(others) > 2 && (length(sites) > length(route$memo$free) ||
      is_one_to_one(world, c(list(route$tape), others), sites, route$memo$free))
  }, NA))
}
