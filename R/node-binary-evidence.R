# The evidence of a binary regression, as evidence_of() gives it.

# Arithmetic operations for a grid: a second or two. More coefficients than this
# need more points than that allows, however few the rows.
max_grid_work <- 5e10
max_grid_coefficients <- 6

binary_evidence <- function(model, envelope) {
  rough <- sampled_evidence(model, envelope, 2^8)
  fine <- if (ncol(model$design) <= max_grid_coefficients) grid_evidence(model)
  # A grid too coarse for a steep wall can seem to have settled.
  if (!is.null(fine) && abs(fine$log - rough$log) < 3 * rough$error + 0.01) {
    if (fine$error < 1e-3) {
      return(fine)
    }
  }
  affordable <- max_grid_work / 16 / binary_cost(model)
  sampled_evidence(model, envelope, 2^min(max(log2(affordable) %/% 1, 8), 13))
}

# The envelope's mass times the share of it that is accepted. Those shares are
# bounded, and 16 scrambles give a 99.9% interval.
sampled_evidence <- function(model, envelope, count) {
  shares <- vapply(1:16, function(key) {
    trial_acceptance(model, envelope$cells, count, key)
  }, 0)
  margin <- stats::qt(0.9995, 15) * stats::sd(shares) / 4 / mean(shares)
  list(
    log = envelope$log_mass + log(mean(shares)),
    error = if (margin < 1) max(-log1p(-margin), 1e-7) else Inf
  )
}

# The trapezoid rule on ever finer grids, whose error falls geometrically for an
# analytic density (Trefethen and Weideman 2014, SIAM Review 56:385). Two sums
# can agree by chance, so the change before the last counts too.
grid_evidence <- function(model) {
  size <- ncol(model$design)
  most <- max_grid_work / binary_cost(model) * if (size > 4) 0.5 else 2
  shrink <- if (size > 3) 0.8 else 0.7
  logs <- numeric()
  error <- Inf
  while (error > 1e-8) {
    sum <- centred_grid_sum(model, 2 * shrink^length(logs), most)
    if (sum$points >= most) break
    logs <- c(sum$log, logs)
    if (length(logs) > 2) error <- max(abs(diff(logs[1:3])) * c(2, 1 / 10))
    if (sum$points / shrink^size > most) break
  }
  if (is.finite(error)) list(log = logs[[1]], error = error)
}

# A cubic grid and the centres of its cubes alias less than a cubic grid of as
# many points. Its place shifts with its `step`, to make errors unalike.
centred_grid_sum <- function(model, step, most) {
  frame <- model$frame
  size <- length(frame$mode)
  peak <- binary_tangents(model, rbind(frame$mode))$value -
    sum((frame$mode / model$beta_sd)^2) / 2
  # A log-concave density has at most this gamma tail so far under its peak.
  floor <- -stats::qgamma(2e-9, size, lower.tail = FALSE)
  steps <- frame$axes * step
  shift <- (seq_len(size) * sqrt(2) + 1 / step) %% 0.5
  sums <- vapply(c(0, 0.5), function(half) {
    .Call(
      C_binary_grid_sum, model$design, model$probit, model$beta_sd,
      frame$mode + c(steps %*% (shift - half)), steps, c(peak, floor, most)
    )
  }, numeric(2))
  cell <- sum(log(step / frame$prior_sd)) - size * log(2 * pi) / 2
  list(log = peak + cell + log(mean(sums[1, ])), points = max(sums[2, ]))
}
