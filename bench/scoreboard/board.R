# Runs one sampler on one target, and keeps the result.

# nolint start: object_usage_linter. scoreboard.R sources all of these files.

# With 500 runs, this leaves about one chance in 20 of any false failure.
board_alpha <- 1e-4
cache <- "build/scoreboard"

# `run(target, n)` returns about `n` draws. `takes` names its targets. Without
# it, the sampler takes any density on R^n, and gets these `densities`
# unconstrained.
sampler <- function(package, name, run, n, takes = NULL,
                    densities = density_targets) {
  list(
    package = package, name = name, label = paste(package, name),
    run = run, n = n, takes = if (is.null(takes)) densities else takes,
    prepare = if (is.null(takes)) transform_unconstrain else identity
  )
}

# For packages that keep a generator of their own.
new_seed <- function() sample.int(1e8, 1)

# Makes a function of one string do its work once for each.
remembered <- function(f) {
  values <- list()
  function(key) {
    if (is.null(values[[key]])) values[[key]] <<- f(key)
    values[[key]]
  }
}

quietly <- function(code) {
  utils::capture.output(value <- suppressMessages(suppressWarnings(code)))
  value
}

# The seed depends on the names alone, so that a run can be repeated by itself,
# and a changed sampler gets the seed on which the original failed.
judge <- function(sampler, target, run = sampler$run, suffix = "") {
  key <- paste(sampler$label, target)
  file <- file.path(cache, paste0(make.names(key), suffix, ".rds"))
  if (!file.exists(file)) {
    dist <- sampler$prepare(board_target(target))
    set.seed(sum(utf8ToInt(key) * seq_len(nchar(key))^2))
    cpu <- system.time(row <- benchmark_sampler(
      function(dist) quietly(run(dist, sampler$n)), dist, board_alpha
    ))
    row$package <- sampler$package
    row$version <- utils::packageDescription(sampler$package)$Version
    row$sampler <- sampler$name
    row$target <- target
    row$cpu <- sum(cpu[-3])
    message(sprintf("%s%s: %s, %.1f s", key, suffix, row$verdict, row$cpu))
    dir.create(cache, showWarnings = FALSE, recursive = TRUE)
    saveRDS(as.data.frame(row), file)
  }
  readRDS(file)
}

# A failure is run again with the change that its supposed cause calls for.
board_row <- function(target, sampler) {
  row <- judge(sampler, target)
  row[c("cause", "changed")] <- NA_character_
  cause <- if (row$verdict == "fail") causes[[sampler$label]]
  if (!is.null(cause)) {
    changed <- judge(sampler, target, cause$run, "-changed")
    row$cause <- cause$name
    row$changed <- changed$verdict
    row$cpu <- row$cpu + changed$cpu
  }
  row
}

# nolint end
