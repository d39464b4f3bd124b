# check_updates() on the samplers of bench/sweeps, and on mechanical mutants of
# them. Each part prints a Markdown table for docs/check-updates.md.
#
#   Rscript bench/updates-mutants.R right [seeds]    the samplers as they are
#   Rscript bench/updates-mutants.R mutants [most]   at most so many of each
#   Rscript bench/updates-mutants.R tiny [most]      errors of 1 in 10,000
#   Rscript bench/updates-mutants.R joint [most]     check_joint() beside it
#
# A third argument is a regular expression that selects samplers.
library(mcmclab)
for (file in dir("bench/sweeps", full.names = TRUE)) source(file)

arguments <- commandArgs(trailingOnly = TRUE)
count <- as.double(
  c(arguments[-1], if (arguments[1] == "right") 50 else Inf)[1]
)
samplers <- c(regression_sweeps, latent_sweeps, metropolis_sweeps)
samplers <- samplers[grepl(c(arguments[-(1:2)], "")[1], names(samplers))]

show_row <- function(...) cat("|", paste(c(...), collapse = " | "), "|\n")

timed_check <- function(sampler, sweep = sampler$sweep) {
  time <- system.time(gcFirst = FALSE, {
    check <- check_updates(
      sweep, sampler$log_density, sampler$init, seconds = 60
    )
  })
  c(check, seconds = time[["user.self"]])
}

# The paths to every call and number in some code, outside its indices and the
# ranges of its loops.
paths_in <- function(code, path = integer()) {
  if (!is.call(code) || rlang::is_call(code, c("$", "::", ":", "[", "[["))) {
    return(if (is.numeric(code)) list(path))
  }
  inner <- seq_along(code)[-1]
  if (rlang::is_call(code, c("<-", "function"))) inner <- 3
  c(list(path), unlist(lapply(inner, function(i) {
    paths_in(code[[i]], c(path, i))
  }), recursive = FALSE))
}

# Other operators, other constants, swapped arguments and dropped terms.
mutations <- function(code) {
  if (is.numeric(code)) {
    return(list(code + 1))
  }
  name <- if (is.name(code[[1]])) as.character(code[[1]]) else "pkg::f"
  other <- c("+" = "-", "-" = "+", "*" = "/", "/" = "*", "<" = ">")[name]
  binary <- length(code) == 3
  c(
    if (all(binary, !is.na(other))) list(call(other, code[[2]], code[[3]])),
    if (all(binary, name %in% c("+", "-", "*", "/", "^"))) list(code[[2]]),
    if (all(binary, name %in% c("+", "*"))) list(code[[3]]),
    if (name %in% c("sqrt", "log", "exp", "abs", "t")) list(code[[2]]),
    if (all(grepl("^[rd]|::", name), length(code) > 3, is.null(names(code)))) {
      list(code[c(1, 2, 4, 3, seq_along(code)[-(1:4)])])
    }
  )
}

# The last parameter of a generator, and the one before, each in turn.
tiny_mutations <- function(code) {
  laws <- "r(norm|gamma|chisq|exp|beta|pois|gig|pg|inv_?ga.*|truncnorm|wish)$"
  if (!is.call(code) || !grepl(laws, deparse1(code[[1]]))) {
    return(list())
  }
  lapply(utils::tail(seq_along(code)[-(1:2)], 2), function(i) {
    code[[i]] <- bquote(1.0001 * .(code[[i]]))
    code
  })
}

# A mutant belongs to the variables that its statement, or else the next one to
# do so, assigns.
assigned <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  own <- if (rlang::is_call(code, "<-") && all.vars(code[[2]])[1] == "s") {
    all.vars(code[[2]])[2]
  }
  c(own, unlist(lapply(as.list(code), assigned)))
}

owner <- function(code, path) {
  for (depth in rev(seq_along(path))) {
    block <- if (depth == 1) code else code[[path[seq_len(depth - 1)]]]
    if (!rlang::is_call(block, "{")) next
    later <- lapply(as.list(block)[path[depth]:length(block)], assigned)
    found <- Find(function(names) length(stats::na.omit(names)) > 0, later)
    if (!is.null(found)) {
      return(found)
    }
  }
  assigned(code)
}

mutants_of <- function(sampler, mutate) {
  code <- body(sampler$sweep)
  unlist(lapply(paths_in(code)[-1], function(path) {
    lapply(mutate(code[[path]]), function(new) {
      sweep <- sampler$sweep
      body(sweep)[[path]] <- new
      list(
        sweep = sweep, owner = owner(code, path),
        text = paste(deparse1(code[[path]]), " => ", deparse1(new))
      )
    })
  }), recursive = FALSE)
}

