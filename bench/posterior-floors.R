# The posteriors' floors, against rstan on one thread (docs/posteriors.md).
#
#   Rscript bench/posterior-floors.R [MODEL.rds]
#
# The Stan program is compiled once, and kept in MODEL.rds. Times are CPU
# seconds, the least of several runs. Stan is given its better parameterisation,
# and is not charged for warm-up.

library(mcmclab)
options(mcmclab.threads = 1)

kept <- c(commandArgs(TRUE), "build/linear-model.rds")[[1]]
if (!file.exists(kept)) {
  # Debian's BH holds no headers of its own.
  boost <- if (dir.exists("/usr/include/boost")) "/usr/include"
  saveRDS(rstan::stan_model("bench/linear-model.stan", boost_lib = boost), kept)
}
program <- readRDS(kept)

seconds_of <- function(f, calls = 1, runs = 5) {
  min(replicate(runs, {
    sum(system.time(for (i in seq_len(calls)) f(), gcFirst = FALSE)[1:2])
  })) / calls
}

set.seed(1)
group <- sample(rep(1:100, 10))
x <- cbind(1, matrix(rnorm(4000), 1000))
models <- list(
  "eight schools" = list(
    y = c(28, 8, -3, 7, -1, 1, 18, 12), X = matrix(1, 8), group = 1:8,
    known_sd = c(15, 10, 16, 11, 9, 11, 10, 18), centered = FALSE,
    beta_sd = 5, prior_scale = 5
  ),
  "1,000 rows" = list(
    y = c(x %*% 1:5) + rnorm(100)[group] + rnorm(1000), X = x, group = group,
    known_sd = numeric(), centered = TRUE, beta_sd = 10, prior_scale = 2.5
  )
)

rows <- lapply(models, function(model) {
  has_sigma <- length(model$known_sd) == 0
  prior <- prior_half_cauchy(model$prior_scale)
  build <- function() {
    target_linear_model(
      model$y, model$X, list(u = model$group), model$beta_sd,
      sigma = if (has_sigma) prior else model$known_sd, tau = prior,
      centered = model$centered
    )
  }
  target <- build()
  data <- c(model, list(
    N = nrow(model$X), P = ncol(model$X), J = max(model$group),
    has_sigma = has_sigma
  ))
  fit <- rstan::sampling(
    program, data,
    chains = 4, iter = 3000, warmup = 1000, seed = 1, refresh = 0
  )
  draws <- as.array(fit)[, , seq_len(dimension(target))]
  effective <- min(apply(draws, 3, posterior::ess_bulk))
  stan_draw <- sum(rstan::get_elapsed_time(fit)[, "sample"]) / effective
  our_draw <- seconds_of(\() sample_random(target, 1e4), 10) / 1e4

  open <- transform_unconstrain(target)
  point <- unname(sample_random(open, 1)[1, ])
  both <- function() log_density(open, point, gradient = TRUE)
  stans <- function() rstan::grad_log_prob(fit, point)
  stopifnot(isTRUE(all.equal(
    c(unname(attr(both(), "gradient"))), c(stans()), tolerance = 1e-10
  )))
  our_gradient <- seconds_of(both, 5e4)
  stan_gradient <- seconds_of(stans, 2e3)
  c(
    build_s = seconds_of(build), draw_us = 1e6 * our_draw,
    stan_effective_draw_us = 1e6 * stan_draw,
    draw_ratio = stan_draw / our_draw, gradient_us = 1e6 * our_gradient,
    stan_gradient_us = 1e6 * stan_gradient,
    gradient_ratio = stan_gradient / our_gradient
  )
})
print(signif(do.call(cbind, rows), 3))
cat("Floors: build_s < 1, draw_ratio >= 100, gradient_ratio >= 2.\n")
