#' Check a gradient against its log density
#'
#' Compares a gradient with central differences of the log density, at `init`
#' and at several points around it, since a wrong term often vanishes at a round
#' starting value. Each difference is extrapolated from several step sizes,
#' which also measures its own error. An element is wrong only if it is off by
#' far more than that, so rounding and kinks cause no failure.
#'
#' Up to 200 numbers are each compared at every point. Beyond that, all are
#' compared together along random directions, and a wrong one is found by
#' halving.
#'
#' A gradient that fails where `init` holds a covariance matrix is compared
#' again with that matrix kept symmetric, each element's gradient added to its
#' mirror image's. If it is then right, the verdict is inconclusive.
#'
#' @param gradient A `function(state)` that gives the gradient: a vector with an
#'   element for each number of the state, or a list with its variables' names.
#'   Variables stored as integers, logicals or factors are left out, as are
#'   those that such a list lacks.
#' @inheritParams check_updates
#' @param init A point of positive density: a numeric vector, or a list of them.
#'   It can be left out if the target has exact draws.
#' @param seconds A limit on time, after which no further point is tried.
#' @param data If given, the second argument of `gradient` and of `target`.
#' @return The [result of a check][mcmclab_check]. It passes if every element is
#'   right to 1 part in a million, and is inconclusive if the differences are
#'   not that accurate. Its `elements` is a data frame of the worst comparison
#'   of each: `element`, `gradient`, `difference`, relative `error` and
#'   `verdict`.
#' @seealso [check_updates()], which checks a whole MALA or Hamiltonian step. A
#'   wrong gradient leaves such a step right, but slow.
#' @examples
#' log_p <- function(x) -sum(x^4) / 4
#' set.seed(1)
#' check_gradient(function(x) -x^3, log_p, c(1, 1))
#' check_gradient(function(x) -x^2, log_p, c(1, 1))
#' @export
check_gradient <- function(gradient, target, init, data, seconds = Inf) {
  assert_function(gradient)
  further <- if (!missing(data)) list(data)
  density <- state_density(target, further)
  seconds <- as_number(seconds, above = 0, finite = FALSE)
  deadline <- proc.time()[["elapsed"]] + seconds
  init <- if (missing(init)) exact_start(target) else init
  in_silence(function(key) {
    assert_init(density, init)
    problem <- gradient_problem(with_further(gradient, further), density, init)
    rows <- compare_gradient(problem, key, deadline)
    if (any(rows$verdict == "wrong") && anyDuplicated(problem$twins)) {
      rows <- compare_gradient(kept_symmetric(problem), key, deadline)
      return(gradient_check(rows, problem$note, symmetric = TRUE))
    }
    gradient_check(rows, problem$note)
  })
}

# The log density and the gradient as functions of the numbers that both cover.
gradient_problem <- function(gradient, density, init) {
  layout <- state_layout(list(init))
  first <- tryCatch(gradient(init), error = function(error) {
    abort_mcmclab("`gradient` stops at `init`.", "argument", parent = error)
  })
  is_record <- function(x) is.list(x) & has_distinct_names(x)
  by_name <- is_record(init) & is_record(first)
  smooth <- vapply(layout$paths, function(path) {
    (is.double(state_entry(init, path)) | !is.list(init)) &
      (!by_name | !is.null(state_entry(first, path)))
  }, NA)
  rows <- which(smooth[layout$entry])
  numbers <- function(value) {
    if (by_name) {
      value <- lapply(layout$paths[smooth], state_entry, state = value)
    }
    value <- as.double(unlist(value))
    if (length(value) == layout$size) value[rows] else value
  }
  if (length(rows) == 0 || length(numbers(first)) != length(rows)) {
    abort_argument(
      "gradient(init)",
      paste("a gradient of", count_of(length(rows), "number")),
      describe(first)
    )
  }
  values <- state_values(layout, init)
  state <- function(x) {
    with_values(layout, init, replace(values, rows, x), values)
  }
  list(
    start = values[rows], labels = state_names(layout, init)$label[rows],
    twins = symmetric_twins(layout, init)[rows],
    note = if (!by_name) naming_note(names(first), names(init)),
    level = function(x) log_target(list(density = density), state(x)),
    gradient = function(x) {
      value <- tryCatch(
        numbers(gradient(state(x))), error = function(error) NaN
      )
      if (length(value) == length(x)) value else rep(NaN, length(x))
    }
  )
}

