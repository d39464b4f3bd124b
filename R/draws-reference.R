#' A trusted run as a target
#'
#' Makes a [distribution] that is known only by the draws of another run, such
#' as a long run of Stan. [check_draws()] compares a run with it, allowing for
#' the errors and the autocorrelation of both. It has no density or exact draws,
#' so other functions and checks refuse it.
#'
#' @param draws The trusted draws, without warm-up, in any form that
#'   [check_draws()] reads. Their columns' names name the variables.
#' @param variables The names of the variables to keep, with or without indices.
#'   By default, all but bookkeeping: row numbers, text, names that end in `__`,
#'   and such names as `chain`, `iteration`, `draw`, `lp` and `deviance`.
#' @return A [distribution].
#' @examples
#' set.seed(1)
#' target <- independent(mu = std_normal(1), tau = prior_half_normal(1))
#' trusted <- target_reference(sample_random(target, 5000))
#' check_draws(run_chain(kernel_rwm(target, 1.5), c(0, 1), 20000), trusted)
#' @export
target_reference <- function(draws, variables = NULL) {
  run <- read_draws(draws, NULL)
  labels <- colnames(run$x)
  if (!is.null(variables)) {
    stems <- sub("\\[.*", "", labels)
    if (length(variables) == 0 || !is.character(variables) ||
          !all(variables %in% c(labels, stems))) {
      abort_argument(
        "variables", "names of variables in `draws`", describe(variables)
      )
    }
    run$x <- run$x[, labels %in% variables | stems %in% variables, drop = FALSE]
  }
  if (run$gaps > 0 || !all(is.finite(run$x))) {
    abort_argument("draws", "finite", "draws with missing or infinite values")
  }
  space <- space_like(stats::setNames(numeric(ncol(run$x)), colnames(run$x)))
  node <- custom_node(space, NULL, NULL, NULL)
  node$reference <- run
  chain <- rep(seq_along(run$lengths), run$lengths)
  chains <- lapply(unname(split(seq_along(chain), chain)), function(rows) {
    table <- run$x[rows, , drop = FALSE]
    # The mark by which a saved target is again known to be permuted.
    if (run$permuted) {
      dimnames(table) <- list(iterations = NULL, colnames(table))
    }
    table
  })
  new_distribution("target_reference", list(draws = chains), node)
}

# The trusted run of a target_reference(), or NULL.
reference_run <- function(target) node_of(target)[["reference"]]
