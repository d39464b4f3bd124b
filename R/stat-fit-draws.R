# Reading what the `fit` of check_calibration() returns.

# The top-level variable to which each column of a space belongs.
column_owners <- function(space) {
  sizes <- vapply(space$variables, function(variable) {
    sum(lengths(leaves_of(list(variable))))
  }, 0)
  rep(names(space$variables), sizes)
}

# The space of some of the top-level variables, in their shapes.
space_of_variables <- function(space, names) {
  kept <- names(space$variables) %in% names
  if (all(kept)) space else space_like(space$like[kept])
}

# The part of the model's space to read from each fit: the first that these
# `draws` hold, of the variables asked for (with any others that `statistics`
# might use), their elements alone, and everything.
returned_space <- function(model, draws) {
  space <- model$space
  if (length(model$asked) == space$size) {
    return(space)
  }
  owners <- column_owners(space)
  names <- owners[model$asked]
  if (length(model$statistics) > 0) {
    names <- c(names, Filter(function(name) {
      inherits(draws, "error") ||
        holds_by_name(draws, space_of_variables(space, name))
    }, unique(owners)))
  }
  if (length(names) == 0) {
    return(space)
  }
  elements <- stats::setNames(numeric(space$size), space$names)[model$asked]
  spaces <- list(
    space_of_variables(space, names),
    if (length(elements) > 0) space_like(elements), space
  )
  readable <- function(part) !is.null(part) && !is.null(try_read(draws, part))
  Find(readable, spaces, nomatch = spaces[[1]])
}

try_read <- function(draws, space) {
  tryCatch(read_fit(draws, space), mcmclab_error_argument = function(e) NULL)
}

holds_by_name <- function(draws, space) {
  found <- try_read(draws, space)$found %||% character()
  !anyNA(match_variables(found, space$names))
}

# A theta of the `whole` space, as a point of a `part` of it.
restrict_theta <- function(theta, whole, part) {
  if (!has_varying_length(part)) {
    x <- pack_point(whole, theta)
    unpack_point(part, x[match(part$names, whole$names)])
  } else if (is.list(part$like)) {
    as.list(theta)[intersect(names(theta), names(part$like))]
  } else {
    theta
  }
}

# The matrix `x` of packed draws, and the names that were `found` on them. Where
# a length varies packing loses the values, so the `thetas` are kept too.
read_fit <- function(draws, space) {
  if (is_by_variable(draws, space)) {
    draws <- split_by_draw(draws, space$variables)
  }
  thetas <- NULL
  if (has_varying_length(space)) {
    thetas <- as_theta_list(draws, space)
    x <- `colnames<-`(pack_points(space, thetas), space$names)
  } else {
    x <- read_draws(encode_labels(draws, space), space, "fit(data)")$x
  }
  found <- colnames(x)
  colnames(x) <- space$names
  list(x = x, thetas = thetas, found = found)
}

as_theta_list <- function(draws, space) {
  listed <- is.list(draws) && !is.data.frame(draws) && length(draws) > 0
  if (!listed || (is.list(space$like) && !is.list(draws[[1]]))) {
    abort_argument(
      "fit(data)", "a list of thetas, since the length of a variable varies",
      describe(draws)
    )
  }
  draws
}

# Whether `draws` has an element for each variable, and some of these are lists:
# of further variables, or with an element for each draw.
is_by_variable <- function(draws, space) {
  names <- names(space$variables)
  is.list(draws) && all(names %in% names(draws)) &&
    any(vapply(unclass(draws)[names], function(part) {
      is.list(part) && !inherits(part, "rvar")
    }, NA))
}

# The draws of a variable shaped as `like`, as a list with an element for each.
split_by_draw <- function(draws, like) {
  by_part <- is.list(like) && is.list(draws) && if (has_distinct_names(like)) {
    all(names(like) %in% names(draws))
  } else {
    length(draws) == length(like)
  }
  if (!by_part) {
    return(if (is.array(draws)) lapply(asplit(draws, 1), c) else as.list(draws))
  }
  parts <- Map(split_by_draw, draws[names(like) %||% seq_along(like)], like)
  if (length(unique(lengths(parts))) > 1) {
    abort_argument(
      "fit(data)", "as many draws of each variable",
      toString(paste(lengths(parts), "of", rlang::names2(parts)))
    )
  }
  .mapply(list, parts, NULL)
}