# Names are not trusted, since arithmetic on a named vector passes them on.
naming_note <- function(given, wanted) {
  if (setequal(given, wanted) && !identical(given, wanted)) {
    "Its names are not in the order of `init`, and a vector is read in order."
  }
}

# A code for each number, shared across the diagonal of a covariance matrix.
symmetric_twins <- function(layout, state) {
  unlist(Map(function(path, columns) {
    x <- state_entry(state, path)
    covariance <- is.matrix(x) && is.double(x) && all(is.finite(x)) &&
      isSymmetric(unname(x)) && all(eigen(x, TRUE, TRUE)$values > 0)
    if (covariance) pmin(columns, t(matrix(columns, nrow(x)))) else columns
  }, layout$paths, layout$columns))
}

kept_symmetric <- function(problem) {
  free <- !duplicated(problem$twins)
  at <- match(problem$twins, problem$twins[free])
  list(
    start = problem$start[free], labels = problem$labels[free],
    level = function(x) problem$level(x[at]),
    gradient = function(x) c(rowsum(problem$gradient(x[at]), at))
  )
}

# A row for each comparison, at `init` and at points ever further from it.
compare_gradient <- function(problem, key, deadline) {
  start <- problem$start
  do.call(rbind, lapply(seq_along(gradient_distances), function(i) {
    if (i > 1 && proc.time()[["elapsed"]] > deadline) {
      return(NULL)
    }
    set.seed((key + i) %% .Machine$integer.max)
    sizes <- ifelse(start == 0, 1, abs(start))
    shift <- gradient_distances[i] * sizes * stats::rnorm(length(start))
    direction <- stats::rnorm(length(start))
    for (try in 1:30) {
      if (problem$level(start + shift) > -Inf) break
      shift <- shift / 2
    }
    x <- if (problem$level(start + shift) > -Inf) start + shift else start
    compare_at(problem, x, ifelse(x == 0, 1, abs(x)), direction)
  }))
}

compare_at <- function(problem, x, sizes, direction) {
  gradient <- problem$gradient(x)
  along <- function(at, weights = 1) {
    step <- replace(0 * x, at, sizes[at] * weights)
    found <- extrapolated_slope(function(t) problem$level(x + t * step))
    claimed <- sum(gradient[at] * step[at])
    unit <- if (length(at) == 1) step[at] else 1
    size <- max(
      sqrt(sum((gradient[at] * step[at])^2)), abs(found$slope), 1e-3,
      na.rm = TRUE
    )
    error <- if (is.finite(claimed)) abs(claimed - found$slope) / size else Inf
    data.frame(
      element = if (length(at) == 1) problem$labels[at] else "all together",
      gradient = claimed / unit, difference = found$slope / unit, error = error,
      verdict = slope_verdict(error, found$noise / size, length(at))
    )
  }
  if (length(x) <= most_single_slopes) {
    return(do.call(rbind, lapply(seq_along(x), along)))
  }
  # The second direction gives an element of small slope as much say as others.
  even <- pmin(1 / abs(gradient), 100 * stats::median(sizes), na.rm = TRUE)
  directions <- list(direction, direction * even / sizes)
  do.call(rbind, lapply(directions, search_along, along = along))
}

# The comparison of all elements together, or of a wrong one found by halving.
search_along <- function(along, direction) {
  at <- seq_along(direction)
  found <- along(at, direction)
  while (found$verdict == "wrong" && length(at) > 1) {
    halves <- split(at, seq_along(at) > length(at) / 2)
    tried <- lapply(halves, function(half) along(half, direction[half]))
    wrong <- match("wrong", gathered(tried, "verdict"))
    if (is.na(wrong)) break
    at <- halves[[wrong]]
    found <- tried[[wrong]]
  }
  found
}

