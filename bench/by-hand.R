# The draws of a Gibbs sweep as a careful user writes them in base R.

normal_by_hand <- function(b, Q) {
  root <- chol(Q)
  drop(backsolve(root, backsolve(root, b, transpose = TRUE) + rnorm(length(b))))
}

normals_by_hand <- function(n, b, Q) {
  if (n == 1) {
    return(normal_by_hand(b, Q))
  }
  t(vapply(seq_len(n), \(i) normal_by_hand(b[i, ], Q[, , i]), b[1, ]))
}

inv_gamma_by_hand <- function(n, shape, scale) 1 / rgamma(n, shape, scale)

classes_by_hand <- function(n, log_weights) {
  peak <- log_weights[cbind(seq_len(n), max.col(log_weights, "first"))]
  sums <- exp(log_weights - peak)
  k <- ncol(sums)
  for (j in 2:k) sums[, j] <- sums[, j] + sums[, j - 1]
  1 + rowSums(sums < runif(n) * sums[, k])
}

# Bhattacharya, Chakraborty and Mallick (2016), for one weight.
wide_by_hand <- function(X, y, weight, precision) {
  n <- nrow(X)
  scaled <- X * rep(sqrt(weight / precision), each = n)
  root <- chol(tcrossprod(scaled) + diag(n))
  u <- rnorm(ncol(X))
  misfit <- sqrt(weight) * y - scaled %*% u - rnorm(n)
  w <- backsolve(root, backsolve(root, misfit, transpose = TRUE))
  drop(u + crossprod(scaled, w)) / sqrt(precision)
}
