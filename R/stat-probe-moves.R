# The proposals of the probe. Each is a function of all the points, which gives
# new ones `u` and the `log_ratio` of the way back to the way there. A point's
# proposals are tuned on the other half of the run, and never on itself.

probe_moves <- function(start, space) {
  start[!is.finite(start)] <- 0
  halves <- split(seq_len(nrow(start)), seq_len(nrow(start)) > nrow(start) / 2)
  measure <- measure_of(space$domains)
  block <- cumsum(measure != "tied")
  differ <- function(scale, single) {
    difference_move(start, halves, measure == "count", block, scale, single)
  }
  free <- which(measure == "length")
  fits <- if (length(free) %in% 1:500) {
    lapply(rev(halves), \(rows) fit_normal(start[rows, free, drop = FALSE]))
  }
  c(
    if (!is.null(fits)) lapply(c(1, 0.5, 0.2), normal_move, fits, halves, free),
    lapply(c(1.7, 0.5) / sqrt(ncol(start)), differ, single = FALSE),
    lapply(c(1.7, 0.3), differ, single = TRUE), differ(1, FALSE)
  )
}

# Steps along the difference of two draws (ter Braak 2006), in all variables or
# in a `single` block. They suit any scale, and keep sums and symmetries.
difference_move <- function(start, halves, discrete, block, scale, single) {
  force(scale)
  n <- nrow(start)
  donors <- function() {
    rows <- Map(function(own, other) {
      other[sample.int(length(other), length(own), TRUE)]
    }, halves, rev(halves))
    start[unlist(rows, use.names = FALSE), , drop = FALSE]
  }
  function(u) {
    step <- scale * (donors() - donors())
    whole <- round(step[, discrete])
    # A discrete variable can also reach values that the run never took.
    nudge <- sample(c(-1, 1), length(whole), TRUE)
    nudged <- single & stats::runif(length(whole)) < 0.5
    step[, discrete] <- ifelse(nudged | (single & whole == 0), nudge, whole)
    if (single) {
      step <- step * outer(sample.int(max(block), n, TRUE), block, `==`)
    }
    list(u = u + step, log_ratio = 0)
  }
}

fit_normal <- function(u) {
  scale <- sqrt(apply(u, 2, stats::var))
  scale[!is.finite(scale) | scale == 0] <- 1
  z <- t((t(u) - colMeans(u)) / scale)
  gram <- crossprod(bound_values(z, 1e3)) / nrow(z) + diag(1e-9, ncol(u))
  list(mean = colMeans(u), scale = scale, root = chol(gram))
}

# Redraws a `share` of each point from a fitted normal (Neal 1998).
normal_move <- function(share, fits, halves, free) {
  function(u) {
    log_ratio <- numeric(nrow(u))
    for (half in 1:2) {
      fit <- fits[[half]]
      rows <- halves[[half]]
      centred <- (t(u[rows, free, drop = FALSE]) - fit$mean) / fit$scale
      z <- backsolve(fit$root, centred, transpose = TRUE)
      new <- sqrt(1 - share^2) * z + share * stats::rnorm(length(z))
      u[rows, free] <- t(crossprod(fit$root, new) * fit$scale + fit$mean)
      log_ratio[rows] <- (colSums(new^2) - colSums(z^2)) / 2
    }
    list(u = u, log_ratio = log_ratio)
  }
}
