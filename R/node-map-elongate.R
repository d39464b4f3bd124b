#' @rdname transforms
#' @export
transform_elongate <- function(dist, k, center = 0) {
  dimension <- source_node(dist)$dimension
  k <- as_number(k, above = -0.5, max = 1e6)
  map <- new_map(c("elongate_map", "onto_map"), "elongate", dimension, list(k))
  add_map(dist, "transform_elongate", list(k), map, center)
}

#' @export
is_rising.elongate_map <- function(map) TRUE

#' @export
stan_pull.elongate_map <- function(map, y, stan) {
  stan_function(
    stan, "log_stretch",
    "// log(1 + |x|^2) where y = x (1 + |x|^2)^k, by Newton's method.",
    "real log_stretch(vector y, real k) {", "  real goal = log(dot_self(y));",
    "  real t = goal;", "  if (dot_self(y) == 0) return 0;",
    "  for (i in 1:100) {",
    "    real gap = t + 2 * k * log1p_exp(t) - goal;",
    "    t -= gap / (1 + 2 * k * inv_logit(t));",
    "    if (square(gap) < 1e-22) break;", "  }", "  return log1p_exp(t);", "}"
  )
  k <- map$params[[1]]
  y <- stan_vector(y)
  stretch <- stan_code("log_stretch(%s, %s)", y, k)
  stretch <- stan_local(stan, "real", "stretch", stretch)
  list(
    x = stan_code("%s * exp(%s * %s)", y, -k, stretch),
    terms = stan_code(
      "%s * %s - log1p(%s * expm1(-%s))", -k * map$dimension, stretch, -2 * k,
      stretch
    )
  )
}
