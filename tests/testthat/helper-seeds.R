# Other processors draw other numbers, so a statistical test must hold for any
# seed. `make test SEED=k` moves every seed that the tests set.
set.seed <- function(seed, ...) { # nolint: object_name.
  offset <- as.integer(Sys.getenv("MCMCLAB_TEST_SEED", "0"))
  base::set.seed(seed + 10000 * offset, ...)
}
