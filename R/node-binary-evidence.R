# The evidence of a binary regression, as evidence_of() gives it.

# Arithmetic operations for a grid: a second or two. More coefficients than this
# need more points than that allows, however few the rows.
max_grid_work <- 5e10
max_grid_coefficients <- 6

binary_evidence <- function(model, envelope) {
  rough <- sampled_evidence(model, envelope, 2^8)
  fine <- if (ncol(model$design) <= max_grid_coefficients) grid_evidence(model)
  # A rule that has not met a steep wall can seem to have settled.
  better <- function(best, other) {
    agrees <- abs(other$log - rough$log) < 3 * rough$error + 0.01
    if (isTRUE(agrees && other$error < min(best$error, 2e-3))) other else best
  }
  best <- better(rough, fine)
  affordable <- max_grid_work / 16 / binary_cost(model)
  count <- 2^min(max(log2(affordable) %/% 1, 8), 14)
  if (best$error > 1e-4) best <- better(best, weighted_evidence(model, count))
  if (best$error < 2e-3) best else sampled_evidence(model, envelope, count)
}

# The log of the mean of `f(key)` over 16 scrambles, and a 99.9% margin.
scrambled_mean <- function(f, log_unit) {
  means <- vapply(1:16, f, 0)
  margin <- stats::qt(0.9995, 15) * stats::sd(means) / 4 / mean(means)
  list(
    log = log_unit + log(mean(means)),
    error = if (isTRUE(margin < 1)) max(-log1p(-margin), 1e-7) else Inf
  )
}

# The envelope's mass times the share of it that is accepted, which is bounded
# whatever the posterior's shape.
sampled_evidence <- function(model, envelope, count) {
  scrambled_mean(
    function(key) trial_acceptance(model, envelope$cells, count, key),
    envelope$log_mass
  )
}

# Importance sampling from a normal with its tails stretched. Near a normal
# posterior the weights are smooth, so Sobol points do far better than above.
weighted_evidence <- function(model, count) {
  frame <- model$frame
  size <- length(frame$mode)
  weigh <- function(key, centre, root) {
    u <- .Call(C_sobol_points, size, as.integer(count), 0, key, sobol_table)
    z <- t(stats::qnorm(u))
    w <- centre + root %*% (z + z^3 / 20)
    logs <- stats::dnorm(w, frame$prior_mean, frame$prior_sd, TRUE) -
      stats::dnorm(z, log = TRUE) + log1p(3 * z^2 / 20) + log(diag(root))
    list(w = w, logs = frame_tangents(model, w)$value + colSums(logs))
  }
  pilot <- weigh(17L, 0, diag(size))
  top <- max(pilot$logs)
  fit <- stats::cov.wt(t(pilot$w), exp(pilot$logs - top), method = "ML")
  root <- 0.9 * t(chol(fit$cov + diag(1e-3, size)))
  scrambled_mean(\(key) mean(exp(weigh(key, fit$center, root)$logs - top)), top)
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
