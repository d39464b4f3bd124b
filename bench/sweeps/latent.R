# Samplers for hierarchical and latent-variable models: see regression.R.

# Gelfand and Smith (1990).
pumps <- local({
  y <- c(5, 1, 5, 14, 3, 19, 1, 1, 4, 22)
  hours <- c(94.3, 15.7, 62.9, 126, 5.24, 31.4, 1.05, 1.05, 2.1, 10.5)
  list(
    init = list(rate = y / hours, b = 1),
    log_density = function(s) {
      sum(dpois(y, s$rate * hours, log = TRUE)) +
        dgamma(s$b, 4, 2, log = TRUE) +
        sum(dgamma(s$rate, 1.8, s$b, log = TRUE))
    },
    prior = function() {
      b <- rgamma(1, 4, 2)
      list(rate = rgamma(10, 1.8, b), b = b)
    },
    simulate = function(s) rpois(10, s$rate * hours),
    sweep = function(s) {
      s$rate <- rgamma(10, y + 1.8, hours + s$b)
      s$b <- rgamma(1, 4 + 10 * 1.8, 2 + sum(s$rate))
      s
    }
  )
})

# Gelfand, Hills, Racine-Poon and Smith (1990).
one_way <- local({
  y <- PlantGrowth$weight
  group <- as.integer(PlantGrowth$group)
  list(
    init = list(a = c(5, 4, 6), mu = 5, s2 = 1, t2 = 1),
    log_density = function(s) {
      sum(dnorm(y, s$a[group], sqrt(s$s2), log = TRUE)) +
        sum(dnorm(s$a, s$mu, sqrt(s$t2), log = TRUE)) - s$mu^2 / 8 -
        sum(4 * log(c(s$s2, s$t2)) + 2 / c(s$s2, s$t2))
    },
    prior = function() {
      v <- 1 / rgamma(2, 3, 2)
      mu <- rnorm(1, 0, 2)
      list(a = rnorm(3, mu, sqrt(v[2])), mu = mu, s2 = v[1], t2 = v[2])
    },
    simulate = function(s) rnorm(30, s$a[group], sqrt(s$s2)),
    sweep = function(s) {
      s$a <- sapply(1:3, function(j) {
        v <- 1 / (10 / s$s2 + 1 / s$t2)
        rnorm(1, v * (sum(y[group == j]) / s$s2 + s$mu / s$t2), sqrt(v))
      })
      precision <- 3 / s$t2 + 1 / 4
      s$mu <- sum(s$a) / s$t2 / precision + rnorm(1) / sqrt(precision)
      s$s2 <- MCMCpack::rinvgamma(1, 18, 2 + sum((y - s$a[group])^2) / 2)
      s$t2 <- extraDistr::rinvgamma(1, 4.5, 2 + sum((s$a - s$mu)^2) / 2)
      s
    }
  )
})

# Eight schools, with the effects integrated out of two updates (van Dyk and
# Park, 2008).
collapsed <- local({
  y <- c(28, 8, -3, 7, -1, 1, 18, 12)
  se <- c(15, 10, 16, 11, 9, 11, 10, 18)
  list(
    init = list(tau = 3, mu = 4, theta = y / 3),
    log_density = function(s) {
      sum(dnorm(y, s$theta, se, log = TRUE)) + dexp(s$tau, 0.2, log = TRUE) +
        sum(dnorm(s$theta, s$mu, s$tau, log = TRUE))
    },
    sweep = function(s) {
      f <- function(t) sum(dnorm(y, s$mu, sqrt(se^2 + t^2), log = TRUE)) - t / 5
      new <- abs(s$tau + runif(1, -4, 4))
      if (runif(1) < exp(f(new) - f(s$tau))) s$tau <- new
      w <- 1 / (se^2 + s$tau^2)
      s$mu <- rnorm(1, sum(w * y) / sum(w), 1 / sqrt(sum(w)))
      v <- 1 / (1 / se^2 + 1 / s$tau^2)
      s$theta <- v * (y / se^2 + s$mu / s$tau^2) + sqrt(v) * rnorm(8)
      s
    }
  )
})

# Carlin, Gelfand and Smith (1992).
change_point <- local({
  y <- as.numeric(discoveries)[41:80]
  list(
    init = list(k = 20, early = 3, late = 2),
    log_density = function(s) {
      if (s$k < 1 || s$k > 39) {
        return(-Inf)
      }
      rates <- c(s$early, s$late)
      sum(dpois(y, rep(rates, c(s$k, 40 - s$k)), log = TRUE)) +
        sum(dgamma(rates, 2, 1, log = TRUE))
    },
    prior = function() {
      list(k = sample(39, 1), early = rgamma(1, 2), late = rgamma(1, 2))
    },
    simulate = function(s) rpois(40, rep(c(s$early, s$late), c(s$k, 40 - s$k))),
    sweep = function(s) {
      s$early <- rgamma(1, 2 + sum(y[1:s$k]), 1 + s$k)
      s$late <- rgamma(1, 2 + sum(y[-(1:s$k)]), 1 + 40 - s$k)
      log_p <- 1:39 * (s$late - s$early) +
        cumsum(y)[-40] * log(s$early / s$late)
      s$k <- sample(39, 1, prob = exp(log_p - max(log_p)))
      s
    }
  )
})

