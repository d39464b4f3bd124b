#' Plot the check of a run
#'
#' @param x The result of [check_draws()].
#' @param type `"scores"` compares histograms of the run and of the target, on
#'   the scale of normal scores, for the quantities that differ most. `"trace"`
#'   follows those scores along each chain, and `"errors"` shows the clearest
#'   errors with their intervals. The default is the one that best explains the
#'   verdict.
#' @param ... Ignored.
#' @return A ggplot.
#' @examples
#' set.seed(1)
#' check <- check_draws(rt(5000, df = 5), std_normal(1))
#' plot(check)
#' @export
plot.mcmclab_check_draws <- function(x, type = NULL, ...) {
  assert_check(x)
  assert_can_plot()
  if (is.null(x$pictures)) {
    return(plot_verdict_only(x))
  }
  if (is.null(type)) type <- clearest_plot(x)
  switch(as_choice(type, c("scores", "trace", "errors")),
    scores = plot_scores(x),
    trace = plot_trace(x),
    errors = plot_errors(x)
  )
}

clearest_plot <- function(check) {
  unseen <- leading_error(check$statistics)$kind %in% c("pair", share_kinds)
  switch(check$verdict,
    inconclusive = "trace",
    fail = if (unseen) "errors" else "scores",
    "scores"
  )
}

plot_scores <- function(check) {
  ggplot2::ggplot(check$pictures$histograms, ggplot2::aes(.data$score)) +
    ggplot2::geom_col(ggplot2::aes(y = .data$draws, fill = "the run")) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$exact, colour = "the target"),
      linewidth = 0.8
    ) +
    ggplot2::facet_wrap("quantity", ncol = 2) +
    ggplot2::scale_fill_manual(NULL, values = plot_colours[["draws"]]) +
    ggplot2::scale_colour_manual(NULL, values = plot_colours[["exact"]]) +
    ggplot2::labs(x = "Normal score (the end bars hold all beyond)") +
    ggplot2::labs(y = "Density") +
    check_labels(check) +
    theme_mcmclab()
}

plot_trace <- function(check) {
  traces <- check$pictures$traces
  ggplot2::ggplot(
    traces, ggplot2::aes(.data$iteration, .data$score, colour = .data$chain)
  ) +
    ggplot2::geom_line(linewidth = 0.3) +
    ggplot2::facet_wrap("quantity", ncol = 2, scales = "free_y") +
    ggplot2::scale_colour_manual(
      values = series_colours(nlevels(traces$chain)), guide = "none"
    ) +
    ggplot2::labs(x = "Iteration", y = "Normal score, or share") +
    check_labels(check) +
    theme_mcmclab()
}
