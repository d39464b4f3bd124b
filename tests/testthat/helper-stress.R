# Sweeps of hostile arguments, short in the tests and long in bench/stress.R.
# Each returns its faults as text, with the code that reproduces them.

hostile_values <- expression(
  NA, NA_real_, NA_integer_, NaN, Inf, -Inf, 0, 0L, -1, 1L, 2L, 3, 0.5, -0.5,
  5e-324, -5e-324, 1e-300, 1e-20, 1e20, 1e308, -1e308, TRUE, FALSE, NULL,
  numeric(), integer(), character(), logical(), list(), "", "1", "{x}",
  NA_character_, factor("a"), 1i, as.raw(1), as.Date("2020-01-01"), quote(x),
  y ~ x, emptyenv(), list(1, 2), list(NULL), list(a = "a"), 1:2, 1:3,
  c(a = 1, b = 2), c(0, 0), c(1, NA), c(-Inf, Inf), c(1e308, -1e308),
  c(1e308, 1e308), c(5e-324, 1), c(TRUE, NA), I(1:2), ts(1:2), table(1:2),
  matrix(1), matrix(1:2), matrix(1:2, 1), diag(2), matrix(0, 2, 2),
  matrix(NA, 2, 2), matrix(1e308, 2, 2), matrix(c(1, 1, -1, 1) * 1.7e308, 2),
  matrix(c(1, 1, -1, 1) * 5e-324, 2), matrix(0, 0, 2), matrix(0, 2, 0),
  matrix("a", 2, 2), matrix(list(1), 2, 2), array(1, 2), array(1, c(2, 2, 2)),
  data.frame(), data.frame(a = 1, b = 2L), data.frame(a = 0, b = 0)[0, ],
  data.frame(a = "a", b = NA), data.frame(a = I(list(1)), b = 1),
  function(...) NULL, function(...) NA, function(...) "a", function(...) Inf,
  function(...) numeric(), function(...) list(), function(x = 1, ...) x,
  std_normal(1), std_normal(3), prior_dirichlet(1:2), prior_half_cauchy(),
  list(std_normal(2)), directional_weight(1:2), unclass(std_normal(2)),
  structure(1, class = "mcmclab_distribution"),
  structure(list(), class = "mcmclab_distribution"),
  structure(1, class = "mcmclab_directional_weight")
)

# A good value for each argument that needs one, or whose default is slow.
good_arguments <- alist(
  x = c(0.4, 0.6), q = c(0.4, 0.6), p = 0.3, t = 1, u = c(0.4, 0.6), n = 16,
  lambda = 1, chi = 1, psi = 1, nu = 3, dimension = 2, A = diag(2) + 1, b = 2,
  k = 0.3, curvature = 1, direction = 1:2, dist = std_normal(2), f = identity,
  target = std_normal(2), targets = list(a = std_normal(2)), scale = 1,
  step_size = 0.5, n_leapfrog = 2, init = c(0, 0), budget = 300, n_sims = 20,
  forward = identity, inverse = identity, pullback = function(x, v) v,
  log_jacobian = function(x) numeric(nrow(x)), prior = std_normal(2),
  kernel = function(x, ...) if (is.list(x)) x else -x,
  simulate = function(theta) rnorm(1),
  fit = function(data) matrix(rnorm(40), 20), draws = matrix(rnorm(200), 100),
  sampler = function(target) sample_random(target, 100),
  check = check_draws(sample_random(std_normal(1), 1e3), std_normal(1)),
  log_density = function(x) -sum(x^2), like = c(0, 0), step = identity,
  width = 1,
  bug = wrong_kernels()$bug[[1]], ... = std_normal(2)
)

good_call <- function(name) {
  own <- switch(name,
    ddirichlet = ,
    rdirichlet = ,
    prior_dirichlet = alist(alpha = 1:2),
    dinv_gamma = ,
    pinv_gamma = ,
    qinv_gamma = ,
    rinv_gamma = alist(shape = 2),
    check_updates = alist(kernel = function(x, ...) rnorm(2), data = NULL),
    check_gradient = alist(gradient = function(x, ...) -x, data = NULL),
    rcat_log = alist(log_weights = 1:2),
    dmvn_canonical = ,
    rmvn_canonical = alist(b = 1:2, Q = diag(2)),
    dinv_wishart = ,
    rinv_wishart = alist(x = diag(2), df = 3, S = diag(2)),
    rregression = alist(X = diag(2), y = 1:2),
    prior_gamma = ,
    prior_inverse_gamma = alist(shape = 2),
    prior_beta = alist(a = 2),
    prior_categorical = alist(prob = 1:2),
    prior_wishart = ,
    prior_inverse_wishart = alist(df = 3, S = diag(2)),
    target_linear_model = alist(y = c(1, 3), X = c(1, 1)),
    as_stan = alist(target = std_normal(2)),
    log_evidence = alist(target = target_linear_model(1:2, 1:2, sigma = 1)),
    animate_chain = alist(
      record = record_chain(identity, 0:1, 2),
      ... = record_chain(identity, 1:2, 2), target = std_normal(2)
    ),
    reveal = alist(kernel = mystery_kernel(std_normal(2))),
    target_logistic_model = alist(y = 0:1, X = c(1, 2)),
    target_tabulated = alist(like = 0),
    pgdraw = alist(c = 1:2),
    hdr_levels = alist(n = 128),
    check_joint = alist(kernel = function(theta, data) -theta)
  )
  formals <- formals(getExportedValue("mcmclab", name))
  good <- c(own, good_arguments)
  arguments <- c(good[intersect(names(formals), names(good))], formals)
  arguments <- arguments[!duplicated(names(arguments))]
  lacking <- vapply(arguments, rlang::is_missing, NA)
  if (any(lacking)) stop("good_arguments lacks a value for ", name, "().")
  list(
    given = arguments[names(arguments) %in% names(good)],
    names = names(arguments)
  )
}

