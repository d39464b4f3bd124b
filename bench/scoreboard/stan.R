# The adapter for rstan. Each target costs a compilation, so there are few.

# nolint start: object_usage_linter. scoreboard.R sources all of these files.

# Debian's BH package leaves Boost's headers to the system.
stan_program <- remembered(function(code) {
  # rstan would leave these set, for whatever is compiled next.
  withr::local_envvar(PKG_CPPFLAGS = NA, PKG_LIBS = NA)
  rstan::stan_model(model_code = code, boost_lib = "/usr/include")
})

stan_with <- function(metric) {
  function(target, n) {
    program <- as_stan(target)
    seed <- new_seed()
    # Only the first run compiles, which must not move the random stream.
    model <- withr::with_preserve_seed(stan_program(program$code))
    rstan::sampling(
      model, program$data,
      chains = 2, warmup = 500, iter = 500 + n / 2, seed = seed, refresh = 0,
      control = list(metric = metric)
    )
  }
}

stan_targets <- c("banana", schools_targets[2])

stan_samplers <- list(
  sampler("rstan", "NUTS", stan_with("diag_e"), 4000, stan_targets),
  sampler(
    "rstan", "NUTS, dense metric", stan_with("dense_e"), 4000, stan_targets
  )
)

# nolint end
