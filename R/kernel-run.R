#' @rdname reference_samplers
#' @export
run_chain <- function(kernel, init, n, ...) {
  assert_function(kernel)
  parts <- is.list(init)
  x <- if (parts) init else stats::setNames(as_numbers(init), names(init))
  names <- if (parts) theta_names(init, "init") else names(init)
  n <- as_count(n)
  size <- sum(lengths(x))
  states <- matrix(NA_real_, size, n)
  rownames(states) <- names
  move <- function(state) kernel(state, ...)
  if (...length() == 0) body(move) <- chain_plan(kernel, 1, FALSE)$call
  for (i in seq_len(n)) {
    x <- move(x)
    values <- if (parts) flatten_theta(x, init) else x
    if (!is.numeric(values) || length(values) != size) {
      abort_argument(
        "kernel", paste("a function that returns", shape_of(init)),
        sprintf("one that gave %s at transition %d", describe(x), i)
      )
    }
    states[, i] <- values
  }
  t(states)
}
