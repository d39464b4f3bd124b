# What the picture of a record and its animation share: the one or two columns
# in view, and what is known of the target there. With one column, the
# horizontal axis is time.

# A list of the `columns` of each record, their `titles` and `limits`, the
# `points` of each record there, and the target's `law`.
new_scene <- function(records, target, coordinates, xlim, ylim) {
  points <- lapply(records, record_points)
  names <- colnames(points[[1]])
  space <- space_like(stats::setNames(numeric(length(names)), names))
  if (!is.null(target)) {
    own <- space_of(assert_distribution(target))
    space_columns(names, own)
    if (is.null(own$names)) space$domains <- own$domains else space <- own
  }
  coordinates <- find_columns(
    coordinates %||% utils::head(informative_columns(space), 2), space,
    "coordinates"
  )
  if (anyDuplicated(coordinates) || length(coordinates) > 2) {
    got <- toString(coordinates, width = 60)
    abort_argument("coordinates", "one or two different ones", got)
  }
  places <- lapply(points, function(x) space_columns(colnames(x), space))
  select <- function(x, columns) unname(x[, columns, drop = FALSE])
  seen <- do.call(rbind, Map(select, points, places))
  starts <- do.call(rbind, Map(select, lapply(records, record_start), places))
  law <- if (!is.null(target)) law_in_view(target, coordinates, seen)
  # In one dimension the variable is on the vertical axis.
  given <- list(as_limits(xlim), as_limits(ylim))
  given <- utils::tail(given, length(coordinates))
  limits <- Map(function(k, j, given) {
    bulk <- c(starts[, j], law$bulk[[k]] %||% run_bulk(seen[, j]))
    given %||% view_limits(bulk, seen[, j], margin = 0.1)
  }, seq_along(coordinates), coordinates, given)
  columns <- lapply(places, `[`, coordinates)
  list(
    columns = columns, points = Map(select, points, columns), law = law,
    titles = space$names[coordinates], limits = limits,
    discrete = is_discrete(space)[coordinates]
  )
}

run_bulk <- function(x) if (any(is.finite(x))) marginal_bulk(x[is.finite(x)])

# What is known of some coordinates of a target, or NULL if nothing is: `points`
# that follow it, their `bulk`, each one's `cdf`, any `contours`, whether these
# are `exact`, and a `note` on where they came from.
law_in_view <- function(target, coordinates, seen) {
  exact <- can(target, "draws")
  sample <- if (exact) {
    exact_sample(target, 2^clamped(floor(23 - log2(ncol(seen))), c(10, 16)))
  } else if (can_integrate(target)) {
    quadrature_sample(target, seen)
  }
  if (is.null(sample)) {
    return(NULL)
  }
  points <- unname(sample$points[, coordinates, drop = FALSE])
  marginals <- marginals_of(node_of(target), coordinates)
  law <- list(
    points = points, exact = exact, bulk = lapply(asplit(points, 2), run_bulk),
    cdf = if (is.null(marginals)) {
      lapply(asplit(points, 2), stats::ecdf)
    } else {
      lapply(marginals, function(marginal) function(x) marginal$cdf(x, TRUE))
    },
    note = sample$note %||% if (is.null(marginals)) {
      paste("Marginals from", count_of(nrow(points), "exact draw"))
    } else {
      "Marginals in closed form"
    }
  )
  if (ncol(points) == 2 && can_integrate(target)) {
    contours <- plane_contours(target, sample)
    contours[1:2] <- contours[coordinates]
    law$contours <- if (nrow(contours) > 0) contours
    dense <- dense_points(sample, 0.9)[, coordinates]
    law$bulk <- Map(range, contours[1:2], asplit(dense, 2))
  }
  law
}

# A line or two on what is drawn in blue.
describe_backdrop <- function(scene) {
  law <- scene$law
  if (is.null(law)) {
    return(NULL)
  }
  c(
    if (!is.null(law$contours)) {
      "Blue contours hold 10% to 90% of the mass"
    } else if (length(scene$titles) == 1) {
      "Blue lines are at the target's 5%, 25%, 50%, 75% and 95% points"
    } else {
      "Blue points follow the target"
    },
    if (!law$exact) law$note
  )
}

# The target as a list of `lines` or else as `points`, each with an `x` and a
# `y`, behind a run between two `times`.
backdrop <- function(scene, times) {
  law <- scene$law
  if (is.null(law)) {
    list()
  } else if (!is.null(law$contours)) {
    list(lines = unname(split(law$contours, law$contours$path)))
  } else if (length(scene$titles) == 1) {
    y <- stats::quantile(law$points, c(5, 25, 50, 75, 95) / 100, type = 1)
    list(lines = lapply(unname(y), function(y) data.frame(x = times, y = y)))
  } else {
    list(points = on_page(utils::head(law$points, 2048), 0))
  }
}
