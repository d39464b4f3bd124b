#' Run a chain
#'
#' Iterates a kernel, and keeps its points in a form that [check_draws()] and
#' the posterior and bayesplot packages take as it is. Chains run one after
#' another. A long interactive run shows a progress bar, which
#' `options(progressr.enable = FALSE)` turns off.
#'
#' @param kernel A [kernel][new_kernel]: a `function(x)` that returns the next
#'   point, a `new_kernel()`, or a named list of updates.
#' @param init The starting point: a numeric vector, or a named list of arrays.
#'   For an ensemble, a matrix with a point in each row. To start several
#'   `chains` apart, give a matrix or data frame with a row for each, an unnamed
#'   list with a start for each, or a `function()` that draws one.
#' @param n Number of draws to keep from each chain, which makes
#'   `warmup + n * thin` transitions.
#' @param ... Further arguments to `kernel`, such as data. None may be called
#'   `n`, or have a name such as `k` or `i` that R would match to `kernel` or
#'   `init`.
#' @param warmup Number of transitions to discard first. Nothing is tuned.
#' @param thin Number of transitions from one kept draw to the next.
#' @param chains Number of chains.
#' @return A matrix with a row for each draw; `init` is not one. For several
#'   chains, an array of iterations by chains by variables, in which each walker
#'   of an ensemble counts as a chain. Variables have their names in `init`, or
#'   else in the target of a [reference sampler][reference_samplers], or else
#'   are `x[1]`, `x[2]` and so on.
#'
#'   There is a warning if a draw is not finite, or if a reference sampler never
#'   left a start outside the support.
#' @seealso [record_chain()] to see inside a run.
#' @examples
#' # A Gibbs sampler for a normal pair with correlation `rho`.
#' gibbs <- list(
#'   a = function(x, rho) replace(x, "a", rnorm(1, rho * x$b, sqrt(1 - rho^2))),
#'   b = function(x, rho) replace(x, "b", rnorm(1, rho * x$a, sqrt(1 - rho^2)))
#' )
#' set.seed(1)
#' cor(run_chain(gibbs, list(a = 0, b = 0), 2000, rho = 0.8))
#'
#' target <- std_normal(2) |> transform_banana(0.5)
#' starts <- sample_random(target, 4)
#' draws <- run_chain(kernel_slice(target, 3), starts, 500, chains = 4)
#' dim(draws)
#' @export
run_chain <- function(kernel, init, n, ..., warmup = 0, thin = 1, chains = 1) {
  further <- blank_arguments(...names(), ...length())
  assert_none_taken(further, kernel, sys.call(), parent.frame())
  kernel <- as_kernel(kernel, further = further)
  given <- !c(missing(warmup), missing(thin), missing(chains))
  if (any(given)) assert_own(kernel, c("warmup", "thin", "chains")[given])
  kept <- list(
    n = as_count(n), warmup = as.double(as_count(warmup)),
    thin = as.double(as_count(thin, min = 1))
  )
  chains <- as_count(chains, min = 1, max = 1e6)
  starts <- chain_starts(init, chains, kernel$points)
  space <- init_space(starts[[1]], kernel$points)
  for (start in starts[-1]) assert_start(start, space, kernel$points)
  assert_fits_target(kernel, space)
  step <- kernel$step
  counts <- kernel$counts
  read <- kernel$point
  named <- is.null(read) && kernel$points == 1 && !is.null(names(space$like))

  # Makes `size` more transitions. A point that does not fit is an error, and
  # the cause of any that follows it.
  advance <- function(state, size, done) {
    points <- vector("list", size)
    withCallingHandlers(
      for (i in seq_len(size)) {
        state <- if (counts) step(state, ..., steps = 1) else step(state, ...)
        if (named) state <- .Call(C_with_names_of, state, space$like)
        point <- if (is.null(read)) state else read(state)
        if (!is.null(point)) points[[i]] <- point
      },
      error = \(error) pack_run(kernel, space, points[seq_len(i - 1)], done)
    )
    list(state = state, packed = pack_run(kernel, space, points, done))
  }
  pace <- new_pace(chains * (kept$warmup + kept$n * kept$thin), space$size)
  x <- lapply(starts, function(start) {
    if (!is.null(kernel$start)) start <- state_starter(kernel)(start, ...)
    one_chain(kernel$points, space, start, advance, kept, pace)
  })
  names <- run_names(kernel, space)
  warn_not_finite(x, kernel$points, names)
  warn_stuck(kernel, space, starts, x)
  as_run(x, kernel$points, names)
}

