test_that("Sobol points equal SciPy's, near and far", {
  want <- read.csv(test_path("fixtures", "sobol.csv"), check.names = FALSE)
  axes <- as.integer(names(want)[-1])
  got <- vapply(
    want$index, function(i) sobol_points(1, 21201, i)[axes], axes + 0
  )
  expect_identical(t(got) * 2^32, unname(as.matrix(want[-1])) + 0)
})

test_that("skipping gives later rows of the same sequence", {
  expect_identical(sobol_points(4, 2), cbind(c(0, 2, 3, 1), c(0, 2, 1, 3)) / 4)
  for (scramble in c(FALSE, TRUE)) {
    whole <- withr::with_seed(1, sobol_points(5000, 7, scramble = scramble))
    part <- withr::with_seed(1, sobol_points(997, 7, 1003, scramble))
    expect_identical(part, whole[1004:2000, ])
  }
  expect_identical(dim(sobol_points(0, 3)), c(0L, 3L))
  expect_error(sobol_points(2, 1, 2^32 - 1), "`skip`", class = "mcmclab_error")
  expect_error(sobol_points(1, 21202), "21201", class = "mcmclab_error")
})

test_that("a scramble keeps the net, is uniform, and gains Owen's rate", {
  set.seed(1)
  u <- sobol_points(1024, 2, scramble = TRUE)
  for (bits in 0:10) {
    cell <- floor(u[, 1] * 2^bits) + 2^bits * floor(u[, 2] * 2^(10 - bits))
    expect_identical(sort(cell), 0:1023 + 0)
  }
  expect_gt(ks.test(sobol_points(1, 5000, 5, TRUE), "punif")$p.value, 1e-3)
  # A true nested scramble of one axis is stratified sampling: the variance of a
  # mean is 1 / (12 n^3). A mere digital shift would give 1 / (12 n^2).
  for (n in 2^c(2, 6, 10)) {
    errors <- colMeans(sobol_points(n, 4000, scramble = TRUE)) - 0.5
    expect_equal(12 * n^3 * mean(errors^2), 1, tolerance = 0.25)
  }
})

test_that("the normal quantile has full accuracy", {
  set.seed(2)
  p <- c(runif(1e4), 10^-runif(1e4, 0, 323), 1 - 10^-runif(1e3, 0, 15))
  z <- c(from_hypercube(std_normal(1), p))
  expect_lt(max(abs(z / qnorm(p) - 1)), 2e-15)
  # From 40-digit arithmetic.
  expect_equal(
    c(from_hypercube(std_normal(1), c(0.975, 1e-10, 1e-300))),
    c(1.959963984540053856, -6.361340902404056199, -37.04709629936119924),
    tolerance = 5e-16
  )
  expect_identical(
    c(from_hypercube(std_normal(1), c(0, 0.5, 1, NA))), c(-Inf, 0, Inf, NA)
  )
  expect_error(from_hypercube(std_normal(1), 1.5), "between 0 and 1")
})

test_that("Sobol draws are finite, balanced and deterministic", {
  set.seed(3)
  before <- .Random.seed
  x <- sample_sobol(std_normal(2), 4)
  expect_identical(.Random.seed, before)
  expect_equal(apply(x, 2, sort), matrix(qnorm(c(1, 3, 5, 7) / 8), 4, 2))
  expect_identical(sample_sobol(std_normal(3), 1), matrix(0, 1, 3))
  expect_identical(dim(sample_sobol(every_kind(), 0)), c(0L, 18L))
  expect_true(all(is.finite(sample_sobol(every_kind(), 1000, TRUE))))
  wild <- std_normal(2) |> transform_linear(1e3) |> transform_funnel()
  expect_warning(
    x <- sample_sobol(wild, 64),
    class = "mcmclab_warning_overflow"
  )
  expect_true(all(is.finite(x)))
})

test_that("from_hypercube() is a function of each row alone", {
  set.seed(4)
  target <- every_kind()
  u <- matrix(runif(300 * hypercube_dimension(target)), 300)
  x <- from_hypercube(target, u)
  expect_equal(from_hypercube(target, u[300:1, ])[300:1, ], x)
  expect_equal(from_hypercube(target, u[7, ]), x[7, , drop = FALSE])
})

