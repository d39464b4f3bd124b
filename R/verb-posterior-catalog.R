#' A catalogue of real posteriors
#'
#' Posteriors of real data, each with independent exact draws. The data are read
#' from R and its recommended packages MASS and boot, apart from the eight
#' schools of Rubin (1981). Printing the catalogue lists its entries, and
#' printing one shows its model.
#'
#' An entry is solved when first used, which takes a few seconds at most. Scales
#' are on their own, positive, scale: apply [transform_unconstrain()] for a
#' sampler that needs the whole space. The entries `change_point` and
#' `variable_selection` are discrete, and have no gradient. To give a model to
#' another sampler, use [as_stan()], or take its data from `$arguments`.
#'
#' @return A named list of distributions, as from [target_catalog()].
#' @references Rubin, D. B. (1981). Estimation in parallel randomized
#'   experiments. *Journal of Educational Statistics*, 6, 377-401.
#' @seealso [benchmark_sampler()] to run a sampler on each.
#' @family posteriors
#' @examplesIf rlang::is_installed(c("MASS", "boot"))
#' posteriors <- posterior_catalog()
#' posteriors
#' mean(posteriors$longley)
#' @export
posterior_catalog <- function() {
  rlang::check_installed(c("MASS", "boot"), "for their data.")
  catalog_of(c(
    schools_entries(), regression_entries(), smoothing_entries(),
    binary_entries(), tabulated_entries()
  ))
}

# An entry that is built when first used, as a loaded distribution is. It states
# its dimension, so that listing it builds nothing.
posterior_entry <- function(description, dimension, constructor, ...) {
  dist <- new_description(constructor, list(...))
  entry(description, structure(dist, dimension = dimension))
}

schools_entries <- function() {
  schools <- function(description, centered) {
    posterior_entry(
      description, 10, "target_linear_model",
      y = c(28, 8, -3, 7, -1, 1, 18, 12), X = rep(1, 8),
      groups = list(school = 1:8), beta_sd = 5,
      sigma = c(15, 10, 16, 11, 9, 11, 10, 18), tau = prior_half_cauchy(5),
      centered = centered
    )
  }
  list(
    eight_schools = schools("A hierarchy with little data: a funnel", TRUE),
    eight_schools_noncentered = schools("The same, without the funnel", FALSE)
  )
}

regression_entries <- function() {
  cars <- datasets::cars
  longley <- datasets::longley
  chicks <- datasets::ChickWeight
  orchard <- datasets::OrchardSprays
  list(
    cars = posterior_entry(
      "Stopping distance on speed: a baseline", 3, "target_linear_model",
      y = cars$dist, X = cbind(1, cars$speed), sigma = prior_half_cauchy(25)
    ),
    longley = posterior_entry(
      "An ill-conditioned regression", 8, "target_linear_model",
      y = longley$Employed, X = stats::model.matrix(Employed ~ ., longley)
    ),
    chick_weights = posterior_entry(
      "Growth, with an intercept for each chick", 54, "target_linear_model",
      y = log(chicks$weight), X = cbind(1, chicks$Time),
      groups = list(chick = as.integer(as.character(chicks$Chick)))
    ),
    orchard_crossed = posterior_entry(
      "Crossed random effects in a Latin square", 27, "target_linear_model",
      y = log(orchard$decrease), X = diag(8)[orchard$treatment, ],
      groups = list(by_row = orchard$rowpos, by_column = orchard$colpos)
    )
  )
}

smoothing_entries <- function() {
  time <- (MASS::mcycle$times - 30) / 30
  list(
    nile_local_level = posterior_entry(
      "The Nile's flow as a random walk with noise", 102, "target_linear_model",
      y = c(datasets::Nile), X = rep(1, 100),
      groups = list(change = outer(1:100, 1:99, `>`)),
      sigma = prior_half_cauchy(100), tau = prior_half_cauchy(100)
    ),
    motorcycle_spline = posterior_entry(
      "A penalised linear spline of 20 knots", 24, "target_linear_model",
      y = MASS::mcycle$accel, X = cbind(1, time),
      groups = list(
        knot = pmax(outer(time, seq(-0.8, 0.8, length.out = 20), `-`), 0)
      ),
      sigma = prior_half_cauchy(50), tau = prior_half_cauchy(500)
    )
  )
}

