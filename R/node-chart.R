# The coordinates t in which a density is tabulated. The `box` of its support is
# opened onto the whole space, as by transform_unconstrain(), and there
# z = centre + stretch sinh(t). The table covers t out to `reach` on each side.
# Past the `edges` of z, doubles cannot tell the density. It is taken as
# constant there, so that any mass cut off shows as a tail that never ends.

# A unit of sinh(t) is this many standard deviations, and the bulk of a normal
# lies within this value of t.
chart_unit <- 3
chart_bulk <- 1.6

# The first table reaches this many standard deviations along the real line, by
# the number of axes, and this far in the log of the distance to a bound.
first_reach <- list(line = c(1e8, 1e4, 1e4), log = 40)
max_widenings <- 4

# A chart about the mode of `log_f` that is nearest uphill of the point `start`.
# Distances to bounds stay between 1 / `limit` and `limit`. Within the first
# reach, no cell is wider than `mesh`.
# `marks` may list, for each axis, values at which the first cells must end.
new_chart <- function(log_f, box, start, limit = 1e300, mesh = Inf,
                      marks = NULL) {
  chart <- list(
    box = box, edges = chart_edges(box, limit), mesh = mesh, widenings = 0
  )
  height <- function(z) {
    points <- opened_points(chart, z)
    heights <- log_f(points$x) + points$log_jacobian
    replace(heights, heights == Inf, -Inf)
  }
  z <- c(push_points(bounds_map(box[1, ], box[2, ]), matrix(start, 1)))
  peak <- find_peak(height, pmin(pmax(z, chart$edges[1, ]), chart$edges[2, ]))
  chart$centre <- peak$z
  chart$stretch <- chart_unit * if (any(lengths(marks) > 0)) {
    diag(peak$widths, length(z))
  } else {
    peak_root(height, peak)
  }
  units <- diag(chart$stretch)
  chart$cuts <- lapply(seq_along(z), function(j) {
    if (length(marks[[j]]) > 0) {
      at <- push_points(bounds_map(box[1, j], box[2, j]), matrix(marks[[j]]))
      asinh((c(at) - peak$z[[j]]) / units[[j]])
    }
  })
  reach <- ifelse(
    is_open_axis(box), first_reach$line[[ncol(box)]] / chart_unit,
    pmax(first_reach$log / units, 2 * sinh(chart_bulk))
  )
  chart$meshed <- asinh(reach)
  chart$reach <- rbind(chart$meshed, chart$meshed)
  chart$height <- peak$value + sum(log(units))
  chart
}

is_open_axis <- function(box) colSums(is.finite(box)) == 0

chart_edges <- function(box, limit) {
  apply(box, 2, function(ends) {
    nearest <- log(pmax(abs(ends) * .Machine$double.eps, 1 / limit))
    switch(1 + sum(is.finite(ends)),
      c(-limit, limit),
      c(nearest[is.finite(ends)], log(limit)),
      c(1, -1) * (nearest - log(ends[[2]] - ends[[1]]))
    )
  })
}

# The chart with a longer reach at the `faces` marked, or NULL at its longest.
widened <- function(chart, faces) {
  if (chart$widenings < max_widenings) {
    open <- rep(is_open_axis(chart$box), each = 2)
    further <- ifelse(open, pmin(2.2 * chart$reach, 230), chart$reach + 1)
    chart$reach[faces] <- further[faces]
    chart$widenings <- chart$widenings + 1
    chart
  }
}

# The points `x` for rows of sinh(t), with the `log_jacobian` of x by t.
chart_points <- function(chart, sinh_t, log_cosh) {
  z <- tcrossprod(sinh_t, chart$stretch)
  points <- opened_points(chart, z + rep(chart$centre, each = nrow(z)))
  points$log_jacobian <- points$log_jacobian + log_cosh +
    sum(log(diag(chart$stretch)))
  points
}

# The same for rows of z.
opened_points <- function(chart, z) {
  box <- chart$box
  log_jacobian <- 0
  for (j in seq_len(ncol(z))) {
    own <- pmin.int(pmax.int(z[, j], chart$edges[1, j]), chart$edges[2, j])
    z[, j] <- own
    log_jacobian <- log_jacobian + switch(1 + sum(is.finite(box[, j])),
      0,
      own,
      log(box[2, j] - box[1, j]) + stats::dlogis(own, log = TRUE)
    )
  }
  x <- pull_points(bounds_map(box[1, ], box[2, ]), z)
  list(x = x, log_jacobian = log_jacobian)
}

# A mode `z` of `height`, and the `widths` over which it falls along each axis.
# Neither need be accurate. Steps of every size cope with any scale, and the
# simplex method with ridges.
find_peak <- function(height, z) {
  peak <- list(z = z, widths = rep(1, length(z)), value = height(rbind(z)))
  for (round in 1:30) {
    before <- peak$value
    for (j in seq_along(z)) peak <- climb_axis(height, peak, j)
    if (length(z) > 1 && is.finite(peak$value)) {
      from <- peak
      fit <- stats::optim(0 * z, function(step) {
        from$value - 1 - height(rbind(from$z + 10 * step * from$widths))
      }, control = list(reltol = 1e-3, maxit = 100))
      peak$z <- from$z + 10 * fit$par * from$widths
      peak$value <- from$value - 1 - fit$value
    }
    if (round > 1 && !isTRUE(peak$value > before + 0.01)) break
  }
  peak
}

# Moves to the best point before the first fall along axis `j`.
climb_axis <- function(height, peak, j) {
  steps <- peak$widths[[j]] * 2^seq(-12, 12, 0.5)
  sides <- lapply(c(-1, 1), function(side) {
    z <- matrix(peak$z, length(steps), length(peak$z), byrow = TRUE)
    z[, j] <- z[, j] + side * steps
    values <- c(peak$value, height(z))
    fallen <- match(TRUE, values < cummax(values) - 0.5, length(values))
    best <- which.max(values[seq_len(fallen)])
    list(
      z = c(peak$z[[j]], z[, j])[[best]], value = values[[best]],
      width = steps[[fallen - 1]]
    )
  })
  best <- sides[[which.max(gathered(sides, "value"))]]
  peak$z[[j]] <- best$z
  peak$value <- best$value
  peak$widths[[j]] <- min(mean(gathered(sides, "width")) / 1.2, 1e100)
  peak
}

# A lower root of the covariance that the curvature at a peak suggests. It stays
# diagonal unless there is a narrow ridge, since a kink or a jump along an axis
# is cheap to tabulate only while it stays so.
peak_root <- function(height, peak) {
  size <- length(peak$z)
  correlation <- diag(size)
  signs <- cbind(c(1, 1, -1, -1), c(1, -1, 1, -1))
  steps <- diag(peak$widths / 4, size)
  curvature <- outer(1:size, 1:size, Vectorize(function(j, k) {
    corners <- height(signs %*% steps[c(j, k), ] + rep(peak$z, each = 4))
    -4 * sum(corners * signs[, 1] * signs[, 2])
  }))
  if (all(is.finite(curvature)) && min(eigen(curvature)$values) > 1e-13) {
    covariance <- chol2inv(chol(curvature))
    inflation <- diag(covariance) * diag(curvature)
    if (max(inflation) > 4) correlation <- t(chol(covariance))
  }
  peak$widths * correlation
}
