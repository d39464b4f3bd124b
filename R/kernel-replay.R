# Recording and replaying the draws of a sweep, on a tape (kernel-tape.R).

# Replays seed R's generator from `key`, so that no set.seed() in the user's
# functions can make them repeat.
new_recorder <- function(key, deadline = Inf) {
  recorder <- tape_writer()
  rlang::env_bind(
    recorder,
    laws = leaf_laws(), key = key, running = FALSE, seeds_set = list(),
    keys = numeric(), lines = list(), follows = numeric(), replays = 0,
    deadline = deadline, most_turns = Inf, turns = 0, longest = 0,
    preset = numeric(), has_gaps = FALSE
  )
  recorder$copier <- new_copier(
    generator_stand_ins(function(leaf, n, a) take(recorder, leaf, n, a)),
    list(set.seed = function(seed, ...) {
      recorder$seeds_set <- c(utils::tail(recorder$seeds_set, 20), list(seed))
      invisible()
    }),
    function(value) take_compiled(recorder, value),
    function() count_turn(recorder),
    function(a, b) take_either(recorder, a, b)
  )
  recorder
}

# Values from the far tails can keep a loop going for ever. `most_turns` bounds
# the draws and the turns of loops in one run.
count_turn <- function(recorder) {
  recorder$turns <- recorder$turns + 1
  late <- recorder$turns %% 1e4 < 3 && proc.time()[[3]] > recorder$deadline
  if (recorder$running && (late || recorder$turns > recorder$most_turns)) {
    stop("The sweep does not end.")
  }
}

current_seed <- function() .GlobalEnv$.Random.seed

reseed <- function(recorder) {
  recorder$key <- (recorder$key * 48271) %% 2147483647
  set.seed(recorder$key)
}

# Runs `sweep`, a copied function of one state, from `tape$state`. Calls take
# their values from the tape, but for the sites in `redraw`, which `how` draws:
# "plainly", "widely" or "otherwise". `watch(call, frames)` sees each draw.
play_tape <- function(recorder, sweep, tape, redraw = integer(),
                      how = "plainly", watch = NULL) {
  list2env(tape[names(empty_tape)], recorder)
  recorder$queue <- order(tape$rank, na.last = NA)
  recorder$present[] <- FALSE
  recorder$redrawn <- replace(logical(length(tape$w)), redraw, TRUE)
  recorder$kept <- !seq_along(tape$line) %in% site_calls(tape, redraw)
  list2env(list(
    cursor = 1L, last = 0L, last_line = 0L, turns = 0, how = how,
    watch = watch, depth = sys.nframe(), running = TRUE, in_gap = FALSE,
    replays = recorder$replays + 1
  ), recorder)
  on.exit(recorder$running <- FALSE)
  reseed(recorder)
  open_gap(recorder)
  tape$result <- sweep(tape$state)
  close_gap(recorder)
  recorder$longest <- max(recorder$longest, recorder$turns)
  tape[names(empty_tape)] <- mget(names(empty_tape), recorder)
  tape
}

take <- function(recorder, leaf, n, a) {
  a # Any draws in the parameters come first.
  if (n == 0) {
    return(numeric())
  }
  if (!recorder$running) {
    return(recorder$laws[[leaf]]$draw(n, a))
  }
  if (recorder$in_gap || !identical(recorder$seed, .GlobalEnv$.Random.seed)) {
    close_gap(recorder)
    recorder$seed <- current_seed()
  }
  line <- line_here(recorder, leaf)
  k <- recorder$foreseen(line, n)
  if (is.null(k)) {
    k <- enter_call(recorder, line, n, a)
    recorder$seed <- current_seed()
  }
  values <- recorder$made(k, if (leaf == "compiled") list() else a)
  if (leaf == "category") values <- within_categories(recorder, k, values, a)
  if (!is.null(recorder$watch)) {
    recorder$watch(k, sys.frames()[-seq_len(recorder$depth)])
  }
  if (recorder$has_gaps) open_gap(recorder)
  values
}

# From another state, a choice may have fewer categories than its value needs.
within_categories <- function(recorder, k, values, a) {
  most <- if (is.matrix(a$prob)) ncol(a$prob) else length(a$prob)
  if (any(values > most, na.rm = TRUE)) {
    values <- pmin(values, most)
    recorder$put(recorder$first[k] + seq_along(values) - 1L, values)
  }
  values
}

# `a || b`, where `b` draws. It is drawn in any case, which changes no law. So
# an acceptance step is always there, and an impossible value can reject even
# what `a` accepts.
take_either <- function(recorder, a, b) {
  if (!isTRUE(a) || !recorder$running) {
    return(a || b)
  }
  last <- recorder$last
  b <- tryCatch(b, error = function(error) NA)
  if (recorder$last == last) {
    return(TRUE)
  }
  recorder$optional <- union(recorder$optional, recorder$last_line)
  !isFALSE(b) || is.finite(recorder$w[recorder$first[recorder$last]])
}

take_compiled <- function(recorder, value) {
  before <- current_seed()
  force(value)
  if (!recorder$running || identical(before, current_seed())) {
    return(value)
  }
  if (identical(recorder$seed, before)) recorder$seed <- current_seed()
  layout <- state_layout(list(value))
  numbers <- state_values(layout, value)
  held <- take(recorder, "compiled", length(numbers), list(value = numbers))
  with_values(layout, value, held)
}

# Draws that reach no leaf show as a change of seed between two calls. They go
# on the tape as a seed, which later replays set at that point.
open_gap <- function(recorder) {
  k <- recorder$queue[recorder$cursor]
  recorder$in_gap <- !is.na(k) &&
    recorder$keys[recorder$line[k]] == -recorder$last_line
  if (recorder$in_gap) set.seed(enter_gap(recorder))
  recorder$seed <- current_seed()
}

close_gap <- function(recorder) {
  if (recorder$in_gap || !identical(recorder$seed, current_seed())) {
    reseed(recorder)
    if (!recorder$in_gap) enter_gap(recorder)
  }
}

enter_gap <- function(recorder) {
  line <- line_of(recorder, -recorder$last_line, "unseen", integer())
  recorder$has_gaps <- TRUE
  recorder$made(enter_call(recorder, line, 1L, list()), list())
}

line_here <- function(recorder, leaf) {
  places <- NULL
  key <- nchar(leaf)
  # The frames from the sweep's up to the stand-in's, counted from this one.
  for (frame in (recorder$depth + 2L - sys.nframe()):-3L) {
    place <- attr(sys.call(frame), "place")
    if (!is.null(place) && !any(place == places)) {
      places <- c(places, place)
      key <- (key * 100003 + place) %% 68719476731
    }
  }
  line <- seq_along(recorder$keys)[recorder$keys == key]
  if (length(line) == 0) line_of(recorder, key, leaf, places) else line
}

line_of <- function(recorder, key, leaf, places) {
  line <- match(key, recorder$keys)
  if (is.na(line)) {
    recorder$keys <- c(recorder$keys, key)
    line <- length(recorder$keys)
    recorder$lines[[line]] <- list(
      leaf = leaf, law = recorder$laws[[leaf]],
      places = recorder$copier$places[places]
    )
  }
  line
}
