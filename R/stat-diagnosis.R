# From shifts in the means of features to errors that a person can picture, and
# from those to words.

# The `$statistics` of a check, strongest evidence first. `shift` is each
# feature's mean less its mean under the target, `p_value` is already adjusted,
# and the test rejects at `critical` standard errors. `convert` turns a matrix
# of shifts, with a row for each feature, into errors.
error_table <- function(features, shift, std_error, p_value, critical,
                        df = Inf, convert = shifts_as_errors) {
  margin <- stats::qt(0.975, df) * std_error
  reach <- critical * std_error
  errors <- convert(features, cbind(
    shift, shift - margin, shift + margin, shift - reach, shift + reach
  ))
  z <- ifelse(shift == 0, 0, shift / std_error)
  table <- data.frame(
    features[c("statistic", "quantity", "aspect", "kind")],
    error = errors[, 1], lower = pmin(errors[, 2], errors[, 3]),
    upper = pmax(errors[, 2], errors[, 3]),
    ruled_out = pmax(abs(errors[, 4]), abs(errors[, 5])), z, p_value
  )
  table <- table[order(p_value, -abs(z)), ]
  rownames(table) <- NULL
  table
}

# Correlations and shares are in natural units already.
# `observe(z, shape)` is the mean value of a shape at the true score z.
shifts_as_errors <- function(features, shifts, observe = shape_values) {
  aspect <- features$aspect
  for (name in intersect(c("location", "spread", "overall spread"), aspect)) {
    curve <- response_curve(name, features$dimension[[1]], observe)
    shift <- shifts[aspect == name, ]
    error <- stats::approx(
      curve$shift, curve$error, shift,
      yleft = -Inf, yright = Inf, ties = "ordered"
    )$y
    shifts[aspect == name, ] <- if (name == "location") error else expm1(error)
  }
  for (name in intersect(c("skew", "tails"), aspect)) {
    shifts[aspect == name, ] <- shifts[aspect == name, ] / edgeworth_slope(name)
  }
  region <- aspect == "region"
  mass <- (regions$to - regions$from)[match(features$shape, rownames(regions))]
  shifts[region, ] <- pmax(shifts[region, ] / mass[region], -1)
  share <- aspect == "share"
  mass <- features$mean[share]
  shifts[share, ] <- pmin(pmax(shifts[share, ], -mass), 1 - mass)
  shifts
}

# How fast a shape's mean moves with the skewness or kurtosis of its score.
edgeworth_slope <- function(shape) {
  z <- seq(-6, 6, by = 0.05)
  term <- if (shape == "skew") (z^3 - 3 * z) / 6 else (z^4 - 6 * z^2 + 3) / 24
  stats::weighted.mean(drop(shape_values(z, shape)) * term, stats::dnorm(z))
}

# How far a feature's mean moves when a standard normal is shifted, or its log
# scale changed, by `error`. The overall spread is that of a normal in
# `dimension` dimensions, read from its log density.
response_curve <- function(aspect, dimension, observe) {
  z <- seq(-5, 5, by = 0.25)
  grid <- seq(-1, 1, by = 0.05)
  error <- grid * abs(grid) * switch(aspect,
    location = 4,
    spread = 2,
    min(2, 3 / sqrt(dimension))
  )
  moved <- switch(aspect,
    location = outer(z, error, `+`),
    spread = outer(z, exp(error)),
    radius_score(
      outer(stats::qchisq(stats::pnorm(z), dimension), exp(2 * error)),
      dimension
    )
  )
  shape <- if (aspect == "spread") "spread" else "location"
  values <- observe(bound_values(as.vector(moved), 10), shape)
  weight <- stats::dnorm(z) / sum(stats::dnorm(z))
  means <- drop(weight %*% matrix(values, length(z)))
  list(error = error, shift = cummax(means - means[error == 0]))
}

