tilted_pair <- function(first, second, direction) {
  mix(first, second, weights = directional_weight(direction))
}

test_that("the density is normalised, and draws follow it", {
  set.seed(1)
  right <- std_normal(1) |> transform_shift(2)
  left <- std_normal(1) |> transform_shift(-2)
  expect_equal(
    node_of(tilted_pair(right, left, 1))$params$normaliser, 1.689,
    tolerance = 1e-3
  )
  inner <- tilted_pair(prior_half_cauchy(), transform_elongate(left, 0.3), -3)
  targets <- list(
    tilted_pair(right, left, 1), tilted_pair(left, right, 50), inner,
    mix(inner, right, weights = 2:1), tilted_pair(inner, right, 0.5)
  )
  cuts <- c(-Inf, -2, -0.1, 0, 0.1, 1, Inf)
  for (target in targets) {
    masses <- mapply(total_mass, list(target), cuts[-7], cuts[-1])
    expect_equal(sum(masses), 1, tolerance = 1e-4)
    for (x in list(sample_random(target, 2e4), sample_sobol(target, 2^14))) {
      counts <- tabulate(findInterval(x, cuts), 6)
      fit <- suppressWarnings(chisq.test(counts, p = masses, rescale.p = TRUE))
      expect_gt(fit$p.value, 1e-4)
    }
  }
})

test_that("the normaliser is right in two dimensions, and uses no seed", {
  set.seed(2)
  before <- .Random.seed
  target <- tilted_pair(
    std_normal(2) |> transform_banana(0.4),
    std_normal(2) |> transform_elongate(0.1) |> transform_shift(c(1, -1)),
    c(2, -1)
  )
  expect_identical(.Random.seed, before)
  grid <- as.matrix(expand.grid(seq(-12, 12, 0.05), seq(-12, 20, 0.05)))
  expect_equal(sum(exp(log_density(target, grid))) / 400, 1, tolerance = 1e-4)
})

test_that("hopeless or misshapen mixtures are refused", {
  at <- function(b) std_normal(1) |> transform_shift(b)
  expect_error(tilted_pair(at(-30), at(30), 5), class = "mcmclab_error_limit")
  expect_error(tilted_pair(at(0), at(1), 1:2), "`direction`")
  forged <- structure(1, class = "mcmclab_directional_weight")
  expect_error(mix(at(0), at(1), weights = forged), "`weights`")
  expect_error(mix(at(0), at(1), at(2), weights = directional_weight(1)), "two")
})

test_that("a rare region that every scramble misses is not taken as empty", {
  # The second part's weight is 1 where its first coordinate is below zero.
  at <- function(b) std_normal(2) |> transform_shift(c(b, 0))
  target <- tilted_pair(at(-2), transform_banana(at(4.4), 1), c(1e6, 0))
  expect_equal(
    node_of(target)$params$normaliser, pnorm(-2) + pnorm(-4.4),
    tolerance = 1e-4
  )
})
