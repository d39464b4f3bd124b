# What is plain to see in a run that does not pass.

# The largest tail of a variable that the run never enters, in `words`, and
# whether it is too `glaring` for a pass; or NULL if chance would leave as much.
widest_gap <- function(comparison) {
  x <- comparison$run$x
  exact <- comparison$standard$x
  exact <- exact[spaced_rows(nrow(exact), 2 * pilot_size), , drop = FALSE]
  tails <- vapply(seq_len(ncol(x)), function(j) {
    own <- x[, j]
    ends <- c(min(own), max(own))
    c(mean(exact[, j] < ends[1]), mean(exact[, j] > ends[2]), ends)
  }, numeric(4))
  mass <- max(tails[1:2, ])
  at <- arrayInd(which.max(tails[1:2, ]), c(2, ncol(x)))
  expected <- 15 + log(ncol(x))
  if (mass * min(nrow(x), nrow(exact)) > expected) {
    ess <- min(comparison$moments$least_ess, comparison$standard$ess)
    list(
      glaring = mass * ess > expected,
      words = sprintf(
        "The run never takes %s %s %s (0 of %s), a tail that holds %s of %s.",
        comparison$run$names[at[2]], c("below", "above")[at[1]],
        format(tails[2 + at[1], at[2]], digits = 3), count_of(nrow(x), "draw"),
        format_percent(mass), "the target"
      )
    )
  }
}

describe_assumed_order <- function(comparison) {
  moments <- comparison$moments
  ess <- moments$ess[comparison$map$features$aspect == "location"]
  if (is.infinite(comparison$run$most_ess) &&
        isTRUE(stats::median(ess) > 0.7 * moments$n)) {
    paste(
      "The draws show no autocorrelation: this assumes that they are in",
      "sampling order, and were not shuffled."
    )
  }
}

# Label switching is suggested where like variables are misplaced, and sorting
# them within each draw makes the run agree with the target.
describe_relabelling <- function(comparison, test) {
  names <- comparison$run$names
  statistics <- test$statistics
  off <- statistics$aspect == "location" & abs(statistics$error) > 0.2
  slow <- comparison$moments$least_ess < least_effective_draws
  groups <- Filter(function(columns) {
    length(columns) %in% 2:20 &&
      (sum(names[columns] %in% statistics$quantity[off]) > 1 ||
         (slow && any(names[columns] %in% comparison$moments$slowest_variable)))
  }, split(seq_along(names), gsub("[][0-9._]+$", "", names)))
  for (columns in utils::head(groups, 3)) {
    if (agrees_when_sorted(comparison, columns)) {
      return(sentence(
        "with", name_some(names[columns]), "sorted within each draw, the run",
        "agrees with the target, which suggests label switching"
      ))
    }
  }
}

agrees_when_sorted <- function(comparison, columns) {
  sorted <- lapply(list(comparison$run$x, comparison$standard$x), function(x) {
    x <- x[spaced_rows(nrow(x), 2 * pilot_size), columns, drop = FALSE]
    x <- matrix(x[order(row(x), x)], nrow(x), byrow = TRUE)
    `colnames<-`(x, columns)
  })
  map <- sample_features(sorted[[2]])
  moments <- lapply(sorted, function(x) run_moments(point_scores(map, x), map))
  standard <- moments[[2]]
  standard$squared_error <- standard$long_run / standard$n
  slowest <- comparison$moments$least_ess
  needed <- if (slowest < least_effective_draws) 5 * slowest else 0
  moments[[1]]$least_ess > max(needed, least_effective_draws) &&
    compare_moments(moments[[1]], standard, map$features, 1)$p_value > 1e-3
}
