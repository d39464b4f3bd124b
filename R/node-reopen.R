# Building a distribution again from what it says, when it has been loaded or
# altered. Its constructors check their arguments once more.

# C calls this with anything that has no cache of its own.
reopen <- function(dist) {
  if (!is_distribution(dist) || !is.list(dist)) abort_not_distribution(dist)
  format <- if (identical(names(dist)[1], "format")) dist[[1]]
  if (is.integer(format) && isTRUE(format > distribution_format)) {
    abort_mcmclab(
      sprintf(
        paste(
          "The distribution has format %d, and this version of mcmclab reads",
          "formats up to %d. Upgrade mcmclab to use it."
        ),
        format, distribution_format
      ),
      "format"
    )
  }
  tryCatch(rebuilt(dist), error = function(error) {
    abort_mcmclab(
      paste(
        "The distribution was loaded or altered, and cannot be built from what",
        "it says:", conditionMessage(error)
      ),
      "corrupt"
    )
  })
}

rebuilt <- function(dist) {
  fields <- unclass(dist)
  if (identical(fields[1], list(format = 1L))) {
    return(from_format_1(dist))
  }
  stopifnot(
    "its fields are not those of a distribution." = identical(
      vapply(fields, typeof, ""),
      c(
        format = "integer", constructor = "character", parts = "list",
        arguments = "list", steps = "list"
      )
    ) && identical(fields$format, distribution_format)
  )
  parts <- lapply(fields$parts, rebuilt)
  dist <- replay(fields, if (length(parts) > 0) list(parts))
  for (step in fields$steps) dist <- replay(step, list(dist))
  dist
}

# Calls the constructor that `call` records, on the list `first` and then on its
# own arguments.
replay <- function(call, first) {
  constructor <- call[["constructor"]]
  stopifnot(
    "it names a constructor that this version of mcmclab lacks." =
      isTRUE(constructor %in% c(getNamespaceExports("mcmclab"), "printed_as")),
    "its arguments are not a list." = is.list(call[["arguments"]])
  )
  dist <- do.call(constructor, c(first, call[["arguments"]]), quote = TRUE)
  stopifnot("it names a function that builds none." = is_distribution(dist))
  dist
}
