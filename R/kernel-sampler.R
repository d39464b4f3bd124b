# What turns a reference sampler's transition into a kernel.
#
# A `transition(x, current, log_p)` gets a packed point, its log density and the
# function that evaluates more. It returns a move: a list of a point `x`, its
# `log_p`, whether it is `accepted`, and whatever else it found on the way. An
# ordinary run ignores the rest; record_chain() keeps it, and watches `log_p`.

new_sampler <- function(name, target, transition, gradient = FALSE) {
  log_p <- log_density_fn(target, gradient)
  structure(
    repeated(transition, log_p, space_of(target)),
    name = name, target = target, transition = transition, log_p = log_p,
    class = c("mcmclab_sampler", "function")
  )
}

#' @export
print.mcmclab_sampler <- function(x, ...) {
  writeLines(paste0(attr(x, "name"), ", whose transition is"))
  writeLines(trimws(deparse(attr(x, "transition"), 70), "right"))
  invisible(x)
}

# The kernel remembers the `point` where it stopped, and the `state` there, so
# that a chain run a step at a time packs and evaluates no point twice.
repeated <- function(transition, log_p, space) {
  force(transition)
  force(log_p)
  plain <- is.null(space$names) && is.double(space$like)
  size <- space$size
  state <- form <- NULL
  point <- nowhere <- emptyenv()
  function(x, steps = 1) {
    if (!identical(x, point)) {
      point <<- nowhere
      form <<- if (!plain || is.list(x)) point_form(x, space)
      start <- if (is.null(form)) x else form$packed
      state <<- list(x = start, log_p = log_p(start))
      if (!all(is.finite(start), length(start) == size)) {
        as_packed(start, space, "x", finite = FALSE)
        return(x)
      }
      point <<- x
    }
    for (step in seq_len(steps)) {
      move <- transition(state$x, state$log_p, log_p)
      if (move$accepted) {
        point <<- if (is.null(form)) move$x else form$unpack(move$x)
        state <<- move
      }
    }
    point
  }
}

# A point `packed`, and how to `unpack` others to its form, order and storage.
# It is NULL for one that is packed already.
point_form <- function(x, space) {
  # A row of a data frame is a list of columns, and not of variables.
  flat <- if (is.list(x)) {
    all(lengths(x) == 1) && length(x) >= space$size &&
      anyNA(pack_point(space, x))
  } else {
    is.list(space$like) || is.double(space$like)
  }
  if (!flat) {
    like <- if (is.list(x)) space$variables else space$like
    list(
      packed = as_packed(x, space, "x"),
      unpack = function(values) unpack_point(space, values, like)
    )
  } else if (!is.null(names(x))) {
    in_order <- identical(names(x), space$names)
    places <- if (!in_order) named_places(names(x), space$names, "x")
    places <- places %||% seq_along(x)
    list(packed = as.double(x[places]), unpack = function(values) {
      x[places] <- values
      x
    })
  }
}

# The target that a kernel, or any of its updates, was built for; or NULL.
kernel_target <- function(kernel) {
  if (!is.null(kernel$updates)) {
    Find(Negate(is.null), lapply(kernel$updates, kernel_target))
  } else if (is.null(kernel$point) && kernel$points == 1) {
    target <- attr(kernel$step, "target")
    if (is_distribution(target)) target
  }
}
