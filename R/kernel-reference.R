#' Reference samplers
#'
#' Three transition kernels in plain R, for teaching and as a starting point:
#' random-walk Metropolis, the Metropolis-adjusted Langevin algorithm and
#' Hamiltonian Monte Carlo with a unit mass matrix. Each rejects a proposal
#' whose log density or gradient is not finite. [run_chain()] iterates any
#' kernel.
#'
#' @param target A distribution. For a discrete variable the random walk rounds
#'   its steps; the others need a gradient and continuous variables.
#' @param scale Standard deviation of the normal proposal: one number, or one
#'   for each coordinate.
#' @param step_size Size of a leapfrog step, in the same form. The Langevin
#'   proposal has this standard deviation and the drift
#'   `step_size^2 / 2 * gradient`.
#' @param n_leapfrog Number of leapfrog steps in a transition.
#' @return A `function(x, steps = 1)` that returns the point after `steps`
#'   transitions, shaped as `x`.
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
  log_p <- log_density_fn(assert_distribution(target, "density"))
  scale <- as_numbers(scale, c(1, dimension(target)), above = 0)
  discrete <- which(is_discrete(space_of(target)))
  metropolis_kernel(target, log_p, function(x, current) {
    jump <- scale * stats::rnorm(length(x))
    if (length(discrete) > 0) jump[discrete] <- round(jump[discrete])
    proposal <- x + jump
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
  assert_distribution(target, "gradient")
  if (any(is_discrete(space_of(target)))) {
    abort_argument("target", "continuous", "one with a discrete variable")
  }
  step_size <- as_numbers(step_size, c(1, dimension(target)), above = 0)
  n_leapfrog <- as_count(n_leapfrog, min = 1)
  log_p <- log_density_fn(target, gradient = TRUE)
  half_kick <- function(value) step_size / 2 * c(attr(value, "gradient"))
  metropolis_kernel(target, log_p, function(x, current) {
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
metropolis_kernel <- function(target, log_p, propose) {
  last <- NULL
  on_points_of(target, function(x, steps = 1) {
    state <- if (identical(x, last$x)) last else list(x = x, log_p = log_p(x))
    for (step in seq_len(steps)) {
      move <- propose(state$x, state$log_p)
      if (accepts(move$after, move$before)) state <- move
    }
    last <<- state
    state$x
  })
}

# A kernel on numeric vectors, as one that also takes a target's named lists and
# keeps its variables' order and storage.
on_points_of <- function(target, kernel) {
  space <- space_of(target)
  if (is.null(space$names) && is.double(space$like)) {
    return(kernel)
  }
  function(x, steps = 1) {
    like <- if (is.list(x)) space$variables else space$like
    if (is.list(like) && !is.list(x)) {
      return(kernel(x, steps))
    }
    unpack_point(space, kernel(as_packed(x, space, "x"), steps), like)
  }
}

# The Metropolis rule, on the log scale.
accepts <- function(proposed, current) {
  is.finite(proposed) && !is.na(current) &&
    log(stats::runif(1)) < proposed - current
}
