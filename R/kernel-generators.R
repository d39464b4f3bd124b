# Stand-ins for the generators that are leaves, by package. Each has the
# arguments of the function that it replaces, and asks `take(leaf, n, list)` for
# its values. Arguments that a stand-in lacks go to `...`, and are an error.

draw_count <- function(n) if (length(n) == 1) floor(n) else length(n)

generator_stand_ins <- function(take) {
  own <- own_stand_ins(take)
  extra <- extra_stand_ins(take, own)
  list(
    base = sample_stand_ins(take), stats = stats_stand_ins(take), mcmclab = own,
    truncnorm = list(
      rtruncnorm = function(n, a = -Inf, b = Inf, mean = 0, sd = 1) {
        n <- max(draw_count(n), lengths(list(a, b, mean, sd)))
        own$rtruncnorm(n, a, b, mean, sd)
      }
    ),
    GIGrvg = list(rgig = function(n = 1, lambda, chi, psi) {
      own$rgig(n[[1]], lambda[[1]], chi[[1]], psi[[1]])
    }),
    BayesLogit = list(rpg = own$rpg, rpg.devroye = own$rpg),
    LaplacesDemon = list(rinvgaussian = extra$rwald),
    mgcv = list(rig = function(n, mean, scale) {
      own$rinvgauss(n, mean, dispersion = scale)
    }),
    pgdraw = own["pgdraw"], statmod = own["rinvgauss"],
    actuar = own["rinvgauss"], extraDistr = extra
  )
}

# The stand-in for a generator whose arguments after the first are the leaf's
# parameters. Those without a default that were not given are left out.
plain_stand_in <- function(take, leaf, generator, as = identity) {
  stand_in <- function() NULL
  arguments <- formals(generator)
  given <- rlang::syms(names(arguments))
  parameters <- as.call(c(quote(list), stats::setNames(given, given)[-1]))
  formals(stand_in) <- arguments
  body(stand_in) <- bquote(
    as(take(leaf, draw_count(.(given[[1]])), .(parameters)))
  )
  stand_in
}

stats_stand_ins <- function(take) {
  plain <- function(...) plain_stand_in(take, ...)
  with_given <- function(leaf, n, frame, as = identity) {
    given <- setdiff(ls(frame), "n")
    given <- given[!vapply(given, function(name) {
      do.call(missing, list(as.name(name)), envir = frame)
    }, NA)]
    as(take(leaf, draw_count(n), mget(given, frame)))
  }
  list(
    rnorm = function(n, mean = 0, sd = 1) {
      take("normal", draw_count(n), list(mean = mean, sd = sd))
    },
    runif = function(n, min = 0, max = 1) {
      take("uniform", draw_count(n), list(min = min, max = max))
    },
    rgamma = function(n, shape, rate = 1, scale) {
      take("gamma", draw_count(n), if (missing(scale)) {
        list(shape = shape, rate = rate)
      } else {
        list(shape = shape, scale = scale)
      })
    },
    rt = function(n, df) {
      take("t", draw_count(n), list(df = df, location = 0, scale = 1))
    },
    rchisq = function(n, df, ncp) with_given("chisq", n, environment()),
    rbeta = function(n, shape1, shape2, ncp) {
      with_given("beta", n, environment())
    },
    rf = function(n, df1, df2, ncp) with_given("f", n, environment()),
    rnbinom = function(n, size, prob, mu) {
      with_given("nbinom", n, environment(), as.integer)
    },
    rexp = plain("exponential", stats::rexp),
    rlnorm = plain("lognormal", stats::rlnorm),
    rweibull = plain("weibull", stats::rweibull),
    rcauchy = plain("cauchy", stats::rcauchy),
    rlogis = plain("logistic", stats::rlogis),
    rbinom = plain("binomial", stats::rbinom, as.integer),
    rpois = plain("poisson", stats::rpois, as.integer),
    rgeom = plain("geometric", stats::rgeom, as.integer),
    rmultinom = function(n, size, prob) {
      counts <- vapply(seq_len(n), function(i) {
        if (size == 1) {
          tabulate(take("category", 1, list(prob = c(prob))), length(prob))
        } else {
          a <- list(size = size, prob = c(prob))
          as.integer(take("multinomial", length(prob), a))
        }
      }, integer(length(prob)))
      counts <- matrix(counts, length(prob))
      rownames(counts) <- names(prob)
      counts
    },
    rWishart = function(n, df, Sigma) { # nolint: object_name_linter.
      take_matrices(take, "wishart", n, df, Sigma)
    }
  )
}

take_matrices <- function(take, leaf, n, df, scale) {
  scale <- as.matrix(scale)
  p <- nrow(scale)
  draws <- vapply(seq_len(n), function(i) {
    from_triangle(take(leaf, p * (p + 1) / 2, list(df = df, scale = scale)), p)
  }, matrix(0, p, p))
  array(draws, c(p, p, n))
}

