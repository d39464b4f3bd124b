# A node is what a distribution's description comes to: a tree that C reads
# (src/bridge/tree.c) and that R asks what it knows. Nodes are never saved.
#
# Each kind has one file, with its constructor and its methods for the generics
# below. Every default answers "unknown", which is NULL or NA.

max_dimension <- 1e6
max_depth <- 500
max_branch_depth <- 50 # R recurses over parts, and loops over maps.
max_parts <- 1e5

# What a node may be able to do, and how to name the lack of it.
abilities <- c(
  density = paste(
    "a log density: `target_custom()` was given none, or it is a",
    "`target_reference()`"
  ),
  gradient = paste(
    "a gradient: `target_custom()` or `target_tabulated()` had none, or it is",
    "a `target_reference()`"
  ),
  draws = paste(
    "exact draws: `target_custom()` was given no `sample`, or it is a",
    "`target_reference()`"
  ),
  cube = "Sobol draws: it has no map from the unit cube",
  smooth_cube = "a continuous map from the unit cube",
  constant = "a normalised density: it is known only up to a constant",
  volume = paste(
    "a density on R^n: it is discrete, or lies on a simplex or among symmetric",
    "matrices. A continuous one has it after `transform_unconstrain()`"
  )
)

# `routine` names the C node, which reads `params` by position. A node `lacks`
# some abilities, and all that its parts lack. Its `layout` is NULL for a plain
# vector, or else holds a point `like` its own and whether the user's functions
# get that `flat`, as a named vector. Exact draws take `tries` proposals.
new_node <- function(class, routine, dimension, params = list(), parts = list(),
                     maps = NULL, lacks = NULL, layout = NULL, tries = 1, ...) {
  inherited <- c(0, 0, 0, 1)
  counts <- NULL
  for (part in parts) {
    extent <- part$extent
    inherited <- c(inherited[1] + extent[1], pmax.int(inherited, extent)[-1])
    counts <- counts %||% part$counts
    lacks <- c(lacks, part$lacks)
  }
  own <- max(length(maps), 1)
  branches <- length(parts) > 0 && is.null(maps)
  extent <- (inherited + c(own, own, branches, 0)) * c(1, 1, 1, tries)
  names(extent) <- c("parts", "depth", "branch_depth", "tries")
  assert_within(dimension, max_dimension, "dimensions")
  assert_within(extent[[1]], max_parts, "parts, counting each reuse")
  assert_within(extent[[2]], max_depth, "levels of nesting")
  assert_within(extent[[3]], max_branch_depth, "nested mixtures or products")
  node <- list(
    routine = routine, dimension = as.integer(dimension), params = params,
    parts = `names<-`(parts, NULL), maps = maps, counts = counts,
    lacks = if (length(lacks) > 0) unique(lacks), layout = layout,
    extent = extent, ...
  )
  class(node) <- class
  node
}

abort_lacking <- function(ability, arg = NULL) {
  subject <- if (is.null(arg)) "The distribution" else sprintf("`%s`", arg)
  abort_mcmclab(
    sprintf("%s lacks %s.", subject, abilities[[ability]]), "lacking"
  )
}

assert_able <- function(node, needs, arg) {
  lacking <- intersect(needs, node$lacks)
  if (length(lacking) > 0) abort_lacking(lacking[[1]], arg)
}

# C calls this before it builds a tree to map the cube.
assert_cube <- function(node) assert_able(node, "cube", NULL)

node_space <- function(node) {
  space <- space_like(node$layout$like %||% numeric(node$dimension))
  if (isTRUE(node$layout$flat)) {
    space$like <- stats::setNames(numeric(space$size), space$names)
  }
  space$domains <- domains_of(node)
  space
}

# `scramble` is a flag, or a positive integer that fixes the scramble, so that
# draws can continue from `skip` and leave R's generator alone.
sobol_draws <- function(node, n, skip, scramble) {
  .Call(C_sobol_draws, node, n, skip, scramble, sobol_table)
}

