# What C asks of R about the arguments of the d, p, q and r functions.

is_matrix_package <- function(x) {
  isS4(x) && inherits(x, c("Matrix", "sparseVector"))
}

# NULL for any other object.
matrix_package_values <- function(x) {
  if (is_matrix_package(x)) as.double(x)
}

# `report` holds a value that is no plain vector or matrix, and its name.
as_plain_array <- function(report) {
  x <- report[[1]]
  is_number <- function(column) is.numeric(column) || is.logical(column)
  if (is_matrix_package(x)) {
    return(if (is.null(dim(x))) as.double(x) else as.matrix(x))
  }
  if (is.data.frame(x)) {
    numeric <- vapply(x, is_number, TRUE)
    if (all(numeric)) {
      return(as.matrix(x))
    }
    abort_argument(
      report[[2]], "numeric in every column",
      sprintf("%s in column `%s`",
              class(x[[which.min(numeric)]])[[1]], names(x)[which.min(numeric)])
    )
  }
  if (!is_number(x) || length(dim(x)) != 1) {
    abort_argument(
      report[[2]], "a numeric vector, matrix or data frame", describe(x)
    )
  }
  c(x)
}

# Raises an error for the first element of `x` that is not `ok`, if any.
assert_elements <- function(x, ok, required, arg) {
  first <- match(FALSE, ok %in% TRUE)
  if (!is.na(first)) {
    place <- if (is.matrix(x)) {
      sprintf("[%s]", toString(arrayInd(first, dim(x))))
    } else {
      sprintf("position %.0f", first)
    }
    abort_argument(arg, required, paste(describe(x[[first]]), "at", place))
  }
}

# For a matrix in which C found no Cholesky root: says why.
abort_matrix <- function(x, arg, required = "positive definite") {
  assert_elements(x, is.finite(x), "finite", arg)
  size <- sqrt(abs(diag(x)))
  # Anything that C's tolerance of 1e-7 refused.
  uneven <- which(abs(x - t(x)) > 9e-8 * outer(size, size), arr.ind = TRUE)
  if (nrow(uneven) > 0) {
    at <- uneven[1, ]
    abort_asymmetry(arg, at, x[at[1], at[2]], x[at[2], at[1]])
  }
  assert_elements(
    x, row(x) != col(x) | x > 0 | (x == 0 & required != "positive definite"),
    required, arg
  )
  abort_indefinite(arg, required)
}

abort_asymmetry <- function(arg, at, entry, mirrored) {
  abort_argument(arg, "symmetric", sprintf(
    "%s at [%s] and %s at [%s]",
    describe(entry), toString(at), describe(mirrored), toString(rev(at))
  ))
}

abort_indefinite <- function(arg, required = "positive definite") {
  abort_argument(arg, required, if (required == "positive definite") {
    "a matrix that is singular to rounding or has a negative eigenvalue"
  } else {
    "a matrix with a negative eigenvalue"
  })
}

# `report` holds a matrix or an array of them, its name, the number of the one
# at fault, and what was required.
abort_matrix_from_c <- function(report) {
  x <- report[[1]]
  arg <- report[[2]]
  if (length(dim(x)) == 3) {
    arg <- sprintf("%s[, , %.0f]", arg, report[[3]])
    x <- x[, , report[[3]]]
  }
  abort_matrix(as.matrix(x), arg, report[[4]])
}
