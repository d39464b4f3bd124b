# The reference samplers that follow Hamiltonian dynamics. The energy, which
# exact dynamics would conserve, is momentum * velocity / 2 - log density. Their
# `log_p` attaches the gradient to its value.

# The Langevin proposal and its Hastings ratio are exactly those of one leapfrog
# step (Neal 2011, section 5.5.2).
#' @rdname reference_samplers
#' @export
kernel_mala <- function(target, step_size) {
  hamiltonian_sampler("MALA", target, step_size, n_leapfrog = 1, mass = 1)
}

#' @rdname reference_samplers
#' @export
kernel_hmc <- function(target, step_size, n_leapfrog, mass = 1) {
  hamiltonian_sampler("HMC", target, step_size, n_leapfrog, mass)
}

hamiltonian_sampler <- function(name, target, step_size, n_leapfrog, mass) {
  assert_smooth(target)
  step_size <- as_per_coordinate(step_size, target, above = 0)
  n_leapfrog <- as_count(n_leapfrog, min = 1)
  mass <- as_mass(mass, target)
  root <- mass$root
  velocity <- mass$velocity
  half_step <- step_size / 2
  new_sampler(name, target, gradient = TRUE, function(x, current, log_p) {
    z <- rnorm(length(x))
    momentum <- if (is.matrix(root)) c(root %*% z) else root * z
    before <- sum(z^2) / 2 - current[[1]]
    kick <- half_step * c(attr(current, "gradient"))
    for (leap in seq_len(n_leapfrog)) {
      momentum <- momentum + kick
      x <- x + step_size * velocity(momentum)
      current <- log_p(x)
      kick <- half_step * c(attr(current, "gradient"))
      momentum <- momentum + kick
      if (!is.finite(current)) break
    }
    after <- sum(momentum * velocity(momentum)) / 2 - current[[1]]
    list(
      x = x, log_p = current, accepted = accepts(-after, -before),
      energy_error = after - before
    )
  })
}

# Stan's threshold. A path that leaves the support has infinite energy.
is_divergent <- function(energy_error) {
  !is.finite(energy_error) || energy_error > 1000
}

#' @rdname reference_samplers
#' @export
kernel_nuts <- function(target, step_size, mass = 1, max_depth = 10) {
  assert_untied(assert_smooth(target))
  step_size <- as_per_coordinate(step_size, target, above = 0)
  mass <- as_mass(mass, target)
  max_depth <- as_count(max_depth, min = 1, max = 20)
  new_sampler("NUTS", target, gradient = TRUE, function(x, current, log_p) {
    z <- rnorm(length(x))
    momentum <- if (is.matrix(mass$root)) c(mass$root %*% z) else mass$root * z
    start <- phase_point(x, current, momentum, mass)
    path <- one_point_path(start, start$energy)
    directions <- NULL
    while (!path$stop && length(directions) < max_depth) {
      direction <- if (runif(1) < 1 / 2) -1 else 1
      leap <- function(from) {
        to <- leapfrog(from, direction * step_size, mass, log_p)
        one_point_path(to, start$energy)
      }
      more <- grow_path(path, direction, length(directions), leap, mass)
      # Favouring the new half sends the draw farther, and is still exact.
      chance <- exp(more$log_weight - path$log_weight)
      path <- join_paths(path, more, direction, chance, mass)
      directions <- c(directions, direction)
    }
    list(
      x = path$draw$x, log_p = path$draw$log_p, directions = directions,
      energy_error = path$energy_error, accepted = any(path$draw$x != x)
    )
  })
}

phase_point <- function(x, log_p, momentum, mass) {
  energy <- sum(momentum * mass$velocity(momentum)) / 2 - log_p[[1]]
  list(x = x, log_p = log_p, momentum = momentum, energy = energy)
}

leapfrog <- function(point, step, mass, log_p) {
  momentum <- point$momentum + step / 2 * c(attr(point$log_p, "gradient"))
  x <- point$x + step * mass$velocity(momentum)
  current <- log_p(x)
  momentum <- momentum + step / 2 * c(attr(current, "gradient"))
  phase_point(x, current, momentum, mass)
}

