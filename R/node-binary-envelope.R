# An envelope for the posterior of a binary regression, after Nygren and Nygren
# (2006, JASA 101:1144). The log likelihood is concave, so any tangent plane
# lies above it everywhere. Space is cut into boxes, each with one tangent. The
# cuts and the points of tangency decide only how many proposals are rejected.

# Proposals for each draw: cells are refined down to the first, in at most so
# many rounds, and a model that still needs the second is refused.
enough_tries <- 8
max_envelope_rounds <- 20
max_envelope_tries <- 1e4

# The frame of a `model`: beta = mode + axes w, where w has a curvature of 1 at
# the mode, and independent normal priors of `prior_mean` and `prior_sd`.
binary_frame <- function(model) {
  sd <- model$beta_sd
  scaled <- t(t(model$design) * sd)
  height <- function(z) {
    binary_tangents(model, rbind(z * sd))$value - sum(z^2) / 2
  }
  z <- numeric(length(sd))
  for (step in 1:200) {
    weights <- binary_curvature(c(scaled %*% z), model$probit)
    root <- qr.R(qr(rbind(scaled * sqrt(weights), diag(length(z))), tol = 0))
    slope <- c(binary_tangents(model, rbind(z * sd))$slope) * sd - z
    newton <- backsolve(root, backsolve(root, slope, transpose = TRUE))
    if (!(sum(newton * slope) > 1e-10)) break
    size <- Find(\(s) isTRUE(height(z + s * newton) > height(z)), 2^-(0:30))
    if (is.null(size)) break
    z <- z + size * newton
  }
  inner <- svd(root)
  list(
    mode = z * sd, axes = sd * t(t(inner$v) / inner$d),
    prior_mean = -c(z %*% inner$v) * inner$d, prior_sd = inner$d
  )
}

# Minus the second derivative of the log probability of a success.
binary_curvature <- function(eta, probit) {
  if (probit) 1 - vtruncnorm(a = -eta) else stats::dlogis(eta)
}

binary_tangents <- function(model, beta) {
  both <- .Call(C_binary_tangents, model$design, model$probit, beta)
  list(value = both[, 1], slope = both[, -1, drop = FALSE])
}

# The same for points `w` of the frame, as columns.
frame_tangents <- function(model, w) {
  frame <- model$frame
  tangents <- binary_tangents(model, t(frame$mode + frame$axes %*% w))
  list(value = tangents$value, slope = t(tangents$slope %*% frame$axes))
}

# Boxes between the columns of `lower` and `upper`, with tangents `at` points.
# Each has the `slope` and `level` of its plane, and the `log_mass` and `centre`
# of the plane's exponential times the prior, whose normals have this `mean`.
envelope_cells <- function(model, lower, upper, at) {
  frame <- model$frame
  sd <- frame$prior_sd
  tangents <- frame_tangents(model, at)
  slope <- tangents$slope
  mean <- frame$prior_mean + sd^2 * slope
  level <- tangents$value - colSums(slope * at)
  # A mass is any height over the normalised density there. At the peak, nothing
  # cancels.
  peak <- pmin(pmax(mean, lower), upper)
  logs <- slope * peak + stats::dnorm(peak, frame$prior_mean, sd, TRUE) -
    dtruncnorm(c(peak), c(lower), c(upper), c(mean), sd, TRUE)
  list(
    lower = lower, upper = upper, at = at, slope = slope, mean = mean,
    level = rbind(level), log_mass = rbind(level + colSums(logs))
  )
}

some_cells <- function(cells, at) lapply(cells, \(x) x[, at, drop = FALSE])

# f() of each cell's truncated normals, as a matrix.
over_cells <- function(f, model, cells, ...) {
  values <- f(
    ..., a = c(cells$lower), b = c(cells$upper), mean = c(cells$mean),
    sd = model$frame$prior_sd
  )
  matrix(values, nrow(cells$lower))
}

# Tangents at the mode and at +-sqrt(2) are the best three for a normal, and
# take 1.13 tries an axis. Where the prior rules, one tangent takes fewer.
first_envelope <- function(model) {
  sd <- model$frame$prior_sd
  sides <- lapply(sd, function(own) if (own > 1.15) -1:1 else 0)
  side <- unname(t(expand.grid(sides, KEEP.OUT.ATTRS = FALSE)))
  cut <- ifelse(sd > 1.15, sqrt(0.5), Inf)
  envelope_cells(
    model, ifelse(side < 0, -Inf, (2 * side - 1) * cut),
    ifelse(side > 0, Inf, (2 * side + 1) * cut), sqrt(2) * side
  )
}

