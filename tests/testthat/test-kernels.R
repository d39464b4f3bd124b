test_that("the reference samplers follow their target", {
  set.seed(1)
  target <- transform_linear(std_normal(2), rbind(c(1, 0), c(0.5, 2)))
  kernels <- list(
    kernel_rwm(target, c(1.7, 3.4)), kernel_mala(target, c(1.2, 2.4)),
    kernel_hmc(target, 0.9, 3)
  )
  for (kernel in kernels) {
    expect_passes(check_draws(run_chain(kernel, c(0, 0), 1e4), target))
    together <- withr::with_seed(2, kernel(c(1, 1), steps = 5))
    apart <- withr::with_seed(2, run_chain(kernel, c(1, 1), 5))
    expect_identical(together, apart[5, ])
  }
})

test_that("proposals that diverge are rejected", {
  target <- transform_funnel(std_normal(3))
  kernels <- list(
    kernel_rwm(target, 1e308), kernel_mala(target, 1e200),
    kernel_hmc(target, 1e3, 50)
  )
  for (kernel in kernels) expect_identical(kernel(c(1, 2, 3), 20), c(1, 2, 3))
})

test_that("a chain evaluates each point once, and can be restarted", {
  target <- with_counter(std_normal(2))
  kernel <- kernel_rwm(target, 1)
  run_chain(kernel, c(0, 0), 100)
  expect_equal(evaluation_counts(target)[["density"]], 101)
  expect_equal(kernel(c(50, 50), steps = 0), c(50, 50))
})

test_that("run_chain() keeps names and checks the kernel", {
  expect_identical(
    run_chain(function(x, steps) x + steps, c(a = 0L, b = 1L), 2),
    cbind(a = c(1, 2), b = c(2, 3))
  )
  expect_equal(run_chain(function(x, y) x + y, 0, 2, y = 3), cbind(c(3, 6)))
  expect_equal(dim(run_chain(identity, 1:3, 0)), c(0, 3))
  expect_error(run_chain(function(x) 1, 1:2, 5), "at transition 1")
  expect_error(kernel_rwm(std_normal(2), 0), class = "mcmclab_error_argument")
  expect_error(kernel_hmc(std_normal(2), 1:3, 1), "`step_size`")
})

test_that("run_chain() takes the named list that a Gibbs sampler keeps", {
  kernel <- function(theta, by) list(b = theta$b + by, a = theta$a - by)
  expect_equal(
    run_chain(kernel, list(a = 0, b = c(0, 1)), 2, by = 2),
    cbind(a = c(-2, -4), `b[1]` = c(2, 4), `b[2]` = c(3, 5))
  )
  expect_error(
    run_chain(function(theta) theta["a"], list(a = 0, b = 0), 1),
    "a list without `b` in place of a list of a (1), b (1)",
    fixed = TRUE
  )
})
