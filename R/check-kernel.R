#' Test whether a kernel preserves its target
#'
#' Starts many short chains at independent exact draws. If the kernel is right,
#' their ends are exact draws too, however slowly it mixes, so any systematic
#' change is a bug. The check needs no tuning, and stops as soon as it has found
#' one.
#'
#' @section Statistics:
#' The check follows bounded features of the log density, of each coordinate and
#' of pairs, both as they are and mapped back to the normals from which the
#' target was built, and the shares of discrete values. Among many coordinates
#' it watches all pairs, and takes up any that drift. Where scalars set the size
#' of an array, as a variance does that of some effects, it follows their
#' standardised size. It also follows a sum of features that it learns as it
#' goes. Chains have 1, 4, 16, ... steps up to `max_steps`, since a bug in
#' cached state needs several. Lengths that have been more telling get more of
#' the budget.
#'
#' @section Why the level holds:
#' Each chain gives each feature \eqn{f} an outcome \eqn{D}, which is
#' \eqn{f(end) - f(start)} scaled into \eqn{[-1, 1]}. (Where the mean of \eqn{f}
#' is known, a part of \eqn{f(start)} is replaced by that mean.) For a right
#' kernel \eqn{D} has mean exactly zero, and the chains are independent. So for
#' any stake \eqn{|\lambda| < 1} the product of the terms \eqn{1 + \lambda D} is
#' a positive martingale, even if lengths and features are chosen from earlier
#' rounds. The evidence is a lower bound on a fixed weighted average of these
#' products over features, stakes and lengths, which is again such a martingale.
#' By Ville's inequality it *ever* reaches `1 / alpha` with probability at most
#' `alpha`. This covers all statistics and all looks, and needs no normal
#' approximation, so skew, heavy tails and rare moves do not disturb it. The
#' p-value is one over the greatest evidence seen.
#'
#' @section Verdicts:
#' A **fail** gives the size of the error in the kernel's own long-run law. That
#' is the drift over a chain, divided by the share of its start that the chain
#' forgets. It is a first-order estimate, which assumes that the error lies
#' along the statistic named. Its 95% interval is widened by a tenth of the
#' estimate, for that and for stopping early. For a gross error, which may
#' grow without end, only a lower bound is given.
#'
#' A kernel also fails if it stops with an error, or returns the wrong length, a
#' value that is not finite, a point outside the support, or one so far out that
#' an exact draw gets there with probability below 1e-20. The result then has
#' the `start`, `steps` and `seed` of a call that repeats the fault.
#'
#' A **pass** states the errors that it rules out, on the same terms, and the
#' longest chain that it tried. It says nothing of mixing, for which see
#' [check_draws()].
#'
#' The check is **inconclusive** if:
#' * a variable never moves, or moves too little to rule out a scale error of
#'   50% or a shift of one standard deviation;
#' * the evidence is suspicious when the budget or the time ends;
#' * the kernel sets the seed;
#' * the kernel has hidden state, and its error is not seen to last in long
#'   chains. Such state starts out of balance unless [new_kernel()] draws it.
#'
#' @section Sweeps:
#' For a named list of updates, half of `alpha` goes to the whole sweep. The
#' other half is shared among the updates, each tested alone on the variables
#' that it moves and with a `budget` of its own.
#' The field `updates` has a row for each: the `variables` that it
#' moves, its `call`, its `verdict`, the `error` of its clearest statistic (see
#' [mcmclab_check]), and `advice`.
#' An update that integrates out a later one's variables is not
#' invariant alone, so an update is blamed only if it also fails together with
#' those after it. One that reads a variable which an earlier one adds to the
#' state is tested together with that.
#'
#' @section Parallel runs:
#' Chains run on the current [future::plan()], with the same result for the same
#' seed. The workspace objects and attached packages that your functions name
#' are sent to the workers. A long interactive run shows a progress bar.
#'
#' @param kernel A [kernel][new_kernel]: a `function(x)` that makes one
#'   transition from the point `x`, a `function(x, steps)` that makes `steps` of
#'   them, a `new_kernel()`, or a named list of updates. Calls come from many
#'   chains in turn, so a cache must live within a call or in the state.
#' @param target A distribution with exact draws. The kernel gets its points as
#'   numeric vectors, with any [variable_names()], or shaped as the `like` of a
#'   [target_custom()].
#' @param alpha The most that the chance of failing a right kernel may be.
#' @param budget The most transitions to use. By default the check makes 200,000
#'   (100,000 in [check_joint()]), more in proportion if `max_steps` is raised.
#'   It then goes on, up to ten times as far, only if it is in doubt.
#' @param max_steps The length of the longest chains. Raise it to test a kernel
#'   that adapts.
#' @param seconds A limit on time. The check judges what it has by then, but
#'   does not cut a call of your functions short. Give one if each call is slow,
#'   as one of `mcmc::metrop()` is: the check then makes fewer and longer calls.
#' @return The [result of a check][mcmclab_check], with a
#'   [plot of its evidence][plot.mcmclab_sequential_check].
#' @references
#' Gandy, A. and Scott, J. (2020). Unit testing for MCMC and other Monte Carlo
#' methods. arXiv:2001.06465.
#'
#' Waudby-Smith, I. and Ramdas, A. (2024). Estimating means of bounded random
#' variables by betting. *Journal of the Royal Statistical Society B* 86, 1-27.
#' @seealso [check_joint()] for a posterior kernel, [wrong_kernel()] for bugs to
#'   try, and [expect_passes()].
#' @examples
#' set.seed(1)
#' target <- std_normal(2) |> transform_banana(0.5)
#' check_kernel(kernel_rwm(target, 1.5), target, budget = 2e4)
#'
#' # Langevin steps without their Metropolis correction.
#' gradient <- gradient_fn(target)
#' unadjusted <- function(x) x + 0.1 * gradient(x) + sqrt(0.2) * rnorm(2)
#' check_kernel(unadjusted, target)
#' @export
check_kernel <- function(kernel, target, alpha = 1e-5, budget = NULL,
                         max_steps = 64, seconds = Inf) {
  kernel <- as_kernel(kernel)
  assert_distribution(target, "draws")
  alpha <- as_number(alpha, above = 0, below = 1)
  lengths <- chain_lengths(1, as_count(max_steps, min = 1, max = 1e6))
  limits <- as_limits_on_effort(budget, 2e5 * max(1, max_steps / 64), seconds)
  assert_random(function() sample_random(target, 1), "sample()")
  trial <- kernel_trial(kernel, target)
  if (!has_time_for_pilot(trial, limits)) {
    return(untimely_check("Kernel invariance", trial, alpha))
  }
  map <- with_own_stream(kernel_map(target))
  judge_trial("Kernel invariance", trial, function(trial, limits) {
    kernel_experiment(trial, map, lengths)
  }, alpha, limits)
}

