# Common and matrix priors, named variables, posteriors and the teaching tools.
# A value is one point, or else one call.

source("bench/law-jobs.R", local = TRUE)

# A prior, and its log density and draws in base R or a peer.
priors <- list(
  c("prior_normal(1, 2)", "dnorm(x, 1, 2, TRUE)", "rnorm(n, 1, 2)"),
  c(
    "prior_student_t(4, 1, 2)", "dt((x - 1) / 2, 4, log = TRUE) - log(2)",
    "1 + 2 * rt(n, 4)"
  ),
  c("prior_uniform(1, 3)", "dunif(x, 1, 3, TRUE)", "runif(n, 1, 3)"),
  c("prior_gamma(3, 2)", "dgamma(x, 3, 2, log = TRUE)", "rgamma(n, 3, 2)"),
  c(
    "prior_inverse_gamma(3, 2)", "extraDistr::dinvgamma(x, 3, 2, TRUE)",
    "1 / rgamma(n, 3, 2)"
  ),
  c("prior_beta(2, 5)", "dbeta(x, 2, 5, log = TRUE)", "rbeta(n, 2, 5)"),
  c(
    "prior_categorical(1:5 / 15)", "log(1:5 / 15)[x]",
    "sample.int(5, n, TRUE, 1:5)"
  ),
  c(
    "prior_wishart(6, diag(3))",
    "CholWishart::dWishart(array(t(x), c(3, 3, n)), 6, diag(3))",
    "rWishart(n, 6, diag(3))"
  ),
  c(
    "prior_inverse_wishart(6, diag(3))",
    "CholWishart::dInvWishart(array(t(x), c(3, 3, n)), 6, diag(3))",
    "CholWishart::rInvWishart(n, 6, diag(3))"
  ),
  c("prior_lkj(4, 2)", NA, NA)
)
catalogue <- posterior_catalog()
posteriors <- c(
  "eight_schools", "chick_weights", "pima_logistic", "change_point"
)
posteriors <- lapply(paste0("catalogue$", posteriors), c, NA, NA)

for (row in c(priors, posteriors)) {
  dist <- eval(str2lang(row[1]))
  label <- sub("^catalogue[$]|[(].*", "", row[1])
  points <- repeating(list(x = sample_random(dist, 1000)))
  peer <- function(code) if (!is.na(code)) c(peer = code)
  text_job(
    paste0("log_density, ", label), c("log_density(dist, x)", peer(row[2])),
    n = c(1, 1e4), inputs = points
  )
  text_job(
    paste0("sample_random, ", label), c("sample_random(dist, n)", peer(row[3])),
    n = c(1, 1e4), inputs = repeating(NULL)
  )
  if (!grepl("categorical|change", label)) {
    free <- transform_unconstrain(dist)
    job(paste0("gradient, unconstrained ", label),
      log_density_gradient(free, x),
      n = c(1, 1e4), inputs = repeating(list(x = sample_random(free, 1000)))
    )
  }
  if (startsWith(label, "prior")) text_job(paste0("construct, ", label), row[1])
}

level <- function(x) -sum(x$beta^2) / 2 - x$tau
like <- list(beta = c(0, 1, 2), tau = 1)
custom <- target_custom(level, like, lower = c(tau = 0))
named <- independent(beta = std_normal(3), tau = prior_half_cauchy(1))
closure <- log_density_fn(named)
point <- sample_random(named, 1)[1, ]
rows <- sample_random(named, 1e4)
frame <- as.data.frame(rows)
job("log_density, target_custom", log_density(custom, rows), n = 1e4)
job("log_density, a data frame", log_density(named, frame), n = 1e4)

plane <- transform_banana(std_normal(2), 0.5)
walk <- kernel_rwm(plane, 1)
record <- record_chain(kernel_nuts(plane, 0.3), c(0, 0), 1000)
reference <- sample_random(plane, 1e4)
run <- run_chain(walk, c(0, 0), 1e4)
for (code in c(
  "target_custom(level, like)", "closure(like)", "split_point(named, point)",
  "variable_names(named)", "new_kernel(identity)", "posterior_catalog()",
  "target_tabulated(function(x) -x^4, 0)", "as_stan(plane)",
  "target_logistic_model(mtcars$am, cbind(1, mtcars$wt))",
  "run_chain(kernel_slice(plane, 2), c(0, 0), 1000)",
  "run_chain(kernel_nuts(plane, 0.3), c(0, 0), 100)",
  "record_chain(walk, c(0, 0), 1000)", "as.data.frame(record)",
  "animate_chain(record)", "mystery_kernel(plane)",
  "check_gradient(gradient_fn(plane), plane)", "check_updates(walk, plane)",
  "check_draws(run, target_reference(reference))",
  "check_draws(run, target_custom(log_density_fn(plane), c(0, 0)))"
)) {
  text_job(code, code)
}
