# Variables that change with no draw of their own.

# Fewer draws than results confine those to a surface. That is meant only if the
# user's own state lies on it, as `sigma` and `sigma2` do, or if it is one fixed
# surface for a whole variable, as a simplex is.
assert_tied_at_init <- function(world, tape, step) {
  sites <- unit_sites(world, tape, step)
  tied <- all(
    length(sites) < length(own_rows(world, step)),
    site_kinds(world, tape, sites) == "continuous", !is.null(world$given)
  )
  if (!tied || !has_spare_variable(world, tape, step) &&
        !is.null(attempt(steer(world, tape, list(step), tape$x)))) {
    return()
  }
  state <- as_state(world, tape, world$given)
  tape <- run(world, from_state(world, tape, state))
  tape <- attempt(steer(world, tape, step$before, world$given)) %||% tape
  attempt(steer(world, tape, list(step), world$given)) %||%
    give_up(reasons$confined)
}

# If the draw is the full conditional with one of its variables held fixed, that
# variable is free in the target. Setting it to a function of the others, which
# forgets its old value, cannot keep a density. Gives both findings, or NULL.
judge_undrawn <- function(world, tape, step) {
  doubt_earlier_units(world, step, tape)
  variables <- world$variable[own_rows(world, step)]
  draws <- length(unit_sites(world, tape, step))
  for (variable in unique(variables)) {
    if (sum(variables != variable) != draws) next
    set <- list(
      calls = integer(), own = own_rows(world, step)[variables == variable]
    )
    rest <- step
    rest$own <- setdiff(step$own, set$own)
    rest$after <- c(list(set), step$after)
    rest$dead <- c(FALSE, step$dead)
    test <- attempt(
      ratio_test(world, tape, with_draw_helpers(world, tape, rest))
    )
    if (isTRUE(test$holds) && is_set_outright(world, tape, rest, set$own)) {
      return(list(
        finding(world, tape, rest, "right", error = test$error),
        finding(world, tape, set, "wrong", error = Inf)
      ))
    }
  }
  NULL
}

is_set_outright <- function(world, tape, step, rows) {
  old <- values_after(tape, step)
  new <- replace(old, rows, tape$y[rows])
  states <- lapply(list(old, new), as_state, world = world, tape = tape)
  levels <- vapply(states, log_target, 0, world = world)
  results <- lapply(states, function(state) {
    arrive(world, tape, c(step$before, list(step)), state)$y[rows]
  })
  all(
    !world$discrete[rows], is.finite(levels),
    abs(diff(levels)) > exact_tolerance,
    !differs(results[[1]], results[[2]], 1e-7), !world$has_caches
  )
}
