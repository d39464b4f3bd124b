# What the kinds' stan_terms() and stan_pull() write Stan code with. It keeps
# to reals, vectors and matrices, whose syntax has not changed since Stan 2.21.

# A program being written. Its own names avoid those that are `taken`. Unless
# `guarded`, the parameters' declarations keep a point within the support.
new_stan_program <- function(taken) {
  rlang::env(
    taken = taken, functions = character(), data = list(),
    data_lines = character(), locals = character(), guarded = FALSE
  )
}

with_guards <- function(stan, code) {
  before <- stan$guarded
  on.exit(stan$guarded <- before)
  stan$guarded <- TRUE
  code
}

stan_name <- function(stan, stem) {
  k <- sum(startsWith(stan$taken, paste0(stem, "_")))
  while ((name <- paste0(stem, "_", k <- k + 1)) %in% stan$taken) next
  stan$taken <- c(stan$taken, name)
  name
}

# Real literals that give back the same doubles.
stan_number <- function(x) {
  text <- sprintf("%.15g", x)
  text <- ifelse(as.double(text) == x, text, sprintf("%.17g", x))
  sub("^(-?[0-9]+)$", "\\1.0", text)
}

# sprintf(), with numbers as real literals.
stan_code <- function(template, ...) {
  parts <- lapply(list(...), \(x) if (is.double(x)) stan_number(x) else x)
  do.call(sprintf, c(template, parts))
}

# The name of a new vector or matrix in the data.
stan_data <- function(stan, stem, value) {
  name <- stan_name(stan, stem)
  size <- dim(value) %||% length(value)
  type <- if (is.matrix(value)) "matrix" else "vector"
  stan$data[[name]] <- array(as.double(value), size)
  stan$data_lines <- c(
    stan$data_lines, sprintf("%s[%s] %s;", type, toString(size), name)
  )
  name
}

# A number if one will do, and else a vector in the data.
stan_recycled <- function(stan, stem, x) {
  if (is_varying(x)) stan_data(stan, stem, x) else stan_number(x[[1]])
}

stan_local <- function(stan, type, stem, value) {
  force(value)
  name <- stan_name(stan, stem)
  stan$locals <- c(stan$locals, sprintf("%s %s = %s;", type, name, value))
  name
}

stan_function <- function(stan, name, ...) {
  stan$functions[[name]] <- paste(c(...), collapse = "\n")
  name
}

stan_sum <- function(terms) paste(terms, collapse = " + ")

## Points

# A point has a row for each coordinate: the `name` and `size` of the variable
# that holds it, its `index` there, and the `form` of that variable as a vector.
stan_point <- function(name, size, type = "vector") {
  form <- switch(type, real = "[%s]'", vector = "%s", matrix = "to_vector(%s)")
  data.frame(
    name, size, index = seq_len(size), type, form = sprintf(form, name)
  )
}

stan_local_point <- function(stan, size, value) {
  type <- sprintf("vector[%d]", size)
  stan_point(stan_local(stan, type, "z", value), size)
}

# The code of each coordinate.
stan_scalars <- function(x) {
  ifelse(x$type == "real", x$name, sprintf("%s[%d]", x$form, x$index))
}

stan_vector <- function(x) {
  runs <- vapply(split(x, factor(x$name, unique(x$name))), function(run) {
    ends <- range(run$index)
    part <- if (nrow(run) < run$size[1]) sprintf("[%d:%d]", ends[1], ends[2])
    paste0(run$form[1], part)
  }, "")
  Reduce(function(a, b) sprintf("append_row(%s, %s)", a, b), runs)
}

# For Stan's vectorised functions, which take a real or a vector.
stan_operand <- function(x) {
  if (nrow(x) == 1) stan_scalars(x) else stan_vector(x)
}

stan_matrix <- function(x) {
  if (x$type[1] == "matrix") {
    return(x$name[1])
  }
  order <- as.integer(sqrt(nrow(x)))
  sprintf("to_matrix(%s, %d, %d)", stan_vector(x), order, order)
}

abort_no_stan <- function(part) {
  abort_mcmclab(
    paste0("`target` cannot be written in Stan, since it has ", part, "."),
    "lacking"
  )
}

# Why a node or a map has no Stan code, as far as its class tells.
describe_unwritable <- function(x) {
  kind <- chartr("_", " ", sub("_(node|map)$", "", class(x)[[1]]))
  sprintf("a part (%s) that calls R, or for which Stan has no function", kind)
}
