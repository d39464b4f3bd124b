# The kernels behind wrong_kernel(). Each is right at size = 0, and the one line
# that mentions `size` is the bug.

# A random-walk proposal, scaled as in Roberts, Gelman and Gilks (1997).
walk_from <- function(x, sd = 1) {
  x + stats::rnorm(length(x), sd = 2.38 * sd / sqrt(length(x)))
}

bug_tempered <- function(target, size) {
  log_p <- log_density_fn(target)
  function(x) {
    y <- walk_from(x)
    if (accepts((1 - size) * log_p(y), (1 - size) * log_p(x))) y else x
  }
}

bug_missing_hastings <- function(target, size) {
  log_p <- log_density_fn(target)
  function(x) {
    y <- exp(walk_from(log(x)))
    log_hastings <- (1 - size) * sum(log(y / x))
    if (accepts(log_p(y) + log_hastings, log_p(x))) y else x
  }
}

bug_mala_mismatch <- function(target, size) {
  log_p <- log_density_fn(target)
  gradient <- gradient_fn(target)
  step <- 1.65 / dimension(target)^(1 / 6)
  assumed <- (1 + size) * step
  log_q <- function(to, from) {
    -sum((to - from - assumed^2 / 2 * gradient(from))^2) / (2 * assumed^2)
  }
  function(x) {
    y <- x + step^2 / 2 * gradient(x) + step * stats::rnorm(length(x))
    if (accepts(log_p(y) + log_q(x, y), log_p(x) + log_q(y, x))) y else x
  }
}

# Any single step is right: only a chain of several shows the bug.
bug_stale_cache <- function(target, size) {
  log_p <- log_density_fn(target)
  function(x, steps = 1) {
    cached <- log_p(x)
    for (step in seq_len(steps)) {
      y <- walk_from(x)
      proposed <- log_p(y)
      if (accepts(proposed, cached)) {
        x <- y
        if (stats::runif(1) > size) cached <- proposed
      }
    }
    x
  }
}

bug_momentum_scale <- function(target, size) {
  flawed_hmc(target, momentum_sd = 1 + size)
}

bug_asymmetric_leapfrog <- function(target, size) {
  flawed_hmc(target, last_kick = (1 + size) / 2)
}

flawed_hmc <- function(target, momentum_sd = 1, last_kick = 1 / 2) {
  log_p <- log_density_fn(target)
  gradient <- gradient_fn(target)
  kicks <- c(1, 1, 1, last_kick)
  step <- 0.3
  function(x) {
    initial <- stats::rnorm(length(x), sd = momentum_sd)
    momentum <- initial + step / 2 * gradient(x)
    y <- x
    for (kick in kicks) {
      y <- y + step * momentum
      momentum <- momentum + kick * step * gradient(y)
    }
    kinetic_gain <- sum(momentum^2 - initial^2) / 2
    if (accepts(log_p(y) - kinetic_gain, log_p(x))) y else x
  }
}

# Neal's (2003) shrinkage of a fixed interval, along one random coordinate.
bug_slice_offset <- function(target, size) {
  log_p <- log_density_fn(target)
  width <- 6
  function(x) {
    i <- sample.int(length(x), 1)
    level <- log_p(x) - stats::rexp(1)
    offset <- if (stats::runif(1) < size) 1 / 2 else stats::runif(1)
    interval <- x[i] + width * c(-offset, 1 - offset)
    repeat {
      y <- replace(x, i, stats::runif(1, interval[1], interval[2]))
      if (log_p(y) >= level) {
        return(y)
      }
      interval[1 + (y[i] > x[i])] <- y[i]
    }
  }
}

bug_retry <- function(target, size) {
  log_p <- log_density_fn(target)
  function(x) {
    repeat {
      y <- walk_from(x)
      if (accepts(log_p(y), log_p(x))) {
        return(y)
      }
      if (stats::runif(1) > size) {
        return(x)
      }
    }
  }
}

bug_missing_jacobian <- function(target, size) {
  log_p <- log_density_fn(target)
  function(x) {
    y <- proportions(exp(walk_from(log(x), sd = 0.8)))
    log_jacobian <- (1 - size) * sum(log(y / x))
    if (accepts(log_p(y) + log_jacobian, log_p(x))) y else x
  }
}

bug_accept_nonfinite <- function(target, size) {
  log_p <- log_density_fn(target)
  function(x) {
    y <- walk_from(x, sd = 0.4)
    proposed <- log_p(y)
    slips_through <- !is.finite(proposed) && stats::runif(1) < size
    if (slips_through || accepts(proposed, log_p(x))) y else x
  }
}

# If x ~ Gamma(2, rate / 2) and count ~ Poisson(x rate / 2), then x given the
# count is Gamma(2 + count, rate).
bug_rate_for_scale <- function(target, size) {
  rate <- 1 + size
  function(x) {
    counts <- stats::rpois(length(x), x * rate / 2)
    stats::rgamma(length(x), 2 + counts, scale = rate)
  }
}

bug_frozen <- function(target, size) {
  kernel <- bug_tempered(target, 0)
  function(x) if (stats::runif(1) < size) x else kernel(x)
}

bug_frozen_coordinate <- function(target, size) {
  log_p <- log_density_fn(target)
  last <- dimension(target)
  function(x) {
    y <- walk_from(x)
    if (stats::runif(1) < size) y[last] <- x[last]
    if (accepts(log_p(y), log_p(x))) y else x
  }
}
