#' The exact posterior of a linear model
#'
#' A regression with normal errors and normal effects, whose scales are unknown:
#' \deqn{y \sim N(X \beta + \sum_k Z_k u_k, \sigma^2), \quad
#'   u_k \sim N(0, \tau_k^2), \quad \beta \sim N(0, s^2).}{
#'   y ~ N(X beta + sum(Z_k u_k), sigma^2), u_k ~ N(0, tau_k^2),
#'   beta ~ N(0, beta_sd^2).}
#' Its posterior is a full [distribution], with a normalised log density and its
#' gradient, independent and Sobol draws, [exact_moments()] and
#' [log_evidence()]. No Markov chain is run.
#'
#' Given the scales the effects are normal, and integrate out. What is left has
#' at most three dimensions, and is tabulated. A draw takes the scales from that
#' table and the effects from their normal law.
#'
#' @section Accuracy:
#' Probabilities and the log evidence are good to 1e-8, and so are means and
#' covariances in units of the standard deviations. Whatever cannot be had so
#' well is an error of class `mcmclab_error_inexact`: an improper posterior,
#' data so ill-conditioned that their rounding matters, or the moments of a
#' scale whose tail is too heavy.
#'
#' @section Limits:
#' At most three scales are unknown, counting `sigma`. The widest block of
#' effects is cheap, but the work grows with the square of the number of others,
#' and about 30 times with each scale. A model that would take minutes is
#' refused. The table is built again when a saved model is first used.
#'
#' @param y The responses, with none missing.
#' @param X The design: a numeric matrix or data frame with a row for each
#'   response, such as [model.matrix()] gives. No intercept is added.
#' @param groups A named list. Each element is a matrix \eqn{Z_k}, or a factor
#'   or vector of labels, which has an effect for each level, used or not.
#' @param beta_sd The prior standard deviation of the coefficients, one for all
#'   or one each, matched by name to the columns of `X`. `Inf` is a flat prior,
#'   of density 1.
#' @param sigma The prior of the errors' scale: a [distribution] of one positive
#'   number. Or else their known standard deviations, one for all or one a row.
#' @param tau The prior of each group's scale, or a list of priors, named by
#'   group or in the order of `groups`.
#' @param variances Whether the priors and the variables are the variances
#'   `sigma2` and `tau2_NAME`. A known `sigma` is still a standard deviation.
#' @param centered If `FALSE`, each group's variable is \eqn{u_k / \tau_k}.
#' @return A [distribution] whose variables are `beta`, each group's name,
#'   `sigma` if it is unknown, and `tau_NAME` for each group.
#' @references Rubin, D. B. (1981). Estimation in parallel randomized
#'   experiments. *Journal of Educational Statistics*, 6, 377-401.
#' @family posteriors
#' @examples
#' schools <- target_linear_model(
#'   y = c(28, 8, -3, 7, -1, 1, 18, 12), X = rep(1, 8),
#'   groups = list(school = 1:8), beta_sd = 5,
#'   sigma = c(15, 10, 16, 11, 9, 11, 10, 18), tau = prior_half_cauchy(5)
#' )
#' mean(schools)
#' log_evidence(schools)
#' sample_random(schools, 3)
#'
#' # For a gradient sampler, with the scale on the log scale.
#' log_density(transform_unconstrain(schools), numeric(10), gradient = TRUE)
#' @export
target_linear_model <- function(y, X, groups = list(), beta_sd = Inf,
                                sigma = prior_half_cauchy(2.5),
                                tau = prior_half_cauchy(2.5),
                                variances = FALSE, centered = TRUE) {
  y <- as_response(y)
  x <- as_design(X, length(y), "X")
  groups <- as_groups(groups, length(y))
  beta_sd <- column_prior(beta_sd, X)
  model <- list(
    y = y, X = x, groups = groups,
    beta_sd = as_numbers(
      beta_sd, c(1, max(ncol(x), 1)), 1 / max_datum, finite = FALSE
    ),
    sigma = if (is.list(sigma) && !is.data.frame(sigma)) {
      as_scale_prior(sigma, "sigma")
    } else {
      as_numbers(sigma, c(1, length(y)), 1 / max_datum, max_datum)
    },
    tau = as_group_priors(tau, names(groups)),
    variances = as_flag(variances), centered = as_flag(centered)
  )
  new_distribution("target_linear_model", model, linear_model_node(model))
}

as_scale_prior <- function(prior, arg) {
  node <- node_of(prior, c("density", "constant", "volume", "cube"), arg)
  if (node$dimension != 1 || scale_range(prior)[[1]] < 0) {
    abort_argument(
      arg, "a distribution of one positive number, such as `prior_half_t(3)`",
      sprintf("`%s`", strtrim(format(prior), 60))
    )
  }
  description_of(prior)
}

