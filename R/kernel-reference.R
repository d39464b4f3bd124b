#' Reference samplers
#'
#' Five transition kernels in plain R, for teaching and as a starting point.
#' [run_chain()] iterates any kernel, and [record_chain()] shows what these do
#' inside. None adapts its tuning. Print one to read its code, and read a helper
#' that it calls with, for example, `mcmclab:::leapfrog`.
#'
#' * `kernel_rwm()` is random-walk Metropolis.
#' * `kernel_slice()` slices along each coordinate in turn, by stepping out and
#'   shrinking (Neal 2003).
#' * `kernel_mala()` is the Metropolis-adjusted Langevin algorithm.
#' * `kernel_hmc()` is Hamiltonian Monte Carlo with paths of one length.
#' * `kernel_nuts()` is the no-U-turn sampler, which doubles its path until it
#'   turns back, and draws from the path's points by their densities (Hoffman
#'   and Gelman 2014; Betancourt 2017).
#'
#' If the target names its variables, named tuning values and the columns of
#' `mass` are matched to them.
#'
#' None moves to a point whose log density is not finite. To sample a simplex or
#' a covariance matrix, apply [transform_unconstrain()] to the target first.
#'
#' @param target A distribution. The random walk and the slice sampler take
#'   discrete variables too; the others need a gradient and continuous ones.
#' @param scale Standard deviation of the normal proposal: one number, or one
#'   for each coordinate.
#' @param width Width of the first interval, and of each step outwards, in the
#'   same form.
#' @param max_widths The most widths that an interval may span.
#' @param step_size Size of a leapfrog step, in the same form. The Langevin
#'   proposal has this standard deviation and the drift
#'   `step_size^2 / 2 * gradient`.
#' @param n_leapfrog Number of leapfrog steps in a transition.
#' @param mass The mass matrix, which is the covariance of the momentum: a
#'   number, a diagonal, or a positive definite matrix. The inverse of the
#'   target's covariance is a good choice.
#' @param max_depth The most times that a path may double.
#' @return A `function(x, steps = 1)` that returns the point after `steps`
#'   transitions, shaped as `x`.
#' @references
#' Roberts, G. O. and Tweedie, R. L. (1996). Exponential convergence of Langevin
#' distributions and their discrete approximations. *Bernoulli* 2, 341-363.
#'
#' Neal, R. M. (2003). Slice sampling. *Annals of Statistics* 31, 705-767.
#'
#' Neal, R. M. (2011). MCMC using Hamiltonian dynamics. In *Handbook of Markov
#' Chain Monte Carlo*, chapter 5. Chapman and Hall/CRC.
#'
#' Hoffman, M. D. and Gelman, A. (2014). The no-U-turn sampler. *Journal of
#' Machine Learning Research* 15, 1593-1623.
#'
#' Betancourt, M. (2017). A conceptual introduction to Hamiltonian Monte Carlo.
#' arXiv:1701.02434.
#' @examples
#' set.seed(1)
#' target <- std_normal(2) |> transform_linear(c(1, 10))
#' kernel <- kernel_nuts(target, 0.8, mass = c(1, 1 / 100))
#' check_draws(run_chain(kernel, init = c(0, 0), n = 2000), target)
#'
#' kernel_rwm(target, c(2, 20))
#' @name reference_samplers
NULL

#' @rdname reference_samplers
#' @importFrom stats rexp rnorm runif
#' @export
kernel_rwm <- function(target, scale) {
  assert_untied(assert_distribution(target, "density"))
  scale <- as_per_coordinate(scale, target, above = 0)
  discrete <- which(is_discrete(space_of(target)))
  new_sampler("Random walk", target, function(x, current, log_p) {
    jump <- scale * rnorm(length(x))
    if (length(discrete) > 0) jump[discrete] <- round(jump[discrete])
    proposal <- x + jump
    proposed <- log_p(proposal)
    list(x = proposal, log_p = proposed, accepted = accepts(proposed, current))
  })
}

# The Metropolis rule, on the log scale.
accepts <- function(proposed, current) {
  is.finite(proposed) && !is.na(current) && log(runif(1)) < proposed - current
}

#' @rdname reference_samplers
#' @export
kernel_slice <- function(target, width, max_widths = 100) {
  assert_untied(assert_distribution(target, "density"))
  width <- as_per_coordinate(width, target, above = 0, max = 1e100)
  width <- rep_len(width, dimension(target))
  max_widths <- as_count(max_widths, min = 1)
  discrete <- is_discrete(space_of(target))
  new_sampler("Slice", target, function(x, current, log_p) {
    slices <- vector("list", length(x))
    for (j in seq_along(x)) {
      # A whole number stands for the interval that rounds to it.
      snap <- if (discrete[[j]]) round else identity
      slices[[j]] <- slice_line(
        function(value) log_p(replace(x, j, snap(value))),
        if (discrete[[j]]) x[[j]] + runif(1, -1 / 2, 1 / 2) else x[[j]],
        current, width[[j]], max_widths
      )
      x[[j]] <- snap(slices[[j]]$value)
      current <- slices[[j]]$log_p
    }
    list(x = x, log_p = current, accepted = TRUE, slices = slices)
  })
}

# One slice update of a number (Neal 2003, figures 3 and 5).
slice_line <- function(log_p, origin, current, width, max_widths) {
  level <- current - rexp(1)
  in_slice <- function(height) is.finite(height) && height >= level
  step_out <- function(end, by, most) {
    while (most > 0 && in_slice(log_p(end))) {
      end <- end + by
      most <- most - 1
    }
    end
  }
  # Both the first interval and its room to grow are placed at random, so that
  # any point of the slice within it was as likely to give the same interval.
  left <- origin - width * runif(1)
  room <- floor(max_widths * runif(1))
  ends <- interval <- c(
    step_out(left, -width, room),
    step_out(left + width, width, max_widths - 1 - room)
  )
  misses <- NULL
  repeat {
    value <- runif(1, ends[[1]], ends[[2]])
    height <- log_p(value)
    if (in_slice(height) || value %in% c(origin, ends)) break
    ends[[if (value < origin) 1 else 2]] <- value
    misses <- c(misses, value)
  }
  # An interval that has shrunk to rounding error leaves the point where it was.
  found <- in_slice(height)
  list(
    value = if (found) value else origin,
    log_p = if (found) height else current,
    level = level, interval = interval, misses = misses
  )
}

assert_untied <- function(target) {
  if (length(domain_columns(space_of(target), tied_domains)) > 0) {
    abort_lacking("volume", "target")
  }
}
