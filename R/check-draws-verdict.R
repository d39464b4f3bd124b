# What check_draws() concludes from a comparison (stat-standards.R), in words.

draws_verdict <- function(comparison, test, alpha) {
  features <- comparison$map$features
  moments <- comparison$moments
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
  gap <- widest_gap(comparison)
  hints <- function() c(gap$words, describe_relabelling(comparison, test))
  if (test$p_value < alpha) {
    return(list(verdict = "fail", diagnosis = c(
      test$bad_chain %||% describe_wrong_run(test, never_visits, alpha),
      hints(), describe_assumed_order(comparison)
    )))
  }
  # A pass speaks only for the shares of common values.
  rare <- features$kind == "value" &
    pmax(features$mean, moments$mean, na.rm = TRUE) < common_share
  spoken <- !test$statistics$statistic %in% features$statistic[rare]
  test$statistics <- test$statistics[spoken, ]
  doubt <- describe_slowness(moments) %||% comparison$doubt %||%
    describe_doubt(test, never_visits, gap, comparison$remedy)
  if (!is.null(doubt)) {
    return(list(verdict = "inconclusive", diagnosis = c(
      doubt, hints(), describe_odd_start(test)
    )))
  }
  list(verdict = "pass", diagnosis = c(
    describe_run_pass(test, comparison$map), comparison$limit
  ))
}

describe_run_pass <- function(test, map) {
  ruled_out <- paste0(
    describe_ruled_out(test$statistics),
    if (any(lengths(map$knots[map$quantities$kind == "coordinate"]) > 0)) {
      " (on the scale of normal scores)"
    }
  )
  if (test$p_value >= 1 / suspicious_wealth) {
    return(sentence("no error found: this rules out", ruled_out))
  }
  c(
    sentence(
      "suspicious, though short of `alpha`: it may be that",
      describe_failure(test$statistics)
    ),
    sentence("a longer run would settle it. This one rules out", ruled_out)
  )
}

describe_wrong_run <- function(test, never_visits, alpha) {
  statistics <- test$statistics
  if (!is.null(never_visits)) {
    return(c(
      sentence(
        "wrong:", describe_failure(statistics[statistics$aspect == "share", ])
      ),
      sentence("a mode is missed:", never_visits),
      "check_kernel() can tell whether the kernel is wrong or only trapped."
    ))
  }
  clauses <- describe_failures(statistics, alpha)
  sentence(c("wrong:", "also,", "also,")[seq_along(clauses)], clauses)
}

# Why the run itself cannot support a pass, or NULL.
describe_slowness <- function(moments) {
  if (length(moments$frozen) > 0) {
    sentence(
      "too slow to tell: the run is frozen, and never moves in",
      name_some(moments$frozen)
    )
  } else if (length(moments$frozen_chains) > 0) {
    chains <- name_some(paste("chain", moments$frozen_chains))
    sentence("too slow to tell: the run is frozen in", chains)
  } else if (moments$least_ess < least_effective_draws) {
    short <- moments$n < 2 * least_effective_draws
    variable <- setdiff(moments$slowest_variable, moments$slowest)
    c(
      sentence(
        if (short) "too short to tell:" else "too slow to tell:",
        "the run has", describe_ess(moments)
      ),
      if (length(variable) > 0) sentence("the slowest variable is", variable),
      "Run for longer, or test the kernel itself with check_kernel()."
    )
  }
}

# Why a run that is long enough, and did not fail, cannot pass; or NULL.
describe_doubt <- function(test, never_visits, gap, remedy) {
  statistics <- test$statistics
  own <- statistics$kind == "coordinate"
  loose <- function(rows, widest = widest_pass) {
    statistics$quantity[rows & statistics$ruled_out > widest]
  }
  too_wide <- Filter(length, list(
    "a scale error of 50% in" = loose(own & statistics$aspect == "spread"),
    "a shift of one standard deviation in" =
      loose(own & statistics$aspect == "location", 2 * widest_pass),
    "an error of 50 percentage points in the share of" =
      loose(statistics$aspect == "share")
  ))
  if (!is.null(test$excuse)) {
    test$excuse
  } else if (!is.null(never_visits)) {
    sentence("too short to tell:", paste0(never_visits, ", perhaps by chance"))
  } else if (isTRUE(gap$glaring)) {
    "Too slow to tell: the tails are cut short, or the run is slow in them."
  } else if (length(too_wide) > 0) {
    c(
      sentence(
        "too short to tell: the run cannot rule out", names(too_wide)[1],
        name_some(too_wide[[1]])
      ),
      remedy %||% "Run for longer."
    )
  }
}

describe_odd_start <- function(test) {
  c(
    if (length(test$odd_chains) > 0) {
      chains <- name_some(paste("chain", test$odd_chains))
      sentence("the chains disagree, most of all", chains)
    },
    if (test$warm_up > 0) {
      sentence(
        "the run starts far from the target's bulk: remove at least",
        count_of(test$warm_up, "draw"), "of warm-up"
      )
    }
  )
}
