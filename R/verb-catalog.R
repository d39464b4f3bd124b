#' A catalogue of hard targets
#'
#' Ready-made distributions, most of which isolate one thing that troubles
#' samplers: correlation, scale, tails, curvature, modes or a boundary. Printing
#' the catalogue lists them with their dimensions and descriptions, printing one
#' entry shows the pipeline that built it, and `plot()` draws a gallery.
#'
#' The gallery shows the highest-density contours of a two-dimensional target,
#' and Sobol draws of the first and last coordinates of a larger one.
#'
#' @return A named list of distributions. `[` keeps its class, and
#'   `as.data.frame()` gives each entry's `name`, `dimension` and `description`.
#'   `plot()` returns a ggplot.
#' @references Papp, T. K. (2025). *A flexible distribution family for testing
#'   MCMC implementations*. IHS Working Paper 60.
#'
#'   Neal, R. M. (2003). Slice sampling. *The Annals of Statistics*, 31(3),
#'   705-767.
#' @seealso [benchmark_sampler()] to run a sampler on each, and
#'   [posterior_catalog()] for posteriors of real data.
#' @examples
#' targets <- target_catalog()
#' targets
#' targets$neal_funnel
#' plot(targets[c("banana", "unequal_modes", "funnel_and_normal")])
#' @export
target_catalog <- function() {
  catalog_of(c(
    paper_entries(), scale_entries(), shape_entries(), mode_entries(),
    support_entries()
  ))
}

catalog_of <- function(entries) {
  new_catalog(
    lapply(entries, `[[`, "dist"), vapply(entries, `[[`, "", "description")
  )
}

new_catalog <- function(targets, descriptions) {
  structure(targets, descriptions = descriptions, class = "mcmclab_catalog")
}

entry <- function(description, dist) {
  list(description = description, dist = dist)
}

paper_entries <- function() {
  plane <- std_normal(2)
  list(
    normal = entry("The standard normal: a baseline", plane),
    linear = entry(
      "A correlated normal",
      transform_linear(plane, rbind(c(0.2, 0.5), c(0.4, -0.7)))
    ),
    elongated = entry(
      "Exponential tails and a sharp peak", transform_elongate(plane, 0.5)
    ),
    funnel = entry(
      "One coordinate sets the scale of the other", transform_funnel(plane)
    )
  )
}

scale_entries <- function() {
  scaled <- function(scales) {
    transform_linear(std_normal(length(scales)), scales)
  }
  # The cosine basis turns every axis, and takes nothing from R's generator.
  rotated <- function(scales) {
    n <- length(scales)
    basis <- cos(outer(1:n - 0.5, 1:n - 1) * pi / n)
    lengths <- sqrt(colSums(basis^2))
    transform_linear(std_normal(n), basis %*% diag(scales / lengths))
  }
  list(
    ridge = entry(
      "A normal with correlation 0.999",
      transform_linear(
        std_normal(2), rbind(c(1, 0), c(0.999, sqrt(1 - 0.999^2)))
      )
    ),
    ill_conditioned_10 = entry(
      "Scales from 0.01 to 1, on turned axes",
      rotated(10^seq(0, -2, length.out = 10))
    ),
    ill_conditioned_100 = entry(
      "Scales from 0.01 to 1, on turned axes",
      rotated(10^seq(0, -2, length.out = 100))
    ),
    graded_100 = entry(
      "Independent, with scales 0.01, 0.02, ..., 1", scaled(1:100 / 100)
    ),
    huge_scale = entry("A normal of scale 5e8", scaled(c(5e8, 5e8))),
    tiny_scale = entry("A normal of scale 5e-8", scaled(c(5e-8, 5e-8))),
    mixed_scales = entry("Scales 5e-8, 1 and 5e8", scaled(c(5e-8, 1, 5e8)))
  )
}

