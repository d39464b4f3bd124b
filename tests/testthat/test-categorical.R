expect_classes <- function(classes, log_weights) {
  weights <- exp(log_weights - max(log_weights))
  testthat::expect_true(all(weights[classes] > 0))
  within <- runif(length(classes)) * weights[classes]
  expect_uniform((cumsum(weights)[classes] - within) / sum(weights))
}

test_that("classes follow their weights, on any scale", {
  set.seed(1)
  for (size in c(1, 2, 3, 20, 49, 1000)) {
    sets <- matrix(rnorm(3 * size), 3) + c(0, -1e5, 800)
    sets[2, seq_len(size) %% 3 != 1] <- -Inf
    mixed <- matrix(rcat_log(6000, sets[rep(1:3, 2000), , drop = FALSE]), 3)
    expect_type(mixed, "integer")
    for (i in 1:3) {
      expect_classes(rcat_log(2e4, sets[i, ]), sets[i, ])
      expect_classes(mixed[i, ], sets[i, ])
    }
    expect_classes(replicate(1000, rcat_log(1, sets[2, ])), sets[2, ])
  }
  huge <- c(-Inf, -1e300, -1.1e300, -1e300, -Inf)
  expect_classes(rcat_log(1e4, huge), huge)
  expect_classes(rcat_log(1e4, rbind(huge, huge)), huge)
  expect_identical(rcat_log(2, c(-1.7e308, 1.7e308)), c(2L, 2L))
  draw <- function() rcat_log(3e5, diag(3))
  expect_identical(on_threads(2, draw()), on_threads(1, draw()))
})

test_that("a set that is no law gives NA, with a warning", {
  sets <- rbind(c(-Inf, -Inf), c(NA, 0), c(Inf, 0), c(-Inf, 0))
  expect_warning(classes <- rcat_log(4, sets), "NAs")
  expect_identical(classes, c(NA, NA, NA, 2L))
  expect_warning(expect_identical(rcat_log(1, sets[1, ]), NA_integer_), "NAs")
})

test_that("rows are draws, and a column is a vector unless it has n rows", {
  column <- cbind(c(-Inf, -Inf, 0))
  expect_identical(rcat_log(2, column), c(3L, 3L))
  expect_identical(rcat_log(3, cbind(1:3)), rep(1L, 3))
  expect_identical(rcat_log(2, data.frame(a = 0L, b = c(999, -999))), 2:1)
  expect_identical(rcat_log(0, matrix(0, 0, 3)), integer())
  expect_argument_error(rcat_log(5, matrix(0, 3, 5)), "each of the 5")
  expect_argument_error(rcat_log(1, numeric()), "at least 1")
})
