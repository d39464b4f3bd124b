# Rewrites the figures of docs/performance.md and README.md, and the plot, from
# the results that `make bench` saved for both builds. Prints the floors missed.
#
#   Rscript bench/report.R

results <- utils::read.csv("build/speed-all.csv")
portable <- utils::read.csv("build/speed-portable-all.csv")

# The table's rows: a label, and the start of its job's name.
headlines <- c(
  "`rpg()`, h = 1" = "rpg, whole h = 1,",
  "`rpg()`, h = 2.7" = "rpg, h = 2.7,",
  "`rpg()`, h = 50" = "rpg, whole h = 50,",
  "`rpg()`, h = 500" = "rpg, h = 500,",
  "`rtruncnorm()`, probit" = "rtruncnorm, probit, varying",
  "`ptruncnorm()`, probit" = "ptruncnorm, probit, varying",
  "`rinvgauss()`, a mean each" = "rinvgauss, varying",
  "`qinvgauss()`, a mean each" = "qinvgauss, varying",
  "`rgig()`, fixed" = "rgig, lambda = 8, fixed",
  "`rgig()`, a `chi` each" = "rgig, lambda = 8, varying",
  "`rhnorm()`" = "rhnorm, fixed",
  "`rhcauchy()`" = "rhcauchy, fixed",
  "`rht()`" = "rht, fixed",
  "`rdirichlet()`, 3 components" = "rdirichlet, three",
  "`rinv_gamma()`" = "rinv_gamma, varying",
  "`rcat_log()`, 20 classes" = "rcat_log, 20 classes",
  "`rmvn_canonical()`, one draw, p = 500" = "rmvn_canonical, one draw, p = 500",
  "`rmvn_canonical()`, many laws, p = 3" = "rmvn_canonical, many laws",
  "`rregression()`, 10,000 by 50" = "rregression, 10,000 rows by 50",
  "Logistic Gibbs sweep, 10,000 by 10" = "logistic Gibbs",
  "Random slopes sweep, 500 groups" = "random slopes sweep",
  "Normal mixture sweep, 10,000 values" = "normal mixture sweep",
  "Horseshoe sweep, 100 by 1,000" = "horseshoe sweep",
  "Density and gradient, four transforms, 10-D" =
    "chain with gradient, 10-D, dense, many",
  "The same, 100-D" = "chain with gradient, 100-D, dense, many",
  "The same, 10-D, two threads" = "chain with gradient, 10-D, two threads",
  "`log_density_fn()`, 10-D funnel" = "log_density_fn, 10-D funnel",
  "`sample_sobol()`, 10-D normal" = "sample_sobol, 10-D normal",
  "From C: 10-D funnel with gradient" =
    "mcmclab_log_density with gradient, 10-D",
  "From C: one PG(1, z) draw" = "mcmclab_rpg, h = 1",
  "`check_draws()`, 100,000 draws, 10-D" = "check_draws, 10-D"
)

# Those that the README repeats.
in_readme <- c(
  "`rpg()`, h = 1", "`rtruncnorm()`, probit", "`rgig()`, a `chi` each",
  "`rregression()`, 10,000 by 50", "Logistic Gibbs sweep, 10,000 by 10",
  "Density and gradient, four transforms, 10-D"
)

figure <- function(x, unit = "", digits = 2) {
  text <- formatC(signif(x, digits), format = "fg", big.mark = ",", width = 1)
  ifelse(is.na(x), "", paste0(text, unit))
}

markdown <- function(cells) {
  lines <- c(
    paste(names(cells), collapse = " | "),
    paste(rep("---", ncol(cells)), collapse = " | "),
    do.call(paste, c(unname(cells), sep = " | "))
  )
  paste("|", lines, "|")
}

headline_cells <- function() {
  first <- function(start) which(startsWith(results$job, start))[1]
  rows <- results[vapply(headlines, first, 0L), ]
  stopifnot(!anyNA(rows$job))
  same <- match(rows$job, portable$job)
  data.frame(
    Job = names(headlines), `ns a value` = figure(rows$ns),
    `Fastest R peer` = ifelse(is.na(rows$peer), "", rows$peer),
    Ratio = figure(rows$ratio, "x"),
    `Portable build` = figure(portable$ratio[same], "x"),
    `Against Python` = figure(rows$python_ratio, "x"),
    check.names = FALSE
  )
}

