#' The result of a check
#'
#' Every check returns an object of class `mcmclab_check`. It is plain data and
#' can be saved. The `statistics` are those of [check_draws()],
#' [check_kernel()], [check_joint()] and [check_calibration()]. The exact
#' checks, [check_updates()] and [check_gradient()], have tables of their own,
#' which their pages describe.
#'
#' @section Fields:
#' * `verdict`: `"pass"`, `"fail"` or `"inconclusive"`. Too little information
#'   is never a pass.
#' * `p_value`: adjusted for all the statistics tested, so that it can be set
#'   beside `alpha`. `NA` where no test could be made.
#' * `diagnosis`: the verdict in words.
#' * `statistics`: the table below, strongest evidence first.
#' * `transitions`: for the kernel and joint checks, the number used.
#' * `updates`: for a named list of updates, a verdict on each.
#' * `kernel_call`: for the kernel and joint checks, how the kernel or each
#'   update was called.
#'
#' @section Statistics:
#' Each quantity is first mapped to *normal scores*, which are standard normal
#' under the target, so errors are defined even for a target without moments.
#' For a normal target they are errors in the mean and standard deviation.
#'
#' The unit of `error` depends on the `aspect`:
#' * `location`: standard deviations.
#' * `spread`: relative, so that 0.09 is 9% too large.
#' * `overall spread`: the same, for all coordinates at once. It is the error of
#'   scale that would move a normal's log density as far.
#' * `skew`, `tails`: skewness and kurtosis of the scores, to first order.
#' * `region`: relative error in how often a range of quantiles is visited.
#' * `correlation`, `dependence`: the mean product of two scores, or of their
#'   sizes (standardised squares).
#' * `share`: probability of a mixture component, or of a discrete value.
#'
#' `lower` and `upper` bound a 95% interval for that one error; `Inf` means
#' beyond the range of the scores. `ruled_out` is the size beyond which the
#' check rejects errors at its own level `alpha`, `z` the evidence in standard
#' errors, and `p_value` is adjusted as above.
#'
#' @param x The result of a check.
#' @param ... Ignored.
#' @return `format()` gives lines of text, `print()` gives `x` invisibly,
#'   `as.data.frame()` the statistics, and `plot()` a ggplot of the clearest
#'   errors with their intervals.
#' @seealso [expect_passes()]
#' @examples
#' set.seed(1)
#' check <- check_draws(rnorm(5000, sd = 1.1), std_normal(1))
#' check
#' head(as.data.frame(check))
#' @name mcmclab_check
NULL

check_format <- 1L

# `effort` says what the verdict rests on, such as "12,400 transitions".
new_check <- function(subject, verdict, diagnosis, p_value = NA_real_, alpha,
                      statistics = NULL, effort, ..., class = NULL) {
  if (is.null(statistics)) {
    statistics <- data.frame(
      statistic = "", quantity = "", aspect = "", kind = "", error = 0,
      lower = 0, upper = 0, ruled_out = 0, z = 0, p_value = 0
    )[0, ]
  }
  structure(
    list(
      verdict = verdict, p_value = as.double(p_value), alpha = alpha,
      diagnosis = diagnosis, statistics = statistics, subject = subject,
      effort = effort, ..., format = check_format
    ),
    class = c(class, "mcmclab_check")
  )
}

assert_check <- function(x, arg = deparse(substitute(x))) {
  if (!inherits(x, "mcmclab_check") || !is.list(x)) {
    abort_argument(arg, "the result of a check", describe(x))
  }
  if (!identical(x[["format"]], check_format)) {
    abort_mcmclab(
      sprintf(
        "`%s` is a check of format %s, but this mcmclab reads format %d.",
        arg, describe(x[["format"]]), check_format
      ),
      "format"
    )
  }
  invisible(x)
}

#' @rdname mcmclab_check
#' @export
format.mcmclab_check <- function(x, ...) {
  assert_check(x)
  test <- if (!is.na(x$p_value)) {
    sprintf("; %s, alpha = %s", format_p_value(x$p_value), format(x$alpha))
  }
  c(
    paste0(x$subject, ": ", toupper(x$verdict)),
    strwrap(c(x$diagnosis, paste0("(", x$effort, test, ")")), prefix = "  ")
  )
}

format_p_value <- function(p) {
  if (p < 1e-15) "p < 1e-15" else paste("p =", format(p, digits = 2))
}

#' @rdname mcmclab_check
#' @export
print.mcmclab_check <- function(x, ...) {
  lines <- format(x)
  paint <- switch(x$verdict,
    pass = cli::col_blue,
    fail = cli::col_red,
    identity
  )
  writeLines(c(cli::style_bold(paint(lines[1])), lines[-1]))
  invisible(x)
}

#' @rdname mcmclab_check
#' @export
as.data.frame.mcmclab_check <- function(x, ...) {
  assert_check(x)$statistics
}

#' Expect a check to pass
#'
#' A testthat expectation that succeeds on the verdict `"pass"` alone. On
#' `"fail"` or `"inconclusive"` it shows the diagnosis.
#'
#' @param check The [result of a check][mcmclab_check].
#' @return `check`, invisibly.
#' @examplesIf requireNamespace("testthat", quietly = TRUE)
#' set.seed(1)
#' expect_passes(check_draws(rnorm(2000), std_normal(1)))
#' @export
expect_passes <- function(check) {
  assert_check(check)
  rlang::check_installed("testthat")
  testthat::expect(
    identical(check$verdict, "pass"), paste(format(check), collapse = "\n")
  )
  invisible(check)
}
