# From a table of errors (stat-errors.R) to words.

# Clauses on the distinct errors among the statistics that reject, clearest
# first. One error that several variables share is named once. If none rejects
# by itself, the clearest still gets its clause.
describe_failures <- function(statistics, alpha, most = 3) {
  clauses <- character()
  repeat {
    lead <- leading_error(statistics)
    statistics <- statistics[statistics$p_value < alpha, ]
    alike <- alike_quantities(statistics, lead)
    clauses <- c(clauses, paste0(
      describe_failure(lead),
      if (length(alike) > 0) paste(", and likewise in", name_some(alike))
    ))
    statistics <- statistics[!is_echo(statistics, lead, alike), ]
    if (nrow(statistics) == 0 || length(clauses) == most) {
      return(clauses)
    }
  }
}

# The other quantities whose own clearest error is like that of `lead`.
alike_quantities <- function(statistics, lead) {
  if (!lead$aspect %in% c("location", "spread", "skew", "tails")) {
    return(character())
  }
  own <- statistics[
    statistics$kind == lead$kind & statistics$quantity != lead$quantity,
  ]
  own <- own[order(-salience(own)), ]
  own <- own[!duplicated(own$quantity), ]
  own$quantity[own$aspect == lead$aspect & own$error * lead$error > 0]
}

# Whether each statistic may differ merely through the error of `lead`, which
# the quantities `alike` share.
is_echo <- function(statistics, lead, alike) {
  members <- lapply(strsplit(statistics$quantity, " and "), bare_names)
  named <- bare_names(c(strsplit(lead$quantity, " and ")[[1]], alike))
  underlying <- grepl("underlying normal ", statistics$quantity)
  echo <- vapply(members, function(names) any(names %in% named), NA) |
    statistics$kind %in% c("overall", "density", "mixture") |
    statistics$statistic == lead$statistic
  if (lead$kind == "mixture") {
    echo | statistics$kind != "value"
  } else if (lead$kind == "overall") {
    of_scale <- statistics$aspect %in% c("region", "tails", "dependence") |
      (statistics$aspect == "spread" & statistics$error * lead$error > 0)
    # A variable whose own error far exceeds the overall one is its cause.
    stands_out <- statistics$aspect == "spread" &
      abs(statistics$error) > 2 * abs(lead$error)
    echo | underlying | (of_scale & !stands_out)
  } else {
    echo | underlying != grepl("underlying normal ", lead$quantity)
  }
}

# The variables in labels such as "the square of mu given the data" or "k = 2".
bare_names <- function(labels) {
  gsub("^(the [a-z -]+? (of|in) )+| given the data$| = .*$", "", labels)
}

# A clause on the clearest error, such as "the spread is 9% too large (6% to
# 12%), most clearly in the log density".
describe_failure <- function(statistics) {
  row <- leading_error(statistics)
  size <- function(unit, up, down, format = format_number) {
    describe_size(row, unit, if (row$error > 0) up else down, format)
  }
  where <- paste(", most clearly in", row$quantity)
  if (row$kind == "size" && row$aspect == "location") {
    return(paste(
      "the mean of", row$quantity, "is",
      size(" standard deviations", "high", "low")
    ))
  }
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

# An error moves many features. Name the simplest that explains it, among the
# statistics that reject by themselves.
leading_error <- function(statistics) {
  clear <- statistics$p_value <= max(1e-3, min(statistics$p_value))
  statistics <- statistics[clear, ]
  statistics[which.max(salience(statistics)), ]
}

# Evidence, weighted towards a gross shift, and a share, location or spread.
salience <- function(statistics) {
  aspect <- statistics$aspect
  simple <- c(share = 2, location = 1.5, `overall spread` = 1.5, spread = 1.4)
  favour <- ifelse(aspect %in% names(simple), simple[aspect], 1)
  favour[statistics$kind == "overall" & aspect != "overall spread"] <- 0.5
  favour[aspect == "location" & abs(statistics$error) > 1] <- 100
  # A gross error of scale crowds a few regions, which then have the largest z.
  gross <- endsWith(aspect, "spread") &
    (statistics$error < -1 / 2 | statistics$error > 1)
  if (any(gross)) favour[aspect %in% c("region", "skew", "tails")] <- 0
  pmin(abs(statistics$z), 1e6) * favour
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
