# Each sampler is right at bug = FALSE.

# Goodman and Weare's (2010) stretch move. The bug leaves out its Jacobian.
stretch_move <- function(target, bug, walkers = 4) {
  log_p <- log_density_fn(target)
  new_kernel(points = walkers, function(x) {
    for (i in seq_len(walkers)) {
      other <- x[-i, ][sample.int(walkers - 1, 1), ]
      z <- (1 + runif(1))^2 / 2
      y <- other + z * (x[i, ] - other)
      jacobian <- if (bug) 0 else (ncol(x) - 1) * log(z)
      if (log(runif(1)) < jacobian + log_p(y) - log_p(x[i, ])) x[i, ] <- y
    }
    x
  })
}

# A standard normal and a chain at temperature 4. The bug inverts the swap.
tempering <- function(bug) {
  power <- c(1, 1 / 4)
  new_kernel(
    function(x) {
      y <- x + rnorm(2) / sqrt(power)
      x <- ifelse(log(runif(2)) < power * (x^2 - y^2) / 2, y, x)
      gain <- (power[1] - power[2]) * (x[1]^2 - x[2]^2) / 2
      if (log(runif(1)) < if (bug) -gain else gain) rev(x) else x
    },
    start = function(x) c(x, rnorm(1, sd = 2)), point = function(x) x[1]
  )
}

# The bug estimates the current point afresh at every step.
pseudo_marginal <- function(bug) {
  estimate <- function(x, mean = -1 / 2) rnorm(1, mean) - x^2 / 2
  new_kernel(
    function(state, steps) {
      for (step in seq_len(steps)) {
        if (bug) state$estimate <- estimate(state$x)
        x <- state$x + 2 * rnorm(1)
        new <- list(x = x, estimate = estimate(x))
        if (log(runif(1)) < new$estimate - state$estimate) state <- new
      }
      state
    },
    start = function(x) list(x = x, estimate = estimate(x, 1 / 2)),
    point = function(state) state$x
  )
}

# The bug always proposes 1 from 0, with no Hastings ratio.
poisson <- target_custom(
  function(x) dpois(x, 1.5, log = TRUE), 0L,
  sample = function() rpois(1, 1.5), lower = 0
)
discrete_walk <- function(bug) {
  function(x) {
    y <- x + sample(c(-1L, 1L), 1)
    if (bug) y <- abs(y)
    if (runif(1) < dpois(y, 1.5) / dpois(x, 1.5)) y else x
  }
}

test_that("samplers with more state than a point are judged", {
  set.seed(1)
  banana <- transform_banana(std_normal(2), 0.5)
  cases <- list(
    list(function(bug) stretch_move(banana, bug), banana),
    list(tempering, std_normal(1)), list(pseudo_marginal, std_normal(1)),
    list(discrete_walk, poisson)
  )
  for (case in cases) {
    expect_passes(check_kernel(case[[1]](FALSE), case[[2]], budget = 6000))
    expect_identical(check_kernel(case[[1]](TRUE), case[[2]])$verdict, "fail")
  }
})

test_that("run_chain() takes every form of kernel", {
  set.seed(2)
  normal <- std_normal(1)
  run <- run_chain(pseudo_marginal(FALSE), 0, 3e4)
  expect_passes(check_draws(run, normal, alpha = 1e-5))
  init <- cbind(a = 1:4, b = 5:8)
  expect_equal(
    run_chain(new_kernel(function(x) x + 10, points = 4), init, 3)[2, , ],
    init + 20,
    ignore_attr = TRUE
  )
  sweep <- list(
    add = function(x, by, steps) x + by * steps,
    double = new_kernel(\(s, by) 2 * s, \(x, by) c(x, by), \(s) s[1] + s[2])
  )
  expect_equal(run_chain(sweep, 0, 2, by = 1), cbind(x = c(4, 12)))
})

