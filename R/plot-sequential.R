#' Plot a kernel or joint check
#'
#' Shows the evidence against the kernel as the transitions add up, for all
#' statistics together and for the strongest few. Under a right kernel it is a
#' fair game, and tends to sink. Under a wrong one its logarithm climbs in a
#' straight line until it crosses `1 / alpha`.
#'
#' @param x The result of [check_kernel()] or [check_joint()].
#' @param type `"evidence"`, or `"errors"` for the clearest errors with their
#'   intervals.
#' @param ... Ignored.
#' @return A ggplot.
#' @examples
#' set.seed(1)
#' case <- wrong_kernel("retry")
#' check <- check_kernel(case$kernel, case$target)
#' plot(check)
#' plot(check, "errors")
#' @export
plot.mcmclab_sequential_check <- function(x, type = "evidence", ...) {
  assert_check(x)
  assert_can_plot()
  type <- as_choice(type, c("evidence", "errors"))
  if (type == "errors") plot_errors(x) else plot_evidence(x)
}

plot_evidence <- function(check, named = 3) {
  paths <- check$evidence
  paths$power <- paths$log_evidence / log(10)
  shown <- utils::head(unique(paths$statistic), 1 + named)
  paths$label <- factor(paths$statistic, shown)
  limit <- -log10(check$alpha)
  ggplot2::ggplot(
    paths[!is.na(paths$label), ],
    ggplot2::aes(.data$transitions, .data$power, group = .data$statistic)
  ) +
    ggplot2::geom_line(
      data = paths[is.na(paths$label), ], colour = plot_colours[["band"]]
    ) +
    ggplot2::geom_hline(
      yintercept = limit, linetype = "dashed", colour = plot_colours[["fail"]]
    ) +
    ggplot2::annotate(
      "text", 0, limit,
      label = "fail at 1 / alpha", hjust = 0, vjust = -0.6, size = 3.3,
      colour = plot_colours[["fail"]]
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$label)) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$label), size = 1) +
    ggplot2::scale_colour_manual(
      NULL,
      values = c("black", series_colours(named)),
      guide = ggplot2::guide_legend(ncol = 2)
    ) +
    ggplot2::scale_x_continuous(labels = function(x) {
      format(x, big.mark = ",", scientific = FALSE, trim = TRUE)
    }) +
    ggplot2::scale_y_continuous(
      breaks = function(limits) unique(round(pretty(limits))),
      labels = function(power) parse(text = paste0("10^", power)),
      expand = ggplot2::expansion(c(0.03, 0.15))
    ) +
    ggplot2::labs(x = "Transitions", y = "Evidence") +
    check_labels(check) +
    theme_mcmclab()
}
