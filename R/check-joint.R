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
#' * the square of each parameter given the data, likewise;
#' * the size of each array against the scalars that set it, such as a variance;
#' * the last move of each chain against its first. These have the same law for
#'   a right kernel, and show a posterior of the wrong width or place even where
#'   no summary predicts it;
#' * your own `statistics`. The log likelihood is a good one.
#'
#' Errors given the data are in units of the residual's spread, which is the
#' posterior's if the regression is good and wider if not. Of a `theta` with
#' over 192 elements, the first ones and the last of each array are followed one
#' by one, and the rest by their array's mean and spread.
#'
#' @param prior A distribution, or a `function()` that returns one draw of
#'   `theta`: a numeric vector, or a named list of arrays and of further lists.
#'   These may be logical or factors. A discrete variable is followed by its
#'   values. One whose length varies is followed by its length, and by the mean,
#'   spread and extremes of its values. If it is a list, matrix or array of like
#'   components, each of their elements is followed in that way.
#'   A distribution gives `theta` as a vector, which [split_point()] can shape.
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
check_joint <- function(prior, simulate, kernel, alpha = 1e-5, budget = NULL,
                        statistics = NULL, max_steps = 32, seconds = Inf) {
  model <- list(
    prior = assert_prior(prior), simulate = assert_function(simulate),
    statistics = as_statistics(statistics)
  )
  kernel <- as_kernel(kernel, with_data = TRUE)
  if (kernel$points > 1) {
    abort_argument(
      "kernel", "on one point, since each data set has one exact draw",
      paste("an ensemble of", kernel$points)
    )
  }
  alpha <- as_number(alpha, above = 0, below = 1)
  lengths <- chain_lengths(2, as_count(max_steps, min = 2, max = 1e6))
  limits <- as_limits_on_effort(
    budget, 1e5 * max(1, max_steps / 32), seconds, least = 10
  )

  pilot <- joint_pilot(model, share_of_time(limits, 1 / 3))
  trial <- joint_trial(model, kernel, pilot$space)
  if (nrow(pilot$x) < least_pilot) {
    return(untimely_check("Joint distribution", trial, alpha))
  }
  view <- with_own_stream(joint_view(model, pilot))
  judge_trial("Joint distribution", trial, function(trial, limits) {
    joint_experiment(trial, model, view, pilot, lengths, limits)
  }, alpha, limits)
}

draw_joint <- function(model, n) {
  points <- draw_thetas(model$prior, n)
  list(points = points, data = lapply(points, model$simulate))
}

joint_trial <- function(model, kernel, space) {
  draw <- function(n) {
    drawn <- draw_joint(model, n)
    c(drawn, list(x = pack_sample(space, drawn$points, "prior()")))
  }
  target <- if (is_distribution(model$prior)) model$prior
  new_trial(kernel, space, draw, target, with_data = TRUE)
}

# Draws from the model, as a trial's draw() gives them, and their `space`.
joint_pilot <- function(model, limits) {
  theta <- with_own_stream(draw_thetas(model$prior, 1)[[1]])
  assert_random(function() draw_thetas(model$prior, 1), "prior()")
  assert_random(function() model$simulate(theta), "simulate(theta)")
  affordable <- most_pilot_values / length(flat_values(theta))
  size <- min(pilot_size, max(affordable, pilot_size / 4))
  pieces <- unlist(recursive = FALSE, in_batches(size, limits, function(n) {
    sizes <- diff(round(seq(0, n, length.out = min(n, 8) + 1)))
    run_replicates(sizes, joint_drawer(model), model)
  }))
  points <- do.call(c, lapply(pieces, `[[`, "points"))
  space <- theta_space(model$prior, points)
  x <- pack_sample(space, points, "prior()")
  varies <- Position(function(j) is_varying(x[, j]), seq_len(ncol(x)))
  if (nrow(x) >= least_pilot && is.na(varies)) {
    abort_argument("prior()", "random", "the same at every call")
  }
  data <- do.call(c, lapply(pieces, `[[`, "data"))
  list(points = points, data = data, x = x, space = space)
}

joint_drawer <- function(model) {
  force(model)
  function(n) draw_joint(model, n)
}

# One transition from the first few of the pilot sets the scale of a move.
joint_experiment <- function(trial, model, view, pilot, lengths, limits) {
  done <- 0
  fault <- NULL
  count <- min(256, limits$budget / 4, nrow(pilot$x))
  ends <- in_batches(count, share_of_time(limits, 1 / 4), function(n) {
    rows <- done + seq_len(n)
    x <- pilot$x[rows, , drop = FALSE]
    states <- start_states(trial, pilot$points[rows], x, pilot$data[rows])
    chains <- run_chains(trial, states, 1, pilot$data[rows])
    fault <<- fault %||% chains$fault
    done <<- done + n
    chains$end
  })
  if (!is.null(fault)) {
    return(list(fault = fault, spent = fault$transitions))
  }
  moves <- theta_scores(view, do.call(rbind, ends)) -
    view$scores[seq_len(done), , drop = FALSE]
  quantities <- replicate_quantities(
    view, pilot$points, pilot$data, view$predicted, view$scores,
    moves[rep_len(seq_len(done), nrow(pilot$x)), , drop = FALSE]
  )
  map <- with_links(joint_features(view, quantities), pilot$x, pilot$space)
  rows <- seq_len(min(512, nrow(pilot$x)))
  view[c("scores", "predicted")] <- NULL
  unfollowed <- as.integer(setdiff(flat_values(view$pooled), view$varying))
  list(
    features = map$features, lengths = lengths, spent = done,
    pilot = joint_values(
      map, quantities[rows, , drop = FALSE], pilot$x[rows, , drop = FALSE]
    ),
    run = joint_runner(trial, view, map), uses = list(model, trial$kernel),
    must_move = stats::setNames(unfollowed, pilot$space$names[unfollowed]),
    note = c(describe_pooling(view), describe_summarised(pilot$space))
  )
}

joint_values <- function(map, quantities, x) {
  scores <- with_link_scores(point_scores(map, quantities), map, x)
  sum_features(scores, map$features, nrow(x))$sums
}

# A chain is run in legs, so that its first and last moves are seen.
joint_runner <- function(trial, view, map) {
  list(trial, view, map)
  function(n, steps) {
    drawn <- trial$draw(n)
    states <- start_states(trial, drawn$points, drawn$x, drawn$data)
    path <- list(theta_scores(view, drawn$x))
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
    features_at <- function(thetas, x, at, move_from) {
      move <- path[[move_from + 1]] - path[[move_from]]
      joint_values(map, x = x, replicate_quantities(
        view, thetas, drawn$data, predicted, path[[at]], move
      ))
    }
    last <- length(path)
    point <- trial$kernel$point %||% identity
    list(
      start = features_at(drawn$points, drawn$x, 1, 1),
      end = features_at(lapply(states, point), chains$end, last, last - 1),
      moved = function() colSums(drawn$x != chains$end) > 0
    )
  }
}

describe_pooling <- function(view) {
  if (length(view$pooled) > 0) {
    sentence(
      "that holds for the", count_of(length(view$varying), "element"),
      "followed one by one; the rest of", name_some(names(view$pooled)),
      "were followed only by their mean and spread"
    )
  }
}
