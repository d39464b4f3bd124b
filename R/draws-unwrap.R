#' Teach mcmclab to read a class of draws
#'
#' Every function that takes draws first calls this generic, on the object and
#' on each chain within it. Write a method so that they read your own class.
#'
#' There are methods for the objects of posterior, rstan, rstanarm, brms,
#' cmdstanr, rjags, R2jags, runjags and LaplacesDemon.
#'
#' @param x An object that holds draws.
#' @param ... Unused.
#' @return The draws in sampling order and without warm-up, in a plain form that
#'   [check_draws()] reads: best an array of iterations by chains by variables,
#'   or a list with a matrix for each chain. The default returns `x`.
#' @examples
#' .S3method("unwrap_draws", "my_fit", function(x, ...) x$kept)
#' fit <- structure(list(kept = rnorm(2000), seconds = 1), class = "my_fit")
#' check_draws(fit, std_normal(1))
#' @export
unwrap_draws <- function(x, ...) UseMethod("unwrap_draws")

#' @export
unwrap_draws.default <- function(x, ...) x

#' @export
unwrap_draws.draws <- function(x, ...) {
  if (is.data.frame(x)) {
    return(x)
  }
  rlang::check_installed("posterior", "to read these draws.")
  posterior::as_draws_df(x)
}

#' @export
unwrap_draws.rvar <- unwrap_draws.draws

#' @export
unwrap_draws.brmsfit <- unwrap_draws.draws

#' @export
unwrap_draws.CmdStanFit <- function(x, ...) unwrap_draws(x$draws())

#' @export
unwrap_draws.stanfit <- function(x, ...) as.array(x)

#' @export
unwrap_draws.stanreg <- function(x, ...) as.array(x$stanfit)

#' @export
unwrap_draws.mcmclab_record <- function(x, ...) x$draws

#' @export
unwrap_draws.bugs <- function(x, ...) x$sims.array

#' @export
unwrap_draws.rjags <- function(x, ...) x$BUGSoutput$sims.array

#' @export
unwrap_draws.runjags <- function(x, ...) x$mcmc

#' @export
unwrap_draws.demonoid <- function(x, ...) x$Posterior1

#' @export
unwrap_draws.mcarray <- function(x, ...) {
  jags_chains(stats::setNames(list(x), attr(x, "varname") %||% ""))
}

#' @export
unwrap_draws.list <- function(x, ...) {
  from_jags <- length(x) > 0 && inherits(x[[1]], "mcarray")
  if (from_jags) jags_chains(x) else x
}

# rjags::jags.samples() gives each variable its own indices, then the iteration
# and the chain.
jags_chains <- function(variables) {
  size <- utils::tail(unname(dim(variables[[1]])), 2)
  x <- bind_variables(lapply(variables, function(values) {
    own <- utils::head(unname(dim(values)), -2)
    array(t(matrix(values, prod(own))), c(prod(size), own))
  }))
  array(x, c(size, ncol(x)), list(NULL, NULL, colnames(x)))
}

# rstan::extract() permutes its draws, and labels only their first index.
is_permuted <- function(draws) {
  first <- if (is.vector(draws, "list") && length(draws) > 0) draws[[1]]
  axes <- names(dimnames(first %||% draws))
  (is.array(first) && "lp__" %in% names(draws)) ||
    (identical(axes[1], "iterations") && all(axes[-1] == ""))
}
