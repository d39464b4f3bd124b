#' Any small density, made exact
#'
#' Takes a log density that is known up to a constant, of up to three continuous
#' numbers or of up to \eqn{2^{20}} discrete states, and tabulates it. The
#' result is a [distribution] with a normalised density, independent and Sobol
#' draws, [exact_moments()] and [log_evidence()], so every check can use it.
#'
#' Discrete states are all visited. A continuous density is interpolated on
#' cells that are halved until the estimated error of the whole is under 1e-9 of
#' its mass. That takes about 50,000 calls of `log_density` in one dimension,
#' 200,000 in two and a few million in three, and moments take as many again.
#' The table is built anew when a saved target is first used.
#'
#' @section Accuracy:
#' Probabilities and the log evidence are good to 1e-8, and so are means and
#' covariances in units of the standard deviations. Whatever cannot be had so
#' well is an error of class `mcmclab_error_inexact`: an improper or random
#' density, a jump or kink that does not lie along an axis, or moments of too
#' heavy a tail.
#'
#' @section Other modes:
#' The search starts at the mode nearest to `like`. It covers 10,000 times that
#' mode's width on an unbounded axis (1e8 in one dimension), and distances to a
#' bound within a factor of \eqn{e^{40}} of the mode's, and goes further while
#' mass remains. Another mode is found if it makes a hump in the log density
#' over three points tried, however low it lies. Far out, those points are 0.2%
#' of their distance apart in one dimension, 8% in two and 30% in three. A
#' narrower spike is missed, as by any method, so sum mixtures on the log scale:
#' underflow to `-Inf` hides the way to a mode.
#'
#' @param log_density A `function(x)` that gives the log density, up to a
#'   constant, at a point shaped as `like`.
#' @param like One point of positive density: a numeric vector, or a named list
#'   of arrays. Its variables are all doubles, or else all discrete: integer,
#'   logical or factor.
#' @param lower,upper Bounds, recycled over the coordinates or named by
#'   variable. Integer variables need both.
#' @param gradient Optionally, a `function(x)` that gives the gradient of the
#'   log density.
#' @return A [distribution].
#' @family posteriors
#' @examples
#' # The location of three Cauchy observations has several modes.
#' y <- c(-4, 0.5, 6)
#' target <- target_tabulated(\(x) sum(dcauchy(y, x, log = TRUE)), like = 0)
#' mean(target)
#' log_evidence(target)
#'
#' # How many trials gave these counts?
#' trials <- target_tabulated(
#'   function(x) sum(dbinom(c(7, 9, 6), x$n, 0.4, log = TRUE)),
#'   like = list(n = 20L), lower = 9, upper = 100
#' )
#' sample_random(trials, 3)
#' @export
target_tabulated <- function(log_density, like, lower = -Inf, upper = Inf,
                             gradient = NULL) {
  assert_function(log_density)
  node <- with_stream_kept({
    tabulated_node(
      target_custom(log_density, like, gradient, lower = lower, upper = upper)
    )
  })
  arguments <- list(
    log_density = log_density, like = like, lower = lower, upper = upper,
    gradient = gradient
  )
  new_distribution("target_tabulated", arguments, node)
}

max_states <- 2^20

# The calls that a table of 1, 2 or 3 numbers may make.
max_tabulated_calls <- 2^c(19, 23, 24)

# A user's density may have modes anywhere, so no first cell is wider than this.
tabulated_mesh <- c(0.025, 1, 4)

tabulated_node <- function(custom) {
  space <- space_of(custom)
  discrete <- is_discrete(space)
  if (is_varying(discrete)) {
    abort_argument(
      "like", "all doubles or all discrete", "some of each. Sum one kind out"
    )
  }
  log_f <- checked_density(custom)
  fit <- if (discrete[[1]]) {
    enumerate_states(log_f, space)
  } else {
    assert_within(space$size, max_table_axes, "continuous numbers to tabulate")
    start <- as_packed(space$like, space, "like")
    mesh <- tabulated_mesh[[space$size]]
    chart <- new_chart(log_f, column_bounds(space), start, mesh = mesh)
    solve_table(log_f, chart, abort_table, max_tabulated_calls[[space$size]])
  }
  density <- node_of(custom)
  density$lacks <- setdiff(density$lacks, c("draws", "cube", "constant"))
  new_node(
    "tabulated_node", "tabulated", space$size,
    list(fit$log_evidence, as.double(fit$least), as.double(fit$sizes)),
    parts = list(density, fit$sampler), layout = density$layout,
    rule_for = fit$rule_for, memory = new.env()
  )
}

# Far points, which the user never meant, would raise warnings by the thousand.
checked_density <- function(custom) {
  force(custom)
  function(x) {
    value <- with_stream_kept(
      suppressWarnings(.Call(C_target_density, custom, x))
    )
    replace(value, is.na(value), -Inf)
  }
}

abort_table <- function(cause) {
  abort_mcmclab(
    paste("The density cannot be tabulated to 1e-8:", switch(cause,
      pole = "it is infinite at a point. State any pole as a bound.",
      tail = paste(
        "it is improper, or has mass too far out or too near a bound for",
        "doubles. A pole is best placed at 0."
      ),
      budget = paste(
        "its table does not converge. It may be improper, random or spoilt by",
        "rounding, or have a jump, a kink or a thin ridge that is not along an",
        "axis. State any bounds in `lower` and `upper`."
      )
    )),
    "inexact"
  )
}

# As solve_table(), with the `least` value of each column and their `sizes`.
enumerate_states <- function(log_f, space) {
  bounds <- column_bounds(space)
  least <- ceiling(bounds[1, ])
  sizes <- floor(bounds[2, ]) - least + 1
  if (any(sizes == Inf)) {
    abort_argument(
      if (any(least == -Inf)) "lower" else "upper",
      "finite for an integer variable",
      paste("infinite for", quote_names(column_labels(space)[sizes == Inf]))
    )
  }
  count <- prod(sizes)
  assert_within(count, max_states, "discrete states to tabulate")
  states <- function(at) t(t(arrayInd(at, sizes)) + (least - 1))
  logs <- unlist(lapply(seq(0, count - 1, 2^14), function(done) {
    log_f(states(seq(done + 1, min(done + 2^14, count))))
  }))
  if (max(logs) == Inf) abort_table("pole")
  shares <- exp(logs - max(logs))
  list(
    log_evidence = max(logs) + log(sum(shares)), least = least, sizes = sizes,
    sampler = index_node(shares), rule_for = function(power) {
      at <- which(shares > 0)
      list(x = states(at), weights = shares[at] / sum(shares))
    }
  )
}

#' @export
domains_of.tabulated_node <- function(node) domains_of(node$parts[[1]])

#' @export
support_box.tabulated_node <- function(node) support_box(node$parts[[1]])

#' @export
evidence_of.tabulated_node <- function(node) {
  list(log = node$params[[1]], error = table_tolerance)
}

#' @export
moments_of.tabulated_node <- function(node, spread) {
  power <- if (spread) 2 else 1
  remembered(node$memory, as.character(power), function() {
    rule <- node$rule_for(power)
    mean <- colSums(rule$x * rule$weights)
    variance <- if (spread) crossprod(t(t(rule$x) - mean) * sqrt(rule$weights))
    list(mean = mean, variance = variance, shape = c(NA_real_, NA_real_))
  })
}
