# Marginals that are mixtures of normals, perhaps of one or of thousands. They
# keep their components as `normals`, the vectors `mean`, `sd` and `weight`.

#' @importFrom stats pnorm qnorm
normal_marginal <- function(mean, sd, weight = 1) {
  if (!all(is.finite(c(mean, sd)))) {
    abort_mcmclab(
      "A marginal's mean and scale must fit in doubles, but one overflows.",
      "limit"
    )
  }
  normals <- list(mean = mean, sd = sd, weight = weight / sum(weight))
  if (length(mean) == 1) {
    return(list(
      cdf = function(x, lower) pnorm(x, mean, sd, lower),
      quantile = function(p, lower) qnorm(p, mean, sd, lower), normals = normals
    ))
  }
  list(
    cdf = function(x, lower) normals_cdf(normals, x, lower),
    quantile = function(p, lower) normals_quantile(normals, p, lower),
    normals = normals
  )
}

pooled_normals <- function(each, weights) {
  sizes <- lengths(lapply(each, `[[`, "mean"))
  list(
    mean = gathered(each, "mean"), sd = gathered(each, "sd"),
    weight = gathered(each, "weight") * rep(weights, sizes)
  )
}

# `summary` reduces a matrix of f, with a row a component and a column a value.
over_normals <- function(normals, f, x, lower, summary) {
  size <- length(normals$mean)
  batches <- split(c(x), seq_along(x) %/% (262144L %/% size))
  as.double(unlist(lapply(batches, function(values) {
    each <- f(rep(values, each = size), normals$mean, normals$sd, lower)
    summary(matrix(each, size))
  }), use.names = FALSE))
}

normals_cdf <- function(normals, x, lower) {
  over_normals(normals, stats::pnorm, x, lower, function(p) {
    pmin(colSums(p * normals$weight) / sum(normals$weight), 1)
  })
}

normals_quantile <- function(normals, p, lower) {
  ends <- lapply(c(min, max), function(end) {
    over_normals(normals, stats::qnorm, p, lower, function(q) apply(q, 2, end))
  })
  cdf <- function(x, lower) normals_cdf(normals, x, lower)
  x <- bisect_cdf(cdf, p, lower, ends[[1]], ends[[2]])
  # Between far modes the CDF is flat to rounding.
  outward <- order(normals$mean, decreasing = !lower)
  masses <- utils::head(cumsum(normals$weight[outward]), -1)
  k <- findInterval(p * (1 + 1e-15), masses)
  for (i in which(k > 0 & p < 1 & p * (1 - 1e-15) <= c(0, masses)[k + 1])) {
    left <- seq_along(outward) %in% outward[seq_len(k[[i]])] == lower
    x[[i]] <- balance_point(normals, left, ends[[1]][[i]], ends[[2]][[i]])
  }
  x
}

# The quantile at the mass of the components `left`: where their upper tails
# equal the others' lower tails. On the log scale, these never underflow.
balance_point <- function(normals, left, low, high) {
  log_tail <- function(x, own, lower) {
    terms <- log(normals$weight[own]) +
      stats::pnorm(x, normals$mean[own], normals$sd[own], lower, log.p = TRUE)
    peak <- max(terms, -.Machine$double.xmax)
    max(peak + log(sum(exp(terms - peak))), peak)
  }
  cdf <- function(x, lower) {
    vapply(x, function(at) {
      log_tail(at, !left, TRUE) >= log_tail(at, left, FALSE)
    }, NA)
  }
  bisect_cdf(cdf, 0.5, TRUE, low, high)
}
