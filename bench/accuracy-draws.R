# Tests 1e8 draws of each law against its CDF, through each route of its
# sampler, in 200 central bins and in tail bins down to 1e-6.
#
#   Rscript bench/accuracy-draws.R [DRAWS [LABEL_PATTERN]]

library(mcmclab)
args <- commandArgs(trailingOnly = TRUE)
total <- as.numeric(c(args, 1e8)[1])
pattern <- c(args[-1], "")[1]
batch <- 1e6
tail_edges <- 10^seq(-6, -2.5, 0.5)
edges <- c(tail_edges, 1:199 / 200, rev(1 - tail_edges))
set.seed(1)

# `cuts` are the quantiles at `edges`, and `draw()` makes one batch. Prints the
# chi-squared p-value of all bins, and that of the outer bins alone.
report <- function(label, cuts, draw) {
  if (!grepl(pattern, label)) {
    return(invisible())
  }
  # Bins that doubles cannot tell apart are pooled.
  kept <- abs(cuts) < 1e300 & cuts != 0 & !duplicated(cuts)
  counts <- 0
  for (i in seq_len(total / batch)) {
    bins <- findInterval(draw(), cuts[kept]) + 1
    counts <- counts + tabulate(bins, sum(kept) + 1)
  }
  p <- diff(c(0, edges[kept], 1))
  z <- (counts - total * p) / sqrt(total * p)
  outer <- p < 0.004
  cat(sprintf(
    "%-48s p = %.3f, tails p = %.3f, worst bin %.1f sd\n", label,
    pchisq(sum(z^2), length(p) - 1, lower.tail = FALSE),
    pchisq(sum(z[outer]^2), sum(outer), lower.tail = FALSE), max(abs(z))
  ))
}

regimes <- list(
  truncnorm = list(
    c(-Inf, Inf, 0, 1), c(-1, 3, 0.5, 1), c(0, Inf, -1.7, 1),
    c(-Inf, 0, 2.9, 1), c(0, Inf, -40, 1), c(0, 0.5, -3.1, 1),
    c(-0.02, 0.1, 0, 1), c(3.01, Inf, 0, 1)
  ),
  hnorm = list(1.5),
  hcauchy = list(1.2),
  ht = list(c(3, 1), c(0.1, 1)),
  invgauss = list(c(1.5, 2), c(1e10, 1), c(1, 1e8)),
  gig = list(
    c(0.5, 2, 1.5), c(-0.5, 1e-6, 3), c(1.3, 0.4, 2), c(-1e-3, 1e-30, 1),
    c(0.15, 1e-3, 1), c(2.5, 0, 1), c(-300, 1e6, 1e5)
  ),
  pg = list(c(1, 2), c(2.7, 0), c(500, 1))
)
for (law in names(regimes)) {
  for (theta in regimes[[law]]) {
    run <- function(prefix, first, copies = 1) {
      do.call(paste0(prefix, law), c(list(first), lapply(theta, rep, copies)))
    }
    cuts <- run("q", edges)
    label <- paste0(law, "(", toString(theta), "), ")
    report(paste0(label, "fixed"), cuts, function() run("r", batch))
    # A parameter longer than one takes the path for varying parameters.
    report(paste0(label, "varying"), cuts, function() run("r", batch, 1024))
  }
}

for (alpha in list(c(2, 3, 5), c(1, 0.5, 1.2), c(0.05, 0.9), c(1e6, 3e6))) {
  cuts <- qbeta(edges, alpha[1], sum(alpha[-1]))
  label <- paste0("dirichlet(", toString(alpha), "), ")
  report(paste0(label, "fixed"), cuts, function() rdirichlet(batch, alpha)[, 1])
  report(paste0(label, "varying, log"), cuts, function() {
    exp(rdirichlet(batch, rbind(alpha, alpha), log = TRUE)[, 1])
  })
}
