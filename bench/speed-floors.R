# The jobs of the laws for which the package promises more than to be fastest.

source("bench/law-jobs.R", local = TRUE)

# nolint start: object_usage_linter. The runner supplies the harness.
promise <- function(names, label, floor, ..., python = TRUE) {
  for (name in names) {
    law_job(name, label, list(...), n = 1e5, floor = floor, python = python)
  }
}
# nolint end

# BayesLogit is approximate above h = 13, and draws a normal above h = 170.
z <- normal(2)
promise("rpg", "whole h = 1", 15, h = 1, z = z)
promise("rpg", "h = 0.5", 1000, h = 0.5, z = z)
promise("rpg", "h = 2.7", 1000, h = 2.7, z = z)
promise("rpg", "whole h = 10", 20, h = 10, z = z)
promise("rpg", "whole h = 50", 20, h = 50, z = z)
promise("rpg", "h = 500", 1, h = 500, z = z)
counts <- rnbinom(pool_size, size = 2.5, mu = 2.5 * exp(z))
promise("rpg", "negative binomial", 2, h = counts + 2.5, z = z)
for (h in c(1, 10, 50)) {
  law_job("dpg", paste("h =", h), list(h = h, z = z), n = 1e4, python = TRUE)
  law_job("ppg", paste("h =", h), list(h = h, z = z), n = 1e4, python = TRUE)
}

# A probit model's latent values, given the outcomes.
probit <- function(names, label, floor, eta) {
  y <- runif(length(eta)) < pnorm(eta)
  promise(
    names, label, floor,
    a = ifelse(y, 0, -Inf), b = ifelse(y, Inf, 0), mean = eta, sd = 1
  )
}
probit("rtruncnorm", "probit", 10, normal())
probit("rtruncnorm", "probit with wide means", 10, normal(3))
wide <- normal(3)
promise("rtruncnorm", "wide means", 10, a = 0, b = Inf, mean = wide, sd = 1)
promise("rtruncnorm", "interval", 10, a = -1, b = 2, mean = 0.5, sd = 1)
promise("rtruncnorm", "half-line", 10, a = 0, b = Inf, mean = 0, sd = 1)
promise("rtruncnorm", "far tail", 10, a = 5, b = Inf, mean = 0, sd = 1)
far <- -4 - abs(wide)
promise("rtruncnorm", "far tail", 10, a = 0, b = Inf, mean = far, sd = 1)

dpq <- function(law) paste0(c("d", "p", "q"), law)
probit(dpq("truncnorm"), "probit", 4, normal())
for (centre in list(0.5, normal())) {
  promise(dpq("truncnorm"), "interval", 4, a = -1, b = 2, mean = centre, sd = 1)
}
for (scale in list(1.5, exp(normal(0.5)))) {
  promise("rinvgauss", NULL, 12, mean = scale, shape = 2)
  promise(dpq("invgauss"), NULL, 4, mean = scale, shape = 2)
  promise(c("rhnorm", dpq("hnorm"), dpq("hcauchy")), NULL, 2, sigma = scale)
  promise("rhcauchy", NULL, 10, sigma = scale)
  promise("rht", NULL, 8, nu = 2 * scale, sigma = 1)
  promise("dht", NULL, 2, nu = 2 * scale, sigma = 1)
  promise(c("pht", "qht"), NULL, 1, nu = 2 * scale, sigma = 1)
}

# A lambda of 1/2 has short cuts.
for (lambda in c(0.5, -0.05, 8)) {
  label <- paste("lambda =", lambda)
  promise("rgig", label, 4, lambda = lambda, chi = 2, psi = 1.5)
  promise("rgig", label, 40, lambda = lambda, chi = normal()^2, psi = 1.5)
}
promise("dgig", NULL, 2, lambda = 1.3, chi = 2, psi = 1.5)

alpha <- c(2, 3, 5)
job("rdirichlet, three components, fixed", rdirichlet(n, alpha),
  extraDistr = extraDistr::rdirichlet(n, alpha),
  MCMCpack = MCMCpack::rdirichlet(n, alpha),
  n = 1e5, floor = 10, python = c(numpy = "rng.dirichlet([2, 3, 5], n)")
)

# One draw may cost 1.5 times rnorm(1).
for (code in c(
  "rtruncnorm(1, 0, Inf, 0.3)", "rtruncnorm(1, 0, Inf, -8)", "rhnorm(1)",
  "rhcauchy(1)", "rht(1, 3)", "rinvgauss(1, 1.5, dispersion = 2)",
  "rgig(1, 1.3, 2, 1.5)", "rpg(1, 1, 2)", "rpg(1, 2.7, 2)", "rpg(1, 500, 2)",
  "rdirichlet(1, alpha)"
)) {
  text_job(code, c(code, `rnorm(1)` = "rnorm(1)"), floor = 2 / 3)
}
