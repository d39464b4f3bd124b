# Bounded statistics barely notice a rare draw that is wildly wrong, though it
# ruins every mean. Such a draw is proof by itself.

# The rows of `x` that lie further out than exact draws do, but for this
# `chance`. Only those whose log `density` is well below a `typical` one are
# examined, and none that rounding to six digits could have put there.
stray_rows <- function(dist, x, density, typical, chance = stray_chance) {
  floor <- typical - stray_depth
  rows <- which(is.finite(floor - density) & density < floor)
  if (length(rows) == 0) {
    return(integer())
  }
  rows <- rows[which(chance_beyond(dist, x, rows, density) < chance)]
  if (length(rows) == 0 || !can(dist, "gradient")) {
    return(rows)
  }
  x <- x[rows, , drop = FALSE]
  rounding <- 1e-5 * rowSums(abs(x * log_density_gradient(dist, x)))
  rows[density[rows] + rounding < floor]
}

# For these `rows` of `x`, a bound on the chance that an exact draw lies as far
# out.
chance_beyond <- function(dist, x, rows, density) {
  points <- unname(x[rows, , drop = FALSE])
  if (has_source(dist)) {
    normal_chance(to_source(node_of(dist), points, u = rep(0.5, length(rows))))
  } else {
    bulk <- if (can(dist, "draws")) with_seed(1, sample_random(dist, 64)) else x
    return_chance(dist, points, density[rows], bulk)
  }
}

# For rows of standard normals, by their length and by their largest element.
normal_chance <- function(normal) {
  size <- abs(normal)
  largest <- size[cbind(seq_len(nrow(size)), max.col(size, "first"))]
  2 * pmin(
    stats::pchisq(rowSums(size^2), ncol(size), lower.tail = FALSE),
    2 * ncol(size) * stats::pnorm(-largest)
  )
}

# At an exact draw, the Hastings ratio of any proposal has a mean of at most 1,
# so it exceeds r with a chance of at most 1 / r. This one brings the outlying
# coordinates back to the `bulk`, as if redrawn from a law whose tails are
# heavier than any power. It needs no normalising constant.
return_chance <- function(dist, x, density, bulk) {
  free <- which(measure_of(space_of(dist)$domains) == "length")
  quartiles <- vapply(free, function(j) {
    stats::quantile(bulk[, j], 1:3 / 4, names = FALSE)
  }, numeric(3))
  scale <- rep(quartiles[3, ] - quartiles[1, ], each = nrow(x))
  centre <- rep(quartiles[2, ], each = nrow(x))
  own <- x[, free, drop = FALSE]
  distance <- abs(own - centre) / scale
  far <- is.finite(distance) & distance > 3
  rows <- which(rowSums(far) > 0)
  log_tail <- function(z) -log1p(z) - 2 * log1p(log1p(z))
  # Any set of coordinates might have been chosen, and each is paid for.
  offset <- 0.3
  cost <- log_tail(distance) - log_tail(offset) - log(2 * length(free))
  log_ratio <- rowSums(ifelse(far, cost, 0)) - density
  arrivals <- lapply(c(-offset, offset), function(side) {
    x[, free] <- ifelse(far, centre + side * scale, own)
    known_density(dist, x[rows, , drop = FALSE])
  })
  chance <- rep(1, nrow(x))
  replace(chance, rows, exp(-log_ratio[rows] - do.call(pmax, arrivals)))
}
