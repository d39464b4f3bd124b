# A count and its rate.
rate_and_count <- function(log_density = TRUE, sample = TRUE) {
  target_custom(
    if (log_density) function(x) dpois(x$n, x$rate, log = TRUE) - x$rate,
    like = list(rate = 1, n = 0L), lower = 0,
    sample = if (sample) {
      function() {
        rate <- rexp(1)
        list(rate = rate, n = rpois(1, rate))
      }
    }
  )
}

gamma_and_normal <- target_custom(
  function(x) 7 + 2 * log(x$s) - x$s - sum(x$b^2) / 2, list(s = 1, b = c(0, 0)),
  gradient = function(x) list(b = -x$b, s = 2 / x$s - 1),
  sample = function() list(s = rgamma(1, 3), b = rnorm(2)), lower = c(s = 0)
)

test_that("the user's functions see only whole points of the support", {
  target <- rate_and_count()
  x <- rbind(c(2, 1), c(-1, 1), c(2, 0.5), c(Inf, 1), c(NA, 1))
  expect_equal(
    log_density(target, x), c(dpois(1, 2, log = TRUE) - 2, rep(-Inf, 3), NA)
  )
  seen <- NULL
  like <- list(m = diag(2), on = TRUE, g = list(f = factor("b", c("a", "b"))))
  spy <- target_custom(function(x) length(seen <<- x), like)
  log_density(spy, c(1, 0, 0, 1, 1, 2))
  expect_identical(seen, like)
  expect_equal(log_density(spy, c(1, 0, 0, 1, 1, 3)), -Inf)
})

test_that("it works with transforms, products and the other verbs", {
  set.seed(1)
  free <- transform_unconstrain(gamma_and_normal) |> transform_linear(2)
  x <- sample_random(free, 5)
  expect_equal(
    unname(log_density_gradient(free, x)), numeric_gradient(free, x),
    tolerance = 1e-6
  )
  expect_equal(
    log_density(free, c(2, 0, 0)), 7 + 3 - exp(1) - 3 * log(2)
  )
  joint <- independent(gamma_and_normal, z = std_normal(1))
  expect_identical(variable_names(joint), c("s", "b[1]", "b[2]", "z"))
  mean <- expectation(joint, function(x) x[, "s"], 2^12)
  expect_lt(abs(mean$estimate - 3), 7 * mean$std_error)
  expect_identical(
    hdr_levels(joint, 0.5, 256),
    withr::with_seed(2, hdr_levels(joint, 0.5, 256))
  )
})

test_that("what it lacks is named", {
  lacks <- function(code, what) {
    expect_error(code, what, class = "mcmclab_error_lacking")
  }
  target <- rate_and_count(sample = FALSE)
  lacks(sample_random(target, 1), "exact draws")
  lacks(check_kernel(identity, target), "`target` lacks exact draws")
  lacks(check_joint(target, identity, function(x, y) x), "`prior` lacks exact")
  lacks(log_density_gradient(target, c(1, 1)), "gradient")
  lacks(kernel_hmc(target, 1, 1), "gradient")
  lacks(sample_sobol(gamma_and_normal, 1), "Sobol")
  lacks(from_hypercube(gamma_and_normal, 1:3 / 4), "Sobol")
  lacks(mix(gamma_and_normal, std_normal(3)), "constant")
  lacks(transform_shift(target, 1), "discrete")
  lacks(log_density(rate_and_count(FALSE), c(1, 1)), "log density")
  expect_error(mean(target), class = "mcmclab_error_no_closed_form")
})

