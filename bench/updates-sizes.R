# The time of check_updates() as a sweep grows, for docs/check-updates.md.
library(mcmclab)

labels <- function(n, loop) {
  y <- rnorm(n, c(-1, 1))
  list(
    function(s) {
      p <- plogis(2 * y * s$mu)
      if (loop) {
        for (i in seq_len(n)) s$z[i] <- rbinom(1, 1, p[i])
      } else {
        s$z <- as.numeric(runif(n) < p)
      }
      s$mu <- rnorm(1, mean(y * (2 * s$z - 1)), 1 / sqrt(n))
      s
    },
    function(s) -sum((y - (2 * s$z - 1) * s$mu)^2) / 2,
    list(z = rep(1, n), mu = 1)
  )
}

weights <- function(n) {
  y <- rt(n, 4)
  list(
    function(s) {
      s$v <- 1 / rgamma(n, 2.5, 2 + (y - s$mu)^2 / 2)
      s$mu <- rnorm(1, weighted.mean(y, 1 / s$v), 1 / sqrt(sum(1 / s$v)))
      s
    },
    function(s) -sum(3.5 * log(s$v) + (2 + (y - s$mu)^2 / 2) / s$v),
    list(v = rep(1, n), mu = 0)
  )
}

coefficients <- function(p, metropolis) {
  precision <- crossprod(matrix(rnorm(4 * p^2), 4 * p)) / p
  level <- function(x) -sum(x * precision %*% x) / 2
  list(function(x) {
    for (j in seq_len(p)) {
      if (metropolis) {
        new <- replace(x, j, x[j] + rnorm(1))
        if (log(runif(1)) < level(new) - level(x)) x <- new
      } else {
        q <- precision[j, j]
        x[j] <- rnorm(1, -sum(precision[j, -j] * x[-j]) / q, 1 / sqrt(q))
      }
    }
    x
  }, level, rnorm(p))
}

jobs <- alist(
  coefficients(5, FALSE), coefficients(5, TRUE),
  coefficients(50, FALSE), coefficients(50, TRUE),
  weights(1000), weights(10000), labels(1000, FALSE), labels(10000, FALSE),
  labels(1000, TRUE), labels(10000, TRUE)
)
set.seed(1)
for (job in jobs) {
  time <- system.time(check <- do.call(check_updates, eval(job)))
  cat(deparse(job), check$verdict, time[["user.self"]], check$effort, "\n")
}
