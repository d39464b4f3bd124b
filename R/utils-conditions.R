# Every error has the classes "mcmclab_error_<class>" and "mcmclab_error".
# Messages are finished text: nothing in them is interpolated again.
abort_mcmclab <- function(message, class, ..., call = user_call()) {
  rlang::abort(
    message,
    class = c(paste0("mcmclab_error_", class), "mcmclab_error"),
    ..., call = call, use_cli_format = FALSE
  )
}

# `got` is text; describe() makes it from a value.
abort_argument <- function(arg, required, got) {
  abort_mcmclab(
    sprintf("`%s` must be %s, not %s.", arg, required, got), "argument"
  )
}

abort_from_c <- function(report) {
  abort_mcmclab(report[[1]], report[[2]])
}

abort_thread_option <- function(value) {
  abort_argument(
    "options(mcmclab.threads)", "a whole number of at least 1", describe(value)
  )
}

# The call by which the user entered the package: the outermost of its frames in
# a line of callers that only base R's functionals interrupt.
user_call <- function() {
  package <- environment(user_call)
  parents <- sys.parents()
  entry <- frame <- sys.parent()
  while (frame > 0) {
    home <- topenv(sys.frame(frame))
    if (identical(home, package)) entry <- frame
    if (frame != entry && !identical(home, .BaseNamespaceEnv)) break
    # C evaluates its calls in the namespace, right above its caller's frame.
    from <- do.call(parent.frame, list(), envir = sys.frame(frame))
    caller <- if (identical(from, package)) frame - 1 else parents[[frame]]
    frame <- if (caller < frame) caller else 0
  }
  sys.call(entry)
}

# A short account of a value, to follow "not" in a message.
describe <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.function(x)) {
    "a function"
  } else if (is.data.frame(x)) {
    sprintf("a %d by %d data frame", nrow(x), ncol(x))
  } else if (is.object(x) || !(is.atomic(x) || is.list(x))) {
    sprintf("an object of class <%s>", class(x)[[1]])
  } else if (length(dim(x)) > 1) {
    shape <- if (is.matrix(x)) "matrix" else "array"
    sprintf("a %s %s %s", paste(dim(x), collapse = " by "), mode(x), shape)
  } else if (is.list(x)) {
    sprintf("a list of length %.0f", length(x))
  } else if (length(x) != 1) {
    sprintf("a %s vector of length %.0f", mode(x), length(x))
  } else if (is.character(x)) {
    encodeString(strtrim(x, 40), quote = "\"")
  } else {
    format(x, digits = 15)
  }
}
