# The look that every plot of the package shares. Colours are from the palette
# of Okabe and Ito (2008), which colour-blind readers can tell apart.

# Colours by role, so that one thing has one colour in every plot.
plot_colours <- c(
  exact = "#0072B2", draws = "#E69F00", band = "#D9D9D9", guide = "#666666",
  pass = "#0072B2", fail = "#D55E00", inconclusive = "#999999"
)

# `n` colours for unordered series, such as chains. Past eight they repeat.
series_colours <- function(n) {
  okabe_ito <- c(
    "#0072B2", "#E69F00", "#009E73", "#CC79A7",
    "#56B4E9", "#D55E00", "#000000", "#999999"
  )
  rep_len(okabe_ito, n)
}

# A colour for each level of `chains`. Blue is left to the exact law.
chain_colours <- function(chains) {
  colours <- series_colours(8)[c(2, 3, 4, 7, 6, 8)]
  stats::setNames(rep_len(colours, nlevels(chains)), levels(chains))
}

# Once colours repeat, a legend would not tell chains apart.
chain_guide <- function(chains, ...) {
  if (anyDuplicated(chain_colours(chains))) {
    return("none")
  }
  ggplot2::guide_legend(keyheight = 0.8, ...)
}

# One note a line, or NULL.
caption_of <- function(...) {
  if (length(c(...)) > 0) paste(c(...), collapse = "\n")
}

assert_can_plot <- function() {
  rlang::check_installed("ggplot2", "to plot.", version = "3.4.0")
}

theme_mcmclab <- function() {
  ggplot2::theme_bw(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey94"),
      panel.border = ggplot2::element_rect(colour = "grey70", fill = NA),
      strip.background = ggplot2::element_blank(),
      plot.title = ggplot2::element_text(size = ggplot2::rel(1.05)),
      plot.title.position = "plot",
      legend.position = "bottom"
    )
}

# Two to four round numbers, for the axis of a small panel.
few_breaks <- function(limits) {
  breaks <- pretty(limits, 4)
  breaks <- breaks[breaks >= limits[1] & breaks <= limits[2]]
  if (length(breaks) <= 4) {
    return(breaks)
  }
  breaks[round(breaks / diff(breaks[1:2])) %% 2 == 0]
}
