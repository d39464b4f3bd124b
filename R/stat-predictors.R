# What summaries of the data say about each parameter, learned from a pilot. A
# right posterior already holds all of it, so its errors cannot be predicted.

# Two regressions of the columns of `x` on `summaries`. That of plain values is
# exact for a linear model. That of normal scores copes with scales, bounds and
# heavy tails, and predicts the width too. NULL if there is nothing to learn.
learn_predictors <- function(x, summaries) {
  x <- x[, utils::head(seq_len(ncol(x)), most_predicted), drop = FALSE]
  columns <- asplit(summaries, 2)
  useful <- vapply(columns, is_varying, NA) & !duplicated(columns)
  if (ncol(x) == 0 || !any(useful)) {
    return(NULL)
  }
  summaries <- summaries[, useful, drop = FALSE]
  x_map <- sample_scorer(x)
  scores <- point_scores(x_map, x)
  strength <- abs(crossprod(
    standardise(point_scores(sample_scorer(summaries), summaries)),
    standardise(scores)
  )) / nrow(x)
  best <- utils::head(order(-apply(strength, 1, max)), nrow(x) %/% 6)
  summaries <- summaries[, best, drop = FALSE]
  predictors <- list(
    x_knots = x_map$knots, map = sample_scorer(summaries),
    range = apply(bound_values(summaries, 1e100), 2, range)
  )
  plain <- plain_regressors(predictors, summaries)
  scored <- scored_regressors(predictors, summaries)
  predictors$plain <- ridge(plain, bound_values(x, 1e100))
  predictors$scored <- ridge(scored, scores)
  residuals <- scores - scored %*% predictors$scored
  predictors$width <- ridge(scored, abs(residuals) * sqrt(pi / 2))
  # The summary that does most of the explaining, if one does.
  chief <- apply(strength, 2, which.max)
  explained <- 1 - colSums(residuals^2) / (nrow(x) * column_variances(scores))
  predictors$chief <- ifelse(
    apply(strength, 2, max)^2 > explained / 2, rownames(strength)[chief], NA
  )
  predictors
}

# Summaries beyond the pilot's range count as being at its edge.
plain_regressors <- function(predictors, summaries) {
  low <- predictors$range[1, ]
  span <- pmax(predictors$range[2, ] - low, 1e-100)
  cbind(1, bound_values(t(2 * (t(summaries) - low) / span - 1), 2))
}

scored_regressors <- function(predictors, summaries) {
  scores <- point_scores(predictors$map, summaries)
  cbind(1, scores, scores[, seq_len(min(ncol(scores), 16)), drop = FALSE]^2)
}

# Matrices with a row for each data set and a column for each parameter, in its
# own units: two guesses at its `centres`, and one at its `width`.
predict_parameters <- function(predictors, summaries) {
  summaries <- summaries[, predictors$map$quantities$name, drop = FALSE]
  scored <- scored_regressors(predictors, summaries)
  centre <- scored %*% predictors$scored
  width <- pmax(scored %*% predictors$width, 1e-3)
  unscore <- function(scores) {
    for (j in seq_len(ncol(scores))) {
      knots <- predictors$x_knots[[j]]
      scores[, j] <- if (length(knots$at) > 1) {
        stats::approx(knots$score, knots$at, scores[, j], rule = 2)$y
      } else {
        knots$at
      }
    }
    scores
  }
  list(
    centres = list(
      plain_regressors(predictors, summaries) %*% predictors$plain,
      unscore(centre)
    ),
    width = (unscore(centre + width) - unscore(centre - width)) / 2
  )
}

centre_columns <- function(x) x - rep(colMeans(x), each = nrow(x))

column_variances <- function(x) colMeans(centre_columns(x)^2)

# Columns of mean 0 and mean square 1, or of zeros.
standardise <- function(x) {
  variances <- column_variances(x)
  scales <- ifelse(variances > least_variance, 1 / sqrt(variances), 0)
  centre_columns(x) * rep(scales, each = nrow(x))
}
