saved <- readRDS(test_path("fixtures", "saved-format-1.rds"))

test_that("distributions and closures saved in format 1 open whole", {
  for (case in saved$cases) {
    x <- case$x
    expect_identical(format(case$dist), case$text)
    expect_equal(log_density(case$dist, x, TRUE), case$log_density)
    expect_equal(unname(sample_sobol(case$dist, 2)), x)
    expect_equal(case$closures[[1]](x[1, ]), case$log_density[[1]])
    expect_equal(case$closures[[2]](x), case$log_density)
    expect_equal(case$closures[[3]](x), attr(case$log_density, "gradient"))
    if (!is.null(case$mean)) expect_equal(unname(mean(case$dist)), case$mean)
    if (!is.null(case$median)) {
      expect_equal(quantile(case$dist, 0.5, 1), case$median)
    }
    # What is built on it is saved in today's format.
    joined <- unserialize(serialize(independent(case$dist), NULL))
    expect_identical(joined$parts[[1]]$format, distribution_format)
    expect_equal(log_density(joined, x), c(case$log_density))
  }
  expect_output(print(saved$catalog), "A curved ridge")
})

test_that("check results saved in format 1 open whole", {
  expect_identical(lapply(saved$checks, format), saved$check_texts)
  skip_if_not_installed("ggplot2")
  for (check in saved$checks) {
    expect_identical(as.data.frame(check), check$statistics)
    expect_no_error(ggplot2::ggplot_build(plot(check)))
  }
})

test_that("a distribution survives every way of saving it", {
  path <- withr::local_tempfile()
  ways <- list(
    function(x) unserialize(serialize(x, NULL)),
    function(x) unserialize(serialize(x, NULL, ascii = TRUE)),
    function(x) unserialize(serialize(x, NULL, version = 2)),
    function(x) {
      dput(x, path)
      dget(path)
    }
  )
  long <- Reduce(transform_shift, 1:60 / 8, std_normal(1))
  own <- target_custom(
    function(x) -x$a^2, list(a = 0), sample = function() list(a = rnorm(1))
  )
  for (dist in c(target_catalog(), list(every_kind(), long, own))) {
    x <- sample_random(dist, 2)
    for (save in ways) {
      copy <- save(dist)
      expect_identical(format(copy), format(dist))
      expect_equal(log_density(copy, x), log_density(dist, x))
    }
  }
})

test_that("nothing derived is saved, and closures survive", {
  target <- every_kind()
  size <- length(serialize(target, NULL))
  x <- sample_sobol(target, 1)
  closure <- log_density_fn(target)
  closure(x)
  expect_length(serialize(target, NULL), size)
  copy <- unserialize(serialize(list(target, closure), NULL))
  gc()
  expect_identical(copy[[1]], target)
  expect_identical(copy[[2]](x), log_density(target, x))

  dense <- transform_linear(std_normal(100), diag(100) + 1)
  expect_lt(length(serialize(dense, NULL)), 1.1 * 8 * 100^2)
})

test_that("a newer format is refused", {
  newer <- structure(list(format = 3L), class = class(std_normal(1)))
  expect_error(dimension(newer), "Upgrade", class = "mcmclab_error_format")
})

test_that("an altered copy is what it now describes, and spares the original", {
  original <- transform_shift(prior_half_normal(1), 2)
  closure <- log_density_fn(original)
  altered <- original
  altered$arguments$sigma[1] <- 3
  altered$steps[[1]]$arguments[[1]] <- 1L
  expect_equal(log_density(altered, 4), dhnorm(3, 3, log = TRUE))
  expect_equal(log_density(original, 4), dhnorm(2, 1, log = TRUE))
  expect_equal(closure(4), dhnorm(2, 1, log = TRUE))
  altered$arguments$sigma <- -1
  expect_error(mean(altered), "`sigma`", class = "mcmclab_error_corrupt")
})

paths <- function(x) {
  below <- function(k) c(list(k), lapply(paths(x[[k]]), function(p) c(k, p)))
  if (is.list(x)) unlist(lapply(seq_along(x), below), recursive = FALSE)
}

changes <- list(
  function(v) NULL, function(v) v[-1], function(v) c(v, v, 1), as.list,
  function(v) "rpg", function(v) if (is.numeric(v)) v - 1L else NA,
  function(v) quote(stop("evaluated"))
)

test_that("any field cut, grown, retyped or changed is an error or is obeyed", {
  target <- mix(
    std_normal(2) |> transform_linear(rbind(1:2, 3:4)),
    independent(prior_gig(1, 2, 3), std_normal(1))
  )
  density <- function(dist) log_density(dist, rep(1, dimension(dist)))
  outcomes <- character()
  for (original in list(target, saved$cases[[20]]$dist)) {
    for (path in paths(original)) {
      for (change in changes) {
        altered <- original
        altered[[path]] <- change(original[[path]])
        outcomes <- c(outcomes, tryCatch(
          all.equal(density(altered), density(eval(str2lang(format(altered))))),
          mcmclab_error = function(error) {
            if (grepl("evaluated$", error$message)) "evaluated" else "refused"
          }
        ))
      }
    }
  }
  expect_setequal(outcomes, c("TRUE", "refused"))
})
