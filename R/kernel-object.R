#' Kernels
#'
#' A kernel makes transitions of a Markov chain. Wherever one is taken, it may
#' be any of these:
#'
#' * A `function(x)` that returns the next point. In [check_joint()] it is a
#'   `function(theta, data)`.
#' * The same with a further argument called exactly `steps`, which makes that
#'   many transitions. No other argument is ever taken for a count.
#' * A `new_kernel()`, for a sampler whose state is more than a point.
#' * A named list of these, which is a sweep of updates in that order.
#'
#' A named vector gets its names back after each call that loses them, and its
#' shape after one that returns its variables as a list.
#'
#' @section Hidden state:
#' A pseudo-marginal sampler carries an estimate of the likelihood, and parallel
#' tempering carries hotter chains. Such a kernel preserves a joint law of the
#' point and its hidden parts. So `start` must draw those parts from their law
#' *given the point*, or a right kernel will seem wrong for its first steps. For
#' a pseudo-marginal estimate that is not the estimator's own law, but that law
#' weighted by the estimate. A cache, such as the point's log density, is simply
#' computed.
#'
#' In a sweep, the other updates move the point, so each `new_kernel()` is
#' started afresh at its turn.
#'
#' @section Ensembles:
#' With `points = k`, the point that `start` gets and `point` returns is a
#' matrix of `k` rows, which are independent exact draws. [check_joint()] has
#' only one exact draw for each data set, and so takes no ensemble.
#'
#' @param step A `function(state)` that returns the next state, or a
#'   `function(state, steps)`. In [check_joint()] it gets the data second.
#' @param start A `function(x)` that makes a state from an exact draw. If it
#'   takes a second argument, it gets the data too. By default the state is the
#'   draw.
#' @param point A `function(state)` that reads the draw back.
#' @param points The number of independent draws in a state.
#' @return An object of class `mcmclab_kernel`, for [check_kernel()],
#'   [check_joint()] and [run_chain()].
#' @references Andrieu, C. and Roberts, G. O. (2009). The pseudo-marginal
#'   approach for efficient Monte Carlo computations. *Annals of Statistics* 37,
#'   697-725.
#' @examples
#' # Pseudo-marginal Metropolis. The log of the noise is N(-1/2, 1), so weighted
#' # by the noise it is N(1/2, 1).
#' kernel <- new_kernel(
#'   step = function(state) {
#'     x <- state$x + 2 * rnorm(1)
#'     estimate <- -x^2 / 2 + rnorm(1, -1 / 2)
#'     accept <- log(runif(1)) < estimate - state$estimate
#'     if (accept) list(x = x, estimate = estimate) else state
#'   },
#'   start = function(x) list(x = x, estimate = -x^2 / 2 + rnorm(1, 1 / 2)),
#'   point = function(state) state$x
#' )
#' set.seed(1)
#' check_kernel(kernel, std_normal(1), budget = 2e4)
#' @export
new_kernel <- function(step, start = NULL, point = NULL, points = 1) {
  structure(
    list(
      step = assert_function(step),
      start = if (!is.null(start)) assert_function(start),
      point = if (!is.null(point)) assert_function(point),
      points = as_count(points, min = 1, max = 1e4)
    ),
    class = "mcmclab_kernel"
  )
}

#' @export
print.mcmclab_kernel <- function(x, ...) {
  writeLines(paste0(
    "A kernel on ", count_of(x$points, "point"),
    if (!is.null(x$start)) ", with state of its own"
  ))
  invisible(x)
}

is_kernel <- function(x) inherits(x, "mcmclab_kernel")

# Any form of kernel as an object whose `step` can be called with a state and
# then `further` arguments: the data if `with_data`, or else a named list like
# those to come. It also knows whether it `counts` steps, the `callee` by which
# the user would call it, and for a sweep its `updates`, among which a reference
# sampler takes `no_data`.
as_kernel <- function(kernel, with_data = FALSE, arg = "kernel",
                      further = if (with_data) list(NULL), in_sweep = FALSE) {
  callee <- quote(kernel$step)
  if (is.function(kernel)) {
    kernel <- new_kernel(kernel)
    callee <- quote(kernel)
  } else if (is.list(kernel) && is_kernel(kernel)) {
    kernel <- do.call(new_kernel, kernel[names(formals(new_kernel))])
  } else if (is.vector(kernel, "list") && has_distinct_names(kernel)) {
    args <- paste0(arg, "$", names(kernel))
    updates <- Map(as_kernel, kernel, with_data, args, list(further), TRUE)
    return(sweep_of(updates, arg))
  } else {
    refuse_kernel(kernel, arg)
  }
  kernel$callee <- callee
  with_calling(kernel, further, with_data, in_sweep, arg)
}

refuse_kernel <- function(kernel, arg) {
  twice <- if (is.list(kernel)) names(kernel)[duplicated(names(kernel))]
  abort_argument(
    arg, "a function, a `new_kernel()` or a named list of these",
    paste0(
      describe(kernel),
      if (any(nzchar(twice))) paste(" that repeats", quote_names(twice))
    )
  )
}

with_calling <- function(kernel, further, with_data, in_sweep, arg) {
  # What a sweep passes on is data, and is a count only if it is called so.
  is_data <- with_data || (in_sweep && !"steps" %in% names(further))
  kernel$no_data <- is_data && !with_data &&
    inherits(kernel$step, "mcmclab_sampler")
  if (kernel$no_data) further <- list()
  plain <- length(further) == 0 && length(formals(kernel$step)) == 1
  kernel$counts <- !plain &&
    counts_steps(kernel$step, further, with_data, is_data, arg)
  kernel
}

