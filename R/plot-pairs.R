# Distributions that are shown by their exact draws: a grid of pairs of
# coordinates, with each coordinate's histogram on the diagonal, or one alone.

plot_margins <- function(dist, exact, draws, chains, coordinates, xlim, ylim) {
  space <- space_of(dist)
  coordinates <- as_coordinates(coordinates, space)
  if (length(coordinates) == 1) {
    return(plot_margin(exact, draws, chains, coordinates, xlim, ylim, space))
  }
  assert_unused(ylim, "a plot of pairs")
  plot_pairs(exact, draws, chains, coordinates, xlim, space)
}

plot_pairs <- function(exact, draws, chains, coordinates, limits, space) {
  views <- lapply(coordinates, function(j) {
    limits %||% margin_view(exact, draws, j, space)
  })
  names(views) <- space$names[coordinates] %||% sprintf("x[%d]", coordinates)
  breaks <- Map(margin_breaks, views, coordinates, list(space))
  discrete <- is_discrete(space)[coordinates]
  samples <- list(exact = exact, draws = draws)
  colours <- plot_colours[c("exact", if (!is.null(draws)) "draws")]
  samples <- lapply(samples[lengths(samples) > 0], function(points) {
    points <- points[, coordinates, drop = FALSE]
    colnames(points) <- names(views)
    points
  })
  shown <- Reduce(`&`, lapply(names(views), function(name) {
    is_between(samples$draws[, name], views[[name]])
  }))
  if (!is.null(chains)) {
    levels(chains) <- paste("chain", levels(chains))
    samples <- c(samples["exact"], split.data.frame(samples$draws, chains))
    colours <- c(colours["exact"], chain_colours(chains))
  }
  scatter <- lapply(samples, thinned, ceiling(1024 / max(nlevels(chains), 1)))
  # A leading run of Sobol points is balanced, and an evenly spaced one is not.
  scatter$exact <- utils::head(samples$exact, 1024)
  scatter <- lapply(scatter, spread_out, which(discrete))

  ggplot2::ggplot(
    pair_points(scatter, views),
    ggplot2::aes(.data$x, .data$y, colour = .data$role)
  ) +
    ggplot2::geom_point(shape = 16, size = 0.6, alpha = 0.45) +
    ggplot2::geom_path(data = diagonal_outlines(samples, views, breaks)) +
    ggplot2::facet_grid(
      row ~ column,
      scales = "free", switch = "both",
      labeller = if (is.null(space$names)) "label_parsed" else "label_value"
    ) +
    ggplot2::scale_x_continuous(NULL, breaks = few_breaks) +
    ggplot2::scale_y_continuous(NULL, breaks = few_breaks) +
    ggplot2::scale_colour_manual(
      NULL,
      values = colours, limits = names(samples),
      guide = if (is.null(draws)) "none" else chain_guide(factor(chains))
    ) +
    ggplot2::labs(caption = caption_of(
      if (any(discrete)) "Whole numbers are jittered",
      levels_caption(space, coordinates), hidden_caption(shown)
    )) +
    theme_mcmclab() +
    ggplot2::theme(strip.placement = "outside")
}

# The panels share one scale, which cannot label each factor's levels.
levels_caption <- function(space, coordinates) {
  flat_values(Map(function(codes, name) {
    if (length(codes) > 0) {
      paste0(name, ": ", toString(paste(codes, "=", names(codes)), width = 60))
    }
  }, column_levels(space)[coordinates], column_labels(space)[coordinates]))
}

as_coordinates <- function(coordinates, space) {
  if (is.null(coordinates)) {
    return(utils::head(informative_columns(space), 5))
  }
  coordinates <- find_columns(coordinates, space)
  if (anyDuplicated(coordinates) || !length(coordinates) %in% 1:12) {
    abort_argument(
      "coordinates", "from 1 to 12 different ones",
      toString(coordinates, width = 60)
    )
  }
  coordinates
}

# Draws of whole numbers would hide one another. Multiples of irrational numbers
# spread them evenly, and leave R's generator alone.
spread_out <- function(points, columns) {
  turns <- outer(seq_len(nrow(points)), exp(columns / 7)) %% 1
  points[, columns] <- points[, columns] + 0.6 * (turns - 1 / 2)
  points
}

# Nearly all of a light tail, and the start of a heavy one.
marginal_bulk <- function(x) {
  if (length(unique(x)) <= few_values) {
    return(range(x))
  }
  q <- stats::quantile(x, c(0.001, 0.04, 0.96, 0.999), names = FALSE)
  clamped(q[c(1, 4)], padded(q[2:3], 0.5))
}

panel_rows <- function(x, y, column, row, role, views) {
  kept <- is_between(x, views[[column]]) & is_between(y, views[[row]])
  data.frame(
    x = x, y = y, role = role,
    column = factor(column, names(views)), row = factor(row, names(views))
  )[kept, ]
}

pair_points <- function(samples, views) {
  panels <- expand.grid(
    column = names(views), row = names(views), role = names(samples),
    stringsAsFactors = FALSE
  )
  panels <- Map(function(column, row, role) {
    points <- samples[[role]]
    panel_rows(points[, column], points[, row], column, row, role, views)
  }, panels$column, panels$row, panels$role, USE.NAMES = FALSE)
  # The samples take turns, so that neither hides the other.
  sizes <- vapply(panels, nrow, 0L)
  turns <- order(sequence(sizes) / rep(sizes, sizes))
  rows <- do.call(rbind, panels)[turns, ]
  rows[rows$column != rows$row, ]
}

# Histograms, stretched over the height of their row. They also span the view,
# and so set the limits of every panel.
diagonal_outlines <- function(samples, views, breaks) {
  do.call(rbind, lapply(names(views), function(name) {
    view <- views[[name]]
    breaks <- breaks[[name]]
    heights <- lapply(samples, function(points) {
      histogram_bars(points[, name], breaks)$density
    })
    top <- max(unlist(heights), .Machine$double.xmin)
    do.call(rbind, Map(function(height, role) {
      y <- view[1] + diff(view) * c(0, rep(height / top, each = 2), 0)
      x <- clamped(rep(breaks, each = 2), view)
      panel_rows(x, pmin(y, view[2]), name, name, role, views)
    }, heights, names(samples)))
  }))
}
