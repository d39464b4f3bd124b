# Numbers and lists as words.

format_number <- function(x) {
  format(signif(x, 2), big.mark = ",", scientific = FALSE, trim = TRUE)
}

format_percent <- function(x) {
  paste0(format_number(100 * x), "%")
}

format_points <- function(x) {
  paste(format_number(100 * x), "percentage points")
}

# "1 chain", "12,400 draws".
count_of <- function(n, noun) {
  count <- format(round(n), big.mark = ",", scientific = FALSE, trim = TRUE)
  paste0(count, " ", noun, if (round(n) != 1) "s")
}

# "a", "a and b", "a, b, and c".
list_words <- function(words) {
  last <- length(words)
  if (last == 1) {
    return(words)
  }
  comma <- if (last > 2 || any(grepl(" or ", words, fixed = TRUE))) ","
  paste0(paste(words[-last], collapse = ", "), comma, " and ", words[last])
}

# Pastes its arguments into a sentence, with a capital and a full stop.
sentence <- function(...) {
  text <- paste(...)
  paste0(toupper(substr(text, 1, 1)), substring(text, 2), ".")
}

quote_names <- function(names, shown = 8) {
  quoted <- encodeString(utils::head(names, shown), quote = "`")
  paste(c(quoted, if (length(names) > shown) "..."), collapse = ", ")
}

name_some <- function(names, most = 3) {
  names <- sub(" given the data$", "", names)
  others <- if (length(names) > most) count_of(length(names) - most, "other")
  list_words(c(utils::head(names, most), others))
}

# Few numbers print as code that gives them back, to 15 digits.
numbers_text <- function(x) {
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