# A clause on the clearest error, such as "the spread is 9% too large (6% to
# 12%), most clearly in the log density".
describe_failure <- function(statistics) {
  row <- leading_error(statistics)
  size <- function(unit, up, down, format = format_number) {
    describe_size(row, unit, if (row$error > 0) up else down, format)
  }
  where <- paste(", most clearly in", row$quantity)
  switch(row$aspect,
    location = paste0(
      "the location is ", size(" standard deviations", "high", "low"), where
    ),
    spread = paste0(
      if (row$kind == "overall") "the variation is " else "the spread is ",
      size("", "large", "small", format_percent), where
    ),
    `overall spread` = paste0(
      "the spread is ", size("", "large", "small", format_percent), where,
      if (endsWith(row$quantity, "log density")) {
        if (row$error > 0) ", which runs low" else ", which runs high"
      }
    ),
    skew = paste0("the skewness is ", size("", "high", "low"), where),
    tails = paste0(
      "the tails are too ", if (row$error > 0) "heavy" else "light",
      ", with a kurtosis ", size("", "high", "low"), where
    ),
    region = paste(
      "the", row$statistic, "is visited",
      size("", "often", "rarely", format_percent)
    ),
    share = paste(
      "the", row$statistic, "is",
      size(" percentage points", "high", "low", function(x) {
        format_number(100 * x)
      })
    ),
    paste("the", row$statistic, "is", size("", "high", "low"))
  )
}

# An error moves many features. Name the simplest that explains it: a gross
# shift, or a share, location or spread whose evidence is comparable.
leading_error <- function(statistics) {
  aspect <- statistics$aspect
  z <- pmin(abs(statistics$z), 1e6)
  simple <- c(share = 2, location = 1.5, `overall spread` = 1.5, spread = 1.4)
  favour <- ifelse(aspect %in% names(simple), simple[aspect], 1)
  favour[statistics$kind == "overall" & aspect != "overall spread"] <- 0.5
  favour[aspect == "location" & abs(statistics$error) > 1] <- 100
  # Only among statistics that reject by themselves.
  clear <- statistics$p_value <= max(1e-3, min(statistics$p_value))
  # A gross error of scale crowds a few regions, which then have the largest z.
  gross <- endsWith(aspect, "spread") &
    (statistics$error < -1 / 2 | statistics$error > 1)
  if (any(gross & clear)) favour[aspect %in% c("region", "skew", "tails")] <- 0
  statistics[which.max(z * favour * clear), ]
}

# "9% too large (6% to 12%)". An error past the range of the scores has no size.
describe_size <- function(row, unit, direction, format) {
  ends <- sort(sign(row$error) * c(row$lower, row$upper))
  if (!is.finite(ends[1]) || format(ends[1]) == "100%") {
    return(paste("far too", direction))
  }
  if (!is.finite(ends[2])) {
    return(sprintf("at least %s%s too %s", format(ends[1]), unit, direction))
  }
  sprintf(
    "%s%s too %s (%s to %s)", format(abs(row$error)), unit, direction,
    format(ends[1]), format(ends[2])
  )
}

# A clause on the errors that a pass excludes, at the test's own level.
describe_ruled_out <- function(statistics) {
  bound <- function(aspect, kinds, words, format, pick = max) {
    rows <- statistics$aspect == aspect & statistics$kind %in% kinds
    size <- if (any(rows)) pick(statistics$ruled_out[rows]) else Inf
    if (is.finite(size)) sprintf(words, format(round_up(size)))
  }
  each <- c(
    bound(
      "location", "coordinate", "a shift above %s standard deviations",
      format_number
    ),
    bound("spread", "coordinate", "a scale error above %s", format_percent)
  )
  # The log density of a funnel overstates a change of scale; that of its source
  # does not. The larger bound is safe either way.
  clauses <- c(
    if (length(each) > 0) {
      paste(paste(each, collapse = " or "), "in any coordinate")
    },
    bound(
      "overall spread", "overall", "an overall scale error above %s",
      format_percent
    ),
    bound(
      "share", "mixture", "an error above %s in a component's share",
      format_points
    ),
    bound(
      "share", "value", "an error above %s in the share of any common value",
      format_points
    )
  )
  if (length(clauses) == 0) "only gross errors" else list_words(clauses)
}

# Upwards to two digits, so that a printed bound still holds.
round_up <- function(x) {
  unit <- 10^(floor(log10(x)) - 1)
  if (x > 0) ceiling(x / unit) * unit else 0
}
