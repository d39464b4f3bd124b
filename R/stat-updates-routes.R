# The routes by which a step can make one move, and the chance of each.
#
# The draws of a proposal may depend on the state and on each other: a walk
# needs none at a boundary, and a deletion none where an addition needs one. So
# each run says for itself which sites are its proposal's.

# The calls that lead up to the step's gate, since the gate or update before.
lead_up <- function(world, tape, step) {
  if (is.null(step$gate)) {
    return(integer())
  }
  calls <- tape_calls(tape)
  calls <- calls[tape$rank[calls] < tape$rank[site_calls(tape, step$gate)]]
  roles <- world$role[tape$line[calls]]
  calls[seq_along(calls) > max(0, which(roles %in% c("gate", "plain")))]
}

# The step's sites in this run, and those that may stand in for them. A choice
# of move is among them if every move ends at the same gate.
route_sites <- function(world, tape, step) {
  sites <- block_sites(world, tape, step)
  calls <- lead_up(world, tape, step)
  free <- !line_roles(world, tape$line[calls]) == "selector" |
    sum(world$role == "gate") == 1
  calls <- calls[free & (tape$size[calls] == 1 | calls > step$known)]
  sites <- sites[tape$present[site_calls(tape, sites)]]
  sites <- union(sites, call_sites(tape, calls))
  sites[order(tape$rank[site_calls(tape, sites)])]
}

is_smooth <- function(world, tape, sites) {
  site_kinds(world, tape, sites) == "continuous"
}

# An account names the continuous sites that are `solved` for the way back. The
# others keep their values, unless the choices among them are `summed` over. A
# `spare` one adds nothing if another has found a way.
accounts_of <- function(world, forth, back, step) {
  sites <- block_sites(world, forth, step)
  all <- lapply(list(forth, back), route_sites, world = world, step = step)
  kinds <- site_kinds(world, back, unlist(all))
  if (any(kinds == "opaque")) give_up(reasons$compiled)
  smooth <- sites[is_smooth(world, forth, sites)]
  calls <- rev(unname(split(smooth, site_lines(forth, smooth))))
  account <- function(solved, summed) {
    list(
      solved = solved, summed = summed, choices = setdiff(sites, smooth),
      starts = if (length(solved) > 0) 5 else 1, kept = setdiff(smooth, solved)
    )
  }
  alike <- setequal(all[[1]], all[[2]])
  whole <- account(unique(unlist(all)[kinds == "continuous"]), TRUE)
  whole$spare <- alike && all(kinds == "continuous")
  c(
    if (alike) lapply(unique(c(list(smooth), calls)), account, FALSE),
    list(whole)
  )
}

# Each flow is a list of routes: runs that make the move, with the log density
# of what they propose. It is `partial` if Newton's method may have missed one.
flows_of <- function(world, move, back, step, account, start) {
  x <- values_after(move$stayed, step)
  y <- values_after(move$moved, step)
  forth <- move$moved
  forth$free <- step$calls
  routes <- function(tape, wanted) {
    tapes <- if (account$summed) every_choice(world, tape, step) else list(tape)
    tried <- lapply(tapes, function(tape) {
      tryCatch(
        route_to(world, tape, step, account, x, y, wanted, start),
        mcmclab_unsettled = conditionMessage
      )
    })
    found <- Filter(is.list, tried)
    if (length(found) == 0) give_up(reasons$way_back)
    # Beside a route that has mass, one that has a density counts for nothing.
    free <- vapply(found, function(route) length(route$memo$free), 0L)
    structure(
      found[free == min(free) & !duplicated(lapply(found, `[[`, "chosen"))],
      partial = min(free) > 0 && reasons$unsteerable %in% tried
    )
  }
  list(back = routes(back, x), forth = routes(forth, y))
}

# A run for each way of making the proposal's choices.
every_choice <- function(world, tape, step) {
  count <- 0
  grow <- function(tape, done) {
    sites <- route_sites(world, tape, step)
    tape$free <- union(step$calls, site_calls(tape, sites))
    site <- setdiff(sites[!is_smooth(world, tape, sites)], done)[1]
    if (is.na(site)) {
      return(list(tape))
    }
    tape <- with_branches(world, tape, site)
    choices <- site_choices(world, tape, site)
    count <<- count + length(choices$w) - 1
    if (count >= most_routes || sum(choices$chance) < 1 - 1e-9) {
      give_up(reasons$large)
    }
    unlist(lapply(choices$w[choices$chance > 0], function(w) {
      grow(run_with(world, tape, site, w), c(done, site))
    }), recursive = FALSE)
  }
  grow(tape, integer())
}

# The same run, with the draws of a uniform's other branches on its tape, so
# that they keep their values while its thresholds are sought.
with_branches <- function(world, tape, site) {
  if (site_kinds(world, tape, site) != "step") {
    return(tape)
  }
  w <- tape$w[site]
  for (logit in c(-21, 21, 0)) {
    tape <- attempt(run_at_logits(world, tape, site, logit)) %||% tape
  }
  run_with(world, tape, site, w)
}

