#' Write a target as a Stan program
#'
#' Gives Stan a distribution whose truth is known, so that its fit can go
#' straight into [check_draws()]. The program's log density, without Stan's own
#' Jacobian, is that of [log_density()], constants included. It uses only reals,
#' vectors and matrices, so it suits every Stan from 2.21 on.
#'
#' The parameters are the target's variables, or `x` if it has no names, and are
#' declared with their constraints. A variable whose elements differ in these is
#' a transformed parameter, joined from pieces. Stan cannot declare a support
#' that is bent or has gaps: the density is `-Inf` outside it, which Stan
#' reports as divergences. A factor of a linear model becomes a dense matrix.
#'
#' @param target A continuous [distribution] that holds no R function, no table
#'   and no Polya-Gamma law. Its variables' names must be legal in Stan.
#' @return A list of `code`, one string, and `data`, a named list.
#' @examples
#' target <- independent(
#'   beta = transform_funnel(std_normal(3)), sigma = prior_half_cauchy(2.5)
#' )
#' program <- as_stan(target)
#' cat(program$code)
#' # fit <- rstan::stan(model_code = program$code, data = program$data)
#' # check_draws(fit, target)
#' @export
as_stan <- function(target) {
  node <- node_of(target)
  space <- space_of(target)
  if (any(is_discrete(space))) abort_no_stan("a discrete variable")
  variables <- leaves_of(space$variables)
  assert_stan_names(names(variables))
  stan <- new_stan_program(names(variables))
  declared <- Map(
    declare_variable, names(variables), variables,
    split_domains(space, lengths(variables)), list(stan), is.null(space$names)
  )
  point <- do.call(rbind, unname(lapply(declared, `[[`, "point")))
  terms <- stan_terms(node, point, stan)
  blocks <- list(
    functions = stan$functions, data = stan$data_lines,
    parameters = gathered(declared, "parameters"),
    `transformed parameters` = gathered(declared, "joined"),
    model = tidy_stan(c(stan$locals, sprintf("target += %s;", terms)))
  )
  blocks <- blocks[lengths(blocks) > 0]
  bodies <- vapply(blocks, function(lines) {
    gsub("\n", "\n  ", paste0("\n", lines, collapse = ""))
  }, "")
  code <- paste0(names(blocks), " {", bodies, "\n}\n", collapse = "")
  list(code = code, data = stan$data)
}

# Drops terms of zero, and writes `a + -b` as `a - b`.
tidy_stan <- function(lines) {
  lines <- lines[!grepl("^target [+]= -?0[.]0;$", lines)]
  gsub(" - -", " + ", gsub(" + -", " - ", lines, fixed = TRUE), fixed = TRUE)
}

# Keywords, and the likeliest names among the functions and words of C++ that
# Stan 2.21 reserves too.
stan_reserved <- c(
  "array", "auto", "break", "complex", "continue", "data", "else", "export",
  "extern", "false", "for", "functions", "generated", "if", "in", "int",
  "lower", "matrix", "model", "multiplier", "offset", "ordered", "parameters",
  "print", "quantities", "real", "reject", "repeat", "return", "simplex",
  "static", "struct", "target", "then", "transformed", "true", "tuple",
  "typedef", "until", "upper", "var", "vector", "void", "while", "block",
  "class", "col", "distance", "exp", "log", "max", "mean", "min", "rank", "row",
  "sd", "size", "step", "sum", "variance", "rows", "cols", "dims", "head",
  "tail", "trace", "prod", "logit", "Phi", "inv", "new", "long", "double",
  "case", "switch", "default", "const", "float", "short", "this", "public"
)

assert_stan_names <- function(names) {
  legal <- grepl("^[A-Za-z][A-Za-z0-9_]*$", names, perl = TRUE) &
    !endsWith(names, "__") & !names %in% stan_reserved
  if (!all(legal)) {
    abort_argument(
      "target", "a distribution whose variables' names Stan allows",
      paste("one with", quote_names(names[!legal]))
    )
  }
}

# For each variable, a table of its columns' bounds and ties. Columns of one
# `piece` can be declared together.
split_domains <- function(space, sizes) {
  bounds <- column_bounds(space)
  type <- by_column(space, function(domain) domain$type)
  tied <- type %in% tied_domains
  domain <- rep(seq_along(space$domains), gathered(space$domains, "size"))
  constraint <- paste0(
    ifelse(is.finite(bounds[1, ]), stan_code("lower=%s", bounds[1, ]), ""),
    ifelse(is.finite(colSums(bounds)), ", ", ""),
    ifelse(is.finite(bounds[2, ]), stan_code("upper=%s", bounds[2, ]), "")
  )
  key <- ifelse(tied, domain, constraint)
  piece <- cumsum(c(TRUE, key[-1] != key[-length(key)]))
  columns <- data.frame(type, constraint = sub("(.+)", "<\\1>", constraint))
  split(cbind(columns, piece), rep(seq_along(sizes), sizes))
}

# The lines of `parameters`, the line by which they are `joined` if there are
# several, and the `point` that they make.
declare_variable <- function(name, like, columns, stan, as_vector) {
  pieces <- split(columns, columns$piece)
  square <- columns$type[1] %in% c("positive_definite", "correlation")
  if (length(pieces) == 1 && square == is.matrix(like)) {
    return(declare_piece(name, columns, as_vector))
  }
  pieces <- lapply(pieces, function(columns) {
    declare_piece(stan_name(stan, paste0(name, "_piece")), columns, FALSE)
  })
  point <- do.call(rbind, unname(lapply(pieces, `[[`, "point")))
  type <- sprintf("vector[%d]", nrow(point))
  list(
    parameters = gathered(pieces, "parameters"), point = point,
    joined = sprintf("%s %s = %s;", type, name, stan_vector(point))
  )
}

declare_piece <- function(name, columns, as_vector) {
  size <- nrow(columns)
  tie <- if (size > 1) columns$type[1] else "none"
  shape <- if (tie %in% c("positive_definite", "correlation")) {
    "matrix"
  } else if (size > 1 || as_vector) {
    "vector"
  } else {
    "real"
  }
  type <- switch(tie,
    simplex = sprintf("simplex[%d]", size),
    positive_definite = sprintf("cov_matrix[%.0f]", sqrt(size)),
    correlation = sprintf("corr_matrix[%.0f]", sqrt(size)),
    paste0(
      shape, columns$constraint[1], if (shape == "vector") sprintf("[%d]", size)
    )
  )
  list(
    parameters = sprintf("%s %s;", type, name),
    point = stan_point(name, size, shape)
  )
}
