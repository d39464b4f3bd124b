#' Does a finished run follow the target?
#'
#' Compares the draws of an MCMC run with the target, allowing for
#' autocorrelation. It tells a run that is wrong (`"fail"`) from one that is
#' too slow or too short to judge (`"inconclusive"`). To test a sampler however
#' slowly it mixes, use [check_kernel()].
#'
#' @section What is tested:
#' The quantities are the coordinates, the log density and, where the target
#' was built from normals or can be mapped to them, those underlying normals and
#' their log density. Each is mapped to normal scores, and tested for location,
#' spread, skew, tails and the mass of some ranges of quantiles. Pairs are
#' tested for dependence, and mixture components and the values of discrete
#' variables for their share. Every statistic is bounded, so the target needs no
#' moments. See [mcmclab_check] for the units of the errors.
#'
#' @section Targets without exact draws:
#' Against a [target_custom()] that has only a log density, up to 10,000 of the
#' draws are each moved by Metropolis steps on that density, at most a million
#' in all. Right draws do not drift. This cannot show a mode that the run never
#' finds, nor the weights of modes far apart. Draws that are rounded so far that
#' their density is in doubt are inconclusive. Against a [target_reference()],
#' the errors of both runs are allowed for.
#'
#' @section Runs as they are saved:
#' Rounding is detected, and the target's draws are rounded alike. Rows are
#' taken to be in sampling order, unless values recur out of order or they come
#' from `rstan::extract()`: then only a large error fails. Chains that move
#' together, as with a shared seed, are allowed for, even when chains of equal
#' length are stacked in one matrix.
#'
#' @section Standard errors:
#' The variance of each mean is estimated from the run's slowest cosine
#' components. Their number is set by the statistic that mixes worst, and is the
#' degrees of freedom of a Student test, so a short run needs stronger evidence.
#' Variance that the target has and the run has not shown is taken to mix at
#' that worst rate, and a run that is still pushing into a heavy tail is allowed
#' the mass between its furthest excursions. The error of the exact draws is
#' added, and a weighted Bonferroni correction holds the chance of any false
#' alarm near or below `alpha`.
#'
#' @section Verdicts:
#' A pass needs about 200 effective draws of the slowest statistic, and must
#' rule out a scale error of 50%. It says so if its evidence is suspicious
#' (p < 0.01). A draw that is not finite or lies outside the support fails, as
#' does one further out than a run of that length goes, an atom in a continuous
#' variable, or one wrong chain among right ones. Rows of `NA` within a chain, a
#' frozen variable and continuous draws that keep to a lattice are inconclusive.
#' A run that mixes well but never finds part of the target, such as a second
#' mode, fails: its draws are wrong, even if its kernel is right. Remove warm-up
#' first; a failure that warm-up alone explains is reported as inconclusive. A
#' chain that is a copy of another counts once.
#'
#' @param draws A vector, a matrix or data frame with one draw a row, an array
#'   of iterations by chains by variables, a list of chains of any lengths, any
#'   coda or posterior object, a table in long form, the result of
#'   `mcmc::metrop()`, `adaptMCMC::MCMC()`, `rmcmc::sample_chain()` or
#'   `mcmcensemble::MCMCEnsemble()`, or any class that has a method for
#'   [unwrap_draws()], such as a Stan fit. Columns are matched to the target's
#'   [variables by name][variable_names], or by position if none has such a
#'   name. Bookkeeping columns (`lp__`, `.chain`, row numbers) are ignored, and
#'   draws with a `.log_weight` are resampled.
#' @param target The distribution that they should follow.
#' @param alpha The chance of failing a right sampler.
#' @param seconds A limit on the time spent moving draws, for a target that has
#'   only a density.
#' @return A [check result][mcmclab_check] with the further fields `n_draws`,
#'   `n_chains` and `effective_draws` (of the slowest statistic).
#' @references
#' Lazarus, E., Lewis, D. J., Stock, J. H. and Watson, M. W. (2018). HAR
#' inference: recommendations for practice. *Journal of Business and Economic
#' Statistics* 36, 541-559.
#' @examples
#' set.seed(1)
#' target <- std_normal(2) |> transform_elongate(0.3)
#' draws <- run_chain(kernel_rwm(target, 2), init = c(0, 0), n = 20000)
#' check_draws(draws, target)
#' check_draws(1.2 * draws, target)
#' check_draws(draws[1:300, ], target)
#'
#' own <- target_custom(function(x) -sum(x^2) / 2, like = c(0, 0))
#' check_draws(matrix(rnorm(4000, sd = 1.2), ncol = 2), own)
#' @export
check_draws <- function(draws, target, alpha = 1e-3, seconds = Inf) {
  assert_distribution(target)
  alpha <- as_number(alpha, above = 0, below = 1)
  past_deadline <- as_deadline(seconds)
  judge_run(read_run(draws, target, "draws"), target, alpha, past_deadline)
}

