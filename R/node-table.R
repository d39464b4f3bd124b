# A table of a density of up to three numbers: a tree of cells, on each of which
# it is a polynomial (src/numeric/cells.h). docs/posteriors.md has the method.

# The estimated error of a table, summed over its cells, as a share of its mass.
# It is a tenth of what the help pages promise.
table_tolerance <- 1e-9

# The most density that the table's outer faces may hold, likewise.
face_tolerance <- 1e-10

max_table_axes <- 3
max_table_points <- 2^24

# Enough to halve cells down to the rounding of each axis, after each widening.
max_table_rounds <- 500

# Tabulates `log_f`, a function of points as rows, on a chart (node-chart.R).
# `fail(cause)` must raise an error, for a "tail" that does not die out, a
# "pole" or a "budget" of points that is spent. Returns the `chart`, the tree of
# `cells`, the `log_mass` and each leaf's `share` of it.
tabulate_density <- function(log_f, chart, fail, budget = max_table_points) {
  # Rounding alone would be an error of 1e-4, or the search ran off uphill.
  if (!isTRUE(abs(chart$height) < 1e12)) fail("tail")
  cells <- first_cells(chart)
  for (round in seq_len(max_table_rounds)) {
    fresh <- which(cells$axis == 0 & lengths(cells$logs) == 0)
    budget <- budget - length(fresh) * cell_size(chart)
    if (budget < 0) break
    cells <- evaluate_cells(cells, fresh, log_f, chart, fail)
    state <- survey_cells(cells, chart$reach)
    error <- colSums(state$errors)
    if (sum(error) < 1e-3 && any(state$faces > face_tolerance)) {
      chart <- widened(chart, state$faces > face_tolerance) %||% fail("tail")
      cells <- first_cells(chart)
    } else if (sum(error) <= table_tolerance) {
      if (sum(state$share) == 0) break
      return(c(list(chart = chart, cells = cells), state))
    } else {
      rising <- order(error)
      worst <- rising[cumsum(error[rising]) > table_tolerance / 2]
      worst <- worst[error[worst] >= min(max(error), 1) * 1e-4]
      axis <- max.col(t(state$log_errors[, worst, drop = FALSE]), "first")
      cells <- split_cells(cells, state$leaves[worst], axis)
    }
  }
  fail("budget")
}

cell_rule <- function() {
  table <- .Call(C_cell_rule_table)
  list(points = table[, 1], weights = table[, 2], series = table[, -(1:2)])
}

cell_size <- function(chart) length(cell_rule()$points)^length(chart$centre)

# Cells are the columns of `low` and `high`, their corners. A fork has an `axis`
# and its children at `first` and after it. A leaf has an axis of 0 and, once it
# is evaluated, the `logs` of its values and their `summaries`. The first cuts
# meet at the mode, part the bulk from the tails, and follow the chart's
# cuts and mesh.
first_cells <- function(chart) {
  reach <- chart$reach
  axes <- seq_len(ncol(reach))
  cells <- list(
    low = matrix(-reach[1, ]), high = matrix(reach[2, ]), axis = 0, first = 0,
    logs = list(NULL), summaries = list(NULL)
  )
  for (a in axes) cells <- split_cells(cells, which(cells$axis == 0), a, 0)
  for (a in axes) {
    inner <- cells$axis == 0 & colSums(cells$low * cells$high != 0) == 0
    side <- sign(cells$low[a, inner] + cells$high[a, inner])
    cells <- split_cells(cells, which(inner), a, side * chart_bulk)
  }
  for (a in axes) {
    for (cut in chart$cuts[[a]]) {
      across <- cells$axis == 0 & cells$low[a, ] < cut & cut < cells$high[a, ]
      if (any(across)) cells <- split_cells(cells, which(across), a, cut)
    }
    repeat {
      low <- cells$low[a, ]
      high <- cells$high[a, ]
      near <- pmin(abs(low), abs(high)) < chart$meshed[[a]]
      wide <- which(cells$axis == 0 & near & high - low > chart$mesh)
      if (length(wide) == 0) break
      cells <- split_cells(cells, wide, a)
    }
  }
  cells
}

