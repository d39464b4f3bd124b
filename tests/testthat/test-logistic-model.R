binary_log_joint <- function(model, beta) {
  link <- if (model$link == "probit") pnorm else plogis
  eta <- tcrossprod(model$X * (2 * model$y - 1), beta)
  colSums(link(eta, log.p = TRUE)) +
    colSums(dnorm(t(beta), 0, model$beta_sd, log = TRUE))
}

gearbox <- function(columns, beta_sd = 2.5, link = "logit") {
  x <- cbind(1, scale(mtcars[columns]))
  list(y = mtcars$am, X = x, beta_sd = beta_sd, link = link)
}

test_that("evidence, density and draws match a plain grid", {
  set.seed(1)
  separated <- list(
    y = 1:8 > 4, X = cbind(1, 1:8 - 4.5), beta_sd = c(1, 2), link = "logit"
  )
  grid <- as.matrix(expand.grid(-90:90 / 10, -160:160 / 10))
  for (model in list(gearbox("wt"), gearbox("hp", 3, "probit"), separated)) {
    target <- do.call(target_logistic_model, model)
    truth <- summed_moments(grid, binary_log_joint(model, grid) + log(0.01))
    expect_lt(abs(log_evidence(target) - truth$log_evidence), 1e-8)
    expect_moments(sample_random(target, 1e5), truth)
    x <- rbind(sample_random(target, 5), c(30, -50))
    expect_equal(
      log_density(target, x) + log_evidence(target), binary_log_joint(model, x),
      tolerance = 1e-12
    )
    expect_equal(
      unname(log_density_gradient(target, x)), numeric_gradient(target, x),
      tolerance = 1e-7
    )
  }
})

test_that("the chances of all responses sum to 1", {
  x <- cbind(1, c(-1, 0.5, 2), c(1, -1, 0.3), c(0, 1, 0.5))
  responses <- asplit(as.matrix(expand.grid(0:1, 0:1, 1)), 1)
  chances <- vapply(responses, function(y) {
    exp(log_evidence(target_logistic_model(y, x, beta_sd = 0.7)))
  }, 0)
  # The other four are their mirror images.
  expect_lt(abs(2 * sum(chances) - 1), 1e-8)
})

test_that("a probit of three rows has an orthant's probability", {
  x <- cbind(1, c(-1, 0.5, 2), c(1, -1, 0.3))
  correlation <- cov2cor(diag(3) + tcrossprod(x))
  orthant <- 1 / 8 + sum(asin(correlation[upper.tri(correlation)])) / (4 * pi)
  target <- target_logistic_model(c(1, 1, 1), x, 1, "probit")
  expect_lt(abs(log_evidence(target) - log(orthant)), 1e-8)
})

test_that("a first tangent behind a steep wall is mended", {
  x <- cbind(c(0.8425, 0.9464, 1.198), c(-0.5667, -1.643, -0.3621))
  model <- list(design = x, beta_sd = c(89, 89), probit = TRUE)
  model$frame <- binary_frame(model)
  expect_gt(max(first_envelope(model)$log_mass), 1e3)
  expect_lt(binary_envelope(model)$tries, 10)
})

test_that("a refined envelope tiles the space and covers the posterior", {
  set.seed(1)
  model <- gearbox(c("wt", "qsec", "mpg", "drat", "gear", "hp"), 15)
  target <- do.call(target_logistic_model, model)
  params <- node_of(target)$params
  cells <- params[[7]]
  expect_gt(length(unique(cells[7, ])), 3)
  beta <- rbind(sample_random(target, 100), matrix(rnorm(700, 0, 30), 100))
  likelihood <- binary_log_joint(model, beta) -
    rowSums(dnorm(beta, 0, 15, log = TRUE))
  gaps <- vapply(1:200, function(i) {
    w <- solve(params[[5]], beta[i, ] - params[[4]])
    own <- which(colSums(cells[1:7, ] < w & w < cells[8:14, ]) == 7)
    stopifnot(length(own) == 1)
    sum(cells[15:22, own] * c(w, 1)) - likelihood[[i]]
  }, 0)
  expect_gt(min(gaps), -1e-9)
  expect_lt(stein_z(target, sample_random(target, 2e4)), 5.5)
})

test_that("ten coefficients have exact draws, and own up to a rough constant", {
  set.seed(1)
  x <- matrix(rnorm(500), 50)
  # Rows that each touch one coefficient make the evidence a product.
  x <- x * (col(x) == rep(1:10, 5))
  target <- target_logistic_model(rep(1, 50), x)
  each <- vapply(1:10, function(j) {
    integrate(Vectorize(function(beta) {
      prod(plogis(x[x[, j] != 0, j] * beta)) * dnorm(beta, 0, 2.5)
    }), -Inf, Inf, rel.tol = 1e-10)$value
  }, 0)
  expect_identical(variable_names(target), sprintf("beta[%d]", 1:10))
  expect_lt(stein_z(target, sample_random(target, 2e4)), 5.5)
  expect_error(log_evidence(target, 1e-8), class = "mcmclab_error_inexact")
  expect_error(mix(target, target), class = "mcmclab_error_lacking")
  expect_error(sample_sobol(target, 4), class = "mcmclab_error_lacking")
  expect_error(from_hypercube(target, 0.5), class = "mcmclab_error_lacking")
  evidence <- log_evidence(target)
  expect_lt(abs(evidence - sum(log(each))), 2 * attr(evidence, "error"))
  expect_lt(attr(evidence, "error"), 0.02)
})

test_that("responses are taken as users hold them, or refused", {
  x <- cbind(1, mtcars$wt)
  set.seed(1)
  stream <- .Random.seed
  clean <- target_logistic_model(mtcars$am, x)
  expect_identical(.Random.seed, stream)
  expect_identical(target_logistic_model(mtcars$am == 1, x), clean)
  expect_identical(target_logistic_model(factor(mtcars$am), x), clean)
  loaded <- unserialize(serialize(clean, NULL))
  expect_identical(fixed_draws(loaded, 8), fixed_draws(clean, 8))
  expect_passes(check_draws(sample_random(clean, 4000), clean, alpha = 1e-5))
  refused <- function(pattern, ...) {
    expect_error(target_logistic_model(...), pattern, class = "mcmclab_error")
  }
  refused("2 at position 1", mtcars$am + 1, x)
  refused("NA at position 2", replace(mtcars$am, 2, NA), x)
  refused("two levels", factor(mtcars$cyl), x)
  refused("beta_sd", mtcars$am, x, Inf)
  refused("at most 10 coefficients", mtcars$am, mtcars)
  refused("link", mtcars$am, x, link = "log")
})

test_that("a subset of a factor may have unused levels", {
  rows <- 51:150
  design <- cbind(1, iris$Sepal.Width[rows])
  level <- function(y) log_density(target_logistic_model(y, design), c(-1, 0.3))
  species <- iris$Species[rows]
  expect_equal(level(species), level(species == "virginica"))
  expect_error(
    target_logistic_model(iris$Species, iris$Sepal.Width), "one that uses 3",
    class = "mcmclab_error_argument"
  )
})

test_that("a prior that names the columns is matched to them", {
  x <- cbind(one = 1, wt = mtcars$wt)
  model <- function(sd) target_logistic_model(mtcars$am, x, sd)
  expect_identical(model(c(wt = 1, one = 5)), model(c(5, 1)))
  expect_error(model(c(wt = 1)), "`wt` alone", class = "mcmclab_error_argument")
})
