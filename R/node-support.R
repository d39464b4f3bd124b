# Where a distribution lives.

# For each coordinate, the size of the simplex to which it belongs, or 0.
simplex_sizes <- function(dist) {
  switch(dist$kind,
    dirichlet = rep(dist$dimension, dist$dimension),
    independent = unlist(lapply(dist$parts, simplex_sizes), use.names = FALSE),
    mixture = ,
    directional = simplex_sizes(dist$parts[[1]]),
    integer(dist$dimension)
  )
}

# The support as a matrix of two rows, the lower and upper bounds, or NULL if it
# is not a box.
support_box <- function(dist) {
  chain <- split_chain(dist)
  base <- chain$base
  box <- switch(base$kind,
    dirichlet = NULL,
    independent = {
      boxes <- lapply(base$parts, support_box)
      if (all(lengths(boxes) > 0)) do.call(cbind, unname(boxes))
    },
    mixture = box_union(lapply(live_components(base)$parts, support_box)),
    directional = box_union(lapply(base$parts, support_box)),
    if (is_law(base)) matrix(law_summary(base)[1:2]) else whole_space(base)
  )
  Reduce(box_image, chain$steps, init = box)
}

whole_space <- function(dist) {
  matrix(c(-Inf, Inf), 2, dist$dimension)
}

box_union <- function(boxes) {
  whole <- Find(function(box) !is.null(box) && all(is.infinite(box)), boxes)
  if (!is.null(whole) || any(lengths(boxes) == 0)) {
    return(whole)
  }
  lower <- lapply(boxes, function(box) box[1, ])
  upper <- lapply(boxes, function(box) box[2, ])
  hull <- unname(rbind(do.call(pmin, lower), do.call(pmax, upper)))
  covered <- if (ncol(hull) == 1) {
    by_start <- order(unlist(lower))
    reach <- cummax(unlist(upper)[by_start])
    all(unlist(lower)[by_start][-1] <= utils::head(reach, -1))
  } else {
    any(vapply(boxes, function(box) all(box == hull), TRUE))
  }
  if (covered) hull
}

box_image <- function(box, step) {
  onto_everything <- step$kind != "custom" && all(is.infinite(box))
  if (is.null(box)) {
    NULL
  } else if (onto_everything || step$kind == "bounds") {
    whole_space(step)
  } else if (step$kind == "shift") {
    box + rep(step$params$b, each = 2)
  } else if (step$kind == "scale") {
    sorted_ends(box * rep(step$params$A, each = 2))
  } else if (step$dimension == 1) {
    sorted_ends(push_limits(step, box))
  }
}

sorted_ends <- function(ends) {
  rbind(pmin(ends[1, ], ends[2, ]), pmax(ends[1, ], ends[2, ]))
}

# As push_points() in one dimension, but the ends of the source's support go to
# the limits of the map there.
push_limits <- function(step, x) {
  y <- push_points(step, x)
  ends <- which(is.infinite(x))
  if (step$kind == "bounds") {
    ends <- which(x <= step$params$lower | x >= step$params$upper)
    y[ends] <- Inf * ifelse(x[ends] <= step$params$lower, -1, 1) *
      if (is_rising(step)) 1 else -1
  } else if (length(ends) > 0) {
    if (step$kind == "custom") y[ends] <- step$params$forward(matrix(x[ends]))
    lost <- ends[is.na(y[ends])]
    y[lost] <- x[lost] * if (is_rising(step)) 1 else -1
  }
  y
}

# For a transform of dimension 1.
is_rising <- function(step) {
  switch(step$kind,
    scale = step$params$A > 0,
    bounds = is.finite(step$params$lower) || !is.finite(step$params$upper),
    custom = {
      x <- sort(sobol_draws(step$parts[[1]], 4, 0, FALSE))
      !is.unsorted(push_points(step, x))
    },
    TRUE
  )
}
