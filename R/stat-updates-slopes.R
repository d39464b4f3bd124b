# How a sweep's results change with the values that it draws.

# The Jacobian of the numbers `rows` in the continuous `sites`, by central
# differences. Where each row depends on one site at most it is `site` and
# `slope`, with an element a row; otherwise `matrix`. `like` is an earlier
# result whose pattern is likely to hold.
slopes <- function(world, tape, sites, rows, like = NULL, h = difference_step) {
  copied <- match(tape$y[rows], tape$w[sites])
  if (!anyNA(copied) && !anyDuplicated(tape$w[sites]) &&
        !any(tape$y[rows] == 0)) {
    return(list(site = copied, slope = rep(1, length(rows))))
  }
  steps <- h * site_scales(world, tape, sites)
  along <- function(step) {
    ends <- lapply(c(1, -1), function(sign) {
      end <- run_with(world, tape, sites, tape$w[sites] + sign * step)
      if (!all(is.finite(end$y[rows]))) give_up(reasons$rough)
      end$y[rows]
    })
    (ends[[1]] - ends[[2]]) / 2
  }
  slopes_along(along, steps, like, length(tape$line))
}

# `along(step)` is the change for a small step, and `cost` that of one run.
slopes_along <- function(along, steps, like, cost) {
  n <- length(steps)
  if (is.null(like$matrix)) {
    steps <- steps * stats::runif(n, 0.5, 1)
    change <- along(steps)
    site <- sites_behind(change, along, steps, like)
    if (!is.null(site)) {
      return(
        list(site = site, slope = ifelse(is.na(site), 0, change / steps[site]))
      )
    }
  }
  if (n * (cost + n / 50) > most_dense_work) give_up(reasons$large)
  list(matrix = do.call(cbind, lapply(seq_len(n), function(j) {
    along(replace(numeric(n), j, steps[j])) / steps[j]
  })))
}

# Stretches each site's step by its own factor. A row that depends on one site
# is stretched by that factor, which names the site (Curtis, Powell and Reid,
# 1974, without knowing the pattern). The factors are irregular, lest the mean
# of two be a third.
sites_behind <- function(change, along, steps, like) {
  n <- length(steps)
  if (n == 1) {
    return(ifelse(change == 0, NA, 1L))
  }
  if (identical(is.na(like$site), change == 0) && !anyNA(like$site) &&
        isTRUE(like$sites == n)) {
    return(like$site)
  }
  factors <- 1 + (seq_len(n) + stats::runif(n, 0, 0.5)) / (n + 1)
  ratio <- along(steps * factors) / change
  site <- floor((ratio - 1) * (n + 1) + 0.25)
  site[change == 0] <- NA
  site <- replace(site, !site %in% seq_len(n), NA)
  off <- abs(ratio - factors[site])[change != 0]
  if (!anyNA(off) && all(off < min(1e-6 + 1e-8 * n, 0.1 / n))) site
}

dense_slopes <- function(jacobian, n) {
  if (!is.null(jacobian$matrix)) {
    return(jacobian$matrix)
  }
  rows <- which(!is.na(jacobian$site))
  slopes <- matrix(0, length(jacobian$site), n)
  slopes[cbind(rows, jacobian$site[rows])] <- jacobian$slope[rows]
  slopes
}

# The least change of the sites that changes the rows by `change`.
solve_slopes <- function(jacobian, change, scales) {
  if (is.null(jacobian$matrix)) {
    rows <- rev(which(!is.na(jacobian$site)))
    step <- numeric(length(scales))
    step[jacobian$site[rows]] <- (change / jacobian$slope)[rows]
    return(step)
  }
  scaled <- jacobian$matrix * rep(scales, each = length(change))
  if (!all(is.finite(scaled))) give_up(reasons$underflow)
  sizes <- pmax(sqrt(rowSums(scaled^2)), 1e-300)
  parts <- svd(scaled / sizes)
  kept <- parts$d > 1e-9 * parts$d[1]
  along <- crossprod(parts$u[, kept, drop = FALSE], change / sizes)
  scales * c(parts$v[, kept, drop = FALSE] %*% (along / parts$d[kept]))
}

# Chooses the units' draws so that their numbers come out as `wanted`.
steer <- function(world, tape, units, wanted) {
  for (unit in units) {
    if (!is.null(unit$local)) tape <- hold_local(world, tape, unit$local)
    rows <- own_rows(world, unit)
    if (!any(differs(tape$y[rows], wanted[rows], 1e-11))) next
    tape <- steer_forks(world, tape, unit, wanted)
    kinds <- site_kinds(world, tape, unit_sites(world, tape, unit))
    discrete <- world$discrete[rows] | all(kinds %in% c("discrete", "step"))
    if (any(differs(tape$y[rows], wanted[rows])[discrete])) {
      tape <- steer_choices(world, tape, unit, rows[discrete], wanted)
    }
    rows <- rows[!discrete]
    if (any(differs(tape$y[rows], wanted[rows], 1e-11))) {
      sites <- unit_sites(world, tape, unit)
      smooth <- site_kinds(world, tape, sites) %in% c("continuous", "opaque")
      tape <- solve_for(world, tape, sites[smooth], rows, wanted[rows])
    }
  }
  tape
}

