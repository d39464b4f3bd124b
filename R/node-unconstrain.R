#' Map a constrained distribution onto the whole space
#'
#' Maps half-lines, intervals, simplexes, covariance and correlation matrices,
#' and products of these onto \eqn{R^n}, with the Jacobian, so that a gradient
#' sampler can be tested on any prior.
#'
#' | Support | New coordinate |
#' |---|---|
#' | the real line | \eqn{x} |
#' | \eqn{x > a} | \eqn{\log(x - a)} |
#' | \eqn{x < b} | \eqn{\log(b - x)} |
#' | \eqn{a < x < b} | \eqn{\log(x - a) - \log(b - x)} |
#' | a simplex of \eqn{K} parts | \eqn{\log(x_j / x_K)} for \eqn{j < K} |
#' | a covariance matrix \eqn{R R'} | \eqn{\log R_{jj}}, and \eqn{R_{ij}} |
#' | a correlation matrix | \eqn{\tanh^{-1} r_{ij}} |
#'
#' Here \eqn{R} is the lower Cholesky root, and \eqn{r_{ij}} is the partial
#' correlation of \eqn{i} and \eqn{j} given the variables before \eqn{j}. Both
#' run down the columns of the lower triangle, over \eqn{i > j}.
#'
#' Dirichlets, betas, gammas, inverse gammas, the matrix priors and half-t laws
#' with `nu < 1` are handled on the log scale throughout, so they stay exact
#' when tiny shapes make \eqn{x} itself underflow or overflow. A beta, a partial
#' correlation and such a half-t each take two hypercube coordinates. Any other
#' law is refused if over 1e-6 of its mass overflows or rounds onto a bound.
#'
#' @param dist A [distribution] whose support is such a product. Apply this
#'   before any transform that would bend or rotate the support.
#' @return A [distribution], with a dimension for each free coordinate.
#'   Variables keep their names, so `sigma` then stands for its logarithm.
#' @references Aitchison, J. (1982). The statistical analysis of compositional
#'   data. *Journal of the Royal Statistical Society B*, 44, 139-177.
#' @examples
#' prior <- independent(prior_half_cauchy(1), prior_dirichlet(c(2, 3, 5)))
#' target <- transform_unconstrain(prior)
#' dimension(target)
#' log_density(target, c(0, 0, 0), gradient = TRUE)
#' @export
transform_unconstrain <- function(dist) {
  source <- node_of(dist)
  node <- unconstrained(source)
  node["counts"] <- list(source$counts)
  add_step(dist, "transform_unconstrain", list(), node)
}

#' @export
unconstrained.default <- function(node) {
  box <- support_box(node)
  if (is.null(box)) {
    discrete <- "integer" %in% gathered(domains_of(node), "type")
    abort_argument(
      "dist", "supported on a product of lines, intervals and simplexes",
      if (discrete) {
        "one with a discrete variable"
      } else {
        "on a set that is bent, has gaps or is unknown: unconstrain it earlier"
      }
    )
  }
  if (all(is.infinite(box))) {
    return(node)
  }
  assert_resolved(node, box)
  mapped_node(node, list(bounds_map(box[1, ], box[2, ])))
}

# The map passes through x itself, so mass that rounds onto a bound or overflows
# would be lost.
assert_resolved <- function(node, box) {
  if (any(is.finite(colSums(box)) & box[2, ] - box[1, ] == Inf)) {
    abort_unresolved()
  }
  cdf <- if (node$dimension == 1) marginals_of(node, 1)[[1]]$cdf
  if (!is.null(cdf)) {
    margin <- pmax(abs(box) * 2^-50, 1e-305)
    ends <- ifelse(is.finite(box), box + c(1, -1) * margin, sign(box) * 1e305)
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

bounds_map <- function(lower, upper) {
  params <- list(lower = lower, upper = upper)
  new_map("bounds_map", "bounds", length(lower), params)
}

#' @export
coordinate_map.bounds_map <- function(map, j) {
  bounds_map(map$params$lower[[j]], map$params$upper[[j]])
}

#' @export
is_rising.bounds_map <- function(map) {
  is.finite(map$params$lower) || !is.finite(map$params$upper)
}

#' @export
push_limits.bounds_map <- function(map, x) {
  y <- push_points(map, x)
  ends <- if (is_rising(map)) c(-Inf, Inf) else c(Inf, -Inf)
  y[which(x <= map$params$lower)] <- ends[[1]]
  y[which(x >= map$params$upper)] <- ends[[2]]
  y
}

#' @export
box_image.bounds_map <- function(map, box) whole_space(map$dimension)

#' @export
stan_pull.bounds_map <- function(map, y, stan) {
  y <- stan_scalars(y)
  lower <- map$params$lower
  upper <- map$params$upper
  forms <- cbind(
    y, stan_code("%s + exp(%s)", lower, y), stan_code("%s - exp(%s)", upper, y),
    stan_code("%s + %s * inv_logit(%s)", lower, upper - lower, y)
  )
  slopes <- cbind(
    NA, y, y, stan_code("log(%s) + logistic_lpdf(%s | 0, 1)", upper - lower, y)
  )
  case <- cbind(seq_along(y), 1 + is.finite(lower) + 2 * is.finite(upper))
  list(
    x = sprintf("[%s]'", toString(forms[case])),
    terms = slopes[case][!is.na(slopes[case])]
  )
}
