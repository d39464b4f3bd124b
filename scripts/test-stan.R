# Compiles one Stan program that holds every kind of target, compares its
# density with ours, and checks its fit. Set CMDSTAN to use that, and not rstan.
library(mcmclab)
source("tests/testthat/helper-stan.R")
set.seed(1)
target <- every_stan_kind()
program <- as_stan(target)
points <- sample_random(target, 20)

# The parameters at one point. A joined variable is cut into its pieces.
parameters_at <- function(x) {
  values <- split_point(target, x)
  pattern <- "(?m)^  (\\w+).*?(?:\\[(\\d+)\\])? ((\\w+)_piece_\\d+);$"
  pieces <- regmatches(
    program$code, gregexec(pattern, program$code, perl = TRUE)
  )[[1]]
  for (piece in asplit(pieces, 2)) {
    own <- seq_len(max(as.integer(piece[[3]]), 1, na.rm = TRUE))
    values[[piece[[4]]]] <- values[[piece[[5]]]][own]
    values[[piece[[5]]]] <- values[[piece[[5]]]][-own]
  }
  Filter(length, values)
}

by_rstan <- function() {
  makevars <- tempfile()
  writeLines("override CXX14FLAGS = -O0 -w", makevars)
  Sys.setenv(R_MAKEVARS_USER = makevars)
  model <- rstan::stan_model(
    model_code = program$code, boost_lib = "/usr/include"
  )
  fit <- rstan::sampling(
    model, program$data,
    chains = 1, iter = 300, warmup = 100, refresh = 0,
    control = list(max_treedepth = 5),
    init = list(parameters_at(points[1, ]))
  )
  density <- apply(points, 1, function(x) {
    rstan::log_prob(fit, rstan::unconstrain_pars(fit, parameters_at(x)), FALSE)
  })
  list(density = density, fit = fit)
}

by_cmdstan <- function(home) {
  file <- function(name) file.path(tempdir(), name)
  json <- function(x, name) {
    reals <- lengths(x) == 1 & !vapply(x, is.array, NA)
    x[reals] <- lapply(x[reals], jsonlite::unbox)
    jsonlite::write_json(x, file(name), digits = I(17))
    file(name)
  }
  writeLines(program$code, file("model.stan"))
  stopifnot(system2("make", c("-s -C", home, "O=0", file("model"))) == 0)
  data <- paste0("data file=", json(program$data, "data.json"))
  run <- function(...) {
    output <- paste0("output sig_figs=17 file=", file("out.csv"))
    stopifnot(system2(file("model"), c(..., data, output), stdout = FALSE) == 0)
    utils::read.csv(file("out.csv"), comment.char = "#")
  }
  density <- apply(points, 1, function(x) {
    point <- json(parameters_at(x), "point.json")
    run("log_prob jacobian=0", paste0("constrained_params=", point))$lp__
  })
  list(density = density, fit = run(
    "sample num_warmup=100 num_samples=200",
    "algorithm=hmc engine=nuts max_depth=5", paste0("init=", file("point.json"))
  ))
}

home <- Sys.getenv("CMDSTAN")
stan <- if (nzchar(home)) by_cmdstan(home) else by_rstan()
error <- max(abs(stan$density - log_density(target, points)))
cat("Largest error of the log density:", format(error), "\n")
stopifnot(error < 1e-8)
check <- print(check_draws(stan$fit, target, alpha = 1e-4))
stopifnot(check$verdict != "fail")
