#' Run a chain
#'
#' Iterates a kernel, and keeps every point.
#'
#' @param kernel A [kernel][new_kernel]: a `function(x)` that returns the next
#'   point, a `new_kernel()`, or a named list of updates.
#' @param init The starting point: a numeric vector, or a named list of arrays.
#'   For an ensemble, a matrix with a point in each row.
#' @param n Number of transitions.
#' @param ... Further arguments to `kernel`, such as data.
#' @return A matrix with a row for each of the `n` points that follow `init`.
#'   For an ensemble, an array of iterations by walkers by variables.
#' @examples
#' # A Gibbs sampler for a normal pair with correlation `rho`.
#' gibbs <- list(
#'   a = function(x, rho) replace(x, "a", rnorm(1, rho * x$b, sqrt(1 - rho^2))),
#'   b = function(x, rho) replace(x, "b", rnorm(1, rho * x$a, sqrt(1 - rho^2)))
#' )
#' set.seed(1)
#' cor(run_chain(gibbs, list(a = 0, b = 0), 2000, rho = 0.8))
#' @export
run_chain <- function(kernel, init, n, ...) {
  further <- rlang::rep_named(...names() %||% rep("", ...length()), list(NULL))
  kernel <- as_kernel(kernel, further = further)
  n <- as_count(n)
  if (is.data.frame(init) && kernel$points > 1) init <- as.matrix(init)
  space <- init_space(init, kernel$points)
  move <- state_mover(kernel)
  state <- state_starter(kernel)(init, ...)
  x <- matrix(NA_real_, n * kernel$points, space$size)
  # States are packed many at once, which is quicker, but not so many that they
  # would fill the memory.
  batch <- ceiling(min(256, 2^16 / space$size))
  for (done in seq(0, by = batch, length.out = ceiling(n / batch))) {
    states <- vector("list", min(batch, n - done))
    withCallingHandlers(
      for (i in seq_along(states)) states[i] <- list(state <- move(state, ...)),
      error = function(error) {
        pack_run(kernel, space, states[seq_len(i - 1)], done)
      }
    )
    packed <- pack_run(kernel, space, states, done)
    x[done * kernel$points + seq_len(nrow(packed)), ] <- packed
  }
  colnames(x) <- space$names
  if (kernel$points == 1) {
    return(x)
  }
  walkers <- array(x, c(kernel$points, n, space$size))
  dimnames(walkers) <- list(
    walker = NULL, iteration = NULL, variable = space$names
  )
  aperm(walkers, c(2, 1, 3))
}

init_space <- function(init, points) {
  if (points == 1) {
    space <- space_like(init, "init")
    as_packed(init, space, "init")
    return(space)
  }
  if (!is.matrix(init) || nrow(init) != points) {
    required <- paste("a matrix of", count_of(points, "row"))
    abort_argument("init", required, describe(init))
  }
  as_numbers(c(init), arg = "init")
  space_like(init[1, ], "init")
}

# A state that does not fit is an error, and the cause of any that follows it.
pack_run <- function(kernel, space, states, done) {
  x <- pack_states(kernel, space, states)
  for (i in if (anyNA(x)) seq_along(states)) {
    misfit <- describe_state_misfit(kernel, space, states[[i]])
    if (!is.null(misfit)) {
      abort_argument(
        "kernel", "a function that returns a point like `init`",
        sprintf("one that returned %s at transition %d", misfit, done + i)
      )
    }
  }
  x
}
