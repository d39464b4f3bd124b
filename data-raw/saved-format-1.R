# Wrote tests/testthat/fixtures/saved-format-1.rds, with the package as it was
# at commit 9732abe. That file stands for users' saved objects and is never
# written again: a later format gets a new file beside it.
library(mcmclab)
stopifnot(packageVersion("mcmclab") == "0.1.0")
set.seed(1)

plane <- std_normal(2)
sinh_of <- function(dist) {
  transform_custom(
    dist, sinh, asinh,
    evalq(function(x) rowSums(log(cosh(x))), baseenv()),
    evalq(function(x, v) (v - tanh(x)) / cosh(x), baseenv())
  )
}
priors <- list(
  prior_truncated_normal(-1, 3, 0.5, 1), prior_truncated_normal(b = 1 / 3),
  prior_half_normal(1.5), prior_half_cauchy(1.2), prior_half_t(3, 2),
  prior_half_t(0.3, 2), prior_half_t(Inf), prior_inverse_gaussian(1.5, 2),
  prior_inverse_gaussian(Inf), prior_gig(0.5, 2, 1.5), prior_gig(0.01, 0, 2),
  prior_gig(-3, 2, 0), prior_polya_gamma(2, 1.5), prior_dirichlet(c(2, 3, 5))
)
constrained <- list(
  priors[[3]] |> transform_linear(-pi) |> transform_shift(1 / 7),
  priors[[1]] |> transform_elongate(0.2),
  priors[[3]] |> sinh_of(),
  mix(priors[[3]], priors[[4]], weights = c(1, 2)),
  mix(priors[[1]], priors[[4]]),
  independent(w = priors[[14]], s = priors[[4]], b = plane),
  prior_dirichlet(runif(120, 1, 3))
)
others <- list(
  plane |> transform_shift(1), plane |> transform_shift(c(0, 0)),
  plane |> transform_linear(1 / 3), plane |> transform_linear(diag(c(2, 3))),
  plane |> transform_linear(rbind(c(1, 0), c(pi, 2))),
  std_normal(12) |> transform_linear(matrix(rnorm(144), 12)),
  std_normal(120) |> transform_shift(rnorm(120)),
  plane |> transform_elongate(1 / 3, center = c(1, 0)),
  plane |> transform_funnel(center = 2) |> transform_shift(1),
  plane |> transform_banana(0.5, c(1, -1)) |> transform_banana(-0.2),
  sinh_of(plane), mix(a = plane, `{b}` = transform_shift(plane, 3)),
  mix(plane, transform_shift(plane, 3), plane, weights = c(3, 1 / 3, 0)),
  mix(plane, transform_funnel(plane), weights = directional_weight(c(1, -1))),
  mix(independent(a = plane, b = plane), independent(b = plane, a = plane)),
  independent(a = plane, a = plane, priors[[3]]),
  independent(independent(u = plane), v = independent(p = plane, q = plane)),
  plane |> transform_shift(2) |> transform_unconstrain(),
  priors[[10]] |> transform_unconstrain() |> transform_linear(2)
)
distributions <- c(
  unname(c(unclass(target_catalog()))), priors, constrained, others,
  lapply(c(priors, constrained), transform_unconstrain)
)

known <- function(code) tryCatch(code, mcmclab_error = function(error) NULL)
cases <- lapply(Filter(\(d) dimension(d) != 100, distributions), function(d) {
  x <- sample_sobol(d, 2)
  list(
    dist = d, text = format(d), x = x, log_density = log_density(d, x, TRUE),
    closures = list(log_density_fn(d), log_density_fn(d, TRUE), gradient_fn(d)),
    mean = known(mean(d)), median = known(quantile(d, 0.5, 1))
  )
})

prior <- function() c(mu = rnorm(1))
simulate <- function(theta) rnorm(4, theta)
checks <- list(
  check_draws(rnorm(2000), std_normal(1)),
  check_draws(rnorm(2000, 1), std_normal(1)),
  check_draws(c(0, 0), plane),
  check_kernel(function(x) rnorm(1, 0, 1.3), std_normal(1)),
  check_kernel(function(x) NaN, std_normal(1)),
  check_joint(prior, simulate, function(theta, y) rnorm(1, mean(y), 0.8)),
  check_calibration(prior, simulate, \(y) rnorm(100, sum(y) / 5, 0.2), 60)
)
saveRDS(
  list(
    cases = cases, catalog = target_catalog()[c("banana", "simplex")],
    checks = checks, check_texts = lapply(checks, format)
  ),
  "tests/testthat/fixtures/saved-format-1.rds",
  compress = "xz"
)
