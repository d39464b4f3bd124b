# The error of the mean of an autocorrelated series, by its slowest cosines.
#
# Over frequencies at which the spectrum is flat, the cosine coefficients of a
# series are independent normals whose variance is the long-run variance. The
# mean of the first `df` squares then gives a Student statistic with exactly
# `df` degrees of freedom (Mueller 2007; Lazarus, Lewis, Stock and Watson 2018).
# Chains are simply joined: a difference between them is a slow oscillation.

# The `mean`, `variance` and `long_run` variance of each feature of `scores`,
# and `df`. All features share the window of the slowest, since a slow mode can
# hide in a feature that looks fast.
feature_moments <- function(scores, features, share = window_share) {
  n <- nrow(scores)
  groups <- split(seq_len(nrow(features)), seq_len(nrow(features)) %/% 1024)
  parts <- lapply(groups, function(rows) {
    totals <- sum_features(scores, features[rows, ], min(n, 4L * most_cosines))
    mean <- colSums(totals$sums) / n
    rbind(
      mean, pmax(totals$squares / n - mean^2, 0),
      cosine_coefficients(totals$sums, mean, n)^2
    )
  })
  parts <- do.call(cbind, unname(parts))
  variance <- parts[2, ]
  power <- parts[-(1:2), , drop = FALSE]
  budget <- ifelse(variance > least_variance, share * n * variance, Inf)
  df <- 1
  total <- power[1, ]
  while (df < nrow(power) && all(total + power[df + 1, ] <= budget)) {
    df <- df + 1
    total <- total + power[df, ]
  }
  list(mean = parts[1, ], variance = variance, long_run = total / df, df = df)
}

# Coefficients of the orthonormal cosine transform of n values, from
# their batch `sums`, by one Fourier transform a column (Makhoul 1980).
cosine_coefficients <- function(sums, mean, n) {
  batches <- nrow(sums)
  sizes <- diff(floor(0:batches * as.double(n) / batches))
  folded <- c(seq(1, batches, by = 2), rev(seq(2, batches, by = 2)))
  spectrum <- stats::mvfft((sums - outer(sizes, mean))[folded, , drop = FALSE])
  k <- seq_len(min(most_cosines, batches - 1))
  phase <- exp(-1i * pi * k / (2 * batches))
  sqrt(2 / n) * Re(spectrum[k + 1, , drop = FALSE] * phase)
}

# How much of the target lies where the run is still exploring. In a heavy tail
# a random walk makes rare long excursions, and before the longest has come its
# autocorrelation looks harmless. The sign is that its few furthest excursions
# differ by a mass that is not small, and took up a like share of its time. A
# sampler whose tails are truly cut short returns to the same edge again.
# The two multiples below were set by simulation of Cauchy and heavier tails.
frontier_mass <- function(scores, columns, batches = 32, furthest = 8) {
  size <- nrow(scores) %/% batches
  if (size == 0) {
    return(0)
  }
  explored <- function(z) {
    peaks <- z[cbind(seq_len(batches), max.col(z, "first"))]
    peaks <- peaks[order(peaks, decreasing = TRUE)[c(furthest, 1)]]
    min(diff(stats::pnorm(peaks)), 4 * mean(z > peaks[1]))
  }
  masses <- vapply(columns, function(j) {
    z <- matrix(scores[seq_len(size * batches), j], batches, byrow = TRUE)
    max(explored(z), explored(-z))
  }, 0)
  # Independent draws leave about this much by chance.
  max(masses - 2 * furthest / nrow(scores), 0)
}