split_cells <- function(cells, at, axis, cut = NULL) {
  cut <- cut %||% ((cells$low + cells$high)[cbind(axis, at)] / 2)
  left <- length(cells$axis) + 2 * seq_along(at) - 1
  kept <- c(seq_along(cells$axis), rep(at, each = 2))
  cells$low <- cells$low[, kept, drop = FALSE]
  cells$high <- cells$high[, kept, drop = FALSE]
  cells$high[cbind(axis, left)] <- cells$low[cbind(axis, left + 1)] <- cut
  cells$axis <- replace(cells$axis[kept], at, axis)
  cells$first <- replace(cells$first[kept], at, left)
  cells$logs[c(at, left, left + 1)] <- list(NULL)
  cells$summaries[c(at, left, left + 1)] <- list(NULL)
  cells
}

# The points of these cells as rows, with the log Jacobian of the chart.
cell_points <- function(cells, at, chart) {
  points <- cell_rule()$points
  axes <- seq_along(chart$centre)
  size <- length(points)
  along <- lapply(axes, function(a) {
    outer((1 - points) / 2, cells$low[a, at]) +
      outer((1 + points) / 2, cells$high[a, at])
  })
  spread <- function(f) {
    vapply(axes, function(a) {
      index <- rep_len(rep(seq_len(size), each = size^(a - 1)), size^max(axes))
      c(f(along[[a]])[index, ])
    }, numeric(size^max(axes) * length(at)))
  }
  chart_points(chart, spread(sinh), rowSums(spread(\(t) log(cosh(t)))))
}

evaluate_cells <- function(cells, at, log_f, chart, fail) {
  size <- cell_size(chart)
  for (some in split(at, seq_along(at) %/% ceiling(2^15 / size))) {
    points <- cell_points(cells, some, chart)
    logs <- matrix(log_f(points$x) + points$log_jacobian, size)
    # Far from all mass, an infinite density is an accident of overflow.
    if (max(logs) == Inf) {
      poles <- logs[, colSums(logs == Inf) > 0]
      if (any(poles < Inf & poles > chart$height - 100)) fail("pole")
      logs[logs == Inf] <- -Inf
    }
    summaries <- .Call(C_cell_summaries, logs, length(chart$centre))
    cells$logs[some] <- lapply(seq_along(some), function(k) logs[, k])
    cells$summaries[some] <- lapply(seq_along(some), function(k) summaries[, k])
  }
  cells
}

# The leaves' `errors` by axis, and the density on the outer `faces`, as shares
# of the mass.
survey_cells <- function(cells, reach) {
  leaves <- which(cells$axis == 0)
  axes <- seq_len(ncol(reach))
  low <- cells$low[, leaves, drop = FALSE]
  high <- cells$high[, leaves, drop = FALSE]
  logs <- do.call(cbind, cells$summaries[leaves])
  logs <- logs + rep(colSums(log(high - low)), each = nrow(logs))
  top <- max(logs[1, ], -.Machine$double.xmax)
  log_mass <- top + log(max(sum(exp(logs[1, ] - top)), 1))
  logs <- logs - log_mass
  faces <- vapply(axes, function(a) {
    density <- function(row) exp(logs[row, ]) / (high[a, ] - low[a, ])
    row <- length(axes) + 2 * a
    c(
      sum(density(row)[low[a, ] == -reach[1, a]]),
      sum(density(row + 1)[high[a, ] == reach[2, a]])
    )
  }, numeric(2))
  log_errors <- logs[1 + axes, , drop = FALSE]
  list(
    leaves = leaves, log_mass = log_mass, share = exp(logs[1, ]), faces = faces,
    log_errors = log_errors, errors = exp(log_errors)
  )
}