# The cells with their tangents moved `at` other points, where that is lighter.
lighter_at <- function(model, cells, at) {
  moved <- envelope_cells(model, cells$lower, cells$upper, at)
  better <- which(moved$log_mass < cells$log_mass)
  Map(function(old, new) {
    old[, better] <- new[, better]
    old
  }, cells, moved)
}

# A cell's mass falls as its tangent moves towards its centre of mass. One that
# lies behind a steep wall must first retreat towards the mode.
tightened <- function(model, cells) {
  start <- cells$at
  for (share in c(0.6, 0.3, 0)) cells <- lighter_at(model, cells, share * start)
  size <- rep(0.6, ncol(start))
  for (step in 1:6) {
    way <- over_cells(etruncnorm, model, cells) - cells$at
    # The centre is far off if a plane rises towards an open end.
    far <- pmax(sqrt(colSums(way^2) / (4 + colSums(cells$at^2))), 1)
    before <- cells$log_mass
    cells <- lighter_at(model, cells, cells$at + t(t(way) * size / far))
    size <- c(ifelse(cells$log_mass < before, pmin(1.5 * size, 0.6), size / 3))
  }
  cells
}

# Cuts each cell through its centre, across the axis along which the likelihood
# leaves the plane fastest.
halved <- function(model, cells) {
  centre <- over_cells(etruncnorm, model, cells)
  reach <- 1.7 * sqrt(over_cells(vtruncnorm, model, cells))
  gaps <- vapply(seq_len(nrow(centre)), function(j) {
    step <- reach * (row(reach) == j)
    -frame_tangents(model, centre + step)$value -
      frame_tangents(model, centre - step)$value
  }, centre[1, ])
  axis <- max.col(matrix(gaps, ncol(centre)), "first")
  cut <- cbind(axis, seq_along(axis))
  envelope_cells(
    model, cbind(cells$lower, replace(cells$lower, cut, centre[cut])),
    cbind(replace(cells$upper, cut, centre[cut]), cells$upper),
    cbind(cells$at, cells$at)
  )
}

# The share of `count` proposals that would be accepted. They are Sobol points,
# under the scramble `key`.
trial_acceptance <- function(model, cells, count, key = 1L) {
  size <- nrow(cells$at) + 1L
  u <- t(.Call(C_sobol_points, size, as.integer(count), 0, key, sobol_table))
  masses <- cumsum(exp(cells$log_mass - max(cells$log_mass)))
  cells <- some_cells(cells, findInterval(u[1, ] * max(masses), masses) + 1)
  w <- over_cells(qtruncnorm, model, cells, c(u[-1, ]))
  planes <- cells$level + colSums(cells$slope * w)
  mean(exp(frame_tangents(model, w)$value - planes))
}

# The `cells`, their `log_mass`, and the `tries` that a draw takes.
binary_envelope <- function(model) {
  cells <- first_envelope(model)
  budget <- max_binary_work / binary_cost(model)
  for (round in 0:max_envelope_rounds) {
    if (!all(is.finite(cells$log_mass))) abort_envelope()
    tries <- 1 / trial_acceptance(model, cells, 1024)
    if (tries <= enough_tries || round == max_envelope_rounds || budget < 0) {
      break
    }
    heavy <- heavy_cells(cells$log_mass)
    budget <- budget - 50 * length(heavy)
    fresh <- tightened(model, some_cells(cells, heavy))
    if (round >= 3) fresh <- tightened(model, halved(model, fresh))
    cells <- Map(cbind, some_cells(cells, -heavy), fresh)
  }
  if (!isTRUE(tries <= max_envelope_tries)) abort_envelope()
  top <- max(cells$log_mass)
  list(
    cells = cells, tries = tries,
    log_mass = top + log(sum(exp(cells$log_mass - top)))
  )
}

# Those that hold most of the mass, or would once the very worst were mended.
heavy_cells <- function(log_mass) {
  falling <- order(-log_mass)
  usual <- log_mass[falling[[ceiling(length(falling) / 2)]]]
  masses <- exp(pmin(log_mass[falling] - usual, 10))
  count <- match(TRUE, cumsum(masses) > 0.8 * sum(masses))
  utils::head(falling, min(max(count, 100), 3000))
}

abort_envelope <- function() {
  abort_mcmclab(
    paste(
      "The posterior is too far from normal for exact draws: the responses are",
      "separated, and the prior is too wide to make up for it. Give a smaller",
      "`beta_sd`, or scale the columns of `X`."
    ),
    "limit"
  )
}
