view_of <- function(picture) {
  panel <- ggplot2::ggplot_build(picture)$layout$panel_params[[1]]
  panel[c("x.range", "y.range")]
}

test_that("every kind of plot draws without a complaint", {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  dists <- list(
    prior_half_cauchy(1), prior_gig(0.3, 0, 2), prior_dirichlet(c(2, 3)),
    std_normal(2), prior_dirichlet(rep(0.4, 3)), prior_dirichlet(rep(1, 3)),
    prior_dirichlet(rep(1e-3, 3)), std_normal(3)
  )
  for (dist in dists) {
    draws <- sample_random(dist, 50)
    draws[1:3, 1] <- c(NA, Inf, 1e300)
    expect_silent(print(plot(dist, draws)))
  }
  for (dist in dists[c(1, 4, 5, 8)]) expect_silent(print(plot(dist)))
})

test_that("the curve is the density, and the bars estimate it", {
  set.seed(1)
  picture <- plot(prior_half_cauchy(2), abs(rcauchy(1e5, scale = 2)))
  curve <- ggplot2::layer_data(picture, 2)
  expect_equal(curve$y, 2 * dcauchy(curve$x, scale = 2) * (curve$x >= 0))
  bars <- ggplot2::layer_data(picture, 1)
  mass <- phcauchy(bars$xmax, 2) - phcauchy(bars$xmin, 2)
  expect_lt(max(abs(bars$ymax * (bars$xmax - bars$xmin) - mass)), 0.005)
})

test_that("draws outside the support are in the histogram", {
  bars <- ggplot2::layer_data(plot(prior_half_normal(1), c(-1, 1, 2, 3)), 1)
  areas <- bars$ymax * (bars$xmax - bars$xmin)
  expect_equal(sum(areas[bars$xmax <= 0]), 1 / 4)
})

test_that("the view suits heavy tails, far modes, poles and any scale", {
  expect_lt(view_of(plot(prior_half_cauchy(1)))$x.range[2], 30)
  expect_lt(view_of(plot(prior_gig(0.3, 0, 2)))$y.range[2], 10)
  normal <- std_normal(1)
  far <- mix(normal, transform_shift(normal, 1e4), weights = c(0.9, 0.1))
  view <- view_of(plot(far))
  expect_gt(view$x.range[2], 1e4)
  expect_equal(view$y.range[2], 1.05 * 0.9 * dnorm(0), tolerance = 1e-3)
  unit <- unlist(view_of(plot(std_normal(2))))
  for (scale in c(5e8, 5e-8)) {
    scaled <- transform_linear(std_normal(2), c(scale, scale))
    expect_equal(unlist(view_of(plot(scaled))) / scale, unit, tolerance = 1e-3)
  }
})

test_that("stray draws widen the default view, or are counted", {
  set.seed(1)
  normal <- std_normal(2)
  astray <- sample_random(normal, 100) + 50
  expect_gt(view_of(plot(normal, astray))$x.range[2], 50)
  picture <- plot(normal, astray, xlim = c(-3, 3), ylim = c(-2, 2))
  expect_equal(view_of(picture), list(x.range = c(-3, 3), y.range = c(-2, 2)))
  expect_identical(picture$labels$caption, "Not in view: 100 of 100 draws")
})

test_that("draws come in any container, and the seed is left alone", {
  set.seed(1)
  draws <- sample_random(std_normal(2), 40)
  seed <- .Random.seed
  points <- function(x) ggplot2::layer_data(plot(std_normal(2), x), 1)
  expect_equal(points(data.frame(lp__ = 0, draws))$y, draws[, 2])
  turns <- c(rbind(1:20, 21:40))
  expect_equal(points(list(draws[1:20, ], draws[21:40, ]))$x, draws[turns, 1])
  expect_identical(.Random.seed, seed)
})

test_that("pairs show the chosen coordinates", {
  dist <- transform_shift(std_normal(20), 100 * 1:20)
  expect_identical(nlevels(plot(dist)$data$row), 5L)
  points <- plot(dist, coordinates = c(20, 3))$data
  centres <- tapply(points$x, points$column, median)
  expect_equal(c(centres), c("x[20]" = 2000, "x[3]" = 300), tolerance = 1e-3)
})

test_that("bad arguments are named", {
  refused <- function(call, message) {
    expect_error(call, message, class = "mcmclab_error_argument")
  }
  refused(plot(std_normal(2), xlim = c(3, -3)), "`xlim`")
  refused(plot(std_normal(2), ylim = 1), "`ylim`")
  refused(plot(std_normal(2), matrix(0, 5, 3)), "`draws`")
  refused(plot(std_normal(2), main = "Title"), "main")
  refused(plot(std_normal(3), coordinates = 3:4), "`coordinates`")
  refused(plot(std_normal(3), coordinates = c(1, 1)), "`coordinates`")
  refused(plot(prior_dirichlet(1:3), xlim = 0:1), "ternary")
})

test_that("a density alone is normalised by quadrature, if it is proper", {
  gamma <- target_custom(function(x) 2 * log(x) - 1e4 * x + 7, like = 1)
  curve <- ggplot2::layer_data(expect_silent(plot(gamma)), 1)
  expect_equal(curve$y, dgamma(curve$x, 3, 1e4), tolerance = 2e-3)
  expect_error(plot(target_custom(function(x) 0, 0)), "finite integral")
  expect_error(plot(target_custom(\(x) -sum(x^2), 1:3 / 2)), "exact draws")
})

test_that("each chain has its colour", {
  set.seed(1)
  for (d in 1:3) {
    chains <- lapply(c(-1, 1), function(at) matrix(rnorm(20 * d, at, 0.01), 20))
    marks <- ggplot2::layer_data(plot(std_normal(d), chains), 1)
    if (d == 1) marks <- transform(marks[marks$ymax > marks$ymin, ], x = xmin)
    colour <- marks[[if (d == 3) "colour" else "fill"]]
    centres <- tapply(marks$x, colour, mean)[chain_colours(factor(1:2))]
    expect_equal(as.vector(centres), c(-1, 1), tolerance = 0.2)
  }
})

test_that("one coordinate is drawn on the scale of its probabilities", {
  picture <- plot(prior_categorical(c(0.2, 0.5, 0.3)), c(1, 2, 2, 2))
  expect_identical(picture$labels$y, "Probability")
  heights <- picture$data$density[picture$data$x %in% c(1.5, 2.5)]
  expect_equal(heights, c(0.2, 0.5, 0.5, 0.3), tolerance = 1e-3)
  bars <- ggplot2::layer_data(picture, 1)
  expect_equal(bars$ymax[bars$xmin == 1.5], 0.75)

  flat <- plot(prior_lkj(2))$data
  expect_lt(max(abs(flat$density[abs(flat$x) < 1] - 1 / 2)), 0.05)
})

test_that("pairs of whole numbers do not hide one another", {
  dist <- independent(a = prior_categorical(1:2), b = prior_categorical(1:3))
  points <- plot(dist)$data
  points <- points[points$column == "a", ]
  expect_equal(anyDuplicated(points$x), 0)
  expect_equal(mean(round(points$x) == 2), 2 / 3, tolerance = 0.01)
})
