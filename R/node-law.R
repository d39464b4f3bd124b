# A univariate law of src/priors, with fixed parameters.

# C alone knows which parameters are valid. To name the one at fault, they
# replace `valid` ones in turn; `rules` says in words what each must be.
law_prior <- function(constructor, law, params, rules = "positive and finite",
                      valid = 1) {
  params <- Map(as_number, params, finite = FALSE, arg = names(params))
  theta <- unlist(params, use.names = FALSE)
  has_density <- function(theta) {
    ends <- .Call(C_law_summary, law, theta)[1:2]
    isTRUE(ends[[1]] < ends[[2]])
  }
  if (!has_density(theta)) {
    k <- Position(function(k) {
      !has_density(ifelse(seq_along(theta) <= k, theta, valid))
    }, seq_along(theta))
    abort_argument(
      names(params)[k], rep_len(rules, k)[k], describe(theta[[k]])
    )
  }
  new_distribution(constructor, params, law_node(law, params))
}

law_node <- function(law, params) {
  new_node(c(paste0(law, "_node"), "law_node", "scalar_node"), law, 1, params)
}

# The ends of a law's support, then its four moments.
law_summary <- function(node) {
  .Call(C_law_summary, node$routine, unlist(node$params, use.names = FALSE))
}

#' @export
support_box.law_node <- function(node) matrix(law_summary(node)[1:2])

#' @export
moments_of.law_node <- function(node, spread) {
  values <- law_summary(node)
  list(mean = values[[3]], variance = values[[4]], shape = values[5:6])
}

#' @export
marginals_of.law_node <- function(node, coordinates) {
  theta <- unname(c(node$params, vector("list", 4))[1:4])
  tail_function <- function(entry) {
    function(x, lower) {
      do.call(.Call, c(list(entry, node$routine, x, lower, FALSE), theta))
    }
  }
  law <- list(
    cdf = tail_function(C_law_cdf), quantile = tail_function(C_law_quantile)
  )
  rep(list(law), length(coordinates))
}

#' @export
stan_terms.law_node <- function(node, x, stan) {
  x <- stan_scalars(x)
  density <- stan_sum(stan_law(node, x))
  ends <- c(support_box(node))
  if (!stan$guarded || all(is.infinite(ends))) {
    return(density)
  }
  inside <- stan_code("%s %s %s", x, c(">=", "<="), ends)[is.finite(ends)]
  sprintf(
    "(%s ? %s : negative_infinity())", paste(inside, collapse = " && "), density
  )
}

# The terms of the log density at the real `x`, within the support.
stan_law <- function(node, x) UseMethod("stan_law")

#' @export
stan_law.default <- function(node, x) abort_no_stan(describe_unwritable(node))

# A scalar node is continuous, of one dimension, and knows its marginal.

#' @export
source_size.scalar_node <- function(node) 1L

#' @export
to_source.scalar_node <- function(node, x, u) {
  cdf <- marginals_of(node, 1)[[1]]$cdf
  matrix(normal_score(cdf(x, TRUE), cdf(x, FALSE)))
}