# A path keeps its ends, a `draw` from its points, their total weight and
# momentum, its worst energy error, and whether it must `stop` growing.
one_point_path <- function(point, first_energy) {
  error <- point$energy - first_energy
  if (!is.finite(error)) error <- Inf
  list(
    back = point, front = point, draw = point, log_weight = -error,
    momentum = point$momentum, energy_error = error, stop = is_divergent(error)
  )
}

# The next 2^depth points beyond one end of a path.
grow_path <- function(path, direction, depth, leap, mass) {
  if (depth == 0) {
    return(leap(if (direction > 0) path$front else path$back))
  }
  near <- grow_path(path, direction, depth - 1, leap, mass)
  if (near$stop) {
    return(near)
  }
  far <- grow_path(near, direction, depth - 1, leap, mass)
  share <- 1 / (1 + exp(near$log_weight - far$log_weight))
  join_paths(near, far, direction, share, mass)
}

# The joined path takes the draw of `more` with this `chance`. A part that has
# stopped gives no draw, since from there the whole could not have been built.
join_paths <- function(path, more, direction, chance, mass) {
  errors <- c(path$energy_error, more$energy_error)
  worst <- errors[[which.max(if (more$stop) errors else abs(errors))]]
  if (more$stop) {
    return(replace(path, c("energy_error", "stop"), list(worst, TRUE)))
  }
  first <- if (direction > 0) path else more
  second <- if (direction > 0) more else path
  weights <- c(path$log_weight, more$log_weight)
  list(
    back = first$back, front = second$front,
    draw = if (runif(1) < chance) more$draw else path$draw,
    log_weight = max(weights) + log1p(exp(min(weights) - max(weights))),
    momentum = path$momentum + more$momentum, energy_error = worst,
    stop = makes_u_turn(first, second, mass)
  )
}

# Whether an end heads back against the path's total momentum (Betancourt 2017,
# section A.4.2). A path that has come full circle would escape that test, so it
# is also put to each half with one point of the other.
makes_u_turn <- function(first, second, mass) {
  turns <- function(back, front, momentum) {
    heading <- mass$velocity(momentum)
    !isTRUE(min(
      sum(heading * back$momentum), sum(heading * front$momentum)
    ) > 0)
  }
  turns(first$back, second$front, first$momentum + second$momentum) ||
    turns(first$back, second$back, first$momentum + second$back$momentum) ||
    turns(first$front, second$front, first$front$momentum + second$momentum)
}

assert_smooth <- function(target) {
  assert_distribution(target, "gradient")
  if (any(is_discrete(space_of(target)))) {
    abort_argument("target", "continuous", "one with a discrete variable")
  }
  target
}

# A mass matrix as a square `root`, and the `velocity` that it gives a momentum.
as_mass <- function(mass, target) {
  if (length(dim(mass)) != 2 || min(dim(mass)) == 1) {
    mass <- as_per_coordinate(mass, target, above = 0)
    return(list(root = sqrt(mass), velocity = \(p) p / mass))
  }
  dimension <- dimension(target)
  given <- unname(sorted_mass(as.matrix(mass), space_of(target)$names))
  sound <- is.numeric(given) && all(dim(given) == dimension) &&
    all(is.finite(given)) && isSymmetric(given, tol = 1e-6)
  root <- if (sound) tryCatch(chol(given), error = function(error) NULL)
  if (is.null(root)) {
    shape <- sprintf("a positive definite %d by %1$d matrix", dimension)
    abort_argument(
      "mass", paste("a number, a diagonal or", shape),
      paste(describe(mass), "that is none of these")
    )
  }
  inverse <- chol2inv(root)
  list(root = t(root), velocity = \(p) c(inverse %*% p))
}

sorted_mass <- function(mass, names) {
  square <- nrow(mass) == ncol(mass)
  places <- if (square) named_places(colnames(mass), names, "mass")
  if (is.null(places)) mass else mass[places, places, drop = FALSE]
}
