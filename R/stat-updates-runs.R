# What the identities of check_updates() share: runs of the sweep as vectors.
#
# A `world` is an environment that holds the recorder, the copied `sweep`, the
# log `density`, the `layout` of the state and what has been learned of its
# numbers and of the lines that draw. A tape that has been run has the numbers
# of the state before (`x`) and after (`y`).

# Ends an attempt that cannot be settled. `reason` is a sentence for the user.
give_up <- function(reason) {
  stop(errorCondition(reason, class = "mcmclab_unsettled"))
}

# The value, or NULL if it could not be had.
attempt <- function(value) {
  tryCatch(value, mcmclab_unsettled = function(condition) NULL)
}

# The value, or the condition that ended its search. A wrong sweep reaches
# numbers on which any factorisation may fail, and that must not cost the user
# the verdicts on the other updates.
value_or_reason <- function(value) {
  tryCatch(value, mcmclab_unsettled = identity, error = function(error) {
    if (is_time_limit(error)) stop(error)
    errorCondition(paste(reasons$arithmetic, conditionMessage(error)))
  })
}

# The first of several tries that gives a value. The last may give up.
persist <- function(times, f) {
  for (i in seq_len(times - 1)) {
    value <- attempt(f())
    if (!is.null(value)) {
      return(value)
    }
  }
  f()
}

run_once <- function(world, tape, ..., watch = NULL) {
  force(tape)
  seen <- NULL
  if (!is.null(world$local)) {
    watch <- local_watcher(world$local, function(values) seen <<- values)
  }
  tape <- tryCatch(
    play_tape(world$recorder, world$sweep, tape, ..., watch = watch),
    error = function(error) {
      if (is_time_limit(error)) stop(error)
      give_up(paste(
        "With the values that the check needs, the sweep stops:",
        conditionMessage(error)
      ))
    }
  )
  tape$y <- if (is.null(world$local)) {
    attempt_values(world, tape$result)
  } else {
    seen %||% give_up(reasons$helpers)
  }
  tape
}

is_time_limit <- function(error) {
  conditionMessage(error) %in% gettext(
    c("reached elapsed time limit", "reached CPU time limit"),
    domain = "R"
  )
}

attempt_values <- function(world, state) {
  values <- suppressWarnings(state_values(world$layout, state))
  if (length(values) != world$layout$size) {
    give_up("The state changes its shape from one sweep to the next.")
  }
  values
}

why_spent <- function(world) {
  if (world$recorder$replays > world$allowance) {
    reasons$effort
  } else if (world$deadline < Inf && proc.time()[[3]] > world$deadline) {
    reasons$time
  }
}

# Some code accepts an uphill proposal without drawing a uniform. Such proposals
# are drawn again until they can be rejected, but for those in `tape$free`.
run <- function(world, tape, ...) {
  spent <- why_spent(world)
  if (!is.null(spent)) give_up(spent)
  tape <- run_once(world, tape, ...)
  for (i in seq_len(if (any(world$proposer > 0)) most_tries else 0)) {
    calls <- tape_calls(tape)
    lines <- tape$line[calls]
    gated <- world$proposer[c(lines[-1], NA)] == lines
    loose <- calls[lines %in% world$proposer & !gated %in% TRUE]
    loose <- setdiff(loose, tape$free)
    if (length(loose) == 0) break
    if (i == most_tries) give_up(reasons$stuck)
    tape <- run_once(world, tape, call_sites(tape, loose))
  }
  tape
}

run_with <- function(world, tape, sites, w) {
  tape$w[sites] <- w
  run(world, tape)
}

from_state <- function(world, tape, state) {
  tape$state <- state
  tape$x <- attempt_values(world, state)
  tape
}

as_state <- function(world, tape, values) {
  with_values(world$layout, tape$result, values, tape$y)
}

# A value that cannot be computed counts as outside the support.
log_target <- function(world, state) {
  value <- tryCatch(as.double(world$density(state)), error = function(error) {
    if (is_time_limit(error)) stop(error)
  })
  if (length(value) == 1 && is.finite(value)) value else -Inf
}

# Whether the log density says -Inf, as opposed to failing.
is_ruled_out <- function(world, state) {
  value <- tryCatch(world$density(state), error = function(error) NA)
  identical(as.double(value), -Inf)
}

# Where a product of densities is about to become zero.
may_underflow <- function(level) level < -650 && level > -750

differs <- function(a, b, tolerance = 1e-12) {
  same <- a == b | abs(a - b) <= tolerance * pmin(abs(a), abs(b))
  !(same %in% TRUE | is.na(a) & is.na(b))
}

line_law <- function(world, line) world$recorder$lines[[line]]$law

