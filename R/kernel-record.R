#' Record the inside of a run
#'
#' Runs one chain, drawing the same numbers as [run_chain()], and keeps what
#' happened within each transition. [plot()][plot.mcmclab_record] draws the
#' steps over the target, and [animate_chain()] plays them.
#'
#' Of a [reference sampler][reference_samplers] it keeps the proposals, leapfrog
#' paths, slices and energy errors. Of a list of updates it keeps the move that
#' each made, and the inside of those that are reference samplers. Of any other
#' kernel it sees only the states, so a transition counts as accepted if the
#' point moved, and whether it diverged is `NA`.
#'
#' A path is *divergent* if its energy rises by over 1,000, as in Stan, or if it
#' leaves the support. HMC is judged at the end of its path, and NUTS at every
#' point. The `breakdown` of a divergent path, which plots mark with a cross, is
#' its last point before the log density fell by more than any likely kinetic
#' energy.
#'
#' @inheritParams run_chain
#' @param init The starting point: a numeric vector, or a named list of arrays.
#'   For an ensemble, a matrix with a point in each row.
#' @param n Number of transitions.
#' @param target The [distribution] to draw behind the run. A reference sampler
#'   knows its own. For any other kernel, the default is to draw none.
#' @param evaluations What one transition costs, if the kernel is your own.
#'   Reference samplers count theirs. As in [benchmark_sampler()], a density and
#'   a gradient are one evaluation each.
#' @return A list of class `mcmclab_record`, which holds:
#'
#'   * `draws`: what [run_chain()] returns.
#'   * `transitions`: a data frame with a row for each `transition`: whether it
#'     was `accepted` (by NUTS: whether it moved), whether it was `divergent`,
#'     its `energy_error` (for NUTS, the worst on the path) and its
#'     `evaluations`. A list of updates adds `accepted_NAME` for each, and is
#'     accepted or divergent if any is.
#'   * `moves`: for each transition, a list of the moves of its updates. A move
#'     has the same four fields, the points `from` and `to`, and any `proposal`,
#'     leapfrog `path` in order of time, `breakdown` or `slices`. A slice has a
#'     `column`, a log density `level`, the stepped-out `interval`, the `misses`
#'     that shrank it and the `value` drawn. Points are rows.
#'
#'   `as.data.frame()` gives `transitions`, and the draws beside them. For an
#'   ensemble it has a row for each transition of each `walker`.
#' @examples
#' set.seed(1)
#' funnel <- std_normal(2) |> transform_funnel()
#' record <- record_chain(kernel_hmc(funnel, 0.4, 8), c(0, 0), 300)
#' record
#' head(as.data.frame(record))
#' record$moves[[1]][[1]]$path
#' @export
record_chain <- function(kernel, init, n, ..., target = NULL,
                         evaluations = NULL) {
  unkept <- intersect(c("warmup", "thin", "chains"), ...names())
  if (length(unkept) > 0) {
    required <- "arguments of the kernel, since a record is of one whole chain"
    abort_argument("...", required, quote_names(unkept))
  }
  further <- blank_arguments(...names(), ...length())
  assert_none_taken(further, kernel, sys.call(), parent.frame())
  kernel <- as_kernel(kernel, further = further)
  n <- as_count(n, min = 1)
  if (!is.null(evaluations)) evaluations <- as_count(evaluations, min = 1)
  init <- chain_starts(init, 1, kernel$points)[[1]]
  space <- init_space(init, kernel$points)
  assert_fits_target(kernel, space)
  names <- run_names(kernel, space)
  target <- target %||% kernel_target(kernel)
  if (!is.null(target)) {
    space_columns(names, space_of(assert_distribution(target)))
  }

  swept <- !is.null(kernel$updates)
  updates <- lapply(single_updates(kernel), watch_update)
  movers <- lapply(updates, if (swept) point_mover else state_mover)
  read <- kernel$point %||% identity
  seen <- vector("list", n * length(updates))
  count <- 0
  watched <- new_kernel(
    function(state) {
      for (k in seq_along(updates)) {
        state <- movers[[k]](state, ...)
        count <<- count + 1
        seen[[count]] <<- list(
          point = read(state), inside = updates[[k]]$inside()
        )
      }
      state
    },
    function(x) state_starter(kernel)(x, ...), kernel$point, kernel$points
  )
  draws <- run_chain(watched, list(init), n)
  dimnames(draws)[[length(dim(draws))]] <- names

  points <- c(list(init), lapply(seen, `[[`, "point"))
  x <- pack_states(new_kernel(identity, points = kernel$points), space, points)
  warn_stuck(kernel, space, list(init), list(x))
  colnames(x) <- names
  moves <- recorded_moves(x, lapply(seen, `[[`, "inside"), updates)
  transitions <- transition_table(moves, swept)
  if (!is.null(evaluations)) transitions$evaluations <- evaluations
  structure(
    list(
      draws = draws, transitions = transitions, moves = moves, target = target,
      name = if (swept) toString(names(updates), 40) else updates[[1]]$name
    ),
    class = "mcmclab_record"
  )
}

# Where each column of a target's `space` is among the columns `names` of a run.
space_columns <- function(names, space) {
  places <- named_places(names, space$names, "init")
  if (is.null(places) && length(names) != space$size) {
    abort_argument(
      "target", paste("of the chain's dimension,", length(names)),
      paste("of dimension", space$size)
    )
  }
  places %||% seq_along(names)
}

# The kernels of a sweep, and of the sweeps within it.
single_updates <- function(kernel) {
  if (is.null(kernel$updates)) {
    return(list(kernel))
  }
  do.call(c, lapply(kernel$updates, single_updates))
}

# `x` holds the start and then the point after each update, as blocks of rows.
recorded_moves <- function(x, insides, updates) {
  walkers <- seq_len(updates[[1]]$points)
  places <- lapply(updates, function(update) {
    if (!is.null(update$space)) space_columns(colnames(x), update$space)
  })
  moves <- Map(function(i, inside, places) {
    from <- x[(i - 1) * length(walkers) + walkers, , drop = FALSE]
    to <- x[i * length(walkers) + walkers, , drop = FALSE]
    c(list(from = from, to = to), if (is.null(inside)) {
      list(
        accepted = !identical(from, to), divergent = NA,
        energy_error = NA_real_, evaluations = NA_integer_
      )
    } else {
      describe_move(inside, from, places)
    })
  }, seq_along(insides), insides, unname(places))
  names(moves) <- rep_len(names(updates) %||% "kernel", length(moves))
  unname(split(moves, (seq_along(moves) - 1L) %/% length(updates)))
}

transition_table <- function(moves, swept) {
  flat <- unlist(moves, recursive = FALSE, use.names = FALSE)
  field <- function(name) matrix(gathered(flat, name), ncol = length(moves))
  worst <- function(errors) c(errors[which.max(abs(errors))], NA)[[1]]
  accepted <- field("accepted")
  table <- data.frame(
    transition = seq_along(moves), accepted = colSums(accepted) > 0,
    divergent = apply(field("divergent"), 2, any),
    energy_error = apply(field("energy_error"), 2, worst),
    evaluations = colSums(field("evaluations"))
  )
  if (swept) {
    columns <- make.unique(paste0("accepted_", names(moves[[1]])))
    table[columns] <- as.data.frame(t(accepted))
  }
  table
}
