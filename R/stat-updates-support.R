# The Gibbs identity says nothing of values that a draw never takes, so the
# target is also read beyond them. Many log densities do not guard a variable's
# natural range (a positive variance, a label from 1), so mass there is no
# fault.

# NULL, or the `row` and `value` that show a fault and whether that value is
# `missed` by the draw or lies outside the target.
support_fault <- function(world, step, test) {
  tape <- test$found[[1]]$tape
  sites <- block_sites(world, tape, step)
  kinds <- site_kinds(world, tape, sites)
  most <- max(3, min(most_edges, edge_work / length(tape$line)))
  smooth <- sites[kinds == "continuous"]
  bounded <- smooth[has_chosen_bound(world, tape, smooth)]
  choices <- sites[kinds == "discrete"]
  unlikely <- over_sites(world, tape, choices, has_unlikely_value) > 0
  rows <- own_rows(world, step)
  checks <- list(
    list(bound_fault, bounded), list(category_fault, choices[unlikely]),
    list(sign_fault, if (length(smooth) == length(rows)) rows),
    list(range_fault, if (any(kinds != "continuous")) rows),
    list(wall_fault, if (all(kinds == "continuous", !step$dead)) list(sites))
  )
  for (check in checks) {
    for (each in some_of(check[[2]], most)) {
      fault <- attempt(check[[1]](world, tape, step, each, test))
      if (!is.null(fault)) {
        return(fault)
      }
    }
  }
  NULL
}

has_chosen_bound <- function(world, tape, sites) {
  over_sites(
    world, tape, sites, function(law, w, a) is.character(law$lower)
  ) > 0
}

has_unlikely_value <- function(law, w, a) {
  if (!is.null(law$weights)) {
    return(rowSums(law$weights(a) <= least_probed_chance) > 0)
  }
  if (law$name != "binomial") {
    return(FALSE)
  }
  a$size == 1 & pmin(a$prob, 1 - a$prob) <= least_probed_chance
}

# The step's target with other values for its results, relative to those drawn.
log_ratio_at <- function(world, tape, step, rows, values) {
  moved <- tape
  moved$result <- as_state(world, tape, replace(tape$y, rows, values))
  moved$y[rows] <- values
  log_extended(world, moved, step) - log_extended(world, tape, step)
}

bound_fault <- function(world, tape, step, site, test) {
  rows <- own_rows(world, step)
  for (side in c("lower", "upper")) {
    bound <- site_bounds(world, tape, site, side)
    if (!is.finite(bound)) next
    near <- lapply(c(1e-6, 1e-12), function(share) {
      w <- bound + share * (tape$w[site] - bound)
      run_with(world, tape, site, w)$y[rows]
    })
    fault <- edge_fault(world, tape, step, rows, near)
    if (!is.null(fault)) {
      return(fault)
    }
  }
  NULL
}

# `near` are the results from two values ever nearer to a bound.
edge_fault <- function(world, tape, step, rows, near) {
  edge <- near[[2]]
  reach <- edge - tape$y[rows]
  top <- which.max(abs(reach))
  if (!isTRUE(max(abs(near[[1]] - edge)) < 1e-4 * abs(reach[top]))) {
    return(NULL)
  }
  mass <- function(share) {
    abs(share) * exp(
      log_ratio_at(world, tape, step, rows, edge + share * reach)
    )
  }
  is_natural <- any(abs(edge[top] - 0:1) < 1e-9 * abs(reach[top])) &&
    !is_varying(sign(world$visited[rows[top], ])) &&
    line_law(world, tape$line[step$calls[1]])$name == "uniform"
  beyond <- if (!is_natural) max(vapply(10^-c(1, 3, 4.5), mass, 0))
  missed <- isTRUE(beyond > least_missed_mass)
  outside <- !is_natural && mass(-1e-5) == 0 && ends_abruptly(mass)
  if (missed || outside) {
    list(row = rows[top], value = edge[top], missed = missed)
  }
}

# Whether a target that is 0 at the edge is so by a jump, and not by underflow.
ends_abruptly <- function(mass) {
  shares <- c(-1, -1e-5)
  for (i in 1:12) shares[1 + (mass(mean(shares)) == 0)] <- mean(shares)
  isTRUE(mass(shares[1]) > least_missed_mass)
}

# A draw of one sign, where the target runs on through zero and then falls away.
# A share's likelihood may do so too, though nobody means it.
sign_fault <- function(world, tape, step, row, test) {
  seen <- c(
    world$visited[row, ], vapply(test$found, function(one) one$tape$y[row], 0)
  )
  law <- line_law(world, tape$line[step$calls[1]])
  share <- identical(c(law$lower, law$upper), c(0, 1))
  if (any(is_varying(sign(seen)), world$discrete[row], step$dead, share)) {
    return(NULL)
  }
  ratio <- function(share) {
    log_ratio_at(world, tape, step, row, share * tape$y[row])
  }
  if (!isTRUE(ratio(-0.01) > -3 && all(ratio(-0.2) > -3, ratio(-1000) < -10))) {
    return(NULL)
  }
  sites <- block_sites(world, tape, step)
  crosses <- function(other) isTRUE(other$y[row] / tape$y[row] < 0)
  reached <- crosses(
    attempt(solve_for(world, tape, sites, row, -0.1 * tape$y[row]))
  )
  for (i in seq_len(most_tries)) {
    if (reached) break
    reached <- crosses(attempt(run(world, tape, sites, "widely")))
  }
  if (!reached) list(row = row, value = 0, missed = TRUE)
}

