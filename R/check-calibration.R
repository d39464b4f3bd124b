#' Is a posterior calibrated?
#'
#' Simulation-based calibration. Draws a parameter from the prior, data given
#' the parameter, and posterior draws given the data, `n_sims` times. If `fit`
#' is right, the true parameter's rank among its posterior draws is uniform, and
#' independent of the data. The diagnosis says whether the posterior is too
#' narrow, too wide or shifted.
#'
#' @section What is tested:
#' The ranks of each parameter and of each of `statistics` are tested for
#' location, spread, skew and tails. The ranks of the Mahalanobis distance and
#' of products of pairs test the joint posterior. Each rank is also tested for
#' correlation with summaries of the data, so a `fit` that ignores the data and
#' returns the prior fails, although its ranks are uniform. The log likelihood
#' is the most sensitive single quantity, and worth supplying.
#'
#' Draws are thinned by their effective sample size, and ties are broken at
#' random, so parameters may be discrete. Tail probabilities are saddlepoint
#' approximations under a weighted Bonferroni correction. A pass needs 50
#' simulations, and typically 20 draws of each after thinning; with fewer, only
#' one draw of each is used.
#'
#' Simulations run on the current [future::plan()], with the same result on any.
#'
#' @param prior A distribution, or a `function()` that returns `theta`: a
#'   numeric vector or a named list, as in [check_joint()]. If a variable's
#'   length varies, `fit` returns a list of thetas.
#' @param simulate A `function(theta)` that returns data.
#' @param fit A `function(data)` that returns posterior draws, without warm-up,
#'   in any form that [check_draws()] reads, or as a named list of arrays whose
#'   first index is the draw, or as a list of thetas. Columns are matched to
#'   `theta` by name (`"sigma"`, `"beta[2]"`) where they can be, and otherwise
#'   by position.
#' @param n_sims Number of simulations.
#' @param alpha The chance of failing a right `fit`.
#' @param statistics A `function(theta, data)` that returns further (named)
#'   quantities to rank, or a named list of such functions.
#' @return A [check result][mcmclab_check] whose errors are those of the
#'   posterior, in units of its own spread. Its field `ranks` is the `n_sims` by
#'   quantities matrix of posterior quantiles of the truth, and `n_draws` the
#'   number of draws behind each row. If `fit` throws or returns draws that are
#'   not finite, the check fails, and `theta` and `data` reproduce the fault.
#' @references
#' Cook, S. R., Gelman, A. and Rubin, D. B. (2006). Validation of software for
#' Bayesian models using posterior quantiles. *Journal of Computational and
#' Graphical Statistics* 15, 675-692.
#'
#' Talts, S., Betancourt, M., Simpson, D., Vehtari, A. and Gelman, A. (2018).
#' Validating Bayesian inference algorithms with simulation-based calibration.
#' arXiv:1804.06788.
#' @examples
#' set.seed(1)
#' prior <- function() c(mu = rnorm(1))
#' simulate <- function(theta) rnorm(4, theta)
#' right <- function(y) rnorm(200, sum(y) / 5, sqrt(1 / 5))
#' check_calibration(prior, simulate, right)
#'
#' # A variance passed as a standard deviation.
#' wrong <- function(y) rnorm(200, sum(y) / 5, 1 / 5)
#' check_calibration(prior, simulate, wrong)
#' @export
check_calibration <- function(prior, simulate, fit, n_sims = 200, alpha = 1e-3,
                              statistics = NULL) {
  assert_prior(prior)
  assert_function(simulate)
  assert_function(fit)
  n_sims <- as_count(n_sims, min = 2)
  alpha <- as_number(alpha, above = 0, below = 1)
  statistics <- as_statistics(statistics)
  thetas <- draw_thetas(prior, n_sims)
  space <- theta_space(prior, thetas)
  n_parameters <- ncol(pack_sample(space, thetas, "prior()"))
  model <- calibration_model(prior, simulate, fit, statistics, space)
  # In batches, since a replicate costs more than a cheap fit does.
  batches <- split(thetas, ceiling(seq_len(n_sims) * min(1, 200 / n_sims)))
  simulations <- unlist(run_replicates(
    unname(batches), rank_batch(model), list(simulate, fit, statistics)
  ), recursive = FALSE)

  result <- function(...) {
    new_check("Calibration", alpha = alpha, ..., class = "mcmclab_calibration")
  }
  effort <- count_of(n_sims, "simulation")
  broken <- Filter(function(sim) !is.null(sim$problem), simulations)
  if (length(broken) > 0) {
    assert_sound_data(broken[[1]]$data)
    return(result(
      "fail",
      c(
        sentence(
          "in", length(broken), "of", paste0(effort, ","), "`fit`",
          sub("\\.$", "", broken[[1]]$problem)
        ),
        "The fields `theta` and `data` hold the first such case."
      ),
      p_value = 0, effort = effort,
      theta = broken[[1]]$theta, data = broken[[1]]$data
    ))
  }
  stack <- function(field) do.call(rbind, lapply(simulations, `[[`, field))
  kept <- drop(stack("kept"))
  # Among slow chains, those that seem fast are those that happen to be narrow,
  # so thinning each by its own speed would fail a right fit.
  slow <- stats::median(kept) < least_ranked_draws
  if (slow) kept[] <- 1
  ranks <- stack(if (slow) "rough_ranks" else "ranks")
  colnames(ranks) <- make.unique(colnames(ranks))
  data <- data_scores(stack("summaries"))
  table <- test_ranks(ranks, n_parameters, data, kept, alpha)
  outcome <- calibration_verdict(table, kept, alpha)
  result(
    outcome$verdict, outcome$diagnosis,
    p_value = min(table$p_value), statistics = table,
    effort = paste(
      effort, "of about", count_of(stats::median(kept), "independent draw")
    ),
    ranks = ranks, n_draws = kept
  )
}

