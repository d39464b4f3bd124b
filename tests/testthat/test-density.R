test_that("every reference target matches, alone and in a block", {
  rows <- read.csv(test_path("fixtures", "targets.csv"))
  numbers <- function(text) as.numeric(strsplit(text, " ")[[1]])
  errors <- vapply(seq_len(nrow(rows)), function(i) {
    target <- eval(str2lang(rows$target[i]))
    y <- numbers(rows$y[i])
    want <- rows$log_density[i]
    slope <- numbers(rows$gradient[i])
    results <- list(
      log_density_fn(target, gradient = TRUE)(y),
      log_density(target, matrix(y, 19, length(y), TRUE), gradient = TRUE)
    )
    max(vapply(results, function(got) {
      gradient <- t(rbind(attr(got, "gradient")))
      max(
        abs(got - want) / max(1, abs(want)),
        abs(gradient - slope) / max(abs(slope), 1e-300)
      )
    }, 0))
  }, 0)
  expect_lt(max(errors), 1e-10)
})

test_that("random nestings have the right gradient, inverse and draws", {
  set.seed(1)
  for (i in 1:45) {
    target <- random_target(1 + i %% 4, 1 + i %% 3)
    label <- format(target)
    x <- sample_random(target, 4000)
    near <- x[1:20, , drop = FALSE]
    expect_equal(
      log_density_gradient(target, near), numeric_gradient(target, near),
      tolerance = 1e-6, label = label
    )
    if (!is.null(node_of(target)$maps)) {
      map <- rev(node_of(target)$maps)[[1]]
      back <- push_points(map, pull_points(map, near))
      expect_equal(back, near, tolerance = 1e-12, label = label)
    }
    expect_lt(stein_z(target, x), 4.5, label = label)
    expect_lt(stein_z(target, sample_sobol(target, 4096)), 4.5, label = label)
  }
})

test_that("random nestings integrate to 1", {
  set.seed(2)
  for (i in 1:15) {
    target <- random_target(1, 1 + i %% 3)
    expect_equal(
      total_mass(target), 1,
      tolerance = 1e-4, label = format(target)
    )
  }
})

test_that("elongate inverts at any radius, for any exponent", {
  radii <- c(0, 10^seq(-300, 300, by = 7), runif(50, 0, 3))
  for (k in c(-0.499999, -0.45, -1e-9, 0, 0.3, 5, 1e3, 1e6)) {
    target <- std_normal(2) |> transform_elongate(k)
    y <- cbind(0.6 * radii, -0.8 * radii)
    x <- pull_through(node_of(target)$maps, y)
    held <- is.finite(x[, 1]) & radii > 0
    expect_gt(sum(held), 40)
    error <- push_through(node_of(target)$maps, x[held, ]) / y[held, ] - 1
    expect_lt(max(abs(error)), 1e-12 * max(1, k))
    expect_false(anyNA(log_density(target, y)))
  }
})

test_that("matrices of every shape and size agree with the normal density", {
  set.seed(3)
  for (d in c(2, 5, 11, 23)) {
    a <- matrix(rnorm(d * d), d) + diag(8, d)
    for (map in list(a, a * lower.tri(a, TRUE), a * upper.tri(a, TRUE))) {
      target <- std_normal(d) |> transform_linear(map)
      for (n in c(1, 7, 300)) {
        z <- matrix(rnorm(n * d), d)
        y <- t(map %*% z)
        want <- colSums(dnorm(z, log = TRUE)) - log(abs(det(map)))
        attr(want, "gradient") <- -t(solve(t(map), z))
        expect_equal(log_density(target, y, TRUE), want, tolerance = 1e-11)
        expect_equal(from_hypercube(target, t(pnorm(z))), y, tolerance = 1e-11)
      }
    }
  }
})

test_that("badly scaled matrices are not taken for singular", {
  map <- c(5e8, 5e-8) * rbind(c(1, 0.5), c(-0.5, 1))
  y <- c(map %*% c(1, 2))
  expect_equal(
    log_density(std_normal(2) |> transform_linear(map), y),
    sum(dnorm(1:2, log = TRUE)) - log(25 * 1.25)
  )
})

test_that("missing points give NA, and wild ones -Inf and no NaN", {
  set.seed(4)
  wild <- c(Inf, -Inf, 1e308, -1e308, 1e160, -800, 800, 0, 5e-324, 1)
  for (i in 1:30) {
    target <- random_target(3, 1 + i %% 3)
    x <- matrix(sample(wild, 300, TRUE), ncol = 3)
    x[1:5, sample(3, 1)] <- NA
    got <- log_density(target, x, gradient = TRUE)
    expect_identical(got[1:5], rep(NA_real_, 5))
    expect_true(all(is.na(attr(got, "gradient")[1:5, ])))
    expect_true(all(got[-(1:5)] < Inf))
    expect_true(all(got[rowSums(is.infinite(x)) > 0 & !is.na(got)] == -Inf))
    expect_true(all(attr(got, "gradient")[which(got == -Inf), ] == 0))
  }
})

test_that("a component that overflows does not spoil its mixture", {
  target <- mix(std_normal(2) |> transform_funnel(), std_normal(2))
  x <- c(-800, 3)
  expect_equal(
    log_density(target, x, TRUE),
    structure(sum(dnorm(x, log = TRUE)) - log(2), gradient = -x)
  )
})

test_that("points are accepted as users hold them", {
  target <- std_normal(2) |> transform_funnel()
  x <- cbind(a = c(1L, 2L, NA), b = c(0L, -1L, NA))
  want <- log_density(target, x + 0)
  expect_identical(log_density(target, x), want)
  expect_identical(log_density(target, as.data.frame(x)), want)
  file <- withr::local_tempfile()
  write.csv(data.frame(x, lp__ = 1, note = "text"), file)
  expect_identical(log_density(target, read.csv(file)), want)
  expect_identical(dimnames(log_density_gradient(target, x)), dimnames(x))
  expect_named(log_density_gradient(target, c(u = 1, v = 2)), c("u", "v"))
  expect_identical(log_density(target, c(NA, NA)), NA_real_)
  expect_identical(log_density(target, x[0, ]), numeric())
  expect_equal(log_density(std_normal(1), 1:3), dnorm(1:3, log = TRUE))
  expect_equal(log_density_fn(target)(cbind(c(1, 0)), "ignored"), want[1])
  expect_equal(gradient_fn(target)(1:2), log_density_gradient(target, 1:2))
})

test_that("points of the wrong shape or type are named", {
  target <- std_normal(2)
  expect_snapshot(error = TRUE, {
    log_density(target, 1:3)
    log_density(target, matrix(0, 2, 5))
    log_density(target, c("1", "2"))
    log_density(target, data.frame(a = 1, `{b}` = "x", check.names = FALSE))
    log_density(target, data.frame(a = 1.5, b = 2.5, c = 3.5))
    log_density(target, 1:2, gradient = NA)
    log_density(dnorm, 1)
  })
})

test_that("a gradient that overflows before its density is never NaN", {
  sheared <- std_normal(2) |>
    transform_funnel() |>
    transform_linear(rbind(1:0, c(1e-9, 1)))
  density <- log_density(sheared, c(-362, 1e-4), gradient = TRUE)
  expect_true(is.finite(density))
  expect_false(anyNA(attr(density, "gradient")))
})

test_that("a table of one dimension is a vector", {
  counts <- table(c("a", "b", "b"))
  expect_equal(log_density(std_normal(2), counts), sum(dnorm(1:2, log = TRUE)))
})
