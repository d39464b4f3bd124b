#' Exact moments
#'
#' Moments in closed form. They exist for the normal and the priors, for the
#' funnel and the banana of a normal, for an unconstrained Dirichlet, and for
#' linear maps, shifts, mixtures and products of these. Otherwise the error, of
#' class `mcmclab_error_no_closed_form`, points to [expectation()].
#'
#' @param dist,x A [distribution].
#' @param ... Unused.
#' @return `exact_moments()` gives a list with `mean` and `variance`. Above one
#'   dimension `variance` is the covariance matrix; in one, the list also has
#'   `skewness` and `excess_kurtosis`. A moment that does not exist is `Inf` or
#'   `NaN`. `mean()` gives the mean alone, also past the 30,000 dimensions at
#'   which `exact_moments()` refuses to build a matrix.
#' @inherit distribution references
#' @examples
#' exact_moments(prior_half_t(nu = 3))
#' exact_moments(prior_dirichlet(c(2, 3, 5)))
#' mean(std_normal(2) |> transform_banana(1) |> transform_shift(c(1, 2)))
#' @export
exact_moments <- function(dist) {
  assert_distribution(dist)
  assert_within(dist$dimension, 3e4, "dimensions for a covariance matrix")
  moments <- moments_of(dist, TRUE)
  if (dist$dimension > 1) {
    variance <- as_covariance(moments$variance)
    return(list(mean = moments$mean, variance = variance))
  }
  list(
    mean = moments$mean, variance = c(moments$variance),
    skewness = moments$shape[[1]], excess_kurtosis = moments$shape[[2]]
  )
}

#' @rdname exact_moments
#' @export
mean.mcmclab_distribution <- function(x, ...) {
  assert_distribution(x)
  moments_of(x, FALSE)$mean
}

# list(mean, variance, shape). `variance` is a vector while the covariance is
# diagonal, and without `spread` it is left out wherever it would be a matrix.
# `shape`, the skewness and excess kurtosis, counts only in one dimension.
moments_of <- function(dist, spread) {
  chain <- split_chain(dist, affine_kinds)
  moments <- base_moments(chain$base, spread)
  if (is.null(moments)) abort_no_closed_form("moments")
  if (!spread) moments$variance <- NULL
  moments$mean <- Reduce(affine_mean, chain$steps, moments$mean)
  maps <- lapply(chain$steps, function(step) step$params$A)
  maps <- maps[lengths(maps) > 0]
  if (!spread || length(maps) == 0) {
    return(moments)
  }
  # One map at a time would square the condition number of each.
  linear_spread(moments, Reduce(compose_maps, maps))
}

base_moments <- function(dist, spread) {
  d <- dist$dimension
  switch(dist$kind,
    normal = list(mean = numeric(d), variance = rep(1, d), shape = c(0, 0)),
    dirichlet = dirichlet_moments(dist$params$alpha, spread),
    log_gamma = log_gamma_moments(dist$params$shape),
    log_ratio = log_ratio_moments(dist$params$alpha, spread),
    independent = product_moments(dist, lapply(dist$parts, moments_of, spread)),
    mixture = {
      live <- live_components(dist)
      mixture_moments(lapply(live$parts, moments_of, spread), live$weights)
    },
    funnel = if (d > 1) {
      bent_normal_moments(funnel_moments, dist, spread)
    } else {
      moments_of(dist$parts[[1]], spread)
    },
    banana = bent_normal_moments(banana_moments, dist, spread),
    if (is_law(dist)) {
      values <- law_summary(dist)
      list(mean = values[[3]], variance = values[[4]], shape = values[5:6])
    }
  )
}

as_covariance <- function(variance) {
  if (is.matrix(variance)) variance else diag(variance, length(variance))
}

is_gaussian <- function(dist) {
  dist <- split_chain(dist, affine_kinds)$base
  dist$kind == "normal" ||
    (dist$kind == "independent" && all(vapply(dist$parts, is_gaussian, TRUE)))
}

affine_mean <- function(mean, step) {
  switch(step$kind,
    shift = mean + step$params$b,
    scale = step$params$A * mean,
    linear = c(sparing_product(step$params$A, matrix(mean)))
  )
}

# A map is a matrix, or a vector for a diagonal one.
compose_maps <- function(first, second) {
  if (!is.matrix(second)) {
    second * first
  } else if (is.matrix(first)) {
    second %*% first
  } else {
    second * rep(first, each = nrow(second))
  }
}

linear_spread <- function(moments, a) {
  if (is.matrix(a)) {
    half <- sparing_product(a, as_covariance(moments$variance))
    moments$variance <- sparing_product(a, t(half))
  } else {
    half <- a * moments$variance
    moments$variance <- a * if (is.matrix(half)) t(half) else half
    moments$shape <- moments$shape * c(sign(a[[1]]), 1)
  }
  moments
}

# A matrix product in which a zero of `a` spares a row from a missing moment.
sparing_product <- function(a, b) {
  missing <- !is.finite(b)
  product <- a %*% replace(b, missing, 0)
  for (k in which(rowSums(missing) > 0)) {
    rows <- which(a[, k] != 0)
    product[rows, missing[k, ]] <- product[rows, missing[k, ]] +
      outer(a[rows, k], b[k, missing[k, ]])
  }
  product
}

product_moments <- function(dist, parts) {
  field <- function(name) lapply(parts, `[[`, name)
  variances <- field("variance")
  variance <- unlist(variances, use.names = FALSE)
  if (any(vapply(variances, is.matrix, TRUE))) {
    variance <- matrix(0, dist$dimension, dist$dimension)
    columns <- part_columns(dist)
    for (k in seq_along(parts)) {
      variance[columns[[k]], columns[[k]]] <- as_covariance(variances[[k]])
    }
  }
  list(
    mean = unlist(field("mean"), use.names = FALSE), variance = variance,
    shape = parts[[1]]$shape
  )
}

mixture_moments <- function(parts, weights) {
  average <- function(term) {
    Reduce(`+`, Map(function(part, w) w * term(part), parts, weights))
  }
  mean <- average(function(part) part$mean)
  if (is.null(parts[[1]]$variance)) {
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
