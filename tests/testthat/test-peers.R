# Programs written for the packages that we stand in for: docs/moving.md.

test_that("rtruncnorm() drops no parameter", {
  expect_length(rtruncnorm(1, 0, Inf, mean = 1:3), 3)
  expect_equal(rtruncnorm(2, mean = 1:5, sd = 0), 1:5)
  expect_length(rtruncnorm(4, b = 1:3), 4)
  expect_length(rtruncnorm(0, b = 1:3), 0)
})

test_that("a column of counts is one Dirichlet law, and no row is dropped", {
  counts <- matrix(c(5, 10, 85), dimnames = list(c("a", "b", "c")))
  expect_identical(
    withr::with_seed(1, rdirichlet(3, counts)),
    withr::with_seed(1, rdirichlet(3, counts[, 1]))
  )
  expect_identical(dim(rdirichlet(1, as.data.frame(counts))), c(1L, 3L))
  x <- c(0.1, 0.1, 0.8)
  expect_identical(ddirichlet(cbind(x), counts), ddirichlet(x, c(counts)))
  cells <- table(mtcars$am, mtcars$cyl) + 1
  expect_argument_error(rdirichlet(1, unclass(cells)), "c(alpha)")
  expect_argument_error(rdirichlet(100, cells), "c(alpha)")
  expect_identical(dim(rdirichlet(2, cells)), dim(cells))
})

test_that("products from Matrix count as their values", {
  skip_if_not_installed("Matrix")
  v <- c(1, 2, 3)
  product <- Matrix::Diagonal(3) %*% v
  seeded <- function(code) withr::with_seed(1, code)
  for (m in list(product, Matrix::Matrix(v, sparse = TRUE))) {
    expect_identical(
      seeded(rtruncnorm(3, 0, Inf, m)), seeded(rtruncnorm(3, 0, Inf, v))
    )
    expect_identical(seeded(pgdraw(1, m)), seeded(rpg(3, 1, v)))
    expect_identical(dinvgauss(m, dispersion = m), dinvgauss(v, dispersion = v))
    expect_identical(etruncnorm(0, mean = m), etruncnorm(0, mean = v))
  }
  expect_error(dhnorm(getClass("numeric")), class = "mcmclab_error_argument")
})

test_that("truncated normal moments are right in far and narrow intervals", {
  expect_equal(etruncnorm(7, 100), 7.137545613, tolerance = 1e-9)
  expect_equal(
    vtruncnorm(c(7, 40, 1), c(100, Inf, 1 + 1e-6)) /
      c(0.0182619117, 6.226683786e-4, 1e-12 / 12),
    rep(1, 3),
    tolerance = 1e-8
  )
  set.seed(1)
  a <- c(runif(600, -6, 6), rep(-Inf, 100))
  b <- ifelse(runif(700) < 0.2, Inf, pmax(a, -5) + 10^runif(700, -1, 1.5))
  theta <- cbind(a, b, mean = rnorm(700), sd = exp(rnorm(700)))
  want <- apply(theta, 1, law_moments, law = "truncnorm")
  at <- function(f) do.call(f, as.data.frame(theta))
  expect_lt(max(abs(at(etruncnorm) - want[1, ]) / sqrt(want[2, ])), 1e-11)
  expect_lt(max(abs(at(vtruncnorm) / want[2, ] - 1)), 1e-10)
})

test_that("truncated normal moments have the limits of the law", {
  expect_identical(c(etruncnorm(mean = 2), vtruncnorm(sd = 3)), c(2, 9))
  expect_identical(etruncnorm(1, 2, c(-5, NA, Inf), c(0, 1, 1)), c(1, NA, 2))
  expect_equal(vtruncnorm(0, 1, sd = c(0, Inf)), c(0, 1 / 12))
  expect_identical(etruncnorm(numeric()), numeric())
  expect_warning(bad <- vtruncnorm(c(2, 1, 0), 0.5, 0, c(1, -1, -1)), "NaNs")
  expect_identical(bad, rep(NaN, 3))
})

test_that("pgdraw() refuses what its namesake does, but for fractions and 0", {
  expect_identical(pgdraw(0, 1:2), c(0, 0))
  expect_length(pgdraw(c(0.5, 2), matrix(1:2)), 2)
  expect_length(pgdraw(1, numeric()), 0)
  expect_error(pgdraw(1:2, 1:3), "length", class = "mcmclab_error_argument")
  expect_error(pgdraw(1:-1, 1:3), "position 3", class = "mcmclab_error")
})

test_that("the peers' arguments come first, and give the peers' values", {
  x <- c(0.2, 0.5, 0.7)
  four <- function(law, ...) {
    Map(
      function(name, first) as.call(list(as.name(name), first, ...)),
      paste0(c("d", "p", "q", "r"), law), list(x, x, x, 2)
    )
  }
  calls <- list(
    truncnorm = c(
      four("truncnorm", 0, 1:4, 0.3, 2), quote(etruncnorm(0, 1:4, 0.3, 2)),
      quote(vtruncnorm(0, 1:4, 0.3, 2))
    ),
    statmod = c(
      four("invgauss", 1:4, NULL, 3),
      quote(qinvgauss(x, tol = 1e-12, maxit = 99))
    ),
    extraDistr = c(
      four("hnorm", 1:4), four("hcauchy", 1:4), four("ht", 3, 1:4)
    ),
    GIGrvg = alist(dgig(x, -1, 2, 3), rgig(2, -1, 2, 3)),
    BayesLogit = alist(rpg(2, 1, x)), pgdraw = alist(pgdraw(1:3, x))
  )
  for (peer in names(calls)) {
    skip_if_not_installed(peer)
    for (code in calls[[peer]]) {
      name <- as.character(code[[1]])
      theirs <- getExportedValue(peer, name)
      leading <- names(formals(theirs))
      expect_identical(names(formals(name))[seq_along(leading)], leading)
      want <- eval(as.call(c(theirs, as.list(code)[-1])))
      compared <- if (grepl("^(r|pgdraw)", name)) length else identity
      expect_equal(compared(eval(code)), compared(want), tolerance = 1e-6)
    }
  }
})
