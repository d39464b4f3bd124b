# The little that the plots need, for the first few quantities of `ranked`.
run_pictures <- function(scores, exact, lengths, map, ranked, shown = 4) {
  columns <- unique(match(ranked, map$quantities$name))
  columns <- columns[!is.na(columns)]
  traced <- utils::head(columns, shown)
  binned <- columns[!map$quantities$kind[columns] %in% share_kinds]
  binned <- utils::head(binned, shown)
  label <- function(columns, each) {
    names <- map$quantities$name[columns]
    factor(rep(names, each = each), unique(names))
  }
  # A histogram looks no smoother for more rows than these.
  some <- function(z) z[spaced_rows(nrow(z), 2^14), binned, drop = FALSE]
  exact <- some(exact)
  width <- 0.25
  centres <- seq(-4, 4, by = width)
  # Edges from the exact draws, whose histogram is then smooth.
  levels <- stats::pnorm(centres[-1] - width / 2)
  edges <- lapply(seq_along(binned), function(j) {
    stats::quantile(exact[, j], levels, names = FALSE, type = 1)
  })
  histograms <- function(scores) {
    bins <- Map(findInterval, asplit(scores, 2), edges)
    counts <- lapply(bins, function(bin) tabulate(bin + 1, length(centres)))
    flat_values(counts) / nrow(scores) / width
  }
  rows <- spaced_rows(nrow(scores), 1000)
  chain <- factor(rep(seq_along(lengths), lengths)[rows])
  list(
    histograms = list2DF(list(
      quantity = label(binned, length(centres)),
      score = rep(centres, length(binned)),
      draws = histograms(some(scores)), exact = histograms(exact)
    )),
    traces = list2DF(list(
      quantity = label(traced, length(rows)),
      chain = rep(chain, length(traced)),
      iteration = rep(sequence(lengths)[rows], length(traced)),
      score = c(scores[rows, traced])
    ))
  )
}
