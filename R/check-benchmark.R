#' Benchmark a sampler on many targets
#'
#' Runs a sampler on each target, counts its evaluations of the density and
#' gradient, and judges its draws with [check_draws()]. Efficiency means
#' something only where the verdict is `"pass"`: a run that misses half the
#' target can have a fine effective sample size.
#'
#' Targets run on the current [future::plan()]. The same seed gives the same
#' table on any plan, apart from the times.
#'
#' @param sampler A `function(target)` that returns draws, without warm-up, in
#'   any form that [check_draws()] reads; or a named list of such functions.
#'   Evaluations are counted when it makes them through its argument, in its own
#'   process. `sample_random(target, 1)[1, ]` gives it a starting point.
#' @param targets A named list of distributions, such as [target_catalog()] or
#'   [posterior_catalog()], or one distribution.
#' @param alpha The chance of failing a right sampler, on each target.
#' @return A data frame of class `mcmclab_benchmark`, with a row for each
#'   sampler and target:
#'   * `sampler`, `target`, `dimension`: what was run.
#'   * `verdict`, `p_value`, `diagnosis`: from [check_draws()]. If the sampler
#'     throws, the verdict is `"error"` and the diagnosis is the message.
#'   * `draws`, `seconds`: the length of the run, and its time.
#'   * `density_evaluations`, `gradient_evaluations`: the points evaluated. A
#'     call that returns both counts once in each.
#'   * `ess_bulk`, `ess_tail`: the least over the coordinates, by
#'     [posterior::ess_bulk()] and [posterior::ess_tail()].
#'   * `ess_per_evaluation`, `ess_per_gradient`, `ess_per_second`: the lesser of
#'     those two over the evaluations of both kinds, of the gradient alone, and
#'     the time. `NA` where nothing was counted.
#'   * `location_error`, `scale_error`: the largest absolute errors over the
#'     coordinates, in standard deviations and as a fraction; see
#'     [mcmclab_check].
#'   * `second_moment_error`: the largest over the coordinates of the squared
#'     error of the mean of \eqn{x^2}, over the variance of \eqn{x^2}. The truth
#'     comes from 65,536 exact draws. `NA` if there are none, or if their tails
#'     are too heavy for that variance.
#'   * `draws_to_accuracy`, `gradients_to_accuracy`: the length of one chain
#'     from which on that error stays below 0.01 in half the chains, and the
#'     gradients that it takes. `NA` if the run ends first. Gradients are shared
#'     evenly among the draws returned, including any spent on warm-up.
#'
#'   Its `plot()` method returns a ggplot of efficiency and error by target.
#' @references
#' Vehtari, A., Gelman, A., Simpson, D., Carpenter, B. and Bürkner, P.-C.
#' (2021). Rank-normalization, folding, and localization: an improved R-hat for
#' assessing convergence of MCMC. *Bayesian Analysis* 16, 667-718.
#'
#' Hoffman, M. D. and Sountsov, P. (2022). Tuning-free generalized Hamiltonian
#' Monte Carlo. *Proceedings of AISTATS*.
#' @examples
#' set.seed(1)
#' walk <- function(target) {
#'   run_chain(kernel_rwm(target, 1.5), sample_random(target, 1)[1, ], 10000)
#' }
#' targets <- list(
#'   normal = std_normal(2),
#'   stretched = transform_linear(std_normal(2), c(1, 100))
#' )
#' results <- benchmark_sampler(walk, targets)
#' results
#' @export
benchmark_sampler <- function(sampler, targets = target_catalog(),
                              alpha = 1e-3) {
  samplers <- as_named_list(sampler, is.function, "function", function(f) {
    "sampler"
  })
  targets <- as_named_list(
    targets, is_distribution, "distribution",
    function(target) paste(trimws(format(target)), collapse = " ")
  )
  alpha <- as_number(alpha, above = 0, below = 1)
  rlang::check_installed("posterior", "for effective sample sizes.")
  jobs <- expand.grid(
    target = seq_along(targets), sampler = seq_along(samplers)
  )
  rows <- run_replicates(
    Map(list, samplers[jobs$sampler], targets[jobs$target], alpha),
    benchmark_row, samplers
  )
  table <- data.frame(
    sampler = names(samplers)[jobs$sampler],
    target = names(targets)[jobs$target], do.call(rbind, unname(rows))
  )
  structure(table, class = c("mcmclab_benchmark", "data.frame"))
}

