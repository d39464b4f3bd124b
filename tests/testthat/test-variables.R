named <- independent(
  mu = transform_shift(std_normal(1), 5), beta = std_normal(2),
  w = prior_dirichlet(c(2, 3))
)
columns <- c("mu", "beta[1]", "beta[2]", "w[1]", "w[2]")

test_that("names pass through every verb", {
  expect_identical(variable_names(named), columns)
  draws <- list(
    sample_random(named, 2), sample_sobol(named, 0), quantile(named, 1:2 / 3),
    from_hypercube(named, rbind(c(NA, 1:4 / 5), 0.5)),
    exact_moments(named)$variance, marginal_cdf(named, c(0, 1))
  )
  for (x in draws) expect_identical(colnames(x), columns)
  expect_equal(mean(named), stats::setNames(c(5, 0, 0, 0.4, 0.6), columns))
  expect_named(expectation(named, identity, 64)$estimate, columns)
  expect_equal(quantile(named, 0.5, "mu"), 5)
  expect_identical(colnames(quantile(named, 0.5, "beta")), columns[2:3])
  expect_equal(marginal_cdf(named, c(`w[1]` = 1, mu = 5), c("mu", "w[1]")),
    c(mu = 0.5, `w[1]` = 1)
  )
  expect_error(quantile(named, 0.5, "{nu}"), "not `{nu}`", fixed = TRUE)

  free <- transform_unconstrain(named) |> transform_funnel()
  mixed <- mix(free, std_normal(4))
  expect_identical(variable_names(mixed), c(columns[1:3], "w"))
  expect_null(variable_names(std_normal(2)))
  expect_null(dimnames(sample_random(independent(std_normal(2)), 1)))
})

test_that("nested, missing and repeated names stay distinct", {
  one <- std_normal(1)
  inner <- independent(a = one, b = one)
  expect_identical(
    variable_names(independent(g = inner, inner, one, a = one)),
    c("g.a", "g.b", "a", "b", "x3", "a_1")
  )
  expect_null(variable_names(mix(inner, independent(c = one, d = one))))
  expect_error(mix(inner, independent(b = one, a = one)), "one order")
  moved <- transform_shift(inner, c(b = 10, a = 0)) |>
    transform_linear(c(b = 2, a = 1))
  expect_equal(mean(moved), c(a = 0, b = 20))
  expect_error(kernel_rwm(inner, c(b = 1)), "without `a`")
})

test_that("points are matched by name, in any form", {
  x <- sample_sobol(named, 3)
  want <- log_density(named, unname(x), gradient = TRUE)
  stan <- `colnames<-`(x, c("mu", "beta.1", "beta.2", "w.1", "w.2"))
  forms <- list(
    x[, 5:1], data.frame(lp__ = 0, x[, 5:1], note = "a"), stan[, 5:1],
    `colnames<-`(x, LETTERS[1:5])
  )
  for (form in forms) expect_equal(log_density(named, form), c(want))
  point <- split_point(named, x[1, 5:1])
  row <- unname(x[1, ])
  expect_equal(point, list(mu = row[1], beta = row[2:3], w = row[4:5]))
  closure <- log_density_fn(named)
  for (one in list(point, rev(point), x[1, 5:1], x[1, ], unname(x[1, ]))) {
    expect_equal(closure(one), want[[1]])
    expect_identical(split_point(named, one), point)
  }
  slopes <- stats::setNames(attr(want, "gradient")[1, ], columns)
  expect_equal(log_density_gradient(named, x[1, 5:1]), rev(slopes))
  expect_equal(log_density_gradient(named, point), split_point(named, slopes))
  expect_error(log_density(named, cbind(x[, -2], z = 0)), "without `beta\\[1")
  expect_error(closure(point[-1]), "without `mu`")
  expect_error(split_point(named, x), "one point")
})

test_that("diagnoses and plots use the names, as text", {
  set.seed(1)
  target <- independent(`{a}` = std_normal(1), `b c` = std_normal(1))
  x <- sample_random(target, 4000)
  x[, 2] <- x[, 2] + 0.5
  expect_match(check_draws(x[, 2:1], target)$diagnosis[1], "too high.* b c")
  check <- check_kernel(function(x) replace(x, "{a}", rnorm(1, 1)), target)
  expect_match(check$diagnosis[1], "{a}", fixed = TRUE)
  skip_if_not_installed("ggplot2")
  expect_identical(plot(target, x)$labels$x, "{a}")
  pairs <- ggplot2::ggplot_build(plot(named, coordinates = c("mu", "w")))
  expect_identical(levels(pairs$layout$layout$row), columns[c(1, 4, 5)])
})

test_that("matrices, gradients and other spellings follow the names", {
  pair <- independent(a = prior_normal(5, 1), b = prior_normal(0, 10))
  stretch <- diag(c(3, 1))
  dimnames(stretch) <- list(c("b", "a"), c("b", "a"))
  variance <- exact_moments(transform_linear(pair, stretch))$variance
  expect_equal(diag(variance), c(a = 1, b = 900))
  expect_equal(gradient_fn(pair)(list(b = 1, a = 1)), list(b = -0.01, a = 4))

  point <- list(w = c(0.4, 0.6), beta = c(1, 2), mu = 3)
  expect_equal(log_density(named, unlist(point)), log_density(named, point))
  labelled <- target_custom(\(x) as.double(x$g), list(g = factor(5, c(5, 1))))
  expect_equal(log_density(labelled, data.frame(g = factor(c(1, 5)))), 2:1)

  set.seed(1)
  space <- space_of(independent(S = prior_wishart(3, diag(2)), k = pair))
  x <- cbind(t(matrix(rWishart(5, 3, diag(2)), 4)), 1:5 / 2, 5:1 / 2)
  colnames(x) <- space$names
  spaced <- `colnames<-`(x, sub(",", ", ", space$names))[, 6:1]
  expect_equal(read_draws(spaced, space)$x, x, ignore_attr = TRUE)
  last <- list(S = array(t(x[, 1:4]), c(2, 2, 5)), k = unname(x[, 5:6]))
  expect_equal(read_draws(last, space)$x, x, ignore_attr = TRUE)
  expect_error(read_draws(x[, -2], space), "lack `S[2,1]`", fixed = TRUE)
})