sample_stand_ins <- function(take) {
  indices <- function(n, size = n, replace = FALSE, prob = NULL, ...) {
    if (is.null(prob)) prob <- rep(1, n)
    if (length(prob) != n) stop("incorrect number of probabilities")
    leaf <- if (replace || size == 1) "category" else "subset"
    as.integer(take(leaf, size, list(prob = as.double(prob))))
  }
  list(
    sample.int = indices,
    sample = function(x, size, replace = FALSE, prob = NULL) {
      if (length(x) == 1 && is.numeric(x) && isTRUE(x >= 1)) x <- seq_len(x)
      if (missing(size)) size <- length(x)
      x[indices(length(x), size, replace, prob)]
    }
  )
}

# A row of parameters for each of `n` draws, from a vector or a matrix.
parameter_rows <- function(x, n) {
  x <- if (length(dim(x)) == 2) as.matrix(x) else matrix(x, 1)
  x[rep_len(seq_len(nrow(x)), draw_count(n)), , drop = FALSE]
}

own_stand_ins <- function(take) {
  plain <- function(...) plain_stand_in(take, ...)
  list(
    rtruncnorm = plain("truncnorm", rtruncnorm),
    rhnorm = plain("hnorm", rhnorm), rhcauchy = plain("hcauchy", rhcauchy),
    rht = plain("ht", rht), rgig = plain("gig", rgig), rpg = plain("pg", rpg),
    rinv_gamma = plain("inv_gamma", rinv_gamma),
    pgdraw = function(b, c) take("pg", length(c), list(h = b, z = c)),
    rinvgauss = function(n, mean = 1, shape = NULL, dispersion = 1) {
      a <- list(mean = mean, shape = shape %||% (1 / dispersion))
      take("invgauss", draw_count(n), a)
    },
    rdirichlet = function(n, alpha, log = FALSE) {
      x <- parameter_rows(alpha, n)
      if (is.null(dim(alpha))) colnames(x) <- names(alpha)
      x[] <- take("gamma", length(x), list(shape = c(x), rate = 1))
      if (log) base::log(x / rowSums(x)) else x / rowSums(x)
    },
    rcat_log = function(n, log_weights) {
      x <- parameter_rows(log_weights, n)
      top <- x[cbind(seq_len(nrow(x)), max.col(x, "first"))]
      as.integer(take("category", nrow(x), list(prob = exp(x - top))))
    },
    rinv_wishart = function(n, df, S) { # nolint: object_name_linter.
      take_matrices(take, "inv_wishart", n, df, S)
    },
    rmvn_canonical = function(n, b, Q) { # nolint: object_name_linter.
      a <- list(n = draw_count(n), b = b, Q = Q)
      x <- matrix(take("canonical", a$n * NCOL(Q), a), a$n)
      colnames(x) <- names(b) %||% colnames(b) %||% colnames(Q)
      x
    },
    rregression = function(X, y, weights = 1, # nolint: object_name_linter.
                           prior_precision = 0, prior_mean = 0) {
      a <- regression_parameters(X, y, weights, prior_precision, prior_mean)
      stats::setNames(take("canonical", length(a$b), a), colnames(X))
    }
  )
}

regression_parameters <- function(x, y, weights, precision, mean) {
  x <- as.matrix(x)
  p <- ncol(x)
  precision <- if (identical(dim(precision), c(p, p))) {
    as.matrix(precision)
  } else {
    diag(c(precision), p)
  }
  weighted <- x * c(weights)
  list(
    n = 1, b = c(crossprod(weighted, c(y)) + precision %*% rep_len(mean, p)),
    Q = crossprod(x * sqrt(c(weights))) + precision
  )
}

extra_stand_ins <- function(take, own) {
  labelled <- function(x, k, labels) {
    if (missing(labels)) x else factor(x, seq_len(k), labels)
  }
  c(own[c("rhnorm", "rhcauchy", "rht", "rdirichlet")], list(
    rtnorm = function(n, mean = 0, sd = 1, a = -Inf, b = Inf) {
      own$rtruncnorm(n, a, b, mean, sd)
    },
    rwald = function(n, mu, lambda) own$rinvgauss(n, mu, lambda),
    rbern = function(n, prob = 0.5) {
      take("binomial", draw_count(n), list(size = 1, prob = prob))
    },
    rlaplace = function(n, mu = 0, sigma = 1) {
      take("laplace", draw_count(n), list(location = mu, scale = sigma))
    },
    rlst = function(n, df, mu = 0, sigma = 1) {
      take("t", draw_count(n), list(df = df, location = mu, scale = sigma))
    },
    rdunif = function(n, min, max) {
      a <- list(min = min, max = max + 1)
      floor(take("uniform", draw_count(n), a))
    },
    rcat = function(n, prob, labels) {
      labelled(own$rcat_log(n, log(prob)), ncol(rbind(prob)), labels)
    },
    rcatlp = function(n, log_prob, labels) {
      k <- ncol(rbind(log_prob))
      x <- own$rcat_log(n, log_prob)
      labelled(if (missing(labels)) x - 1 else x, k, labels)
    }
  ))
}
