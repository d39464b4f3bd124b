# Recognises the lines that accept or reject, and the proposals behind them.

# The two ways round that a line might accept and reject.
gate_sides <- function(world, tape, line) {
  law <- line_law(world, line)
  a <- tape$args[[which(tape$present & tape$line == line)[1]]]
  if (line %in% world$steps) {
    ends <- lapply(c(TRUE, FALSE), function(lower) {
      law$quantile(-690, a, lower.tail = lower, log.p = TRUE)[1]
    })
    # Beyond 1, so that even a move whose chance is nil can be seen.
    if (law$name == "uniform") ends[[2]] <- Inf
    return(list(
      list(open = ends[[1]], shut = Inf, lower = TRUE),
      list(open = ends[[2]], shut = -Inf, lower = FALSE)
    ))
  }
  two <- if (!is.null(law$weights)) {
    if (ncol(law$weights(a)) == 2) 1:2
  } else if (law$name == "binomial" && all(a$size == 1)) {
    0:1
  }
  lapply(seq_along(two), function(i) list(open = two[i], shut = two[-i]))
}

# A choice among more than two in any run is no gate, though it has two in some.
has_two_ways <- function(world, tape, line) {
  weights <- line_law(world, line)$weights
  given <- tape$args[tape$present & tape$line == line]
  is.null(weights) || all(vapply(given, \(a) ncol(weights(a)) == 2, NA))
}

gate_role <- function(world, tapes, line) {
  if (!all(vapply(tapes, has_two_ways, NA, world = world, line = line))) {
    return("plain")
  }
  branches <- FALSE
  for (tape in c(utils::head(tapes, 8), rep(tapes[1], 12))) {
    tape <- with_gates(world, tape, "shut")
    others <- setdiff(tape$line, which(world$role == "gate"))
    tape <- attempt(run(world, tape, line_sites(tape, others)))
    if (is.null(tape) || length(line_sites(tape, line)) == 0) next
    role <- attempt(judge_gate(world, tape, line))
    if (!is.null(role)) {
      return(role)
    }
    branches <- branches || is_branching(world, tape, line)
  }
  if (branches) "looping" else "plain"
}

# Whether this uniform decides which lines run.
is_branching <- function(world, tape, line) {
  sites <- line_sites(tape, line)
  line %in% world$steps && is_varying(vapply(c(1e-4, 1 - 1e-4), function(p) {
    w <- site_quantiles(world, tape, sites, p)
    end <- attempt(run_with(world, tape, sites, w)) %||% tape
    toString(line_pattern(world, end))
  }, ""))
}

# NULL if this run does not show what the line does.
judge_gate <- function(world, tape, line) {
  sites <- line_sites(tape, line)
  sides <- gate_sides(world, tape, line)
  at <- function(w) attempt(run_with(world, tape, sites, w))
  shown <- length(sides) == 0
  best <- list(sure = 0)
  on.exit(world$recorder$preset[line] <- world$gates[line][[1]]$shut %||% NA)
  for (side in sides) {
    world$recorder$preset[line] <- side$shut
    shut <- at(side$shut)
    if (is.null(shut)) {
      if (is_branching(world, tape, line)) return("looping") else next
    }
    open <- at(side$open) %||% shut
    if (!any(differs(open$y, shut$y) & world$read)) next
    shown <- TRUE
    sure <- shuts_out_move(world, open, shut, line)
    if (sure > best$sure) best <- mget(c("sure", "open", "shut", "side"))
    if (sure == 1) break
  }
  if (best$sure > 0) {
    world$recorder$preset[line] <- best$side$shut
    accept_gate(world, best$open, best$shut, line, best$side)
  } else if (shown) {
    "plain"
  }
}

accept_gate <- function(world, open, shut, line, side) {
  if (!identical(line_pattern(world, open), line_pattern(world, shut))) {
    return("looping")
  }
  if (refuses_downhill(world, shut, line, side)) side$open <- -Inf
  world$gates[[line]] <- side
  "gate"
}

