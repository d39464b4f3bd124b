#' The marginal likelihood
#'
#' The log of the constant that normalised a posterior. For a model, that is the
#' density of the data with every parameter integrated out, so
#' `log_density(target, x) + log_evidence(target)` is the log likelihood plus
#' the log prior. A flat prior counts as a density of 1. Transforms leave the
#' constant as it is.
#'
#' @param target A posterior, such as [target_linear_model()] gives.
#' @param tolerance The largest error to accept in the result. If its estimated
#'   error is larger, you get an error of class `mcmclab_error_inexact` that
#'   says how large.
#' @return A number that is good to 1e-8. If it is less exact, as for a
#'   [target_logistic_model()] of many coefficients, its attribute `"error"` is
#'   the margin of a 99.9% interval.
#' @family posteriors
#' @examples
#' # The Bayes factor for a term in the square of speed.
#' evidence <- function(formula) {
#'   X <- model.matrix(formula, cars)
#'   log_evidence(target_linear_model(cars$dist, X, beta_sd = 10))
#' }
#' exp(evidence(~ speed + I(speed^2)) - evidence(~speed))
#' @export
log_evidence <- function(target, tolerance = 0.05) {
  evidence <- evidence_of(node_of(target))
  tolerance <- as_number(tolerance, min = 1e-8)
  if (is.null(evidence)) {
    abort_argument(
      "target", "a posterior, such as `target_linear_model()` gives",
      sprintf("`%s`", strtrim(format(target), 60))
    )
  }
  if (evidence$error > tolerance) {
    abort_mcmclab(
      sprintf(
        "The log evidence cannot be found to %.2g: its estimated error is %s.",
        tolerance, if (is.finite(evidence$error)) {
          sprintf("%.2g. Raise `tolerance` to accept that", evidence$error)
        } else {
          "unbounded"
        }
      ),
      "inexact"
    )
  }
  structure(evidence$log, error = if (evidence$error > 1e-8) evidence$error)
}
