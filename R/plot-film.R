# Everything that inst/htmlwidgets/mcmclab_chain.js draws. Positions are whole
# numbers from 0 to `film_size` across a panel, as x, y, x, y and so on. I()
# keeps a vector of one number an array in JSON.

film_size <- 2000

new_film <- function(records, scene) {
  clock <- shared_clock(records)
  counts <- vapply(clock$times, length, 0L)
  trace <- length(scene$titles) == 1
  if (!trace) scene$limits <- squared(scene$limits)
  times <- padded(c(0, max(counts)), 0.02)
  limits <- c(if (trace) list(times), scene$limits)
  points <- Map(function(record, points, count) {
    utils::head(points, count * nrow(record_start(record)))
  }, records, scene$points, counts)
  marginals <- lapply(seq_along(scene$titles), film_marginal, scene, points)
  errors <- if (!is.null(scene$law)) {
    Map(running_error, points, counts, list(scene$law))
  }
  chart <- if (!is.null(errors)) error_chart(errors, clock, scene$law)
  behind <- backdrop(scene, times)
  # Those that no kind of step has come first.
  colours <- rep_len(series_colours(8)[c(7, 6, 5, 1:4)], length(records))

  runs <- lapply(seq_along(records), function(k) {
    c(
      film_steps(records[[k]], points[[k]], scene, k, limits),
      film_tallies(records[[k]], counts[[k]]),
      list(
        name = names(records)[[k]], colour = colours[[k]],
        made = I(findInterval(clock$frames, clock$times[[k]])),
        bins = c(if (trace) list(NULL), lapply(marginals, \(m) I(m$bins[[k]]))),
        error = if (!is.null(errors)) I(signif(errors[[k]], 2)),
        curve = chart$curves[[k]]
      )
    )
  })
  list(
    size = film_size, frames = I(clock$frames), unit = clock$unit, runs = runs,
    axes = Map(film_axis, limits, c(if (trace) "Transition", scene$titles)),
    marginals = c(if (trace) list(NULL), lapply(marginals, `[[`, "outline")),
    contours = lapply(behind$lines, film_points, limits),
    cloud = film_points(behind$points, limits),
    chart = chart[c("title", "measure", "axes")],
    roles = unname(Map(
      list,
      name = names(step_colours), label = step_labels, colour = step_colours
    )),
    colours = as.list(plot_colours[c("exact", "draws", "guide")]),
    note = film_note(scene, clock)
  )
}

film_note <- function(scene, clock) {
  truth <- if (is.null(scene$law)) {
    "The truth is not known, so no error is shown"
  } else {
    unique(c(describe_backdrop(scene), scene$law$note))
  }
  paste0(c(truth, clock$note), ".", collapse = " ")
}

# The `times` at which each record's transitions end, in a `unit` that they
# share, up to the end of the shortest. There is a frame for each such time.
shared_clock <- function(records) {
  costs <- lapply(records, function(record) record$transitions$evaluations)
  several <- length(records) > 1
  by_cost <- several && !anyNA(unlist(costs))
  times <- lapply(unname(costs), if (by_cost) cumsum else seq_along)
  end <- min(vapply(times, max, 0))
  times <- lapply(times, function(t) t[seq_len(max(sum(t <= end), 1))])
  frames <- sort(unique(c(0, unlist(times))))
  list(
    times = times, frames = frames[frames <= end],
    unit = if (by_cost) "Evaluations" else "Transitions",
    note = if (by_cost) {
      "A density and a gradient are one evaluation each"
    } else if (several) {
      "The cost of a kernel is not known, so the runs have equal transitions"
    }
  )
}

# Limits that give a square panel equal scales, if they are nearly so.
squared <- function(limits) {
  if (!has_like_scales(limits[[1]], limits[[2]])) {
    return(limits)
  }
  width <- max(vapply(limits, diff, 0))
  lapply(limits, function(ends) mean(ends) + c(-1, 1) * width / 2)
}

film_places <- function(x, limits) {
  round(film_size * clamped((x - limits[1]) / diff(limits), c(-100, 100)))
}

film_points <- function(points, limits) {
  I(c(rbind(
    film_places(points$x, limits[[1]]), film_places(points$y, limits[[2]])
  )))
}

film_axis <- function(limits, title, breaks = few_breaks(limits),
                      labels = breaks) {
  list(
    title = title, ticks = I(film_places(breaks, limits)),
    labels = I(format(
      labels,
      big.mark = ",", trim = TRUE, drop0trailing = TRUE, scientific = 3
    ))
  )
}

