# The supports of mixtures. A box is a matrix of two rows, the lower and upper
# bounds; NULL stands for a support that is no box.

box_union <- function(boxes) {
  whole <- Find(function(box) !is.null(box) && all(is.infinite(box)), boxes)
  if (!is.null(whole) || any(lengths(boxes) == 0)) {
    return(whole)
  }
  lower <- lapply(boxes, function(box) box[1, ])
  upper <- lapply(boxes, function(box) box[2, ])
  hull <- unname(rbind(do.call(pmin, lower), do.call(pmax, upper)))
  covered <- if (ncol(hull) == 1) {
    by_start <- order(unlist(lower))
    reach <- cummax(unlist(upper)[by_start])
    all(unlist(lower)[by_start][-1] <= utils::head(reach, -1))
  } else {
    any(vapply(boxes, function(box) all(box == hull), TRUE))
  }
  if (covered) hull
}

# Domains that hold those of all of `nodes`, which share one measure.
common_domains <- function(nodes) {
  each <- unique(lapply(nodes, domains_of))
  bounds <- lapply(each, function(own) column_bounds(list(domains = own)))
  lower <- do.call(pmin, lapply(bounds, function(box) box[1, ]))
  upper <- do.call(pmax, lapply(bounds, function(box) box[2, ]))
  Map(function(domain, own) {
    free <- length(each) > 1 && domain$type %in% c("real", "interval")
    new_domain(
      if (free) "region" else domain$type, domain$size, lower[own], upper[own]
    )
  }, each[[1]], columns_by_size(gathered(each[[1]], "size")))
}
