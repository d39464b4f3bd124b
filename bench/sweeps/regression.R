# Samplers for regression, as their papers give them. Each has a `sweep`, a
# `log_density` and an `init`. Those with a proper prior may have `prior` and
# `simulate` too, for check_joint(), which replaces the response `y`.

# Park and Casella (2008), with a Metropolis step for the penalty.
lasso <- local({
  x <- scale(as.matrix(mtcars[2:7]))
  y <- mtcars$mpg - mean(mtcars$mpg)
  list(
    init = list(beta = rep(0.5, 6), s2 = 5, tau = rep(1, 6), lambda = 1.3),
    log_density = function(s) {
      sum(dnorm(y, x %*% s$beta, sqrt(s$s2), log = TRUE)) - log(s$s2) +
        sum(dnorm(s$beta, 0, sqrt(s$s2 * s$tau), log = TRUE)) +
        sum(dexp(s$tau, s$lambda^2 / 2, log = TRUE)) +
        dcauchy(s$lambda, log = TRUE)
    },
    sweep = function(s) {
      v <- solve(crossprod(x) + diag(1 / s$tau))
      s$beta <- MASS::mvrnorm(1, v %*% crossprod(x, y), s$s2 * v)
      squares <- sum((y - x %*% s$beta)^2) + sum(s$beta^2 / s$tau)
      s$s2 <- 1 / rgamma(1, (32 + 6) / 2, squares / 2)
      centre <- sqrt(s$lambda^2 * s$s2 / s$beta^2)
      s$tau <- 1 / statmod::rinvgauss(6, centre, s$lambda^2)
      f <- function(l) 12 * log(l) - l^2 * sum(s$tau) / 2 - log(1 + l^2)
      new <- s$lambda * exp(0.3 * rnorm(1))
      ratio <- f(new) - f(s$lambda) + log(new / s$lambda)
      if (log(runif(1)) < ratio) s$lambda <- new
      s
    }
  )
})

# Makalic and Schmidt (2016). The auxiliary variables are not in the state.
horseshoe <- local({
  x <- scale(as.matrix(swiss[-1]))
  y <- c(scale(swiss$Fertility))
  list(
    init = list(beta = rep(0.1, 5), s2 = 1, l2 = rep(1, 5), t2 = 1),
    log_density = function(s) {
      sum(dnorm(y, x %*% s$beta, sqrt(s$s2), log = TRUE)) - log(s$s2) +
        sum(dnorm(s$beta, 0, sqrt(s$s2 * s$l2 * s$t2), log = TRUE)) -
        sum(log(c(s$l2, s$t2)) / 2 + log1p(c(s$l2, s$t2)))
    },
    sweep = function(s) {
      root <- chol(crossprod(x) + diag(1 / (s$l2 * s$t2)))
      centre <- forwardsolve(t(root), crossprod(x, y))
      s$beta <- c(backsolve(root, centre + sqrt(s$s2) * rnorm(5)))
      squares <- sum((y - x %*% s$beta)^2) + sum(s$beta^2 / (s$l2 * s$t2))
      s$s2 <- squares / rchisq(1, 47 + 5)
      nu <- 1 / rgamma(5, 1, 1 + 1 / s$l2)
      s$l2 <- 1 / rexp(5, 1 / nu + s$beta^2 / (2 * s$t2 * s$s2))
      xi <- 1 / rgamma(1, 1, 1 + 1 / s$t2)
      s$t2 <- 1 / rgamma(1, 3, 1 / xi + sum(s$beta^2 / s$l2) / (2 * s$s2))
      s
    }
  )
})

# Bhattacharya, Chakraborty and Mallick (2016), with a normal-gamma prior.
wide <- local({
  x <- scale(as.matrix(mtcars[1:6, 2:11]))
  y <- c(scale(mtcars$mpg[1:6]))
  list(
    init = list(beta = rep(0.1, 10), d = rep(1, 10)),
    log_density = function(s) {
      sum(dnorm(y, x %*% s$beta, log = TRUE)) +
        sum(dnorm(s$beta, 0, sqrt(s$d), log = TRUE) + 0.5 * log(s$d) - 2 * s$d)
    },
    sweep = function(s) {
      u <- rnorm(10, 0, sqrt(s$d))
      v <- x %*% u + rnorm(6)
      w <- solve(x %*% (s$d * t(x)) + diag(6), y - v)
      s$beta <- c(u + s$d * crossprod(x, w))
      for (j in 1:10) s$d[j] <- GIGrvg::rgig(1, 1, s$beta[j]^2, 4)
      s
    }
  )
})