benchmark_row <- function(job) {
  names(job) <- c("sampler", "target", "alpha")
  row <- data.frame(
    dimension = dimension(job$target), verdict = "error", p_value = NA_real_,
    draws = NA_integer_, seconds = NA_real_, density_evaluations = NA_real_,
    gradient_evaluations = NA_real_, ess_bulk = NA_real_, ess_tail = NA_real_,
    ess_per_evaluation = NA_real_, ess_per_gradient = NA_real_,
    ess_per_second = NA_real_, location_error = NA_real_,
    scale_error = NA_real_, second_moment_error = NA_real_,
    draws_to_accuracy = NA_real_, gradients_to_accuracy = NA_real_,
    diagnosis = ""
  )
  measured <- tryCatch(
    measure_sampler(job$sampler, job$target, job$alpha),
    error = function(error) list(diagnosis = conditionMessage(error))
  )
  row[names(measured)] <- measured
  row
}

measure_sampler <- function(sampler, target, alpha) {
  counted <- with_counter(target)
  start <- Sys.time()
  draws <- sampler(counted)
  seconds <- as.double(Sys.time() - start, units = "secs")
  counts <- evaluation_counts(counted)
  run <- read_run(draws, target, "sampler(target)")
  check <- judge_run(run, target, alpha)
  ess <- c(
    least_ess(run, posterior::ess_bulk), least_ess(run, posterior::ess_tail)
  )
  # A variable of few values has a bulk, but may have no tails.
  least <- min(ess, na.rm = !is.na(ess[[1]]))
  per <- function(cost) if (cost > 0) least / cost else NA_real_
  largest <- function(aspect) {
    rows <- check$statistics
    own <- rows$kind %in% c("coordinate", "discrete")
    errors <- rows$error[own & rows$aspect == aspect]
    if (length(errors) > 0) max(abs(errors)) else NA_real_
  }
  squares <- second_moment_errors(run, target)
  list(
    verdict = check$verdict, p_value = check$p_value, draws = nrow(run$x),
    seconds = seconds, density_evaluations = counts[["density"]],
    gradient_evaluations = counts[["gradient"]],
    ess_bulk = ess[1], ess_tail = ess[2], ess_per_evaluation = per(sum(counts)),
    ess_per_gradient = per(counts[["gradient"]]), ess_per_second = per(seconds),
    location_error = largest("location"), scale_error = largest("spread"),
    second_moment_error = squares$error, draws_to_accuracy = squares$draws,
    gradients_to_accuracy = squares$draws / nrow(run$x) *
      if (counts[["gradient"]] > 0) counts[["gradient"]] else NA,
    diagnosis = paste(check$diagnosis, collapse = " ")
  )
}

# NA if a coordinate is frozen or not finite. posterior wants chains of one
# length, so unequal ones are joined.
least_ess <- function(run, estimate) {
  chains <- if (length(unique(run$lengths)) == 1) length(run$lengths) else 1
  min(apply(run$x, 2, function(x) {
    # posterior warns when it caps the estimate of an antithetic chain.
    suppressWarnings(as.double(estimate(matrix(x, ncol = chains))))
  }))
}

#' @param x The result of `benchmark_sampler()`.
#' @param ... Ignored.
#' @rdname benchmark_sampler
#' @export
print.mcmclab_benchmark <- function(x, ...) {
  headings <- c(
    target = "target", verdict = "verdict", ess_bulk = "ESS",
    ess_per_evaluation = "ESS/eval", ess_per_second = "ESS/s",
    location_error = "shift", scale_error = "scale",
    gradients_to_accuracy = "grads"
  )
  table <- as.data.frame(x)
  if (!all(c("sampler", names(headings), "diagnosis") %in% names(x))) {
    print(table, ...)
    return(invisible(x))
  }
  for (rows in split(table, factor(table$sampler, unique(table$sampler)))) {
    shown <- lapply(rows[names(headings)], function(column) {
      if (is.numeric(column)) vapply(column, format_number, "") else column
    })
    writeLines(cli::style_bold(rows$sampler[1]))
    print(list2DF(stats::setNames(shown, headings)), row.names = FALSE)
    thrown <- rows[rows$verdict == "error", ]
    writeLines(sprintf("Error on %s: %s", thrown$target, thrown$diagnosis))
  }
  writeLines(c(
    "shift, scale: the largest errors in location (in sd) and in scale.",
    "grads: gradients until the second moments' squared error is under 0.01.",
    "as.data.frame() shows every column."
  ))
  invisible(x)
}
