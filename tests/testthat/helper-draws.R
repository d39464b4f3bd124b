# At this `alpha`, a right run fails on no seed that will ever be tried.
expect_draws <- function(draws, target, verdicts, words = "") {
  check <- check_draws(draws, target, alpha = 1e-5)
  text <- paste(check$diagnosis, collapse = " ")
  testthat::expect(
    check$verdict %in% verdicts && grepl(words, text),
    paste(format(check), collapse = "\n")
  )
  invisible(check)
}

not_fail <- c("pass", "inconclusive")

normal_rows <- function(n, dimension) matrix(rnorm(n * dimension), n)
