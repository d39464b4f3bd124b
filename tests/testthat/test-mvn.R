mvn_by_hand <- function(x, b, Q) {
  gap <- x - solve(Q, b)
  c(determinant(as.matrix(Q) / (2 * pi))$modulus - gap %*% Q %*% gap) / 2
}

test_that("densities and means are right at every order and layout", {
  set.seed(1)
  for (p in c(1:3, 7, 13, 17, 41, 70, 131)) {
    n <- if (p < 10) 259 else 5
    x <- matrix(rnorm(n * p), n)
    for (laws in list(c(1, 1), c(n, 1), c(1, n), c(n, n))) {
      b <- matrix(rnorm(laws[1] * p), laws[1])
      Q <- random_precisions(laws[2], p)
      each <- function(f) {
        sapply(1:n, \(i) f(i, b[min(i, laws[1]), ], Q[, , min(i, laws[2])]))
      }
      expect_equal(
        dmvn_canonical(x, b, Q, log = TRUE),
        each(\(i, b, Q) mvn_by_hand(x[i, ], b, Q)),
        tolerance = 1e-10
      )
      # With one seed, the draws differ by their means.
      means <- on_threads(1, rmvn_canonical(n, b, Q)) -
        on_threads(1, rmvn_canonical(n, 0 * b, Q))
      expect_equal(c(t(means)), c(each(\(i, b, Q) solve(Q, b))))
    }
  }
})

test_that("draws follow the law, however the variables are scaled", {
  set.seed(2)
  for (p in c(1, 3, 20)) {
    unit <- 10^seq(-10, 10, length.out = p)
    Q <- random_precisions(2, p)
    centre <- rnorm(p)
    scaled <- Q * c(outer(unit, unit))
    b <- unit * apply(Q, 3, `%*%`, centre)
    b <- t(matrix(b, p))
    whiten <- function(x, k) t(chol(Q[, , k]) %*% (t(x) * unit - centre))
    shared <- rmvn_canonical(5000, b[1, ], scaled[, , 1])
    expect_standard_normal(whiten(shared, 1))
    mixed <- rmvn_canonical(1e4, b, scaled)
    expect_standard_normal(whiten(mixed[c(FALSE, TRUE), , drop = FALSE], 2))
    single <- replicate(1000, rmvn_canonical(1, b[1, ], scaled[, , 1]))
    expect_standard_normal(whiten(t(matrix(single, p)), 1))
  }
})

test_that("a bad matrix is an error that says which, and why", {
  Q <- array(diag(2), c(2, 2, 600))
  refused <- function(matrix, text) {
    Q[, , c(300, 599)] <- matrix
    expect_argument_error(
      rmvn_canonical(600, 1:2, Q), paste("`Q[, , 300]` must be", text)
    )
    expect_argument_error(
      dmvn_canonical(1:2, 1:2, Q[, , 300]), paste("`Q` must be", text)
    )
  }
  refused(c(1, 0.5, 0.4, 1), "symmetric, not 0.5 at [2, 1] and 0.4 at [1, 2]")
  refused(c(1e-20, 1e-21, 0, 1e-20), "symmetric")
  refused(c(1, 2, 2, 1), "positive definite")
  refused(outer(c(0.1, 0.7), c(0.1, 0.7)), "positive definite")
  refused(c(1, 0, 0, -3), "positive definite, not -3 at [2, 2]")
  refused(c(1, 0, NA, 1), "finite, not NA at [1, 2]")
  refused(c(Inf, 0, 0, 1), "finite")
  walk <- crossprod(diff(diag(90))) / 7
  expect_argument_error(rmvn_canonical(1, numeric(90), walk), "singular")
  expect_silent(rmvn_canonical(1, 1:6, solve(1 / outer(1:6, 0:5, "+"))))
})

