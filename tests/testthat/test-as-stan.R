# `make test-stan` compiles the code, and compares its density with ours.

test_that("variables are declared with their names and constraints", {
  program <- as_stan(independent(
    mu = prior_normal(1, 2), sigma = prior_half_cauchy(2.5),
    w = prior_dirichlet(1:3), R = prior_lkj(2)
  ))
  for (line in c(
    "real mu;", "real<lower=0.0> sigma;", "simplex[3] w;", "corr_matrix[2] R;",
    "target += normal_lpdf(mu | 1.0, 2.0);"
  )) {
    expect_match(program$code, line, fixed = TRUE)
  }
  expect_identical(program$data, list(alpha_1 = array(c(1, 2, 3))))
  expect_match(as_stan(std_normal(1))$code, "vector[1] x;", fixed = TRUE)
})

test_that("every kind is written, and all its data are declared", {
  program <- as_stan(every_stan_kind())
  for (name in names(program$data)) {
    size <- toString(dim(program$data[[name]]))
    expect_match(program$code, sprintf("[%s] %s;", size, name), fixed = TRUE)
  }
  expect_no_match(program$code, "\\b(NA|NaN|Inf)\\b")
})

test_that("the whole catalogue of targets is written", {
  for (target in target_catalog()) {
    expect_match(as_stan(target)$code, "target +=", fixed = TRUE)
  }
})

test_that("numbers lose no digits, and are never integers", {
  set.seed(1)
  x <- c(3e9, 2, 0.1, rnorm(100) * 10^runif(100, -300, 300))
  expect_equal(as.double(stan_number(x)), x, tolerance = 1e-15)
  expect_match(stan_number(x), "[.e]")
})

test_that("what Stan cannot take is refused", {
  custom <- target_custom(function(x) -x^2, 0)
  for (target in list(custom, prior_polya_gamma(), prior_categorical(1:2))) {
    expect_error(as_stan(target), "in Stan", class = "mcmclab_error_lacking")
  }
  for (name in c("data", "a b", "lp__")) {
    target <- independent(stats::setNames(list(std_normal(1)), name))
    expect_error(as_stan(target), name, class = "mcmclab_error_argument")
  }
})

test_that("draws of a joined `x` are found among its pieces", {
  set.seed(2)
  target <- independent(std_normal(1), prior_half_normal())
  x <- sample_random(target, 5)
  draws <- cbind(x, x, 0)
  colnames(draws) <- c("x_piece_1", "x_piece_2", "x[1]", "x[2]", "lp__")
  expect_equal(unname(read_draws(draws, space_of(target))$x), x)
})
