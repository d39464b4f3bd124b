# Keeping R's stream of random numbers from other code.

# Evaluates `code`, and then puts the stream back as it was.
with_stream_kept <- function(code) {
  kept <- globalenv()$.Random.seed
  on.exit(if (is.null(kept)) {
    suppressWarnings(rm(".Random.seed", envir = globalenv()))
  } else {
    assign(".Random.seed", kept, envir = globalenv()) # nolint: object_name.
  })
  code
}

with_seed <- function(seed, code) {
  with_stream_kept({
    set.seed(seed)
    code
  })
}