shape_entries <- function() {
  # Neal's first coordinate is a log variance, and the funnel's is a log scale.
  neal_funnel <- std_normal(10) |>
    transform_linear(c(1.5, rep(1, 9))) |>
    transform_funnel() |>
    transform_linear(c(2, rep(1, 9)))
  list(
    neal_funnel = entry(
      "Neal's funnel: the log variance has sd 3", neal_funnel
    ),
    banana = entry("A curved ridge", transform_banana(std_normal(2), 1)),
    heavy_tails = entry(
      "Tails like exp(-|x|^(2/3))", transform_elongate(std_normal(3), 1)
    ),
    cauchy_tails = entry(
      "Cauchy coordinates, with no mean",
      independent(full_cauchy(), full_cauchy())
    ),
    light_tails = entry(
      "Tails like exp(-|x|^5)", transform_elongate(std_normal(3), -0.3)
    ),
    shifted_elongation = entry(
      "Stretched about a point off its centre: skewed",
      transform_elongate(std_normal(2), 0.5, center = c(1, 1))
    )
  )
}

full_cauchy <- function() {
  mix(prior_half_cauchy(1), transform_linear(prior_half_cauchy(1), -1))
}

mode_entries <- function() {
  bump <- function(centre, scale = 1) {
    std_normal(2) |>
      transform_linear(c(scale, scale)) |>
      transform_shift(centre)
  }
  list(
    near_modes = entry(
      "Two modes, 4 standard deviations apart",
      mix(bump(c(-2, 0)), bump(c(2, 0)))
    ),
    far_modes = entry(
      "Two modes, 20 standard deviations apart",
      mix(bump(c(-10, 0)), bump(c(10, 0)))
    ),
    unequal_modes = entry(
      "A narrow mode of mass 0.2 beside a wide one",
      mix(bump(c(0, 0)), bump(c(4, 4), 0.3), weights = c(0.8, 0.2))
    ),
    funnel_and_normal = entry(
      "A funnel mixed with a normal",
      mix(transform_funnel(std_normal(2)), bump(c(-2, 4)))
    )
  )
}

support_entries <- function() {
  simplex <- prior_dirichlet(c(2, 3, 5))
  list(
    box = entry(
      "Truncated normals, densest on the boundary",
      independent(
        prior_truncated_normal(0, 1, 0, 1), prior_truncated_normal(2, 4, 0, 1)
      )
    ),
    positive = entry(
      "Half-normal, inverse Gaussian and GIG",
      independent(
        prior_half_normal(1), prior_inverse_gaussian(1, 2),
        prior_gig(0.5, 2, 1.5)
      )
    ),
    simplex = entry("Dirichlet(2, 3, 5): coordinates sum to 1", simplex),
    unconstrained_simplex = entry(
      "The same Dirichlet, mapped to the plane",
      transform_unconstrain(simplex)
    )
  )
}

#' @export
`[.mcmclab_catalog` <- function(x, i) {
  targets <- unclass(x)[i]
  if (anyNA(names(targets))) {
    got <- if (is.character(i)) setdiff(i, names(x))[[1]] else i
    abort_argument("i", "names or positions in the catalogue", describe(got))
  }
  new_catalog(targets, attr(x, "descriptions"))
}

#' @export
as.data.frame.mcmclab_catalog <- function(x, ...) {
  descriptions <- unname(attr(x, "descriptions")[names(x)])
  data.frame(
    name = names(x),
    dimension = vapply(unname(x), function(dist) {
      attr(dist, "dimension") %||% dimension(dist)
    }, 0),
    description = replace(descriptions, is.na(descriptions), "")
  )
}

#' @export
print.mcmclab_catalog <- function(x, ...) {
  table <- as.data.frame(x)
  writeLines(c(
    paste("A catalogue of", count_of(length(x), "target")),
    trimws(paste(
      format(c("name", table$name)),
      format(c("dim", table$dimension), justify = "right"),
      c(" description", sprintf(" %s", table$description))
    ))
  ))
  invisible(x)
}
