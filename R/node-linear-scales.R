# The posterior of a linear model's scales, and sums over it.

# Arithmetic operations that reducing the design, or a table, may take. A table
# of 0 to 3 scales has at least about so many points.
max_linear_work <- 4e11
least_table_points <- c(1, 200, 1e4, 5e5)

# Scales stay within this factor of 1, so that their fourth powers are doubles.
max_scale <- 1e70

# So far above its mode, in logs, a standard deviation magnifies the rounding of
# the design until it looks like data.
max_scale_rise <- 30

# The node's `params`, and what solve_table() gives for the scales.
fit_linear_model <- function(model, blocks, priors) {
  sd <- rep_len(if (is.numeric(model$sigma)) model$sigma else 1, nrow(model$X))
  widths <- vapply(blocks, block_width, 0)
  budget <- linear_budget(blocks, widths, length(priors))
  assert_identified(model$X, model$beta_sd, sd)
  lead <- lead_block(blocks, model$beta_sd, sd)
  if (lead != which.max(widths)) {
    budget <- linear_budget(blocks, widths, length(priors), lead)
  }
  shared <- linear_facts(model, widths, sd, lead, length(priors))
  params <- c(shared, reduce_design(model$y, blocks, sd, lead))
  fit <- if (length(priors) > 0) {
    tabulate_scales(params, priors, model, budget)
  } else {
    rule <- list(x = matrix(0, 1, 0), weights = 1)
    list(
      log_evidence = .Call(C_linear_marginal, params, rule$x),
      typical = rule$x, rule_for = function(power) rule
    )
  }
  twin <- reduce_design(jostled(model$y), lapply(blocks, jostled), sd, lead)
  assert_well_conditioned(params, c(shared, twin), fit$typical)
  c(fit, list(params = params))
}

linear_facts <- function(model, widths, sd, lead, scales) {
  has_sigma <- !is.numeric(model$sigma)
  precision <- c(
    rep_len(1 / model$beta_sd^2, widths[[1]]), rep(1, sum(widths[-1]))
  )
  proper <- precision[precision > 0]
  constant <- sum(log(proper)) / 2 - sum(log(sd)) -
    (length(sd) + length(proper)) * log(2 * pi) / 2
  list(
    facts = c(
      lead_at = sum(widths[seq_along(widths) < lead]), scales = scales,
      has_sigma = has_sigma, variances = model$variances,
      centered = model$centered, rows = length(sd), constant = constant
    ),
    scale_of = rep(c(-1, seq_along(widths[-1]) - 1 + has_sigma), widths),
    precision = precision
  )
}

# The points that a table may take. Refuses a model that needs more work.
linear_budget <- function(blocks, widths, scales, lead = which.max(widths)) {
  own <- sum(widths[lead])
  rest <- sum(widths) - own + 1
  dense <- rest + if (lead > 0 && !is.factor(blocks[[lead]])) own else 0
  a_point <- (1.5 * own + 0.5 * rest) * (rest + 2)^2 + 60 * own
  # R's own linear algebra, which reduces the design twice, is the slower.
  work <- max(
    10 * (nrow(blocks[[1]]) + 4 * dense) * dense^2,
    a_point * least_table_points[[scales + 1]]
  )
  if (work > max_linear_work) {
    abort_mcmclab(
      sprintf(
        paste(
          "A linear model with %s, %s and %s is too large to solve exactly.",
          "Use fewer scales, or fewer effects outside the largest factor."
        ),
        count_of(nrow(blocks[[1]]), "row"), count_of(sum(widths), "effect"),
        count_of(scales, "unknown scale")
      ),
      "limit"
    )
  }
  min(max_table_points, 3 * max_linear_work / a_point)
}

assert_identified <- function(x, beta_sd, sd) {
  flat <- which(rep_len(1 / beta_sd^2, ncol(x)) == 0)
  fit <- qr(x[, flat, drop = FALSE] / sd, tol = 1e-11)
  if (fit$rank < length(flat)) {
    abort_argument(
      "X", "of full rank under a flat prior, or the posterior is improper",
      sprintf(
        "one whose column %d depends on the others. Drop it, or give %s",
        flat[[fit$pivot[[fit$rank + 1]]]], "a finite `beta_sd`"
      )
    )
  }
}

scales_log_density <- function(params, priors) {
  list(params, priors) # Fixes them now.
  function(x) {
    value <- .Call(C_linear_marginal, params, x)
    for (k in seq_along(priors)) {
      value <- value + .Call(C_target_density, priors[[k]], x[, k])
    }
    if (!isTRUE(all(value < Inf))) abort_scales("range")
    value
  }
}

