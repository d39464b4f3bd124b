# The draws of a Gibbs sweep beside the fastest way in R. The floors are for R's
# reference BLAS; with any other, each is 1.

source("bench/by-hand.R", local = TRUE)

for (case in list(c(2, 5), c(10, 5), c(50, 2), c(500, 1), c(1500, 1))) {
  p <- case[[1]]
  Q <- rWishart(1, p + 3, diag(p))[, , 1]
  b <- rnorm(p)
  job(paste("rmvn_canonical, one draw, p =", p), rmvn_canonical(1, b, Q),
    `base R` = normal_by_hand(b, Q), floor = case[[2]]
  )
}
for (p in c(3, 50, 500)) {
  Q <- rWishart(1, p + 3, diag(p))[, , 1]
  b <- rnorm(p)
  x <- rmvn_canonical(1000, b, Q)
  job(paste("rmvn_canonical, one law, p =", p), rmvn_canonical(n, b, Q),
    `base R` = {
      root <- chol(Q)
      centre <- backsolve(root, b, transpose = TRUE)
      t(backsolve(root, centre + matrix(rnorm(n * p), p)))
    },
    n = 1000, floor = 2
  )
  job(paste("dmvn_canonical, one law, p =", p), dmvn_canonical(x, b, Q, TRUE),
    `base R` = {
      root <- chol(Q)
      z <- tcrossprod(root, x) - backsolve(root, b, transpose = TRUE)
      sum(log(diag(root))) - (p * log(2 * pi) + colSums(z^2)) / 2
    },
    n = 1000, floor = 2
  )
}
Q <- rWishart(2000, 6, diag(3))
b <- matrix(rnorm(6000), 2000)
job("rmvn_canonical, many laws, p = 3", rmvn_canonical(n, b, Q),
  `base R` = normals_by_hand(n, b, Q), n = 2000, floor = 100
)

side <- Matrix::Matrix(crossprod(diff(diag(100))) + diag(100), sparse = TRUE)
Q <- Matrix::forceSymmetric(
  Matrix::kronecker(side, diag(100)) + Matrix::kronecker(diag(100), side)
)
b <- rnorm(1e4)
job("rmvn_canonical, a sparse lattice, p = 10,000", rmvn_canonical(1, b, Q),
  Matrix = {
    Q@factors <- list()
    root <- Matrix::Cholesky(Q, LDL = FALSE)
    z <- Matrix::solve(root, rnorm(1e4), system = "Lt")
    Matrix::solve(root, b) + Matrix::solve(root, z, system = "Pt")
  }
)

w <- rexp(1e4)
y <- rnorm(1e4)
for (p in c(10, 50, 300)) {
  X <- matrix(rnorm(1e4 * p), 1e4)
  job(paste("rregression, 10,000 rows by", p), rregression(X, y, w, 1),
    `crossprod alone` = crossprod(X * sqrt(w)), floor = 4
  )
}
for (rows in c(100, 500)) {
  X <- matrix(rnorm(rows^2 * 10), rows)
  y <- rnorm(rows)
  precision <- rexp(10 * rows)
  job(sprintf("rregression, %d rows by %d", rows, 10 * rows),
    rregression(X, y, 1, precision),
    `base R` = wide_by_hand(X, y, 1, precision), floor = 2
  )
}

for (k in c(3, 20)) {
  weights <- matrix(rnorm(1e4 * k, sd = 3), 1e4)
  job(sprintf("rcat_log, %d classes, varying", k), rcat_log(n, weights),
    `base R` = classes_by_hand(n, weights), n = 1e4, floor = 8
  )
}
for (k in c(3, 1000)) {
  weights <- rnorm(k)
  job(sprintf("rcat_log, %d classes, fixed", k), rcat_log(n, weights),
    `base R` = sample.int(k, n, TRUE, exp(weights - max(weights))),
    n = c(1, 1e5)
  )
}

for (kind in c("fixed", "varying")) {
  shape <- if (kind == "fixed") 3 else 1 + rexp(1e5, 0.2)
  scale <- if (kind == "fixed") 2 else rexp(1e5)
  x <- rinv_gamma(1e5, shape, scale)
  u <- runif(1e5)
  job(paste("rinv_gamma,", kind), rinv_gamma(n, shape, scale),
    `base R` = inv_gamma_by_hand(n, shape, scale), n = 1e5, floor = 6
  )
  job(paste("dinv_gamma,", kind), dinv_gamma(x, shape, scale),
    `base R` = dgamma(1 / x, shape, scale) / x^2, n = 1e5, floor = 2
  )
  job(paste("pinv_gamma,", kind), pinv_gamma(x, shape, scale),
    `base R` = pgamma(1 / x, shape, scale, lower.tail = FALSE),
    n = 1e5, floor = 2
  )
  job(paste("qinv_gamma,", kind), qinv_gamma(u, shape, scale),
    `base R` = 1 / qgamma(u, shape, scale, lower.tail = FALSE),
    n = 1e5, floor = 2
  )
}

for (case in list(c(3, 1, 2), c(3, 1e4, 3), c(30, 100, 2), c(300, 1, 2))) {
  p <- case[[1]]
  S <- rWishart(1, p + 3, diag(p))[, , 1]
  x <- rinv_wishart(case[[2]], p + 4, S)
  job(paste("rinv_wishart, p =", p), rinv_wishart(n, p + 4, S),
    CholWishart = CholWishart::rInvWishart(n, p + 4, S),
    n = case[[2]], floor = case[[3]]
  )
  job(paste("dinv_wishart, p =", p), dinv_wishart(x, p + 4, S, TRUE),
    CholWishart = CholWishart::dInvWishart(x, p + 4, S, TRUE),
    n = case[[2]], floor = 2
  )
}

mean <- rnorm(1e5)
job("etruncnorm, half-line", etruncnorm(0, Inf, mean),
  truncnorm = truncnorm::etruncnorm(0, Inf, mean), n = 1e5, floor = 2
)
job("vtruncnorm, interval", vtruncnorm(-1, 2, mean),
  truncnorm = truncnorm::vtruncnorm(-1, 2, mean), n = 1e5, floor = 2
)
