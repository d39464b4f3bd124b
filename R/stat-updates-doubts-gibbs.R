# The reasons for which right code can fail the Gibbs identity.

rule_out_gibbs_doubts <- function(world, step, test) {
  tape <- test$tapes[[1]]
  rule_out_doubts(world, step, test)
  doubt_joint_move(world, step, tape)
  for (helper in step$auxiliary) {
    others <- redraws(world, tape, unit_sites(world, tape, helper))
    doubt_hidden_moves(world, c(list(tape), others[1]), list(step))
  }
  if (test$error == Inf) {
    return(doubt_outside(world, step, test))
  }
  residual <- residual_fn(world, step, volume_cancels = FALSE)
  memo <- memo_of(residual)
  if (is.null(attempt(residual(tape)))) memo <- memo_of(test$residual)
  doubt_map(world, step, test, memo)
  doubt_choices(world, step, tape)
  doubt_chosen_atoms(world, step, test)
  doubt_rounding(world, step, test, memo, function(jitter) {
    residual <- residual_fn(
      world, step,
      h = difference_step * stats::runif(1, 0.3, 3),
      cuts = memo_of(test$residual)$cuts
    )
    for (each in c(memo_of(residual), environment(residual)$memos)) {
      each$volume_cancels <- memo_of(test$residual)$volume_cancels
    }
    values <- vapply(test$tapes, function(tape) {
      residual(settle(world, jitter(tape), step, redraw = FALSE))$value
    }, 0)
    values[1] - values[2]
  })
}

# Updates that read each other's old values are one move, which may be right as
# a whole. Only if all before it are right is a draw from stale values at fault.
doubt_joint_move <- function(world, step, tape) {
  there <- attempt(
    arrive(world, tape, step$before, state_after(world, tape, step))
  )
  if (is.null(there) || any(step$dead)) {
    return()
  }
  stale <- acts_otherwise(world, tape, there, step)
  if (stale && world$all_right) {
    return()
  }
  if (acts_otherwise(world, tape, there, step, onward = TRUE)) {
    give_up(reasons$irreversible)
  }
}

# The draw is at fault only if the state was possible before it, and not so
# unlikely that a product of densities could have underflowed.
doubt_outside <- function(world, step, test) {
  tape <- test$tapes[[2]]
  before <- replace(values_after(tape, step), step$own, tape$x[step$own])
  dead <- gathered(step$after[step$dead], "own")
  before[dead] <- tape$x[dead]
  level <- log_target(world, as_state(world, tape, before))
  if (level == -Inf || may_underflow(level)) give_up(reasons$outside)
  if (length(step$parts) > 0) give_up(reasons$surplus)
}

# The change of variables holds for a map that is one to one, and whose results
# have an evident volume.
doubt_map <- function(world, step, test, memo) {
  tapes <- lapply(test$found, `[[`, "tape")
  tape <- tapes[[1]]
  sites <- block_sites(world, tape, step)
  if (length(memo$used) == 0 ||
        any(site_kinds(world, tape, sites) != "continuous")) {
    return()
  }
  if (is_varying(gathered(test$found, "free"))) give_up(reasons$rough)
  if (length(memo$idle) > 0) {
    for (i in 1:6) {
      other <- run(world, tape, memo$idle, "widely")
      if (has_effect(tape, other)) give_up(reasons$rough)
    }
  }
  more <- lapply(1:6, function(i) attempt(run(world, tape, sites, "widely")))
  if (length(memo$used) == length(memo$free) && !is_one_to_one(
    world, c(tapes, Filter(Negate(is.null), more)), memo$used, memo$free
  )) {
    give_up(reasons$folded)
  }
  doubt_ties(world, step, tapes, memo)
}

# Results that are tied to the free ones must be so linearly (a simplex, a
# symmetric matrix), or be another variable that is derived from them.
doubt_ties <- function(world, step, tapes, memo) {
  rows <- own_rows(world, step)
  if (length(rows) == length(memo$free)) {
    return()
  }
  if (length(step$auxiliary) > 0 || length(step$parts) > 0 &&
        is_varying(world$variable[rows])) {
    give_up(reasons$twice)
  }
  rows <- rows[world$variable[rows] %in% world$variable[memo$free]]
  span <- dense_slopes(
    slopes(world, tapes[[1]], memo$used, rows), length(memo$used)
  )
  change <- (tapes[[2]]$y - tapes[[1]]$y)[rows]
  if (max(
    abs(qr.resid(qr(span, tol = 1e-10), change))
  ) > 1e-6 * max(abs(change))) {
    give_up(reasons$tied)
  }
}

# Two values of a choice must not give one result.
doubt_choices <- function(world, step, tape) {
  sites <- block_sites(world, tape, step)
  kinds <- site_kinds(world, tape, sites)
  rows <- own_rows(world, step)
  forks <- fork_sites(world, tape, sites)
  if (length(forks) > 0) {
    return(doubt_fork(world, step, tape, forks))
  }
  race <- race_of(world, tape, sites)
  if (!is.null(race)) {
    return(doubt_race(world, step, tape, race, sites))
  }
  made <- sum(world$discrete[rows] | all(kinds != "continuous"))
  if (sum(kinds != "continuous") > made) give_up(reasons$folded)
  for (site in some_of(sites[kinds == "discrete"], 3)) {
    if (line_law(world, site_lines(tape, site))$joint) {
      if (line_law(world, site_lines(tape, site))$name != "multinomial") {
        give_up(reasons$folded)
      }
      next
    }
    choices <- site_choices(world, tape, site)
    values <- some_of(
      choices$w[choices$chance > 0], edge_work / length(tape$line)
    )
    results <- lapply(
      values, function(w) run_with(world, tape, site, w)$y[rows]
    )
    if (anyDuplicated(results)) give_up(reasons$folded)
  }
}
