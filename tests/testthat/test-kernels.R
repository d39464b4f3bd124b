test_that("the reference samplers follow their target", {
  set.seed(1)
  target <- transform_linear(std_normal(2), rbind(c(1, 0), c(0.5, 2)))
  kernels <- list(
    kernel_rwm(target, c(1.7, 3.4)), kernel_mala(target, c(1.2, 2.4)),
    kernel_hmc(target, 0.9, 3), kernel_slice(target, 3),
    kernel_nuts(target, 0.9)
  )
  for (kernel in kernels) {
    expect_passes(check_draws(run_chain(kernel, c(0, 0), 2e4), target))
    together <- withr::with_seed(2, kernel(c(1, 1), steps = 5))
    apart <- withr::with_seed(2, run_chain(kernel, c(1, 1), 5))
    expect_identical(together, unname(apart[5, ]))
  }
})

test_that("proposals that diverge are rejected", {
  target <- transform_funnel(std_normal(3))
  kernels <- list(
    kernel_rwm(target, 1e308), kernel_mala(target, 1e200),
    kernel_hmc(target, 1e3, 50), kernel_nuts(target, 1e200)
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
  expect_equal(run_chain(\(x, y) x + y, 0, 2, y = 3), cbind(x = c(3, 6)))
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

test_that("slice, NUTS and masses preserve a target", {
  set.seed(1)
  target <- transform_banana(std_normal(2), 0.5)
  mass <- rbind(c(2, 0.7), c(0.7, 0.6))
  kernels <- list(
    kernel_slice(target, 0.5, max_widths = 3), kernel_hmc(target, 0.5, 3, mass),
    kernel_nuts(target, 0.8, mass, max_depth = 3)
  )
  for (kernel in kernels) {
    expect_false(check_kernel(kernel, target, budget = 4000)$verdict == "fail")
  }
})

test_that("the right mass makes any normal target a standard one", {
  root <- rbind(c(30, 0), c(-4, 0.1))
  mass <- solve(tcrossprod(root))
  # The root that the sampler takes of the mass, inverted.
  map <- solve(chol(mass))
  samplers <- list(kernel_nuts, \(...) kernel_hmc(..., n_leapfrog = 3))
  for (sampler in samplers) {
    run <- function(...) {
      withr::with_seed(1, run_chain(sampler(...), c(0, 0), 30))
    }
    expect_equal(
      run(transform_linear(std_normal(2), root), 0.5, mass = mass),
      run(std_normal(2), 0.5) %*% t(map),
      ignore_attr = TRUE
    )
    expect_equal(
      run(transform_linear(std_normal(2), c(5, 5)), 0.5, mass = 1 / 25),
      5 * run(std_normal(2), 0.5)
    )
  }
  for (mass in list(0, 1:3, diag(3), matrix(1, 2, 2), rbind(1:2, c(0, 9)))) {
    expect_error(kernel_nuts(std_normal(2), 1, mass), "`mass`")
  }
})

test_that("the slice sampler takes discrete and bounded variables", {
  set.seed(1)
  target <- target_custom(
    function(x) dexp(x$rate, log = TRUE) + dpois(x$n, x$rate, log = TRUE),
    like = list(rate = 1, n = 0L), lower = 0,
    sample = function() {
      rate <- rexp(1)
      list(rate = rate, n = rpois(1, rate))
    }
  )
  kernel <- kernel_slice(target, 2)
  expect_type(kernel(list(n = 1L, rate = 1))$n, "integer")
  draws <- run_chain(kernel, list(rate = 1, n = 0L), 3000)
  expect_false(check_draws(draws, target)$verdict == "fail")
  expect_lt(abs(mean(draws[, "n"] == 0) - 1 / 2), 0.1)
})

test_that("the slice sampler stops, wherever it starts", {
  flat <- target_custom(function(x) 0, like = 0)
  expect_lt(abs(kernel_slice(flat, 1)(0)), 100)
  kernel <- kernel_slice(prior_half_normal(1), 1)
  expect_identical(kernel(-50), -50)
  expect_identical(kernel(NA_real_), NA_real_)
  expect_identical(kernel(Inf), Inf)
  expect_error(kernel_slice(prior_dirichlet(1:3), 1), "transform_unconstrain")
})

test_that("a sampler returns a point in the form that it was given", {
  target <- independent(a = std_normal(1), b = prior_half_normal(1))
  kernel <- kernel_rwm(target, c(3, 0.01))
  move <- function(x) withr::with_seed(1, kernel(x, steps = 20))
  plain <- move(c(0, 1))
  expect_identical(move(c(b = 1, a = 0)), c(b = plain[2], a = plain[1]))
  expect_identical(move(list(a = 0, b = 1)), list(a = plain[1], b = plain[2]))
  row <- data.frame(u = 0, v = 1)
  expect_named(kernel_rwm(std_normal(2), 1)(row, 9), c("u", "v"))
  expect_error(kernel_slice(std_normal(1), 1)(c(0, 0)), "2 numbers")
  expect_identical(colnames(run_chain(kernel, c(0, 1), 1)), c("a", "b"))
  expect_output(print(kernel), "Random walk.*proposal <- ")
})

test_that("warm-up and thinning keep rows of the whole run", {
  count <- function(x) x + 1
  run <- run_chain(count, 0, 700, warmup = 1500, thin = 3)
  expect_equal(c(run), 1500 + 3 * 1:700)
  expect_error(run_chain(count, 0, 1, thin = 0), "`thin`")
  expect_error(run_chain(\(x, thin = 1) x, 0, 1, thin = 2), "takes `thin` too")
})

test_that("chains start from one point, or each from its own", {
  count <- function(x) lapply(x, `+`, 1)
  starts <- data.frame(a = c(0, 10, 20), b = 1:3)
  run <- run_chain(count, starts, 2, chains = 3)
  expect_equal(run[2, , "a"], c(2, 12, 22))
  expect_equal(run[, 3, "b"], 4:5)
  listed <- lapply(1:3, function(i) as.list(starts[i, ]))
  expect_identical(run_chain(count, listed, 2, chains = 3), run)
  expect_identical(run_chain(\(x) x + 1, as.matrix(starts), 2, chains = 3), run)
  expect_equal(c(run_chain(identity, 5, 1, chains = 2)), c(5, 5))
  drawn <- run_chain(identity, function() rnorm(1), 1, chains = 4)
  expect_length(unique(c(drawn)), 4)
  expect_error(run_chain(count, starts, 2, chains = 2), "not 3 starts")
  expect_error(run_chain(identity, list(1, 1:2), 2, chains = 2), "`init`")

  ensemble <- new_kernel(function(x) x + 1, points = 2)
  starts <- list(cbind(1:2), cbind(3:4))
  run <- run_chain(ensemble, starts, 5, thin = 2, chains = 2)
  expect_equal(run[5, , 1], 11:14)
})

test_that("posterior and bayesplot take a run as it is", {
  skip_if_not_installed("posterior")
  skip_if_not_installed("bayesplot")
  for (chains in c(1, 2)) {
    run <- run_chain(kernel_rwm(std_normal(2), 2), c(0, 0), 20, chains = chains)
    draws <- posterior::as_draws(run)
    expect_equal(posterior::nchains(draws), chains)
    expect_identical(posterior::variables(draws), c("x[1]", "x[2]"))
    expect_equal(nrow(bayesplot::mcmc_trace_data(run)), 40 * chains)
  }
})

test_that("a slow run shows its progress, and draws the same", {
  withr::local_options(progressr.enable = TRUE, cli.progress_show_after = 0)
  slow <- function(x) {
    Sys.sleep(0.1)
    x + 1
  }
  shown <- capture_messages(run <- run_chain(slow, 0, 9))
  expect_match(shown, "Sampling", all = FALSE)
  expect_equal(c(run), 1:9)
})

test_that("a mass is matched to the variables by name", {
  target <- independent(a = prior_normal(), b = prior_normal(0, 10))
  run <- function(mass) {
    withr::with_seed(1, run_chain(kernel_nuts(target, 0.5, mass), c(0, 0), 5))
  }
  expect_identical(run(c(b = 0.01, a = 1)), run(c(1, 0.01)))
  mass <- cbind(a = c(1, 0.05), b = c(0.05, 0.01))
  expect_identical(run(mass[2:1, 2:1]), run(unname(mass)))
})
