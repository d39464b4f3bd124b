# A chain repeats a continuous value only by staying put. One that comes back to
# a value was rounded, clamped, confined to a lattice, resampled or shuffled.

# What the returns in the `columns` of a run show: `atoms`, a table of values
# that are returned to while no others are; `coarse`, the number of values of
# each column that has few; and `distinct`, the share of values that are new in
# the column that returns most without such a cause, or NULL.
find_ties <- function(run, columns) {
  starts <- cumsum(run$lengths) - run$lengths + 1
  ties <- lapply(columns, function(j) {
    v <- run$x[, j]
    if (anyDuplicated(v) > 0) column_ties(v, starts, run$rounding, j)
  })
  distinct <- gathered(ties, "distinct")
  list(
    atoms = do.call(rbind, lapply(ties, `[[`, "atoms")),
    coarse = do.call(rbind, lapply(ties, `[[`, "coarse")),
    distinct = if (length(distinct) > 0) min(distinct)
  )
}

column_ties <- function(v, starts, rounding, j) {
  # Chains may share their start.
  arrivals <- which(c(FALSE, v[-1] != v[-length(v)]) & !v %in% v[starts])
  visits <- v[arrivals]
  if (anyDuplicated(visits) == 0) {
    return(NULL)
  }
  tally <- rle(sort(visits))
  count <- tally$lengths
  chance <- chance_visits(tally, cell_width(tally$values, rounding, j))
  atom <- count >= least_atom & count > 100 * chance
  excess <- sum((count - 1 - 2 * chance)[!atom])
  repeats <- sum(atom) > most_atoms || excess > 5 + length(visits) / 200
  atom <- atom & !repeats
  # The number of equally likely values that would tie as often.
  values <- choose(sum(count[!atom]), 2) / sum(choose(count[!atom], 2))
  saved <- sum(signif(visits, 4) != visits) > length(visits) / 4 &&
    is.finite(rounding$digits[j])
  list(
    atoms = if (any(atom)) atom_table(v, arrivals, tally$values[atom], j),
    coarse = if (isTRUE(values < least_values[[1 + saved]])) {
      data.frame(column = j, values = length(count))
    },
    distinct = if (repeats) length(count) / length(v)
  )
}

# Chains that share a seed can take the very same steps, so an atom's visits
# count only as far as they come from different places.
atom_table <- function(v, arrivals, values, j) {
  visits <- vapply(values, function(value) {
    length(unique(v[arrivals[v[arrivals] == value] - 1]))
  }, 0L)
  atoms <- data.frame(column = j, value = values, visits = visits)
  if (any(visits >= least_atom)) atoms[visits >= least_atom, ]
}

# The further visits that each value would get by rounding to its `cell`, or to
# a lattice, judging by those of its neighbours.
chance_visits <- function(tally, cell, reach = 5) {
  n <- length(tally$values)
  if (n == 1) {
    return(0)
  }
  from <- pmax(seq_len(n) - reach, 1)
  to <- pmin(seq_len(n) + reach, n)
  total <- c(0, cumsum(tally$lengths))
  others <- total[to + 1] - total[from] - tally$lengths
  width <- tally$values[to] - tally$values[from]
  others * pmin(pmax(cell, min(diff(tally$values))) / width, 1)
}

# A run with each repeated row beside its first, where it counts as
# autocorrelation.
with_repeats_gathered <- function(run) {
  key <- row_keys(run$x)
  first <- sort(match(key, key))
  lengths <- tabulate(chain_of(run, first))
  run$x <- run$x[order(match(key, key)), , drop = FALSE]
  run$density <- run$density[order(match(key, key))]
  run$lengths <- lengths[lengths > 0]
  run
}

# A number that only equal rows share, even if all rows have the same sum.
row_keys <- function(x) colSums(t(x) * cos(seq_len(ncol(x))))

chain_of <- function(run, rows) {
  findInterval(rows - 1, cumsum(run$lengths)) + 1
}

# Rows out of order hide the dependence between distinct values. Allow twice
# that of a random walk that accepts this share of its moves, on a normal of
# these scales (Roberts, Gelman and Gilks 1997).
shuffled_ess <- function(x, distinct) {
  scales <- apply(x[spaced_rows(nrow(x), 512), , drop = FALSE], 2, stats::IQR)
  scales <- scales[scales > 0]
  speed <- distinct * (2 * stats::qnorm(distinct / 2))^2
  time <- 4 * max(sum((max(scales, 0) / scales)^2), 1) / speed
  max(nrow(x) / (2 * time), least_reliable_ess)
}
