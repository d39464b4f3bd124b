#' Expectations by randomised quasi-Monte Carlo
#'
#' Averages `f` over 16 independent Owen scrambles of the Sobol sequence, mapped
#' to `dist`. Each scramble gives an unbiased estimate, so their spread measures
#' the error. For a smooth `f` in a few dimensions that error falls about as
#' `1 / n`, where random draws give `1 / sqrt(n)`. A distribution without Sobol
#' draws uses 16 sets of random ones.
#'
#' `estimate` plus or minus `2.13 * std_error` is an approximate 95% interval,
#' from Student's t with 15 degrees of freedom. As with any Monte Carlo method,
#' it is too short if `f` has infinite variance, or owes its mean to events too
#' rare for `n` points to meet.
#'
#' testthat exports another function of this name, so write
#' `mcmclab::expectation()` where both are attached.
#'
#' @param dist A distribution.
#' @param f A function of a matrix with one point a row. It returns a number for
#'   each point, or a matrix or data frame with a row for each point. Logical
#'   values give probabilities.
#' @param n The number of points over all scrambles. It is rounded up to a power
#'   of two, of at least 64, which keeps the balance of the sequence.
#' @return A list of `estimate` and `std_error`, each with an element for each
#'   column that `f` returns.
#' @references Owen, A. B. (1997). Monte Carlo variance of scrambled net
#'   quadrature. *SIAM Journal on Numerical Analysis*, 34(5), 1884-1910.
#' @seealso [exact_moments()] for moments in closed form.
#' @examples
#' target <- std_normal(2) |> transform_elongate(0.3)
#' expectation(target, function(x) rowSums(x^2))
#' expectation(target, function(x) cbind(mean = x[, 1], tail = x[, 1] > 3))
#' @export
expectation <- function(dist, f, n = 2^16) {
  assert_distribution(dist, "draws")
  assert_function(f)
  n <- as_count(n, min = 1)
  scrambles <- 16
  size <- 2^ceiling(log2(max(4, n / scrambles)))
  draw <- sample_random
  if (can(dist, "cube")) draw <- function(...) sample_sobol(..., TRUE)

  means <- vector("list", scrambles)
  for (i in seq_len(scrambles)) {
    values <- f(draw(dist, size))
    means[[i]] <- colMeans(as_integrand(values, size))
  }
  widths <- unique(lengths(means))
  if (length(widths) > 1) {
    abort_argument(
      "f", "a function that always returns the same number of columns",
      sprintf("one that returned %d and then %d", widths[1], widths[2])
    )
  }
  means <- do.call(rbind, means)
  list(
    estimate = colMeans(means),
    std_error = apply(means, 2, rescaled_sd) / sqrt(scrambles)
  )
}

# What `f` returned for `size` points, as a matrix with a row for each.
as_integrand <- function(values, size) {
  got <- describe(values)
  if (is.data.frame(values)) values <- as.matrix(values)
  if (!(is.numeric(values) || is.logical(values)) ||
        length(dim(values)) > 2 || NROW(values) != size) {
    abort_argument(
      "f", "a function that returns a number or a row for each row of a matrix",
      sprintf("one that returned %s for %.0f rows", got, size)
    )
  }
  as.matrix(values)
}

# sd() of values whose squares may overflow or underflow.
rescaled_sd <- function(x) {
  unit <- max(abs(x), .Machine$double.xmin)
  unit * stats::sd(x / unit)
}
