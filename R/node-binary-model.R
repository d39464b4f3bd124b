#' The exact posterior of a logistic or probit regression
#'
#' The posterior of \eqn{\beta} when \eqn{P(y_i = 1) = F(x_i' \beta)} and the
#' coefficients have independent normal priors of mean 0. It is a [distribution]
#' with a log density, its gradient, and independent exact draws, but without
#' Sobol draws or exact moments.
#'
#' The log likelihood is concave, so each of its tangent planes lies above it.
#' Planes over up to \eqn{3^p} boxes, and more where the posterior is far from
#' normal, make an envelope for rejection. Draws are exact however well it fits.
#'
#' @section The normalising constant:
#' The evidence is an integral over all the coefficients. It is found to 1e-8
#' for up to four of them as a rule, and for five or six when the posterior is
#' near normal and the rows are few. Otherwise the distribution counts as known
#' only up to a constant, and cannot be part of a [mix()]. Its density is
#' normalised by an estimate, as a rule within 0.001, which [log_evidence()]
#' gives with its error. Draws, gradients and checks do not depend on it.
#'
#' @section Limits:
#' At most 10 coefficients, with which there may be about 100,000 rows.
#' Responses that many coefficients separate, under a very wide prior, are
#' refused if a draw would take over 10,000 proposals.
#'
#' @inheritParams target_linear_model
#' @param y The responses: 0 and 1, logical, or a factor of two levels, of which
#'   the second is a success. A factor of more levels loses its unused ones.
#' @param beta_sd The prior standard deviation of the coefficients, one for all
#'   or one each, matched by name to the columns of `X`. It must be finite.
#' @param link `"logit"` or `"probit"`.
#' @return A [distribution] whose variable is `beta`.
#' @references Nygren, K. and Nygren, L. M. (2006). Likelihood subgradient
#'   densities. *Journal of the American Statistical Association*, 101,
#'   1144-1156.
#' @family posteriors
#' @examples
#' target <- target_logistic_model(mtcars$am, cbind(1, mtcars$wt - 3))
#' colMeans(sample_random(target, 10000))
#' log_evidence(target)
#' @export
target_logistic_model <- function(y, X, beta_sd = 2.5, link = "logit") {
  y <- as_binary_response(y)
  x <- as_design(X, length(y), "X")
  if (ncol(x) == 0) abort_argument("X", "one column or more", "none")
  assert_within(ncol(x), max_binary_coefficients, "coefficients")
  beta_sd <- column_prior(beta_sd, X)
  model <- list(
    y = y, X = x,
    beta_sd = as_numbers(beta_sd, c(1, ncol(x)), 1 / max_datum, max_datum),
    link = as_choice(link, c("logit", "probit"))
  )
  new_distribution("target_logistic_model", model, binary_model_node(model))
}

max_binary_coefficients <- 10

# Arithmetic operations for the first envelope, and again to refine it.
max_binary_work <- 3e11

# Past this prior standard deviation of a linear predictor, its rounding shows.
max_predictor_sd <- 1e12

as_binary_response <- function(y) {
  if (is.data.frame(y) && ncol(y) == 1) y <- y[[1]]
  required <- "0 and 1, logical, or a factor of two levels"
  if (is.factor(y)) {
    if (nlevels(y) > 2) y <- droplevels(y)
    if (nlevels(y) != 2) {
      abort_argument("y", required, paste("one that uses", nlevels(y)))
    }
    y <- as.integer(y) - 1
  }
  if (!is_numbers(y)) abort_argument("y", required, describe(y))
  y <- as_response(y)
  odd <- match(FALSE, y %in% 0:1)
  if (!is.na(odd)) {
    got <- sprintf("%s at position %d", describe(y[[odd]]), odd)
    abort_argument("y", required, got)
  }
  y
}

# The operations that a likelihood takes.
binary_cost <- function(model) {
  per_row <- ncol(model$design) + if (model$probit) 90 else 30
  (nrow(model$design) + 20) * per_row
}

binary_model_node <- function(given) {
  size <- ncol(given$X)
  model <- list(
    design = given$X * (2 * given$y - 1), probit = given$link == "probit",
    beta_sd = rep_len(given$beta_sd, size)
  )
  assert_within(
    nrow(given$X), max_binary_work %/% (max(3^size, 5000) * (size + 30)),
    paste("rows for", count_of(size, "coefficient"))
  )
  assert_within(
    max(abs(t(given$X) * model$beta_sd)), max_predictor_sd,
    "as an entry of `X` times its `beta_sd`"
  )
  frame <- model$frame <- binary_frame(model)
  envelope <- binary_envelope(model)
  evidence <- binary_evidence(model, envelope)
  cells <- envelope$cells
  constant <- -sum(log(model$beta_sd * sqrt(2 * pi))) - evidence$log
  shares <- c(exp(cells$log_mass - envelope$log_mass))
  new_node(
    "binary_model_node", "binary_model", size,
    list(
      model$design, model$beta_sd, c(model$probit, constant, envelope$tries),
      frame$mode, frame$axes, rbind(frame$prior_mean, frame$prior_sd),
      rbind(cells$lower, cells$upper, cells$slope, cells$level)
    ),
    parts = list(index_node(shares)),
    lacks = c("cube", if (evidence$error > 1e-8) "constant"),
    layout = list(like = list(beta = numeric(size)), flat = TRUE),
    tries = envelope$tries, evidence = evidence, model = given
  )
}

# A part that draws a position by these shares. Its holder has its own support.
index_node <- function(shares) {
  new_node("index_node", "categorical", 1, list(shares))
}

#' @export
support_box.binary_model_node <- function(node) whole_space(node$dimension)

#' @export
evidence_of.binary_model_node <- function(node) node$evidence

#' @export
stan_terms.binary_model_node <- function(node, x, stan) {
  model <- node$model
  beta <- stan_coefficients(model$X, model$beta_sd, x, stan)
  signs <- stan_data(stan, "signs", 2 * model$y - 1)
  likelihood <- switch(model$link,
    logit = "sum(log_inv_logit(%s .* (%s)))",
    probit = "normal_lcdf(%s .* (%s) | 0, 1)"
  )
  c(
    beta$prior, sprintf(likelihood, signs, beta$mean),
    stan_number(-node$evidence$log)
  )
}
