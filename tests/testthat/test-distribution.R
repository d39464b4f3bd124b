test_that("a distribution prints as the code that builds it", {
  code <- paste(
    "mix(std_normal(2) |> transform_elongate(0.3, center = c(1, 0)),",
    "`{x}` = independent(prior_half_t(nu = 3, sigma = 1), std_normal(1)) |>",
    "transform_unconstrain(), weights = c(1, 3)) |>",
    "transform_linear(matrix(c(1, 2, 3, 4), 2))"
  )
  target <- eval(str2lang(code))
  expect_identical(format(target), code)
  expect_identical(eval(parse(text = capture.output(print(target)))), target)
  expect_snapshot(every_kind())
  expect_snapshot(std_normal(20) |> transform_linear(diag(20) + 1))
})

test_that("constructors name what is wrong", {
  target <- std_normal(2)
  expect_snapshot(error = TRUE, {
    std_normal(0)
    transform_shift(target, 1:3)
    transform_linear(target, matrix(1, 2, 2))
    transform_linear(target, c(1, 0))
    transform_linear(target, diag(3))
    transform_elongate(target, -0.5)
    transform_banana(std_normal(1), 1)
    transform_funnel(prior_dirichlet(1:3))
    mix(target, target, weights = c(1, -1))
    mix(target, target, weights = c(0, 0))
    mix(target, std_normal(3))
    mix(target, prior_dirichlet(1:2))
    mix(target, c(0.5, 0.5))
    prior_truncated_normal(1, 1)
    prior_gig(-1, 0, 1)
    prior_dirichlet(c(1, NA))
  })
  expect_error(std_normal("2"), class = "mcmclab_error_argument")
})

test_that("limits are refused at once, and all below them works", {
  expect_error(std_normal(1e6 + 1), class = "mcmclab_error")
  wide <- std_normal(1e6)
  expect_error(independent(wide, wide), class = "mcmclab_error_limit")
  expect_error(sample_sobol(wide, 1), class = "mcmclab_error_limit")
  expect_equal(log_density(wide, numeric(1e6)), 1e6 * dnorm(0, log = TRUE))

  doubling <- std_normal(1)
  expect_error(
    for (level in 1:60) doubling <- mix(doubling, doubling),
    class = "mcmclab_error_limit"
  )
  expect_equal(log_density(doubling, 1), dnorm(1, log = TRUE))

  deep <- std_normal(1)
  for (level in 2:500) deep <- transform_shift(deep, 1)
  expect_error(transform_shift(deep, 1), class = "mcmclab_error_limit")
  expect_equal(log_density(deep, 499), dnorm(0, log = TRUE))
  expect_equal(c(mean(deep), quantile(deep, 0.5)), c(499, 499))
  expect_identical(node_of(deep), node_of(transform_unconstrain(deep)))
  expect_equal(mean(unserialize(serialize(deep, NULL))), 499)
  expect_output(print(deep), "more lines")

  nested <- prior_half_normal()
  for (level in 1:50) {
    nested <- mix(prior_half_normal(), nested, weights = c(1, 99))
    for (step in 1:8) nested <- transform_linear(nested, 1)
  }
  expect_error(mix(nested), class = "mcmclab_error_limit")
  nested <- unserialize(serialize(nested, NULL))
  expect_equal(marginal_cdf(nested, 1), phnorm(1))
  expect_equal(mean(nested), sqrt(2 / pi))
  expect_equal(source_of(nested, matrix(qhnorm(0.5)))$normal, matrix(0))
  expect_equal(total_mass(transform_unconstrain(nested)), 1)
  expect_output(print(nested), "more lines")
})

test_that("evaluations are counted, also through closures and wrappers", {
  counted <- with_counter(prior_half_normal(1))
  log_density(counted, 1:3)
  gradient_fn(counted)(1)
  log_density_fn(transform_unconstrain(counted), gradient = TRUE)(0)
  log_density(transform_shift(counted, 1), 2)
  expect_identical(evaluation_counts(counted), c(density = 5, gradient = 2))
})
