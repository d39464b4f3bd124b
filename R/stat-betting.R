# Testing by betting (Shafer 2021; Waudby-Smith and Ramdas 2024). Each chain
# gives each feature an outcome D in [-1, 1], whose mean is zero if the kernel
# is right. Staking a fraction of one's wealth on every outcome is then a fair
# game, and by Ville's inequality wealth ever reaches 1 / alpha with probability
# at most alpha. Any average of such games is another.

# The sums of src/numeric/tally.h, then those that tally_chains() adds.
tally_columns <- c(
  "outcome", "outcome2", "outcome3", "outcome4", "start", "start2",
  "pull", "pull2", "jump2", "drift", "weighted_pull", "weighted_jump2",
  "chains"
)

# A row for each feature. The outcome is the end less `carry` times the start,
# both measured from `centre`, so `carry` must be 1 unless `centre` is the exact
# mean. Dividing by 1 + carry makes one stake suit every chain length.
tally_chains <- function(start, end, centre, carry, bound) {
  scale <- 1 / ((1 + carry) * bound)
  sums <- t(.Call(C_tally_features, start, end, rbind(centre, carry, scale)))
  tally <- cbind(sums, sums[, c(7, 9), drop = FALSE] * scale, nrow(start))
  colnames(tally) <- tally_columns
  tally
}

empty_tally <- function(features) {
  matrix(
    0, features, length(tally_columns),
    dimnames = list(NULL, tally_columns)
  )
}

# The best stake is the size of the error, which is unknown, so wealth is spread
# over a ladder of stakes. The smallest can pay only on very large budgets.
stakes <- local({
  size <- 0.9 / sqrt(2)^(0:17)
  stake <- c(size, -size)
  # For |D| <= 1, log(1 + stake D) is at least its cubic Taylor polynomial plus
  # the remainder at the worst D times D^4. So four sums bound the log wealth.
  remainder <- vapply(abs(stake), function(x) sum(x^(4:400) / 4:400), 0)
  list(
    taylor = rbind(stake, -stake^2 / 2, stake^3 / 3, -remainder),
    share = proportions(pmin(abs(stake), 0.05))
  )
})

# A lower bound on the log of each feature's wealth, from a start of 1.
log_wealth <- function(tally) {
  log_weighted_sums(tally[, 1:4, drop = FALSE] %*% stakes$taylor, stakes$share)
}

# log(exp(x) %*% weights), without overflow.
log_weighted_sums <- function(x, weights) {
  top <- x[cbind(seq_len(nrow(x)), max.col(x, "first"))]
  top + log(drop(exp(x - top) %*% weights))
}

# About how many standard errors it takes for a feature that holds `weight` of
# the wealth to reach 1 / alpha. Not knowing the stake costs a factor of 20.
critical_z <- function(alpha, weight) {
  sqrt(2 * (log(20) - log(alpha) - log(weight)))
}

# Coefficients for one more bet, on a sum of features, which finds an error that
# is spread thinly over many. Within each family of features the past outcomes
# are shrunk as by James and Stein, so a family that shows only noise gets zero.
learn_combination <- function(tally, family) {
  size <- sqrt(tally[, "outcome2"])
  z <- ifelse(size > 0, tally[, "outcome"] / size, 0)
  shrunk <- stats::ave(z, family, FUN = function(z) {
    n <- length(z)
    common <- mean(z)
    rest <- z - common
    common * max(0, 1 - 4 / (n * common^2)) +
      rest * max(0, 1 - (n + 2 * sqrt(2 * n)) / sum(rest^2))
  })
  ifelse(size > 0, shrunk / size, 0)
}

# A few steps show only part of an error. If the kernel's own stationary law
# moves a feature's mean by `shift`, a chain drifts by shift (1 - rho), where
# rho is the regression of its end on its start. This is exact to first order
# when the error is a tilt of the target along the feature.
stationary_shifts <- function(tally) {
  tally <- as.data.frame(tally)
  pull_error <- sqrt(tally$pull2) / tally$pull
  measured <- tally$pull > 0 & pull_error < 1 / 4
  # Half the mean squared jump is steadier, and the same for a right kernel.
  pull <- ifelse(measured, tally$weighted_pull, tally$weighted_jump2 / 2)
  response <- pull / (tally$start2 / tally$chains)
  known <- has_moved(tally) & is.finite(response) & response > 0
  shift <- ifelse(known, tally$outcome / response, 0)
  scatter <- pmax(tally$outcome2 - tally$outcome^2 / tally$chains, 0)
  variance <- scatter / response^2 +
    ifelse(measured, (shift * pull_error)^2, 0)
  data.frame(
    shift,
    std_error = ifelse(known, sqrt(variance), Inf), measured,
    forgotten = tally$pull / tally$start2,
    z = ifelse(known, tally$outcome / sqrt(tally$outcome2), 0)
  )
}

# By more than rounding error.
has_moved <- function(tally) {
  tally[, "jump2"] > 1e-20 * tally[, "chains"]
}
