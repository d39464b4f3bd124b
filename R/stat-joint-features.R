# The statistics of check_joint(): functions of parameters and data together,
# learned from a pilot sample and then fixed.

joint_view <- function(model, pilot) {
  view <- followed_columns(pilot$x, pilot$space)
  view$statistics <- model$statistics
  view$statistic_names <- statistic_names(
    model$statistics, pilot$points[[1]], pilot$data[[1]]
  )
  view$theta_map <- sample_scorer(theta_columns(view, pilot$x))
  view$scores <- theta_scores(view, pilot$x)
  responses <- cbind(view$scores, view$scores^2)
  view$summarise <- data_summariser(
    pilot$data, max(128, 2 * length(view$varying))
  )
  summaries <- view$summarise(pilot$data)
  colnames(summaries) <- seq_len(ncol(summaries))
  view$informative <- screen_summaries(summaries, responses, nrow(pilot$x) / 4)
  view$data_map <- sample_scorer(summaries[, view$informative, drop = FALSE])
  x <- regressors(view, summaries)
  view$coefficients <- ridge(x, responses)
  view$predicted <- x %*% view$coefficients
  view
}

# What is followed of the packed pilot `x`: the columns that are `varying`, the
# indicators of some discrete `values`, and the arrays that are too long for
# that, `pooled`. The `kinds` of all these.
followed_columns <- function(x, space) {
  columns <- Filter(\(j) is_varying(x[, j]), informative_columns(space))
  variables <- column_variables(space)[columns]
  if (length(unique(variables)) > most_followed / 2) variables[] <- "theta"
  groups <- split(columns, factor(variables, unique(variables)))
  fits <- function(quota) sum(pmin(lengths(groups), quota)) <= most_followed
  quota <- Find(fits, most_followed:1)
  # Leading elements match the data's leading ones; last ones are often missed.
  varying <- unlist(lapply(groups, function(own) {
    unique(c(utils::head(own, quota - 1), own[length(own)]))
  }), use.names = FALSE)
  pooled <- groups[lengths(groups) > quota]

  whole <- logical(space$size)
  whole[varying] <- holds_whole_numbers(x[, varying, drop = FALSE])
  values <- followed_values(x, space, whole)
  discrete <- varying %in% values$column[values$discrete]
  # A variable of two values is its own indicator.
  several <- values$column %in% values$column[duplicated(values$column)]
  values <- utils::head(values[several & values$discrete, ], most_joint_values)
  list(
    varying = varying, values = values, pooled = pooled,
    kinds = c(
      ifelse(discrete, "discrete", "coordinate"),
      rep(c("indicator", "coordinate"), c(nrow(values), 2 * length(pooled)))
    )
  )
}

# The columns worth regressing on, best first, and few enough for the pilot to
# fit. The first is constant, and stays in case nothing else varies.
screen_summaries <- function(summaries, responses, most) {
  ranks <- apply(summaries, 2, rank) - (nrow(summaries) + 1) / 2
  useful <- apply(summaries, 2, is_varying) & !duplicated(asplit(ranks, 2))
  strength <- apply(abs(crossprod(ranks, responses)), 1, max)
  c(1, utils::head(intersect(order(-strength), which(useful)), most))
}

theta_columns <- function(view, x) {
  pooled <- Map(function(own, name) {
    values <- x[, own, drop = FALSE]
    mean <- rowMeans(values)
    `colnames<-`(
      cbind(mean, sqrt(rowMeans((values - mean)^2))),
      sprintf(c("mean(%s)", "sd(%s)"), name)
    )
  }, view$pooled, names(view$pooled))
  cbind(
    x[, view$varying, drop = FALSE], value_indicators(view$values, x),
    do.call(cbind, unname(pooled))
  )
}

theta_scores <- function(view, x) {
  point_scores(view$theta_map, theta_columns(view, x))
}

regressors <- function(view, summaries) {
  scores <- point_scores(
    view$data_map, summaries[, view$informative, drop = FALSE]
  )
  # Squares of the best summaries help; more would only add noise.
  cbind(1, scores, scores[, seq_len(min(ncol(scores), 32)), drop = FALSE]^2)
}

# For each data set, the predicted scores of the parameters, then their squares.
predict_scores <- function(view, data) {
  regressors(view, view$summarise(data)) %*% view$coefficients
}

# Blocks of columns: residuals of the scores and of their squares, moves,
# predictions, and then the user's statistics.
replicate_quantities <- function(view, thetas, data, predicted, scores, moves) {
  cbind(
    cbind(scores, scores^2) - predicted, moves,
    predicted[, seq_len(ncol(scores)), drop = FALSE],
    user_statistics(view, thetas, data)
  )
}

joint_features <- function(view, quantities) {
  names <- view$theta_map$quantities$name
  labels <- list(
    coordinate = paste(names, "given the data"),
    size = paste("the square of", names, "given the data"),
    move = paste("the one-step change in", names),
    prediction = paste("the prediction of", names),
    user = view$statistic_names
  )
  colnames(quantities) <- unlist(labels, use.names = FALSE)
  role <- rep(names(labels), lengths(labels))
  columns <- split(seq_along(role), role)
  # A move pairs with nothing that changes along the chain: the first follows
  # the start, but the last comes before the end.
  map <- sample_features(quantities, pairs = rbind(
    pairs_of(columns$coordinate, fine_detail_limit),
    pairs_of(columns$move, fine_detail_limit),
    cbind(columns$coordinate, columns$prediction),
    cbind(columns$move, columns$prediction)
  ))
  features <- map$features
  role <- role[features$column]
  single <- features$partner == 0
  features$kind <- ifelse(single | role == "move", role, "pair")
  aspect <- features$aspect
  direct <- single & role == "coordinate"
  features$kind[direct] <- view$kinds[features$column[direct]]
  keep <- role %in% c("coordinate", "user") |
    (role == "size" & aspect %in% c("location", "spread")) |
    (role == "move" & aspect %in% c("location", "spread", "correlation"))
  map$features <- affordable_features(features[keep, ])
  map
}
