# The statistics that all checks share. A feature is a bounded function (a
# shape) of one normal score, or a product of a few, so it has moments even when
# the target has none. The polynomial shapes are those of Neyman's smooth test.

# Regions of a quantity's range, as probabilities.
regions <- data.frame(
  from = c(0, 0.99, 0:9 / 10), to = c(0.01, 1, 1:10 / 10),
  row.names = c(
    "lowest 1%", "highest 1%", sprintf("%d%% to %d%% band", 0:9 * 10, 1:10 * 10)
  )
)

# One column a shape, laid out as `feature_shape` in src/numeric/features.h.
feature_shapes <- local({
  z <- stats::qnorm(stats::ppoints(1e4))
  powers <- outer(pmin(pmax(z, -score_limit), score_limit), 0:4, `^`)
  # Hermite polynomials, adjusted to be orthonormal in the clamped score.
  hermite <- backsolve(chol(crossprod(powers) / length(z)), diag(5))
  line <- c(0, 1, 0, 0, 0)
  whole <- c(score_limit, -Inf, Inf)
  indicators <- rbind(
    1, 0, 0, 0, 0, score_limit,
    stats::qnorm(regions$from), stats::qnorm(regions$to)
  )
  colnames(indicators) <- rownames(regions)
  cbind(
    location = c(line, whole), depth = c(-line, whole),
    spread = c(hermite[, 3], whole), skew = c(hermite[, 4], whole),
    tails = c(hermite[, 5], whole), indicators,
    unclamped = c(line, 1e100, -Inf, Inf)
  )
})

# The mean of each shape at a standard normal score.
shape_means <- apply(feature_shapes, 2, function(shape) {
  names(shape) <- c(0:4, "limit", "lower", "upper")
  limit <- min(shape[["limit"]], 40)
  beyond <- stats::pnorm(-limit)
  second <- 1 - 2 * beyond - 2 * limit * stats::dnorm(limit)
  fourth <- 3 * second - 2 * limit^3 * stats::dnorm(limit)
  shape[["0"]] * diff(stats::pnorm(unname(shape[c("lower", "upper")]))) +
    shape[["2"]] * (second + 2 * beyond * limit^2) +
    shape[["4"]] * (fourth + 2 * beyond * limit^4)
})

# Each shape is largest in size at the clamp; the margin is for rounding.
shape_bounds <- apply(feature_shapes, 2, function(shape) {
  abs(sum(shape[1:5] * shape[[6]]^(0:4))) * (1 + 1e-12)
})

target_features <- function(target, names = NULL) {
  with_features(target_scorer(target, names))
}

sample_features <- function(pilot, pairs = NULL) {
  with_features(sample_scorer(pilot), pairs)
}

with_features <- function(map, pairs = NULL) {
  fine_pairs <- pairs
  if (is.null(pairs)) {
    source <- source_columns(map)
    pairs <- unique(rbind(
      pairs_of(which(map$quantities$kind %in% variable_kinds), all_pairs_limit),
      pairs_of(source, all_pairs_limit)
    ))
    smooth <- source[map$quantities$kind[source] != "discrete"]
    fine_pairs <- pairs_of(smooth, fine_detail_limit)
  }
  features <- stack_tables(
    single_features(map$quantities),
    pair_features(map$quantities$name, pairs, "location", "location"),
    pair_features(map$quantities$name, fine_pairs, "spread", "spread"),
    pair_features(map$quantities$name, fine_pairs, "location", "spread"),
    pair_features(
      map$quantities$name, fine_pairs[, 2:1, drop = FALSE], "location", "spread"
    )
  )
  features$dimension <- map$dimension
  features$mean <- exact_means(features, map)
  map$features <- weigh_features(features)
  map
}

# Known for features of source normals and for shares, if only roughly for those
# of values; otherwise NA.
exact_means <- function(features, map) {
  exact <- vapply(map$knots, is.null, NA)
  mean_of <- function(j, shape) ifelse(exact[j], shape_means[shape], NA)
  means <- as.double(mean_of(features$column, features$shape))
  paired <- features$partner > 0
  means[paired] <- means[paired] *
    mean_of(features$partner[paired], features$partner_shape[paired])
  means[features$aspect == "share"] <- as.double(map$masses)
  means
}

