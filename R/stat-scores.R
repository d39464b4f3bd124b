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

target_scorer <- function(target, names = NULL) {
  if (is.null(names)) names <- paste0("x", seq_len(dimension(target)))
  x <- sample_random(target, pilot_size)
  source <- pull_back(target, x)
  pilot <- unname(target_quantities(target, x, source = source))
  quantities <- name_quantities(names, source)
  varies <- apply(pilot, 2, is_varying)
  # A flat density varies by rounding alone.
  density <- length(names) + 1
  varies[density] <- is_varying(round(pilot[, density] - pilot[1, density], 8))
  varies[quantities$kind == "mixture"] <- TRUE

  # Where pulling back only rescales a coordinate, or the radius only reorders
  # the log density, the pair is one quantity: the exact score, plainly named.
  pulled <- which(quantities$kind == "pulled back")
  plain <- c(seq_along(pulled), if (length(pulled) > 0) density)
  exact <- c(pulled, if (length(pulled) > 0) max(pulled) + 1)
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
    dimension = if (length(pulled) > 0) length(pulled) else length(names),
    masses = source$masses
  )
}

# The coordinates, the log density, the pulled-back coordinates, the score of
# their closeness to the origin, and the mixture responsibilities.
target_quantities <- function(target, x, source, density = NULL) {
  if (is.null(density)) density <- log_density(target, x)
  normal <- source$normal
  closeness <- if (!is.null(normal)) {
    -radius_score(rowSums(normal^2), ncol(normal))
  }
  cbind(x, density, normal, closeness, source$shares)
}

name_quantities <- function(names, source) {
  pulled <- seq_len(if (is.null(source$normal)) 0 else ncol(source$normal))
  groups <- list(
    coordinate = names,
    overall = "the log density",
    `pulled back` = sprintf("pulled-back coordinate %d", pulled),
    overall = if (length(pulled) > 0) "the pulled-back log density",
    mixture = colnames(source$shares)
  )
  data.frame(
    name = unlist(groups, use.names = FALSE),
    kind = rep(names(groups), lengths(groups))
  )
}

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
# choose the mixture components through which points are pulled back.
point_scores <- function(map, x, u = stats::runif(nrow(x)), density = NULL) {
  target <- map$target
  if (!is.null(target)) {
    x <- target_quantities(target, x, pull_back(target, x, u), density)
  }
  storage.mode(x) <- "double"
  scores <- .Call(C_normal_scores, x, as.integer(map$columns), map$knots)
  colnames(scores) <- map$quantities$name
  scores
}
