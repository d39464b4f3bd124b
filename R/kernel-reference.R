#' Reference samplers
#'
#' Three transition kernels in plain R, for teaching and as a starting point:
#' random-walk Metropolis, the Metropolis-adjusted Langevin algorithm and
#' Hamiltonian Monte Carlo with a unit mass matrix. Each rejects a proposal
#' whose log density or gradient is not finite. `run_chain()` iterates any
#' kernel.
#'
#' @param target A distribution.
#' @param scale Standard deviation of the normal proposal: one number, or one
#'   for each coordinate.
#' @param step_size Size of a leapfrog step, in the same form. The Langevin
#'   proposal has this standard deviation and the drift
#'   `step_size^2 / 2 * gradient`.
#' @param n_leapfrog Number of leapfrog steps in a transition.
#' @param kernel A `function(x)` that returns the next state.
#' @param init The starting state: a numeric vector, or a named list of numeric
#'   arrays.
#' @param n Number of transitions.
#' @param ... Further arguments to `kernel`, such as data.
#' @return The kernels are functions `function(x, steps = 1)` that return the
#'   state after `steps` transitions. `run_chain()` returns a matrix with a row
#'   for each of the `n` states that follow `init`.
#' @references
#' Roberts, G. O. and Tweedie, R. L. (1996). Exponential convergence of Langevin
#' distributions and their discrete approximations. *Bernoulli* 2, 341-363.
#'
#' Neal, R. M. (2011). MCMC using Hamiltonian dynamics. In *Handbook of Markov
#' Chain Monte Carlo*, chapter 5. Chapman and Hall/CRC.
#' @examples
#' set.seed(1)
#' target <- std_normal(2) |> transform_shift(c(1, 0))
#' draws <- run_chain(kernel_hmc(target, 0.4, 3), init = c(0, 0), n = 2000)
#' check_draws(draws, target)
#' @name reference_samplers
NULL

#' @rdname reference_samplers
#' @export
kernel_rwm <- function(target, scale) {
  assert_distribution(target)
  scale <- as_numbers(scale, c(1, dimension(target)), above = 0)
  log_p <- log_density_fn(target)
  metropolis_kernel(log_p, function(x, current) {
    proposal <- x + scale * stats::rnorm(length(x))
    proposed <- log_p(proposal)
    list(x = proposal, log_p = proposed, before = current, after = proposed)
  })
}

# The Langevin proposal and its Hastings ratio are exactly those of one leapfrog
# step (Neal 2011, section 5.5.2).
#' @rdname reference_samplers
#' @export
kernel_mala <- function(target, step_size) {
  kernel_hmc(target, step_size, n_leapfrog = 1)
}

#' @rdname reference_samplers
#' @export
kernel_hmc <- function(target, step_size, n_leapfrog) {
  assert_distribution(target)
  step_size <- as_numbers(step_size, c(1, dimension(target)), above = 0)
  n_leapfrog <- as_count(n_leapfrog, min = 1)
  log_p <- log_density_fn(target, gradient = TRUE)
  half_kick <- function(value) step_size / 2 * c(attr(value, "gradient"))
  metropolis_kernel(log_p, function(x, current) {
    momentum <- stats::rnorm(length(x))
    before <- current - sum(momentum^2) / 2
    for (leap in seq_len(n_leapfrog)) {
      momentum <- momentum + half_kick(current)
      x <- x + step_size * momentum
      current <- log_p(x)
      momentum <- momentum + half_kick(current)
      if (!is.finite(current)) break
    }
    after <- current - sum(momentum^2) / 2
    list(x = x, log_p = current, before = before, after = after)
  })
}

# `propose(x, log_p(x))` gives a point `x`, its `log_p`, and the log densities
# `before` and `after` the move, momentum included. The kernel remembers where
# it stopped, so that a chain run a step at a time evaluates no point twice.
metropolis_kernel <- function(log_p, propose) {
  last <- NULL
  function(x, steps = 1) {
    state <- if (identical(x, last$x)) last else list(x = x, log_p = log_p(x))
    for (step in seq_len(steps)) {
      move <- propose(state$x, state$log_p)
      if (accepts(move$after, move$before)) state <- move
    }
    last <<- state
    state$x
  }
}

# The Metropolis rule, on the log scale.
accepts <- function(proposed, current) {
  is.finite(proposed) && !is.na(current) &&
    log(stats::runif(1)) < proposed - current
}
