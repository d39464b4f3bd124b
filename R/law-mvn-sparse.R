# The normal law with a sparse precision, on the Matrix package's factors. With
# Q = P' L L' P, a point x has the standard normal coordinates
# L' P x - solve(L, P b).

# Below this order, a dense root takes less time than Matrix takes to dispatch.
is_large_sparse <- function(Q) {
  inherits(Q, "sparseMatrix") && nrow(Q) > 150 && nrow(Q) == ncol(Q)
}

as_symmetric_sparse <- function(Q) {
  Q <- methods::as(methods::as(Q, "CsparseMatrix"), "dMatrix")
  if (!all(is.finite(Q@x))) {
    at <- which.min(is.finite(Q@x))
    abort_argument("Q", "finite", sprintf(
      "%s at [%d, %d]", Q@x[[at]], Q@i[[at]] + 1L, findInterval(at - 1, Q@p)
    ))
  }
  if (inherits(Q, "symmetricMatrix")) {
    return(Q)
  }
  Q <- methods::as(Q, "generalMatrix")
  gaps <- methods::as(Q - Matrix::t(Q), "TsparseMatrix")
  size <- sqrt(abs(Matrix::diag(Q)))
  allowed <- 1e-7 * size[gaps@i + 1] * size[gaps@j + 1]
  uneven <- match(TRUE, abs(gaps@x) > allowed)
  if (!is.na(uneven)) {
    at <- c(gaps@i[[uneven]], gaps@j[[uneven]]) + 1L
    abort_asymmetry("Q", at, Q[at[1], at[2]], Q[at[2], at[1]])
  }
  Matrix::forceSymmetric(if (any(gaps@x != 0)) Q - gaps / 2 else Q)
}

sparse_root <- function(Q) {
  Q <- as_symmetric_sparse(Q)
  # Matrix keeps a factor in its matrix, where it outlives a change to `Q@x`.
  Q@factors <- list()
  factor <- tryCatch(
    Matrix::Cholesky(Q, perm = TRUE, LDL = FALSE, super = NA),
    warning = function(w) abort_indefinite("Q")
  )
  lower <- methods::as(factor, "CsparseMatrix")
  order <- factor@perm + 1L
  pivots <- Matrix::diag(lower)
  margin <- min(pivots^2 / Matrix::diag(Q)[order])
  if (!isTRUE(margin > 4 * nrow(Q) * .Machine$double.eps)) abort_indefinite("Q")
  list(factor = factor, lower = lower, order = order, pivots = pivots)
}

# Vectors as the columns of a matrix, read as the dense functions read them.
as_columns <- function(x, size, arg) {
  if (!is.numeric(x) || !length(dim(x)) %in% c(0, 2)) {
    x <- as_plain_array(list(x, arg))
  }
  x <- if (NCOL(x) == 1) as.matrix(x) else t(x)
  if (nrow(x) != size) {
    required <- sprintf("vectors of %d components, as `Q` has", size)
    abort_argument(arg, required, nrow(x))
  }
  x
}

recycle_columns <- function(x, count, arg) {
  if (count > 0 && (ncol(x) == 0 || count %% ncol(x) != 0)) {
    required <- sprintf("one vector, or one for each of %.0f results", count)
    abort_argument(arg, required, ncol(x))
  }
  x[, rep_len(seq_len(ncol(x)), count), drop = FALSE]
}

whitened_means <- function(root, b, count) {
  means <- Matrix::solve(root$lower, b[root$order, , drop = FALSE] + 0)
  recycle_columns(matrix(as.double(means), nrow(b)), count, "b")
}

sparse_draws <- function(n, b, Q) {
  n <- if (length(n) == 1) as_count(n) else length(n)
  b <- as_columns(b, nrow(Q), "b")
  root <- sparse_root(Q)
  draws <- matrix(0, n, nrow(Q))
  if (n > 0) {
    z <- whitened_means(root, b, n) + rtruncnorm(length(draws))
    x <- Matrix::solve(root$factor, z, system = "Lt")
    draws[, root$order] <- matrix(as.double(x), n, byrow = TRUE)
  }
  colnames(draws) <- rownames(b) %||% colnames(Q)
  spoilt <- !is.finite(rowSums(draws))
  if (any(spoilt)) {
    draws[spoilt, ] <- NaN
    warning("NAs produced", call. = FALSE)
  }
  draws
}

sparse_density <- function(x, b, Q, log) {
  x <- as_columns(x, nrow(Q), "x")
  b <- as_columns(b, nrow(Q), "b")
  if (ncol(x) == 0 || ncol(b) == 0) {
    return(numeric())
  }
  count <- max(ncol(x), ncol(b))
  root <- sparse_root(Q)
  x <- recycle_columns(x, count, "x")
  means <- whitened_means(root, b, count)
  z <- Matrix::crossprod(root$lower, x[root$order, , drop = FALSE])
  density <- sum(log(root$pivots)) - nrow(Q) / 2 * log(2 * pi) -
    colSums((as.double(z) - means)^2) / 2
  missing <- colSums(is.na(x)) + colSums(is.na(b)) > 0
  invalid <- !missing & !is.finite(colSums(means))
  density[is.na(density)] <- -Inf
  density[missing] <- NA
  density[invalid] <- NaN
  if (any(invalid)) warning("NaNs produced", call. = FALSE)
  if (log) density else exp(density)
}
