# Metropolis-Hastings samplers: see regression.R.

# Roberts and Tweedie (1996), on a Poisson regression.
langevin <- local({
  x <- cbind(1, scale(warpbreaks$breaks[1:12]))
  y <- c(2, 3, 6, 2, 8, 5, 4, 1, 7, 2, 1, 3)
  level <- function(b) sum(y * x %*% b - exp(x %*% b)) - sum(b^2) / 2
  slope <- function(b) c(crossprod(x, y - exp(x %*% b))) - b
  list(
    init = list(beta = c(1, 0.5)),
    log_density = function(s) level(s$beta),
    sweep = function(s) {
      b <- s$beta
      new <- b + 0.005 * slope(b) + 0.1 * rnorm(2)
      forth <- sum(dnorm(new, b + 0.005 * slope(b), 0.1, log = TRUE))
      back <- sum(dnorm(b, new + 0.005 * slope(new), 0.1, log = TRUE))
      if (log(runif(1)) < level(new) - level(b) + back - forth) s$beta <- new
      s
    }
  )
})

# Neal (2011), on a logistic regression.
hamiltonian <- local({
  x <- cbind(1, scale(mtcars$wt), scale(mtcars$hp))
  y <- mtcars$am
  energy <- function(b) sum(log1p(exp(x %*% b)) - y * x %*% b) + sum(b^2) / 2
  force <- function(b) c(crossprod(x, y - plogis(x %*% b))) - b
  list(
    init = list(beta = c(0, -1, 0)),
    log_density = function(s) -energy(s$beta),
    sweep = function(s) {
      q <- s$beta
      p <- rnorm(3)
      before <- energy(q) + sum(p^2) / 2
      p <- p + 0.04 * force(q)
      for (i in 1:5) {
        q <- q + 0.08 * p
        if (i != 5) p <- p + 0.08 * force(q)
      }
      p <- p + 0.04 * force(q)
      if (runif(1) < exp(before - energy(q) - sum(p^2) / 2)) s$beta <- q
      s
    }
  )
})

# Random effects that are all accepted or rejected in one vectorised line.
poisson_effects <- local({
  y <- InsectSprays$count[seq(1, 72, 6)]
  list(
    init = list(u = log(y + 1), mu = 2, tau = 1),
    log_density = function(s) {
      sum(y * s$u - exp(s$u) + dnorm(s$u, s$mu, 1 / sqrt(s$tau), log = TRUE)) +
        dgamma(s$tau, 6, 2, log = TRUE) - s$mu^2 / 2
    },
    prior = function() {
      tau <- rgamma(1, 6, 2)
      mu <- rnorm(1)
      list(u = rnorm(12, mu, 1 / sqrt(tau)), mu = mu, tau = tau)
    },
    simulate = function(s) rpois(12, exp(s$u)),
    sweep = function(s) {
      f <- function(u) y * u - exp(u) - s$tau * (u - s$mu)^2 / 2
      new <- rnorm(12, s$u, 0.5)
      s$u <- ifelse(log(runif(12)) < f(new) - f(s$u), new, s$u)
      precision <- 12 * s$tau + 1
      s$mu <- rnorm(1, s$tau * sum(s$u) / precision, 1 / sqrt(precision))
      s$tau <- rgamma(1, 6 + 6, 2 + sum((s$u - s$mu)^2) / 2)
      s
    }
  )
})

# A gamma likelihood: an independence proposal for its shape (Tierney, 1994),
# which draws no uniform for a move uphill.
independence <- local({
  y <- precip[1:20] / 10
  list(
    init = list(shape = 3, rate = 1),
    log_density = function(s) {
      sum(dgamma(y, s$shape, s$rate, log = TRUE)) - s$shape / 5 - s$rate
    },
    sweep = function(s) {
      weight <- function(a) {
        sum(dgamma(y, a, s$rate, log = TRUE)) - a / 5 -
          dgamma(a, 8, 2, log = TRUE)
      }
      new <- rgamma(1, 8, 2)
      ratio <- weight(new) - weight(s$shape)
      if (ratio > 0 || log(runif(1)) < ratio) s$shape <- new
      s$rate <- rgamma(1, 1 + 20 * s$shape, 1 + sum(y))
      s
    }
  )
})

# Madigan and York (1995): add or drop one predictor, under Zellner's prior.
model_search <- local({
  x <- scale(as.matrix(swiss[-1]))
  y <- c(scale(swiss$Fertility))
  level <- function(g) {
    left <- sum(lm.fit(cbind(1, x[, g == 1]), y)$residuals^2) / 46
    -sum(g) / 2 * log(3) - 23 * log(1 + 2 * left)
  }
  list(
    init = list(g = c(1, 0, 1, 0, 1)),
    log_density = function(s) if (all(s$g %in% 0:1)) level(s$g) else -Inf,
    sweep = function(s) {
      j <- sample(5, 1)
      new <- replace(s$g, j, 1 - s$g[j])
      if (rbinom(1, 1, min(1, exp(level(new) - level(s$g))))) s$g <- new
      s
    }
  )
})

# One coordinate at a time, with the log density carried in the state.
cached <- local({
  y <- log(rivers[1:25]) - 6
  level <- function(p) {
    sum(dt((y - p[1]) / exp(p[2]), 4, log = TRUE)) - 25 * p[2]
  }
  list(
    init = list(p = c(0, 0), current = level(c(0, 0))),
    log_density = function(s) level(s$p),
    sweep = function(s) {
      for (j in 1:2) {
        new <- s$p
        new[j] <- new[j] + 0.2 * rt(1, 5)
        proposed <- level(new)
        if (-rexp(1) < proposed - s$current) {
          s$p <- new
          s$current <- proposed
        }
      }
      s
    }
  )
})

# Adler (1981): over-relaxation of a bivariate normal.
over_relaxed <- list(
  init = list(a = 1, b = 0),
  log_density = function(s) -(s$a^2 - 1.2 * s$a * s$b + s$b^2) / 1.28,
  sweep = function(s) {
    s$a <- 0.6 * s$b - 0.8 * (s$a - 0.6 * s$b) + 0.8 * 0.6 * rnorm(1)
    s$b <- rnorm(1, 0.6 * s$a - 0.8 * (s$b - 0.6 * s$a), 0.8 * 0.6)
    s
  }
)

# A random scan, with a uniform auxiliary variable (Damien, Wakefield and
# Walker, 1999).
random_scan <- list(
  init = list(x = 0.5, v = 1),
  log_density = function(s) -s$x^2 / (2 * s$v) - 4 * log(s$v) - 2 / s$v,
  sweep = function(s) {
    if (runif(1) < 0.5) {
      height <- runif(1, 0, exp(-s$x^2 / (2 * s$v)))
      reach <- sqrt(-2 * s$v * log(height))
      s$x <- runif(1, -reach, reach)
    } else {
      s$v <- 1 / rgamma(1, 3, 2 + s$x^2 / 2)
    }
    s
  }
)

metropolis_sweeps <- mget(c(
  "langevin", "hamiltonian", "poisson_effects", "independence", "model_search",
  "cached", "over_relaxed", "random_scan"
))
