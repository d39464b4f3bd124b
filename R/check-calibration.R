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
#' location, spread, skew and tails, and a discrete variable by the
#' probabilities of its values. The ranks of the Mahalanobis distance and of
#' products of pairs test the joint posterior.
#'
#' Uniform ranks are not enough: a `fit` that returns the prior has them. So
#' each rank is also tested for correlation with the posterior's own mean and
#' width, with summaries of the data, and with a prediction of the parameter
#' that is learned from a pilot of `prior` and `simulate` (ten cases a
#' simulation, from 256 to 4,096). The log likelihood sees what those summaries
#' miss, and is worth supplying in `statistics`.
#'
#' A pass needs 50 simulations, typically 20 draws of each after thinning, and a
#' bound on errors of scale under 50%. Where the evidence is suspicious or that
#' bound too wide, the check simulates more, and `alpha` covers all its tests.
#' The bounds are on the bulk of the posterior: ranks hardly notice a few wild
#' draws in each fit. Where draws are rounded the truth is rounded alike, and
#' steps wider than a posterior standard deviation are inconclusive.
#'
#' Each call of your functions has a random stream of its own. A `fit` with a
#' fixed seed makes the same Monte Carlo error every time, which is allowed for.
#' Simulations run on the current [future::plan()], with the same result on any.
#'
#' @param prior A distribution, or a `function()` that returns `theta`: a
#'   numeric vector or a named list, as in [check_joint()].
#' @param simulate A `function(theta)` that returns data.
#' @param fit A `function(data)` that returns posterior draws, without warm-up,
#'   in any form that [check_draws()] reads, or as a named list of arrays whose
#'   first index is the draw, or as a list of thetas, which it must be if a
#'   variable's length varies. Columns are matched to `theta` by name
#'   (`"sigma"`, `"beta[2]"`) where they can be, and otherwise by position.
#' @param n_sims Number of simulations before the first test.
#' @param alpha The chance of failing a right `fit`.
#' @param statistics A `function(theta, data)` that returns further (named)
#'   quantities to rank, or a named list of such functions. Its `theta` holds
#'   the variables that `fit` returns.
#' @param variables Names of the variables or elements to rank; `fit` need
#'   return no others. By default, all. With `character()`, only `statistics`
#'   are ranked.
#' @param seconds No simulation starts after this long, and the verdict rests on
#'   those made. Two trial fits are made in any case.
#' @param max_sims The most simulations to make, if that is above `n_sims`.
#' @return A [check result][mcmclab_check] whose errors are those of the
#'   posterior, in units of its own spread. Its field `ranks` is the simulations
#'   by quantities matrix of posterior quantiles of the truth, and `n_draws` the
#'   number of draws behind each row.
#'
#'   Fits that throw are reported beside the statistics of the rest, and `theta`
#'   and `data` hold the first such case. The verdict is then at best
#'   inconclusive, and a fail if over a tenth throw or any draw is not finite.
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
                              statistics = NULL, variables = NULL,
                              seconds = Inf,
                              max_sims = min(10 * n_sims, 2000)) {
  user <- list(
    prior = assert_prior(prior), simulate = assert_function(simulate),
    fit = assert_function(fit), statistics = as_statistics(statistics)
  )
  n_sims <- as_count(n_sims, min = 2)
  max_sims <- max(n_sims, as_count(max_sims, min = 2))
  alpha <- as_number(alpha, above = 0, below = 1)
  out_of_time <- as_deadline(seconds)
  pilot_is_late <- as_deadline(seconds / 4)

  setters <- seed_setters(user)
  if (any(setters == "frozen")) {
    return(calibration_check(alpha, list(
      verdict = "inconclusive", effort = "0 simulations",
      diagnosis = describe_seed_setters(names(setters))
    )))
  }
  model <- calibration_model(user, variables, n_sims, pilot_is_late)
  outcome <- run_calibration(model, n_sims, max_sims, alpha, out_of_time)
  if (length(setters) > 0 && any(outcome$statistics$p_value < alpha)) {
    outcome$verdict <- "inconclusive"
    outcome$diagnosis <- c(
      describe_seed_setters(names(setters)), outcome$diagnosis
    )
  }
  calibration_check(alpha, outcome)
}

calibration_check <- function(alpha, outcome) {
  outcome$more <- NULL
  rlang::inject(new_check(
    "Calibration",
    alpha = alpha, !!!outcome, class = "mcmclab_calibration"
  ))
}

# Simulates and tests, and goes on while more might change the verdict. The
# tests' shares of `alpha` are fixed beforehand and add up to 1.
run_calibration <- function(model, n_sims, max_sims, alpha, out_of_time) {
  sizes <- unique(c(pmin(n_sims * calibration_looks, max_sims), max_sims))
  shares <- proportions(c(max(length(sizes) - 1, 1), rep(1, length(sizes) - 1)))
  simulations <- list()
  for (look in seq_along(sizes)) {
    simulations <- c(simulations, simulate_ranks(
      model, sizes[[look]] - length(simulations), out_of_time
    ))
    outcome <- judge_simulations(simulations, model, alpha, shares[[look]])
    if (length(simulations) < sizes[[look]]) {
      outcome$diagnosis <- c(outcome$diagnosis, "The time allowed ran out.")
      break
    }
    if (!outcome$more) break
  }
  outcome
}

# In batches, since a replicate costs more than a cheap fit does.
simulate_ranks <- function(model, n, out_of_time) {
  batches <- diff(round(seq(0, n, length.out = min(n, 200) + 1)))
  do.call(c, run_replicates(
    batches, repeater(rank_simulation, model, out_of_time),
    model[c("prior", "simulate", "fit", "statistics")]
  ))
}

# The fields of the result, and whether `more` simulations might change it.
judge_simulations <- function(simulations, model, alpha, share) {
  broken <- vapply(simulations, function(one) !is.null(one$problem), NA)
  effort <- count_of(length(simulations), "simulation")
  outcome <- if (sum(!broken) < 2) {
    list(
      verdict = "inconclusive", effort = effort, more = FALSE,
      diagnosis = if (!any(broken)) "Too few simulations to tell."
    )
  } else {
    run <- stack_simulations(simulations[!broken])
    statistics <- test_ranks(run, model, alpha, share)
    draws <- count_of(stats::median(run$kept), "independent draw")
    c(calibration_verdict(statistics, run, model, alpha), list(
      p_value = min(statistics$p_value), statistics = statistics,
      effort = paste(effort, "of about", draws), ranks = run$ranks,
      n_draws = run$kept
    ))
  }
  if (!any(broken)) {
    return(outcome)
  }
  with_broken_fits(outcome, simulations[broken], length(simulations))
}
