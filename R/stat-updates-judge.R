# Judges each update of one recorded sweep. A finding has the `verdict`, the
# `line` and the `rows` of the state that it is about, its `error`, and either
# the `reason` why it is not checked or the `case` (a step and its test) against
# it.

# With some lines `skipped`, the Metropolis steps are too.
judge_state <- function(world, base, skipped = NULL) {
  plan <- plan_of(world, base)
  world$all_right <- TRUE
  drawn <- replace(logical(length(base$y)), gathered(plan, "own"), TRUE)
  world$undrawn <- differs(base$x, base$y, 1e-9) & world$read & !drawn
  world$drawn <- world$drawn | drawn
  world$unexplained <- union(world$unexplained, which(world$undrawn))
  gates <- unique(
    base$line[base$present & line_roles(world, base$line) == "gate"]
  )
  find_caches(world, base, plan)
  c(
    unlist(lapply(seq_along(plan), function(i) {
      if (!all(base$line[plan[[i]]$calls] %in% skipped)) {
        judge_unit(world, base, plan, i)
      }
    }), recursive = FALSE),
    unlist(lapply(gates[is.null(skipped)], function(line) {
      judge_gates(world, base, plan, line)
    }), recursive = FALSE)
  )
}

# Entries that the target does not read, but the sweep does. Those that change
# even when no variable does, such as a counter or a tuned step size, drift.
find_caches <- function(world, base, plan) {
  world$drifting <- integer()
  world$has_caches <- length(world$carried) > 0
  if (!world$has_caches) {
    return()
  }
  still <- base
  for (i in 1:2) {
    still <- attempt(arrive(world, still, plan, still$result)) %||% base
  }
  carried <- world$carried
  world$drifting <- carried[differs(still$x, still$y, 1e-7)[carried]]
  world$has_caches <- length(world$drifting) < length(carried) ||
    identical(still, base)
}

finding <- function(world, tape, step, verdict, ...) {
  calls <- if (is.null(step$gate)) step$calls else site_calls(tape, step$gate)
  list(
    verdict = verdict, lines = unique(tape$line[calls]),
    rows = own_rows(world, step), metropolis = !is.null(step$gate),
    proposal = unique(tape$line[setdiff(step$calls, calls)]),
    auxiliary = unique(tape$line[gathered(step$auxiliary, "calls")]), ...
  )
}

# The finding, or one of "not checked". Nothing that was found after the effort
# ran out counts, since some doubt may have gone unexamined.
unsettled <- function(world, tape, step, value) {
  world$allowance <- world$recorder$replays + most_replays + 10 * length(tape$w)
  on.exit(world$allowance <- Inf)
  found <- value_or_reason(value)
  reason <- why_spent(world) %||% if (rlang::is_condition(found)) found$message
  if (is.null(reason)) {
    return(found)
  }
  finding(world, tape, step, "not checked", reason = reason)
}

# A loop or a vector is first taken whole, which costs a few runs however long
# it is. If its elements depend on each other, they are taken one at a time.
judge_unit <- function(world, base, plan, i, whole = TRUE) {
  step <- step_in_plan(plan, i)
  lines <- unique(base$line[step$calls])
  if (any(is_helper(world, step), all(lines %in% world$convicted))) {
    return(list())
  }
  tape <- with_history(world, base, base$rank[step$calls[1]])
  found <- unsettled(world, tape, step, {
    assert_tied_at_init(world, base, step)
    judge_draw(world, tape, step, whole)
  })
  apart <- if (identical(found$reason, reasons$confined)) {
    attempt(judge_undrawn(world, base, step))
  }
  if (!is.null(apart)) {
    world$convicted <- c(world$convicted, lines)
    return(apart)
  }
  if (any(found$verdict == "wrong", identical(found$reason, reasons$effort))) {
    world$convicted <- c(world$convicted, found$lines)
  }
  pieces <- if (whole && is_worth_splitting(found, step)) {
    unit_pieces(world, base, step)
  }
  if (length(pieces) < 2) {
    world$all_right <- world$all_right & found$verdict == "right"
    return(list(found))
  }
  chosen <- share_of(
    world, lines, length(pieces), length(base$line),
    first_of_lines(world, base, pieces)
  )
  parts <- judge_pieces(world, base, plan, i, pieces, chosen)
  if (length(parts) > 0) parts else list(found)
}

# Stops at the second piece that cannot be settled, since the rest are alike.
judge_pieces <- function(world, base, plan, i, pieces, chosen) {
  found <- list()
  for (k in chosen) {
    if (sum(gathered(found, "verdict") == "not checked") >= 2) break
    around <- attempt(plan_around(world, base, plan, i, pieces, k))
    if (is.null(around)) next
    found <- c(found, judge_unit(world, base, around$plan, around$at, FALSE))
  }
  found
}

is_worth_splitting <- function(found, step) {
  several <- length(step$calls) > 1
  found$verdict == "not checked" && !found$reason %in% c(
    reasons$compiled, reasons$looping, reasons$rounding, reasons$time,
    reasons$effort, reasons$confined
  ) && (several || found$reason %in% c(
    reasons$irreversible, reasons$thresholds, reasons$keeps
  ))
}

