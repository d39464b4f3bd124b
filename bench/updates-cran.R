# check_updates() on the R-level Gibbs samplers of three CRAN packages. None
# offers a single sweep, so each is made from the function as installed: its
# code up to the main loop, then the state, then one turn of that loop.
library(mcmclab)

one_sweep <- function(f, arguments, variables, code = body(f)) {
  statements <- as.list(code)[-1]
  at <- Position(function(x) rlang::is_call(x, "for"), statements)
  loop <- statements[[at]]
  set <- lapply(names(variables), function(name) {
    call("<-", variables[[name]][[1]], call("$", quote(state), as.name(name)))
  })
  get <- as.call(c(quote(list), lapply(variables, function(x) x[[length(x)]])))
  rlang::new_function(
    list(state = NULL),
    as.call(c(
      quote(`{`), statements[seq_len(at - 1)], call("<-", loop[[2]], 2), set,
      loop[[4]], get
    )),
    list2env(arguments, parent = environment(f))
  )
}

set.seed(1)
y <- cars$dist / 20
x <- cbind(1, scale(cars$speed))

cat("LearnBayes::robustt\n")
sweep <- one_sweep(
  LearnBayes::robustt, list(y = y, v = 4, m = 2),
  list(lam = alist(lam), mu = alist(mu), sig2 = alist(sig2))
)
print(check_updates(sweep, function(s) {
  sum(dnorm(y, s$mu, sqrt(s$sig2 / s$lam), log = TRUE)) - log(s$sig2) +
    sum(dgamma(s$lam, 2, 2, log = TRUE))
}, list(lam = rep(1, 50), mu = 2, sig2 = 1)))

cat("Brq::Bqr\n")
sweep <- one_sweep(
  Brq::Bqr, list(x = x, y = y, tau = 0.25, runs = 2),
  list(v = alist(v), sigma = alist(sigma), beta = alist(beta))
)
print(check_updates(sweep, function(s) {
  sum(dnorm(y, x %*% s$beta + s$v / 2, sqrt(2 * s$sigma * s$v), log = TRUE)) +
    sum(dexp(s$v, 3 / 16 / s$sigma, log = TRUE)) - log(s$sigma)
}, list(v = rep(1, 50), sigma = 1, beta = c(2, 1))))

cat("Bolstad2::normGibbs\n")
joint <- Find(function(x) {
  rlang::is_call(x, "if") && identical(x[[2]], quote(type == "ind"))
}, as.list(body(Bolstad2::normGibbs)))[[4]]
sweep <- one_sweep(
  Bolstad2::normGibbs,
  list(y = y, steps = 2, dots = list(priorMu = c(1, 4), priorVar = c(2, 3))),
  list(
    var = alist(varSample[i - 1], varSample[i]),
    mu = alist(muSample[i - 1], muSample[i])
  ),
  joint
)
print(check_updates(sweep, function(s) {
  sum(dnorm(y, s$mu, sqrt(s$var), log = TRUE)) - 2.5 * log(s$var) - 1 / s$var +
    dnorm(s$mu, 1, sqrt(s$var / 4), log = TRUE)
}, list(var = 1, mu = 2)))
