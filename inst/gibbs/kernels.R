# Gibbs samplers, explained in vignette("augmentation", "mcmclab"). Each
# *_kernel() returns a function(theta, y) that makes one sweep. The lines with
# four dashes name the vignette's chunks.

# ---- probit-kernel ----
probit_kernel <- function(x, prior_sd) {
  precision <- crossprod(x) + diag(1 / prior_sd^2, ncol(x))
  function(beta, y) {
    lower <- ifelse(y == 1, 0, -Inf)
    upper <- ifelse(y == 1, Inf, 0)
    z <- rtruncnorm(length(y), lower, upper, mean = x %*% beta)
    drop(rmvn_canonical(1, crossprod(x, z), precision))
  }
}

# ---- logistic-kernel ----
logistic_kernel <- function(x, prior_sd) {
  function(beta, y) {
    omega <- rpg(length(y), h = 1, z = x %*% beta)
    rregression(x, (y - 1 / 2) / omega, omega, 1 / prior_sd^2)
  }
}

# ---- negbin-kernel ----
# theta is c(beta, size).
negbin_kernel <- function(x, prior_sd, size_rate) {
  p <- ncol(x)
  function(theta, y) {
    eta <- drop(x %*% theta[1:p])
    size <- theta[[p + 1]]

    # The log posterior of log(size): the last term is the Jacobian.
    log_p <- function(size) {
      sum(dnbinom(y, size, mu = exp(eta), log = TRUE)) +
        dgamma(size, 2, size_rate, log = TRUE) + log(size)
    }
    proposal <- size * exp(rnorm(1, sd = 0.5))
    if (log(runif(1)) < log_p(proposal) - log_p(size)) size <- proposal

    omega <- rpg(length(y), h = y + size, z = eta - log(size))
    response <- (y - size) / 2 / omega + log(size)
    c(rregression(x, response, omega, 1 / prior_sd^2), size)
  }
}

# ---- lasso-kernel ----
# theta is c(beta, sigma).
lasso_kernel <- function(x, lambda, shape, rate) {
  p <- ncol(x)
  function(theta, y) {
    beta <- theta[1:p]
    sigma <- theta[[p + 1]]
    tau <- 1 / rinvgauss(p, mean = lambda * sigma / abs(beta), shape = lambda^2)
    beta <- rregression(x, y, 1 / sigma^2, 1 / (sigma^2 * tau))
    squares <- sum((y - x %*% beta)^2) + sum(beta^2 / tau)
    variance <- rinv_gamma(1, shape + (length(y) + p) / 2, rate + squares / 2)
    c(beta, sqrt(variance))
  }
}

# ---- horseshoe-kernel ----
# theta is c(beta, lambda, tau).
horseshoe_kernel <- function(x, sigma) {
  p <- ncol(x)
  function(theta, y) {
    beta <- theta[1:p]
    nu <- rinv_gamma(p, 1, 1 + 1 / theta[p + 1:p]^2)
    tau2 <- theta[[2 * p + 1]]^2
    lambda2 <- rinv_gamma(p, 1, 1 / nu + beta^2 / (2 * tau2))
    xi <- rinv_gamma(1, 1, 1 + 1 / tau2)
    tau2 <- rinv_gamma(1, (p + 1) / 2, 1 / xi + sum(beta^2 / lambda2) / 2)
    beta <- rregression(x, y, 1 / sigma^2, 1 / (tau2 * lambda2))
    c(beta, sqrt(lambda2), sqrt(tau2))
  }
}

# ---- mixture-kernel ----
# theta is c(mean, sd, log(weight[-k] / weight[k])).
mixture_kernel <- function(k, prior_sd, shape, rate) {
  function(theta, y) {
    mean <- theta[1:k]
    precision <- 1 / theta[k + 1:k]^2
    log_weight <- c(theta[-(1:(2 * k))], 0)
    level <- log_weight + (log(precision) - precision * mean^2) / 2
    powers <- cbind(1, y, y^2)
    log_weights <- powers %*% rbind(level, precision * mean, -precision / 2)
    label <- rcat_log(length(y), log_weights)

    # Each class's count, sum and sum of squares.
    sums <- matrix(0, k, 3)
    sums[tabulate(label, k) > 0, ] <- rowsum(powers, label)
    total <- sums[, 1] * precision + 1 / prior_sd^2
    mean <- rnorm(k, sums[, 2] * precision / total, 1 / sqrt(total))
    squares <- sums[, 3] - 2 * mean * sums[, 2] + mean^2 * sums[, 1]
    variance <- rinv_gamma(k, shape + sums[, 1] / 2, rate + squares / 2)
    log_weight <- rdirichlet(1, 1 + sums[, 1], log = TRUE)
    c(mean, sqrt(variance), log_weight[-k] - log_weight[k])
  }
}

# ---- slopes-kernel ----
# theta is c(mu, the lower triangle of Sigma). `group` counts from 1.
slopes_kernel <- function(x, group, sigma, prior_sd, df) {
  p <- ncol(x)
  m <- max(group)
  rows <- split(seq_along(group), group)
  grams <- vapply(rows, \(i) crossprod(x[i, , drop = FALSE]), diag(p)) / sigma^2
  lower <- lower.tri(diag(p), diag = TRUE)
  function(theta, y) {
    # chol() reads the upper triangle alone.
    inverse <- chol2inv(chol(t(replace(diag(p), lower, theta[-(1:p)]))))
    b <- rowsum(x * y, group) / sigma^2 + rep(inverse %*% theta[1:p], each = m)
    effects <- rmvn_canonical(m, b, grams + c(inverse))
    mu <- rmvn_canonical(
      1, inverse %*% colSums(effects), m * inverse + diag(1 / prior_sd^2, p)
    )
    squares <- crossprod(effects - rep(mu, each = m))
    c(mu, rinv_wishart(1, df + m, diag(p) + squares)[lower])
  }
}

# ---- run-gibbs ----
run_gibbs <- function(kernel, y, init, n = 5000, warm_up = 200) {
  draws <- run_chain(kernel, init, warm_up + n, y = y)
  draws[warm_up + seq_len(n), , drop = FALSE]
}
