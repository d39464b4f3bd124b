#' Transform a distribution by a bijection of your own
#'
#' Gives the distribution of \eqn{y = g(x)} for a smooth bijection written in R.
#' The four functions are checked against each other by finite differences, at
#' 32 typical points, and an error names the one that is wrong.
#'
#' Each function takes a matrix with one point a row, and is given only finite
#' rows, except when `forward` is asked for its limits in one dimension. Where a
#' point is outside the range of \eqn{g}, `inverse` should give `NaN`, and the
#' log density is then `-Inf`. Since R runs the functions, such a distribution
#' has at most 1,000 dimensions, uses one thread and is refused by the C
#' interface. To save it or send it to workers, let the functions use no global
#' variables.
#'
#' @inheritParams transforms
#' @param forward `function(x)` giving \eqn{g(x)}, shaped like `x`.
#' @param inverse `function(y)` giving \eqn{x}, shaped like `y`.
#' @param log_jacobian `function(x)` giving \eqn{c = \log |\det dg/dx|}, one
#'   number a row.
#' @param pullback `function(x, v)` that turns `v`, the gradient of the log
#'   density of `dist` at `x`, into the gradient of the new one:
#'   \eqn{(dx/dy)^T v - dc/dy}{(dx/dy)' v - dc/dy}, shaped like `x`.
#' @return A [distribution].
#' @inherit distribution references
#' @examples
#' target <- std_normal(2) |>
#'   transform_custom(
#'     forward = sinh,
#'     inverse = asinh,
#'     log_jacobian = function(x) rowSums(log(cosh(x))),
#'     pullback = function(x, v) (v - tanh(x)) / cosh(x)
#'   )
#' log_density(target, c(1, 5), gradient = TRUE)
#' @export
transform_custom <- function(dist, forward, inverse, log_jacobian, pullback) {
  source <- node_of(dist, c("volume", "draws"))
  functions <- list(
    forward = assert_function(forward),
    inverse = assert_function(inverse),
    log_jacobian = assert_function(log_jacobian),
    pullback = assert_function(pullback)
  )
  d <- source$dimension
  assert_within(d, 1000, "dimensions for a custom transform")
  typical <- unname(fixed_draws(dist, 32))
  verify_bijection(functions, typical)
  map <- new_map("custom_map", "custom_map", d, functions, typical = typical)
  add_map(dist, "transform_custom", functions, map)
}

# A bijection of one dimension is monotone.
#' @export
is_rising.custom_map <- function(map) {
  !is.unsorted(push_points(map, stats::quantile(map$typical, 1:2 / 3)))
}

#' @export
push_limits.custom_map <- function(map, x) {
  y <- NextMethod()
  ends <- which(is.infinite(x))
  limits <- if (length(ends) > 0) map$params$forward(matrix(x[ends]))
  replace(y, ends[!is.na(limits)], limits[!is.na(limits)])
}

custom_for_c <- function(request) {
  do.call(apply_custom, request)
}

# Calls one of the user's functions on the finite rows, and gives NaN elsewhere.
apply_custom <- function(f, name, x, v = NULL) {
  finite <- rowSums(!is.finite(cbind(x, v))) == 0
  result <- matrix(NaN, nrow(x), if (name == "log_jacobian") 1 else ncol(x))
  if (any(finite)) {
    x <- x[finite, , drop = FALSE]
    value <- if (is.null(v)) f(x) else f(x, v[finite, , drop = FALSE])
    shape <- c(nrow(x), ncol(result))
    fits <- length(value) == prod(shape) &&
      (min(shape) == 1 || identical(dim(value), shape))
    if (!(is.numeric(value) || all_missing(value)) || !fits) {
      abort_custom(name, sprintf(
        "given %d points as rows it must return %d by %d numbers, not %s",
        nrow(x), nrow(x), ncol(result), describe(value)
      ))
    }
    result[finite, ] <- value
  }
  result
}

abort_custom <- function(name, problem) {
  abort_mcmclab(sprintf("`%s` is wrong: %s.", name, problem), "custom")
}

