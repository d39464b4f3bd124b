# The `prior` and `theta` of check_joint() and check_calibration(). A theta is
# a numeric vector or array, or a named list of them.

assert_prior <- function(prior) {
  if (!is.function(prior) && !inherits(prior, "mcmclab_distribution")) {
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
      "with it. A very vague prior can give a theta that overflows or is zero"
    )
  }
}

# A list of n thetas.
draw_thetas <- function(prior, n) {
  if (is.function(prior)) {
    lapply(seq_len(n), function(i) prior())
  } else {
    matrix_rows(sample_random(prior, n))
  }
}

matrix_rows <- function(x) {
  storage.mode(x) <- "double"
  .Call(C_matrix_rows, x)
}

# A name for each number in a theta that `prior` gave, in posterior's style:
# "theta[2]", "sigma", "beta[1,2]".
theta_names <- function(theta, arg = "prior()") {
  parts <- if (is.list(theta)) theta else list(theta = theta)
  if (!all(vapply(parts, is_numbers, NA)) || sum(lengths(parts)) == 0 ||
        !has_distinct_names(parts)) {
    abort_argument(
      arg, "a numeric vector or a named list of numeric arrays", describe(theta)
    )
  }
  if (!is.list(theta) && has_distinct_names(theta)) {
    return(names(theta))
  }
  unlist(Map(element_names, parts, names(parts)), use.names = FALSE)
}

element_names <- function(x, name) {
  if (length(x) == 1) {
    return(name)
  }
  index <- arrayInd(seq_along(x), if (is.array(x)) dim(x) else length(x))
  sprintf("%s[%s]", name, apply(index, 1, paste, collapse = ","))
}

# The numbers of `theta` in the order of theta_names(like), or NULL if it does
# not have the parts and sizes of `like`. Named parts may come in any order,
# and further parts of a list are ignored.
flatten_theta <- function(theta, like = theta) {
  if (is.list(theta) != is.list(like)) {
    return(NULL)
  }
  if (is.list(like)) {
    theta <- theta[names(like)]
    if (any(lengths(theta) != lengths(like))) {
      return(NULL)
    }
    theta <- unlist(theta, use.names = FALSE)
  } else if (length(theta) != length(like)) {
    return(NULL)
  } else if (is_reordered(names(theta), names(like))) {
    theta <- theta[names(like)]
  }
  if (is_numbers(theta)) as.double(theta)
}

is_reordered <- function(names, like) {
  !identical(names, like) && !anyDuplicated(like) && setequal(names, like)
}

# A row of flatten_theta() for each state, or of NA where that fails.
stack_states <- function(states, like) {
  size <- sum(lengths(like))
  values <- if (all_laid_out_as(states, like)) {
    unlist(states, recursive = is.list(like), use.names = FALSE)
  }
  if (!is_numbers(values) || length(values) != size * length(states)) {
    values <- vapply(states, function(state) {
      values <- flatten_theta(state, like)
      if (is.null(values)) rep(NA_real_, size) else values
    }, numeric(size))
  }
  matrix(as.double(values), ncol = size, byrow = TRUE)
}

# The usual case, tested without a call for each state.
all_laid_out_as <- function(states, like) {
  if (any(lengths(states) != length(like))) {
    return(FALSE)
  }
  if (is.null(names(like))) {
    return(TRUE)
  }
  parts <- unlist(unname(states), recursive = FALSE)
  identical(lengths(parts), rep(lengths(like), length(states)))
}

# One row for each theta that `prior` gave.
flatten_thetas <- function(thetas, like = thetas[[1]]) {
  names <- theta_names(like)
  values <- stack_states(thetas, like)
  if (!all(is.finite(values))) {
    theta <- thetas[[which.max(rowSums(!is.finite(values)) > 0)]]
    odd <- flatten_theta(theta, like)
    if (is.null(odd)) {
      abort_argument(
        "prior()", "of the same shape at every call",
        paste(describe(like), "and then", describe(theta))
      )
    }
    abort_argument("prior()", "finite", format(odd[!is.finite(odd)][[1]]))
  }
  colnames(values) <- names
  values
}
