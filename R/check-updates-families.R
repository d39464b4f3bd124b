# Advice on a wrong Gibbs draw: the parameters that would make it right, if the
# full conditional is of the family drawn.

draw_advice <- function(world, step, test) {
  tape <- test$tapes[[1]]
  site <- worst_site(world, step, test)
  law <- line_law(world, site_lines(tape, site))
  if (grepl("Wishart", law$name)) {
    return(list(text = wishart_advice(world, step, test, site)))
  }
  if (law$joint) {
    return(normal_advice(world, step, test))
  }
  kind <- site_kinds(world, tape, site)
  if (kind == "step" || !is.null(law$weights)) {
    return(choice_advice(world, step, test, site))
  }
  profile <- site_profile(world, step, test, site, site_grid(world, tape, site))
  joint <- if (profile$spread > 1) {
    attempt(switch(law$name,
      normal = normal_advice(world, step, test),
      gamma = dirichlet_advice(world, step, test, site)
    ))
  }
  used <- site_parameters(world, tape, site)
  fit <- fit_parameters(law, used, profile)
  if (is.null(fit) && law$name %in% c("chi-squared", "exponential")) {
    law <- world$recorder$laws$gamma
    used <- list(shape = (used$df %||% 2) / 2, rate = used$rate %||% 0.5)
    fit <- fit_parameters(law, used, profile)
  } else if (!is.null(fit)) {
    grid <- site_grid(world, tape, site, fit$right)
    profile <- attempt(site_profile(world, step, test, site, grid)) %||% profile
  }
  list(
    text = joint$text %||% family_text(
      law, fit, profile, world$label[profile$row]
    ),
    picture = density_picture(world, profile, kind == "discrete")
  )
}

# The site that bears most of the error, by halving.
worst_site <- function(world, step, test) {
  tapes <- test$tapes
  sites <- intersect(
    block_sites(world, tapes[[1]], step), block_sites(world, tapes[[2]], step)
  )
  sites <- sites[tapes[[1]]$w[sites] != tapes[[2]]$w[sites]]
  if (length(sites) == 0) give_up(reasons$unstable)
  level <- test$residual(tapes[[1]])$value
  while (length(sites) > 1 &&
        !line_law(world, site_lines(tapes[[1]], sites[1]))$joint) {
    halves <- split(sites, seq_along(sites) > length(sites) / 2)
    errors <- vapply(halves, function(half) {
      other <- run_with(world, tapes[[1]], half, tapes[[2]]$w[half])
      abs(test$residual(settle(world, other, step))$value - level)
    }, 0)
    sites <- halves[[which.max(errors)]]
  }
  sites[1]
}

site_parameters <- function(world, tape, site) {
  call <- site_calls(tape, site)
  law <- line_law(world, tape$line[call])
  a <- recycled_parameters(law, tape$args[[call]], tape$size[call])
  lapply(a, `[`, site - tape$first[call] + 1)
}

# Values that span the law drawn from, and that of the parameters `right`.
site_grid <- function(world, tape, site, right = NULL) {
  law <- line_law(world, site_lines(tape, site))
  laws <- c(
    list(site_parameters(world, tape, site)), if (!is.null(right)) list(right)
  )
  n <- if (length(tape$line) > many_calls) 6 else if (is.null(right)) 15 else 30
  chances <- stats::pnorm(seq(-2.7, 2.7, length.out = n))
  sort(unique(unlist(lapply(laws, function(a) {
    stats::quantile(
      law$draw(4000, a), chances, names = FALSE, type = 1, na.rm = TRUE
    )
  }))))
}

# Along one site: the log density that it is `drawn` from and that it should be,
# and the result `x` that moves most, of `spread` that move.
site_profile <- function(world, step, test, site, w) {
  rows <- own_rows(world, step)
  found <- lapply(w, function(w) {
    attempt(
      test$residual(
        settle(world, run_with(world, test$tapes[[1]], site, w), step)
      )
    )
  })
  kept <- vapply(found, function(one) isTRUE(is.finite(one$value)), NA)
  if (sum(kept) < 2) give_up(reasons$underflow)
  tapes <- lapply(found[kept], `[[`, "tape")
  y <- matrix(
    vapply(tapes, function(tape) tape$y[rows], numeric(length(rows))),
    length(rows)
  )
  ranges <- apply(y, 1, function(x) diff(range(x)))
  # An indicator also switches its coefficient on and off.
  top <- order(ranges > 0 & world$discrete[rows], ranges, decreasing = TRUE)[1]
  drawn <- vapply(tapes, site_log_p, 0, world = world, sites = site)
  list(
    w = w[kept], x = y[top, ], row = rows[top],
    spread = sum(ranges > 0), drawn = drawn, kept = kept,
    right = drawn + gathered(found[kept], "value")
  )
}