# One line for each function that missed a floor.
misses <- function(rows, build) {
  missed <- rows[rows$met %in% FALSE, ]
  python <- (missed$ratio >= missed$floor) %in% c(TRUE, NA)
  missed$peer[python] <- missed$python[python]
  missed$ratio[python] <- missed$python_ratio[python]
  missed$floor[python] <- 2
  lines <- vapply(split(missed, sub("[,(].*", "", missed$job)), function(some) {
    worst <- some[which.min(some$ratio / some$floor), ]
    sprintf(
      "- %s; n = %s: %s %s, for a floor of %s%s.", worst$job,
      figure(worst$n, digits = 7), figure(worst$ratio, "x"), worst$peer,
      figure(worst$floor, "x"),
      if (nrow(some) > 1) sprintf(" (worst of %d)", nrow(some)) else ""
    )
  }, "")
  c(
    sprintf(
      "The %s build meets %d of its %d floors.", build,
      sum(rows$met, na.rm = TRUE), sum(!is.na(rows$met))
    ),
    "", lines, ""
  )
}

growth <- function() {
  rows <- results[results$area == "growth", ]
  factors <- vapply(split(rows, rows$job), function(pair) {
    10 * c(pair$ns[2] / pair$ns[1], pair$bytes[2] / pair$bytes[1])
  }, numeric(2))
  sprintf(
    paste(
      "Ten times the size, up to 5e7 numbers, takes %.1f to %.1f times the",
      "time\nand %.1f to %.1f times the memory, over %d jobs."
    ),
    min(factors[1, ]), max(factors[1, ]), min(factors[2, ]), max(factors[2, ]),
    ncol(factors)
  )
}

plot_ratios <- function() {
  rows <- results[results$area %in% c("laws", "dirichlet"), ]
  rows <- rows[!is.na(rows$ratio), ]
  rows$fun <- reorder(sub(",.*", "", rows$job), rows$ratio, median)
  rows$size <- cut(
    rows$n, c(0, 1, 100, 1e4, Inf),
    c("1 value", "100", "10,000", "Up to 10 million")
  )
  rows$kind <- sub(".*, ", "", rows$job)
  ggplot2::ggplot(rows, ggplot2::aes(.data$ratio, .data$fun)) +
    ggplot2::geom_vline(xintercept = 1, colour = "grey40") +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$kind, shape = .data$kind),
      alpha = 0.8
    ) +
    ggplot2::facet_grid(cols = ggplot2::vars(.data$size)) +
    ggplot2::scale_x_log10(breaks = 10^(0:3), labels = figure(10^(0:3), "x")) +
    ggplot2::scale_colour_manual(values = mcmclab:::series_colours(2)) +
    ggplot2::labs(
      x = "The fastest R peer's time over mcmclab's", y = NULL,
      colour = "Parameters", shape = "Parameters"
    ) +
    mcmclab:::theme_mcmclab()
}

about <- readLines("/proc/cpuinfo")
cpu <- grep("^model name", about, value = TRUE)[1]
if (any(grepl("avx512f", about))) cpu <- paste(cpu, "with AVX-512")
machine <- sprintf(
  "Measured with R %s on %s, %d cores (%s).", getRversion(), utils::osVersion,
  parallel::detectCores(), sub(".*: ", "", cpu)
)

# Replaces what stands between a page's two comments.
rewrite <- function(page, lines) {
  text <- readLines(page)
  marks <- grep("^<!-- ", text)
  writeLines(
    c(text[seq_len(marks[1])], "", lines, "", text[marks[2]:length(text)]), page
  )
}

cells <- headline_cells()
filled <- vapply(cells, function(column) any(nzchar(column)), NA)
rewrite("docs/performance.md", c(
  machine, "", markdown(cells[filled]), "",
  "![The laws against their fastest R peers, by size](performance.png)", "",
  growth()
))
rewrite("README.md", markdown(cells[cells$Job %in% in_readme, c(1, 3, 4)]))
writeLines(c(misses(results, "native"), misses(portable, "portable")))
ggplot2::ggsave(
  "docs/performance.png", plot_ratios(),
  width = 9, height = 5.5, dpi = 100
)
