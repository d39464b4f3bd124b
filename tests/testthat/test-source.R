test_that("draws map back to independent standard normals", {
  set.seed(1)
  near <- mix(std_normal(2), std_normal(2) |> transform_shift(1), weights = 1:2)
  target <- independent(
    mix(near |> transform_funnel(), near) |> transform_elongate(0.3), near,
    mix(prior_dirichlet(1:3), prior_dirichlet(3:1)), prior_polya_gamma(),
    prior_dirichlet(c(1e-3, 1e-3)) |> transform_unconstrain()
  )
  back <- source_of(target, sample_random(target, 2e4))
  z <- back$normal
  expect_identical(ncol(z), 8L)
  expect_gt(min(apply(z, 2, function(v) ks.test(v, "pnorm")$p.value)), 1e-4)
  expect_lt(max(abs(cor(cbind(z, z^2)) - diag(16))), 0.05)
  expect_lt(largest_z(back$shares, back$masses), 4)
  expect_equal(back$masses[["part 1's component 1.2"]], 1 / 3)
})
