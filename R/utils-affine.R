# An affine map y = a x + b is list(a, b). Its `a` is a matrix, or a vector that
# is the diagonal of one; either may be one number for all coordinates.

# `x` is a point, or a matrix with a point in each column.
affine_image <- function(x, affine) {
  image <- if (is.matrix(affine$a)) {
    sparing_product(affine$a, as.matrix(x))
  } else {
    affine$a * x
  }
  if (is.matrix(x)) image + affine$b else c(image) + affine$b
}

affine_then <- function(first, second) {
  a <- if (is.matrix(second$a) && !is.matrix(first$a)) {
    second$a * rep(first$a, each = nrow(second$a))
  } else {
    affine_image(first$a, list(a = second$a, b = 0))
  }
  b <- rep_len(first$b, max(NROW(a), length(first$b)))
  list(a = a, b = affine_image(b, second))
}

# The linear `form` sum(a * y) + b of the image of x under a list of `affines`,
# as such a form of x.
affine_form <- function(form, affines) {
  for (affine in rev(affines)) {
    form$b <- form$b + sum(form$a * affine$b)
    form$a <- if (is.matrix(affine$a)) {
      c(form$a %*% affine$a)
    } else {
      form$a * affine$a
    }
  }
  form
}

# The moments (see moments_of()) of the image under a list of `affines`.
affine_moments <- function(moments, affines, spread) {
  mean <- Reduce(affine_image, affines, moments$mean)
  if (!spread) {
    return(list(mean = mean))
  }
  # One map at a time would square the condition number of each.
  linear <- list(a = Reduce(affine_then, affines)$a %||% 1, b = 0)
  variance <- moments$variance
  if (is.matrix(linear$a)) variance <- as_covariance(variance)
  half <- affine_image(variance, linear)
  list(
    mean = mean,
    variance = affine_image(if (is.matrix(half)) t(half) else half, linear),
    shape = moments$shape * c(sign(linear$a[[1]]), 1)
  )
}

# A matrix product in which a zero of `a` spares a row from a missing moment.
sparing_product <- function(a, b) {
  missing <- !is.finite(b)
  product <- a %*% replace(b, missing, 0)
  for (k in which(rowSums(missing) > 0)) {
    rows <- which(a[, k] != 0)
    product[rows, missing[k, ]] <- product[rows, missing[k, ]] +
      outer(a[rows, k], b[k, missing[k, ]])
  }
  product
}