# A piece for each line that no finding is about yet, however seldom it runs.
first_of_lines <- function(world, tape, pieces) {
  lines <- vapply(pieces, function(piece) tape$line[piece$calls[1]], 0L)
  new <- which(!duplicated(lines) & !lines %in% world$sampled)
  world$sampled <- union(world$sampled, lines)
  new
}

# Which of `n` calls of a loop to judge at this state: any that are `needed`,
# and then those not yet judged. `cost` is that of one run.
share_of <- function(world, lines, n, cost, needed = integer()) {
  key <- paste(lines, collapse = " ")
  done <- world$judged[[key]]$done
  wanted <- max(ceiling(n / world$states), 4)
  most <- min(wanted, max(3, floor(loop_work / cost)))
  fresh <- some_of(setdiff(seq_len(n), done), most)
  again <- setdiff(seq_len(n), fresh)
  again <- utils::head(again[sample.int(length(again))], most - length(fresh))
  chosen <- unique(c(needed, fresh, again))
  world$judged[[key]] <- list(lines = lines, n = n, done = union(done, chosen))
  sort(chosen)
}

judge_draw <- function(world, tape, step, whole) {
  sites <- unit_sites(world, tape, step)
  if (any(line_roles(world, tape$line[step$calls]) == "looping")) {
    give_up(reasons$looping)
  }
  if (any(site_kinds(world, tape, sites) == "opaque")) give_up(reasons$compiled)
  step <- with_draw_helpers(world, tape, step)
  test <- gibbs_test(world, tape, step)
  if (!test$holds) {
    loop <- whole & length(step$calls) > 1
    mixed <- is_varying(world$variable[own_rows(world, step)]) &
      is_varying(tape$line[step$calls])
    if (all(loop, mixed)) give_up(reasons$irreversible)
    if (reads_own(world, tape, step)) {
      if (loop) give_up(reasons$irreversible)
      return(judge_free_move(world, tape, step))
    }
    step <- with_dead(world, witnesses_of(world, tape, step), step)
    if (any(step$dead)) {
      step <- with_draw_helpers(world, tape, step)
      test <- gibbs_test(world, tape, step)
    }
  }
  conclude_draw(world, tape, step, test)
}

# A uniform of this step or a later one shows what it reads only if its outcome
# changes, so more are tried.
witnesses_of <- function(world, tape, step) {
  units <- c(list(step), step$after)
  sites <- unlist(lapply(units, unit_sites, world = world, tape = tape))
  steps <- sites[site_kinds(world, tape, sites) == "step"]
  more <- lapply(seq_len(6 * (length(steps) > 0)), function(i) {
    attempt(run(world, tape, steps))
  })
  c(list(tape), Filter(Negate(is.null), more))
}

conclude_draw <- function(world, tape, step, test) {
  if (all(!test$holds, length(step$auxiliary) > 0, is.null(step$local))) {
    step <- without_unused(world, tape, step)
    test <- gibbs_test(world, tape, step)
  }
  if (test$holds) {
    test$support <- support_fault(world, step, test)
    if (is.null(test$support)) {
      return(finding(world, tape, step, "right", error = test$error))
    }
    if (identical(test$support$wall, "unclear")) give_up(reasons$level)
    rule_out_doubts(world, step, test)
    test$error <- Inf
  } else {
    if (any(step$dead) && test$error < Inf) assert_marginal(world, tape, step)
    if (any(step$dead) && test$error == Inf) {
      doubt_dead_outside(world, step, test)
    }
    rule_out_gibbs_doubts(world, step, test)
  }
  finding(
    world, tape, step, "wrong", error = test$error, case = list(step, test)
  )
}

# The later draw may be the one that leaves the support.
doubt_dead_outside <- function(world, step, test) {
  step$dead[] <- FALSE
  if (log_extended(world, test$tapes[[2]], step) > -Inf) {
    give_up(reasons$collapsed)
  }
}

with_draw_helpers <- function(world, tape, step) {
  helped <- any(vapply(step$before, is_helper, NA, world = world))
  if (!helped || !is.null(step$local)) {
    return(step)
  }
  others <- redraws(world, tape, unit_sites(world, tape, step))
  others <- Filter(
    function(other) any(differs(other$y, tape$y)[step$own]), others
  )
  ends <- lapply(
    c(list(tape), others, list(tape))[1:2], settle, world = world, step = step
  )
  step <- with_helpers(world, list(tape), ends, step)
  attempt(with_local(world, tape, ends[[2]], step)) %||% step
}

# Where one draw gives several variables that are tied, such as `sigma` and
# `sigma2`, the target may be a density in any of them.
gibbs_test <- function(world, tape, step) {
  test <- ratio_test(world, tape, step)
  rows <- own_rows(world, step)
  if (!test$holds && isTRUE(memo_of(test$residual)$volume_cancels)) {
    test <- attempt(ratio_test(world, tape, step, volume_cancels = FALSE)) %||%
      test
  }
  tied <- length(rows) > test$found[[1]]$free && test$found[[1]]$free > 0
  for (variable in unique(world$variable[rows[tied]])[-1]) {
    if (test$holds) break
    other <- attempt(ratio_test(world, tape, step, prefer = variable))
    if (isTRUE(other$holds)) test <- other
  }
  test
}