test_that("a transform of a mixture keeps the coordinate that picks", {
  modes <- mix(
    std_normal(2) |> transform_shift(c(3, 0)),
    std_normal(2) |> transform_shift(c(-3, 0))
  )
  moved <- transform_shift(modes, 0)
  expect_identical(hypercube_dimension(moved), 3L)
  expect_identical(sample_sobol(moved, 64), sample_sobol(modes, 64))
  expect_lt(abs(cor(sample_sobol(moved, 4096))[1, 2]), 0.01)
})

test_that("components are picked by weight, and never at weight zero", {
  parts <- lapply(100 * 0:6, transform_shift, dist = std_normal(1))
  weights <- c(0, 1, 4, 0, 3, 8, 0)
  target <- mix(parts, weights = weights)
  picked <- round(sample_sobol(target, 1024) / 100)
  expect_equal(tabulate(picked + 1, 7), 64 * weights)
  expect_equal(c(from_hypercube(target, cbind(0.5, 0:1))), c(100, 500))
})

test_that("normal draws follow the law, out to the ziggurat's tail", {
  set.seed(5)
  x <- sample_random(std_normal(4), 1e6)
  breaks <- c(-Inf, -4.3, -4.04, seq(-3.5, 3.5, 0.05), 4.04, 4.3, Inf)
  counts <- tabulate(findInterval(x, breaks), length(breaks) - 1)
  expect_gt(chisq.test(counts, p = diff(pnorm(breaks)))$p.value, 1e-3)
  lagged <- cor(cbind(x[-1, ], x[-1e6, ]))
  expect_lt(max(abs(lagged[upper.tri(lagged)])), 4.5e-3)
})

test_that("the generator gives xoshiro256++'s known answers", {
  # From an independent implementation of the published algorithm.
  # This mixture shows the uniform that picks among its 1,024 components: the
  # first and last from the eight lanes, then the last from the scalar stream.
  parts <- lapply(100 * 0:1023, transform_shift, dist = std_normal(1))
  x <- withr::with_seed(1, sample_random(mix(parts), 243))
  expect_identical(round(x[c(1, 240, 243)] / 100), c(114, 38, 970))
  expect_identical(
    fresh_uniforms(c(0.25, 0.7), 3) * 2^52 - 0.5,
    c(2138023930172478, 1039117096902167)
  )
})

test_that("faces of the cube give no NaN", {
  corners <- as.matrix(expand.grid(0:2 / 2, 0:2 / 2))
  sheared <- std_normal(2) |> transform_linear(rbind(1:0, 1:2))
  for (target in list(sheared, transform_funnel(std_normal(2)))) {
    x <- from_hypercube(target, corners)
    expect_false(anyNA(x))
    expect_identical(sign(x[, 1]), sign(corners[, 1] - 0.5))
  }
})

test_that("a kept tree serves only its own distribution and count", {
  gig <- prior_gig(1.3, 2, 1.5)
  seeded <- function(dist, n) withr::with_seed(1, sample_random(dist, n))
  few <- seeded(gig, 5)
  many <- seeded(gig, 5000) # This many are drawn from a table.
  expect_identical(seeded(gig, 5), few)
  expect_identical(seeded(gig, 5000), many)
  gig$arguments$lambda <- 2
  expect_identical(seeded(gig, 5000), seeded(prior_gig(2, 2, 1.5), 5000))

  # A custom transform may sample while its own tree is in use.
  busy <- function(x) {
    sample_sobol(std_normal(3), 1)
    if (nrow(x) > 100) gc()
    2 * x
  }
  doubled <- transform_custom(
    std_normal(1), busy, function(y) y / 2,
    function(x) rep(log(2), nrow(x)), function(x, v) v / 2
  )
  expect_equal(sample_sobol(doubled, 600), 2 * sample_sobol(std_normal(1), 600))
})

test_that("one odd point of the cube leaves the others as they were", {
  target <- transform_funnel(std_normal(2))
  u <- sobol_points(600, 2, skip = 1)
  x <- from_hypercube(target, u)
  u[300, 2] <- NA
  x[300, ] <- NA
  expect_equal(from_hypercube(target, u), x)
  u[599, 1] <- 1.5
  expect_error(from_hypercube(target, u), "between 0 and 1")
})
