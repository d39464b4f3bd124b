test_that("a kernel's argument is never taken for one of the run's own", {
  refused <- function(code, text) {
    expect_error(code, text, class = "mcmclab_error_argument")
  }
  for (run in list(run_chain, record_chain, \(...) run_chain(...))) {
    refused(run(\(x, i) x + i, 0, 2, i = 3), "not `i`")
    refused(run(\(x, k) x + k, 0, 2, k = 3), "not `k`")
    refused(run(list(up = \(x, n) x + n), 0, 2, n = 3), "not `n`")
    refused(run(identity, 0, 2, warmpu = 3), "not `warmpu`")
    refused(run(kernel_rwm(std_normal(2), 1), diag(2), 2), "`init`.*`chains`")
  }
  expect_equal(c(run_chain(\(x, data) x + data, 0, n = 2, 3)), c(3, 6))
  add <- \(x, data, k) x + data + k
  expect_equal(c(run_chain(kernel = add, 0, 2, 1, k = 2)), c(3, 6))
})

test_that("draws that are not finite are returned with a warning", {
  kernel <- \(x) c(a = x[[1]] + 1, b = if (x[[1]] == 2) NaN else 0)
  expect_warning(
    draws <- run_chain(kernel, rbind(c(a = 9, b = 0), 0), 4, chains = 2),
    "NaN for `b`, in draw 3 of chain 2",
    class = "mcmclab_warning_run"
  )
  expect_equal(sum(is.nan(draws)), 1)
  expect_silent(run_chain(identity, c(1e308, 1e308), 2))
})

test_that("a chain that cannot leave its start says why", {
  target <- independent(a = prior_normal(), b = prior_gamma(0.5))
  for (run in list(run_chain, record_chain)) {
    kernel <- kernel_slice(target, 1)
    expect_warning(run(kernel, list(b = -50, a = 1), 3), "density is -Inf")
    expect_warning(run(kernel, c(1, 0), 3), "density is Inf")
    expect_silent(run(kernel_rwm(target, 1e9), c(b = 1, a = -1), 3))
  }
})

test_that("the short cut for a bare vector gives the same space", {
  for (x in list(0, c(1.5, NA, 3))) {
    expect_identical(space_like(x), space_of_leaves(x, "like", NULL))
  }
})