test_that("shapes are read as users hold them, or refused", {
  Q <- rbind(c(2L, 1L), c(1L, 2L))
  want <- on_threads(1, rmvn_canonical(2, c(a = 1, b = 2), Q + 0))
  expect_identical(colnames(want), c("a", "b"))
  for (b in list(cbind(c(a = 1L, b = 2L)), data.frame(a = 1, b = 2))) {
    expect_identical(on_threads(1, rmvn_canonical(2, b, Q)), want)
  }
  expect_equal(dmvn_canonical(1:3, 2, 4), dnorm(1:3, 0.5, 0.5))
  expect_identical(dim(rmvn_canonical(0, 1:2, Q)), c(0L, 2L))
  expect_identical(dmvn_canonical(matrix(0, 0, 2), 1:2, Q), numeric())
  expect_argument_error(rmvn_canonical(1, 1:3, Q), "`b` must have 2")
  expect_argument_error(rmvn_canonical(1, 1:2, 1:2), "square")
  expect_argument_error(rmvn_canonical(1, 1:2, array(Q, c(2, 2, 3))), "not 3")
  expect_argument_error(
    rmvn_canonical(6, Q, array(Q, c(2, 2, 3))), "2 as `b` does"
  )
})

test_that("missing and infinite values spoil their own results alone", {
  x <- rbind(c(NA, 0), c(Inf, -Inf), c(1e300, 0), 0)
  expect_equal(
    expect_silent(dmvn_canonical(x, c(0, 0), diag(2))), c(NA, 0, 0, 0.5 / pi)
  )
  b <- rbind(c(NA, 0), c(0, Inf), 0)
  expect_warning(density <- dmvn_canonical(c(0, 0), b, diag(2)), "NaNs")
  expect_identical(is.nan(density), c(FALSE, TRUE, FALSE))
  expect_warning(draws <- rmvn_canonical(3, b, diag(2)), "NAs")
  expect_identical(rowSums(is.na(draws)), c(2, 2, 0))
})

test_that("threads change no draw", {
  set.seed(3)
  for (size in list(c(2e4, 3), c(1, 500))) {
    Q <- array(diag(size[2]) + 1, size[c(2, 2, 1)])
    draw <- function() rmvn_canonical(size[1], seq_len(size[2]), Q)
    expect_identical(on_threads(2, draw()), on_threads(1, draw()))
  }
})

test_that("a sparse precision gives the same law", {
  skip_if_not_installed("Matrix")
  set.seed(4)
  for (p in c(5, 160)) {
    links <- Matrix::rsparsematrix(p, p, 2 / p)
    Q <- Matrix::crossprod(links) + Matrix::Diagonal(p)
    dense <- as.matrix(Q)
    b <- Q %*% rep(1, p)
    x <- rmvn_canonical(2000, b, Q)
    expect_standard_normal((x - 1) %*% t(chol(dense)))
    x <- rbind(x[1:3, ], NA, Inf)
    for (form in list(Q, as(Q, "generalMatrix"), as(Q, "TsparseMatrix"))) {
      expect_equal(
        dmvn_canonical(x, b, form, TRUE), dmvn_canonical(x, b, dense, TRUE)
      )
    }
    expect_equal(
      dmvn_canonical(x, x[c(1:3, 1:2), ], Matrix::Diagonal(p), TRUE),
      dmvn_canonical(x, x[c(1:3, 1:2), ], diag(p), TRUE)
    )
    Matrix::Cholesky(Q, perm = TRUE, LDL = FALSE, super = NA)
    Q@x <- 4 * Q@x
    expect_equal(
      dmvn_canonical(x, b, Q, TRUE), dmvn_canonical(x, b, 4 * dense, TRUE)
    )
    expect_argument_error(rmvn_canonical(1, b, -Q), "positive definite")
    expect_argument_error(rmvn_canonical(1, b, Q + links), "symmetric")
    expect_argument_error(rmvn_canonical(1, b, Q * Inf), "finite")
    walk <- Matrix::Matrix(crossprod(diff(diag(p))) / 7, sparse = TRUE)
    expect_argument_error(rmvn_canonical(1, b, walk), "singular")
  }
})