# Carter and Kohn (1994): a local level, by forward filtering.
local_level <- local({
  y <- as.numeric(Nile)[1:30] / 100
  list(
    init = list(x = y, v = 1, w = 0.5),
    log_density = function(s) {
      sum(dnorm(y, s$x, sqrt(s$v), log = TRUE)) - (s$x[1] - 10)^2 / 8 +
        sum(dnorm(diff(s$x), 0, sqrt(s$w), log = TRUE)) -
        sum(3 * log(c(s$v, s$w)) + 1 / c(s$v, s$w))
    },
    sweep = function(s) {
      m <- p <- numeric(30)
      for (t in 1:30) {
        ahead <- if (t == 1) c(10, 4) else c(m[t - 1], p[t - 1] + s$w)
        gain <- ahead[2] / (ahead[2] + s$v)
        m[t] <- ahead[1] + gain * (y[t] - ahead[1])
        p[t] <- gain * s$v
      }
      s$x[30] <- rnorm(1, m[30], sqrt(p[30]))
      for (t in 29:1) {
        b <- p[t] / (p[t] + s$w)
        s$x[t] <- m[t] + b * (s$x[t + 1] - m[t]) + sqrt(b * s$w) * rnorm(1)
      }
      s$v <- 1 / rgamma(1, 2 + 15, 1 + sum((y - s$x)^2) / 2)
      s$w <- 1 / rgamma(1, 2 + 29 / 2, 1 + sum(diff(s$x)^2) / 2)
      s
    }
  )
})

# Chib (1996): a hidden Markov model.
hidden_markov <- local({
  y <- faithful$eruptions[1:25]
  list(
    init = list(z = 1 + (y > 3), p = matrix(0.5, 2, 2), mu = c(2, 4)),
    log_density = function(s) {
      sum(dnorm(y, s$mu[s$z], log = TRUE), log(s$p[cbind(s$z[-25], s$z[-1])])) +
        sum(log(s$p)) - sum((s$mu - 3)^2) / 2
    },
    sweep = function(s) {
      f <- matrix(0, 25, 2)
      for (t in 1:25) {
        f[t, ] <- dnorm(y[t], s$mu) * if (t == 1) 1 else f[t - 1, ] %*% s$p
      }
      for (t in 25:1) {
        ahead <- if (t == 25) 1 else s$p[, s$z[t + 1]]
        s$z[t] <- sample.int(2, 1, prob = f[t, ] * ahead)
      }
      for (k in 1:2) {
        counts <- tabulate(s$z[-1][s$z[-25] == k], 2)
        s$p[k, ] <- MCMCpack::rdirichlet(1, 2 + counts)
      }
      n <- tabulate(s$z, 2) + 1
      sums <- c(sum(y[s$z == 1]), sum(y[s$z == 2]))
      s$mu <- rnorm(2, (sums + 3) / n, 1 / sqrt(n))
      s
    }
  )
})

# Lopes and West (2004), with unconstrained loadings.
factor_model <- local({
  y <- scale(as.matrix(USArrests[1:15, ]))
  list(
    init = list(f = y[, 1:2], l = matrix(0.5, 4, 2), psi = rep(1, 4)),
    log_density = function(s) {
      sum(dnorm(t(y), s$l %*% t(s$f), sqrt(s$psi), log = TRUE)) -
        sum(s$f^2, s$l^2) / 2 - sum(3 * log(s$psi) + 1 / s$psi)
    },
    sweep = function(s) {
      v <- solve(diag(2) + crossprod(s$l, s$l / s$psi))
      s$f <- y %*% (s$l / s$psi) %*% v + matrix(rnorm(30), 15) %*% chol(v)
      for (j in 1:4) {
        v <- solve(diag(2) + crossprod(s$f) / s$psi[j])
        s$l[j, ] <- MASS::mvrnorm(1, v %*% crossprod(s$f, y[, j]) / s$psi[j], v)
      }
      s$psi <- 1 / rgamma(
        4, 2 + 15 / 2, 1 + colSums((y - s$f %*% t(s$l))^2) / 2
      )
      s
    }
  )
})

log_normal_rows <- function(y, mean, covariance) {
  -(mahalanobis(y, mean, covariance) + log(det(covariance))) / 2
}

