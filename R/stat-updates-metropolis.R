# Sets up one Metropolis step of a sweep for the test of detailed balance.

# The step whose gate is this site, and a move by it. The move is downhill if
# one is found, since only then does the gate's threshold tell anything.
metropolis_move <- function(world, base, plan, gate, how) {
  step <- step_at(world, base, plan, site_calls(base, gate))
  step$gate <- gate
  silent <- line_sites(base, which(world$role == "silent"))
  move <- NULL
  for (i in seq_len(most_tries / 2)) {
    move <- attempt(propose(world, base, step, silent, how)) %||% move
    enough <- any(move$downhill, i >= 4, how == "as it is")
    if (enough && !is.null(move)) break
    how <- "plainly"
  }
  if (is.null(move)) give_up(reasons$stuck)
  y <- values_after(move$moved, step)
  step$own <- which(differs(values_after(move$stayed, step), y))
  step$other <- move$stayed$y
  step$start <- move$stayed
  silent <- line_sites(move$moved, which(world$role == "silent"))
  step$sites <- proposal_sites(world, move, step, silent)
  step$calls <- sort(unique(site_calls(move$moved, c(step$sites, gate))))
  list(step = step, move = move)
}

# The units before and after a call, with a loop that it is part of cut in two.
step_at <- function(world, tape, plan, call) {
  plan <- unlist(lapply(plan, function(unit) {
    parts <- unname(split(unit$calls, tape$rank[unit$calls] > tape$rank[call]))
    if (length(parts) == 1) {
      return(list(unit))
    }
    parts <- lapply(parts, function(calls) list(calls = calls))
    share_out(world, tape, parts, seq_along(tape$y) %in% unit$own)
  }), recursive = FALSE)
  late <- vapply(
    plan, function(unit) tape$rank[unit$calls[1]], 0
  ) > tape$rank[call]
  new_step(list(calls = call), plan[!late], plan[late])
}

propose <- function(world, base, step, silent, how) {
  if (how == "as it is") silent <- integer()
  stayed <- run(world, base, silent, if (how == "widely") how else "plainly")
  if (how == "far") {
    # Ten times as far, to see what becomes of a proposal outside the support.
    normal <- silent[over_sites(world, stayed, silent, function(law, w, a) {
      law$name == "normal"
    }) > 0]
    w <- stayed$w[normal]
    far <- w + 4.5 * (w - mirrored(world, stayed, normal))
    stayed <- run_with(world, stayed, normal, far)
  }
  if (!stayed$present[step$calls]) give_up(reasons$stuck)
  moves <- function(tape) {
    any(
      differs(values_after(stayed, step), values_after(tape, step))[world$read]
    )
  }
  moved <- with_gate(world, stayed, step$gate, "open")
  if (!moves(moved)) give_up(reasons$stuck)
  nearly_shut <- gate_value(world, stayed, step$gate, -1e-3)
  downhill <- site_kinds(world, stayed, step$gate) == "discrete" ||
    !moves(run_with(world, stayed, step$gate, nearly_shut))
  list(stayed = stayed, moved = moved, downhill = downhill)
}

# The silent sites that shape this proposal. Most often they are the nearest, so
# those are tried first, and the rest are searched by halves.
proposal_sites <- function(world, move, step, silent) {
  tape <- move$moved
  gate_call <- step$calls
  calls <- unique(site_calls(tape, silent))
  ahead <- tape$rank[calls] - tape$rank[gate_call]
  calls <- calls[order(ahead > 0, abs(ahead))]
  step$sites <- call_sites(tape, utils::head(calls, 1))
  step$calls <- c(utils::head(calls, 1), gate_call)
  if (isTRUE(tape$has_history)) {
    state <- state_after(world, move$stayed, step)
    tape <- same_proposal(
      world, arrive(world, tape, step$before, state), tape, step
    )
  }
  tape$free <- step$calls
  rows <- own_rows(world, step)
  matters <- function(sites) {
    length(sites) > 0 && any(vapply(redraws(world, tape, sites),
      function(other) {
      any(differs(other$y[rows], tape$y[rows])) ||
        !same_parameters(
          tape, other, setdiff(step$calls[1], site_calls(tape, sites))
        )
    }, NA))
  }
  search <- function(sites) {
    if (!matters(sites)) {
      return(integer())
    }
    one_call <- !is_varying(site_calls(tape, sites))
    if (one_call && (length(sites) <= length(rows) ||
                       line_law(world, site_lines(tape, sites[1]))$joint)) {
      return(sites)
    }
    groups <- if (one_call) sites else site_calls(tape, sites)
    half <- groups <= stats::median(unique(groups))
    c(search(sites[half]), search(sites[!half]))
  }
  guess <- step$sites
  if (length(guess) == tape$size[gate_call]) {
    guess <- guess[step$gate - tape$first[gate_call] + 1]
  }
  sort(c(search(guess), search(setdiff(silent, guess))))
}

# Two runs with the gate just either side of its threshold.
gate_witnesses <- function(world, move, step) {
  tape <- move$moved
  chance <- log_acceptance(world, tape, step$gate)
  lapply(pmin(chance + c(-1e-4, 1e-4), -1e-9), function(log_chance) {
    tape$free <- step$calls
    run_with(
      world, tape, step$gate, gate_value(world, tape, step$gate, log_chance)
    )
  })
}

# The silent draws before the gate that are not in its proposal, by line. The
# gate may use them all the same.
other_silent <- function(world, tape, step) {
  sites <- setdiff(line_sites(tape, which(world$role == "silent")), step$sites)
  calls <- site_calls(tape, sites)
  sites <- sites[tape$rank[calls] < tape$rank[site_calls(tape, step$gate)]]
  lapply(unname(split(sites, site_lines(tape, sites))), function(sites) {
    list(
      calls = unique(site_calls(tape, sites)), sites = sites, own = integer()
    )
  })
}

# Lets the trusted Metropolis steps before `rank` accept, so that a value left
# over from before them shows.
with_history <- function(world, base, rank) {
  calls <- which(base$present & base$line %in% world$trusted & base$rank < rank)
  if (length(calls) == 0) {
    return(base)
  }
  tape <- base
  for (call in calls) {
    sites <- call_sites(tape, call)
    tape$w[sites] <- gate_value(world, tape, sites, log(0.01))
  }
  tape$has_history <- TRUE
  attempt(run(world, tape)) %||% base
}
