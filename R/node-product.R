#' @rdname mix
#' @export
independent <- function(...) {
  parts <- as_parts(list(...))
  node <- product_node(lapply(parts, node_of), rlang::names2(parts))
  new_distribution("independent", list(), node, parts)
}

as_parts <- function(parts, needs = NULL) {
  listed <- length(parts) == 1 && is.list(parts[[1]])
  if (listed && !is_distribution(parts[[1]])) parts <- c(unclass(parts[[1]]))
  if (length(parts) == 0) {
    abort_argument("...", "one or more distributions", "empty")
  }
  total <- 0
  for (k in seq_along(parts)) {
    total <- total + node_of(parts[[k]], needs, paste0("..", k))$extent[[1]]
    assert_within(total, max_parts, "parts, counting each reuse")
  }
  parts
}

product_node <- function(parts, tags) {
  sizes <- gathered(parts, "dimension")
  assert_within(sum(as.double(sizes)), max_dimension, "dimensions")
  new_node(
    "product_node", "independent", sum(sizes),
    parts = parts, layout = product_layout(parts, tags), tags = tags
  )
}

# A part without a tag keeps its own variables, or is named by its place.
product_layout <- function(parts, tags) {
  likes <- lapply(parts, function(part) part$layout$like)
  named <- vapply(likes, has_distinct_names, NA)
  if (all(tags == "") && !any(named)) {
    return(NULL)
  }
  variables <- do.call(c, unname(Map(function(part, like, named, tag, k) {
    if (named) like <- as.list(like)
    if (named && tag == "") {
      return(like)
    }
    name <- if (tag == "") paste0("x", k) else tag
    stats::setNames(list(like %||% numeric(part$dimension)), name)
  }, parts, likes, named, tags, seq_along(parts))))
  names(variables) <- make.unique(names(variables), "_")
  list(like = variables, flat = TRUE)
}

part_columns <- function(node) {
  columns_by_size(gathered(node$parts, "dimension"))
}

#' @export
support_box.product_node <- function(node) {
  boxes <- all_known(node$parts, support_box)
  if (!is.null(boxes)) do.call(cbind, boxes)
}

#' @export
domains_of.product_node <- function(node) {
  do.call(c, lapply(node$parts, domains_of))
}

#' @export
moments_of.product_node <- function(node, spread) {
  parts <- all_known(node$parts, moments_of, spread)
  if (is.null(parts)) {
    return(NULL)
  }
  variances <- if (spread) lapply(parts, `[[`, "variance")
  variance <- unlist(variances)
  if (any(vapply(variances, is.matrix, TRUE))) {
    variance <- matrix(0, node$dimension, node$dimension)
    columns <- part_columns(node)
    for (k in seq_along(parts)) {
      variance[columns[[k]], columns[[k]]] <- as_covariance(variances[[k]])
    }
  }
  list(
    mean = gathered(parts, "mean"), variance = variance,
    shape = parts[[1]]$shape
  )
}

#' @export
marginals_of.product_node <- function(node, coordinates) {
  starts <- cumsum(c(0, gathered(node$parts, "dimension")))
  owner <- findInterval(coordinates - 1, starts)
  groups <- split(seq_along(owner), owner)
  found <- all_known(groups, function(at) {
    k <- owner[[at[[1]]]]
    marginals_of(node$parts[[k]], coordinates[at] - starts[[k]])
  })
  do.call(c, unname(as.list(found)))[order(unlist(groups))]
}

# Sums of mixtures would have too many components.
#' @export
projection_of.product_node <- function(node, direction, offset = 0) {
  directions <- lapply(part_columns(node), function(own) direction[own])
  each <- Map(projection_of, node$parts, directions)
  if (all(lengths(lapply(each, `[[`, "mean")) == 1)) {
    list(
      mean = offset + sum(gathered(each, "mean")),
      sd = euclidean_norm(gathered(each, "sd")), weight = 1
    )
  }
}

#' @export
source_size.product_node <- function(node) {
  sum(vapply(node$parts, source_size, 0L))
}

#' @export
to_source.product_node <- function(node, x, u) {
  do.call(cbind, Map(function(part, own, k) {
    to_source(part, x[, own, drop = FALSE], fresh_uniforms(u, k))
  }, node$parts, part_columns(node), seq_along(node$parts)))
}

#' @export
shares_of.product_node <- function(node, x, prefix) {
  owners <- ifelse(
    node$tags == "", paste("part", seq_along(node$tags)), node$tags
  )
  bind_shares(Map(function(part, own, owner) {
    shares_of(part, x[, own, drop = FALSE], paste0(owner, "'s ", prefix))
  }, node$parts, part_columns(node), owners))
}

#' @export
unconstrained.product_node <- function(node) {
  product_node(lapply(node$parts, unconstrained), node$tags)
}

#' @export
stan_terms.product_node <- function(node, x, stan) {
  unlist(Map(function(part, own) {
    stan_terms(part, x[own, ], stan)
  }, node$parts, part_columns(node)))
}