verify_bijection <- function(functions, x) {
  run <- function(name, ...) apply_custom(functions[[name]], name, ...)
  spread <- apply(x, 2, stats::IQR)
  y <- run("forward", x)
  # Heavy tails can take a right function past the range of doubles.
  usable <- which(rowSums(!is.finite(y)) == 0)
  if (anyNA(y) || length(usable) < 16) {
    abort_custom("forward", "it is not finite at typical points")
  }
  x <- x[usable, , drop = FALSE]
  # Any vector will do for the pullback, which is linear in it.
  v <- sobol_draws(node_of(std_normal(ncol(x))), nrow(x), 0, 2L)
  v <- sweep(v, 2, spread, "/")

  verify_rowwise(run, "forward", x)
  verify_rowwise(run, "inverse", y[usable, , drop = FALSE])
  verify_rowwise(run, "log_jacobian", x)
  verify_rowwise(run, "pullback", x, v)

  faults <- c(
    inverse = "does not undo `forward`",
    log_jacobian = "is not the log absolute determinant of dg/dx",
    pullback = "is not (dx/dy)' v - dc/dy, where c is `log_jacobian`,"
  )
  errors <- vapply(seq_len(nrow(x)), function(i) {
    bijection_errors(run, x[i, ], v[i, ], spread)
  }, numeric(3))
  errors[is.na(errors)] <- Inf
  for (k in which(apply(errors, 1, max) > 1)) {
    point <- numbers_text(signif(x[which.max(errors[k, ]), ], 4))
    abort_custom(names(faults)[[k]], paste("it", faults[[k]], "at x =", point))
  }
}

verify_rowwise <- function(run, name, ...) {
  together <- run(name, ...)
  alone <- vapply(seq_len(nrow(together)), function(i) {
    rows <- lapply(list(...), function(input) input[i, , drop = FALSE])
    c(do.call(run, c(name, rows)))
  }, together[1, ])
  if (!isTRUE(all.equal(c(t(together)), c(alone), tolerance = 1e-6))) {
    abort_custom(name, "its result for one row depends on the other rows")
  }
}

# Each function's error at one point, in units of what is tolerated: 1e-6 for
# the inverse, and for the others 1e-5 plus the uncertainty of the differences,
# judged from their rounding and from two step sizes.
bijection_errors <- function(run, x, v, spread) {
  step <- pmax(1e-5 * pmin(spread, abs(x)), 1e-9 * abs(x))
  # Steps grow while the rounding of g(x) hides its change.
  for (growth in c(1, 30, 1000)) {
    near <- difference_residuals(run, x, v, growth * step)
    if (isTRUE(max(near$rounding) < 1e-5)) break
  }
  far <- difference_residuals(run, x, v, 2.7 * growth * step)
  doubt <- 1e-5 + near$rounding + 10 * abs(near$residuals - far$residuals)
  relative <- pmin(abs(near$residuals), abs(far$residuals)) / doubt
  returned <- c(run("inverse", run("forward", rbind(x))))
  c(
    max(abs(returned - x) / (abs(x) + spread)) / 1e-6,
    relative[[1]], max(relative[-1])
  )
}

# How far central differences are from `log_jacobian`, then from each entry of
# `pullback`, and how much of that rounding could explain.
difference_residuals <- function(run, x, v, step) {
  point <- rbind(x)
  log_det <- run("log_jacobian", point)[[1]]
  pulled <- c(run("pullback", point, rbind(v)))
  above <- t(x + diag(step, length(x)))
  below <- t(x - diag(step, length(x)))
  width <- diag(above - below)
  change <- function(name) run(name, above) - run(name, below)
  changes <- change("forward")
  jacobian <- changes / width # Transposed: row j is dg / dx_j.
  size <- abs(v) + c(abs(jacobian) %*% abs(pulled))
  y <- abs(c(run("forward", point)))
  list(
    residuals = c(
      c(determinant(jacobian)$modulus) - log_det,
      (c(jacobian %*% pulled) - v + c(change("log_jacobian")) / width) / size
    ),
    rounding = .Machine$double.eps * c(
      sum(y / apply(abs(changes), 2, max)),
      (c((changes != 0) %*% (y * abs(pulled))) + abs(log_det)) / width / size
    )
  )
}
