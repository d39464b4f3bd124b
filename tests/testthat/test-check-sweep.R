check_hierarchy <- function(model, updates = model$updates, budget = 6000) {
  check_joint(model$prior, model$simulate, updates, budget = budget)
}

test_that("the wrong update of a sweep is named, and no other", {
  set.seed(1)
  for (bug in c("mu", "t2")) {
    check <- check_hierarchy(hierarchy(bug), budget = 2e4)
    expect_identical(check$verdict, "fail")
    expect_match(check$diagnosis[1], paste0("update `", bug, "` is wrong"))
    expect_identical(check$updates$variables, c("a", "mu", "t2"))
    expect_identical(with(check$updates, variables[verdict == "fail"]), bug)
    expect_lt(check$p_value, 1e-5)
  }
})

test_that("a collapsed draw is not blamed, unless it comes too late", {
  set.seed(2)
  model <- hierarchy()
  updates <- c(model$updates[-2], mu = model$collapsed)
  check <- check_hierarchy(model, updates[c("mu", "a", "t2")])
  expect_passes(check)
  expect_false(any(check$updates$verdict == "fail"))
  expect_identical(check_hierarchy(model, updates, 2e4)$verdict, "fail")

  updates$t2 <- hierarchy("t2")$updates$t2
  check <- check_hierarchy(model, updates[c("mu", "a", "t2")], 2e4)
  expect_identical(with(check$updates, variables[verdict == "fail"]), "t2")
})

test_that("a kernel check judges updates of a named target", {
  set.seed(3)
  target <- independent(a = std_normal(2), b = std_normal(1))
  check <- check_kernel(budget = 4000, target = target, list(
    first = function(x) replace(x, 1:2, rnorm(2)),
    second = function(x) replace(x, "b", rnorm(1, sd = 1.5)), idle = identity
  ))
  expect_identical(check$updates$variables, c("a", "b", ""))
  expect_identical(check$updates$verdict, c("pass", "fail", "inconclusive"))
  expect_match(check$updates$advice[3], "never moved")
})

test_that("effects are linked to their centre and their variance", {
  set.seed(4)
  thetas <- replicate(1000, c(hierarchy()$prior(), s = rexp(1)), FALSE)
  space <- space_like(thetas[[1]])
  link <- find_links(pack_points(space, thetas), space)$a
  expect_equal(c(link$centre, link$scales), c(9, t2 = 10))
  expect_equal(c(link$slopes), 1, tolerance = 0.15)
})

test_that("thousands of latent variables are followed together", {
  set.seed(5)
  model <- hierarchy("a", groups = 3000)
  sweep <- function(theta, y) Reduce(\(x, f) f(x, y), model$updates, theta)
  check <- check_hierarchy(model, sweep)
  expect_identical(check$verdict, "fail")
  expect_true("sd(a) given the data" %in% check$statistics$quantity)

  check <- check_joint(
    function() list(u = rnorm(400)), function(theta) 0, budget = 2000,
    function(theta, y) list(u = replace(rnorm(400), 300, theta$u[300]))
  )
  expect_match(check$diagnosis, "never moved u[300]", fixed = TRUE)
})

test_that("a collapsed draw may be grossly off until the later one is made", {
  set.seed(6)
  verdicts <- function(sd, used) {
    target <- independent(a = std_normal(1), b = std_normal(1)) |>
      transform_linear(rbind(c(1, 0), c(1, sd)))
    check_kernel(budget = 1e4, target = target, list(
      a = function(x) replace(x, "a", rnorm(1)),
      b = function(x) replace(x, "b", rnorm(1, x[["a"]], used))
    ))$updates$verdict
  }
  expect_false("fail" %in% verdicts(0.01, 0.01))
  expect_identical(verdicts(0.01, 0.013), c("inconclusive", "fail"))
  expect_identical(verdicts(0.8, 1), c("inconclusive", "fail"))
})

test_that("an update is not tested without a latent variable that it reads", {
  set.seed(7)
  sweep <- list(
    z = function(theta, y) {
      theta$z <- rnorm(1, (theta$b + y) / 2, sqrt(1 / 2))
      theta
    },
    b = \(theta, y) replace(theta, "b", rnorm(1, sum(theta$z) / 2, sqrt(1 / 2)))
  )
  check <- check_joint(
    \() list(b = rnorm(1)), \(theta) rnorm(1, theta$b, sqrt(2)), sweep,
    budget = 5000
  )
  expect_false("fail" %in% c(check$verdict, check$updates$verdict))
})
