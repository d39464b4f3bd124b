# What C asks of R about the arguments of the d, p, q and r functions.

is_matrix_package <- function(x) {
  isS4(x) && inherits(x, c("Matrix", "sparseVector"))
}

# NULL for any other object.
matrix_package_values <- function(x) {
  if (is_matrix_package(x)) as.double(x)
}
