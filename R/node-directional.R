#' A mixture weight that depends on position
#'
#' With `weights = directional_weight(direction)`, [mix()] of two components
#' \eqn{p_1} and \eqn{p_2} has the density
#' \deqn{(w(x) p_1(x) + (1 - w(x)) p_2(x)) / Z,}
#' where \eqn{w(x)} is `plogis(sum(direction * x))`.
#'
#' Draws are exact, by rejection. In [from_hypercube()] and [sample_sobol()], a
#' rejected point is tried again with a generator that the point seeds, so those
#' draws converge no faster than random ones.
#'
#' The normaliser \eqn{Z} is computed once, without using R's generator. For
#' components of dimension 1, linear maps of normals and mixtures of those, it
#' comes from quadrature, with a relative error below 1e-8. Otherwise it comes
#' from 16 scrambles of up to \eqn{2^{22}} Sobol points each, until its relative
#' standard error is below 2e-5. So the density integrates to 1 within 1e-4.
#' `mix()` refuses a mixture for which that accuracy is out of reach, or whose
#' draws would take more than 10,000 tries each.
#'
#' @param direction A vector with one entry a coordinate. The first component
#'   prevails in this direction; the longer it is, the sharper the change.
#' @return An object to pass to [mix()] as `weights`.
#' @inherit distribution references
#' @examples
#' right <- std_normal(1) |> transform_shift(2)
#' left <- std_normal(1) |> transform_shift(-2)
#' target <- mix(right, left, weights = directional_weight(1))
#' integrate(function(x) exp(log_density(target, x)), -Inf, Inf)
#' @export
directional_weight <- function(direction) {
  structure(
    list(direction = as_numbers(direction)),
    class = "mcmclab_directional_weight"
  )
}

max_tries <- 1e4

directional_node <- function(parts, direction) {
  if (length(parts) != 2) {
    abort_argument(
      "...", "two distributions for a directional weight", length(parts)
    )
  }
  for (part in parts) assert_able(part, "cube", "...")
  direction <- as_numbers(direction, parts[[1]]$dimension)
  normaliser <- directional_normaliser(parts, direction)
  node <- new_node(
    "directional_node", "directional", length(direction),
    list(direction = direction, normaliser = normaliser), parts,
    layout = common_layout(parts), tries = 2 / normaliser
  )
  assert_within(ceiling(node$extent[["tries"]]), max_tries, "tries a draw")
  node
}

#' @export
support_box.directional_node <- function(node) {
  box_union(lapply(node$parts, support_box))
}

#' @export
domains_of.directional_node <- function(node) {
  if ("volume" %in% node$lacks) common_domains(node$parts) else NextMethod()
}

#' @export
sobol_sum.directional_node <- function(node, f, count, skip, key) {
  sums <- Map(function(part, sign) {
    weight <- logistic(sign * node$params$direction)
    sobol_sum(part, function(x) weight(x) * f(x), count, skip, key)
  }, node$parts, c(1, -1))
  sum(unlist(sums)) / node$params$normaliser
}

# Z is the mean of w under the first component plus that of 1 - w under the
# second.
directional_normaliser <- function(parts, direction) {
  directions <- list(direction, -direction)
  known <- Map(mean_weight_by_quadrature, parts, directions)
  open <- which(lengths(known) == 0)
  exact <- sum(unlist(known))
  if (length(open) == 0) {
    return(exact)
  }
  # Later rounds extend the same 16 scrambles.
  sums <- numeric(16)
  done <- 0
  work <- sum(vapply(parts[open], function(p) p$dimension * p$extent[[1]], 0))
  repeat {
    count <- max(done, 1024)
    for (k in open) {
      weight <- logistic(directions[[k]])
      sums <- sums + vapply(1:16, function(key) {
        sobol_sum(parts[[k]], weight, count, done, 2L * key + k)
      }, 0)
    }
    done <- done + count
    estimate <- exact + mean(sums) / done
    error <- scramble_error(sums) / done / estimate
    if (error <= 2e-5 || 2 / estimate > 10 * max_tries) {
      return(estimate)
    }
    # Doubling the points divides the error by at most about 3.
    doublings <- floor(log2(min(2^22, 2^28 / work) / done))
    if (doublings < 1 || error / 3^doublings > 2e-5) abort_normaliser(error)
  }
}

abort_normaliser <- function(error) {
  abort_mcmclab(
    sprintf(
      paste(
        "The normaliser of this mixture must be known to 2e-5, but the limit",
        "on work leaves an error of %.1e. Use a shorter `direction` or fewer",
        "dimensions."
      ),
      error
    ),
    "limit"
  )
}

# The standard error of the mean of `sums`, but at least one point's worth,
# since scrambles also agree if they all miss a rare region.
scramble_error <- function(sums) {
  if (anyNA(sums)) {
    abort_argument(
      "direction", "short enough that its product with a draw is finite",
      "one that overflows"
    )
  }
  max(stats::sd(sums) / sqrt(length(sums)), 1 / length(sums))
}

# NULL where sum(direction * x) has no known law.
mean_weight_by_quadrature <- function(node, direction) {
  if (all(direction == 0)) {
    return(0.5)
  }
  projection <- projection_of(node, direction)
  if (!is.null(projection)) {
    laws <- Map(normal_marginal, projection$mean, projection$sd)
    sum(projection$weight * vapply(laws, mean_logistic, 0))
  } else if (node$dimension == 1) {
    law <- marginals_of(mapped_node(node, list(scale_map(direction, 1))), 1)
    if (!is.null(law)) mean_logistic(law[[1]])
  }
}

# By parts, the mean of plogis(t) is the integral of dlogis(t) P(T > t). Panels
# end at T's quantiles, so that none hides a step.
mean_logistic <- function(law) {
  steps <- law$quantile(stats::pnorm(-8:8), TRUE)
  knots <- sort(unique(c(seq(-40, 40, 4), steps[abs(steps) < 40])))
  integrand <- function(t) stats::dlogis(t) * law$cdf(t, FALSE)
  sum(vapply(seq_along(knots)[-1], function(k) {
    stats::integrate(
      integrand, knots[[k - 1]], knots[[k]],
      rel.tol = 1e-10, abs.tol = 1e-14, stop.on.error = FALSE
    )$value
  }, 0))
}

logistic <- function(direction) {
  function(x) 1 / (1 + exp(-c(x %*% direction)))
}

#' @export
stan_terms.directional_node <- function(node, x, stan) {
  log_odds <- stan_local(stan, "real", "log_odds", sprintf(
    "dot_product(%s, %s)",
    stan_data(stan, "direction", node$params$direction), stan_vector(x)
  ))
  log_weights <- sprintf("log_inv_logit(%s%s)", c("", "-"), log_odds)
  c(
    stan_mixture(node$parts, log_weights, x, stan),
    stan_code("-log(%s)", node$params$normaliser)
  )
}