# Diebolt and Robert (1994), in two dimensions.
mixture <- local({
  y <- scale(as.matrix(faithful[1:24, ]))
  list(
    init = list(
      z = rep(1:2, 12), w = c(0.5, 0.5), mu = rbind(c(-1, -1), c(1, 1)),
      sigma = list(diag(2), diag(2))
    ),
    log_density = function(s) {
      sum(log(s$w[s$z]), log(s$w), -s$mu^2 / 2, sapply(1:2, function(k) {
        sum(log_normal_rows(y, s$mu[k, ], s$sigma[[k]])[s$z == k]) -
          4 * log(det(s$sigma[[k]])) - sum(diag(solve(s$sigma[[k]])))
      }))
    },
    sweep = function(s) {
      log_p <- sapply(1:2, function(k) {
        log(s$w[k]) + log_normal_rows(y, s$mu[k, ], s$sigma[[k]])
      })
      s$z <- mcmclab::rcat_log(24, log_p)
      g <- rgamma(2, 2 + tabulate(s$z, 2))
      s$w <- g / sum(g)
      for (k in 1:2) {
        own <- y[s$z == k, , drop = FALSE]
        v <- solve(diag(2) + nrow(own) * solve(s$sigma[[k]]))
        m <- v %*% solve(s$sigma[[k]], colSums(own))
        s$mu[k, ] <- m + t(chol(v)) %*% rnorm(2)
        squares <- 2 * diag(2) + tcrossprod(t(own) - s$mu[k, ])
        s$sigma[[k]] <- solve(rWishart(1, 5 + nrow(own), solve(squares))[, , 1])
      }
      s
    }
  )
})

# A multivariate normal with missing values (Tanner and Wong, 1987), and a
# Wishart by Bartlett's decomposition.
missing_values <- local({
  y <- scale(as.matrix(airquality[1:15, c("Ozone", "Wind", "Temp")]))
  gaps <- which(is.na(y[, 1]))
  list(
    init = list(filled = c(0, 0), omega = diag(3)),
    log_density = function(s) {
      y[gaps, 1] <- s$filled
      8 * log(det(s$omega)) - sum(s$omega * (crossprod(y) + diag(3))) / 2
    },
    sweep = function(s) {
      centre <- -y[gaps, 2:3] %*% s$omega[2:3, 1] / s$omega[1, 1]
      s$filled <- rnorm(2, centre, 1 / sqrt(s$omega[1, 1]))
      y[gaps, 1] <- s$filled
      s$omega <- MCMCpack::rwish(15 + 5, solve(crossprod(y) + diag(3)))
      s
    }
  )
})

# Griffiths and Steyvers (2004): topics, with all the simplexes integrated out.
topics <- local({
  word <- c(1, 2, 1, 3, 2, 4, 5, 4, 5, 3, 1, 5)
  text <- rep(1:3, each = 4)
  list(
    init = list(z = rep(1:3, 4)),
    log_density = function(s) {
      if (!all(s$z %in% 1:3)) {
        return(-Inf)
      }
      sum(lgamma(tabulate(3 * (word - 1) + s$z, 15) + 0.5)) -
        sum(lgamma(tabulate(s$z, 3) + 2.5)) +
        sum(lgamma(tabulate(3 * (text - 1) + s$z, 9) + 2))
    },
    sweep = function(s) {
      for (i in 1:12) {
        z <- s$z[-i]
        p <- (tabulate(z[word[-i] == word[i]], 3) + 0.5) /
          (tabulate(z, 3) + 2.5) * (tabulate(z[text[-i] == text[i]], 3) + 2)
        s$z[i] <- which(rmultinom(1, 1, p) == 1)
      }
      s
    }
  )
})

# Geman and Geman (1984): a noisy image of 4 by 4 spins.
ising <- local({
  y <- sin(1:16)
  near <- (as.matrix(dist(expand.grid(1:4, 1:4))) == 1) + 0
  list(
    init = list(x = rep(1, 16)),
    log_density = function(s) 0.15 * sum(s$x * near %*% s$x) + sum(y * s$x),
    sweep = function(s) {
      for (i in 1:16) {
        field <- 0.3 * sum(near[i, ] * s$x) + y[i]
        s$x[i] <- if (runif(1) < 1 / (1 + exp(-2 * field))) 1 else -1
      }
      s
    }
  )
})

# Capture and recapture (George and Robert, 1992).
recapture <- local({
  y <- c(30, 22, 29, 26, 31)
  list(
    init = list(n = 100, p = rep(0.3, 5)),
    log_density = function(s) {
      if (s$n < 80) {
        return(-Inf)
      }
      s$n * log(110) - lfactorial(s$n - 80) +
        sum((y + 1) * log(s$p) + (s$n - y + 3) * log(1 - s$p))
    },
    sweep = function(s) {
      s$p <- rbeta(5, 2 + y, 4 + s$n - y)
      s$n <- 80 + rpois(1, 110 * prod(1 - s$p))
      s
    }
  )
})

latent_sweeps <- mget(c(
  "pumps", "one_way", "collapsed", "change_point", "local_level",
  "hidden_markov", "factor_model", "mixture", "missing_values", "topics",
  "ising", "recapture"
))
