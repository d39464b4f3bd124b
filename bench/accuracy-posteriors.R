# Random two-scale linear models against the trapezoid rule on the log scales,
# with the closed forms of a balanced one-way layout (docs/posteriors.md).
#
#   Rscript bench/accuracy-posteriors.R [MODELS]

library(mcmclab)

# Priors of a standard deviation near `unit`, whose densities are analytic.
random_prior <- function(unit) {
  switch(sample(5, 1),
    prior_half_cauchy(unit), prior_half_normal(unit), prior_half_t(3, unit),
    prior_inverse_gamma(runif(1, 0.001, 3), unit),
    prior_gamma(runif(1, 0.7, 3), 1 / unit)
  )
}

# With a flat prior on the mean, the sums of squares within and between the
# groups, the columns of `y`, say everything.
one_way_truth <- function(y, sigma, tau, step) {
  size <- nrow(y)
  count <- ncol(y)
  within <- sum(sweep(y, 2, colMeans(y))^2)
  between <- size * sum((colMeans(y) - mean(y))^2)
  centre <- log(within / length(y)) / 2
  s <- exp(centre + seq(-12, 14, min(step, 0.25 / sqrt(length(y)))))
  own <- log(s) + log_density(sigma, s) -
    (length(y) - count) * log(s) - within / (2 * s^2)
  kept <- own > max(own) - 300
  t <- exp(centre + seq(-50, 25, step))
  total <- outer(s[kept]^2, size * t^2, `+`)
  logs <- outer(own[kept], log(t) + log_density(tau, t), `+`) -
    (count - 1) / 2 * log(total) - between / (2 * total)
  weights <- proportions(exp(logs - max(logs)))
  moments <- function(x, w) c(sum(w * x), sum(w * (x - sum(w * x))^2))
  list(
    log_evidence = max(logs) - log(max(weights)) +
      log(step * log(s[[2]] / s[[1]])) -
      ((length(y) - 1) * log(2 * pi) + log(length(y))) / 2,
    moments = cbind(
      c(mean(y), sum(weights * total) / length(y)),
      moments(s[kept], rowSums(weights)), moments(t, colSums(weights))
    )
  )
}

set.seed(1)
errors <- replicate(as.integer(c(commandArgs(TRUE), 100)[[1]]), {
  count <- sample(c(5, 8, 30, 100), 1)
  size <- sample(c(2, 5, 50), 1)
  unit <- 10^runif(1, -6, 6)
  effects <- rnorm(count, 3, 10^runif(1, -2, 2))
  y <- unit * matrix(rnorm(size * count, rep(effects, each = size)), size)
  sigma <- random_prior(unit * 10^runif(1, -0.5, 1))
  tau <- random_prior(unit * 10^runif(1, -1, 2))
  target <- target_linear_model(
    c(y), rep(1, length(y)), list(u = c(col(y))), sigma = sigma, tau = tau
  )
  truth <- one_way_truth(y, sigma, tau, 0.01)
  ours <- exact_moments(target)
  own <- c("beta", "sigma", "tau_u")
  c(
    log_evidence = abs(log_evidence(target) - truth$log_evidence),
    mean = max(abs(ours$mean[own] - truth$moments[1, ]) /
                 sqrt(truth$moments[2, ])),
    variance = max(abs(diag(ours$variance)[own] / truth$moments[2, ] - 1))
  )
})
print(signif(apply(errors, 1, quantile, c(0.5, 1)), 2))
