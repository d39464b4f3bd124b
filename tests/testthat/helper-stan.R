# A target that holds every kind that as_stan() writes.
every_stan_kind <- function() {
  s <- matrix(c(2, 0.5, 0.5, 1), 2)
  x <- cbind(1, c(-1, 0.5, 2, 0.3, -0.7, 1.1))
  y <- c(-0.4, 1.2, 2.9, 0.1, -1, 2)
  groups <- list(u = factor(c(1, 2, 3, 1, 2, 3)))
  normal <- std_normal(2)
  independent(
    laws = independent(
      prior_truncated_normal(1, 3), prior_truncated_normal(b = 1),
      prior_half_normal(2), prior_half_cauchy(), prior_half_t(4, 2),
      prior_inverse_gaussian(1.5, 2), prior_gig(0.5, 2, 1.5),
      prior_gig(-3, 2, 0), prior_normal(1, 2), prior_student_t(5, 1, 2),
      prior_uniform(-1, 2), prior_gamma(2, 3), prior_inverse_gamma(3, 2),
      prior_beta(2, 3), prior_dirichlet(c(2, 3))
    ),
    p = prior_dirichlet(c(2, 3, 4)), W = prior_wishart(5, s),
    V = prior_inverse_wishart(6, s), R = prior_lkj(3, 2),
    bent = normal |> transform_linear(s) |> transform_banana(0.1) |>
      transform_elongate(0.2, center = 1) |> transform_shift(1:2),
    neck = transform_funnel(transform_linear(std_normal(3), c(0.5, 1, 2))),
    modes = mix(prior_gamma(3, 2), prior_normal(1, 1), weights = 1:2),
    sided = mix(
      normal, transform_shift(normal, 1), weights = directional_weight(1:2)
    ),
    opened = transform_unconstrain(independent(
      prior_half_normal(), prior_truncated_normal(b = 1), prior_uniform(1, 3),
      prior_gamma(2), prior_dirichlet(2:4), prior_wishart(5, s),
      prior_inverse_wishart(6, s), prior_lkj(3, 2)
    )),
    target_linear_model(
      y, x, groups, c(Inf, 2), prior_gamma(9, 9), prior_gamma(9, 9)
    ),
    target_linear_model(
      y, x[, 2, drop = FALSE], groups, 1, 1:6, prior_gamma(9, 9), TRUE, FALSE
    ),
    target_logistic_model(y > 0.5, x),
    target_logistic_model(y > 0.5, x, 1:2, "probit")
  )
}
