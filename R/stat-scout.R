# Among many coordinates there are too many pairs to bet on. So a scout watches
# them all on a share of the chains, and hands the game any that drift. The game
# stays fair, since a pair is bet on only in later rounds.

# A scout for the scores in `columns`, or NULL if every pair has its features.
new_scout <- function(columns) {
  size <- length(columns)
  if (size <= fine_detail_limit || size > most_scouted) {
    return(NULL)
  }
  shapes <- c("location", if (size <= most_scouted / 10) "spread")
  width <- size * length(shapes)
  list(
    columns = columns, shapes = shapes, drift = 0, slots = scouted_pairs,
    rows_left = scouting_work / width^2
  )
}

is_scouting <- function(scout) {
  !is.null(scout) && scout$rows_left > 0 && scout$slots > 0
}

# What the scout sees of the scores at the `start` and `end` of some chains.
sighting <- function(scout, start, end) {
  if (is_scouting(scout)) {
    rows <- seq_len(min(nrow(start), ceiling(scout$rows_left / 8)))
    lapply(list(start = start, end = end), function(scores) {
      z <- scores[rows, scout$columns, drop = FALSE]
      matrix(shape_values(c(z), scout$shapes), length(rows))
    })
  }
}

note_sightings <- function(scout, sightings) {
  for (seen in sightings) {
    if (scout$rows_left <= 0) break
    scout$drift <- scout$drift + crossprod(seen$end) - crossprod(seen$start)
    scout$rows_left <- scout$rows_left - nrow(seen$end)
  }
  scout
}

# Features for the pairs that have drifted further than chance takes any, and
# that the map lacks.
suspect_features <- function(scout, map) {
  size <- length(scout$columns)
  column <- rep(scout$columns, length(scout$shapes))
  shape <- rep(scout$shapes, each = size)
  drift <- abs(scout$drift)
  pairs <- which(upper.tri(drift) & outer(column, column, `!=`))
  drift <- drift[pairs]
  typical <- stats::median(drift[drift > 0]) / stats::qnorm(0.75)
  far <- which(drift > typical * stats::qnorm(1 - 0.05 / length(pairs)))
  far <- utils::head(far[order(-drift[far])], scouted_pairs)
  index <- arrayInd(pairs[far], dim(scout$drift))
  found <- do.call(rbind, lapply(seq_along(far), function(k) {
    both <- index[k, ]
    pair_features(
      map$quantities$name, rbind(column[both]), shape[both[1]], shape[both[2]]
    )
  }))
  # A few a round, so that later and better evidence finds a slot too.
  fresh <- !found$statistic %in% map$features$statistic
  if (any(fresh)) utils::head(found[fresh, ], min(scout$slots, 2))
}
