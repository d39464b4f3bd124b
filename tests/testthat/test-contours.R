# Whether each point, in order of height, has an odd number of edges to its
# right.
inside_paths <- function(points, paths) {
  points <- points[order(points[, 2]), ]
  from <- which(diff(paths$path) == 0)
  below <- findInterval(paths$y, points[, 2])
  spanned <- abs(below[from + 1] - below[from])
  point <- sequence(spanned, pmin(below[from], below[from + 1]) + 1)
  edge <- rep(from, spanned)
  slope <- diff(paths$x)[edge] / diff(paths$y)[edge]
  crossing <- paths$x[edge] + slope * (points[point, 2] - paths$y[edge])
  tabulate(point[points[point, 1] < crossing], nrow(points)) %% 2 == 1
}

drawn_contours <- function(dist) {
  plot(dist)$data
}

expect_contours_hold_mass <- function(dist, project = identity) {
  paths <- drawn_contours(dist)
  points <- project(sample_random(dist, 1e5))
  masses <- 1:9 / 10
  inside <- vapply(masses, function(mass) {
    mean(inside_paths(points, paths[paths$mass == mass, ]))
  }, 0)
  z <- (inside - masses) / sqrt(masses * (1 - masses) / nrow(points))
  testthat::expect_lt(max(abs(z)), 4, label = format(dist)[1])
}

turn <- rbind(c(1, -1), c(1, 1))
paper <- c("normal", "linear", "elongated", "funnel")

test_that("each drawn contour encloses its mass of independent draws", {
  set.seed(1)
  targets <- target_catalog()
  for (dist in targets[c(paper, "tiny_scale", "funnel_and_normal")]) {
    expect_contours_hold_mass(dist)
  }
  expect_contours_hold_mass(
    mix(targets$normal, transform_shift(targets$normal, c(1e4, -3e4)))
  )
  expect_contours_hold_mass(targets$simplex, function(x) {
    cbind(x[, 2] + x[, 3] / 2, x[, 3] * sqrt(3) / 2)
  })
})

test_that("a neck or a thin ridge does not break a contour into beads", {
  neck <- std_normal(2) |>
    transform_linear(c(3, 1)) |>
    transform_funnel() |>
    transform_linear(turn)
  expect_identical(max(drawn_contours(neck)$path), 9L)
  ridges <- target_catalog()$far_modes |>
    transform_linear(c(1, 1e-4)) |>
    transform_linear(turn)
  expect_identical(max(drawn_contours(ridges)$path), 18L)
})

test_that("the vertices of a contour lie on its level", {
  for (dist in target_catalog()[c(paper, "banana", "unequal_modes")]) {
    paths <- drawn_contours(dist)
    level <- hdr_levels(dist, 1:9 / 10)[round(10 * paths$mass)]
    expect_lt(max(abs(log_density(dist, paths[c("x", "y")]) - level)), 0.02)
  }
})

test_that("a flat density has no contours", {
  expect_identical(nrow(drawn_contours(prior_dirichlet(c(1, 1, 1)))), 0L)
})

test_that("contours by quadrature enclose their mass, and say what they are", {
  set.seed(1)
  ridge <- std_normal(2) |>
    transform_linear(c(100, 1e-2)) |>
    transform_linear(turn) |>
    transform_shift(c(500, 0))
  for (dist in list(target_catalog()$banana, ridge)) {
    picture <- plot(target_custom(log_density_fn(dist), like = c(1, 1)))
    paths <- picture$data
    points <- sample_random(dist, 1e5)
    inside <- vapply(1:9 / 10, function(mass) {
      mean(inside_paths(points, paths[paths$mass == mass, ]))
    }, 0)
    expect_lt(max(abs(inside - 1:9 / 10)), 0.015)
    expect_match(picture$labels$caption, "quadrature")
  }
})