# Whether `step` has an argument `steps` that the `further` ones leave free. It
# must need nothing else.
counts_steps <- function(step, further, with_data, is_data, arg) {
  signature <- args(step) %||% function(...) NULL
  formals <- formals(signature)
  first <- if (with_data) "`function(theta, data)`" else "`function(x)`"
  if (with_data && identical(names(formals)[1], "data")) {
    abort_argument(arg, paste("a", first), "one that takes `data` first")
  }
  if (is_data && "steps" %in% names(formals)) further$steps <- 1
  given <- tryCatch(
    names(match.call(signature, as.call(c(quote(step), NA, further)))),
    error = function(error) {
      assert_taken(names(further), names(formals), arg)
      abort_argument(arg, paste("a", first), "one that takes too few arguments")
    }
  )
  needed <- names(Filter(rlang::is_missing, formals))
  needed <- setdiff(needed, c(given, "...", "steps"))
  if (length(needed) > 0 && !"missing" %in% all.names(body(step))) {
    abort_argument(
      arg, "a function that needs no further argument but `steps`",
      sprintf(
        "one that needs %s. Give it a value, or call it `steps` if it is one",
        quote_names(needed)
      )
    )
  }
  "steps" %in% names(formals) && (is_data || !"steps" %in% given)
}

assert_taken <- function(given, taken, arg) {
  unknown <- setdiff(given, c(taken, ""))
  if (length(unknown) > 0) {
    required <- sprintf("arguments that `%s` takes", arg)
    abort_argument("...", required, quote_names(unknown))
  }
}

sweep_of <- function(updates, arg = "kernel") {
  points <- unique(gathered(updates, "points"))
  if (length(points) > 1) {
    abort_argument(
      arg, "a list of updates on equally many points",
      paste("on", list_words(points))
    )
  }
  moves <- lapply(updates, point_mover)
  sweep <- new_kernel(points = points, function(x, ...) {
    for (move in moves) x <- .Call(C_with_names_of, move(x, ...), x)
    x
  })
  sweep[c("counts", "updates")] <- list(FALSE, updates)
  sweep
}

# A function that makes one transition of a state.
state_mover <- function(kernel) {
  step <- kernel$step
  if (isTRUE(kernel$no_data)) {
    return(function(state, ...) step(state))
  }
  if (kernel$counts) function(state, ...) step(state, ..., steps = 1) else step
}

# The same, from a point to a point.
point_mover <- function(kernel) {
  move <- state_mover(kernel)
  if (is.null(kernel$start) && is.null(kernel$point)) {
    return(move)
  }
  start <- state_starter(kernel)
  point <- kernel$point %||% identity
  function(x, ...) point(move(start(x, ...), ...))
}

# A function from a point, and any further arguments, to a state.
state_starter <- function(kernel) {
  start <- kernel$start %||% identity
  if (length(formals(args(start))) > 1) start else function(x, ...) start(x)
}

# The call that makes `steps` transitions of a `state`, or one if the kernel
# does not count.
kernel_call <- function(kernel, steps, with_data, callee = quote(step)) {
  as.call(c(
    callee, quote(state), if (with_data) quote(data),
    if (kernel$counts) list(steps = steps)
  ))
}

# How the kernel is called, for a result to say.
describe_calls <- function(kernel, with_data) {
  text <- function(kernel, callee) {
    arguments <- c(
      if (with_data) "theta, data" else "x", if (kernel$counts) "steps"
    )
    sprintf("%s(%s)", callee, toString(arguments))
  }
  if (is.null(kernel$updates)) {
    return(text(kernel, deparse1(kernel$callee)))
  }
  unlist(Map(text, kernel$updates, names(kernel$updates)))
}

# The points of a list of states, packed: `kernel$points` rows for each, which
# are NA if it does not fit.
pack_states <- function(kernel, space, states) {
  points <- if (is.null(kernel$point)) states else lapply(states, kernel$point)
  if (kernel$points == 1) {
    return(pack_points(space, points))
  }
  shape <- c(kernel$points, space$size)
  points[!vapply(points, is_ensemble, NA, shape)] <- list(array(NA, shape))
  x <- array(as.double(flat_values(points)), c(shape, length(points)))
  matrix(aperm(x, c(1, 3, 2)), ncol = space$size)
}

is_ensemble <- function(x, shape) {
  is_numbers(x) && length(x) == prod(shape) && NROW(x) == shape[[1]]
}

# What `start` is to get, from packed points: the inverse of pack_states().
starting_points <- function(kernel, space, x) {
  if (kernel$points == 1) {
    return(unpack_points(space, x))
  }
  lapply(seq(0, nrow(x) - 1, kernel$points), function(before) {
    x[before + seq_len(kernel$points), , drop = FALSE]
  })
}

# What stops a state from being packed, to follow "returned"; or NULL.
describe_state_misfit <- function(kernel, space, state) {
  point <- (kernel$point %||% identity)(state)
  shape <- c(kernel$points, space$size)
  if (kernel$points == 1) {
    describe_misfit(space, point)
  } else if (!is_ensemble(point, shape)) {
    paste(describe(point), "in place of", describe(array(0, shape)))
  }
}
