# A distribution as the code that built it.

#' @rdname distribution
#' @export
format.mcmclab_distribution <- function(x, ...) {
  assert_distribution(x)
  pipeline_text(x)
}

#' @rdname distribution
#' @export
print.mcmclab_distribution <- function(x, ...) {
  assert_distribution(x)
  lines <- pipeline_lines(x, getOption("width"))
  if (length(lines) > 40) {
    lines <- c(lines[1:39], sprintf("# ... %d more lines", length(lines) - 39))
  }
  writeLines(lines)
  invisible(x)
}

# A chain of transforms is unwound by a loop, which spares R's stack.
unwind <- function(dist) {
  steps <- character()
  while (length(dist$label) == 2 && dist$label[[1]] == "") {
    steps <- c(dist$label[[2]], steps)
    dist <- dist$parts[[1]]
  }
  list(base = dist, steps = steps[nzchar(steps)])
}

part_tags <- function(parts) {
  tags <- rlang::names2(parts)
  quoted <- ifelse(make.names(tags) == tags, tags, paste0("`", tags, "`"))
  ifelse(nzchar(tags), paste(quoted, "= "), "")
}

pipeline_text <- function(dist) {
  chain <- unwind(dist)
  text <- chain$base$label
  if (length(text) == 2) {
    parts <- chain$base$parts
    inner <- paste0(part_tags(parts), vapply(parts, pipeline_text, ""))
    arguments <- paste(c(inner, text[[2]][nzchar(text[[2]])]), collapse = ", ")
    text <- paste0(text[[1]], "(", arguments, ")")
  }
  paste(c(text, chain$steps), collapse = " |> ")
}

pipeline_lines <- function(dist, width) {
  text <- pipeline_text(dist)
  if (nchar(text) <= width || width < 20) {
    return(text)
  }
  chain <- unwind(dist)
  lines <- chain$base$label
  if (length(lines) == 2) {
    parts <- lapply(chain$base$parts, pipeline_lines, width - 3)
    parts <- Map(
      function(part, tag) replace(part, 1, paste0(tag, part[[1]])),
      parts, part_tags(parts)
    )
    arguments <- join_lines(c(parts, lines[[2]][nzchar(lines[[2]])]), ",")
    lines <- c(paste0(lines[[1]], "("), paste0("  ", arguments), ")")
  }
  join_lines(c(list(lines), sprintf("  %s", chain$steps)), " |>")
}

# Ends every group of lines but the last with `separator`.
join_lines <- function(groups, separator) {
  lines <- unlist(groups, use.names = FALSE)
  ends <- utils::head(cumsum(lengths(groups)), -1)
  lines[ends] <- paste0(lines[ends], separator)
  lines
}

# `name(value, tag = value)`, leaving out NULL arguments.
call_text <- function(name, ...) {
  values <- Filter(Negate(is.null), list(...))
  texts <- paste0(part_tags(values), vapply(values, value_text, ""))
  paste0(name, "(", paste(texts, collapse = ", "), ")")
}

# Short values print as code that gives them back, to 15 digits.
value_text <- function(x) {
  if (is.character(x)) {
    return(x)
  }
  text <- paste(sprintf("%.15g", utils::head(c(x), 100)), collapse = ", ")
  if (nchar(text) > 200 || length(x) > 100) {
    size <- if (is.matrix(x)) dim(x) else length(x)
    noun <- if (is.matrix(x)) "matrix" else "numbers"
    sprintf("<%s %s>", paste(size, collapse = " by "), noun)
  } else if (is.matrix(x)) {
    sprintf("matrix(c(%s), %d)", text, nrow(x))
  } else if (length(x) > 1) {
    sprintf("c(%s)", text)
  } else {
    text
  }
}