# A list with a prior for each group, in their order.
as_group_priors <- function(tau, groups) {
  if (is_distribution(tau) || !is.list(tau)) {
    tau <- rep(list(as_scale_prior(tau, "tau")), length(groups))
    return(stats::setNames(tau, groups))
  }
  if (length(tau) != length(groups) ||
        !(is.null(names(tau)) || setequal(names(tau), groups))) {
    abort_argument(
      "tau", "a distribution, or a list with one for each of `groups`",
      if (is.null(names(tau))) describe(tau) else quote_names(names(tau))
    )
  }
  if (is.null(names(tau))) names(tau) <- groups
  Map(as_scale_prior, tau[groups], sprintf("tau$%s", groups))
}

# The priors of the unknown scales, named as their variables.
scale_priors <- function(model) {
  suffix <- if (model$variances) "2" else ""
  priors <- c(list(model$sigma), model$tau)
  names(priors) <- c(
    paste0("sigma", suffix), sprintf("tau%s_%s", suffix, names(model$groups))
  )
  Filter(is_distribution, priors)
}

linear_model_node <- function(model) {
  priors <- scale_priors(model)
  blocks <- c(list(beta = model$X), model$groups)
  like <- c(
    lapply(blocks, function(block) numeric(block_width(block))),
    lapply(priors, function(prior) 1)
  )
  assert_within(length(priors), max_table_axes, "unknown scales")
  if (anyDuplicated(names(like))) {
    abort_argument(
      "groups", "named unlike the model's other variables",
      quote_names(names(like)[duplicated(names(like))])
    )
  }
  if (sum(lengths(like)) == 0) {
    abort_argument("X", "one column or more when all else is known", "none")
  }
  assert_within(sum(lengths(like)), max_dimension, "dimensions")
  fit <- fit_linear_model(model, blocks, priors)
  fit$params$facts[["constant"]] <- fit$params$facts[["constant"]] -
    fit$log_evidence
  new_node(
    "linear_model_node", "linear_model", sum(lengths(like)), fit$params,
    parts = Filter(length, c(lapply(priors, node_of), list(fit$sampler))),
    layout = list(like = like[lengths(like) > 0], flat = TRUE),
    log_evidence = fit$log_evidence, rule_for = fit$rule_for,
    memory = new.env(), model = model
  )
}

# A node with the same support: normal effects beside the scales' priors.
linear_support <- function(node) {
  effects <- length(node$params$scale_of)
  parts <- c(
    if (effects > 0) list(node_of(std_normal(effects))),
    utils::head(node$parts, node$dimension - effects)
  )
  product_node(parts, character(length(parts)))
}

#' @export
domains_of.linear_model_node <- function(node) domains_of(linear_support(node))

#' @export
support_box.linear_model_node <- function(node) {
  support_box(linear_support(node))
}

#' @export
evidence_of.linear_model_node <- function(node) {
  list(log = node$log_evidence, error = table_tolerance)
}

#' @export
moments_of.linear_model_node <- function(node, spread) {
  power <- if (spread) 2 else 1
  remembered(node$memory, as.character(power), function() {
    linear_moments(node$params, node$rule_for(power), spread)
  })
}

#' @export
stan_terms.linear_model_node <- function(node, x, stan) {
  model <- node$model
  like <- node$layout$like
  point <- split(x, factor(rep(names(like), lengths(like)), names(like)))
  priors <- scale_priors(model)
  sds <- vapply(point[names(priors)], stan_scalars, "")
  if (model$variances) sds <- sprintf("sqrt(%s)", sds)
  known <- is.numeric(model$sigma)
  sigma <- if (known) stan_recycled(stan, "sigma", model$sigma) else sds[[1]]
  blocks <- c(
    if (!is.null(point[["beta"]])) {
      list(stan_coefficients(model$X, model$beta_sd, point[["beta"]], stan))
    },
    Map(
      stan_group, model$groups, point[names(model$groups)],
      utils::tail(sds, length(model$groups)), model$centered, list(stan)
    )
  )
  c(
    unlist(Map(function(prior, own) {
      stan_terms(node_of(prior), own, stan)
    }, priors, point[names(priors)]), use.names = FALSE),
    gathered(blocks, "prior"),
    sprintf(
      "normal_lpdf(%s | %s, %s)", stan_data(stan, "y", model$y),
      stan_sum(gathered(blocks, "mean") %||% "0"), sigma
    ),
    stan_number(-node$log_evidence)
  )
}

# A group's part of the `mean`, and the `prior` of its effects `u`.
stan_group <- function(z, u, tau, centered, stan) {
  if (is.factor(z) && length(z) * as.double(nlevels(z)) > 1e8) {
    abort_no_stan("a factor whose dense matrix would have over 1e8 entries")
  }
  if (is.factor(z)) z <- outer(as.integer(z), seq_len(nlevels(z)), `==`)
  u <- stan_vector(u)
  effects <- if (centered) u else sprintf("(%s * %s)", tau, u)
  list(
    mean = paste(stan_data(stan, "Z", z), "*", effects),
    prior = sprintf("normal_lpdf(%s | 0, %s)", u, if (centered) tau else "1")
  )
}