read_run <- function(draws, target, arg) {
  space <- space_of(target)
  run <- read_draws(encode_labels(draws, space), space, arg, strict = TRUE)
  without_copies(unstacked(run))
}

# Several chains may be saved as one, with nothing to say so.
unstacked <- function(run) {
  if (length(run$lengths) > 1 || !all(is.finite(run$x[, 1]))) {
    return(run)
  }
  chains <- interleaved_chains(run$x[, 1])
  if (chains > 1) {
    chain <- seq_len(run$lengths) %% chains
    run$x <- run$x[order(chain), , drop = FALSE]
    run$lengths <- tabulate(chain + 1)
    run$notes <- c(run$notes, sentence(
      "the rows were read as", count_of(chains, "chain"), "taking turns"
    ))
    return(run)
  }
  run$lengths <- stacked_lengths(run$x[, 1])
  if (length(run$lengths) > 1) {
    run$notes <- c(run$notes, sentence(
      "the rows were read as", count_of(length(run$lengths), "stacked chain"),
      "that share a seed"
    ))
  }
  run
}

# Chains that were given the same seed hold no more than one of them does.
without_copies <- function(run) {
  ends <- run$x[cumsum(run$lengths), , drop = FALSE]
  if (!anyDuplicated(ends)) {
    return(run)
  }
  chain <- rep(seq_along(run$lengths), run$lengths)
  copy <- duplicated(split(run$x, chain)) & run$lengths >= least_draws
  if (any(copy)) {
    run$x <- run$x[!copy[chain], , drop = FALSE]
    run$lengths <- run$lengths[!copy]
    run$notes <- c(run$notes, sentence(
      "ignored", count_of(sum(copy), "chain"), "identical to an earlier one:",
      "give each chain its own seed"
    ))
  }
  run
}

judge_run <- function(run, target, alpha, past_deadline = function() FALSE) {
  space <- space_of(target)
  run$names <- space$names %||% colnames(run$x) %||% column_labels(space)
  outcome <- fault_outcome(describe_not_finite_draws(run)) %||%
    judge_finite(run, target, alpha, past_deadline)
  n <- nrow(run$x)
  ess <- outcome$ess %||% NA_real_
  effort <- paste(
    count_of(n, "draw"), "in", count_of(length(run$lengths), "chain")
  )
  if (!is.na(ess)) {
    effort <- paste0(effort, ", at worst ", format_number(ess), " effective")
  }
  if (outcome$verdict != "pass") {
    run$notes <- c(run$notes, position_note(colnames(run$x), space$names))
  }
  new_check(
    "Draws", outcome$verdict, c(outcome$diagnosis, run$notes), outcome$p_value,
    alpha, outcome$statistics, effort,
    n_draws = n, n_chains = length(run$lengths), effective_draws = ess,
    pictures = outcome$pictures, class = "mcmclab_check_draws"
  )
}

fault_outcome <- function(fault) {
  if (!is.null(fault)) list(verdict = "fail", diagnosis = fault, p_value = 0)
}

doubt_outcome <- function(doubt) {
  list(verdict = "inconclusive", diagnosis = doubt, p_value = NA)
}

judge_finite <- function(run, target, alpha, past_deadline) {
  run$x <- with_constants_exact(run$x)
  run$rounding <- find_rounding(run$x, is_discrete(space_of(target)))
  run$x <- with_support(run$x, run$rounding, target)
  run$density <- with_own_stream(known_density(target, run$x))
  outside <- describe_unsupported(run, target)
  if (!is.null(outside)) {
    return(fault_outcome(outside))
  }
  if (nrow(run$x) < least_draws) {
    return(doubt_outcome(sentence(
      "too short to tell: a verdict needs hundreds of draws, not", nrow(run$x)
    )))
  }
  thin <- describe_thin_support(run, target)
  if (!is.null(thin)) {
    return(doubt_outcome(thin))
  }
  ties <- find_ties(run, continuous_columns(run, target))
  outcome <- judge_comparison(
    compare_run(in_safe_order(run, ties), target, past_deadline), alpha,
    describe_flaws(run, ties)
  )
  atom <- if (!is.null(ties$atoms)) {
    describe_atoms(run, ties$atoms, known_draws(run, target))
  }
  fault <- c(
    if (outcome$verdict != "fail") describe_strays(run, target, alpha), atom
  )
  if (!is.null(fault)) {
    kept <- if (outcome$verdict == "fail") outcome$diagnosis
    outcome[c("verdict", "diagnosis", "p_value")] <-
      list("fail", c(fault, kept), 0)
  }
  far <- if (outcome$verdict == "pass") {
    describe_far_visits(run, target, outcome$ess)
  }
  if (!is.null(far)) {
    outcome[c("verdict", "diagnosis")] <- list("inconclusive", far)
  }
  outcome
}
