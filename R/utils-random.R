# Keeping R's stream of random numbers from other code.

# Evaluates `code`, and then puts the stream back as it was.
with_stream_kept <- function(code) {
  kept <- current_stream()
  on.exit(set_stream(kept))
  code
}

with_seed <- function(seed, code) {
  with_stream_kept({
    set.seed(seed)
    code
  })
}

# Evaluates a user's `code` on a stream of its own, so that neither its draws
# nor any seed that it sets can touch the caller's.
with_own_stream <- function(code, stream = random_streams(1)[[1]]) {
  force(stream)
  with_stream_kept({
    set_stream(stream)
    code
  })
}

# Whether calling `f` leaves R's generator in one state, whatever it was before.
sets_seed <- function(f) {
  after <- lapply(random_streams(2), function(stream) {
    with_own_stream(stream = stream, {
      f()
      current_stream()
    })
  })
  identical(after[[1]], after[[2]])
}

current_stream <- function() globalenv()$.Random.seed

set_stream <- function(stream) {
  if (is.null(stream)) {
    rm(list = intersect(".Random.seed", names(globalenv())), pos = globalenv())
  } else {
    assign(".Random.seed", stream, envir = globalenv())
  }
}

# Whole L'Ecuyer-CMRG states drawn from the caller's stream. Those that future
# derives overlap from one round to the next if the caller uses that generator.
random_streams <- function(n) {
  lecuyer_inversion_rejection <- 10407L
  lapply(seq_len(n), function(i) {
    c(lecuyer_inversion_rejection, sample.int(.Machine$integer.max, 6, TRUE))
  })
}

# Code that sets the seed would give a check the same draw every time.
assert_random <- function(f, arg) {
  if (sets_seed(f)) {
    abort_argument(arg, "a fresh draw at every call", "one that sets the seed")
  }
}
