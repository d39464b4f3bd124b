# The transitions of a record, as lines and points on the page.

step_colours <- c(
  move = "#B36B00", path = "#009E73", slice = "#CC79A7", rejected = "#8C8C8C",
  divergent = "#B2182B"
)

step_labels <- c(
  move = "Move", path = "Leapfrog path", slice = "Slice interval",
  rejected = "Rejected", divergent = "Divergent"
)

# A row for each vertex of the lines that show some `transitions`: its `x` and
# `y`, and the `transition`, number and `role` of its `line`.
step_lines <- function(record, transitions, columns, limits) {
  lines <- lapply(record$moves[transitions], function(moves) {
    do.call(c, unname(lapply(moves, move_lines, columns)))
  })
  owners <- rep(transitions, lengths(lines))
  lines <- do.call(c, lines)
  sizes <- vapply(lines, nrow, 0L, USE.NAMES = FALSE)
  x <- do.call(rbind, c(list(matrix(0, 0, length(columns))), unname(lines)))
  line <- rep(seq_along(lines), sizes)
  role <- factor(names(lines), names(step_colours))[line]
  x <- pulled_in(x, limits)
  if (length(columns) == 1) {
    lag <- (sizes[line] - sequence(sizes)) / pmax(sizes[line] - 1, 1)
    x <- cbind(owners[line] - lag * (role != "slice"), x)
  }
  finite_rows(data.frame(
    x = x[, 1], y = x[, 2], transition = owners[line], line = line, role = role
  ))
}

# The lines of one move, as matrices named by their roles.
move_lines <- function(move, columns) {
  if (!is.null(move$slices)) {
    return(slice_lines(move, columns))
  }
  from <- move$from[, columns, drop = FALSE]
  if (!is.null(move$path)) {
    # NUTS proposes nothing, so a path from which it stayed is not rejected.
    refused <- !move$accepted && !is.null(move$proposal)
    role <- if (refused) "rejected" else "path"
    if (move$divergent) role <- "divergent"
    return(stats::setNames(list(move$path[, columns, drop = FALSE]), role))
  }
  if (!is.null(move$proposal) && !move$accepted) {
    return(list(rejected = rbind(from, move$proposal[, columns])))
  }
  lines <- lapply(seq_len(nrow(from)), function(walker) {
    rbind(from[walker, ], move$to[walker, columns])
  })
  stats::setNames(lines, rep("move", length(lines)))
}

slice_lines <- function(move, columns) {
  point <- move$from[, columns, drop = FALSE]
  lines <- list()
  for (slice in move$slices) {
    axis <- match(slice$column, columns)
    if (is.na(axis)) next
    along <- function(values) {
      points <- point[rep(1, length(values)), , drop = FALSE]
      points[, axis] <- values
      points
    }
    misses <- lapply(slice$misses, along)
    end <- move$to[, slice$column]
    lines <- c(
      lines, list(slice = along(slice$interval)),
      stats::setNames(misses, rep("rejected", length(misses))),
      list(move = along(c(point[, axis], end)))
    )
    point[, axis] <- end
  }
  lines
}

# A divergent path reaches numbers that no device can draw. Such points move
# towards the view's centre, so that a line to them keeps its direction.
pulled_in <- function(x, limits, widths = 50) {
  centre <- vapply(limits, mean, 0)
  offset <- t(x) - centre
  far <- abs(offset / vapply(limits, diff, 0)) / widths
  far <- pmax(far[1, ], far[nrow(far), ], 1)
  t(centre + offset / rep(far, each = nrow(offset)))
}

# Where each divergent path broke down.
breakdowns <- function(record, columns) {
  transitions <- which(record$transitions$divergent)
  x <- vapply(record$moves[transitions], function(moves) {
    Find(function(move) isTRUE(move$divergent), moves)$breakdown[1, columns]
  }, numeric(length(columns)))
  x <- matrix(x, ncol = length(columns), byrow = TRUE)
  on_page(x, transitions - 1, transitions)
}

# Points in view as `x` and `y`, with the `transition` that they belong to.
on_page <- function(points, times, transitions = times) {
  if (ncol(points) == 1) points <- cbind(times, points)
  data.frame(x = points[, 1], y = points[, 2], transition = transitions)
}

draws_on_page <- function(record, points) {
  walkers <- nrow(record_start(record))
  on_page(points, rep(record$transitions$transition, each = walkers))
}
