# Arithmetic on moments, in the form that moments_of() gives.

as_covariance <- function(variance) {
  if (is.matrix(variance)) variance else diag(variance, length(variance))
}

from_cumulants <- function(k) {
  list(mean = k[[1]], variance = k[[2]], shape = k[3:4] / k[[2]]^c(1.5, 2))
}

mixture_moments <- function(parts, weights, spread) {
  average <- function(term) {
    Reduce(`+`, Map(function(part, w) w * term(part), parts, weights))
  }
  mean <- average(function(part) part$mean)
  if (!spread) {
    return(list(mean = mean))
  }
  variance <- average(function(part) {
    as_covariance(part$variance) + tcrossprod(part$mean - mean)
  })
  diag(variance)[!is.finite(mean)] <- Inf
  if (length(mean) > 1) {
    return(list(mean = mean, variance = variance))
  }
  # Third and fourth moments about the mean, in units of the whole spread.
  shape <- average(function(part) {
    gap <- (part$mean - mean) / sqrt(c(variance))
    sd <- sqrt(c(part$variance) / c(variance))
    third <- part$shape[[1]] * sd^3
    fourth <- (part$shape[[2]] + 3) * sd^4
    if (is.finite(fourth)) fourth <- fourth + 4 * gap * third
    c(third + 3 * gap * sd^2 + gap^3, fourth + 6 * gap^2 * sd^2 + gap^4)
  })
  list(mean = mean, variance = c(variance), shape = shape - c(0, 3))
}
