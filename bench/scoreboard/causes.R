# The cause of each failure, as a change that should make the sampler pass.
# docs/scoreboard.md explains them. No installed package is altered.

# Each name of `edits` is a piece of the text, and is replaced by its value.
edit_text <- function(lines, edits) {
  text <- paste(lines, collapse = "\n")
  for (old in names(edits)) {
    if (!grepl(old, text, fixed = TRUE)) stop("This version has no `", old, "`")
    text <- gsub(old, edits[[old]], text, fixed = TRUE)
  }
  text
}

# The Hastings term of the proposal that MALA makes. `at` is its frame.
langevin_term <- function(at) {
  log_q <- function(to, from) {
    slope <- LaplacesDemon::partial(at$Model, from, at$Data)
    slope <- slope * min(1, at$delta / max(abs(slope)))
    spread <- at$sigma2 * at$Lambda
    centre <- from + drop(spread %*% slope) * slope / 2
    -stats::mahalanobis(to, centre, spread) / 2
  }
  log_q(at$Mo0$parm, at$prop) - log_q(at$prop, at$Mo0$parm)
}

# The chance of first proposing and rejecting the same point on the way back,
# over that of proposing it on the way out (Tierney and Mira, 1999).
delayed_term <- function(at) {
  log_q <- function(from) {
    step <- as.vector(at$Mo1$parm) - as.vector(from$parm)
    -sum(step * solve(at$VarCov, step)) / 2
  }
  log(max(0, 1 - exp(at$Mo1$LP - at$Mo2$LP))) + log_q(at$Mo2) - log_q(at$Mo0)
}

# rordprobitGibbs() with its C++ loop built again from CRAN's source, edited,
# and linked to the installed package for everything else.
edited_ordprobit <- function(edits) {
  folder <- tempfile()
  dir.create(folder)
  archive <- utils::download.packages("bayesm", folder, type = "source")[, 2]
  utils::untar(archive, exdir = folder)
  name <- "rordprobitGibbs_rcpp_loop"
  loop <- readLines(file.path(folder, "bayesm/src", paste0(name, ".cpp")))
  fit <- bayesm::rordprobitGibbs
  environment(fit) <- new.env(parent = environment(fit))
  withr::local_envvar(PKG_LIBS = getLoadedDLLs()$bayesm[["path"]])
  Rcpp::sourceCpp(
    code = paste(
      "// [[Rcpp::depends(RcppArmadillo, bayesm)]]\n", edit_text(loop, edits)
    ),
    env = environment(fit)
  )
  fit
}

ordprobit_edits <- c(
  "chol(Adinv)" = "trans(chol(Ad))",
  ",oldll,rootdi" = ", lldstar(olddstar, y, X * beta), rootdi"
)

cause <- function(name, run) list(name = name, run = run)

causes <- list(
  `LaplacesDemon NUTS` = cause(
    "Uniform momentum", demon_with("NUTS", c("runif(LIV)" = "rnorm(LIV)"))
  ),
  `LaplacesDemon IM` = cause(
    "Hastings ratio inverted", demon_with("IM", c("d1 - d0" = "d0 - d1"))
  ),
  `LaplacesDemon MTM` = cause(
    "Reference set", demon_with("MTM", c("[j]), Mo2" = "[j]), Mo0"))
  ),
  `LaplacesDemon UESS` = cause(
    "Shrinking ends early", demon_with("UESS", c(" < 1e-100)" = ") < 1e-100"))
  ),
  `LaplacesDemon MALA` = cause("No Hastings ratio", demon_with("MALA", c(
    '- Mo0[["LP"]]' = '- Mo0[["LP"]] + langevin_term(environment())'
  ))),
  `LaplacesDemon DRM` = cause("Second-stage ratio", demon_with("DRM", c(
    "+ log.alpha.comp" = "+ delayed_term(environment())",
    "!is.finite(log.alpha)" = "is.na(log.alpha)"
  ))),
  `LaplacesDemon Refractive` = cause(
    "Jacobian and path",
    demon_with("Refractive", c(
      "exp(a)" = "log(a)",
      "1:m) {" = "0:m) {\n g <- partial(Model, prop, Data)",
      "+ w * p" = "+ (i < m) * w * p"
    ))
  ),
  `LaplacesDemon ESS` = cause(
    "Expects a likelihood", demon_with("ESS", likelihood = TRUE)
  ),
  `LaplacesDemon pCN` = cause(
    "Expects a likelihood", demon_with("pCN", likelihood = TRUE)
  ),
  `bayesm rnegbinRw` = cause("No Jacobian", negbin_with(count_model$a + 1)),
  `bayesm rordprobitGibbs` = cause(
    "Prior inverted; stale likelihood",
    ordprobit_with(ordered_model$ad, edited_ordprobit(ordprobit_edits))
  )
)
