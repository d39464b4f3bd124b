# Bounded statistics barely notice a rare draw that is wildly wrong, though it
# ruins every mean. Such a draw is proof by itself.

# The rows of `x` that lie further from the centre of the source normal than
# exact draws ever do. Only those whose log `density` is well below a `typical`
# one are examined, and none that rounding to six digits could have put there.
stray_rows <- function(dist, x, density, typical) {
  floor <- typical - 20
  rows <- which(is.finite(floor - density) & density < floor)
  if (length(rows) == 0 || !has_source(dist)) {
    return(integer())
  }
  x <- x[rows, , drop = FALSE]
  rounding <- 1e-5 * rowSums(abs(x * log_density_gradient(dist, x)))
  far <- chance_beyond(dist, x) < stray_chance
  rows[which(far & density[rows] + rounding < floor)]
}

# The probability that an exact draw's source is further out than each row's.
chance_beyond <- function(dist, x) {
  normal <- to_source(node_of(dist), x, u = rep(0.5, nrow(x)))
  stats::pchisq(rowSums(normal^2), ncol(normal), lower.tail = FALSE)
}
