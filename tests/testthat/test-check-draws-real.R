# Runs as real samplers and files leave them.

test_that("variables are matched by name, in any shape", {
  set.seed(1)
  named <- independent(a = std_normal(1), b = transform_shift(std_normal(1), 5))
  x <- data.frame(b = rnorm(2000, 5), a = rnorm(2000))
  expect_draws(x, named, "pass")
  expect_draws(setNames(x, c("B", " A")), named, "pass")
  expect_draws(setNames(x, c("a", "b")), named, "fail")
  expect_draws(stack(x), named, "pass")
  expect_error(check_draws(data.frame(a = x$a, c = x$b), named), "lack `b`")
  long <- data.frame(Var1 = 1:200, Var2 = rep(1:3, each = 200), v = rnorm(600))
  expect_error(check_draws(long, std_normal(3)), "long form")

  .S3method("unwrap_draws", "boxed_fit", function(x, ...) x$inside)
  expect_draws(structure(list(inside = x), class = "boxed_fit"), named, "pass")
  jags <- lapply(x, \(v) structure(array(v, c(1, 1000, 2)), class = "mcarray"))
  expect_equal(expect_draws(jags, named, "pass")$n_chains, 2)
})

test_that("dependence that the order of rows hides is allowed for", {
  set.seed(2)
  resampled <- function(sd) {
    x <- 4 * normal_rows(5000, 2)
    x[sample(5000, 5000, TRUE, exp(rowSums(x^2) * (1 / 16 - 1 / sd^2) / 2)), ]
  }
  target <- std_normal(2)
  expect_draws(resampled(1), target, not_fail, "recur out of order")
  expect_draws(resampled(1.8), target, "fail", "too large")
  for (scale in c(0.3, 6)) {
    x <- run_chain(kernel_rwm(target, scale), rnorm(2), 1e4)
    expect_draws(x[sample(1e4), ], target, not_fail)
  }
  noise <- autoregression(1000, 2, 0.5)
  chains <- lapply(1:16, function(i) noise + rnorm(1) * 0.5^(1:1000))
  expect_draws(chains, target, not_fail)
  chains <- lapply(1:8, \(i) 0.8 * noise + 0.6 * normal_rows(1000, 2))
  expect_draws(chains, target, not_fail, "move together")
  walkers <- array(t(autoregression(400, 100, 0.98)), c(100, 400, 1))
  expect_draws(walkers, std_normal(1), not_fail, "chains by iterations")
  x <- sample(autoregression(4000, 1, 0.95))
  extracted <- list(x = array(x), lp__ = array(-x^2 / 2))
  expect_draws(extracted, std_normal(1), not_fail, "pass the fit itself")
  expect_draws(rnorm(2000, 1), std_normal(1), "fail", "sampling order")
})

test_that("right draws pass as they are saved, and wrong ones still fail", {
  set.seed(3)
  narrow <- prior_normal(1000, 0.1)
  expect_draws(signif(rnorm(4000, 1000, 0.1), 6), narrow, "pass")
  expect_draws(signif(rnorm(4000, 1000, 0.13), 6), narrow, "fail", "too large")
  targets <- list(
    prior_truncated_normal(100 / 3, Inf), prior_beta(1, 0.2),
    prior_lkj(3, 1), prior_wishart(4, diag(2)), prior_dirichlet(c(0.5, 1, 2))
  )
  for (target in targets) {
    expect_draws(signif(sample_random(target, 3000), 6), target, "pass")
  }
  expect_draws(round(rexp(4000), 3), prior_gamma(1, 1), "pass")
})

