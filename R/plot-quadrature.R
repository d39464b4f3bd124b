# Stand-ins for the exact draws of a density in one or two dimensions that has
# none. They come from the midpoint rule on a grid, which grows or shrinks until
# it holds the mass that it can see. A far or narrow mode may escape it, so what
# is drawn from them is never called exact.

can_integrate <- function(dist) {
  can(dist, "density") && can(dist, "volume") && dimension(dist) <= 2
}

quadrature_note <- "By quadrature on a grid, which may miss a far mode"

# As exact_sample(), or NULL if no grid holds the mass. Every grid passes about
# the distribution's own point, and through any points `seen` in a run.
quadrature_sample <- function(dist, seen = NULL) {
  space <- space_of(dist)
  like <- pack_point(space, space$like)
  anchors <- t(like + outer(pmax(abs(like), 1), -20:20 / 2))
  if (!is.null(seen)) {
    anchors <- rbind(anchors, thinned(rbind(seen, like), 40))
  }
  anchors <- anchors[is.finite(rowSums(anchors)), , drop = FALSE]
  points <- laplace_points(dist, like) %||% anchors
  for (round in 1:25) {
    grid <- weigh_grid(dist, points, anchors)
    if (is.null(grid)) break
    points <- grid$points
    if (round >= 3 && grid$settled) {
      heights <- probe_density(dist, points)
      inside <- heights > -Inf
      return(list(
        points = points[inside, , drop = FALSE], log_density = heights[inside],
        note = quadrature_note
      ))
    }
  }
  NULL
}

# Points that follow the normal approximation at the mode above `start`, or NULL
# if it has none. A coarse grid would find neither a far peak nor a thin ridge.
laplace_points <- function(dist, start) {
  depth <- function(x) min(-probe_density(dist, rbind(x)), 1e300, na.rm = TRUE)
  for (climb in 1:3) start <- stats::nlminb(start, depth)$par
  root <- tryCatch(chol(stats::optimHess(start, depth)), error = \(e) NULL)
  if (!is.null(root)) {
    z <- fixed_draws(std_normal(length(start)), 2^11)
    points <- t(start + backsolve(root, t(z)))
    # At an edge or a pole, differences give no curvature worth the name.
    fall <- -depth(start) - stats::median(probe_density(dist, points))
    if (is_between(fall, c(0.01, 10))) points
  }
}

# Draws from the cells of a grid that is finest among `points`, reaches as far
# again beyond them, and passes through the `anchors`. It is `settled` if no
# cell holds much of the mass, and next to none lies far beyond `points`.
weigh_grid <- function(dist, points, anchors) {
  plane <- ncol(points) == 2
  slope <- if (plane && !identical(points, anchors)) ridge_slope(points) else 0
  shear <- function(x, by) if (plane) cbind(x[, 1], x[, 2] + by * x[, 1]) else x
  points <- shear(points, -slope)
  anchors <- shear(anchors, -slope)
  bounds <- column_bounds(space_of(dist))
  if (slope != 0) bounds[, 2] <- c(-Inf, Inf)
  axes <- seq_len(ncol(points))
  spans <- apply(points, 2, stats::quantile, c(5e-4, 1 - 5e-4), names = FALSE)
  lines <- lapply(axes, function(j) {
    lines <- grid_lines(points[, j], padded(spans[, j], 1), 2000 / 40^plane)
    sort(unique(clamped(c(lines, anchors[, j]), bounds[, j])))
  })
  corners <- as.matrix(expand.grid(lapply(lines, utils::head, -1)))
  sides <- as.matrix(expand.grid(lapply(lines, diff)))
  log_mass <- probe_density(dist, shear(corners + sides / 2, slope)) +
    rowSums(log(sides))
  if (!is.finite(max(log_mass, -Inf))) {
    return(NULL)
  }
  mass <- proportions(exp(log_mass - max(log_mass)))
  u <- stats::pnorm(fixed_draws(std_normal(3), 2^15))
  cells <- pmin(findInterval(u[, 3], cumsum(mass)) + 1, length(mass))
  draws <- unname(corners[cells, , drop = FALSE] + sides[cells, ] * u[, axes])
  held <- vapply(axes, function(j) {
    mean(is_between(draws[, j], padded(spans[, j], 0.5)))
  }, 0)
  list(
    points = shear(draws, slope),
    settled = all(held > 0.998) && max(mass) < 0.004
  )
}

# A grid visits points of which a user's function may complain, as log() does.
probe_density <- function(dist, x) {
  suppressWarnings(log_density(dist, unname(x)))
}
