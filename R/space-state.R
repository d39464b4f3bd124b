# The numbers in a sweep's state. Unlike a point, a state may hold anything
# beside its variables, and code may change an entry's type or dimensions as it
# goes. The layout has the entries that are numbers of one length in all of
# `states`; the paths of the rest are `others`.
state_layout <- function(states) {
  paths <- entry_paths(states[[1]])
  sizes <- vapply(paths, function(path) {
    sizes <- vapply(states, function(state) {
      entry <- state_entry(state, path)
      if (is_numbers(entry) || is.factor(entry)) length(entry) else 0L
    }, 0L)
    if (all(sizes == sizes[1])) sizes[1] else 0L
  }, 0L)
  kept <- sizes > 0
  list(
    paths = paths[kept], others = paths[!kept], size = sum(sizes),
    entry = rep(seq_len(sum(kept)), sizes[kept]),
    columns = unname(split(seq_len(sum(sizes)), rep(seq_along(sizes), sizes)))
  )
}

# A path is a list of names or positions.
entry_paths <- function(x, path = list()) {
  if (!is.list(x)) {
    return(list(path))
  }
  keys <- if (has_distinct_names(x)) names(x) else seq_along(x)
  do.call(c, c(list(list()), lapply(keys, function(key) {
    entry_paths(x[[key]], c(path, key))
  })))
}

state_entry <- function(state, path) {
  for (key in path) state <- if (is.list(state)) state[key][[1]]
  state
}

with_entry <- function(state, path, value) {
  if (length(path) == 0) {
    return(value)
  }
  state[[path[[1]]]] <- with_entry(state[[path[[1]]]], path[-1], value)
  state
}

state_values <- function(layout, state) {
  entries <- lapply(layout$paths, state_entry, state = state)
  as.double(unlist(lapply(entries, unclass), use.names = FALSE))
}

# Entries keep their attributes, and their type where the values allow.
with_values <- function(layout, state, values,
                        old = state_values(layout, state)) {
  changed <- is.na(values) | is.na(old) | values != old
  for (i in unique(layout$entry[changed])) {
    entry <- state_entry(state, layout$paths[[i]])
    new <- values[layout$columns[[i]]]
    typed <- suppressWarnings(as.vector(new, typeof(entry)))
    if (all(typed == new | is.na(new)) %in% TRUE) new <- typed
    attributes(new) <- attributes(entry)
    state <- with_entry(state, layout$paths[[i]], new)
  }
  state
}

# For each number, the name of its variable and its own label, such as "beta"
# and "beta[2]". The elements of a named vector are variables themselves.
state_names <- function(layout, state) {
  if (!is.list(state) && has_distinct_names(state)) {
    labels <- names(state)
    return(list(variable = sub("\\[.*$", "", labels), label = labels))
  }
  keys <- lapply(layout$paths, function(path) {
    named <- vapply(path, is.character, NA)
    list(
      variable = if (any(named)) paste(path[named], collapse = "$") else "x",
      index = paste(sprintf("[[%d]]", as.integer(path[!named])), collapse = "")
    )
  })
  labels <- Map(function(key, path) {
    entry <- state_entry(state, path)
    index <- arrayInd(seq_along(entry), dim(entry) %||% length(entry))
    index <- paste0("[", do.call(paste, c(asplit(index, 2), sep = ",")), "]")
    paste0(key$variable, key$index, if (length(entry) > 1) index)
  }, keys, layout$paths)
  list(
    variable = gathered(keys, "variable")[layout$entry], label = unlist(labels)
  )
}
