# Tests that ranks are uniform, and that discrete values have the right masses.

# The `$statistics` of a `run` from stack_simulations(), which has this `share`
# of `alpha` to spend.
test_ranks <- function(run, model, alpha, share = 1) {
  run$scores <- stats::qnorm(run$ranks)
  run$kinds <- rank_kinds(run, model)
  # Fits that share a seed share their draws' error, which no number of
  # simulations averages away: the test is then one of two samples.
  run$shared <- if (model$seeded) mean(1 / run$kept) else 0
  run$size <- 1 / (1 / nrow(run$ranks) + run$shared)
  tests <- rbind(
    uniformity_tests(run), mass_tests(run), dependence_tests(run, model)
  )
  # A row that is the strongest of several `tries` pays for them all.
  family <- tests$family
  weight <- calibration_weights[family] / table(family)[family]
  tests$weight <- share * as.vector(weight / sum(weight)) / tests$tries
  tests$dimension <- length(model$ranked)
  observe <- blurred_shapes(stats::median(run$kept))
  convert <- function(tests, shifts) {
    as_posterior_errors(shifts_as_errors(tests, shifts, observe), tests)
  }
  table <- error_table(
    tests, tests$shift, tests$std_error, pmin(tests$p / tests$weight, 1),
    stats::qnorm(alpha * tests$weight / 2, lower.tail = FALSE),
    convert = convert
  )
  rows <- match(table$statistic, tests$statistic)
  bounds <- caught_errors(tests, run, alpha, convert)[rows]
  table$ruled_out <- ifelse(is.na(bounds), table$ruled_out, bounds)
  table$z <- table$z * error_sign(table)
  table
}

# For each column of ranks. The scale of a quantity that often ties, or the
# order of a factor's levels, means nothing. A continuous parameter ties only by
# rounding or repeats, and keeps its scale.
rank_kinds <- function(run, model) {
  kinds <- rep(
    c("coordinate", "value", "quantity"),
    lengths(list(model$ranked, model$values$name, model$statistic_names))
  )
  tied <- replace(colMeans(run$ties) > most_ties, model$continuous, FALSE)
  kinds[tied & kinds != "value"] <- "discrete"
  kinds[model$labelled] <- "label"
  joint <- seq_len(ncol(run$ranks) - length(kinds))
  c(kinds, ifelse(joint == 1, "overall", "pair"))
}

# Rows of tests of these `columns` of ranks; `p` is not yet adjusted.
rank_tests <- function(run, columns, statistic, aspect, family, shift,
                       std_error, p, kind = run$kinds[columns], tries = 1,
                       shape = "location", mean = NA_real_) {
  fields <- list(
    statistic = statistic, quantity = colnames(run$ranks)[columns],
    aspect = aspect, kind = kind, family = family, column = columns,
    shape = shape, mean = mean, shift = shift, std_error = std_error, p = p,
    tries = tries
  )
  list2DF(lapply(fields, function(x) rep_len(unname(x), length(columns))))
}

uniformity_tests <- function(run) {
  test <- function(aspect, kinds, shape = aspect, label = aspect) {
    columns <- which(run$kinds %in% kinds)
    if (length(columns) == 0) {
      return(NULL)
    }
    values <- shape_values(c(run$scores[, columns]), shape)
    values <- matrix(values, ncol = length(columns))
    shift <- colMeans(values) - shape_means[[shape]]
    tail <- saddlepoint_tail(shift, shape, run$size)
    # Shared draws skew a mean in a way of their own, so take the longer tail.
    if (run$shared > 0) {
      tail <- pmax(tail, saddlepoint_tail(-shift, shape, run$size))
    }
    rank_tests(
      run, columns, paste(label, "of", colnames(run$ranks)[columns]), aspect,
      aspect, shift, sqrt(pmax(column_variances(values), 1) / run$size),
      2 * tail,
      shape = shape
    )
  }
  ordered <- c("coordinate", "discrete", "quantity")
  rbind(
    test("location", ordered), test("spread", c(ordered, "value")),
    test("skew", ordered), test("tails", ordered),
    test("overall spread", "overall", "location", "spread"),
    test("correlation", "pair", "location")
  )
}

# Given a pool, the truth has a value with the chance of its share in the pool.
# The tail of the sum of these trials is the signed root of Bennett's exponent,
# corrected for continuity.
mass_tests <- function(run) {
  columns <- which(run$kinds == "value")
  shares <- run$centre[, columns, drop = FALSE]
  thinning <- run$size / nrow(shares)
  excess <- thinning * colSums(run$hits - shares)
  variance <- pmax(thinning * colSums(shares * (1 - shares)), 1e-8)
  u <- pmax(abs(excess) - 0.5, 0) / variance
  root <- sqrt(2 * variance * pmax((1 + u) * log1p(u) - u, 0))
  # The pool holds the truth, and so hides a part of the error.
  unit <- (1 + mean(1 / run$kept)) / run$size
  rank_tests(
    run, columns, paste("probability of", colnames(run$ranks)[columns]),
    "share", "share", unit * excess,
    unit * sqrt(pmax(variance, abs(excess), 1)), 2 * stats::pnorm(-root),
    mean = colMeans(run$hits) - unit * excess
  )
}

