# Whether rounding could explain a failed identity.

# The error must dwarf what rounding does to it. `measure(jitter)` computes it
# again from runs whose state and draws are disturbed in their last digits.
# Constants that were rounded once do not show so, and are bounded by the
# condition of the draw's Jacobian.
doubt_rounding <- function(world, step, test, memo, measure) {
  if (isTRUE(abs(sum(test$gain)) > coarse_move & test$error < 1)) {
    give_up(reasons$rounding)
  }
  again <- vapply(1:4, function(i) {
    entry <- world$layout$entry
    factors <- 1 + stats::rnorm(max(entry), sd = 1e-14)[entry] * !world$discrete
    measure(function(tape) {
      sites <- call_sites(tape, which(is_drawing(world, tape)))
      sites <- sites[site_kinds(world, tape, sites) == "continuous"]
      tape$w[sites] <- tape$w[sites] * (1 + 3e-15 * 4^i)
      state <- with_values(world$layout, tape$state, tape$x * factors)
      other <- run(world, from_state(world, tape, state))
      # An eigenvector may change its sign, which is no rounding error.
      leap <- max(abs(other$y - tape$y)[world$read] / world$spread[world$read])
      if (isTRUE(leap > 0.01)) tape else other
    })
  }, 0)
  conditioning <- .Machine$double.eps * max(memo$condition, 1)^3 *
    max(memo$offset, 1) / rounding_margin
  noise <- max(
    abs(abs(again) - test$error), conditioning, test$slack,
    target_noise(world, step, test$tapes)
  )
  if (!isTRUE(test$error > rounding_margin * noise)) give_up(reasons$rounding)
}

# A log density may have few digits, and not show it to so small a disturbance:
# log(1 - p) as p nears 1, or the log of a product about to underflow. It then
# moves in steps. These show as fourth differences of both signs (More and Wild,
# 2011), here from each run's state towards the other's.
target_noise <- function(world, step, tapes) {
  ends <- lapply(tapes, values_after, step = step)
  unlist(Map(function(tape, from, to) {
    level <- function(share) {
      values <- ifelse(world$discrete, from, from + share * (to - from))
      log_target(world, as_state(world, tape, values))
    }
    steps <- vapply(10^-(3:5), function(h) {
      fourth <- diff(vapply(0:8 * h, level, 0), differences = 4)
      if (all(is.finite(fourth))) min(max(fourth), -min(fourth)) / 8 else 0
    }, 0)
    # Far enough out, one step is wider than all of those.
    flat <- all(
      !differs(from, to)[world$discrete], level(0) < -coarse_move,
      level(0) == level(1e-4), level(0) != level(1)
    )
    subnormal <- may_underflow(level(0)) * min(exp(-728 - level(0)), 0.01)
    c(steps, flat * 0.1, subnormal)
  }, tapes, ends, rev(ends)))
}
