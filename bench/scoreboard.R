# Published samplers, judged against exact truth.
#   Rscript bench/scoreboard.R                   rewrites docs/scoreboard.md
#   Rscript bench/scoreboard.R SAMPLER [TARGET]  prints the rows that match
# Finished rows are kept in build/scoreboard/. Delete it to start afresh.
library(mcmclab)

parts <- c(
  "board", "targets", "density", "laplacesdemon", "one-call", "bugs", "stan",
  "causes", "report"
)
for (part in parts) source(sprintf("bench/scoreboard/%s.R", part))

options(mcmclab.threads = 1)
Sys.setenv(R_MAKEVARS_USER = normalizePath("bench/scoreboard/Makevars"))

arguments <- commandArgs(trailingOnly = TRUE)
patterns <- replace(c("", ""), seq_along(arguments), arguments)
samplers <- Filter(
  function(sampler) grepl(patterns[1], sampler$label),
  c(
    stan_samplers, bugs_samplers, one_call_samplers, density_samplers,
    demon_samplers
  )
)
rlang::check_installed(unique(vapply(samplers, `[[`, "", "package")))

board <- do.call(rbind, lapply(samplers, function(sampler) {
  targets <- grep(patterns[2], sampler$takes, value = TRUE)
  do.call(rbind, lapply(targets, board_row, sampler))
}))

if (length(arguments) == 0) write_page(board) else print_rows(board)

# A cause is confirmed if its change passes somewhere, and fails nowhere.
labels <- labels_of(board)
confirmed <- labels %in% labels[board$changed %in% "pass"] &
  board$changed %in% c("pass", "inconclusive")
unexplained <- board$verdict %in% c("fail", "error") & !confirmed
if (any(unexplained)) {
  message("Without a confirmed cause, and so perhaps faults of mcmclab:")
  print_rows(board[unexplained, ])
  quit(status = 1)
}