# George and McCulloch (1993).
ssvs <- local({
  x <- scale(as.matrix(swiss[-1]))
  y <- c(scale(swiss$Fertility))
  list(
    init = list(beta = rep(0.1, 5), g = rep(1, 5), w = 0.5),
    log_density = function(s) {
      sum(dnorm(y, x %*% s$beta, log = TRUE)) + dbeta(s$w, 2, 3, log = TRUE) +
        sum(dnorm(s$beta, 0, ifelse(s$g == 1, 1, 0.2), log = TRUE)) +
        sum(dbinom(s$g, 1, s$w, log = TRUE))
    },
    prior = function() {
      w <- rbeta(1, 2, 3)
      g <- rbinom(5, 1, w)
      list(beta = rnorm(5, 0, ifelse(g == 1, 1, 0.2)), g = g, w = w)
    },
    simulate = function(s) rnorm(47, x %*% s$beta),
    sweep = function(s) {
      precision <- crossprod(x) + diag(25 - 24 * s$g)
      s$beta <- c(mcmclab::rmvn_canonical(1, c(crossprod(x, y)), precision))
      slab <- s$w * dnorm(s$beta, 0, 1)
      spike <- (1 - s$w) * dnorm(s$beta, 0, 0.2)
      s$g <- as.numeric(runif(5) < slab / (slab + spike))
      s$w <- rbeta(1, 2 + sum(s$g), 3 + 5 - sum(s$g))
      s
    }
  )
})

# Geweke (1996): a point mass at zero, and each indicator drawn with its
# coefficient integrated out.
spike_slab <- local({
  x <- scale(as.matrix(swiss[-1]))
  y <- c(scale(swiss$Fertility))
  list(
    init = list(g = rep(1, 5), beta = rep(0.1, 5), tau = 1),
    log_density = function(s) {
      if (any(s$beta[s$g == 0] != 0)) {
        return(-Inf)
      }
      sum(dnorm(y, x %*% s$beta, 1 / sqrt(s$tau), log = TRUE)) - s$tau +
        sum(dnorm(s$beta[s$g == 1], log = TRUE)) +
        sum(dbinom(s$g, 1, 0.4, log = TRUE))
    },
    sweep = function(s) {
      for (j in 1:5) {
        rest <- y - x[, -j] %*% s$beta[-j]
        v <- 1 / (s$tau * sum(x[, j]^2) + 1)
        m <- v * s$tau * sum(x[, j] * rest)
        s$g[j] <- rbinom(1, 1, plogis(log(0.4 / 0.6) + (log(v) + m^2 / v) / 2))
        s$beta[j] <- if (s$g[j] == 1) rnorm(1, m, sqrt(v)) else 0
      }
      s$tau <- rgamma(1, 1 + 47 / 2, 1 + sum((y - x %*% s$beta)^2) / 2)
      s
    }
  )
})

# Albert and Chib (1993), with the utilities in the state, drawn by inversion.
probit <- local({
  x <- cbind(1, scale(mtcars$wt))
  y <- mtcars$vs
  list(
    init = list(z = y - 0.5, beta = c(0, 0)),
    log_density = function(s) {
      if (any((s$z > 0) != y)) {
        return(-Inf)
      }
      sum(dnorm(s$z, x %*% s$beta, log = TRUE)) - sum(s$beta^2) / 8
    },
    sweep = function(s) {
      eta <- c(x %*% s$beta)
      cut <- pnorm(-eta)
      s$z <- eta + qnorm(runif(32, y * cut, cut + y * (1 - cut)))
      v <- solve(crossprod(x) + diag(2) / 4)
      s$beta <- c(v %*% crossprod(x, s$z) + t(chol(v)) %*% rnorm(2))
      s
    }
  )
})