# Levenberg-Marquardt on the law's parameters, and a free constant. NULL if no
# member of the family fits.
fit_parameters <- function(law, used, profile) {
  names <- intersect(names(used), c(law$real, law$positive))
  names <- names[is.finite(unlist(used[names]))]
  if (length(names) == 0) {
    return(NULL)
  }
  positive <- names %in% law$positive
  parameters <- function(theta) {
    replace(used, names, as.list(ifelse(positive, exp(theta), theta)))
  }
  misfit <- function(theta) {
    off <- profile$right - law$log_p(profile$w, parameters(theta))
    off - mean(off)
  }
  theta <- unlist(used[names])
  theta[positive] <- log(theta[positive])
  if (!all(is.finite(theta))) {
    return(NULL)
  }
  theta <- least_squares(misfit, theta)
  scale <- 1 + diff(range(profile$right)) / 100
  if (isTRUE(max(abs(misfit(theta))) < exact_tolerance * scale)) {
    list(used = used, right = parameters(theta), names = names)
  }
}

least_squares <- function(misfit, theta) {
  loss <- function(theta) min(sum(misfit(theta)^2), Inf, na.rm = TRUE)
  damping <- 1e-3
  for (i in 1:200) {
    slopes <- matrix(vapply(seq_along(theta), function(j) {
      step <- replace(0 * theta, j, 1e-5 * max(abs(theta[j]), 1e-2))
      (misfit(theta + step) - misfit(theta - step)) / (2 * step[j])
    }, misfit(theta)), ncol = length(theta))
    if (!all(is.finite(slopes)) || damping > 1e6) break
    damped <- rbind(
      slopes, diag(sqrt(damping * colSums(slopes^2)), length(theta))
    )
    step <- qr.coef(qr(damped, tol = 1e-14), c(misfit(theta), 0 * theta))
    better <- isTRUE(loss(theta - step) < loss(theta))
    if (better) theta <- theta - step
    damping <- damping * if (better) 0.1 else 10
  }
  theta
}

family_text <- function(law, fit, profile, label) {
  if (is.null(fit)) {
    # A uniform, or one draw of a recipe, does not show which family is meant.
    if (law$name == "uniform" || profile$spread > 1) {
      return(NULL)
    }
    return(sprintf(
      "The full conditional of %s is not of the family drawn (%s).", label,
      law$name
    ))
  }
  used <- unlist(fit$used[fit$names])
  right <- unlist(fit$right[fit$names])
  size <- pmax(abs(used), abs(right))
  line <- stats::lm.fit(cbind(1, profile$w), profile$x)
  linear <- max(abs(line$residuals)) < 1e-8 * diff(range(profile$x))
  if (law$name == "normal") size[["mean"]] <- right[["sd"]]
  off <- abs(right - used) > 2e-6 * size
  if (all(law$name == "normal", linear)) {
    as_result <- function(a) {
      c(
        mean = sum(line$coefficients * c(1, a[[1]])),
        sd = abs(line$coefficients[[2]]) * a[[2]]
      )
    }
    used <- as_result(used)
    right <- as_result(right)
  }
  if (all(law$name == "gamma", "rate" %in% names(used))) {
    used[["rate"]] <- used[["rate"]] * gamma_factor(profile)
    right[["rate"]] <- right[["rate"]] * gamma_factor(profile)
  }
  if (!any(off)) {
    return(NULL)
  }
  paste(collapse = " ", c(
    sprintf(
      "%s %s.", parameters_of(law, profile, label),
      paste(
        names(used)[off], mapply(contrast, right[off], used[off]),
        collapse = ", and "
      )
    ),
    if (!all(off)) {
      sprintf(
        "The %s %s right.", list_words(names(used)[!off]),
        if (sum(!off) > 1) "are" else "is"
      )
    },
    unlist(Map(classic_slip, names(used)[off], right[off], used[off])),
    if (!linear) jacobian_slip(profile)
  ))
}