binary_entries <- function() {
  pima <- MASS::Pima.tr
  infert <- datasets::infert
  cars <- datasets::mtcars
  list(
    pima_logistic = posterior_entry(
      "Diabetes on seven measurements", 8, "target_logistic_model",
      y = pima$type, X = cbind(1, scale(pima[1:7]))
    ),
    infertility_probit = posterior_entry(
      "A probit regression on two counts", 3, "target_logistic_model",
      y = infert$case, X = cbind(1, infert$spontaneous, infert$induced),
      link = "probit"
    ),
    near_separation = posterior_entry(
      "Gearboxes on weight and power: skewed", 3, "target_logistic_model",
      y = cars$am, X = cbind(1, scale(cars[c("wt", "hp")])), beta_sd = 10
    )
  )
}

# The function with its data, which are plain vectors, written into its code.
# That is all that dput() keeps.
self_contained <- function(f) {
  data <- Filter(is.numeric, as.list(environment(f)))
  rlang::new_function(
    formals(f), do.call(substitute, list(body(f), data)), baseenv()
  )
}

tabulated_entries <- function() {
  geyser <- geyser_mixture()
  list(
    geyser_mixture = posterior_entry(
      "Two means whose labels swap: two modes", 2, "target_tabulated",
      log_density = geyser$log_density, like = list(mu = c(55, 80)),
      gradient = geyser$gradient
    ),
    change_point = posterior_entry(
      "The year that coal mines grew safer", 1, "target_tabulated",
      log_density = self_contained(coal_change_point()),
      like = list(year = 1890L), lower = 1851, upper = 1961
    ),
    variable_selection = posterior_entry(
      "Which of 15 variables explain crime", 15, "target_tabulated",
      log_density = self_contained(crime_selection()),
      like = lapply(MASS::UScrime[1:15], function(column) TRUE)
    )
  )
}

# Waits between eruptions, as equal parts of N(mu[1], 6^2) and N(mu[2], 6^2),
# with N(70, 20^2) priors.
geyser_mixture <- function() {
  runs <- rle(sort(datasets::faithful$waiting))
  waits <- runs$values
  counts <- runs$lengths
  log_density <- function(x) {
    first <- -(waits - x$mu[[1]])^2 / 72
    second <- -(waits - x$mu[[2]])^2 / 72
    both <- pmax.int(first, second) + log1p(exp(-abs(first - second)))
    sum(counts * (both - log(12 * sqrt(2 * pi)))) -
      sum((x$mu - 70)^2) / 800 - log(800 * pi)
  }
  gradient <- function(x) {
    gaps <- outer(waits, x$mu, `-`)
    log_odds <- (gaps[, 2]^2 - gaps[, 1]^2) / 72
    shares <- stats::plogis(cbind(log_odds, -log_odds, deparse.level = 0))
    list(mu = colSums(counts * shares * gaps) / 36 - (x$mu - 70) / 400)
  }
  lapply(list(log_density = log_density, gradient = gradient), self_contained)
}

# Yearly counts of explosions are Poisson, with one rate up to `year` and
# another after it. The rates have unit exponential priors, and integrate out.
coal_change_point <- function() {
  counts <- tabulate(floor(boot::coal$date) - 1850)
  function(x) {
    early <- seq_len(x$year - 1850)
    events <- c(sum(counts[early]), sum(counts[-early]))
    years <- c(length(early), length(counts) - length(early))
    sum(lfactorial(events) - (events + 1) * log1p(years)) -
      sum(lfactorial(counts)) - log(length(counts) - 1)
  }
}

# Each model's Bayes factor against the intercept alone, under Zellner's g-prior
# with g = n, times a uniform prior. All but the indicator `So` are logged.
crime_selection <- function() {
  data <- as.matrix(MASS::UScrime)
  logged <- colnames(data) != "So"
  data[, logged] <- log(data[, logged])
  correlation <- c(stats::cor(data))
  n <- nrow(data)
  function(x) {
    kept <- c(unlist(x, use.names = FALSE), TRUE)
    root <- chol.default(matrix(correlation, length(kept))[kept, kept])
    unexplained <- root[[length(root)]]^2
    (n - sum(kept)) / 2 * log1p(n) - (n - 1) / 2 * log1p(n * unexplained) -
      length(x) * log(2)
  }
}
