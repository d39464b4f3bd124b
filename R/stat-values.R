# A discrete variable is tested by the masses of its values.

# The values to follow, from a `pilot` of packed points of a space: a table of
# each one's `column`, `value`, `name` and `mass` in the pilot. Of two values,
# the greater says it all. A column counts as `discrete` only if the pilot shows
# it to take few values; the commonest ones of any other count are followed too.
followed_values <- function(pilot, space, whole = is_discrete(space),
                            levels = column_levels(space)) {
  labels <- colnames(pilot) %||% column_labels(space)
  rows <- lapply(which(whole), function(j) {
    values <- sort(unique(pilot[, j]))
    counts <- tabulate(match(pilot[, j], values))
    kept <- if (length(values) > 2) {
      utils::head(order(-counts), few_values)
    } else {
      seq_along(values)[-1]
    }
    text <- names(levels[[j]])[match(values[kept], levels[[j]])] %||%
      sprintf("%.12g", values[kept])
    list(
      column = rep(j, length(kept)), value = values[kept],
      name = sprintf("%s = %s", labels[j], text),
      mass = counts[kept] / nrow(pilot),
      discrete = rep(length(values) <= few_values, length(kept))
    )
  })
  empty <- list(
    column = integer(), value = numeric(), name = character(),
    mass = numeric(), discrete = logical()
  )
  list2DF(do.call(Map, c(list(c, empty), rows)))
}

# Whether each row of `x` has each of the followed `values`, as 0 or 1.
value_indicators <- function(values, x) {
  hits <- x[, values$column, drop = FALSE] == rep(values$value, each = nrow(x))
  matrix(as.double(hits), nrow(x), dimnames = list(NULL, values$name))
}

# A function for a prior declares no domain, so its draws must show it.
holds_whole_numbers <- function(pilot) colSums(pilot != round(pilot)) == 0
