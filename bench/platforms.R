# Compares the C as other compilers build it with gcc's build for this machine:
# the share of its vectorised loops, and the times of bench/kernels.c. It needs
# the tools of `make test-windows` and `make test-arm`, clang and gcc-11.
#
#   Rscript bench/platforms.R [PLATFORM ...]

platforms <- commandArgs(trailingOnly = TRUE)
if (length(platforms) == 0) {
  platforms <- c("windows", "clang", "gcc-11", "arm-gcc", "arm-clang")
}

makefile <- "-s -f scripts/platforms/build.mk"
make <- function(platform, target, instructions = "") {
  output <- system2(
    "make", c(makefile, target, paste0("PLATFORM=", platform)),
    stdout = TRUE, env = paste0("MCMCLAB_INSTRUCTIONS=", instructions)
  )
  stopifnot(is.null(attr(output, "status")))
  output
}

# A remark names a line somewhere in a loop, so each is traced to its header.
vectorised_loops <- function(platform) {
  pattern <- "^(src/[^:]+):([0-9]+):.*(loop vectorized|vectorized loop)"
  remarks <- grep(pattern, make(platform, "loops"), value = TRUE)
  at <- utils::strcapture(pattern, remarks, list(file = "", line = 0L, of = ""))
  loops <- Map(function(file, lines) {
    headers <- grep("FOR_LANES|FOR_TILE|\\b(for|while) \\(", readLines(file))
    sprintf("%s:%d", file, headers[findInterval(lines, headers)])
  }, sort(unique(at$file)), split(at$line, at$file))
  unique(unlist(loops))
}

on_linux <- vectorised_loops("gcc")
cat("Of the", length(on_linux), "loops that gcc vectorises here:\n")
for (platform in platforms) {
  kept <- on_linux %in% vectorised_loops(platform)
  cat(sprintf("  %-10s %d (%.0f%%)\n", platform, sum(kept), 100 * mean(kept)))
}

# An emulator's times would say nothing of a real processor.
timed <- c("gcc", grep("^arm", platforms, value = TRUE, invert = TRUE))
builds <- rbind(
  expand.grid(
    platform = timed, instructions = c("avx512", "avx2"),
    stringsAsFactors = FALSE
  ),
  data.frame(platform = "gcc", instructions = "baseline")
)

# The builds take turns, so that drift in the machine's speed meets them alike.
laps <- do.call(rbind, lapply(rep(seq_len(nrow(builds)), 3), function(i) {
  lines <- trimws(make(builds$platform[i], "time", builds$instructions[i]))
  data.frame(
    build = paste(builds[i, ], collapse = " "),
    job = sub(",[^,]*$", "", lines), ns = as.numeric(sub(".*,", "", lines))
  )
}))
ns <- tapply(laps$ns, laps[c("job", "build")], min)
utils::write.csv(ns, "build/speed-platforms.csv")

summarise <- function(build, against) {
  ratio <- ns[, build] / ns[, against]
  single <- endsWith(names(ratio), "single")
  data.frame(
    build, against,
    typical = exp(mean(log(ratio[!single]))), worst = max(ratio[!single]),
    worst_job = names(which.max(ratio[!single])),
    single = exp(mean(log(ratio[single]))), worst_single = max(ratio[single])
  )
}
against <- ifelse(builds$platform == "gcc", "avx512", builds$instructions)
table <- do.call(rbind, Map(
  summarise, do.call(paste, builds), paste("gcc", against)
))
cat("\nTime over gcc's, for blocks and then for single values:\n")
options(width = 120)
print(table[-1, ], digits = 3, row.names = FALSE, right = FALSE)
cat("Each job's nanoseconds are in build/speed-platforms.csv\n")