# Chib (1992), with the censored responses left out of the state.
tobit <- local({
  x <- cbind(1, scale(cars$speed))
  y <- pmax(cars$dist / 20 - 1, 0)
  low <- y == 0
  list(
    init = list(beta = c(1, 1), s2 = 1),
    log_density = function(s) {
      eta <- x %*% s$beta
      sum(dnorm(y, eta, sqrt(s$s2), log = TRUE)[!low]) - log(s$s2) +
        sum(pnorm(0, eta[low], sqrt(s$s2), log.p = TRUE))
    },
    sweep = function(s) {
      z <- y
      eta <- x[low, ] %*% s$beta
      z[low] <- truncnorm::rtruncnorm(sum(low), -Inf, 0, eta, sqrt(s$s2))
      s$beta <- mcmclab::rregression(x, z, 1 / s$s2)
      s$s2 <- mcmclab::rinv_gamma(1, 50 / 2, sum((z - x %*% s$beta)^2) / 2)
      s
    }
  )
})

# Polson, Scott and Windle (2013).
polya_gamma <- local({
  x <- cbind(1, scale(mtcars$wt), scale(mtcars$hp))
  y <- mtcars$am
  list(
    init = list(beta = c(0, 0, 0)),
    log_density = function(s) {
      eta <- x %*% s$beta
      sum(y * eta - log1p(exp(eta))) - sum((s$beta - 0.5)^2) / 2
    },
    prior = function() list(beta = rnorm(3, 0.5)),
    simulate = function(s) rbinom(32, 1, plogis(x %*% s$beta)),
    sweep = function(s) {
      omega <- BayesLogit::rpg(32, 1, x %*% s$beta)
      v <- solve(crossprod(x, omega * x) + diag(3))
      s$beta <- MASS::mvrnorm(1, v %*% (crossprod(x, y - 1 / 2) + 0.5), v)
      s
    }
  )
})

# Geweke (1993): Student errors, and their degrees of freedom on a grid.
student <- local({
  x <- cbind(1, scale(stackloss$Air.Flow))
  y <- stackloss$stack.loss / 5
  list(
    init = list(beta = c(3, 1), w = rep(1, 21), nu = 4),
    log_density = function(s) {
      if (!s$nu %in% 2:12) {
        return(-Inf)
      }
      sum(dnorm(y, x %*% s$beta, 1 / sqrt(s$w), log = TRUE)) +
        sum(dgamma(s$w, s$nu / 2, s$nu / 2, log = TRUE))
    },
    sweep = function(s) {
      for (j in 1:2) {
        rest <- y - x[, -j] * s$beta[-j]
        precision <- sum(s$w * x[, j]^2)
        s$beta[j] <- sum(s$w * x[, j] * rest) / precision +
          rnorm(1) / sqrt(precision)
      }
      s$w <- rgamma(
        21, (s$nu + 1) / 2, scale = 2 / (s$nu + (y - x %*% s$beta)^2)
      )
      half <- 2:12 / 2
      log_p <- 21 * (half * log(half) - lgamma(half)) +
        half * sum(log(s$w) - s$w)
      s$nu <- sample(2:12, 1, prob = exp(log_p - max(log_p)))
      s
    }
  )
})

# Kozumi and Kobayashi (2011), for the lower quartile.
quantile_regression <- local({
  x <- cbind(1, scale(cars$speed))
  y <- cars$dist / 20
  theta <- 8 / 3
  t2 <- 32 / 3
  list(
    init = list(beta = c(2, 1), z = rep(1, 50)),
    log_density = function(s) {
      sum(
        dnorm(y, x %*% s$beta + theta * s$z, sqrt(t2 * s$z), log = TRUE) - s$z
      )
    },
    sweep = function(s) {
      e <- y - x %*% s$beta
      s$z <- mcmclab::rgig(50, 1 / 2, e^2 / t2, 2 + theta^2 / t2)
      parts <- eigen(solve(crossprod(x / sqrt(t2 * s$z))))
      root <- parts$vectors %*% diag(sqrt(parts$values))
      b <- crossprod(x, (y - theta * s$z) / (t2 * s$z))
      s$beta <- c(root %*% (crossprod(root, b) + rnorm(2)))
      s
    }
  )
})

regression_sweeps <- mget(c(
  "lasso", "horseshoe", "wide", "ssvs", "spike_slab", "probit", "tobit",
  "polya_gamma", "student", "quantile_regression"
))
