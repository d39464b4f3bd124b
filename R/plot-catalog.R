#' @rdname target_catalog
#' @param x A catalogue.
#' @param ... Must be empty.
#' @export
plot.mcmclab_catalog <- function(x, ...) {
  assert_can_plot()
  assert_no_dots(...)
  if (length(x) == 0) abort_argument("x", "at least one target", "none")
  titles <- make.unique(names(x))
  marks <- do.call(rbind, Map(function(dist, title) {
    cbind(gallery_marks(dist), title = factor(title, titles))
  }, unname(x), titles))

  ggplot2::ggplot(marks, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_point(
      data = marks[is.na(marks$path), ],
      colour = plot_colours[["exact"]], shape = 16, size = 0.5, alpha = 0.5
    ) +
    ggplot2::geom_path(
      ggplot2::aes(group = .data$path), marks[!is.na(marks$path), ],
      colour = plot_colours[["exact"]], linewidth = 0.3
    ) +
    ggplot2::facet_wrap(
      ~title,
      scales = "free", labeller = ggplot2::as_labeller(fold_name)
    ) +
    ggplot2::scale_x_continuous(NULL, breaks = few_breaks) +
    ggplot2::scale_y_continuous(NULL, breaks = few_breaks) +
    theme_mcmclab() +
    ggplot2::theme(
      strip.text = ggplot2::element_text(size = 8), strip.clip = "off",
      axis.text = ggplot2::element_text(size = 6)
    )
}

# A long name breaks at its last underscore, to fit its panel.
fold_name <- function(name) {
  ifelse(nchar(name) > 14, sub("_([^_]*)$", "_\n\\1", name), name)
}

# The `x` and `y` of a panel's marks: the vertices of each `path`, or points.
gallery_marks <- function(dist) {
  exact <- exact_sample(dist)
  if (dimension(dist) == 1 && has_smooth_density(dist)) {
    curve <- density_curve(dist, exact, padded(density_bulk(exact)))
    return(data.frame(x = curve$x, y = curve$density, path = 1))
  }
  if (identical(is_discrete(space_of(dist)), TRUE)) {
    return(spike_marks(exact$points))
  }
  if (dimension(dist) == 2 && has_smooth_density(dist) && !on_simplex(dist)) {
    paths <- plane_contours(dist, exact)
    if (nrow(paths) > 0) {
      return(paths[c("x", "y", "path")])
    }
  }
  x <- exact$points[, 1]
  y <- exact$points[, dimension(dist)]
  kept <- is_between(x, marginal_bulk(x)) & is_between(y, marginal_bulk(y))
  utils::head(data.frame(x, y, path = NA)[kept, ], 1024)
}

# A spike for each value of `x`, as tall as its share.
spike_marks <- function(x) {
  runs <- rle(sort(x))
  data.frame(
    x = rep(runs$values, each = 2), y = c(rbind(0, proportions(runs$lengths))),
    path = rep(seq_along(runs$values), each = 2)
  )
}