max_sobol_dimension <- 21201

abort_sobol_limit <- function(dimension) {
  assert_within(
    dimension, max_sobol_dimension, "hypercube dimensions for Sobol draws"
  )
}

## What a node may know

# The support as a matrix of two rows, the lower and upper bounds, if it is a
# box.
support_box <- function(node) UseMethod("support_box")

#' @export
support_box.default <- function(node) NULL

whole_space <- function(dimension) matrix(c(-Inf, Inf), 2, dimension)

# A list of domains (space-domains.R) that covers the columns in order.
domains_of <- function(node) UseMethod("domains_of")

#' @export
domains_of.default <- function(node) {
  box <- support_box(node)
  list(if (is.null(box)) {
    new_domain("region", node$dimension)
  } else {
    new_domain("interval", node$dimension, box[1, ], box[2, ])
  })
}

# list(mean, variance, shape). `variance` is a vector while the covariance is
# diagonal, and may be left out without `spread`. `shape`, the skewness and
# excess kurtosis, counts only in one dimension.
moments_of <- function(node, spread) UseMethod("moments_of")

#' @export
moments_of.default <- function(node, spread) NULL

# A list of the laws of these coordinates (utils-marginals.R).
marginals_of <- function(node, coordinates) UseMethod("marginals_of")

#' @export
marginals_of.default <- function(node, coordinates) NULL

# The law of offset + sum(direction * x) as the vectors `mean`, `sd` and
# `weight` of a mixture of normals. Covariances would square the condition
# number.
projection_of <- function(node, direction, offset = 0) {
  UseMethod("projection_of")
}

#' @export
projection_of.default <- function(node, direction, offset = 0) NULL

is_gaussian <- function(node) {
  length(projection_of(node, numeric(node$dimension))$mean) == 1
}

# The number of independent standard normals, the source, that to_source()
# gives.
source_size <- function(node) UseMethod("source_size")

#' @export
source_size.default <- function(node) NA_integer_

# The source of the rows of `x`, given a uniform `u` for each. It is called only
# where source_size() is known.
to_source <- function(node, x, u) UseMethod("to_source")

# For the mixtures in a node: list(shares, masses), the responsibility of each
# component for each row of `x`, and its exact mean. A component is named by its
# path after `prefix`: "2.1" is the first of the second.
shares_of <- function(node, x, prefix) UseMethod("shares_of")

#' @export
shares_of.default <- function(node, x, prefix) NULL

# The node on the whole space that transform_unconstrain() gives. The default
# works from the support, and refuses if that is unknown.
unconstrained <- function(node) UseMethod("unconstrained")

# For a posterior, the `log` of the constant that normalised it, and the
# estimated `error` of that.
evidence_of <- function(node) UseMethod("evidence_of")

#' @export
evidence_of.default <- function(node) NULL

# The sum of f over `count` scrambled Sobol draws from `skip` on. The default
# just draws; mixtures spare the integrand the jumps between their components.
sobol_sum <- function(node, f, count, skip, key) UseMethod("sobol_sum")

#' @export
sobol_sum.default <- function(node, f, count, skip, key) {
  size <- min(count, 2^floor(log2(max(2^20 / node$dimension, 1))))
  sum(vapply(seq(skip, skip + count - 1, size), function(first) {
    sum(f(sobol_draws(node, size, first, key)))
  }, 0))
}

# Stan code for terms whose sum is the log density at the point `x`. Data and
# local variables go into the program `stan` (node-stan.R). The default refuses.
stan_terms <- function(node, x, stan) UseMethod("stan_terms")

#' @export
stan_terms.default <- function(node, x, stan) {
  abort_no_stan(describe_unwritable(node))
}

# f(x) for each of `xs`, or NULL if any is unknown.
all_known <- function(xs, f, ...) {
  answers <- lapply(xs, f, ...)
  if (!any(vapply(answers, is.null, NA))) answers
}
