# Judges the updates that read their own variables, by detailed balance.

# A draw that reads its own variable, with no gate.
judge_free_move <- function(world, tape, step) {
  step$sites <- unit_sites(world, tape, step)
  if (length(fork_sites(world, tape, step$sites)) > 0 ||
        !is.null(race_of(world, tape, step$sites))) {
    give_up(reasons$irreversible)
  }
  judge_moves(world, 3, function(i) {
    moved <- run(world, tape, block_sites(world, tape, step), "otherwise")
    stayed <- steer(world, moved, list(step), tape$x)
    if (!any(differs(moved$y, stayed$y)[own_rows(world, step)])) {
      give_up(reasons$passing)
    }
    step$start <- stayed
    judge_move(world, list(stayed = stayed, moved = moved), step)
  })
}

# The first move that is wrong, or else the last of `n` that are right. A move
# that proves nothing is replaced. So is one of several numbers whose way back
# is in doubt, as on a long Hamiltonian path, if enough others are found in
# balance.
judge_moves <- function(world, n, judge) {
  right <- list()
  for (i in seq_len(4 * n + 4)) {
    found <- tryCatch(judge(i), mcmclab_unsettled = identity)
    if (rlang::is_condition(found)) {
      last <- found
      if (!found$message %in% passing_reasons) break
    } else if (found$verdict == "wrong") {
      return(found)
    } else if (length(right <- c(right, list(found))) == n) {
      found$rows <- unique(gathered(right, "rows"))
      found$error <- max(gathered(right, "error"))
      return(found)
    }
  }
  give_up(last$message)
}

judge_move <- function(world, move, step) {
  gated <- !is.null(step$gate)
  witnesses <- function() {
    if (gated) gate_witnesses(world, move, step) else list(move$moved)
  }
  sort_helpers <- function(step, more = list()) {
    ends <- lapply(
      move[c("stayed", "moved")], settle, world = world, step = step
    )
    with_helpers(world, step$witnesses, ends, step, more)
  }
  helped <- any(vapply(step$before, is_helper, NA, world = world))
  if (all(gated, helped)) {
    step$witnesses <- witnesses()
    step <- sort_helpers(step)
  }
  test <- balance_test(world, move, step)
  if (!test$holds) {
    # A redrawn helper moves the threshold past each witness only half the time.
    step$witnesses <- rep(witnesses(), if (gated) 8 else 1)
    silent <- if (all(gated, !isTRUE(move$moved$has_history))) {
      other_silent(world, move$moved, step)
    }
    if (all(gated, helped | length(silent) > 0, !isTRUE(move$downhill))) {
      give_up(reasons$passing)
    }
    step <- sort_helpers(
      with_dead(world, utils::head(step$witnesses, 2), step), silent
    )
    if (any(step$dead) || length(c(step$auxiliary, step$parts)) > 0) {
      test <- fewer_dead(world, move, step)
    }
  }
  conclude_move(world, step, test)
}

# A gate can read a variable and hardly show it, as when it accepts for certain.
# So the variables that seem unread are also tried as read.
fewer_dead <- function(world, move, step) {
  test <- balance_test(world, move, step)
  dead <- which(step$dead)
  if (test$holds || length(dead) < 2) {
    return(test)
  }
  if (length(dead) > 4 && !isTRUE(move$downhill)) give_up(reasons$passing)
  for (code in seq_len(if (length(dead) <= 4) 2^length(dead) - 2 else 0)) {
    step$dead[dead] <- bitwAnd(code, 2^(seq_along(dead) - 1)) > 0
    other <- attempt(balance_test(world, move, step))
    if (isTRUE(other$holds)) {
      return(other)
    }
  }
  test
}

conclude_move <- function(world, step, test) {
  tape <- test$move$moved
  world$drawn[step$own] <- TRUE
  if (test$holds) {
    plain <- !any(step$dead) && length(step$auxiliary) == 0
    return(
      finding(world, tape, step, "right", error = test$error, plain = plain)
    )
  }
  if (!isTRUE(test$unique) && length(test$account$solved) > 1) {
    give_up(reasons$long_path)
  }
  # The auxiliary variable may be the draw plus something that the move changes.
  if (length(c(step$auxiliary, if (!is.null(step$gate)) step$parts)) > 0) {
    give_up(reasons$helpers)
  }
  if (any(step$dead)) assert_marginal(world, test$move$stayed, step)
  rule_out_balance_doubts(world, step, test)
  finding(
    world, tape, step, "wrong", error = test$error, case = list(step, test)
  )
}

judge_gate_at <- function(world, tape, plan, gate, moves,
                          ways = c("plainly", "widely", "far")) {
  step <- list(
    calls = site_calls(tape, gate), gate = gate,
    own = world$gated[[site_lines(tape, gate)]]
  )
  unsettled(world, tape, step, judge_moves(world, moves, function(i) {
    how <- ways[(i + gate) %% length(ways) + 1]
    set_up <- metropolis_move(world, tape, plan, gate, how)
    judge_move(world, set_up$move, set_up$step)
  }))
}

# Whether a further finding overturns one of "right".
casts_doubt <- function(found) {
  identical(found$verdict, "wrong") || any(found$reason %in% reasons[c(
    "ways_back", "no_return", "memory", "branch", "twice", "undrawn"
  )])
}

# A step that is right after rejections is tried after acceptances too.
judge_gates <- function(world, base, plan, line) {
  gates <- line_sites(base, line)
  chosen <- share_of(world, line, length(gates), 2 * length(base$line))
  moves <- ceiling(world$probes / length(chosen))
  again <- some_of(gates[chosen], 3)
  findings <- list()
  for (gate in gates[chosen]) {
    open <- sum(gathered(findings, "verdict") == "not checked")
    if (any(line %in% world$convicted, open >= 2)) break
    found <- judge_gate_at(world, base, plan, gate, moves)
    if (all(found$verdict == "right", gate %in% again)) {
      tape <- with_history(world, base, base$rank[site_calls(base, gate)])
      after <- if (isTRUE(tape$has_history)) {
        judge_gate_at(world, tape, plan, gate, ceiling(2 / length(again)))
      }
      if (casts_doubt(after)) found <- after
      found <- judge_edges(world, base, plan, gate, found)
    }
    if (found$verdict == "wrong") world$convicted <- c(world$convicted, line)
    findings <- c(findings, list(found))
  }
  rows <- gathered(findings, "rows")
  plain <- vapply(findings, function(found) isTRUE(found$plain), NA)
  if (all(length(findings) > 0, plain, !rows %in% gathered(plan, "own"))) {
    world$trusted <- union(world$trusted, line)
  }
  findings
}
