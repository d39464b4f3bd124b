# Small questions and operations on vectors.

`%||%` <- function(x, default) {
  if (is.null(x)) default else x
}

# Indicators are parameters too.
is_numbers <- function(x) is.numeric(x) || is.logical(x)

has_distinct_names <- function(x) {
  rlang::is_named(x) && !anyDuplicated(names(x))
}

all_missing <- function(x) {
  is.logical(x) && all(is.na(x))
}

is_varying <- function(x) {
  x <- x[!is.na(x)]
  any(x != x[1])
}

# Clamps to [-limit, limit]. A value that could not be computed goes to the top.
bound_values <- function(x, limit) {
  x[] <- pmax.int(pmin.int(x, limit, na.rm = TRUE), -limit)
  x
}

gathered <- function(lists, name) {
  unlist(lapply(lists, `[[`, name), use.names = FALSE)
}

# rbind() for data frames of plain columns, in a tenth of the time.
stack_tables <- function(...) {
  tables <- Filter(Negate(is.null), list(...))
  columns <- stats::setNames(nm = names(tables[[1]]))
  list2DF(lapply(columns, gathered, lists = lapply(tables, unclass)))
}

# The penalty only keeps collinear summaries solvable.
ridge <- function(x, y) {
  gram <- crossprod(x)
  solve(gram + diag(1e-8 * max(gram), ncol(x)), crossprod(x, y))
}

euclidean_norm <- function(x) norm(matrix(x), "F")

flat_values <- function(x) unlist(x, use.names = FALSE)

# Uniforms that are a function of `u` but as good as independent of it, and of
# those for any other `stream`: the generator that `u` seeds.
fresh_uniforms <- function(u, stream) {
  .Call(C_rehash_uniforms, as.double(u), stream)
}
