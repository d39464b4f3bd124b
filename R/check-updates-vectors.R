# Advice on a wrong draw of a simplex, a Wishart matrix or a normal vector.

# The error of gammas over their sum is linear in the logs of the shares.
dirichlet_advice <- function(world, step, test, site) {
  tape <- test$tapes[[1]]
  rows <- own_rows(world, step)
  sites <- block_sites(world, tape, step)
  rows <- rows[differs(run(world, tape, site)$y, tape$y)[rows]]
  total <- tape$w[site] / tape$y[rows]
  sites <- lapply(total, function(total) {
    vapply(tape$y[rows], function(share) {
      sites[!differs(tape$w[sites], share * total, 1e-9)][1]
    }, 0)
  })
  sites <- Find(Negate(anyNA), sites) %||% give_up(reasons$surplus)
  found <- lapply(seq_len(length(rows) + 5), function(i) {
    test$residual(settle(world, run(world, tape, sites), step))
  })
  logs <- t(vapply(found, function(one) log(one$tape$y[rows]), tape$y[rows]))
  values <- gathered(found, "value")
  if (!all(is.finite(c(logs, values)))) give_up(reasons$underflow)
  fit <- stats::lm.fit(cbind(1, logs), values)
  if (max(abs(fit$residuals)) > exact_tolerance) {
    return(
      list(
        text = "The full conditional is not of the family drawn (Dirichlet)."
      )
    )
  }
  errors <- fit$coefficients[-1]
  shapes <- over_sites(world, tape, sites, function(law, w, a) a$shape)
  off <- utils::head(which(abs(errors) > 2e-6 * shapes), 3)
  if (length(off) == 0) give_up(reasons$rounding)
  list(text = sprintf("The Dirichlet's shape should be %s.", paste(
    mapply(contrast, (shapes + errors)[off], shapes[off]), "for",
    world$label[rows[off]],
    collapse = "; "
  )))
}

# The error of a Wishart draw is linear in its sufficient statistics.
wishart_advice <- function(world, step, test, site) {
  tape <- test$tapes[[1]]
  call <- site_calls(tape, site)
  a <- tape$args[[call]]
  sites <- call_sites(tape, call)
  inverse <- line_law(world, tape$line[call])$name != "Wishart"
  found <- lapply(seq_len(length(sites) + 6), function(i) {
    test$residual(settle(world, run(world, tape, sites), step))
  })
  statistics <- t(vapply(found, function(one) {
    x <- from_triangle(one$tape$w[sites], nrow(a$scale))
    if (inverse) x <- solve(x)
    c(1, determinant(x)$modulus / 2, -triangle(x * (2 - diag(nrow(x)))) / 2)
  }, numeric(length(sites) + 2)))
  fit <- stats::lm.fit(statistics, gathered(found, "value"))
  if (!isTRUE(max(abs(fit$residuals)) < exact_tolerance)) {
    return("The full conditional is not of the family drawn (Wishart).")
  }
  used <- if (inverse) a$scale else solve(a$scale)
  right <- used + from_triangle(fit$coefficients[-(1:2)], nrow(used))
  if (!inverse) right <- solve(right)
  paste(
    if (abs(fit$coefficients[[2]]) > 2e-6 * a$df) {
      sprintf(
        "The full conditional has df %s.",
        contrast(a$df + fit$coefficients[[2]], a$df)
      )
    } else {
      "The degrees of freedom are right."
    },
    matrix_advice("scale matrix", right, a$scale)
  )
}

matrix_advice <- function(name, right, used) {
  sizes <- sqrt(abs(diag(right) %o% diag(right)))
  off <- function(x) abs(x - right) / sizes
  factor <- sum(diag(right)) / sum(diag(used))
  worst <- arrayInd(which.max(off(used)), dim(used))
  if (max(off(used)) < 2e-6) {
    sprintf("The %s is right.", name)
  } else if (max(off(factor * used)) < 2e-6) {
    sprintf(
      "The %s should be %s times what it is.", name,
      sub(",.*", "", contrast(factor, 1))
    )
  } else if (max(abs(used %*% right - diag(nrow(used)))) < 1e-5) {
    sprintf("The %s should be the inverse of what it is.", name)
  } else {
    sprintf(
      "Element [%d,%d] of the %s should be %s.", worst[1], worst[2], name,
      contrast(right[worst], used[worst])
    )
  }
}

# The mean and covariance that a linear recipe of normals gives.
drawn_normal <- function(world, tape, step, rows) {
  sites <- block_sites(world, tape, step)
  a <- tape$args[[site_calls(tape, sites[1])]]
  leaves <- unique(
    gathered(world$recorder$lines[site_lines(tape, sites)], "leaf")
  )
  if (identical(leaves, "canonical") && length(sites) == NROW(a$Q) &&
        is.matrix(a$Q)) {
    covariance <- solve(a$Q)
    centre <- c(covariance %*% c(a$b))
  } else if (identical(leaves, "normal") && same_parameters(
    tape, run(world, tape, sites), unique(site_calls(tape, sites))
  )) {
    centre <- over_sites(world, tape, sites, function(law, w, a) a$mean)
    covariance <- diag(site_scales(world, tape, sites)^2, length(sites))
  } else {
    give_up(reasons$surplus)
  }
  slopes <- dense_slopes(slopes(world, tape, sites, rows), length(sites))
  middle <- run_with(world, tape, sites, centre)
  if (!predicts(
    slopes, list(sites = sites, rows = rows, w = tape$w, y = tape$y), middle
  )) {
    give_up(reasons$surplus)
  }
  list(mean = middle$y[rows], covariance = slopes %*% covariance %*% t(slopes))
}

# A normal target is a quadratic, which a few of its values fix.
normal_advice <- function(world, step, test) {
  tape <- test$tapes[[1]]
  rows <- own_rows(world, step)
  d <- length(rows)
  if (d > 40 || any(step$dead)) give_up(reasons$large)
  drawn <- drawn_normal(world, tape, step, rows)
  root <- t(
    tryCatch(
      chol(drawn$covariance), error = function(error) give_up(reasons$tied)
    )
  )
  level <- function(z) {
    log_ratio_at(world, tape, step, rows, drawn$mean + c(root %*% z))
  }
  unit <- diag(d)
  centre <- level(numeric(d))
  up <- apply(unit, 1, level) - centre
  precision <- outer(seq_len(d), seq_len(d), Vectorize(function(i, j) {
    up[i] + up[j] + centre - level(unit[i, ] + unit[j, ])
  }))
  gradient <- up + diag(precision) / 2
  z <- stats::rnorm(d)
  off <- level(z) - centre - sum(z * gradient) + sum(z * precision %*% z) / 2
  if (!isTRUE(abs(off) < 1e-6 * (1 + max(abs(up)))) ||
        rcond(precision) < 1e-12) {
    return(
      list(text = "The full conditional is not of the family drawn (normal).")
    )
  }
  covariance <- root %*% solve(precision, t(root))
  mean <- drawn$mean + c(root %*% solve(precision, gradient))
  shift <- abs(mean - drawn$mean) / sqrt(abs(diag(covariance)))
  worst <- which.max(shift)
  list(text = paste(
    if (shift[worst] < 2e-6) {
      "The mean is right."
    } else {
      sprintf(
        "The full conditional of %s has mean %s.", world$label[rows[worst]],
        contrast(mean[worst], drawn$mean[worst])
      )
    },
    matrix_advice("covariance", covariance, drawn$covariance)
  ))
}
