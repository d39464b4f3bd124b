# Reading a record: its points, its table and its summary in words.

# The draws as a matrix, in which an ensemble's walkers take turns.
record_points <- function(record) {
  x <- record$draws
  if (is.matrix(x)) {
    return(x)
  }
  names <- list(NULL, dimnames(x)[[3]])
  matrix(aperm(x, c(2, 1, 3)), ncol = dim(x)[[3]], dimnames = names)
}

record_start <- function(record) record$moves[[1]][[1]]$from

#' @export
as.data.frame.mcmclab_record <- function(x, ...) {
  walkers <- nrow(record_start(x))
  table <- x$transitions[rep(x$transitions$transition, each = walkers), ]
  points <- record_points(x)
  if (walkers > 1) {
    before <- rbind(record_start(x), utils::head(points, -walkers))
    table$accepted <- rowSums(points != before) > 0
    table$walker <- rep_len(seq_len(walkers), nrow(table))
  }
  names <- make.unique(c(names(table), colnames(points)))
  stats::setNames(data.frame(table, points, row.names = NULL), names)
}

#' @export
print.mcmclab_record <- function(x, ...) {
  text <- paste0(describe_effort(x), "; ", describe_outcome(x), ".")
  writeLines(strwrap(text, exdent = 2))
  invisible(x)
}

describe_effort <- function(record) {
  costs <- record$transitions$evaluations
  paste0(record$name, ": ", toString(c(
    count_of(length(costs), "transition"),
    if (!anyNA(costs)) count_of(sum(costs), "evaluation")
  )))
}

describe_outcome <- function(record) {
  rate <- 100 * mean(acceptance(record))
  divergences <- sum(record$transitions$divergent, na.rm = TRUE)
  toString(c(
    sprintf("%.1f%% %s", rate, acceptance_word(record)),
    if (can_diverge(record)) count_of(divergences, "divergence")
  ))
}

can_diverge <- function(record) !all(is.na(record$transitions$energy_error))

# For each transition, the share of its updates and walkers that were accepted.
acceptance <- function(record) {
  vapply(record$moves, function(moves) {
    mean(vapply(moves, function(move) {
      if (nrow(move$to) == 1) {
        return(move$accepted)
      }
      mean(rowSums(move$to != move$from, na.rm = TRUE) > 0)
    }, 0))
  }, 0)
}

# Only a sampler that proposes can be said to accept.
acceptance_word <- function(record) {
  proposes <- vapply(record$moves[[1]], \(move) !is.null(move$proposal), NA)
  word <- if (all(proposes)) "accepted" else "moved"
  if (length(proposes) > 1) paste("of updates", word) else word
}