has_time_for_pilot <- function(trial, limits, tried = 4) {
  before <- time_left(limits)
  if (is.finite(before)) {
    with_own_stream(known_density(trial$target, trial$draw(tried)$x))
  }
  !isTRUE((before - time_left(limits)) / tried * pilot_size > 4 * before)
}

kernel_trial <- function(kernel, target) {
  space <- space_of(target)
  new_trial(kernel, space, target = target, function(n) {
    x <- sample_random(target, n * kernel$points)
    list(x = x, points = starting_points(kernel, space, x))
  })
}

# The target's features, with the scores of some exact draws as its `pilot`.
kernel_map <- function(target) {
  space <- space_of(target)
  map <- target_features(target)
  map$bounds <- soft_bounds(space)
  x <- off_the_edges(sample_random(target, 512), map$bounds)
  scores <- point_scores(map, x)
  features <- affordable_features(map$features)
  features$exact <- has_exact_mean(features, scores)
  map$features <- add_energies(features, scores, known_density(target, x))
  map <- with_links(map, x, space)
  map$pilot <- with_link_scores(scores, map, x)
  map$scout <- new_scout(source_columns(map))
  if (!is.null(map$scout)) {
    map$features$weight <- map$features$weight * (1 - scouted_weight)
  }
  map
}

kernel_experiment <- function(trial, map, lengths) {
  list(
    features = map$features, pilot = kernel_features(map, map$pilot),
    lengths = lengths, run = kernel_runner(trial, map), spent = 0,
    uses = list(trial$kernel, trial$target),
    revise = function(sightings) {
      map$scout <- note_sightings(map$scout, sightings)
      found <- suspect_features(map$scout, map)
      if (!is.null(found)) {
        weight <- scouted_weight / scouted_pairs
        map$features <- add_features(map$features, found, weight)
        map$scout$slots <- map$scout$slots - nrow(found)
      }
      kernel_experiment(trial, map, lengths)
    }
  )
}

kernel_runner <- function(trial, map) {
  force(trial)
  map$pilot <- NULL # Workers need neither it nor what the scout has seen.
  if (!is.null(map$scout)) map$scout$drift <- 0
  function(n, steps) {
    walkers <- trial$kernel$points
    drawn <- trial$draw(n)
    u <- stats::runif(n * walkers)
    states <- start_states(trial, drawn$points, drawn$x)
    chains <- run_chains(trial, states, steps)
    if (!is.null(chains$fault)) {
      return(chains)
    }
    scores_at <- function(x, density = NULL) {
      inside <- off_the_edges(x, map$bounds)
      if (!identical(inside, x)) density <- NULL
      with_link_scores(point_scores(map, inside, u, density), map, inside)
    }
    # The walkers of an ensemble depend on each other, so they make one bet.
    features_at <- function(scores) {
      values <- kernel_features(map, scores)
      if (walkers == 1) {
        return(values)
      }
      colMeans(array(values, c(walkers, n, ncol(values))))
    }
    start <- scores_at(drawn$x)
    end <- scores_at(chains$end, chains$density)
    list(
      start = features_at(start), end = features_at(end), stray = chains$stray,
      sighting = sighting(map$scout, start, end),
      moved = function() colSums(drawn$x != chains$end) > 0
    )
  }
}
