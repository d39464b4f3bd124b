# Tapes, and how a call finds its place on one.
#
# A line is a place in the code that draws, with the calls that led there. A
# tape holds one run. For each call it has its `line`, parameters (`args`), and
# the `first` position and `size` of its values in the vector `w`. A position in
# `w` is a site. A replay keeps every call's and site's number: a call that no
# longer happens is not `present`, and a new one is appended, with the call that
# it follows or replaces as its `root`. `rank` orders calls in time.

empty_tape <- list(
  line = integer(), args = list(), first = integer(), size = integer(),
  root = integer(), rank = numeric(), present = logical(), w = numeric()
)

# An environment that holds a tape. `recorder$w[k] <- ` would copy all of `w`,
# and `<<-` does not.
tape_writer <- function() {
  local({
    line <- args <- first <- size <- root <- rank <- present <- w <- NULL
    queue <- cursor <- kept <- turns <- NULL
    last <- last_line <- NULL # nolint: object_usage. The recorder reads them.
    writer <- environment()
    # Call `k` has just been made. Gives its values.
    writer$made <- function(k, parameters) {
      args[[k]] <<- parameters
      present[k] <<- TRUE
      last <<- k
      last_line <<- line[k]
      turns <<- turns + 1
      w[first[k]:(first[k] + size[k] - 1L)]
    }
    # The next call on the tape, if it is this one and keeps its values.
    writer$foreseen <- function(its_line, n) {
      k <- queue[cursor]
      if (!is.na(k) && kept[k] && line[k] == its_line && size[k] == n) {
        cursor <<- cursor + 1L
        k
      }
    }
    writer$put <- function(sites, values) w[sites] <<- values
    writer$add <- function(k, its_line, its_rank, its_root, values) {
      line[k] <<- its_line
      size[k] <<- length(values)
      rank[k] <<- its_rank
      root[k] <<- its_root
      first[k] <<- length(w) + 1L
      w[first[k] + seq_along(values) - 1L] <<- values
    }
    writer
  })
}

# Finds or makes the call's entry on the tape, and settles its values.
enter_call <- function(recorder, line, n, a) {
  k <- recorder$queue[recorder$cursor]
  if (is.na(k) || recorder$line[k] != line) k <- seek_call(recorder, line)
  if (!is.na(k)) recorder$cursor <- recorder$cursor + 1L
  if (is.na(k) || recorder$size[k] != n) {
    k <- append_call(recorder, line, n, a, k)
  } else if (!recorder$kept[k]) {
    redraw_call(recorder, line, recorder$first[k] + seq_len(n) - 1L, a)
  }
  k
}

# The next entry of this line, unless the call is an optional one that this
# round of a loop did not make before.
seek_call <- function(recorder, line) {
  ahead <- recorder$cursor - 1L +
    seq_len(max(0, min(200, length(recorder$queue) - recorder$cursor + 1)))
  lines <- recorder$line[recorder$queue[ahead]]
  found <- match(line, lines)
  previous <- recorder$last_line
  # Lines that it would be wrong to pass: the last, or a gate that it leads to.
  marks <- c(previous, if (!is.na(recorder$preset[lines[1]])) lines[1])
  marks <- marks[(line * 1e6 + marks) %in% recorder$follows]
  if (is.na(found) || previous != line && any(marks %in% lines[1:found])) {
    return(NA_integer_)
  }
  recorder$cursor <- ahead[found]
  recorder$queue[recorder$cursor]
}

append_call <- function(recorder, line, n, a, replaced) {
  count_turn(recorder)
  k <- length(recorder$line) + 1L
  last <- recorder$last
  if (is.na(replaced)) {
    before <- c(recorder$rank[last], 0)[1]
    after <- recorder$rank[recorder$queue[recorder$cursor]]
    rank <- before + min(1, (after - before) / 64, na.rm = TRUE)
    root <- c(recorder$root[last], k)[1]
  } else {
    rank <- recorder$rank[replaced]
    root <- recorder$root[replaced]
    recorder$rank[replaced] <- NA
  }
  pair <- recorder$last_line * 1e6 + line
  if (!pair %in% recorder$follows) recorder$follows <- c(recorder$follows, pair)
  preset <- recorder$preset[line]
  w <- if (is.na(preset)) recorder$lines[[line]]$law$draw(n, a) else preset
  recorder$add(k, line, rank, root, rep_len(w, n))
  k
}

redraw_call <- function(recorder, line, sites, a) {
  law <- recorder$lines[[line]]$law
  n <- length(sites)
  w <- switch(recorder$how,
    plainly = law$draw(n, a),
    widely = draw_widely(law, n, a),
    otherwise = draw_otherwise(law, n, a, recorder$w[sites])
  )
  chosen <- recorder$redrawn[sites] | law$joint
  recorder$put(sites[chosen], w[chosen])
}

# The calls that happened, in order.
tape_calls <- function(tape) {
  calls <- which(tape$present)
  calls[order(tape$rank[calls])]
}

call_sites <- function(tape, calls) {
  sequence(tape$size[calls], tape$first[calls])
}

site_calls <- function(tape, sites) findInterval(sites, tape$first)
