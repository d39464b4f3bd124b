# From shifts in the means of features to errors that a person can picture.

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
  labels <- unclass(features)[c("statistic", "quantity", "aspect", "kind")]
  columns <- c(labels, list(
    error = errors[, 1], lower = pmin(errors[, 2], errors[, 3]),
    upper = pmax(errors[, 2], errors[, 3]),
    ruled_out = pmax(abs(errors[, 4]), abs(errors[, 5])), z = z,
    p_value = p_value
  ))
  rows <- order(p_value, -abs(z))
  list2DF(lapply(columns, function(column) unname(column[rows])))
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
