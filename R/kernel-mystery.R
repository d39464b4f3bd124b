#' A kernel that may have a bug
#'
#' For a find-the-bug lab. `mystery_kernel()` picks a sampler of `target` at
#' random, and two times in three plants one of the bugs of [wrong_kernel()] in
#' it. Printing the kernel does not show which. `reveal()` gives the answer.
#'
#' The sampler is a random walk, a slice sampler or, if the target has a
#' gradient, MALA or HMC. It is scaled to the target's exact draws, or tuned for
#' unit scales if there are none. The seed fixes the choice, so a teacher can
#' give each student a seed and check the answers later.
#'
#' The bugs are of sizes that [check_kernel()] finds on a normal target, and a
#' trace plot does not. They are bugs of the code, and the harm that they do
#' depends on the target: tempering a flat density does none.
#'
#' @param target A continuous distribution with a density.
#' @param kernel A kernel from `mystery_kernel()`.
#' @return `mystery_kernel()`: a `function(x, steps = 1)`. `reveal()`: a data
#'   frame of one row, with the `sampler`, its `bug` (`"none"`, or one of
#'   `wrong_kernels()$bug`), the bug's `size` and a `description`.
#' @examples
#' set.seed(1)
#' target <- std_normal(2)
#' kernel <- mystery_kernel(target)
#' kernel
#' check_kernel(kernel, target, budget = 5e4)
#' reveal(kernel)
#' @export
mystery_kernel <- function(target) {
  assert_distribution(target, c("density", "volume"))
  cases <- mystery_cases[can(target, "gradient") | !mystery_cases$gradient, ]
  case <- cases[sample.int(nrow(cases), 1), ]
  bug <- known_bugs()[[case$bug]]
  answer <- data.frame(
    case[c("sampler", "bug", "size")],
    description = bug$description, row.names = NULL
  )
  if (runif(1) < 1 / 3) answer[-1] <- list("none", 0, "Nothing is wrong")
  move <- on_own_scale(target, function(dist) bug$kernel(dist, answer$size))
  structure(
    function(x, steps = 1) move(x, steps),
    target = target, class = c("mcmclab_mystery", "function")
  )
}

# The bugs that any continuous target allows. Retrying stops with some chance,
# so that a kernel that is badly tuned still returns.
mystery_cases <- data.frame(
  sampler = c("Random walk", "Random walk", "Slice", "MALA", "HMC", "HMC"),
  bug = c(
    "tempered", "retry", "slice_offset", "mala_mismatch", "momentum_scale",
    "asymmetric_leapfrog"
  ),
  size = c(0.15, 0.9, 1, 0.15, 0.1, 1),
  gradient = rep(c(FALSE, TRUE), c(3, 3))
)

# A kernel of `target`, from a way to `build` one for a standardised copy.
on_own_scale <- function(target, build) {
  root <- rough_root(target)
  inverse <- forwardsolve(root, diag(nrow(root)))
  kernel <- build(transform_linear(target, inverse))
  space <- space_of(target)
  packed <- space_like(numeric(space$size))
  function(x, steps) {
    form <- point_form(x, space)
    z <- start <- c(inverse %*% as_packed(form$packed %||% x, packed, "x"))
    for (step in seq_len(steps)) z <- kernel(z)
    if (identical(z, start)) x else (form$unpack %||% c)(c(root %*% z))
  }
}

# A lower triangular root of the target's covariance. Ranks blur a thin ridge,
# so while one is left, the standardised draws are standardised again.
rough_root <- function(target) {
  size <- dimension(target)
  assert_within(size, 500, "dimensions for a mystery kernel")
  root <- diag(size)
  if (!can(target, "draws")) {
    return(root)
  }
  x <- unname(fixed_draws(target, 2048))
  for (pass in 1:5) {
    more <- robust_root(t(forwardsolve(root, t(x))))
    root <- root %*% more
    if (all(diag(more) > 0.2 * rowSums(abs(more)))) break
  }
  root
}

# Heavy tails do not upset spreads from quartiles, or correlations from normal
# scores.
robust_root <- function(x) {
  spreads <- apply(x, 2, stats::IQR, na.rm = TRUE) / (2 * stats::qnorm(3 / 4))
  if (!all(spreads > 0 & is.finite(spreads))) {
    return(diag(ncol(x)))
  }
  scores <- stats::qnorm((apply(x, 2, rank) - 1 / 2) / nrow(x))
  spreads * t(chol(stats::cor(scores) + diag(1e-6, ncol(x))))
}

#' @export
print.mcmclab_mystery <- function(x, ...) {
  writeLines("A kernel that may have a bug. Test it, and then `reveal()` it.")
  invisible(x)
}

#' @rdname mystery_kernel
#' @export
reveal <- function(kernel) {
  if (!is.function(kernel) || !inherits(kernel, "mcmclab_mystery")) {
    abort_argument("kernel", "from `mystery_kernel()`", describe(kernel))
  }
  environment(kernel)$answer
}
