# Draws that are wrong by themselves, whatever the statistics say. Each function
# gives a sentence, or NULL.

describe_not_finite_draws <- function(run) {
  if (all(is.finite(run$x))) {
    return(NULL)
  }
  broken <- which(rowSums(!is.finite(run$x)) > 0)
  first <- run$x[broken[1], ]
  column <- which.min(is.finite(first))
  describe_rows(
    run, broken, "not finite",
    paste("where", run$names[column], "is", first[[column]])
  )
}

describe_unsupported <- function(run, target) {
  outside <- which(run$density == -Inf)
  if (length(outside) > 0 && !rounds_to_boundary(run, target)) {
    problem <- describe_outside(space_of(target), run$x[outside[1], ])
    describe_rows(
      run, outside, "outside the support (of density zero)",
      if (!is.null(problem) && ncol(run$x) > 1) problem
    )
  }
}

# Whether even exact draws round to points of zero density.
rounds_to_boundary <- function(run, target) {
  if (!can(target, "draws")) {
    return(FALSE)
  }
  x <- rounded_like(sample_random(target, pilot_size), run$rounding, target)
  any(known_density(target, x) == -Inf, na.rm = TRUE)
}

# Draws that left the bulk for where no run of this length goes, however it is
# autocorrelated. A chain may start anywhere.
describe_strays <- function(run, target, alpha) {
  density <- run$density
  rows <- stray_rows(
    target, run$x, density, stats::median(density),
    chance = alpha * stray_share / length(density)
  )
  coarse <- any(run$rounding$digits < 6)
  if (length(rows) > 0 && coarse) {
    # Few digits may explain a low density, but not a distant point.
    chance <- return_chance(
      target, run$x[rows, , drop = FALSE], density[rows], run$x
    )
    rows <- rows[which(chance < stray_chance)]
  }
  if (length(rows) > 0) {
    chance <- chance_beyond(target, run$x, seq_along(density), density)
    bulk <- which(chance > 0.1)
    arrival <- bulk[match(chain_of(run, rows), chain_of(run, bulk))]
    rows <- rows[which(rows > arrival)]
  }
  if (length(rows) > 0) {
    describe_rows(run, rows, "further out than the target ever goes")
  }
}

# Scores are clamped, so a few far draws can widen a run unseen. Separate visits
# to where a run goes once in fifty are no proof, but they bar a pass.
describe_far_visits <- function(run, target, ess) {
  n <- nrow(run$x)
  rows <- which(run$density < stats::median(run$density) - far_depth)
  if (length(rows) < least_far_visits || !has_source(target)) {
    return(NULL)
  }
  chance <- chance_beyond(target, run$x, rows, run$density)
  rows <- rows[which(chance < 0.02 / n)]
  # The start of a chain is no visit, nor what follows closely on it or another.
  starts <- cumsum(run$lengths) - run$lengths + 1
  marks <- sort(c(starts, rows))
  visits <- sum(diff(marks) > 10 * n / ess & !marks[-1] %in% starts)
  if (visits >= least_far_visits) {
    sentence(
      "suspicious: the run makes", visits, "separate visits to where one of",
      "its length seldom goes at all, so its tails may be too heavy. A longer",
      "run would settle it"
    )
  }
}

# A value that the run keeps coming back to, and that `known` draws of the
# target come nowhere near as often.
describe_atoms <- function(run, atoms, known) {
  for (i in order(-atoms$visits)) {
    j <- atoms$column[i]
    value <- atoms$value[i]
    rounding <- 1e-12 * max(abs(value), stats::mad(run$x[, j]))
    hits <- sum(abs(known[, j] - value) <= rounding)
    chance <- stats::pbinom(
      atoms$visits[i] - 1, atoms$visits[i] + hits,
      nrow(run$x) / (nrow(run$x) + NROW(known)),
      lower.tail = FALSE
    )
    if (is.null(known) || chance < atom_chance) {
      return(sentence(
        "wrong:", run$names[j], "is continuous, but is exactly",
        format(value, digits = 7), "on", count_of(atoms$visits[i], "visit"),
        "(an atom), as if it were clamped or reset to that value"
      ))
    }
  }
}

describe_rows <- function(run, rows, fault, detail = NULL) {
  if (is.null(detail)) {
    point <- as.character(signif(utils::head(run$x[rows[1], ], 6), 6))
    detail <- sprintf("at (%s)", toString(c(point, if (ncol(run$x) > 6) "...")))
  }
  chain <- chain_of(run, rows[1])
  sentence(paste0(
    "wrong: ", count_of(length(rows), "draw"),
    if (length(rows) > 1) " are " else " is ", fault, "; the first is draw ",
    rows[1] - c(0L, cumsum(run$lengths))[chain],
    if (length(run$lengths) > 1) paste(" of chain", chain), ", ", detail
  ))
}
