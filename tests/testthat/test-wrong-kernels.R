test_that("every bug is caught, and its kernel passes without it", {
  bugs <- wrong_kernels()
  expect_identical(nrow(bugs), 13L)
  large <- c(tempered = 0.3, mala_mismatch = 0.3, momentum_scale = 0.2)
  for (i in seq_len(nrow(bugs))) {
    set.seed(i)
    bug <- bugs$bug[i]
    case <- wrong_kernel(bug, size = min(large[bug], 1, na.rm = TRUE))
    # Hidden state is followed in long chains, which only the default pays for.
    budget <- if (bugs$invariant[i]) 2000 else if (bug != "stale_cache") 2e5
    expect_identical(
      check_kernel(case$kernel, case$target, budget = budget)$verdict,
      if (bugs$invariant[i]) "inconclusive" else "fail",
      info = bug
    )
    case <- wrong_kernel(bug, size = 0)
    expect_passes(check_kernel(case$kernel, case$target, budget = 4000))
  }
})

test_that("bad arguments are named", {
  expect_error(wrong_kernel("typo"), "bug", class = "mcmclab_error_argument")
  expect_error(wrong_kernel("retry", 1), "dimension")
  expect_error(wrong_kernel("retry", size = 2), "size")
})
