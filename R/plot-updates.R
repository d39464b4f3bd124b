#' Plot the wrong updates of a sweep
#'
#' For each wrong Gibbs draw, shows the full conditional over the law drawn
#' from, along the element that is most wrong and at one state. For a wrong
#' Metropolis step, shows the log acceptance ratios of a few moves against what
#' they should be. If no update has such a picture, it shows by how much each
#' update's identity fails.
#'
#' @param x The result of [check_updates()].
#' @param ... Ignored.
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' set.seed(1)
#' check <- check_updates(
#'   function(x) rgamma(1, 4, 2), function(x) dgamma(x, 6, 2, log = TRUE), 1
#' )
#' plot(check)
#' @export
plot.mcmclab_check_updates <- function(x, ...) {
  rlang::check_installed("ggplot2")
  pictures <- assert_check(x)$pictures
  if (length(pictures) == 0) {
    return(plot_update_errors(x))
  }
  panels <- make.unique(vapply(pictures, function(picture) {
    paste0(
      picture$label, if (picture$type == "ratios") ": log acceptance ratio"
    )
  }, ""), " ")
  curves <- do.call(rbind, Map(picture_curves, pictures, panels))
  curves$panel <- factor(curves$panel, panels)
  points <- curves$type == "chances" | curves$type == "ratios" &
    curves$law == "drawn"
  labels <- c(right = "what it should be", drawn = "what the sweep does")
  ggplot2::ggplot(
    mapping = ggplot2::aes(.data$x, .data$y, colour = .data$law)
  ) +
    ggplot2::geom_line(
      ggplot2::aes(linewidth = .data$law), curves[!points, ],
      show.legend = c(linewidth = FALSE)
    ) +
    ggplot2::geom_point(
      ggplot2::aes(size = .data$law), curves[points, ],
      show.legend = c(size = FALSE, colour = any(points))
    ) +
    ggplot2::facet_wrap("panel", scales = "free") +
    ggplot2::scale_colour_manual(
      NULL,
      values = c(
        right = plot_colours[["exact"]], drawn = plot_colours[["draws"]]
      ),
      labels = labels
    ) +
    list(
      if (!all(points)) {
        ggplot2::scale_linewidth_manual(values = c(right = 0.6, drawn = 1.6))
      },
      if (any(points)) {
        ggplot2::scale_size_manual(values = c(right = 1.5, drawn = 3))
      }
    ) +
    ggplot2::labs(x = NULL, y = NULL) +
    check_labels(x) +
    theme_mcmclab()
}

picture_curves <- function(picture, panel) {
  data <- picture$data
  if (picture$type == "ratios") {
    data <- data.frame(x = data$right, drawn = data$used, right = data$right)
  }
  data.frame(
    panel = panel, type = picture$type, x = data$x,
    y = c(data$drawn, data$right),
    law = rep(c("drawn", "right"), each = nrow(data))
  )
}

plot_update_errors <- function(check) {
  updates <- check$updates[is.finite(check$updates$error), ]
  if (nrow(updates) == 0) {
    return(plot_verdict_only(check))
  }
  names <- make.unique(updates$variables, " ")
  updates$name <- factor(names, rev(names))
  updates$error <- pmax(updates$error, 1e-16)
  ggplot2::ggplot(updates, ggplot2::aes(.data$error, .data$name)) +
    ggplot2::geom_vline(
      xintercept = exact_tolerance, colour = plot_colours[["guide"]]
    ) +
    ggplot2::geom_point(
      colour = plot_colours[ifelse(updates$verdict == "wrong", "fail", "pass")],
      size = 2.5
    ) +
    ggplot2::scale_x_log10() +
    ggplot2::labs(x = "Error in log density, and the tolerance", y = NULL) +
    check_labels(check) +
    theme_mcmclab()
}
