# Running the user's kernel, and reporting a call that breaks.

# Whether argument number `position` asks for a count of steps: it is named
# `steps`, or is needed and named like a count. A needed `scale` or `data` would
# quietly take the count for its value.
takes_steps <- function(kernel, position) {
  arguments <- formals(args(kernel))
  if ("steps" %in% names(arguments)) {
    return(TRUE)
  }
  needed <- length(arguments) >= position &&
    !"..." %in% names(arguments)[seq_len(position)] &&
    rlang::is_missing(arguments[[position]])
  name <- names(arguments)[position]
  if (needed && !grepl(count_pattern, name, ignore.case = TRUE)) {
    abort_argument(
      "kernel", "a function that needs no further argument but `steps`",
      sprintf(
        "one that needs %s. Give it a value, or call it `steps` if it is one",
        quote_names(name)
      )
    )
  }
  needed
}

count_pattern <- paste0(
  "^([kmnst]|n[_.]?(step|sim|batch|mc).*|(n|num)?[_.]?(steps|iter.*|reps?|",
  "sweeps|moves|updates|transitions|times|count|thin.*))$"
)

# A chain of `steps` transitions as a number of `calls` of `call`, each of
# `stride` transitions.
chain_plan <- function(kernel, steps, with_data) {
  call <- if (with_data) quote(kernel(state, data)) else quote(kernel(state))
  stride <- 1
  if (takes_steps(kernel, 2 + with_data)) {
    stride <- steps
    named <- "steps" %in% names(formals(kernel))
    call[[if (named) "steps" else length(call) + 1]] <- steps
  }
  list(kernel = kernel, call = call, calls = steps / stride, stride = stride)
}

# Runs a chain from each of the list `starts`. Returns their `ends`, and the
# same as the rows of a matrix `end`, or else a `fault`. Ends must be laid out
# as `like`, and lie within `support` if that is a distribution. An end that is
# impossibly far out is a `stray`: a fault that leaves the ends fit to score.
run_chains <- function(plan, starts, support, data = NULL, like = starts[[1]]) {
  frame <- list2env(plan["kernel"])
  ends <- tryCatch(
    .Call(
      C_advance_chains, plan$call, frame, starts, data, plan$calls, length(like)
    ),
    error = function(error) {
      frame$result <- error
      NULL
    }
  )
  fault <- function(i) {
    list(
      plan = plan, start = starts[[i]], data = data[[i]], like = like,
      last = if (is.null(ends)) frame$state,
      result = if (is.null(ends)) frame$result else ends[[i]],
      transitions = frame$made * plan$stride
    )
  }
  if (is.null(ends)) {
    return(list(fault = fault(ceiling(frame$made / plan$calls))))
  }
  end <- stack_states(ends, like)
  density <- if (!is.function(support)) log_density(support, end)
  broken <- broken_rows(end, density, starts, support)
  if (length(broken) > 0) {
    return(list(fault = fault(broken[[1]])))
  }
  strays <- stray_states(support, end, density, like)
  list(ends = ends, end = end, stray = if (length(strays) > 0) fault(strays[1]))
}

stray_states <- function(support, states, density, like) {
  if (!is.function(support)) {
    stray_rows(support, states, density, log_density(support, t(like)))
  }
}

# Where an exact draw itself rounds out of the support, the kernel is not to
# blame for staying there.
broken_rows <- function(end, density, starts, support) {
  if (!all(is.finite(end))) {
    return(which(rowSums(!is.finite(end)) > 0))
  }
  outside <- which(density == -Inf)
  if (length(outside) == 0) {
    return(outside)
  }
  outside[log_density(support, do.call(rbind, starts[outside])) > -Inf]
}

# What is wrong with the `result` of a call, as a clause, or NULL. `like` is a
# sound state, and `dist`, if a distribution, gives the support.
state_problem <- function(result, like, dist) {
  if (inherits(result, "error")) {
    return(paste0("stopped with the error \"", conditionMessage(result), "\""))
  }
  values <- flatten_theta(result, like)
  if (is.null(values)) {
    sprintf("returned %s in place of %s", shape_of(result), shape_of(like))
  } else if (!all(is.finite(values))) {
    paste("returned", format(values[!is.finite(values)][[1]]))
  } else if (!is.function(dist)) {
    density <- log_density(dist, t(values))
    if (density == -Inf) {
      "returned a point outside the support"
    } else if (length(stray_states(dist, t(values), density, like)) > 0) {
      "returned a point further out than the target ever goes"
    }
  }
}

shape_of <- function(state) {
  if (is.list(state) && rlang::is_named(state)) {
    parts <- paste0(names(state), " (", lengths(state), ")", collapse = ", ")
    paste("a list of", parts)
  } else if (is.numeric(state)) {
    count_of(length(state), "number")
  } else {
    describe(state)
  }
}

# Narrows a fault to one call and a seed that repeats it, within `effort`
# transitions. Without a seed, the fault is as it was seen.
reproduce_fault <- function(fault, dist, effort) {
  plan <- fault$plan
  problem <- function(result) state_problem(result, fault$like, dist)
  one_call <- !is.null(fault$last) && is.null(problem(fault$last))
  start <- if (one_call) fault$last else fault$start
  calls <- if (one_call) 1 else plan$calls

  resume <- sample.int(.Machine$integer.max, 1)
  on.exit(set.seed(resume))
  for (seed in seq_len(ceiling(effort / plan$stride))) {
    if ((seed - 1) %% calls == 0) state <- start
    set.seed(seed)
    result <- tryCatch(
      suppressWarnings(eval(
        plan$call, list(kernel = plan$kernel, state = state, data = fault$data)
      )),
      error = identity
    )
    if (!is.null(problem(result))) {
      return(list(problem = problem(result), start = state, seed = seed))
    }
    state <- result
  }
  list(problem = problem(fault$result), start = start, calls = calls)
}

# The result of a check whose kernel broke.
fault_check <- function(subject, fault, dist, alpha, transitions) {
  assert_sound_data(fault$data)
  found <- reproduce_fault(fault, dist, effort = 1000 + 3 * transitions)
  call <- fault_call(fault$plan$call, found$start, fault$data)
  repeat_it <- if (is.null(found$seed)) {
    sentence(
      "it did so within", count_of(found$calls, "call"), "from",
      paste0("`", call, "`,"), "but no seed repeats it: the fault is rare, or",
      "the kernel keeps state between calls"
    )
  } else {
    sprintf("To see it again, run `set.seed(%d); %s`.", found$seed, call)
  }
  new_check(
    subject, "fail", c(sentence("the kernel", found$problem), repeat_it),
    p_value = 0, alpha = alpha, effort = count_of(transitions, "transition"),
    transitions = transitions, start = found$start, data = fault$data,
    steps = fault$plan$stride, seed = found$seed
  )
}

# The call as code, with its arguments written out exactly if they are short.
fault_call <- function(call, start, data) {
  code <- function(x) {
    control <- c("keepNA", "keepInteger", "niceNames", "showAttributes")
    deparse1(x, control = c(control, "digits17"))
  }
  shown <- function(x, otherwise) if (nchar(code(x)) <= 250) x else otherwise
  code(do.call(substitute, list(call, list(
    state = shown(start, quote(check$start)),
    data = shown(data, quote(check$data))
  ))))
}
