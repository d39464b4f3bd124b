#' Plot a distribution, and draws against it
#'
#' The kind of plot follows the distribution:
#'
#' | Distribution | Exact law, in blue | `draws`, in orange |
#' |---|---|---|
#' | One dimension, or a Dirichlet of two | The density | A histogram |
#' | One discrete variable, or one coordinate | Shares of exact draws | Bars |
#' | Two dimensions | Highest-density contours of 90% to 10% | Points |
#' | A Dirichlet of three | The same contours, in a triangle | Points |
#' | Anything else | Exact draws in pairs, and their histograms | The same |
#'
#' The default view holds the bulk of the distribution and of `draws`, however
#' heavy the tails, and a caption counts the draws that it leaves out.
#' Histograms use every draw. Scatter plots show at most 2,000 (1,024 in pairs),
#' evenly spaced along the run. Several chains get a colour each.
#'
#' A [target_custom()] that has only a log density is drawn by quadrature on a
#' grid, in one or two continuous dimensions. The grid starts about its `like`
#' and the `draws`, and may miss a mode far from both, as the caption says.
#'
#' @param x A distribution.
#' @param draws Draws to overlay, in any form that [check_draws()] reads.
#' @param ... Must be empty. To change the look, add to the returned plot.
#' @param xlim,ylim Limits of the axes. In a plot of pairs `xlim` applies to
#'   every coordinate. A triangle takes neither.
#' @param coordinates The coordinates to show in pairs, by number or by name. By
#'   default, the first five of a distribution that has no other kind of plot.
#' @return A ggplot.
#' @seealso [hdr_levels()] for the levels of the contours.
#' @examples
#' funnel <- std_normal(2) |> transform_funnel()
#' plot(funnel, xlim = c(-3, 3), ylim = c(-3, 3))
#'
#' prior <- prior_half_normal(1.5)
#' plot(prior, draws = rhnorm(1000, 1.5))
#' @export
plot.mcmclab_distribution <- function(x, draws = NULL, ..., xlim = NULL,
                                      ylim = NULL, coordinates = NULL) {
  if (!can_integrate(x) || !is.null(coordinates)) {
    assert_distribution(x, "draws")
  }
  assert_can_plot()
  assert_no_dots(...)
  xlim <- as_limits(xlim)
  ylim <- as_limits(ylim)
  run <- if (!is.null(draws)) read_draws(draws, space_of(x), strict = TRUE)
  draws <- run$x
  chains <- chain_labels(run$lengths)
  exact <- if (can(x, "draws")) exact_sample(x) else quadrature_sample(x, draws)
  if (is.null(exact)) {
    abort_argument(
      "x", "a density with a finite integral",
      "one whose mass no grid would hold. Give a `like` near its mode"
    )
  }
  free <- dimension(x) - on_simplex(x)

  if (!is.null(coordinates) || free > 2 || !has_smooth_density(x)) {
    plot_margins(x, exact$points, draws, chains, coordinates, xlim, ylim)
  } else if (free == 1) {
    plot_density(x, exact, draws, chains, xlim, ylim)
  } else if (dimension(x) == 2) {
    plot_plane(x, exact, draws, chains, xlim, ylim)
  } else {
    assert_unused(xlim, "a ternary plot")
    assert_unused(ylim, "a ternary plot")
    plot_ternary(x, exact, draws, chains)
  }
}

# The chain of each draw, or NULL if there is only one.
chain_labels <- function(lengths) {
  if (length(lengths) > 1) factor(rep(seq_along(lengths), lengths))
}

as_limits <- function(limits, arg = deparse(substitute(limits))) {
  if (is.null(limits)) {
    return(NULL)
  }
  numbers <- as_numbers(limits, lengths = 2, arg = arg)
  if (numbers[1] >= numbers[2]) {
    abort_argument(arg, "a lower and then a higher limit", toString(numbers))
  }
  numbers
}

on_simplex <- function(dist) {
  identical(gathered(space_of(dist)$domains, "type"), "simplex")
}

has_smooth_density <- function(dist) {
  can(dist, "density") && (can(dist, "volume") || on_simplex(dist))
}

# The title of each coordinate's axis. A variable's name stays text.
axis_titles <- function(space) {
  as.list(space$names %||% lapply(seq_len(space$size), function(j) {
    if (space$size == 1) quote(x) else bquote(x[.(as.double(j))])
  }))
}

# Limits that hold `bulk`, and the middle of the user's draws too: a sampler
# that went astray must not vanish from its own picture. The draws' tails may
# widen the view only so far.
view_limits <- function(bulk, draws, margin = 0.05) {
  bulk <- range(bulk, finite = TRUE)
  q <- stats::quantile(draws, c(1, 999, 100, 900) / 1e3, na.rm = TRUE, type = 1)
  tails <- clamped(q[1:2], padded(bulk, 0.35))
  padded(range(bulk, tails, q[3:4], finite = TRUE), margin)
}

hidden_caption <- function(shown) {
  if (!all(shown)) {
    counts <- format(c(sum(!shown), length(shown)), big.mark = ",", trim = TRUE)
    sprintf("Not in view: %s of %s draws", counts[1], counts[2])
  }
}

# At most `most` rows, evenly spaced.
thinned <- function(points, most = 2000) {
  rows <- seq(1, nrow(points), length.out = min(most, nrow(points)))
  points[round(rows), , drop = FALSE]
}

# Bars whose areas are shares of all of `x`, those beyond the breaks included.
histogram_bars <- function(x, breaks) {
  bins <- findInterval(x, breaks, rightmost.closed = TRUE)
  data.frame(
    from = breaks[-length(breaks)], to = breaks[-1],
    density = tabulate(bins, length(breaks) - 1) / length(x) / diff(breaks)
  )
}
