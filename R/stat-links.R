# Statistics that link variables. In a hierarchy, a wrong update of some effects
# or of their variance barely moves either alone, and shows at once in the size
# of the effects measured in that variance.

# For each array among the packed `pilot` points whose size some scalars
# predict: its `columns`, the column of the scalar at its `centre` if any, and
# the `slopes` of its log size on the logs of the positive scalars `scales`.
find_links <- function(pilot, space) {
  variables <- column_variables(space)
  groups <- split(seq_along(variables), factor(variables, unique(variables)))
  smooth <- function(own) !all(holds_whole_numbers(pilot[, own, drop = FALSE]))
  scalars <- utils::head(groups[lengths(groups) == 1], most_linked)
  scalars <- unlist(Filter(smooth, scalars))
  scales <- scalars[colSums(pilot[, scalars, drop = FALSE] <= 0) == 0]
  if (length(scales) == 0) {
    return(list())
  }
  arrays <- utils::head(groups[lengths(groups) > 1], most_linked)
  links <- lapply(
    Filter(smooth, arrays), fit_link, pilot, setdiff(scalars, scales), scales
  )
  Filter(Negate(is.null), links)
}

fit_link <- function(columns, pilot, centres, scales) {
  candidates <- lapply(c(list(NULL), centres), function(centre) {
    list(columns = columns, centre = centre)
  })
  sizes <- vapply(candidates, log_size, numeric(nrow(pilot)), pilot)
  best <- which.min(colMeans(sizes))
  size <- sizes[, best] - mean(sizes[, best])
  logs <- scale(safe_log(pilot[, scales, drop = FALSE]), scale = FALSE)
  # A scale counts if it is beyond doubt, so that a link has a plain name.
  t <- abs(crossprod(logs, size)) / sqrt(colMeans(logs^2) * sum(size^2))
  kept <- which(t > 5)
  if (length(kept) > 0) {
    slopes <- ridge(logs[, kept, drop = FALSE], size)
    c(candidates[[best]], list(scales = scales[kept], slopes = slopes))
  }
}

safe_log <- function(x) log(bound_values(pmax(x, 1e-300), 1e300))

log_size <- function(link, x) {
  centre <- if (is.null(link$centre)) 0 else x[, link$centre]
  safe_log(rowMeans((x[, link$columns, drop = FALSE] - centre)^2))
}

# Two columns for each link: the standardised size, and the log of its scale.
link_values <- function(links, x) {
  do.call(cbind, lapply(links, function(link) {
    scale <- safe_log(x[, link$scales, drop = FALSE]) %*% link$slopes
    cbind(log_size(link, x) - scale, scale)
  }))
}

# A map of features with those of the links added, whose scores follow its own.
with_links <- function(map, pilot, space) {
  map$links <- find_links(pilot, space)
  if (length(map$links) == 0) {
    return(map)
  }
  values <- link_values(map$links, pilot)
  colnames(values) <- unlist(Map(function(link, name) {
    scales <- name_some(names(link$scales))
    c(paste("the standardised size of", name), paste("the log of", scales))
  }, map$links, names(map$links)))
  pairs <- matrix(seq_len(ncol(values)), ncol = 2, byrow = TRUE)
  map$link_map <- sample_features(values, pairs)
  added <- map$link_map$features
  added <- added[added$column %in% pairs[, 1] &
                   added$aspect %in% c("location", "spread", "correlation"), ]
  added$kind <- "link"
  before <- nrow(map$quantities)
  added$column <- added$column + before
  added$partner <- added$partner + before * (added$partner > 0)
  map$features$weight <- map$features$weight * (1 - link_weight)
  map$features <- add_features(map$features, added, link_weight / nrow(added))
  map
}

# The `scores` of packed points `x`, and after them those of the map's links.
with_link_scores <- function(scores, map, x) {
  if (length(map$links) == 0) {
    return(scores)
  }
  cbind(scores, point_scores(map$link_map, link_values(map$links, x)))
}
