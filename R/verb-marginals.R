#' Marginal distribution functions and quantiles
#'
#' Exact marginals of each coordinate. They exist for every distribution of
#' dimension 1 without a directional weight, for linear maps of normals, for a
#' Dirichlet (they are Betas), and for shifts, scalings, mixtures and products
#' of these, and for coordinates that a transform leaves alone. Otherwise the
#' error, of class `mcmclab_error_no_closed_form`, points to [expectation()].
#'
#' @param dist,x A [distribution].
#' @param q Points, one a row, each coordinate of which goes to its own
#'   marginal. A vector as long as `coordinates` is one point; any other vector
#'   holds values at which to evaluate every marginal.
#' @param probs Probabilities.
#' @param coordinates The coordinates wanted, by default all.
#' @param ... Unused.
#' @return A vector for one coordinate or one point. Otherwise a matrix with a
#'   column for each coordinate.
#' @inherit distribution references
#' @examples
#' shares <- prior_dirichlet(c(2, 3, 5))
#' marginal_cdf(shares, c(0.1, 0.2), coordinates = 1)
#' pbeta(c(0.1, 0.2), 2, 8)
#' quantile(shares, c(0.05, 0.95))
#' quantile(std_normal(1) |> transform_elongate(1), 0.975)
#' @export
marginal_cdf <- function(dist, q, coordinates = seq_len(dimension(dist))) {
  marginals <- marginals_of(dist, coordinates)
  count <- length(marginals)
  is_vector <- length(dim(q)) < 2
  shared <- is_vector && length(q) != count
  q <- as_points(q, if (shared) 1 else count)
  p <- by_marginal(marginals, nrow(q), function(k) {
    values <- unname(q[, if (shared) 1 else k])
    known <- !is.na(values)
    replace(values, known, marginals[[k]]$cdf(values[known], TRUE))
  })
  if (is_vector && !shared) c(p) else p
}

#' @rdname marginal_cdf
#' @importFrom stats quantile
#' @export
quantile.mcmclab_distribution <- function(x, probs = seq(0, 1, 0.25),
                                          coordinates = seq_len(dimension(x)),
                                          ...) {
  marginals <- marginals_of(x, coordinates)
  probs <- c(as_points(probs, 1))
  known <- which(!is.na(probs))
  as_numbers(
    c(replace(probs, is.na(probs), 0), 0),
    min = 0, max = 1, arg = "probs"
  )
  by_marginal(marginals, length(probs), function(k) {
    replace(probs, known, marginals[[k]]$quantile(probs[known], TRUE))
  })
}

by_marginal <- function(marginals, rows, column) {
  values <- vapply(seq_along(marginals), column, numeric(rows))
  dim(values) <- if (length(marginals) > 1) c(rows, length(marginals))
  values
}

marginals_of <- function(dist, coordinates) {
  assert_distribution(dist)
  coordinates <- as_numbers(coordinates, min = 1, max = dist$dimension)
  marginals_at(dist, vapply(coordinates, as_count, 0L, arg = "coordinates"))
}

abort_no_closed_form <- function(what) {
  abort_mcmclab(
    sprintf(
      "This distribution has no closed form for its %s. %s",
      what, "Use `expectation()` for an estimate with a standard error."
    ),
    "no_closed_form"
  )
}

# The law of coordinate j, as list(cdf, quantile). Each takes values and whether
# the tail is the lower one.
marginal <- function(dist, j) marginals_at(dist, j)[[1]]

marginals_at <- function(dist, coordinates) {
  steps <- list()
  while (is_transform(dist) && acts_alone(dist, coordinates)) {
    steps <- c(list(dist), steps)
    dist <- dist$parts[[1]]
  }
  found <- switch(dist$kind,
    independent = product_marginals(dist, coordinates),
    mixture = {
      live <- live_components(dist)
      each <- unname(lapply(live$parts, marginals_at, coordinates))
      lapply(seq_along(coordinates), function(k) {
        mixture_marginal(lapply(each, `[[`, k), live$weights)
      })
    },
    lapply(coordinates, base_marginal, dist = dist)
  )
  if (any(lengths(found) == 0)) abort_no_closed_form("marginals")
  Map(moved_marginal, found, coordinates, list(steps))
}

