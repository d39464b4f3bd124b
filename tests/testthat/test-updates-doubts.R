bell <- function(x) exp(-x^2 / 2)
level_of_x <- function(s) -s$x^2 / 2

expect_not_accused <- function(...) {
  testthat::expect_false(check_updates(..., seconds = 20)$verdict == "fail")
}

test_that("a log density with few digits in its tails accuses nobody", {
  set.seed(30)
  naive <- function(s) log(1 - plogis(s$x)) + dcauchy(s$x, log = TRUE)
  exact <- function(x) plogis(-x, log.p = TRUE) + dcauchy(x, log = TRUE)
  for (i in 1:3) {
    expect_not_accused(function(s) {
      y <- s$x + rnorm(1, 0, 20)
      if (log(runif(1)) < exact(y) - exact(s$x)) list(x = y) else s
    }, naive, list(x = 0))
  }
  coarse <- function(s) log(1 - (1 - 1e-11 * bell(s$x)))
  expect_not_accused(function(s) list(x = rnorm(1)), coarse, list(x = 0))
})

test_that("a step that another uniform also decides is not accused", {
  set.seed(1)
  delayed_rejection <- function(s) {
    x <- s$x
    y <- rnorm(1, x, 3)
    first <- function(from) min(1, bell(y) / bell(from))
    if (runif(1) < first(x)) {
      return(list(x = y))
    }
    z <- rnorm(1, x, 0.5)
    flow <- function(from) bell(from) * dnorm(y, from, 3) * (1 - first(from))
    if (runif(1) * flow(x) < flow(z)) list(x = z) else s
  }
  expect_not_accused(delayed_rejection, level_of_x, list(x = 1))
  delayed_acceptance <- function(s) {
    y <- rnorm(1, s$x)
    cheap <- exp(abs(s$x) - abs(y))
    if (runif(1) < cheap && runif(1) < bell(y) / bell(s$x) / cheap) s$x <- y
    s
  }
  expect_not_accused(delayed_acceptance, level_of_x, list(x = 1))
})

test_that("a lifted walk is not accused", {
  set.seed(2)
  lifted <- function(s) {
    y <- s$x + 0.3 * s$way + rnorm(1)
    if (runif(1) < bell(y) / bell(s$x)) s$x <- y else s$way <- -s$way
    s
  }
  init <- list(x = 1, way = 1)
  expect_not_accused(lifted, level_of_x, init)
  expect_not_accused(lifted, function(s) level_of_x(s) + 0 * s$way, init)
})

test_that("a tuned step size is held fixed", {
  set.seed(3)
  adaptive <- function(power) {
    function(s) {
      y <- rnorm(1, s$x, s$size)
      chance <- min(1, bell(y) / bell(s$x))^power
      if (runif(1) < chance) s$x <- y
      s$n <- s$n + 1
      s$size <- s$size * exp((chance - 0.44) / s$n)
      s
    }
  }
  init <- list(x = 1, size = 1, n = 1)
  expect_passes(check_updates(adaptive(1), level_of_x, init))
  expect_equal(check_updates(adaptive(2), level_of_x, init)$verdict, "fail")
  on_acceptance <- function(s) {
    y <- rnorm(1, s$x, 1 + 1 / s$n)
    if (runif(1) < bell(y) / bell(s$x)) list(x = y, n = s$n + 1) else s
  }
  expect_not_accused(on_acceptance, level_of_x, list(x = 1, n = 1))
})

test_that("a density that is kept outside the state is not accused", {
  set.seed(4)
  kept <- rlang::env(density = bell(1))
  walk <- function(s) {
    y <- rnorm(1, s$x)
    if (runif(1) < bell(y) / kept$density) {
      kept$density <- bell(y)
      s$x <- y
    }
    s
  }
  expect_not_accused(walk, level_of_x, list(x = 1))
})

test_that("backward sampling is right whatever the old path was", {
  moves <- matrix(c(0.9, 0.2, 0.1, 0.8), 2)
  seen <- matrix(c(0.3, 0.6, 0.5, 0.7, 0.4, 0.5), 3)
  level <- function(z) {
    sum(log(c(seen[cbind(1:3, z)], moves[cbind(z[-3], z[-1])])))
  }
  filtered <- seen
  for (t in 2:3) filtered[t, ] <- filtered[t - 1, ] %*% moves * seen[t, ]
  backward <- function(z) {
    z[3] <- sample(2, 1, prob = filtered[3, ])
    for (t in 2:1) {
      z[t] <- sample(2, 1, prob = filtered[t, ] * moves[, z[t + 1]])
    }
    z
  }
  set.seed(5)
  for (i in 1:3) expect_not_accused(backward, level, c(1, 2, 1))
})

test_that("a walk that is clamped at a distant edge is caught", {
  set.seed(6)
  level <- function(k) if (k %in% 1:15) 0 else -Inf
  walk <- function(confine) {
    function(k) {
      proposal <- confine(k + sample(c(-2, -1, 1, 2), 1))
      if (log(runif(1)) < level(proposal) - proposal / 9 + k / 9) k <- proposal
      k
    }
  }
  target <- function(k) level(k) - k / 9
  expect_passes(check_updates(walk(identity), target, 8))
  clamped <- walk(function(k) min(15, max(1, k)))
  expect_equal(check_updates(clamped, target, 8)$verdict, "fail")
})

test_that("advice names an entry that may be out of date", {
  set.seed(7)
  stale <- function(s) {
    s$a <- rnorm(1, s$b / 2, sqrt(0.5))
    s$b <- rnorm(1, s$half, sqrt(0.5))
    s
  }
  level <- function(s) s$a * s$b - s$a^2 - s$b^2
  check <- check_updates(stale, level, list(a = 1, b = 0, half = 0.5))
  expect_match(check$updates$advice[2], "It reads half")
})

test_that("a wrong reflection in a random scan does not pass", {
  level <- function(x) if (x[1] <= 0 || x[1] >= 1) -Inf else -sum(x^2)
  scan <- function(share) {
    function(x) {
      y <- x
      if (runif(1) < 0.5) {
        q <- x[1] + runif(1, -0.3, 0.3)
        y[1] <- if (q < 0) -q * share else min(q, 2 - q)
      } else {
        y[2] <- rnorm(1, x[2])
      }
      if (rbinom(1, 1, min(1, exp(level(y) - level(x)))) == 1) y else x
    }
  }
  set.seed(8)
  for (i in 1:3) {
    expect_passes(check_updates(scan(1), level, c(0.1, 2)))
    expect_false(check_updates(scan(0.5), level, c(0.1, 2))$verdict == "pass")
  }
})

test_that("a conditional mean in place of a draw never passes", {
  set.seed(9)
  level <- function(s) -(s$a^2 + (s$x[1] - s$a)^2 + (s$x[2] - s$x[1])^2) / 2
  smoother <- function(s) {
    last <- rnorm(1, s$a, sqrt(2))
    s$x <- c((s$a + last) / 2, last)
    s$a <- rnorm(1, s$x[1] / 2, sqrt(1 / 2))
    s
  }
  check <- check_updates(smoother, level, list(x = c(1, 0), a = 0))
  expect_false(check$verdict == "pass")
})
