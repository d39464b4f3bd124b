# The law of what a draw gives: the density of its leaves, carried through the
# code that follows them.

# The log density of the numbers `rows` as made by `sites`, with the `slack`
# that its computation leaves. `memo` is an environment that carries findings
# from one value of the draw to the next.
log_law <- function(world, tape, sites, rows, memo) {
  kinds <- site_kinds(world, tape, sites)
  if (any(kinds == "opaque")) give_up(reasons$compiled)
  world$measured <- union(world$measured, site_lines(tape, sites))
  discrete <- world$discrete[rows] | !any(kinds == "continuous")
  choices <- sum(site_log_p(world, tape, sites[kinds == "discrete"]))
  steps <- list(value = 0, slack = 0)
  if (any(kinds == "step")) {
    steps <- log_intervals(
      world, tape, sites[kinds == "step"], rows[discrete], memo
    )
  }
  smooth <- sites[kinds == "continuous"]
  value <- choices + steps$value +
    if (length(smooth) > 0) {
      log_smooth(world, tape, smooth, rows[!discrete], memo)
    } else {
      0
    }
  if (!is.finite(value)) give_up(reasons$underflow)
  list(value = value, slack = steps$slack)
}

step_outcome <- function(world, tape, sites, rows) {
  if (length(fork_sites(world, tape, sites)) > 0) {
    if (length(sites) > 1) give_up(reasons$thresholds)
    return(function(tape) as.double(takes_slab(world, tape, sites)))
  }
  if (length(rows) == 0) give_up(reasons$thresholds)
  if (length(sites) == 1) {
    return(function(tape) sum(tape$y[rows] * sqrt(seq_along(rows) + 1)))
  }
  if (length(sites) != length(rows)) give_up(reasons$thresholds)
  function(tape) tape$y[rows]
}

# A uniform that is compared with thresholds picks an interval, whose length is
# the chance of its outcome.
log_intervals <- function(world, tape, sites, rows, memo) {
  race <- race_of(world, tape, sites)
  if (!is.null(race)) {
    return(log_race(world, tape, race, sites, rows, memo))
  }
  outcome <- step_outcome(world, tape, sites, rows)
  memo$cuts <- memo$cuts %||% find_thresholds(world, tape, sites, outcome)
  edges <- memo$cuts$edges
  below <- vapply(seq_len(ncol(edges)), function(j) {
    site_quantiles(world, tape, sites, stats::plogis(edges[, j])) <=
      tape$w[sites]
  }, logical(length(sites)))
  from <- cbind(seq_along(sites), rowSums(matrix(below, length(sites))))
  ends <- cbind(edges[from], edges[from + rep(0:1, each = length(sites))])
  margin <- 4 * memo$cuts$error
  for (end in list(
    pmax(ends[, 1] + margin, -21), pmin(ends[, 2] - margin, 21)
  )) {
    same <- outcome(run_at_logits(world, tape, sites, end))
    if (any(differs(same, outcome(tape)))) give_up(reasons$thresholds)
  }
  chance <- interval_chance(ends[, 1], ends[, 2])
  # The outermost intervals may hold others, beyond the search.
  unseen <- stats::plogis(-21) * rowSums(is.infinite(ends))
  slack <- (memo$cuts$error * rowSums(stats::dlogis(ends)) + unseen) / chance
  list(value = sum(log(chance)), slack = sqrt(sum(slack^2)) * 3)
}

interval_chance <- function(from, to) {
  ifelse(
    from > 0, stats::plogis(-from) - stats::plogis(-to),
    stats::plogis(to) - stats::plogis(from)
  )
}

# A logit in each likely interval equally often.
wide_logits <- function(cuts) {
  from <- cuts$edges[, -ncol(cuts$edges), drop = FALSE]
  to <- cuts$edges[, -1, drop = FALSE]
  likely <- to - from > 1e-3 & to > -18 & from < 18
  likely[is.na(likely)] <- FALSE
  chosen <- cbind(
    seq_len(nrow(to)), draw_categories(0, list(prob = likely + 0))
  )
  (pmax(from[chosen], -21) + pmin(to[chosen], 21)) / 2
}

log_smooth <- function(world, tape, sites, rows, memo) {
  log_p <- site_log_p(world, tape, sites)
  if (isTRUE(memo$volume_cancels)) {
    return(sum(log_p))
  }
  jacobian <- remembered_slopes(world, tape, sites, rows, memo)
  # Where numbers are tied to each other, the first variable's count as free.
  # Of a simplex the largest is left out, since it has the fewest digits.
  y <- tape$y[rows]
  simplex <- all(y >= 0 & y <= 1) && abs(sum(y) - round(sum(y))) < 1e-12
  first <- world$variable[rows] %in% memo$prefer
  ranked <- order(!first, world$layout$entry[rows], simplex * y)
  volume <- if (is.null(jacobian$matrix)) {
    free <- ranked[
      !duplicated(jacobian$site[ranked]) & jacobian$slope[ranked] != 0
    ]
    list(
      used = jacobian$site[free], free = free,
      value = sum(log_p[jacobian$site[free]] - log(abs(jacobian$slope[free])))
    )
  } else {
    dense_volume(world, tape, sites, rows, jacobian$matrix, ranked, log_p, memo)
  }
  memo$free <- rows[volume$free]
  memo$used <- sites[volume$used]
  memo$idle <- setdiff(sites, memo$used)
  laws <- lapply(unique(site_lines(tape, memo$idle)), line_law, world = world)
  if (any(gathered(laws, "joint"))) give_up(reasons$surplus)
  volume$value
}

