# Sets up the exact check of a sweep: runs it for a while, learns what its state
# holds and what its lines do, and judges it at several states.

# `pilot` are recorded sweeps, and `starts` states of positive density.
new_world <- function(recorder, sweep, density, pilot, starts, deadline) {
  states <- lapply(pilot, `[[`, "result")
  layout <- state_layout(states)
  world <- rlang::env(
    recorder = recorder, sweep = sweep, density = density, layout = layout,
    deadline = deadline, gates = list(), proposer = integer(), judged = list(),
    allowance = Inf, has_caches = FALSE,
    gated = list(), drawn = logical(layout$size)
  )
  list2env(state_names(layout, states[[1]]), world)
  world$visited <- matrix(
    vapply(states, state_values, numeric(layout$size), layout = layout),
    layout$size
  )
  given <- state_values(layout, pilot[[1]]$state)
  world$given <- if (length(given) == layout$size) given
  world$varying <- rowSums(matrix(
    differs(world$visited, world$visited[, 1]), layout$size
  )) > 0
  world$spread <- rowMeans(abs(world$visited - world$visited[, 1])) +
    1e-3 * abs(world$visited[, 1]) + 1e-300
  world$read <- numbers_read(world, starts[c(1, length(starts))])
  world$has_opaque <- has_opaque_entries(world, states)
  world$calls <- calls <- max(lengths(lapply(pilot, `[[`, "line")))
  recorder$most_turns <- 20 * recorder$longest + 500
  size <- findInterval(calls + layout$size / 20, c(few_calls, many_calls)) + 1
  world$states <- c(4, 3, 2)[size]
  world$probes <- c(4, 2, 1)[size]
  world
}

# A number is read if the log density changes when it is missing. The numbers of
# an entry go together, but for a short state that is one vector.
numbers_read <- function(world, states) {
  layout <- world$layout
  groups <- layout$columns
  if (!is.list(states[[1]]) && layout$size <= 200) {
    groups <- seq_len(layout$size)
  }
  read <- logical(layout$size)
  for (state in states) {
    values <- state_values(layout, state)
    level <- log_target(world, state)
    for (group in groups) {
      if (read[group[1]]) next
      blank <- with_values(layout, state, replace(values, group, NA), values)
      read[group] <- level == -Inf || log_target(world, blank) != level
    }
  }
  read
}

# Entries that vary but are not a fixed set of numbers.
has_opaque_entries <- function(world, states) {
  first <- states[[1]]
  last <- states[[length(states)]]
  any(vapply(world$layout$others, function(path) {
    entries <- lapply(states, state_entry, path)
    length(unique(entries)) > 1 && log_target(world, last) !=
      log_target(world, with_entry(last, path, NULL))
  }, NA)) || !identical(length(first), length(last))
}

# A recorded sweep from this state, as the identities need it: its unseen draws
# seeded, and its calls numbered in order. The lines `odd` draw widely.
record_at <- function(world, state, side = NULL, odd = NULL) {
  tape <- from_state(world, empty_tape, state)
  tape <- run_once(world, run_once(world, tape))
  if (length(odd) > 0) {
    tape <- run_once(world, tape, line_sites(tape, odd), "widely")
    tape <- run_once(world, tape, line_sites(tape, setdiff(tape$line, odd)))
  }
  if (!is.null(side)) tape <- run(world, with_gates(world, tape, side))
  calls <- tape_calls(tape)
  tape$w <- tape$w[call_sites(tape, calls)]
  for (field in c("line", "args", "size", "present")) {
    tape[[field]] <- tape[[field]][calls]
  }
  tape$first <- cumsum(c(1L, tape$size))[seq_along(calls)]
  tape$root <- seq_along(calls)
  tape$rank <- as.double(seq_along(calls))
  tape
}

