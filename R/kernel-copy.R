# Copies of a user's functions that draw through a recorder. A copy differs from
# its original in two ways. Its enclosure is a mask over the original's, holding
# the stand-ins of generators and, once they are used, copies of the functions
# that it names. And each call in its body carries a number, by which a draw
# knows its place in the code. No environment of the user's or of any package
# is changed.

# `special` are further functions to mask, by name. `compiled` is called with
# the unevaluated call of any foreign routine, and `turn()` at each turn of a
# loop that might not end. `either` stands for an `||` before a uniform.
new_copier <- function(stand_ins, special, compiled, turn, either) {
  copier <- rlang::env(
    stand_ins = stand_ins, special = special, compiled = compiled, turn = turn,
    either = either, copies = utils::hashtab("address"), places = list()
  )
  copier$special$`::` <- function(pkg, name) {
    names <- as.character(c(substitute(pkg), substitute(name)))
    copier$special[[names[2]]] %||%
      copy_value(copier, getExportedValue(names[1], names[2]))
  }
  copier$special$`:::` <- function(pkg, name) {
    names <- as.character(c(substitute(pkg), substitute(name)))
    copy_value(copier, get(names[2], asNamespace(names[1])))
  }
  copier
}

# Packages that draw only through leaves or not at all, and are large.
uncopied_packages <- c(
  "base", "stats", "utils", "methods", "tools", "graphics", "grDevices",
  "compiler", "parallel", "Matrix", "rlang", "cli", "vctrs", "testthat"
)

foreign_callers <- c(".Call", ".External", ".External2", ".C", ".Fortran")

# A function's copy or stand-in. Plain lists are searched for functions.
copy_value <- function(copier, x) {
  if (holds_functions(x)) {
    copy <- function(f) if (is.function(f)) copy_value(copier, f) else f
    return(rapply(x, copy, how = "replace"))
  }
  if (typeof(x) != "closure" || isS4(x)) {
    return(x)
  }
  copy <- utils::gethash(copier$copies, x)
  if (is.null(copy)) {
    copy <- find_stand_in(copier, x) %||% copy_function(copier, x)
    utils::sethash(copier$copies, x, copy)
  }
  copy
}

holds_functions <- function(x) {
  typeof(x) == "list" && any(rapply(x, is.function, how = "unlist"))
}

namespace_of <- function(f) {
  home <- environment(f)
  if (isNamespace(home)) unname(getNamespaceName(home)) else ""
}

find_stand_in <- function(copier, f) {
  stand_ins <- copier$stand_ins[[namespace_of(f)]]
  for (name in names(stand_ins)) {
    if (identical(f, get0(name, environment(f)))) {
      return(stand_ins[[name]])
    }
  }
  NULL
}

copy_function <- function(copier, f) {
  if (namespace_of(f) %in% uncopied_packages) {
    return(f)
  }
  home <- environment(f)
  mask <- new.env(parent = home)
  code <- as.call(c(quote(list), formals(f), body(f)))
  assigned <- superassigned(code)
  for (name in setdiff(c(names_in(code), method_names(f)), assigned)) {
    mask_name(copier, name, home, mask)
  }
  place <- list(
    srcref = attr(f, "srcref"), package = environmentName(topenv(home)),
    in_generator = any(names(formals(f))[1] %in% c("n", "N", "num"))
  )
  copy <- as.function(
    c(formals(f), list(number_calls(copier, body(f), place))), mask
  )
  attributes(copy) <- attributes(f)
  copy
}

mask_name <- function(copier, name, home, mask) {
  if (!is.null(copier$special[[name]])) {
    return(assign(name, copier$special[[name]], mask))
  }
  if (!nzchar(name) || startsWith(name, "..")) {
    return()
  }
  value <- tryCatch(get0(name, home), error = function(error) NULL)
  if (holds_functions(value) ||
        typeof(value) == "closure" && !is_uncopied(copier, value)) {
    delayedAssign(name, copy_value(copier, value), assign.env = mask)
  }
}

is_uncopied <- function(copier, f) {
  namespace_of(f) %in% uncopied_packages && is.null(find_stand_in(copier, f))
}

# Symbols, and strings too, since do.call() and sapply() take those.
names_in <- function(code) {
  if (is.call(code) || is.pairlist(code)) {
    unique(unlist(lapply(as.list(code), names_in)))
  } else if (is.name(code) || rlang::is_string(code) && nchar(code) < 100) {
    as.character(code)
  }
}

# A masked name would swallow the assignment.
superassigned <- function(code) {
  if (!is.call(code) || !"<<-" %in% all.names(code)) {
    return(NULL)
  }
  c(
    if (identical(code[[1]], quote(`<<-`))) all.vars(code[[2]])[1],
    unlist(lapply(as.list(code), superassigned))
  )
}

# Dispatch looks for a method where the generic was called, so the caller's mask
# holds the methods that stand beside the generics that it names.
method_names <- function(f) {
  generics <- Filter(function(name) {
    g <- tryCatch(get0(name, environment(f)), error = function(error) NULL)
    typeof(g) == "closure" && !namespace_of(g) %in% uncopied_packages &&
      "UseMethod" %in% all.names(body(g))
  }, unique(all.names(body(f))))
  unlist(lapply(generics, function(name) {
    beside <- ls(environment(get(name, environment(f))))
    beside[startsWith(beside, paste0(name, "."))]
  }))
}

# `place` holds the source reference of the statement, the code's package, and
# whether its function looks like a generator.
number_calls <- function(copier, code, place) {
  if (!is.call(code) || rlang::is_call(code, c("quote", "~", "bquote"))) {
    return(code)
  }
  numbered <- code
  srcrefs <- attr(code, "srcref")
  for (i in which(vapply(as.list(code), is.call, NA))) {
    inner <- place
    if (is.list(srcrefs)) inner$srcref <- srcrefs[[i]]
    numbered[[i]] <- number_calls(copier, code[[i]], inner)
  }
  head <- if (is.name(code[[1]])) as.character(code[[1]]) else ""
  if (head %in% foreign_callers) {
    return(as.call(list(copier$compiled, numbered)))
  }
  numbered <- with_control_watched(copier, numbered, head)
  if (!nzchar(head) || has_frame(head)) {
    copier$places <- c(copier$places, list(c(list(call = code), place)))
    attr(numbered, "place") <- length(copier$places)
  }
  numbered
}

# The byte compiler inlines such functions as drop(), so their frames come and
# go.
has_frame <- function(name) {
  f <- get0(name, baseenv(), mode = "function")
  !is.primitive(f) &&
    (is.null(f) || name == "eval" || !rlang::is_call(body(f), ".Internal"))
}

with_control_watched <- function(copier, code, head) {
  if (head == "||" && any(c("runif", "rexp") %in% all.names(code[[3]]))) {
    code[[1]] <- copier$either
  } else if (head %in% c("while", "repeat")) {
    last <- length(code)
    code[[last]] <- call("{", as.call(list(copier$turn)), code[[last]])
  }
  code
}
