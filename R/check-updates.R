#' Find the wrong line of a Gibbs or Metropolis sweep
#'
#' Checks each random draw of a sweep, as it is written, against the log density
#' that it should keep. The check is exact rather than statistical: it finds an
#' error of 1 part in 10,000 in about a second, on real data and with improper
#' priors. For a wrong draw it gives the call, its line, and what it should be.
#'
#' @section Method:
#' A sweep is a fixed function of its state and of the values that its random
#' calls return. The check runs a copy of the sweep in which those calls are
#' recorded, and replays it with values of its own choosing. No namespace or
#' environment of yours is changed, though the sweep's own side effects happen
#' at every replay.
#'
#' A Gibbs draw is right if the log target minus the log density of the draw is
#' the same for every value drawn, and the target has no mass beyond them. A
#' Metropolis step is right if it is in detailed balance. Both are tested at
#' several states, which the sweep reaches from `init`. In a short sweep, a
#' random walk is also led to the edge of the support. A step size that is tuned
#' in the state is held fixed, so the adaptation itself is not judged.
#'
#' This covers draws that are scalar, vectorised or in loops, and transformed in
#' any smooth way; multivariate normals by any linear recipe; discrete draws,
#' among them Gumbel-max; simplexes and Wishart matrices; a Gibbs choice by
#' `if` between a draw and a point mass, whose probability the log density
#' gives; auxiliary variables not in the state; blocked and collapsed draws; and
#' Metropolis-Hastings, MALA and Hamiltonian steps of fixed length. Draws may be
#' made in your own functions or in other packages' R code. They must end in
#' [sample()], a generator of 'stats' or of this package, or one of those in
#' 'truncnorm', 'GIGrvg', 'BayesLogit', 'pgdraw', 'statmod' and 'extraDistr',
#' which are taken to draw the laws that they document.
#'
#' @section Verdicts:
#' Each update is `"right"`, `"wrong"` or `"not checked"`. The check **fails**
#' if any is wrong, or if the sweep stops or gives missing values. A wrong
#' update and the log density disagree, and the fault may be in either.
#'
#' An update is not checked if no identity settles it: compiled code, slice,
#' NUTS and rejection loops, delayed rejection, a variable that is changed twice
#' in a sweep, a step whose acceptance decides which draws follow, or too much
#' rounding error. The verdict is then
#' **inconclusive**, as it is if no draw updates some variable. If the target
#' has exact draws, [check_kernel()] decides such updates instead.
#'
#' A **pass** means that every identity holds to 1e-6 at the states tried. It
#' says nothing of mixing, or of a branch that no state reached. Of a long loop
#' whose calls must be taken one at a time, a sample is checked, and the result
#' says how many.
#'
#' @param kernel One sweep: a function that takes a state and returns the next,
#'   a [new_kernel()], or a named list of these.
#' @param target A `function(state)` that gives the log density up to a
#'   constant, or a distribution.
#' @param init A state of positive density: a numeric vector, or a list of
#'   variables. It may hold other entries, which the log density ignores. It can
#'   be left out if the target has exact draws.
#' @param data If given, the second argument of `kernel` and of `target`.
#' @param seconds A limit on time, after which the remaining updates are not
#'   checked.
#' @return The [result of a check][mcmclab_check]. Its `updates` is a data frame
#'   with a row for each update:
#'   * `variables`: those that it draws.
#'   * `call`, `location`: the call that draws, and its file and line if R has
#'     them (see `keep.source` in [options()]).
#'   * `verdict`.
#'   * `error`: by how much its identity fails, in units of log density.
#'   * `advice`: what it should be, or why it is not checked.
#'
#'   [plot()][plot.mcmclab_check_updates] draws the true conditional of each
#'   wrong update over the one drawn from.
#' @references Grosse, R. B. and Duvenaud, D. K. (2014). Testing MCMC code.
#'   arXiv:1412.5218.
#' @seealso `vignette("find-the-wrong-line")`, [check_gradient()], and
#'   [check_kernel()] and [check_joint()] for code that cannot be replayed.
#' @examples
#' y <- PlantGrowth$weight
#' log_posterior <- function(s) {
#'   sum(dnorm(y, s$mu, sqrt(s$s2), log = TRUE)) - log(s$s2)
#' }
#' sweep <- function(s) {
#'   s$mu <- rnorm(1, mean(y), s$s2 / length(y))
#'   s$s2 <- 1 / rgamma(1, length(y) / 2, sum((y - s$mu)^2) / 2)
#'   s
#' }
#' set.seed(1)
#' check_updates(sweep, log_posterior, list(mu = 5, s2 = 1))
#' @export
check_updates <- function(kernel, target, init, data, seconds = Inf) {
  further <- if (!missing(data)) list(data)
  given <- as_kernel(kernel, !missing(data))
  density <- state_density(target, further, given)
  seconds <- as_number(seconds, above = 0, finite = FALSE)
  deadline <- proc.time()[["elapsed"]] + seconds
  init <- if (missing(init)) exact_start(target, given) else init
  state <- do.call(state_starter(given), c(list(init), further), quote = TRUE)
  found <- in_silence(function(key) {
    assert_init(density, state)
    examine_sweep(given, further, density, state, key, deadline)
  })
  if (is_distribution(target) && can(target, "draws") && is.null(found$fault)) {
    left <- deadline - proc.time()[["elapsed"]]
    found <- test_the_rest(found, kernel, target, further, left)
  }
  updates_check(found)
}

# Calls `f(key)` in silence. The user's stream gives the key and moves no
# further.
in_silence <- function(f) {
  key <- sample.int(2147483646, 1)
  seed <- current_seed()
  sink(nullfile())
  on.exit({
    sink()
    assign(".Random.seed", seed, globalenv())
  })
  suppressMessages(suppressWarnings(f(key)))
}

# The log density as a function of the kernel's state.
state_density <- function(target, further, kernel = NULL) {
  if (is_distribution(target)) {
    log_p <- log_density_fn(target)
    like <- space_of(target)$like
    at_point <- function(x) {
      log_p(if (is.list(x) && is.list(like)) x[names(like)] else x)
    }
  } else if (is.function(target)) {
    at_point <- with_further(target, further)
  } else {
    abort_argument("target", "a function or a distribution", describe(target))
  }
  point <- kernel$point %||% identity
  if (!isTRUE(kernel$points > 1)) {
    return(function(state) at_point(point(state)))
  }
  function(state) sum(apply(as.matrix(point(state)), 1, at_point))
}

with_further <- function(f, further) {
  force(f)
  if (length(further) == 0) f else function(state) f(state, further[[1]])
}

exact_start <- function(target, kernel = list(points = 1)) {
  if (!is_distribution(target) || !can(target, "draws")) {
    abort_argument("init", "given if the target has no exact draws", "missing")
  }
  x <- sample_random(target, kernel$points)
  starting_points(kernel, space_of(target), x)[[1]]
}

assert_init <- function(density, state) {
  if (state_layout(list(state))$size == 0) {
    abort_argument(
      "init", "a numeric vector or a list of them", describe(state)
    )
  }
  value <- tryCatch(density(state), error = function(error) {
    abort_mcmclab("`target` stops at `init`.", "argument", parent = error)
  })
  if (!is_numbers(value) && !isS4(value) || length(value) != 1) {
    abort_argument("target(init)", "one number", describe(value))
  }
  if (!is.finite(as.double(value))) {
    abort_argument(
      "init", "a state of positive density",
      paste("one where the log density is", describe(as.double(value)))
    )
  }
}