test_that("bad functions, points and bounds are named", {
  flat <- function(x) 0
  bad <- function(code, words) {
    expect_error(code, words, class = "mcmclab_error_argument")
  }
  bad(target_custom(NULL, 0), "`log_density`")
  bad(target_custom(identity, c(0, 0)), "one number")
  bad(target_custom(function(x) -Inf, 0), "positive density")
  bad(target_custom(flat, c(a = 0, b = -1), lower = 0), "`b` is -1")
  bad(target_custom(flat, list(a = 0), lower = c(`{b}` = 0)), "`\\{b\\}`")
  bad(target_custom(flat, 0, lower = 1, upper = 0), "above `lower`")
  bad(target_custom(flat, list(w = 1:2 / 2), domains = c(w = "simplex")), "`w`")
  bad(sample_random(target_custom(flat, 1L, sample = \() 0.5), 1), "0.5")
  bad(sample_random(target_custom(flat, 1, sample = \() 1:2), 1), "2 numbers")
  bad(gradient_fn(target_custom(flat, 1, \(x) "a"))(1), "`gradient\\(\\)`")
})

test_that("reference kernels keep the shape of its points, and pass", {
  set.seed(2)
  target <- rate_and_count()
  walk <- kernel_rwm(target, 1)
  expect_type(walk(list(n = 1L, rate = 2), 5)$n, "integer")
  expect_passes(check_kernel(walk, target, budget = 12000))
  hmc <- kernel_hmc(transform_unconstrain(gamma_and_normal), 0.5, 2)
  run <- run_chain(hmc, list(s = 0, b = c(0, 0)), 3000)
  run[, "s"] <- exp(run[, "s"])
  expect_passes(check_draws(run, gamma_and_normal, alpha = 1e-5))
})

test_that("a discrete variable is tested by the masses of its values", {
  set.seed(3)
  masses <- c(0.2, 0.2, 0.2, 0.2, 0.2)
  draw <- function(n, prob) factor(sample(5, n, TRUE, prob), 1:5, letters[1:5])
  target <- target_custom(
    NULL, list(z = draw(1, masses)),
    sample = function() list(z = draw(1, masses))
  )
  right <- check_draws(as.integer(draw(4000, masses)), target, alpha = 1e-5)
  expect_passes(right)
  expect_match(right$diagnosis, "percentage points in the share")
  # The mean and variance of the codes are right.
  wrong <- masses + c(1, -4, 6, -4, 1) / 50
  check <- check_draws(as.integer(draw(4000, wrong)), target)
  expect_match(check$diagnosis[1], "share of z = [bcd] is")
  check <- check_kernel(function(x) list(z = draw(1, wrong)), target)
  expect_match(check$diagnosis[1], "share of z = [bcd] is")
  check <- check_kernel(function(x) list(z = 6), target)
  expect_match(check$diagnosis[1], "outside the support")
})

test_that("a symmetric matrix is tested once an entry", {
  set.seed(4)
  wishart <- function(df) list(S = rWishart(1, df, diag(2))[, , 1])
  target <- target_custom(
    function(x) log(det(x$S)) - sum(diag(x$S)) / 2, wishart(5),
    sample = function() wishart(5), domains = c(S = "positive_definite")
  )
  expect_equal(log_density(target, c(1, 2, 2, 1)), -Inf)
  check <- check_kernel(function(x) wishart(6), target)
  expect_identical(check$verdict, "fail")
  expect_false(any(grepl("S[1,2]", check$statistics$quantity, fixed = TRUE)))
})

test_that("a density known up to a constant is plotted normalised", {
  skip_if_not_installed("ggplot2")
  target <- target_custom(\(x) 500 - x^2 / 2, 0, sample = \() rnorm(1))
  curve <- plot(target)$data
  expect_equal(curve$density, dnorm(curve$x), tolerance = 0.01)
  expect_no_error(ggplot2::ggplot_build(plot(rate_and_count())))
})

test_that("a variable's elements are found by name, and keep their shape", {
  like <- list(p = c(a = 0, b = 0))
  target <- target_custom(function(x) -x$p[["a"]]^2, like)
  expect_identical(log_density(target, list(p = c(b = 5, a = 1))), -1)
  wide <- target_custom(function(x) 0, list(m = matrix(0, 2, 3)))
  expect_error(log_density(wide, list(m = matrix(0, 3, 2))), "3 by 2")
})
