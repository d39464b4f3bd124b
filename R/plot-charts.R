# Highest-density contours. An even grid misses a funnel's neck, a thin ridge or
# a far mode, so contours are traced in a chart where the density is tame, and
# then mapped back. A chart is a list of `lines`, the two sets of grid lines,
# and `to_points`, which maps a matrix of chart coordinates to points.

contour_masses <- 9:1 / 10

# A list of paths, each of a `mass` and a matrix of `points`. `exact` is from
# exact_sample().
hdr_contours <- function(dist, exact, chart) {
  levels <- mass_levels(exact$log_density, contour_masses)
  # Contours on a plateau would trace rounding error.
  traced <- is.finite(levels) & c(diff(levels), levels[9] - levels[8]) > 1e-9
  if (!any(traced)) {
    return(list())
  }
  nodes <- as.matrix(expand.grid(chart$lines))
  height <- probe_density(dist, chart$to_points(nodes))
  # Finite heights let a contour close along the edge of the support.
  height <- clamped(height, range(levels[traced]) + c(-20, 20))
  if (min(height) == max(height)) {
    return(list())
  }
  paths <- grDevices::contourLines(
    chart$lines[[1]], chart$lines[[2]], matrix(height, lengths(chart$lines)[1]),
    levels = levels[traced]
  )
  lapply(paths, function(path) {
    list(
      mass = contour_masses[which.min(abs(levels - path$level))],
      points = chart$to_points(cbind(path$x, path$y))
    )
  })
}

# The normal scores of the hypercube, which undo every transform at once. Past
# 7.5, pnorm() is too coarse.
source_chart <- function(dist) {
  scores <- seq(-7.5, 7.5, by = 0.05)
  list(
    lines = list(scores, scores),
    to_points = function(z) from_hypercube(dist, stats::pnorm(z))
  )
}

# Mixtures have no single source. The plane is sheared to level a thin ridge,
# and the grid is finest where the draws are.
plane_chart <- function(exact, steps) {
  x <- dense_points(exact, 0.99)
  slope <- ridge_slope(x)
  levelled <- list(x[, 1], x[, 2] - slope * x[, 1])
  list(
    lines = lapply(levelled, grid_lines, steps = steps),
    to_points = function(z) cbind(z[, 1], z[, 2] + slope * z[, 1])
  )
}

# The slope of points in the plane that lie along a thin ridge; or else 0.
ridge_slope <- function(x) {
  v <- stats::cov(x)
  thin <- abs(v[1, 2]) > 0.95 * sqrt(v[1, 1]) * sqrt(v[2, 2])
  if (isTRUE(thin)) v[1, 2] / v[1, 1] else 0
}

# Stick-breaking fractions, which map the open unit square onto the simplex.
simplex_chart <- function(exact) {
  x <- dense_points(exact, 0.99)
  inner_lines <- function(fractions) {
    lines <- grid_lines(fractions[!is.na(fractions)])
    unique(clamped(lines, c(1e-9, 1 - 1e-9)))
  }
  list(
    lines = list(inner_lines(x[, 1]), inner_lines(x[, 2] / (x[, 2] + x[, 3]))),
    to_points = function(z) {
      cbind(z[, 1], (1 - z[, 1]) * z[, 2], (1 - z[, 1]) * (1 - z[, 2]))
    }
  )
}

# Even steps across `limits`, joined by the quantiles of `x` that lie within.
grid_lines <- function(x, limits = padded(range(x)), steps = 300) {
  lines <- c(
    seq(limits[1], limits[2], length.out = steps + 1),
    stats::quantile(x, 0:steps / steps, names = FALSE)
  )
  sort(unique(lines[is_between(lines, limits)]))
}

padded <- function(limits, share = 0.05) {
  width <- diff(limits)
  if (width == 0) width <- max(abs(limits), 1)
  limits + c(-1, 1) * share * width
}

clamped <- function(x, limits) {
  pmin(pmax(x, limits[1]), limits[2])
}

is_between <- function(x, limits) {
  !is.na(x) & x >= limits[1] & x <= limits[2]
}

# The Sobol draws from which a plot takes its levels, grid and limits.
exact_sample <- function(dist, n = if (dimension(dist) <= 3) 2^16 else 2^12) {
  points <- fixed_draws(dist, n)
  list(points = points, log_density = known_density(dist, points))
}

# The draws whose log density is above, or within `slack` of, the level of the
# highest-density region of mass `prob`.
dense_points <- function(exact, prob, slack = 0) {
  level <- mass_levels(exact$log_density, prob) - slack
  exact$points[exact$log_density >= level, , drop = FALSE]
}
