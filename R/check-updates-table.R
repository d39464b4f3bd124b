# From the findings at every state to one row for each update.

update_row <- function(variables, call, location, verdict, error = NA_real_,
                       advice = "", kind = "", idle = FALSE) {
  data.frame(variables, call, location, verdict, error, advice, kind, idle)
}

tabulate_findings <- function(world, findings, pilot) {
  groups <- without_shared_blame(group_findings(world, findings))
  places <- choose_places(world, lapply(groups, function(group) {
    found <- group[[1]]
    utils::tail(found$lines, 1)
  }))
  world$deadline <- Inf
  advised <- lapply(groups, function(group) {
    wrong <- Find(function(found) found$verdict == "wrong", group)
    advice <- if (!is.null(wrong)) value_or_reason(advise(world, wrong))
    if (rlang::is_condition(advice)) {
      advice <- list(text = "It does not keep the target.")
    }
    advice
  })
  rows <- Map(
    group_row, list(world), groups, places, advised
  )[seq_along(groups)]
  updates <- do.call(
    rbind, c(rows, list(unexamined_rows(world, groups, pilot)))
  )
  list(
    updates = updates, fault = pilot_fault(world, pilot, updates),
    pictures = Filter(Negate(is.null), lapply(advised, `[[`, "picture"))
  )
}

finding_variables <- function(world, findings) {
  unique(world$variable[sort(gathered(findings, "rows"))])
}

# Findings of one line about the same variables, in the order of the sweep. A
# loop that was taken apart at some state is listed by its lines.
group_findings <- function(world, findings) {
  lines <- lapply(findings, `[[`, "lines")
  single <- unlist(lines[lengths(lines) == 1])
  superseded <- vapply(findings, function(found) {
    length(found$lines) > 1 && found$verdict == "right" &&
      any(found$lines %in% single)
  }, NA)
  groups <- list()
  for (found in findings[!superseded]) {
    at <- Position(function(group) {
      variables <- finding_variables(world, list(found))
      setequal(group[[1]]$lines, found$lines) && (found$metropolis ||
        any(variables %in% finding_variables(world, group)))
    }, groups, nomatch = length(groups) + 1)
    groups[[at]] <- c(groups[at][[1]], list(found))
  }
  groups[order(vapply(groups, function(group) rev(group[[1]]$lines)[1], 0L))]
}

# Where one update of a number is not understood, another that changes it too
# may be a part of the same move, and need not keep the target by itself.
without_shared_blame <- function(groups) {
  open <- Filter(function(group) {
    all(gathered(group, "verdict") != "right")
  }, groups)
  open <- Filter(\(one) one$verdict == "not checked", unlist(open, FALSE))
  lapply(groups, lapply, function(found) {
    rivals <- Filter(function(other) {
      other$state == found$state && !setequal(other$lines, found$lines)
    }, open)
    shared <- any(found$rows %in% gathered(rivals, "rows"))
    if (found$verdict == "wrong" && shared) {
      found[c("verdict", "reason")] <- list("not checked", reasons$shared)
      found$error <- NULL
    }
    found
  })
}

# An update that could not be measured at some states is right if it is at most.
# One whose identity failed for a reason that cannot be settled is not.
group_row <- function(world, group, place, advised) {
  verdicts <- gathered(group, "verdict")
  why <- gathered(group, "reason")
  excused <- c(
    setdiff(passing_reasons, reasons[c("long_path", "way_back")]),
    reasons[c("outside", "stuck", "stops")]
  )
  verdict <- if (any(verdicts == "wrong")) {
    "wrong"
  } else if (all(why %in% excused, is_confirmed(world, group))) {
    "right"
  } else {
    "not checked"
  }
  deciding <- group[verdicts == verdict]
  update_row(
    toString(
      finding_variables(world, if (verdict == "right") deciding else group)
    ),
    place$call, place$location, verdict,
    error = max(gathered(deciding, "error") %||% NA_real_),
    advice = switch(verdict,
      wrong = advised$text,
      right = coverage(world, group[[1]]$lines),
      c(setdiff(why, excused), why)[[1]]
    ),
    kind = if (group[[1]]$metropolis) "Metropolis" else "Gibbs"
  )
}

is_confirmed <- function(world, group) {
  right <- gathered(group, "verdict") == "right"
  drawn <- function(findings) {
    rows <- gathered(findings, "rows")
    if (group[[1]]$metropolis) world$variable[rows] else rows
  }
  # A state from which a step cannot move says nothing against it.
  stuck <- sum(gathered(group, "reason") == reasons$stuck) * (sum(right) > 2)
  2 * sum(right) >= length(right) - stuck &&
    all(drawn(group) %in% drawn(group[right]))
}

coverage <- function(world, lines) {
  loop <- Find(function(loop) any(lines %in% loop$lines), world$judged)
  if (is.null(loop) || length(loop$done) >= 0.999 * loop$n || loop$n <= 4) {
    return("")
  }
  sprintf(
    "Checked at %d of the %s of its loop or vector.", length(loop$done),
    count_of(loop$n, "draw")
  )
}

