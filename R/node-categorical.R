#' A categorical variable as a distribution
#'
#' A class from 1 to `length(prob)`, such as the label of a mixture. Its log
#' density is the log of a probability, and its gradient is 0. It can be joined
#' with continuous distributions by [independent()], but not transformed.
#'
#' @param prob The probabilities of the classes, which are scaled to sum to 1.
#' @return A [distribution]. Draws hold the classes as doubles.
#' @seealso [rcat_log()] for draws that each have their own weights.
#' @examples
#' label <- prior_categorical(c(0.2, 0.5, 0.3))
#' table(sample_sobol(label, 1024))
#' log_density(label, c(2, 2.5))
#' @export
prior_categorical <- function(prob) {
  prob <- as_numbers(prob, min = 0)
  if (all(prob == 0)) {
    abort_argument("prob", "positive for some class", "all zero")
  }
  new_distribution("prior_categorical", list(prob), new_node(
    "categorical_node", "categorical", 1,
    list(prob = proportions(prob / max(prob))),
    lacks = "volume", layout = list(like = 1L)
  ))
}

#' @export
domains_of.categorical_node <- function(node) {
  list(new_domain("integer", 1, 1, length(node$params$prob)))
}

#' @export
moments_of.categorical_node <- function(node, spread) {
  prob <- node$params$prob
  mean <- sum(prob * seq_along(prob))
  central <- vapply(2:4, \(k) sum(prob * (seq_along(prob) - mean)^k), 0)
  from_cumulants(c(mean, central - c(0, 0, 3 * central[[1]]^2)))
}

#' @export
marginals_of.categorical_node <- function(node, coordinates) {
  prob <- node$params$prob
  up_to <- c(0, pmin(cumsum(prob), 1))
  beyond <- c(rev(cumsum(rev(prob))), 0)
  live <- which(prob > 0)
  cdf <- function(x, lower) {
    (if (lower) up_to else beyond)[findInterval(x, seq_along(prob)) + 1]
  }
  # The slack keeps a sum's rounding from skipping to the next class.
  quantile <- function(p, lower) {
    tails <- if (lower) up_to[live + 1] else -beyond[live + 1]
    p <- if (lower) p * (1 - 1e-15) else -p * (1 + 1e-15)
    passed <- findInterval(p, tails, left.open = TRUE)
    as.double(live[pmin(passed + 1, length(live))])
  }
  rep(list(list(cdf = cdf, quantile = quantile)), length(coordinates))
}

#' @export
source_size.categorical_node <- function(node) 1L

# Spreads each class evenly over its share of the probability.
#' @export
to_source.categorical_node <- function(node, x, u) {
  cdf <- marginals_of(node, 1)[[1]]$cdf
  own <- node$params$prob[match(x, seq_along(node$params$prob))]
  below <- cdf(x - 1, TRUE) + u * own
  matrix(normal_score(below, cdf(x, FALSE) + (1 - u) * own))
}
