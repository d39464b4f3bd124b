# False alarms and power of check_draws(), for docs/check-draws.md.
#   Rscript bench/simulate-check-draws.R [SCENARIO_REGEX] [RUN_FACTOR]
source("bench/simulation.R")

# Checks of runs that `draw()` makes one at a time.
each <- function(target, draw = function() sample_random(target, 2000)) {
  function(runs) {
    lapply(seq_len(runs), function(i) {
      check_draws(draw(), target)[c("verdict", "p_value")]
    })
  }
}

# AR(1) in the source normal, whose image has the target's law.
ar <- function(target, rho, n, chains = 1) {
  each(target, function() {
    lapply(seq_len(chains), function(chain) {
      z <- autoregression(n, dimension(target), rho) # nolint: object_usage.
      from_hypercube(target, pnorm(z))
    })
  })
}

# Random-walk Metropolis on the density to the power `power`, from exact draws
# or from `start`. Many chains advance together, for speed.
metropolis <- function(target, scale, n, chains = 1, start = NULL, power = 1) {
  d <- dimension(target)
  some <- function(runs) {
    m <- runs * chains
    x <- if (is.null(start)) sample_random(target, m) else matrix(start, m, d)
    current <- log_density(target, x)
    states <- matrix(0, m * d, n)
    for (i in seq_len(n)) {
      proposal <- x + scale * sample_random(std_normal_d, m)
      proposed <- log_density(target, proposal)
      accept <- which(log(runif(m)) < power * (proposed - current))
      x[accept, ] <- proposal[accept, ]
      current[accept] <- proposed[accept]
      states[, i] <- x
    }
    lapply(seq_len(runs), function(run) {
      draws <- lapply((run - 1) * chains + seq_len(chains), function(chain) {
        t(states[chain + m * (seq_len(d) - 1), , drop = FALSE])
      })
      check_draws(draws, target)[c("verdict", "p_value")]
    })
  }
  std_normal_d <- std_normal(d)
  function(runs) {
    together <- max(1, floor(4e7 / (n * chains * d)))
    sizes <- lengths(split(seq_len(runs), (seq_len(runs) - 1) %/% together))
    unlist(lapply(sizes, some), recursive = FALSE)
  }
}

normal <- std_normal
funnel <- function(d) transform_funnel(normal(d))
neal <- transform_linear(normal(10), c(1.5, rep(1, 9))) |> transform_funnel()
heavy <- function(d, k) transform_elongate(normal(d), k)
modes <- function(distance, weights = NULL) {
  mix(normal(2), transform_shift(normal(2), c(distance, 0)), weights = weights)
}
stretched <- transform_linear(normal(5), 10^(0:4 / 2))

heading("Right sampler")
scenario("Independent, 1-D, 500 draws", 1000, ar(normal(1), 0, 500))
scenario("Independent, 3-D, 2,000 draws", 800, each(normal(3)))
scenario("Independent, 10-D funnel, 2,000 draws", 300, each(funnel(10)))
scenario("Independent, 100-D, 2,000 draws", 100, each(normal(100)))
scenario("Independent, modes of 99% and 1%", 300, each(modes(8, c(99, 1))))
scenario("AR(1) -0.5, 2-D, 2 x 1,000", 800, ar(normal(2), -0.5, 1000, 2))
scenario("AR(1) 0.5, 3-D funnel, 4 x 500", 500, ar(funnel(3), 0.5, 500, 4))
scenario("AR(1) 0.9, 2-D, 1,000", 800, ar(normal(2), 0.9, 1000))
scenario(
  "AR(1) 0.9, 1-D heavy tails, 3 x 3,000", 800,
  ar(heavy(1, 2), 0.9, 3000, 3)
)
scenario("AR(1) 0.9, 100-D, 4 x 1,000", 100, ar(normal(100), 0.9, 1000, 4))
scenario("AR(1) 0.99, 1-D, 1,000", 500, ar(normal(1), 0.99, 1000))
scenario("AR(1) 0.99, 2-D, 4 x 2,500", 600, ar(normal(2), 0.99, 2500, 4))
scenario("AR(1) 0.99, 1-D, 100,000", 300, ar(normal(1), 0.99, 1e5))
scenario("Metropolis, 1-D, 5,000", 800, metropolis(normal(1), 2.4, 5000))
scenario(
  "Metropolis, 10-D, 4 x 5,000", 200,
  metropolis(normal(10), 0.75, 5000, 4)
)
scenario("Metropolis, 100-D, 10,000", 40, metropolis(normal(100), 0.24, 1e4))
scenario(
  "Metropolis, 2% accepted, 2-D, 20,000", 300,
  metropolis(normal(2), 10, 2e4)
)
scenario(
  "Metropolis, scales 1 to 100, 10,000", 200,
  metropolis(stretched, 2, 1e4)
)
scenario(
  "Metropolis, modes 6 apart, 2 x 5,000", 300,
  metropolis(modes(6), 1.7, 5000, 2)
)
scenario(
  "Metropolis from 30 sd out, 2-D, 4 x 2,500", 300,
  metropolis(normal(2), 1.7, 2500, 4, start = 30)
)
scenario("Metropolis, 2-D funnel, 10,000", 500, metropolis(funnel(2), 1.5, 1e4))
scenario("Metropolis, 5-D funnel, 20,000", 300, metropolis(funnel(5), 1, 2e4))
scenario(
  "Metropolis, 10-D wide funnel, 20,000", 200,
  metropolis(neal, 0.7, 2e4)
)
scenario(
  "Metropolis, 2-D heavy tails, 10,000", 500,
  metropolis(heavy(2, 1), 3, 1e4)
)
scenario(
  "Metropolis, 1-D very heavy tails, 10,000", 500,
  metropolis(heavy(1, 3), 5, 1e4)
)
scenario(
  "Metropolis, half-Cauchy, 10,000", 500,
  metropolis(prior_half_cauchy(1), 3, 1e4)
)

