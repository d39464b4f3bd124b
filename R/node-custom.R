#' A target of your own
#'
#' Makes a [distribution] from R functions of one point. A check, sampler or
#' other function that needs one that you left out, such as the gradient, says
#' so. It has no Sobol draws or closed forms, and since its density
#' is known only up to a constant, it cannot be part of a [mix()].
#'
#' Your functions, and the kernels that are checked against the target, get and
#' return points shaped as `like`. Yours are called only at finite points within
#' the bounds, whose discrete variables are whole: elsewhere the log density is
#' `-Inf`, as it is where yours gives `NaN` or `NA`. To save the target or send
#' it to workers, let them use no global variables.
#'
#' @param log_density A `function(x)` that gives the log density, up to a
#'   constant. It may be `NULL` if `sample` is given.
#' @param like One point of positive density: a numeric vector, or a named list
#'   of arrays and of further lists. Its names name the
#'   [variables][variable_names]. Integer, logical or factor storage marks a
#'   variable as discrete, so write `c(1, 2)` and not `1:2` for a continuous
#'   one.
#' @param gradient A `function(x)` that gives the gradient of the log density,
#'   shaped as `x`.
#' @param sample A `function()` that gives one exact draw, independent of all
#'   others.
#' @param lower,upper Bounds, which belong to the support. They are recycled
#'   over the coordinates, or named by variable, as in `c(sigma = 0)`.
#' @param domains For variables whose elements are tied together, a character
#'   vector named by variable, such as `c(w = "simplex")`. The others are
#'   `"positive_definite"` and `"correlation"`. Such a target serves the checks,
#'   but not [transform_unconstrain()] or the reference samplers.
#' @return A [distribution].
#' @examples
#' # A count and its rate.
#' target <- target_custom(
#'   function(x) dexp(x$rate, log = TRUE) + dpois(x$n, x$rate, log = TRUE),
#'   like = list(rate = 1, n = 0L), lower = 0,
#'   sample = function() {
#'     rate <- rexp(1)
#'     list(rate = rate, n = rpois(1, rate))
#'   }
#' )
#' log_density(target, list(rate = 2, n = 1))
#' sample_random(target, 3)
#'
#' gibbs <- list(
#'   rate = function(x) replace(x, "rate", rgamma(1, 1 + x$n, 2)),
#'   n = function(x) replace(x, "n", rpois(1, x$rate))
#' )
#' check_kernel(gibbs, target, budget = 1e4)
#' @export
target_custom <- function(log_density, like, gradient = NULL, sample = NULL,
                          lower = -Inf, upper = Inf, domains = NULL) {
  if (!is.null(log_density) || is.null(sample)) assert_function(log_density)
  if (!is.null(gradient)) assert_function(gradient)
  if (!is.null(sample)) assert_function(sample)
  space <- space_like(like) |> with_bounds(lower, upper) |> with_ties(domains)
  assert_within(space$size, max_dimension, "dimensions")
  x <- as_packed(like, space, "like")
  dist <- new_distribution(
    "target_custom",
    list(
      log_density = log_density, like = like, gradient = gradient,
      sample = sample, lower = lower, upper = upper, domains = domains
    ),
    custom_node(space, tied_density(log_density, space), gradient, sample)
  )
  problem <- describe_outside(space, x)
  if (is.null(problem) && !is.null(log_density) &&
        .Call(C_target_density, dist, x) == -Inf) {
    problem <- "one where `log_density` is -Inf or NaN"
  }
  if (!is.null(problem)) {
    abort_argument("like", "a point of positive density", problem)
  }
  dist
}

# C checks all of the support but the ties.
tied_density <- function(log_density, space) {
  tied <- domain_columns(space, tied_domains)
  if (is.null(log_density) || length(tied) == 0) {
    return(log_density)
  }
  function(x) {
    broken <- broken_tie(space, pack_point(space, x))
    if (is.null(broken)) log_density(x) else -Inf
  }
}

custom_node <- function(space, log_density, gradient, sample) {
  bounds <- column_bounds(space)
  types <- gathered(space$domains, "type")
  lacks <- c(
    density = is.null(log_density), draws = is.null(sample),
    gradient = is.null(log_density) || is.null(gradient), cube = TRUE,
    constant = TRUE, volume = !all(types %in% c("real", "interval"))
  )
  new_node(
    "custom_node", "custom_target", space$size,
    list(
      bounds[1, ], bounds[2, ], as.double(is_discrete(space)),
      list(
        space$like, space$variables, log_density, gradient, sample,
        function(report) refuse_result(report[[1]], report[[2]], space)
      )
    ),
    lacks = names(which(lacks)), layout = list(like = space$like),
    domains = space$domains
  )
}

# The error for what the user's function `name` returned.
refuse_result <- function(name, result, space) {
  call <- paste0(name, "()")
  if (name == "log_density") {
    abort_argument(call, "one number", describe(result))
  }
  x <- as_packed(result, space, call)
  abort_argument(call, "a point of the support", describe_outside(space, x))
}

#' @export
domains_of.custom_node <- function(node) node$domains

#' @export
unconstrained.custom_node <- function(node) {
  if (any(gathered(node$domains, "type") %in% tied_domains)) {
    abort_argument(
      "dist", "a target of your own without `domains`",
      "one with them: write its density in free coordinates, with the Jacobian"
    )
  }
  NextMethod()
}

#' @export
support_box.custom_node <- function(node) {
  if (!"volume" %in% node$lacks) rbind(node$params[[1]], node$params[[2]])
}
