# One coordinate, from exact draws of it.

plot_margin <- function(exact, draws, chains, column, xlim, ylim, space) {
  xlim <- xlim %||% margin_view(exact, draws, column, space)
  breaks <- margin_breaks(xlim, column, space, bins = 60)
  truth <- histogram_bars(exact[, column], breaks)
  bars <- if (!is.null(draws)) stacked_bars(draws[, column], chains, breaks)
  ylim <- ylim %||% c(0, 1.05 * max(truth$density, bars$density, 1e-300))
  discrete <- is_discrete(space)[[column]]
  outline <- data.frame(
    x = rep(breaks, each = 2), density = c(0, rep(truth$density, each = 2), 0)
  )
  ggplot2::ggplot(outline) +
    bar_layers(bars, chains) +
    ggplot2::geom_path(
      ggplot2::aes(.data$x, .data$density),
      colour = plot_colours[["exact"]], linewidth = 0.7
    ) +
    (if (discrete) {
      # The names of a factor's codes become the labels.
      codes <- column_levels(space)[[column]]
      ggplot2::scale_x_continuous(breaks = codes %||% whole_breaks)
    }) +
    ggplot2::coord_cartesian(xlim, ylim, expand = FALSE) +
    ggplot2::labs(
      x = axis_titles(space)[[column]],
      y = if (discrete) "Probability" else "Density",
      caption = caption_of(
        sprintf("Blue is from %s", count_of(nrow(exact), "exact draw")),
        hidden_caption(is_between(draws[, column], xlim))
      )
    ) +
    theme_mcmclab()
}

margin_view <- function(exact, draws, column, space) {
  bulk <- marginal_bulk(exact[, column])
  if (is_discrete(space)[[column]]) bulk <- bulk + c(-1, 1) / 2
  view_limits(bulk, draws[, column])
}

# Bins that cover a view. Each holds equally many whole numbers, or else none
# straddles an edge of the support, so that a flat law looks flat.
margin_breaks <- function(view, column, space, bins = 30) {
  if (is_discrete(space)[[column]]) {
    width <- ceiling(diff(view) / (2 * bins))
    count <- ceiling((diff(view) + 1) / width)
    return(unique(floor(view[1] + 1 / 2) - 1 / 2 + width * 0:count))
  }
  support <- column_bounds(space)[, column]
  ends <- ifelse(is_between(support, view), support, view)
  if (ends[1] == ends[2]) ends <- view
  sort(unique(c(view, seq(ends[1], ends[2], length.out = bins + 1))))
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits)
  breaks[breaks == round(breaks)]
}
