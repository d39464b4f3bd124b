# The identity of a Gibbs draw: it is the full conditional exactly when the log
# target minus the log density of the draw is the same for every value drawn.
#
# A test has `holds`, and the `error` by which the identity fails. If it does
# not hold, `measure(tapes)` computes the error again from the two `tapes` that
# show it. An error is infinite for a value outside the target's support.

block_sites <- function(world, tape, step) {
  units <- c(step$parts, list(step))
  unique(unlist(lapply(units, unit_sites, world = world, tape = tape)))
}

# A function of a run. Its memos are in its environment.
residual_fn <- function(world, step, ...) {
  memo <- rlang::env(...)
  memos <- new_memos(step)
  rows <- own_rows(world, step)
  function(tape) {
    law <- log_law(world, tape, block_sites(world, tape, step), rows, memo)
    target <- log_marginal(world, tape, step, memos)
    list(
      value = target$value - law$value, tape = tape, free = length(memo$free),
      slack = law$slack + target$slack + 1e-14 * abs(law$value)
    )
  }
}

memo_of <- function(residual) environment(residual)$memo

probe <- function(world, base, step, how, cuts = NULL) {
  sites <- block_sites(world, base, step)
  if (how == "widely" && !is.null(cuts)) {
    steps <- sites[site_kinds(world, base, sites) == "step"]
    base$w[steps] <- site_quantiles(
      world, base, steps, stats::plogis(wide_logits(cuts))
    )
    sites <- setdiff(sites, steps)
  }
  tape <- run_and_move(world, base, step, sites, how)
  rest <- setdiff(which(world$read), c(step$own, gathered(step$after, "own")))
  if (any(differs(tape$y[rest], base$y[rest]))) give_up(reasons$unstable)
  if (!all(is.finite(tape$y[own_rows(world, step)]))) give_up(reasons$underflow)
  settle(world, tape, step)
}

# A continuous draw that is discarded for the old value has no density there.
# wall_fault() asks whether it was rightly discarded.
run_and_move <- function(world, base, step, sites, how) {
  smooth <- all(site_kinds(world, base, sites) == "continuous")
  rows <- own_rows(world, step)[smooth]
  for (i in seq_len(most_tries / 4)) {
    tape <- run(world, base, sites, how)
    if (all(differs(tape$y[rows], tape$x[rows], 0))) {
      return(tape)
    }
  }
  give_up(reasons$keeps)
}

ratio_test <- function(world, base, step, ...) {
  residual <- residual_fn(world, step, ...)
  memo <- memo_of(residual)
  plain <- lapply(1:2, function(i) {
    persist(4, function() probe(world, base, step, "plainly"))
  })
  if (is.null(memo$volume_cancels) && has_constant_volume(world, plain, step)) {
    for (each in c(memo, environment(residual)$memos)) {
      each$volume_cancels <- TRUE
    }
  }
  found <- lapply(plain, function(tape) attempt(residual(tape)))
  more <- function(how) residual(probe(world, base, step, how, memo$cuts))
  found <- lapply(found, `%||%`, persist(3, function() more("plainly")))
  wide <- lapply(seq_len(world$probes), function(i) attempt(more("widely")))
  wide <- Filter(
    function(one) is_comparable(world, one, found[[1]], step), wide
  )
  branches <- c(
    fork_residuals(world, step, residual, found[[1]]),
    race_residuals(world, step, residual, found[[1]]$tape)
  )
  compare_residuals(c(found, wide, branches), residual)
}

# Far out, code may clamp a value or the target may underflow, and neither is a
# fault. A single category that is drawn must be possible, however.
is_comparable <- function(world, one, first, step) {
  if (is.null(one)) {
    return(FALSE)
  }
  sites <- block_sites(world, one$tape, step)
  smooth <- site_kinds(world, one$tape, sites) == "continuous"
  (one$value > -Inf || !any(smooth) && length(sites) == 1) &&
    (one$free == first$free || !all(smooth))
}

compare_residuals <- function(found, residual) {
  # A value too rare to be measured well tells only if it is far off.
  slacks <- gathered(found, "slack")
  off <- abs(gathered(found, "value") - found[[which.min(slacks)]]$value)
  vague <- which(slacks > most_slack & off < rounding_margin * slacks)
  if (length(vague) > 0 && length(found) > length(vague) + 1) {
    found <- found[-vague]
  }
  values <- gathered(found, "value")
  pair <- c(which.max(values), which.min(values))
  error <- if (any(values == -Inf)) Inf else diff(range(values))
  slack <- sum(gathered(found[pair], "slack"))
  if (slack > most_slack && error < rounding_margin * slack) {
    give_up(reasons$rounding)
  }
  list(
    holds = error < exact_tolerance + slack, error = error, slack = slack,
    tapes = lapply(found[pair], `[[`, "tape"), found = found,
    residual = residual
  )
}

# A linear recipe of as many draws as results needs no Jacobian. That matters
# only for a large one.
has_constant_volume <- function(world, tapes, step) {
  units <- c(step$parts, list(step), step$after[step$dead])
  sites <- lapply(tapes, function(tape) {
    unique(unlist(lapply(units, unit_sites, world = world, tape = tape)))
  })
  rows <- unlist(lapply(units, own_rows, world = world))
  all(
    identical(sites[[1]], sites[[2]]), length(rows) == length(sites[[1]]),
    site_kinds(world, tapes[[1]], sites[[1]]) == "continuous"
  ) && isTRUE(attempt(is_linear_map(tapes, sites[[1]], rows, function(tape) {
    settle(world, run(world, tape), step, redraw = FALSE)
  })))
}

# A number that runs share only if they give one result by the same laws. Two
# branches may give it by different ones.
fingerprint <- function(tape) {
  calls <- tape_calls(tape)
  laws <- c(tape$line[calls], flat_values(tape$args[calls]))
  numbers <- c(tape$y, atan(as.double(laws)))
  sum(numbers * sqrt(seq_along(numbers) + 1), na.rm = TRUE)
}

# The values that a discrete or thresholded site can take, with their chances.
site_choices <- function(world, tape, site, cuts = NULL) {
  call <- site_calls(tape, site)
  law <- line_law(world, tape$line[call])
  at <- site - tape$first[call] + 1
  a <- tape$args[[call]]
  if (!law$discrete) {
    edges <- cuts %||% find_thresholds(world, tape, site, fingerprint)$edges
    edges <- unique(c(edges))
    from <- utils::head(edges, -1)
    middle <- stats::plogis((pmax(from, -21) + pmin(edges[-1], 21)) / 2)
    return(list(
      w = vapply(
        middle, site_quantiles, 0, world = world, tape = tape, sites = site
      ),
      chance = interval_chance(from, edges[-1])
    ))
  }
  if (!is.null(law$weights)) {
    weights <- law$weights(a)
    chance <- weights[min(at, nrow(weights)), ]
    return(list(w = seq_along(chance), chance = chance))
  }
  if (law$joint) give_up(reasons$way_back)
  a <- lapply(recycled_parameters(law, a, tape$size[call]), `[`, at)
  for (reach in c(20, 40, 80, 160)) {
    w <- seq(
      max(0, tape$w[site] - reach),
      min(leaf_bound(law, a, "upper", 1), tape$w[site] + reach)
    )
    chance <- exp(law$log_p(w, a))
    if (isTRUE(sum(chance) > 1 - 1e-10)) break
  }
  list(w = w, chance = chance)
}