site_lines <- function(tape, sites) tape$line[site_calls(tape, sites)]

line_sites <- function(tape, lines) {
  call_sites(tape, which(tape$present & tape$line %in% lines))
}

# "plain", "step", "gate", "selector", "silent" or "looping": see find_roles().
line_roles <- function(world, lines) {
  roles <- world$role[lines]
  replace(roles, is.na(roles), "plain")
}

# "continuous", "discrete", "step" (continuous, but only compared with
# thresholds) or "opaque" (with no density).
site_kinds <- function(world, tape, sites) {
  kinds <- vapply(world$recorder$lines, function(line) {
    if (is.null(line$law$log_p)) {
      "opaque"
    } else if (line$law$discrete) {
      "discrete"
    } else {
      "continuous"
    }
  }, "")
  kinds[world$steps] <- "step"
  kinds[site_lines(tape, sites)]
}

# `f(law, w, parameters)` gives a value for each site of a call. Calls of one
# line are passed together where the law allows.
over_sites <- function(world, tape, sites, f) {
  calls <- unique(site_calls(tape, sites))
  values <- numeric(length(tape$w))
  for (group in split(calls, tape$line[calls])) {
    law <- line_law(world, tape$line[group[1]])
    for (batch in batches_of(law, tape, group)) {
      at <- call_sites(tape, batch$calls)
      values[at] <- f(law, tape$w[at], batch$a)
    }
  }
  values[sites]
}

batches_of <- function(law, tape, calls) {
  args <- tape$args[calls]
  sizes <- tape$size[calls]
  if (length(calls) > 1 && !law$joint && all(sizes == 1)) {
    lengths <- unlist(lapply(args, lengths), use.names = FALSE)
    numbers <- matrix(
      unlist(args, use.names = FALSE), length(calls), byrow = TRUE
    )
    if (is.null(law$weights) && all(lengths == 1)) {
      a <- stats::setNames(asplit(numbers, 2), names(args[[1]]))
      return(list(list(calls = calls, a = lapply(a, c))))
    }
    if (!is.null(law$weights) && !is_varying(lengths)) {
      return(list(list(calls = calls, a = list(prob = numbers))))
    }
  }
  Map(function(call, a, n) {
    list(calls = call, a = recycled_parameters(law, a, n))
  }, calls, args, sizes)
}

# A joint law's log density is shared equally among its sites.
site_log_p <- function(world, tape, sites) {
  over_sites(world, tape, sites, function(law, w, a) {
    if (is.null(law$log_p)) give_up(reasons$compiled)
    log_p <- tryCatch(law$log_p(w, a), error = function(error) NaN)
    if (law$joint) log_p / length(w) else log_p
  })
}

site_bounds <- function(world, tape, sites, side) {
  over_sites(world, tape, sites, function(law, w, a) {
    leaf_bound(law, a, side, length(w))
  })
}

# The length over which a continuous value can be moved freely.
site_scales <- function(world, tape, sites) {
  over_sites(world, tape, sites, function(law, w, a) {
    pmin(
      if (is.null(law$scale)) Inf else law$scale(w, a),
      w - leaf_bound(law, a, "lower", length(w)),
      leaf_bound(law, a, "upper", length(w)) - w
    )
  })
}

site_quantiles <- function(world, tape, sites, p, ...) {
  at <- replace(numeric(length(tape$w)), sites, p)
  values <- at
  for (call in unique(site_calls(tape, sites))) {
    own <- call_sites(tape, call)
    law <- line_law(world, tape$line[call])
    values[own] <- rep_len(
      law$quantile(at[own], tape$args[[call]], ...), length(own)
    )
  }
  values[sites]
}

# Whether two runs gave these calls the same parameters.
same_parameters <- function(a, b, calls, tolerance = 1e-12) {
  calls <- calls[a$present[calls] & b$present[calls]]
  numbers <- function(tape) {
    rapply(tape$args[calls], function(x) {
      as.double(attr(x, "x", exact = TRUE) %||% x)
    }, how = "unlist")
  }
  identical(a$args[calls], b$args[calls]) || {
    a <- numbers(a)
    b <- numbers(b)
    length(a) == length(b) && !any(differs(a, b, tolerance))
  }
}

# The lines in order, without those that are only thresholds.
line_pattern <- function(world, tape) {
  lines <- tape$line[tape_calls(tape)]
  lines[!lines %in% c(world$steps, which(world$role == "gate"))]
}

# The first, the last, and others at random.
some_of <- function(x, most) {
  n <- length(x)
  if (n <= most) {
    return(x)
  }
  x[sort(c(1, n, 1 + sample.int(n - 2, max(most - 2, 0))))]
}
