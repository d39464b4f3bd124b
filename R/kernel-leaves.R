# The leaves of a recorded sweep: laws whose densities we know. A call's value
# is a vector `w`, and `a` is the list of its parameters.
#
#   draw(n, a), log_p(w, a)  log_p has a term for each element, unless `joint`
#   lower, upper             bounds: numbers, or the names of parameters
#   scale(w, a)              the length over which an unbounded value varies
#   quantile(p, a, ...)      for the laws that code compares with a threshold
#   weights(a)               for a choice: a row of probabilities a draw
#   real, positive           the parameters that advice may correct
new_leaf <- function(name, draw, log_p, lower = -Inf, upper = Inf, ...,
                     discrete = FALSE, joint = FALSE) {
  list(
    name = name, draw = draw, log_p = log_p, lower = lower, upper = upper, ...,
    discrete = discrete, joint = joint
  )
}

# From functions in base R's manner, whose arguments name the parameters.
scalar_leaf <- function(name, r, d, ..., q = NULL) {
  new_leaf(
    name, function(n, a) do.call(r, c(list(n), a)),
    function(w, a) do.call(d, c(list(w), a, log = TRUE)), ...,
    quantile = if (!is.null(q)) {
      function(p, a, ...) do.call(q, c(list(p), a, ...))
    }
  )
}

# A location and a scale for a law that lacks them.
shifted_leaf <- function(name, r, d, positive) {
  standard <- function(a) a[setdiff(positive, "scale")]
  new_leaf(
    name,
    function(n, a) a$location + a$scale * do.call(r, c(list(n), standard(a))),
    function(w, a) {
      z <- (w - a$location) / a$scale
      do.call(d, c(list(z), standard(a), log = TRUE)) - log(a$scale)
    },
    scale = function(w, a) a$scale, real = "location", positive = positive
  )
}

category_weights <- function(a) {
  if (is.matrix(a$prob)) a$prob / rowSums(a$prob) else t(a$prob / sum(a$prob))
}

draw_categories <- function(n, a) {
  if (!is.matrix(a$prob)) {
    return(sample.int(length(a$prob), n, TRUE, a$prob))
  }
  max.col(log(a$prob) - log(stats::rexp(length(a$prob))), "first")
}

log_p_categories <- function(w, a) {
  weights <- category_weights(a)
  log(weights[cbind(rep_len(seq_len(nrow(weights)), length(w)), w)])
}

# A symmetric matrix is held as its lower triangle.
triangle <- function(x) x[lower.tri(x, diag = TRUE)]

from_triangle <- function(w, p) {
  x <- matrix(0, p, p)
  x[lower.tri(x, diag = TRUE)] <- w
  x + t(x) - diag(diag(x), p)
}

log_wishart <- function(x, df, scale) {
  p <- nrow(x)
  log_det <- function(m) 2 * sum(log(diag(chol(m))))
  trace <- sum(chol2inv(chol(scale)) * x)
  ((df - p - 1) * log_det(x) - trace - df * (log_det(scale) + p * log(2))) / 2 -
    p * (p - 1) / 4 * log(pi) - sum(lgamma((df + 1 - seq_len(p)) / 2))
}

wishart_leaf <- function(name, draw, log_p) {
  new_leaf(
    name, function(n, a) triangle(draw(a)),
    function(w, a) log_p(from_triangle(w, nrow(a$scale)), a),
    scale = function(w, a) {
      sds <- sqrt(diag(from_triangle(w, nrow(a$scale))))
      triangle(outer(sds, sds)) / 10
    },
    positive = c("df", "scale"), joint = TRUE
  )
}