# One draw of a recipe, such as Bartlett's, has parameters of its own.
parameters_of <- function(law, profile, label) {
  if (profile$spread > 2) {
    sprintf("One %s draw that goes into %s should have", law$name, label)
  } else if (grepl("[", label, fixed = TRUE)) {
    sprintf("The full conditional of %s has", label)
  } else {
    "The full conditional has"
  }
}

# The rate of `c * rgamma()` or `c / rgamma()`, over that of the call.
gamma_factor <- function(profile) {
  factors <- list(profile$w / profile$x, profile$w * profile$x)
  constant <- Find(function(x) !any(differs(x, x[1], 1e-9)), factors)
  c(constant, 1)[1]
}

classic_slip <- function(name, right, used) {
  is <- function(value) isTRUE(abs(value / used - 1) < 1e-5)
  slips <- switch(name,
    sd = c(
      "A variance was given for a standard deviation." = right^2,
      "A precision was given for a standard deviation." = 1 / right^2,
      "The standard deviation was inverted." = 1 / right,
      "A square root was taken twice." = sqrt(right)
    ),
    rate = c("A scale was given for a rate." = 1 / right),
    scale = c("A rate was given for a scale." = 1 / right),
    NULL
  )
  utils::head(names(Filter(is, slips)), 1)
}

# The draw would be right if the target were a density in the logarithm of its
# result, or the other way round.
jacobian_slip <- function(profile) {
  if (any(profile$x <= 0)) {
    return(NULL)
  }
  off <- profile$right - profile$drawn
  spreads <- vapply(
    c(1, -1), function(sign) diff(range(off + sign * log(profile$x))), 0
  )
  if (min(spreads) < 10 * exact_tolerance) {
    "That is what a missing Jacobian does, here or in the log density."
  }
}

choice_advice <- function(world, step, test, site) {
  tape <- test$tapes[[1]]
  steps <- block_sites(world, tape, step)
  steps <- steps[site_kinds(world, tape, steps) == "step"]
  cuts <- memo_of(test$residual)$cuts$edges[match(site, steps), ]
  choices <- site_choices(world, tape, site, cuts)
  likely <- some_of(which(choices$chance > least_probed_chance), 200)
  profile <- site_profile(world, step, test, site, choices$w[likely])
  drawn <- log(choices$chance[likely][profile$kept])
  profile$right <- profile$right - profile$drawn + drawn
  profile$drawn <- drawn
  picture <- density_picture(world, profile, TRUE)
  chances <- picture$data
  worst <- which.max(abs(chances$right - chances$drawn))
  forks <- length(fork_sites(world, tape, site)) > 0
  if (forks) worst <- atom_to_advise(world, test, site, chances$x, profile$row)
  same <- chances$x == chances$x[worst]
  list(picture = if (!forks) picture, text = sprintf(
    "The full conditional gives %s = %s the chance %s.", picture$label,
    format(chances$x[worst]),
    contrast(sum(chances$right[same]), sum(chances$drawn[same]))
  ))
}

# Which of `x` is a fork's atom. Its chance is known only if the slab is right.
atom_to_advise <- function(world, test, site, x, row) {
  slabs <- Filter(function(one) takes_slab(world, one$tape, site), test$found)
  values <- gathered(slabs, "value")
  at <- match(run_branch(world, test$tapes[[1]], site, "atom")$y[row], x)
  if (length(values) < 2 || is.na(at) ||
        diff(range(values)) > exact_tolerance) {
    give_up(reasons$thresholds)
  }
  at
}

# Both laws of the result, each normalised over the values shown.
density_picture <- function(world, profile, discrete) {
  width <- function(x) abs(diff(c(x[1], x)) + diff(c(x, x[length(x)]))) / 2
  law <- function(log_p) {
    mass <- exp(log_p - max(log_p)) * if (discrete) 1 else width(profile$w)
    if (discrete) {
      return(mass / sum(mass))
    }
    slope <- stats::splinefun(profile$w, profile$x)(profile$w, deriv = 1)
    mass / sum(mass) / width(profile$w) / abs(slope)
  }
  list(
    type = if (discrete) "chances" else "densities",
    label = world$label[profile$row],
    data = data.frame(
      x = profile$x, drawn = law(profile$drawn), right = law(profile$right)
    )
  )
}
