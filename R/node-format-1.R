# The migration of format 1, which saved the tree of nodes. Each had a `kind`,
# its `params` and `parts`, and a `label`: its whole printed text, or the two
# texts that went around those of its parts.

from_format_1 <- function(old) {
  steps <- list()
  while (length(old$parts) == 1 && isTRUE(old$kind %in% format_1_maps) &&
           !is_format_1_unconstrained(old)) {
    steps <- c(list(old), steps)
    old <- format_1_source(old)
  }
  dist <- if (is_format_1_unconstrained(old)) {
    # Only the result of unconstraining was saved, and the text of its call.
    printed_as(list(from_format_1(replace(old, "label", ""))), old$label)
  } else {
    format_1_base(old, lapply(old$parts, from_format_1))
  }
  Reduce(format_1_step, steps, dist)
}

format_1_maps <- c(
  "shift", "scale", "linear", "elongate", "funnel", "banana", "bounds", "custom"
)

is_format_1_unconstrained <- function(old) {
  length(old$label) == 1 && endsWith(old$label, "|> transform_unconstrain()")
}

# A distribution that prints as `text`, and may lose its variables' names.
printed_as <- function(parts, text, named = TRUE) {
  stopifnot(rlang::is_string(text), length(parts) == 1)
  node <- node_of(parts[[1]])
  if (!named) node["layout"] <- list(NULL)
  new_distribution("printed_as", list(text = text, named = named), node, parts)
}

saved_text <- function(dist) {
  if (dist$constructor == "printed_as") dist$arguments$text
}

# A transform about a centre was three nodes, of which the last had the text.
is_format_1_centered <- function(old) {
  identical(old$kind, "shift") && isTRUE(grepl("center = ", old$label[2]))
}

format_1_source <- function(old) {
  for (k in seq_len(1 + 2 * is_format_1_centered(old))) old <- old$parts[[1]]
  old
}

format_1_base <- function(old, parts) {
  params <- old$params
  # Names meant nothing, and a mixture took its components by position.
  if (!identical(old$kind, "independent") &&
        names_clash(lapply(parts, node_of))) {
    parts <- lapply(parts, \(part) printed_as(list(part), format(part), FALSE))
  }
  switch(old$kind,
    normal = std_normal(old$dimension),
    dirichlet = prior_dirichlet(params$alpha),
    log_ratio = transform_unconstrain(prior_dirichlet(params$alpha)),
    log_gamma = transform_unconstrain(prior_gig(params$shape, 0, 2)),
    independent = independent(parts),
    mixture = mix(parts, weights = format_1_weights(params$weights, old$label)),
    directional = mix(parts, weights = directional_weight(params$direction)),
    do.call(format_1_priors[[old$kind]], params, quote = TRUE)
  )
}

format_1_priors <- c(
  truncnorm = "prior_truncated_normal", hnorm = "prior_half_normal",
  hcauchy = "prior_half_cauchy", ht = "prior_half_t", gig = "prior_gig",
  invgauss = "prior_inverse_gaussian", pg = "prior_polya_gamma"
)

# Weights were saved normalised, and printed as the user gave them.
format_1_weights <- function(weights, label) {
  if (identical(label, c("mix", "")) && all(weights == weights[[1]])) {
    return(NULL)
  }
  text <- sub(".*= (c[(])?", "", label[2])
  given <- parse_numbers(strsplit(text, "[,)]")[[1]])
  agree <- isTRUE(all.equal(proportions(given), weights, tolerance = 1e-13))
  if (agree) given else weights
}

format_1_step <- function(dist, old) {
  # One number was saved recycled, and a diagonal matrix as its diagonal.
  as_given <- function(x) {
    if (isTRUE(grepl("matrix", old$label[2]))) {
      diag(x, length(x))
    } else if (any(x != x[[1]], grepl("c[(]|numbers", old$label[2]))) {
      x
    } else {
      x[[1]]
    }
  }
  centered <- is_format_1_centered(old)
  center <- if (centered) as_given(old$params$b) else 0
  map <- if (centered) old$parts[[1]] else old
  params <- map$params
  switch(map$kind,
    shift = transform_shift(dist, as_given(params$b)),
    scale = transform_linear(dist, as_given(params$A)),
    linear = transform_linear(dist, params$A),
    elongate = transform_elongate(dist, params$k, center),
    funnel = transform_funnel(dist, center),
    banana = transform_banana(dist, params$curvature, center),
    bounds = transform_unconstrain(dist),
    custom = do.call(transform_custom, c(list(dist), params), quote = TRUE)
  )
}
