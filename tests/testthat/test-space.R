test_that("each number of a point has a readable name", {
  names_of <- function(point) space_like(point, name = "theta")$names
  expect_identical(names_of(1), "theta")
  expect_identical(names_of(1:2), c("theta[1]", "theta[2]"))
  expect_identical(names_of(c(mu = 0, tau = 1)), c("mu", "tau"))
  expect_identical(
    names_of(list(
      b = matrix(0, 2, 2), z = c(TRUE, FALSE), none = NULL,
      top = list(sd = 1, modes = list(2, list(at = 3)))
    )),
    c(
      "b[1,1]", "b[2,1]", "b[1,2]", "b[2,2]", "z[1]", "z[2]", "top.sd",
      "top.modes[1]", "top.modes[2].at"
    )
  )
  for (bad in list("a", list(1, 2), list(a = "a"), NULL, list(a = list(sum)))) {
    expect_error(names_of(bad), class = "mcmclab_error_argument")
  }
})

test_that("packing and unpacking undo each other, for any shape", {
  set.seed(1)
  random_point <- function(depth) {
    n <- sample(3, 1)
    switch(if (depth == 2) 6 else sample(5 + 2 * (depth > 0), 1),
      rnorm(n), matrix(rnorm(2 * n), 2), rpois(n, 3), runif(n) < 0.5,
      factor(sample(letters[1:3], n), letters[1:4]),
      lapply(stats::setNames(nm = LETTERS[1:n]), \(i) random_point(depth - 1)),
      lapply(1:n, \(i) random_point(0))
    )
  }
  for (trial in 1:100) {
    point <- random_point(2)
    space <- space_like(point)
    x <- pack_points(space, list(point, rev(point)))
    expect_length(column_variables(space), ncol(x))
    expect_identical(unpack_points(space, x), list(point, point))
  }
})

test_that("parts are matched by name, and a misfit is named", {
  space <- space_like(list(a = 0, g = list(b = c(0, 0), f = factor(1:2))))
  good <- list(g = list(f = c("2", "1"), b = 2:3), a = 1L, extra = "x")
  expect_identical(pack_point(space, good), c(1, 2, 3, 2, 1))
  expect_null(describe_misfit(space, good))
  good$g$b <- 1:3
  expect_true(all(is.na(pack_point(space, good))))
  expect_match(describe_misfit(space, good), "`g.b` is 3 numbers in place of 2")
  expect_match(describe_misfit(space, list(a = 1)), "without `g.b`")
  expect_match(describe_misfit(space, 1:5), "^5 numbers in place of a list")
  named <- space_like(c(a = 0, b = 0))
  expect_identical(pack_point(named, c(b = 2, a = 1)), c(1, 2))
  # A fraction is never truncated.
  expect_identical(unpack_point(space_like(1:2), c(1, 2.5)), c(1, 2.5))
})

test_that("a sample shows its levels and the lengths that vary", {
  points <- list(
    list(k = factor("a"), mu = numeric(), n = 1L),
    list(k = factor("b"), mu = c(1, 5), n = 0.5)
  )
  space <- space_of_sample(points, "prior()")
  expect_identical(
    pack_sample(space, points, "prior()"),
    cbind(
      k = c(1, 2), `length(mu)` = c(0, 2), `mean(mu)` = c(0, 3),
      `sd(mu)` = c(0, 2), `min(mu)` = c(0, 1), `max(mu)` = c(0, 5),
      n = c(1, 0.5)
    )
  )
  points[[2]]$n <- NaN
  expect_error(pack_sample(space, points, "prior()"), "NaN for `n`")
})

test_that("ties are told from their breaches", {
  ties <- function(type, x) keeps_ties(new_domain(type, length(x)), x)
  expect_true(ties("simplex", c(0.2, 0.8)))
  expect_false(ties("simplex", c(0.2, 0.7)))
  expect_true(ties("positive_definite", c(1e-20, 0.5, 0.5, 1e20)))
  expect_false(ties("positive_definite", c(1, 2, 2, 1)))
  expect_false(ties("positive_definite", c(1, 0.1, 0.2, 1)))
  expect_true(ties("correlation", c(1, 0.5, 0.5, 1)))
  expect_false(ties("correlation", c(2, 0.5, 0.5, 1)))
})
