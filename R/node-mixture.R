#' Mix or join distributions
#'
#' `mix()` gives a mixture of distributions of one dimension. `independent()`
#' gives the joint distribution of independent parts, with their coordinates
#' side by side.
#'
#' @param ... Distributions, or one list of them. In `independent()`, their
#'   names [name the variables][variable_names]. A mixture has the variables of
#'   its components, if those that are named agree.
#' @param weights One non-negative weight a component, normalised to sum to 1,
#'   or for two components a [directional_weight()]. By default they are equal.
#' @return A [distribution].
#' @inherit distribution references
#' @examples
#' far <- std_normal(2) |> transform_shift(c(6, 0))
#' modes <- mix(std_normal(2), far, weights = c(3, 1))
#' mean(modes)
#'
#' joint <- independent(beta = std_normal(2), tau = prior_half_cauchy(1))
#' sample_random(joint, 3)
#' @export
mix <- function(..., weights = NULL) {
  parts <- as_parts(list(...), needs = "constant")
  nodes <- lapply(parts, node_of)
  assert_comparable(nodes)
  if (is.list(weights) && inherits(weights, "mcmclab_directional_weight")) {
    weights <- directional_weight(weights$direction)
    node <- directional_node(nodes, weights$direction)
  } else {
    if (!is.null(weights)) {
      weights <- as_numbers(weights, length(parts), min = 0)
    }
    node <- mixture_node(nodes, weights %||% rep(1, length(parts)))
  }
  arguments <- if (is.null(weights)) list() else list(weights = weights)
  new_distribution("mix", arguments, node, parts)
}

# Densities can be added only if they are with respect to one measure.
assert_comparable <- function(nodes) {
  sizes <- gathered(nodes, "dimension")
  if (any(sizes != sizes[[1]])) {
    abort_argument(
      "...", "distributions of one dimension",
      paste("of dimensions", toString(unique(sizes), width = 60))
    )
  }
  if (names_clash(nodes)) {
    abort_argument(
      "...", "distributions that have their variables in one order",
      "ones that have the same name in different places"
    )
  }
  if ("volume" %in% gathered(nodes, "lacks")) {
    domains <- lapply(nodes, domains_of)
    if (length(unique(lapply(domains, measure_of))) > 1) {
      types <- unique(gathered(do.call(c, domains), "type"))
      abort_argument(
        "...", "distributions whose variables are alike",
        paste("a mixture of", list_words(chartr("_", " ", types)), "ones")
      )
    }
  }
}

distinct_layouts <- function(nodes) {
  layouts <- lapply(nodes, `[[`, "layout")
  unique(layouts[lengths(layouts) > 0])
}

names_clash <- function(nodes) {
  layouts <- distinct_layouts(nodes)
  if (length(layouts) < 2) {
    return(FALSE)
  }
  names <- lapply(layouts, function(layout) space_like(layout$like)$names)
  places <- sequence(lengths(names))
  any(places != places[match(unlist(names), unlist(names))])
}

common_layout <- function(nodes) {
  layouts <- distinct_layouts(nodes)
  if (length(layouts) == 1) layouts[[1]]
}

mixture_node <- function(parts, weights) {
  if (all(weights == 0)) {
    abort_argument("weights", "positive for some component", "all zero")
  }
  weights <- proportions(weights / max(weights))
  cumulative <- cumsum(weights)
  live <- which(weights > 0)
  cumulative[max(live):length(weights)] <- Inf
  new_node(
    "mixture_node", "mixture", parts[[1]]$dimension,
    list(weights = weights, logs = log(weights), cumulative = cumulative),
    parts,
    layout = common_layout(parts), live = live
  )
}

# The components that can occur, and their weights.
live_parts <- function(node) node$parts[node$live]
live_weights <- function(node) node$params$weights[node$live]

#' @export
support_box.mixture_node <- function(node) {
  box_union(lapply(live_parts(node), support_box))
}

