# Which draws make which variables. With its gates shut, a sweep is a list of
# units in order. A unit is some `calls` (or some `sites` of one call), and the
# numbers that it `own`s: those that it changes and no later unit does. `other`
# is the state after a different draw. A unit that owns nothing that the log
# density reads is a helper.

# Runs in which the sites take other values, and the rest keep theirs.
redraws <- function(world, tape, sites) {
  steps <- sites[site_kinds(world, tape, sites) == "step"]
  steps <- steps[line_roles(world, site_lines(tape, steps)) != "gate"]
  ends <- if (length(steps) > 0) c(1e-4, 1 - 1e-4) else NA
  if (length(steps) > 0 && !any(world$role == "looping")) {
    ends <- c(1e-12, 1 - 1e-12)
  }
  runs <- lapply(ends, function(p) {
    if (!is.na(p)) tape$w[steps] <- site_quantiles(world, tape, steps, p)
    tape <- with_race_ends(world, tape, steps, p < 0.5)
    attempt(persist(3, function() {
      run(world, tape, setdiff(sites, steps), "otherwise")
    }))
  })
  Filter(Negate(is.null), runs)
}

influence <- function(world, tape, sites) {
  moved <- logical(length(tape$y))
  other <- tape$y
  runs <- if (length(sites) > 0) redraws(world, tape, sites) else list(tape)
  if (length(runs) == 0) give_up(reasons$stops)
  # One other category changes only two elements of a vector of indicators.
  if (sum(differs(tape$y, runs[[1]]$y) & world$discrete) > length(sites)) {
    runs <- c(category_runs(world, tape, sites), runs)
  }
  for (run in runs) {
    changed <- differs(tape$y, run$y)
    other[changed] <- run$y[changed]
    moved <- moved | changed
  }
  list(moved = moved, other = other)
}

# For each category, a run in which every site takes it; or NULL.
category_runs <- function(world, tape, sites) {
  count <- unique(over_sites(world, tape, sites, function(law, w, a) {
    if (is.null(law$weights)) 0 else ncol(law$weights(a))
  }))
  if (length(count) == 1 && count <= most_tries) {
    attempt(lapply(seq_len(count), \(k) run_with(world, tape, sites, k)))
  }
}

is_drawing <- function(world, tape) {
  tape$present & line_roles(world, tape$line) %in% c("plain", "looping")
}

# A unit's sites in this run, with those of any call that it has brought about.
unit_sites <- function(world, tape, unit) {
  unit$sites %||% call_sites(
    tape, which(is_drawing(world, tape) & tape$root %in% unit$calls)
  )
}

# The calls of one loop start as one unit.
plan_of <- function(world, tape) {
  calls <- tape_calls(tape)
  calls <- calls[is_drawing(world, tape)[calls]]
  lines <- tape$line[calls]
  last <- length(lines) + 1 - match(lines, rev(lines))
  ends <- cummax(last) == seq_along(calls) &
    !is_slab_call(world, tape, c(calls[-1], NA))
  loops <- unname(split(calls, cumsum(c(TRUE, ends))[seq_along(calls)]))
  units <- lapply(loops, function(calls) list(calls = calls))
  plan <- share_out(world, tape, units, rep(TRUE, length(tape$y)))
  for (i in rev(seq_along(plan))[-1]) {
    if (needs_previous(world, tape, plan, i + 1)) {
      plan[[i]] <- join_units(plan[[i]], plan[[i + 1]])
      plan <- plan[-(i + 1)]
    }
  }
  plan
}

# A unit with fewer draws than results may finish a recipe that the one before
# it began, as with the two kinds of draw in Bartlett's decomposition.
needs_previous <- function(world, tape, plan, i) {
  rows <- own_rows(world, plan[[i]])
  sites <- unit_sites(world, tape, plan[[i]])
  if (length(sites) >= length(rows) ||
        any(site_kinds(world, tape, sites) != "continuous")) {
    return(FALSE)
  }
  previous <- plan[[i - 1]]
  if (!any(differs(previous$other, tape$y)[rows])) {
    return(FALSE)
  }
  if (!is_helper(world, previous)) {
    return(
      all(world$variable[own_rows(world, previous)] %in% world$variable[rows])
    )
  }
  step <- attempt(with_draw_helpers(world, tape, step_in_plan(plan, i)))
  all(previous$calls %in% gathered(step$parts, "calls"))
}

join_units <- function(a, b) {
  list(
    calls = c(a$calls, b$calls), own = sort(c(a$own, b$own)),
    other = replace(a$other, b$own, b$other[b$own])
  )
}

share_out <- function(world, tape, units, left) {
  for (i in rev(seq_along(units))) {
    sites <- unit_sites(world, tape, units[[i]])
    effect <- influence(world, tape, sites)
    own <- effect$moved & left
    own <- own | (left & certain_choices(world, tape, sites, own))
    units[[i]]$own <- which(own)
    units[[i]]$other <- effect$other
    units[[i]]$sites <- used_choices(world, tape, sites, own) %||%
      units[[i]][["sites"]]
    left <- left & !own
  }
  units
}

