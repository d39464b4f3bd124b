# What check_calibration() learns of a model before it ranks anything. It is
# then fixed, so it bears on the power of the tests and not on their level.

# `user` holds the user's `prior`, `simulate`, `fit` and `statistics`. Adds
# - space, and `asked`: the columns that `variables` names;
# - ranked: the names of those that are neither constant nor copies;
# - values: those whose masses are tested;
# - summarise and predictors: what the data say about the parameters.
calibration_model <- function(user, variables, n_sims, out_of_time) {
  size <- stats::median(c(10 * n_sims, calibration_pilot_sizes))
  pilot <- draw_pilot(user, size, out_of_time)
  space <- theta_space(user$prior, pilot$thetas)
  asked <- asked_columns(variables, space)
  x <- without_rounding(pack_sample(space, pilot$thetas, "prior()"))
  x <- x[, asked, drop = FALSE]
  columns <- asplit(x, 2)
  telling <- vapply(columns, is_varying, NA) & !duplicated(columns)
  if (!any(telling) && length(user$statistics) == 0) {
    abort_argument(
      if (is.null(variables)) "prior()" else "variables",
      "something random to rank, since there are no `statistics`",
      if (length(asked) > 0) "the same at every call" else "empty"
    )
  }
  summarise <- data_summariser(pilot$data, most_calibration_elements)
  model <- c(user, list(
    space = space, asked = asked, ranked = space$names[asked[telling]],
    summarise = summarise
  ))
  x <- x[, telling, drop = FALSE]
  levels <- column_levels(space)[asked[telling]]
  model$values <- common_values(x, space, levels)
  model$continuous <- setdiff(seq_len(ncol(x)), which(has_atoms(x)))
  model$labelled <- which(is_label(x, levels))
  model$predictors <- learn_predictors(
    cbind(x, value_indicators(model$values, x)), summarise(pilot$data)
  )
  model$switchable <- switchable_groups(model$ranked)
  c(model, try_fit(model, pilot))
}

# Each call of a user's function has a stream of its own, so a seed that it sets
# reaches nothing else.
draw_case <- function(user) {
  theta <- with_own_stream(draw_thetas(user$prior, 1))[[1]]
  list(theta = theta, data = with_own_stream(user$simulate(theta)))
}

call_fit <- function(user, data) {
  with_own_stream(tryCatch(user$fit(data), error = identity))
}

# Time is looked at only once there are enough cases to show their shape.
draw_pilot <- function(user, size, out_of_time) {
  pieces <- run_replicates(
    rep(ceiling(size / 8), 8), repeater(draw_case, user, out_of_time, 4),
    user[c("prior", "simulate")]
  )
  cases <- do.call(c, pieces)
  field <- function(name) lapply(cases, `[[`, name)
  list(thetas = field("theta"), data = field("data"))
}

# A function of n that lists n results of `f(model)`, or as many as time allows.
repeater <- function(f, model, out_of_time, least = 0) {
  list(f, model, out_of_time, least)
  function(n) {
    results <- list()
    while (length(results) < n && (length(results) < least || !out_of_time())) {
      results[[length(results) + 1]] <- f(model)
    }
    results
  }
}

# Which of `prior` and `simulate` set the seed, and whether that leaves them
# `frozen`, with one result whatever the stream.
seed_setters <- function(user) {
  theta <- with_own_stream(draw_thetas(user$prior, 1))[[1]]
  calls <- list(
    prior = function() draw_thetas(user$prior, 1),
    simulate = function() user$simulate(theta)
  )
  vapply(Filter(sets_seed, calls), function(call) {
    results <- lapply(1:64, function(i) with_own_stream(call()))
    if (length(unique(results)) == 1) "frozen" else "random"
  }, "")
}

asked_columns <- function(variables, space) {
  if (is.null(variables)) {
    return(seq_len(space$size))
  }
  if (!is.character(variables)) {
    abort_argument("variables", "a character vector", describe(variables))
  }
  owners <- column_owners(space)
  whole <- variables %in% owners
  sort(unique(c(
    which(owners %in% variables),
    find_columns(variables[!whole], space, "variables")
  )))
}

# Values that differ by rounding alone are ties, as on the diagonal of a
# correlation matrix.
without_rounding <- function(x) signif(x, 12)

has_atoms <- function(x) {
  vapply(seq_len(ncol(x)), function(j) mean(duplicated(x[, j])) > 0.01, NA)
}

# Whether the order of a column's values says nothing that their masses do not.
is_label <- function(x, levels) {
  lengths(levels) > 0 | lengths(lapply(asplit(x, 2), unique)) == 2
}

# The values of discrete variables, and the atoms of others, such as a spike.
common_values <- function(x, space, levels) {
  values <- followed_values(x, space, has_atoms(x), levels)
  values <- values[values$discrete | values$mass >= 0.01, ]
  alone <- !values$column %in% values$column[duplicated(values$column)]
  values[alone | cumsum(!alone) <= most_joint_values, ]
}

# Sets of parameters whose names differ only in their first number.
switchable_groups <- function(names) {
  groups <- split(seq_along(names), sub("[0-9]+", "#", names))
  unname(groups[lengths(groups) > 1])
}

# Fits one data set twice. That shows what `fit` `returns`, and whether it is
# `seeded`, so that all its runs share their Monte Carlo error.
try_fit <- function(model, pilot) {
  for (i in seq_len(min(length(pilot$data), 20))) {
    draws <- call_fit(model, pilot$data[[i]])
    if (!inherits(draws, "error")) break
  }
  returns <- returned_space(model, draws)
  read <- function(draws) {
    if (!inherits(draws, "error")) read_fit(draws, returns)$x
  }
  first <- read(draws)
  seeded <- !is.null(first) &&
    identical(first, read(call_fit(model, pilot$data[[i]])))
  theta <- restrict_theta(pilot$thetas[[i]], model$space, returns)
  names <- with_own_stream(
    statistic_names(model$statistics, theta, pilot$data[[i]])
  )
  found <- if (!is.null(first)) read_fit(draws, returns)$found
  list(
    returns = returns, seeded = seeded, statistic_names = names, found = found
  )
}
