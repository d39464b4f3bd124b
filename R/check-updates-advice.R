# What a wrong update should be: a `text`, and a `picture` for plot(). Advice
# that cannot be worked out never changes a verdict.

advise <- function(world, found) {
  if (is.null(found$case)) {
    return(list(text = "It is set to a function of the others, and not drawn."))
  }
  step <- found$case[[1]]
  test <- found$case[[2]]
  advice <- if (!is.null(test$support)) {
    list(text = support_advice(world, test$support))
  } else if (test$error == Inf) {
    list(text = "It gives values at which the log density is not finite.")
  } else if (!is.null(test$move)) {
    balance_advice(world, step, test)
  } else if (is.null(memo_of(test$residual)$chances)) {
    attempt(draw_advice(world, step, test))
  }
  auxiliary <- gathered(choose_places(world, found$auxiliary), "call")
  advice$text <- paste(collapse = " ", c(
    advice$text %||% "It does not draw from the full conditional.",
    if (is.null(step$gate) && test$error < Inf) {
      c(
        unread_advice(world, step),
        attempt(cache_advice(world, step, test$tapes[[1]])) %||%
          if (is.null(test$move)) attempt(order_advice(world, step, test))
      )
    },
    if (length(auxiliary) > 0) {
      sprintf(
        "Or the fault is in the auxiliary draw %s.", quote_names(auxiliary)
      )
    }
  ))
  advice
}

unread_advice <- function(world, step) {
  rows <- unlist(lapply(step$after[step$dead], own_rows, world = world))
  names <- setdiff(world$variable[rows], world$variable[step$own])
  if (length(names) > 0) {
    sprintf(
      "It does not read %s, so the check integrated that out.",
      name_some(names)
    )
  }
}

support_advice <- function(world, fault) {
  label <- world$label[fault$row]
  value <- format(zapsmall(c(fault$value, 1e-3))[1], digits = 6)
  if (identical(fault$wall, "clamped")) {
    sprintf(
      "It is clamped at %s = %s, which gives that point mass. Truncate it.",
      label, value
    )
  } else if (!is.null(fault$wall)) {
    sprintf(
      "Its draws can leave the target's support, as one did at %s = %s.",
      label, format(fault$value, digits = 3)
    )
  } else if (!fault$missed) {
    sprintf("It draws %s up to %s, beyond the target's support.", label, value)
  } else if (world$discrete[fault$row]) {
    sprintf("It misses part of the support: %s = %s has mass.", label, value)
  } else {
    sprintf(
      "It misses part of the support: the target goes on beyond %s = %s.",
      label, value
    )
  }
}

# Two numbers, with just enough digits to tell them apart.
contrast <- function(right, used) {
  digits <- 2 - floor(log10(abs(right - used) / max(abs(c(right, used)))))
  text <- vapply(
    zapsmall(c(right, used), 12), format, "", digits = min(max(digits, 3), 10)
  )
  paste0(text[1], ", not ", text[2])
}

balance_advice <- function(world, step, test) {
  right <- test$gain + test$hastings + sum(test$carried)
  error <- test$signed
  explains <- function(term) {
    abs(error - term) < 1e-4 * abs(error) + exact_tolerance
  }
  sites <- test$account$solved
  densities <- vapply(test$flows, function(routes) {
    sum(site_log_p(world, routes[[1]]$tape, c(sites, test$account$choices)))
  }, 0)
  symmetric <- isTRUE(abs(diff(densities)) < exact_tolerance)
  term <- if (length(sites) > 0 && symmetric) {
    "the Jacobian of the proposal's transformation"
  } else {
    "the Hastings term, for a proposal that is not symmetric"
  }
  one_way <- abs(right - error) > 600
  slip <- if (isTRUE(test$move$moved$has_history) && !is.null(step$gate)) {
    "It uses a value that is stale once an earlier step has accepted."
  } else if (is.null(step$gate)) {
    "It reads its own old value, and nothing accepts or rejects the move."
  } else if (one_way) {
    paste(
      "It never accepts some moves whose reverse it does, as when a uniform is",
      "compared with the log of the ratio."
    )
  } else if (explains(right - test$gain)) {
    sprintf("The acceptance ratio lacks %s.", term)
  } else if (explains(2 * (right - test$gain))) {
    sprintf("The acceptance ratio has the wrong sign on %s.", term)
  } else if (explains(2 * right)) {
    "The acceptance ratio is upside down."
  }
  list(
    text = paste(collapse = " ", c(
      "It is not in detailed balance.", slip,
      # A move that is accepted for certain does not show what its ratio reads.
      if (all(!is.null(step$gate), !one_way, test$move$downhill | !step$dead)) {
        sprintf(
          "For one move its log ratio should be %s.",
          contrast(right, right - error)
        )
      }
    )),
    picture = attempt(ratio_picture(world, step, test))
  )
}