# A category that is all but never drawn must be as rare under the target.
category_fault <- function(world, tape, step, site, test) {
  choices <- site_choices(world, tape, site)
  memos <- new_memos(step)
  level <- function(tape) log_marginal(world, tape, step, memos)$value
  here <- level(tape) - site_log_p(world, tape, site)
  # Later draws of the block may depend on this one, and hide its chance.
  rest <- setdiff(block_sites(world, tape, step), site)
  for (w in some_of(choices$w[choices$chance <= least_probed_chance], 6)) {
    other <- attempt(settle(world, run_with(world, tape, site, w), step))
    changed <- if (!is.null(other)) {
      intersect(which(differs(other$y, tape$y)), own_rows(world, step))
    }
    if (length(changed) > 0 && is_apart(world, tape, other, rest) &&
          isTRUE(level(other) - here > log(least_missed_mass))) {
      return(list(row = changed[1], value = other$y[changed[1]], missed = TRUE))
    }
  }
  NULL
}

is_apart <- function(world, a, b, sites) {
  identical(a$present, b$present) &&
    !any(differs(site_log_p(world, a, sites), site_log_p(world, b, sites)))
}

# A whole number just past those that the draw can give.
range_fault <- function(world, tape, step, row, test) {
  if (any(!world$discrete[row], step$dead)) {
    return(NULL)
  }
  ratio <- function(value) log_ratio_at(world, tape, step, row, value)
  taken <- vapply(test$found, function(one) one$tape$y[row], 0)
  for (side in c(1, -1)) {
    # Most often the target ends where the values drawn do.
    if (ratio(side * max(side * taken) + side) == -Inf) next
    values <- values_taken(world, tape, step, row)
    if (is.null(values)) break
    beyond <- side * max(side * values$value) + side
    mass <- ratio(beyond) + log(sum(values$chance[values$value == tape$y[row]]))
    if (isTRUE(mass > log(least_missed_mass)) &&
          is_in_range(world, tape, row, beyond, side, ratio, values)) {
      return(list(row = row, value = beyond, missed = TRUE))
    }
  }
  NULL
}

# The ends of the range of one result and its value now, where a choice among
# finitely many makes it and nothing else.
values_taken <- function(world, tape, step, row) {
  rows <- own_rows(world, step)
  sites <- block_sites(world, tape, step)
  law <- line_law(world, site_lines(tape, sites[1]))
  if (any(length(sites) != length(rows), is.null(law$weights))) {
    return(NULL)
  }
  at <- match(row, rows)
  choices <- site_choices(world, tape, sites[at])
  kept <- some_of(seq_along(choices$w), 8)
  results <- lapply(choices$w[kept], function(w) {
    run_with(world, tape, sites[at], w)$y[rows]
  })
  value <- vapply(results, `[`, 0, at)
  alone <- vapply(results, function(y) !any(differs(y, tape$y[rows])[-at]), NA)
  monotone <- all(diff(value) > 0) || all(diff(value) < 0)
  if (all(alone) && isTRUE(monotone)) {
    now <- !tape$y[row] %in% value
    list(
      value = c(value, tape$y[row][now]),
      chance = c(
        choices$chance[kept], exp(site_log_p(world, tape, sites[at]))[now]
      )
    )
  }
}

# Whether the target itself knows the value to be in the variable's range: it
# ends further on. Index 0 drops an element silently, so below it must end by an
# explicit -Inf.
is_in_range <- function(world, tape, row, beyond, side, ratio, values) {
  if (beyond %in% world$given[row]) {
    return(TRUE)
  }
  if (side < 0) {
    state <- as_state(world, tape, replace(tape$y, row, beyond - 1))
    return(beyond > 0 || all(
      is_ruled_out(world, state), beyond == 0,
      ratio(beyond - 1000) == -Inf, is_clean(world, tape, row, beyond)
    ))
  }
  far <- vapply(beyond + c(1, 10, 1000), ratio, 0)
  is_clean(world, tape, row, beyond) &&
    (any(far == -Inf) || length(values$value) > 3 && far[3] < -100)
}

is_clean <- function(world, tape, row, value) {
  state <- as_state(world, tape, replace(tape$y, row, value))
  tryCatch(
    is.finite(world$density(state)),
    warning = function(warning) FALSE, error = function(error) FALSE
  )
}