# What no finding speaks for: variables that move unexplained or not at all, and
# branches that were not understood.
unexamined_rows <- function(world, groups, pilot) {
  findings <- unlist(groups, recursive = FALSE)
  covered <- world$variable %in% finding_variables(world, findings)
  # An update that is not understood speaks for its whole variable.
  open <- Filter(function(found) found$verdict == "not checked", findings)
  unclear <- which(world$variable %in% finding_variables(world, open))
  unjudged <- union(
    which(world$read & world$varying & !covered),
    setdiff(world$unexplained, unclear)
  )
  still <- integer()
  if (length(findings) == 0 && !is.null(world$reason)) {
    unjudged <- which(world$read)
  } else {
    still <- setdiff(as.integer(never_updated(world, pilot$starts)), unclear)
  }
  row <- function(rows, advice, ...) {
    update_row(
      toString(unique(world$variable[rows])), "", "", "not checked",
      advice = advice, ...
    )
  }
  rbind(
    update_row("", "", "", "")[0, ],
    if (length(unjudged) > 0) row(unjudged, world$reason %||% reasons$no_draw),
    if (!any(world$read)) row(seq_along(world$read), reasons$flat),
    if (!"not checked" %in% gathered(findings, "verdict") &&
          length(unjudged) == 0) {
      unjudged_lines(world, findings)
    },
    do.call(rbind, lapply(unname(split(still, world$variable[still])),
      function(rows) {
      whole <- length(rows) == sum(world$variable == world$variable[rows[1]])
      names <- if (whole) world$variable[rows[1]] else world$label[rows]
      row(rows, sprintf("No draw updates %s.", name_some(names)), idle = TRUE)
    }))
  )
}

unjudged_lines <- function(world, findings) {
  met <- unlist(lapply(findings, `[`, c("lines", "proposal", "auxiliary")))
  lines <- c(
    which(world$role %in% c("looping", "gate")), world$unmet,
    intersect(which(world$role == "silent"), world$steps),
    setdiff(
      seq_along(world$recorder$lines), c(seq_along(world$role), world$measured)
    )
  )
  lines <- setdiff(lines, met)
  do.call(rbind, Map(function(line, place) {
    looping <- line_roles(world, line) == "looping"
    reason <- if (looping) reasons$looping else reasons$unreached
    update_row("", place$call, place$location, "not checked", advice = reason)
  }, lines, choose_places(world, lines)))
}

# A sweep that stopped or left the support is at fault, whether or not some
# update was found wrong.
pilot_fault <- function(world, pilot, updates) {
  broken <- pilot$broken
  if (!isTRUE(pilot$confirmed) || any(updates$verdict == "wrong")) {
    return(NULL)
  }
  if (rlang::is_condition(broken)) {
    return(paste(
      "The sweep stops at a state that it reaches from `init`:",
      conditionMessage(broken)
    ))
  }
  missing <- which(is.na(broken$w))[1]
  if (!is.na(missing)) {
    place <- choose_places(world, site_lines(broken, missing))[[1]]
    sprintf("`%s` draws missing values: a parameter is invalid.", place$call)
  } else if (anyNA(state_values(world$layout, broken$result)[world$read])) {
    "The sweep returns missing values."
  }
}

# For each line, the call to show: the innermost in the user's own code that is
# not inside a generator. If that does not tell lines apart, one deeper in.
choose_places <- function(world, lines) {
  stacks <- lapply(lines, function(line) {
    places <- unlist(lapply(world$recorder$lines[line], `[[`, "places"), FALSE)
    outside <- Filter(function(place) !place$in_generator, places)
    if (length(outside) > 0) outside else utils::head(places, 1)
  })
  chosen <- lapply(stacks, function(places) {
    packages <- gathered(places, "package")
    places[max(0, which(packages == packages[1]))]
  })
  shared <- duplicated(chosen) | duplicated(chosen, fromLast = TRUE)
  chosen[shared] <- lapply(stacks[shared], function(places) {
    others <- unlist(stacks[shared], recursive = FALSE)
    own <- vapply(
      places, function(place) sum(vapply(others, identical, NA, place)) == 1, NA
    )
    places[if (any(own)) max(which(own)) else length(places)]
  })
  lapply(chosen, function(places) describe_place(places[1][[1]]))
}

describe_place <- function(place) {
  if (is.null(place)) {
    return(list(call = "(no recorded draw)", location = ""))
  }
  file <- if (!is.null(place$srcref)) utils::getSrcFilename(place$srcref)
  list(
    call = gsub("\\s+", " ", deparse1(place$call, width.cutoff = 500)),
    location = if (length(file) == 1 && nzchar(file) && file != "<text>") {
      paste0(file, ":", utils::getSrcLocation(place$srcref))
    } else {
      ""
    }
  )
}