# Newton's method. A Jacobian is kept for as long as it does well.
solve_for <- function(world, tape, sites, rows, wanted) {
  if (length(sites) == 0) give_up(reasons$unsteerable)
  size <- abs(wanted) + mean(abs(wanted)) * 1e-3 + 1e-300
  distance <- function(tape) {
    off <- max(abs((tape$y[rows] %||% Inf) - wanted) / size)
    min(off, Inf, na.rm = TRUE)
  }
  jacobian <- like <- distances <- NULL
  for (i in seq_len(most_tries)) {
    distances[i] <- before <- distance(tape)
    stalled <- before > 0.7 * distances[max(i - 8, 0)]
    if (any(before <= 1e-12, stalled)) break
    fresh <- is.null(jacobian)
    if (fresh) jacobian <- like <- slopes(world, tape, sites, rows, like)
    next_tape <- newton_step(world, tape, sites, jacobian, wanted -
      tape$y[rows],
      function(other) isTRUE(distance(other) < before), if (fresh) 6 else 1
    )
    if (all(is.null(next_tape), fresh)) break
    tape <- next_tape %||% tape
    if (distance(tape) > before / 20) jacobian <- NULL
    if (all(is.null(jacobian), distance(tape) < 1e-10)) break
  }
  if (!isTRUE(distance(tape) < 1e-8)) give_up(reasons$unsteerable)
  tape
}

# Halves the step until it is `better`, and never reaches a bound.
newton_step <- function(world, tape, sites, jacobian, change, better,
                        halvings) {
  w <- tape$w[sites]
  lower <- site_bounds(world, tape, sites, "lower")
  upper <- site_bounds(world, tape, sites, "upper")
  step <- solve_slopes(jacobian, change, site_scales(world, tape, sites))
  if (!all(is.finite(step)) || all(step == 0)) {
    return(NULL)
  }
  for (i in seq_len(halvings)) {
    to <- w + step
    to <- ifelse(to <= lower, w + 0.9 * (lower - w), to)
    to <- ifelse(to >= upper, w + 0.9 * (upper - w), to)
    other <- attempt(run_with(world, tape, sites, to))
    if (better(other)) {
      return(other)
    }
    step <- step / 4
  }
  NULL
}

# For a site to each number, in order. A category's value is most often its
# index plus a constant, and a uniform's is found by bisection.
steer_choices <- function(world, tape, unit, rows, wanted) {
  sites <- unit_sites(world, tape, unit)
  kinds <- site_kinds(world, tape, sites)
  sites <- sites[kinds != "continuous"]
  race <- race_of(world, tape, sites)
  if (!is.null(race)) {
    return(steer_race(world, tape, race, sites, rows, wanted))
  }
  if (length(sites) != length(rows)) {
    return(steer_indicators(world, tape, sites, rows, wanted[rows]))
  }
  off <- function(tape) wanted[rows] - tape$y[rows]
  if (any(kinds == "step")) {
    return(steer_thresholds(world, tape, sites, off))
  }
  tape <- attempt(run_with(world, tape, sites, tape$w[sites] + off(tape))) %||%
    tape
  for (i in seq_len(most_tries)) {
    if (isTRUE(all(off(tape) == 0))) {
      return(tape)
    }
    tape <- run(world, tape, sites[!off(tape) %in% 0], "otherwise")
  }
  give_up(reasons$unsteerable)
}

# For categories that are kept as vectors of indicators, in the sites' order.
steer_indicators <- function(world, tape, sites, rows, wanted) {
  taken <- lapply(category_runs(world, tape, sites), function(other) {
    wanted[other$y[rows] == 1]
  })
  if (length(taken) > 0 && all(lengths(taken) == length(sites))) {
    w <- max.col(do.call(cbind, taken), "first")
    tape <- run_with(world, tape, sites, w)
  }
  if (any(differs(tape$y[rows], wanted))) give_up(reasons$unsteerable)
  tape
}

steer_thresholds <- function(world, tape, sites, off) {
  at <- function(logit) run_at_logits(world, tape, sites, logit)
  low <- rep(-30, length(sites))
  high <- -low
  start <- sign(off(at(low)))
  for (i in seq_len(most_tries)) {
    middle <- (low + high) / 2
    side <- sign(off(other <- at(ifelse(start == 0, -30, middle))))
    if (anyNA(side) || all(side == 0)) break
    low[side == start] <- middle[side == start]
    high[side == -start] <- middle[side == -start]
  }
  if (!isTRUE(all(side == 0))) give_up(reasons$unsteerable)
  other
}

run_at_logits <- function(world, tape, sites, logits) {
  w <- site_quantiles(world, tape, sites, stats::plogis(logits))
  run_with(world, tape, sites, w)
}

# The thresholds at which each site's `outcome(tape)` changes, as a matrix of
# logits with a row a site, from -Inf to Inf. The sites are bisected together,
# so they must not depend on each other. `error` bounds each logit's error.
find_thresholds <- function(world, tape, sites, outcome) {
  at <- function(logits) outcome(run_at_logits(world, tape, sites, logits))
  rounds <- if (length(tape$line) > many_calls) 34 else 38
  top <- rep(21, length(sites))
  last <- at(top)
  low <- -top
  edges <- matrix(-Inf, length(sites))
  while (any(open <- differs(current <- at(low), last))) {
    if (ncol(edges) > most_thresholds) give_up(reasons$large)
    high <- top
    for (i in seq_len(rounds)) {
      middle <- (low + high) / 2
      beyond <- differs(at(middle), current)
      high[beyond] <- middle[beyond]
      low[!beyond] <- middle[!beyond]
    }
    low <- high
    edges <- cbind(edges, ifelse(open, high, Inf))
  }
  list(edges = cbind(edges, Inf), error = 42 / 2^rounds)
}
