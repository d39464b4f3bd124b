# What a table (node-table.R) gives: a constant, draws and rules for moments.

# The `log_evidence` of `log_f`, the node of its `sampler`, a `typical` point as
# a row, and `rule_for(power)`. The arguments are those of tabulate_density().
solve_table <- function(log_f, chart, fail, budget = max_table_points) {
  table <- tabulate_density(log_f, chart, fail, budget)
  sampler <- table_node(table)
  draws <- sobol_draws(sampler, 64L, 0, 1L)
  centre <- apply(draws, 2, stats::median)
  scale <- apply(abs(t(draws) - centre), 1, stats::quantile, 0.9)
  list(
    log_evidence = table$log_mass, sampler = sampler, typical = rbind(centre),
    rule_for = moment_rules(log_f, table$chart, centre, scale, budget)
  )
}

# Leaves that hold less are left out of sums and draws.
least_cell_share <- 1e-15

# A table as a rule for sums: points `x` as rows, and `weights` that total 1.
table_rule <- function(table) {
  at <- table$leaves[table$share > least_cell_share]
  cells <- table$cells
  axes <- length(table$chart$centre)
  inner <- c(Reduce(outer, rep(list(cell_rule()$weights), axes)))
  volumes <- colSums(log(cells$high - cells$low)[, at, drop = FALSE])
  weights <- inner * exp(
    unlist(cells$logs[at]) + rep(volumes - table$log_mass, each = length(inner))
  )
  kept <- weights > 1e-12 / length(weights)
  x <- cell_points(cells, at, table$chart)$x
  list(x = x[kept, , drop = FALSE], weights = weights[kept])
}

# A function of `power` that gives a rule good for moments up to that. They
# weigh the tails more, so the density is tabulated again, times a weight that
# grows as they do from the `centre`, in units of `scale`.
moment_rules <- function(log_f, chart, centre, scale, budget) {
  list(log_f, chart, centre, scale, budget) # Lets go of the caller's table.
  function(power) {
    for (attempt in 1:4) {
      log_weight <- function(x) {
        power / 2 * log1p(pmin(colSums(((t(x) - centre) / scale)^2), 1e300))
      }
      rule <- table_rule(tabulate_density(
        function(x) log_f(x) + log_weight(x), chart,
        function(cause) abort_moments(cause, power), budget
      ))
      weights <- rule$weights * exp(-log_weight(rule$x))
      total <- sum(weights)
      weights <- weights / total
      # If the tails hold nearly all of that table, it has neglected the bulk.
      if (total > 0.1) {
        return(list(x = rule$x, weights = weights))
      }
      centre <- colSums(rule$x * weights)
      scale <- c(abs(t(rule$x) - centre)^power %*% weights)^(1 / power)
    }
    abort_moments("budget", power)
  }
}

abort_moments <- function(cause, power) {
  abort_mcmclab(
    sprintf(
      "The %s cannot be found to 1e-8: %s.",
      if (power == 1) "means" else "variances",
      switch(cause,
        tail = "a tail is so heavy that one is infinite, or nearly so",
        "their table does not converge"
      )
    ),
    c("no_closed_form", "inexact")
  )
}

# The node that draws from a table (src/targets/table.c).
table_node <- function(table) {
  cells <- table$cells
  chart <- table$chart
  kept <- table$share > least_cell_share
  at <- table$leaves[kept]
  mass <- replace(numeric(length(cells$axis)), at, table$share[kept])
  forks <- which(cells$axis > 0)
  for (k in rev(forks)) mass[[k]] <- sum(mass[cells$first[[k]] + 0:1])
  tree <- rbind(cells$axis - 1, replace(cells$first, at, seq_along(at)) - 1, 0)
  tree[3, forks] <- mass[cells$first[forks]] / mass[forks]
  series <- vapply(
    cells$logs[at], function(logs) exp(logs - max(logs)),
    numeric(cell_size(chart))
  )
  # Each pass turns one axis into coefficients, and moves it to the back.
  to_series <- cell_rule()$series
  for (a in seq_along(chart$centre)) {
    series <- crossprod(matrix(series, nrow(to_series)), to_series)
  }
  boxes <- rbind(cells$high + cells$low, cells$high - cells$low)[, at] / 2
  new_node("table_node", "table", length(chart$centre), list(
    chart$box[1, ], chart$box[2, ], chart$edges, chart$centre, chart$stretch,
    tree, boxes, t(matrix(series, length(at)))
  ), lacks = if (length(chart$centre) > 1) "smooth_cube")
}

# f(), remembered in the environment `memory` under `key`.
remembered <- function(memory, key, f) {
  memory[[key]] <- memory[[key]] %||% f()
  memory[[key]]
}
