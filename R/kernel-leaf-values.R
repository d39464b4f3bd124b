# The values of a leaf that a replay may try.

# The parameters of a call of `n` values, with an element for each.
recycled_parameters <- function(law, a, n) {
  if (law$joint || !is.null(law$weights)) a else lapply(a, rep_len, n)
}

leaf_bound <- function(law, a, side, n) {
  bound <- law[[side]]
  rep_len(if (is.character(bound)) a[[bound]] else bound, n)
}

# Draws of about twice the law's spread, on a scale without bounds. A choice
# takes each of its likely categories equally often.
draw_widely <- function(law, n, a) {
  if (!is.null(law$weights)) {
    likely <- law$weights(a) > least_probed_chance
    return(draw_categories(n, list(prob = likely[rep_len(
      seq_len(nrow(likely)), n
    ), , drop = FALSE] + 0)))
  }
  w <- law$draw(n, a)
  if (law$joint) {
    return(w)
  }
  lower <- leaf_bound(law, a, "lower", n)
  upper <- leaf_bound(law, a, "upper", n)
  other <- law$draw(n, a)
  if (law$discrete) {
    wide <- pmin(pmax(2 * w - other + sample(-1:1, n, TRUE), lower), upper)
    log_p <- law$log_p(wide, recycled_parameters(law, a, n))
    return(ifelse(log_p > log(least_probed_chance), wide, w))
  }
  stretch <- function(x, y) pmin(pmax(x / y, 0.05), 20) * x
  below <- stretch(w - lower, other - lower)
  above <- stretch(upper - w, upper - other)
  wide <- cbind(
    2 * w - other, lower + below, upper - above,
    lower + (upper - lower) * below / (below + above)
  )
  wide[cbind(seq_len(n), 1 + is.finite(lower) + 2 * is.finite(upper))]
}

# Values that differ from `w`, however unlikely they are.
draw_otherwise <- function(law, n, a, w) {
  if (!law$discrete) {
    return(law$draw(n, a))
  }
  if (law$joint) {
    if (!is.null(a$prob)) a$prob <- (a$prob > 0) + 0
    return(law$draw(n, a))
  }
  if (is.null(law$weights)) {
    return(ifelse(w < leaf_bound(law, a, "upper", n), w + 1, pmax(w - 1, 0)))
  }
  weights <- law$weights(a)
  weights <- weights[rep_len(seq_len(nrow(weights)), n), , drop = FALSE]
  weights <- (weights > 0) + 1e-9
  weights[cbind(seq_len(n), pmin(w, ncol(weights)))] <- 1e-30
  draw_categories(n, list(prob = weights))
}

# Below this, a probability computed as 1 - p has too few digits to compare.
least_probed_chance <- 1e-8