learn_sweep <- function(world, pilot) {
  tapes <- lapply(utils::tail(pilot, max(length(pilot) - 1, 1)),
    function(tape) {
    tape <- from_state(world, tape, tape$state)
    tape$y <- attempt_values(world, tape$result)
    if (world$recorder$has_gaps) run_once(world, tape) else tape
  })
  last <- tapes[[length(tapes)]]
  run_once(world, last, seq_along(last$w), "plainly")
  if (has_effect(last, run_once(world, last))) give_up(reasons$memory)
  whole <- world$visited == round(world$visited)
  world$discrete <- !world$variable %in% world$variable[
    rowSums(!whole, TRUE) > 0
  ]
  find_roles(world, c(rev(tapes), rare_branches(world, tapes)))
  for (line in which(world$role == "gate")) {
    world$gated[[line]] <- attempt(gated_rows(world, tapes, line)) %||%
      integer()
  }
  world$discrete[world$variable %in% smooth_variables(world, tapes)] <- FALSE
  forked <- world$variable[gathered(world$forks, "rows")]
  world$discrete[world$variable %in% forked] <- FALSE
  world$carried <- carried_numbers(world, last)
}

# Runs with wide draws that reach lines which the others do not.
rare_branches <- function(world, tapes) {
  met <- unique(gathered(tapes, "line"))
  runs <- lapply(rep_len(tapes, 4 * (world$probes - 1)), function(tape) {
    attempt(run_once(world, tape, seq_along(tape$w), "widely"))
  })
  Filter(function(tape) !all(tape$line %in% met), runs)
}

# What a Metropolis step moves, as far as can be told without testing it.
gated_rows <- function(world, tapes, line) {
  tape <- Find(function(tape) line %in% tape$line, tapes) %||% tapes[[1]]
  shut <- run(world, with_gates(world, tape, "shut"))
  for (i in 1:8) {
    open <- run(world, with_gates(world, shut, "open", line))
    moved <- differs(shut$y, open$y) & world$read
    kept <- moved & !differs(shut$x, shut$y)
    if (any(moved)) break
    shut <- run(world, shut, line_sites(shut, which(world$role == "silent")))
  }
  which(if (any(kept)) kept else moved)
}

# A continuous variable looks whole while it stays at its initial value.
smooth_variables <- function(world, tapes) {
  tape <- with_gates(world, tapes[[1]], "open")
  unlist(lapply(seq_len(if (any(world$discrete)) 3 else 0), function(i) {
    others <- setdiff(tape$line, which(world$role == "gate"))
    y <- attempt(run(world, tape, line_sites(tape, others), "otherwise"))$y
    if (!is.null(y)) world$variable[which(y != round(y))]
  }))
}

# The varying numbers that the target does not read, if the sweep does.
carried_numbers <- function(world, tape) {
  carried <- which(world$varying & !world$read)
  if (length(carried) == 0) {
    return(integer())
  }
  blank <- with_values(world$layout, tape$state, replace(tape$x, carried, NA))
  other <- attempt(run_once(world, from_state(world, tape, blank)))
  if (is.null(other) || has_effect(tape, other)) carried else integer()
}

# The findings at several states, the last of `states` first. More are tried
# while some line has not been met, as in a random scan, and in place of those
# from which a step could not move.
judge_states <- function(world, states) {
  at <- unique(round(seq(length(states), 1, length.out = world$states)))
  findings <- list()
  met <- integer()
  scans <- any(world$role == "selector")
  for (i in seq_len(most_states)) {
    unmet <- !all(which(scans | world$role != "silent") %in% met) ||
      scans && !all(world$drawn[world$read & world$varying])
    stuck <- sum(gathered(findings, "reason") == reasons$stuck)
    if (i > world$states + min(2 * stuck, 8) && !unmet) break
    state <- states[[at[(i - 1) %% length(at) + 1]]]
    found <- value_or_reason({
      base <- persist(3, function() quiet_base(world, state))
      met <- union(met, base$line)
      lapply(judge_state(world, base), c, state = i)
    })
    findings <- c(findings, findings_in(world, found))
  }
  world$unmet <- setdiff(which(world$role == "plain"), met)
  c(findings, faults_after_odd_choices(world, states[at[-1]], findings))
}

