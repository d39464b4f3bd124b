# A distribution as the code that built it.

#' @rdname distribution
#' @export
format.mcmclab_distribution <- function(x, ...) {
  .Call(C_cached_text, x)
}

#' @rdname distribution
#' @export
print.mcmclab_distribution <- function(x, ...) {
  lines <- pipeline_lines(description_of(x), getOption("width"))
  if (length(lines) > 40) {
    lines <- c(lines[1:39], sprintf("# ... %d more lines", length(lines) - 39))
  }
  writeLines(lines)
  invisible(x)
}

#' @export
print.mcmclab_directional_weight <- function(x, ...) {
  writeLines(value_text(x))
  invisible(x)
}

pipeline_text <- function(dist) {
  base <- saved_text(dist) %||%
    call_text(dist, vapply(dist$parts, pipeline_text, ""))
  paste(c(base, vapply(dist$steps, call_text, "")), collapse = " |> ")
}

pipeline_lines <- function(dist, width) {
  text <- pipeline_text(dist)
  if (nchar(text) <= width || width < 20) {
    return(text)
  }
  lines <- saved_text(dist) %||% call_text(dist)
  if (length(dist$parts) > 0 && is.null(saved_text(dist))) {
    parts <- Map(
      function(part, tag) replace(part, 1, paste0(tag, part[[1]])),
      lapply(dist$parts, pipeline_lines, width - 3), tag_texts(dist$parts)
    )
    arguments <- join_lines(c(parts, argument_texts(dist$arguments)), ",")
    lines <- c(paste0(dist$constructor, "("), paste0("  ", arguments), ")")
  }
  steps <- sprintf("  %s", vapply(dist$steps, call_text, ""))
  join_lines(c(list(lines), steps), " |>")
}

# Ends every group of lines but the last with `separator`.
join_lines <- function(groups, separator) {
  lines <- unlist(groups, use.names = FALSE)
  ends <- utils::head(cumsum(lengths(groups)), -1)
  lines[ends] <- paste0(lines[ends], separator)
  lines
}

# A recorded call, after the texts of its `parts`.
call_text <- function(call, parts = character()) {
  texts <- c(paste0(tag_texts(parts), parts), argument_texts(call$arguments))
  paste0(call$constructor, "(", paste(texts, collapse = ", "), ")")
}

# Functions have no short text.
argument_texts <- function(arguments) {
  if (any(vapply(arguments, is.function, NA))) {
    return("...")
  }
  paste0(tag_texts(arguments), vapply(arguments, value_text, ""))
}

tag_texts <- function(values) {
  tags <- names(values)
  if (is.null(tags)) {
    return(character(length(values)))
  }
  quoted <- ifelse(make.names(tags) == tags, tags, paste0("`", tags, "`"))
  ifelse(nzchar(tags), paste(quoted, "= "), "")
}

value_text <- function(x) {
  if (is_distribution(x)) {
    format(x)
  } else if (inherits(x, "mcmclab_directional_weight")) {
    sprintf("directional_weight(%s)", numbers_text(x$direction))
  } else if (is.numeric(x)) {
    numbers_text(x)
  } else if (is.vector(x, "list")) {
    call_text(list(constructor = "list", arguments = x))
  } else if (is.factor(x)) {
    sprintf("<a factor of length %d>", length(x))
  } else {
    deparse1(x)
  }
}
