# What check_draws() concludes, in words.

# A sentence on draws that the target cannot produce, or NULL.
describe_invalid <- function(run, density, target, names) {
  broken <- which(rowSums(!is.finite(run$x)) > 0)
  outside <- which(density == -Inf)
  if (length(broken) > 0) {
    first <- run$x[broken[1], ]
    column <- which.min(is.finite(first))
    describe_rows(
      run, broken, "not finite",
      paste("where", names[column], "is", first[[column]])
    )
  } else if (length(outside) > 0 && !rounds_to_boundary(target)) {
    describe_rows(run, outside, "outside the support (of density zero)")
  }
}

# A sentence on draws that left the bulk for where the target never goes, or
# NULL. A chain may start anywhere.
describe_strays <- function(run, density, target) {
  rows <- stray_rows(target, run$x, density, stats::median(density))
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

chain_of <- function(run, rows) {
  findInterval(rows - 1, cumsum(run$lengths)) + 1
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

# Whether even exact draws round to points of zero density.
rounds_to_boundary <- function(target) {
  density <- known_density(target, sample_random(target, pilot_size))
  any(density == -Inf, na.rm = TRUE)
}

draws_verdict <- function(test, moments, features, warm_up, alpha) {
  missed <- which(
    features$kind == "mixture" & features$mean >= 0.005 &
      moments$mean < features$mean / 100
  )
  never_visits <- if (length(missed) > 0) {
    sprintf(
      "the run all but misses %s, which holds %s of the target",
      features$quantity[missed[1]], format_percent(features$mean[missed[1]])
    )
  }
  started_far <- if (warm_up > 0) {
    sentence(
      "the run starts far from the target's bulk: remove at least",
      count_of(warm_up, "draw"), "of warm-up"
    )
  }
  if (test$p_value < alpha) {
    return(list(
      verdict = "fail",
      diagnosis = describe_wrong_run(test$statistics, never_visits)
    ))
  }
  doubt <- describe_doubt(test, moments, never_visits)
  if (!is.null(doubt)) {
    return(list(verdict = "inconclusive", diagnosis = c(doubt, started_far)))
  }
  list(verdict = "pass", diagnosis = sentence(
    "no error found: this rules out", describe_ruled_out(test$statistics)
  ))
}

describe_wrong_run <- function(statistics, never_visits) {
  if (!is.null(never_visits)) {
    statistics <- statistics[statistics$aspect == "share", ]
  }
  c(
    sentence("wrong:", describe_failure(statistics)),
    if (!is.null(never_visits)) {
      c(
        sentence("a mode is missed:", never_visits),
        "check_kernel() can tell whether the kernel is wrong or only trapped."
      )
    }
  )
}

# Why a run that did not fail cannot pass, or NULL.
describe_doubt <- function(test, moments, never_visits) {
  frozen <- moments$frozen
  shifts <- test$statistics$ruled_out[test$statistics$aspect == "location"]
  if (length(frozen) > 0) {
    others <- if (length(frozen) > 1) {
      paste0(" (nor in ", count_of(length(frozen) - 1, "other"), ")")
    }
    sentence(paste0(
      "too slow to tell: the run is frozen, and never moves in ", frozen[1],
      others
    ))
  } else if (length(moments$frozen_chains) > 0) {
    chains <- name_some(paste("chain", moments$frozen_chains))
    sentence("too slow to tell: the run is frozen in", chains)
  } else if (moments$least_ess < least_effective_draws) {
    short <- moments$n < 2 * least_effective_draws
    c(
      sentence(
        if (short) "too short to tell:" else "too slow to tell:",
        "the run has about", count_of(signif(moments$least_ess, 2),
          "effective draw"), "of", paste0(moments$slowest, ","),
        "and a pass needs", least_effective_draws
      ),
      "Run for longer, or test the kernel itself with check_kernel()."
    )
  } else if (isTRUE(test$blames_warm_up)) {
    "Too early to tell: the draws differ from the target only by their start."
  } else if (!is.null(never_visits)) {
    sentence("too short to tell:", paste0(never_visits, ", perhaps by chance"))
  } else if (all(is.infinite(shifts))) {
    "Too short to tell: at this `alpha`, the run rules out no shift at all."
  }
}
