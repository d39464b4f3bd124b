# The prefixes of the files in R/, from the bottom layer up.
layers <- c(
  utils = 1, space = 2, node = 3, law = 3, verb = 4, draws = 4, kernel = 4,
  stat = 5, check = 6, plot = 7, export = 7, mcmclab = 7
)

definitions_in <- function(code) Filter(\(x) rlang::is_call(x, "<-"), code)

defined_names <- function(code) {
  vapply(definitions_in(code), \(x) as.character(x[[2]]), "")
}

# Each use of a name that a file of a higher layer defines, as text.
upward_calls <- function(sources) {
  layer <- layers[sub("-.*", "", names(sources))]
  defined <- lapply(sources, defined_names)
  height <- stats::setNames(rep(layer, lengths(defined)), unlist(defined))
  unlist(Map(function(code, file, own) {
    used <- unlist(lapply(definitions_in(code), function(x) {
      codetools::findGlobals(rlang::new_function(NULL, x[[3]]))
    }))
    sprintf("%s uses %s", file, intersect(used, names(height)[height > own]))
  }, sources, names(sources), layer), use.names = FALSE)
}

test_that("no file calls a layer above its own, or reuses a name", {
  skip_if_not_installed("codetools")
  folders <- test_path("..", "..", c(".", "00_pkg_src/mcmclab"), "R")
  files <- list.files(folders, "[.]R$", full.names = TRUE)
  skip_if(length(files) == 0, "The sources are not at hand.")
  sources <- lapply(stats::setNames(files, basename(files)), parse)
  expect_length(setdiff(sub("-.*", "", names(sources)), names(layers)), 0)
  expect_identical(upward_calls(sources), character())
  defined <- unlist(lapply(sources, defined_names), use.names = FALSE)
  expect_identical(defined[duplicated(defined)], character())

  planted <- list("utils-a.R" = expression(f <- function() check_draws(1)))
  expect_identical(
    upward_calls(c(planted, sources["check-draws.R"])),
    "utils-a.R uses check_draws"
  )
})
