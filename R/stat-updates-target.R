# The density that a step must keep. It is the user's target, times the density
# of the auxiliary variables then in use, with the variables that are about to
# be redrawn unread (the dead ones) integrated out.

# At the state just after the step. Dead variables keep their new values here,
# and log_dead() takes out the density of their draws.
log_extended <- function(world, tape, step) {
  state <- as_state(world, tape, values_after(tape, step))
  value <- log_target(world, state)
  if (length(step$auxiliary) == 0 || value == -Inf) {
    return(value)
  }
  calls <- gathered(step$auxiliary, "calls")
  there <- arrive_at_helpers(world, tape, step, calls)
  if (!all(there$present[calls])) give_up(reasons$helpers)
  sites <- unlist(
    lapply(step$auxiliary, unit_sites, world = world, tape = there)
  )
  log_p <- if (is.null(step$local)) {
    sum(site_log_p(world, there, sites))
  } else {
    log_local(world, there, step$local)
  }
  if (is.na(log_p) || log_p == Inf) give_up(reasons$underflow)
  value + log_p
}

arrive_at_helpers <- function(world, tape, step, calls) {
  first <- vapply(step$before, function(unit) tape$rank[unit$calls[1]], 0)
  before <- step$before[which(first <= max(tape$rank[calls]))]
  arrive(world, tape, before, state_after(world, tape, step))
}

log_dead <- function(world, tape, step, memos) {
  laws <- Map(function(unit, memo) {
    memo$cuts <- memo$chances <- NULL
    sites <- unit_sites(world, tape, unit)
    log_law(world, tape, sites, own_rows(world, unit), memo)
  }, step$after[step$dead], memos)
  list(
    value = sum(gathered(laws, "value")), slack = sum(gathered(laws, "slack"))
  )
}

# Draws the dead variables anew, while the updates between change nothing.
settle <- function(world, tape, step, redraw = TRUE) {
  for (i in seq_len(max(0, which(step$dead)))) {
    unit <- step$after[[i]]
    if (!step$dead[i]) {
      tape <- steer(world, tape, list(unit), tape$x)
    } else if (redraw) {
      tape <- run(world, tape, unit_sites(world, tape, unit))
    }
  }
  tape
}

# The log of the marginal density after the step, and its slack.
log_marginal <- function(world, tape, step, memos) {
  value <- log_extended(world, tape, step)
  if (value == -Inf) {
    return(list(value = value, slack = 0))
  }
  dead <- log_dead(world, tape, step, memos)
  list(value = value - dead$value, slack = dead$slack + 1e-14 * abs(value))
}

new_memos <- function(step) lapply(which(step$dead), function(i) new.env())

# The ratio above is the marginal only if the dead variables are drawn from
# their conditional law, and then it does not depend on what they are.
assert_marginal <- function(world, tape, step) {
  memos <- new_memos(step)
  found <- lapply(1:3, function(i) {
    persist(3, function() {
      log_marginal(world, settle(world, tape, step), step, memos)
    })
  })
  spread <- diff(range(gathered(found, "value")))
  if (!isTRUE(spread < exact_tolerance + sum(gathered(found, "slack")))) {
    give_up(reasons$collapsed)
  }
}

step_calls <- function(step) c(gathered(step$parts, "calls"), step$calls)

# Whether the step, or with `onward` anything after it, ran differently.
# Steering is not exact, so small differences do not count.
acts_otherwise <- function(world, a, b, step, onward = FALSE) {
  calls <- step_calls(step)
  rows <- own_rows(world, step)
  if (onward) {
    calls <- c(calls, which(a$rank > max(a$rank[step$calls])))
    later <- gathered(step$after, "own")
    rows <- c(rows, later[world$read[later]])
  }
  calls <- setdiff(calls, which(a$line %in% world$proposer))
  if (!is.null(step$sites) && is.null(step$gate) && !onward) {
    return(any(differs(a$y[rows], b$y[rows], 1e-7)) || any(differs(
      site_log_p(world, a, step$sites), site_log_p(world, b, step$sites), 1e-7
    )))
  }
  any(differs(a$y[rows], b$y[rows], 1e-7)) ||
    !same_parameters(a, b, calls, 1e-7)
}

