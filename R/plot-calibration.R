#' Plot a calibration check
#'
#' Uniform ranks give a flat histogram and an ECDF difference that stays in its
#' band. A posterior that is too narrow gives a U-shaped histogram, one that is
#' too wide a hump, and one that is shifted a slope.
#'
#' @param x The result of [check_calibration()].
#' @param type `"histogram"` of the ranks; `"ecdf"`, their empirical
#'   distribution function less the uniform one; or `"errors"`, the clearest
#'   errors with their intervals. The default is the histogram, unless the fault
#'   is one that ranks alone do not show.
#' @param quantities Names of columns of `x$ranks`. By default, up to six with
#'   the strongest evidence.
#' @param level The chance that uniform ranks stay inside the band everywhere in
#'   one panel.
#' @param ... Ignored.
#' @return A ggplot.
#' @references
#' Säilynoja, T., Bürkner, P.-C. and Vehtari, A. (2022). Graphical test for
#' discrete uniformity and its applications in goodness-of-fit evaluation and
#' multiple sample comparison. *Statistics and Computing* 32, 32.
#' @examples
#' set.seed(1)
#' check <- check_calibration(
#'   prior = function() c(mu = rnorm(1)),
#'   simulate = function(theta) rnorm(1, theta),
#'   fit = function(y) rnorm(100, y / 2, 0.5)
#' )
#' plot(check, "ecdf")
#' @export
plot.mcmclab_calibration <- function(x, type = NULL, quantities = NULL,
                                     level = 0.99, ...) {
  assert_check(x)
  assert_can_plot()
  level <- as_number(level, above = 0, below = 1)
  if (is.null(x$ranks)) {
    return(plot_verdict_only(x))
  }
  if (is.null(type)) {
    unseen <- x$verdict == "fail" &&
      leading_error(x$statistics)$kind %in% c(dependence_kinds, "value")
    type <- if (unseen) "errors" else "histogram"
  }
  if (as_choice(type, c("histogram", "ecdf", "errors")) == "errors") {
    # The names of correlations with the data take several lines each.
    return(plot_errors(x, shown = 3))
  }
  if (is.null(quantities)) {
    rows <- x$statistics
    shown <- rows$kind != "pair" | rows$p_value < x$alpha
    quantities <- utils::head(unique(rows$quantity[shown]), 6)
  }
  quantities <- vapply(
    unique(quantities), as_choice, "", colnames(x$ranks), "quantities"
  )
  draw <- if (type == "ecdf") plot_rank_ecdf else plot_rank_histogram
  draw(x$ranks[, quantities, drop = FALSE], level) +
    ggplot2::facet_wrap("quantity") +
    ggplot2::scale_x_continuous(breaks = c(0, 0.5, 1), labels = c(0, 0.5, 1)) +
    ggplot2::labs(
      x = "Posterior quantile of the true value",
      caption = sprintf(
        "Uniform ranks stay in the grey band in %s%% of panels.", 100 * level
      )
    ) +
    check_labels(x) +
    theme_mcmclab()
}

# The count in each of `bins` equal bins, for each column in turn.
rank_counts <- function(ranks, bins) {
  data.frame(
    quantity = factor(rep(colnames(ranks), each = bins), colnames(ranks)),
    edge = seq_len(bins) / bins,
    count = c(apply(ceiling(ranks * bins), 2, tabulate, bins))
  )
}

plot_rank_histogram <- function(ranks, level) {
  n <- nrow(ranks)
  bins <- min(max(n %/% 20, 5), 20)
  tail <- (1 - level) / bins / 2
  band <- stats::qbinom(c(tail, 1 - tail), n, 1 / bins)
  ggplot2::ggplot(
    rank_counts(ranks, bins), ggplot2::aes(.data$edge - 0.5 / bins, .data$count)
  ) +
    ggplot2::annotate(
      "rect",
      xmin = -Inf, xmax = Inf, ymin = band[1], ymax = band[2],
      fill = plot_colours[["band"]]
    ) +
    ggplot2::geom_col(fill = plot_colours[["draws"]], width = 0.85 / bins) +
    ggplot2::geom_hline(
      yintercept = n / bins, colour = plot_colours[["exact"]]
    ) +
    ggplot2::labs(y = "Simulations")
}

plot_rank_ecdf <- function(ranks, level) {
  n <- nrow(ranks)
  bins <- 100
  curves <- rank_counts(ranks, bins)
  counts <- cbind(
    ecdf = stats::ave(curves$count, curves$quantity, FUN = cumsum),
    ecdf_band(n, bins, level)[rep(seq_len(bins), ncol(ranks)), ]
  )
  curves <- cbind(curves, counts / n - curves$edge)
  origin <- curves[curves$edge == 1, ]
  origin$edge <- 0
  ggplot2::ggplot(rbind(origin, curves), ggplot2::aes(.data$edge)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      fill = plot_colours[["band"]]
    ) +
    ggplot2::geom_hline(yintercept = 0, colour = plot_colours[["exact"]]) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$ecdf),
      colour = plot_colours[["draws"]], linewidth = 0.8
    ) +
    ggplot2::labs(y = "ECDF less the uniform CDF")
}

# Limits on the cumulative counts of n uniforms in equal bins that hold
# everywhere at once with probability `level`: pointwise binomial limits, at a
# level found by bisection.
ecdf_band <- function(n, bins, level) {
  limits <- function(log_tail) {
    edges <- seq_len(bins) / bins
    lower <- stats::qbinom(exp(log_tail), n, edges)
    cbind(lower, upper = n - c(rev(lower[-bins]), 0))
  }
  range <- log((1 - level) / 2 / c(bins, 1))
  for (halving in 1:10) {
    middle <- mean(range)
    range[1 + (band_coverage(limits(middle), n) < level)] <- middle
  }
  limits(range[1])
}

# The counts are a Poisson process, given that it ends at n.
band_coverage <- function(limits, n) {
  step <- stats::dpois(0:n, n / nrow(limits))
  counts <- 0
  chance <- 1
  for (bin in seq_len(nrow(limits))) {
    allowed <- limits[bin, 1]:limits[bin, 2]
    gain <- outer(allowed, counts, `-`)
    chance <- ((gain >= 0) * step[abs(gain) + 1]) %*% chance
    counts <- allowed
  }
  drop(chance) / stats::dpois(n, n)
}
