# Univariate laws that arise as marginals, each as list(cdf, quantile). Both
# functions take values and whether the tail is the lower one.

normal_score <- function(lower, upper) {
  score <- stats::qnorm(pmin(lower, upper))
  ifelse(c(lower < upper), score, -score)
}

stats_marginal <- function(p, q, ...) {
  list(...) # Fixes the parameters now.
  list(
    cdf = function(x, lower) p(x, ..., lower.tail = lower),
    quantile = function(x, lower) q(x, ..., lower.tail = lower)
  )
}

mixture_marginal <- function(parts, weights) {
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  normals <- lapply(parts, `[[`, "normals")
  if (all(lengths(normals) > 0)) {
    return(do.call(normal_marginal, pooled_normals(normals, weights)))
  }
  cdf <- function(x, lower) {
    total <- 0
    for (k in seq_along(parts)) {
      total <- total + weights[[k]] * parts[[k]]$cdf(x, lower)
    }
    pmin(total / sum(weights), 1)
  }
  # A mixture's quantile lies among those of its components.
  quantile <- function(p, lower) {
    each <- unname(lapply(parts, function(part) part$quantile(p, lower)))
    bisect_cdf(cdf, p, lower, do.call(pmin, each), do.call(pmax, each))
  }
  list(cdf = cdf, quantile = quantile)
}

# The least x in [low, high] at which the CDF reaches p, to the last bit. It is
# judged in the smaller tail, and wide brackets are halved on a log scale.
bisect_cdf <- function(cdf, p, lower, low, high) {
  in_lower <- (p <= 0.5) == lower
  tail <- pmin(p, 1 - p)
  high[tail == 0 & in_lower] <- low[tail == 0 & in_lower]
  open <- which(tail > 0)
  low <- pmax(low, -.Machine$double.xmax)
  while (length(open) > 0) {
    middle <- midpoint(low[open], pmin(high[open], .Machine$double.xmax))
    inside <- middle > low[open] & middle < high[open]
    open <- open[inside]
    middle <- middle[inside]
    side <- in_lower[open]
    reached <- logical(length(open))
    reached[side] <- cdf(middle[side], TRUE) >= tail[open][side]
    reached[!side] <- cdf(middle[!side], FALSE) <= tail[open][!side]
    high[open[reached]] <- middle[reached]
    low[open[!reached]] <- middle[!reached]
  }
  high
}

midpoint <- function(low, high) {
  near <- pmax(pmin(abs(low), abs(high)), .Machine$double.xmin)
  far <- pmax(abs(low), abs(high))
  geometric <- sign(low + high) * sqrt(near) * sqrt(far)
  middle <- ifelse(far > 4 * near, geometric, low / 2 + high / 2)
  ifelse(low < 0 & high > 0, 0, middle)
}

# A law on the real line, from its CDF alone.
bisected_marginal <- function(cdf) {
  quantile <- function(p, lower) {
    bisect_cdf(cdf, p, lower, rep(-Inf, length(p)), rep(Inf, length(p)))
  }
  list(cdf = cdf, quantile = quantile)
}

log_gamma_cdf <- function(y, shape, lower) {
  .Call(C_log_gamma_tail, y, shape, lower)
}

# qbeta() loses its way at tiny and huge shapes.
beta_marginal <- function(a, b) {
  if (min(a, b) > 0.1 && max(a, b) < 1e6) {
    return(stats_marginal(stats::pbeta, stats::qbeta, a, b))
  }
  logit <- logit_beta_marginal(a, b)
  cdf <- function(x, lower) logit$cdf(stats::qlogis(pmin(pmax(x, 0), 1)), lower)
  quantile <- function(p, lower) {
    bisect_cdf(cdf, p, lower, numeric(length(p)), rep(1, length(p)))
  }
  list(cdf = cdf, quantile = quantile)
}

logit_beta_marginal <- function(a, b) {
  list(a, b) # Fixes them now.
  bisected_marginal(function(y, lower) {
    if (lower) logit_beta_cdf(y, a, b) else logit_beta_cdf(-y, b, a)
  })
}

# The CDF of log(x / (1 - x)) for a Beta(a, b) variable x, which is the
# difference of two log gammas.
logit_beta_cdf <- function(y, a, b) {
  if (max(a, b) > 1e32) {
    return(limiting_logit_beta_cdf(y, a, b))
  }
  nearer <- stats::plogis(-abs(y))
  p <- y
  at <- which(y <= 0)
  p[at] <- stats::pbeta(nearer[at], a, b)
  at <- which(y > 0)
  p[at] <- stats::pbeta(nearer[at], b, a, lower.tail = FALSE)
  at <- which(y < -700)
  p[at] <- exp(a * y[at] - log(a) - lbeta(a, b))
  at <- which(y > 700)
  p[at] <- -expm1(-b * y[at] - log(b) - lbeta(a, b))
  p
}

# pbeta() fails at huge shapes, but past 1e32 a gamma variable's spread is under
# the rounding of its mean.
limiting_logit_beta_cdf <- function(y, a, b) {
  if (a <= b) {
    log_gamma_cdf(y + log(b), a, TRUE)
  } else {
    log_gamma_cdf(log(a) - y, b, FALSE)
  }
}
