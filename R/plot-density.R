# Distributions with one free coordinate.

log_density_at <- function(dist, x) {
  probe_density(dist, if (dimension(dist) == 2) cbind(x, 1 - x) else x)
}

# A density that is known only up to a constant is scaled so that its middle
# holds as much as that of the exact draws.
density_at <- function(dist, x, exact) {
  log_constant <- 0
  if (!can(dist, "constant")) {
    grid <- stats::quantile(exact$points[, 1], 10:990 / 1000, names = FALSE)
    heights <- log_density_at(dist, (grid[-1] + grid[-length(grid)]) / 2)
    peak <- max(heights)
    log_constant <- peak + log(sum(exp(heights - peak) * diff(grid)) / 0.98)
  }
  exp(log_density_at(dist, x) - log_constant)
}

density_curve <- function(dist, exact, limits) {
  x <- grid_lines(exact$points[, 1], limits, steps = 1000)
  data.frame(x, density = density_at(dist, x, exact))
}

# A tail is cut where it is a fiftieth as high as the bulk.
density_bulk <- function(exact) {
  range(dense_points(exact, 0.75, slack = log(50))[, 1])
}

plot_density <- function(dist, exact, draws, chains, xlim, ylim) {
  bulk <- density_bulk(exact)
  xlim <- xlim %||% view_limits(bulk, draws[, 1])
  curve <- density_curve(dist, exact, xlim)
  breaks <- density_breaks(dist, exact$points[, 1], xlim)
  bars <- if (!is.null(draws)) stacked_bars(draws[, 1], chains, breaks)

  # A pole would flatten the rest, so the curve leaves the panel there.
  peaks <- mass_levels(exact$log_density, c(1e-4, 1e-2))
  heights <- if (isTRUE(peaks[1] - peaks[2] < 1)) {
    c(curve$density, bars$density)
  } else {
    1.5 * density_at(dist, seq(bulk[1], bulk[2], length.out = 50)[2:49], exact)
  }
  ylim <- ylim %||% c(0, 1.05 * max(heights[is.finite(heights)], 1e-300))
  curve$density <- pmin(curve$density, 10 * ylim[2])

  ggplot2::ggplot(curve) +
    bar_layers(bars, chains) +
    ggplot2::geom_line(
      ggplot2::aes(.data$x, .data$density),
      colour = plot_colours[["exact"]], linewidth = 0.7
    ) +
    ggplot2::coord_cartesian(xlim, ylim, expand = FALSE) +
    ggplot2::labs(
      x = axis_titles(space_of(dist))[[1]], y = "Density",
      caption = caption_of(
        exact$note, hidden_caption(is_between(draws[, 1], xlim))
      )
    ) +
    theme_mcmclab()
}

# Even bins from the edge of the support, split where one would swallow a mode.
density_breaks <- function(dist, exact, xlim) {
  support <- column_bounds(space_of(dist))[, 1]
  ends <- ifelse(is_between(support, xlim), support, xlim)
  if (ends[1] == ends[2]) ends <- xlim
  breaks <- seq(ends[1], ends[2], length.out = 61)
  shares <- histogram_bars(exact, breaks)$density * diff(breaks)
  if (max(shares) > 0.25) {
    breaks <- thinned(cbind(grid_lines(exact, ends, steps = 600)), 61)[, 1]
  }
  # Bins outside the support show draws that should not be there.
  outside <- seq(xlim[1], xlim[2], length.out = 61)
  sort(unique(c(breaks, outside[!is_between(outside, ends)])))
}

# The histogram of all draws, in which each chain's part stands on the `base`
# of those before it.
stacked_bars <- function(x, chains, breaks) {
  parts <- split(x, chains %||% 1)
  base <- 0
  do.call(rbind, Map(function(part, chain) {
    bars <- cbind(histogram_bars(part, breaks), base = base, chain = chain)
    bars$density <- base <<- base + bars$density * length(part) / length(x)
    bars
  }, parts, names(parts)))
}

bar_layers <- function(bars, chains) {
  if (is.null(bars)) {
    return(NULL)
  }
  chains <- chains %||% factor(1)
  list(
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$from, xmax = .data$to, ymin = .data$base,
        ymax = .data$density, fill = .data$chain
      ),
      bars,
      alpha = 0.6
    ),
    ggplot2::scale_fill_manual(
      "Chain",
      values = chain_colours(chains),
      guide = if (nlevels(chains) > 1) chain_guide(chains) else "none"
    )
  )
}
