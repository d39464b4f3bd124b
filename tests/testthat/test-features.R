# The n by features matrix of values at the points `x`.
feature_values <- function(map, x, u = stats::runif(nrow(x))) {
  sum_features(point_scores(map, x, u), map$features, nrow(x))$sums
}

test_that("batch sums of features agree with plain R", {
  set.seed(1)
  for (n in c(1, 7, 256, 1031)) {
    scores <- matrix(rnorm(2 * n, sd = 2), n)
    clamped <- pmin(pmax(scores, -3), 3)
    features <- list(
      column = c(1, 1, 2), shape = c("location", "location", "highest 1%"),
      partner = c(0, 2, 0), partner_shape = c(NA, "depth", NA)
    )
    values <- cbind(
      clamped[, 1], -clamped[, 1] * clamped[, 2], scores[, 2] > qnorm(0.99)
    )
    for (batches in unique(pmin(c(1, 3, 512, n), n))) {
      batch <- rep(seq_len(batches), diff(floor(0:batches * n / batches)))
      totals <- sum_features(scores, features, batches)
      expect_equal(totals$sums, unname(rowsum(values, batch)))
      expect_equal(totals$squares, colSums(values^2))
    }
  }
})

test_that("the shapes have the stated means and are orthonormal", {
  values <- shape_values(qnorm(ppoints(2e5)))
  expect_lt(max(abs(colMeans(values) - shape_means)), 1e-5)
  hermite <- values[, c("spread", "skew", "tails")]
  expect_lt(max(abs(cov(hermite) - diag(3))), 1e-3)
})

test_that("features are bounded whatever the points", {
  set.seed(2)
  pilot <- cbind(a = rcauchy(2000), b = rpois(2000, 1), c = 0)
  map <- sample_features(pilot)
  x <- rbind(pilot, Inf, -Inf, NaN, 1e308, -1e308)
  values <- feature_values(map, x)
  expect_true(all(t(abs(values)) <= map$features$bound))
  expect_equal(sum(map$features$weight), 1)
})

test_that("known shifts and scales are recovered from feature means", {
  z <- qnorm(ppoints(2e4))
  map <- sample_features(cbind(a = z))
  error_in <- function(aspect, x) {
    values <- feature_values(map, cbind(x)) - feature_values(map, cbind(z))
    shift <- colMeans(values)
    table <- error_table(map$features, shift, 0.01, 0 * shift, 4)
    table$error[table$aspect == aspect]
  }
  for (size in c(-0.5, 0.02, 1)) {
    expect_equal(error_in("location", z + size), size, tolerance = 0.02)
    expect_equal(error_in("spread", z * (1 + size)), size, tolerance = 0.03)
  }
})

test_that("scores interpolate the knots, and rise slowly beyond them", {
  set.seed(20)
  for (size in c(2, 3, 7, 2048)) {
    pilot <- cbind(a = rexp(size))
    map <- sample_scorer(pilot)
    knots <- map$knots[[1]]
    inside <- c(knots$at, runif(200, min(knots$at), max(knots$at)))
    expect_equal(
      c(point_scores(map, cbind(inside))),
      approx(knots$at, knots$score, inside)$y
    )
    far <- c(point_scores(map, cbind(c(-Inf, -1e9, -1, 1e3, 1e9, NaN))))
    expect_true(all(is.finite(far), diff(far) > 0))
  }
  constant <- sample_scorer(cbind(a = c(2, 2)))
  expect_equal(c(point_scores(constant, cbind(1:3))), c(-1, 0, 1))
})
