# Undoes a distribution. If the rows of `x` follow `dist`, and `u` is uniform,
# the rows of `normal` are independent standard normals; it is NULL where no
# such map is known. `shares` holds the responsibility of each mixture component
# for each row, and has exact column means `masses`.
pull_back <- function(dist, x, u = stats::runif(nrow(x))) {
  shares <- component_shares(dist, x)
  list(
    normal = if (has_normal_source(dist)) to_normal(dist, x, u),
    shares = shares$shares, masses = shares$masses
  )
}

has_normal_source <- function(dist) {
  dist <- split_chain(dist)$base
  dist$kind != "directional" && all(vapply(dist$parts, has_normal_source, TRUE))
}

to_normal <- function(dist, x, u) {
  chain <- split_chain(dist)
  dist <- chain$base
  x <- pull_through(chain$steps, x)
  switch(dist$kind,
    normal = x,
    mixture = mixture_to_normal(dist, x, u),
    independent = {
      columns <- part_columns(dist)
      do.call(cbind, lapply(seq_along(columns), function(k) {
        own <- x[, columns[[k]], drop = FALSE]
        to_normal(dist$parts[[k]], own, fresh_uniforms(u, k))
      }))
    },
    dirichlet = sticks_to_normal(dist$params$alpha, log(pmax(x, 0))),
    log_ratio = sticks_to_normal(dist$params$alpha, cbind(x, 0)),
    {
      cdf <- marginal(dist, 1)$cdf
      matrix(normal_score(cdf(x, TRUE), cdf(x, FALSE)))
    }
  )
}

# Uniforms that are a function of `u` but as good as independent of it, and of
# those for any other `stream`: the generator that `u` seeds.
fresh_uniforms <- function(u, stream) {
  .Call(C_rehash_uniforms, as.double(u), stream)
}

normal_score <- function(lower, upper) {
  score <- stats::qnorm(pmin(lower, upper))
  ifelse(c(lower < upper), score, -score)
}

# Given its component, drawn here by responsibility, a point follows that
# component exactly.
mixture_to_normal <- function(dist, x, u) {
  shares <- responsibilities(dist, x)
  chosen <- rep(1L, nrow(x))
  below <- 0
  for (k in seq_len(ncol(shares) - 1)) {
    below <- below + shares[, k]
    chosen <- chosen + (below <= u)
  }
  u <- fresh_uniforms(u, 0)
  simplexes <- simplex_sizes(dist)
  free <- dist$dimension - round(sum(1 / simplexes[simplexes > 0]))
  normal <- matrix(NA_real_, nrow(x), free)
  for (rows in split(seq_along(chosen), chosen)) {
    part <- dist$parts[[chosen[[rows[[1]]]]]]
    normal[rows, ] <- to_normal(part, x[rows, , drop = FALSE], u[rows])
  }
  normal
}

# Stick-breaking: each component's share of what is left is an independent Beta.
# `log_x` need not be normalised.
sticks_to_normal <- function(alpha, log_x) {
  size <- length(alpha)
  normal <- matrix(0, nrow(log_x), size - 1)
  log_rest <- log_x[, size]
  alpha_rest <- alpha[[size]]
  for (j in rev(seq_len(size - 1))) {
    log_odds <- log_x[, j] - log_rest
    normal[, j] <- normal_score(
      logit_beta_cdf(log_odds, alpha[[j]], alpha_rest),
      logit_beta_cdf(-log_odds, alpha_rest, alpha[[j]])
    )
    log_rest <- pmax(log_x[, j], log_rest) + log1p(exp(-abs(log_odds)))
    alpha_rest <- alpha_rest + alpha[[j]]
  }
  normal
}

responsibilities <- function(dist, x) {
  terms <- vapply(
    seq_along(dist$parts),
    function(k) {
      pmin(log_density(dist$parts[[k]], x), .Machine$double.xmax) +
        dist$params$log_weights[[k]]
    },
    numeric(nrow(x))
  )
  dim(terms) <- c(nrow(x), length(dist$parts))
  if (length(terms) == 0) {
    return(terms)
  }
  peak <- terms[cbind(seq_len(nrow(x)), max.col(terms, "first"))]
  terms <- exp(terms - peak)
  terms / rowSums(terms)
}

# Components are named by their path: "2.1" is the first of the second.
component_shares <- function(dist, x, prefix = "component ") {
  if (!has_mixture(dist)) {
    return(list(shares = matrix(0, nrow(x), 0), masses = numeric()))
  }
  chain <- split_chain(dist)
  dist <- chain$base
  x <- pull_through(chain$steps, x)
  groups <- if (dist$kind == "independent") {
    Map(function(part, own, k) {
      inner <- sprintf("part %d's %s", k, prefix)
      component_shares(part, x[, own, drop = FALSE], inner)
    }, unname(dist$parts), part_columns(dist), seq_along(dist$parts))
  } else if (dist$kind == "mixture") {
    mixture_shares(dist, x, prefix)
  }
  field <- function(name) lapply(groups, `[[`, name)
  masses <- c(numeric(), unlist(field("masses")))
  shares <- do.call(cbind, c(list(matrix(0, nrow(x), 0)), field("shares")))
  colnames(shares) <- names(masses)
  list(shares = shares, masses = masses)
}

# The shares of a mixture's own components, then those inside each.
mixture_shares <- function(dist, x, prefix) {
  shares <- responsibilities(dist, x)
  weights <- dist$params$weights
  live <- which(weights > 0)
  own <- list(
    shares = shares[, live, drop = FALSE],
    masses = stats::setNames(weights[live], paste0(prefix, live))
  )
  nested <- lapply(live, function(k) {
    inner <- component_shares(dist$parts[[k]], x, paste0(prefix, k, "."))
    inner$shares[which(shares[, k] == 0), ] <- 0
    list(
      shares = inner$shares * shares[, k], masses = inner$masses * weights[[k]]
    )
  })
  c(if (length(live) > 1) list(own), nested)
}

has_mixture <- function(dist) {
  dist <- split_chain(dist)$base
  dist$kind == "mixture" || any(vapply(dist$parts, has_mixture, TRUE))
}