test_that("only `steps` is a count, and a result says how it called", {
  set.seed(3)
  normal <- std_normal(1)
  for (name in c("s", "n", "k", "iter", "n_steps")) {
    kernel <- eval(str2lang(sprintf("function(x, %s) x", name)))
    expect_error(check_kernel(kernel, normal), paste0("needs `", name, "`"))
  }
  calls <- function(kernel) {
    check <- check_kernel(kernel, normal, budget = 500)
    expect_match(check$effort, check$kernel_call[1], fixed = TRUE)
    check$kernel_call
  }
  expect_identical(calls(function(x, s = 1) rnorm(1, 0, s)), "kernel(x)")
  expect_identical(calls(pseudo_marginal(FALSE)), "kernel$step(x, steps)")
  expect_identical(
    calls(list(a = kernel_rwm(normal, 1), b = \(x) -x)),
    c("a(x, steps)", "b(x)")
  )
})

test_that("a kernel that is built wrongly is refused, and a fault is placed", {
  set.seed(4)
  normal <- std_normal(1)
  bad <- function(code, words) {
    expect_error(code, words, class = "mcmclab_error_argument")
  }
  bad(check_kernel(list(identity), normal), "named list")
  bad(check_kernel(list(a = identity, b = 1), normal), "`kernel\\$b`")
  bad(check_kernel(new_kernel(identity, start = \(x) -x), normal), "`x` itself")
  bad(check_kernel(new_kernel(identity, \(x) c(x, 0)), normal), "2 numbers")
  bad(check_joint(normal, identity, function(theta) theta), "too few")
  ensemble <- new_kernel(function(x, data) x, points = 2)
  bad(check_joint(normal, identity, ensemble), "ensemble")

  kernel <- list(a = \(x) rnorm(1), b = \(x) if (x > 2) NaN else x)
  check <- check_kernel(kernel, normal)
  expect_match(check$diagnosis[1], "update `b` returned NaN")
  replay <- parse(text = sub(".*`(.*)`.*", "\\1", check$diagnosis[2]))
  set.seed <- base::set.seed # nolint: object_name.
  expect_warning(draws <- eval(replay), class = "mcmclab_warning_run")
  expect_identical(draws, cbind(x = NaN))
  check <- check_kernel(new_kernel(\(x) x[-1], points = 3), normal)
  expect_match(check$diagnosis[1], "in place of a 3 by 1")
})

test_that("a joint check passes the data to `step` and `start`", {
  set.seed(5)
  log_p <- function(mu, y) -mu^2 / 2 - sum((y - mu)^2) / 2
  cached <- function(bug) {
    new_kernel(
      function(state, data) {
        mu <- state$mu + rnorm(1)
        new <- list(mu = mu, log_p = log_p(mu, data))
        if (log(runif(1)) < bug * (new$log_p - state$log_p)) new else state
      },
      start = \(theta, data) list(mu = theta, log_p = log_p(theta, data)),
      point = function(state) state$mu
    )
  }
  check <- function(kernel, ...) {
    check_joint(std_normal(1), function(theta) rnorm(3, theta), kernel, ...)
  }
  expect_passes(check(cached(1), budget = 1e4))
  expect_identical(check(cached(0.6))$verdict, "fail")
})

test_that("theta may hold factors, logicals and nested lists", {
  set.seed(6)
  means <- c(low = -1, middle = 0, high = 1)
  prior <- function() {
    kind <- factor(sample(names(means), 1))
    list(group = list(kind = kind, flip = runif(1) < 0.5))
  }
  simulate <- function(theta) rnorm(1, means[[as.character(theta$group$kind)]])
  gibbs <- function(weights) {
    function(theta, y) {
      kind <- sample(names(means), 1, prob = weights * dnorm(y, means))
      list(group = list(flip = runif(1) < 0.5, kind = factor(kind)))
    }
  }
  expect_passes(check_joint(prior, simulate, gibbs(1), budget = 4000))
  check <- check_joint(prior, simulate, gibbs(c(1, 2, 1)))
  expect_match(check$diagnosis[1], "group.kind")
})