# ifelse() draws a choice for every element of a variable, and keeps only some.
# These are the sites of the `own` elements, if the others do nothing; or NULL.
used_choices <- function(world, tape, sites, own) {
  variable <- unique(world$variable[own])
  used <- own[world$variable %in% variable]
  if (any(
    length(variable) != 1, length(used) != length(sites), all(used),
    site_kinds(world, tape, sites) != "discrete"
  ) || line_law(world, site_lines(tape, sites[1]))$joint) {
    return(NULL)
  }
  others <- redraws(world, tape, sites[!used])
  if (length(others) > 0 && !has_effect(tape, others[[1]])) {
    world$masked <- union(world$masked, variable)
    sites[used]
  }
}

# No uniform can change a choice whose chance rounds to 1. It still belongs with
# the other elements of its variable, if there is a uniform for each.
certain_choices <- function(world, tape, sites, own) {
  steps <- sum(site_kinds(world, tape, sites) == "step")
  variables <- unique(world$variable[own & world$discrete])
  sizes <- vapply(variables, function(name) sum(world$variable == name), 0)
  forks <- fork_sites(world, tape, sites)
  if (length(forks) > 0) {
    ends <- lapply(c("atom", "slab"), function(branch) {
      run_branch(world, tape, forks, branch)$y
    })
    forked <- seq_along(own) %in% gathered(world$forks, "rows")
    own <- forked & differs(ends[[1]], ends[[2]])
  }
  world$variable %in% variables[sizes == steps] | own
}

own_rows <- function(world, unit) unit$own[world$read[unit$own]]

# Whether the unit's draws are all spent without one of its variables.
has_spare_variable <- function(world, tape, unit) {
  sizes <- table(world$variable[own_rows(world, unit)])
  draws <- length(unit_sites(world, tape, unit))
  length(sizes) > 1 && sum(sizes) - min(sizes) >= draws
}

is_helper <- function(world, unit) length(own_rows(world, unit)) == 0

# A loop is split by its calls, and a vector by its elements.
unit_pieces <- function(world, tape, unit) {
  if (length(unit$calls) > 1) {
    rounds <- split(unit$calls, cumsum(!is_slab_call(world, tape, unit$calls)))
    return(lapply(unname(rounds), function(calls) list(calls = calls)))
  }
  if (line_law(world, tape$line[unit$calls])$joint) {
    return(list())
  }
  lapply(unit_sites(world, tape, unit), function(site) {
    list(calls = unit$calls, sites = site)
  })
}

# The plan with piece `k` of unit `i` on its own, as are its neighbours in that
# round of the loop, and the piece's new position.
plan_around <- function(world, tape, plan, i, pieces, k) {
  unit <- plan[[i]]
  reach <- length(unique(tape$line[unit$calls])) - 1
  offset <- seq_along(pieces) - k
  group <- pmin(pmax(offset, -reach - 1), reach + 1)
  parts <- lapply(unname(split(pieces, group)), function(members) {
    list(
      calls = unique(gathered(members, "calls")),
      sites = gathered(members, "sites")
    )
  })
  left <- seq_along(tape$y) %in% unit$own
  parts <- share_by_position(world, tape, unit, parts) %||%
    share_out(world, tape, parts, left)
  list(
    plan = append(plan[-i], parts, i - 1),
    at = i - 1 + match(0, sort(unique(group)))
  )
}

# Where each site gave its value to one number, no replay is needed.
share_by_position <- function(world, tape, unit, parts) {
  sites <- unit_sites(world, tape, unit)
  if (length(sites) != length(unit$own)) {
    return(NULL)
  }
  rows <- unit$own[match(tape$w[sites], tape$y[unit$own])]
  if (anyNA(rows) || anyDuplicated(rows)) {
    return(NULL)
  }
  lapply(parts, function(part) {
    own <- sort(rows[sites %in% unit_sites(world, tape, part)])
    c(part, list(own = own, other = unit$other))
  })
}

# A step is an update in its place: the units `before` and `after` it, its `own`
# numbers, and the helpers that it needs. `auxiliary` are units whose density
# joins the target, and `dead` marks the later units that it integrates out.
new_step <- function(unit, before, after) {
  c(unit, list(
    before = before, after = after, auxiliary = list(), parts = list(),
    dead = logical(length(after)), known = Inf
  ))
}

step_in_plan <- function(plan, i) {
  new_step(plan[[i]], plan[seq_len(i - 1)], plan[-seq_len(i)])
}

# The state just after the step: later units have not yet changed their numbers.
values_after <- function(tape, step) {
  later <- gathered(step$after[!step$dead], "own")
  replace(tape$y, later, tape$x[later])
}

# The same as a state from which a sweep can start. An entry that is derived
# from the variables of several updates is right only in the result of a real
# run, so the later units are then steered to leave their numbers as they are.
# Numbers that drift, such as a tuned step size, are put back.
state_after <- function(world, tape, step) {
  values <- values_after(tape, step)
  if (world$has_caches) {
    tape <- steer(world, tape, step$after[!step$dead], values)
    values <- tape$y
  }
  values[world$drifting] <- tape$x[world$drifting]
  values[step$held$rows] <- step$held$values
  as_state(world, tape, values)
}

# A run from `state` in which all that comes before the step changes nothing, so
# that the step itself starts from there.
arrive <- function(world, tape, before, state) {
  tape <- from_state(world, with_gates(world, tape, "shut"), state)
  tape$free <- NULL
  steer(world, run(world, tape), before, tape$x)
}
