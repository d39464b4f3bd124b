# Tests that ranks are independent of the data. Uniform ranks alone bound
# nothing: a fit that returns the prior has them, as may one that is far too
# wide and moves too far with the data.

# What a rank is set against: summaries of the data, the posterior's own mean
# and width, and how far it lies from a prediction.
dependence_kinds <- c("data", "own", "prediction")

dependence_tests <- function(run, model) {
  columns <- which(!run$kinds %in% c("label", "overall", "pair"))
  centre <- run$centre[, columns, drop = FALSE]
  width <- run$width[, columns, drop = FALSE]
  # Normal scores again, of how far the truth lies from the median.
  run$extremity <- stats::qnorm(pmax(abs(2 * run$ranks - 1), 1e-300))
  typical <- rep(colMeans(width), each = nrow(width))
  rbind(
    paired_tests(run, columns, FALSE, centre / typical, "its posterior mean"),
    paired_tests(run, columns, TRUE, sqrt(2) * log(width), "its posterior sd"),
    if (!is.null(model$predictors)) prediction_tests(run, model, columns),
    summary_tests(run, which(run$kinds != "label"))
  )
}

prediction_tests <- function(run, model, columns) {
  predicted <- predict_parameters(model$predictors, run$summaries)
  columns <- columns[columns <= ncol(predicted$width)]
  part <- function(x) x[, columns, drop = FALSE]
  gaps <- lapply(predicted$centres, function(centre) {
    (part(centre) - part(run$centre)) / part(run$width)
  })
  chief <- model$predictors$chief[columns]
  chief <- ifelse(is.na(chief), "the data", chief)
  against <- paste("its prediction from", chief)
  tests <- rbind(
    paired_tests(run, columns, FALSE, gaps[[1]], against, "prediction"),
    paired_tests(run, columns, FALSE, gaps[[2]], against, "prediction")
  )
  tests$tries <- rep(2, nrow(tests))
  tests <- tests[order(tests$p), ]
  squares <- gaps[[2]]^2 + (part(predicted$width) / part(run$width))^2
  rbind(
    tests[!duplicated(tests$column), ],
    paired_tests(
      run, columns, TRUE, log(squares) / sqrt(2),
      paste("its error as predicted from", chief), "prediction"
    )
  )
}

# Each of these `columns` of ranks, or of their `extremity`, against its own
# column of `x`, whose units make the Monte Carlo error of m draws 1 / sqrt(m).
paired_tests <- function(run, columns, extremity, x, against, kind = "own") {
  scores <- run[[if (extremity) "extremity" else "scores"]]
  scores <- scores[, columns, drop = FALSE]
  x <- bound_values(x, 1e100)
  products <- colMeans(scores * standardise(rank_scores(x)))
  # The most that this error and a rank can have as their covariance.
  leak <- 1 / least_hidden_ess + run$shared
  spread <- vapply(seq_along(columns), function(j) stats::mad(x[, j]), 0)
  correlation_tests(
    run, columns, extremity, scores, products, against, kind,
    allowance = leak / spread
  )
}

# Each column of ranks against the summary that follows it most closely.
summary_tests <- function(run, columns) {
  summaries <- run$summaries
  summaries <- summaries[, apply(summaries, 2, is_varying), drop = FALSE]
  if (ncol(summaries) == 0) {
    return(NULL)
  }
  summaries <- standardise(rank_scores(bound_values(summaries, Inf)))
  do.call(rbind, lapply(c(FALSE, TRUE), function(extremity) {
    scores <- run[[if (extremity) "extremity" else "scores"]]
    scores <- scores[, columns, drop = FALSE]
    products <- crossprod(scores, summaries) / nrow(scores)
    best <- max.col(abs(products), "first")
    correlation_tests(
      run, columns, extremity, scores, products[cbind(seq_along(best), best)],
      colnames(summaries)[best], "data",
      tries = ncol(summaries)
    )
  }))
}

# Given standardised partners, the mean `products` of a right fit are exactly
# normal. Scores that spread too far are another test's to find.
correlation_tests <- function(run, columns, extremity, scores, products,
                              against, kind, allowance = 0, tries = 1) {
  correlation <- products / sqrt(pmax(column_variances(scores), 1))
  z <- pmax(abs(correlation) - allowance, 0) * sqrt(run$size)
  rank_tests(
    run, columns,
    paste(
      "correlation of the", if (extremity) "extremity" else "rank", "of",
      colnames(run$ranks)[columns], "with", against
    ),
    if (extremity) "dependence" else "correlation", kind, correlation,
    1 / sqrt(run$size), 2 * stats::pnorm(-z),
    kind = kind, tries = tries
  )
}
