# Seeing inside a reference sampler, without a line of it knowing. The sampler
# is built again on a log density that notes each point that it is asked about,
# and those points are its proposals and paths.

# A kernel that does what `update` does, with a `name` and a function that tells
# the `inside` of its last transition, or gives NULL.
watch_update <- function(update) {
  sampler <- update$step
  target <- kernel_target(update)
  if (!inherits(sampler, "mcmclab_sampler") || is.null(target) ||
        !update$counts) {
    update[c("name", "inside")] <- list("Kernel", function() NULL)
    return(update)
  }
  transition <- attr(sampler, "transition")
  log_p <- attr(sampler, "log_p")
  visited <- list()
  heights <- NULL
  evaluations <- 0
  last <- NULL
  update$step <- repeated(
    function(x, current, log_p) {
      visited <<- list()
      heights <<- current[[1]]
      move <- transition(x, current, log_p)
      last <<- c(move, list(visited = visited, heights = heights))
      move
    },
    function(x) {
      value <- log_p(x)
      visited[[length(visited) + 1]] <<- x
      heights[[length(heights) + 1]] <<- value[[1]]
      evaluations <<- evaluations + 1 + !is.null(attr(value, "gradient"))
      value
    },
    space_of(target)
  )
  update$inside <- function() {
    inside <- if (!is.null(last)) c(last, evaluations = evaluations)
    # Slices are kept by their lines, which takes less room than whole points.
    if (!is.null(inside$slices)) inside[c("visited", "heights")] <- NULL
    last <<- NULL
    evaluations <<- 0
    inside
  }
  update[c("name", "space")] <- list(attr(sampler, "name"), space_of(target))
  update
}

# The fields of a record's move. The sampler's columns have these `places` in
# the point `from`.
describe_move <- function(inside, from, places) {
  error <- inside$energy_error
  if (anyNA(error)) error <- Inf
  move <- list(
    accepted = inside$accepted,
    divergent = !is.null(error) && is_divergent(error),
    energy_error = error %||% NA_real_,
    evaluations = inside$evaluations
  )
  if (!is.null(inside$slices)) {
    move$slices <- Map(function(slice, column) {
      c(column = column, slice[c("level", "interval", "misses", "value")])
    }, inside$slices, places)
    return(move)
  }
  steps <- length(inside$visited)
  path <- from[rep(1, 1 + steps), , drop = FALSE]
  path[-1, places] <- do.call(rbind, inside$visited)
  times <- 0:steps
  if (is.null(inside$directions)) {
    move$proposal <- path[1 + steps, , drop = FALSE]
  } else {
    sides <- rep(inside$directions, 2^(seq_along(inside$directions) - 1))
    times <- times * c(0, sides[seq_len(steps)])
  }
  if (!is.null(error)) move$path <- path[order(times), , drop = FALSE]
  if (move$divergent) {
    row <- last_sound_point(inside$heights, times, length(places))
    move$breakdown <- path[row, , drop = FALSE]
  }
  move
}

# Which of a divergent path's points, with these log densities and `times`, came
# just before the first that lies deeper than any likely momentum could reach.
# That is nearer to the trouble than the path's start, or its far-flung end.
last_sound_point <- function(heights, times, dimension) {
  reach <- stats::qchisq(1e-4, dimension, lower.tail = FALSE) / 2
  sound <- is.finite(heights) & heights >= heights[[1]] - reach
  lost <- match(FALSE, sound[-1], nomatch = length(heights) - 1) + 1
  same_side <- sign(times) != -sign(times[[lost]])
  max(1, which(same_side[seq_len(lost - 1)]))
}
