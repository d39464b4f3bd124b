# Each prior beside base R's density and CDF.
common_priors <- list(
  list(prior_normal(1, 2), \(x) dnorm(x, 1, 2), \(x) pnorm(x, 1, 2)),
  list(
    prior_student_t(7, 1, 2), \(x) dt((x - 1) / 2, 7) / 2,
    \(x) pt((x - 1) / 2, 7)
  ),
  list(prior_uniform(-1, 3), \(x) dunif(x, -1, 3), \(x) punif(x, -1, 3)),
  list(prior_gamma(2.5, 3), \(x) dgamma(x, 2.5, 3), \(x) pgamma(x, 2.5, 3)),
  list(
    prior_inverse_gamma(9, 3), \(x) dgamma(1 / x, 9, 3) / x^2,
    \(x) pgamma(1 / x, 9, 3, lower.tail = FALSE)
  ),
  list(prior_beta(2, 5.5), \(x) dbeta(x, 2, 5.5), \(x) pbeta(x, 2, 5.5))
)

test_that("the usual priors are base R's laws, through every verb", {
  set.seed(1)
  p <- c(0.001, 0.3, 0.5, 0.9)
  for (case in common_priors) {
    prior <- case[[1]]
    x <- quantile(prior, p)
    expect_equal(case[[3]](x), p)
    expect_equal(marginal_cdf(prior, x), p)
    expect_equal(c(from_hypercube(prior, p)), x)
    expect_equal(log_density(prior, x), log(case[[2]](x)))
    expect_equal(
      log_density_gradient(prior, x), c(numeric_gradient(prior, matrix(x))),
      tolerance = 1e-6
    )
    expect_uniform(case[[3]](sample_random(prior, 2e4)))
    expect_uniform(case[[3]](sample_sobol(prior, 4096)))

    ends <- quantile(prior, 0:1)
    got <- exact_moments(prior)
    standard <- vapply(1:4, function(k) {
      power <- \(x) ((x - got$mean) / sqrt(got$variance))^k * case[[2]](x)
      integrate(power, ends[1], ends[2], rel.tol = 1e-9)$value
    }, 0)
    expect_equal(
      standard, c(0, 1, got$skewness, got$excess_kurtosis + 3),
      tolerance = 1e-7
    )

    opened <- transform_unconstrain(prior)
    y <- quantile(opened, p)
    logs <- log(cbind(x - ends[1], 1 / (ends[2] - x)))[, is.finite(ends)]
    expect_equal(y, if (length(logs) == 0) x else rowSums(cbind(logs)))
    expect_equal(eval(str2lang(format(prior))), prior)
  }
})

test_that("they keep their tails at extreme parameters", {
  p <- 10^-c(200, 30, 8, 1)
  for (shapes in list(c(1.5, 1e7), c(1e4, 50), c(500, 700), c(1e9, 2e9))) {
    prior <- prior_beta(shapes[1], shapes[2])
    x <- expect_silent(quantile(prior, p))
    expect_equal(log(pbeta(x, shapes[1], shapes[2])), log(p))
  }
  expect_equal(quantile(prior_beta(1, 1), 1e-290) / 1e-290, 1)
  expect_equal(quantile(prior_beta(1e-3, 1), 0.55) / 0.55^1000, 1)
  expect_equal(pt(quantile(prior_student_t(0.9), p), 0.9, log.p = TRUE), log(p))
  expect_equal(quantile(prior_student_t(Inf), p), qnorm(p))
  for (vague in list(
    prior_gamma(1e-3, 1e-3), prior_inverse_gamma(1e-3, 1e-3),
    prior_beta(1e-3, 2e-3)
  )) {
    opened <- transform_unconstrain(vague)
    expect_uniform(marginal_cdf(opened, withr::with_seed(1, {
      sample_random(opened, 5000)
    })))
  }
})

test_that("a categorical prior has its classes, through every verb", {
  set.seed(2)
  prob <- c(0, 0.1, 0.2, 0, 0.7, 0)
  prior <- prior_categorical(10 * prob)
  expect_equal(
    exp(log_density(prior, c(1:6, 2.5, 0, 7, Inf, NA))), c(prob, 0, 0, 0, 0, NA)
  )
  expect_equal(marginal_cdf(prior, c(-Inf, 2, 3.5, 9)), c(0, 0.1, 0.3, 1))
  expect_identical(quantile(prior, c(0, 0.1, 0.3, 0.31, 1)), c(2, 2, 3, 5, 5))
  expect_identical(c(from_hypercube(prior, c(0, 0.2, 1))), c(2, 3, 5))
  expect_equal(c(mean(prior), exact_moments(prior)$variance), c(4.3, 1.21))
  x <- sample_random(prior, 2e4)
  expect_uniform(cumsum(prob)[x] - runif(2e4) * prob[x])
  expect_standard_normal(source_of(prior, x)$normal)
  expect_argument_error(transform_unconstrain(prior), "discrete")
})

test_that("bad parameters are named", {
  expect_argument_error(prior_normal(0, 0), "`sd`")
  expect_argument_error(prior_student_t(3, Inf), "`mean`")
  expect_argument_error(prior_uniform(1, 1), "`b`")
  expect_argument_error(prior_gamma(1, -1), "`rate`")
  expect_argument_error(prior_inverse_gamma(0), "`shape`")
  expect_argument_error(prior_beta(1, 0), "`b`")
  expect_argument_error(prior_categorical(c(0, 0)), "`prob`")
})
