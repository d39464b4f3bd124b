# A verdict on a sweep, and one on each of its updates alone.

# `judge(trial, alpha, limits, left_out)` gives the result for any kernel. Half
# of `alpha` and of the time goes to the whole sweep.
judge_sweep <- function(trial, judge, experiment_for, alpha, limits) {
  updates <- trial$kernel$updates
  count <- length(updates)
  on <- function(which) {
    some <- updates[which]
    kernel <- if (length(some) == 1) some[[1]] else sweep_of(some)
    replace(trial, "kernel", list(kernel))
  }
  check <- judge(trial, alpha / 2, share_of_time(limits, 1 / 2))
  check[c("alpha", "p_value")] <- list(alpha, min(2 * check$p_value, 1))
  if (is.null(check$evidence)) {
    return(check) # A call broke, and the diagnosis names its update.
  }

  # Last first, since an update is judged in the light of those after it.
  alone <- stats::setNames(vector("list", count), names(updates))
  moved <- vector("list", count)
  makers <- with_own_stream(first_makers(trial))
  for (i in rev(seq_len(count))) {
    own <- share_of_time(limits, 1 / (i + 1))
    part <- on(makers[i]:i)
    alone[[i]] <- judge(part, alpha / 2 / count, own, function(experiment) {
      moved[[i]] <<- what_moves(part, experiment, own)
      leave_out(experiment, !moved[[i]]$features)
    })
    if (alone[[i]]$verdict == "fail" && makers[i] < i) {
      alone[[i]]$verdict <- "inconclusive"
      alone[[i]]$diagnosis <- sentence(
        "it reads a variable that", quote_names(names(updates)[makers[i]]),
        "adds and exact draws lack, so the two fail together. Put that",
        "variable in the prior or target to tell them apart"
      )
    } else if (alone[[i]]$verdict == "fail") {
      effort <- min(limits$budget, 10 * alone[[i]]$transitions + 1e4)
      own <- share_of_time(replace(limits, "budget", effort), 1 / (i + 1))
      alone[[i]] <- allow_for_collapsing(i, alone, moved, \(block, idle) {
        judge(on(block), alpha / 2 / count, own, \(x) leave_out(x, idle))
      })
    }
  }
  with_updates(check, alone, lapply(moved, `[[`, "variables"), names(updates))
}

# For each update, its own number; or, if it reads what an earlier one adds to
# the state, such as a latent variable, that of the first to add anything.
first_makers <- function(trial, tries = 16) {
  moves <- lapply(trial$kernel$updates, point_mover)
  drawn <- trial$draw(tries)
  makers <- seq_along(moves)
  for (k in seq_len(tries)) {
    move <- function(i, state) {
      arguments <- c(list(state), drawn$data[k])
      tryCatch(do.call(moves[[i]], arguments, TRUE), error = \(error) NULL)
    }
    state <- drawn$points[[k]]
    given <- names(state)
    first <- NULL
    for (i in seq_len(length(moves) * is.list(state))) {
      if (!all(names(state) %in% given)) {
        first <- first %||% (i - 1L)
        stream <- random_streams(1)[[1]]
        ends <- lapply(list(state, state[given]), function(state) {
          with_own_stream(move(i, state), stream)[given]
        })
        if (!identical(ends[[1]], ends[[2]])) makers[i] <- first
      }
      state <- move(i, state)
    }
    if (is.null(first)) break
  }
  makers
}

# The `features` and the `variables` that a kernel is seen to change.
what_moves <- function(trial, experiment, limits) {
  features <- FALSE
  columns <- FALSE
  in_batches(min(256, limits$budget / 4), share_of_time(limits, 1 / 4), \(n) {
    ends <- experiment$run(n, experiment$lengths[[1]])
    if (!is.null(ends$fault)) ends <- list(moved = \() TRUE, start = 0, end = 1)
    features <<- features | colSums(rbind(ends$start != ends$end)) > 0
    columns <<- columns | ends$moved()
  })
  list(
    features = features,
    variables = unique(column_variables(trial$space)[columns])
  )
}

# A draw with later variables integrated out is not invariant alone, but is with
# the updates that then redraw them. So update `i` is wrong only if it also
# fails with all that follow it; or, if one of those is wrong itself, in what
# none of them moves. Alone it may even leave the support.
allow_for_collapsing <- function(i, alone, moved, judge_block) {
  later <- seq_along(alone)[-seq_len(i)]
  if (length(later) == 0) {
    return(alone[[i]])
  }
  wrong <- later[gathered(alone[later], "verdict") == "fail"]
  idle <- !moved[[i]]$features
  check <- if (length(wrong) == 0) {
    judge_block(c(i, later), idle)
  } else {
    judge_block(i, Reduce(`|`, lapply(moved[later], `[[`, "features"), idle))
  }
  stands <- check$verdict == "fail" &&
    (length(wrong) == 0 || is_apart_from(check, moved[later]))
  if (stands) {
    alone[[i]]$diagnosis <- c(alone[[i]]$diagnosis, paste(
      "If it integrates a variable out, the fault may be in the order: that",
      "must be drawn again before any use."
    ))
  } else {
    alone[[i]]$verdict <- "inconclusive"
    alone[[i]]$diagnosis <- sentence(
      "it does not preserve the target alone, as is right for a draw with",
      "later variables integrated out.",
      if (length(wrong) == 0) {
        "It shows no error together with the updates after it"
      } else {
        paste("Mend", quote_names(names(alone)[wrong]), "and test it again")
      }
    )
  }
  alone[[i]]
}

# Whether a failure is in a statistic of none of the variables that were
# `moved`. Their summaries, such as a length, may follow from other variables.
is_apart_from <- function(check, moved) {
  !is.null(check$evidence) && !any(
    gathered(moved, "variables") %in%
      strsplit(leading_error(check$statistics)$quantity, "[^[:alnum:]._]+")[[1]]
  )
}

with_updates <- function(check, alone, variables, names) {
  verdicts <- gathered(alone, "verdict")
  wrong <- which(verdicts == "fail")
  check$updates <- data.frame(
    variables = vapply(variables, toString, ""), call = check$kernel_call,
    verdict = verdicts,
    error = vapply(alone, function(own) {
      sized <- own$verdict == "fail" && nrow(own$statistics) > 0
      if (sized) leading_error(own$statistics)$error else NA_real_
    }, 0),
    advice = vapply(alone, \(own) paste(own$diagnosis, collapse = " "), ""),
    row.names = names
  )
  blame <- vapply(wrong, function(i) {
    name <- quote_names(names[i])
    error <- sub("^In a long run", "In a long run of it", alone[[i]]$diagnosis)
    paste("The update", name, "is wrong.", error[1])
  }, "")
  if (length(wrong) > 0) {
    p_values <- 2 * length(alone) * gathered(alone[wrong], "p_value")
    check$p_value <- min(check$p_value, p_values)
    if (check$verdict != "fail") {
      shown <- c("verdict", "statistics", "evidence")
      check[shown] <- alone[[wrong[[1]]]][shown]
    }
    check$diagnosis <- blame
  }
  tally <- sprintf("`%s` %s", names, verdicts)
  check$diagnosis <- c(check$diagnosis, sentence(
    "each update alone:", toString(tally, width = 400), "(see `$updates`)"
  ))
  check
}
