# What each line that draws is for, found by replaying a few recorded sweeps.
#
#   gate      accepts or rejects. Held shut, its Metropolis step does nothing.
#   silent    has no effect while the gates are shut: a proposal
#   selector  picks which update is made, by chances that never change
#   looping   is part of a loop of random length, or of a branch not understood
#   plain     anything else
#
# Apart from that, a line is in `world$steps` if its continuous value is only
# compared with thresholds.
find_roles <- function(world, tapes) {
  lines <- sort(unique(unlist(lapply(tapes, `[[`, "line"))))
  world$role <- rep("plain", length(world$recorder$lines))
  holding <- function(line) {
    Filter(function(tape) line %in% tape$line[tape$present], tapes)
  }
  for (line in rev(lines)) {
    race <- as_race(world, holding(line)[[1]], line)
    if (!is.null(race) || is_step_line(world, holding(line), line)) {
      world$steps <- c(world$steps, line)
    }
    if (is.null(race)) {
      world$role[line] <- line_role(world, holding(line), line)
    } else {
      world$races <- c(world$races, list(race))
    }
  }
  gates <- which(world$role == "gate")
  again <- rep(tapes, (length(gates) > 0) * (world$probes - 1))
  more <- lapply(again, function(tape) {
    attempt(run_once(world, tape, seq_along(tape$w))) %||% tape
  })
  world$proposer[gates] <- vapply(gates, proposer_of, 0L, c(tapes, more))
  world$proposer[is.na(world$proposer)] <- 0L
  for (line in rev(lines[world$role[lines] == "plain" & length(gates) > 0])) {
    if (is_silent(world, holding(line)[[1]], line)) world$role[line] <- "silent"
  }
}

with_gates <- function(world, tape, side, lines = which(world$role == "gate")) {
  for (line in lines) {
    tape$w[call_sites(tape, which(tape$line == line))] <-
      world$gates[[line]][[side]]
  }
  tape
}

has_effect <- function(a, b) {
  any(differs(a$y, b$y)) || !same_parameters(a, b, which(a$present))
}

is_step_line <- function(world, tapes, line) {
  if (is.null(line_law(world, line)$quantile)) {
    return(FALSE)
  }
  matters <- FALSE
  for (tape in utils::head(tapes, 6)) {
    tape <- attempt(run(world, with_gates(world, tape, "open")))
    sites <- if (!is.null(tape)) line_sites(tape, line)
    if (length(sites) == 0) next
    moved <- function(w) attempt(run_with(world, tape, sites, w)) %||% tape
    nudge <- 1e-9 * site_scales(world, tape, sites)
    nudged <- moved(tape$w[sites] + nudge)
    if (!identical(nudged[c("y", "args")], tape[c("y", "args")])) {
      return(FALSE)
    }
    matters <- matters | any(vapply(c(1e-4, 1 - 1e-4), function(p) {
      end <- moved(site_quantiles(world, tape, sites, p))
      has_effect(tape, end) | !identical(end$present, tape$present)
    }, NA))
    if (all(matters, line_law(world, line)$name != "normal")) break
  }
  matters || line_law(world, line)$name == "uniform"
}

line_role <- function(world, tapes, line) {
  law <- line_law(world, line)
  if (is.null(law$log_p)) {
    return("plain")
  }
  tape <- tapes[[1]]
  if (is_looping(world, tape, line)) {
    return("looping")
  }
  if (!law$discrete && !line %in% world$steps) {
    return("plain")
  }
  fork <- attempt(as_fork(world, tape, line))
  if (!is.null(fork)) {
    world$forks <- c(world$forks, list(fork))
    return("plain")
  }
  if (isTRUE(attempt(is_selector(world, tapes, line)))) {
    return("selector")
  }
  gate_role(world, tapes, line)
}

# A line loops if some values of its own make it draw again at once.
is_looping <- function(world, tape, line) {
  tape$root <- seq_along(tape$root)
  sites <- line_sites(tape, line)
  ends <- if (!is.null(line_law(world, line)$quantile)) c(1e-4, 1 - 1e-4)
  runs <- c(
    lapply(ends, function(p) {
      attempt(
        run_with(world, tape, sites, site_quantiles(world, tape, sites, p))
      )
    }),
    lapply(seq_len(if (length(sites) > 100) 1 else 4), function(i) {
      attempt(run(world, with_gates(world, tape, "open"), sites, "widely"))
    })
  )
  any(vapply(runs, function(other) {
    new <- seq_along(other$line) > length(tape$line)
    any(other$line[new] == line & other$line[other$root[new]] == line &
          !is.na(other$rank[other$root[new]]))
  }, NA))
}

# Which lines run, and which numbers the other lines' draws then move. `key`
# fixes those draws.
choice_made <- function(world, tape, line, key = 1234567) {
  stream <- world$recorder$key
  on.exit(world$recorder$key <- stream)
  world$recorder$key <- key
  others <- setdiff(tape$line, c(line, which(world$role != "plain")))
  drawn <- influence(world, tape, line_sites(tape, others))
  list(
    line_pattern(world, tape), which(drawn$moved & world$read),
    if (line_law(world, line)$joint) {
      lapply(last_turns(tape, line, others), function(call) {
        influence(world, tape, call_sites(tape, call))$moved
      })
    }
  )
}

# A random order shows in what the last turn of its loop moves. These are the
# last calls of the `others` that follow a line: of all, and of the first loops.
last_turns <- function(tape, line, others) {
  calls <- tape_calls(tape)
  calls <- calls[cumsum(tape$line[calls] == line) > 0]
  calls <- calls[tape$line[calls] %in% others]
  lines <- tape$line[calls]
  ends <- calls[duplicated(lines) & !duplicated(lines, fromLast = TRUE)]
  union(utils::head(ends, 3), utils::tail(calls, 1))
}

is_selector <- function(world, tapes, line) {
  first <- function(tape) which(tape$present & tape$line == line)[1]
  laws <- lapply(tapes, function(tape) tape$args[[first(tape)]])
  if (length(unique(laws)) > 1 || line %in% world$recorder$optional) {
    return(FALSE)
  }
  tapes <- lapply(tapes[c(1, length(tapes))], function(tape) {
    run(world, with_gates(world, tape, "shut"))
  })
  tape <- tapes[[1]]
  sites <- line_sites(tape, line)
  made <- choice_made(world, tape, line)
  others <- redraws(world, tape, sites)
  if (line_law(world, line)$joint) {
    others <- lapply(1:8, function(i) run(world, tape, sites))
  }
  selects <- any(vapply(others, function(other) {
    !identical(choice_made(world, other, line), made)
  }, NA))
  selects && (!line %in% world$steps || has_fixed_threshold(world, tapes, line))
}

# Finds a threshold in one run, and sees whether it stands there in another.
has_fixed_threshold <- function(world, tapes, line) {
  made <- function(tape, p, key = 1234567) {
    sites <- line_sites(tape, line)
    tape$w[sites] <- site_quantiles(world, tape, sites, p)
    stream <- world$recorder$key
    on.exit(world$recorder$key <- stream)
    world$recorder$key <- key
    choice_made(world, run(world, tape), line, key + 1)
  }
  ends <- c(1e-6, 1 - 1e-6)
  low <- made(tapes[[1]], ends[1])
  for (i in 1:20) {
    ends[2 - identical(made(tapes[[1]], mean(ends)), low)] <- mean(ends)
  }
  !identical(
    made(tapes[[2]], ends[1], 7654321), made(tapes[[2]], ends[2], 7654321)
  )
}