# The Jacobian of a linear recipe is taken once, for as long as it predicts.
remembered_slopes <- function(world, tape, sites, rows, memo) {
  last <- memo$last
  same <- identical(last$sites, sites) && identical(last$rows, rows)
  if (same && !is.null(memo$jacobian$matrix) && is.null(memo$h) &&
        predicts(memo$jacobian$matrix, last, tape)) {
    return(memo$jacobian)
  }
  like <- if (same) c(memo$jacobian, sites = length(sites))
  memo$jacobian <- slopes(
    world, tape, sites, rows, like, memo$h %||% difference_step
  )
  memo$last <- list(sites = sites, rows = rows, w = tape$w, y = tape$y)
  memo$jacobian
}

predicts <- function(slopes, from, tape) {
  step <- (tape$w[from$sites] - from$w[from$sites])
  change <- (tape$y - from$y)[from$rows]
  any(step != 0) &&
    isTRUE(
      all(abs(slopes %*% step - change) <= 1e-8 * abs(slopes) %*% abs(step))
    )
}

dense_volume <- function(world, tape, sites, rows, slopes, ranked, log_p,
                         memo) {
  used <- which(colSums(slopes != 0) > 0)
  scales <- site_scales(world, tape, sites[used])
  scaled <- slopes[, used, drop = FALSE] * rep(scales, each = length(rows))
  sizes <- sqrt(rowSums(scaled^2))
  ranked <- ranked[sizes[ranked] > 0]
  decomposition <- qr(t(scaled / sizes)[, ranked, drop = FALSE], tol = 1e-7)
  kept <- seq_len(decomposition$rank)
  free <- ranked[decomposition$pivot[kept]]
  pivots <- abs(diag(decomposition$qr)[kept])
  memo$condition <- max(memo$condition, 1 / min(pivots))
  memo$offset <- max(memo$offset, abs(tape$y[rows[free]]) / sizes[free])
  log_volume <- sum(log(pivots * sizes[free])) - sum(log(scales))
  value <- sum(log_p[used]) - log_volume
  if (length(free) < length(used)) {
    null <- qr.Q(decomposition, complete = TRUE)[, -kept, drop = FALSE]
    value <- value - log_surplus(world, tape, sites[used], rows, null)
  }
  list(used = used, free = free, value = value)
}

# With more draws than results, the map is completed by statistics that are
# independent of the results, and their density is taken out. `null` spans the
# directions, in units of each site's scale, that change no result.
log_surplus <- function(world, tape, sites, rows, null) {
  leaves <- gathered(world$recorder$lines[site_lines(tape, sites)], "leaf")
  other <- run(world, tape, sites)
  if (!same_parameters(tape, other, unique(site_calls(tape, sites)))) {
    give_up(reasons$surplus)
  }
  parameter <- function(f) {
    over_sites(world, tape, sites, function(law, w, a) f(a))
  }
  # Normals that are used only through some linear combinations: the others.
  is_null <- function(tape) {
    step <- site_scales(world, tape, sites) * null %*% stats::rnorm(ncol(null))
    moved <- run_with(world, tape, sites, tape$w[sites] + step)
    isTRUE(all(abs(moved$y - tape$y)[rows] <= 1e-6 * size))
  }
  size <- abs(other$y - tape$y)[rows] + mean(abs(other$y - tape$y)[rows])
  if (all(leaves == "normal") && is_null(tape) && is_null(other)) {
    z <- (tape$w[sites] - parameter(
      function(a) a$mean
    )) / parameter(function(a) a$sd)
    return(sum(stats::dnorm(crossprod(null, z), log = TRUE)))
  }
  # Gammas that are used only through their ratios: each group's sum.
  group <- max.col(abs(tcrossprod(null)) > 1e-6, "first")
  members <- outer(group, unique(group), "==")
  if (any(
    !leaves %in% c("gamma", "chisq", "exponential"),
    ncol(members) != ncol(null),
    abs(null %*% crossprod(null, members) - members) > 1e-6
  )) {
    give_up(reasons$surplus)
  }
  shape <- parameter(
    function(a) a$shape %||% if (is.null(a$df)) 1 else a$df / 2
  )
  rate <- parameter(function(a) a$rate %||% (1 / (a$scale %||% 2)))
  sums <- crossprod(members, rate * tape$w[sites])
  sum(
    stats::dgamma(sums, crossprod(members, shape), log = TRUE) + log(sums) -
      log(colSums(members)) / 2
  )
}

# Whether the results are linear in the sites, so that the Jacobian is constant.
is_linear_map <- function(tapes, sites, rows, rerun) {
  share <- c(0.37, 0.63)
  between <- tapes[[1]]
  between$w[sites] <- share[1] * tapes[[1]]$w[sites] +
    share[2] * tapes[[2]]$w[sites]
  y <- lapply(c(tapes, list(rerun(between))), function(tape) tape$y[rows])
  span <- abs(y[[1]] - y[[2]])
  isTRUE(all(
    span > 0 & abs(share[1] * y[[1]] + share[2] * y[[2]] - y[[3]]) <=
      1e-9 * span + 1e-14 * abs(y[[3]])
  ))
}

# Whether no two values of the sites give the same results, as far as these runs
# show: seen through one Jacobian's inverse, the map must be monotone.
is_one_to_one <- function(world, tapes, sites, rows) {
  tape <- tapes[[1]]
  jacobian <- slopes(world, tape, sites, rows)
  scales <- site_scales(world, tape, sites)
  all(utils::combn(length(tapes), 2, function(pair) {
    a <- tapes[[pair[1]]]
    b <- tapes[[pair[2]]]
    implied <- solve_slopes(jacobian, (a$y - b$y)[rows], scales)
    agreement <- implied * (a$w[sites] - b$w[sites]) / scales^2
    if (!is.null(jacobian$matrix)) agreement <- sum(agreement)
    isTRUE(all(agreement >= 0))
  }))
}
