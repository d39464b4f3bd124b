# How the sequential checks adapt the shared features.

# Every feature is paid for at both ends of every chain, so the finest are kept
# only where they are few.
affordable_features <- function(features, few = 60) {
  fine <- features$kind != "overall" &
    features$aspect %in% c("region", "dependence")
  count <- stats::ave(as.integer(fine), features$aspect, FUN = sum)
  features <- weigh_features(features[!fine | count <= few, ])
  features[c("exact", "idle")] <- FALSE
  features[c("twin_of", "bend_by", "bend")] <- NA
  features
}

# Appends features whose means are not known, each with this `weight`.
add_features <- function(features, added, weight) {
  rows <- features[rep(1, nrow(added)), ]
  shared <- intersect(names(added), names(rows))
  rows[shared] <- added[shared]
  rows[c("exact", "idle")] <- FALSE
  rows[c("mean", "twin_of", "bend_by", "bend")] <- NA
  rows$weight <- weight
  rbind(features, rows, make.row.names = FALSE)
}

# Packed points, moved in from the ends of any bounded columns to where rounding
# cannot matter. The start and the end of a chain are treated alike.
off_the_edges <- function(x, bounds) {
  margins <- (bounds[2, ] - bounds[1, ]) * edge_resolution
  for (j in which(is.finite(margins) & margins > 0)) {
    x[, j] <- pmin.int(
      pmax.int(x[, j], bounds[1, j] + margins[j]), bounds[2, j] - margins[j]
    )
  }
  x
}

# The bounds for off_the_edges(). A discrete value or a correlation's diagonal
# belongs on its edge.
soft_bounds <- function(space) {
  bounds <- column_bounds(space)
  soft <- unlist(domain_columns(space, c("interval", "simplex")))
  bounds[, setdiff(seq_len(space$size), soft)] <- c(-Inf, Inf)
  bounds
}

# Ties in the pilot `scores` show where rounding has spoilt a known mean, as for
# a Dirichlet whose draws underflow. A share's may come from quadrature.
has_exact_mean <- function(features, scores) {
  tied <- which(apply(scores, 2, anyDuplicated) > 0)
  !is.na(features$mean) & features$aspect != "share" &
    !features$column %in% tied & !features$partner %in% tied
}

# Many bugs temper the target a little, and in few dimensions the log density
# itself shows that sooner than its normal score does. So each depth feature
# gains a twin, bent towards the log density by adding a multiple of its spread
# feature. A twin takes bets, and credits them to the row that it is `twin_of`.
add_energies <- function(features, scores, density) {
  for (i in which(features$shape == "depth")) {
    twin <- features[i, ]
    score <- scores[, twin$column]
    energy <- if (!twin$exact) {
      bound_values(-density, 1e100)
    } else {
      stats::qchisq(stats::pnorm(-score), twin$dimension)
    }
    shapes <- cbind(1, shape_values(score, c("depth", "spread")))
    slopes <- ridge(shapes, energy - mean(energy))
    j <- which(features$column == twin$column & features$aspect == "spread")
    twin$twin_of <- i
    twin$bend_by <- j
    twin$bend <- min(max(slopes[3] / slopes[2], -1, na.rm = TRUE), 1)
    twin$mean <- twin$mean + twin$bend * features$mean[j]
    twin$bound <- twin$bound + abs(twin$bend) * features$bound[j]
    features$weight[i] <- twin$weight / 3
    features <- rbind(features, twin)
  }
  features$weight <- proportions(features$weight)
  features
}

kernel_features <- function(map, scores) {
  features <- map$features
  # Changed inside its list, where R need not copy the matrix.
  values <- sum_features(scores, features, nrow(scores))
  for (i in which(!is.na(features$twin_of))) {
    spread <- values$sums[, features$bend_by[i]]
    values$sums[, i] <- values$sums[, i] + features$bend[i] * spread
  }
  values$sums
}