# Sweeps from the states that the right sampler reaches, or NULL if one stops,
# warns or gives a state of another size or that is not finite. Such a mutant
# needs no check to be noticed.
outputs <- function(sweep, sampler, n, moving = TRUE, seed = 1) {
  set.seed(1)
  states <- list(sampler$init)
  for (i in 1:10) states[[i + 1]] <- sampler$sweep(states[[i]])
  states <- rep_len(if (moving) states[-1] else states[11], n)
  set.seed(seed)
  size <- length(unlist(states[[1]]))
  x <- tryCatch(
    t(
      matrix(
        vapply(states, function(s) as.double(unlist(sweep(s))), numeric(size)),
        size
      )
    ),
    error = function(error) NULL, warning = function(warning) NULL
  )
  if (all(is.finite(x))) x
}

# Independent of check_updates(): whether a sweep from one state has another
# law.
changes_law <- function(mutant, sampler) {
  a <- outputs(sampler$sweep, sampler, 1000, FALSE, seed = 2)
  b <- outputs(mutant$sweep, sampler, 1000, FALSE, seed = 3)
  is.null(b) || any(vapply(seq_len(ncol(a)), function(j) {
    suppressWarnings(stats::ks.test(a[, j], b[, j])$p.value)
  }, 0) < 1e-4 / ncol(a))
}

live_mutants <- function(sampler, mutate, most) {
  right <- outputs(sampler$sweep, sampler, 100)
  mutants <- mutants_of(sampler, mutate)
  set.seed(1)
  live <- list()
  for (mutant in mutants[sample.int(length(mutants))]) {
    if (length(live) >= most) break
    x <- outputs(mutant$sweep, sampler, 100)
    if (!is.null(x) && !isTRUE(all.equal(x, right, tolerance = 1e-12))) {
      live <- c(live, list(mutant))
    }
  }
  live
}

# Mutants that are not failed are listed, for a proposal can change and stay
# right.
judge_mutants <- function(name, sampler, mutate, most) {
  rowSums(vapply(live_mutants(sampler, mutate, most), function(mutant) {
    set.seed(1)
    check <- timed_check(sampler, mutant$sweep)
    wrong <- check$updates$variables[check$updates$verdict == "wrong"]
    caught <- check$verdict == "fail"
    pinned <- length(wrong) > 0 &&
      all(
        vapply(strsplit(wrong, ", "), function(x) any(x %in% mutant$owner), NA)
      )
    same <- !caught && identical(mutate, mutations) &&
      !changes_law(mutant, sampler)
    if (!pinned) {
      message(
        name, ": ", check$verdict, if (same) " (same law)", " [",
        toString(wrong), "] ",
        mutant$text, " ",
        strtrim(
          check$updates$advice[check$updates$verdict == "not checked"][1], 50
        )
      )
    }
    frozen <- any(startsWith(check$updates$advice, "No draw updates"))
    c(
      mutants = 1, pass = check$verdict == "pass",
      same = same && check$verdict != "pass",
      frozen = !caught && !same && frozen, caught = caught, pinned = pinned,
      seconds = check$seconds
    )
  }, numeric(7)))
}

# With the data as the kernel's second argument.
joint_kernel <- function(sweep) {
  function(theta, data) {
    environment(sweep) <- list2env(list(y = data), parent = environment(sweep))
    sweep(theta)
  }
}

parts <- list(
  right = function(name, sampler) {
    checks <- lapply(seq_len(count), function(seed) {
      set.seed(seed)
      check <- timed_check(sampler)
      if (check$verdict != "pass") {
        message(name, ", seed ", seed, ": ", toString(check$updates$advice))
      }
      check
    })
    verdicts <- vapply(checks, `[[`, "", "verdict")
    c(
      table(factor(verdicts, c("pass", "inconclusive", "fail"))),
      seconds = sum(vapply(checks, `[[`, 0, "seconds"))
    )
  },
  mutants = function(name, sampler) {
    judge_mutants(name, sampler, mutations, count)
  },
  tiny = function(name, sampler) {
    judge_mutants(name, sampler, tiny_mutations, count)
  },
  joint = function(name, sampler) {
    if (is.null(sampler$prior)) {
      return(NULL)
    }
    rowSums(vapply(live_mutants(sampler, mutations, count), function(mutant) {
      set.seed(1)
      exact <- timed_check(sampler, mutant$sweep)
      time <- system.time(joint <- suppressWarnings(
        check_joint(sampler$prior, sampler$simulate, joint_kernel(mutant$sweep))
      ))
      c(
        mutants = 1, check_updates = exact$verdict == "fail",
        seconds = exact$seconds,
        check_joint = joint$verdict == "fail", seconds = time[["user.self"]]
      )
    }, numeric(5)))
  }
)

total <- 0
for (name in names(samplers)) {
  row <- parts[[arguments[1]]](name, samplers[[name]])
  if (is.null(row)) next
  show_row(name, round(row, 1))
  total <- total + row
}
show_row("", names(row))
show_row("All", round(total, 1))
