# Independent replicates on whatever future::plan() the user has set.

# lapply(x, f), where each element has a random stream of its own, so that the
# plan changes no result. `uses` holds the user's functions and objects that `f`
# calls on: whatever they need from this session is sent to the workers.
run_replicates <- function(x, f, uses) {
  with_replicates(length(x), uses, function(run) run(x, f))
}

# For work in several rounds under one progress bar. `rounds` receives
# run(x, f, work), which is run_replicates() with each element counting for
# `work` out of `total`.
with_replicates <- function(total, uses, rounds) {
  # In this process nothing need be sent, and future's cap on size would bite.
  needs <- session_needs(if (!inherits(future::plan(), "sequential")) uses)
  progressr::with_progress(
    local({
      advance <- progressr::progressor(total)
      rounds(function(x, f, work = 1) {
        withCallingHandlers(
          future.apply::future_lapply(
            x, with_advance(f, advance, work),
            future.seed = random_streams(length(x)),
            future.globals = needs$globals, future.packages = needs$packages
          ),
          warning = muffle_cancellation
        )
      })
    }),
    handlers = progressr::handler_cli(show_after = 2),
    enable = getOption("progressr.enable", interactive())
  )
}

# future.apply warns that it is stopping, just before the error that says why.
muffle_cancellation <- function(warning) {
  if (grepl("Canceling all iterations", conditionMessage(warning))) {
    tryInvokeRestart("muffleWarning")
  }
}

with_advance <- function(f, advance, work) {
  force(f)
  force(advance)
  force(work)
  function(element) {
    result <- f(element)
    advance(amount = work)
    result
  }
}

# A closure travels with its enclosures, but not with the workspace or the
# attached packages. future's own search misses functions held in lists, and
# lets a local variable displace a global one of the same name.
session_needs <- function(uses) {
  globals <- list()
  packages <- character()
  seen <- utils::hashtab("address")
  attached <- lapply(seq_along(search()), as.environment)
  workspace <- as.character(utils::lsf.str(globalenv()))

  visit <- function(x) {
    if (is.list(x)) {
      lapply(unclass(x), visit)
    } else if (is_user_code(x) && !utils::gethash(seen, x, FALSE)) {
      utils::sethash(seen, x, TRUE)
      if (is.function(x)) {
        lapply(names_used(x, workspace), follow, environment(x))
      } else {
        lapply(names(x), follow, x)
      }
    }
  }
  follow <- function(name, env) {
    home <- Find(
      function(env) exists(name, env, inherits = FALSE),
      c(env, rlang::env_parents(env, emptyenv()))
    )
    if (is.null(home) || identical(home, baseenv())) {
      return()
    }
    if (startsWith(environmentName(home), "package:")) {
      packages <<- union(packages, sub("package:", "", environmentName(home)))
      return()
    }
    # An enclosure may hold a missing argument that is never used.
    value <- tryCatch(home[[name]], error = function(error) NULL)
    if (rlang::is_missing(value)) {
      return()
    }
    if (any(vapply(attached, identical, NA, home))) {
      globals[name] <<- list(value)
    }
    visit(value)
  }

  visit(uses)
  # Attached in the session's order, so that they mask each other alike.
  list(globals = globals, packages = intersect(rev(.packages()), packages))
}

# The globals of `f`, and the functions among those of the `workspace` that it
# may reach unseen: by a string, as in do.call(), or as S3 methods.
names_used <- function(f, workspace) {
  quoted <- function(code) {
    if (is.character(code)) code else if (is.call(code)) lapply(code, quoted)
  }
  strings <- intersect(workspace, unlist(quoted(body(f))))
  names <- c(globals::findGlobals(f), strings)
  methods <- lapply(paste0(names, "."), startsWith, x = workspace)
  union(names, workspace[Reduce(`|`, methods, FALSE)])
}

is_user_code <- function(x) {
  if (typeof(x) == "closure") {
    !isNamespace(environment(x))
  } else {
    is.environment(x) && !nzchar(environmentName(x))
  }
}
