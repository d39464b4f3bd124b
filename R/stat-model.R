# The `prior` and `simulate` of check_joint() and check_calibration().

assert_prior <- function(prior) {
  if (is_distribution(prior)) {
    assert_distribution(prior, "draws")
  } else if (!is.function(prior)) {
    abort_argument("prior", "a distribution or a function", describe(prior))
  }
  invisible(prior)
}

# Called before a kernel or a fit is blamed for breaking on these data.
assert_sound_data <- function(data) {
  has_nan <- function(x) is.double(x) && any(is.nan(x))
  if (any(rapply(list(data), has_nan, how = "unlist"))) {
    abort_argument(
      "simulate(theta)", "data without NaN",
      "some with NaN. A vague prior can give a theta that overflows or is zero"
    )
  }
}

# A list of n thetas.
draw_thetas <- function(prior, n) {
  if (is.function(prior)) {
    lapply(seq_len(n), function(i) prior())
  } else {
    unpack_points(space_of(prior), sample_random(prior, n))
  }
}

# The space of a prior that has given these `thetas`. It always has names.
theta_space <- function(prior, thetas) {
  if (is.function(prior)) {
    return(space_of_sample(thetas, "prior()"))
  }
  space <- space_of(prior)
  if (is.null(space$names)) {
    named <- space_like(space$like, name = "theta")
    space[c("names", "variables")] <- named[c("names", "variables")]
  }
  space
}

as_statistics <- function(statistics) {
  functions <- if (is.function(statistics)) list(statistics) else statistics
  if (!is.null(functions) &&
        !(is.list(functions) && all(vapply(functions, is.function, NA)))) {
    abort_argument(
      "statistics", "a function or a list of functions", describe(statistics)
    )
  }
  functions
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
