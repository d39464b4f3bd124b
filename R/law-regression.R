#' One draw of the coefficients of a normal regression
#'
#' Draws `beta` from its posterior, given that the elements of `y` are
#' independent and normal with means `X %*% beta` and variances `1 / weights`,
#' and that `beta` has a normal prior. This is the main step of the Gibbs
#' samplers for linear, probit, logistic and shrinkage models.
#'
#' The posterior precision is \eqn{Q = X'WX + P}, for prior precision \eqn{P},
#' and the posterior mean is \eqn{Q^{-1} (X'Wy + P m)}, for prior mean \eqn{m}.
#' With \eqn{n} rows and \eqn{p} columns, the method is chosen for you, and each
#' is exact:
#'
#' | Case | Method | Time |
#' |---|---|---|
#' | \eqn{p \le n}, or \eqn{P} is not diagonal | Factors \eqn{Q} | \eqn{n p^2} |
#' | \eqn{p > n} | Bhattacharya et al. (2016) | \eqn{n^2 p} |
#'
#' Neither copies a double matrix `X`. Where either would lose half its digits,
#' as with nearly collinear columns or prior precisions from 1e-20 to 1e20, it
#' gives way to a QR factorisation, which is slower and does make a copy.
#'
#' A prior that has the names of the columns of `X` is matched to them by name,
#' and any other by position.
#'
#' It is an error if the posterior is improper: that is, if the columns with a
#' flat prior are collinear, or outnumber the rows.
#'
#' @param X The design: a numeric matrix or data frame with a row for each
#'   observation. No intercept is added. A matrix from the 'Matrix' package is
#'   made dense; for a large sparse design, use [rmvn_canonical()].
#' @param y The response, with an element for each row of `X`.
#' @param weights The precisions of the observations: one number, or one for
#'   each row. A weight of 0 leaves its row out, whatever its `y`.
#' @param prior_precision One number, one for each column of `X`, or a symmetric
#'   positive semi-definite matrix. A precision of 0 is a flat prior, and one of
#'   `Inf` fixes its coefficient at the prior mean.
#' @param prior_mean One number, or one for each column of `X`.
#' @return A numeric vector, named after the columns of `X`.
#' @references Bhattacharya, A., Chakraborty, A. and Mallick, B. K. (2016). Fast
#'   sampling with Gaussian scale mixture priors in high-dimensional regression.
#'   *Biometrika*, 103(4), 985--991.
#' @family distribution functions
#' @examples
#' X <- model.matrix(~wt, mtcars)
#' rregression(X, mtcars$mpg, weights = 1 / 3^2)
#'
#' # One sweep for a logistic regression, with N(0, 10^2) priors
#' beta <- c(0, 0)
#' omega <- rpg(32, 1, X %*% beta)
#' rregression(X, (mtcars$am - 1 / 2) / omega, omega, prior_precision = 0.01)
#' @export
rregression <- function(X, y, weights = 1, prior_precision = 0,
                        prior_mean = 0) {
  if (!is.null(attributes(prior_precision))) {
    prior_precision <- column_prior(prior_precision, X)
  }
  if (!is.null(attributes(prior_mean))) {
    prior_mean <- column_prior(prior_mean, X)
  }
  .Call(C_regression_draw, X, y, weights, prior_precision, prior_mean)
}

# A prior with an entry for each column of `X`, in their order if it names them.
# One number is for all, so it must not be named after just one.
column_prior <- function(prior, X, arg = deparse(substitute(prior))) {
  names <- if (length(dim(X)) == 2) colnames(X)
  if (length(prior) == 1 && length(names) > 1 && any(names(prior) %in% names)) {
    abort_argument(
      arg, "one unnamed number, or one for each column of `X`",
      paste("one for", quote_names(names(prior)), "alone")
    )
  }
  in_order_of(names, prior)
}

# A vector or matrix, sorted along each side that has just these `names`.
in_order_of <- function(names, x) {
  places <- function(labels) {
    if (length(labels) == length(names) && !identical(labels, names)) {
      places <- match(names, labels)
      if (!anyNA(places) && !anyDuplicated(places)) places
    }
  }
  if (length(dim(x)) != 2) {
    order <- places(names(x))
    return(if (length(order) == 0) x else x[order])
  }
  labels <- dimnames(x)
  rows <- places(labels[[1]])
  columns <- places(labels[[2]])
  if (is.null(c(rows, columns))) {
    x
  } else if (nrow(x) == ncol(x)) {
    x[rows %||% columns, columns %||% rows]
  } else {
    x[rows %||% TRUE, columns %||% TRUE, drop = FALSE]
  }
}

# `report` holds the arguments, and whether C found the posterior singular.
abort_regression <- function(report) {
  names(report) <- c(names(formals(rregression)), "singular")
  report$y[c(report$weights) %in% 0] <- 0
  for (arg in c("X", "y", "weights", "prior_mean")) {
    assert_elements(report[[arg]], is.finite(report[[arg]]), "finite", arg)
  }
  assert_elements(report$weights, report$weights >= 0, "at least 0", "weights")
  precision <- report$prior_precision
  if (min(NROW(precision), NCOL(precision)) <= 1) {
    assert_elements(precision, precision >= 0, "at least 0", "prior_precision")
  }
  abort_mcmclab(
    if (report$singular) {
      paste(
        "The posterior is improper, or too nearly so to compute: the columns",
        "of `X` are collinear or outnumber its rows, and `prior_precision`",
        "does not make up for it. Raise `prior_precision`, or drop columns."
      )
    } else {
      paste(
        "The sums of squares of `X` and `y` overflow at these `weights` and",
        "this `prior_precision`. Rescale them."
      )
    },
    "argument"
  )
}
