# Small models on which check_joint() tests the samplers of kernels.R, which
# must be sourced first.

# ---- small-models ----
design <- cbind(1, c(-1, -0.5, 0, 1, 2))

models <- list(
  probit = list(
    prior = function() rnorm(2, sd = 1.5),
    simulate = function(beta) rbinom(5, 1, pnorm(design %*% beta)),
    kernel = probit_kernel(design, prior_sd = 1.5)
  ),
  logistic = list(
    prior = function() rnorm(2, sd = 1.5),
    simulate = function(beta) rbinom(5, 1, plogis(design %*% beta)),
    kernel = logistic_kernel(design, prior_sd = 1.5)
  ),
  negbin = list(
    prior = function() c(rnorm(2, sd = 0.7), rgamma(1, 2, 0.5)),
    simulate = function(theta) {
      rnbinom(5, size = theta[3], mu = exp(design %*% theta[1:2]))
    },
    kernel = negbin_kernel(design, prior_sd = 0.7, size_rate = 0.5)
  ),
  lasso = list(
    prior = function() {
      sigma <- 1 / sqrt(rgamma(1, 3, 2))
      c(sample(c(-1, 1), 2, replace = TRUE) * rexp(2, 1.5 / sigma), sigma)
    },
    simulate = function(theta) rnorm(5, design %*% theta[1:2], theta[3]),
    kernel = lasso_kernel(design, lambda = 1.5, shape = 3, rate = 2)
  )
)

# ---- further-models ----
wide_design <- rbind(c(1, -1, 0.5), c(0.3, 1, 2))
group <- c(1, 1, 2, 2, 2)

models$horseshoe <- list(
  prior = function() {
    scales <- abs(rcauchy(4))
    c(rnorm(3, sd = scales[1:3] * scales[4]), scales)
  },
  simulate = function(theta) rnorm(2, wide_design %*% theta[1:3]),
  kernel = horseshoe_kernel(wide_design, sigma = 1)
)
models$mixture <- list(
  prior = function() c(rnorm(2, sd = 2), 1 / sqrt(rgamma(2, 3, 2)), rlogis(1)),
  simulate = function(theta) {
    label <- 2 - rbinom(5, 1, plogis(theta[5]))
    rnorm(5, theta[label], theta[2 + label])
  },
  kernel = mixture_kernel(2, prior_sd = 2, shape = 3, rate = 2)
)
models$slopes <- list(
  prior = function() c(rnorm(2), solve(rWishart(1, 5, diag(2))[, , 1])[-3]),
  simulate = function(theta) {
    root <- chol(matrix(theta[c(3, 4, 4, 5)], 2))
    effects <- matrix(rnorm(4), 2) %*% root + rep(theta[1:2], each = 2)
    rnorm(5, rowSums(design * effects[group, ]), 0.5)
  },
  kernel = slopes_kernel(design, group, sigma = 0.5, prior_sd = 1, df = 5)
)