# A hostile value for `...` goes beside a good one.
call_with <- function(name, arguments) {
  dots <- names(arguments) == "..."
  as.call(c(
    as.name(name), arguments[!dots], unname(arguments[dots]),
    if (any(dots)) good_call(name)$given[["..."]]
  ))
}

pick <- function(choices) choices[[sample.int(length(choices), 1)]]

# The fault in running `code`, if any: an error that is not the package's own,
# which includes running out of time, or the names that `audit` finds untrue.
fault_of <- function(code, audit, seconds = 30) {
  withr::local_options(`rlang:::disable_trace_capture` = TRUE)
  setTimeLimit(cpu = seconds, transient = TRUE)
  on.exit(setTimeLimit(), add = TRUE)
  problem <- tryCatch(
    suppressMessages(suppressWarnings(untrue(audit(eval(code))))),
    mcmclab_error_internal = conditionMessage,
    mcmclab_error = function(e) NULL,
    expectation_failure = function(e) NULL,
    error = conditionMessage
  )
  if (length(problem) > 0) paste0(toString(problem), ": ", deparse1(code))
}

untrue <- function(claims) {
  names(Filter(function(claim) !isTRUE(all(claim)), claims))
}

# `count` calls of one export, with up to three arguments made hostile.
sweep_calls <- function(name, count) {
  good <- good_call(name)
  audit <- function(value) {
    if (is_distribution(value) && can(value, "cube")) audit_draws(value)
  }
  unlist(lapply(seq_len(count), function(i) {
    arguments <- good$given
    size <- min(length(good$names), pick(c(1, 1, 2, 3)))
    for (argument in sample(good$names, size)) {
      arguments[argument] <- list(pick(hostile_values))
    }
    fault_of(call_with(name, arguments), audit)
  }))
}

# Positive numbers: a third ordinary, a third of any size, a third on an edge.
any_sizes <- function(n) {
  choices <- cbind(
    10^runif(n, -2, 2), 10^runif(n, -308, 308), sample(absurd_sizes, n, TRUE)
  )
  choices[cbind(seq_len(n), sample(3, n, TRUE))]
}

any_numbers <- function(n) {
  any_sizes(n) * sample(c(-1, 0, 1), n, TRUE, c(2, 1, 7))
}

# Whether q is the quantile of p, to the precision of either.
inverts <- function(cdf, q, p, floor = 1e-307) {
  slack <- 1e-9 * pmin(abs(q), .Machine$double.xmax) + floor
  below <- pmin(q, .Machine$double.xmax) - slack
  above <- pmax(q, -.Machine$double.xmax) + slack
  (below == -Inf | cdf(below) <= p * (1 + 1e-6)) &
    (above == Inf | cdf(above) >= p * (1 - 1e-6))
}

# `count` sets of parameters, valid or not, through a law's four functions.
sweep_law <- function(law, count) {
  hostile <- function(...) {
    odd <- runif(count) < 0.06
    odds <- sample(c(NA, NaN, Inf, -Inf), sum(odd), TRUE)
    replace(any_numbers(count), odd, odds)
  }
  theta <- lapply(formals(law_priors[[law]]), hostile)
  at <- function(prefix, x, ...) {
    suppressWarnings(law_call(prefix, law, x, theta, ...))
  }
  x <- any_numbers(count)
  further <- x + any_sizes(count)
  p <- 10^-(10^runif(count, -1, 2.4))
  low <- at("q", 0)
  high <- at("q", 1)
  inside <- function(values) values >= low & values <= high
  q <- at("q", p)
  upper <- at("q", p, lower.tail = FALSE)
  left <- at("p", x)
  draws <- at("r", count)
  # Inversion is not promised where a parameter or x / sd is subnormal.
  subnormal <- Reduce(`|`, lapply(theta, \(v) v != 0 & abs(v) < 2^-1022))
  floor <- 1e-307
  if (law == "truncnorm") floor <- floor * pmin(pmax(theta$sd, 1), 1e308)
  claims <- list(
    "NaN density" = !is.na(at("d", x, log = TRUE)),
    "sum of tails" = abs(left + at("p", x, lower.tail = FALSE) - 1) < 1e-9,
    "CDF falls" = left >= 0 & at("p", further) >= left * (1 - 1e-9) - 1e-300,
    "draw outside the support" = inside(draws),
    "quantile outside the support" = inside(q) & inside(upper),
    "lower quantile" = subnormal | inverts(\(y) at("p", y), q, p, floor),
    "upper quantile" = subnormal |
      inverts(\(y) at("p", -y, lower.tail = FALSE), -upper, p, floor)
  )
  claims <- lapply(claims, function(ok) is.na(low) | ok %in% TRUE)
  claims[["number from invalid input"]] <- !is.na(low) | is.na(left + draws)
  unlist(lapply(untrue(claims), function(claim) {
    vapply(which(!claims[[claim]]), function(i) {
      case <- c(lapply(theta, `[`, i), x = x[i], to = further[i], p = p[i])
      text <- deparse1(case, control = c("digits17", "niceNames"))
      paste0(claim, ": ", law, sub("^list", "", text))
    }, "")
  }))
}

