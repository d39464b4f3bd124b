# The plots that checks share.

#' @rdname mcmclab_check
#' @export
plot.mcmclab_check <- function(x, ...) {
  assert_can_plot()
  plot_errors(assert_check(x))
}

# The verdict as a title and the diagnosis beneath it.
check_labels <- function(check) {
  ggplot2::labs(
    title = paste0(check$subject, ": ", check$verdict),
    subtitle = paste(strwrap(check$diagnosis[1], 72), collapse = "\n")
  )
}

# For a check that stopped before it had anything to draw.
plot_verdict_only <- function(check) {
  ggplot2::ggplot() + check_labels(check) + theme_mcmclab()
}

error_units <- c(
  location = "Shift (sd)", spread = "Scale (%)", `overall spread` = "Scale (%)",
  skew = "Skewness", tails = "Kurtosis", region = "Visits (%)",
  correlation = "Correlation", dependence = "Correlation",
  share = "Share (points)"
)

# The clearest errors in two panels, each of one unit: that of the diagnosis,
# and the next by evidence among location, scale and share.
plot_errors <- function(check, shown = 6) {
  rows <- check$statistics
  if (nrow(rows) == 0) {
    return(plot_verdict_only(check))
  }
  basic <- rows$aspect %in% c("location", "spread", "overall spread", "share")
  leading <- if (any(rows$p_value < check$alpha)) leading_error(rows)
  aspects <- c(leading$aspect, rows$aspect[basic])
  units <- utils::head(unique(error_units[aspects]), 2)
  rows$unit <- factor(error_units[rows$aspect], units)
  rows <- do.call(rbind, lapply(split(rows, rows$unit), utils::head, shown))
  rows$statistic <- vapply(rows$statistic, function(text) {
    paste(strwrap(text, 26), collapse = "\n")
  }, "")
  percent <- rows$aspect %in% c("spread", "overall spread", "region", "share")
  ends <- c("error", "lower", "upper")
  rows[ends] <- rows[ends] * ifelse(percent, 100, 1)
  rows$statistic <- factor(rows$statistic, rev(unique(rows$statistic)))
  rows$verdict <- ifelse(rows$p_value < check$alpha, "fail", "pass")
  ggplot2::ggplot(rows, ggplot2::aes(
    .data$error, .data$statistic,
    xmin = .data$lower, xmax = .data$upper, colour = .data$verdict
  )) +
    ggplot2::geom_vline(xintercept = 0, colour = plot_colours[["guide"]]) +
    ggplot2::geom_pointrange(na.rm = TRUE) +
    ggplot2::facet_wrap("unit", nrow = 1, scales = "free") +
    ggplot2::scale_x_continuous(
      n.breaks = 4, expand = ggplot2::expansion(0.12)
    ) +
    ggplot2::scale_colour_manual(
      NULL,
      values = plot_colours, limits = force,
      labels = c(fail = "rejected", pass = "not rejected")
    ) +
    ggplot2::labs(x = "Error, with its 95% interval", y = NULL) +
    check_labels(check) +
    theme_mcmclab()
}
