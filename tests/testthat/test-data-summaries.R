test_that("summaries of the data are named for what they are", {
  set.seed(1)
  summaries_of <- function(simulate) {
    pilot <- replicate(3, simulate(), simplify = FALSE)
    list(data = pilot[[2]], row = data_summariser(pilot, 16)(pilot)[2, ])
  }
  with(summaries_of(function() data.frame(x = rnorm(9), y = rnorm(9))), {
    expect_equal(row[["the mean of y"]], mean(data$y))
    expect_equal(row[["the correlation of x and y"]], cor(data$x, data$y))
    expect_equal(row[["the slope of y on x"]], coef(lm(y ~ x, data))[[2]])
    expect_equal(row[["value 3 of y"]], data$y[3])
  })
  with(summaries_of(function() list(m = matrix(rnorm(6), 3), rnorm(2))), {
    expect_equal(row[["the maximum of column 2 of m"]], max(data$m[, 2]))
    expect_equal(row[["the minimum of part 2 of the data"]], min(data[[2]]))
  })
  expect_named(summaries_of(function() NULL)$row, "a constant")
})
