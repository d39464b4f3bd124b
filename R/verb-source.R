# Undoes a distribution. If the rows of `x` follow `dist`, and `u` is uniform,
# the rows of `normal` are independent standard normals; it is NULL where no
# such map is known. `shares` holds the responsibility of each mixture component
# for each row, and has the exact column means `masses`.
source_of <- function(dist, x, u = stats::runif(nrow(x))) {
  node <- node_of(dist)
  c(
    shares_of(node, x, "component "),
    list(normal = if (has_source(dist)) to_source(node, x, u))
  )
}

has_source <- function(dist) !is.na(source_size(node_of(dist)))