# A uniform that is compared with a log ratio accepts no fall in density at all.
# Only a value below 0 then shows the way back.
refuses_downhill <- function(world, shut, line, side) {
  if (!isTRUE(side$lower) || line_law(world, line)$name != "uniform") {
    return(FALSE)
  }
  others <- setdiff(shut$line, c(line, which(world$role == "gate")))
  !is.null(Find(function(i) {
    isTRUE(attempt({
      tape <- run(world, shut, line_sites(shut, others))
      sites <- utils::head(line_sites(tape, line), 4)
      below <- run_with(world, tape, sites, -Inf)
      fall <- log_target(world, tape$result) - log_target(world, below$result)
      is.finite(fall) && abs(fall) < steepest_move && all(is.finite(below$y)) &&
        any(differs(below$y, run_with(world, tape, sites, side$open)$y) &
              differs(below$y, tape$y))
    }))
  }, 1:6))
}

# With a gate shut, what it would have moved either stays as it was or is the
# work of other draws, at two different states. And either something does stay,
# or some other draw has lost its effect. That gives 1. A draw that can skip the
# gate gives 1/2, since it does so whichever way round the gate is taken.
shuts_out_move <- function(world, open, shut, line) {
  moved <- differs(open$y, shut$y) & world$read
  others <- setdiff(shut$line, c(line, which(world$role == "gate")))
  stays <- function(tape) {
    drawn <- influence(world, tape, line_sites(tape, others))$moved
    all((drawn | !differs(tape$x, tape$y))[moved])
  }
  again <- from_state(world, shut, open$result)
  if (!stays(shut) || !stays(run(world, again))) {
    return(0)
  }
  if (!all(differs(shut$x, shut$y)[moved])) {
    return(1)
  }
  nearest <- others[order(abs(others - line + 0.1))]
  max(0, vapply(utils::head(nearest, 4), function(other) {
    if (is_mute(world, open, other)) {
      return(0)
    }
    mute <- is_mute(world, shut, other)
    if (mute) 1 else skips_gate(world, shut, other, line) / 2
  }, 0))
}

# A uniform that picks a branch often picks the same one when drawn again, so it
# is tried at its ends too.
is_mute <- function(world, tape, line) {
  sites <- line_sites(tape, line)
  ends <- if (line_law(world, line)$name == "uniform") c(1e-4, 1 - 1e-4)
  runs <- lapply(ends, function(p) {
    run_with(world, tape, sites, site_quantiles(world, tape, sites, p))
  })
  runs <- c(runs, list(run(world, tape, sites, "otherwise")))
  !any(vapply(runs, has_effect, NA, a = tape))
}

skips_gate <- function(world, tape, proposer, gate) {
  count <- function(tape) length(line_sites(tape, gate))
  any(vapply(1:8, function(i) {
    count(run(world, tape, line_sites(tape, proposer))) != count(tape)
  }, NA))
}

# The line before a gate that is not always reached, or 0.
proposer_of <- function(gate, tapes) {
  orders <- lapply(tapes, function(tape) tape$line[tape_calls(tape)])
  before <- unique(unlist(lapply(orders, function(lines) {
    c(NA, lines)[which(lines == gate)]
  })))
  counts <- function(line) vapply(orders, function(lines) sum(lines == line), 0)
  optional <- length(before) == 1 && !is.na(before) &&
    is_varying(counts(gate) - counts(before))
  if (optional) before else 0L
}

is_silent <- function(world, tape, line) {
  isTRUE(attempt({
    tape <- run(world, with_gates(world, tape, "shut"))
    others <- redraws(world, tape, line_sites(tape, line))
    plain <- which(tape$present & line_roles(world, tape$line) == "plain")
    plain <- plain[!tape$line[plain] %in% c(line, world$proposer)]
    length(others) > 0 && !any(vapply(others, function(other) {
      any(differs(tape$y, other$y)[world$read]) ||
        !same_parameters(tape, other, plain) ||
        length(line_pattern(world, other)) != length(line_pattern(world, tape))
    }, NA))
  }))
}