# The log chance of the choice that a site made, and which it was.
chance_taken <- function(world, tape, site) {
  if (site_kinds(world, tape, site) != "step") {
    return(c(site_log_p(world, tape, site), site, tape$w[site]))
  }
  here <- fingerprint(tape)
  same <- function(logit) {
    other <- attempt(run_at_logits(world, tape, site, logit))
    !is.null(other) && !differs(fingerprint(other), here)
  }
  from <- site_logit(world, tape, site)
  ends <- vapply(c(-21, 21), function(to) last_alike(world, same, from, to), 0)
  c(log(interval_chance(ends[1], ends[2])), site, round(ends[1], 4))
}

# The logit of the chance of a value below the site's.
site_logit <- function(world, tape, site) {
  ends <- c(-21, 21)
  for (i in 1:30) {
    w <- site_quantiles(world, tape, site, stats::plogis(mean(ends)))
    ends[1 + (w > tape$w[site])] <- mean(ends)
  }
  mean(ends)
}

# How far from one logit towards another the outcome stays the `same`. Most
# thresholds stand still, so those found before are tried first.
last_alike <- function(world, same, from, to) {
  if (same(to)) {
    return(to * Inf)
  }
  nudge <- sign(to) * 1e-8
  known <- world$thresholds[(world$thresholds - from) * to > 0]
  for (edge in utils::head(known[order(abs(known - from))], 2)) {
    if (same(edge - nudge) && !same(edge + nudge)) {
      return(edge)
    }
  }
  ends <- c(from, to)
  while (abs(diff(ends)) > 1e-9) ends[2 - same(mean(ends))] <- mean(ends)
  world$thresholds <- c(utils::tail(world$thresholds, 7), mean(ends))
  mean(ends)
}

route_to <- function(world, tape, step, account, x, y, wanted, start) {
  sites <- route_sites(world, tape, step)
  if (account$summed) {
    smooth <- is_smooth(world, tape, sites)
    account[c("solved", "choices")] <- list(sites[smooth], sites[!smooth])
  }
  rows <- which(differs(x, y) & world$read & !world$discrete)
  misses <- function(tape) {
    values <- values_after(tape, step)
    near <- abs(values - wanted) <= 1e-7 * abs(x - y)
    differs(values, wanted, 1e-7) & !near %in% TRUE & world$read
  }
  if (any(misses(tape))) {
    if (any(replace(misses(tape), rows, FALSE))) give_up(reasons$way_back)
    tape <- solve_from(world, tape, account$solved, rows, wanted, start)
  }
  if (any(misses(tape)) || !setequal(sites, route_sites(world, tape, step))) {
    give_up(reasons$way_back)
  }
  memo <- rlang::env(prefer = step$prefer)
  taken <- vapply(
    account$choices, chance_taken, numeric(3), world = world, tape = tape
  )
  log_p <- sum(taken[1, ], site_log_p(world, tape, account$kept))
  if (all(length(account$solved) > 0, length(rows) > 0 | !account$summed)) {
    log_p <- log_p + log_law(world, tape, account$solved, rows, memo)$value
    if (length(memo$free) == 0 && !account$summed) give_up(reasons$rough)
  }
  if (!is.finite(log_p)) give_up(reasons$way_back)
  list(
    tape = tape, log_p = log_p, memo = memo, rows = rows, chosen = taken[-1, ]
  )
}

# `start` 1 mirrors the draws, 2 keeps them, and later ones draw afresh.
solve_from <- function(world, tape, sites, rows, wanted, start) {
  if (length(sites) == 0) give_up(reasons$way_back)
  if (start == 1) {
    tape <- run_with(world, tape, sites, mirrored(world, tape, sites))
  }
  if (start > 2) tape <- run(world, tape, sites)
  if (all(start == 3, length(sites) == 1, length(rows) == 1)) {
    tape <- bracketed(world, tape, sites, rows, wanted[rows])
  }
  solve_for(world, tape, sites, rows, wanted[rows])
}

# Newton's method stalls where a map is flat, as on the logit scale near a
# bound. A run near the `wanted` value, by bisection, if the map passes it.
bracketed <- function(world, tape, site, row, wanted) {
  side <- function(w) {
    sign(attempt(run_with(world, tape, site, w))$y[row] - wanted)
  }
  w <- tape$w[site]
  here <- side(w)
  reach <- w + outer(c(-1, 1), site_scales(world, tape, site) * 2^(0:5))
  reach <- reach[reach > site_bounds(world, tape, site, "lower") &
                   reach < site_bounds(world, tape, site, "upper")]
  ends <- c(w, Find(function(w) isTRUE(side(w) == -here), reach))
  for (i in seq_len(10 * (length(ends) - 1))) {
    ends[2 - isTRUE(side(mean(ends)) == here)] <- mean(ends)
  }
  run_with(world, tape, site, mean(ends))
}

# The reflection about the centre of a law that is symmetric.
mirrored <- function(world, tape, sites) {
  over_sites(world, tape, sites, function(law, w, a) {
    centre <- switch(law$name,
      normal = a$mean,
      uniform = (a$min + a$max) / 2,
      a$location %||% w
    )
    2 * centre - w
  })
}