# The log acceptance ratio that further moves should have, and that they have.
ratio_picture <- function(world, step, test) {
  moves <- lapply(seq_len(min(20, edge_work / length(test$move$moved$line))),
    function(i) {
    attempt({
      stayed <- run(world, test$move$stayed, step$sites)
      if (is.null(step$gate)) {
        move <- list(stayed = test$move$stayed, moved = stayed)
      } else {
        move <- list(
          stayed = stayed, moved = with_gate(world, stayed, step$gate, "open")
        )
      }
      if (has_effect(move$stayed, move$moved)) balance_test(world, move, step)
    })
  })
  tests <- Filter(function(test) isTRUE(test$error < Inf), c(list(test), moves))
  right <- vapply(tests, function(x) x$gain + x$hastings + sum(x$carried), 0)
  list(
    type = "ratios",
    label = toString(unique(world$variable[own_rows(world, step)])),
    data = data.frame(right = right, used = right - gathered(tests, "signed"))
  )
}

# A draw may be right but for an entry, such as residuals, that is kept wrongly.
cache_advice <- function(world, step, tape) {
  unread <- which(!world$read & !world$discrete)
  entries <- utils::head(split(unread, world$variable[unread]), 8)
  used <- Filter(function(rows) {
    values <- replace(tape$x, rows, 1.01 * tape$x[rows])
    state <- with_values(world$layout, tape$state, values)
    isTRUE(attempt({
      other <- run(world, from_state(world, tape, state))
      other <- steer(world, other, step$before, tape$y)
      acts_otherwise(world, tape, other, step)
    }))
  }, entries)
  if (length(used) > 0) {
    sprintf(
      paste(
        "It reads %s, which the log density does not. If that is out of date,",
        "the fault is where it should be updated."
      ),
      name_some(names(used))
    )
  }
}

# A draw may be right for another order of the updates.
order_advice <- function(world, step, test) {
  tape <- test$tapes[[1]]
  there <- arrive(world, tape, step$before, state_after(world, tape, step))
  if (acts_otherwise(world, tape, there, step)) {
    return("It uses a value that was computed before an earlier update.")
  }
  # What moves a threshold need not change the choice.
  if ("step" %in% site_kinds(world, tape, block_sites(world, tape, step))) {
    return(NULL)
  }
  units <- c(step$before, step$after[!step$dead])
  ignored <- Filter(function(unit) {
    rows <- own_rows(world, unit)
    if (length(rows) == 0 || any(rows %in% step$own) || world$has_caches) {
      return(FALSE)
    }
    state <- as_state(world, there, replace(there$x, rows, unit$other[rows]))
    is_tied(world, tape, step, step, unit) &&
      !acts_otherwise(
        world, there, arrive(world, there, step$before, state), step
      )
  }, utils::head(units, 8))
  if (length(ignored) > 0) {
    names <- unique(
      world$variable[unlist(lapply(ignored, own_rows, world = world))]
    )
    own <- names %in% world$variable[step$own]
    names[own] <- paste("other elements of", names[own])
    sprintf(
      paste(
        "It ignores %s, on which the full conditional depends. If that is",
        "integrated out, it must be drawn again, after this and before any use."
      ),
      name_some(names)
    )
  }
}