# Among `n` elements, one's error is diluted by about their root.
slope_verdict <- function(error, noise, n) {
  tolerance <- exact_tolerance / sqrt(n)
  if (is.finite(noise) && error > max(tolerance, rounding_margin * noise)) {
    "wrong"
  } else if (isTRUE(max(error, noise) <= exact_tolerance)) {
    "right"
  } else {
    "not checked"
  }
}

# The derivative of `f` at 0, by Richardson's extrapolation of central
# differences over steps that halve. Its `noise` is the change between
# neighbouring steps, or half the jump between the slopes on either side if that
# does not shrink.
extrapolated_slope <- function(f) {
  centre <- f(0)
  best <- list(slope = NaN, noise = Inf)
  for (longest in 10^c(-2, 0, -4, -6, 2, 4)) {
    h <- longest / 2^(0:3)
    up <- vapply(h, f, 0)
    down <- vapply(-h, f, 0)
    central <- (up - down) / (2 * h)
    slopes <- (4 * central[-1] - central[-4]) / 3
    bend <- (up + down - 2 * centre) / (2 * h)
    noise <- diff(range(slopes)) + abs(2 * bend[4] - bend[3]) +
      .Machine$double.eps * abs(centre) / h[4]
    if (isTRUE(noise < best$noise)) {
      best <- list(slope = slopes[3], noise = noise)
    }
    if (best$noise < 1e-9 * max(abs(best$slope), 1e-3, na.rm = TRUE)) break
    if (longest < 1e-5 &&
          best$noise > 1e-3 * max(abs(best$slope), 1e-3, na.rm = TRUE)) {
      break
    }
  }
  best
}

# An element is right if it is at some point and is wrong at none.
gradient_check <- function(rows, note, symmetric = FALSE) {
  ranks <- match(rows$verdict, c("wrong", "right", "not checked"))
  worst <- rows[order(ranks, -rows$error), ]
  worst <- worst[!duplicated(worst$element), ]
  rownames(worst) <- NULL
  wrong <- worst[worst$verdict == "wrong", ]
  open <- worst$element[worst$verdict == "not checked"]
  verdict <- if (length(open) > 0) "inconclusive" else "pass"
  if (nrow(wrong) > 0) verdict <- "fail"
  diagnosis <- switch(verdict,
    fail = c(gradient_advice(wrong), note),
    pass = paste0(
      "The gradient is right to 1 part in a million at the points tried",
      if ("all together" %in% worst$element) ", taking its elements together",
      "."
    ),
    paste(
      "The log density is too rough, or too near a bound, for accurate",
      "differences in", paste0(name_some(open), "."), "Try another `init`."
    )
  )
  if (symmetric && verdict == "pass") {
    verdict <- "inconclusive"
    diagnosis <- paste(
      "The gradient is right if the symmetric matrices of `init` stay",
      "symmetric, and wrong if their elements can change one at a time."
    )
  }
  new_check(
    "Gradient", verdict, diagnosis,
    alpha = 0, effort = count_of(nrow(rows), "comparison"), elements = worst
  )
}

gradient_advice <- function(wrong) {
  ratios <- wrong$difference / wrong$gradient
  common <- nrow(wrong) > 1 &&
    isTRUE(diff(range(ratios)) < 1e-5 * abs(ratios[1]))
  c(
    paste0("The gradient is wrong in ", name_some(wrong$element), "."),
    if (is.finite(wrong$gradient[1])) {
      sprintf(
        "At one point, that in %s should be %s.", wrong$element[1],
        contrast(wrong$difference[1], wrong$gradient[1])
      )
    } else {
      "It stops or is not finite where the log density is smooth."
    },
    if (common) {
      sprintf(
        "Each should be %s times what it is.", format(ratios[1], digits = 6)
      )
    },
    "The fault may be in the log density instead."
  )
}
