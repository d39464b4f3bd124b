# There are too many products of scores to test them all on every draw. Those
# that look most wrong in some of the draws are added to the features, and the
# search is paid for by counting every candidate as tested.

# `exact` holds scores under the target, where its scores are not independent.
with_suspects <- function(map, scores, exact = NULL) {
  columns <- source_columns(map)
  size <- length(columns)
  if (size < 2 || size > 2000) {
    return(map)
  }
  strongest <- function(products, work, budget) {
    some <- function(z) {
      rows <- spaced_rows(nrow(z), ceiling(budget / work))
      z <- bound_values(z[rows, columns, drop = FALSE], score_limit)
      products(z) / length(rows)
    }
    strength <- abs(some(scores) - if (is.null(exact)) 0 else some(exact))
    top <- order(strength, decreasing = TRUE, na.last = NA)
    list(
      at = arrayInd(utils::head(top, most_suspects), dim(strength)),
      among = length(top)
    )
  }
  names <- map$quantities$name
  found <- rbind(
    if (size > all_pairs_limit) suspect_pairs(strongest, columns, names),
    if (size <= 128) suspect_shapes(strongest, columns, names),
    if (size > 2 && size <= 32) suspect_triples(strongest, columns, names)
  )
  found <- found[!found$statistic %in% map$features$statistic, ]
  map$features$weight <- map$features$weight * (1 - 3 * search_share)
  map$features <- stack_tables(map$features, list2DF(c(found, list(
    dimension = rep(map$dimension, nrow(found)), mean = rep(NA, nrow(found))
  ))))
  map
}

suspect_pairs <- function(strongest, columns, names) {
  size <- length(columns)
  top <- strongest(\(z) replace(crossprod(z), !upper.tri(diag(size)), NA),
    work = size^2, budget = 4e8
  )
  pairs <- matrix(columns[top$at], ncol = 2)
  found <- pair_features(names, pairs, "location", "location")
  cbind(found, weight = search_share / top$among)
}

# Products of higher powers of two scores.
suspect_shapes <- function(strongest, columns, names) {
  size <- length(columns)
  shapes <- names(shape_words)[seq_len(if (size > fine_detail_limit) 2 else 4)]
  column <- rep(columns, length(shapes))
  shape <- rep(shapes, each = size)
  linear <- shape == "location"
  skipped <- outer(column, column, `>=`) | outer(linear, linear, `&`)
  top <- strongest(function(z) {
    replace(crossprod(matrix(shape_values(c(z), shapes), nrow(z))), skipped, NA)
  }, work = length(column)^2, budget = 2e6 + 150 * length(column)^2)
  found <- pair_features(
    names, matrix(column[top$at], ncol = 2), shape[top$at[, 1]],
    shape[top$at[, 2]]
  )
  cbind(found, weight = search_share / top$among)
}

suspect_triples <- function(strongest, columns, names) {
  size <- length(columns)
  pairs <- pairs_of(seq_len(size), Inf)
  top <- strongest(function(z) {
    products <- z[, pairs[, 1], drop = FALSE] * z[, pairs[, 2], drop = FALSE]
    replace(crossprod(products, z), outer(pairs[, 2], 1:size, `>=`), NA)
  }, work = size * nrow(pairs) + 200, budget = 1e6 + 100 * size^3)
  pairs <- matrix(columns[pairs[top$at[, 1], ]], ncol = 2)
  found <- pair_features(names, pairs, "location", "location")
  found$third <- columns[top$at[, 2]]
  found$quantity <- paste(found$quantity, "and", names[found$third])
  found$statistic <- paste("mean product of", found$quantity)
  found$aspect <- "dependence"
  found$bound <- found$bound * score_limit
  cbind(found, weight = search_share / top$among)
}
