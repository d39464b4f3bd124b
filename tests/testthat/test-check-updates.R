pair <- function(s) -(s$a^2 - 1.2 * s$a * s$b + s$b^2) / 1.28
pair_init <- list(a = 1, b = 0)
draw_a <- function(s) replace(s, "a", stats::rnorm(1, 0.6 * s$b, 0.8))
draw_b <- function(s) replace(s, "b", 0.6 * s$a + 0.8 * stats::rnorm(1))
normal <- function(x) -sum(x^2) / 2

verdicts_of <- function(...) {
  updates <- check_updates(...)$updates
  stats::setNames(updates$verdict, updates$variables)
}

advice_of <- function(...) paste(check_updates(...)$updates$advice)

test_that("a wrong update is named, with its line and its parameters", {
  file <- withr::local_tempfile(fileext = ".R", lines = c(
    "rinvgamma <- function(n, shape, rate) 1 / rgamma(n, shape, rate)",
    "function(s, y) {",
    "  s$mu <- rnorm(1, mean(y), sqrt(s$s2 / 30))",
    "  s$s2 <- rinvgamma(1, 14, sum((y - s$mu)^2) / 2)",
    "  s",
    "}"
  ))
  sweep <- source(file, local = TRUE, keep.source = TRUE)$value
  level <- function(s, y) {
    sum(dnorm(y, s$mu, sqrt(s$s2), log = TRUE)) - log(s$s2)
  }
  set.seed(1)
  check <- check_updates(sweep, level, list(mu = 5, s2 = 1), PlantGrowth$weight)
  expect_equal(check$verdict, "fail")
  expect_equal(check$updates$verdict, c("right", "wrong"))
  expect_equal(check$updates$location, paste0(basename(file), ":", 3:4))
  expect_match(check$updates$call[2], "^rinvgamma")
  expect_match(check$updates$advice[2], "shape 15, not 14. The rate is right")
  expect_match(check$diagnosis, "may be in either")
  expect_output(print(check), "s2 +WRONG +rinvgamma")
  skip_if_not_installed("ggplot2")
  curves <- ggplot2::layer_data(plot(check))
  expect_equal(length(unique(curves$colour)), 2)
})

test_that("an error of 1 in 10,000 is caught in every kind of draw", {
  set.seed(2)
  scale <- matrix(c(2, 1, 1, 3), 2)
  shares <- c(0.2, 0.3, 0.5)
  cases <- function(k) {
    list(
      list(function(x) 1 / rgamma(3, 2, k), function(x) {
        -sum(3 * log(x) + 1 / x)
      }, 1:3 / 2),
      list(function(x) c(k * t(chol(scale)) %*% rnorm(2)), function(x) {
        -sum(x * solve(scale, x)) / 2
      }, c(1, 1)),
      list(function(x) (rnorm(2) + rnorm(2, 0, k)) / sqrt(2), normal, c(1, 1)),
      list(function(x) c(rdirichlet(1, c(2 * k, 3, 4))), function(x) {
        sum(1:3 * log(x))
      }, shares),
      list(function(x) rinv_wishart(1, 6 * k, scale)[, , 1], function(x) {
        -4.5 * log(det(x)) - sum(scale * solve(x)) / 2
      }, diag(2)),
      list(function(x) rcat_log(4, k * log(shares)), function(x) {
        sum(log(shares[x]))
      }, rep(1L, 4)),
      list(function(x) 1 + (runif(3) < 0.3 * k), function(x) {
        sum(log(c(0.7, 0.3)[x]))
      }, rep(1, 3)),
      list(function(x) rregression(diag(2), c(0, 0), k), normal, c(1, 1)),
      list(function(x) pgdraw(1, 2 * k), function(x) {
        dpg(x, 1, 2, log = TRUE)
      }, 1),
      list(function(x) {
        y <- x + rnorm(1)
        if (log(runif(1)) < k * (normal(y) - normal(x))) y else x
      }, normal, 1)
    )
  }
  for (case in cases(1)) expect_passes(do.call(check_updates, case))
  for (case in cases(1.0001)) {
    expect_equal(do.call(verdicts_of, case), c(x = "wrong"))
  }
})

test_that("auxiliary and collapsed draws are followed, and their order", {
  set.seed(3)
  half_cauchy <- function(shape) {
    function(x) 1 / rgamma(1, 1, rgamma(1, shape, 1 + 1 / x) + 2)
  }
  level <- function(x) -log(x) - log1p(x) - 2 / x
  expect_passes(check_updates(half_cauchy(1), level, 1))
  expect_match(advice_of(half_cauchy(2), level, 1), "auxiliary")
  marginal_a <- function(s) replace(s, "a", rnorm(1))
  expect_passes(
    check_updates(list(a = marginal_a, b = draw_b), pair, pair_init)
  )
  expect_equal(
    verdicts_of(list(b = draw_b, a = marginal_a), pair, pair_init),
    c(b = "right", a = "wrong")
  )
})

test_that("classic slips are recognised", {
  set.seed(4)
  gamma <- function(x) dgamma(x, 3, 2, log = TRUE)
  wide <- function(x) -x^2 / 8
  expect_match(advice_of(function(x) rnorm(1, 0, 4), wide, 1), "A variance was")
  expect_match(
    advice_of(function(x) rgamma(1, 3, 0.5), gamma, 1), "A scale was"
  )
  expect_match(advice_of(function(x) rlnorm(1), gamma, 1), "not of the family")
  on_logs <- function(x) {
    y <- x * exp(rnorm(1))
    if (runif(1) < exp(gamma(y) - gamma(x))) y else x
  }
  expect_match(advice_of(on_logs, gamma, 1), "lacks the Jacobian")
})

