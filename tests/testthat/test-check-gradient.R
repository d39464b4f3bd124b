test_that("a gradient is judged to one part in a million", {
  set.seed(1)
  level <- function(x) -sum(x^4) / 4 + 1000
  expect_passes(check_gradient(function(x) -x^3, level, c(1, 0)))
  check <- check_gradient(function(x) -x^3 * c(1, 1.0001), level, c(1, 1))
  expect_equal(
    check$elements$element[check$elements$verdict == "wrong"], "x[2]"
  )
  expect_equal(check_gradient(function(x) -x^2, level, c(1, 1))$verdict, "fail")
})

test_that("lists, data, bounds and kinks are allowed for", {
  set.seed(2)
  level <- function(s, y) -sum(abs(y - s$mu)) / s$b - s$n * log(s$b)
  gradient <- function(s, y) {
    list(
      b = sum(abs(y - s$mu)) / s$b^2 - s$n / s$b, mu = sum(sign(y - s$mu)) / s$b
    )
  }
  init <- list(mu = 2, b = 0.01, n = 4L)
  expect_passes(check_gradient(gradient, level, init, 1:4))
  expect_error(
    check_gradient(function(s, y) 1, level, init, 1:4),
    class = "mcmclab_error_argument"
  )
})

test_that("one wrong element is found among thousands", {
  set.seed(3)
  target <- std_normal(3000)
  expect_passes(check_gradient(gradient_fn(target), target))
  wrong <- function(x) replace(-x, 1234, -1.01 * x[1234])
  expect_match(
    check_gradient(wrong, target)$diagnosis[1], "x[1234]", fixed = TRUE
  )
})

test_that("a covariance matrix is kept symmetric before it is blamed", {
  set.seed(4)
  level <- function(x) -2 * sum(log(diag(chol(x))))
  verdict <- function(f) check_gradient(f, level, diag(2) + 0.3)$verdict
  expect_equal(verdict(function(x) -solve(x)), "inconclusive")
  expect_equal(verdict(function(x) -solve(x) * (2 - diag(2))), "fail")
})

test_that("names in another order are pointed out", {
  set.seed(5)
  check <- check_gradient(
    function(x) -rev(x), function(x) -sum(x^2) / 2, c(a = 1, b = 2)
  )
  expect_match(check$diagnosis, "not in the order", all = FALSE)
})