# Likely labels hide some faults, as when transposed counts of transitions agree
# for a path that ends where it began. So the continuous draws of a sweep that
# seems right are tried after unlikely ones.
faults_after_odd_choices <- function(world, states, findings) {
  lines <- which(world$role == "plain")
  odd <- Filter(function(line) !is.null(line_law(world, line)$weights), lines)
  if (any(
    length(odd) == 0, world$calls > many_calls,
    gathered(findings, "verdict") != "right"
  )) {
    return(list())
  }
  kept <- mget(c("judged", "unexplained"), world, ifnotfound = list(NULL))
  on.exit(list2env(kept, world))
  found <- lapply(states, function(state) {
    found <- value_or_reason(
      judge_state(world, quiet_base(world, state, odd), skipped = odd)
    )
    if (!rlang::is_condition(found)) lapply(found, c, state = 0)
  })
  Filter(function(found) found$verdict == "wrong", unlist(found, FALSE))
}

# None, if there is a reason instead. It then speaks for what is left unjudged.
findings_in <- function(world, found) {
  if (!rlang::is_condition(found)) {
    return(found)
  }
  world$reason <- found$message
  list()
}

# The numbers that the target reads and no draw changes. Sweeps with every gate
# open look for those that are only seldom picked.
never_updated <- function(world, states) {
  left <- world$read & !world$varying & !world$drawn
  state <- states[[length(states)]]
  left <- left & !fixed_by_design(world, state, left)
  random <- any(world$role %in% c("gate", "selector", "looping"))
  for (i in seq_len(random * min(400, 10 * loop_work / world$calls))) {
    if (!any(left)) break
    tape <- attempt(record_at(world, state, "open"))
    if (!is.null(tape)) left <- left & !differs(tape$x, tape$y)
  }
  values <- state_values(world$layout, state)
  level <- log_target(world, state)
  unread <- function(row) {
    blank <- with_values(world$layout, state, replace(values, row, NA), values)
    log_target(world, blank) == level && level > -Inf
  }
  rows <- setdiff(which(left), pinned_rows(world, state, left))
  if (length(rows) > 200) rows else Filter(Negate(unread), rows)
}

# The `still` elements for which ifelse() discards a choice, if the target
# allows them none of the values that the others take.
pinned_rows <- function(world, state, still) {
  values <- state_values(world$layout, state)
  unlist(lapply(world$masked, function(variable) {
    own <- world$variable == variable
    seen <- some_of(unique(c(world$visited[own, ])), 4)
    is_pinned <- function(row) {
      all(vapply(setdiff(seen, values[row]), function(value) {
        other <- with_values(world$layout, state, replace(values, row, value))
        log_target(world, other) == -Inf
      }, NA))
    }
    rows <- which(own & still)
    if (length(seen) > 1 && all(vapply(some_of(rows, 200), is_pinned, NA))) rows
  }))
}

# A triangular matrix, or one with a unit diagonal, whose other elements move.
fixed_by_design <- function(world, state, still) {
  unlist(Map(function(path, columns) {
    x <- state_entry(state, path)
    if (!is.matrix(x) || all(still[columns])) {
      return(logical(length(columns)))
    }
    all_at <- function(part, value) {
      part & all(x[part] == value & still[columns][part])
    }
    all_at(upper.tri(x), 0) | all_at(lower.tri(x), 0) |
      all_at(row(x) == col(x), 1) | all_at(row(x) == col(x), 0)
  }, world$layout$paths, world$layout$columns))
}

# A sweep in which every Metropolis step is rejected. If the state carries
# values over, it starts where another such sweep ends, so that stale ones show.
quiet_base <- function(world, state, odd = NULL) {
  if (length(world$carried) > 0) state <- record_at(world, state, "shut")$result
  tape <- record_at(world, state, "shut", odd)
  if (!all(is.finite(tape$y[world$read]))) give_up(reasons$underflow)
  tape
}
