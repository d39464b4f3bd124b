# What the chains of a run show when they are set side by side.

# For the location and spread of each score, over the stretch that most chains
# share: their slowest `cosines`, by frequency, feature and chain, and their
# `means`. NULL if there are not two `chains` to compare.
chain_spectra <- function(scores, lengths, features) {
  chains <- which(lengths >= max(stats::median(lengths) / 2, 8))
  basic <- which(features$aspect %in% c("location", "spread", "overall spread"))
  if (length(chains) < 2 || length(basic) == 0) {
    return(NULL)
  }
  size <- min(lengths[chains])
  batches <- min(size, 64)
  rows <- outer(seq_len(size), (cumsum(lengths) - lengths)[chains], `+`)
  if (length(rows) < nrow(scores)) scores <- scores[c(rows), , drop = FALSE]
  sums <- sum_features(scores, features[basic, ], batches * length(chains))$sums
  dim(sums) <- c(batches, length(sums) / batches)
  means <- colSums(sums) / size
  cosines <- cosine_coefficients(sums, means, size)
  dim(cosines) <- c(batches - 1, length(chains), length(basic))
  list(
    cosines = aperm(cosines, c(1, 3, 2)), chains = chains, size = size,
    means = t(matrix(means, length(chains))), features = basic
  )
}

# How alike the chains move, from 1 / k if k are independent to 1 if they are
# the same; or NULL if they may be independent. Then at each frequency this
# share is Beta(1 / 2, (k - 1) / 2), and a mean of them is nearly a beta too.
chain_coherence <- function(spectra) {
  k <- length(spectra$chains)
  if (k == 0) {
    return(NULL)
  }
  together <- rowSums(spectra$cosines, dims = 2)^2
  share <- together / (k * rowSums(spectra$cosines^2, dims = 2) + 1e-20)
  for (window in unique(pmin(c(4, 16, 63), nrow(share)))) {
    largest <- max(colMeans(share[seq_len(window), , drop = FALSE]))
    total <- window * (k + 2) / 2 - 1
    chance <- stats::pbeta(1 - largest, total - total / k, total / k)
    if (chance * ncol(share) < 0.01) {
      return(largest)
    }
  }
}

# The number of chains that take turns down a series `v`, which is then alike at
# that lag and at no shorter one.
interleaved_chains <- function(v) {
  n <- length(v)
  if (n < 2 * least_effective_draws) {
    return(1)
  }
  v <- utils::tail(v, 8 * pilot_size)
  signs <- (v > stats::median(v)) - mean(v > stats::median(v))
  size <- stats::nextn(length(v) + length(v) %/% 20)
  power <- Mod(stats::fft(c(signs, numeric(size - length(v)))))^2
  sums <- Re(stats::fft(power, inverse = TRUE))
  alike <- sums[1 + seq_len(length(v) %/% 20)] / max(sums[1], 1e-300)
  lag <- which.max(alike)
  clear <- alike[lag] > max(0.2, stacked_z / sqrt(length(v)))
  if (clear && all(abs(alike[seq_len(lag - 1)]) < alike[lag] / 2)) lag else 1
}

# The chain lengths of a series `v` that is said to be one chain. Chains that
# share a seed and were stacked show by stepping alike, one length apart. They
# are counted from the end, since the first may have lost its warm-up.
stacked_lengths <- function(v) {
  n <- length(v)
  if (n < 2 * least_effective_draws) {
    return(n)
  }
  steps <- rev(sign(v[-1] - v[-n]))
  last <- steps[seq_len(min(n %/% 4, pilot_size))]
  last <- last - mean(last)
  size <- stats::nextn(n)
  spectrum <- function(x) stats::fft(c(x, numeric(size - length(x))))
  sums <- stats::fft(spectrum(steps) * Conj(spectrum(last)), inverse = TRUE)
  lags <- seq(least_effective_draws, n - 1 - length(last))
  sums <- Re(sums[lags + 1])
  peaks <- which(sums >= max(sums) - abs(max(sums)) / 2)
  # Of the peaks at one length, two and so on, the top of the first.
  peaks <- peaks[lags[peaks] < 1.5 * lags[peaks[1]]]
  lag <- lags[peaks[which.max(sums[peaks])]]
  products <- last * steps[lag + seq_along(last)]
  # The steps of a periodic series, such as Sobol points, agree at many lags,
  # and those of a chain that seldom moves agree by coincidence.
  noise <- max(sqrt(mean(sums^2)) / size, sqrt(sum(products^2)), 1)
  if (sum(products) < stacked_z * noise) {
    return(n)
  }
  lengths <- rep(lag, max(round(n / lag), 2))
  replace(lengths, 1, n - sum(lengths[-1]))
}

# The chain that is furthest from the `expected` means of all features, if it is
# far, with any others that are; NULL unless most chains are near.
odd_chains <- function(spectra, expected, squared_error) {
  if (is.null(spectra)) {
    return(NULL)
  }
  slowest <- spectra$cosines[seq_len(7), , , drop = FALSE]
  own <- spectra$features
  variance <- rowMeans(colMeans(slowest^2)) / spectra$size + squared_error[own]
  z <- abs(spectra$means - expected[own]) / sqrt(variance + least_variance)
  z <- apply(z, 2, max)
  odd <- which(z > odd_chain_z)
  if (length(odd) <= length(z) / 2) spectra$chains[odd[order(-z[odd])]]
}
