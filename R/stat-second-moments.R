# The yardstick of papers on gradient samplers (Hoffman and Sountsov 2022,
# AISTATS): the worst over the coordinates of the squared error of the mean of
# x^2, over the variance of x^2. For n independent draws, each is about 1 / n.

# list(error, draws): that of a whole run, and the draws of one chain from which
# on the median chain's stays under `second_moment_goal`. Each may be NA.
second_moment_errors <- function(run, target) {
  truth <- if (can(target, "draws")) square_moments(target)
  if (is.null(truth)) {
    return(list(error = NA_real_, draws = NA_real_))
  }
  steps <- seq_len(min(run$lengths))
  rows <- outer(steps, cumsum(run$lengths) - run$lengths, `+`)
  error <- worst <- 0
  for (j in which(truth$sd > 0)) {
    z <- (run$x[, j]^2 - truth$mean[[j]]) / truth$sd[[j]]
    error <- max(error, mean(z)^2)
    sums <- apply(matrix(z[rows], length(steps)), 2, cumsum)
    worst <- pmax((matrix(sums, length(steps)) / steps)^2, worst)
  }
  met <- rowMeans(as.matrix(!is.na(worst) & worst < second_moment_goal)) >= 0.5
  last <- max(0, which(!met))
  list(error = error, draws = if (last < length(steps)) last + 1 else NA_real_)
}

# The `mean` and `sd` of each coordinate's square, from exact draws. NULL if the
# tails are too heavy to tell.
square_moments <- function(target) {
  block <- second_moment_draws / 16
  origin <- NULL
  first <- second <- largest <- 0
  for (skip in block * 0:15) {
    squares <- t(fixed_draws(target, block, skip))^2
    origin <- origin %||% squares[, 1]
    # Distances from one draw keep a far mean from cancelling the variance.
    squares <- squares - origin
    first <- first + rowSums(squares) / second_moment_draws
    second <- second + rowSums(squares^2) / second_moment_draws
    largest <- pmax(largest, apply(abs(squares), 1, max))
  }
  variance <- pmax(second - first^2, 0)
  share <- (largest - abs(first))^2 / second_moment_draws
  if (isTRUE(all(share <= second_moment_largest_share * variance))) {
    list(mean = origin + first, sd = sqrt(variance))
  }
}
