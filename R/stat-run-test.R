# The test of a run's features against a standard: a list of their `mean` and
# `variance` under the target, the `squared_error` of that mean, and its `df`.

# Feature moments, with the effective draws of each and of the slowest. The
# unclamped scores join in for that, as they still move far from the target.
run_moments <- function(scores, map, lengths = nrow(scores)) {
  n <- nrow(scores)
  continuous <- which(!map$quantities$kind %in% share_kinds)
  unclamped <- feature_table(
    "", map$quantities$name[continuous], "", map$quantities$kind[continuous],
    continuous, "unclamped"
  )
  series <- stack_tables(map$features[names(unclamped)], unclamped)
  moments <- feature_moments(scores, series)
  spectra <- chain_spectra(scores, lengths, map$features)
  coherence <- chain_coherence(spectra)
  if (!is.null(coherence)) {
    # Taken an iteration at a time, dependent chains show as autocorrelation.
    abreast <- scores[order(sequence(lengths)), , drop = FALSE]
    across <- feature_moments(abreast, series, window_share * coherence)
    moments$long_run <- pmax(moments$long_run, across$long_run)
    moments$df <- min(moments$df, across$df)
  }
  constant <- moments$variance <= least_variance
  frozen <- constant & series$shape == "unclamped" &
    series$kind %in% variable_kinds &
    !series$column %in% steady_columns(map, n)
  # Negative autocorrelation earns no credit.
  long_run <- pmax(moments$long_run, moments$variance)
  ess <- ifelse(constant, n, n * moments$variance / long_run)
  ess[frozen] <- 1
  slowest <- function(among) series$quantity[among][which.min(ess[among])]
  tested <- seq_len(nrow(map$features))
  list(
    n = n, mean = moments$mean[tested], variance = moments$variance[tested],
    long_run = long_run[tested], ess = ess[tested], least_ess = min(ess),
    frontier = frontier_mass(scores, continuous),
    df = if (any(frozen)) 1 else moments$df,
    slowest = slowest(series$kind != "pair"),
    slowest_variable = slowest(series$kind %in% variable_kinds),
    frozen = series$quantity[frozen], spectra = spectra,
    coherent = !is.null(coherence)
  )
}

# Discrete variables so nearly certain that n exact draws might never change.
steady_columns <- function(map, n) {
  values <- map$values
  if (NROW(values) == 0) {
    return(integer())
  }
  commonest <- tapply(values$mass, values$column, \(p) max(p, 1 - sum(p)))
  steady <- as.integer(names(commonest))[n * (1 - commonest) < 3]
  which(map$columns %in% steady & map$quantities$kind == "discrete")
}

# A run that has missed a rare region has too small a variance as well as a
# wrong mean. Charge what is missing at the slowest rate, and allow for one more
# visit to the most extreme value. No feature is credited with over `most_ess`.
squared_errors <- function(run, variance, features, most_ess = Inf) {
  ess <- min(run$least_ess, most_ess)
  unseen <- pmax(variance - run$variance, 0)
  visit <- max(1 / run$least_ess, run$frontier)
  pmax(run$long_run / run$n, run$variance / most_ess) + unseen / ess +
    (features$bound * visit)^2
}

# `share` is the part of the false-alarm rate that this test may spend.
compare_moments <- function(run, standard, features, share, most_ess = Inf) {
  own <- squared_errors(run, standard$variance, features, most_ess)
  std_error <- sqrt(own + standard$squared_error)
  df <- min(run$df, standard$df)
  shift <- run$mean - standard$mean
  weight <- share * features$weight
  p <- pmin(2 * stats::pt(-abs(shift) / std_error, df) / weight, 1)
  if (df < least_df) p[] <- 1
  list(
    p_value = min(p), p = p, shift = shift, std_error = std_error, df = df,
    weight = weight
  )
}

# The table of a `test`. What it rules out lies so far past the threshold that
# an error of that size is also caught, and not half the time missed.
test_statistics <- function(test, features, alpha) {
  levels <- unique(test$weight)
  critical <- stats::qt(alpha * levels / 2, test$df, lower.tail = FALSE)
  margin <- pmax(power_margin - abs(test$shift / test$std_error), 0)
  error_table(
    features, test$shift, test$std_error, test$p,
    critical[match(test$weight, levels)] + margin, test$df
  )
}

# For each chain that starts where exact draws hardly ever fall, the rows before
# it reaches typical values of the quantities that began so far out.
warm_up_rows <- function(scores, lengths, map) {
  continuous <- !map$quantities$kind %in% c("discrete", share_kinds)
  far <- stats::qnorm(1e-3 / max(sum(continuous), 1), lower.tail = FALSE)
  rows <- Map(function(before, length) {
    start <- scores[before + 1, ]
    half <- before + seq_len(length %/% 2)
    arrivals <- vapply(which(continuous & abs(start) > far), function(j) {
      match(TRUE, sign(start[j]) * scores[half, j] < 1, nomatch = 1L)
    }, 0L)
    before + seq_len(max(arrivals, 1) - 1)
  }, cumsum(lengths) - lengths, lengths)
  unlist(rows)
}
