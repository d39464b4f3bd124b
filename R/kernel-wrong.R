#' Kernels with known bugs
#'
#' Thirteen small samplers, each with one mistake of a kind that real samplers
#' have shipped. `wrong_kernel()` builds one, with the target that it is meant
#' to preserve; `wrong_kernels()` lists them.
#'
#' `size` turns the bug up or down, and `size = 0` gives the right kernel. Most
#' of the default sizes change a standard deviation by 2% to 8%, which no trace
#' plot shows.
#'
#' * `"tempered"`: a random walk on the density raised to `1 - size`.
#' * `"missing_hastings"`: a log-scale proposal for half-normals, with the share
#'   `size` of its log Hastings ratio left out.
#' * `"mala_mismatch"`: MALA whose correction assumes `1 + size` times the step.
#' * `"stale_cache"`: a random walk that, with chance `size`, moves without
#'   updating its cached log density.
#' * `"momentum_scale"`: HMC whose momentum is `1 + size` times as wide as its
#'   kinetic energy says.
#' * `"asymmetric_leapfrog"`: HMC whose last half step is `1 + size` times the
#'   first.
#' * `"slice_offset"`: a slice sampler that, with chance `size`, centres its
#'   interval on the point.
#' * `"retry"`: a random walk that, with chance `size`, tries again after a
#'   rejection.
#' * `"missing_jacobian"`: a random walk on the log ratios of a Dirichlet, with
#'   the share `size` of the log Jacobian left out.
#' * `"accept_nonfinite"`: a random walk on half-normals that, with chance
#'   `size`, accepts a proposal whose log density is not finite.
#' * `"rate_for_scale"`: a Gibbs sampler of gammas and Poisson counts that
#'   passes the rate `1 + size` as a scale.
#' * `"frozen"`: a random walk that, with chance `size`, does nothing.
#' * `"frozen_coordinate"`: one that, with chance `size`, skips the last
#'   coordinate.
#'
#' Where no target is named, it is the standard normal.
#' The last two preserve their target at any size, but at size 1 are useless.
#'
#' @param bug The name of a bug in the list below.
#' @param dimension The target's dimension, at least 2.
#' @param size A number from 0 to 1, or `NULL` for the bug's default.
#' @return `wrong_kernel()`: a list of the `kernel`, its `target`, the `bug`
#'   and its `size`. `wrong_kernels()`: a data frame of each `bug`, its default
#'   `size`, whether it is `invariant` all the same, and a `description`.
#' @seealso [check_kernel()]
#' @examples
#' wrong_kernels()
#'
#' set.seed(1)
#' case <- wrong_kernel("momentum_scale", size = 0.1)
#' check_kernel(case$kernel, case$target)
#' @export
wrong_kernel <- function(bug, dimension = 2, size = NULL) {
  bugs <- known_bugs()
  if (!rlang::is_string(bug) || !bug %in% names(bugs)) {
    abort_argument("bug", "one of `wrong_kernels()$bug`", describe(bug))
  }
  dimension <- as_count(dimension, min = 2)
  if (is.null(size)) size <- bugs[[bug]]$size
  size <- as_number(size, min = 0, max = 1)
  target <- bugs[[bug]]$target(dimension, size)
  list(
    kernel = bugs[[bug]]$kernel(target, size), target = target,
    bug = bug, size = size
  )
}

#' @rdname wrong_kernel
#' @export
wrong_kernels <- function() {
  bugs <- known_bugs()
  column <- function(name) unlist(lapply(bugs, `[[`, name), use.names = FALSE)
  data.frame(
    bug = names(bugs), size = column("size"), invariant = column("invariant"),
    description = column("description")
  )
}

known_bugs <- function() {
  copies <- function(part, n) do.call(independent, rep(list(part), n))
  normal <- function(dimension, size) std_normal(dimension)
  half_normals <- function(dimension, size) {
    copies(prior_half_normal(1), dimension)
  }
  dirichlet <- function(dimension, size) prior_dirichlet(rep(2, dimension))
  gammas <- function(dimension, size) {
    copies(prior_gig(2, chi = 0, psi = 1 + size), dimension)
  }
  bug <- function(kernel, size, description, target = normal,
                  invariant = FALSE) {
    as.list(environment())
  }
  list(
    tempered = bug(bug_tempered, 0.05, "A tempered density"),
    missing_hastings = bug(
      bug_missing_hastings, 0.05, "No Hastings ratio on the log scale",
      half_normals
    ),
    mala_mismatch = bug(
      bug_mala_mismatch, 0.05, "A correction for another step size"
    ),
    stale_cache = bug(bug_stale_cache, 0.5, "A stale cached log density"),
    momentum_scale = bug(
      bug_momentum_scale, 0.04, "Momentum and kinetic energy disagree"
    ),
    asymmetric_leapfrog = bug(
      bug_asymmetric_leapfrog, 1, "A leapfrog that is not symmetric"
    ),
    slice_offset = bug(bug_slice_offset, 1, "No random offset for the slice"),
    retry = bug(bug_retry, 1, "Retrying until accepted"),
    missing_jacobian = bug(
      bug_missing_jacobian, 0.2, "No Jacobian for a transform", dirichlet
    ),
    accept_nonfinite = bug(
      bug_accept_nonfinite, 0.001, "Accepting a density that is not finite",
      half_normals
    ),
    rate_for_scale = bug(
      bug_rate_for_scale, 0.01, "A rate passed as a scale", gammas
    ),
    frozen = bug(bug_frozen, 1, "A chain that never moves", invariant = TRUE),
    frozen_coordinate = bug(
      bug_frozen_coordinate, 1, "A coordinate that is never updated",
      invariant = TRUE
    )
  )
}
