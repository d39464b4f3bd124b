# An identity can fail for right code. Before an update is called wrong, each
# known reason is ruled out here, or the attempt is given up.

# For any failed test.
rule_out_doubts <- function(world, step, test) {
  tape <- test$tapes[[1]]
  if (has_effect(tape, run(world, tape))) give_up(reasons$memory)
  if (any(world$undrawn) || world$has_opaque) give_up(reasons$undrawn)
  if (isTRUE(step$in_doubt)) give_up(reasons$helpers)
  if (length(step$half_dead) > 0) give_up(reasons$collapsed)
  doubt_later_units(world, step, test$tapes)
  doubt_earlier_units(world, step, tape)
  doubt_branches(world, step, tape)
  doubt_reached(world, step, tape)
  doubt_strange_values(world, step, tape)
}

# Branches that all draw the same variable may be the components of one mixture.
doubt_branches <- function(world, step, tape) {
  selectors <- line_sites(tape, which(world$role == "selector"))
  if (length(selectors) == 0 || !is.null(step$gate)) {
    return()
  }
  rows <- own_rows(world, step)
  ends <- lapply(1:8, function(i) {
    attempt(run(world, tape, unit_sites(world, tape, step)))$result
  })
  ends <- Filter(Negate(is.null), ends)
  for (other in unlist(
    lapply(1:8, function(i) redraws(world, tape, selectors)), FALSE
  )) {
    replaced <- !any(tape$line[step$calls] %in% other$line[other$present])
    if (!replaced) next
    # A branch that sets a constant shows only from another value.
    for (state in c(list(tape$state), ends)) {
      other <- run(world, from_state(world, other, state))
      if (any(differs(other$x, other$y)[rows])) give_up(reasons$folded)
    }
  }
}

# A step behind a branch that is not understood may allow for the chance of
# taking that branch.
doubt_reached <- function(world, step, tape) {
  lines <- tape$line[step$calls]
  choices <- intersect(world$steps, which(world$role == "plain"))
  branching <- c(
    which(world$role == "looping"), if (!is.null(step$gate)) choices
  )
  for (line in setdiff(branching, lines)) {
    sites <- line_sites(tape, line)
    lowest <- if (line %in% world$steps) {
      w <- site_quantiles(world, tape, sites, -690, log.p = TRUE)
      attempt(list(run_with(world, tape, sites, w)))
    }
    for (other in c(lowest, redraws(world, tape, sites))) {
      if (!all(lines %in% other$line[other$present])) give_up(reasons$branch)
    }
  }
}

# Between updates, a variable should hold its old value or its new one. If the
# sweep's own copies hold neither, something moves it that is not a draw.
doubt_strange_values <- function(world, step, tape) {
  own <- own_rows(world, step)
  seen <- values_after(tape, step)
  looks <- list(list(step$calls[1], setdiff(which(world$read), own)))
  if (length(step$after) > 0) looks[[2]] <- list(step$after[[1]]$calls[1], own)
  for (look in looks) {
    rows <- split(look[[2]], world$layout$entry[look[[2]]])
    copies <- local_copies(world, tape, look[[1]], unlist(rows))
    strange <- Map(function(copies, rows) {
      off <- function(x, values) differs(x, values[rows], 1e-9)
      neither <- function(x) any(off(x, tape$x) & off(x, tape$y))
      all(vapply(copies, function(x) any(off(x, seen)), NA)) &&
        any(vapply(copies, neither, NA))
    }, copies, rows[seq_along(copies)])
    if (any(unlist(strange))) give_up(reasons$twice)
  }
}

# A later draw may change the step's results only sometimes. Or the target may
# read a number that a later unit derives from them, and that is stale between.
doubt_later_units <- function(world, step, tapes) {
  rows <- own_rows(world, step)
  for (tape in tapes) {
    sites <- unlist(lapply(step$after, unit_sites, world = world, tape = tape))
    for (i in 1:3) {
      if (any(influence(world, tape, sites)$moved[rows])) {
        give_up(reasons$unstable)
      }
    }
  }
  doubt_derived(world, step, tapes)
}

