scale_3 <- rbind(c(2, 0.5, -0.3), c(0.5, 1, 0.2), c(-0.3, 0.2, 0.5))
matrix_priors <- list(
  prior_wishart(4.5, scale_3), prior_inverse_wishart(24, scale_3),
  prior_lkj(3, 1.7), prior_wishart(3, 2), prior_lkj(4, 0.8)
)

# The matrix at the unconstrained point `y`, as ?transform_unconstrain says.
matrix_at <- function(y, prior) {
  p <- sqrt(dimension(prior))
  root <- diag(p)
  if (prior$constructor == "prior_lkj") {
    root[lower.tri(root)] <- tanh(y)
    for (i in 2:p) root[i, ] <- root[i, ] * c(1, cumprod(1 - root[i, -p]^2))^0.5
  } else {
    root[lower.tri(root, TRUE)] <- y
    diag(root) <- exp(diag(root))
  }
  c(tcrossprod(root))
}

test_that("the densities are those of other formulas", {
  x <- rbind(c(1, 0.3, 0.1), c(0.3, 1, -0.4), c(0.1, -0.4, 1))
  at <- function(prior, x) log_density(prior, c(x))
  expect_equal(at(matrix_priors[[2]], x), dinv_wishart(x, 24, scale_3, TRUE))
  expect_equal(
    at(matrix_priors[[1]], x),
    dinv_wishart(solve(x), 4.5, solve(scale_3), TRUE) - 4 * log(det(x))
  )
  expect_equal(at(prior_lkj(3), x), -log(pi^2 / 2))
  expect_equal(
    at(prior_lkj(2, 3), x[1:2, 1:2]), dbeta(0.65, 3, 3, log = TRUE) - log(2)
  )
  off <- rbind(replace(c(x), 2, 0.2), c(2 - diag(3)), Inf, replace(c(x), 2, NA))
  for (prior in matrix_priors[1:3]) {
    expect_identical(log_density(prior, off), c(-Inf, -Inf, -Inf, NA))
  }
  expect_identical(at(prior_lkj(3), 2 * x), -Inf)
})

test_that("gradients and unconstrained densities follow the stated maps", {
  set.seed(1)
  for (prior in matrix_priors) {
    opened <- transform_unconstrain(prior)
    y <- sample_random(opened, 3)
    expect_equal(
      log_density_gradient(opened, y), numeric_gradient(opened, y),
      tolerance = 1e-5, ignore_attr = TRUE
    )
    y <- rnorm(dimension(opened), sd = 0.3)
    x <- matrix_at(y, prior)
    slopes <- rbind(apply(diag(1e-6, length(y)), 2, function(h) {
      (matrix_at(y + h, prior) - matrix_at(y - h, prior)) / 2e-6
    }))
    free <- informative_columns(space_of(prior))
    expect_equal(
      log_density(opened, y),
      log_density(prior, x) + log(abs(det(slopes[free, , drop = FALSE])))
    )
    along <- rbind(x + 1e-6 * slopes[, 1] + 1e-6 * slopes[, length(y)], x)
    along[2, ] <- 2 * x - along[1, ]
    for (points in list(x, along)) {
      gradient <- matrix(log_density_gradient(prior, points), ncol = length(x))
      change <- 2 * sum(gradient[1, ] * (along[1, ] - x))
      expect_lt(abs(change + diff(log_density(prior, along))), 1e-9)
    }
  }
})

test_that("draws have the moments, marginals and source of their law", {
  set.seed(2)
  for (prior in matrix_priors) {
    moments <- exact_moments(prior)
    sobol <- sample_sobol(prior, 2^14, scramble = TRUE)
    expect_equal(colMeans(sobol), moments$mean, tolerance = 0.01)
    expect_equal(drop(cov(sobol)), moments$variance, tolerance = 0.1)
    opened <- transform_unconstrain(prior)
    y <- sample_random(opened, 3000)
    expect_standard_normal(source_of(opened, y)$normal)
    expect_uniform(marginal_cdf(opened, y[, 1], 1))
    mapped <- matrix(t(apply(y, 1, matrix_at, prior)), 3000)
    for (x in list(sobol, sample_random(prior, 3000), mapped)) {
      expect_standard_normal(source_of(prior, x)$normal)
      j <- max(informative_columns(space_of(prior)))
      expect_uniform(marginal_cdf(prior, x[, j], j))
    }
  }
  others <- t(matrix(rWishart(3000, 4.5, scale_3), 9))
  expect_standard_normal(source_of(matrix_priors[[1]], others)$normal)
  heavy <- prior_inverse_wishart(3, diag(2))
  expect_identical(mean(heavy), c(Inf, NaN, NaN, Inf))
  expect_error(
    quantile(matrix_priors[[1]], 0.5, 2),
    class = "mcmclab_error_no_closed_form"
  )
})

test_that("nearly singular draws stay in the support", {
  set.seed(3)
  for (prior in list(
    prior_wishart(2.01, scale_3), prior_inverse_wishart(2.01, scale_3),
    prior_lkj(5, 0.01),
    prior_wishart(50, diag(10^seq(-20, 20, length.out = 45)))
  )) {
    expect_true(all(is.finite(log_density(prior, sample_random(prior, 300)))))
  }
})

test_that("the checks judge matrices and classes", {
  set.seed(4)
  prior <- independent(
    Sigma = matrix_priors[[2]], R = prior_lkj(2), z = prior_categorical(1:3)
  )
  expect_identical(variable_names(prior)[c(4, 14)], c("Sigma[1,2]", "z"))
  draws <- function(df) {
    r <- runif(4000, -1, 1)
    sigma <- apply(rWishart(4000, df, solve(scale_3)), 3, solve)
    unname(cbind(t(sigma), 1, r, r, 1, sample(3, 4000, TRUE, 1:3)))
  }
  expect_false(check_draws(draws(24), prior)$verdict == "fail")
  expect_identical(check_draws(draws(22), prior)$verdict, "fail")
  refresh <- function(df) function(x) rWishart(1, df, scale_3)[, , 1]
  expect_passes(check_kernel(refresh(4.5), matrix_priors[[1]]))
  expect_identical(check_kernel(refresh(4), matrix_priors[[1]])$verdict, "fail")
})

test_that("bad parameters are named", {
  expect_argument_error(prior_wishart(2, scale_3), "`df`")
  expect_argument_error(prior_inverse_wishart(5, -scale_3), "`S` must be pos")
  expect_argument_error(prior_wishart(5, 1:4), "`S` must be a square")
  expect_argument_error(prior_lkj(1), "`dimension`")
})
