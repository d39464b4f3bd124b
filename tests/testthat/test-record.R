banana <- transform_banana(std_normal(2), 0.5)

first_moves <- function(record) lapply(record$moves, `[[`, 1)

test_that("a record is the run that run_chain() makes, and counts its cost", {
  samplers <- list(
    \(target) kernel_rwm(target, 2), \(target) kernel_slice(target, 1),
    \(target) kernel_mala(target, 1), \(target) kernel_hmc(target, 0.7, 4),
    \(target) kernel_nuts(target, 0.7),
    \(target) list(a = kernel_rwm(target, 2), b = kernel_nuts(target, 0.7))
  )
  for (sampler in samplers) {
    counted <- with_counter(banana)
    run <- withr::with_seed(1, run_chain(sampler(counted), c(0, 0), 50))
    record <- withr::with_seed(1, record_chain(sampler(banana), c(0, 0), 50))
    expect_identical(record$draws, run)
    table <- as.data.frame(record)
    expect_identical(as.matrix(table[colnames(run)]), run)
    expect_equal(table$accepted, rowSums(diff(rbind(0, run)) != 0) > 0)
    expect_equal(sum(table$evaluations), sum(evaluation_counts(counted)))
  }
})

test_that("a record is read as its draws", {
  record <- record_chain(kernel_rwm(banana, 2), c(0, 0), 20)
  space <- space_of(banana)
  expect_identical(read_draws(record, space), read_draws(record$draws, space))
})

test_that("a proposal is what the random walk drew", {
  record <- withr::with_seed(1, record_chain(kernel_rwm(banana, 50), 1:2, 1))
  proposal <- withr::with_seed(1, 1:2 + 50 * rnorm(2))
  expect_equal(c(record$moves[[1]][[1]]$proposal), proposal)
  expect_false(record$transitions$divergent)
})

test_that("paths obey the leapfrog's recurrence, in order of time", {
  set.seed(1)
  for (kernel in list(kernel_hmc(banana, 0.2, 6), kernel_nuts(banana, 0.2))) {
    misfits <- lapply(first_moves(record_chain(kernel, c(0, 0), 30)), \(move) {
      inner <- move$path[-c(1, nrow(move$path)), , drop = FALSE]
      bends <- c(diff(move$path, differences = 2))
      c(
        bends - 0.2^2 * c(log_density_gradient(banana, inner)),
        min(colSums(abs(t(move$path) - c(move$to))))
      )
    })
    expect_lt(max(abs(unlist(misfits))), 1e-10)
  }
})

test_that("energy errors are those of a harmonic oscillator", {
  set.seed(1)
  # The leapfrog conserves p^2 + (1 - step^2 / 4) x^2 exactly.
  record <- record_chain(kernel_hmc(std_normal(1), 0.9, 3), 0, 20)
  gain <- vapply(first_moves(record), \(m) m$proposal^2 - m$from^2, 0)
  expect_equal(record$transitions$energy_error, 0.9^2 / 8 * gain)
  # It is unstable past a step of 2.
  unstable <- record_chain(kernel_hmc(std_normal(1), 2.5, 30), 1, 20)
  expect_true(all(unstable$transitions$divergent))
  expect_output(print(unstable), "0.0% accepted, 20 divergences")
  far <- record_chain(kernel_nuts(banana, 1e200), c(1, 1), 5)
  expect_true(all(far$transitions$divergent))
})

test_that("a slice's interval reaches past it, and its misses lie outside", {
  set.seed(1)
  record <- record_chain(kernel_slice(std_normal(1), 1, 1e9), 0, 50)
  sound <- vapply(first_moves(record), function(move) {
    slice <- move$slices[[1]]
    outside <- dnorm(c(slice$interval, slice$misses), log = TRUE) < slice$level
    all(outside, dnorm(move$to, log = TRUE) >= slice$level)
  }, NA)
  expect_true(all(sound))
})

test_that("a list of updates keeps each move, by the names of its variables", {
  set.seed(1)
  target <- independent(a = std_normal(1), b = prior_half_normal(100))
  sweep <- list(
    flip = function(x) replace(x, "a", -x$a),
    rest = list(walk = kernel_rwm(target, c(1e-6, 100)), stay = identity)
  )
  record <- record_chain(sweep, list(b = 50, a = 1), 20)
  moves <- record$moves[[1]]
  expect_named(moves, c("flip", "rest.walk", "rest.stay"))
  expect_identical(moves$flip$to, cbind(b = 50, a = -1))
  expect_equal(moves$rest.walk$proposal[[1, "a"]], -1, tolerance = 1e-4)
  table <- as.data.frame(record)
  expect_equal(table$accepted_rest.walk, diff(c(50, table$b)) != 0)
  expect_false(any(table$accepted_rest.stay))
  expect_equal(ggplot2::layer_data(plot(record), 2)$y, table$b)
})

