set.seed(1)
chains <- lapply(1:3, function(i) cbind(a = rnorm(40), b = rnorm(40)))
joined <- do.call(rbind, chains)
cube <- aperm(simplify2array(chains), c(1, 3, 2))

read_as <- function(draws, dimension, variables = NULL) {
  read_draws(draws, space_like(stats::setNames(numeric(dimension), variables)))
}

expect_read <- function(draws, x = joined, lengths = rep(40, 3), ...) {
  run <- read_as(draws, ncol(x), ...)
  testthat::expect_equal(unname(run$x), unname(x))
  testthat::expect_equal(run$lengths, lengths)
}

expect_refused <- function(draws, pattern, dimension = 2, ...) {
  testthat::expect_error(
    read_as(draws, dimension, ...), pattern,
    class = "mcmclab_error_argument"
  )
}

test_that("every container gives the same draws and chains", {
  expect_read(chains)
  expect_read(lapply(chains, as.data.frame))
  expect_read(cube)
  expect_read(simplify2array(chains))
  expect_read(list(chains[[1]], chains[[2]][, 2:1], chains[[3]]))
  expect_read(list(a = joined[, 1], b = joined[, 2]), lengths = 120)
  expect_read(lapply(1:120, \(i) joined[i, ]), lengths = 120)
  expect_read(data.frame(x = I(joined)), lengths = 120)
  expect_read(list(1:5, 6:8), cbind(as.double(1:8)), c(5, 3))
  converters <- list(
    posterior::as_draws_array, posterior::as_draws_df, posterior::as_draws_list,
    posterior::as_draws_matrix, posterior::as_draws_rvars
  )
  for (convert in converters) {
    expect_read(convert(posterior::as_draws_array(cube)))
  }
  skip_if_not_installed("coda")
  expect_read(coda::mcmc.list(lapply(chains, coda::mcmc)))
  expect_read(coda::mcmc(joined[, 1]), joined[, 1, drop = FALSE], 120)
})

test_that("bookkeeping is dropped, and puts shuffled rows back in order", {
  table <- data.frame(
    lp__ = 0, joined, .chain = rep(1:3, each = 40), .iteration = 1:40,
    note = "x", blank = NA
  )
  expect_read(table[order(-table$.iteration), ])
  names(table)[4:5] <- c("chain", "iteration")
  expect_read(table)
  skip_if_not_installed("tibble")
  expect_read(tibble::as_tibble(table))
})

test_that("a CSV read back loses its row numbers and empty rows", {
  path <- withr::local_tempfile()
  write.csv(rbind(joined[1:9, ], NA, joined[-(1:9), ], NA), path)
  expect_read(read.csv(path), lengths = 120)
  expect_read(read.csv(path, colClasses = "character"), lengths = 120)
  expect_match(read_as(read.csv(path), 2)$notes, "2 empty rows")
  expect_refused(read.csv(path), "not 2 columns", dimension = 3)
})

test_that("a value that the sampler lost is kept", {
  expect_equal(nrow(read_as(c(1, NA, 2, NA), 1)$x), 3)
  expect_equal(nrow(read_as(data.frame(a = c(1, NaN, NaN)), 1)$x), 3)
})

test_that("variables are found by name", {
  wanted <- c("beta[1]", "beta[2]")
  table <- data.frame(beta.2. = joined[, 2], extra = 1, beta.1. = joined[, 1])
  expect_read(table, lengths = 120, variables = wanted)
  expect_read(list(s = 1:120, beta = joined), lengths = 120, variables = wanted)
  expect_refused(joined, "draws of `b`, `c`", variables = c("b", "c"))
})

test_that("weighted draws are resampled in order", {
  draws <- data.frame(a = 1:4 / 10, .log_weight = log(c(1, 0, 3, 0)))
  expect_read(draws, cbind(c(0.1, 0.3, 0.3, 0.3)), 4)
  draws$.log_weight[2] <- NA
  expect_refused(draws, "missing or infinite weights", dimension = 1)
})

test_that("what is ambiguous or unreadable is named", {
  expect_match(read_as(cbind(x10 = 1, x2 = 2), 2)$notes, "order given")
  expect_refused(t(joined), "transposed")
  expect_refused(aperm(cube, c(2, 1, 3)), "transposed")
  expect_refused(cbind(joined, `{c}` = rnorm(120)), "`a`, `b`, `\\{c\\}`")
  expect_refused(data.frame(a = 0.5, b = c("1", "1,5")), "\"1,5\" in row 2")
  expect_refused(list(joined, cbind(a = 1, c = 2)), "same variables")
  expect_refused(joined[0, ], "at least one draw")
  expect_refused(list(), "at least one draw")
  expect_refused(NULL, "not NULL")
  expect_refused("draws.csv", "draws.csv")
  expect_refused(list(batch = joined, blen = 10), "batch means")
})

test_that("coda's own markers, an rvar and a list of thetas are read", {
  expect_read(posterior::rvar(cube, with_chains = TRUE))
  thetas <- lapply(1:120, function(i) as.list(joined[i, ]))
  expect_read(thetas, joined[, 2:1], 120, variables = c("b", "a"))
  expect_read(list(z = joined[, 1] > 0, b = joined[, 2]),
    cbind(joined[, 1] > 0, joined[, 2]), 120
  )
  indexed <- cbind(c = 0, `b[1]` = joined[, 2], a = joined[, 1])
  expect_read(indexed, lengths = 120, variables = c("a", "b"))
  expect_refused(
    data.frame(Chain = 1, Parameter = c("a", "b"), value = 1:4, n = 0), "long"
  )

  skip_if_not_installed("coda")
  run <- coda::mcmc.list(lapply(chains, coda::mcmc))
  expect_read(as.matrix(run, iters = TRUE, chains = TRUE))
  # Three chains of one variable are not one chain of three.
  expect_refused(run[, 1], "not 1 column", dimension = 3)
})

test_that("a chain's number does not stand in for a missing variable", {
  expect_refused(data.frame(chain = 1, a = joined[, 1]), "not 1 column")
})

test_that("spaces after an indexed name survive read.csv()", {
  space <- space_of(independent(beta = std_normal(2)))
  saved <- utils::read.csv(text = c('"beta[2] ","beta[1] "', "2,1"))
  expect_equal(c(read_draws(saved, space)$x), c(1, 2))
})
