eight_schools <- function(...) {
  target_linear_model(
    c(28, 8, -3, 7, -1, 1, 18, 12), rep(1, 8), list(school = 1:8),
    beta_sd = 5, sigma = c(15, 10, 16, 11, 9, 11, 10, 18),
    tau = prior_half_cauchy(5), ...
  )
}

# The evidence and moments from points as rows, and the logs of their weights.
# `within` is the weighted sum of any variance that the points leave out.
summed_moments <- function(x, log_weights, within = function(weights) 0) {
  weights <- exp(log_weights - max(log_weights))
  total <- sum(weights)
  weights <- weights / total
  mean <- colSums(x * weights)
  list(
    log_evidence = max(log_weights) + log(total), mean = mean,
    variance = crossprod(sweep(x, 2, mean) * sqrt(weights)) + within(weights)
  )
}

expect_truth <- function(target, truth) {
  moments <- exact_moments(target)
  sd <- sqrt(diag(truth$variance))
  expect_lt(abs(log_evidence(target) - truth$log_evidence), 1e-8)
  expect_lt(max(abs(moments$mean - truth$mean) / sd), 1e-8)
  expect_lt(max(abs(mean(target) - truth$mean) / sd), 1e-8)
  expect_lt(max(abs(moments$variance - truth$variance) / tcrossprod(sd)), 1e-8)
}

# Draws `x` against known moments: their means, squares and products.
expect_moments <- function(x, truth) {
  x <- sweep(x, 2, truth$mean)
  beside <- c(seq_len(ncol(x))[-1], 1)
  expect_lt(largest_z(cbind(x, x^2, x * x[, beside]), c(
    0 * truth$mean, diag(as.matrix(truth$variance)),
    as.matrix(truth$variance)[cbind(seq_len(ncol(x)), beside)]
  )), 5.5)
}
