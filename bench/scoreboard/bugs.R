# Adapters for JAGS and nimble, which read models in the BUGS language.

# nolint start: object_usage_linter. scoreboard.R sources all of these files.

# The two spell truncation differently, so tau is the size of a Cauchy variable.
schools_code <- function(effect_sd, mean) {
  substitute({
    beta ~ dnorm(0, 1 / 25)
    cauchy ~ dt(0, 1 / 25, 1)
    tau_school <- abs(cauchy)
    for (j in 1:8) {
      school[j] ~ dnorm(0, pow(effect_sd, -2))
      y[j] ~ dnorm(mean, pow(sigma[j], -2))
    }
  })
}

schools_inits <- list(beta = 0, school = numeric(8), cauchy = 1)

# The code, data and monitored variables of a target.
bugs_model <- function(target) {
  if (target$constructor == "target_logistic_model") {
    model <- binary_model(target)
    code <- bquote({
      for (j in 1:p) {
        beta[j] ~ dnorm(0, precision[j])
      }
      for (i in 1:n) {
        .(as.name(model$link))(chance[i]) <- inprod(X[i, ], beta)
        y[i] ~ dbern(chance[i])
      }
    })
    data <- list(
      y = model$y, X = model$X, n = nrow(model$X), p = ncol(model$X),
      precision = diag(precision_of(model))
    )
    inits <- list()
  } else {
    model <- target$arguments
    code <- if (model$centered) {
      schools_code(tau_school, beta + school[j])
    } else {
      schools_code(1, beta + tau_school * school[j])
    }
    data <- model[c("y", "sigma")]
    inits <- schools_inits
  }
  variables <- names(split_point(target, exact_start(target)))
  list(code = code, data = data, inits = inits, variables = variables)
}

jags_with <- function(glm) {
  function(target, n) {
    if (glm) {
      rjags::load.module("glm")
      on.exit(rjags::unload.module("glm"))
    }
    model <- bugs_model(target)
    seed <- list(.RNG.name = "base::Mersenne-Twister", .RNG.seed = new_seed())
    fit <- rjags::jags.model(
      textConnection(c("model", deparse(model$code))), model$data,
      inits = c(model$inits, seed)
    )
    stats::update(fit, 1000)
    rjags::coda.samples(fit, model$variables, n)
  }
}

nimble_types <- c("RW", "RW_block", "slice", "AF_slice")

# Compiles a model with one MCMC for each type of sampler.
nimble_compile <- function(code, data, inits, nodes, monitors) {
  model <- nimble::nimbleModel(code, data = data, inits = inits)
  chains <- lapply(stats::setNames(nm = nimble_types), function(type) {
    setup <- nimble::configureMCMC(model, nodes = NULL, monitors = monitors)
    setup$addSampler(nodes, type, targetByNode = type %in% c("RW", "slice"))
    nimble::buildMCMC(setup)
  })
  do.call(nimble::compileNimble, c(list(model = model), chains))
}

# nimble calls R by name, so one compiled model serves every target on the
# plane: a flat prior, and an observation whose log likelihood is the density.
current <- new.env()
current_density <- function(x) current$log_p(x)

nimble_program <- remembered(function(kind) {
  library(nimble)
  if (kind == "plane") {
    call_r <<- nimble::nimbleRcall(
      function(x = double(1)) NULL, double(0), "current_density"
    )
    code <- quote({
      for (j in 1:2) x[j] ~ dflat()
      y ~ dexp(exp(call_r(x[1:2])))
    })
    nimble_compile(code, list(y = 0), list(x = c(0, 0)), "x", "x")
  } else {
    model <- bugs_model(board_target(kind))
    nimble_compile(
      model$code, model$data, model$inits, names(model$inits), model$variables
    )
  }
})

nimble_with <- function(type) {
  function(target, n) {
    on_plane <- dimension(target) == 2
    current$log_p <- log_density_fn(target)
    # Compiling draws random numbers, and happens only for the first run.
    seed <- new_seed()
    program <- nimble_program(if (on_plane) "plane" else schools_targets[2])
    set.seed(seed)
    inits <- if (on_plane) list(x = exact_start(target)) else schools_inits
    nimble::runMCMC(
      program[[type]], n + 2000, 2000,
      inits = inits, progressBar = FALSE
    )
  }
}

bugs_targets <- c(schools_targets, logit_targets, probit_targets)

bugs_samplers <- c(
  list(
    sampler("rjags", "default", jags_with(glm = FALSE), 10000, bugs_targets),
    sampler("rjags", "glm module", jags_with(glm = TRUE), 10000, bugs_targets)
  ),
  lapply(nimble_types, function(type) {
    takes <- c(plane_targets, schools_targets[2])
    sampler("nimble", type, nimble_with(type), 20000, takes)
  })
)

# nolint end
