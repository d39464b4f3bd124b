test_that("a mystery kernel is the one that reveal() names", {
  # On a standard normal it differs from that only by a rough change of scale.
  target <- target_custom(\(x) -sum(x^2) / 2, c(0, 0), gradient = \(x) -x)
  answers <- do.call(rbind, lapply(1:40, function(seed) {
    kernel <- withr::with_seed(seed, mystery_kernel(target))
    answer <- reveal(kernel)
    cases <- mystery_cases$bug[mystery_cases$sampler == answer$sampler]
    if (answer$bug != "none") cases <- answer$bug
    run <- function(kernel) withr::with_seed(1, run_chain(kernel, c(0, 0), 40))
    same <- vapply(cases, function(bug) {
      named <- wrong_kernel(bug, size = answer$size)$kernel
      isTRUE(all.equal(run(kernel), run(named)))
    }, NA)
    expect_true(any(same))
    answer
  }))
  expect_true("none" %in% answers$bug)
  expect_gt(length(unique(answers$bug)), 4)
})

test_that("nothing that prints gives the answer away", {
  looks <- lapply(1:8, function(seed) {
    kernel <- withr::with_seed(seed, mystery_kernel(std_normal(2)))
    c(capture.output(kernel), deparse(body(kernel)), names(attributes(kernel)))
  })
  expect_length(unique(looks), 1)
  expect_error(reveal(identity), "mystery_kernel")
  expect_error(mystery_kernel(prior_dirichlet(1:3)), "transform_unconstrain")
})

test_that("a right one preserves a named target of any scale", {
  set.seed(1)
  target <- independent(a = prior_normal(1e3, 1e-3), b = prior_gamma(3, 0.01))
  repeat {
    kernel <- mystery_kernel(target)
    if (reveal(kernel)$bug == "none") break
  }
  expect_false(check_kernel(kernel, target, budget = 5e3)$verdict == "fail")
  moved <- kernel(list(a = 1e3, b = 300), steps = 200)
  expect_named(moved, c("a", "b"))
  expect_true(moved$b != 300)
})

test_that("it takes a target whose points are lists", {
  set.seed(1)
  target <- target_custom(\(x) -sum(unlist(x)^2) / 2, list(a = 0, b = c(0, 0)))
  kernel <- mystery_kernel(target)
  expect_equal(lengths(kernel(list(a = 0, b = 1:2), 50)), c(a = 1, b = 2))
  expect_gt(nrow(unique(run_chain(kernel, c(0, 0, 0), 200))), 1)
})

test_that("it is scaled to a thin ridge", {
  map <- rbind(c(1, 0), c(1, 1e-7))
  root <- rough_root(transform_linear(std_normal(2), map))
  expect_equal(svd(forwardsolve(root, map))$d, c(1, 1), tolerance = 0.1)
})
