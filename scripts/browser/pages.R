# Saves the pages that test.js opens, and the figures that they must show.
#
#   Rscript scripts/browser/pages.R FOLDER

library(mcmclab)
folder <- commandArgs(trailingOnly = TRUE)
dir.create(folder, showWarnings = FALSE, recursive = TRUE)
setwd(folder)
save_page <- function(name, ...) {
  htmlwidgets::saveWidget(animate_chain(...), paste0(name, ".html"))
}

set.seed(1)
funnel <- std_normal(2) |> transform_funnel()
hmc <- record_chain(kernel_hmc(funnel, 0.4, 6), c(0, 0), 10000)
save_page("long", hmc)
writeLines(
  sprintf(
    "10,000 transitions, %.1f%% accepted\n%d divergences",
    100 * mean(hmc$transitions$accepted), sum(hmc$transitions$divergent)
  ),
  "long.txt"
)

banana <- std_normal(2) |> transform_banana(0.5)
save_page(
  "race",
  record_chain(kernel_rwm(banana, 1.5), c(0, 0), 2999),
  record_chain(kernel_slice(banana, 2), c(0, 0), 400),
  record_chain(kernel_nuts(banana, 0.25), c(0, 0), 400)
)

names <- c("</script><img src=x onerror=alert(1)>", "<!--<script> {b} & \u03c3")
like <- stats::setNames(list(3, 0), names)
ring <- target_custom(function(x) -5 * (sqrt(sum(unlist(x)^2)) - 3)^2, like)
turn <- function(x) {
  angle <- stats::rnorm(1, sd = 0.3)
  rotation <- rbind(c(cos(angle), -sin(angle)), c(sin(angle), cos(angle)))
  stats::setNames(as.list(rotation %*% unlist(x[names])), names)
}
sweep <- stats::setNames(list(kernel_rwm(ring, 0.4), turn), names)
save_page("own", record_chain(sweep, like, 500))

save_page("trace", record_chain(kernel_slice(prior_gamma(3, 1), 2), 1, 100))
save_page("bare", record_chain(function(x) x + stats::rnorm(3), numeric(3), 1))