doubt_derived <- function(world, step, tapes) {
  for (unit in step$after[!step$dead]) {
    later <- own_rows(world, unit)
    if (has_spare_variable(world, tapes[[1]], unit)) {
      other <- influence(
        world, tapes[[1]], c(step$gate, block_sites(world, tapes[[1]], step))
      )
      if (any(other$moved[later])) give_up(reasons$derived)
    }
  }
}

# The step may depend on something random that the target does not show: an
# entry that it does not read, a draw beyond those that a unit's results reveal,
# or a helper of one of its helpers.
doubt_earlier_units <- function(world, step, tape) {
  witnesses <- step$witnesses %||% list(tape)
  helpers <- c(step$auxiliary, step$parts)
  used <- gathered(helpers, "calls")
  wider <- step
  wider$parts <- helpers
  for (unit in step$before) {
    sites <- unit_sites(world, tape, unit)
    surplus <- length(sites) > length(own_rows(world, unit))
    if (!surplus || all(unit$calls %in% used)) next
    for (witness in witnesses) doubt_sites(world, wider, witness, sites)
  }
  doubt_latent(world, wider, utils::head(witnesses, 2))
}

doubt_sites <- function(world, step, tape, sites) {
  for (other in redraws(world, tape, sites)) {
    other <- attempt(steer(world, other, step$before, tape$y))
    if (!is.null(other) && acts_otherwise(world, tape, other, step)) {
      give_up(reasons$helpers)
    }
  }
}

doubt_latent <- function(world, step, witnesses) {
  for (unit in c(step$before, step$after)) {
    if (!is_helper(world, unit) || length(unit$own) == 0) next
    for (tape in witnesses) {
      values <- replace(tape$x, unit$own, unit$other[unit$own])
      state <- with_values(world$layout, tape$state, values)
      other <- run(world, from_state(world, tape, state))
      other <- steer(world, other, step$before, tape$y)
      if (acts_otherwise(world, tape, other, step)) give_up(reasons$latent)
    }
  }
}

# The values that the sweep's own variables hold at a call, for each copy of the
# numbers `rows` that can be found among them: in a state, or by their name.
local_copies <- function(world, tape, call, rows) {
  copies <- list()
  entries <- unique(world$layout$entry[rows])
  run(world, tape, watch = function(k, frames) {
    if (k != call) return()
    locals <- unlist(lapply(frames, frame_values), recursive = FALSE)
    copies <<- lapply(entries, function(i) {
      path <- world$layout$paths[[i]]
      columns <- world$layout$columns[[i]]
      found <- c(
        lapply(locals, state_entry, path),
        locals[names(locals) %in% utils::tail(path, 1)]
      )
      found <- Filter(
        function(x) is_numbers(x) && length(x) == length(columns), found
      )
      lapply(found, function(x) as.double(x)[columns %in% rows])
    })
  })
  copies
}

frame_values <- function(frame) mget(frame_names(frame), frame)

frame_names <- function(frame) {
  if (identical(topenv(frame), environment(frame_names)) ||
        identical(topenv(frame), .BaseNamespaceEnv)) {
    return(character())
  }
  names <- ls(frame)
  names[!rlang::env_binding_are_lazy(frame, names)]
}

# A variable may be changed unseen, and then drawn again. The state between is
# then not the one that the identities assume.
doubt_hidden_moves <- function(world, tapes, units) {
  for (unit in units) {
    rows <- own_rows(world, unit)
    copies <- lapply(tapes, function(tape) {
      as.double(unlist(local_copies(world, tape, unit$calls[1], rows)))
    })
    if (length(copies[[1]]) == length(copies[[2]]) &&
          any(differs(copies[[1]], copies[[2]], 1e-9))) {
      give_up(reasons$twice)
    }
  }
}