#' @export
domains_of.mixture_node <- function(node) {
  if ("volume" %in% node$lacks) common_domains(node$parts) else NextMethod()
}

#' @export
moments_of.mixture_node <- function(node, spread) {
  parts <- all_known(live_parts(node), moments_of, spread)
  if (!is.null(parts)) mixture_moments(parts, live_weights(node), spread)
}

#' @export
marginals_of.mixture_node <- function(node, coordinates) {
  each <- all_known(live_parts(node), marginals_of, coordinates)
  if (!is.null(each)) {
    lapply(seq_along(coordinates), function(k) {
      mixture_marginal(lapply(each, `[[`, k), live_weights(node))
    })
  }
}

#' @export
projection_of.mixture_node <- function(node, direction, offset = 0) {
  each <- all_known(live_parts(node), projection_of, direction, offset)
  if (!is.null(each)) pooled_normals(each, live_weights(node))
}

#' @export
source_size.mixture_node <- function(node) {
  sizes <- unique(vapply(node$parts, source_size, 0L))
  if (length(sizes) == 1) sizes else NA_integer_
}

# Given its component, drawn here by responsibility, a point follows that
# component exactly.
#' @export
to_source.mixture_node <- function(node, x, u) {
  shares <- .Call(C_responsibilities, node, x)
  chosen <- rep(1L, nrow(x))
  below <- 0
  for (k in seq_len(ncol(shares) - 1)) {
    below <- below + shares[, k]
    chosen <- chosen + (below <= u)
  }
  u <- fresh_uniforms(u, 0)
  normal <- matrix(NA_real_, nrow(x), source_size(node$parts[[1]]))
  for (rows in split(seq_along(chosen), chosen)) {
    part <- node$parts[[chosen[[rows[[1]]]]]]
    normal[rows, ] <- to_source(part, x[rows, , drop = FALSE], u[rows])
  }
  normal
}

# The shares of its own components, then those inside each.
#' @export
shares_of.mixture_node <- function(node, x, prefix) {
  shares <- .Call(C_responsibilities, node, x)
  own <- list(
    shares = shares[, node$live, drop = FALSE],
    masses = stats::setNames(live_weights(node), paste0(prefix, node$live))
  )
  nested <- lapply(node$live, function(k) {
    inner <- shares_of(node$parts[[k]], x, paste0(prefix, k, "."))
    if (!is.null(inner)) {
      inner$shares[which(shares[, k] == 0), ] <- 0
      Map(`*`, inner, list(shares[, k], node$params$weights[[k]]))
    }
  })
  bind_shares(c(if (length(node$live) > 1) list(own), nested))
}

bind_shares <- function(groups) {
  masses <- unlist(lapply(groups, `[[`, "masses"))
  if (!is.null(masses)) {
    shares <- do.call(cbind, lapply(groups, `[[`, "shares"))
    list(shares = shares, masses = masses)
  }
}

# Components with one support are unconstrained apart, where a law may have an
# exact form on the log scale.
#' @export
unconstrained.mixture_node <- function(node) {
  if (length(unique(lapply(node$parts, domains_of))) > 1) {
    return(NextMethod())
  }
  mixture_node(lapply(node$parts, unconstrained), node$params$weights)
}

#' @export
sobol_sum.mixture_node <- function(node, f, count, skip, key) {
  sums <- vapply(live_parts(node), sobol_sum, 0, f, count, skip, key)
  sum(live_weights(node) * sums)
}

#' @export
stan_terms.mixture_node <- function(node, x, stan) {
  stan_mixture(
    live_parts(node), stan_code("log(%s)", live_weights(node)), x, stan
  )
}

stan_mixture <- function(parts, log_weights, x, stan) {
  components <- unlist(Map(function(part, log_weight) {
    terms <- with_guards(stan, stan_terms(part, x, stan))
    stan_local(stan, "real", "component", stan_sum(c(log_weight, terms)))
  }, parts, log_weights))
  sprintf("log_sum_exp([%s]')", toString(components))
}
