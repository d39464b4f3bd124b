# The board as text, as a table and as a picture.

# nolint start: object_usage_linter. scoreboard.R sources all of these files.

verdicts <- c("pass", "inconclusive", "fail")

print_rows <- function(board) {
  changed <- sprintf("\nWith the change (%s): %s", board$cause, board$changed)
  writeLines(sprintf(
    "%s %s %s on %s: %s\n%s%s\n",
    board$package, board$version, board$sampler, board$target, board$verdict,
    board$diagnosis, ifelse(is.na(board$cause), "", changed)
  ))
}

labels_of <- function(board) {
  labels <- paste(board$package, board$sampler)
  factor(labels, unique(labels))
}

table_row <- function(rows) {
  changed <- table(factor(rows$changed, verdicts))
  cells <- c(
    paste(rows$package[1], rows$version[1]), rows$sampler[1],
    table(factor(rows$verdict, verdicts)),
    toString(unique(stats::na.omit(rows$cause))),
    toString(paste(changed, names(changed))[changed > 0])
  )
  paste("|", paste(cells, collapse = " | "), "|")
}

board_table <- function(board) {
  c(
    paste(
      "| Package | Sampler | Pass | Inconclusive | Fail | Cause |",
      "Failed runs, after the change |"
    ),
    "|---|---|--:|--:|--:|---|---|",
    vapply(split(board, labels_of(board)), table_row, "")
  )
}

plot_board <- function(board) {
  board$package <- factor(board$package, unique(board$package))
  board$label <- labels_of(board)
  board$target <- factor(board$target, intersect(all_targets, board$target))
  board$verdict <- factor(board$verdict, verdicts)
  names <- stats::setNames(board$sampler, board$label)
  ggplot2::ggplot(board, ggplot2::aes(
    .data$target, .data$label,
    colour = .data$verdict, shape = .data$verdict
  )) +
    ggplot2::geom_point(size = 2.4, stroke = 1) +
    ggplot2::facet_grid(package ~ ., scales = "free_y", space = "free_y") +
    ggplot2::scale_x_discrete(NULL, position = "top") +
    ggplot2::scale_y_discrete(NULL, labels = names, limits = rev) +
    ggplot2::scale_colour_manual(NULL, values = mcmclab:::plot_colours) +
    ggplot2::scale_shape_manual(NULL, values = c(16, 1, 4)) +
    mcmclab:::theme_mcmclab() +
    ggplot2::theme(
      axis.text.x.top = ggplot2::element_text(angle = 50, hjust = 0, vjust = 0),
      strip.text.y = ggplot2::element_text(angle = 0, hjust = 0),
      panel.spacing = ggplot2::unit(2, "pt")
    )
}

write_page <- function(board, page = "docs/scoreboard.md") {
  text <- readLines(page)
  marks <- grep("^<!-- ", text)
  summary <- sprintf(
    "%d samplers made %d runs on %d targets, in %.1f minutes of CPU time.",
    nlevels(labels_of(board)), nrow(board), length(unique(board$target)),
    sum(board$cpu) / 60
  )
  writeLines(c(
    text[seq_len(marks[1])], "", summary, "",
    "![The verdict on each sampler and target](scoreboard.png)", "",
    board_table(board), "", text[marks[2]:length(text)]
  ), page)
  ggplot2::ggsave(
    sub("md$", "png", page), plot_board(board),
    width = 10, height = 10, dpi = 90
  )
}

# nolint end