# The vertices of line i end before `line_ends[i]`, and the lines of transition
# t before `step_ends[t]`, counting from 0.
film_steps <- function(record, points, scene, k, limits) {
  columns <- scene$columns[[k]]
  start <- record_start(record)[, columns, drop = FALSE]
  count <- nrow(points) / nrow(start)
  lines <- step_lines(record, seq_len(count), columns, scene$limits)
  last <- !duplicated(lines$line, fromLast = TRUE)
  crosses <- breakdowns(record, columns)
  times <- rep(0:count, each = nrow(start))
  list(
    walkers = nrow(start),
    states = film_points(on_page(rbind(start, points), times), limits),
    vertices = film_points(lines, limits), line_ends = I(which(last)),
    line_roles = I(as.integer(lines$role[last]) - 1L),
    step_ends = I(cumsum(tabulate(lines$transition[last], count))),
    crosses = film_points(crosses[crosses$transition <= count, ], limits)
  )
}

# Figures after each transition.
film_tallies <- function(record, count) {
  so_far <- seq_len(count)
  diverged <- record$transitions$divergent[so_far] %in% TRUE
  list(
    rate = I(round(100 * cumsum(acceptance(record)[so_far]) / so_far, 1)),
    rate_of = acceptance_word(record),
    divergences = if (can_diverge(record)) I(cumsum(diverged))
  )
}

# The `bins` of each run's draws on one axis, from 0, or -1 outside the view.
# The `outline` has their `edges`, the target's `masses` in them, and the mass
# at the `top` of the scale.
film_marginal <- function(axis, scene, points) {
  limits <- scene$limits[[axis]]
  edges <- seq(limits[1], limits[2], length.out = 41)
  if (scene$discrete[[axis]]) {
    width <- ceiling(diff(limits) / 40)
    edges <- seq(floor(limits[1]) - 1 / 2, limits[2] + width, by = width)
  }
  bins <- lapply(points, function(x) {
    bin <- findInterval(x[, axis], edges, left.open = TRUE)
    ifelse(bin %in% seq_along(edges[-1]), bin - 1L, -1L)
  })
  tallest <- max(1e-3, vapply(bins, \(b) max(tabulate(b + 1)) / length(b), 0))
  masses <- if (!is.null(scene$law)) diff(scene$law$cdf[[axis]](edges))
  if (isTRUE(sum(masses) > 0)) {
    tallest <- clamped(tallest, c(1.2, 2.2) * max(masses))
  }
  list(bins = bins, outline = list(
    edges = I(film_places(edges, limits)), top = tallest,
    masses = if (!is.null(masses)) I(signif(masses, 3))
  ))
}

# The largest error in a marginal probability, after each of `count`
# transitions. A draw that is missing lies below nothing.
running_error <- function(points, count, law) {
  ends <- seq_len(count) * (nrow(points) / count)
  error <- numeric(count)
  for (j in seq_len(ncol(points))) {
    cuts <- stats::quantile(law$points[, j], 1:99 / 100, FALSE, FALSE, type = 1)
    chances <- law$cdf[[j]](cuts)
    x <- replace(points[, j], is.na(points[, j]), Inf)
    for (k in seq_along(cuts)) {
      error <- pmax(error, abs(cumsum(x <= cuts[k])[ends] / ends - chances[k]))
    }
  }
  error
}

# Both axes are logarithmic. A curve has a point for some `transitions`.
error_chart <- function(errors, clock, law) {
  measure <- if (law$exact) "error" else "difference"
  least <- clamped(min(unlist(errors)), c(1e-4, 0.1))
  limits <- list(
    c(0, max(log10(max(clock$frames)), 1)), c(floor(log10(least)), 0)
  )
  axes <- Map(function(limits, title) {
    powers <- seq(limits[1], limits[2])
    film_axis(limits, title, powers, 10^powers)
  }, limits, list(clock$unit, paste("Largest marginal", measure)))
  curves <- Map(function(error, times) {
    shown <- unique(round(length(error)^seq(0, 1, length.out = 500)))
    error <- pmax(error, least)
    points <- list(x = log10(times[shown]), y = log10(error[shown]))
    list(transitions = I(shown), points = film_points(points, limits))
  }, unname(errors), clock$times)
  title <- if (law$exact) "Error against the truth" else "Against a quadrature"
  list(title = title, measure = measure, axes = axes, curves = curves)
}