# The code for a nesting of constructors, with constants from `sizes(n)`.
hostile_target <- function(d, depth, sizes = any_sizes) {
  signed <- function(n) sizes(n) * sample(c(-1, 1), n, TRUE)
  inner <- function(size = d) hostile_target(size, depth - 1, sizes)
  prior <- function(i) {
    pick(list(
      call("prior_truncated_normal", signed(1), Inf, signed(1), sizes(1)),
      call("prior_truncated_normal", -sizes(1), sizes(1), signed(1), sizes(1)),
      call("prior_half_normal", sizes(1)), call("prior_half_cauchy", sizes(1)),
      call("prior_half_t", sizes(1), sizes(1)),
      call("prior_inverse_gaussian", sizes(1), sizes(1)),
      call("prior_gig", signed(1), sizes(1), sizes(1)),
      call("prior_gig", sizes(1), 0, sizes(1)),
      call("prior_gig", -sizes(1), sizes(1), 0),
      call("prior_normal", signed(1), sizes(1)),
      call("prior_student_t", sizes(1), signed(1), sizes(1)),
      call("prior_uniform", -sizes(1), sizes(1)),
      call("prior_inverse_gamma", sizes(1), sizes(1)),
      call("prior_beta", sizes(1), sizes(1)),
      call("prior_polya_gamma", sizes(1), signed(1))
    ))
  }
  if (depth == 0) {
    priors <- as.call(c(quote(independent), lapply(seq_len(d), prior)))
    return(pick(list(
      call("std_normal", d), priors, call("transform_unconstrain", priors),
      if (d > 1) call("prior_dirichlet", sizes(d)) else prior(),
      call("transform_unconstrain", call("prior_dirichlet", sizes(d + 1)))
    )))
  }
  tilt <- call("directional_weight", signed(d))
  switch(sample(10, 1, prob = c(rep(5, 9), 1)),
    call("transform_shift", inner(), signed(d)),
    call("transform_linear", inner(), signed(d)),
    call("transform_linear", inner(), call("matrix", signed(d * d), d)),
    call("transform_elongate", inner(), sizes(1) - 0.5),
    call("transform_funnel", inner()),
    call("transform_banana", inner(), signed(1)),
    call("transform_unconstrain", inner()),
    call("mix", inner(), inner(), weights = sizes(2)),
    call("independent", inner(), inner(1)),
    call("mix", inner(), inner(), weights = tilt)
  )
}

audit_draws <- function(dist) {
  d <- dimension(dist)
  x <- rbind(sample_random(dist, 9), sample_sobol(dist, 8, runif(1) < 0.5))
  points <- rbind(x, matrix(any_numbers(8 * d), 8))
  density <- log_density(dist, points, gradient = TRUE)
  list(
    "draws not finite" = is.finite(x), "NaN density" = !is.na(density),
    "NaN gradient" = !is.na(attr(density, "gradient")),
    "infinite point" = log_density(dist, c(Inf, x[1, -1])) == -Inf,
    "missing point" = is.na(log_density(dist, c(x[1, -1], NA)))
  )
}

audit_target <- function(dist) {
  closed_form <- function(code) {
    tryCatch(code, mcmclab_error_no_closed_form = function(e) NULL)
  }
  m <- hypercube_dimension(dist)
  u <- matrix(sample(c(0, 1e-300, 0.3, 0.5, 1), 8 * m, TRUE), 8)
  p <- c(1e-10, 0.1, 0.5, 0.9)
  c(
    audit_draws(dist),
    list(
      "NaN from the cube" = !is.na(from_hypercube(dist, u)),
      "negative variance" = closed_form({
        !any(diag(as.matrix(exact_moments(dist)$variance)) < 0, na.rm = TRUE)
      })
    ),
    closed_form({
      cdf <- function(q) marginal_cdf(dist, q, 1)
      q <- quantile(dist, p, 1)
      list(
        "CDF falls" = diff(c(0, cdf(sort(c(q, any_numbers(8)))), 1)) > -1e-9,
        "quantile" = is.infinite(q) | inverts(cdf, q, p, 1e-12)
      )
    })
  )
}

sweep_targets <- function(count, sizes = any_sizes) {
  unlist(lapply(seq_len(count), function(i) {
    fault_of(hostile_target(pick(1:3), pick(0:2), sizes), audit_target)
  }))
}
