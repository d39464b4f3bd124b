skip_on_cran()
client <- source(system.file("client", "install.R", package = "mcmclab"))$value

test_that("C gives R's log densities and gradients, on any number of threads", {
  set.seed(1)
  for (target in list(every_kind(), std_normal(2000) |> transform_funnel())) {
    x <- rbind(sample_random(target, 200), Inf, NA)
    want <- log_density(target, x, gradient = TRUE)
    got <- client("densities", target, t(x), 1)
    expect_equal(
      got, rbind(c(want), t(attr(want, "gradient"))),
      tolerance = 1e-12
    )
    expect_identical(client("densities", target, t(x), 2), got)
  }
})

test_that("C refuses what it cannot evaluate", {
  custom <- transform_cubic(std_normal(1))
  expect_error(
    client("densities", custom, 0, 1), "calls R",
    class = "mcmclab_error"
  )
  expect_error(client("densities", 1, 0, 1), class = "mcmclab_error_argument")
})

test_that("C draws R's values from R's seed", {
  seeded <- function(code) c(withr::with_seed(1, code))
  priors <- one_of_each_prior()
  for (law in seq_along(priors)) {
    fixed <- priors[[law]]$arguments
    generator <- paste0("r", node_of(priors[[law]])$routine)
    varying <- fixed
    varying[[length(fixed)]] <- seq(0.5, 3, length.out = 2000)
    for (params in list(fixed, varying)) {
      expect_identical(
        seeded(client("filled_draws", law, 2000, params)),
        seeded(do.call(generator, c(2000, params)))
      )
    }
  }
  for (n in c(1, 200)) {
    expect_identical(
      seeded(client("dirichlet_draws", n, c(0.1, 2, 3), TRUE)),
      seeded(rdirichlet(n, c(0.1, 2, 3), log = TRUE))
    )
  }
})

test_that("C draws R's vectors and matrices from R's seed", {
  expect_same <- function(routine, f, ...) {
    want <- withr::with_seed(1, f(...))
    expect_identical(c(withr::with_seed(1, client(routine, ...))), c(want))
  }
  set.seed(1)
  Q <- rWishart(50, 6, diag(3))
  b <- matrix(rnorm(150), 50)
  for (n in c(1, 50)) {
    rows <- b[1:n, , drop = FALSE]
    expect_same("normal_draws", rmvn_canonical, n, rows, Q[, , 1:n])
    expect_same("wishart_draws", rinv_wishart, n, 4.5, Q[, , 1:n])
    expect_same("class_draws", rcat_log, n, rows)
  }
  expect_same("regression_draw", rregression, b, b[, 1]^2, 2, Q[, , 1], b[1, ])
  expect_same("regression_draw", rregression, t(b), b[1, ], 2, exp(b[, 1]), 0)
  expect_identical(
    c(withr::with_seed(1, client("filled_draws", 8, 9, list(3, 2)))),
    withr::with_seed(1, rinv_gamma(9, 3, 2))
  )
  expect_lt(
    dkw_ratio(
      client("single_draws", 8, matrix(c(3, 2), 2, 5000), FALSE),
      "inv_gamma", c(3, 2)
    ),
    1
  )
  Q[1, 1, 7] <- -1
  for (bad in list(
    client("normal_draws", 50, b, Q), client("normal_draws", 7, b, diag(3)),
    client("wishart_draws", 2, 1, diag(3)), client("class_draws", 7, b),
    client("regression_draw", t(b), b[1, ], 1, 0, 0)
  )) {
    expect_true(all(is.na(bad)) && attr(bad, "status") == 1)
  }
})

test_that("single draws and long fills follow their laws", {
  set.seed(2)
  priors <- c(one_of_each_prior(), list(prior_dirichlet(c(0.5, 2, 3))))
  for (law in seq_along(priors)) {
    theta <- unlist(priors[[law]]$arguments)
    x <- if (law == length(priors)) {
      client("dirichlet_draws", 5000, theta[1:3], FALSE)
    } else {
      client("single_draws", law, matrix(theta, length(theta), 5000), law > 3)
    }
    u <- cbind(marginal_cdf(priors[[law]], x))[, 1]
    expect_gt(ks.test(u, "punif")$p.value, 1e-4)
  }
})

test_that("invalid parameters give NaN and a status", {
  refused <- structure(rep(NaN, 3), status = 1L)
  expect_identical(client("filled_draws", 7, 3, list(-1, 0)), refused)
  expect_identical(client("filled_draws", 7, 3, list(c(1, 2), 0)), refused)
  expect_identical(client("single_draws", 6, matrix(c(1, -1, 1)), FALSE), NaN)
})

test_that("the example samplers are right", {
  set.seed(3)
  target <- std_normal(2) |> transform_banana(0.3)
  expect_passes(check_draws(client("mala", target, c(0, 0), 1e5, 0.8), target))
  x <- rnorm(8)
  expect_passes(check_joint(
    std_normal(1), function(beta) as.double(runif(8) < plogis(beta * x)),
    function(beta, y) client("logistic_step", beta, x, y)
  ))
})

test_that("seeding inside GetRNGstate() repeats no number of either stream", {
  for (kind in c("Mersenne-Twister", "L'Ecuyer-CMRG")) {
    run <- function() {
      lapply(c(0, 1, 3, 6, 0), \(count) client("mixed_uniforms", 10, count))
    }
    u <- withr::with_seed(1, c(run(), runif(20)), .rng_kind = kind)
    expect_identical(anyDuplicated(unlist(u)), 0L)
    expect_identical(withr::with_seed(1, run(), .rng_kind = kind), u[1:5])
  }
})

test_that("seeding obeys a .Random.seed that was put back", {
  run <- function() c(client("filled_draws", 2, 3, list(1)), runif(1))
  set.seed(1)
  saved <- .Random.seed
  first <- run()
  assign(".Random.seed", saved, globalenv()) # nolint: object_name_linter.
  expect_identical(run(), first)
})

test_that("an Rcpp client may include the header first, and use R's stream", {
  skip_if_not_installed("Rcpp")
  makevars <- withr::local_tempfile(lines = "CXXFLAGS = -O0")
  withr::local_envvar(R_MAKEVARS_USER = makevars)
  Rcpp::sourceCpp(
    system.file("client", "probit.cpp", package = "mcmclab"),
    env = environment()
  )
  set.seed(4)
  x <- rnorm(8)
  expect_passes(check_joint(
    std_normal(1), function(beta) as.double(runif(8) < pnorm(beta * x)),
    function(beta, y) probit_chain(beta, x, y, 2)[2]
  ))
  # Without data, the draws are R's normals themselves.
  normals <- replicate(3, probit_chain(0, numeric(), numeric(), 2000))
  expect_identical(anyDuplicated(c(normals)), 0L)
})
