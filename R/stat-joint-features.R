# The statistics of check_joint(): functions of parameters and data together,
# learned from a pilot sample and then fixed.

joint_view <- function(model, pilot) {
  varying <- which(apply(pilot$start, 2, is_varying))
  view <- list(
    like = pilot$thetas[[1]], varying = varying,
    theta_map = sample_scorer(pilot$start[, varying, drop = FALSE]),
    summarise = data_summariser(pilot$data, max(128, 2 * length(varying))),
    statistics = model$statistics,
    statistic_names = statistic_names(
      model$statistics, pilot$thetas[[1]], pilot$data[[1]]
    )
  )
  scores <- theta_scores(view, pilot$start)
  responses <- cbind(scores, scores^2)
  summaries <- view$summarise(pilot$data)
  colnames(summaries) <- seq_len(ncol(summaries))
  view$informative <- screen_summaries(summaries, responses)
  view$data_map <- sample_scorer(summaries[, view$informative, drop = FALSE])
  view$coefficients <- ridge(regressors(view, summaries), responses)
  view
}

# The columns worth regressing on, best first, and few enough for the pilot to
# fit. The first is constant, and stays in case nothing else varies.
screen_summaries <- function(summaries, responses, most = pilot_size / 4) {
  ranks <- apply(summaries, 2, rank) - (nrow(summaries) + 1) / 2
  useful <- apply(summaries, 2, is_varying) & !duplicated(asplit(ranks, 2))
  strength <- apply(abs(crossprod(ranks, responses)), 1, max)
  c(1, utils::head(intersect(order(-strength), which(useful)), most))
}

theta_scores <- function(view, thetas) {
  point_scores(view$theta_map, thetas[, view$varying, drop = FALSE])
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
    size = paste("the size of", names, "given the data"),
    move = paste("the last move of", names),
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
  keep <- role %in% c("coordinate", "user") |
    (role == "size" & aspect %in% c("location", "spread")) |
    (role == "move" & aspect %in% c("location", "spread", "correlation"))
  map$features <- affordable_features(features[keep, ])
  map$features$exact <- FALSE
  map
}

statistic_names <- function(statistics, theta, data) {
  names <- Map(function(statistic, label) {
    value <- statistic(theta, data)
    if (!is_numbers(value) || length(value) == 0) {
      abort_argument("statistics()", "a numeric vector", describe(value))
    }
    if (has_distinct_names(value) && (length(value) > 1 || !nzchar(label))) {
      trimws(paste(label, names(value)))
    } else {
      element_names(value, if (nzchar(label)) label else "your statistic")
    }
  }, statistics, rlang::names2(statistics))
  make.unique(as.character(unlist(names)), " ")
}

user_statistics <- function(view, thetas, data) {
  values <- lapply(view$statistics, function(statistic) {
    results <- .mapply(statistic, list(thetas, data), NULL)
    values <- unlist(results, use.names = FALSE)
    if (is_numbers(values) && all(lengths(results) == length(results[[1]]))) {
      matrix(values, length(thetas), byrow = TRUE)
    }
  })
  values <- do.call(cbind, c(list(matrix(0, length(thetas), 0)), values))
  if (ncol(values) != length(view$statistic_names)) {
    abort_argument(
      "statistics()", "a numeric vector of the same length at every call",
      "one that changes"
    )
  }
  values
}