# Sorts the helpers that the step or a later one uses. One whose law depends on
# what the step changes is an auxiliary variable. Any other that the step uses
# is a part of its draw. `witnesses` are runs that show any change in the step,
# and `ends` two runs in which it gives different results.
with_helpers <- function(world, witnesses, ends, step, helpers = list()) {
  step[c("auxiliary", "parts")] <- list(list(), list())
  helpers <- c(
    Filter(function(unit) is_helper(world, unit), step$before), helpers
  )
  uses <- vapply(helpers, function(helper) {
    max(vapply(witnesses, helper_use, 0, world = world, step = step, helper))
  }, 0)
  step$in_doubt <- any(uses == 3)
  helpers <- helpers[uses > 0]
  if (length(helpers) == 0) {
    return(step)
  }
  calls <- gathered(helpers, "calls")
  if (any(line_roles(world, ends[[1]]$line[calls]) == "looping")) {
    give_up(reasons$looping)
  }
  ends <- lapply(ends, function(end) arrive_at_helpers(world, end, step, calls))
  depends <- vapply(helpers, function(helper) {
    !same_parameters(ends[[1]], ends[[2]], helper$calls, 1e-7)
  }, NA)
  step$auxiliary <- helpers[depends]
  step$parts <- helpers[!depends & uses[uses > 0] == 2]
  step
}

# 2 if the step uses the helper, 1 if only something later does, otherwise 0. It
# is 3 if the updates between cannot be held fixed, which leaves that in doubt.
helper_use <- function(tape, world, step, helper) {
  sites <- unit_sites(world, tape, helper)
  max(0, vapply(redraws(world, tape, sites), function(other) {
    if (!acts_otherwise(world, tape, other, step, onward = TRUE)) {
      return(0)
    }
    other <- attempt(steer(world, other, step$before, tape$y))
    if (is.null(other)) {
      return(3)
    }
    if (acts_otherwise(world, tape, other, step)) {
      return(2)
    }
    as.double(acts_otherwise(world, tape, other, step, onward = TRUE))
  }, 0))
}

# Drops the auxiliary draws that are made and not used, as by ifelse().
without_unused <- function(world, tape, step) {
  step$auxiliary <- lapply(step$auxiliary, function(helper) {
    sites <- unit_sites(world, tape, helper)
    laws <- lapply(unique(tape$line[helper$calls]), line_law, world = world)
    if (any(gathered(laws, "joint"))) {
      return(helper)
    }
    tried <- some_of(sites, max(20, 2 * loop_work / length(tape$line)))
    used <- vapply(tried, function(site) {
      helper_use(tape, world, step, list(sites = site)) > 0
    }, NA)
    if (!all(used) && length(tried) < length(sites)) give_up(reasons$large)
    if (!all(used)) helper$sites <- sites[used]
    helper
  })
  step
}

# Whether the step behaves differently from two states that differ only in what
# it gave.
reads_own <- function(world, tape, step) {
  others <- redraws(world, tape, unit_sites(world, tape, step))
  if (length(others) == 0) give_up(reasons$stops)
  from <- function(end) {
    arrive(world, tape, step$before, state_after(world, end, step))
  }
  here <- from(tape)
  any(vapply(others, function(other) {
    acts_otherwise(world, here, from(other), step)
  }, NA))
}

# Marks the later units whose old values nothing reads from the step onward, and
# that are tied to the step in the target, directly or through each other.
with_dead <- function(world, witnesses, step) {
  tape <- witnesses[[1]]
  tied <- list(step)
  open <- which(!vapply(step$after, is_helper, NA, world = world))
  while (length(tied) > 0) {
    near <- Filter(function(i) {
      length(c(step$auxiliary, step$parts)) > 0 ||
        is_tied(world, tape, step, tied[[1]], step$after[[i]])
    }, open)
    open <- setdiff(open, near)
    fates <- lapply(near, function(i) dead_rows(world, witnesses, step, i))
    sizes <- lengths(lapply(step$after[near], own_rows, world = world))
    dead <- near[lengths(fates) == sizes]
    half <- which(lengths(fates) > 0 & lengths(fates) < sizes)
    step$half_dead <- c(step$half_dead, lapply(half, function(k) {
      list(own = fates[[k]], other = step$after[[near[k]]]$other)
    }))
    step$found <- c(step$found, dead)
    tied <- c(tied[-1], step$after[dead])
  }
  step$half_dead <- Filter(function(part) {
    length(c(step$auxiliary, step$parts)) > 0 ||
      is_tied_to_block(world, tape, step, part)
  }, step$half_dead)
  step$dead[step$found] <- TRUE
  step
}