heading("Right sampler, as it is saved or shuffled")
resampled <- function(n) {
  x <- 4 * sample_random(normal(2), n)
  x[sample(n, n, TRUE, exp(-rowSums(x^2) * 15 / 32)), ]
}
shuffled <- function(target, scale, n) {
  each(target, function() {
    start <- sample_random(target, 1)[1, ]
    run_chain(kernel_rwm(target, scale), start, n)[sample(n), ]
  })
}
# The stretch move of Goodman and Weare (2010), on a standard normal.
stretch <- function(walkers, d, n) {
  x <- sample_random(normal(d), walkers)
  run <- array(0, c(n, walkers, d))
  for (i in seq_len(n)) {
    for (own in split(seq_len(walkers), 1:2)) {
      other <- x[sample(seq_len(walkers)[-own], length(own), TRUE), ]
      z <- (1 + runif(length(own)))^2 / 2
      y <- other + z * (x[own, ] - other)
      ratio <- z^(d - 1) * exp(rowSums(x[own, ]^2 - y^2) / 2)
      taken <- runif(length(own)) < ratio
      x[own[taken], ] <- y[taken, ]
    }
    run[i, , ] <- x
  }
  run
}
series <- function(n, d, rho, scale = 1) {
  function() scale * autoregression(n, d, rho) # nolint: object_usage.
}
shared_noise <- function(share, chains) {
  each(normal(2), function() {
    noise <- series(1000, 2, 0.5, sqrt(share))()
    lapply(seq_len(chains), function(chain) {
      noise + series(1000, 2, 0.5, sqrt(1 - share))()
    })
  })
}
saved <- function(target) {
  each(target, function() signif(sample_random(target, 4000), 6))
}
scenario("Real: resampled particles", 300, each(normal(2), \() resampled(5000)))
scenario("Real: shuffled, scale 6", 100, shuffled(normal(2), 6, 1e4))
scenario("Real: shuffled, scale 0.3", 100, shuffled(normal(2), 0.3, 1e4))
scenario("Real: shuffled, funnel", 100, shuffled(funnel(2), 1.5, 1e4))
scenario("Real: 16 chains correlated by 0.9", 200, shared_noise(0.9, 16))
scenario("Real: 4 chains correlated by 0.2", 200, shared_noise(0.2, 4))
scenario("Real: 20 independent chains", 200, shared_noise(0, 20))
scenario("Real: 32 walkers", 100, each(normal(3), \() stretch(32, 3, 600)))
scenario("Real: six digits of N(1000, 0.1)", 300, saved(prior_normal(1e3, 0.1)))
scenario("Real: six digits of Beta(1, 0.2)", 300, saved(prior_beta(1, 0.2)))

heading("Without exact draws")
density_only <- function(d) target_custom(\(x) -sum(x^2) / 2, numeric(d))
by_reference <- function(run, trusted) {
  function(runs) {
    lapply(seq_len(runs), function(i) {
      check_draws(run(), target_reference(trusted()))[c("verdict", "p_value")]
    })
  }
}
for (rho in c(0, 0.8, 0.98)) {
  scenario(
    paste("Density: right, 2-D, 1,000, AR(1)", rho), 1700,
    each(density_only(2), series(1000, 2, rho))
  )
  scenario(
    paste("Reference of 500: right, 3-D, 2,000, both AR(1)", rho), 1700,
    by_reference(series(2000, 3, rho), series(500, 3, rho))
  )
}
tempered <- series(5000, 10, 0, 1 / sqrt(0.9))
scenario("Density: tempered, 10-D", 200, each(density_only(10), tempered))
scenario(
  "Reference of 5,000: tempered, 10-D", 200,
  by_reference(tempered, series(5000, 10, 0))
)

