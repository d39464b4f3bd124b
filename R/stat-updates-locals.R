# An auxiliary variable need not be the value drawn. In `z <- m + qnorm(u)` it
# is `z` that later updates condition on, and `u` must change with `m` to keep
# it. Such a variable is found among the sweep's own local ones.
#
# A `local` has its `name`, the `call` at which it is read, the `sites` that
# make it, and the `value` of its random elements, which are its `rows`. They
# are `chosen` if each comes from a uniform that is compared with thresholds.

# A world whose runs give the local's elements in place of the state's.
local_view <- function(world, local) {
  view <- rlang::env_clone(world)
  view$local <- local
  view
}

# The values of the sweep's variables when it makes this call.
locals_at <- function(world, tape, call) {
  found <- list()
  run(world, tape, watch = function(k, frames) {
    if (k == call) found <<- unlist(lapply(frames, frame_values), FALSE)
  })
  Filter(is_numbers, found[!duplicated(names(found))])
}

# A watcher for play_tape() that hands the local's elements to `keep`.
local_watcher <- function(local, keep) {
  function(k, frames) {
    holds <- function(frame) local$name %in% frame_names(frame)
    frame <- if (k == local$call) Find(holds, frames)
    if (!is.null(frame)) keep(as.double(frame[[local$name]])[local$rows])
  }
}

# The run in which the local has its value again.
hold_local <- function(world, tape, local) {
  view <- local_view(world, local)
  tape <- run(view, tape)
  run(world, if (local$chosen) {
    off <- function(tape) local$value - tape$y
    steer_thresholds(view, tape, local$sites, off)
  } else {
    solve_for(view, tape, local$sites, seq_along(local$rows), local$value)
  })
}

# The log density of the local in this run.
log_local <- function(world, tape, local) {
  view <- local_view(world, local)
  tape <- run(view, tape)
  rows <- seq_along(local$rows)
  if (local$chosen) {
    return(log_intervals(view, tape, local$sites, rows, new.env())$value)
  }
  jacobian <- slopes(view, tape, local$sites, rows)
  if (is.null(jacobian$site) || anyNA(jacobian$site)) give_up(reasons$helpers)
  used <- local$sites[jacobian$site]
  sum(site_log_p(world, tape, used) - log(abs(jacobian$slope)))
}

# The step with its helpers read as one local variable, if that is all that it
# takes from them and from its own old values; or NULL. `end` is a run in which
# the step gives another result.
with_local <- function(world, tape, end, step) {
  helpers <- c(step$auxiliary, step$parts)
  calls <- gathered(helpers, "calls")
  sites <- unlist(lapply(helpers, unit_sites, world = world, tape = tape))
  kind <- unique(site_kinds(world, tape, sites))
  if (!identical(kind, "continuous") && !identical(kind, "step")) {
    return(NULL)
  }
  last <- max(tape$rank[calls])
  at <- Position(\(unit) any(tape$rank[unit$calls] == last), step$before)
  state <- state_after(world, end, step)
  explains <- function(step, from = tape) {
    there <- arrive(world, from, step$before, state)
    !acts_otherwise(world, tape, there, step)
  }
  if (kind == "continuous" && isTRUE(attempt(explains(step)))) {
    return(NULL)
  }
  others <- redraws(world, tape, sites)
  for (local in locals_made_by(world, tape, sites, last, kind == "step")) {
    step$before[[at]]$local <- local
    if (isTRUE(attempt(all(vapply(others, explains, NA, step = step))))) {
      step[c("auxiliary", "parts", "local")] <- list(helpers, list(), local)
      return(step)
    }
  }
  NULL
}

# The locals, just after `rank`, each of whose random elements is a function of
# a site of its own.
locals_made_by <- function(world, tape, sites, rank, chosen) {
  call <- Find(function(k) tape$rank[k] > rank, tape_calls(tape))
  here <- locals_at(world, tape, call)
  others <- lapply(1:3, function(i) run(world, tape, sites))
  there <- locals_at(world, others[[1]], call)
  locals <- lapply(intersect(names(here), names(there)), function(name) {
    size <- unique(lengths(list(here[[name]], there[[name]])))
    rows <- if (chosen && identical(size, length(sites))) {
      seq_len(size)
    } else if (!chosen && length(size) == 1) {
      which(differs(here[[name]], there[[name]]))
    }
    list(
      name = name, call = call, sites = sites, rows = rows, chosen = chosen,
      value = as.double(here[[name]])[rows]
    )
  })
  Filter(function(local) {
    length(local$rows) %in% seq_along(sites) && isTRUE(attempt(
      if (chosen) {
        all(local$value %% 1 == 0)
      } else {
        is_monotone(world, c(list(tape), others), local)
      }
    ))
  }, locals)
}

is_monotone <- function(world, tapes, local) {
  view <- local_view(world, local)
  runs <- lapply(tapes, run, world = view)
  rows <- seq_along(local$rows)
  site <- slopes(view, runs[[1]], local$sites, rows)$site
  !is.null(site) && !anyNA(site) && !anyDuplicated(site) &&
    is_one_to_one(view, runs, local$sites, rows)
}
