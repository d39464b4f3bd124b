# A source under a chain of maps, innermost first. The chain is kept flat, since
# R's stack holds only a few hundred calls.

mapped_node <- function(source, maps) {
  if (length(maps) == 0) {
    return(source)
  }
  inner <- if (is.null(source$maps)) source else source$parts[[1]]
  node <- new_node(
    "mapped_node", "", source$dimension,
    parts = list(inner), maps = c(source$maps, maps), layout = source$layout
  )
  node["counts"] <- list(source$counts)
  node
}

# Splits off the longest run of outer maps for which `f` has an answer: a list
# of those `answers`, innermost first, and the `inner` node under them.
peel <- function(node, f) {
  kept <- length(node$maps)
  answers <- list()
  while (kept > 0 && !is.null(answer <- f(node$maps[[kept]]))) {
    answers <- c(list(answer), answers)
    kept <- kept - 1
  }
  inner <- mapped_node(node$parts[[1]], node$maps[seq_len(kept)])
  list(answers = answers, inner = inner, bare = kept == 0)
}

#' @export
support_box.mapped_node <- function(node) {
  box <- support_box(node$parts[[1]])
  for (map in node$maps) box <- if (!is.null(box)) box_image(map, box)
  box
}

#' @export
moments_of.mapped_node <- function(node, spread) {
  chain <- peel(node, as_affine)
  maps <- chain$inner$maps
  moments <- if (chain$bare) {
    moments_of(chain$inner, spread)
  } else {
    source <- mapped_node(node$parts[[1]], utils::head(maps, -1))
    image_moments(maps[[length(maps)]], source, spread)
  }
  if (!is.null(moments)) affine_moments(moments, chain$answers, spread)
}

#' @export
projection_of.mapped_node <- function(node, direction, offset = 0) {
  chain <- peel(node, as_affine)
  if (chain$bare) {
    form <- affine_form(list(a = direction, b = offset), chain$answers)
    projection_of(chain$inner, form$a, form$b)
  }
}

# Outer maps that act on each coordinate alone carry its law along. Under them,
# only a linear map of normals is known.
#' @export
marginals_of.mapped_node <- function(node, coordinates) {
  chain <- peel(node, function(map) {
    if (map$dimension == 1) {
      return(rep(list(map), length(coordinates)))
    }
    all_known(coordinates, coordinate_map, map = map)
  })
  laws <- if (chain$bare) {
    marginals_of(chain$inner, coordinates)
  } else {
    all_known(coordinates, function(j) {
      axis <- replace(numeric(node$dimension), j, 1)
      normals <- projection_of(chain$inner, axis)
      if (!is.null(normals)) do.call(normal_marginal, normals)
    })
  }
  if (!is.null(laws)) {
    all_known(seq_along(laws), function(k) {
      mapped_marginal(laws[[k]], lapply(chain$answers, `[[`, k))
    })
  }
}

# The law of a variable after `maps` of dimension 1, if their directions are
# known. Normals stay normals for as long as they can.
mapped_marginal <- function(law, maps) {
  normals <- law$normals
  while (length(maps) > 0 && !is.null(normals) &&
           !is.null(affine <- as_affine(maps[[1]]))) {
    normals$mean <- affine_image(normals$mean, affine)
    normals$sd <- abs(affine$a) * normals$sd
    maps <- maps[-1]
  }
  if (!is.null(normals)) {
    law <- normal_marginal(normals$mean, normals$sd, normals$weight)
  }
  if (length(maps) == 0) {
    return(law)
  }
  falls <- sum(!vapply(maps, is_rising, NA))
  if (!is.na(falls)) monotone_marginal(maps, law, rising = falls %% 2 == 0)
}

monotone_marginal <- function(maps, source, rising) {
  quantile <- function(p, lower) {
    x <- source$quantile(p, lower == rising)
    for (map in maps) x <- push_limits(map, x)
    x
  }
  cdf <- function(y, lower) {
    x <- pull_through(maps, c(y))
    # A value that no point maps to lies to one side of the whole law.
    beyond <- which(is.na(x) & !is.na(y))
    if (length(beyond) > 0) {
      above <- y[beyond] > quantile(0.5, TRUE)
      x[beyond] <- ifelse(above == rising, Inf, -Inf)
    }
    source$cdf(x, lower == rising)
  }
  list(cdf = cdf, quantile = quantile)
}

#' @export
evidence_of.mapped_node <- function(node) evidence_of(node$parts[[1]])

#' @export
source_size.mapped_node <- function(node) source_size(node$parts[[1]])

#' @export
to_source.mapped_node <- function(node, x, u) {
  x <- pull_through(node$maps, x)
  to_source(node$parts[[1]], x, u)
}

# The points are mapped back only if a mixture asks for them.
#' @export
shares_of.mapped_node <- function(node, x, prefix) {
  shares_of(node$parts[[1]], pull_through(node$maps, x), prefix)
}

#' @export
sobol_sum.mapped_node <- function(node, f, count, skip, key) {
  mapped <- function(x) f(push_through(node$maps, x))
  sobol_sum(node$parts[[1]], mapped, count, skip, key)
}

# Under y = a x + b, the log distance to a bound moves by log |a|, and the log
# odds within an interval can only change sign.
#' @export
unconstrained.mapped_node <- function(node) {
  chain <- peel(node, function(map) {
    affine <- as_affine(map)
    if (!is.matrix(affine$a)) affine
  })
  box <- support_box(node)
  if (length(chain$answers) == 0 || all(is.infinite(box))) {
    return(NextMethod())
  }
  bounds <- colSums(is.finite(box))
  affine <- Reduce(affine_then, chain$answers)
  inner <- unconstrained(chain$inner)
  rescaled(
    inner,
    ifelse(bounds == 0, affine$a, ifelse(bounds == 2, sign(affine$a), 1)),
    ifelse(bounds == 0, affine$b, ifelse(bounds == 1, log(abs(affine$a)), 0))
  )
}

#' @export
stan_terms.mapped_node <- function(node, x, stan) {
  chain <- peel(node, function(map) {
    affine <- as_affine(map)
    if (!is.matrix(affine$a)) affine
  })
  # Independent normals read better as one term.
  if (chain$bare && inherits(chain$inner, "normal_node")) {
    affine <- Reduce(affine_then, chain$answers)
    return(sprintf(
      "normal_lpdf(%s | %s, %s)", stan_operand(x),
      stan_recycled(stan, "mean", affine$b),
      stan_recycled(stan, "sd", abs(affine$a))
    ))
  }
  terms <- NULL
  for (map in rev(node$maps)) {
    pulled <- stan_pull(map, x, stan)
    x <- stan_local_point(stan, node$dimension, pulled$x)
    terms <- c(pulled$terms, terms)
  }
  c(with_guards(stan, stan_terms(node$parts[[1]], x, stan)), terms)
}
