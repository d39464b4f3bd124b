# The data of regression models, as users hold them.

# Squares and products of numbers within this size stay far from overflow.
max_datum <- 1e50

as_response <- function(y, arg = deparse(substitute(y))) {
  force(arg)
  if (is.data.frame(y) && ncol(y) == 1) y <- y[[1]]
  if (is.logical(y)) y <- y + 0
  as_numbers(y, min = -max_datum, max = max_datum, arg = arg)
}

# A bare matrix of doubles with a row for each of `rows` responses.
as_design <- function(x, rows, arg = deparse(substitute(x))) {
  force(arg)
  required <- sprintf("a numeric matrix with %s, as `y` has", count_of(
    rows, "row"
  ))
  odd <- if (is.data.frame(x)) names(Filter(Negate(is_numbers), x))
  if (length(odd) > 0) {
    abort_argument(arg, required, sprintf(
      "one with other values in %s: `model.matrix()` codes factors",
      quote_names(odd)
    ))
  }
  if (is.data.frame(x) || inherits(x, "Matrix")) x <- as.matrix(x)
  if (!is_numbers(x) || length(dim(x)) > 2 || NROW(x) != rows) {
    abort_argument(arg, required, describe(x))
  }
  x <- matrix(as.double(x), rows)
  bad <- match(FALSE, is.finite(x) & abs(x) <= max_datum)
  if (!is.na(bad)) {
    at <- arrayInd(bad, dim(x))
    abort_argument(
      arg, bounded("finite numbers", -max_datum, max_datum),
      sprintf("%s in row %d, column %d", describe(x[[bad]]), at[[1]], at[[2]])
    )
  }
  x
}

# A named list of factors and matrices.
as_groups <- function(groups, rows) {
  if (length(groups) == 0) {
    return(list())
  }
  if (!is.list(groups) || !has_distinct_names(groups)) {
    abort_argument(
      "groups", "a list of factors or matrices, with distinct names",
      describe(groups)
    )
  }
  Map(as_group, as.list(groups), rows, paste0("groups$", names(groups)))
}

as_group <- function(group, rows, arg) {
  if (length(dim(group)) > 1) {
    group <- as_design(group, rows, arg)
    if (ncol(group) == 0) abort_argument(arg, "one column or more", "none")
    return(group)
  }
  labels <- is.factor(group) || is.character(group) || is_numbers(group)
  if (!labels || length(group) != rows) {
    required <- sprintf("a factor of length %.0f, as `y` is, or a matrix", rows)
    abort_argument(arg, required, describe(group))
  }
  odd <- is.na(group) | if (is.numeric(group)) group != round(group) else FALSE
  if (any(odd)) {
    abort_argument(
      arg, "labels, or else a matrix such as `cbind(x)`", sprintf(
        "%s at position %d", describe(as.vector(group)[odd][[1]]),
        which.max(odd)
      )
    )
  }
  group <- as.factor(group)
  structure(as.integer(group), levels = levels(group), class = "factor")
}

# In Stan: the `mean` X beta, and the `prior` of the coefficients, flat at Inf.
stan_coefficients <- function(x, sd, beta, stan) {
  sd <- rep_len(sd, ncol(x))
  proper <- is.finite(sd)
  list(
    mean = paste(stan_data(stan, "X", x), "*", stan_vector(beta)),
    prior = if (all(proper)) {
      sprintf(
        "normal_lpdf(%s | 0, %s)", stan_operand(beta),
        stan_recycled(stan, "beta_sd", sd)
      )
    } else {
      stan_code("normal_lpdf(%s | 0, %s)", stan_scalars(beta), sd)[proper]
    }
  )
}
