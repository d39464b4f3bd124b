#' Levels of highest-density regions
#'
#' The highest-density region of mass `p` is the set where the log density is at
#' least some level. That level is the `1 - p` quantile of the log density of an
#' exact draw (Hyndman 1996), and is estimated here from Sobol draws, or
#' random ones for a distribution that has none.
#'
#' The result does not depend on the seed. The mass of a region is off by about
#' `sqrt(p * (1 - p) / n)`, and by much less in a few dimensions. Where the
#' density is flat, the region holds all of the plateau and so may exceed `p`.
#'
#' @param dist A distribution.
#' @param probs Masses, from 0 to 1.
#' @param n The number of draws. By default it is 65,536, or more (up to 2^24)
#'   if that is needed to leave 1,000 draws on each side of every level.
#' @return The log density at the edge of each region: `Inf` for a mass of 0 and
#'   `-Inf` for a mass of 1.
#' @references Hyndman, R. J. (1996). Computing and graphing highest density
#'   regions. *The American Statistician*, 50(2), 120-126.
#' @examples
#' funnel <- std_normal(2) |> transform_funnel()
#' level <- hdr_levels(funnel, 0.9)
#' mean(log_density(funnel, sample_random(funnel, 1e4)) >= level)
#' @export
hdr_levels <- function(dist, probs = 9:1 / 10, n = NULL) {
  assert_distribution(dist, c("density", "draws"))
  probs <- as_numbers(probs, min = 0, max = 1)
  rarest <- min(0.5, pmin(probs, 1 - probs)[probs > 0 & probs < 1])
  if (is.null(n)) n <- 2^min(24, max(16, ceiling(log2(1000 / rarest))))
  n <- as_count(n, min = 1)
  if (rarest * n < 10) {
    abort_argument(
      "n", sprintf("at least %.0f for these `probs`", ceiling(10 / rarest)),
      describe(n)
    )
  }
  levels <- mass_levels(sobol_log_densities(dist, n), probs)
  levels[probs == 0] <- Inf
  levels[probs == 1] <- -Inf
  levels
}

# The log densities of Sobol draws, taken in batches to bound the memory.
sobol_log_densities <- function(dist, n) {
  batch <- ceiling(2^22 / dimension(dist))
  unlist(lapply(seq(0, n - 1, by = batch), function(skip) {
    log_density(dist, fixed_draws(dist, min(batch, n - skip), skip))
  }))
}

# The levels above which the shares `probs` of exact draws' log densities lie.
mass_levels <- function(log_densities, probs) {
  stats::quantile(log_densities, 1 - probs, names = FALSE, type = 2)
}
