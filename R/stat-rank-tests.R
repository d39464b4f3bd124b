# Tests that ranks are uniform, and independent of the data.

# `ranks` has columns for the parameters, the user's quantities and then
# joint_quantities(). `data` holds scores of the data sets, and `kept` the
# number of draws behind each row.
test_ranks <- function(ranks, n_parameters, data, kept, alpha) {
  n <- nrow(ranks)
  features <- rank_features(colnames(ranks), n_parameters, colnames(data))
  totals <- sum_features(cbind(stats::qnorm(ranks), data), features, 1L)
  mean <- drop(totals$sums) / n
  shift <- mean - unname(shape_means[features$shape])

  # Given the data, a product with them is a sum of clamped normals, whose tails
  # are no heavier than a normal's.
  p_value <- 2 * stats::pnorm(-abs(shift) * sqrt(n))
  single <- features$partner == 0
  for (shape in unique(features$shape[single])) {
    rows <- single & features$shape == shape
    p_value[rows] <- 2 * saddlepoint_tail(shift[rows], shape, n)
  }
  std_error <- sqrt(pmax(totals$squares / n - mean^2, 1) / n)
  table <- error_table(
    features, shift, std_error, pmin(p_value / features$weight, 1),
    stats::qnorm(alpha * features$weight / 2, lower.tail = FALSE),
    convert = function(features, shifts) {
      observe <- blurred_shapes(stats::median(kept))
      errors <- shifts_as_errors(features, shifts, observe)
      as_posterior_errors(errors, features$aspect)
    }
  )
  table$z <- -table$z
  table
}

rank_features <- function(names, n_parameters, data_names) {
  n_joint <- if (n_parameters > 1) {
    1 + nrow(pairs_of(seq_len(n_parameters), fine_detail_limit))
  } else {
    0
  }
  own <- seq_len(length(names) - n_joint)
  kind <- ifelse(own <= n_parameters, "coordinate", "quantity")
  singles <- lapply(c("location", "spread", "skew", "tails"), function(shape) {
    feature_table(
      paste(shape, "of", names[own]), names[own], shape, kind, own, shape
    )
  })
  joint <- if (n_joint > 0) {
    column <- length(own) + seq_len(n_joint)
    distance <- column == column[1]
    feature_table(
      paste(ifelse(distance, "spread of", "correlation of"), names[column]),
      names[column], ifelse(distance, "overall spread", "correlation"),
      ifelse(distance, "overall", "pair"), column, "location"
    )
  }
  with_data <- if (length(data_names) > 0) {
    column <- rep(own, length(data_names))
    partner <- rep(seq_along(data_names), each = length(own))
    name <- names[column]
    feature_table(
      paste("correlation of the rank of", name, "with", data_names[partner]),
      name, "correlation", "data", column, "location",
      length(names) + partner, "location"
    )
  }
  features <- do.call(rbind, c(singles, list(joint, with_data)))
  features$dimension <- n_parameters
  features$mean <- NA_real_
  weigh_features(features)
}

# Truths that fall too high mean a posterior that is too low, and truths that
# spread twice as far a posterior half as wide.
as_posterior_errors <- function(errors, aspect) {
  scale <- aspect %in% c("spread", "overall spread")
  errors[scale, ] <- 1 / (1 + errors[scale, ]) - 1
  errors[!scale, ] <- -errors[!scale, ]
  errors
}

# Scores, of mean square at most 1, of the leading principal components of the
# data sets' summaries.
data_scores <- function(summaries, most = 6) {
  summaries <- summaries[, apply(summaries, 2, is_varying), drop = FALSE]
  if (ncol(summaries) == 0) {
    return(NULL)
  }
  scores <- rank_scores(bound_values(summaries, Inf))
  parts <- svd(scores, nu = min(most, dim(scores)), nv = 0)
  real <- which(parts$d[seq_len(ncol(parts$u))] > 1e-6 * parts$d[1])
  components <- rank_scores(parts$u[, real, drop = FALSE])
  colnames(components) <- sprintf("summary %d of the data", real)
  components
}

# The chance that the mean of a shape over n standard normals lies as far out as
# each `shift` from its expectation, on that side (Barndorff-Nielsen's r*). The
# squares are too skewed for a normal approximation at these levels.
saddlepoint_tail <- function(shift, shape, n) {
  z <- seq(-5, 5, by = 0.025)
  mass <- stats::dnorm(z) / sum(stats::dnorm(z))
  values <- drop(shape_values(z, shape))
  values <- values - sum(mass * values)
  tilts <- exp(seq(log(0.05 / sqrt(n)), log(30), length.out = 80))
  tilts <- c(-rev(tilts), tilts)
  tilted <- mass * exp(outer(values, tilts))
  total <- colSums(tilted)
  mean <- colSums(values * tilted) / total
  variance <- colSums(tilted * outer(values, mean, `-`)^2) / total
  root <- sign(tilts) * sqrt(2 * n * (tilts * mean - log(total)))
  r_star <- root + log(tilts * sqrt(n * variance) / root) / root
  # Near the end of the range the correction is not to be trusted.
  r_star <- pmin(pmax(r_star, root - 1), root + 1)
  stats::pnorm(-abs(
    stats::approx(cummax(mean), r_star, shift, rule = 2, ties = "ordered")$y
  ))
}

# A rank among few draws blurs the truth's score, and hides part of an error.
# This gives the mean of a shape of the rank's score, at the true scores z.
blurred_shapes <- function(draws) {
  cells <- floor(draws) + 1
  u <- stats::ppoints(max(20, ceiling(4000 / cells)) * cells)
  grid <- seq(-6, 6, by = 0.1)
  chance <- outer(stats::pnorm(grid), seq_len(cells) - 1, function(p, rank) {
    stats::dbinom(rank, cells - 1, p)
  })
  function(z, shape) {
    in_cells <- matrix(shape_values(stats::qnorm(u), shape), ncol = cells)
    stats::approx(grid, chance %*% colMeans(in_cells), z, rule = 2)$y
  }
}