# To integrate out a part of a later update changes nothing, unless it is tied
# to the step or to the units that the step does integrate out.
is_tied_to_block <- function(world, tape, step, part) {
  dead <- step$after[step$found]
  block <- list(own = c(step$own, gathered(dead, "own")), other = step$other)
  any(vapply(c(list(block), dead), function(unit) {
    is_tied(world, tape, step, unit, part)
  }, NA))
}

is_tied <- function(world, tape, step, a, b) {
  corner <- function(...) {
    values <- values_after(tape, step)
    for (unit in list(...)) {
      # A choice's other value may be the one that it has.
      rows <- unit$own
      other <- unit$other[rows]
      values[rows] <- ifelse(differs(other, values[rows]), other, tape$y[rows])
    }
    log_target(world, as_state(world, tape, values))
  }
  corners <- c(corner(), -corner(a), -corner(b), corner(a, b))
  !isTRUE(abs(sum(corners)) < 1e-12 * max(abs(corners)) + 1e-9) ||
    !all(is.finite(corners))
}

# An indicator that the other variables determine is as good as read.
dead_rows <- function(world, witnesses, step, i) {
  unit <- step$after[[i]]
  rows <- own_rows(world, unit)
  groups <- split(rows, world$variable[rows])
  if (world$has_caches) groups <- list(rows)
  tape <- witnesses[[1]]
  dead <- Filter(function(rows) {
    !any(vapply(witnesses, reads_old, NA, world = world, step, unit, rows))
  }, groups)
  dead <- unlist(dead, use.names = FALSE)
  values <- values_after(tape, step)
  changed <- replace(values, dead, unit$other[dead])
  if (!any(differs(changed, values))) changed[dead] <- tape$y[dead]
  determined <- all(world$discrete[dead]) &&
    log_target(world, as_state(world, tape, changed)) == -Inf
  if (!determined) dead
}

# Whether other old values of `rows` change anything from the step onward.
reads_old <- function(tape, world, step, unit, rows) {
  runs <- lapply(c(FALSE, TRUE), function(changed) {
    start <- step$start %||% tape
    if (changed) {
      kept <- !differs(unit$other[rows], start$x[rows])
      start$x[rows] <- ifelse(kept, start$y[rows], unit$other[rows])
      carried <- setdiff(unit$own, own_rows(world, unit))
      start$x[carried] <- unit$other[carried]
    }
    there <- arrive(world, tape, step$before, state_after(world, start, step))
    if (is.null(step$gate)) there else same_proposal(world, there, tape, step)
  })
  acts_otherwise(world, runs[[1]], runs[[2]], step, onward = TRUE) ||
    reads_in_later_gate(world, runs, step, unit)
}

# A Metropolis step between may read the old values too, and show it only in how
# readily it accepts.
reads_in_later_gate <- function(world, runs, step, unit) {
  tape <- runs[[1]]
  calls <- which(
    tape$present & line_roles(world, tape$line) == "gate" &
      tape$rank > max(tape$rank[step$calls]) &
        tape$rank < tape$rank[unit$calls[1]]
  )
  any(vapply(some_of(calls, 3), function(call) {
    chances <- lapply(runs, function(tape) {
      attempt(log_acceptance(world, tape, tape$first[call]))
    })
    isTRUE(abs(chances[[1]] - chances[[2]]) > 1e-5)
  }, NA))
}

# The step's own proposal and threshold, as they were in `like`.
same_proposal <- function(world, tape, like, step) {
  sites <- c(step$sites, step$gate)
  tape$free <- step$calls
  run_with(world, tape, sites, like$w[sites])
}
