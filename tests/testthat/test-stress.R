test_that("no export meets hostile arguments with an error that is not ours", {
  set.seed(1)
  for (name in sort(getNamespaceExports("mcmclab"))) {
    # Otherwise every hostile call would fail for the same dull reason, as
    # it would for want of a suggested package.
    usable <- tryCatch(
      list(eval(call_with(name, good_call(name)$given))),
      rlib_error_package_not_found = function(error) NULL
    )
    if (!is.null(usable)) expect_null(sweep_calls(name, 8), info = name)
  }
})

test_that("laws keep their promises at parameters of any size", {
  set.seed(2)
  for (law in names(law_priors)) expect_null(sweep_law(law, 2000))
})

test_that("nestings keep their promises at constants of any size", {
  set.seed(3)
  expect_null(sweep_targets(100))
})

test_that("the sweeps notice faults", {
  expect_match(fault_of(quote(if (NA) 1), identity), "TRUE/FALSE needed")
  expect_match(fault_of(quote(repeat NULL), identity, 0.05), "time limit")
  expect_match(fault_of(NaN, function(x) list(low = x < 1)), "^low")
  expect_false(inverts(pnorm, qnorm(0.1001), 0.1))
})
