# Whole sweeps of the samplers of vignette("augmentation"), beside the same
# sweeps in base R with the best peers. Times are for one sweep. The ratios
# depend on the BLAS, and the floors are for R's reference one.

gibbs <- new.env()
sys.source(system.file("gibbs", "kernels.R", package = "mcmclab"), gibbs)

source("bench/by-hand.R", local = TRUE)

# The sampler `name` of kernels.R, with some of its draws replaced.
with_draws <- function(name, ...) {
  maker <- gibbs[[name]]
  environment(maker) <- list2env(list(...), parent = gibbs)
  maker
}

x <- cbind(1, matrix(rnorm(1e4 * 9), 1e4))
beta <- rnorm(10, sd = 0.5)
y <- rbinom(1e4, 1, plogis(x %*% beta))
kernel <- gibbs$logistic_kernel(x, prior_sd = 10)
score <- crossprod(x, y - 1 / 2)
given_omega <- function(omega) {
  normal_by_hand(score, crossprod(x * sqrt(omega)) + diag(0.01, 10))
}
job("logistic Gibbs sweep, 10,000 rows, 10 columns", kernel(beta, y),
  pgdraw = given_omega(pgdraw::pgdraw(1, x %*% beta)),
  BayesLogit = given_omega(BayesLogit::rpg(1e4, 1, x %*% beta)),
  floor = 10
)

group <- rep(1:500, each = 10)
x <- cbind(1, matrix(rnorm(1e4), 5000))
y <- rnorm(5000, rowSums(x * matrix(rnorm(1500), 500)[group, ]))
theta <- c(0, 0, 0, 1, 0, 0, 1, 0, 1)
kernel <- gibbs$slopes_kernel(x, group, 1, 10, 5)
by_hand <- with_draws(
  "slopes_kernel",
  rmvn_canonical = normals_by_hand,
  rinv_wishart = function(n, df, S) CholWishart::rInvWishart(n, df, solve(S))
)(x, group, 1, 10, 5)
job("random slopes sweep, 500 groups of 10, 3 columns", kernel(theta, y),
  `base R` = by_hand(theta, y),
  floor = 10
)

y <- rnorm(1e4, sample(c(-3, 0, 3), 1e4, TRUE))
theta <- c(-3, 0, 3, 1, 1, 1, 0, 0)
kernel <- gibbs$mixture_kernel(3, 10, 2, 1)
by_hand <- with_draws(
  "mixture_kernel",
  rcat_log = classes_by_hand, rinv_gamma = inv_gamma_by_hand,
  rdirichlet = function(n, alpha, log) base::log(rgamma(length(alpha), alpha))
)(3, 10, 2, 1)
job("normal mixture sweep, 10,000 values, 3 classes", kernel(theta, y),
  `base R` = by_hand(theta, y),
  floor = 3
)

x <- matrix(rnorm(100 * 1000), 100)
y <- rnorm(100, x[, 1:5] %*% rep(3, 5))
kernel <- gibbs$horseshoe_kernel(x, sigma = 1)
theta <- gibbs$run_gibbs(kernel, y, rep(1, 2001), n = 1)[1, ]
by_hand <- with_draws(
  "horseshoe_kernel",
  rregression = wide_by_hand, rinv_gamma = inv_gamma_by_hand
)(x, sigma = 1)
job("horseshoe sweep, 100 rows, 1,000 columns", kernel(theta, y),
  `base R` = by_hand(theta, y),
  floor = 2
)