continuous_leaves <- function() {
  spread <- function(name) function(w, a) a[[name]]
  list(
    normal = scalar_leaf(
      "normal", stats::rnorm, stats::dnorm,
      q = stats::qnorm, scale = spread("sd"), real = "mean", positive = "sd"
    ),
    uniform = scalar_leaf(
      "uniform", stats::runif, stats::dunif, "min", "max",
      q = stats::qunif
    ),
    exponential = scalar_leaf(
      "exponential", stats::rexp, stats::dexp, 0,
      q = stats::qexp, positive = "rate"
    ),
    gamma = scalar_leaf(
      "gamma", stats::rgamma, stats::dgamma, 0,
      positive = c("shape", "rate", "scale")
    ),
    chisq = scalar_leaf(
      "chi-squared", stats::rchisq, stats::dchisq, 0,
      positive = "df"
    ),
    beta = scalar_leaf(
      "beta", stats::rbeta, stats::dbeta, 0, 1,
      positive = c("shape1", "shape2")
    ),
    f = scalar_leaf("F", stats::rf, stats::df, 0, positive = c("df1", "df2")),
    lognormal = scalar_leaf(
      "log-normal", stats::rlnorm, stats::dlnorm, 0,
      real = "meanlog", positive = "sdlog"
    ),
    weibull = scalar_leaf(
      "Weibull", stats::rweibull, stats::dweibull, 0,
      positive = c("shape", "scale")
    ),
    t = shifted_leaf("t", stats::rt, stats::dt, c("df", "scale")),
    cauchy = shifted_leaf("Cauchy", stats::rcauchy, stats::dcauchy, "scale"),
    logistic = shifted_leaf("logistic", stats::rlogis, stats::dlogis, "scale"),
    laplace = shifted_leaf(
      "Laplace", function(n) stats::rexp(n) - stats::rexp(n),
      function(z, log) -abs(z) - base::log(2), "scale"
    ),
    truncnorm = scalar_leaf(
      "truncated normal", rtruncnorm, dtruncnorm, "a", "b",
      scale = spread("sd"), real = "mean", positive = "sd"
    ),
    hnorm = scalar_leaf("half-normal", rhnorm, dhnorm, 0, positive = "sigma"),
    hcauchy = scalar_leaf(
      "half-Cauchy", rhcauchy, dhcauchy, 0,
      positive = "sigma"
    ),
    ht = scalar_leaf("half-t", rht, dht, 0, positive = c("nu", "sigma")),
    invgauss = scalar_leaf(
      "inverse Gaussian", rinvgauss, dinvgauss, 0,
      positive = c("mean", "shape")
    ),
    gig = scalar_leaf(
      "generalised inverse Gaussian", rgig, dgig, 0,
      real = "lambda", positive = c("chi", "psi")
    ),
    pg = scalar_leaf("Polya-Gamma", rpg, dpg, 0, real = "z", positive = "h"),
    inv_gamma = scalar_leaf(
      "inverse gamma", rinv_gamma, dinv_gamma, 0,
      positive = c("shape", "scale")
    )
  )
}

discrete_leaves <- function() {
  list(
    binomial = scalar_leaf(
      "binomial", stats::rbinom, stats::dbinom, 0, "size",
      positive = "prob", discrete = TRUE
    ),
    poisson = scalar_leaf(
      "Poisson", stats::rpois, stats::dpois, 0,
      positive = "lambda", discrete = TRUE
    ),
    geometric = scalar_leaf(
      "geometric", stats::rgeom, stats::dgeom, 0,
      positive = "prob", discrete = TRUE
    ),
    nbinom = scalar_leaf(
      "negative binomial", stats::rnbinom, stats::dnbinom, 0,
      positive = c("size", "prob", "mu"), discrete = TRUE
    ),
    category = new_leaf(
      "categorical", draw_categories, log_p_categories,
      weights = category_weights, discrete = TRUE
    )
  )
}

joint_leaves <- function() {
  list(
    subset = new_leaf(
      "sample without replacement",
      function(n, a) sample.int(length(a$prob), n, prob = a$prob),
      function(w, a) {
        chosen <- a$prob[w]
        sum(log(chosen / (sum(a$prob[-w]) + rev(cumsum(rev(chosen))))))
      },
      discrete = TRUE, joint = TRUE
    ),
    multinomial = new_leaf(
      "multinomial", function(n, a) c(stats::rmultinom(1, a$size, a$prob)),
      function(w, a) stats::dmultinom(w, prob = a$prob, log = TRUE),
      discrete = TRUE, joint = TRUE
    ),
    wishart = wishart_leaf(
      "Wishart",
      function(a) matrix(stats::rWishart(1, a$df, a$scale), nrow(a$scale)),
      function(x, a) log_wishart(x, a$df, a$scale)
    ),
    inv_wishart = wishart_leaf(
      "inverse Wishart",
      function(a) matrix(rinv_wishart(1, a$df, a$scale), nrow(a$scale)),
      function(x, a) dinv_wishart(x, a$df, a$scale, log = TRUE)
    ),
    canonical = new_leaf(
      "multivariate normal", function(n, a) c(rmvn_canonical(a$n, a$b, a$Q)),
      function(w, a) sum(dmvn_canonical(matrix(w, a$n), a$b, a$Q, log = TRUE)),
      scale = function(w, a) abs(w) + stats::sd(c(w, 0)), joint = TRUE
    ),
    # What compiled code returned, and the seed of draws that were not seen at
    # all. These can be held in a replay, but have no density.
    compiled = new_leaf(
      "compiled", function(n, a) a$value, NULL,
      scale = function(w, a) abs(w) + 1e-3, joint = TRUE
    ),
    unseen = new_leaf(
      "unseen", function(n, a) sample.int(.Machine$integer.max, 1), NULL,
      discrete = TRUE, joint = TRUE
    )
  )
}

leaf_laws <- function() {
  c(continuous_leaves(), discrete_leaves(), joint_leaves())
}