# Points are packed many at once, which is quicker.
one_chain <- function(walkers, space, state, advance, kept, pace) {
  x <- matrix(NA_real_, kept$n * walkers, space$size)
  total <- kept$warmup + kept$n * kept$thin
  done <- filled <- 0
  while (done < total) {
    size <- pace(total - done)
    batch <- advance(state, size, done)
    state <- batch$state
    packed <- batch$packed
    if (done < kept$warmup || kept$thin > 1) {
      since <- done + seq_len(size) - kept$warmup
      wanted <- since > 0 & since %% kept$thin == 0
      packed <- packed[rep(wanted, each = walkers), , drop = FALSE]
    }
    x[filled + seq_len(nrow(packed)), ] <- packed
    filled <- filled + nrow(packed)
    done <- done + size
  }
  x
}

# A function that says how many of the transitions `left` to make next: few
# enough not to fill the memory and, if progress is shown, to take about 0.2 s.
new_pace <- function(total, dimension, frame = parent.frame()) {
  most <- ceiling(min(1024, 2^16 / dimension))
  if (!isTRUE(getOption("progressr.enable", interactive()))) {
    return(function(left) min(left, most))
  }
  force(frame)
  began <- proc.time()[["elapsed"]]
  done <- 0
  bar <- NULL
  function(left) {
    seconds <- proc.time()[["elapsed"]] - began
    if (seconds > 0.5) {
      bar <<- bar %||%
        cli::cli_progress_bar("Sampling", total = total, .envir = frame)
      cli::cli_progress_update(set = done, id = bar, .envir = frame)
    }
    size <- min(left, most, 1 + floor(0.2 * done / max(seconds, 1e-3)))
    done <<- done + size
    size
  }
}

run_names <- function(kernel, space) {
  if (!is.null(space$names)) {
    return(space$names)
  }
  target <- kernel_target(kernel)
  names <- if (!is.null(target)) space_of(target)$names
  if (length(names) == space$size) names else indexed_names(space$size)
}

indexed_names <- function(size) {
  if (size == 1) "x" else sprintf("x[%d]", seq_len(size))
}

# A list of chains, whose walkers take turns down the rows, as draws.
as_run <- function(chains, walkers, names) {
  if (length(chains) * walkers == 1) {
    return(`dimnames<-`(chains[[1]], list(NULL, names)))
  }
  n <- nrow(chains[[1]]) / walkers
  x <- array(unlist(chains), c(walkers, n, length(names), length(chains)))
  labels <- list(iteration = NULL, chain = NULL, variable = names)
  if (walkers > 1) names(labels)[[2]] <- "walker"
  shape <- c(n, walkers * length(chains), length(names))
  array(aperm(x, c(2, 1, 4, 3)), shape, labels)
}

pack_run <- function(kernel, space, points, done) {
  kernel <- list(points = kernel$points, point = NULL)
  x <- pack_states(kernel, space, points)
  for (i in if (anyNA(x)) seq_along(points)) {
    misfit <- describe_state_misfit(kernel, space, points[[i]])
    if (!is.null(misfit)) {
      abort_argument(
        "kernel", "a function that returns a point like `init`",
        sprintf("one that returned %s at transition %d", misfit, done + i)
      )
    }
  }
  x
}
