#' Open a constrained distribution onto the whole space
#'
#' Maps half-lines, intervals, simplexes and products of these onto \eqn{R^n},
#' with the Jacobian, so that a gradient sampler can be tested on any prior.
#'
#' | Support | New coordinate |
#' |---|---|
#' | the real line | \eqn{x} |
#' | \eqn{x > a} | \eqn{\log(x - a)} |
#' | \eqn{x < b} | \eqn{\log(b - x)} |
#' | \eqn{a < x < b} | \eqn{\log(x - a) - \log(b - x)} |
#' | a simplex of \eqn{K} parts | \eqn{\log(x_j / x_K)} for \eqn{j < K} |
#'
#' Dirichlets, gammas, inverse gammas and half-t laws with `nu < 1` are handled
#' on the log scale throughout, so they stay exact when tiny shapes make \eqn{x}
#' itself underflow or overflow. Such a half-t takes two hypercube coordinates.
#' Any other univariate law is refused if over 1e-6 of its mass overflows or
#' rounds onto a bound.
#'
#' @param dist A [distribution] whose support is such a product. Apply this
#'   before any transform that would bend or rotate the support.
#' @return A [distribution], with one dimension fewer for each simplex.
#' @references Aitchison, J. (1982). The statistical analysis of compositional
#'   data. *Journal of the Royal Statistical Society B*, 44, 139-177.
#' @examples
#' prior <- independent(prior_half_cauchy(1), prior_dirichlet(c(2, 3, 5)))
#' target <- transform_unconstrain(prior)
#' dimension(target)
#' log_density(target, c(0, 0, 0), gradient = TRUE)
#' @export
transform_unconstrain <- function(dist) {
  assert_distribution(dist)
  label <- paste(pipeline_text(dist), "|> transform_unconstrain()")
  result <- relabel(unconstrained(dist), label)
  attr(result, "counter") <- attr(dist, "counter")
  result
}

# Goes as far down the tree as it can, to where a law may have an exact form on
# the log scale.
unconstrained <- function(dist) {
  if (dist$kind == "dirichlet") {
    return(new_distribution("log_ratio", dist$dimension - 1, dist$params))
  }
  if (dist$kind == "independent") {
    parts <- lapply(dist$parts, unconstrained)
    return(independent(parts))
  }
  if (dist$kind == "mixture" && shares_support(dist$parts)) {
    parts <- lapply(dist$parts, unconstrained)
    return(new_mixture(parts, dist$params$weights, ""))
  }
  unconstrained_box(dist, support_box(dist))
}

shares_support <- function(parts) {
  boxes <- function(dist) {
    switch(dist$kind,
      dirichlet = list(dist$dimension),
      independent = do.call(c, unname(lapply(dist$parts, boxes))),
      mixture = {
        own <- unique(lapply(dist$parts, boxes))
        if (length(own) == 1) own[[1]] else list(support_box(dist))
      },
      list(support_box(dist))
    )
  }
  length(unique(lapply(parts, boxes))) == 1
}

unconstrained_box <- function(dist, box) {
  if (is.null(box)) {
    abort_argument(
      "dist", "supported on a product of lines, intervals and simplexes",
      "on a set that is bent, has gaps or is unknown: unconstrain it earlier"
    )
  }
  bounds <- colSums(is.finite(box))
  if (all(bounds == 0)) {
    dist
  } else if (dist$kind %in% c("shift", "scale")) {
    unconstrained_affine(split_chain(dist, c("shift", "scale")), bounds)
  } else if (dist$kind == "gig" && is_diffuse_gamma(dist$params)) {
    logged_gamma(dist$params)
  } else if (dist$kind == "ht" && dist$params$nu < 1) {
    logged_half_t(dist$params)
  } else {
    if (dist$kind == "truncnorm") dist <- from_nearer_bound(dist$params)
    box <- support_box(dist)
    assert_resolved(dist, box)
    opened(dist, box)
  }
}

# Distances to a bound are exact only if it is zero. Shifts change none of them.
from_nearer_bound <- function(params) {
  ends <- c(params$a, params$b)
  origin <- ends[[which.min(abs(ends - params$mean))]]
  if (!all(is.finite(c(ends[is.finite(ends)], params$mean) - origin))) {
    abort_unresolved()
  }
  prior_truncated_normal(
    params$a - origin, params$b - origin, params$mean - origin, params$sd
  )
}

# opened() passes through x itself, so mass that rounds onto a bound or
# overflows would be lost.
assert_resolved <- function(dist, box) {
  if (any(is.finite(colSums(box)) & box[2, ] - box[1, ] == Inf)) {
    abort_unresolved()
  }
  if (dist$dimension == 1 && has_normal_source(dist)) {
    margin <- pmax(abs(box) * 2^-50, 1e-305)
    ends <- ifelse(is.finite(box), box + c(1, -1) * margin, sign(box) * 1e305)
    cdf <- marginal(dist, 1)$cdf
    if (cdf(ends[[1]], TRUE) + cdf(ends[[2]], FALSE) > 1e-6) abort_unresolved()
  }
}

abort_unresolved <- function() {
  abort_mcmclab(
    paste(
      "`dist` must have its mass where doubles can measure the distance to its",
      "bounds, but some of it is too near or too far. Rescale it, or",
      "unconstrain its parts."
    ),
    "limit"
  )
}

# Under y = a x + b, the log distance to a bound moves by log |a|, and the log
# odds within an interval can only change sign.
unconstrained_affine <- function(chain, bounds) {
  a <- 1
  for (step in chain$steps) if (step$kind == "scale") a <- a * step$params$A
  b <- c(push_through(chain$steps, numeric(length(bounds))))
  base <- unconstrained(chain$base) # Not lazily: promises deepen R's stack.
  base |>
    scaled(ifelse(bounds == 0, a, ifelse(bounds == 2, sign(a), 1))) |>
    shifted(ifelse(bounds == 0, b, ifelse(bounds == 1, log(abs(a)), 0)))
}

opened <- function(dist, box) {
  new_transform("bounds", dist, list(lower = box[1, ], upper = box[2, ]))
}

is_diffuse_gamma <- function(params) {
  (params$chi == 0 || params$psi == 0) && abs(params$lambda) < 100
}

# x is 2 g / psi, or chi / (2 g), for a gamma variable g.
logged_gamma <- function(params) {
  shape <- abs(params$lambda)
  direction <- sign(params$lambda)
  logged <- new_distribution(
    "log_gamma", 1, list(shape = shape, log_factorial = lgamma(shape + 1))
  )
  logged |>
    scaled(direction) |>
    shifted(direction * (log(2) - log(params$chi + params$psi)))
}

# x^2 is sigma^2 nu times the ratio of gammas with shapes 1/2 and nu / 2.
logged_half_t <- function(params) {
  if (params$nu < 2e-300) abort_unresolved()
  unconstrained(prior_dirichlet(c(1, params$nu) / 2)) |>
    scaled(0.5) |>
    shifted(log(params$sigma) + log(params$nu) / 2)
}
