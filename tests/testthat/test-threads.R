target <- every_kind()

large_jobs <- function(threads) {
  withr::local_options(mcmclab.threads = threads)
  withr::local_seed(1)
  x <- sample_random(target, 2e4)
  z <- rnorm(1e5)
  list(
    x, log_density(target, x, TRUE), sample_sobol(target, 5e3, TRUE),
    rpg(1e5, abs(z) * 3, z), rgig(1e5, z, 1, 2), rtruncnorm(1e5, z),
    rinvgauss(1e5, abs(z)), rht(1e5, 3), rdirichlet(1e5, 1:3), ppg(abs(z))
  )
}

test_that("the number of threads changes no result", {
  one <- large_jobs(1)
  expect_identical(large_jobs(2), one)
  expect_identical(large_jobs(8), one)
})

test_that("forked children finish after threaded work", {
  skip_on_os("windows")
  parent <- large_jobs(2)
  children <- parallel::mclapply(c(2, 2), large_jobs, mc.cores = 2)
  expect_identical(children, list(parent, parent))
})

test_that("a child that loads the package after the fork finishes too", {
  skip_on_os("windows")
  parent <- large_jobs(2)
  child <- parallel::mcparallel({
    .onLoad()
    large_jobs(2)
  })
  result <- parallel::mccollect(child, wait = FALSE, timeout = 60)
  if (is.null(result)) tools::pskill(child$pid, tools::SIGKILL)
  expect_identical(unname(result), list(parent))
})

test_that("a wrong thread count is named", {
  withr::local_options(mcmclab.threads = "many")
  expect_error(rpg(1e5), "mcmclab.threads", class = "mcmclab_error_argument")
})

test_that("long calls give way to R's time limit, as to an interrupt", {
  slow <- mix(rep(list(std_normal(1) |> transform_elongate(1)), 2e4))
  x <- numeric(1e7) # Hours of work.
  for (threads in 1:2) {
    withr::local_options(mcmclab.threads = threads)
    limited <- function() {
      setTimeLimit(elapsed = 0.2, transient = TRUE)
      on.exit(setTimeLimit())
      log_density(slow, x)
    }
    expect_error(limited(), "time limit")
  }
})