# The scores that are independent under the target, or else the coordinates. A
# coordinate that is only a rescaled source normal is among them.
source_columns <- function(map) {
  kind <- map$quantities$kind
  exact <- vapply(map$knots, is.null, NA)
  source <- which(exact & kind %in% c("coordinate", "source"))
  if (length(source) == 0) {
    return(which(kind %in% variable_kinds))
  }
  source[order(map$columns[source])]
}

weigh_features <- function(features) {
  aspect <- features$aspect
  weight <- aspect_weights[aspect] / as.vector(table(aspect)[aspect])
  features$weight <- unname(weight / sum(weight))
  features
}

# All pairs of a few columns; of many, neighbours and pairs with the first.
pairs_of <- function(columns, limit) {
  n <- length(columns)
  index <- if (n <= limit) {
    which(upper.tri(diag(n)), arr.ind = TRUE)
  } else {
    rbind(cbind(1:(n - 1), 2:n), cbind(1, 3:n))
  }
  matrix(columns[index], ncol = 2)
}

single_features <- function(quantities) {
  kind <- quantities$kind
  continuous <- which(!kind %in% c("discrete", share_kinds))
  overall <- which(kind == "overall")
  few <- sum(kind == "coordinate") <= fine_detail_limit
  shapes <- c("spread", "skew", "tails", rownames(regions))
  columns <- c(
    list(which(kind != "overall"), overall),
    rep(list(continuous), 5), rep(list(if (few) continuous else overall), 10)
  )
  shape <- rep(c("location", "depth", shapes), lengths(columns))
  column <- unlist(columns)
  aspect <- ifelse(shape %in% rownames(regions), "region", shape)
  aspect[shape == "depth"] <- "overall spread"
  aspect[kind[column] %in% share_kinds] <- "share"
  name <- quantities$name[column]
  label <- ifelse(aspect == "region", shape, aspect)
  label[aspect == "spread" & kind[column] == "overall"] <- "variation"
  statistic <- paste(label, ifelse(shape == "depth", "from", "of"), name)
  feature_table(statistic, name, aspect, kind[column], column, shape)
}

shape_words <- c(
  location = "", spread = "the square of ", skew = "the cube of ",
  tails = "the fourth power of "
)

pair_features <- function(names, pairs, shape, partner_shape) {
  if (nrow(pairs) == 0) {
    return(NULL)
  }
  linear <- shape == "location" & partner_shape == "location"
  term <- function(j, shape) paste0(shape_words[shape], names[pairs[, j]])
  both <- paste(term(1, shape), "and", term(2, partner_shape))
  feature_table(
    paste("correlation of", both), both,
    ifelse(linear, "correlation", "dependence"), "pair",
    pairs[, 1], shape, pairs[, 2], partner_shape
  )
}

feature_table <- function(statistic, quantity, aspect, kind, column, shape,
                          partner = 0L, partner_shape = NA_character_) {
  bound <- unname(shape_bounds[shape])
  if (!anyNA(partner_shape)) bound <- bound * c(shape_bounds[partner_shape])
  bound[aspect == "share"] <- 1
  columns <- list(
    statistic = statistic, quantity = quantity, aspect = aspect, kind = kind,
    column = column, shape = shape, partner = partner,
    partner_shape = partner_shape, third = 0L, bound = unname(bound)
  )
  list2DF(lapply(columns, rep_len, length(column)))
}

# `sums`, a matrix of each feature's sum over `batches` consecutive runs of
# rows, and `squares`, its sum of squares.
sum_features <- function(scores, features, batches) {
  shape_index <- function(name) match(name, colnames(feature_shapes), 0L)
  terms <- rbind(
    features$column, shape_index(features$shape),
    features$partner, shape_index(features$partner_shape),
    features[["third"]] %||% 0L, shape_index("location")
  )
  storage.mode(terms) <- "integer"
  result <- .Call(C_feature_sums, scores, feature_shapes, terms, batches)
  names(result) <- c("sums", "squares")
  result
}

# One column for each named shape, at the scores `z`.
shape_values <- function(z, shapes = colnames(feature_shapes)) {
  terms <- list(column = 1L, shape = shapes, partner = 0L, partner_shape = NA)
  values <- sum_features(matrix(z), terms, length(z))$sums
  colnames(values) <- shapes
  values
}