# What a worker needs. A few data sets show the shape of the rest.
calibration_model <- function(prior, simulate, fit, statistics, space) {
  thetas <- draw_thetas(prior, 8)
  pilot <- lapply(thetas, simulate)
  list(
    simulate = simulate, fit = fit, statistics = statistics, space = space,
    statistic_names = statistic_names(statistics, thetas[[1]], pilot[[1]]),
    summarise = data_summariser(pilot, most_elements = 128)
  )
}

rank_batch <- function(model) {
  force(model)
  function(thetas) lapply(thetas, rank_simulation, model = model)
}

calibration_verdict <- function(statistics, kept, alpha) {
  outcome <- function(verdict, ...) {
    list(verdict = verdict, diagnosis = sentence(...))
  }
  if (min(statistics$p_value) < alpha) {
    diagnosis <- describe_miscalibration(statistics, alpha)
    list(verdict = "fail", diagnosis = diagnosis)
  } else if (stats::median(kept) < least_ranked_draws) {
    outcome(
      "inconclusive", "too slow to tell: `fit` returns too few effective",
      "draws to rank the truth among, and should aim for 100 or more"
    )
  } else if (length(kept) < least_simulations) {
    outcome(
      "inconclusive", "too few simulations to tell: a pass needs",
      least_simulations
    )
  } else {
    outcome(
      "pass", "no error found: this rules out",
      sub("any coordinate", "any parameter", describe_ruled_out(statistics))
    )
  }
}

# A shift in the log likelihood is no shift of the posterior, so the parameters
# speak first.
describe_miscalibration <- function(statistics, alpha) {
  rejected <- statistics[statistics$p_value < alpha, ]
  direct <- rejected[rejected$kind != "quantity", ]
  row <- leading_error(if (nrow(direct) > 0) direct else rejected)
  detail <- if (row$kind == "data") {
    paste(
      "the rank of", row$quantity, "has a correlation of",
      format_number(min(abs(row$error), 1)), "with a summary of the data,",
      "and should have none"
    )
  } else {
    describe_failure(row)
  }
  others <- direct[direct$kind == "coordinate", ]
  others <- others[others$quantity != row$quantity, ]
  faults <- vapply(unique(others$quantity), function(name) {
    paste(name, name_fault(leading_error(others[others$quantity == name, ])))
  }, "")
  if (length(faults) > 4) {
    faults <- c(faults[1:3], paste(length(faults) - 3, "more fail"))
  }
  c(
    sentence("the posterior", paste0(name_fault(row), ":"), detail),
    if (length(faults) > 0) sentence("also,", list_words(faults))
  )
}

name_fault <- function(row) {
  switch(row$kind,
    quantity = "misjudges a quantity",
    data = "does not follow the data as it should",
    pair = "has the wrong dependence",
    switch(row$aspect,
      location = "is shifted",
      spread = ,
      `overall spread` = if (row$error < 0) "is too narrow" else "is too wide",
      "has the wrong shape"
    )
  )
}
