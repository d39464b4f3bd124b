# Normal scores: increasing maps that make each quantity of a point roughly
# standard normal under the target, whatever its tails. The maps come from a
# pilot sample and are then fixed. Tests compare like with like under the same
# map, so the pilot's error costs a little power and no validity.

# The columns of `pilot` are the quantities.
sample_scorer <- function(pilot) {
  list(
    quantities = data.frame(name = colnames(pilot), kind = "coordinate"),
    knots = lapply(seq_len(ncol(pilot)), function(j) score_knots(pilot[, j])),
    columns = seq_len(ncol(pilot)), dimension = ncol(pilot)
  )
}

# The pilot `x` may be other than exact draws, with its own `density`.
target_scorer <- function(target, names = NULL,
                          x = sample_random(target, pilot_size), density = NULL,
                          whole = is_discrete(space_of(target))) {
  space <- space_of(target)
  colnames(x) <- names <- space$names %||% names %||% column_labels(space)
  values <- followed_values(x, space, whole)
  source <- source_of(target, x)
  pilot <- unname(target_quantities(target, x, source, values, density))
  quantities <- name_quantities(names, source, values)
  varies <- apply(pilot, 2, is_varying)
  varies[setdiff(seq_along(names), informative_columns(space))] <- FALSE
  # A flat density varies by rounding alone.
  density <- length(names) + 1
  varies[density] <- is_varying(round(pilot[, density] - pilot[1, density], 8))
  varies[quantities$kind == "mixture"] <- TRUE

  # Where a source normal only rescales a coordinate, or their radius only
  # reorders the log density, the pair is one quantity: the exact score, plainly
  # named.
  normals <- which(quantities$kind == "source")
  plain <- c(seq_along(normals), if (length(normals) > 0) density)
  exact <- c(normals, if (length(normals) > 0) max(normals) + 1)
  same <- vapply(seq_along(plain), function(i) {
    isFALSE(is.unsorted(pilot[order(pilot[, plain[i]]), exact[i]]))
  }, NA) & varies[plain] & varies[exact]
  columns <- replace(seq_len(ncol(pilot)), plain[same], exact[same])
  keep <- setdiff(which(varies), exact[same])
  list(
    target = target, quantities = quantities[keep, ], columns = columns[keep],
    knots = lapply(columns[keep], function(j) {
      if (j <= density) score_knots(pilot[, j])
    }),
    dimension = if (length(normals) > 0) length(normals) else length(names),
    values = values, masses = c(source$masses, values$mass)
  )
}

# The coordinates, the log density, the source normals, the score of their
# closeness to the origin, the mixture responsibilities, and indicators of the
# followed values.
target_quantities <- function(target, x, source, values, density = NULL) {
  normal <- source$normal
  closeness <- if (!is.null(normal)) {
    -radius_score(rowSums(normal^2), ncol(normal))
  }
  cbind(
    x, density %||% known_density(target, x), normal, closeness, source$shares,
    if (nrow(values) > 0) value_indicators(values, x)
  )
}

name_quantities <- function(names, source, values) {
  normals <- seq_len(ncol(source$normal) %||% 0)
  groups <- list(
    coordinate = names,
    overall = "the log density",
    source = sprintf("underlying normal %d", normals),
    overall = if (length(normals) > 0) "the underlying normals' log density",
    mixture = names(source$masses), value = values$name
  )
  kind <- rep(names(groups), lengths(groups))
  kind[values$column[values$discrete]] <- "discrete"
  # With discrete variables, the log density measures no overall scale.
  if (nrow(values) > 0) kind[kind == "overall"] <- "density"
  list2DF(list(name = flat_values(groups), kind = kind))
}

# Quantities of these kinds are probabilities or indicators, and not scores.
share_kinds <- c("mixture", "value")

# Those of these kinds are the variables themselves.
variable_kinds <- c("coordinate", "discrete")

radius_score <- function(squared_radius, dimension) {
  log_tail <- stats::pchisq(
    squared_radius, dimension,
    lower.tail = FALSE, log.p = TRUE
  )
  stats::qnorm(log_tail, lower.tail = FALSE, log.p = TRUE)
}

# Pilot quantiles and their scores. Tied values share their middle rank.
score_knots <- function(values) {
  sorted <- sort.int(bound_values(values, 1e300), method = "quick")
  n <- length(sorted)
  at <- unique(sorted[ceiling(n * stats::pnorm(seq(-3.5, 3.5, by = 0.25)))])
  below <- findInterval(at, sorted, left.open = TRUE)
  middle <- (below + findInterval(at, sorted)) / 2
  list(at = at, score = stats::qnorm(middle / n))
}

# The n by quantities matrix of scores at the points `x`. The uniforms `u`
# choose the mixture components through which points go back to their source.
point_scores <- function(map, x, u = stats::runif(nrow(x)), density = NULL) {
  target <- map$target
  if (!is.null(target)) {
    source <- source_of(target, x, u)
    x <- target_quantities(target, x, source, map$values, density)
  }
  storage.mode(x) <- "double"
  scores <- .Call(C_normal_scores, x, as.integer(map$columns), map$knots)
  colnames(scores) <- map$quantities$name
  scores
}