test_that("what leaves the moments alone does not pass", {
  set.seed(4)
  x <- normal_rows(2000, 20)
  wrong <- function(column, verdict, words) {
    x[, 7] <- column
    expect_draws(x, std_normal(20), verdict, words)
  }
  wrong(replace(x[, 7], 500, 9), "fail", "further out")
  wrong(round(2 * x[, 7]) / 2, c("fail", "inconclusive"), "x7")
  wrong(round(x[, 7], 1), "inconclusive", "x7 .* lattice")
  wrong(x[, 3] * sign(x[, 7]), "fail", "x3 and the square of x7")
  wrong(abs(x[, 7]) * sign(x[, 2] * x[, 11]), "fail", "x2 and x7 and x11")
  wrong(replace(x[, 7], sample(2000, 20), 0), "fail", "x7 .* exactly 0")
  clamped <- pmin(pmax(rnorm(2e4), -3), 3)
  expect_draws(clamped, prior_truncated_normal(-3, 3), "fail", "clamped")
  chains <- lapply(1:20, function(i) normal_rows(1000, 2) + (i == 7))
  expect_draws(chains, std_normal(2), "fail", "in chain 7,")
  lost <- as.data.frame(x[, 1:2])
  lost[c(50, 900), ] <- NA
  expect_draws(lost, std_normal(2), "inconclusive", "2 rows of NA")
  mixed <- independent(z = prior_categorical(c(0.9, 0.1)), x = std_normal(1))
  expect_draws(cbind(z = 1, x = x[, 1]), mixed, "inconclusive", "moves in z")
})

test_that("the diagnosis says what is plain to see", {
  set.seed(5)
  funnel <- transform_funnel(std_normal(3))
  x <- sample_random(funnel, 3000)
  expect_draws(x[x[, 1] > -1, ], funnel, "fail", "never takes x1 below .* 1.%")
  slow <- cbind(rnorm(3000), autoregression(3000, 1, 0.99))
  expect_draws(slow, std_normal(2), "inconclusive", "x2")
  at <- function(mean) transform_shift(std_normal(2), mean)
  expect_draws(
    sample_random(at(c(0, 4)), 2000), mix(at(c(0, 4)), at(c(4, 0))), "fail",
    "label switching"
  )
  even <- sample_sobol(std_normal(1), 4096, scramble = FALSE)
  check <- check_draws(sample(even) + 0.12, std_normal(1), alpha = 1e-20)
  expect_match(check$diagnosis[1], "Suspicious")
})

test_that("steps that chains share by their seed are no atom", {
  set.seed(1)
  chains <- lapply(1:8, function(i) c(i, 0.25, 0.5, rnorm(500)))
  ties <- function(chains) {
    x <- matrix(unlist(chains))
    run <- list(x = x, lengths = lengths(chains), rounding = find_rounding(x))
    find_ties(run, 1)$atoms$value
  }
  expect_identical(ties(chains), 0.25)
  expect_null(ties(lapply(chains, replace, 1, 0)))
})

test_that("chains that share a seed are found when they are stacked", {
  set.seed(1)
  kernel <- kernel_rwm(std_normal(2), 1.7)
  run <- function(i) run_chain(kernel, c(i / 4, 0), 2000)
  shared <- do.call(rbind, lapply(1:8, function(i) with_seed(1, run(i))))
  expect_draws(shared, std_normal(2), not_fail, "8 stacked chains")
  expect_equal(stacked_lengths(shared[-(1:300), 1]), c(1700, rep(2000, 7)))
  own <- do.call(rbind, lapply(1:8, run))
  for (v in list(own[, 1], sort(own), sample_sobol(std_normal(1), 4096))) {
    expect_length(stacked_lengths(v), 1)
  }
})

test_that("chains that take turns down the rows are taken apart", {
  set.seed(11)
  chains <- autoregression(200, 16, 0.9)
  check <- check_draws(c(t(chains)), std_normal(1), alpha = 1e-5)
  expect_identical(check$n_chains, 16L)
  expect_false(check$verdict == "fail")
})

test_that("a fail says that columns were taken by position", {
  set.seed(12)
  target <- independent(a = std_normal(1), b = prior_normal(5, 1))
  check <- check_draws(cbind(u = rnorm(500, 5), v = rnorm(500)), target)
  expect_match(check$diagnosis, "by position, as `a`, `b`", all = FALSE)
})

test_that("a few far draws bar a pass, though each alone might be chance", {
  set.seed(13)
  x <- rnorm(2000)
  x[1:4 * 400] <- c(5, -5, 5.1, -5.1)
  expect_false(check_draws(x, std_normal(1))$verdict == "pass")
})
