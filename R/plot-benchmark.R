#' @rdname benchmark_sampler
#' @export
plot.mcmclab_benchmark <- function(x, ...) {
  assert_can_plot()
  measures <- c(
    ess_per_evaluation = "ESS per\nevaluation",
    ess_per_second = "ESS per\nsecond", location_error = "Largest\nshift (sd)",
    scale_error = "Largest\nscale error"
  )
  needed <- c("sampler", "target", "verdict", names(measures))
  if (nrow(x) == 0 || !all(needed %in% names(x))) {
    abort_argument(
      "x", paste("a benchmark with some rows of", quote_names(needed)),
      describe(x)
    )
  }
  points <- data.frame(
    sampler = factor(x$sampler, unique(x$sampler)),
    target = factor(x$target, rev(unique(x$target))), verdict = x$verdict,
    measure = factor(rep(measures, each = nrow(x)), measures),
    value = unlist(as.list(x)[names(measures)], use.names = FALSE)
  )
  # A value that is missing or off the scale sits at its panel's worse end.
  shown <- is.finite(points$value) & points$value > 0
  worst <- function(value) {
    if (all(is.na(value))) 1 else range(value, na.rm = TRUE) * c(0.5, 2)
  }
  ends <- lapply(split(ifelse(shown, points$value, NA), points$measure), worst)
  edge <- c(min(ends[[1]]), min(ends[[2]]), max(ends[[3]]), max(ends[[4]]))
  points$value[!shown] <- edge[points$measure[!shown]]
  points$verdict[!shown] <- "no value"
  ggplot2::ggplot(points, ggplot2::aes(
    .data$value, .data$target,
    colour = .data$sampler, shape = .data$verdict, group = .data$sampler
  )) +
    ggplot2::geom_point(size = 2, position = ggplot2::position_dodge(0.6)) +
    ggplot2::facet_wrap("measure", nrow = 1, scales = "free_x") +
    ggplot2::scale_x_log10(
      breaks = few_log_breaks,
      labels = function(x) sub("e[+]0", "e", sprintf("%.3g", x))
    ) +
    ggplot2::scale_colour_manual(
      NULL,
      values = series_colours(nlevels(points$sampler)),
      guide = if (nlevels(points$sampler) > 1) "legend" else "none"
    ) +
    ggplot2::scale_shape_manual(
      NULL,
      values = c(pass = 16, inconclusive = 1, fail = 4, `no value` = 124),
      limits = force
    ) +
    ggplot2::labs(x = NULL, y = NULL) +
    theme_mcmclab() +
    ggplot2::theme(
      legend.box = "vertical", legend.margin = ggplot2::margin(),
      panel.spacing = ggplot2::unit(1.5, "lines")
    )
}

# Two or three round values, which fit under a narrow panel.
few_log_breaks <- function(limits) {
  ends <- log10(limits)
  powers <- ceiling(ends[1]):floor(ends[2])
  if (floor(ends[2]) > ceiling(ends[1])) {
    10^powers[seq(1, length(powers), by = ceiling(length(powers) / 3))]
  } else {
    signif(10^(ends[1] + c(0.2, 0.8) * diff(ends)), 2)
  }
}
