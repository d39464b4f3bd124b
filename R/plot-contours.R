# Distributions with two free coordinates: in the plane, or on a triangle.

plane_contours <- function(dist, exact) {
  smooth <- can(dist, "cube") && can(dist, "smooth_cube")
  chart <- if (smooth && hypercube_dimension(dist) == 2) {
    source_chart(dist)
  } else {
    # A user's own density is slower, and so gets fewer grid lines.
    plane_chart(exact, steps = if (can(dist, "constant")) 300 else 120)
  }
  contour_table(hdr_contours(dist, exact, chart), identity)
}

plot_plane <- function(dist, exact, draws, chains, xlim, ylim) {
  paths <- plane_contours(dist, exact)
  bulk <- rbind(dense_points(exact, 0.9), cbind(paths$x, paths$y))
  xlim <- xlim %||% view_limits(bulk[, 1], draws[, 1], margin = 0.1)
  ylim <- ylim %||% view_limits(bulk[, 2], draws[, 2], margin = 0.1)
  shown <- is_between(draws[, 1], xlim) & is_between(draws[, 2], ylim)
  titles <- axis_titles(space_of(dist))
  ggplot2::ggplot(paths) +
    draws_layers(draws, chains) +
    contour_layers(paths, exact$points) +
    plane_coordinates(xlim, ylim) +
    ggplot2::labs(
      x = titles[[1]], y = titles[[2]],
      caption = caption_of(exact$note, hidden_caption(shown))
    ) +
    theme_mcmclab() +
    ggplot2::theme(legend.position = "right", legend.box = "horizontal")
}

# Equal scales show true shapes, unless they would leave a sliver of a panel.
has_like_scales <- function(xlim, ylim) {
  abs(log(diff(xlim) / diff(ylim))) < log(2)
}

plane_coordinates <- function(xlim, ylim, equal = has_like_scales(xlim, ylim)) {
  coordinates <- if (equal) ggplot2::coord_fixed else ggplot2::coord_cartesian
  coordinates(xlim = xlim, ylim = ylim, expand = FALSE)
}

plot_ternary <- function(dist, exact, draws, chains) {
  corners <- cbind(x = c(0, 1, 0.5), y = c(0, 0, sqrt(3) / 2))
  project <- function(points) points %*% corners
  paths <- hdr_contours(dist, exact, simplex_chart(exact))
  paths <- contour_table(paths, project)
  labels <- data.frame(corners + cbind(c(-1, 1, 0), c(-1, -1, 1)) * 0.04)
  names <- variable_names(dist)
  labels$text <- names %||% sprintf("x[%d]", 1:3)
  shown <- NULL
  if (!is.null(draws)) {
    # Projection would move a point that is off the simplex to a false place.
    shown <- is_between(rowSums(draws), c(0.99, 1.01)) & rowSums(draws < 0) == 0
    draws <- project(draws[shown, , drop = FALSE])
    chains <- chains[shown]
  }

  position <- ggplot2::aes(.data$x, .data$y)
  ggplot2::ggplot(paths) +
    ggplot2::geom_polygon(
      position, data.frame(corners),
      fill = NA, colour = plot_colours[["guide"]]
    ) +
    draws_layers(draws, chains) +
    contour_layers(paths, project(exact$points)) +
    ggplot2::geom_text(
      ggplot2::aes(.data$x, .data$y, label = .data$text), labels,
      parse = is.null(names)
    ) +
    ggplot2::scale_x_continuous(NULL, breaks = NULL) +
    ggplot2::scale_y_continuous(NULL, breaks = NULL) +
    ggplot2::coord_fixed() +
    ggplot2::labs(caption = hidden_caption(shown)) +
    theme_mcmclab() +
    ggplot2::theme(
      legend.position = "right", legend.box = "horizontal",
      panel.border = ggplot2::element_blank()
    )
}

# One row for each vertex of the paths, after `project` maps it to the page.
contour_table <- function(paths, project) {
  points <- lapply(paths, function(path) project(path$points))
  sizes <- vapply(points, nrow, 0L)
  points <- do.call(rbind, c(list(matrix(0, 0, 2)), points))
  data.frame(
    x = points[, 1], y = points[, 2], path = rep(seq_along(paths), sizes),
    mass = rep(vapply(paths, `[[`, 0, "mass"), sizes)
  )
}

# A flat density has no contours, and is shown by its exact draws.
contour_layers <- function(paths, exact_points) {
  if (nrow(paths) == 0) {
    return(point_layer(utils::head(exact_points, 1024), "exact"))
  }
  list(
    ggplot2::geom_path(
      ggplot2::aes(.data$x, .data$y, group = .data$path, colour = .data$mass),
      linewidth = 0.5
    ),
    ggplot2::scale_colour_gradient(
      "Mass", low = "#08254F", high = "#56B4E9", limits = c(0.1, 0.9),
      breaks = 1:9 / 10, labels = paste0(1:9, "0%"),
      guide = ggplot2::guide_legend(keyheight = 0.8)
    )
  )
}

# Contours have taken the scale of colours, so chains take that of fills.
draws_layers <- function(draws, chains) {
  if (length(chains) == 0) {
    return(point_layer(draws, "draws"))
  }
  points <- thinned(data.frame(x = draws[, 1], y = draws[, 2], chain = chains))
  # The chains take turns, so that none hides another.
  points <- points[order(sequence(tabulate(points$chain))), ]
  list(
    ggplot2::geom_point(
      ggplot2::aes(.data$x, .data$y, fill = .data$chain), finite_rows(points),
      shape = 21, colour = "transparent", size = 1.3, alpha = 0.7
    ),
    ggplot2::scale_fill_manual(
      "Chain",
      values = chain_colours(chains),
      guide = chain_guide(chains, override.aes = list(size = 2.5, alpha = 1))
    )
  )
}

point_layer <- function(points, role) {
  if (NROW(points) > 0) {
    points <- thinned(points)
    ggplot2::geom_point(
      ggplot2::aes(.data$x, .data$y),
      finite_rows(data.frame(x = points[, 1], y = points[, 2])),
      colour = plot_colours[[role]], shape = 16, size = 0.9,
      alpha = if (nrow(points) > 200) 0.5 else 1
    )
  }
}

finite_rows <- function(points) {
  points[is.finite(points$x) & is.finite(points$y), ]
}
