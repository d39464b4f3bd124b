# Closed-form moments of particular nodes, in the form that moments_of() gives.

dirichlet_moments <- function(alpha, spread) {
  total <- sum(alpha)
  mean <- alpha / total
  if (!spread) {
    return(list(mean = mean))
  }
  # Summing the others keeps a dominant component from cancelling.
  before <- c(0, utils::head(cumsum(mean), -1))
  after <- c(rev(cumsum(rev(mean)))[-1], 0)
  variance <- -tcrossprod(mean)
  diag(variance) <- mean * (before + after)
  list(mean = mean, variance = variance / (total + 1))
}

# The cumulants of a log gamma are polygammas.
log_gamma_moments <- function(shape) {
  from_cumulants(psigamma(shape, 0:3))
}

log_ratio_moments <- function(alpha, spread) {
  last <- alpha[[length(alpha)]]
  alpha <- utils::head(alpha, -1)
  if (length(alpha) == 1) {
    cumulants <- psigamma(alpha, 0:3) + c(-1, 1) * psigamma(last, 0:3)
    return(from_cumulants(cumulants))
  }
  list(
    mean = digamma(alpha) - digamma(last),
    variance = if (spread) diag(trigamma(alpha)) + trigamma(last)
  )
}

from_cumulants <- function(k) {
  list(mean = k[[1]], variance = k[[2]], shape = k[3:4] / k[[2]]^c(1.5, 2))
}

# `formula` takes the source normal's mean, its covariances with the first
# coordinate, and its whole covariance or NULL.
bent_normal_moments <- function(formula, dist, spread) {
  source <- dist$parts[[1]]
  if (!is_gaussian(source)) {
    return(NULL)
  }
  normal <- moments_of(source, TRUE)
  variance <- normal$variance
  with_first <- if (is.matrix(variance)) {
    variance[, 1]
  } else {
    replace(variance, -1, 0)
  }
  whole <- if (spread) as_covariance(variance)
  formula(normal$mean, with_first, whole, dist$params)
}

# Weighting a normal by exp(t x1) moves its mean by t times `with_first`.
funnel_moments <- function(mean, with_first, variance, params) {
  first <- with_first[[1]]
  log_growth <- mean[[1]] + first / 2
  once <- mean + with_first
  moments <- list(mean = c(mean[[1]], times_exp(once, log_growth)[-1]))
  if (!is.null(variance)) {
    # Arranged so that a narrow funnel far from the axis does not cancel.
    cross <- tcrossprod(once, with_first)
    inner <- variance + cross + t(cross) + tcrossprod(with_first) -
      expm1(-first) * tcrossprod(once)
    variance <- times_exp(inner, 2 * (mean[[1]] + first))
    variance[1, ] <- times_exp(with_first + first * once, log_growth)
    variance[, 1] <- variance[1, ]
    variance[1, 1] <- first
    moments$variance <- variance
  }
  moments
}

# x exp(t), where exp(t) alone may overflow.
times_exp <- function(x, t) {
  replace(x * exp(t / 2) * exp(t / 2), which(x == 0), 0)
}

# The square splits into a term linear in x1 and one uncorrelated with all.
banana_moments <- function(mean, with_first, variance, params) {
  curvature <- params$curvature
  first <- with_first[[1]]
  slope <- 2 * curvature * mean[[1]]
  mean[[2]] <- mean[[2]] + curvature * (mean[[1]]^2 + (first - 1))
  if (!is.null(variance)) {
    variance[2, ] <- variance[2, ] + slope * variance[1, ]
    variance[, 2] <- variance[, 2] + slope * variance[, 1]
    variance[2, 2] <- variance[2, 2] + 2 * (curvature * first)^2
  }
  list(mean = mean, variance = variance)
}
