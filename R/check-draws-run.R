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
    trusted$x <- with_constants_exact(trusted$x)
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

# Metropolis steps on a density alone would leave a support of lower dimension,
# and blame the run. This says so, or is NULL.
describe_thin_support <- function(run, target) {
  if (can(target, "draws") || !is.null(reference_run(target))) {
    return(NULL)
  }
  space <- space_of(target)
  free <- !seq_len(space$size) %in% unlist(domain_columns(space, "simplex"))
  free <- which(free & !is_discrete(space))
  shares <- Find(function(columns) {
    length(columns) > 1 &&
      all(abs(rowSums(run$x[, columns, drop = FALSE]) - 1) < 1e-4)
  }, c(split(free, column_variables(space)[free]), list(free)))
  spike <- Find(function(j) !is.null(spike_in(run, j, target)), free)
  if (!is.null(shares)) {
    sentence(
      "the draws of", name_some(run$names[shares]), "always sum to 1. If they",
      "are a simplex, say so in the target's `domains`; if not, they are wrong"
    )
  } else if (!is.null(spike)) {
    sentence(
      "the target has a point mass at", run$names[spike], "=",
      paste0(format(spike_in(run, spike, target), digits = 7), ","), "which a",
      "density alone cannot test. Give the target a `sample`, or use",
      "check_updates()"
    )
  }
}

# The value that a column returns to most, if the log density jumps on both
# sides of it; or NULL.
spike_in <- function(run, column, target) {
  visits <- rle(run$x[, column])$values
  # Counts that were not declared so are told apart by their rounding.
  if (anyDuplicated(visits) == 0 || all(visits == round(visits))) {
    return(NULL)
  }
  value <- visits[which.max(tabulate(match(visits, visits)))]
  x <- run$x[rep(match(value, run$x[, column]), 3), , drop = FALSE]
  x[, column] <- value + -1:1 * 1e-9 * max(abs(value), stats::sd(visits))
  levels <- with_own_stream(known_density(target, x))
  jumps <- abs(levels[-2] - levels[2])
  if (is.finite(levels[2]) && isTRUE(all(jumps > 1e-3))) value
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
