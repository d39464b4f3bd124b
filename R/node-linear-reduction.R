# A linear model reduced to one row an effect, for src/targets/linear_model.h.
# Its `blocks` are X and the groups, each a matrix or a factor.

block_width <- function(block) {
  if (is.factor(block)) nlevels(block) else ncol(block)
}

block_matrix <- function(block) {
  if (!is.factor(block)) {
    return(block)
  }
  outer(as.integer(block), seq_len(nlevels(block)), `==`)
}

# The widest block that a rotation leaves with the same prior. X must also be
# well conditioned, since a rotation mixes columns of unlike scales.
lead_block <- function(blocks, beta_sd, sd) {
  widths <- vapply(blocks, block_width, 0)
  fit <- which.max(widths) == 1 && !is_varying(beta_sd) &&
    widths[[1]] %in% seq_along(sd) && kappa(blocks[[1]] / sd) < 1e3
  if (!fit) widths[[1]] <- 0
  if (max(widths) > 0) which.max(widths) else 0
}

# `sd` holds the known standard deviations of the rows, or ones.
reduce_design <- function(y, blocks, sd, lead) {
  others <- lapply(blocks[seq_along(blocks) != lead], block_matrix)
  rest <- do.call(cbind, c(unname(others), list(y))) / sd
  parts <- if (lead == 0) {
    list(rows = rest[0, ], residual = rest)
  } else if (is.factor(blocks[[lead]])) {
    split_by_factor(blocks[[lead]], rest, sd)
  } else {
    split_by_matrix(blocks[[lead]] / sd, rest)
  }
  triangle <- matrix(0, ncol(rest), ncol(rest))
  if (length(parts$residual) > 0) {
    own <- qr.R(qr(parts$residual, tol = 0))
    triangle[seq_len(nrow(own)), ] <- own
  }
  lapply(list(
    singular = parts$singular, rotation = parts$rotation,
    lead_rows = t(parts$rows), rest_rows = t(triangle)
  ), as.double)
}

# The indicators of a factor are orthogonal as they stand.
split_by_factor <- function(group, rest, sd) {
  codes <- as.integer(group)
  seen <- sort(unique(codes))
  singular <- numeric(nlevels(group))
  singular[seen] <- sqrt(rowsum(1 / sd^2, codes))
  basis <- 1 / (sd * singular[codes])
  rows <- matrix(0, nlevels(group), ncol(rest))
  rows[seen, ] <- rowsum(basis * rest, codes)
  residual <- if (length(seen) < length(codes)) {
    rest - basis * rows[codes, , drop = FALSE]
  }
  list(singular = singular, rows = rows, residual = residual)
}

split_by_matrix <- function(z, rest) {
  triangle <- qr(z, tol = 0)
  rank <- seq_len(min(dim(z)))
  rest <- qr.qty(triangle, rest)
  inner <- svd(qr.R(triangle), nv = ncol(z))
  rows <- matrix(0, ncol(z), ncol(rest))
  rows[rank, ] <- crossprod(inner$u, rest[rank, , drop = FALSE])
  list(
    singular = replace(numeric(ncol(z)), rank, inner$d), rotation = inner$v,
    rows = rows, residual = rest[-rank, , drop = FALSE]
  )
}

# The numbers one rounding away, up or down by a pattern of no consequence.
jostled <- function(x) {
  if (is.factor(x)) x else x * (1 + sign(sin(seq_along(x)^2)) * 2^-52)
}