tabulate_scales <- function(params, priors, model, budget) {
  log_f <- scales_log_density(params, priors)
  box <- vapply(priors, scale_range, numeric(2))
  power <- 1 + model$variances
  spread <- euclidean_norm(model$y - mean(model$y)) / sqrt(length(model$y))
  start <- pmin(pmax((if (spread > 0) spread else 1)^power, box[1, ]), box[2, ])
  inside <- start > box[1, ] & start < box[2, ]
  start[!inside] <- pmin(colMeans(box), 2 * box[1, ] + 1)[!inside]
  marks <- lapply(unname(priors), function(prior) {
    if (!inherits(node_of(prior), "law_node")) landmarks(node_of(prior))
  })
  chart <- new_chart(log_f, unname(box), start, max_scale^power, marks = marks)
  open <- box[2, ] == Inf
  chart$edges[2, open] <- pmin(
    chart$edges[2, ], chart$centre + power * max_scale_rise
  )[open]
  solve_table(log_f, chart, abort_scales, budget)
}

# The ends of a prior's support, which may have gaps.
scale_range <- function(prior) {
  node <- node_of(prior)
  law <- if (is.null(support_box(node))) marginals_of(node, 1)[[1]]
  if (is.null(law)) {
    return(c(column_bounds(space_of(prior))))
  }
  law$quantile(c(0, 1), TRUE)
}

# Points within each component of a prior, so that no narrow one is missed.
landmarks <- function(node) {
  if (!is.null(node$maps)) {
    c(push_through(node$maps, matrix(landmarks(node$parts[[1]]))))
  } else if (inherits(node, c("mixture_node", "directional_node"))) {
    unlist(lapply(node$parts, landmarks))
  } else {
    c(sobol_draws(node, if (inherits(node, "law_node")) 1L else 32L, 0, FALSE))
  }
}

abort_scales <- function(cause) {
  abort_mcmclab(
    paste("The posterior of the scales cannot be found to 1e-8:", switch(cause,
      budget = paste(
        "its table does not converge. The model may fit `y` exactly, which",
        "makes it improper; or a prior is too rough, or the rows too many."
      ),
      paste(
        "it is improper, as when the model fits `y` exactly, or has mass at",
        "scales too small or too large for doubles."
      )
    )),
    "inexact"
  )
}

# The moments of a node with these `params`, by a rule over its scales.
linear_moments <- function(params, rule, spread) {
  sums <- function(origin, spread) {
    .Call(C_linear_moments, params, rule$x, rule$weights, origin, spread)
  }
  lead <- params$facts[["lead_at"]] + seq_along(params$singular)
  rotated <- function(x) {
    if (length(params$rotation) > 0) {
      x[lead, ] <- matrix(params$rotation, length(lead)) %*% x[lead, ]
    }
    x
  }
  mean <- sums(numeric(length(params$scale_of) + ncol(rule$x)), FALSE)
  if (!spread) {
    return(list(mean = c(rotated(mean))))
  }
  about <- sums(c(mean), TRUE)
  variance <- about[, -1, drop = FALSE] - tcrossprod(about[, 1])
  above <- upper.tri(variance)
  variance[above] <- t(variance)[above]
  variance <- rotated(t(rotated(variance)))
  list(
    mean = c(rotated(mean + about[, 1])),
    variance = (variance + t(variance)) / 2, shape = c(NA_real_, NA_real_)
  )
}

# The `twin` comes from data one rounding away, so its answers differ by about
# as much as rounding has moved ours.
assert_well_conditioned <- function(params, twin, scales) {
  size <- length(params$scale_of)
  noise <- rbind(numeric(size), matrix(sqrt(2) * sin(seq_len(8 * size)^2), 8))
  scales <- scales[rep(1, 9), , drop = FALSE]
  draws <- .Call(C_linear_effects, params, scales, noise)
  mean <- draws[1, ]
  unit <- sqrt(rowMeans((t(draws) - mean)^2)) + 1e-4 * abs(mean)
  logs <- c(
    .Call(C_linear_marginal, params, scales)[[1]],
    .Call(C_linear_marginal, twin, scales)[[1]]
  )
  errors <- c(
    (.Call(C_linear_effects, twin, scales, noise)[1, ] - mean) / unit,
    diff(logs) / max(1, 1e-4 * abs(logs))
  )
  if (!isTRUE(all(abs(errors) < 3e-9))) {
    abort_mcmclab(
      paste(
        "The posterior cannot be found to 1e-8: it moves by more when the data",
        "change in their last digit. The model may fit `y` exactly, which",
        "makes it improper. Otherwise centre `y` and the columns of `X`."
      ),
      "inexact"
    )
  }
}
