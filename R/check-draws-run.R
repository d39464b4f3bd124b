# Making a run fit to compare, and choosing what to compare it with.

compare_run <- function(run, target, past_deadline) {
  trusted <- reference_run(target)
  if (can(target, "draws")) {
    exact_comparison(run, target)
  } else if (is.null(trusted)) {
    probe_comparison(run, target, past_deadline)
  } else if (nrow(trusted$x) < least_draws) {
    list(doubt = "Too short to tell: the reference needs hundreds of draws.")
  } else {
    trusted <- without_copies(unstacked(trusted))
    trusted$rounding <- find_rounding(trusted$x, is_discrete(space_of(target)))
    ties <- find_ties(trusted, continuous_columns(trusted, target))
    reference_comparison(run, in_safe_order(trusted, ties), target)
  }
}

# Many draws of the target, as the run would have saved them; or NULL.
known_draws <- function(run, target) {
  size <- min(20 * nrow(run$x), max(nrow(run$x), 1e7 %/% ncol(run$x)))
  x <- if (can(target, "draws")) sample_random(target, size)
  x <- x %||% reference_run(target)$x
  if (!is.null(x)) rounded_like(x, run$rounding, target)
}

# Those of a run in which the target's own draws would hardly ever tie.
continuous_columns <- function(run, target) {
  columns <- which(!is_discrete(space_of(target)))
  known <- reference_run(target)$x
  if (can(target, "draws")) known <- sample_random(target, 256)
  if (is.null(known)) {
    return(columns)
  }
  known <- known[spaced_rows(nrow(known), 256), , drop = FALSE]
  whole <- holds_whole_numbers(known)
  Filter(function(j) {
    !whole[j] && (!can(target, "draws") || !anyDuplicated(known[, j]))
  }, columns)
}

# A run whose repeats stand together, with the `most_ess` on which to accuse it
# if its order may hide dependence.
in_safe_order <- function(run, ties) {
  run$most_ess <- if (isTRUE(run$permuted)) permuted_ess else Inf
  if (!is.null(ties$distinct)) {
    run <- with_repeats_gathered(run)
    run$most_ess <- min(run$most_ess, shuffled_ess(run$x, ties$distinct))
  }
  run
}

# What bars a pass though no statistic shows it, or NULL.
describe_flaws <- function(run, ties) {
  if (isTRUE(run$gaps > 0)) {
    sentence(
      "the run has", count_of(run$gaps, "row"), "of NA within a chain, which",
      "may be blank lines or the sampler's NaN read back from a file. If they",
      "are blank lines, remove them with `na.omit()`"
    )
  } else if (!is.null(ties$coarse)) {
    sentence(
      "too coarse to tell:", run$names[ties$coarse$column[1]], "is continuous,",
      "but takes only", count_of(ties$coarse$values[1], "distinct value"),
      "as if it were rounded or kept to a lattice"
    )
  }
}
