#' Play a recorded run
#'
#' An htmlwidget that plays one [record][record_chain], or several side by side.
#' It shows in the RStudio viewer, in R Markdown and in Quarto slides, and
#' `htmlwidgets::saveWidget()` saves it as one file. It needs no network.
#'
#' Each panel shows the proposal, path or slices of the latest transition over
#' the target, as [plot()][plot.mcmclab_record] draws it. Beside the panel, the
#' histograms of the draws so far fill towards the target's marginals. Under it
#' are the acceptance rate and the divergences so far.
#'
#' Several records run on equal numbers of evaluations, until the cheapest ends.
#' If the cost of one is unknown, they run on equal numbers of transitions, and
#' a note says so. Give [record_chain()] the `evaluations` of your own kernel.
#'
#' @section The error:
#' The chart follows the largest error in a marginal probability: the greatest
#' difference between the share of the draws so far that lie below a percentile
#' of a coordinate in view, and the target's chance of that. That chance is in
#' closed form where [marginal_cdf()] has one, and otherwise comes from up to
#' 65,536 exact draws, which are good to about 0.005.
#'
#' For a target that has only a log density, the truth is not known. In one or
#' two dimensions the chart shows the difference from a quadrature, and says so.
#' In more, or with no target, there is no chart.
#'
#' @section Keys:
#' Tab reaches every control. Anywhere in the widget, the left and right arrows
#' step, and Home and End go to the ends. Space plays and pauses, unless it is
#' pressing another button.
#'
#' @param record,... Records, from [record_chain()], or one list of them. Any
#'   names are their titles.
#' @param target The [distribution] to draw behind the runs. By default, the one
#'   that the records have.
#' @inheritParams plot.mcmclab_record
#' @return An htmlwidget.
#' @examplesIf requireNamespace("htmlwidgets", quietly = TRUE)
#' set.seed(1)
#' banana <- std_normal(2) |> transform_banana(0.5)
#' widget <- animate_chain(
#'   record_chain(kernel_rwm(banana, 1.5), c(0, 0), 2000),
#'   record_chain(kernel_hmc(banana, 0.3, 5), c(0, 0), 200)
#' )
#' if (interactive()) widget
#' @export
animate_chain <- function(record, ..., target = NULL, coordinates = NULL,
                          xlim = NULL, ylim = NULL) {
  rlang::check_installed(c("htmlwidgets", "jsonlite"), "to animate a chain.")
  if (missing(record)) {
    record <- list()
  } else if (inherits(record, "mcmclab_record")) {
    record <- list(record)
  } else if (!is.vector(record, "list")) {
    abort_argument("record", "a result of `record_chain()`", describe(record))
  }
  records <- as_named_list(
    c(record, list(...)), function(x) inherits(x, "mcmclab_record"),
    "result of `record_chain()`", function(record) record$name, "record"
  )
  target <- target %||% shared_target(records)
  film <- new_film(records, new_scene(records, target, coordinates, xlim, ylim))
  htmlwidgets::createWidget(
    "mcmclab_chain", structure(film, TOJSON_FUNC = film_json),
    package = "mcmclab",
    sizingPolicy = htmlwidgets::sizingPolicy(
      defaultWidth = "100%", defaultHeight = "auto", padding = 12,
      viewer.fill = FALSE, knitr.figure = FALSE
    )
  )
}

shared_target <- function(records) {
  targets <- Filter(Negate(is.null), lapply(records, `[[`, "target"))
  if (length(unique(lapply(targets, description_of))) > 1) {
    abort_argument("target", "given if the records' targets differ", "NULL")
  }
  if (length(targets) > 0) targets[[1]]
}

# With no "<" in it, no name can end or upset the page's script element.
film_json <- function(x, ...) {
  json <- jsonlite::toJSON(
    x,
    auto_unbox = TRUE, null = "null", na = "null", digits = NA, force = TRUE
  )
  gsub("<", "\\u003c", json, fixed = TRUE)
}
