# Mistakes in the call of a run, and runs that went wrong.

# Stand-ins for further arguments, by which as_kernel() sees what they fill.
blank_arguments <- function(names, count) {
  `names<-`(vector("list", count), names %||% character(count))
}

# An argument that the kernel takes too could be meant for either.
assert_own <- function(kernel, arguments) {
  shared <- intersect(arguments, names(formals(args(kernel$step))))
  if (length(shared) > 0) {
    abort_argument(
      "kernel", "a function whose arguments are not those of `run_chain()`",
      sprintf("one that takes %s too. Rename it there", quote_names(shared))
    )
  }
}

# R gives `k = 3` to `kernel`, `i = 3` to `init` and a kernel's own `n = 3` to
# `n`, and pushes what was meant for them, unnamed, among the `further` ones.
assert_none_taken <- function(further, kernel, call, frame) {
  if (all(nzchar(names(further)))) {
    return()
  }
  given <- names(match.call(function(...) NULL, call, envir = frame))
  open <- setdiff(c("kernel", "init"), given)
  taken <- given[!is.na(pmatch(given, open))]
  if (length(taken) == 0 && "n" %in% given) {
    taken <- intersect("n", further_names(kernel))
  }
  if (length(taken) > 0) {
    abort_argument(
      "...", "arguments that R cannot take for `kernel`, `init` or `n`",
      paste0(quote_names(taken), ". Rename it in the kernel")
    )
  }
}

# The arguments that any function in a kernel takes after its state.
further_names <- function(kernel) {
  if (is.function(kernel)) {
    names(formals(args(kernel)))[-1]
  } else if (is.list(kernel)) {
    unlist(lapply(kernel, further_names))
  }
}

# The target of a kernel that is one sampler of the whole point; or NULL.
own_target <- function(kernel) {
  if (is.null(kernel$start) &&
        inherits(kernel$step, c("mcmclab_sampler", "mcmclab_mystery"))) {
    kernel_target(kernel)
  }
}

assert_fits_target <- function(kernel, space) {
  target <- own_target(kernel)
  if (!is.null(target) && is.null(space$names) &&
        space$size != dimension(target)) {
    abort_argument(
      "init", paste("one point of", count_of(dimension(target), "number")),
      paste0(
        describe(space$like),
        if (is.matrix(space$like)) ". For a chain from each row, give `chains`"
      )
    )
  }
}

# The draws are still returned, since they show what led up to the fault.
warn_not_finite <- function(chains, walkers, names) {
  for (chain in seq_along(chains)) {
    x <- chains[[chain]]
    row <- if (!is.finite(sum(x))) which(rowSums(!is.finite(x)) > 0)[1]
    if (isTRUE(row > 0)) {
      return(warn_of_run(sprintf(
        "Some draws are not finite. The first is %s, in draw %d of chain %d.",
        describe_not_finite(list(names = names), x[row, ]),
        (row - 1) %/% walkers + 1, chain
      )))
    }
  }
}

# A sampler never moves to a point whose log density is not finite, so only a
# chain that ends where it started can be at one.
warn_stuck <- function(kernel, space, starts, chains) {
  target <- own_target(kernel)
  if (is.null(target) || nrow(chains[[1]]) == 0) {
    return()
  }
  for (chain in seq_along(chains)) {
    last <- chains[[chain]][nrow(chains[[chain]]), ]
    if (!identical(unname(last), pack_point(space, starts[[chain]]))) next
    form <- point_form(starts[[chain]], space_of(target))
    log_p <- log_density(target, unname(form$packed %||% last))
    if (!is.finite(log_p)) {
      return(warn_of_run(sprintf(
        "Chain %d never left its `init`, where the log density is %s.",
        chain, format(log_p)
      )))
    }
  }
}

warn_of_run <- function(message) {
  rlang::warn(message, class = "mcmclab_warning_run")
}