test_that("a variable whose length varies is followed", {
  set.seed(7)
  prior <- function() list(mu = rnorm(rpois(1, 2)))
  # Births from the prior and deaths, with no information in the data.
  jump <- function(rate) {
    function(theta, data) {
      k <- length(theta$mu)
      if (runif(1) < 0.5) {
        if (runif(1) < rate / (k + 1)) theta$mu <- c(theta$mu, rnorm(1))
      } else if (runif(1) < k / rate) {
        theta$mu <- theta$mu[-sample.int(k, 1)]
      }
      theta
    }
  }
  simulate <- function(theta) rnorm(1)
  check <- expect_passes(check_joint(prior, simulate, jump(2), budget = 1e4))
  expect_match(toString(check$diagnosis), "not which value is where")
  check <- check_joint(prior, simulate, jump(3))
  expect_match(check$diagnosis[1], "length(mu)", fixed = TRUE)

  fit <- function(rate) \(y) lapply(1:40, \(i) list(mu = rnorm(rpois(1, rate))))
  expect_passes(check_calibration(prior, simulate, fit(2), 100, alpha = 1e-5))
  check <- check_calibration(prior, simulate, fit(4), 100)
  expect_match(check$diagnosis[1], "length(mu)", fixed = TRUE)
})

test_that("each element of a varying number of components is followed", {
  set.seed(8)
  rows <- function(stretch = 1) {
    k <- 1 + rpois(1, 2)
    cbind(mean = rnorm(k, 100, 20), sd = stretch * rgamma(k, 2, 2))
  }
  forms <- list(identity, t, \(x) x[, ], \(x) apply(x, 1, as.list))
  for (form in forms) {
    prior <- function(stretch = 1) list(m = form(rows(stretch)))
    points <- replicate(50, prior(), simplify = FALSE)
    space <- space_of_sample(points, "prior")
    x <- rows()
    packed <- stats::setNames(pack_point(space, list(m = form(x))), space$names)
    expect_equal(
      packed[c("length(m)", "mean(m.mean)", "max(m.sd)")],
      c(nrow(x), mean(x[, 1]), max(x[, 2])),
      ignore_attr = TRUE
    )
  }
  check <- check_joint(prior, \(theta) rnorm(1), \(theta, data) prior(1.5))
  expect_match(check$diagnosis[1], "m.sd", fixed = TRUE)
})

test_that("a kernel may return the variables of its vector in another form", {
  init <- c(a = 0, `b[1]` = 0, `b[2]` = 0)
  for (form in list(identity, unlist)) {
    kernel <- function(x) form(list(b = unname(x[2:3]) + 1:2, a = x[[1]] - 1))
    expect_equal(run_chain(kernel, init, 2)[2, ], init + c(-2, 2, 4))
  }
  set.seed(9)
  target <- independent(a = prior_normal(5), b = std_normal(2))
  exact <- function(x) list(b = rnorm(2), a = rnorm(1, 5))
  expect_passes(check_kernel(exact, target, budget = 3000))
})

test_that("the data of a sweep are never taken for a count", {
  sweep <- list(
    a = function(x, steps, y) replace(x, "a", steps + y),
    b = kernel_rwm(independent(b = std_normal(1)), 0.1)
  )
  set.seed(1)
  x <- run_chain(sweep, c(a = 0, b = 0), 30, 0)
  expect_equal(unique(x[, "a"]), 1)
  expect_gt(length(unique(x[, "b"])), 1)
  set.seed(1)
  expect_identical(run_chain(sweep, c(a = 0, b = 0), 30, y = 0), x)
  expect_error(kernel_rwm(prior_dirichlet(1:3), 0.1), "transform_unconstrain")
})
