# Runs check_updates(): records the sweep, judges it, and passes on what is
# left.

# One transition of the kernel's state, with `copy` applied to the user's code.
sweep_function <- function(kernel, further, copy = identity) {
  copied <- function(kernel) {
    parts <- intersect(c("step", "start", "point"), names(kernel))
    kernel[parts] <- lapply(kernel[parts], copy)
    kernel
  }
  if (!is.null(kernel$updates)) {
    flat <- function(kernel) {
      if (is.null(kernel$updates)) {
        return(copied(kernel))
      }
      sweep_of(lapply(kernel$updates, flat))
    }
    return(with_further(flat(kernel)$step, further))
  }
  with_further(state_mover(copied(kernel)), further)
}

# The `updates`, a `picture` of each wrong one, and any `fault` of the sweep as
# a whole or `note` on it.
examine_sweep <- function(kernel, further, density, state, key, deadline) {
  recorder <- new_recorder(key, deadline)
  sweep <- sweep_function(kernel, further, function(f) {
    copy_value(recorder$copier, f)
  })
  pilot <- run_pilot(recorder, sweep, density, state)
  if (proc.time()[["elapsed"]] > deadline) {
    late <- update_row("", "", "", "not checked", advice = reasons$time)
    return(list(updates = late))
  }
  if (!is.null(pilot$broken)) {
    plain <- sweep_function(kernel, further)
    pilot$confirmed <- breaks_unrecorded(recorder, plain, pilot$broken_at)
  }
  if (length(pilot$tapes) == 0) {
    reseed(recorder)
    return(
      first_sweep_fault(recorder, pilot, sweep_function(kernel, further), state)
    )
  }
  if (state_layout(lapply(pilot$tapes, `[[`, "result"))$size == 0) {
    odd <- update_row("", "", "", "not checked", advice = reasons$shape)
    return(list(updates = odd))
  }
  world <- new_world(
    recorder, sweep, density, pilot$tapes, pilot$starts, deadline
  )
  findings <- findings_in(world, value_or_reason({
    if (world$has_opaque) give_up(reasons$shape)
    learn_sweep(world, pilot$tapes)
    judge_states(world, pilot$starts)
  }))
  found <- tabulate_findings(world, findings, pilot)
  found$effort <- paste(
    count_of(recorder$replays, "replay"), "at", count_of(world$states, "state")
  )
  found$resets_seed <- length(recorder$seeds_set) > 1 &
    length(unique(recorder$seeds_set)) == 1
  found
}

# Sweeps in a row, as `tapes`, and the states of positive density that they
# reach, as `starts`. A wrong sweep may soon stop, or leave the support; it then
# begins again. `broken` is the last run that did.
run_pilot <- function(recorder, sweep, density, init) {
  pilot <- list(tapes = list(), starts = list())
  state <- init
  for (i in seq_len(pilot_sweeps)) {
    tape <- tryCatch(
      play_tape(recorder, sweep, c(empty_tape, list(state = state))),
      error = function(error) if (is_time_limit(error)) stop(error) else error
    )
    if (state_layout(list(tape$result))$size == 0) {
      pilot[c("broken", "broken_at")] <- list(tape, state)
      state <- init
      next
    }
    pilot$tapes <- c(pilot$tapes, list(tape))
    inside <- log_target(list(density = density), tape$result) > -Inf
    if (!inside) pilot[c("broken", "broken_at")] <- list(tape, state)
    state <- if (inside) tape$result else init
    pilot$starts <- c(pilot$starts, list(state)[inside])
    if (all(length(tape$line) > many_calls, length(pilot$starts) >= 4)) break
  }
  if (length(pilot$starts) == 0) pilot$starts <- list(init)
  pilot
}

# Whether the user's own code stops or gives missing values from this state.
breaks_unrecorded <- function(recorder, sweep, state) {
  !is.null(Find(function(i) {
    reseed(recorder)
    result <- tryCatch(sweep(state), error = function(error) NA)
    anyNA(state_values(state_layout(list(result)), result))
  }, seq_len(most_tries)))
}

# No recorded sweep ended. That is the sweep's fault only if it fails
# unrecorded.
first_sweep_fault <- function(recorder, pilot, sweep, state) {
  result <- tryCatch(sweep(state), error = identity)
  if (rlang::is_condition(result)) {
    list(fault = paste("The sweep stops at `init`:", conditionMessage(result)))
  } else if (state_layout(list(result))$size == 0) {
    list(
      fault = sprintf("The sweep returns %s, not a state.", describe(result))
    )
  } else {
    list(updates = update_row("", "", "", "not checked", advice = paste(
      "The sweep runs, but its recorded copy does not:",
      conditionMessage(pilot$broken)
    )))
  }
}

# The updates that no identity settled go to the statistical test. It judges the
# sweep as a whole, so a failure is pinned only on a single suspect.
test_the_rest <- function(found, kernel, target, further, seconds) {
  updates <- found$updates
  open <- updates$verdict == "not checked" & !updates$idle
  if (any(!any(open), updates$verdict == "wrong", seconds <= 0)) {
    return(found)
  }
  if (length(further) > 0) {
    kernel <- with_further(point_mover(as_kernel(kernel, TRUE)), further)
  }
  test <- check_kernel(kernel, target, seconds = seconds)
  settled <- test$verdict %in% c("pass", if (sum(open) == 1) "fail")
  if (settled) {
    updates$verdict[open] <- if (test$verdict == "pass") "right" else "wrong"
    updates$advice[open] <- paste(
      updates$advice[open], "It was tested statistically instead."
    )
  }
  found[c("updates", "test")] <- list(updates, test)
  found
}
