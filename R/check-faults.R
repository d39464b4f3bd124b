# Reporting a call of the user's kernel that breaks: a `fault` of run_chains().

# What is wrong with the `result` of a call, as a clause, or NULL.
state_problem <- function(result, fault) {
  trial <- fault$trial
  if (inherits(result, "error")) {
    return(paste0("stopped with the error \"", conditionMessage(result), "\""))
  }
  misfit <- tryCatch(
    describe_state_misfit(trial$kernel, trial$space, result),
    error = function(error) "a state that `point` cannot read"
  )
  x <- pack_ends(trial, list(result))
  density <- trial_density(trial, x)
  if (!is.null(misfit)) {
    paste("returned", misfit)
  } else if (!all(is.finite(x))) {
    row <- x[which.min(is.finite(rowSums(x * 0))), ]
    paste("returned", describe_not_finite(trial$space, row))
  } else if (any(density == -Inf)) {
    "returned a point outside the support"
  } else if (length(stray_ends(trial, x, density, fault$start)) > 0) {
    "returned a point further out than the target ever goes"
  }
}

# The result of one call of `kernel` at a state, or the error that it raises.
try_call <- function(kernel, state, fault, steps = fault$stride) {
  tryCatch(
    suppressWarnings(eval(
      kernel_call(kernel, steps, fault$trial$with_data),
      list(step = kernel$step, state = state, data = fault$data)
    )),
    error = identity
  )
}

# Narrows a fault to one call and a seed that repeats it, within `effort`
# transitions. Without a seed, the fault is as it was seen.
reproduce_fault <- function(fault, effort) {
  one_call <- !is.null(fault$last) && is.null(state_problem(fault$last, fault))
  start <- if (one_call) fault$last else fault$start
  calls <- if (one_call) 1 else fault$calls
  for (seed in seq_len(ceiling(effort / fault$stride))) {
    if ((seed - 1) %% calls == 0) state <- start
    set.seed(seed)
    result <- try_call(fault$trial$kernel, state, fault)
    problem <- state_problem(result, fault)
    if (!is.null(problem)) {
      set.seed(seed)
      found <- faulty_update(fault, state) %||% list(problem = problem)
      return(c(found, list(start = state, seed = seed)))
    }
    state <- .Call(C_with_names_of, result, state)
  }
  problem <- state_problem(fault$result, fault)
  list(problem = problem, start = start, calls = calls)
}

# In a sweep, the first `update` that breaks, and its `problem`.
faulty_update <- function(fault, state) {
  updates <- fault$trial$kernel$updates
  for (name in names(updates)) {
    state <- try_call(sweep_of(updates[name]), state, fault)
    problem <- state_problem(state, fault)
    if (!is.null(problem)) {
      return(list(update = name, problem = problem))
    }
  }
}

# The result of a check whose kernel broke.
fault_check <- function(subject, fault, alpha, transitions) {
  assert_sound_data(fault$data)
  found <- with_stream_kept(reproduce_fault(fault, 1000 + 3 * transitions))
  call <- fault_call(fault, found$start)
  repeat_it <- if (is.null(found$seed)) {
    sentence(
      "it did so within", count_of(found$calls, "call"), "from",
      paste0("`", call, "`,"), "but no seed repeats it: the fault is rare, or",
      "the kernel keeps state between calls"
    )
  } else {
    sprintf("To see it again, run `set.seed(%d); %s`.", found$seed, call)
  }
  culprit <- if (is.null(found$update)) {
    "the kernel"
  } else {
    paste("the update", quote_names(found$update))
  }
  kernel_check(
    subject, fault$trial, transitions,
    "fail", c(sentence(culprit, found$problem), repeat_it),
    p_value = 0, alpha = alpha, start = found$start, data = fault$data,
    steps = fault$stride, seed = found$seed
  )
}

# The call as code, with its arguments written out exactly if they are short.
fault_call <- function(fault, start) {
  kernel <- fault$trial$kernel
  with_data <- fault$trial$with_data
  call <- if (is.null(kernel$updates)) {
    kernel_call(kernel, fault$stride, with_data, kernel$callee)
  } else {
    quote(run_chain(kernel, state, 1, data))[seq_len(4 + with_data)]
  }
  code <- function(x) {
    control <- c("keepNA", "keepInteger", "niceNames", "showAttributes")
    deparse1(x, control = c(control, "digits17"))
  }
  shown <- function(x, otherwise) if (nchar(code(x)) <= 250) x else otherwise
  code(do.call(substitute, list(call, list(
    state = shown(start, quote(check$start)),
    data = shown(fault$data, quote(check$data))
  ))))
}
