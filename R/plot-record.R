#' Plot the steps of a recorded run
#'
#' Shows every draw of a [record][record_chain] over its target, the inside of
#' some transitions, and a cross wherever a divergent path broke down. A ring
#' marks the start. In one dimension the picture is a trace.
#'
#' A target of two dimensions is drawn as the contours of
#' [its own plot][plot.mcmclab_distribution], and a larger one as exact draws of
#' the two coordinates in view. One that has only a log density is drawn by
#' quadrature in one or two dimensions, and not at all in more.
#'
#' @param x A record, from [record_chain()].
#' @param target The [distribution] to draw behind the run, or `NULL` for none.
#' @param ... Must be empty. To change the look, add to the returned plot.
#' @param transitions The numbers of those whose inside to draw. By default,
#'   the first 30, or the first 5 if they have long paths or slices.
#' @param coordinates One or two coordinates, by number or by name. By default,
#'   the first two.
#' @param xlim,ylim Limits of the axes.
#' @return A ggplot.
#' @seealso [animate_chain()] to play the run.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' set.seed(1)
#' banana <- std_normal(2) |> transform_banana(0.5)
#' plot(record_chain(kernel_rwm(banana, 1), c(0, 0), 30))
#' plot(record_chain(kernel_nuts(banana, 0.1), c(0, 0), 200), transitions = 1:3)
#' @export
plot.mcmclab_record <- function(x, target = x$target, ..., transitions = NULL,
                                coordinates = NULL, xlim = NULL, ylim = NULL) {
  assert_can_plot()
  assert_no_dots(...)
  n <- nrow(x$transitions)
  transitions <- unique(vapply(
    transitions %||% seq_len(min(n, legible_transitions(x))),
    as_count, 0L, min = 1, max = n, arg = "transitions"
  ))
  scene <- new_scene(list(x), target, coordinates, xlim, ylim)
  columns <- scene$columns[[1]]
  trace <- length(columns) == 1
  times <- as_limits(xlim) %||% padded(c(0, n), 0.02)
  limits <- c(if (trace) list(times), scene$limits)
  titles <- c(if (trace) "Transition", scene$titles)
  draws <- draws_on_page(x, scene$points[[1]])
  shown <- is_between(draws$x, limits[[1]]) & is_between(draws$y, limits[[2]])
  start <- on_page(record_start(x)[, columns, drop = FALSE], 0)

  ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y)) +
    backdrop_layers(backdrop(scene, times)) +
    point_layer(cbind(draws$x, draws$y), "draws") +
    step_layers(
      step_lines(x, transitions, columns, scene$limits),
      draws[shown & draws$transition %in% transitions, ],
      breakdowns(x, columns)
    ) +
    ggplot2::geom_point(data = start, shape = 1, size = 3) +
    whole_axes(c(if (trace) TRUE, scene$discrete)) +
    plane_coordinates(
      limits[[1]], limits[[2]],
      equal = !trace && has_like_scales(limits[[1]], limits[[2]])
    ) +
    ggplot2::labs(
      x = titles[[1]], y = titles[[2]],
      title = describe_effort(x), subtitle = describe_outcome(x),
      caption = caption_of(describe_backdrop(scene), hidden_caption(shown))
    ) +
    theme_mcmclab() +
    ggplot2::theme(legend.position = "right", plot.caption.position = "plot")
}

whole_axes <- function(discrete) {
  list(
    if (discrete[[1]]) ggplot2::scale_x_continuous(breaks = whole_breaks),
    if (discrete[[2]]) ggplot2::scale_y_continuous(breaks = whole_breaks)
  )
}

# How many transitions can be told apart in one picture.
legible_transitions <- function(record) {
  busy <- function(move) !is.null(move$slices) || NROW(move$path) > 2
  if (any(vapply(record$moves[[1]], busy, NA))) 5 else 30
}

backdrop_layers <- function(backdrop) {
  colour <- plot_colours[["exact"]]
  list(
    if (!is.null(backdrop$lines)) {
      lines <- Map(cbind, backdrop$lines, line = seq_along(backdrop$lines))
      ggplot2::geom_path(
        ggplot2::aes(group = .data$line), do.call(rbind, lines),
        colour = colour, alpha = 0.45, linewidth = 0.4
      )
    },
    if (!is.null(backdrop$points)) {
      ggplot2::geom_point(
        data = backdrop$points,
        colour = colour, alpha = 0.25, shape = 16, size = 0.8
      )
    }
  )
}

step_layers <- function(lines, ends, divergences) {
  by_role <- ggplot2::aes(colour = .data$role, group = .data$line)
  joined <- lines$line %in% lines$line[duplicated(lines$line)]
  wide <- lines$role == "slice"
  divergences$role <- rep("divergent", nrow(divergences))
  roles <- intersect(
    names(step_colours), c(as.character(lines$role), divergences$role)
  )
  list(
    ggplot2::geom_path(
      by_role, lines[joined & wide, ],
      linewidth = 1.4, alpha = 0.3
    ),
    ggplot2::geom_path(by_role, lines[joined & !wide, ], linewidth = 0.4),
    ggplot2::geom_point(by_role, lines[!wide, ], shape = 16, size = 0.9),
    ggplot2::geom_point(
      data = ends, shape = 21, size = 1.8, stroke = 0.3,
      fill = plot_colours[["draws"]]
    ),
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$role), divergences,
      shape = 4, size = 2, stroke = 0.9, show.legend = FALSE
    ),
    ggplot2::scale_colour_manual(
      NULL,
      values = step_colours, limits = roles, labels = step_labels[roles]
    )
  )
}
