# A fork is a choice between a continuous draw (the slab) and a fixed value (the
# atom), as in `if (runif(1) < p) rnorm(1, m, s) else 0`. The result shows which
# was taken, so the Gibbs identity holds as usual, for densities with respect to
# length plus a unit mass at the atom (Gottardo and Raftery, 2008).

# NULL, or the line's values that lead to the `slab` and to the `atom`, the line
# that `draws` the slab, and the `rows` that it makes.
as_fork <- function(world, tape, line) {
  side <- gate_sides(world, tape, line)[1][[1]]
  sites <- line_sites(tape, line)
  if (is.null(side) || any(tape$size[site_calls(tape, sites)] > 1)) {
    return(NULL)
  }
  w <- c(side$open, side$shut)
  tape <- with_gates(world, tape, "shut")
  runs <- lapply(w, run_with, world = world, tape = tape, sites = sites)
  ranked <- order(lengths(lapply(runs, tape_calls)))
  atom <- runs[[ranked[1]]]
  slab <- runs[[ranked[2]]]
  draws <- setdiff(slab$line[slab$present], atom$line[atom$present])
  drawn <- line_sites(slab, draws)
  if (any(
    length(draws) != 1, length(drawn) != length(sites),
    site_kinds(world, slab, drawn) != "continuous",
    !lines_after(slab, sites) %in% draws
  )) {
    return(NULL)
  }
  others <- setdiff(atom$line, c(line, which(world$role == "gate")))
  again <- from_state(world, atom, slab$result)
  again <- run(world, again, line_sites(atom, others), "otherwise")
  rows <- which(
    world$read & differs(atom$y, slab$y) & !differs(atom$y, again$y)
  )
  if (length(rows) == length(sites) && all(slab$y[rows] %% 1 != 0)) {
    list(
      line = line, atom = w[ranked[1]], slab = w[ranked[2]], draws = draws,
      rows = rows
    )
  }
}

# The line that draws next after each site's call.
lines_after <- function(tape, sites) {
  calls <- tape_calls(tape)
  tape$line[calls[match(site_calls(tape, sites), calls) + 1]]
}

fork_sites <- function(world, tape, sites) {
  sites[site_lines(tape, sites) %in% gathered(world$forks, "line")]
}

# A number of the fork at each site: its "atom", "slab" or "draws".
fork_values <- function(world, tape, sites, field) {
  at <- match(site_lines(tape, sites), gathered(world$forks, "line"))
  gathered(world$forks, field)[at]
}

takes_slab <- function(world, tape, sites) {
  lines_after(tape, sites) %in% fork_values(world, tape, sites, "draws")
}

is_slab_call <- function(world, tape, calls) {
  tape$line[calls] %in% gathered(world$forks, "draws")
}

run_branch <- function(world, tape, sites, branch) {
  run_with(world, tape, sites, fork_values(world, tape, sites, branch))
}

# Takes the atom for the numbers that are `wanted` there, and else the slab.
steer_forks <- function(world, tape, unit, wanted) {
  sites <- fork_sites(world, tape, unit_sites(world, tape, unit))
  if (length(sites) == 0) {
    return(tape)
  }
  rows <- intersect(unit$own, gathered(world$forks, "rows"))
  if (length(rows) != length(sites)) give_up(reasons$unsteerable)
  atoms <- run_branch(world, tape, sites, "atom")
  away <- differs(atoms$y, wanted)[rows]
  tape <- run_branch(world, atoms, sites[away], "slab")
  if (any(differs(tape$y, atoms$y)[rows] != away)) give_up(reasons$unsteerable)
  tape
}

# The residuals of both branches. One that is too rare to be measured must be as
# rare under the target.
fork_residuals <- function(world, step, residual, first) {
  tape <- first$tape
  site <- fork_sites(world, tape, block_sites(world, tape, step))
  if (length(site) == 0) {
    return(list())
  }
  if (length(site) > 1) give_up(reasons$thresholds)
  choices <- site_choices(world, tape, site, memo_of(residual)$cuts$edges)
  likely <- choices$w[choices$chance > least_probed_chance]
  found <- lapply(likely, function(w) {
    residual(settle(world, run_with(world, tape, site, w), step))
  })
  slabs <- vapply(found, function(one) takes_slab(world, one$tape, site), NA)
  if (!is_varying(slabs)) {
    rare <- run_branch(world, tape, site, if (slabs[1]) "atom" else "slab")
    rare <- settle(world, rare, step)
    sites <- setdiff(block_sites(world, rare, step), site)
    law <- log_law(world, rare, sites, own_rows(world, step), new.env())
    target <- log_marginal(world, rare, step, new_memos(step))
    chance <- target$value - law$value - found[[1]]$value
    if (!isTRUE(chance < log(least_missed_mass))) give_up(reasons$rare_branch)
  }
  found
}

# Only a slab that is linear in its draw is sure to be one to one, and never to
# land on the atom.
doubt_fork <- function(world, step, tape, site) {
  rows <- own_rows(world, step)
  slab <- run_branch(world, tape, site, "slab")
  drawn <- setdiff(block_sites(world, slab, step), site)
  if (length(c(site, rows, drawn)) != 3) give_up(reasons$folded)
  for (i in 1:8) {
    ends <- list(slab, run(world, slab, drawn, "widely"))
    if (!is_linear_map(ends, drawn, rows, function(tape) run(world, tape))) {
      give_up(reasons$folded)
    }
  }
  doubt_fork_reads_own(world, step, slab, site)
}

# The chance of a branch may depend on the old value, which no single uniform
# need show.
doubt_fork_reads_own <- function(world, step, slab, site) {
  sites <- block_sites(world, slab, step)
  rows <- own_rows(world, step)
  law <- function(tape) log_law(world, tape, sites, rows, new.env())
  here <- law(slab)
  for (end in list(slab, run_branch(world, slab, site, "atom"))) {
    there <- arrive(world, slab, step$before, state_after(world, end, step))
    if (!all(there$present[site_calls(there, sites)]) ||
          abs(law(there)$value - here$value) > exact_tolerance + here$slack) {
      give_up(reasons$irreversible)
    }
  }
}

# A continuous draw has no chance of proposing a point that has mass, so another
# branch must. The log density jumps on both sides of such a point.
doubt_atoms <- function(world, step, test, rows) {
  for (tape in test$tapes) {
    values <- values_after(tape, step)
    levels <- vapply(-1:1, function(way) {
      near <- values[rows] + way * 1e-9 * world$spread[rows]
      log_target(world, as_state(world, tape, replace(values, rows, near)))
    }, 0)
    jumps <- levels[-2] - levels[2]
    if (isTRUE(all(abs(jumps) > 1e-3) && abs(diff(jumps)) < 1e-3)) {
      give_up(reasons$ways_back)
    }
  }
}

# A mere choice between such a point and another sets a mass against a density.
doubt_chosen_atoms <- function(world, step, test) {
  sites <- block_sites(world, test$tapes[[1]], step)
  rows <- own_rows(world, step)
  if (length(fork_sites(world, test$tapes[[1]], sites)) == 0 &&
        !"continuous" %in% site_kinds(world, test$tapes[[1]], sites)) {
    doubt_atoms(world, step, test, rows[!world$discrete[rows]])
  }
}