test_that("a draw that misses part of the support is wrong", {
  set.seed(5)
  shares <- c(0.2, 0.3, 0.5)
  label <- function(k) log(shares[k])
  half <- function(x) if (x > 0) normal(x) else -Inf
  short <- function(k) sample(2, 1, prob = shares[1:2])
  expect_match(advice_of(short, label, 1), "x = 3 has mass")
  expect_match(advice_of(function(x) rtruncnorm(1, 0.1), half, 1), "x = 0.1")
  expect_passes(check_updates(function(x) rtruncnorm(1, 0), half, 1))
})

test_that("right code that no identity settles is never accused", {
  set.seed(6)
  two_humps <- function(x) log(0.3 * dnorm(x, -1) + 0.7 * dnorm(x, 1))
  cases <- list(
    list(function(x) {
      repeat if ((z <- rnorm(1)) > 0) return(z)
    }, function(x) if (x > 0) normal(x) else -Inf, 1),
    list(function(x) sample_random(std_normal(1), 1)[1], normal, 1),
    list(function(x) {
      if (runif(1) < 0.3) rnorm(1, -1) else rnorm(1, 1)
    }, two_humps, 1),
    list(function(x) rnorm(1) / sqrt(rchisq(1, 3) / 3), function(x) {
      dt(x, 3, log = TRUE)
    }, 1),
    list(function(x) 0.6 * c(x[2], -x[1]) + 0.8 * rnorm(2), normal, c(1, 0)),
    list(function(s) {
      z <- rnorm(1)
      s$c <- rnorm(1)
      s <- draw_a(s)
      replace(s, "b", 0.6 * s$a + 0.8 * z)
    }, function(s) pair(s) + normal(s$c), c(pair_init, c = 0)),
    list(function(s) {
      s <- lapply(s, `-`)
      draw_b(draw_a(s))
    }, pair, pair_init)
  )
  for (case in cases) {
    expect_equal(do.call(check_updates, case)$verdict, "inconclusive")
  }
})

test_that("what is not settled goes to the statistical test, if it can", {
  set.seed(7)
  target <- std_normal(1)
  check <- check_updates(function(x) 1.5 * sample_random(target, 1)[1], target)
  expect_equal(check$updates$verdict, "wrong")
  expect_lt(check$p_value, 1e-5)
})

test_that("a variable that no draw updates is reported", {
  set.seed(8)
  check <- check_updates(draw_a, pair, pair_init)
  expect_equal(check$verdict, "inconclusive")
  expect_match(check$diagnosis, "No draw updates b")
  to_mean <- function(s) replace(s, "b", 0.6 * s$a)
  expect_equal(
    verdicts_of(list(a = draw_a, b = to_mean), pair, pair_init),
    c(a = "right", b = "wrong")
  )
})

test_that("the check leaves nothing behind, whatever the sweep does", {
  noisy <- function(s) {
    cat("text")
    warning("a warning")
    draw_b(draw_a(s))
  }
  seeded <- function(s) {
    set.seed(1)
    pair(s)
  }
  sinks <- sink.number()
  after <- vapply(c(1, 1, 2), function(seed) {
    set.seed(seed)
    expect_silent(expect_passes(check_updates(noisy, seeded, pair_init)))
    runif(1)
  }, 0)
  expect_equal(after[1] == after[2:3], c(TRUE, FALSE))
  check <- check_updates(function(s) stop("no {x}"), pair, pair_init)
  expect_match(check$diagnosis, "stops at `init`: no {x}", fixed = TRUE)
  expect_error(
    check_updates(draw_a, function(s) -Inf, pair_init),
    class = "mcmclab_error_argument"
  )
  expect_equal(sink.number(), sinks)
})

test_that("stand-ins give what the generators they replace do", {
  calls <- alist(
    stats::rmultinom(2, 1, 1:3), stats::rmultinom(1, 5, 1:3), sample(letters),
    stats::rWishart(2, 4, diag(2)), stats::rnbinom(3, 2, mu = 1),
    stats::rgamma(2, 1, scale = 2), rdirichlet(2, c(a = 1, b = 2)),
    rmvn_canonical(2, c(a = 1, b = 2), diag(2)), rcat_log(2, diag(2)),
    truncnorm::rtruncnorm(1, 0, Inf, 1:3), GIGrvg::rgig(2, 1, 1, 1),
    extraDistr::rcat(2, rbind(1:2, 2:1) / 3, c("a", "b"))
  )
  for (package in c("truncnorm", "GIGrvg", "extraDistr")) {
    skip_if_not_installed(package)
  }
  for (call in calls) {
    recorder <- new_recorder(1)
    f <- rlang::new_function(list(state = NULL), call)
    tape <- play_tape(recorder, copy_value(recorder$copier, f), empty_tape)
    expect_gt(length(tape$w), 0)
    expect_equal(attributes(tape$result), attributes(f()))
    expect_equal(length(tape$result), length(f()))
  }
})

test_that("a Metropolis step may integrate out later variables", {
  level <- function(s) sum(dnorm(c(s$a, s$b, s$c - s$a - s$b), log = TRUE))
  sweep <- function(s) {
    new <- s$a + rnorm(1)
    if (runif(1) < exp(normal(new) - normal(s$a))) s$a <- new
    s$b <- rnorm(1)
    s$c <- rnorm(1, s$a + s$b)
    s
  }
  set.seed(9)
  expect_passes(check_updates(sweep, level, list(a = 0, b = 0, c = 0)))
})