# Truths that fall too high mean a posterior that is too low, and truths that
# spread twice as far a posterior half as wide.
as_posterior_errors <- function(errors, tests) {
  scale <- tests$aspect %in% c("spread", "overall spread")
  errors[!scale, ] <- errors[!scale, ] * error_sign(tests)[!scale]
  errors[scale, ] <- 1 / (1 + errors[scale, ]) - 1
  errors
}

# A correlation of ranks with something else is reported as it was seen.
error_sign <- function(tests) ifelse(tests$kind %in% dependence_kinds, 1, -1)

# For tests of location, spread and mass, the least error that both lies outside
# the confidence interval of level `alpha` and would have cost the pass 19 times
# in 20; NA for others.
caught_errors <- function(tests, run, alpha, convert) {
  n <- run$size
  rejects <- alpha * tests$weight / 2
  notices <- max(alpha, suspicious_calibration) * tests$weight / 2
  z <- function(tail) stats::qnorm(tail, lower.tail = FALSE)
  reach <- pmax(
    abs(tests$shift) + z(rejects) * tests$std_error,
    (z(notices) + z(0.05)) * tests$std_error
  )
  mass <- tests$aspect == "share"
  shifts <- cbind(reach, -reach)
  # A mean square is a scaled chi-square, under an error of scale as under none.
  spread <- tests$aspect == "spread"
  seen <- 1 + sqrt(2) * tests$shift
  low <- function(tail) stats::qchisq(tail, n) / n
  high <- function(tail) stats::qchisq(tail, n, lower.tail = FALSE) / n
  squares <- cbind(
    pmin(seen / high(rejects), low(notices) / high(0.05)),
    pmax(seen / low(rejects), high(notices) / low(0.05))
  )
  shifts[spread, ] <- (squares[spread, ] - 1) / sqrt(2)
  errors <- convert(tests, shifts)
  # A change of scale moves the ranks less, the heavier the posterior's tails.
  powers <- apply(run$tail_power, 2, stats::median, na.rm = TRUE)
  power <- pmax(powers[tests$column[spread]], 1, na.rm = TRUE)
  errors[spread, ] <- (1 + errors[spread, , drop = FALSE])^power - 1
  bounds <- pmax(abs(errors[, 1]), abs(errors[, 2]))
  # A rare value is counted, and its variance grows with the error.
  bounds[mass] <- pmin(reach + z(rejects)^2 / (2 * n), 1)[mass]
  replace(bounds, !(spread | mass | tests$aspect == "location"), NA)
}

# The chance that the mean of a shape over n standard normals lies as far out as
# each `shift` from its expectation, on that side (Barndorff-Nielsen's r*). The
# squares are too skewed for a normal approximation at these levels.
saddlepoint_tail <- function(shift, shape, n) {
  z <- seq(-5, 5, by = 0.025)
  mass <- stats::dnorm(z) / sum(stats::dnorm(z))
  values <- drop(shape_values(z, shape))
  values <- values - sum(mass * values)
  tilts <- exp(seq(log(0.05 / sqrt(n)), log(30), length.out = 80))
  tilts <- c(-rev(tilts), tilts)
  tilted <- mass * exp(outer(values, tilts))
  total <- colSums(tilted)
  mean <- colSums(values * tilted) / total
  variance <- colSums(tilted * outer(values, mean, `-`)^2) / total
  root <- sign(tilts) * sqrt(2 * n * (tilts * mean - log(total)))
  r_star <- root + log(tilts * sqrt(n * variance) / root) / root
  # Near the end of the range the correction is not to be trusted.
  r_star <- pmin(pmax(r_star, root - 1), root + 1)
  stats::pnorm(-abs(
    stats::approx(cummax(mean), r_star, shift, rule = 2, ties = "ordered")$y
  ))
}

# A rank among few draws blurs the truth's score, and hides part of an error.
# This gives the mean of a shape of the rank's score, at the true scores z.
blurred_shapes <- function(draws) {
  cells <- floor(draws) + 1
  u <- stats::ppoints(max(20, ceiling(4000 / cells)) * cells)
  grid <- seq(-6, 6, by = 0.1)
  chance <- outer(stats::pnorm(grid), seq_len(cells) - 1, function(p, rank) {
    stats::dbinom(rank, cells - 1, p)
  })
  function(z, shape) {
    in_cells <- matrix(shape_values(stats::qnorm(u), shape), ncol = cells)
    stats::approx(grid, chance %*% colMeans(in_cells), z, rule = 2)$y
  }
}
