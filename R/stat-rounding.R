# Draws that were saved to few digits. Whatever they are compared with is
# rounded alike, so that like meets like however coarse the rounding.

# For each column, the `digits` that its values keep (Inf for all), and whether
# these are `decimals` or significant digits.
find_rounding <- function(x, discrete = FALSE) {
  x <- x[spaced_rows(nrow(x), 256), , drop = FALSE]
  keeps <- function(v, rounded) abs(rounded - v) <= 1e-15 * abs(v)
  rounding <- list(digits = rep(Inf, ncol(x)), decimals = logical(ncol(x)))
  short <- colSums(!keeps(x, signif(x, 10))) == 0 & !discrete
  for (j in which(short)) {
    v <- x[x[, j] != 0, j]
    if (!is_varying(x[, j])) next
    digits <- Position(function(k) all(keeps(v, signif(v, k))), 1:10)
    places <- Position(function(k) all(keeps(v, round(v, k))), 0:10) - 1
    # Fixed decimals show by small values that keep fewer digits than large.
    small <- abs(x[, j]) < 10^floor(log10(max(abs(v))))
    fixed <- !is.na(places) && any(small) &&
      places <= digits - 1 - floor(log10(max(abs(v))))
    rounding$decimals[j] <- fixed
    rounding$digits[j] <- if (fixed) places else digits
  }
  rounding
}

spaced_rows <- function(n, most) round(seq(1, n, length.out = min(n, most)))

# The width of the interval that rounds to each value of column `j`.
cell_width <- function(v, rounding, j) {
  size <- if (rounding$decimals[j]) 0 * v else floor(log10(abs(v))) + 1
  10^(size - rounding$digits[j])
}

cell_widths <- function(x, rounding) {
  for (j in seq_len(ncol(x))) x[, j] <- cell_width(x[, j], rounding, j)
  x
}

round_columns <- function(x, rounding) {
  for (j in which(is.finite(rounding$digits))) {
    keep <- if (rounding$decimals[j]) round else signif
    x[, j] <- keep(x[, j], rounding$digits[j])
  }
  x
}

is_rounded <- function(rounding) any(is.finite(rounding$digits))

# Points as the run would have saved them.
rounded_like <- function(x, rounding, target) {
  if (!is_rounded(rounding)) {
    return(x)
  }
  with_support(round_columns(x, rounding), rounding, target)
}

# Each value moved within its `cell`. Equal values move alike, which keeps
# repeats and symmetric matrices, unless their columns are to move `apart`.
jittered <- function(x, cell, attempt = 1, apart = FALSE) {
  key <- atan(x) + if (apart) sqrt(col(x)) else 0
  x + cell * (fresh_uniforms(key %% 1, attempt) - 0.5)
}

# Points `x` that might have been rounded to the run's, their `density`, and the
# share of the run that is `blurred`: its density depends on the digits lost.
unrounded <- function(run, target) {
  if (!is_rounded(run$rounding)) {
    return(list(x = run$x, density = run$density, blurred = 0))
  }
  bounds <- column_bounds(space_of(target))
  x <- t(jittered(run$x, cell_widths(run$x, run$rounding)))
  # Reflected, since a point on a bound cannot be moved on the scale of logs.
  x <- t(x + 2 * pmax(bounds[1, ] - x, 0) - 2 * pmax(x - bounds[2, ], 0))
  x <- with_exact_sums(x, run$rounding, target)
  density <- suppressWarnings(with_own_stream(known_density(target, x)))
  change <- abs(density - run$density)
  lost <- !is.finite(density)
  x[lost, ] <- run$x[lost, ]
  list(
    x = x, density = ifelse(lost, run$density, density),
    blurred = mean(is.na(change) | change > 1)
  )
}

# Undoes what rounding did to a simplex's sum, and moves points that it put just
# outside the support to a place within, that rounds the same.
with_support <- function(x, rounding, target) {
  x <- with_exact_sums(x, rounding, target)
  if (!is_rounded(rounding)) {
    return(x)
  }
  rows <- which(known_density(target, x) == -Inf)
  bounds <- column_bounds(space_of(target))
  for (attempt in seq_len(64)) {
    if (length(rows) == 0) break
    saved <- x[rows, , drop = FALSE]
    cell <- cell_widths(saved, rounding)
    # Rounding may have tied two values that must be in order.
    moved <- jittered(saved, cell, attempt, apart = attempt %% 2 == 0)
    moved <- t(pmin(pmax(t(moved), bounds[1, ]), bounds[2, ]))
    near <- rowSums(abs(moved - saved) > cell / 2) == 0
    moved <- with_exact_sums(moved, rounding, target)
    inside <- which(near & known_density(target, moved) > -Inf)
    x[rows[inside], ] <- moved[inside, ]
    rows <- setdiff(rows[which(near)], rows[inside])
  }
  x
}

with_exact_sums <- function(x, rounding, target) {
  for (columns in domain_columns(space_of(target), "simplex")) {
    total <- rowSums(x[, columns, drop = FALSE])
    slack <- max(1e-4, sum(10^-pmax(rounding$digits[columns], 2)) / 2)
    near <- which(abs(total - 1) < slack)
    x[near, columns] <- x[near, columns] / total[near]
  }
  x
}
