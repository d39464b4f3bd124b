#' Test a posterior kernel against its model
#'
#' Geweke's joint-distribution test, on independent replicates. Each draws
#' parameters from the prior and data given them, which makes the parameters an
#' exact draw from the posterior of those data. A right kernel keeps them so,
#' however slowly it mixes. The test is that of [check_kernel()], whose page
#' explains the level, the verdicts and parallel runs.
#'
#' @section Statistics:
#' From a pilot sample of the model, each parameter is regressed on summaries of
#' the data: counts, means, spreads, extremes, correlations between variables
#' and single observations. The check then follows:
#'
#' * each parameter *given the data*, which is its residual from that
#'   regression, with its correlations with the others and with its prediction;
#' * the size of each parameter given the data, likewise;
#' * the last move of each chain against its first. These have the same law for
#'   a right kernel, and show a posterior of the wrong width or place even where
#'   no summary predicts it;
#' * your own `statistics`. The log likelihood is a good one.
#'
#' Errors given the data are in units of the residual's spread, which is the
#' posterior's if the regression is good and wider if not.
#'
#' @param prior A distribution, or a `function()` that returns one draw of
#'   `theta`: a numeric vector, or a named list of arrays and of further lists.
#'   These may be logical or factors. A discrete variable is followed by its
#'   values. One whose length varies is followed by its length, and by the mean,
#'   spread and extremes of its values.
#' @param simulate A `function(theta)` that returns data: a vector, matrix, data
#'   frame or list of these, whose size may vary.
#' @param kernel A [kernel][new_kernel] for the posterior: a
#'   `function(theta, data)` that makes one transition and returns the new
#'   `theta`, a `function(theta, data, steps)` that makes `steps` of them, a
#'   `new_kernel()`, or a named list of updates. It must behave alike at every
#'   call: no adaptation, and no counter of calls.
#' @param statistics Optionally, a `function(theta, data)` that returns a
#'   numeric vector, or a list of such functions. Names label the results.
#' @inheritParams check_kernel
#' @inherit check_kernel return
#' @references
#' Geweke, J. (2004). Getting it right: joint distribution tests of posterior
#' simulators. *Journal of the American Statistical Association* 99, 799-804.
#' @seealso [check_calibration()] for a whole fitting routine.
#' @examples
#' set.seed(1)
#' prior <- function() c(mu = rnorm(1))
#' simulate <- function(theta) rnorm(4, theta)
#' right <- function(theta, data) rnorm(1, sum(data) / 5, sqrt(1 / 5))
#' check_joint(prior, simulate, right, budget = 1e4)
#'
#' forgets_prior <- function(theta, data) rnorm(1, mean(data), sqrt(1 / 4))
#' log_likelihood <- function(theta, data) sum(dnorm(data, theta, log = TRUE))
#' check_joint(
#'   prior, simulate, forgets_prior,
#'   statistics = list(log_likelihood = log_likelihood)
#' )
#' @export
check_joint <- function(prior, simulate, kernel, alpha = 1e-5, budget = 1e5,
                        statistics = NULL) {
  model <- list(
    prior = assert_prior(prior), simulate = assert_function(simulate),
    kernel = as_kernel(kernel, with_data = TRUE),
    statistics = as_statistics(statistics)
  )
  if (model$kernel$points > 1) {
    abort_argument(
      "kernel", "on one point, since each data set has one exact draw",
      paste("an ensemble of", model$kernel$points)
    )
  }
  alpha <- as_number(alpha, above = 0, below = 1)
  budget <- as_count(budget, min = 10, max = 1e15)

  pilot <- joint_pilot(model, moves = min(256, budget %/% 4))
  game <- if (is.null(pilot$fault)) {
    run_sequential(joint_experiment(model, pilot), alpha, budget, pilot$spent)
  } else {
    list(fault = pilot$fault, transitions = pilot$fault$transitions)
  }
  sequential_check("Joint distribution", game, pilot$trial, alpha)
}

draw_joint <- function(model, n) {
  thetas <- draw_thetas(model$prior, n)
  list(thetas = thetas, data = lapply(thetas, model$simulate))
}

# Draws from the model, and one transition from the first few, which sets the
# scale of a move.
joint_pilot <- function(model, moves) {
  pieces <- run_replicates(
    rep(pilot_size / 8, 8), function(n) draw_joint(model, n), model
  )
  thetas <- do.call(c, lapply(pieces, `[[`, "thetas"))
  data <- do.call(c, lapply(pieces, `[[`, "data"))
  space <- theta_space(model$prior, thetas)
  start <- pack_sample(space, thetas, "prior()")
  if (!any(apply(start, 2, is_varying))) {
    abort_argument("prior()", "random", "the same at every call")
  }
  few <- seq_len(moves)
  target <- if (is_distribution(model$prior)) model$prior
  trial <- new_trial(model$kernel, space, target, with_data = TRUE)
  states <- start_states(trial, thetas[few], start, data[few])
  chains <- run_chains(trial, states, 1, data[few])
  list(
    trial = trial, thetas = thetas, data = data, start = start,
    end = chains$end, fault = chains$fault, spent = moves
  )
}

joint_experiment <- function(model, pilot) {
  view <- joint_view(model, pilot)
  from <- theta_scores(view, pilot$start)
  few <- seq_len(pilot$spent)
  moves <- theta_scores(view, pilot$end) - from[few, , drop = FALSE]
  quantities <- replicate_quantities(
    view, pilot$thetas, pilot$data, predict_scores(view, pilot$data), from,
    moves[rep_len(few, nrow(from)), , drop = FALSE]
  )
  map <- joint_features(view, quantities)
  list(
    features = map$features,
    pilot = feature_values(map, quantities[1:512, , drop = FALSE]),
    lengths = c(2, 8, 32), uses = model,
    run = joint_runner(model, pilot$trial, view, map)
  )
}

# A chain is run in legs, so that its first and last moves are seen.
joint_runner <- function(model, trial, view, map) {
  force(model)
  force(trial)
  force(view)
  force(map)
  function(n, steps) {
    drawn <- draw_joint(model, n)
    start <- pack_sample(trial$space, drawn$thetas, "prior()")
    states <- start_states(trial, drawn$thetas, start, drawn$data)
    path <- list(theta_scores(view, start))
    done <- 0
    for (leg in c(1, if (steps > 2) steps - 2, 1)) {
      chains <- run_chains(trial, states, leg, drawn$data)
      if (!is.null(chains$fault)) {
        chains$fault$transitions <- chains$fault$transitions + done * n
        return(chains)
      }
      states <- chains$ends
      path <- c(path, list(theta_scores(view, chains$end)))
      done <- done + leg
    }
    predicted <- predict_scores(view, drawn$data)
    features_at <- function(thetas, at, move_from) {
      move <- path[[move_from + 1]] - path[[move_from]]
      feature_values(map, replicate_quantities(
        view, thetas, drawn$data, predicted, path[[at]], move
      ))
    }
    last <- length(path)
    point <- trial$kernel$point %||% identity
    list(
      start = features_at(drawn$thetas, 1, 1),
      end = features_at(lapply(states, point), last, last - 1)
    )
  }
}
