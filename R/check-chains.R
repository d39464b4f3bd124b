# Running the user's kernel in a check. A trial is a list of the `kernel`, the
# `space` of its points, their `target` if it is a distribution, whether the
# kernel is called `with_data`, and `draw(n)`, which gives exact starts for n
# chains: their `points`, the same packed as `x`, and any `data`.

new_trial <- function(kernel, space, draw, target = NULL, with_data = FALSE) {
  list(
    kernel = kernel, space = space, draw = draw, target = target,
    with_data = with_data
  )
}

# States at a list of `points`, whose packed values `x` they must give back.
start_states <- function(trial, points, x, data = NULL) {
  kernel <- trial$kernel
  if (is.null(kernel$start) && is.null(kernel$point)) {
    return(points)
  }
  arguments <- c(list(points), if (trial$with_data) list(data))
  states <- .mapply(state_starter(kernel), arguments, NULL)
  again <- pack_states(kernel, trial$space, states[1])
  given <- x[seq_len(kernel$points), ]
  if (!isTRUE(all.equal(c(again), c(given), 1e-6, check.names = FALSE))) {
    abort_argument(
      "point(start(x))", "the point `x` itself",
      describe_state_misfit(kernel, trial$space, states[[1]]) %||% "another"
    )
  }
  states
}

# Makes `steps` transitions from each of a list of `states`. Returns their
# `ends`, the same packed as `end`, and its log `density`; or else a `fault`. An
# end that is impossibly far out is a `stray`: a fault that leaves the ends fit
# to score.
run_chains <- function(trial, states, steps, data = NULL) {
  force(states) # Making them is no call of the kernel.
  kernel <- trial$kernel
  stride <- if (kernel$counts) steps else 1
  frame <- list2env(kernel["step"])
  # C stops a chain at a vector that is too short or not finite.
  plain <- is.null(kernel$point) && is.atomic(trial$space$like) &&
    !is_varying_length(trial$space$like)
  ends <- tryCatch(
    .Call(
      C_advance_chains, kernel_call(kernel, steps, trial$with_data), frame,
      states, data, steps / stride, plain * trial$space$size * kernel$points
    ),
    error = function(error) {
      frame$result <- error
      NULL
    }
  )
  fault <- function(i) {
    list(
      trial = trial, start = states[[i]], data = data[[i]], stride = stride,
      calls = steps / stride, last = if (is.null(ends)) frame$state,
      result = if (is.null(ends)) frame$result else ends[[i]],
      transitions = frame$made * stride
    )
  }
  if (is.null(ends)) {
    return(list(fault = fault(ceiling(frame$made * stride / steps))))
  }
  chain_of <- function(rows) ceiling(rows[[1]] / kernel$points)
  end <- pack_ends(trial, ends)
  density <- trial_density(trial, end)
  broken <- broken_rows(trial, end, density, states)
  if (length(broken) > 0) {
    return(list(fault = fault(chain_of(broken))))
  }
  strays <- stray_ends(trial, end, density, states[[1]])
  list(
    ends = ends, end = end, density = density,
    stray = if (length(strays) > 0) fault(chain_of(strays))
  )
}

# A state from which `point` cannot read does not fit either.
pack_ends <- function(trial, states) {
  kernel <- trial$kernel
  tryCatch(pack_states(kernel, trial$space, states), error = function(error) {
    kernel$point <- function(state) try(trial$kernel$point(state), TRUE)
    pack_states(kernel, trial$space, states)
  })
}

trial_density <- function(trial, x) {
  if (!is.null(trial$target)) known_density(trial$target, x)
}

# `start` is a sound state.
stray_ends <- function(trial, end, density, start) {
  if (!is.null(trial$target)) {
    typical <- trial_density(trial, pack_ends(trial, list(start)))[[1]]
    stray_rows(trial$target, end, density, typical)
  }
}

# Where an exact draw itself rounds out of the support, the kernel is not to
# blame for staying there.
broken_rows <- function(trial, end, density, states) {
  if (!all(is.finite(end))) {
    return(which(rowSums(!is.finite(end)) > 0))
  }
  outside <- which(density == -Inf)
  if (length(outside) == 0) {
    return(outside)
  }
  outside[trial_density(trial, pack_ends(trial, states))[outside] > -Inf]
}