test_that("of a user's kernel it keeps the states, and claims no more", {
  counter <- new_kernel(
    function(state, by) `$<-`(state, "x", min(state$x + by, 4)),
    start = function(x) list2env(list(x = x$accepted)),
    point = function(state) list(accepted = state$x)
  )
  table <- as.data.frame(record_chain(counter, list(accepted = 0), 3, by = 2))
  expect_equal(table$accepted.1, c(2, 4, 4))
  expect_equal(table$accepted, c(TRUE, TRUE, FALSE))
  expect_true(all(is.na(table[c("divergent", "energy_error", "evaluations")])))

  ensemble <- new_kernel(function(x) x + 0:1, points = 2)
  table <- as.data.frame(record_chain(ensemble, cbind(a = c(0, 10)), 2))
  expect_equal(table$a, c(0, 11, 0, 12))
  expect_equal(table$accepted, table$walker == 2)
})

test_that("every kind of record plots and animates without a complaint", {
  skip_if_not_installed("htmlwidgets")
  withr::local_pdf(NULL)
  set.seed(1)
  counts <- target_custom(\(x) dpois(x, 3, log = TRUE), like = 1L, lower = 0)
  wide <- target_custom(\(x) -sum(x^2), like = c(`{a}` = 0, b = 0, c = 0))
  ensemble <- new_kernel(function(x) x + rnorm(6), points = 3)
  records <- list(
    record_chain(kernel_hmc(banana, 3, 30), c(1, 1), 5),
    record_chain(kernel_slice(counts, 2), 1L, 5),
    record_chain(kernel_slice(wide, 2), c(0, 0, 0), 1),
    record_chain(kernel_nuts(std_normal(1), 0.5), 0, 5),
    record_chain(ensemble, diag(3)[, 1:2], 5),
    suppressWarnings(
      record_chain(function(x) x * NaN, c(0, 0, 0), 2, target = std_normal(3)),
      classes = "mcmclab_warning_run"
    )
  )
  for (record in records) {
    expect_silent(print(plot(record)))
    expect_silent(film_json(animate_chain(record)$x))
  }
})

test_that("the plot marks divergences at the wall that caused them", {
  set.seed(1)
  walled <- independent(std_normal(2), prior_truncated_normal(-0.5, Inf))
  for (kernel in list(kernel_hmc(walled, 0.1, 30), kernel_nuts(walled, 0.1))) {
    record <- record_chain(kernel, c(0, 0, 1), 40)
    layers <- ggplot2::ggplot_build(plot(record, coordinates = c(3, 1)))$data
    crosses <- Find(function(layer) identical(layer$shape[1], 4), layers)
    expect_length(crosses$x, sum(record$transitions$divergent))
    expect_true(all(crosses$x > -0.5 & crosses$x < 0.1))
  }
})

test_that("an animation runs on equal evaluations, and knows its error", {
  skip_if_not_installed("htmlwidgets")
  set.seed(1)
  normal <- std_normal(1)
  walk <- record_chain(kernel_rwm(normal, 2), 0, 201)
  hmc <- record_chain(kernel_hmc(normal, 0.3, 5), 0, 100)
  film <- animate_chain(walk = walk, hmc = hmc)$x
  expect_equal(vapply(film$runs, \(run) max(run$made), 0), c(201, 20))
  p <- 1:99 / 100
  error <- max(abs(ecdf(walk$draws)(qnorm(p)) - p))
  expect_lt(abs(film$runs[[1]]$error[201] - error), 0.012)
  expect_equal(sum(film$marginals[[2]]$masses), 1, tolerance = 1e-3)

  own <- function(...) record_chain(function(x) -x, 1, 30, ...)
  expect_identical(animate_chain(list(walk, own()))$x$unit, "Transitions")
  film <- animate_chain(walk, own(evaluations = 2))$x
  expect_equal(max(film$runs[[1]]$made), 59)
  film <- animate_chain(own())$x
  expect_null(film$chart)
  expect_match(film$note, "truth is not known")
})

test_that("bad arguments are named", {
  skip_if_not_installed("htmlwidgets")
  refused <- function(call, message) {
    expect_error(call, message, class = "mcmclab_error_argument")
  }
  record <- record_chain(kernel_rwm(std_normal(3), 1), numeric(3), 5)
  other <- record_chain(kernel_rwm(banana, 1), c(0, 0), 5)
  refused(record_chain(identity, 0, 5, warmup = 2), "`warmup`")
  refused(record_chain(identity, 0, 5, target = banana), "dimension")
  refused(record_chain(function(x) 1:2, 0, 5), "at transition 1")
  refused(plot(record, transitions = 6), "`transitions`")
  refused(plot(record, coordinates = 1:3), "`coordinates`")
  refused(animate_chain(record$draws), "record_chain")
  refused(animate_chain(record, other), "targets differ")
})
