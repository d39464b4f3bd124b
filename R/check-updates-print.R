# The verdict of check_updates(), and how it prints.

updates_check <- function(found) {
  updates <- found$updates %||% update_row("", "", "", "")[0, ]
  failed <- !is.null(found$fault) || any(updates$verdict == "wrong") ||
    identical(found$test$verdict, "fail")
  settled <- all(updates$verdict == "right") && !isTRUE(found$resets_seed)
  verdict <- if (failed) "fail" else if (settled) "pass" else "inconclusive"
  rownames(updates) <- NULL
  new_check(
    "Updates", verdict, updates_diagnosis(found, updates, verdict),
    p_value = found$test$p_value %||% NA_real_,
    alpha = found$test$alpha %||% 0, statistics = found$test$statistics,
    effort = paste(
      c(found$effort %||% "1 sweep", found$test$effort), collapse = "; "
    ),
    updates = updates[setdiff(names(updates), "idle")],
    pictures = found$pictures, class = "mcmclab_check_updates"
  )
}

updates_diagnosis <- function(found, updates, verdict) {
  named <- function(rows) {
    names <- unique(unlist(strsplit(rows$variables, ", ")))
    name_some(if (length(names) > 0) names else "the state")
  }
  subject <- function(rows) {
    paste0("The update", if (nrow(rows) > 1) "s", " of ", named(rows))
  }
  wrong <- updates[updates$verdict == "wrong", ]
  open <- updates[updates$verdict == "not checked" & !updates$idle, ]
  c(
    found$fault,
    if (nrow(wrong) > 0) {
      paste0(
        subject(wrong), if (nrow(wrong) > 1) " disagree" else " disagrees",
        " with the log density. The fault may be in either."
      )
    },
    if (nrow(open) > 0) {
      paste0(
        subject(open), " could not be checked exactly.",
        if (is.null(found$test) && !verdict == "fail") {
          " check_joint() or check_kernel() can test it statistically."
        }
      )
    },
    updates$advice[updates$idle],
    if (isTRUE(found$resets_seed)) {
      "Every sweep sets the same seed, so the chain is not random. Set it once."
    },
    if (verdict == "pass") pass_sentence(found, updates),
    if (!is.null(found$test)) {
      paste(
        "The statistical test:", paste(found$test$diagnosis, collapse = " ")
      )
    }
  )
}

pass_sentence <- function(found, updates) {
  paste(
    if (is.null(found$test)) "Every update" else "Every other update",
    "keeps the target at the states tried, to within", format(exact_tolerance),
    "in log density.",
    if (any(startsWith(updates$advice, "Checked at"))) {
      "Only a sample of a long loop's draws was checked."
    }
  )
}

#' @export
format.mcmclab_check_updates <- function(x, ...) {
  lines <- NextMethod()
  c(lines[1], format_updates(x$updates), lines[-1])
}

format_updates <- function(updates, width = getOption("width")) {
  if (nrow(updates) == 0) {
    return(character())
  }
  clip <- function(text, most) {
    ifelse(nchar(text) > most, paste0(strtrim(text, most - 3), "..."), text)
  }
  names <- format(clip(updates$variables, 20))
  verdicts <- format(sub("wrong", "WRONG", updates$verdict))
  balanced <- updates$kind == "Metropolis" & updates$verdict == "right"
  calls <- replace(
    updates$call, balanced, "Metropolis step, in detailed balance"
  )
  used <- nchar(names[1]) + nchar(verdicts[1]) + max(nchar(updates$location)) +
    8
  calls <- format(clip(calls, max(36, width - used)))
  heads <- trimws(
    paste("", names, verdicts, calls, updates$location, sep = "  "), "right"
  )
  indent <- strrep(" ", nchar(names[1]) + 4)
  unlist(Map(function(head, advice) {
    c(
      head,
      if (nzchar(advice)) {
        strwrap(advice, width - nchar(indent), prefix = indent)
      }
    )
  }, heads,
  replace(
    updates$advice,
    !nzchar(updates$call) & startsWith(updates$advice, "No draw"), ""
  )),
  use.names = FALSE)
}