# Whether each of a transform's coordinates j depends on the source's j alone.
acts_alone <- function(step, j) {
  step$dimension == 1 || switch(step$kind,
    funnel = all(j == 1),
    banana = all(j != 2),
    step$kind %in% c("shift", "scale", "bounds")
  )
}

moved_marginal <- function(law, j, steps) {
  while (length(steps) > 0 && !is.null(law$normals) &&
           steps[[1]]$kind %in% c("shift", "scale")) {
    a <- steps[[1]]$params$A[j] %||% 1
    b <- steps[[1]]$params$b[j] %||% 0
    normals <- law$normals
    law <- normal_marginal(
      a * normals$mean + b, abs(a) * normals$sd, normals$weight
    )
    steps <- steps[-1]
  }
  steps <- do.call(c, lapply(steps, coordinate_step, j))
  if (length(steps) > 0) monotone_marginal(steps, law) else law
}

# A step's action on coordinate j, as a list of one transform of dimension 1, or
# of none.
coordinate_step <- function(step, j) {
  if (step$dimension == 1) {
    return(list(step))
  }
  params <- step$params
  switch(step$kind,
    shift = list(shifted(std_normal(1), params$b[[j]])),
    scale = list(scaled(std_normal(1), params$A[[j]])),
    bounds = {
      list(opened(std_normal(1), rbind(params$lower[[j]], params$upper[[j]])))
    }
  )
}

product_marginals <- function(dist, coordinates) {
  starts <- cumsum(c(0, part_dimensions(dist$parts)))
  owner <- findInterval(coordinates - 1, starts)
  found <- vector("list", length(coordinates))
  for (at in split(seq_along(owner), owner)) {
    k <- owner[[at[[1]]]]
    found[at] <- marginals_at(dist$parts[[k]], coordinates[at] - starts[[k]])
  }
  found
}

base_marginal <- function(dist, j) {
  alpha <- dist$params$alpha
  switch(dist$kind,
    normal = normal_marginal(0, 1),
    dirichlet = beta_marginal(alpha[[j]], sum(alpha[-j])),
    log_ratio = logit_beta_marginal(alpha[[j]], alpha[[length(alpha)]]),
    log_gamma = log_gamma_marginal(dist$params$shape),
    linear = {
      normals <- projected_normals(dist$parts[[1]], dist$params$A[j, ])
      if (!is.null(normals)) do.call(normal_marginal, normals)
    },
    if (is_law(dist)) {
      list(cdf = law_function(dist, "p"), quantile = law_function(dist, "q"))
    }
  )
}

# The law of offset + sum(direction * x) as the vectors `mean`, `sd` and
# `weight` of a mixture of normals, if x is built linearly from normals and
# their mixtures; else NULL. Covariances would square the condition number.
projected_normals <- function(dist, direction, offset = 0) {
  chain <- split_chain(dist, affine_kinds)
  for (step in rev(chain$steps)) {
    switch(step$kind,
      shift = offset <- offset + sum(direction * step$params$b),
      scale = direction <- direction * step$params$A,
      linear = direction <- c(direction %*% step$params$A)
    )
  }
  base <- chain$base
  if (base$kind == "normal") {
    list(mean = offset, sd = euclidean_norm(direction), weight = 1)
  } else if (is_gaussian(base)) {
    directions <- lapply(part_columns(base), function(own) direction[own])
    each <- Map(projected_normals, base$parts, directions)
    list(
      mean = offset + sum(gathered(each, "mean")),
      sd = euclidean_norm(gathered(each, "sd")), weight = 1
    )
  } else if (base$kind == "mixture") {
    live <- live_components(base)
    each <- unname(lapply(live$parts, projected_normals, direction, offset))
    if (all(lengths(each) > 0)) pooled_normals(each, live$weights)
  }
}

euclidean_norm <- function(x) norm(matrix(x), "F")
