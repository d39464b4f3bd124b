# A domain is the set in which a run of columns lies. Its type says how:
# - real: they take any values;
# - interval: each lies between bounds;
# - region: they fill a set that is bent, has gaps or is unknown;
# - integer: each is a whole number between bounds;
# - simplex: they are positive and sum to 1;
# - positive_definite: they are all the entries of such a matrix;
# - correlation: likewise, with ones on its diagonal.

# `lower` and `upper` are recycled. The last three types know their own.
new_domain <- function(type, size, lower = -Inf, upper = Inf) {
  if (type == "interval" && all(is.infinite(c(lower, upper)))) type <- "real"
  bounds <- switch(type,
    real = c(-Inf, Inf),
    simplex = c(0, 1),
    positive_definite = list(ifelse(entry_sides(size) == 0, 0, -Inf), Inf),
    correlation = c(-1, 1),
    list(as.double(lower), as.double(upper))
  )
  list(
    type = type, size = as.integer(size),
    lower = bounds[[1]], upper = bounds[[2]]
  )
}

# Those whose columns are tied together, and so have no volume.
tied_domains <- c("simplex", "positive_definite", "correlation")

# For the entries of a square matrix: 1 below the diagonal, 0 on it, -1 above.
entry_sides <- function(size) {
  square <- diag(sqrt(size))
  c(sign(row(square) - col(square)))
}

# Whether each column says something that is neither constant nor a copy.
is_informative <- function(domain) {
  switch(domain$type,
    positive_definite = entry_sides(domain$size) >= 0,
    correlation = entry_sides(domain$size) > 0,
    rep(TRUE, domain$size)
  )
}

# Whether the values `x` of one point keep a domain's ties, to rounding.
keeps_ties <- function(domain, x, tolerance = sqrt(.Machine$double.eps)) {
  if (domain$type == "simplex") {
    return(abs(sum(x) - 1) <= tolerance)
  }
  x <- matrix(x, sqrt(domain$size))
  scales <- sqrt(diag(x))
  scaled <- x / tcrossprod(scales)
  all(
    is.finite(scaled), abs(scaled - t(scaled)) <= tolerance,
    domain$type != "correlation" | abs(scales - 1) <= tolerance
  ) && min(eigen(scaled, TRUE, only.values = TRUE)$values) > 0
}

# What a density is taken with respect to: each column's type if it is discrete
# or tied, and where its ties begin.
measure_of <- function(domains) {
  unlist(lapply(domains, function(domain) {
    if (domain$type %in% tied_domains) {
      c(domain$type, rep("tied", domain$size - 1))
    } else {
      rep(if (domain$type == "integer") "count" else "length", domain$size)
    }
  }))
}

# The columns that each of several consecutive parts of these `sizes` owns.
columns_by_size <- function(sizes) {
  parts <- seq_along(sizes)
  unname(split(seq_len(sum(sizes)), factor(rep(parts, sizes), parts)))
}

# The columns of each domain of a space that has one of these `types`.
domain_columns <- function(space, types) {
  columns <- columns_by_size(gathered(space$domains, "size"))
  columns[gathered(space$domains, "type") %in% types]
}

by_column <- function(space, f) {
  unlist(lapply(space$domains, function(domain) {
    rep_len(f(domain), domain$size)
  }))
}

is_discrete <- function(space) {
  by_column(space, function(domain) domain$type == "integer")
}

informative_columns <- function(space) {
  which(by_column(space, is_informative))
}

# A matrix of two rows, which are bounds on each column.
column_bounds <- function(space) {
  rbind(
    by_column(space, function(domain) domain$lower),
    by_column(space, function(domain) domain$upper)
  )
}