heading("Error of the size that a pass ruled out")
# `plant(x, size)` puts into a second run what the pass of a first ruled out.
audit <- function(target, draw, aspect, plant) {
  each(target, function() {
    rows <- check_draws(draw(), target)$statistics
    own <- rows$aspect == aspect & rows$kind %in% c("coordinate", "overall")
    own <- own & (rows$kind == "coordinate" | aspect == "overall spread")
    plant(draw(), max(rows$ruled_out[own]))
  })
}
first_is <- function(f) function(x, size) cbind(f(x[, 1], size), x[, -1])
forms <- list(
  shift = list("location", first_is(\(x, e) x + e)),
  `shift of a fifth` = list(
    "location", first_is(\(x, e) x + 5 * e * (runif(length(x)) < 0.2))
  ),
  wider = list("spread", first_is(\(x, e) x * (1 + e))),
  narrower = list("spread", first_is(\(x, e) x * (1 - e))),
  `a tenth wider` = list("spread", first_is(function(x, e) {
    x * sqrt(1 + 10 * ((1 + e)^2 - 1) * (runif(length(x)) < 0.1))
  })),
  `all wider` = list("overall spread", \(x, e) x * (1 + e))
)
for (form in names(forms)) {
  planted <- function(target, draw) {
    audit(target, draw, forms[[form]][[1]], forms[[form]][[2]])
  }
  scenario(
    paste("Audit: 600 draws,", form), 200,
    planted(normal(2), series(600, 2, 0))
  )
  scenario(
    paste("Audit: AR(1) 0.5, 10,000,", form), 200,
    planted(normal(3), series(1e4, 3, 0.5))
  )
}

heading("Right kernel, trapped")
scenario(
  "Modes 8 apart, Metropolis, 5,000", 100,
  metropolis(modes(8), 1.7, 5000)
)
scenario(
  "Missed mode, Metropolis, 5,000", 100,
  metropolis(modes(30), 1.7, 5000)
)

heading("Wrong sampler")
altered <- function(d, n, alter) {
  each(normal(d), function() alter(sample_random(normal(d), n)))
}
last_is <- function(d, n, draw) {
  altered(d, n, function(x) cbind(x[, -d], draw(x)))
}
scenario(
  "Tempered by 0.9, 3-D, 5,000 independent", 200,
  altered(3, 5000, function(x) x / sqrt(0.9))
)
scenario(
  "Tempered by 0.9, 3-D, AR(1) 0.8, 5,000 effective", 100,
  each(normal(3), function() autoregression(45000, 3, 0.8) / sqrt(0.9))
)
scenario(
  "Tempered by 0.9, 3-D, Metropolis, 5,000 effective", 100,
  metropolis(normal(3), 1.45, 52000, power = 0.9)
)
scenario(
  "One of 10 shifted by 0.1 sd, 5,000", 50,
  last_is(10, 5000, function(x) x[, 10] + 0.1)
)
scenario(
  "One of 10 too wide by 8%, 5,000", 50,
  last_is(10, 5000, function(x) 1.08 * x[, 10])
)
scenario(
  "One pair of 10 correlated by 0.1, 5,000", 50,
  last_is(10, 5000, function(x) 0.1 * x[, 4] + sqrt(0.99) * x[, 10])
)
scenario(
  "One pair of 100 correlated by 0.15, 5,000", 20,
  last_is(100, 5000, function(x) 0.15 * x[, 40] + sqrt(0.9775) * x[, 100])
)
scenario(
  "Student t(8) of unit variance, 3-D, 5,000", 50,
  last_is(3, 5000, function(x) rt(5000, 8) * sqrt(6 / 8))
)
scenario(
  "Gamma(30) of unit variance, 3-D, 5,000", 50,
  last_is(3, 5000, function(x) (rgamma(5000, 30) - 30) / sqrt(30))
)
scenario(
  "Tails cut at 2.5 sd, 3-D, 5,000", 50,
  last_is(3, 5000, function(x) rtruncnorm(5000, -2.5, 2.5))
)
scenario(
  "Weights 55:45 for 50:50, 5,000", 50,
  each(modes(8), function() sample_random(modes(8, c(55, 45)), 5000))
)
